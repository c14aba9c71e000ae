"""The commands that start a server."""

import logging
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from prospex import ProspexError
from prospex.apps.cli._terminal import progress_bar

if TYPE_CHECKING:
    from prospex.apps.server.entry import Entry
    from prospex.apps.server.site import Site

_DEFAULT_PORT = 5006  # Panel's and Bokeh's own


def demo(options: Namespace) -> None:
    """Serve every installed domain, and open one."""
    from prospex.apps.server.catalog import gather
    from prospex.apps.server.site import Site
    from prospex.plugin import DomainPack, registry

    domains = registry().all(DomainPack)
    first = options.domain or ("health" if "health" in domains else next(iter(domains), "health"))
    registry().get(DomainPack, first)
    _run(Site(), lambda _: gather(dict.fromkeys([first, *domains])), options, opens_first=True)


def serve(options: Namespace) -> None:
    """Serve files, specs and domains, or a site."""
    from prospex.apps.server.catalog import gather, site_entries
    from prospex.apps.server.site import Site, read_site

    targets = [Path(target) for target in options.targets]
    for target in targets:
        try:
            site = read_site(target)
        except ProspexError:
            if len(targets) == 1:
                raise
            continue  # it is listed as broken
        if site and len(targets) > 1:
            raise ProspexError(f"{target} is a site file, so it is served alone.")
        if site and not site.explainers:
            raise ProspexError(
                f"{target} lists no explainer. Add a table such as [explainers.mine]."
            )
        if site:
            return _run(site, partial(site_entries, trust=options.trust), options, site_file=target)
    return _run(Site(), lambda _: gather(options.targets, trust=options.trust), options)


def _run(
    site: Site,
    listed: Callable[[Site], list[Entry]],
    options: Namespace,
    *,
    site_file: Path | None = None,
    opens_first: bool = False,
) -> None:
    """Serve, once the saved files and the explainer that the browser opens are ready."""
    import asyncio

    from prospex.apps.server import listener
    from prospex.apps.server.service import Service
    from prospex.apps.server.watcher import Watcher
    from prospex.plugin import registry

    logging.getLogger("prospex.updates").setLevel(logging.INFO)
    with listener.frozen_heap():  # before the explainers, which a newer build may replace
        service = Service(listed(site), site)
        host = getattr(options, "host", None) or listener.LOOPBACK
        slug, first = next(iter(service.entries.items()))
        opens_first = opens_first or (site_file is None and len(service.entries) == 1)
        # Before listening, so that a proxy turns to another process meanwhile.
        for entry in service.entries.values():
            if not entry.job.is_slow and not (opens_first and entry is first):
                entry.prepare()
        if site_file is None and all(entry.fault for entry in service.entries.values()):
            raise ProspexError("There is nothing to serve.")
        ports = [_DEFAULT_PORT, 0] if options.port is None else [options.port]
        sockets = listener.listen(site, ports, host)
        if opens_first:
            with progress_bar() as progress:
                first.prepare(progress)
            if first.fault:
                raise ProspexError(first.fault)
        for plugin in registry().plugins.values():
            if plugin.fault:
                print(f"The plugin {plugin.name!r} is broken: {plugin.fault}", file=sys.stderr)
        watcher = Watcher(service, listed, site_file, partial(listener.refuse_exposure, host))
        path = service.path_of(slug) if opens_first else "/"
        browser = not (options.no_browser or site.url)
        asyncio.run(listener.serve(service, sockets, path, browser, watcher))
