"""From each outcome's weight in some groups to their shares and means, compiled."""

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import Floats

# Weighing each state by exp(TILT x its coefficient) changes a log probability by TILT x the
# expected sum of coefficients. So one more propagation gives that sum for every group at once.
TILT = 1e-6
LEAST_LOG = -1e9  # an outcome may be impossible in the network
_LARGEST_SHIFT = 12.0  # in log odds; several published groups may say the same thing
_LEAST_KEPT = 0.1  # of a share, as further clicks may leave less of it than a difference takes

# Lines of `ranges`, which has a column for each range of a numeric outcome.
MEAN, SLOPE, USUAL_SCORE, LOWEST, HIGHEST = range(5)


@kernel
def _bounded(shift: float) -> float:
    return min(max(shift, -_LARGEST_SHIFT), _LARGEST_SHIFT)


@kernel
def normalise(
    weights: Floats,
    logs: Floats,
    shifts: Floats,
    ranges: Floats,
    low: float,
    high: float,
    shares: Floats,
    means: Floats,
) -> None:
    """Fills `shares`, and `means` unless it is empty. See `shifts` for the columns of that array.

    A group's weight in a line is weights[group, line] · exp(logs[group, line]). `logs` may have one
    row for all groups. Lines beyond the classes are their tilted copies.
    """
    classes, odds = shares.shape[1], np.empty(shares.shape[1])
    for group in range(len(shares)):
        row = min(group, len(logs) - 1)
        if row == group:
            top = LEAST_LOG
            for state in range(classes):
                top = max(top, logs[row, state])
            for state in range(classes):
                odds[state] = np.exp(max(logs[row, state], LEAST_LOG) - top)
        total = moved_total = 0.0
        for state in range(classes):
            shift = shifts[group, state]
            lift = np.exp(_bounded(shift)) if shift else 1.0
            shares[group, state] = max(weights[group, state], 1e-300) * odds[state] * lift
            total += shares[group, state]
        for state in range(classes):
            share = shares[group, state] / total
            moved = share + _bounded(shifts[group, classes + 1 + state])
            shares[group, state] = max(moved, _LEAST_KEPT * share)
            moved_total += shares[group, state]
        mean = 0.0
        for state in range(classes):
            shares[group, state] /= moved_total
            own, tilted = ranges[MEAN, state], classes + state
            if tilted < logs.shape[1]:
                ratio = max(weights[group, tilted], 1e-300) / max(weights[group, state], 1e-300)
                gain = max(logs[row, tilted], LEAST_LOG) - max(logs[row, state], LEAST_LOG)
                score = (gain + np.log(ratio)) / TILT
                own += (score - ranges[USUAL_SCORE, state]) * ranges[SLOPE, state]
                own = min(max(own, ranges[LOWEST, state]), ranges[HIGHEST, state])
            mean += shares[group, state] * own
        if len(means):
            shift = shifts[group, classes]
            mean = low + (mean - low) * (np.exp(_bounded(shift)) if shift else 1.0)
            means[group] = min(max(mean, low), high)
