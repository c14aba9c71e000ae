"""Finds the columns that are worked out from others."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from prospex._base.sampling import some_of
from prospex._base.types import Flags, Floats
from prospex._build.common.binning import MAX_RANGES
from prospex._build.common.columns import Column
from prospex._build.common.table import Link
from prospex._build.common.words import mentions, words_of
from prospex._build.ingest.formulas import LEAST_ROWS, MOST_SOURCES, formula_for
from prospex._response.ties import Curve, Derived, Formula

_ROWS = 2_000  # an exact tie shows in far fewer
_SCREENED_ROWS = 200  # nearly every pair of columns fails on so few
_MOST_COLUMNS, _MOST_TERMS = 400, 120  # that are searched; the time grows with their square or cube
_LEAST_CLASHES = 12.0  # that chance would give among rows with the same source
_DERIVED = (
    r"ratio|per|\w*total\w*|tot|sum|bmi|dti|ltv|rate|pct|percent|share|index|net|\w*diff|avg|mean"
)
_DERIVED += r"|\w*sq|squared?|sqrt|cubed?|l(og|n)\w*|band|group|density|change|margin|to|over|x"


@np.errstate(over="ignore", invalid="ignore")  # numbers that overflow are tied to nothing
def find_ties(
    columns: Sequence[Column], stated: Sequence[Sequence[str]], shown: Collection[str] | None
) -> list[Link]:
    """Sources come before what is worked out from them, and are among the `shown` columns."""
    named = {name for tie in stated for name in tie}
    columns = [c for place, c in enumerate(columns) if place < _MOST_COLUMNS or c.name in named]
    if len(columns) < 2:
        return []
    search = _Search(columns)
    found = [
        search.formula_of(first, sources)
        or search.function_of(first, sources)
        or Link(Derived(columns=[first, *sources]))
        for first, *sources in stated
        if {first, *sources} <= {*search.table}
    ]
    taken = {link.tie.columns[0] for link in found}
    candidates = sorted(
        (column.name for column in columns[::-1] if column.name not in named),
        key=lambda name: (shown is not None and name in shown, -search.derivedness(name)),
    )
    # A function of one column must be known first, or it might be taken as a formula's source.
    for find in (search.function_of, search.formula_of):
        for name in (name for name in candidates if name not in taken):
            others = [
                n
                for n in search.table
                if n != name and n not in taken and (shown is None or n in shown)
            ]
            if link := find(name, others):
                found.append(link)
                taken.add(name)
    return found[::-1]


class _Search:
    def __init__(self, columns: Sequence[Column]) -> None:
        rows = some_of(len(columns[0].values), _ROWS)
        self.table = {
            c.name: np.where(np.isinf(c.values[rows]), np.nan, c.values[rows]) for c in columns
        }
        self._sizes = {
            name: len(np.unique(own[~np.isnan(own)])) for name, own in self.table.items()
        }
        self._numbers = [column.name for column in columns if column.kind != "category"]
        self._fine = {name for name in self._numbers if self._sizes[name] > MAX_RANGES}
        self._plain = {name: words_of(name).replace(" ", "") for name in self.table}
        first = np.column_stack([own[:_SCREENED_ROWS] for own in self.table.values()])
        self._places = {name: place for place, name in enumerate(self.table)}
        self._may_follow = {name: self._screen(first, name) for name in self.table}

    def _screen(self, rows: Floats, source: str) -> Flags:
        """The columns that are equal where a source is, and that wander little as it rises."""
        own = rows[:, self._places[source]]
        order = own.argsort()[: (~np.isnan(own)).sum()]
        steps = np.nan_to_num(np.diff(rows[order], axis=0))
        fits: Flags = ~steps[np.diff(own[order]) == 0].any(axis=0)
        if source in self._fine:
            fits &= (np.diff(np.sign(steps), axis=0) ** 2 == 4).sum(axis=0) <= MAX_RANGES
        return fits

    def is_named_after(self, name: str, source: str) -> bool:
        """As `log_income` is after `income`."""
        return (
            len(self._plain[source]) > 1
            and self._plain[source] in self._plain[name] != self._plain[source]
        )

    def derivedness(self, name: str) -> int:
        """Which of some tied columns is the derived one. Among equals it is the table's last."""
        values = self.table[name][~np.isnan(self.table[name])]
        is_named = mentions(name, _DERIVED) or re.search(r"[*/^]", name)
        is_after = any(self.is_named_after(name, other) for other in self.table)
        return 2 * is_after + 2 * bool(is_named) + bool((values != values.round(4)).any())

    def function_of(self, name: str, others: Sequence[str]) -> Link | None:
        """A tie to one column. The one with the fewest values is the nearest."""
        own, place = self.table[name], self._places[name]
        for source in sorted(
            (n for n in others if self._may_follow[n][place]), key=self._sizes.__getitem__
        ):
            values, is_fine = self.table[source], source in self._fine
            if not follows(own, values, fine=name in self._fine, fine_source=is_fine):
                continue
            product = (
                self._formula(source, [name, *(n for n in others if n != source)])
                if self._sizes[name] == 2 and is_fine
                else None
            )
            if product and name in product.columns:  # the flag is a factor of it, as in age * male
                continue
            formula = self._formula(name, [source])
            tie = formula or Curve(columns=[name, source], values=[])
            is_scale = formula or self.is_named_after(name, source) or _is_logarithm(own, values)
            return self._link(tie, is_scale=bool(is_scale))
        return None

    def formula_of(self, name: str, others: Sequence[str]) -> Link | None:
        """A tie to several numbers, or to one of which it is a rounded multiple or power."""
        formula = (
            self._formula(name, others)
            if name in self._numbers[:_MOST_TERMS] or len(others) <= MOST_SOURCES
            else None
        )
        if formula is None:
            return None
        return self._link(formula, is_scale=True) if len(formula.columns) == 2 else Link(formula)

    def _link(self, tie: Formula | Curve, *, is_scale: bool) -> Link:
        """To one source. A column that has gaps of its own tells more than its source."""
        name, source = tie.columns
        own, values = self.table[name], self.table[source]
        has_gaps = (np.isnan(own) != np.isnan(values))[~(values <= 0)].any()
        is_strict = source in self._fine and not np.array_equal(own, values, equal_nan=True)
        is_strict = is_strict and not has_gaps
        return Link(tie, is_strict, is_transform=is_strict and is_scale and name in self._fine)

    def _formula(self, name: str, others: Sequence[str]) -> Formula | None:
        numbers = set(self._numbers)
        terms = [other for other in others if other in numbers][:_MOST_TERMS]
        return formula_for(self.table, name, terms) if terms and name in numbers else None


