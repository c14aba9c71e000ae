"""A page's websocket, which stays open only while its visitor is still let in."""

import asyncio
import time
from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

from bokeh.protocol.message import Message
from bokeh.server.views.ws import WSHandler
from bokeh.util.token import generate_jwt_token, generate_session_id
from tornado.ioloop import PeriodicCallback

from prospex.apps.page.connection import tell
from prospex.apps.page.warming import prepare_tabs
from prospex.apps.server.access import Visitor
from prospex.apps.server.entry import Served
from prospex.plugins.views.failures import log_failure
from prospex.plugins.views.threads import giving_way

_CHECK_MILLISECONDS = 1_000  # how long an idle page can outlast its sign-in
_QUIET_SECONDS = 0.15  # with no message for this long, every page has drawn its last answer


class Ticket(NamedTuple):
    """What the router has let a page see, and how to ask whether that still holds."""

    slug: str
    served: Served
    visitor: Visitor | None
    allows: Callable[[], bool]
    is_outdated: Callable[[], bool]


class Socket(WSHandler):
    """It closes when its ticket ends, and tells its page of a newer build."""

    def initialize(self, ticket: Ticket, open_now: set[Socket], **_: Any) -> None:  # type: ignore[override]
        self.ticket, self._open_now = ticket, open_now
        self._timer = PeriodicCallback(self._check, _CHECK_MILLISECONDS)
        self._news, self._has_left_early = "", False
        self._busy_until = 0.0
        self._preparing: asyncio.Task[None] | None = None

    def check_origin(self, origin: str) -> bool:
        return True  # the router has

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        # A session that the browser named could be another socket's, and of another explainer.
        own = generate_jwt_token(generate_session_id())
        return super().select_subprotocol([*subprotocols[:1], own])

    def open(self) -> None:
        self.set_nodelay(True)  # an answer is three small frames, which would wait 40 ms for an ACK
        super().open()
        self._open_now.add(self)
        self._timer.start()

    async def _async_open(self, token: str) -> None:
        try:
            await super()._async_open(token)
        except Exception:  # Bokeh has logged it, and would leave the page waiting
            self.close()
        # Bokeh makes a session in a thread, and keeps it for good if its socket closes meanwhile.
        if self._has_left_early:
            super().on_close()

    async def on_message(self, fragment: str | bytes) -> None:
        self._check()
        if self.ws_connection is not None:  # closing unsets it
            self._busy_until = inf
            await super().on_message(fragment)
            self._busy_until = time.monotonic() + _QUIET_SECONDS
            if self._preparing is None and self in self._open_now:
                self._preparing = asyncio.create_task(self._prepare_tabs())

    async def _prepare_tabs(self) -> None:
        """A step at a time, and only while no visitor is waiting."""
        served = self.ticket.served
        steps = prepare_tabs(served.explainer, served.terms.views, served.terms.options)
        try:
            while self in self._open_now:
                if any(other._busy_until > time.monotonic() for other in self._open_now):
                    await asyncio.sleep(_QUIET_SECONDS / 3)
                elif not await asyncio.to_thread(giving_way()(next), steps, False):
                    return
        except Exception as error:
            log_failure("Preparing the tabs", error)

    async def send_message(self, message: Message[Any]) -> None:
        if message.msgtype != "OK":  # the page ignores it, and it would go ahead of each answer
            await super().send_message(message)

    def on_close(self) -> None:
        self._open_now.discard(self)
        self._timer.stop()
        self._has_left_early = self.connection is None
        super().on_close()

    def _check(self) -> None:
        if not self.ticket.allows():
            self.close()
        elif self.connection and (news := "new_build" * self.ticket.is_outdated()) != self._news:
            self._news = news
            tell(self.connection.session.document, news)
