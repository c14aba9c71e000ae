"""How published groups move the estimates of groups inside them, compiled.

A published group applies to a selection that has a click on each of its features, times `decay`
for each further click. Its line has a shift for each log share, one for the log mean, and a
difference for each share. The log shares move for the very states. A click that allows others too
gets the differences in proportion, as a class that is rare in the group may be common beside it.
"""

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import Array, Flags, Floats


@kernel
def _shares_of_click(allowed: Flags, starts: Array, margins: Floats, shares: Floats) -> int:
    """Each state's share of its feature's click, or -1 without one; and the number of clicks."""
    clicks = 0
    for feature in range(len(starts) - 1):
        total, clicked = 0.0, False
        for place in range(starts[feature], starts[feature + 1]):
            total += margins[place] * allowed[place]
            clicked |= not allowed[place]
        for place in range(starts[feature], starts[feature + 1]):
            shares[place] = margins[place] * allowed[place] / total if clicked else -1.0
        clicks += clicked
    return clicks


@kernel
def _overlap(group: Array, shares: Floats, skipped: int) -> tuple[float, int]:
    """The product of a group's states' shares, but for one of them; and its number of states."""
    product, size = 1.0, 0
    for member in range(len(group)):
        if group[member] >= 0:
            size += 1
            product *= 1.0 if member == skipped else max(shares[group[member]], 0.0)
    return product, size


@kernel
def _add(total: Floats, shift: Floats, overlap: float, decay: float) -> None:
    classes = len(shift) // 2
    first = 0 if overlap > 1 - 1e-9 else classes
    for column in range(first, first + classes + 1 if overlap > 0 else 0):
        total[column] += overlap * decay * shift[column]


@kernel
def for_selections(
    allowed: Flags, starts: Array, margins: Floats, groups: Array, shifts: Floats, decays: Floats
) -> Floats:
    """The total shift for each line of `allowed`."""
    totals, shares = np.zeros((len(allowed), shifts.shape[1])), np.empty(len(margins))
    for case in range(len(allowed)):
        clicks = _shares_of_click(allowed[case], starts, margins, shares)
        for line in range(len(groups)):
            overlap, size = _overlap(groups[line], shares, len(groups[line]))
            if overlap > 0:
                _add(totals[case], shifts[line], overlap, decays[line] ** (clicks - size))
    return totals


@kernel
def for_previews(
    allowed: Flags,
    starts: Array,
    owner: Array,
    margins: Floats,
    groups: Array,
    shifts: Floats,
    decays: Floats,
) -> Floats:
    """The total shift for every state, were it its feature's only click."""
    totals, shares = np.zeros((len(allowed), shifts.shape[1])), np.empty(len(margins))
    clicks, features = _shares_of_click(allowed, starts, margins, shares), len(starts) - 1
    by_feature = np.zeros((features, shifts.shape[1]))
    for line in range(len(groups)):
        group = groups[line]
        overlap, size = _overlap(group, shares, len(group))
        for feature in range(features if overlap > 0 else 0):
            decay = decays[line] ** (clicks + (shares[starts[feature]] < 0) - size)
            for member in range(size):
                decay *= owner[group[member]] != feature
            _add(by_feature[feature], shifts[line], overlap, decay)
        for member in range(size):
            place, others = group[member], _overlap(group, shares, member)[0]
            if others > 0:
                decay = decays[line] ** (clicks + (shares[place] < 0) - size)
                _add(totals[place], shifts[line], others, decay)
    for place in range(len(allowed)):
        for column in range(shifts.shape[1]):
            totals[place, column] += by_feature[owner[place], column]
    return totals
