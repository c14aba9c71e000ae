"""Decides what kind each column is, in the same way for a file and for a DataFrame."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from prospex._base.errors import ProspexError, listing
from prospex._base.notices import Notice, notice
from prospex._base.types import Floats, Ints
from prospex._build.common.words import POSTCODES, THINGS, is_named, mentions, words_of
from prospex._variables.flags import Flags
from prospex._variables.notation import CLOCK, FLOAT_NOISE, PER_DAY, PLAIN, Notation, TimeUnit
from prospex._variables.scales import natural_order
from prospex._variables.values import level_of, levels_of, numbers_of
from prospex._variables.variable import Kind
from prospex.plugin._tables.cells import infer_columns
from prospex.spec import ColumnSpec, Spec

FEW = 12  # distinct values that all fit on a card
_FEW_NUMBERS = 6  # distinct values, each of which is a state even of a number

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal"}
_DATES = {"datetime64", "datetime", "date"}
_SPANS = {"timedelta64", "timedelta", "time"}
_CODE_NAME = rf"{POSTCODES}|.* (id|code)|(.* )?({THINGS}) ?(id|code|no|nr)|(.* )?(naics|sic|isco)"
# Unlike `school` or `hospital`, which may count years or stays.
_NOMINAL_NAME = "region|district|ward|county|state|province|country|site|cent(er|re)|branch|store"
_NOMINAL_NAME += r"|occupation|industry|race|ethnicity|religion|department|diagnosis|icd ?\d*|drg"
_NOMINAL_NAME += "|marital( status)?"
_KIND_NAME = r"(.* )?(type|category|status|segment|cluster|reason|channel)"
# These may be counts or amounts too, so they are codes only if all their values fit on a card.
_SMALL_CODE_NAME = rf"(.* )?({_NOMINAL_NAME}|month|mnth|weekday|dow|day of week|month of year)"
_SMALL_CODE_NAME += "( (no|nr|num|number))?"
_MEASURE_WORDS = "per|to|from|in|on|at|by|since|each|last|n|count|total|mean|avg|age|income"
_NESTED_NAME = rf"{POSTCODES}|(.* )?(icd ?\d*|diagnosis|diag|dx|naics|sic|isco)( ?code)? ?\d*"
_DATE_WORDS = "date|dt|datetime|time|timestamp|ts|at|day|month|period|dob|yyyymm(dd)?"
_EPOCH_DAYS = 3_652, 47_482  # 1980 to 2100
_SURELY_DATES = 6  # distinct values: one number in 8 ends like a month, and one in 27 like a day
_TEXTS_READ = 5_000  # distinct ones, which show a column's form
_MOST_WORDS = 3  # such as "unknown", among amounts
_MOST_IN_COMMON = 0.8  # of the rows, which codes are shortened to bring into common levels


@dataclass(frozen=True)
class Column:
    """A column as floats: numbers, days since 1970, or level numbers. NaN is missing."""

    name: str
    kind: Kind
    values: Floats
    levels: list[str] = field(default_factory=list)
    notation: Notation = PLAIN
    unit: str = ""
    ordered: bool = False
    """Whether its type says that the levels rise."""
    flags: Flags | None = None
    """The flags that it is put together from."""
    parts: tuple[str, ...] = ()
    """The table's other columns that change with it: its flags, or its square."""
    guess: Notice | None = None
    """What was decided, if the cells' type did not settle it."""

    def cells(self, frame: pd.DataFrame) -> pd.Series:
        """Its cells in more rows of the table."""
        return (
            self.flags.cells(frame) if self.flags and self.name not in frame else frame[self.name]
        )

    def numbers(self, cells: pd.Series) -> Floats:
        """More cells of a number or a date."""
        return self.notation.days(cells) if self.kind == "date" else self.notation.numbers(cells)


