"""Checks on a graph alone, made before any table exists."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from math import prod

from prospex._base.errors import ProspexError, listing, unknown
from prospex._base.types import Arc
from prospex._network.cliques import CliqueTree, clique_tree

MAX_CELLS = 250_000_000  # 2 GB of tables, and as much again for each thread that queries
MAX_EXPLAINER_CELLS = 5_000_000  # beyond this, a click would keep a person waiting
MAX_CLIQUE_NODES = 32  # a clique has an axis for each node, and parts of NumPy stop at 32 axes


def parents_of(nodes: Iterable[str], arcs: Iterable[Arc]) -> dict[str, tuple[str, ...]]:
    """Each node's parents. Refuses unknown names and cycles."""
    parents: dict[str, dict[str, None]] = {node: {} for node in nodes}
    for parent, child in arcs:
        for name in (parent, child):
            if name not in parents:
                raise unknown("node", name, parents)
        parents[child][parent] = None
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        raise ProspexError(f"The arcs form a cycle: {' -> '.join(error.args[1])}.") from None
    return {node: tuple(parents[node]) for node in parents}


def families_of(parents: Mapping[str, Sequence[str]]) -> list[list[int]]:
    """Each node's parents and then itself, as positions in `parents`."""
    number = {name: index for index, name in enumerate(parents)}
    return [[number[member] for member in (*parents[name], name)] for name in parents]


def plan_inference(
    sizes: Mapping[str, int], parents: Mapping[str, Sequence[str]], limit: int = MAX_EXPLAINER_CELLS
) -> CliqueTree:
    """The clique tree of a graph, or a refusal if exact inference would not fit in memory."""
    names = list(parents)
    counts = [sizes[name] for name in names]
    tree = clique_tree(tuple(counts), tuple(map(tuple, families_of(parents))), limit)
    if tree.cells > limit or max(map(len, tree.cliques)) > MAX_CLIQUE_NODES:
        worst = max(tree.cliques, key=lambda clique: prod(counts[node] for node in clique))
        raise ProspexError(
            f"The network is too dense: exact inference needs at least {tree.cells:,} table "
            f"cells, and the memory limit is {limit:,} cells, with {MAX_CLIQUE_NODES} nodes "
            f"in one table. The largest table joins {listing(names[n] for n in sorted(worst))}. "
            "Use fewer arcs, parents or states there."
        )
    return tree
