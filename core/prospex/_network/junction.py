"""Lay a clique tree out as the flat arrays that the kernels read."""

import threading
from collections.abc import Sequence
from math import prod

import numpy as np

from prospex._base.types import Array, Flags, Floats
from prospex._network import kernels
from prospex._network.cliques import CliqueTree

_LONG_RUN = 8  # from this length on, a plain loop beats looking each offset up
_BLOCK = 64  # cells; blocks this long spread the cost of a look-up, and keep the index small


class _Links:
    """Collects the rows of the link table, and the index arrays that they point into."""

    def __init__(self, sizes: Sequence[int], axes: list[list[int]], starts: list[int]) -> None:
        self.sizes, self.axes, self.starts = sizes, axes, starts
        self.rows: list[tuple[int, ...]] = []
        self.index: list[Array] = []
        self.used = 0

    def _positions(self, axes: list[int], strides: dict[int, int]) -> tuple[int, int]:
        positions = np.zeros(1, np.uint32)
        for axis in axes:
            steps = np.arange(self.sizes[axis], dtype=np.uint32) * strides.get(axis, 0)
            positions = np.add.outer(positions, steps).ravel()
        self.index.append(positions)
        self.used += len(positions)
        return self.used - len(positions), len(positions)

    def add(self, clique: int, kept: frozenset[int], small_start: int) -> int:
        """Link a clique to the table over `kept`, and give that table's size."""
        axes, strides, small_size = self.axes[clique], {}, 1
        for axis in reversed(axes):
            if axis in kept:
                strides[axis] = small_size
                small_size *= self.sizes[axis]
        split, length, last_kept = len(axes), 1, axes[-1] in kept
        while split and length < _BLOCK and (axes[split - 1] in kept) == last_kept:
            split -= 1
            length *= self.sizes[axes[split]]
        pattern = kernels.CONSECUTIVE if last_kept else kernels.CONSTANT
        if split and length < _LONG_RUN:
            pattern = kernels.SCATTERED
            while split and length < _BLOCK:
                split -= 1
                length *= self.sizes[axes[split]]
        places, blocks = self._positions(axes[:split], strides)
        offsets, _ = self._positions(axes[split:], strides)
        start = self.starts[clique]
        self.rows.append(
            (clique, start, blocks, length, places, offsets, pattern, small_start, small_size)
        )
        return small_size


class JunctionTree:
    """Exact inference. Read-only once made, but for working memory that each thread owns."""

    def __init__(
        self,
        tree: CliqueTree,
        sizes: Sequence[int],
        families: Sequence[Sequence[int]],
        tables: Sequence[Floats],
    ) -> None:
        # The variable with most states goes last, where it makes the longest plain loops.
        axes = [sorted(clique, key=lambda node: (sizes[node], node)) for clique in tree.cliques]
        cells = [prod(sizes[node] for node in clique) for clique in axes]
        starts = [0, *np.cumsum(cells).tolist()]
        holders: list[list[int]] = [[] for _ in sizes]
        for clique in sorted(range(len(axes)), key=cells.__getitem__):
            for node in axes[clique]:
                holders[node].append(clique)

        self._parents = np.array(tree.parents, np.int64)
        self._home_cliques = [cliques[0] for cliques in holders]
        self._link(tree, _Links(sizes, axes, starts))
        self._all_cliques = np.ones(len(axes), np.bool_)
        self.nowhere = ~self._all_cliques
        self._threads = threading.local()

        potentials = np.ones(tree.cells)
        for family, table in zip(families, tables, strict=True):
            home = next(c for c in holders[family[-1]] if tree.cliques[c].issuperset(family))
            order = np.argsort([axes[home].index(node) for node in family])
            broadcast_shape = [sizes[node] if node in family else 1 for node in axes[home]]
            target = potentials[starts[home] : starts[home + 1]]
            target.reshape([sizes[n] for n in axes[home]])[...] *= table.transpose(order).reshape(
                broadcast_shape
            )
        no_evidence, messages = np.ones(sum(sizes)), np.empty(self._separator_cells)
        kernels.collect_in_logs(
            potentials, self._parents, self._links, self._index, no_evidence, potentials, messages
        )
        self._tables = potentials
        self._least_entries = np.minimum.reduceat(
            np.where(potentials > 0, potentials, 1.0), starts[:-1]
        )

    def _link(self, tree: CliqueTree, links: _Links) -> None:
        separators = [
            clique & tree.cliques[parent] if parent >= 0 else frozenset()
            for clique, parent in zip(tree.cliques, tree.parents, strict=True)
        ]
        starts = [0]
        for clique, separator in enumerate(separators):
            starts.append(starts[-1] + links.add(clique, separator, starts[-1]))
        for clique, parent in enumerate(tree.parents):
            links.add(parent if parent >= 0 else clique, separators[clique], starts[clique])
        first_state = 0
        for node, home in enumerate(self._home_cliques):
            first_state += links.add(home, frozenset([node]), first_state)
        self._separator_cells = starts[-1]
        self._links = np.array(links.rows, np.uint64)
        self._index = np.concatenate(links.index)

    def path_to(self, node: int) -> Flags:
        """The cliques that the distribute pass must visit to reach one variable."""
        wanted = self.nowhere.copy()
        clique = self._home_cliques[node]
        while clique >= 0:
            wanted[clique] = True
            clique = self._parents[clique]
        return wanted

    def propagate(self, likelihoods: Floats, wanted: Flags | None = None) -> tuple[Floats, Floats]:
        """Marginals and the log probability of each row of evidence. Impossible rows hold zeros."""
        memory = getattr(self._threads, "memory", None)
        if memory is None:
            separators = np.empty((2, self._separator_cells))
            memory = self._threads.memory = (np.empty_like(self._tables), *separators)
        work, messages, scratch = memory
        marginals, log_probabilities = np.zeros(likelihoods.shape), np.empty(len(likelihoods))
        kernels.propagate(
            self._tables,
            self._least_entries,
            self._parents,
            self._links,
            self._index,
            self._all_cliques if wanted is None else wanted,
            likelihoods,
            work,
            messages,
            scratch,
            marginals,
            log_probabilities,
        )
        return marginals, log_probabilities
