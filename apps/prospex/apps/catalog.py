"""The explainers that a server offers: saved files, specs and domain packs."""

import logging
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

import prospex
from prospex import Explainer, ProspexError
from prospex.apps.build_cache import cached_build
from prospex.plugin import DomainPack, Progress, registry
from prospex.spec import Spec, read_spec

log = logging.getLogger("prospex")

_RESERVED = {"api", "static", "login", "logout", "health", "logo", "ws", "components"}


@dataclass(eq=False)
class Entry:
    """One explainer, which may still have to be built."""

    name: str
    title: str
    description: str
    group: str
    make: Callable[[Progress], Explainer]
    explainer: Explainer | None = None
    fault: str = ""
    step: str = "Waiting to start"
    done: float = 0.0
    _worker: threading.Thread | None = field(default=None, repr=False)

    def prepare(self, progress: Progress | None = None) -> None:
        """Build or load it now. A failure is kept in `fault`."""

        def report(step: str, done: float) -> None:
            self.step, self.done = step, done
            if progress:
                progress(step, done)

        try:
            explainer = self.make(report)
            report("Compiling, which is slow only once", 1.0)
            _ = explainer.overall.reading.bits, explainer.overall.truth  # before any visitor waits
            self.explainer = explainer
        except ProspexError as error:
            self.fault = str(error)
            if progress is None:  # otherwise someone is watching, and will be told
                log.error("%s is not available: %s", self.name, error)
        except Exception:
            self.fault = (
                "Something went wrong while it was built. The server's log has the details."
            )
            log.exception("%s is not available", self.name)

    def start(self) -> None:
        """Prepare it in the background, unless that has begun."""
        if self._worker is None and self.explainer is None and not self.fault:
            self._worker = threading.Thread(target=self.prepare, daemon=True)
            self._worker.start()


def ready(name: str, explainer: Explainer) -> Entry:
    """The entry of an explainer that exists already."""
    about = explainer.about
    return Entry(name, about.title, about.description, "", lambda _: explainer)


def broken(name: str, fault: str) -> Entry:
    """The entry of one that cannot be offered, so that the rest can."""
    log.error("%s is not available: %s", name, fault)

    def fail(_: Progress) -> Explainer:
        raise ProspexError(fault)

    return Entry(name, name, "", "", fail, fault=fault)


@dataclass(frozen=True)
class Source:
    """A spec file or a domain pack, with its tasks."""

    name: str
    tasks: dict[str, Spec]
    pack: DomainPack | None = None

    def table(self, spec: Spec, progress: Progress) -> pd.DataFrame | None:
        """A pack's table. A spec names its own."""
        if self.pack is None or spec.data.path is not None:
            return None
        return self.pack.table(progress)

    def task(self, name: str | None) -> Spec:
        """One task, by default the first."""
        if name is not None and name not in self.tasks:
            raise ProspexError(f"{self.name} has no task {name!r}. Its tasks: {list(self.tasks)}.")
        return self.tasks[next(iter(self.tasks)) if name is None else name]


def spec_or_pack(target: str) -> Path | DomainPack:
    """A path to a TOML spec, or a domain's name."""
    path = Path(target)
    return path if path.suffix or len(path.parts) > 1 else registry().get(DomainPack, target)


def find_source(target: str) -> Source:
    """The tasks of a spec or a domain."""
    found = spec_or_pack(target)
    if isinstance(found, Path):
        return Source(found.stem, read_spec(found))
    return Source(found.name, read_spec(found.spec), found)


def entries_for(target: str, *, trust: bool = False) -> Iterator[Entry]:
    """The explainers of a saved file, a spec or a domain."""
    path = Path(target)
    if path.suffix.lower() != ".toml" and (path.suffix or path.is_file()):
        yield ready(path.stem, prospex.load(path))
        return
    source = find_source(target)
    group = source.name.replace("_", " ").replace("-", " ").capitalize()
    for task, spec in source.tasks.items():
        name = f"{source.name}-{task}" if task else source.name
        make = partial(_build, source, spec, trust)
        yield Entry(name, spec.title or name, spec.description, group, make)


def _build(source: Source, spec: Spec, trust: bool, progress: Progress) -> Explainer:
    progress("Loading the data", 0.0)
    return cached_build(spec, source.table(spec, progress), progress, trust=trust)


def gather(targets: Iterable[str], *, trust: bool = False) -> list[Entry]:
    """Every target's explainers. A bad target is listed as broken."""
    found: list[Entry] = []
    for target in targets:
        try:
            found += entries_for(target, trust=trust)
        except ProspexError as error:
            found.append(broken(Path(target).stem, str(error)))
    return found


def by_slug(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Entries under names that are safe and distinct in a URL."""
    slugs: dict[str, Entry] = {}
    for entry in entries:
        base = re.sub(r"[^a-z0-9]+", "-", entry.name.lower()).strip("-") or "explainer"
        slug, number = base, 1
        while slug in slugs or slug in _RESERVED:
            number += 1
            slug = f"{base}-{number}"
        slugs[slug] = entry
    return slugs
