"""Mutual information between features, from weighted counts."""

import numpy as np
from scipy.special import xlogy

from prospex.plugin import Array, Floats, Ints

_PARTNERS = 2  # of each kind: the most correlated among all features, and among the leading ones


def one_hot(codes: Ints, sizes: Ints) -> Array:
    """One column for each state of each feature."""
    indicators = np.zeros((len(codes), sizes.sum()), np.float32)
    np.put_along_axis(indicators, codes + (sizes.cumsum() - sizes), 1, axis=1)
    return indicators


def information(counts: Array, row_sizes: Ints, column_sizes: Ints) -> Floats:
    """n * I(X; Y), half the G statistic, for every block of a table of pair counts."""
    rows, columns = row_sizes.cumsum() - row_sizes, column_sizes.cumsum() - column_sizes
    counts = counts.astype(float)
    by_row, by_column = counts[:, : column_sizes[0]].sum(axis=1), counts[: row_sizes[0]].sum(axis=0)
    joint = np.add.reduceat(np.add.reduceat(xlogy(counts, counts), columns, axis=1), rows)
    marginals = np.add.outer(
        np.add.reduceat(xlogy(by_row, by_row), rows),
        np.add.reduceat(xlogy(by_column, by_column), columns),
    )
    total = by_row[: row_sizes[0]].sum()
    nats: Floats = joint - marginals + xlogy(total, total)
    return nats


def among(codes: Ints, sizes: Ints, weights: Floats) -> Floats:
    """n * I for every pair of some features."""
    # Both factors carry sqrt(weight), so their product is a table of weighted counts.
    indicators = one_hot(codes, sizes) * np.sqrt(weights).astype(np.float32)[:, None]
    return information(indicators.T @ indicators, sizes, sizes)


def pairwise(codes: Ints, sizes: Ints, weights: Floats, leading: Ints) -> Floats:
    """n * I among the `leading` features. Any other has it with a few likely partners, else 0."""
    nats, others = np.zeros((len(sizes),) * 2), np.setdiff1d(np.arange(len(sizes)), leading)
    nats[np.ix_(leading, leading)] = among(codes[:, leading], sizes[leading], weights)
    if not len(others):
        return nats
    columns = np.ascontiguousarray(codes.T, np.int16)
    scores = (columns - columns.mean(axis=1, keepdims=True)).astype(np.float32)
    scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-9)
    closeness = abs(scores[others] @ scores.T)
    closeness[np.arange(len(others)), others] = 0
    best = [
        pool[np.argpartition(-closeness[:, pool], _PARTNERS)[:, :_PARTNERS]]
        for pool in (others, leading)
        if len(pool) > _PARTNERS
    ]
    for feature, partners in zip(others, np.hstack(best), strict=True):
        own = sizes[partners]
        cells = (columns[partners] + (own.cumsum() - own)[:, None]) * sizes[feature] + columns[
            feature
        ]
        counts = np.bincount(cells.ravel(), np.tile(weights, len(own)), own.sum() * sizes[feature])
        found = information(counts.reshape(own.sum(), -1), own, sizes[[feature]])[:, 0]
        nats[feature, partners] = nats[partners, feature] = found
    return nats
