"""The validation rows during a build, and new rows put together from their cells."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from prospex._base.types import Flags, Floats, Ints
from prospex._build.common.columns import Column
from prospex._response.ties import Formula, Tie
from prospex._variables.ranges import decimals_of

_HELD_OUT_SHARE = 0.2  # the usual split
_MOST_HELD_OUT = 1_500  # which measures a share to about a point


@dataclass(frozen=True)
class Link:
    """A tie among a table's columns. A curve has no values yet."""

    tie: Tie
    is_strict: bool = True
    """Whether every row that a model is sent keeps to it. A copy, or a town's region, is changed
    alone to measure its effect, as nothing else can tell which of the two the model reads."""
    is_transform: bool = False
    """Whether it is only another scale for one number, such as its square."""

    @property
    def is_worked_out(self) -> bool:
        """Whether its first column is never changed alone."""
        return self.is_strict and (self.is_transform or isinstance(self.tie, Formula))


@dataclass(frozen=True)
class Table:
    """The rows in random order, so that any first few are a fair sample.

    `source_rows` describe real or synthetic rows by where their cells come from: for each usable
    column, the row that lends the cell, and last the row that lends every other cell.
    """

    frame: pd.DataFrame
    columns: list[Column]
    order: Ints
    """Where each row was in the caller's table."""
    entropy: tuple[int, int]
    """The spec's seed and a digest of the data, so that no draw can be repeated without both."""
    held_out: int = 0
    """How many of the first rows fidelity is measured on. They are whole people."""
    weights: Floats | None = None
    """With mean 1."""
    persons: Ints | None = None
    """Whose row each is, if a person can have several here."""
    links: tuple[Link, ...] = ()
    """The ties among its columns, with sources first."""

    @classmethod
    def shuffled(cls, frame: pd.DataFrame, columns: list[Column], seed: int) -> Table:
        """Without the data, the order cannot be worked out."""
        digest = blake2b(digest_size=8)
        for column in sorted(columns, key=lambda column: column.name):
            # Ranks, so that the last digit of a float, which readers differ on, does not matter.
            digest.update(np.argsort(column.values[:1000], kind="stable").astype("<i4").tobytes())
        entropy = seed, int.from_bytes(digest.digest())
        order = np.random.default_rng(entropy).permutation(len(frame))
        return cls(frame, columns, np.arange(len(frame)), entropy).take(order)

    def take(self, rows: Ints) -> Table:
        """Some of the rows, with the usual number held out."""
        return replace(
            self,
            columns=[replace(column, values=column.values[rows]) for column in self.columns],
            order=self.order[rows],
            held_out=min(int(len(rows) * _HELD_OUT_SHARE), _MOST_HELD_OUT),
            weights=None if self.weights is None else self.weights[rows],
            persons=None if self.persons is None else self.persons[rows],
        )

    def __len__(self) -> int:
        return len(self.order)

    def stream(self, stage: str) -> np.random.Generator:
        """A stage's own random numbers, which no change to another stage can shift."""
        return np.random.default_rng([*self.entropy, *stage.encode()])

    @cached_property
    def _place_of(self) -> dict[str, int]:
        return {column.name: index for index, column in enumerate(self.columns)}

    def places(self, names: Sequence[str]) -> list[int]:
        """Of some columns."""
        return [self._place_of[name] for name in names]

    def reaching(self, inputs: Collection[str]) -> set[str]:
        """The columns whose change reaches a model that is sent some of the frame's."""
        sent = set(inputs)
        names = {column.name for column in self.columns if sent & {column.name, *column.parts}}
        for link in self.links[::-1]:
            if link.is_strict and link.tie.columns[0] in names and link.tie.kind != "flags":
                names |= {*link.tie.columns}
        return names

    def real_rows(self, rows: Ints) -> Ints:
        """The `source_rows` of real rows."""
        return np.repeat(rows.astype(np.int32)[None, :], len(self.columns) + 1, axis=0).T

    def values(self, source_rows: Ints) -> Floats:
        """Rows as numbers."""
        values = np.empty((len(source_rows), len(self.columns)), order="F")
        for place, column in enumerate(self.columns):
            values[:, place] = column.values[source_rows[:, place]]
        return values

    def is_mixed(self, link: Link, source_rows: Ints) -> Flags:
        """The rows whose sources come from more than one real row."""
        lenders = source_rows[:, self.places(link.tie.columns[1:])]
        mixed: Flags = (lenders != lenders[:, :1]).any(axis=1)
        return mixed

    def worked_out(self, link: Link, source_rows: Ints) -> Floats:
        """A formula's values, rounded as its column is."""
        assert isinstance(link.tie, Formula)
        first, *sources = self.places(link.tie.columns)
        values = link.tie.work_out([self._exact_values(own, source_rows) for own in sources], {})
        return values.round(decimals_of(self.columns[first].values[:1_000])) + 0.0

    def _exact_values(self, place: int, source_rows: Ints) -> Floats:
        """A column's values in some rows. Its lender only has the nearest to a formula's."""
        column = self.columns[place]
        values: Floats = column.values[source_rows[:, place]]
        for link in self.links:
            is_own = link.tie.columns[0] == column.name and isinstance(link.tie, Formula)
            if is_own and (mixed := self.is_mixed(link, source_rows)).any():
                values = np.where(mixed, self.worked_out(link, source_rows), values)
        return values

    def cells(self, source_rows: Ints, names: Sequence[str]) -> pd.DataFrame:
        """Rows as a model knows them: with the caller's own cells and dtypes."""
        number = {n: index for index, c in enumerate(self.columns) for n in (c.name, *c.parts)}
        index, taken = pd.RangeIndex(len(source_rows)), dict[str, Any]()
        for name in names:
            own = self.frame[name]
            cells = own.array.take(self.order.take(source_rows[:, number.get(name, -1)]))
            taken[name] = pd.Series(cells, index, own.dtype, copy=False)
        for link in self.links:
            name = link.tie.columns[0]
            if name in taken and link.is_worked_out and taken[name].dtype.kind in "iuf":
                exact = self._exact_values(number[name], source_rows)
                mixed = self.is_mixed(link, source_rows)
                taken[name] = _with_numbers(taken[name], exact, mixed & np.isfinite(exact))
        return pd.DataFrame(taken)


def _with_numbers(cells: pd.Series, numbers: Floats, rows: Flags) -> pd.Series:
    """Some cells replaced, in the same type."""
    own: Any = getattr(cells.dtype, "numpy_dtype", cells.dtype)
    new = numbers[rows]
    if own.kind != "f":
        new = new.round().clip(np.iinfo(own).min, np.iinfo(own).max)
    cells = cells.copy()
    cells.iloc[np.flatnonzero(rows)] = new.astype(own)
    return cells
