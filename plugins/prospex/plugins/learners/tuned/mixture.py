"""The latent class model's parameters: their initial values, and their training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from prospex.plugin import Array, Floats, Ints, Sample
from prospex.plugins.learners._weights import draw_rows
from prospex.plugins.learners.tuned.gradient import fill_tables
from prospex.plugins.learners.tuned.optimiser import ascend, softmax

_BATCH_ROWS = 128  # enough to share the cost of refilling every table at each step
_MASKS = 64 * _BATCH_ROWS  # drawn once and cycled, as drawing them needs a sort for each row
_GENERATIVE_WEIGHT = 0.3  # below 1, as the outcome matters more than the features' own shares
_USUAL_CLICKS = 12  # people seldom click more features than this
_FULL_SHARE = 0.25  # of masks hide nothing, as a whole row may be asked about too
_UNIFORM_SHARE = 0.05  # of masks show any number of features, so that no number goes untrained
_STEPS_AT_ONCE = 200  # compiled code does not hear Ctrl-C, so it returns this often

# Initial values need only be near, and free of zeros, as training moves them.
_IPF_ROUNDS = 4
_CLASS_PRIOR_STRENGTH = 5  # pseudo-rows that shrink a class towards the feature's marginal
_OUTCOME_SMOOTHING = 0.02  # share of the outcome's marginal that is added to every class
_LOWEST_INITIAL_LOGIT = -12  # from lower still, training could not bring a state back in time
_RIDGE_PENALTY = 10  # one-hot columns are collinear, and a rare state should not decide a band


class Mixture:
    """Latent classes, each with its own tables for the outcome and for a forest of features."""

    def __init__(
        self, sizes: Sequence[int], parents: Sequence[int], outcomes: int, classes: int
    ) -> None:
        size = np.array(sizes)
        parent_size = np.array([sizes[parent] if parent >= 0 else 1 for parent in parents])
        cells = size * parent_size
        first_state, first_cell = size.cumsum() - size, cells.cumsum() - cells
        columns = [np.array(parents), size, parent_size, first_state, first_cell]
        self._forest = np.column_stack(columns).astype(np.int64)
        self._layout = [(size.sum(), classes), (cells.sum(),), (classes, 1), (outcomes, classes)]
        self._logits = np.zeros(sum(np.prod(part) for part in self._layout), np.float32)

    def _parts(self, flat: Array) -> list[Array]:
        """Views of the logits: by class, by parent, of the class prior, and of the outcome."""
        ends = np.cumsum([np.prod(part) for part in self._layout])
        return [p.reshape(s) for p, s in zip(np.split(flat, ends[:-1]), self._layout, strict=True)]

    def tables(self) -> tuple[Array, Array, list[Array]]:
        """The class's table, the outcome's and each feature's, with the axes of a `Network`."""
        class_logits, parent_logits, prior, outcomes = self._parts(self._logits)
        lines = np.empty((len(parent_logits), prior.size), np.float32)
        fill_tables(self._forest, class_logits, parent_logits, lines)
        features = [
            lines[cell : cell + size * parent_size].T.reshape(
                (-1, parent_size, size) if parent >= 0 else (-1, size)
            )
            for parent, size, parent_size, _, cell in self._forest
        ]
        return softmax(prior)[:, 0], softmax(outcomes).T, features

    def initialise(
        self, codes: Ints, labels: Floats, responsibilities: Array, weights: Floats
    ) -> None:
        """Set the tables from the weighted counts of rows that have been assigned to classes."""
        weight = (weights / weights.mean()).astype(np.float32)[:, None]
        responsibilities = responsibilities * weight
        class_logits, parent_logits, prior, outcomes = self._parts(self._logits)
        rows = responsibilities.sum(axis=0) + 1
        prior[:, 0] = np.log(rows / rows.mean())
        smoothing = _OUTCOME_SMOOTHING * (labels * weight).mean(axis=0)[:, None]
        outcomes[:] = np.log(labels.T @ responsibilities / rows + smoothing + 1e-8)
        for feature, (parent, size, parent_size, first, cell) in enumerate(self._forest):
            own = np.eye(size, dtype=np.float32)[codes[:, feature]]
            parents = np.eye(parent_size, dtype=np.float32)[codes[:, parent] * (parent >= 0)]
            marginal = (own * weight).mean(axis=0) + 1e-5
            counts = own.T @ responsibilities + _CLASS_PRIOR_STRENGTH * marginal[:, None]
            pairs = parents.T @ (own * weight) + marginal
            groups = parents.T @ responsibilities + 1e-3
            class_odds, parent_odds = counts / counts.sum(axis=0), np.ones_like(pairs)
            for _ in range(_IPF_ROUNDS):  # iterative proportional fitting to `counts` and `pairs`
                parent_odds = pairs / (groups / (parent_odds @ class_odds) @ class_odds.T)
                class_odds = counts / (parent_odds.T @ (groups / (parent_odds @ class_odds)))
                class_odds /= class_odds.sum(axis=0)
            parent_odds /= parent_odds.max(axis=1, keepdims=True)
            class_logits[first : first + size] = np.log(class_odds).clip(_LOWEST_INITIAL_LOGIT)
            parent_logits[cell : cell + size * parent_size] = (
                np.log(parent_odds).clip(_LOWEST_INITIAL_LOGIT).ravel()
            )

    def train(
        self,
        sample: Sample,
        click_weights: Floats,
        steps: int,
        rate: float,
        rng: np.random.Generator,
    ) -> None:
        """Adam on randomly masked rows, which are drawn in proportion to their weights."""
        masks = _draw_masks(click_weights, rng).reshape(-1, _BATCH_ROWS, len(click_weights))
        states = np.ascontiguousarray(sample.codes, np.uint8)
        shares = np.ascontiguousarray(sample.outcome, np.float32)
        flat = np.zeros((4, len(self._logits)), np.float32)
        flat[0] = self._logits
        parts: Any = [tuple(self._parts(line)) for line in flat[:2]]
        rows = draw_rows(sample, (steps, _BATCH_ROWS), rng)
        arguments = self._forest, flat, parts[0], parts[1], states, shares, rows, masks
        for first in range(0, steps, _STEPS_AT_ONCE):
            ascend(*arguments, _GENERATIVE_WEIGHT, rate, first, min(first + _STEPS_AT_ONCE, steps))
        self._logits = flat[0].copy()


