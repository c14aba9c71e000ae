"""Running the real command line."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import requests

ROOT = Path(__file__).parent.parent
PROSPEX = str(Path(sys.executable).with_name("prospex"))


def run(*command, env=None, cwd=None, check=True, stdin=""):
    done = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        text=True,
        input=stdin,
        env=os.environ | (env or {}),
        cwd=cwd,
        check=False,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


class Served(str):
    """A server's address, with no slash at the end."""

    log: Path
    pid: int


@contextmanager
def serving(*arguments, env=None, cwd=None, program=PROSPEX, port=0):
    command = [program, *map(str, arguments), "--port", str(port), "--no-browser"]
    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen(
            command, stdout=log, stderr=log, env=os.environ | (env or {}), cwd=cwd
        )
        try:
            deadline, path = time.monotonic() + 180, Path(log.name)
            while not (found := re.search(r"is at (http://[\d.:]+)/", path.read_text())):
                assert server.poll() is None and time.monotonic() < deadline, path.read_text()
                time.sleep(0.05)
            address = Served(found[1])
            address.log, address.pid = path, server.pid
            yield address
        finally:
            server.terminate()
            server.wait()


def install_plugin(folder, name, source):
    """Lay a one-file plugin out as pip would. Gives the environment in which it is found."""
    (folder / f"{name}.py").write_text(source)
    info = folder / f"{name}-1.0.dist-info"
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[prospex]\n{name} = {name}\n")
    return {"PYTHONPATH": str(folder)}


def fresh_environment(folder):
    """A new virtual environment that borrows this one's libraries, but not its Prospex."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin" / "python"
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    theirs, ours = (Path(run(p, "-c", where).stdout.strip()) for p in (python, sys.executable))
    for entry in ours.iterdir():
        if "prospex" not in entry.name and entry.name != "__pycache__":
            (theirs / entry.name).symlink_to(entry)
    return python


@contextmanager
def answering(handler):
    """A small server on this machine, for the length of a `with` block."""
    handler.log_message = lambda *_: None
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def listening(url, *command, cwd=None, env=None):
    """Another program, from when a URL of its answers until the end of a `with` block."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    quiet = {"PATH": path, "MLFLOW_DISABLE_TELEMETRY": "true", **(env or {})}
    with tempfile.NamedTemporaryFile() as log:
        options = {"stdout": log, "stderr": log, "cwd": cwd, "env": os.environ | quiet}
        program = subprocess.Popen([*map(str, command)], start_new_session=True, **options)
        try:
            deadline = time.monotonic() + 120
            while not _answers(url):
                assert program.poll() is None and time.monotonic() < deadline, Path(
                    log.name
                ).read_text()
                time.sleep(0.1)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(program.pid, signal.SIGKILL)
            program.wait()


def _answers(url):
    try:
        return requests.get(url, timeout=5).ok
    except requests.ConnectionError:
        return False


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
