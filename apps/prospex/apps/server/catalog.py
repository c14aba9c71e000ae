"""The explainers that a server offers: saved files, specs and domain packs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pandas as pd

import prospex
from prospex import Explainer, ProspexError
from prospex.apps.server.build_cache import cached_build, inputs_of
from prospex.apps.server.entry import Entry, Job, Terms
from prospex.apps.server.site import Listing, Site
from prospex.plugin import DomainPack, Progress, View, registry, unknown
from prospex.spec import (
    ColumnSpec,
    PluginOptions,
    Spec,
    Translations,
    heading_of,
    merge_settings,
    read_spec,
    task_settings,
)


@dataclass(frozen=True)
class Source:
    """A spec file or a domain pack, with its tasks."""

    name: str
    tasks: dict[str, Spec]
    pack: DomainPack | None = None
    path: Path | None = None

    def table(self, spec: Spec, progress: Progress) -> pd.DataFrame | None:
        """A pack's table. A spec names its own."""
        if self.pack is None or spec.data.path is not None:
            return None
        return registry().configured(spec.options).get(DomainPack, self.pack.name).table(progress)

    def task(self, name: str | None) -> Spec:
        """One task, by default the first."""
        if name is not None and name not in self.tasks:
            raise ProspexError(f"{self.name} has no task {name!r}. Its tasks: {list(self.tasks)}.")
        return self.tasks[next(iter(self.tasks)) if name is None else name]


def _is_a_path(target: Path) -> bool:
    return bool(target.suffix) or len(target.parts) > 1


def spec_or_pack(target: str, options: PluginOptions | None = None) -> Path | DomainPack:
    """A path to a TOML spec, or a domain's name."""
    path = Path(target)
    if _is_a_path(path):
        return path
    return (
        registry()
        .configured(registry().options_for(DomainPack, options or {}))
        .get(DomainPack, target)
    )


def find_source(target: str, options: PluginOptions | None = None) -> Source:
    """The tasks of a spec or a domain."""
    origin = spec_or_pack(target, options)
    if isinstance(origin, Path):
        return Source(origin.stem, read_spec(origin), None, origin.resolve())
    return Source(origin.name, read_spec(origin.spec), origin, origin.spec)


def ready(name: str, explainer: Explainer) -> Entry:
    """The entry of an explainer that exists already."""
    return Entry(name, Job(name, lambda _: explainer))


def site_entries(site: Site, *, trust: bool = False) -> list[Entry]:
    """A site's explainers, none of them loaded yet. A bad one fails when it is prepared."""
    listed = [_listed(name, listing, site, trust) for name, listing in site.explainers.items()]
    return [replace(entry, is_wanted=True) for entries in listed for entry in entries]


def gather(targets: Iterable[str], *, trust: bool = False) -> list[Entry]:
    """As `site_entries`, for what the command line names. A build waits for its first visitor."""
    entries = []
    for target in targets:
        path = Path(target)
        if path.suffix.lower() != ".toml" and (path.suffix or path.is_file()):
            listing = Listing(file=path)
        else:
            listing = Listing(spec=path) if _is_a_path(path) else Listing(domain=target)
        entries += [replace(e, listing=target) for e in _listed(path.stem, listing, Site(), trust)]
    return [replace(entry, is_wanted=not entry.job.is_slow) for entry in entries]


def _listed(name: str, listing: Listing, site: Site, trust: bool) -> list[Entry]:
    terms = Terms(
        listing.model_dump(include={"title", "description", "noun"}, exclude_none=True),
        listing.views or site.views,
        merge_settings(site.options, listing.options),
        max(site.min_group, listing.min_group),
        listing.threshold,
    )
    source = str(listing.file or listing.spec or listing.domain)
    origin = f"{source}, task {listing.task}" if listing.task else source
    whole = Entry(
        name,
        Job(origin, lambda _: prospex.load(source), [listing.file] if listing.file else []),
        terms,
        listing=name,
        spec_file=listing.spec,
        group=listing.section or "",
        family=listing.section or ("" if listing.file else source),
        audience=listing,
        is_public=site.public,
    )
    try:
        registry().check_options(listing.options)
        return [whole] if listing.file else _tasks(whole, listing, trust)
    except ProspexError as error:
        hides_tasks = not (listing.file or listing.task)
        return [replace(whole, job=_failing(origin, error), hides_tasks=hides_tasks)]


