"""Where a feature's two curves part, and through which other features."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from prospex._base.types import Floats
from prospex._query.arrays import QueryArrays
from prospex._query.drivers import Curve, Driver, centred, deviation
from prospex._query.intervals import FAMILY_ERROR_RATE
from prospex._totals.sums import Z90

# A gap can be sure and yet too small to see.
_LEAST_OF_OWN = 0.25  # of the feature's larger effect
_LEAST_OF_TOP = 0.05  # of any feature's largest
_LEAST_PART = 0.15  # of the gap, for a feature to be named
_MOST_NAMED = 3  # more would not read as a sentence
_TURNED = -0.5  # a correlation of the curves under this is plain to the eye


class Mediation(NamedTuple):
    """The gap between a feature's curves."""

    kind: Literal["wider", "narrower", "opposite", "other"]
    """How the curve among such cases compares with the one if changed."""
    size: float
    """On the scale of `Driver.direct`."""
    through: dict[str, float]
    """The features that carry most of it, each with its part of the whole."""


def mediations(
    drivers: Sequence[Driver], groups: Mapping[str, list[QueryArrays]]
) -> dict[str, Mediation]:
    """For the features whose curves part by more than their errors, the largest gap first."""
    known = [(driver, driver.changed) for driver in drivers if driver.changed]
    if not known:
        return {}
    z = -NormalDist().inv_cdf(FAMILY_ERROR_RATE / 2 / sum(len(d.states) for d, _ in known))
    top, found = max(max(d.associated, d.direct) for d, _ in known), {}
    directs = {}  # for every state, with 0 for those that a curve leaves out
    for driver, changed in known:
        directs[driver.name] = np.zeros(len(groups[driver.name][0].features[driver.name].states))
        directs[driver.name][[*driver.states]] = centred(changed.values, driver.shares)
    for driver, changed in known:
        gap = centred(driver.among.values, driver.shares) - centred(changed.values, driver.shares)
        error = np.hypot(_error(driver.among, -gap), _error(changed, gap))
        size, own = deviation(gap, driver.shares), max(driver.associated, driver.direct)
        if (abs(gap) > z * error).any() and size > max(_LEAST_OF_OWN * own, _LEAST_OF_TOP * top):
            through = _through(driver, gap, groups[driver.name], directs)
            found[driver.name] = Mediation(_kind(driver, changed), size, through)
    return dict(sorted(found.items(), key=lambda item: -item[1].size))


def _error(curve: Curve, towards: Floats) -> Floats:
    """Standard errors, on the side of each interval that faces the other curve."""
    errors: Floats = (
        np.where(towards > 0, curve.high - curve.values, curve.values - curve.low) / Z90
    )
    return errors


def _kind(driver: Driver, changed: Curve) -> Literal["wider", "narrower", "opposite", "other"]:
    shares = driver.shares
    among, direct = centred(driver.among.values, shares), centred(changed.values, shares)
    smaller, larger = sorted((driver.associated, driver.direct))
    lengths = np.sqrt((shares @ among**2) * (shares @ direct**2))
    if smaller > _LEAST_OF_OWN * larger and shares @ (among * direct) < _TURNED * lengths:
        return "opposite"
    if smaller > (1 - _LEAST_OF_OWN) * larger:
        return "other"
    return "wider" if driver.associated > driver.direct else "narrower"


def _through(
    driver: Driver, gap: Floats, groups: list[QueryArrays], directs: dict[str, Floats]
) -> dict[str, float]:
    """Feature k carries c(s) = Σ_t P(k = t | s) direct_k(t). Its part is c's slope on the gap."""
    weights, slices = driver.shares * gap / (driver.shares @ gap**2), groups[0].slices
    shifts = weights @ np.array([group.bars for group in groups])
    parts = {n: float(shifts[slices[n]] @ own) for n, own in directs.items() if n != driver.name}
    ranked = sorted(parts, key=lambda name: -parts[name])[:_MOST_NAMED]
    return {name: parts[name] for name in ranked if parts[name] >= _LEAST_PART}
