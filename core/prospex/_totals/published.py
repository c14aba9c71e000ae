"""Totals that were published at the build. Looking one up touches no row."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._totals.census import Group
from prospex._totals.sums import FIRST_CLASS
from prospex._variables.evidence import Selection
from prospex._variables.state_index import StateIndex

MOST_CLICKS = 3  # beyond this, groups are too many to search and too small to count
_NO_PLACE = -1


def padded(groups: list[Group], length: int) -> Ints:
    """Groups as the lines of an array."""
    lines = [(*group, *[_NO_PLACE] * (length - len(group))) for group in groups]
    return np.array(lines, np.int32).reshape(-1, length)


class PublishedTotals:
    """A group with several states of a feature is the sum of its cells, if all are published."""

    def __init__(self, index: StateIndex, groups: Ints, sums: Floats) -> None:
        self._index, self.groups, self.sums = index, groups, sums
        self._line = {
            tuple(place for place in places if place != _NO_PLACE): line
            for line, places in enumerate(groups.tolist())
        }

    @classmethod
    def from_groups(cls, index: StateIndex, totals: Mapping[Group, Floats]) -> PublishedTotals:
        """From totals by group."""
        return cls(index, padded(list(totals), MOST_CLICKS + 1), np.array(list(totals.values())))

    @classmethod
    def none(cls, index: StateIndex, classes: int) -> PublishedTotals:
        """No total at all."""
        return cls(index, padded([], MOST_CLICKS + 1), np.zeros((0, FIRST_CLASS + classes)))

    def _cells(self, selection: Selection) -> Iterator[Group]:
        slices, places = self._index.slices, []
        for name, states in selection.items():
            start = slices[name].start
            places.append([start + state for state in states])
        places.sort()
        return product(*places)

    def of(self, selection: Selection, prediction: int | None = None) -> Floats | None:
        """See `Counts`, and `sums.predicted` for `prediction`."""
        if len(selection) > MOST_CLICKS:
            return None
        lines, extra = [], () if prediction is None else (prediction,)
        for cell in self._cells(selection):
            if (line := self._line.get(cell + extra)) is None:
                return None
            lines.append(line)
        sums: Floats = self.sums[lines[0]] if len(lines) == 1 else self.sums[lines].sum(axis=0)
        return sums

    @cached_property
    def _extensions(self) -> dict[Group, Ints]:
        """For a group, the places that extend it to a published one, above those ones' lines."""
        pairs: dict[Group, list[tuple[int, int]]] = {}
        for group, line in self._line.items():
            for i, place in enumerate(group if max(group, default=0) < self._index.width else ()):
                pairs.setdefault(group[:i] + group[i + 1 :], []).append((place, line))
        return {group: np.array(own).T for group, own in pairs.items()}

    def by_state(self, selection: Selection) -> Floats | None:
        """See `Counts`."""
        if len(selection) > MOST_CLICKS:
            return None
        sums = self._extended(selection) if len(selection) < MOST_CLICKS else None
        for replaced in selection:
            kept = selection.copy()
            del kept[replaced]
            if (extended := self._extended(kept)) is not None:
                span = self._index.slices[replaced]
                sums = np.zeros(extended.shape) if sums is None else sums
                sums[span] = extended[span]
        return sums

    def _extended(self, selection: Selection) -> Floats | None:
        parts = []
        for cell in self._cells(selection):
            if cell not in self._extensions:
                return None
            parts.append(self._extensions[cell])
        sums, cells = np.zeros((self._index.width, self.sums.shape[1])), np.zeros(self._index.width)
        for places, lines in parts:
            sums[places] += self.sums[lines]
            cells[places] += 1
        sums[cells < prod(map(len, selection.values()))] = 0
        return sums
