"""What each command does. Heavy imports wait until a command needs them."""

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import prospex
from prospex import Answer, Not, ProspexError

if TYPE_CHECKING:
    from prospex.apps.catalog import Entry
    from prospex.plugin import Progress
    from prospex.spec import Spec

_DEFAULT_PORT = 5006
_TABLE_OPTIONS = ("truth", "sheet", "encoding", "decimal", "date_format", "missing", "ignore")


@contextmanager
def _progress_bar() -> Iterator["Progress"]:
    from tqdm import tqdm

    with tqdm(total=100, bar_format="{percentage:3.0f}% |{bar:25}| {desc}", leave=False) as bar:

        def report(step: str, done: float) -> None:
            bar.n = round(100 * done)
            bar.set_description_str(step)

        yield report


def _given(options: Namespace, *keys: str) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(options, key)) is not None}


def _table_settings(options: Namespace) -> dict[str, Any]:
    """The keys of a spec that the options for a table stand for."""
    return {
        "data": {"path": options.data, **_given(options, *_TABLE_OPTIONS)},
        "models": {"model": {"column": options.prediction}} if options.prediction else {},
        "columns": {name: {"kind": "category"} for name in options.category or []},
    }


def _spec_from_options(options: Namespace) -> "Spec":
    from prospex.spec import Spec

    if options.data is None or (options.prediction is None) == (options.model is None):
        raise ProspexError("Give a spec, or --data with either --prediction or --model.")
    settings = _table_settings(options) | _given(options, "effort")
    model = settings["models"].setdefault("model", {})
    model |= _given(options, "threshold", "positive")
    if options.model:
        model["url" if options.model.startswith(("http://", "https://")) else "file"] = (
            options.model
        )
    named = {"title": options.data.stem, "model_inputs": options.input}
    return Spec.parse(settings | named, "the options")


def build(options: Namespace) -> None:
    """Build and save."""
    from prospex.apps.catalog import Source, find_source

    if not options.output.parent.is_dir() or options.output.is_dir():
        raise ProspexError(f"Cannot write {options.output}: name a file in a folder that exists.")
    direct = ("data", "prediction", "model", "input", "threshold", "positive", "effort", "category")
    if options.spec is None:
        source = Source("", {"": _spec_from_options(options)})
    elif given := list(_given(options, *direct, *_TABLE_OPTIONS)):
        raise ProspexError(f"--{given[0].replace('_', '-')} cannot go with a spec. Set it there.")
    else:
        source = find_source(options.spec)
    spec = source.task(options.task)
    inputs = [options.spec, spec.data.path, *(model.file for model in spec.models.values())]
    _refuse_to_overwrite(options.output, inputs)
    with _progress_bar() as progress:
        table = source.table(spec, progress)
        explainer = prospex.build(spec, table, progress=progress, trust=options.trust)
    explainer.save(options.output)
    about = explainer.about
    print(f"Wrote {options.output}: {len(about.features)} features, from {about.rows:,} rows.")
    for name, reason in about.set_aside.items():
        print(f"Set aside {name!r}: {reason}.")
    for note in about.notes:
        print(note)
    if explainer.keeps_rows:
        print(
            "The file holds row-level data (each row's states), so only you can read it. "
            "Set keep_rows = false in a spec for one that does not."
        )


def _refuse_to_overwrite(output: Path, inputs: list[Any]) -> None:
    if any(path and Path(path).resolve() == output.resolve() for path in inputs):
        raise ProspexError(f"{output} is an input. Choose another name for the output.")


def _answer(options: Namespace) -> Answer:
    explainer = prospex.load(options.file)
    explainer = explainer.using(options.model or explainer.model)
    wanted: dict[str, list[str]] = {}
    unwanted: dict[str, list[str]] = {}
    for click in options.clicks:
        # A column's own name may hold "=", so the longest one that fits is taken.
        fits = [n for n in explainer.features if click.startswith((f"{n}=", f"{n}!="))]
        name = max(fits, key=len, default=click.partition("=")[0].removesuffix("!"))
        sign, equals, value = click.removeprefix(name).partition("=")
        if not equals or not value:
            raise ProspexError(f"Write {click!r} as COLUMN=VALUE.")
        (unwanted if sign else wanted).setdefault(name, []).append(value)
    if both := set(wanted) & set(unwanted):
        raise ProspexError(f"Give {both.pop()!r} with = or with !=, not both.")
    return explainer.query({**wanted, **{name: Not(values) for name, values in unwanted.items()}})


