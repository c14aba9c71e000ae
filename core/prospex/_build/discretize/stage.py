"""Gives the columns their states, and chooses those that go on the board."""

from dataclasses import dataclass

import numpy as np

from prospex._base.errors import ProspexError, unknown
from prospex._base.notices import Notice, notice
from prospex._base.types import SCORES, Array, Flags, Floats
from prospex._build.common.names import no_features
from prospex._build.common.people import count_people
from prospex._build.common.request import Request
from prospex._build.discretize import choosing
from prospex._build.discretize.all_rows import AllRows, read_all_rows
from prospex._build.discretize.cutting import choose_edges, variable_of
from prospex._build.discretize.decisions import decisions
from prospex._build.discretize.earlier import earlier_variables, inherited
from prospex._build.discretize.effects import level_effects
from prospex._build.discretize.levels import MAX_LEVELS
from prospex._build.discretize.masking import masked
from prospex._build.discretize.states import states_of, with_rare_marked
from prospex._build.ingest.stage import Ingested
from prospex._build.predict.stage import Predicted
from prospex._query.description import GuidedQuestion
from prospex._query.thresholds import check_threshold, movable
from prospex._totals.census import Census
from prospex._variables.evidence import select, spelt_out, with_outcome
from prospex._variables.labels import Labels
from prospex._variables.risk import Risk, flagged_state
from prospex._variables.state_index import StateIndex
from prospex.spec import Question

_COMMON = 0.25  # a label that more rows have than this tells well enough where to cut


@dataclass(frozen=True)
class Discretized:
    """The features, and the rows as their states."""

    index: StateIndex
    columns: list[int]
    """Each feature's place among the table's columns."""
    true_codes: Array
    """The table's rows."""
    codes: Array
    """The same to learn from: a row in a state of under `min_group` people has a random one."""
    pool_codes: Array
    """Likewise, and each such state is given to a few rows at random."""
    pool_weights: Floats | None
    census: Census
    census_labels: dict[int, Labels]
    """By a target's number: see `TRUTH`."""
    case_names: list[str] | None
    held_out: Flags
    """The census's rows of the people who are held out of the table."""
    source_rows: int
    """How many rows the census was sampled from, or else its length."""
    importance: dict[int, Floats]
    """Each feature's, by the number of a model or its scores."""
    questions: list[GuidedQuestion]
    exclusions: dict[str, Notice]
    """Of this stage and the earlier ones."""
    notices: list[Notice]
    """Of this stage only."""

    def model_importance(self, model: int) -> Floats:
        """Over one model's labels and its scores."""
        return (
            self.importance[model] + self.importance.get(SCORES + model, self.importance[model])
        ) / 2

    @property
    def mean_importance(self) -> Floats:
        """Over the models and their scores."""
        mean: Floats = np.mean(list(self.importance.values()), axis=0)
        return mean


