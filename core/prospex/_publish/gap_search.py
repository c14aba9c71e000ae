"""Finds the groups of one to three clicks in which two targets part more than elsewhere.

The best group is found, its rows are taken out, and the search starts again. So no finding is a
near-copy or an echo of an earlier one, and what is left at the end is everywhere.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import comb
from statistics import NormalDist
from typing import Any

import numpy as np
from scipy.special import rel_entr

from prospex._base.types import AVERAGE, TRUTH, Flags, Floats, Ints
from prospex._query.gaps import Finding
from prospex._query.intervals import FAMILY_ERROR_RATE
from prospex._totals.census import Group
from prospex._totals.coarsening import censored
from prospex._totals.published import MOST_CLICKS
from prospex._totals.sums import Tally
from prospex._variables.labels import Labels
from prospex._variables.ranges import significant

_BEAM = 12  # pairs that are extended by a third click
_ROUNDS = 12  # about six groups for each direction, which is what a page can show
_LEAST_SIZE = 20  # effective rows; in fewer, the test's normal approximation fails
_LARGEST_SHARE = 0.55  # a larger group is most of everyone; either of two even halves is not
_SLIGHT = 0.05  # of a standard deviation: a smaller gap is not worth a reader's time
_SLIGHT_RISK = 0.15  # the same, as a share of the outcome's rate
_NEARLY_ALL = 0.7  # of a z²; a fault in half of a group would give the group a half
_PAIR_CELLS = 10_000_000  # bounds the memory for many classes

# The last axis of a group's moments: weight, and weighted sums of the difference d, of d², and of
# the second target's value.
WEIGHT, DIFFERENCE, SQUARE, SECOND = range(4)


@dataclass(frozen=True)
class _Comparison:
    """Two targets' values for one focus, from 0 to 1."""

    first: Floats
    second: Floats
    is_mean: bool
    is_risk: bool
    has_truth: bool
    size_per_weight: float
    false_alarms: float

    def moments(self, add: Callable[..., Floats], rows: Ints) -> Floats:
        """`add` is `Census.by_state`, or `by_pair` for some features."""
        difference = self.first[rows] - self.second[rows]
        sums = []
        for values in (np.ones(len(rows)), difference, difference**2, self.second[rows]):
            used = np.flatnonzero(values)
            sums.append(add(rows[used], np.zeros(len(used), np.int32), values[used], 1))
        return np.concatenate(sums, axis=-1)


def find_gaps(
    numbers: tuple[int, int],
    first: Tally,
    second: Tally,
    risks: tuple[Labels, Labels] | None,
    features: Ints,
    min_group: int,
    only: int | None = None,
) -> Iterator[tuple[Group, Finding]]:
    """For every focus, or `only` one. Of two classes, one's findings are the other's, turned.

    `risks` are compared in place of the two targets' labels.
    """
    known, classes = first.known & second.known, first.classes
    rows = np.flatnonzero(known)
    features = np.sort(features[first.census.index.sizes[features].cumsum() ** 2 * 4 < _PAIR_CELLS])
    states = list(range(classes)) if classes > 2 else [1] * (classes - 1)
    values: list[Any]
    for focus in [*[AVERAGE] * bool(first.amounts), *states] if only is None else [only]:
        if first.amounts and second.amounts and focus == AVERAGE:
            low = min(first.amounts.span[0], second.amounts.span[0])
            width = max(first.amounts.span[1], second.amounts.span[1]) - low
            values = [(tally.labels.amounts - low) / width for tally in (first, second)]  # type: ignore[operator]
            size = min(t.overall.mean_size / t.overall.rows for t in (first, second))
        else:
            width, values = (
                1.0,
                [own.chances(focus) for own in risks or (first.labels, second.labels)],
            )
            size = min(t.overall.size / t.overall.rows for t in (first, second))
        alarms = FAMILY_ERROR_RATE / (1 if focus == AVERAGE else len(states))
        comparison = _Comparison(
            values[0], values[1], focus == AVERAGE, bool(risks), numbers[1] == TRUTH, size, alarms
        )
        for group in _Search(comparison, first, rows, features).groups():
            members = np.flatnonzero(first.census.within(group) & known)
            higher, lower, difference = _shares(comparison, first, members, rows, min_group)
            finding = Finding(
                first=numbers[0],
                second=numbers[1],
                focus=focus,
                clicks=first.census.index.selection(group),
                higher=higher,
                lower=lower,
                difference=significant(difference * width, 2),
            )
            yield group, finding
            if classes == 2 and focus != AVERAGE and only is None:
                same_pair = {"focus": 0, "first": finding.first, "second": finding.second}
                yield group, finding.mirrored().model_copy(update=same_pair)


