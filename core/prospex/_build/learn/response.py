"""Asks the real model about changed and synthetic rows, and fits the response model to that."""

from dataclasses import dataclass

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._build.common.table import Table
from prospex._build.common.tied_rows import mended, with_changed
from prospex._build.discretize.stage import Discretized
from prospex._build.learn.axes import axis_of
from prospex._build.learn.ties import ties_on
from prospex._build.predict.pool import Pool
from prospex._build.predict.targets import ModelRun
from prospex._response.association import with_offsets
from prospex._response.axes import Axis
from prospex._response.fitting import Examples, fit_response, with_errors
from prospex._response.model import Response
from prospex._response.ties import Bound
from prospex._variables.labels import Labels
from prospex.plugin import Effort
from prospex.spec import Spec

# The rows to learn from besides the pool's, and Adam's steps.
_WORK: dict[Effort, tuple[int, int]] = {
    "quick": (12_000, 400),
    "normal": (90_000, 5_000),
    "thorough": (200_000, 10_000),
}
_SWAPS = 0.1, 0.3  # of a row's cells, so that the net meets the cases that a what-if makes
_PROBES = 500  # rows changed for each input, which measure its error to about a tenth
_LEAST_PROBES = 100  # fewer features are tried before they fall below this
_MEASURED_ROWS = 2_000
_CORRELATED_ROWS = 10_000  # give a correlation to a hundredth
_BEYOND_CHANCE = 3.0  # standard errors
_MOST_INPUTS = 100  # the most important; the time grows with their number
_CELLS_IN_ALL = 12_000_000  # of rows sent, which bounds the time on a wide table
_KNOTS_IN_ALL = 1_000  # each is a line that every step of training updates
_KNOTS = 12, 80  # for one number: the fewest and the most
_RARE_EFFECT = 1e-4  # of the largest importance, below which it is rounding
_ROUNDING = 1e-6  # of the outputs' range: a model's sums may be in single precision


@dataclass(frozen=True)
class Imitation:
    """The features that were tried, those of them that had no effect, and the response model."""

    tried: list[str]
    ignored: list[str]
    response: Response | None = None


