"""Where each node and arc of a network is drawn, and how strong each arc is."""

from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np

from prospex import OUTCOME, Network
from prospex.plugin import Arc, Floats, Ints

NODE_WIDTH, NODE_HEIGHT = 164, 62
_COLUMN, _ROW, _MARGIN = 214, 74, 8
_SAMPLES = 2_000


@dataclass(frozen=True)
class Layout:
    """Top-left corners and sizes in pixels, with y running down. Arrows run left to right."""

    corners: dict[str, tuple[float, float]]
    width: int
    height: int


def arc_strengths(network: Network) -> dict[Arc, float]:
    """How far, on average, a child's distribution moves when one parent is drawn afresh."""
    rng = np.random.default_rng(0)
    drawn: dict[str, Ints] = {}
    strengths = {}
    for name in TopologicalSorter(network.parents).static_order():
        table, parents = network.tables[name], network.parents[name]
        given = [drawn[parent] for parent in parents]
        shares = np.broadcast_to(table[tuple(given)], (_SAMPLES, table.shape[-1]))
        drawn[name] = (shares.cumsum(axis=1)[:, :-1] < rng.random((_SAMPLES, 1))).sum(axis=1)
        for place, parent in enumerate(parents):
            swapped = [*given[:place], rng.permutation(given[place]), *given[place + 1 :]]
            strengths[parent, name] = float(abs(table[tuple(swapped)] - shares).sum(1).mean() / 2)
    return strengths


def lay_out(network: Network) -> Layout:
    """Layers by the longest path from a root, each ordered to keep crossings few."""
    from fast_sugiyama import from_edges

    depth: dict[str, int] = {}
    for name in TopologicalSorter(network.parents).static_order():
        depth[name] = max((depth[parent] + 1 for parent in network.parents[name]), default=0)
    # Only arcs between neighbouring layers steer the order; a hub's long arcs would swamp it.
    short = [(a, b) for a, b in network.arcs if depth[b] == depth[a] + 1]
    across: dict[str, float] = {}
    for positions, *_ in from_edges(short) if short else []:
        offset = max(across.values(), default=0) + 1
        across |= {node: offset + x for node, (x, _) in positions if isinstance(node, str)}
    layers: list[list[str]] = [[] for _ in range(max(depth.values()) + 1)]
    for name in sorted(across, key=lambda name: (name != OUTCOME, across[name])):
        layers[depth[name]].append(name)
    rows = _rows(network, layers)
    corners: dict[str, tuple[float, float]] = {
        name: (_MARGIN + depth[name] * _COLUMN, rows[name] * _ROW) for name in rows
    }
    columns = max(len(layers), 3)
    below = max(rows.values(), default=-1.3) + 1.3
    for place, name in enumerate(name for name in network.states if name not in rows):
        corners[name] = (_MARGIN + place % columns * _COLUMN, (below + place // columns) * _ROW)
    corners = {name: (x, y + _MARGIN) for name, (x, y) in corners.items()}
    right, bottom = np.max(list(corners.values()), axis=0)
    return Layout(corners, int(right) + NODE_WIDTH + _MARGIN, int(bottom) + NODE_HEIGHT + _MARGIN)


def _rows(network: Network, layers: list[list[str]]) -> dict[str, float]:
    """Each node sits as near to its parents as the others in its layer allow."""
    rows: dict[str, float] = {}
    tallest = max(map(len, layers))
    for before, layer in zip([[], *layers], layers, strict=False):
        near = {name: [rows[p] for p in network.parents[name] if p in before] for name in layer}
        wishes = {
            name: np.mean(found) if found else (tallest - 1) / 2 for name, found in near.items()
        }
        free = 0.0
        for place, name in enumerate(sorted(layer, key=wishes.__getitem__)):
            alike = sum(wish == wishes[name] for wish in wishes.values())
            rows[name] = min(
                max(float(wishes[name]) - (alike - 1) / 2, free), tallest - len(layer) + place
            )
            free = rows[name] + 1
    return rows


def curve(start: tuple[float, float], end: tuple[float, float]) -> Floats:
    """Points of a smooth arrow from one node's right side to another's left, with its head."""
    (x0, y0), (x1, y1) = (start[0] + NODE_WIDTH, start[1]), end
    along = np.linspace(0, 1, 17)
    xs = x0 + (x1 - 9 - x0) * along
    ys = y0 + (y1 - y0) * along**2 * (3 - 2 * along) + NODE_HEIGHT / 2
    tip = np.array([x1 - 1, ys[-1]])
    head = tip + np.array([(0, 0), (-7, -4), (0, 0), (-7, 4)])
    return np.vstack([np.column_stack([xs, ys]), head])
