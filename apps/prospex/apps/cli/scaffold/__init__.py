"""`prospex new-domain`: writes a package that is ready to install."""

import re
from pathlib import Path
from string import Template
from typing import Any

import tomli_w

import prospex
from prospex import Explainer, ProspexError
from prospex.plugin import DomainPack, Progress, registry
from prospex.spec import Spec, heading_of
from prospex.testing import example_rows

_TEMPLATES = Path(__file__).with_name("templates")


def write_pack(name: str, parent: Path, given: dict[str, Any] | None, progress: Progress) -> Path:
    """A new folder with a pack in it. `given` holds the keys of a spec that name a table."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([_-][a-z0-9]+)*", name):
        raise ProspexError(f"{name!r} will not do as a name. Use small letters, digits, _ and -.")
    if name in registry().plugins or name in registry().all(DomainPack):
        raise ProspexError(f"A plugin named {name!r} is installed already. Choose another name.")
    folder, module = parent / name, f"prospex_{name.replace('-', '_')}"
    if folder.exists():
        raise ProspexError(f"{folder} exists already. Choose another name, or move it away.")
    settings = given or {"data": {"truth": "outcome"}, "models": {}}
    if not settings["models"]:
        settings["models"] = {kind: {"train": kind} for kind in ("linear", "boosted")}
    spec = Spec.parse({**settings, "effort": "quick"}, "the options")
    trial = prospex.build(
        spec, None if given else example_rows(1_000, outcome=True), progress=progress
    )
    path = settings["data"].pop("path", None)
    words = {
        "name": name,
        "module": module,
        "variable": f"{module.upper()}_DATA",
        "path": repr(str(Path(path).resolve())) if path else "",
    }
    files = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"src/{module}/__init__.py": "loader" if given else "example_loader",
        f"src/{module}/plugins.py": "plugins",
        "tests/test_pack.py": "test",
    }
    texts = {
        file: Template((_TEMPLATES / f"{template}.txt").read_text("utf-8")).substitute(words)
        for file, template in files.items()
    }
    texts[f"src/{module}/spec.toml"] = tomli_w.dumps(_filled_in(name, settings, trial))
    try:
        for file, text in texts.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ProspexError(f"Cannot write {folder}: {error.strerror}.") from error
    return folder


def _filled_in(name: str, settings: dict[str, Any], trial: Explainer) -> dict[str, Any]:
    """A spec in which everything that a trial build guessed is written out, to be edited."""
    features, outcome = trial.features, trial.about.outcome
    columns: dict[str, dict[str, Any]] = {}
    for feature in features.values():
        own = settings.get("columns", {}).get(feature.name, {})
        columns[feature.name] = {"label": feature.label, "unit": "", **own}
        # Zero as a state of its own has an edge that nobody would want to read.
        if (
            feature.kind == "number"
            and feature.span
            and not (feature.codes or feature.notation.time_unit)
            and all(e == 0 or abs(e) > 1e-300 for e in feature.edges)
        ):
            columns[feature.name] |= {"bins": list(feature.edges)} if feature.edges else {}

    questions: list[dict[str, Any]] = []
    for column in trial.importance.sort_values(ascending=False).index:
        feature, shares = features[column], trial.overall.marginals[column]
        if feature.levels or "bins" in columns[column]:
            state = shares.idxmax()
            text = f"What does the model say when {feature.label} is {state}?"
            questions.append({"text": text, "clicks": {column: state}})
    questions += [
        {"text": "How does the model compare with the truth?"},
        {"text": "Do the models agree?", "side_by_side": True},
        {"text": "What does the model say overall?"},
    ]
    guess = next((n for n in trial.about.notices if n.code == "person_guessed"), None)
    design = {"person": guess.params["column"]} if guess else {}
    keys = ("person", "weights", "positive", "threshold")
    design |= {key: settings[key] for key in keys if key in settings}
    return {
        "title": heading_of(name),
        "description": "See what the model predicts for cases like yours.",
        "noun": "cases",
        "credit": "Source not yet named.",
        "caveats": ["Nobody has yet written down what this data cannot support."],
        "protected": settings.get("protected", []),
        **design,
        "options": {name: {"headcount": 1_000}},
        "data": settings["data"],
        "outcome": {"label": outcome.label, **settings.get("outcome", {})},
        "models": settings["models"],
        "themes": {"Features": list(features)},
        "columns": columns,
        "questions": questions[:3],
    }
