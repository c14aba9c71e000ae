"""Checks a spec against its table and the installed plugins, going on past each fault."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import pandas as pd

from prospex._base.errors import ProspexError, listing, unknown
from prospex._base.types import Progress, silently
from prospex._build.api import build
from prospex._build.check.target_leakage import TargetLeakage
from prospex._build.common.columns import Column, read_column
from prospex._build.common.names import board_columns, with_joined
from prospex._build.common.screening import reason_to_set_aside
from prospex._build.common.weights import checked_weights
from prospex._build.discretize.cutting import choose_edges, variable_of
from prospex._build.ingest import dataset
from prospex._build.learn.networks import edge_faults
from prospex._variables.evidence import select
from prospex._variables.variable import Variable
from prospex.plugin import Adapter, Discretizer, DomainPack, Learner, Registry, View, registry
from prospex.spec import Spec, heading_of, task_settings
from prospex.ui.messages import notice_text

# Notes of a build that the spec can settle.
_GUESSES = (
    "person_guessed",
    "weights_unused",
    "missing_codes_sent",
    "taken_as_ranks",
    "ranks_or_percent",
    "threshold_at_rate",
    "scores_unusable",
    "chances_as_amounts",
    "no_single_cut",
    "unknown_categories",
    "answers_vary",
    "no_better_than_guess",
)
_EVEN = Discretizer("even", lambda job: {c.name: c.quantile_edges() for c in job.columns})


@dataclass
class Findings:
    """Faults stop a build or make it mislead. Warnings need a person's judgement."""

    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def under(self, key: str = "") -> Iterator[None]:
        """Note a failure as a fault of one key, and carry on."""
        try:
            yield
        except ProspexError as error:
            said = str(error)
            self.faults.append(said if said.startswith(key) else f"{key}: {said}")


def check(
    source: str | PathLike[str] | DomainPack,
    *,
    progress: Progress | None = None,
    trust: bool = False,
) -> dict[str, Findings]:
    """What is wrong with each task of a spec file or a pack. A sound one gets a trial build.

    Parameters
    ----------
    source : str, Path or DomainPack
    progress : callable, optional
        Called with a step's name and the share that is done.
    trust : bool, default False
        Load model files that can run code.

    Returns
    -------
    dict
        For each task, an object with the lists `faults` and `warnings`.

    Examples
    --------
    >>> import pathlib, prospex
    >>> _ = pathlib.Path("spec.toml").write_text('titel = "Loans"')
    >>> prospex.check("spec.toml")[""].faults[0]
    "titel: there is no such key. Did you mean 'title'?"
    """
    pack = source if isinstance(source, DomainPack) else None
    path = Path(source.spec if isinstance(source, DomainPack) else source)
    tasks, results, progress = task_settings(path), {}, progress or silently
    given: dict[str, None] = {}
    # The home page lists the tasks under this heading.
    used: list[Collection[str]] = [[heading_of(pack.name if pack else path.stem)]]
    for done, (name, values) in enumerate(tasks.items()):
        progress(f"Checking {name or path.name}", done / len(tasks))
        spec, faults = Spec.salvage(values, path.parent)
        findings = results[name] = Findings(faults)
        if spec is None:
            continue
        plugins, configured = _check_parts(spec, findings), pack
        if pack and registry().all(DomainPack).get(pack.name) is pack:
            configured = plugins.get(DomainPack, pack.name)
        with findings.under("data"):
            own = configured.table(progress) if configured and spec.data.path is None else None
            frame = dataset.table_of(spec, own)
            columns = _check_columns(spec, frame, findings)
            can_build = not findings.faults  # a leak misleads a build, but does not stop it
            if spec.data.truth in frame:
                _check_leakage(spec, frame[spec.data.truth], columns, findings)
            if can_build:
                with findings.under():
                    trial = build(spec.model_copy(update={"effort": "quick"}), frame, trust=trust)
                    guesses = [n for n in trial.about.notices if n.code in _GUESSES]
                    findings.warnings += map(notice_text, guesses)
                    given |= dict.fromkeys(spec.translations)
                    used.append(trial.about.translations)
    # Tasks share their translations, so one is stray only if none of them has its text.
    if len(used) > len(tasks) and (stray := [k for k in given if all(k not in u for u in used)]):
        for findings in results.values():
            findings.warnings.append(
                f"translations: nothing shown has the text {listing(stray)}. A key is the very "
                "text that it translates."
            )
    return results


def _check_parts(spec: Spec, findings: Findings) -> Registry:
    """Also gives the plugins as the spec configures them."""
    plugins = registry()
    with findings.under("options"):
        plugins = plugins.configured(spec.options)
    for view in spec.views or []:
        with findings.under("views"):
            plugins.get(View, view)
    with findings.under("learner"):
        plugins.get(Learner, spec.learner)
    with findings.under("discretizer"):
        plugins.get(Discretizer, spec.discretizer)
    findings.faults += dataset.model_faults(spec)
    for name, model in spec.models.items():
        with findings.under(f"models.{name}.adapter"):
            if model.adapter:
                plugins.get(Adapter, model.adapter)
    return plugins


def _check_columns(spec: Spec, frame: pd.DataFrame, findings: Findings) -> list[Column]:
    """Also gives the columns that would be on the board."""
    hidden = {name for names in dataset.hidden_columns(spec).values() for name in names}
    hidden |= {spec.cases, spec.person or None, spec.weights}
    names = [name for name in frame.columns if name not in hidden]
    learner = registry().all(Learner).get(spec.learner)
    findings.faults += dataset.naming_faults(spec, frame)
    findings.faults += edge_faults(
        spec,
        with_joined(frame[names], board_columns(spec)),
        bool(learner and learner.only_required),
    )
    columns, variables = [], {}
    for name in names:
        with findings.under(f"columns.{name}"):
            column = read_column(name, frame[name], spec)
            if not reason_to_set_aside(column, spec.column(name)):
                columns.append(column)
                edges = choose_edges([column], {}, [], False, _EVEN, spec)
                variables[name] = variable_of(column, edges.get(name), spec)
    if spec.weights and spec.weights in frame:
        with findings.under("weights"):
            checked_weights(frame[spec.weights])
    _check_questions(spec, variables, findings)
    return columns


def _check_questions(spec: Spec, variables: dict[str, Variable], findings: Findings) -> None:
    for number, question in enumerate(spec.questions):
        if question.model not in (None, *spec.models):
            fault = unknown("model", question.model, spec.models)
            findings.faults.append(f"questions.{number}.model: {fault}")
        for name, value in question.clicks.items():
            # Ranges that a discretizer chooses are only known after a build.
            settled = spec.column(name).bins or spec.column(name).names
            with findings.under(f"questions.{number}.clicks"):
                if name in variables and (settled or variables[name].levels):
                    select(variables, {name: value})


def _check_leakage(spec: Spec, truth: pd.Series, columns: list[Column], findings: Findings) -> None:
    leakage = TargetLeakage(truth)
    remedy = (
        "If it is only known with or after the outcome, add it to data.ignore and keep it from "
        "the model. If it is known before, add it to data.known_before."
    )
    for column in (column for column in columns if column.name not in spec.data.known_before):
        key = f"columns.{column.name}"
        if leakage.tells_all(column):
            findings.faults.append(f"{key}: it gives the target away, all by itself. {remedy}")
        elif leakage.settles_some(column):
            findings.warnings.append(f"{key}: some of its values give the target away. {remedy}")
        elif leakage.is_filled_in_after(column):
            findings.warnings.append(f"{key}: its empty cells give the target away. {remedy}")