def read_column(name: str, cells: pd.Series, spec: Spec) -> Column:
    """Decide a column's kind, with the spec having the last word."""
    own, held = spec.column(name), infer_dtype(cells, skipna=True)
    if own.kind in ("category", "identifier") or own.order is not None:
        return _category(name, cells)
    if held in _DATES:
        return Column(name, "date", PLAIN.days(cells))
    if held in _SPANS:
        return _span(name, cells, own)
    is_number = own.kind == "number" or bool(own.bins)
    if held in _NUMERIC:
        column = _number(name, cells)
    elif held in ("string", "mixed", "mixed-integer") or is_number:
        column = _from_text(name, cells, spec) or _category(name, cells)
    else:
        column = _category(name, cells)
        if held == "categorical" and not column.ordered and len(column.levels) > FEW:
            # Parquet holds any repeated text so. Whole numbers may well be meant as levels.
            read = _from_text(name, cells.astype(object), spec)
            column = (
                read if read and (read.kind == "date" or _whole_values(read) is None) else column
            )
    if is_number and column.kind == "category":
        numbers, (codes, levels) = numbers_of(cells), levels_of(cells)
        if stray := [levels[code] for code in np.unique(codes[np.isnan(numbers)]) if code >= 0]:
            raise ProspexError(f"{name!r} should be numbers, but holds {listing(stray, 3)}.")
        return Column(name, "number", numbers)
    if column.kind == "number" and not (is_number or own.unit or column.unit):
        column = _coded_date(column, cells) or _coded_category(column, cells) or column
    if not own.names and any(level != " ".join(level.split()) for level in column.levels):
        column = _category(name, cells, Notation(trims=True))
    if column.kind == "category" and not own.names and is_named(name, _NESTED_NAME):
        return _shortened(column, cells, max(spec.min_group, 2))
    return column


def _category(name: str, cells: pd.Series, notation: Notation = PLAIN) -> Column:
    codes, levels = notation.levels(cells)
    ordered = in_order(levels, cells.dtype)
    place = {level: index for index, level in enumerate(ordered)}
    values = np.array([*(place[level] for level in levels), np.nan])[codes]
    rises = isinstance(cells.dtype, pd.CategoricalDtype) and bool(cells.dtype.ordered)
    return Column(name, "category", values, ordered, notation, ordered=rises)


def in_order(levels: list[str], dtype: Any) -> list[str]:
    """Levels in the order that a categorical type declares, and any others in natural order."""
    declared: Any = dtype.categories if isinstance(dtype, pd.CategoricalDtype) else []
    present = set(levels)
    first = [level for level in dict.fromkeys(map(level_of, declared)) if level in present]
    return first + sorted(present.difference(first), key=natural_order)


def _number(name: str, cells: pd.Series) -> Column:
    """With the error taken out that arithmetic or single precision left, as in 0.19999999."""
    numbers = numbers_of(cells)
    distinct = pd.unique(numbers[np.isfinite(numbers)])[:_TEXTS_READ]
    for decimals in range(5 if len(distinct) else 0):
        with np.errstate(over="ignore"):
            errors = abs(distinct - distinct.round(decimals))
        if not errors.any():
            break
        is_noise = errors <= FLOAT_NOISE * np.maximum(abs(distinct), 1)
        if is_noise.all() and errors.max() < 1e-3 * min(np.ptp(distinct), 10.0**-decimals):
            notation = Notation(decimals=decimals)
            return Column(name, "number", notation.numbers(cells), notation=notation)
    return Column(name, "number", numbers)


def _span(name: str, cells: pd.Series, spec: ColumnSpec) -> Column:
    """In the spec's unit, or else the largest of which a usual value is a few."""
    days = abs(Notation(time_unit="seconds").numbers(cells)) / PER_DAY["seconds"]
    usual = np.median(days[days > 0]) if (days > 0).any() else np.inf
    unit = next((unit for unit, count in PER_DAY.items() if usual * count >= 3), "milliseconds")
    if spec.unit or spec.bins:
        unit = spec.unit if spec.unit in PER_DAY else "days"
    notation = Notation(time_unit=cast(TimeUnit, unit))
    guess = notice("read_as_span", unit=unit)
    return Column(name, "number", notation.numbers(cells), [], notation, unit, guess=guess)


