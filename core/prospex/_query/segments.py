"""A small regression tree on the figure, whose leaves cover everyone exactly once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from prospex._base.types import Flags, Floats, Ints
from prospex._query.probe import ROUNDING, Probe
from prospex._variables.evidence import Selection
from prospex._variables.variable import Variable

_MOST_LEAVES = 6  # as many as can be kept in mind
_MOST_CLICKS = 3
_LEAST_SHARE = 0.03  # of everyone; a smaller group says little of the model as a whole
_SPLITS_TRIED = 3  # for each leaf, the best first; each takes two answers to check


class Segment(NamedTuple):
    """A leaf."""

    selection: Selection
    share: float
    """Of everyone. The leaves' shares sum to 1."""
    value: float


class _Split(NamedTuple):
    gain: float
    name: str
    sides: list[tuple[tuple[int, ...], float]]
    """Each one's states, and its share of everyone."""


def segments(probe: Probe) -> list[Segment]:
    """The lowest figure first. A leaf is split only into parts whose intervals do not meet."""
    root = Segment({}, 1.0, probe.value(probe.overall))
    leaves = [(root, *_best_split(probe, root))]
    while len(leaves) < _MOST_LEAVES:
        best = max(leaves, key=lambda leaf: leaf[1])
        if not best[2]:
            break
        leaves.remove(best)
        leaves += [(child, *_best_split(probe, child)) for child in best[2]]
    return sorted((leaf for leaf, _, _ in leaves), key=lambda leaf: leaf.value)


def _best_split(probe: Probe, leaf: Segment) -> tuple[float, list[Segment]]:
    splits = sorted(_splits(probe, leaf), key=lambda split: -split.gain)
    for gain, name, sides in splits[:_SPLITS_TRIED]:
        answers = [probe.ask(leaf.selection | {name: states}) for states, _ in sides]
        lower, upper = sorted(probe.metric.interval(answer) for answer in answers)
        if upper[0] - lower[1] > ROUNDING * abs(leaf.value):
            return gain, [
                Segment(answer.selection, share, probe.value(answer))
                for answer, (_, share) in zip(answers, sides, strict=True)
            ]
    return -1.0, []


def _splits(probe: Probe, leaf: Segment) -> Iterator[_Split]:
    """Each feature's best, by the variance between its two sides."""
    arrays, least = probe.ask(leaf.selection), max(_LEAST_SHARE, probe.least_share)
    previews = probe.previews(arrays)
    for name in arrays.features if len(leaf.selection) < _MOST_CLICKS else leaf.selection:
        feature, span = arrays.features[name], arrays.slices[name]
        states = np.array(leaf.selection.get(name, range(len(feature.states))))
        values, shares = previews[span][states], arrays.bars[span][states]
        shares = leaf.share * shares / shares.sum()
        left = _halves(feature, states, values)
        sides = np.array([left, ~left])
        sizes = sides @ shares
        means = sides @ (shares * values) / np.maximum(sizes, least)
        gains = sizes.prod(axis=0) / leaf.share * (means[0] - means[1]) ** 2
        if len(allowed := np.flatnonzero(sizes.min(axis=0) >= least)):
            best = allowed[gains[allowed].argmax()]
            chosen = [tuple(states[side].tolist()) for side in sides[:, best]]
            parts = list(zip(chosen, sizes[:, best].tolist(), strict=True))
            yield _Split(float(gains[best]), name, parts)


def _halves(feature: Variable, states: Ints, values: Floats) -> Flags:
    """Which states each cut puts on its left.

    Ranges are cut in their order, with "missing" on either side; categories by their figure.
    """
    if feature.kind == "category":
        return values.argsort(kind="stable").argsort() < np.arange(1, len(states))[:, None]
    added = {feature.missing, feature.other, *feature.codes.values()}
    left = (states < states[:, None]).repeat(2, axis=0)
    left[:, [state in added for state in states.tolist()]] = np.arange(len(left))[:, None] % 2
    return left
