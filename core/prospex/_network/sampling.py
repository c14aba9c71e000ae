"""Cases drawn from a network, given some evidence."""

from graphlib import TopologicalSorter

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._network.network import Network

_TINY = 1e-300


def draw_cases(
    network: Network, likelihood: Floats, count: int, rng: np.random.Generator
) -> dict[str, Ints]:
    """Each variable's state in some cases, by likelihood weighting and then resampling.

    Roots are drawn from their exact posterior, which keeps the weights even.
    """
    posterior = network.propagate(likelihood[None])[0][0]
    drawn: dict[str, Ints] = {}
    log_weights = np.zeros(2 * count)
    for name in TopologicalSorter(network.parents).static_order():
        span, parents = network.slices[name], network.parents[name]
        table, draws = network.tables[name], rng.random(2 * count)
        if not parents:
            edges = posterior[span].cumsum()
            states = drawn[name] = edges[:-1].searchsorted(draws * edges[-1], "right")
            ratios = table * likelihood[span] / np.maximum(posterior[span], _TINY)
            log_weights += np.log(np.maximum(ratios, _TINY))[states]
            continue
        lines = drawn[parents[0]]
        for parent, size in zip(parents[1:], table.shape[1:], strict=False):
            lines = lines * size + drawn[parent]
        # By state and line. The last row is the chance of the evidence.
        edges = table.reshape(-1, table.shape[-1]).T * likelihood[span, None]
        for state in range(1, len(edges)):
            edges[state] += edges[state - 1]
        edges = edges.take(lines, axis=1)
        drawn[name] = np.add.reduce(edges[:-1] <= draws * edges[-1], axis=0)
        if (likelihood[span] != 1).any():
            log_weights += np.log(np.maximum(edges[-1], _TINY))
    # Systematic resampling adds less noise than independent draws would. With even weights, a
    # half step would fall on a boundary, where rounding would choose.
    cumulative = np.exp(log_weights - log_weights.max()).cumsum()
    chosen = cumulative.searchsorted((np.arange(count) + 0.25) / count * cumulative[-1])
    return {name: states[chosen] for name, states in drawn.items()}