def _from_text(name: str, cells: pd.Series, spec: Spec) -> Column | None:
    """Amounts, dates or times that are held as text. A text file's rules tell which."""
    texts = pd.Series(levels_of(cells)[1][:_TEXTS_READ], dtype=str).str.strip()
    has_digit = texts.str.contains(r"\d")
    if len(texts) > FEW and (~has_digit).sum() <= _MOST_WORDS and not spec.column(name).kind:
        texts = texts[has_digit]
    if not len(texts) or has_digit.mean() < 0.5:
        return None
    if len(texts) > FEW and texts.str.fullmatch(rf"(-?\d+ days?,? \+?)?{CLOCK}").all():
        return _span(name, cells, spec.column(name))
    units, unit = texts.str.extract(r"\d( ?%| [^\W\d]{1,7})$")[0], ""
    if len(texts) > FEW and units.nunique(dropna=False) == 1 and units.notna().all():
        unit = units.iloc[0]
    plain = texts.str.removesuffix(unit).to_frame("cells").reset_index(drop=True)
    data = {"decimal": spec.data.decimal or ".", "date_format": spec.data.date_format}
    with suppress(ProspexError):  # what a file would be refused for stays text
        form = infer_columns(plain, Spec.model_validate({"data": data}), ",")[1]["cells"]
        if form.kind == "number":
            notation = Notation.model_validate({"decimal": form.decimal})
            guess = notice("read_as_number")
            numbers = notation.numbers(cells)
            return Column(name, "number", numbers, [], notation, unit.strip(), guess=guess)
        if form.kind == "date":
            first = "day first" if form.day_first else "month first"
            is_iso = texts.str.match(r"\d{4}-\d\d-\d\d").all()
            return _date(
                name, cells, Notation(date_format=None if is_iso else data["date_format"] or first)
            )
    return None


def _date(name: str, cells: pd.Series, notation: Notation) -> Column:
    guess = notice("read_as_date")
    return Column(name, "date", notation.days(cells), notation=notation, guess=guess)


def _whole_values(column: Column) -> Ints | None:
    """Its distinct values, if all are whole."""
    distinct = pd.unique(column.values[~np.isnan(column.values)])
    is_whole = len(distinct) and ((distinct == np.floor(distinct)) & (abs(distinct) < 2**53)).all()
    return distinct.astype(np.int64) if is_whole else None


def _coded_date(column: Column, cells: pd.Series) -> Column | None:
    """Dates such as 20230531 and 202305, and seconds since 1970."""
    if (values := _whole_values(column)) is None:
        return None
    is_hinted = mentions(column.name, _DATE_WORDS)
    if is_hinted or len(values) >= _SURELY_DATES:
        for form, months, days in (("%Y%m%d", values // 100, values % 100), ("%Y%m", values, 0)):
            years, month = months // 100, months % 100
            is_year = ((years >= 1900) & (years <= 2100)) | (values == 9999_12_31)
            if (is_year & (month >= 1) & (month <= 12) & (days <= 31)).all():
                return _date(column.name, cells, Notation(date_format=form))
    for unit in ("seconds", "milliseconds") if is_hinted else ():
        first, last = (day * PER_DAY[unit] for day in _EPOCH_DAYS)
        if first <= values.min() and values.max() <= last:
            return _date(column.name, cells, Notation(time_unit=unit))
    return None


def _coded_category(column: Column, cells: pd.Series) -> Column | None:
    """Whole numbers that name things, such as postcodes."""
    values, words = _whole_values(column), words_of(column.name)
    if values is None or set(values[:3].tolist()) <= {0, 1}:
        return None
    is_postcode = bool(re.fullmatch(POSTCODES, words)) and values.min() >= 0
    is_code = re.fullmatch(f"{_CODE_NAME}|{_NOMINAL_NAME}", words)
    if len(values) > _FEW_NUMBERS and not mentions(column.name, _MEASURE_WORDS):
        is_small_code = len(values) <= FEW and re.fullmatch(_SMALL_CODE_NAME, words)
        is_code = is_code or is_small_code or re.fullmatch(_KIND_NAME, words)
    if not (is_postcode or (is_code and len(values) <= max(len(cells) / 10, FEW))):
        return None
    notation = Notation(digits=len(str(values.max())) if is_postcode and values.max() > 999 else 0)
    guess = notice("read_as_category")
    return replace(_category(column.name, cells, notation), guess=guess)


def _shortened(column: Column, cells: pd.Series, min_group: int) -> Column:
    """Codes that nest, cut to their first characters if most of them are rare."""
    counts = pd.Series(np.bincount(column.values[column.values >= 0].astype(int)), column.levels)

    def common_share(own: pd.Series) -> float:
        return float(own[own >= min_group].sum() / max(own.sum(), 1))

    if common_share(counts) >= 0.5 or len(counts) <= FEW:
        return column
    for prefix in range(min(max(map(len, column.levels)), 10) - 1, 0, -1):
        merged = counts.groupby(counts.index.str[:prefix]).sum()
        if common_share(merged) >= _MOST_IN_COMMON and len(merged) > 1:
            prefix -= all(not code[-1].isalnum() for code in merged.index if len(code) == prefix)
            notation = column.notation.model_copy(update={"prefix": prefix})
            guess = notice("read_by_prefix", count=prefix)
            return replace(_category(column.name, cells, notation), guess=guess)
    return column