def _draw_masks(click_weights: Floats, rng: np.random.Generator) -> Array:
    """Which features each query observes. Their number is mostly log-uniform."""
    features, draw = len(click_weights), rng.random(_MASKS)
    counts = np.exp(rng.uniform(0, np.log(min(features, _USUAL_CLICKS) + 1), _MASKS))
    counts = np.where(
        draw < _UNIFORM_SHARE, rng.integers(1, features + 1, _MASKS), counts.astype(int)
    )
    counts[draw > 1 - _FULL_SHARE] = features
    # The smallest of Exp(1) / weight are a weighted sample without replacement.
    ranks = (rng.exponential(size=(_MASKS, features)) / click_weights).argsort().argsort()
    masks: Array = (ranks < counts[:, None]).astype(np.int8)
    return masks


def initial_classes(
    indicators: Array, labels: Floats, classes: int, ordered: bool, rng: np.random.Generator
) -> Array:
    """One-hot responsibilities: each outcome's rows, in quantile bands of a ridge score."""
    outcome = (labels.cumsum(axis=1)[:, :-1] < rng.random((len(labels), 1))).sum(axis=1)
    roots = np.sqrt(np.bincount(outcome))  # so that a rare outcome gets more than its share
    quotas = np.diff(np.round(np.r_[0, roots.cumsum()] / roots.sum() * classes))
    quotas = np.maximum(quotas, roots > 0).astype(int)
    target = labels @ np.arange(labels.shape[1])[:, None] if ordered else labels
    ridge = indicators.T @ indicators + _RIDGE_PENALTY * np.eye(indicators.shape[1])
    scores = indicators @ np.linalg.solve(ridge, indicators.T @ (target - target.mean(axis=0)))
    responsibilities = np.zeros((len(indicators), quotas.sum()), np.float32)
    for state, first in enumerate(quotas.cumsum() - quotas):
        rows = np.flatnonzero(outcome == state)
        ranks = scores[rows, 0 if ordered else state].round(4).argsort(kind="stable").argsort()
        responsibilities[rows, first + ranks * quotas[state] // max(len(rows), 1)] = 1
    return responsibilities
