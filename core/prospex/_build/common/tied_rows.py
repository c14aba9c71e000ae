"""Keeps tied columns together in made-up rows."""

from collections.abc import Sequence

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._build.common.table import Table
from prospex._response.ties import Curve, Formula


def mended(table: Table, source_rows: Ints, *, strict_only: bool, free: int | None = None) -> Ints:
    """Brings derived columns into line with their sources, in place, but for a `free` column."""
    links = [link for link in table.links if link.is_strict or not strict_only]
    for link in links:
        first, *sources = places = table.places(link.tie.columns)
        if not isinstance(link.tie, Formula | Curve):  # nothing is known but that they go together
            source_rows[:, places] = source_rows[:, [free if free in places else places[-1]]]
        elif len(sources) == 1 and first != free:
            source_rows[:, first] = source_rows[:, sources[0]]
        elif len(sources) > 1:
            values, own = table.worked_out(link, source_rows), table.columns[first].values
            rows = np.flatnonzero(table.is_mixed(link, source_rows))
            # Such as a division by zero, or shares that add up to over 100.
            impossible = np.isinf(values[rows]) | ((values[rows] < 0) & ~(own < 0).any())
            impossible |= np.isnan(values[rows]) & ~np.isnan(own).any()
            source_rows[rows[impossible, None], sources] = source_rows[rows[impossible], -1:]
            source_rows[:, first] = source_rows[:, sources[0]]
            source_rows[rows[~impossible], first] = _nearest(own, values[rows[~impossible]])
    return source_rows


def with_changed(table: Table, source_rows: Ints, column: int, lenders: Ints) -> Ints:
    """Some rows with one column's cells from other rows, and with what must change with it."""
    return with_all_changed(table, source_rows, [column], lenders)


def with_all_changed(
    table: Table, source_rows: Ints, columns: Sequence[int], lenders: Ints
) -> Ints:
    """The same for several columns at once."""
    rows = source_rows.copy(order="F")
    for column in columns:
        values = table.columns[column].values
        differs = values[lenders] != values[rows[:, column]]
        rows[differs, column] = lenders[differs]
        mended(table, rows, strict_only=True, free=column)
    return rows


def _nearest(values: Floats, wanted: Floats) -> Ints:
    """For each wanted value, a row that has about that, or none."""
    order, known = values.argsort(kind="stable"), int((~np.isnan(values)).sum())
    middles = values[order[: known - 1]] / 2 + values[order[1:known]] / 2
    return order.take(np.where(np.isnan(wanted), -1, middles.searchsorted(wanted)))
