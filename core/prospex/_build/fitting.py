"""Probability tables for a given graph."""

import warnings
from collections.abc import Mapping, Sequence
from math import prod

import numpy as np

from prospex._contracts import LearningJob
from prospex._network.network import Network
from prospex._types import Floats, Ints

_BACKGROUND_ROWS = 4.0
_FLOOR = 1e-9


def fit_tables(job: LearningJob, parents: Mapping[str, Sequence[str]]) -> Network:
    """Count the real rows, leaning on a simpler model wherever they are thin."""
    data = dict(zip(job.states, job.real.with_outcome().T, strict=True))
    tables = {}
    for name in job.states:
        family = (*parents[name], name)
        shape = tuple(len(job.states[member]) for member in family)
        codes = [data[member] for member in family]
        counts = np.bincount(np.ravel_multi_index(codes, shape), minlength=prod(shape))
        counts = counts.reshape(shape)
        # A group too small to be counted in an answer must not be readable from a table.
        counts = counts * (counts.sum(axis=-1, keepdims=True) >= job.min_group)
        table = counts + _BACKGROUND_ROWS * _background(codes, shape) + _FLOOR
        tables[name] = table / table.sum(axis=-1, keepdims=True)
    return Network(job.states, parents, tables)


def _background(codes: list[Ints], shape: tuple[int, ...]) -> Floats:
    """The child's distribution if each of its parents acted on its own."""
    *given, child = codes
    margin = np.bincount(child, minlength=shape[-1]) / len(child)
    seen = np.flatnonzero(margin)
    if len(given) < 2 or len(seen) < 2:
        return margin

    from sklearn.linear_model import LogisticRegression

    design = np.hstack([np.eye(size)[codes] for codes, size in zip(given, shape, strict=False)])
    with warnings.catch_warnings(action="ignore"):  # a fit that stops early still serves
        model = LogisticRegression(max_iter=100).fit(design, child)
    weights = np.vstack([model.coef_.T, model.intercept_])
    if len(seen) == 2:
        weights = np.hstack([np.zeros_like(weights), weights])
    logits = weights[-1]
    for effect in reversed(np.split(weights[:-1], np.cumsum(shape[:-2]))):
        logits = effect.reshape(len(effect), *[1] * (logits.ndim - 1), -1) + logits
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    background = np.zeros(shape)
    background[..., seen] = odds / odds.sum(axis=-1, keepdims=True)
    return background
