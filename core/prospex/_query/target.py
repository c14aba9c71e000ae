"""One thing to predict, a model's output or the truth: counted where it can be, else estimated."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from prospex._base.types import Flags, Floats
from prospex._query import intervals
from prospex._query.estimate import Estimate, one_of
from prospex._query.estimator import Estimator
from prospex._query.intervals import EstimatorError
from prospex._query.marginals import Profile
from prospex._totals.counts import Counts, totals_of
from prospex._totals.sums import ROWS, Summary, summarise
from prospex._variables.evidence import Selection


class Target:
    """A total of `exact_from` rows or more is given as it is. A smaller one moves the estimate."""

    def __init__(
        self,
        estimator: Estimator,
        counts: Counts,
        error: EstimatorError,
        all_rows: int,
        exact_from: int = 1,
    ) -> None:
        self.estimator, self.counts, self.error = estimator, counts, error
        self.amounts, self.exact_from, self._all_rows = estimator.amounts, exact_from, all_rows

    def total(self, selection: Selection) -> Summary | None:
        """A group's own total, if it has one."""
        sums = self.counts.of(selection)
        return None if sums is None else summarise(sums, self.amounts)

    @cached_property
    def overall(self) -> Summary:
        """Everyone's total. A file that has none gets the network's shares."""
        if (total := self.total({})) is not None and total.rows:
            return total
        shares = self.estimator.estimates(self.estimator.index.allowed({})[None]).shares[0]
        return Summary(self._all_rows, shares, self._all_rows, mean_size=self._all_rows)

    def estimate(self, total: Summary | None, allowed: Flags) -> Estimate:
        """A group's figures."""
        if total is not None and total.rows >= self.exact_from:
            return Estimate(total.shares, None if total.mean is None else float(total.mean))
        estimates = self.estimator.estimates(allowed[None])
        return one_of(estimates if total is None else self._blend(estimates, total), 0)

    def estimates(self, selections: list[Selection]) -> Estimate:
        """Several groups' figures."""
        index = self.estimator.index
        estimates = self.estimator.estimates(np.array([index.allowed(s) for s in selections]))
        sums = totals_of(self.counts, [index.narrowing(selection) for selection in selections])
        return estimates if sums is None else self._blend(estimates, summarise(sums, self.amounts))

    def previews(self, by_state: Floats | None, allowed: Flags) -> Estimate:
        """The figures for every state, were it its feature's only click."""
        estimates = self.estimator.previews(allowed)
        if by_state is None or not by_state[:, ROWS].any():
            return estimates
        return self._blend(estimates, summarise(by_state, self.amounts))

    def weight_of_count(self, rows: Any) -> Any:
        """How much a total counts beside the estimate."""
        return np.minimum(rows / self.exact_from, 1.0)

    def _blend(self, estimates: Estimate, total: Summary) -> Estimate:
        weight = np.atleast_1d(self.weight_of_count(total.rows))
        shares = weight[:, None] * total.shares + (1 - weight[:, None]) * estimates.shares
        if estimates.mean is None:
            return Estimate(shares)
        return Estimate(shares, weight * total.mean + (1 - weight) * estimates.mean)


class Figures:
    """One target's figures for one group, with their intervals."""

    def __init__(
        self, target: Target, selection: Selection, allowed: Flags, profile: Callable[[], Profile]
    ) -> None:
        self._target, self._profile = target, profile
        self.total = target.total(selection)
        self.counted = self.total is not None and bool(self.total.rows >= target.exact_from)
        self.estimate = target.estimate(self.total, allowed)

    def _size(self, excess: tuple[float, ...], own: float, overall: float) -> float:
        if self.counted:
            return min(own, overall)
        _, share, click_shares = self._profile()
        size = intervals.effective_size(excess, share, click_shares, max(overall, 1))
        weight = self._target.weight_of_count(self.total.rows) if self.total else 0.0
        return float(1 / (weight**2 / max(own, 1) + (1 - weight) / size))

    @cached_property
    def size(self) -> float:
        """The number of independent rows that would give shares as good as these."""
        own = self.total.size if self.total else 0
        return self._size(self._target.error.shares, own, self._target.overall.size)

    @cached_property
    def mean_size(self) -> float:
        """The same for a mean, where there is one."""
        if (target := self._target).amounts is None:
            return self.size
        own = self.total.mean_size if self.total else 0
        return self._size(target.error.mean, own, target.overall.mean_size)

    @cached_property
    def interval(self) -> tuple[Floats, Floats]:
        """The low and the high end for each outcome state."""
        shares = self.estimate.shares
        return intervals.wilson_ends(shares, [float(self.size)] * len(shares))

    @cached_property
    def mean_interval(self) -> tuple[float, float] | None:
        """The same for a numeric outcome's mean."""
        target, (shares, mean, _) = self._target, self.estimate
        if (amounts := target.amounts) is None:
            return None
        if self.counted and self.total:
            variance = intervals.counted_variance(amounts, self.total, target.overall.shares)
        else:
            variance = intervals.implied_variance(amounts, shares, mean)
        return intervals.mean_interval(mean, variance, self.mean_size, amounts.span)


class GivenFigures(Figures):
    """Figures that were worked out from others. With a `total`, they are counted."""

    def __init__(
        self,
        target: Target,
        estimate: Estimate,
        size: float,
        mean_size: float,
        total: Summary | None = None,
    ) -> None:
        self._target, self.total, self.counted = target, total, total is not None
        self.estimate, self.size, self.mean_size = estimate, size, mean_size
