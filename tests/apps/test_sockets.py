"""An open page: what it is told, and what it leaves behind."""

import asyncio
import json
import logging
from contextlib import ExitStack
from io import StringIO
from threading import Event

import pytest

from prospex.apps.server import sessions, sockets
from prospex.testing import example_explainer
from tests.hosted import awaited
from tests.live import closes, connected, heard, page
from tests.running import wait_until
from tests.signing_in import hosted_site


@pytest.fixture
def site(tmp_path, loan_file, monkeypatch):
    monkeypatch.setattr(sockets, "_CHECK_MILLISECONDS", 50)
    listed = {"loans": {"file": "loans.prospex", "views": ["outcome"]}}
    with hosted_site(tmp_path, loan_file, public=True, explainers=listed) as site:
        yield site


def test_a_page_is_told_of_a_new_build_and_when_that_is_taken_back(site):
    example_explainer().save(site.folder / "newer.prospex")

    async def told_after_listing(socket, file):
        site.change(lambda values: values["explainers"]["loans"].update(file=file))
        while '"tell"' not in (part := await heard(socket)):
            pass
        return json.loads(part)["events"][0]["msg_data"]

    async def stay():
        async with page(site, {}, "loans") as socket:
            return [await told_after_listing(socket, f"{n}.prospex") for n in ("newer", "loans")]

    assert awaited(stay()) == ["new_build", ""]


def test_a_page_that_leaves_while_it_opens_keeps_no_session(site, monkeypatch):
    has_begun, has_left, shell = Event(), Event(), sessions.Shell

    def slowly(*arguments):
        has_begun.set()
        assert has_left.wait(60)
        return shell(*arguments)

    async def leave_early():
        socket = await connected(site, {}, "loans")
        assert await asyncio.to_thread(has_begun.wait, 60)
        socket.close()
        assert await closes(socket)

    monkeypatch.setattr(sessions, "Shell", slowly)
    awaited(leave_early())
    wait_until(lambda: not site.service.sessions.sockets)
    has_left.set()
    bokeh = site.service.sessions.bokeh
    wait_until(lambda: bokeh.get_sessions("/"))
    wait_until(lambda: not bokeh.get_sessions("/"))


def test_a_failure_in_a_socket_is_logged_without_its_words(site, monkeypatch):
    # Not `caplog`, which also listens to the libraries' loggers directly.
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log := StringIO())])
    chosen = "houseboat"

    def fail(*_):
        raise ValueError(chosen)

    async def misbehave():
        async with page(site, {}, "loans") as socket:
            event = {"kind": "ModelChanged", "model": {"id": chosen}, "attr": "a", "new": chosen}
            for part in ({"msgid": "1", "msgtype": "PATCH-DOC"}, {}, {"events": [event, chosen]}):
                socket.write_message(json.dumps(part))
            assert "ERROR" in await heard(socket)
        monkeypatch.setattr(sessions, "Shell", fail)
        assert await closes(await connected(site, {}, "loans"))
        assert await closes(await connected(site, {}, "loans", f"?{chosen}", ["other"]))

    awaited(misbehave())
    assert "failed with ValueError" in log.getvalue() and "in fail" in log.getvalue()
    assert chosen not in log.getvalue() and "127.0.0.1" not in log.getvalue()


def test_stopping_with_a_page_open_closes_it_and_logs_no_error(tmp_path, loan_file, caplog):
    listed = {"loans": {"file": "loans.prospex", "views": ["outcome"]}}

    async def stay_through_it():
        with ExitStack() as server:
            site = server.enter_context(
                hosted_site(tmp_path, loan_file, public=True, explainers=listed)
            )
            async with page(site, {}, "loans") as socket:
                server.close()
                assert [r.getMessage() for r in caplog.records if r.levelno >= logging.ERROR] == []
                assert await closes(socket)

    awaited(stay_through_it())
