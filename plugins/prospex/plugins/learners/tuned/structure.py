"""Which features the hub reaches, and which lean on another feature."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.special import chdtrc, xlogy

from prospex import OUTCOME
from prospex.plugin import Array, Floats, Ints, LearningJob

_MOST_ROWS = 6_000
_WEAKEST_NATS = 0.02  # a weaker arc costs more time than it gains in fidelity


@dataclass(frozen=True)
class Structure:
    """Features by their column, with a parent always before its children."""

    linked: list[int]
    """The hub's children."""
    parent: dict[int, int]


def flags_of(codes: Ints, sizes: Ints) -> Array:
    """One column for each state of each feature."""
    flags = np.zeros((len(codes), sizes.sum()), np.float32)
    np.put_along_axis(flags, codes + (sizes.cumsum() - sizes), 1, axis=1)
    return flags


def _information(counts: Array, row_sizes: Ints, column_sizes: Ints) -> Floats:
    """Rows times mutual information, for every block of a table of pair counts."""
    rows, columns = row_sizes.cumsum() - row_sizes, column_sizes.cumsum() - column_sizes
    counts = counts.astype(float)
    by_row, by_column = counts[:, : column_sizes[0]].sum(axis=1), counts[: row_sizes[0]].sum(axis=0)
    joint = np.add.reduceat(np.add.reduceat(xlogy(counts, counts), rows), columns, axis=1)
    apart = np.add.outer(
        np.add.reduceat(xlogy(by_row, by_row), rows),
        np.add.reduceat(xlogy(by_column, by_column), columns),
    )
    total = by_row[: row_sizes[0]].sum()
    found: Floats = joint - apart + xlogy(total, total)
    return found


def choose_structure(job: LearningJob, sizes: Ints) -> Structure:
    """A maximum spanning forest over dependences that are too strong to be chance."""
    names, outcome = job.features, job.real.outcome[:_MOST_ROWS]
    flags = flags_of(job.real.codes[:_MOST_ROWS], sizes)
    seen = max(int((outcome.sum(axis=0) > 0).sum()), 2)
    tie = _information(flags.T @ outcome, sizes, np.array([outcome.shape[1]]))[:, 0]
    in_data = chdtrc((sizes - 1) * (seen - 1), 2 * tie.clip(0)) < 0.001
    in_model = job.importance > max(0.002, 0.02 * job.importance.max())
    linked = (in_data | in_model) & np.array([job.room[name] > 0 for name in names])
    linked &= bool(np.ptp(job.smoothed.outcome, axis=0).any() and job.room[OUTCOME] > 0)

    freedom = np.outer(sizes - 1, sizes - 1)
    plain = _information(flags.T @ flags, sizes, sizes) - freedom / 2
    # Between two of the hub's children, only what the outcome does not explain is of use.
    groups = [flags[outcome[:, state] > 0] for state in np.flatnonzero(outcome.sum(axis=0))]
    given = sum(_information(g.T @ g, sizes, sizes) - freedom / 2 for g in groups)
    weights = np.where(np.outer(linked, linked), np.minimum(given, plain), plain)
    weights[chdtrc(freedom, 2 * plain.clip(0) + freedom) > 0.01 / len(names) ** 2] = 0
    weights[weights < _WEAKEST_NATS * len(flags)] = 0
    weights[np.ix_(~linked, linked)] = 0
    weights[:, [job.room[name] <= linked[i] for i, name in enumerate(names)]] = 0
    for parent, child in job.forbidden:
        if OUTCOME not in (parent, child):
            weights[names.index(parent), names.index(child)] = 0
    order, parents = _grow(weights, job, linked, tie)
    return Structure([i for i in order if linked[i]], parents)


def _grow(
    weights: Floats, job: LearningJob, linked: Array, tie: Floats
) -> tuple[list[int], dict[int, int]]:
    """Prim's algorithm. An arc that closed a loop with required ones would slow every click."""
    names, joined = job.features, nx.utils.UnionFind()
    for arc in job.required:
        joined.union(*arc)
    waiting = sorted(range(len(names)), key=lambda i: (not linked[i], -tie[i]))
    best, source = np.zeros(len(names)), np.zeros(len(names), int)
    order, parents = [], {}
    while waiting:
        feature = max(waiting, key=lambda i: (linked[i], best[i]))
        waiting.remove(feature)
        order.append(feature)
        parent = int(source[feature])
        if best[feature] > 0 and joined[names[parent]] != joined[names[feature]]:
            joined.union(names[parent], names[feature])
            parents[feature] = parent
        source[weights[feature] > best] = feature
        best = np.maximum(best, weights[feature])
    return order, parents
