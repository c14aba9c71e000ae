"""Finds the groups, of one to three clicks, in which two sets of labels part most."""

from dataclasses import dataclass
from math import comb
from statistics import NormalDist

import numpy as np

from prospex._answers import counting
from prospex._answers.surrogate import Surrogate
from prospex._evidence import Selection
from prospex._types import OUTCOME, Array, Floats

_DEPTH = 3
_BEAM = 10
_SHOWN = 6
_FEWEST_ROWS = 20
_FALSE_ALARMS = 0.05
_LOWER, _SAME, _HIGHER, _UNKNOWN = range(4)

Group = frozenset[int]  # places on the board


@dataclass(frozen=True)
class Gap:
    """A group, and the shares of its rows in which the first labels are higher and lower."""

    evidence: dict[str, list[str]]
    higher: float
    lower: float
    state: str | None
    """The outcome that counts as higher than any other. Numbers need none."""


def _apart_within_a_range(first: Surrogate, second: Surrogate) -> Array:
    """Each has bands of its own, so rows differ only with a whole band of each between them."""
    ours, theirs = (np.array(s.scale.values) for s in (first, second))
    low, high = np.minimum.outer(ours, theirs)[..., None], np.maximum.outer(ours, theirs)[..., None]
    clear = [((low < values) & (values < high)).any(axis=2) for values in (ours, theirs)]
    signs = np.sign(np.subtract.outer(ours, theirs)).astype(int) * (clear[0] & clear[1])
    found: Array = signs[first.codes, np.minimum(second.codes, len(theirs) - 1)]
    return found


class GapSearch:
    """A beam search on noisy counts. With a `focus` state, that state counts as higher than any."""

    def __init__(self, first: Surrogate, second: Surrogate, focus: int | None) -> None:
        self._rows, self._board = first.rows, first.rows.board
        ours, theirs = (s.scale.state_of_code.take(s.codes, mode="clip") for s in (first, second))
        if focus is not None:
            ours, theirs = (ours == focus).astype(int), (theirs == focus).astype(int)
        apart = np.sign(ours - theirs)
        if focus is None:
            apart = np.where(apart, apart, _apart_within_a_range(first, second))
        self._state = None if focus is None else first.network.states[OUTCOME][focus]
        known = second.codes != counting.UNKNOWN
        self._labels = np.where(known, apart + _SAME, _UNKNOWN).astype(np.uint8)
        self._first_cell = (
            first.first_cell + second.first_cell // 64 + 2**33 + 8 * (1 + (focus or 0))
        )

    def _selection(self, group: Group) -> Selection:
        board, names = self._board, list(self._board.features)
        owners = {place: board.owner[place] for place in sorted(group)}
        return {
            names[owner]: (int(place - board.starts[owner]),) for place, owner in owners.items()
        }

    def _refinements(self, group: Group) -> tuple[Floats, Array]:
        """For each further click, the shares of each kind of row, and the group's size."""
        rows, selection = self._rows, self._selection(group)
        verdicts = rows.match(selection, self._board.allowed(selection))
        counts, keys = counting.count_states(
            rows.codes, self._board.starts, verdicts, rows.keys, self._labels, 4
        )
        shares = np.ones(counts.shape)
        sizes = counting.blend(
            shares, counts, keys, self._first_cell, rows.min_group, counting.NO_PRIOR
        )
        sizes[np.isin(self._board.owner, self._board.owner[list(group)])] = -1
        known = shares[:, :_UNKNOWN].sum(axis=1)
        return shares[:, :_UNKNOWN] / known[:, None], sizes * known

    def find(self, direction: int) -> list[Gap]:
        """Groups where the first labels are higher (1) or lower (-1) than chance explains."""
        sure: dict[Group, tuple[float, Floats]] = {}
        beam: list[Group] = [frozenset()]
        for depth in range(1, min(_DEPTH, len(self._board.features)) + 1):
            # The bar rises with the number of groups that could have been tried at this depth.
            chance = _FALSE_ALARMS / (2 * _DEPTH * comb(self._board.width, depth))
            bar = -NormalDist().inv_cdf(chance)
            promise: dict[Group, float] = {}
            for group in beam:
                shares, sizes = self._refinements(group)
                gaps = direction * (shares[:, _HIGHER] - shares[:, _LOWER])
                sizes = np.maximum(sizes, 1)
                doubts = np.sqrt((1 - shares[:, _SAME]) * sizes + 2 * counting.NOISE) / sizes
                for place in np.flatnonzero(sizes >= _FEWEST_ROWS).tolist():
                    promise[group | {place}] = gaps[place] - 2.5 * doubts[place]
                    if (least := gaps[place] - bar * doubts[place]) > 0:
                        sure[group | {place}] = least, shares[place]
            beam = sorted(promise, key=lambda group: -promise[group])[:_BEAM]
        shown: list[Group] = []
        for group in sorted(sure, key=lambda group: -sure[group][0]):
            # Near-copies of a group that is already listed would crowd out other findings.
            repeats = sum(bool(group & other) for other in shown) >= 2
            shared = (len(other & group) >= min(len(other), len(group), 2) for other in shown)
            if not repeats and not any(shared):
                shown.append(group)
                if len(shown) == _SHOWN:
                    break
        return [self._gap(group, sure[group][1]) for group in shown]

    def _gap(self, group: Group, shares: Floats) -> Gap:
        evidence = self._board.labels(self._selection(group))
        return Gap(evidence, float(shares[_HIGHER]), float(shares[_LOWER]), self._state)