class _Search:
    def __init__(self, comparison: _Comparison, tally: Tally, rows: Ints, features: Ints) -> None:
        self._comparison, self._census, self._index = comparison, tally.census, tally.census.index
        self._places, self._by_pair = (
            self._index.places(features),
            partial(self._census.by_pair, features),
        )
        self._left: Flags = np.zeros(len(self._census), np.bool_)
        self._left[rows] = True
        self._singles = comparison.moments(self._census.by_state, rows)
        self._pairs = comparison.moments(self._by_pair, rows)
        self._everyone = self._overall
        self._weight = self._everyone[WEIGHT]
        spread = max(comparison.first[rows].std(), comparison.second[rows].std())
        self._slight, self._known = _SLIGHT * spread, self._left.copy()
        if comparison.is_risk:  # a rare outcome's deviation is many times its rate
            rate = self._everyone[SECOND] / self._weight
            self._slight = min(self._slight, _SLIGHT_RISK * min(rate, 1 - rate))
        owners = self._index.owner[self._places]
        self._first, self._second = np.nonzero(owners[:, None] < owners)

    @property
    def _overall(self) -> Floats:
        moments: Floats = self._singles[: self._index.starts[1]].sum(axis=0)
        return moments

    def groups(self) -> Iterator[Group]:
        """Last comes everyone, if their gap remains outside the groups."""
        for _ in range(_ROUNDS):
            if (group := self._best()) is None:
                break
            inside = self._census.within(group) & self._known
            taken = np.flatnonzero(inside & self._left)
            if len(taken) > inside.sum() / 2 and inside.sum() <= _LARGEST_SHARE * self._known.sum():
                yield group
            self._left[taken] = False
            self._singles -= self._comparison.moments(self._census.by_state, taken)
            self._pairs -= self._comparison.moments(self._by_pair, taken)
        weight, total, square, _ = self._overall
        if weight > (1 - _LARGEST_SHARE) * self._weight:
            gap, size = total / weight, weight * self._comparison.size_per_weight
            bar = NormalDist().inv_cdf(self._comparison.false_alarms / 2) ** 2
            is_everyones = gap * self._everyone[DIFFERENCE] > 0
            if is_everyones and abs(gap) > self._slight and gap**2 * size > bar * square / weight:
                yield ()

    def _best(self) -> Group | None:
        """The group furthest above the bar for its number of clicks, which favours few clicks."""
        singles, pairs = self._z2(self._singles), self._z2(self._pairs[self._first, self._second])
        scores: dict[Group, float] = {
            (int(singles.argmax()),): singles.max() - self._bar(np.isfinite(singles).sum())
        }
        tested, features = np.isfinite(pairs).sum(), len(self._index.sizes)
        triples = max(tested * (features - 2) / 3 * self._index.sizes.mean(), comb(features, 3))
        for line in np.argsort(-pairs, kind="stable")[: min(_BEAM, tested)]:
            pair = int(self._places[self._first[line]]), int(self._places[self._second[line]])
            scores[pair] = pairs[line] - self._bar(tested)
            rows = np.flatnonzero(self._census.within(pair) & self._left)
            third = self._z2(self._comparison.moments(self._census.by_state, rows))
            third[np.isin(self._index.owner, self._index.owner[list(pair)])] = -np.inf
            scores[tuple(sorted((*pair, int(third.argmax()))))] = third.max() - self._bar(triples)
        best = max(scores, key=scores.__getitem__)
        if scores[best] <= 0:
            return None
        return self._simplest(best) if self._comparison.is_risk else best

    def _simplest(self, best: Group) -> Group:
        """A group of fewer clicks that holds nearly all the evidence.

        A risk that is off by a ratio is furthest off where it is high, so chance alone can put a
        part of the group ahead of the whole.
        """
        groups = [group for size in range(1, len(best) + 1) for group in combinations(best, size)]
        z2 = {}
        for group in groups:
            rows = np.flatnonzero(self._census.within(group[:-1]) & self._left)
            z2[group] = self._z2(self._comparison.moments(self._census.by_state, rows))[group[-1]]
        enough = [g for g in groups if z2[g] >= _NEARLY_ALL * z2[best]]
        return min(enough, key=lambda group: (len(group), -z2[group]))

    def _bar(self, tests: float) -> float:
        """Bonferroni's, on z²."""
        chance = self._comparison.false_alarms / (2 * MOST_CLICKS * max(tests, 1))
        return NormalDist().inv_cdf(chance) ** 2

    def _fractions(self, own: Floats, rest: Floats) -> Floats:
        """The groups' gaps, were the rest's a fraction of the second target or its complement."""
        ratios = [own[:, SECOND] / rest[:, SECOND].clip(1e-9)]
        if not self._comparison.is_mean:
            ratios.append((1 - own[:, SECOND]) / (1 - rest[:, SECOND]).clip(1e-9))
        return np.array([rest[:, DIFFERENCE] * ratio for ratio in ratios])

    def _z2(self, moments: Floats) -> Floats:
        """How far each group's gap is beyond all that the rest would explain, as a squared z.

        The rest's gap could hold everywhere as an amount, as a fraction of the second target's
        value or, for a share, as a fraction of its complement.
        """
        comparison, overall = self._comparison, self._overall
        weight, rest_weight = moments[:, WEIGHT], overall[WEIGHT] - moments[:, WEIGHT]
        own, rest = (m / m[:, :1].clip(1e-9) for m in (moments, overall - moments))
        gap, usual = own[:, DIFFERENCE], rest[:, DIFFERENCE]
        # A fraction must hold for the rows taken out too, or a model that flags only them would
        # explain all that it misses elsewhere.
        others = self._everyone - moments
        now, at_first = (self._fractions(own, m) for m in (rest, others / others[:, :1].clip(1e-9)))
        fractions = now.clip(np.minimum(at_first, 0), np.maximum(at_first, 0))
        explained = np.array([0 * usual, usual, *fractions])
        excess = gap - gap.clip(explained.min(axis=0), explained.max(axis=0))
        # A group that happens to miss a long tail looks both far off and sure of itself.
        rest_variance = (rest[:, SQUARE] - usual**2).clip(self._slight**2 + 1e-30)
        floor = rest_variance
        if comparison.is_mean:
            level = (own[:, SECOND] + gap) / (rest[:, SECOND] + usual).clip(1e-9)
            floor = floor * level.clip(1, 3) ** 2
        variance = np.maximum(own[:, SQUARE] - gap**2, floor)
        variance += rest_variance * weight / rest_weight.clip(1e-9)
        size = weight * comparison.size_per_weight
        z2 = size * np.log1p(excess**2 / variance)
        if comparison.is_risk and comparison.has_truth:  # the deviance holds for few events too
            seen = own[:, SECOND].clip(0, 1)
            expected = (seen + excess).clip(1e-6, 1 - 1e-6)
            z2 = 2 * size * (rel_entr(seen, expected) + rel_entr(1 - seen, 1 - expected))
        z2 *= abs(excess) > self._slight
        fits = (size > _LEAST_SIZE - 0.5) & (weight <= _LARGEST_SHARE * self._weight)
        return np.where(
            fits & (rest_weight * comparison.size_per_weight > _LEAST_SIZE), z2, -np.inf
        )