def imitate(
    run: ModelRun,
    pool_labels: Labels,
    importance: Floats,
    table: Table,
    pool: Pool,
    board: Discretized,
    spec: Spec,
    rng: np.random.Generator,
) -> Imitation:
    """It learns from synthetic rows alone, so that it holds no real person's answer."""
    box, index = run.box, board.index
    # What a formula gives is no input, so that its sources get the whole of their effect.
    sent = table.reaching(box.inputs)
    free = sent - {link.tie.columns[0] for link in table.links if link.is_worked_out}
    ranked = [i for i in np.argsort(-importance, kind="stable").tolist() if index.names[i] in free]
    budget = min(
        box.rows_left(spec.model_budget), _CELLS_IN_ALL // max(len(box.inputs), 1) + 20_000
    )
    ranked = ranked[: min(_MOST_INPUTS, budget // 3 // _LEAST_PROBES)]
    if not ranked:
        return Imitation([], [])
    count = min(_PROBES, budget // 3 // len(ranked))
    real = table.real_rows(np.arange(max(min(len(table), _MEASURED_ROWS), count)) % len(table))
    before = run.labels.take(real[:, -1])
    probes = _probes(run, table, real[:count], [board.columns[i] for i in ranked], rng)
    moves = [_differs(labels, before.take(np.arange(count))) for _, labels in probes]
    # Importance saw other rows, so it may have met an effect that is too rare for the probes.
    used = [
        i
        for i, moved in zip(ranked, moves, strict=True)
        if moved or importance[i] > _RARE_EFFECT * importance.max()
    ]
    tried, ignored = (
        [index.names[i] for i in ranked],
        [index.names[i] for i in ranked if i not in used],
    )
    if not used:
        return Imitation([], []) if run.guard.has_failed else Imitation(tried, ignored)

    data, values = _inputs(used, importance, table, board, spec, run.guard.bounds)

    def examples(source_rows: Ints, labels: Labels) -> Examples:
        known = np.flatnonzero(labels.states >= 0)  # a model may name a class that has no state
        columns = {index.names[i]: board.columns[i] for i in used}
        return Examples(
            {n: values[n][source_rows[known, c]] for n, c in columns.items()}, labels.take(known)
        )

    rows, steps = _WORK[spec.effort]
    swapped = _swapped(pool, table, min(rows, budget - count * len(ranked)), rng)
    synthetic = np.flatnonzero((pool.real < 0) & (pool_labels.states >= 0))
    lessons = pool_labels.take(synthetic).join(run.label(table, swapped))
    known = np.flatnonzero(lessons.states >= 0)
    if run.guard.has_failed and len(known) < _PROBES:
        return Imitation([], [])
    lenders = {
        index.names[i]: np.append(pool.source_rows[:, c][synthetic], swapped[:, c])[known]
        for i, c in ((i, board.columns[i]) for i in used)
    }
    del swapped
    risk, lent = run.labeller.risk, Examples(values, lessons.take(known))
    response = fit_response(data, index.features, lent, risk, steps, rng, lenders)
    changed = {
        index.names[i]: examples(*probe)
        for i, probe in zip(ranked, probes, strict=True)
        if i in used
    }
    response = with_errors(response, examples(real, before), changed, risk)
    rows_as_they_are = {name: values[name][:_CORRELATED_ROWS] for name in response.axes}
    by_importance = [index.names[i] for i in np.argsort(-importance, kind="stable")]
    tied = {tie.columns[0] for tie in response.data.ties if not isinstance(tie, Bound)}
    tried += [name for name in index.names if name in (sent - free) & tied]
    return Imitation(
        tried, ignored, with_offsets(response, rows_as_they_are, by_importance, spec.min_group, rng)
    )


def _probes(
    run: ModelRun, table: Table, rows: Ints, columns: list[int], rng: np.random.Generator
) -> list[tuple[Ints, Labels]]:
    """Some rows with each column changed in turn, and what the model says of them."""
    source_rows = np.tile(rows, (len(columns), 1))
    blocks = np.split(np.arange(len(source_rows)), len(columns))
    for block, column in zip(blocks, columns, strict=True):
        # Half the new values are drawn from the distinct ones, or a rare level would not be tried.
        distinct = np.unique(table.columns[column].values, return_index=True)[1]
        lenders = rng.integers(len(table), size=len(rows)), rng.choice(distinct, len(rows))
        source_rows[block] = with_changed(
            table, rows, column, np.where(np.arange(len(rows)) % 2, *lenders)
        )
    labels = run.label(table, source_rows)
    if run.guard.has_failed:  # a row that was dropped stays as it was
        anchors, dropped = source_rows[:, -1], labels.states < 0
        labels = labels.join(run.labels).take(
            np.where(dropped, len(dropped) + anchors, np.arange(len(dropped)))
        )
        source_rows[dropped] = table.real_rows(anchors[dropped])
    return [(source_rows[block], labels.take(block)) for block in blocks]


def _differs(after: Labels, before: Labels) -> bool:
    for new, old in ((after.amounts, before.amounts), (after.scores, before.scores)):
        if new is not None and old is not None:
            return bool(abs(new - old).max() > _ROUNDING * np.ptp(old))
    return bool((after.states != before.states).any())


def _swapped(pool: Pool, table: Table, count: int, rng: np.random.Generator) -> Ints:
    """Rows of the pool, with some cells swapped for those of random real rows."""
    source_rows = pool.source_rows.T.take(rng.integers(len(pool), size=count), axis=1).T
    rates = rng.choice(_SWAPS, count).astype(np.float32)
    for column in source_rows.T:
        rows = np.flatnonzero(rng.random(count, np.float32) < rates)
        column[rows] = rng.integers(len(table), size=len(rows))
    return mended(table, source_rows, strict_only=True)


def _correlations(scores: dict[str, Floats]) -> list[tuple[str, str, float]]:
    """Rounded, and only those beyond chance, so that they tell nothing of one person."""
    if len(scores) < 2:
        return []
    names, table = list(scores), np.nan_to_num([own[:_CORRELATED_ROWS] for own in scores.values()])
    table -= table.mean(axis=1, keepdims=True)
    table /= np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9)
    matrix = np.triu(table @ table.T, 1).round(2).clip(-0.99, 0.99)
    pairs = np.argwhere(abs(matrix) > _BEYOND_CHANCE / np.sqrt(table.shape[1]))
    return [(names[one], names[other], float(matrix[one, other])) for one, other in pairs]


def _inputs(
    used: list[int],
    importance: Floats,
    table: Table,
    board: Discretized,
    spec: Spec,
    bounds: list[Bound],
) -> tuple[dict[str, object], dict[str, Floats]]:
    """The response model's axes and ties, and the table's values on those axes."""
    index, stated = board.index, {name for link in table.links for name in link.tie.columns}
    # A feature that the model is not sent may still be the source of one that it is.
    others = [i for i in range(len(index.names)) if i not in used]
    others = [i for i in others if index.names[i] in stated or len(index.names) <= _MOST_INPUTS]
    shares = np.sqrt(importance + 1e-9) / np.sqrt(importance[used] + 1e-9).sum()
    axes, values = {}, {}
    for i in sorted([*used, *others]):
        name, knots = index.names[i], int(np.clip(_KNOTS_IN_ALL * shares[i], *_KNOTS))
        axes[name], values[name] = axis_of(
            index.features[name],
            table.columns[board.columns[i]],
            board.true_codes[:, i],
            table.weights,
            knots,
            spec.min_group,
        )
    inputs = [index.names[i] for i in sorted(used)]
    readable = {name: Axis(axis, index.features[name]) for name, axis in axes.items()}
    ties = ties_on(table.links, values, readable)
    ties += [bound for bound in bounds if all(n in axes and axes[n].is_fine for n in bound.columns)]
    kept = {name for tie in ties for name in tie.columns} | {n for n in axes if axes[n].is_fine}
    data = {
        "inputs": [axes[n] for n in inputs],
        "others": [axes[n] for n in axes if n in kept - {*inputs}],
        "ties": ties,
        "correlations": _correlations(
            {n: a.normal_scores(values[n]) for n, a in readable.items() if a.is_fine}
        ),
    }
    return data, values
