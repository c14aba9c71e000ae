"""The latent class's children, and a Chow-Liu forest among the features."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.special import chdtrc

from prospex import OUTCOME
from prospex.plugin import Array, Floats, Ints, LearningJob
from prospex.plugins.learners._weights import effective_weights
from prospex.plugins.learners.tuned.information import among, information, one_hot, pairwise

_TEST_ROWS = 6_000  # enough to detect `_MIN_NATS`; counting pairs costs rows times states squared
_MIN_NATS = 0.02  # of mutual information; a weaker arc costs more time than it gains in fidelity
_OUTCOME_ALPHA = 0.001  # strict, as every feature is tested and a false link shows a false effect
_FOREST_ALPHA = 0.01  # for all pairs together, by Bonferroni's correction
# A feature that changes fewer predictions than this, outright or beside the most important
# feature, is taken to be unused by the model.
_MIN_IMPORTANCE, _MIN_RELATIVE_IMPORTANCE = 0.002, 0.02
_MOST_LINKED = 200  # the time to train grows with their number; the rest hang below them
_LEADING_STATES = 1_600  # of the features among which every pair is tested


@dataclass(frozen=True)
class Structure:
    """Features by their column, with a parent always before its children."""

    linked: list[int]
    """The latent class's children."""
    parent: dict[int, int]


def choose_structure(job: LearningJob, sizes: Ints) -> Structure:
    """A maximum spanning forest over the dependences that pass a G-test."""
    names, rows = job.features, slice(_TEST_ROWS)
    weights = effective_weights(job.real, rows)
    codes, outcome = job.real.codes[rows], job.real.outcome[rows]
    by_state = one_hot(codes, sizes).T @ (outcome * weights[:, None]).astype(np.float32)
    seen = max(int((outcome.sum(axis=0) > 0).sum()), 2)
    relevance = information(by_state, sizes, np.array([outcome.shape[1]]))[:, 0]
    in_data = chdtrc((sizes - 1) * (seen - 1), 2 * relevance.clip(0)) < _OUTCOME_ALPHA
    in_model = job.importance > max(
        _MIN_IMPORTANCE, _MIN_RELATIVE_IMPORTANCE * job.importance.max()
    )
    linked = (in_data | in_model) & np.array([job.room[name] > 0 for name in names])
    linked &= bool(np.ptp(job.smoothed.outcome, axis=0).any() and job.room[OUTCOME] > 0)
    # By the better of two ranks: for what the model reads, and for what goes with its outcome.
    ranks = np.minimum(
        *((-own).argsort(kind="stable").argsort() for own in (job.importance, relevance))
    )
    ranked = np.lexsort([ranks, ~linked])
    linked[ranked[_MOST_LINKED:]] = False
    leading = np.sort(ranked[(sizes[ranked].cumsum() <= _LEADING_STATES) | linked[ranked]])

    # Under independence n * I has mean dof / 2, which is subtracted as its bias.
    dof = np.outer(sizes - 1, sizes - 1)
    scores = pairwise(codes, sizes, weights, leading) - dof / 2
    tested = scores >= _MIN_NATS * weights.sum()
    tested[tested] = chdtrc(dof[tested], 2 * scores[tested] + dof[tested]) <= (
        _FOREST_ALPHA / len(names) ** 2
    )
    # The class already carries the outcome, so two of its children score I(X; Y | outcome).
    if linked.any():
        both = np.ix_(linked, linked)
        conditional = sum(
            among(codes[own][:, linked], sizes[linked], weights[own]) - dof[both] / 2
            for own in (outcome > 0).T
            if own.any()
        )
        scores[both] = np.minimum(conditional, scores[both])
    scores[~tested | (scores < _MIN_NATS * weights.sum())] = 0
    scores[np.ix_(~linked, linked)] = 0
    scores[:, [job.room[name] <= linked[i] for i, name in enumerate(names)]] = 0
    for parent, child in job.forbidden:
        if OUTCOME not in (parent, child):
            scores[names.index(parent), names.index(child)] = 0
    order, parents = _spanning_forest(scores, job, linked, relevance)
    return Structure([i for i in order if linked[i]], parents)


def _spanning_forest(
    scores: Floats, job: LearningJob, linked: Array, relevance: Floats
) -> tuple[list[int], dict[int, int]]:
    """Prim's algorithm. An arc that closed a loop with required ones would slow every click."""
    names, joined = job.features, nx.utils.UnionFind()
    for arc in job.required:
        joined.union(*arc)
    waiting = np.lexsort([-relevance, ~linked])
    best, source = np.zeros(len(names)), np.zeros(len(names), int)
    order, parents = [], {}
    while len(waiting):
        rivals = waiting[linked[waiting] == linked[waiting[0]]]
        feature = int(rivals[best[rivals].argmax()])
        waiting = waiting[waiting != feature]
        order.append(feature)
        parent = int(source[feature])
        if best[feature] > 0 and joined[names[parent]] != joined[names[feature]]:
            joined.union(names[parent], names[feature])
            parents[feature] = parent
        source[scores[feature] > best] = feature
        best = np.maximum(best, scores[feature])
    return order, parents
