"""Plausible new rows, each mixed cell by cell from a real row and a near neighbour."""

import numpy as np
import pandas as pd

from prospex._build.table import Table
from prospex._types import Array, Ints

_NEIGHBOURS = 7
_BLOCK = 3_000  # neighbours are sought among this many rows, which keeps the time linear
_LEVELS = 20


def _positions(table: Table, rows: Ints) -> Array:
    """Points whose distances weigh every column alike, whatever its scale or outliers."""
    parts = []
    for column in table.columns:
        values = column.values[rows]
        missing = np.isnan(values)
        if column.kind == "category":
            common = pd.Series(values).value_counts().index[:_LEVELS].to_numpy()
            parts.append(values[:, None] == common)
        else:
            ranks = pd.Series(values).rank(pct=True).fillna(0.5).to_numpy()
            parts.append(ranks[:, None] * 12**0.5)
        if missing.any():
            parts.append(missing[:, None])
    return np.hstack(parts, dtype=np.float32)


def _neighbours(table: Table, rows: Ints) -> Ints:
    count = min(_NEIGHBOURS, len(rows) - 1)
    found = []
    for block in np.array_split(rows, -(-len(rows) // _BLOCK)):
        points = _positions(table, block)
        distances = (points**2).sum(axis=1) - 2 * points @ points.T
        np.fill_diagonal(distances, np.inf)
        found.append(block[np.sort(np.argpartition(distances, count - 1)[:, :count])])
    return np.concatenate(found)


def made_up_rows(table: Table, among: Ints, anchors: int, count: int) -> Ints:
    """A recipe for rows near the first `anchors` of some real rows, using cells of those only."""
    if count <= 0:
        return table.recipe(among[:0])
    rng, neighbours = table.rng, _neighbours(table, among)
    chosen = np.arange(count) % anchors
    partners = neighbours[chosen, rng.integers(neighbours.shape[1], size=count)]
    recipe = table.recipe(among[chosen])
    for column in range(len(table.columns)):
        recipe[:, column] = np.where(rng.random(count) < 0.5, partners, recipe[:, column])
    return recipe
