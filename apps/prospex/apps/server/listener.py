"""Listening, until told to stop."""

import asyncio
import gc
import socket
import webbrowser
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits
from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets

from prospex import ProspexError
from prospex.apps.server.service import Service
from prospex.apps.server.sign_ins import SignIns
from prospex.apps.server.site import Site, is_loopback
from prospex.apps.server.watcher import Watcher

LOOPBACK = "127.0.0.1"

_LARGEST_UPLOAD = 8 * 2**20  # beyond this the connection is cut; the API's own limit is lower
_THREADS = 32  # one for each visitor who waits; Python's 6 on two cores could all be taken by tabs


def refuse_exposure(host: str, site: Site) -> None:
    """Refuse to serve other machines a site that is meant for this one."""
    if site.is_private and not is_loopback(host):
        raise ProspexError(
            f"Listening on {host!r} would show the explainers to anyone who can reach this "
            "machine. Serve a site file with a [login], or with public = true."
        )


def listen(site: Site, ports: Sequence[int], host: str = LOOPBACK) -> list[socket.socket]:
    """Take the first free port."""
    refuse_exposure(host, site)
    if site.has_sign_in:
        SignIns().prepare()  # so that a folder that cannot be written shows now
    for port in ports:
        try:
            return bind_sockets(port, host, backlog=1024)
        except (OSError, OverflowError) as error:
            reason = error
    raise ProspexError(f"Cannot listen on port {ports[-1]} of {host}: {reason}. Choose another.")


@contextmanager
def frozen_heap() -> Iterator[None]:
    """Keep the collector off what exists now, which is mostly libraries.

    A full collection stops every thread, and Panel starts one whenever a page has closed.
    """
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


async def serve(
    service: Service,
    sockets: list[socket.socket],
    path: str,
    browser: bool,
    watcher: Watcher | None = None,
) -> None:
    """Answer requests until cancelled, after saying where, and perhaps opening `path` there."""
    server = HTTPServer(
        service, max_body_size=_LARGEST_UPLOAD, body_timeout=60, idle_connection_timeout=300
    )
    server.add_sockets(sockets)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    bokeh = service.sessions.bokeh
    bokeh.initialize(IOLoop.current())
    bokeh.start()
    host, port, *_ = sockets[0].getsockname()
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}{service.site.prefix}{path}"
    print(f"Prospex is at {address} (Ctrl-C stops it)", flush=True)
    if browser:
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
    try:
        # An answer's matrices are small, and BLAS's idle threads would spin on the other cores.
        with threadpool_limits(1, "blas"):
            await (watcher.run() if watcher else asyncio.Event().wait())
    finally:
        server.stop()
        # Bokeh's stop drops the sessions, after which it fails on each socket that closes.
        for page in [*service.sessions.sockets]:
            page.on_connection_close()
        bokeh.stop(wait=False)