def _shares(
    comparison: _Comparison, tally: Tally, members: Ints, rows: Ints, min_group: int
) -> tuple[float, float, float]:
    """The shares of a group in which the first is clearly higher and lower, and the mean gap."""
    census = tally.census
    first, second = comparison.first[members], comparison.second[members]
    weights = None if census.weights is None else census.weights[members]
    clearly = _SLIGHT * max(comparison.first[rows].std(), comparison.second[rows].std())
    difference, shares = float(np.average(first - second, weights=weights)), []
    if (
        comparison.is_risk
    ):  # a probability is never the same as what happened, so only the gap tells
        return round(max(difference, 0), 3), round(max(-difference, 0), 3), difference
    for side in (first - second > clearly, second - first > clearly):
        people, share = census.people(members[side]), float(np.average(side, weights=weights))
        shares.append(
            share
            if min_group == 1 or people >= min_group
            else censored(people, min_group) / census.people(members)
        )
    if not comparison.is_mean:  # the two must differ by the gap, and fit the two shares
        said, true = (float(np.average(values, weights=weights)) for values in (first, second))
        smaller = min(*shares, said, true, 1 - said, 1 - true)
        shares = [smaller + max(difference, 0), smaller + max(-difference, 0)]
    return min(round(shares[0], 2), 1.0), min(round(shares[1], 2), 1.0), difference
