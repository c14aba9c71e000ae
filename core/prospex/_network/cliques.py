"""Triangulate the moral graph by greedy elimination, and join its cliques into a tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heapify, heappop, heappush
from math import prod
from random import Random

from prospex._network.forest import forest_cliques

Neighbours = list[set[int]]
Cost = Callable[[int, Neighbours, Sequence[int]], tuple[float, int]]

# Below this size a better elimination order saves less than finding it costs.
_SMALL_TREE_CELLS = 20_000
_RESTARTS = 12  # perturbed runs; each costs one more elimination, so they are few
_PERTURBATION = 0.3  # sigma of a lognormal factor: it reorders close costs and leaves the rest
_HOPELESS = 4  # times the limit; restarts are not expected to shrink a tree that much


@dataclass(frozen=True)
class CliqueTree:
    """Cliques of variable numbers. A child comes before its parent; a root's parent is -1."""

    cliques: list[frozenset[int]]
    parents: list[int]
    cells: int


def _weight(node: int, graph: Neighbours, sizes: Sequence[int]) -> int:
    """The cells of the clique that eliminating a node would make."""
    return sizes[node] * prod(sizes[other] for other in graph[node])


def _min_fill(node: int, graph: Neighbours, sizes: Sequence[int]) -> tuple[int, int]:
    """Twice the number of fill-in edges, and the clique's weight to break ties."""
    neighbours = graph[node]
    return sum(len(neighbours - graph[other]) - 1 for other in neighbours), _weight(
        node, graph, sizes
    )


def _weighted_min_fill(node: int, graph: Neighbours, sizes: Sequence[int]) -> tuple[int, int]:
    """Like `_min_fill`, with each edge weighted by the product of its ends' state counts."""
    neighbours = graph[node]
    fill = sum(sizes[a] * sizes[b] for a in neighbours for b in neighbours - graph[a] if a != b)
    return fill, _weight(node, graph, sizes)


def _min_weight(node: int, graph: Neighbours, sizes: Sequence[int]) -> tuple[int, int]:
    return _weight(node, graph, sizes), 0


def _perturbed(heuristic: Cost, seed: int, nodes: int) -> Cost:
    """A heuristic times a random factor for each node, to try other elimination orders."""
    rng = Random(seed)
    bias = [rng.lognormvariate(0, _PERTURBATION) for _ in range(nodes)]

    def cost(node: int, graph: Neighbours, sizes: Sequence[int]) -> tuple[float, int]:
        first, second = heuristic(node, graph, sizes)
        return first * bias[node], second

    return cost


def _eliminate(
    graph: Neighbours, sizes: Sequence[int], cost: Cost, limit: int
) -> dict[int, frozenset[int]]:
    """Each variable's clique in elimination order, cut short after one that passes the limit."""
    costs = [cost(node, graph, sizes) for node in range(len(graph))]
    queue = [(value, node) for node, value in enumerate(costs)]
    heapify(queue)
    cliques: dict[int, frozenset[int]] = {}
    while queue:
        value, node = heappop(queue)
        if node in cliques or value != costs[node]:
            continue
        neighbours = graph[node]
        cliques[node] = frozenset(neighbours | {node})
        if _weight(node, graph, sizes) > limit:
            break
        stale = set(neighbours)
        for other in neighbours:
            graph[other].remove(node)
            for added in neighbours - graph[other] - {other}:
                stale |= graph[other] & graph[added]
                graph[other].add(added)
        for other in stale - {node}:
            costs[other] = cost(other, graph, sizes)
            heappush(queue, (costs[other], other))
    return cliques


def _join(eliminated: dict[int, frozenset[int]], sizes: Sequence[int]) -> CliqueTree:
    position = {node: index for index, node in enumerate(eliminated)}
    cliques = list(eliminated.values())
    parents = [
        min((position[other] for other in clique - {node} if other in position), default=-1)
        for node, clique in eliminated.items()
    ]
    children: list[list[int]] = [[] for _ in cliques]
    kept = dict.fromkeys(range(len(cliques)))
    for index, parent in enumerate(parents):
        # A clique inside its only child is redundant. With several children it is worth
        # keeping, as the small place where their messages meet.
        if len(children[index]) == 1 and cliques[index] <= cliques[only := children[index][0]]:
            cliques[index], children[index] = cliques[only], children[only]
            del kept[only]
        if parent >= 0:
            children[parent].append(index)
    number = {old: new for new, old in enumerate(kept)}
    parent_of = {child: number[index] for index in kept for child in children[index]}
    return CliqueTree(
        cliques=[cliques[index] for index in kept],
        parents=[parent_of.get(index, -1) for index in kept],
        cells=sum(prod(sizes[node] for node in cliques[index]) for index in kept),
    )


@lru_cache(maxsize=8)  # a build checks and then asks several networks of one structure
def clique_tree(
    sizes: tuple[int, ...], families: tuple[tuple[int, ...], ...], limit: int
) -> CliqueTree:
    """The smallest tree that the heuristics find. One over `limit` cells may be incomplete."""
    if cliques := forest_cliques(families):  # a search would take minutes on thousands of nodes
        return _join(cliques, sizes)
    moral: Neighbours = [set() for _ in sizes]
    for family in families:
        for node in family:
            moral[node].update(other for other in family if other != node)
    trees = []
    heuristics: list[Cost] = [_min_fill, _weighted_min_fill, _min_weight]
    heuristics += [_perturbed(heuristics[seed % 2], seed, len(sizes)) for seed in range(_RESTARTS)]
    for cost in heuristics:
        graph = [set(neighbours) for neighbours in moral]
        trees.append(_join(_eliminate(graph, sizes, cost, limit), sizes))
        best = min(tree.cells for tree in trees)
        if best <= _SMALL_TREE_CELLS or (len(trees) >= 3 and best > _HOPELESS * limit):
            break
    return min(trees, key=lambda tree: tree.cells)
