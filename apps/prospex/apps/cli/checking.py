"""The commands that say what is installed, and what is wrong."""

import logging
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

import prospex
from prospex import ProspexError
from prospex.apps.cli._terminal import progress_bar
from prospex.apps.cli.translating import catalogue_faults

if TYPE_CHECKING:
    from prospex.apps.server.site import Site


def check(options: Namespace) -> int:
    """Print every fault and warning. Each is said once, with the tasks that it is found in."""
    from prospex.apps.server.catalog import spec_or_pack
    from prospex.apps.server.site import read_site

    if Path(options.target).suffix == ".po":
        return _list_faults(options.target, catalogue_faults(Path(options.target)))
    if site := read_site(Path(options.target)):
        return _check_site(site, options)
    with progress_bar() as progress:
        tasks = prospex.check(spec_or_pack(options.target), progress=progress, trust=options.trust)
    lines: dict[str, list[str]] = {}
    for task, report in tasks.items():
        for kind, texts in (("Fault", report.faults), ("Warning", report.warnings)):
            for text in dict.fromkeys(texts):
                lines.setdefault(f"{kind}: {text}", []).append(task)
    for line, where in lines.items():
        print(line if len(where) == len(tasks) else f"{line} (In {', '.join(where)}.)")
    return _summarise(options.target, sum(line.startswith("Fault") for line in lines))


def _summarise(target: str, faults: int) -> int:
    print(f"{target}: {faults or 'no'} fault{'s' * (faults != 1)}.")
    return 1 if faults else 0


def _list_faults(target: str, faults: list[str]) -> int:
    print("".join(f"Fault: {fault}\n" for fault in faults), end="")
    return _summarise(target, len(faults))


def _check_site(site: Site, options: Namespace) -> int:
    """Do all that serving would, short of listening. The builds are cached for the server."""
    from prospex.apps.server import login, site_checks
    from prospex.apps.server.access import Gate
    from prospex.apps.server.catalog import site_entries
    from prospex.apps.server.hosting import languages_of

    logging.disable()  # each fault is printed below
    entries, faults = site_entries(site, trust=options.trust), [*site_checks.faults(site)]
    try:  # no Service, as that would end the sign-ins which this file does not allow
        Gate(site)
        login.routes(site)
        languages_of(site)
    except ProspexError as error:
        faults.append(str(error))
    for entry in entries:
        with progress_bar() as progress:
            entry.prepare(progress)
    logging.disable(logging.NOTSET)
    faults += [f"explainers.{entry.name}: {entry.fault}" for entry in entries if entry.fault]
    print("".join(f"Warning: {line}\n" for line in site_checks.warnings(site)), end="")
    return _list_faults(options.target, faults)


def plugins(options: Namespace) -> None:
    """List every plugin, the broken ones too."""
    from prospex.plugin import KINDS, registry

    for plugin in registry().plugins.values():
        parts = ", ".join(
            f"{word} {part.name}"
            for kind, word in KINDS.items()
            for part in plugin.parts
            if isinstance(part, kind)
        )
        keys = ", ".join(plugin.schema.model_fields if plugin.schema else [])
        needs = ", ".join(plugin.needs)
        notes = [parts, needs and f"needs {needs}", keys and f"options: {keys}"]
        status = "; ".join(filter(None, notes)) or "turned off"
        if plugin.fault:
            status = f"BROKEN: {plugin.fault}"
        print(f"{plugin.name:22} {plugin.source:16} {status}")
