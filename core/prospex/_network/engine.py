"""Exact inference, by the quickest method that suits a network."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from prospex._base.types import Flags, Floats
from prospex._network.forest import Forest
from prospex._network.graph import MAX_CELLS, families_of, plan_inference
from prospex._network.junction import JunctionTree


class Engine:
    """The junction tree answers whatever the forest cannot."""

    def __init__(self, parents: Mapping[str, Sequence[str]], tables: Mapping[str, Floats]) -> None:
        self._parents, self._tables = parents, tables
        self._families = families_of(parents)
        self.forest = Forest.of(self._families, list(tables.values()))
        self._paths: dict[str, Flags] = {}

    @cached_property
    def _junction_tree(self) -> JunctionTree:
        sizes = {name: table.shape[-1] for name, table in self._tables.items()}
        tree = plan_inference(sizes, self._parents, MAX_CELLS)
        return JunctionTree(tree, list(sizes.values()), self._families, list(self._tables.values()))

    def propagate(self, likelihoods: Floats, only: str | None = None) -> tuple[Floats, Floats]:
        """See `Network.propagate`."""
        if self.forest and (found := self.forest.propagate(likelihoods)):
            return found[0][:, 0], found[1][:, 0]
        if only is None:
            return self._junction_tree.propagate(likelihoods)
        if only not in self._paths:
            self._paths[only] = self._junction_tree.path_to(list(self._parents).index(only))
        return self._junction_tree.propagate(likelihoods, self._paths[only])

    def log_probabilities(self, likelihoods: Floats) -> Floats:
        """Of each case, by the junction tree's collect pass alone."""
        return self._junction_tree.propagate(likelihoods, self._junction_tree.nowhere)[1]


class Scenarios:
    """A network under each of some fixed lines of likelihoods, to which cases add their own."""

    def __init__(self, engine: Engine, lines: Floats) -> None:
        self._engine, self.lines, self._forest = engine, lines, engine.forest
        self._baselines = self._forest.baselines(lines) if self._forest else None

    def _in_forest(self, likelihoods: Floats, *, marginals: bool) -> tuple[Floats, Floats] | None:
        if not (self._forest and self._baselines):
            return None
        return self._forest.propagate(likelihoods, self._baselines, marginals=marginals)

    def log_probabilities(self, likelihoods: Floats) -> Floats:
        """By case and line."""
        if found := self._in_forest(likelihoods, marginals=False):
            return found[1]
        every = (likelihoods[:, None] * self.lines).reshape(-1, self.lines.shape[1])
        return self._engine.log_probabilities(every).reshape(len(likelihoods), -1)

    def propagate(self, likelihood: Floats) -> tuple[Floats, Floats]:
        """One case's marginals and log probability, by line. It has a first axis of one."""
        if found := self._in_forest(likelihood, marginals=True):
            return found[0][0], found[1][0]
        return self._engine.propagate(likelihood * self.lines)
