"""Takes up changed files while a server runs, and keeps its explainers built.

Files are polled. That works alike on network drives and through swapped links, and shows when a
file has stopped changing.
"""

import asyncio
import threading
from collections.abc import Callable
from pathlib import Path

from prospex import ProspexError
from prospex.apps.server.catalog import succeeding
from prospex.apps.server.entry import Entry, log
from prospex.apps.server.hosting import Hosting
from prospex.apps.server.site import Site, read_site
from prospex.apps.server.stamps import Stamps, stamps
from prospex.plugin import blaming

_POLL_SECONDS = 0.5  # a file counts as whole once it has rested this long


class Watcher:
    """Keeps one service in step with its files.

    `listed` gives a site's entries. `vet` raises for a site that this process may not serve.
    """

    def __init__(
        self,
        service: Hosting,
        listed: Callable[[Site], list[Entry]],
        site_file: Path | None = None,
        vet: Callable[[Site], None] = lambda site: None,
    ) -> None:
        self._service, self._listed, self._site_file, self._vet = service, listed, site_file, vet
        self._catalogues = service.site.catalogues  # also a refused site's, which they may mend
        self._seen: Stamps = {}
        self._taken: Stamps = {}  # a path that is new here is read again, in case it has changed
        self._workers: dict[bool, threading.Thread] = {}

    async def run(self) -> None:
        """Watch until cancelled."""
        while True:
            try:
                await self.look()
            except Exception:  # else the site file would be ignored from now on
                log.exception("Looking for updates failed")
            await asyncio.sleep(_POLL_SECONDS)

    async def look(self) -> None:
        """Take up what has changed and then rested since the last look, and start what is due."""
        if await asyncio.to_thread(self._has_news):
            await self._reload()
        for is_slow in (False, True):  # so that no saved file waits for a build
            if not (is_slow in self._workers and self._workers[is_slow].is_alive()):
                self._workers[is_slow] = threading.Thread(
                    target=self._prepare, args=[is_slow], daemon=True
                )
                self._workers[is_slow].start()

    def _has_news(self) -> bool:
        entries = self._service.entries.values()
        settings = {self._site_file, *(entry.spec_file for entry in entries)}
        settings |= {*self._catalogues}
        paths = {*filter(None, settings), *(path for entry in entries for path in entry.job.files)}
        before, self._seen = self._seen, stamps(paths)
        resting = {path for path in paths if self._seen[path] == before.get(path)}
        # Half a TOML file can be valid, and lack the very line that keeps people out.
        if (paths - resting) & settings:
            return False
        news = {p: self._seen[p] for p in resting if self._seen[p] != self._taken.get(p)}
        self._taken = {p: self._taken[p] for p in paths & self._taken.keys()} | news
        return bool(news)

    async def _reload(self) -> None:
        service, old = self._service, self._service.site
        try:
            # Whatever fails, the file is not in force, and `/healthz` must say so.
            with blaming(f"Reading {self._site_file or 'the files'}"):
                await self._take_up(await asyncio.to_thread(self._read_site))
        except ProspexError as error:
            if str(error) != service.refusal:
                log.error("The site file is refused, and the last good one stays: %s", error)
            service.refusal = str(error)
            await self._take_up(old)  # its explainers may have changed too
        else:
            if service.refusal or service.site != old:
                log.info("Took up %s", self._site_file)
            service.refusal = ""

    def _read_site(self) -> Site:
        if self._site_file is None:
            return self._service.site
        if (site := read_site(self._site_file)) is None:
            raise ProspexError(f"{self._site_file} has no [explainers] table, even an empty one.")
        self._catalogues = site.catalogues
        self._vet(site)
        return site

    async def _take_up(self, site: Site) -> None:
        old = list(self._service.entries.values())
        entries = await asyncio.to_thread(lambda: succeeding(self._listed(site), old))
        self._service.take_up(entries, site)
        for job in {entry.job for entry in old} - {entry.job for entry in entries}:
            job.is_dropped = True

    def _prepare(self, is_slow: bool) -> None:
        for slug in self._service.entries:
            entry = self._service.entries.get(slug)  # it may have been replaced meanwhile
            if entry and entry.job.is_slow == is_slow and entry.is_due:
                entry.prepare()
