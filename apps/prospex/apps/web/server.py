"""The web server. One router sees every request, and passes only the app's own to Bokeh."""

import asyncio
import logging
import socket
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import panel.io.server  # noqa: F401  (it adds Panel's handlers to Bokeh's)
from bokeh.application.handlers.function import FunctionHandler
from bokeh.core.templates import get_env
from bokeh.document import Document
from bokeh.server.tornado import BokehTornado
from panel.io.application import Application
from panel.io.resources import LOCAL_DIST
from panel.io.state import set_curdoc
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPMessageDelegate, HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.netutil import bind_sockets
from tornado.routing import Router
from tornado.web import Application as Plain

from prospex import ProspexError
from prospex.apps.catalog import Entry, by_slug
from prospex.apps.site import Site
from prospex.apps.web import pages
from prospex.apps.web.shell import Shell, Surroundings

_PAGE = get_env().from_string(
    (Path(__file__).parent / "templates" / "app.jinja").read_text("utf-8")
)


class Service(Router):
    """A site's explainers behind one address. A single explainer is shown at `/`."""

    def __init__(self, entries: Iterable[Entry], site: Site) -> None:
        self.site, self.entries = site, by_slug(entries)
        self._single = len(self.entries) == 1
        self._slugs = {"" if self._single else f"/{slug}": slug for slug in self.entries}
        applications = {
            path or "/": Application(FunctionHandler(partial(self._fill_page, slug)))
            for path, slug in self._slugs.items()
        }
        self.bokeh = BokehTornado(applications, use_index=False, ico_path="none")
        self._plain = Plain()

    def _fill_page(self, slug: str, document: Document) -> None:
        entry = self.entries[slug]
        assert entry.explainer is not None
        kin = {s: e for s, e in self.entries.items() if e.group == entry.group and not e.fault}
        surroundings = Surroundings(
            site=self.site.title,
            home=None if self._single else "/",
            footer=self.site.footer,
            slug=slug,
            tasks=[(other, found.title) for other, found in kin.items()],
            owns_address=True,
        )
        document.title = f"{entry.title} · {self.site.title}"
        document.template = _PAGE
        # Without `dist_url`, Panel points its style sheets at a CDN.
        document.template_variables.update(
            page_title=document.title, colour=self.site.colour, dist_url=LOCAL_DIST
        )
        with set_curdoc(document):
            Shell(entry.explainer, surroundings).server_doc(
                document, document.title, location=False
            )

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> HTTPMessageDelegate | None:
        """Choose who answers a request."""

        def page(handler: type[pages.Page], **details: Any) -> HTTPMessageDelegate:
            return self._plain.get_handler_delegate(request, handler, {"service": self, **details})

        if request.path.startswith("/static/"):
            return self.bokeh.find_handler(request)
        slug = self._slugs.get(request.path.removesuffix("/ws").removesuffix("/"))
        if slug is None:
            return page(pages.Home if request.path == "/" else pages.NotFound)
        if self.entries[slug].explainer is None or request.query == "progress":
            return page(pages.NotReady, entry=self.entries[slug])
        return self.bokeh.find_handler(request)

    def address_of(self, entry: Entry) -> str:
        """The path of an explainer's page."""
        return next(
            path or "/" for path, slug in self._slugs.items() if self.entries[slug] is entry
        )


def _listen(ports: Sequence[int]) -> list[socket.socket]:
    for port in ports:
        try:
            return bind_sockets(port, "127.0.0.1")
        except (OSError, OverflowError) as error:
            reason = error
    raise ProspexError(f"Cannot listen on port {ports[-1]}: {reason}. Choose another port.")


async def serve(service: Service, ports: Sequence[int], on_start: Callable[[str], None]) -> None:
    """Listen on the first free port, on this machine alone, until cancelled."""
    sockets = _listen(ports)
    logging.getLogger("bokeh").setLevel(logging.ERROR)
    server = HTTPServer(service)
    server.add_sockets(sockets)
    service.bokeh.initialize(IOLoop.current())
    service.bokeh.start()
    on_start(f"http://127.0.0.1:{sockets[0].getsockname()[1]}")
    try:
        await asyncio.Event().wait()
    finally:
        server.stop()
        service.bokeh.stop(wait=False)
