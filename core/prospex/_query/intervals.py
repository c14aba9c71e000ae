"""How far a figure may be from its value among all cases like it. Every interval is for 90%."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from prospex._base.records import Record
from prospex._base.types import Floats
from prospex._totals.sums import Z90, Summary
from prospex._variables.amounts import Amounts

FAMILY_ERROR_RATE = 0.05  # the chance that a search names any difference where there is none

Excess = Annotated[float, Field(ge=0, le=1e3)]

# The share of each click's own sampling variance that an estimate inherits. The rows cannot show
# it, as the estimate was fitted to them; it is set by the benchmark's coverage.
_INHERITED = 0.6
_LEAST_SIZE = 4.0  # an estimate never knows less than a few similar rows would tell


class EstimatorError(Record):
    """An estimator's own variance for 1, 2 and 3 clicks, at `scale(rows)` = 1.

    It is in units of one row's variance, and is measured at the build against the rows.
    """

    shares: tuple[Excess, Excess, Excess] = (0.01, 0.01, 0.01)
    mean: tuple[Excess, Excess, Excess] = (0.01, 0.01, 0.01)


def error_scale(share: Any) -> Any:
    """How an estimator's variance grows as a group's share of everyone falls."""
    return (share + 1e-3) ** -0.5


def inherited_variance(click_shares: Sequence[float], overall_size: float) -> float:
    """What an estimate takes over from the sampling variance of the totals that it rests on."""
    return (1 + _INHERITED * sum(1 / max(share, 1e-9) - 1 for share in click_shares)) / overall_size


def effective_size(
    excess: tuple[float, ...], share: float, click_shares: Sequence[float], overall_size: float
) -> float:
    """The number of independent rows that would give as good a figure as an estimate does."""
    clicks = min(len(click_shares), len(excess))
    own = excess[clicks - 1] * error_scale(share) if clicks else 0.0
    size = float(1 / (own + inherited_variance(click_shares, overall_size)))
    return max(size, min(_LEAST_SIZE, overall_size))


def wilson(share: float, size: float) -> tuple[float, float]:
    """Wilson's score interval."""
    z2 = Z90**2 / max(size, 1e-9)
    centre = (share + z2 / 2) / (1 + z2)
    half = math.sqrt(z2 * (max(share * (1 - share), 0) + z2 / 4)) / (1 + z2)
    # With under half a case expected, none at all is plausible.
    low = 0.0 if share * size < 0.5 else min(centre - half, share)
    high = 1.0 if (1 - share) * size < 0.5 else max(centre + half, share)
    return low, high


def wilson_ends(shares: Floats, sizes: Sequence[float]) -> tuple[Floats, Floats]:
    """The low and the high ends for a few shares, which is quicker one by one."""
    low, high = zip(*map(wilson, shares.tolist(), sizes, strict=True), strict=True)
    return np.array(low), np.array(high)


def chi_squared_bar(freedom: Any, chance: float) -> Any:
    """What a chi-squared variable exceeds with some chance (Wilson and Hilferty)."""
    z, variance = NormalDist().inv_cdf(1 - chance), 2 / (9 * freedom)
    return freedom * (1 - variance + z * np.sqrt(variance)) ** 3


def implied_variance(amounts: Amounts, shares: Floats, mean: Any) -> Any:
    """A row's variance if each range were spread as usual, scaled to the group's own mean."""
    means, low = np.array(amounts.means), amounts.span[0]
    usual = shares @ means
    variance = (shares * ((means - usual[..., None]) ** 2 + np.square(amounts.deviations))).sum(-1)
    ratio = (mean - low) / np.maximum(usual - low, 1e-140)
    return variance * np.minimum(np.maximum(ratio, 0.5), 2) ** 2


def counted_variance(amounts: Amounts, total: Summary, overall_shares: Floats) -> Any:
    """A row's variance in a counted group.

    A small group's own variance is too low whenever it happens to miss a long tail. So it is
    blended with the implied one, for about as many rows as the kurtosis says that it needs.
    """
    size = np.asarray(total.mean_size)
    smoothed = (total.shares * size[..., None] + overall_shares) / (size[..., None] + 1)
    prior = amounts.kurtosis
    implied = implied_variance(amounts, smoothed, total.mean)
    return (size * total.variance + prior * implied) / (np.maximum(size - 1, 0) + prior + 1e-9)


def mean_interval(
    mean: float, variance: float, size: float, span: tuple[float, float]
) -> tuple[float, float]:
    """A lognormal pivot, measured from the span's low end, so that it follows a skew to the right.

    Far from that end it is the usual normal interval.
    """
    low, high = span
    error = math.sqrt(variance / max(size, 1e-9))
    above = max(mean - low, error, 1e-140)
    sigma = math.sqrt(math.log1p((error / above) ** 2))
    down, up = (above * math.expm1(sigma**2 / 2 + side * Z90 * sigma) for side in (-1, 1))
    return float(max(mean + min(down, 0), min(low, mean))), float(min(mean + up, max(high, mean)))
