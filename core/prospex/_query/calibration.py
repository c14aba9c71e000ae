"""How often the outcome happened at each score."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from prospex._base.jit import kernel
from prospex._base.records import Record
from prospex._base.types import Floats, Ints
from prospex._query.rates import LogOdds

MOST_STRATA = 10  # the usual number for a calibration curve
_NEWTON_STEPS = 6  # in log odds the problem is nearly linear
_TINY = 1e-12

Slope = Annotated[float, Field(ge=0, le=3)]


class Calibration(Record):
    """Everyone's curve, and how it carries over to groups."""

    strata: list[Annotated[int, Field(ge=1)]] = Field(max_length=MOST_STRATA - 1)
    """The first band of each stratum but the lowest. Strata have totals of the truth."""
    log_odds: list[LogOdds]
    """For each band."""
    slopes: tuple[Slope, Slope, Slope, Slope] = (1, 1, 1, 1)
    """How steep it is within groups of 0 to 3 clicks, against everyone's."""
    variance: float = Field(default=0, ge=0, le=100)
    """Of a group's own slope around that."""


class CalibrationPoint(NamedTuple):
    """A stratum of a group: its mean score, and its true rate with a 90% interval."""

    score: float
    observed: float
    low: float
    high: float
    share: float
    counted: bool


def expit(log_odds: Floats) -> Floats:
    """The logistic function."""
    shares: Floats = 1 / (1 + np.exp(-log_odds.clip(-40, 40)))
    return shares


def logit(shares: Floats) -> Floats:
    """Its inverse, kept finite."""
    inside = shares.clip(_TINY, 1 - _TINY)
    log_odds: Floats = np.log(inside / (1 - inside))
    return log_odds


def true_rates(shares: Floats, log_odds: Floats, segments: Ints, wanted: Floats) -> Floats:
    """Each band's true rate in some groups: the curve, shifted in each segment to a wanted rate.

    `shares` are by group and band, `segments` has each band's, and `wanted` is by group and
    segment.
    """
    rates = np.empty(shares.shape)
    weights = np.add(shares, _TINY**2, order="C")
    _shift_curve(weights, log_odds, segments, np.array(wanted, float, order="C", ndmin=2), rates)
    return rates


@kernel
def _shift_curve(
    shares: Floats, log_odds: Floats, segments: Ints, wanted: Floats, rates: Floats
) -> None:
    """Newton's method on the log odds of each segment's mean rate."""
    bands, odds_against = len(log_odds), np.empty(len(log_odds))
    for band in range(bands):
        odds_against[band] = np.exp(-log_odds[band])
    for group in range(len(shares)):
        for segment in range(wanted.shape[1]):
            goal, mass, shift = wanted[group, segment], _TINY**3, 0.0
            for band in range(bands):
                weight = shares[group, band] * (segments[band] == segment)
                mass, shift = mass + weight, shift - weight * log_odds[band]
            inside = min(max(goal, _TINY), 1 - _TINY)
            goal_log_odds = np.log(inside / (1 - inside))
            shift = goal_log_odds + shift / mass
            for _ in range(_NEWTON_STEPS + 1):
                scale, mean, variance = np.exp(-shift), 0.0, 0.0
                for band in range(bands):
                    if segments[band] == segment:
                        rate = 1 / (1 + min(odds_against[band] * scale, 1e17))
                        rates[group, band] = rate if 0 < goal < 1 else min(max(goal, 0.0), 1.0)
                        mean += shares[group, band] * rate
                        variance += shares[group, band] * rate * (1 - rate)
                mean = min(max(mean / mass, _TINY), 1 - _TINY)
                steepness = max(variance / mass / (mean * (1 - mean)), 0.2)
                step = (goal_log_odds - np.log(mean / (1 - mean))) / steepness
                shift += min(max(step, -6.0), 6.0)
