"""A model's figures for each group of one or two features, and which differences are real."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import asin, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from prospex._query.arrays import QueryArrays, group_of
from prospex._query.intervals import FAMILY_ERROR_RATE
from prospex._totals.sums import Z90
from prospex._variables.evidence import Selection

SHARES = "risk", "observed", "flagged", "recall", "precision", "false_positive_rate"
MEANS = "expected", "observed", "error"


class Figure(NamedTuple):
    """A value with its 90% interval."""

    value: float
    low: float
    high: float
    counted: bool


class GroupFigures(NamedTuple):
    """One group's figures by measure. A measure that rests on too few rows is left out."""

    selection: Selection
    rows: int | None
    figures: dict[str, Figure]


@dataclass(frozen=True)
class Breakdown:
    """Some cases, split by the states of one or two features.

    Attributes
    ----------
    groups : list
        Each has its `selection` of those states, its `rows`, and `figures`: by measure, a `value`
        with its `low` and `high`, and whether it was `counted`.
    measures : list of str
        Those that the model and the data allow, named as the columns of `Explainer.by_group`.
    are_shares : bool
        False for a numeric outcome's means.

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> ex = example_explainer()
    >>> ex.breakdown(ex.overall, ["home"]).groups[2].figures["flagged"].value
    1.0
    """

    groups: list[GroupFigures]
    measures: list[str]
    are_shares: bool

    @property
    def largest(self) -> int:
        """The place in `groups` of the usual reference."""
        return max(range(len(self.groups)), key=lambda at: self.groups[at].rows or 0)

    def beyond_chance(self, reference: int) -> dict[str, list[int]]:
        """The groups that differ from one of them, by Holm's method over all groups and measures.

        Parameters
        ----------
        reference : int
            A place in `groups`.

        Returns
        -------
        dict
            For each measure, places in `groups`, the surest first.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.breakdown(ex.overall, ["home"]).beyond_chance(1)["flagged"]
        [2]
        """
        base, scale = self.groups[reference].figures, _angle if self.are_shares else float
        tests = [
            (_z(figure, base[measure], scale), measure, at)
            for at, group in enumerate(self.groups)
            for measure, figure in group.figures.items()
            if at != reference and measure in base
        ]
        found: dict[str, list[int]] = {measure: [] for measure in self.measures}
        for rank, (z, measure, at) in enumerate(sorted(tests, reverse=True)):
            if z <= -NormalDist().inv_cdf(FAMILY_ERROR_RATE / 2 / (len(tests) - rank)):
                break
            found[measure].append(at)
        return found


def _angle(share: float) -> float:
    """On this scale a share's error does not depend on the share."""
    return asin(sqrt(min(max(share, 0.0), 1.0)))


def _z(one: Figure, other: Figure, scale: Callable[[float], float]) -> float:
    """From the sides of the two intervals that face each other (Newcombe)."""
    lower, upper = sorted((one, other))
    arms = scale(lower.high) - scale(lower.value), scale(upper.value) - scale(upper.low)
    return Z90 * (scale(upper.value) - scale(lower.value)) / max(hypot(*arms), 1e-300)


def breakdown(
    whole: QueryArrays, names: Sequence[str], ask: Callable[[Selection], QueryArrays], model: str
) -> Breakdown:
    """`ask` answers for the whole's cases with some clicks replaced."""
    state, groups = whole.about.flagged(model), []
    allowed = [whole.selection.get(n, range(len(whole.features[n].states))) for n in names]

    def figures(arrays: QueryArrays) -> dict[str, Figure]:
        return _means(arrays) if state is None else _shares(arrays, state)

    for states in product(*allowed):
        selection: Selection = {n: (s,) for n, s in zip(names, states, strict=True)}
        arrays = ask(selection)
        groups.append(GroupFigures(selection, arrays.rows, figures(arrays) if arrays.rows else {}))
    known = {*figures(whole.overall), *(SHARES[3:] if whole.confusion else ())}
    measures = [name for name in (MEANS if state is None else SHARES) if name in known]
    return Breakdown(groups, measures, state is not None)


def _shares(arrays: QueryArrays, state: int) -> dict[str, Figure]:
    sources = {
        "risk": (arrays.estimate.risk, arrays.risk_interval, arrays.counted),
        "observed": (arrays.truth, arrays.truth_interval, bool(arrays.truth_rows)),
        "flagged": (arrays.outcome, arrays.interval, arrays.counted),
    }
    figures = {
        name: Figure(float(shares[state]), float(ends[0][state]), float(ends[1][state]), counted)
        for name, (shares, ends, counted) in sources.items()
        if shares is not None and ends is not None
    }
    rates = arrays.rates(state).items()
    return figures | {name: Figure(r.value, r.low, r.high, r.counted) for name, r in rates}


def _means(arrays: QueryArrays) -> dict[str, Figure]:
    assert arrays.mean_interval is not None
    said = Figure(float(arrays.estimate.mean), *arrays.mean_interval, arrays.counted)
    if not (arrays.true_estimate and arrays.truth_mean_interval):
        return {"expected": said}
    true = Figure(
        float(arrays.true_estimate.mean), *arrays.truth_mean_interval, bool(arrays.truth_rows)
    )
    return {"expected": said, "observed": true, "error": _mean_error(arrays, said, true)}


def _mean_error(arrays: QueryArrays, said: Figure, true: Figure) -> Figure:
    """Counted on the same rows, the two means err together, so their difference is surer."""
    error, counted = said.value - true.value, said.counted and true.counted
    down = hypot(said.value - said.low, true.high - true.value)
    up = hypot(said.high - said.value, true.value - true.low)
    deviations, truth = arrays.card.error_deviations, group_of(arrays).truth
    if counted and deviations and truth and down + up > 0:
        usual = 2 * Z90 * sqrt(arrays.outcome @ np.square(deviations) / truth.mean_size)
        # A group whose truth varies much more than the predictions has errors that do so too.
        least = abs((true.high - true.low) - (said.high - said.low))
        down, up = (arm * max(usual, least) / (down + up) for arm in (down, up))
    return Figure(error, error - down, error + up, counted)
