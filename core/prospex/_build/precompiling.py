"""Halves the wait after an install: a second process compiles what a build needs last.

numba compiles on one core, whatever the threads. What either process compiles is cached on disk,
where the other finds it.
"""

import atexit
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from prospex._base.jit import on_compiling

_SCRIPT = Path(__file__).with_name("precompiler.py")


@contextmanager
def precompiling() -> Iterator[None]:
    """Starts that process if anything within has to be compiled for the cache."""
    with on_compiling(lambda is_cached: is_cached and _start()):
        yield


@cache
def _start() -> None:
    if (os.process_cpu_count() or 1) < 2 or sys.argv[:1] == [str(_SCRIPT)]:
        return
    silent = subprocess.DEVNULL
    with suppress(OSError):  # then this process compiles it all
        command = [sys.executable, "-P", "-m", f"{__package__}.{_SCRIPT.stem}"]
        helper = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
        atexit.register(helper.wait)
        atexit.register(helper.terminate)  # the last registered runs first
