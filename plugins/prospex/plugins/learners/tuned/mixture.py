"""The numbers being tuned, and the loop that improves them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prospex.plugin import Array, Floats, Ints
from prospex.plugins.learners.tuned import descent

_BATCH = 128
_QUESTIONS = 64 * _BATCH
_REALISM = 0.3  # how much the features' own shares count beside the outcome
_FULL_ROWS = 0.25
_USUAL_CLICKS = 12
_STEPS_AT_ONCE = 200  # so that Ctrl-C is heard


class Mixture:
    """Kinds of case, each with its own tables for the outcome and for a forest of features."""

    def __init__(
        self, sizes: Sequence[int], parents: Sequence[int], outcomes: int, kinds: int
    ) -> None:
        size = np.array(sizes)
        given = np.array([sizes[parent] if parent >= 0 else 1 for parent in parents])
        cells = size * given
        columns = [np.array(parents), size, given, size.cumsum() - size, cells.cumsum() - cells]
        self._shape = np.column_stack(columns).astype(np.int64)
        self._layout = [(size.sum(), kinds), (cells.sum(),), (1, kinds), (outcomes, kinds)]
        self._logits = np.zeros(sum(np.prod(part) for part in self._layout), np.float32)

    def _parts(self, flat: Array) -> list[Array]:
        """By kind, by parent, the prior over kinds, and the outcome by kind."""
        ends = np.cumsum([np.prod(part) for part in self._layout])
        return [p.reshape(s) for p, s in zip(np.split(flat, ends[:-1]), self._layout, strict=True)]

    def tables(self) -> tuple[Array, Array, list[Array]]:
        """The hub's table, the outcome's and each feature's, as a network wants them."""
        by_kind, by_parent, prior, outcomes = self._parts(self._logits)
        lines = np.empty((len(by_parent), prior.size), np.float32)
        descent.fill_tables(self._shape, by_kind, by_parent, lines)
        features = [
            lines[cell : cell + size * given].T.reshape(
                (-1, given, size) if parent >= 0 else (-1, size)
            )
            for parent, size, given, _, cell in self._shape
        ]
        return descent.softmax(prior.reshape(-1, 1))[:, 0], descent.softmax(outcomes).T, features

    def count(self, codes: Ints, labels: Floats, members: Array) -> None:
        """Set the tables from rows that have been sorted into kinds."""
        by_kind, by_parent, prior, outcomes = self._parts(self._logits)
        rows = members.sum(axis=0) + 1
        prior[:] = np.log(rows / rows.mean())
        outcomes[:] = np.log(labels.T @ members / rows + 0.02 * labels.mean(axis=0)[:, None] + 1e-8)
        for feature, (parent, size, given, first, cell) in enumerate(self._shape):
            own = np.eye(size, dtype=np.float32)[codes[:, feature]]
            above = np.eye(given, dtype=np.float32)[codes[:, parent] * (parent >= 0)]
            margin = own.mean(axis=0) + 1e-5
            counts, pairs = own.T @ members + 5 * margin[:, None], above.T @ own + margin
            groups = above.T @ members + 1e-3
            kind_odds, parent_odds = counts / counts.sum(axis=0), np.ones_like(pairs)
            for _ in range(4):  # iterative scaling, to match both sets of counts
                parent_odds = pairs / (groups / (parent_odds @ kind_odds) @ kind_odds.T)
                kind_odds = counts / (parent_odds.T @ (groups / (parent_odds @ kind_odds)))
                kind_odds /= kind_odds.sum(axis=0)
            parent_odds /= parent_odds.max(axis=1, keepdims=True)
            by_kind[first : first + size] = np.log(kind_odds).clip(-12)
            by_parent[cell : cell + size * given] = np.log(parent_odds).clip(-12).ravel()

    def tune(
        self,
        codes: Ints,
        labels: Floats,
        weights: Floats,
        steps: int,
        rate: float,
        rng: np.random.Generator,
    ) -> None:
        """Adam on rows with most features hidden. `weights` says how often each is clicked."""
        clicked = _questions(weights, rng).reshape(-1, _BATCH, len(weights))
        states = np.ascontiguousarray(codes, np.uint8)
        shares = np.ascontiguousarray(labels, np.float32)
        flat = np.zeros((4, len(self._logits)), np.float32)
        flat[0] = self._logits
        parts: Any = [tuple(self._parts(line)) for line in flat[:2]]
        rows = rng.integers(len(codes), size=(steps, _BATCH))
        given = self._shape, flat, parts[0], parts[1], states, shares, rows, clicked, _REALISM, rate
        for first in range(0, steps, _STEPS_AT_ONCE):
            descent.climb(*given, first, min(first + _STEPS_AT_ONCE, steps))
        self._logits = flat[0].copy()


def _questions(weights: Floats, rng: np.random.Generator) -> Array:
    """Which features are clicked: mostly a few, the important ones more often, and at times all."""
    features, draw = len(weights), rng.random(_QUESTIONS)
    counts = np.exp(rng.uniform(0, np.log(min(features, _USUAL_CLICKS) + 1), _QUESTIONS))
    counts = np.where(draw < 0.05, rng.integers(1, features + 1, _QUESTIONS), counts.astype(int))
    counts[draw > 1 - _FULL_ROWS] = features
    ranks = (rng.exponential(size=(_QUESTIONS, features)) / weights).argsort().argsort()
    clicked: Array = (ranks < counts[:, None]).astype(np.int8)
    return clicked


def score_bands(
    flags: Array, labels: Floats, kinds: int, ordered: bool, rng: np.random.Generator
) -> Array:
    """The first kinds: each outcome's rows, in bands of an additive score on their states."""
    outcome = (labels.cumsum(axis=1)[:, :-1] < rng.random((len(labels), 1))).sum(axis=1)
    roots = np.sqrt(np.bincount(outcome))  # so that a rare outcome gets more than its share
    quotas = np.diff(np.round(np.r_[0, roots.cumsum()] / roots.sum() * kinds))
    quotas = np.maximum(quotas, roots > 0).astype(int)
    target = labels @ np.arange(labels.shape[1])[:, None] if ordered else labels
    ridge = flags.T @ flags + 10 * np.eye(flags.shape[1])
    scores = flags @ np.linalg.solve(ridge, flags.T @ (target - target.mean(axis=0)))
    members = np.zeros((len(flags), quotas.sum()), np.float32)
    for state, first in enumerate(quotas.cumsum() - quotas):
        rows = np.flatnonzero(outcome == state)
        ranks = scores[rows, 0 if ordered else state].round(4).argsort(kind="stable").argsort()
        members[rows, first + ranks * quotas[state] // max(len(rows), 1)] = 1
    return members