def discretize(request: Request, ingested: Ingested, predicted: Predicted) -> Discretized:
    """The third stage."""
    spec, columns, targets = request.spec, ingested.table.columns, predicted.targets
    place_of = {column.name: place for place, column in enumerate(columns)}
    exclusions = {**ingested.exclusions, **choosing.not_allowed(place_of, spec, request.learner)}
    choosing.check_required(spec, exclusions)

    allowed = [column for column in columns if column.name not in exclusions]
    trial = predicted.values[: predicted.pool.trial]
    sample = {column.name: trial[:, place_of[column.name]] for column in allowed}
    shares, ordered = _cutting_targets(predicted), predicted.outcome.ordered
    edges = choose_edges(allowed, sample, shares, ordered, request.discretizer, spec)
    earlier, changed = earlier_variables(request, allowed)
    edges |= {name: list(earlier[name].edges) for name in earlier.keys() & edges.keys()}
    rows = read_all_rows(request, ingested, predicted, allowed, edges)
    crowded = [column.name for column in allowed if len(column.levels) > MAX_LEVELS]
    effects = level_effects(ingested.table, predicted, crowded)
    variables = [
        variable_of(c, edges.get(c.name), spec, rows, effects.get(c.name)) for c in allowed
    ]
    variables = [inherited(earlier[v.name], v) if v.name in earlier else v for v in variables]
    too_few = notice("too_few_differ", min_group=spec.min_group)
    for variable in (variable for variable in variables if len(variable.states) < 2):
        constant = variable.name in rows.coded and len(variable.levels) == 1
        exclusions[variable.name] = notice("constant") if constant else too_few
    choosing.check_required(spec, exclusions)

    names = [variable.name for variable in variables if variable.name not in exclusions]
    if not names:
        raise no_features(exclusions)
    importance = np.array([target.importance for target in targets.values()])
    overall = importance.mean(axis=0)[[place_of[name] for name in names]]
    exclusions |= choosing.not_in_top(names, overall, spec)

    variables = [variable for variable in variables if variable.name not in exclusions]
    places = [place_of[variable.name] for variable in variables]
    lines = np.empty((len(variables), len(rows)), np.uint8)
    rng, share = ingested.table.stream("discretize"), spec.min_group / 2 / rows.people
    features, codes, pool_codes = [], [], []
    for variable, place, line in zip(variables, places, lines, strict=True):
        if coded_column := rows.coded.get(variable.name):
            line[:] = states_of(variable, coded_column.key, coded_column.key.values).astype(
                np.uint8
            )[coded_column.codes]
        else:
            line[rows.in_table] = states_of(variable, columns[place], columns[place].values)
        small = count_people(line, rows.persons, len(variable.states)) < spec.min_group
        features.append(with_rare_marked(variable, small))
        lenders = predicted.pool.source_rows[:, place]
        own, pooled = masked(line[rows.in_table], lenders, small & (spec.min_group > 1), share, rng)
        codes.append(own)
        pool_codes.append(pooled)
    index = StateIndex(features)
    return Discretized(
        index=index,
        columns=places,
        true_codes=np.ascontiguousarray(lines[:, rows.in_table].T),
        codes=np.column_stack(codes),
        pool_codes=np.column_stack(pool_codes),
        pool_weights=predicted.pool.weights,
        census=Census(index, lines, rows.weights, rows.persons),
        census_labels=rows.labels,
        case_names=rows.case_names,
        held_out=_held_out(rows, predicted.pool.held_out),
        source_rows=rows.source_rows,
        importance=dict(zip(targets, importance[:, places], strict=True)),
        questions=[_in_states(question, index, predicted) for question in spec.questions],
        exclusions=exclusions,
        notices=[
            *_constant_predictions(rows, list(predicted.models)),
            *rows.notices,
            *changed,
            *decisions(features, [columns[place] for place in places]),
        ],
    )


def _cutting_targets(predicted: Predicted) -> list[Floats]:
    """The labels, and scores as far as their label is rare, which alone would cut only a tail."""
    targets = []
    for number, target in predicted.targets.items():
        shares, risk = target.trial_shares, target.labels.outcome
        if isinstance(risk, Risk):
            rarest = predicted.targets[number - SCORES].trial_shares.mean(axis=0).min()
            if rarest >= _COMMON / (len(predicted.outcome.states) - 1):
                continue
            if risk.knots:
                reach = np.sqrt(1 - rarest / _COMMON) / 2
                rank = 0.5 + shares @ np.linspace(-reach, reach, len(risk.knots))
                shares = np.column_stack([1 - rank, rank])
        targets.append(shares)
    return targets


def _held_out(rows: AllRows, count: int) -> Flags:
    persons = np.arange(len(rows)) if rows.persons is None else rows.persons
    held = np.zeros(rows.people, np.bool_)
    held[persons[rows.in_table[:count]]] = True
    return held[persons]


def _constant_predictions(rows: AllRows, models: list[str]) -> list[Notice]:
    code = "one_constant_prediction" if len(models) > 1 else "constant_prediction"
    return [
        notice(code, model=name, state=labels.outcome.states[labels.states[0]])
        for n, name in enumerate(models, 1)
        for labels in [rows.labels[n]]
        if not np.ptp(labels.states if labels.scores is None else labels.scores, axis=0).any()
    ]


def _in_states(question: Question, index: StateIndex, predicted: Predicted) -> GuidedQuestion:
    outcome = predicted.outcome.model_copy(update={"name": "focus"})  # the name that errors cite
    try:
        if question.model not in (None, *predicted.models):
            raise unknown("model", question.model, predicted.models)
        name = question.model or next(iter(predicted.models))
        risk = predicted.models[name].labeller.risk
        variables = with_outcome(index.features, predicted.outcome, has_truth=bool(predicted.truth))
        clicks, _ = select(
            variables, spelt_out(variables, flagged_state(risk, predicted.focus), question.clicks)
        )
        if question.threshold is not None:
            check_threshold(movable(risk, name), question.threshold)
        focus = None if question.focus is None else outcome.state_of(question.focus)
    except ProspexError as error:
        raise ProspexError(f"questions, {question.text!r}: {error}") from None
    return GuidedQuestion.model_validate(dict(question) | {"clicks": clicks, "focus": focus})