def follows(values: Floats, source: Floats, *, fine: bool, fine_source: bool) -> bool:
    """Whether values are any function of a few levels. Of a number, one that turns at most once
    or, to give levels, stays in each for one stretch."""
    known = np.flatnonzero(~np.isnan(values + source))
    order = known[source[known].argsort()]
    steps, is_repeat = np.diff(values[order]), np.diff(source[order]) == 0
    if len(known) < LEAST_ROWS or steps[is_repeat].any():
        return False
    moves, counts = np.sign(steps[steps != 0]), np.unique(values[known], return_counts=True)[1]
    if len(known) - counts.max() < LEAST_ROWS / 2:
        return False
    if fine_source:
        return bool((np.diff(moves) != 0).sum() <= 1 if fine else len(moves) < len(counts))
    return bool(is_repeat.sum() * (1 - counts @ counts / len(known) ** 2) > _LEAST_CLASHES)


def _is_logarithm(values: Floats, source: Floats) -> bool:
    known = ~np.isnan(values) & (source > 0)
    logs = np.log(source[known]), np.log1p(source[known])
    return int(known.sum()) >= LEAST_ROWS and any(
        np.std(values[known] - own * scale) < 1e-3 * np.std(values[known])
        for own in logs
        for scale in (1, 1 / np.log(2), 1 / np.log(10))
    )