def _failing(origin: str, error: ProspexError) -> Job:
    def fail(_: Progress) -> Explainer:
        raise ProspexError(str(error))

    return Job(origin, fail, recipe=str(error))


def _tasks(whole: Entry, listing: Listing, trust: bool) -> list[Entry]:
    """An entry for each task, so that a typo in one leaves the others alone."""
    found = listing.spec or spec_or_pack(str(listing.domain), whole.terms.options)
    pack, path = (None, found) if isinstance(found, Path) else (found, found.spec)
    tasks = task_settings(path)
    if listing.task and listing.task not in tasks:
        raise unknown("task", listing.task, tasks)
    tasks = {listing.task: tasks[listing.task]} if listing.task else tasks
    if len(tasks) > 1 and whole.terms.words.keys() - {"noun"}:
        raise ProspexError(f"A title or description fits one task. Name one of {list(tasks)}.")
    source = Source(pack.name if pack else path.stem, {}, pack, path.resolve())
    entries: list[Entry] = []
    for task, values in tasks.items():
        origin, long_name = whole.job.origin, f"{whole.name}-{task}" if task else whole.name
        translations: Translations = {}
        try:
            spec = Spec.parse(values, f"{path}{task and f', task {task}'}", path.parent)
            spec, translations = _on_terms(spec, whole.terms), spec.translations
            make = partial(_build, f"{source.path} {task} {whole.name}", source, spec, trust)
            job = Job(origin, make, inputs_of(spec), repr(spec), is_slow=True)
        except ProspexError as error:
            job = _failing(origin, error)
        name, other_name = (long_name, whole.name) if len(tasks) > 1 else (whole.name, long_name)
        entries.append(
            replace(
                whole,
                name=name,
                other_name="" if entries else other_name,
                job=job,
                spec_file=path,
                listed_title=str(values.get("title") or heading_of(task)),
                listed_description=str(values.get("description", "")),
                listed_translations=translations,
                group=whole.group or (heading_of(source.name) if pack or len(tasks) > 1 else ""),
            )
        )
    return entries


def _on_terms(spec: Spec, terms: Terms) -> Spec:
    options = merge_settings(spec.options, terms.options)
    plugins = registry().configured(options)
    for view in terms.views or []:  # before minutes are spent on a build
        plugins.get(View, view)
    return _at_least(terms.min_group, spec).model_copy(update={"options": options})


def _at_least(min_group: int, spec: Spec) -> Spec:
    """The spec under a site's stricter rule, under which no rows are kept or listed by name."""
    if spec.min_group >= min_group:
        return spec
    columns = spec.columns | ({spec.cases: ColumnSpec(kind="identifier")} if spec.cases else {})
    stricter = {"min_group": min_group, "keep_rows": False, "cases": None, "columns": columns}
    return spec.model_copy(update=stricter)


def _build(owner: str, source: Source, spec: Spec, trust: bool, progress: Progress) -> Explainer:
    progress("Loading the data", 0.0)
    return cached_build(owner, spec, source.table(spec, progress), progress, trust=trust)


def _in_place_of(task: Entry, whole: Entry) -> Entry:
    kept: tuple[str, ...] = ("name", "other_name", "hides_tasks", "group")
    kept += ("listed_title", "listed_description", "listed_translations")
    return replace(whole, **{key: getattr(task, key) for key in kept})


def succeeding(entries: Iterable[Entry], old: Iterable[Entry]) -> list[Entry]:
    """A new listing's entries, each with what it can keep of the old listing's."""
    before = {(entry.name, entry.listing): entry for entry in old}
    found = []
    for entry in entries:
        known = [own for own in before.values() if own.listing == entry.listing]
        if entry.hides_tasks and known:  # the tasks that it last had stay
            found += [_in_place_of(own, entry) for own in known]
        else:
            found.append(entry)
    for entry in found:
        names = [(name, entry.listing) for name in (entry.name, entry.other_name)]
        if earlier := next((before[name] for name in names if name in before), None):
            entry.succeed(earlier)
    return found
