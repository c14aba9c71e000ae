"""Narrow bands within a numeric outcome's ranges, so that a group's mean is not a range's mean."""

import numpy as np

from prospex._description import Amounts
from prospex._types import Array, Floats, Ints
from prospex._variables import Variable

_MOST_BANDS = 100
_BANDS_IN_RANGE = 10


def _cuts(values: Floats, most: int, min_group: int) -> list[float]:
    """Splits sorted values again and again, each time where that explains most of their spread."""
    totals, ranks = np.concatenate([[0.0], (values - values[0]).cumsum()]), [0, len(values)]
    places = np.flatnonzero(np.diff(values)) + 1
    for _ in range(most - 1):
        after = np.searchsorted(ranks, places, "right")
        start, stop = np.take(ranks, after - 1), np.take(ranks, after)
        left, right = np.maximum(places - start, 1), stop - places
        apart = (totals[stop] - totals[places]) / right - (totals[places] - totals[start]) / left
        gains = abs(apart) * np.sqrt(left * right / (stop - start))
        gains[np.minimum(places - start, right) < min_group] = 0
        if not gains.any():
            break
        ranks = sorted([*ranks, int(places[gains.argmax()])])
    return [float(values[rank]) for rank in ranks[1:-1]]


class Bands:
    """Cuts one target's numbers. Only the means are saved, each of `min_group` rows or more."""

    def __init__(self, outcome: Variable, numbers: Floats, min_group: int) -> None:
        values, edges = np.sort(numbers[~np.isnan(numbers)]), list(outcome.edges)
        most = min(_BANDS_IN_RANGE, _MOST_BANDS // len(outcome.states))
        means, bands, self._edges = [], [], list(edges)
        for state, inside in enumerate(np.split(values, values.searchsorted(edges))):
            if len(inside) < min_group and edges:  # too few rows, so a value from its edges
                means.append(edges[max(state - 1, 0)] / 2 + edges[min(state, len(edges) - 1)] / 2)
                bands.append((state, means[-1]))
                continue
            cuts = _cuts(inside, most, min_group)
            self._edges += cuts
            means.append(_rounded_mean(inside))
            bands += [
                (state, _rounded_mean(p)) for p in np.split(inside, inside.searchsorted(cuts))
            ]
        self._edges.sort()
        self.amounts = Amounts(means=means, bands=bands)

    def of(self, numbers: Array) -> Ints:
        """The band of each number, or -1 where it is missing."""
        return np.where(np.isnan(numbers), -1, np.searchsorted(self._edges, numbers, "right"))


def _rounded_mean(values: Floats) -> float:
    return float(f"{values.mean():.6g}")
