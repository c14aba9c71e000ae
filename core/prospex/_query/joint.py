"""Labels, risk and truth for some groups together, and for their cases with a chosen outcome."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import Flags, Floats
from prospex._query.bands import rescale, rescaled
from prospex._query.cross import Parts, cross_tables
from prospex._query.estimate import Estimate
from prospex._query.predictor import Predictor
from prospex._query.target import Target
from prospex._totals.counts import Counts
from prospex._totals.sums import ROWS

_TINY = 1e-14


class Condition(NamedTuple):
    """The predicted and the true states that a backward question allows."""

    predicted: Flags
    true: Flags


class Narrowed(NamedTuple):
    """Some groups' cases that meet a `Condition`. The first axis is the groups."""

    share: Floats
    """Of each group."""
    model: Estimate
    truth: Estimate | None
    lines: Floats
    table: Floats
    """By line, as in `cross`, and by true class. Without a truth it has one column."""


class Joint:
    """`read` gives a target's figures for the groups, and `count` their totals. Each is asked only
    when it is needed. `parts` is for a single group."""

    def __init__(
        self,
        model: Predictor,
        read: Callable[[Target], Estimate],
        count: Callable[[Counts], Floats | None],
        clicks: int,
        parts: Callable[[], Parts | None] = lambda: None,
    ) -> None:
        self._model, self._read, self._clicks = model, read, clicks
        self._parts, self._count = parts, count

    def _counted(self, counts: Counts) -> Floats | float:
        """How much of each group's figure is its own total."""
        totals = self._count(counts)
        return 0.0 if totals is None else self._model.labels.weight_of_count(totals[:, ROWS])

    @cached_property
    def pooled(self) -> tuple[Estimate, Estimate]:
        """The labels at the model's own threshold, and the scores, or else the labels again.

        Both networks tell the label. Where both figures are estimates, they meet half way.
        """
        model = self._model
        labels = self._read(model.labels)
        if not (model.risk and model.scores):
            return labels, labels
        scores, first = self._read(model.scores), model.risk.first_flagged
        if first is None or (positive := model.risk.positive) is None:
            return labels, scores
        free = (1 - self._counted(model.labels.counts)) * (1 - self._counted(model.scores.counts))
        pooled, shares, mean = labels.shares.copy(), scores.shares + _TINY, scores.mean.copy()
        knots = np.array(model.risk.knots, float)
        _meet(pooled, positive, shares, first, mean, knots, np.zeros(len(mean)) + free)
        return Estimate(pooled), Estimate(shares, mean)

    @property
    def _labels(self) -> Estimate:
        return self.pooled[0]

    @property
    def _scores(self) -> Estimate:
        return self.pooled[1]

    @cached_property
    def _truth(self) -> Estimate | None:
        return self._read(self._model.truth) if self._model.truth else None

    @cached_property
    def count_weights(self) -> Floats:
        """How much of each group's `lines` comes from its own total."""
        bands = self._model.bands
        return np.zeros(len(self._labels.shares)) + (self._counted(bands.counts) if bands else 0)

    @cached_property
    def lines(self) -> Floats:
        """Each band's share, or without a threshold each label's."""
        if (bands := self._model.bands) is None:
            return self._labels.shares
        weights, totals = self.count_weights[:, None], self._count(bands.counts)
        shares = 0 * weights if totals is None else bands.shares_of(totals)
        if weights.min() < 1:
            shares = weights * shares + (1 - weights) * bands.estimated(self._scores.shares)
        shares = shares + _TINY * (bands.overall + _TINY)
        return rescaled(shares, bands.own, self._labels.shares[:, bands.risk.positive])

    @cached_property
    def estimate(self) -> Estimate:
        """The model's figures."""
        model, (shares, mean, _) = self._model, self._labels
        if model.bands and model.is_moved:
            shares = model.bands.by_label(self.lines)
        if not (model.risk and model.has_probabilities):
            return Estimate(shares, mean)
        return Estimate(shares, mean, model.risk.probabilities(*self._scores[:2]))

    @cached_property
    def table(self) -> Floats:
        """By group, line and true class."""
        assert self._truth is not None
        return cross_tables(
            self._model, self.lines, self._truth.shares, self._clicks, self._parts()
        )

    def by_label(self, table: Floats) -> Floats:
        """A table's lines, summed into the labels in force."""
        return self._model.bands.by_label(table) if self._model.bands else table

    def given(self, condition: Condition) -> Narrowed:
        """By Bayes' rule. A group with no such case gets figures that mean nothing."""
        model, bands = self._model, self._model.bands
        allowed = condition.predicted[bands.labels] if bands else condition.predicted
        table = self.lines[..., None] + _TINY
        if model.can_cross:
            table = (self.table + _TINY) * condition.true
        table = table * allowed[:, None]
        # Without a word on the truth, rows that have none count too.
        lines = (self.lines + _TINY) * allowed if condition.true.all() else table.sum(axis=2)
        share, risk, truth = lines.sum(axis=1), None, None
        lines, table = lines / share[:, None], table / table.sum(axis=(1, 2), keepdims=True)
        shares = self.by_label(lines)
        if bands and model.has_probabilities:
            risk = bands.risk.by_class(lines @ bands.means)
        if model.truth and self._truth and model.can_cross:
            true = table.sum(axis=1)
            mean = _mean_given(model.truth, self._truth, true)
            truth = Estimate(true, mean, None if risk is None else true)
        mean = _mean_given(model.labels, self._labels, shares)
        return Narrowed(share, Estimate(shares, mean, risk), truth, lines, table)


@kernel
def _meet(
    labels: Floats,
    positive: int,
    scores: Floats,
    first: int,
    means: Floats,
    knots: Floats,
    free: Floats,
) -> None:
    """Moves the labels and the scores toward each other, in place, as far as they are `free`."""
    flagged = np.empty(len(labels))
    for group in range(len(labels)):
        own, other = labels[group, positive], 0.0
        for knot in range(len(knots)):
            other += (scores[group, knot] - _TINY) * (knot >= first)
            means[group] -= (scores[group, knot] - _TINY) * knots[knot] * (free[group] > 0)
        flagged[group] = other + free[group] / 2 * (own - other)
        if free[group] > 0:
            met = own + free[group] / 2 * (other - own)
            labels[group, positive], labels[group, 1 - positive] = met, 1 - met
    rescale(scores, first, flagged)
    for group in range(len(labels)):
        for knot in range(len(knots)):
            means[group] += scores[group, knot] * knots[knot] * (free[group] > 0)


def _mean_given(target: Target, whole: Estimate, shares: Floats) -> Floats | None:
    """From each range's mean, scaled within the range as the whole group's mean is."""
    if (amounts := target.amounts) is None:
        return None
    (low, high), means = amounts.span, np.array(amounts.means)
    ratios = (whole.mean - low) / np.maximum(whole.shares @ means - low, 1e-140)
    bounds = np.array([low, *target.estimator.outcome.edges, high])
    scaled = low + (means - low) * ratios[:, None]
    scaled = scaled.clip(np.minimum(bounds[:-1], means), np.maximum(bounds[1:], means))
    given: Floats = (shares * scaled).sum(axis=1)
    return given
