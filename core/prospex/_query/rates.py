"""The model against the truth, row by row, within one group."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from prospex._base.jit import kernel
from prospex._base.records import Record
from prospex._query.intervals import wilson

_NAMES = "recall", "precision", "false_positive_rate"
UNKNOWN_VARIANCE = 4.0  # of a log odds ratio that could be anything from 1/25 to 25

LogOdds = Annotated[float, Field(ge=-30, le=30)]
Triple = tuple[float, float, float]


class Rate(NamedTuple):
    """A share, its 90% interval, and about how many rows it is a share of."""

    value: float
    low: float
    high: float
    rows: float
    counted: bool


class Association(Record):
    """How "predicted to be this class" and "is this class" go together within groups."""

    log_odds_ratios: tuple[LogOdds, LogOdds, LogOdds, LogOdds]
    """Mantel and Haenszel's common value, for groups of 0 to 3 clicks."""
    variance: float = Field(ge=0, le=100)
    """Of a group's own log odds ratio around that."""


@kernel
def both(said: float, true: float, log_odds_ratio: float) -> float:
    """The share that is both said and true, from the two shares and their odds ratio (Plackett)."""
    ratio = math.exp(log_odds_ratio)
    linear = 1 + (said + true) * (ratio - 1)
    root = math.sqrt(max(linear * linear - 4 * ratio * (ratio - 1) * said * true, 0.0))
    share = 2 * ratio * said * true / max(linear + root, 1e-300)
    return min(max(share, said + true - 1, 0.0), said, true)


def _cells(said: Any, true: Any, joint: Any) -> list[Any]:
    return [joint, said - joint, true - joint, 1 - said - true + joint]


def slope(said: Any, true: Any, joint: Any) -> Any:
    """How `both` moves with the log odds ratio. Over the rows, it is also its variance."""
    return 1 / (1 / np.maximum(_cells(said, true, joint), 1e-12)).sum(axis=0)


def log_odds_ratio(said: float, true: float, joint: float) -> float:
    """The inverse of `both`."""
    hit, alarm, miss, rest = (max(cell, 1e-12) for cell in _cells(said, true, joint))
    return min(max(math.log(hit * rest / (alarm * miss)), -20.0), 20.0)


def rates(
    said: float,
    true: float,
    joint: float,
    known: tuple[float, float],
    odds_variance: float | None,
    rows: float,
) -> dict[str, Rate]:
    """Recall, precision and the false-positive rate, from the shares said, true, and both.

    `known` has the effective sizes behind the first two. `odds_variance` is that of their log odds
    ratio, or `None` if `joint` was counted.
    """
    values, wholes = _fractions(said, true, min(joint, true)), (true, said, 1 - true)
    sizes = [known[1] * whole for whole in wholes]
    if odds_variance is not None:
        inputs = said, true, log_odds_ratio(said, true, joint)
        own = said * (1 - said) / known[0], true * (1 - true) / known[1], odds_variance
        for rate, variance in enumerate(_propagated(inputs, own)):
            spread = values[rate] * (1 - values[rate])
            # A rate of 0 or 1 has no variance to go by.
            is_varied = variance > 1e-12 and spread > 1e-9
            estimated = spread / variance if is_varied else min(known) * wholes[rate]
            sizes[rate] = min(sizes[rate], estimated)  # never surer than a count of the same rows
    return {
        name: Rate(value, *wilson(value, size), rows * whole, odds_variance is None)
        for name, value, size, whole in zip(_NAMES, values, sizes, wholes, strict=True)
    }


def _propagated(inputs: Triple, variances: Triple) -> list[float]:
    """Each input is moved by a standard error either way, and each rate's variances are added."""

    def moved(which: int, step: float) -> Triple:
        values = [*inputs]
        values[which] += step
        said, true = min(max(values[0], 1e-9), 1 - 1e-9), min(max(values[1], 1e-9), 1 - 1e-9)
        return _fractions(said, true, both(said, true, values[2]))

    totals = [0.0, 0.0, 0.0]
    for which, variance in enumerate(variances):
        error = math.sqrt(max(variance, 0.0))
        up, down = moved(which, error), moved(which, -error)
        for rate in range(3):
            totals[rate] += (up[rate] - down[rate]) ** 2 / 4
    return totals


def _fractions(said: float, true: float, joint: float) -> Triple:
    """The rates in `_NAMES`."""
    return _share(joint, true), _share(joint, said), _share(said - joint, 1 - true)


def _share(part: float, whole: float) -> float:
    return min(max(part / whole, 0.0), 1.0) if whole > 1e-12 else 0.0
