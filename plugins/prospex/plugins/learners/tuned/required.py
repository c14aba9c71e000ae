"""Adds an expert's arcs to a tuned network without undoing the tuning."""

import numpy as np

from prospex import OUTCOME, Network
from prospex.plugin import Floats, Ints, LearningJob

_ROWS = 4_000
_DOUBT_ROWS = 10


def with_required_arcs(network: Network, job: LearningJob) -> Network:
    """Each new parent of one of the hub's children scales its table by what the hub missed."""
    arcs = [arc for arc in job.required if arc not in network.arcs]
    if not arcs:
        return network
    rng = np.random.default_rng(job.seed)
    rows = rng.permutation(len(job.smoothed.codes))[:_ROWS]
    flags = {
        name: np.eye(len(job.states[name]))[job.smoothed.codes[rows, index]]
        for index, name in enumerate(job.features)
    }
    flags[OUTCOME] = job.smoothed.outcome[rows]
    codes = {name: job.smoothed.codes[rows, index] for index, name in enumerate(job.features)}
    doubt = _DOUBT_ROWS * max(len(rows) / len(job.real.codes), 1)
    parents, tables = dict(network.parents), dict(network.tables)
    for child in dict.fromkeys(child for _, child in arcs):
        expected = _expected(network, codes, child)
        for parent in (parent for parent, other in arcs if other == child):
            ratio = (flags[parent].T @ flags[child] + doubt) / (flags[parent].T @ expected + doubt)
            expected = _normalised(expected * (flags[parent] @ ratio))
            tables[child] = _normalised(tables[child][..., None, :] * ratio)
            parents[child] = (*parents[child], parent)
    return Network(network.states, parents, tables)


def _expected(network: Network, codes: dict[str, Ints], child: str) -> Floats:
    """What the network makes of one node in each row, from all the other features."""
    likelihoods = np.ones((len(next(iter(codes.values()))), network.width))
    for name, states in codes.items():
        if name != child:
            likelihoods[:, network.slices[name]] = np.eye(len(network.states[name]))[states]
    return network.propagate(likelihoods, child)[0][:, network.slices[child]]


def _normalised(table: Floats) -> Floats:
    shares: Floats = table / table.sum(axis=-1, keepdims=True)
    return shares
