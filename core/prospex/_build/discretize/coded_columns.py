"""A column over all the counted rows, in about a byte for each."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from prospex._base.types import Array, Floats, Ints
from prospex._build.common.binning import MAX_RANGES
from prospex._build.common.columns import Column, in_order


@dataclass(frozen=True)
class CodedColumn:
    """Each row's code, and what the codes stand for."""

    codes: Array
    key: Column
    """A value for each code: a level, a number, or a range's lower edge. Code 0 is no value."""
    ranged: bool
    extremes: Floats
    """Values that the states must allow for, such as the least, and NaN if any is missing."""


class ColumnCoder:
    """Codes a column batch by batch. Levels and a number's few values keep their identity."""

    def __init__(self, column: Column, edges: list[float] | None, dtype: Any) -> None:
        self.column, self._dtype = column, dtype
        few = column.kind == "number" and len(pd.unique(column.values)) <= MAX_RANGES + 1
        self._edges = None if few else edges
        self._codes: dict[Any, int] = {}
        self._parts: list[Array] = []
        self._extremes: list[float] = []

    def add(self, cells: pd.Series) -> None:
        """Take in the next rows."""
        if self.column.kind == "category":
            codes = self._numbered(*self.column.notation.levels(cells))
        else:
            numbers = self.column.numbers(cells)
            self._note_extremes(numbers)
            if self._edges is None:
                places, distinct = pd.factorize(numbers)
                codes = self._numbered(places, distinct.tolist())
            else:
                codes = (~np.isnan(numbers)).astype(np.uint8)
                for edge in self._edges:  # quicker than a binary search among so few
                    codes += numbers >= edge
        if not codes.all():
            self._extremes.append(np.nan)
        self._parts.append(codes)

    def _numbered(self, places: Ints, distinct: list[Any]) -> Array:
        codes = [self._codes.setdefault(value, len(self._codes) + 1) for value in distinct]
        return np.array([*codes, 0], np.min_scalar_type(len(self._codes)))[places]

    def _note_extremes(self, numbers: Floats) -> None:
        finite = numbers[np.isfinite(numbers)]
        if len(finite):
            self._extremes += [finite.min(), finite.max(), *finite[finite != np.floor(finite)][:1]]

    def finish(self, order: Ints | slice) -> CodedColumn:
        """The rows in some order. It gives up the batches, to free their memory."""
        codes, self._parts = np.concatenate(self._parts)[order], []
        levels, values = [], [*self._codes] if self._edges is None else [-np.inf, *self._edges]
        if self.column.kind == "category":
            levels = in_order([*self._codes], self._dtype)
            place = {level: index for index, level in enumerate(levels)}
            values = [place[level] for level in self._codes]
        key = replace(self.column, values=np.array([np.nan, *values]), levels=levels)
        return CodedColumn(codes, key, self._edges is not None, np.array(self._extremes))
