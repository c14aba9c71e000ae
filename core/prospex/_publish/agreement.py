"""What is kept of how a model and the truth agree row by row."""

from collections.abc import Sequence

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._query.rates import UNKNOWN_VARIANCE, Association, both, slope
from prospex._totals.census import Group
from prospex._totals.publisher import Publisher
from prospex._totals.sums import Tally, predicted
from prospex._variables.ranges import significant

_UNKNOWN = Association(log_odds_ratios=(0, 0, 0, 0), variance=UNKNOWN_VARIANCE)
_SURPRISING_Z = 3.5  # which about one of a thousand groups reaches by chance
_PSEUDO_ROWS = 0.5  # Haldane's, for an empty cell


def _tables(tally: Tally, model: int, groups: Sequence[Group]) -> Floats:
    """For each group: its weight; and by class the shares said, true, and both."""
    lines, census = [], tally.census
    for rows in map(tally.members, groups):
        weights = np.ones(len(rows)) if census.weights is None else census.weights[rows]
        said, true = tally.predictions[model][rows], tally.labels.states[rows]
        parts = ((said, said >= 0), (true, True), (true, said == true))
        sums = [
            np.bincount(states.clip(0), weights * where, tally.classes) for states, where in parts
        ]
        lines.append(
            [np.full(tally.classes, weights.sum()), *(s / max(weights.sum(), 1e-300) for s in sums)]
        )
    return np.moveaxis(np.array(lines), 1, 0)


def associations(
    publisher: Publisher, model: int, rows: Ints, probes: list[list[Group]]
) -> list[Association]:
    """For each class, pooled over many groups."""
    tally, ratios, excess, scale = publisher.tally.take(rows), [], 0.0, 1e-300
    per_weight = tally.overall.size / tally.overall.rows
    for groups in [list[Group]([()]), *probes]:
        weight, said, true, joint = _tables(tally, model, groups)
        pseudo = _PSEUDO_ROWS * weight.sum(axis=0) / tally.overall.rows**2
        concordant = (weight * joint * (1 - said - true + joint)).sum(axis=0) + pseudo
        discordant = (weight * (said - joint) * (true - joint)).sum(axis=0) + pseudo
        ratios.append(np.log(concordant.clip(1e-12) / discordant.clip(1e-12)).clip(-20, 20))
        expected = np.vectorize(both)(said, true, ratios[-1])
        moves, size = slope(said, true, expected), (weight * per_weight).clip(1)
        excess += (size * (joint - expected) ** 2 - moves).sum(axis=0)
        scale += (size * moves**2).sum(axis=0)
    # The common ratio is itself an estimate.
    sampling = 1 / (
        publisher.tally.overall.size * slope(*_tables(tally, model, [()])[1:, 0]) + _PSEUDO_ROWS / 4
    )
    variances, by_class = (
        np.minimum(np.maximum(excess / scale, 0) + sampling, _UNKNOWN.variance),
        [],
    )
    for state in range(tally.classes):
        called = publisher.tally.members((predicted(tally.census.index.width, model, state),))
        people = publisher.tally.census.people(called)
        # With few on one side, the odds ratio would tell those few people's truth.
        if min(people, publisher.tally.people - people) < publisher.min_group:
            by_class.append(_UNKNOWN)
        else:
            own = [round(float(level[state]), 1) for level in ratios]
            by_class.append(
                Association.model_validate(
                    {"log_odds_ratios": own, "variance": significant(variances[state], 2)}
                )
            )
    return by_class


def by_prediction(publisher: Publisher, model: int, group: Group) -> list[Group]:
    """A group's parts for each class that a model predicts, with the commonest class last."""
    tally = publisher.tally
    counts = np.bincount(tally.predictions[model].clip(0), minlength=tally.classes)
    order = [state for state in np.argsort(counts, kind="stable").tolist() if counts[state]]
    return [(*group, predicted(tally.census.index.width, model, s)) for s in order]


def one_click_priority(
    publisher: Publisher, model: int, known: list[Association], rows: Ints
) -> tuple[list[Group], list[Group]]:
    """The one-click groups whose agreement is a surprise; and all of them, the largest first."""
    tally, groups = publisher.tally.take(rows), [g for g in publisher.totals if len(g) == 1]
    groups = [group for group in groups if group[0] < tally.census.index.width]
    if not groups:
        return [], []
    weight, said, true, joint = _tables(tally, model, groups)
    expected = np.vectorize(both)(said, true, np.array([own.log_odds_ratios[1] for own in known]))
    size = weight * tally.overall.size / tally.overall.rows
    z2 = (size * (joint - expected) ** 2 / (slope(said, true, expected) + 1 / size.clip(1))).max(1)
    surprising = [groups[i] for i in np.argsort(-z2, kind="stable") if z2[i] > _SURPRISING_Z**2]
    return surprising, [groups[i] for i in np.argsort(-weight[:, 0], kind="stable")]
