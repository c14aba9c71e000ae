"""Cutset conditioning, for a network that is a forest once one root is known.

The default learner's networks are such, with the latent class as that root. No clique is ever
written out, so this is several times as quick as the junction tree.
"""

import threading
from collections import Counter
from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

import numpy as np

from prospex._base.types import Flags, Floats
from prospex._network import forest_kernels as kernels

_Memory = tuple[Flags, Floats, Floats, Floats, Floats]


class Baselines(NamedTuple):
    """The collect pass's results for some lines of evidence, which are the first axis."""

    own: Floats
    inverse_messages: Floats
    logs: Floats


def cutset_of(families: Sequence[Sequence[int]]) -> int | None:
    """The root with most children, if no node has two parents besides it."""
    children = Counter(parent for family in families for parent in family[:-1])
    root = max((f[0] for f in families if len(f) == 1), key=children.__getitem__)
    return root if all(len({*f} - {root}) <= 2 for f in families) else None


def _without(
    cutset: int, families: Sequence[Sequence[int]]
) -> tuple[dict[int, list[int]], set[int]]:
    """Each other node's parent, if any, with parents first; and the nodes that need lanes."""
    parents = {f[-1]: [p for p in f[:-1] if p != cutset] for f in families if f[-1] != cutset}
    order = list(TopologicalSorter(parents).static_order())
    # What lies above a child of the cutset depends on it too, once that child is observed.
    dependent = {family[-1] for family in families if cutset in family}
    for node in reversed(order):
        dependent.update(parents[node] if node in dependent else ())
    return {node: parents[node] for node in order}, dependent


def forest_cliques(families: Sequence[Sequence[int]]) -> dict[int, frozenset[int]] | None:
    """Each variable's clique, when leaves are eliminated first and the cutset last."""
    if (cutset := cutset_of(families)) is None:
        return None
    parents, dependent = _without(cutset, families)
    return {
        node: frozenset([node, *own, *[cutset] * (node in dependent)])
        for node, own in reversed(parents.items())
    } | {cutset: frozenset([cutset])}


class Forest:
    """Read-only once made, but for working memory that each thread owns.

    Its methods give `None` for evidence that is impossible, or whose sums might underflow.
    """

    def __init__(
        self, cutset: int, families: Sequence[Sequence[int]], tables: Sequence[Floats]
    ) -> None:
        sizes = [table.shape[-1] for table in tables]
        columns = [0, *np.cumsum(sizes).tolist()]
        parents, dependent = _without(cutset, families)
        number, rows, flat = {node: n for n, node in enumerate(parents)}, [], [np.zeros(0)]
        cells = states = messages = 0
        children = Counter(parent for own in parents.values() for parent in own)
        for node in parents:
            lanes, table = sizes[cutset] if node in dependent else 1, tables[node]
            if cutset in families[node]:
                flat.append(np.moveaxis(table, [-1, families[node].index(cutset)], [0, -1]).ravel())
            else:
                flat.append(table.T.repeat(lanes))
            (parent,) = parents[node] or [node]
            above = sizes[parent] if parents[node] else 1
            places = columns[node], cells, states, messages
            rows.append((number[parent], sizes[node], above, lanes, *places, children[node]))
            cells, states = cells + len(flat[-1]), states + sizes[node] * lanes
            messages += above * lanes
        self._given = (
            np.array(rows, np.uint64).reshape(-1, 9),
            np.hstack(flat),
            columns[cutset],
        )
        self._no_evidence = Baselines(
            np.ones((1, states)), np.ones((1, messages)), np.log(tables[cutset])[None]
        )
        self._threads = threading.local()

    @classmethod
    def of(cls, families: Sequence[Sequence[int]], tables: Sequence[Floats]) -> Forest | None:
        """If the network is one, and calls nothing impossible."""
        cutset = cutset_of(families)
        if cutset is None or min(table.min() for table in tables) < kernels.LEAST_ENTRY:
            return None
        return cls(cutset, families, tables)

    def _memory(self) -> _Memory:
        if not hasattr(self._threads, "memory"):
            states, messages, lanes = (part.size for part in self._no_evidence)
            stale = np.empty(len(self._given[0]), np.bool_)
            arrays = np.empty((2, states)), np.empty(messages), np.empty((2, lanes + 1))
            self._threads.memory = stale, *arrays, np.empty(messages)
        memory: _Memory = self._threads.memory
        return memory

    def baselines(self, lines: Floats) -> Baselines | None:
        """For evidence that many later cases will share."""
        found = Baselines(*(np.empty((len(lines), part.size)) for part in self._no_evidence))
        stale, own, messages, by_lane, _ = self._memory()
        nodes = self._given[0].astype(int)
        for line, likelihood in enumerate(lines):
            own[0] = 1.0
            if self.propagate(likelihood[None], marginals=False) is None:
                return None
            is_stale = stale.repeat(nodes[:, kernels.PARENT_SIZE] * nodes[:, kernels.LANES])
            # No message is sent to a state that is ruled out.
            found.inverse_messages[line] = ~is_stale
            np.divide(1, messages, found.inverse_messages[line], where=is_stale & (messages > 0))
            found.own[line], found.logs[line] = own[0], by_lane[0, :-1]
        return found

    def propagate(
        self, likelihoods: Floats, baselines: Baselines | None = None, *, marginals: bool = True
    ) -> tuple[Floats, Floats] | None:
        """Any marginals, and the log probabilities, by case and baseline."""
        baselines, (cases, width) = baselines or self._no_evidence, likelihoods.shape
        lines = len(baselines.logs)
        found = np.empty((cases * marginals, lines, width)), np.empty((cases, lines))
        given: Any = *self._given, *baselines, *self._memory(), likelihoods, *found
        return found if kernels.propagate(*given) else None