def query(options: Namespace) -> None:
    """Print an answer."""
    answer = _answer(options)
    print(json.dumps(answer.to_dict(), indent=2) if options.json else answer)


def report(options: Namespace) -> None:
    """Write an answer's page."""
    from prospex.report import answer_page

    _refuse_to_overwrite(options.output, [options.file])
    page = answer_page(_answer(options))
    try:
        options.output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise ProspexError(f"Cannot write {options.output}: {error.strerror}.") from error
    print(f"Wrote {options.output}.")


def check(options: Namespace) -> int:
    """Print every fault and warning. Each is said once, with the tasks that it is found in."""
    from prospex.apps.catalog import spec_or_pack

    with _progress_bar() as progress:
        tasks = prospex.check(spec_or_pack(options.target), progress=progress, trust=options.trust)
    lines: dict[str, list[str]] = {}
    for task, found in tasks.items():
        for kind, texts in (("Fault", found.faults), ("Warning", found.warnings)):
            for text in dict.fromkeys(texts):
                lines.setdefault(f"{kind}: {text}", []).append(task)
    for line, where in lines.items():
        print(line if len(where) == len(tasks) else f"{line} (In {', '.join(where)}.)")
    faults = sum(line.startswith("Fault") for line in lines)
    print(f"{options.target}: {faults or 'no'} fault{'s' * (faults != 1)}.")
    return 1 if faults else 0


def new_domain(options: Namespace) -> None:
    """Write a pack."""
    from prospex.apps.scaffold import write_pack

    if options.data is None and _given(options, "prediction", "category", *_TABLE_OPTIONS):
        raise ProspexError("Those options describe a table. Name it with --data.")
    if options.data and not (options.truth or options.prediction):
        raise ProspexError("Name the column to predict with --truth, or one with --prediction.")
    with _progress_bar() as progress:
        given = _table_settings(options) if options.data else None
        folder = write_pack(options.name, Path(), given, progress)
    print(f"Wrote {folder}. Next:\n  pip install -e ./{folder}\n  prospex demo {options.name}")


def plugins(options: Namespace) -> None:
    """List every plugin, the broken ones too."""
    from prospex.plugin import KINDS, registry

    for plugin in registry().plugins.values():
        parts = ", ".join(f"{KINDS[type(part)]} {part.name}" for part in plugin.parts)
        status = f"BROKEN: {plugin.fault}" if plugin.fault else parts or "turned off"
        print(f"{plugin.name:22} {plugin.source:16} {status}")


def demo(options: Namespace) -> None:
    """Serve every installed domain, and open one."""
    from prospex.apps.catalog import gather
    from prospex.plugin import DomainPack, registry

    domains = registry().all(DomainPack)
    first = options.domain or ("health" if "health" in domains else next(iter(domains), "health"))
    registry().get(DomainPack, first)
    entries = gather(dict.fromkeys([first, *domains]))
    _run(entries, options, entries[0])


def serve(options: Namespace) -> None:
    """Serve files, specs and domains."""
    from prospex.apps.catalog import entries_for, gather

    if len(options.targets) == 1:
        entries = list(entries_for(options.targets[0], trust=options.trust))
    else:
        entries = gather(options.targets, trust=options.trust)
    _run(entries, options, entries[0] if len(entries) == 1 else None)


def _run(entries: list["Entry"], options: Namespace, first: "Entry | None") -> None:
    import asyncio
    import webbrowser

    from prospex.apps.site import Site
    from prospex.apps.web import server
    from prospex.plugin import registry

    if first is not None:
        with _progress_bar() as progress:
            first.prepare(progress)
        if first.fault:
            raise ProspexError(first.fault)
    logging.basicConfig(format="prospex: %(message)s")
    for plugin in registry().plugins.values():
        if plugin.fault:
            print(f"The plugin {plugin.name!r} is broken: {plugin.fault}", file=sys.stderr)
    service = server.Service(entries, Site())

    def announce(address: str) -> None:
        address += service.address_of(first) if first else "/"
        print(f"Prospex is at {address} (Ctrl-C stops it)", flush=True)
        if not options.no_browser:
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)

    ports = [_DEFAULT_PORT, 0] if options.port is None else [options.port]
    asyncio.run(server.serve(service, ports, announce))
