"""Finds the sets of flags of which at most one is on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prospex._base.sampling import some_of
from prospex._base.types import Array
from prospex._variables.flags import Flags, flag_values

# Rows that unrelated flags would share, for none to be no accident: in any set, and in one whose
# names start alike.
_LEAST_OVERLAP, _LEAST_NAMED_OVERLAP = 12.0, 3.0
_QUESTIONS = re.compile(r"(?i)(is|has|had|was|any|flag)[\W_]*")  # starts of unrelated flags' names
_BREAKS = re.compile(r"(?<=[^\W_])[_.=:\- ]+(?=.)|(?<=[a-z]{2})(?=[A-Z\d])")
_NO_VALUE = ("nan", "NaN", "<NA>", "NaT")  # as `get_dummies` and `OneHotEncoder` name a gap's flag
_ROWS_COMPARED = 4_000


@dataclass(frozen=True)
class FlagSet:
    """Flags that are never on together."""

    name: str
    flags: Flags
    is_category: bool
    """False where they may be separate questions, such as "male" and "pregnant"."""


def flag_sets(frame: pd.DataFrame) -> list[FlagSet]:
    """First those whose names start alike, by the shortest such start, and then any others."""
    read = ((str(name), flag_values(cells)) for name, cells in frame.items())
    on = {name: own == 1 for name, own in read if own is not None and (own == 0).any()}
    starts: dict[str, list[str]] = {}
    for name in on:
        for part in _BREAKS.finditer(name):
            starts.setdefault(name[: part.end()], []).append(name)
    sets = []
    for prefix in sorted(starts, key=len):
        names = starts[prefix]
        if len(names) < 2 or not {*names} <= {*on}:
            continue
        if (count := np.sum([on[name] for name in names], axis=0)).max() > 1:
            continue
        # "home_type_own" and "home_type_rent" are of "home_type".
        prefix = max((own for own in starts if starts[own] == names), key=len)
        shares = np.array([on.pop(name).mean() for name in names])
        overlap = len(frame) * (shares.sum() ** 2 - shares @ shares) / 2
        least = _LEAST_OVERLAP if _QUESTIONS.fullmatch(prefix) else _LEAST_NAMED_OVERLAP
        levels = {name: name.removeprefix(prefix) for name in names}
        levels = {name: "" if level in _NO_VALUE else level for name, level in levels.items()}
        stem = prefix.rstrip("_.=:- ")
        if _QUESTIONS.fullmatch(prefix):
            stem = _listed(dict(zip(levels.values(), shares, strict=True)))
        is_category = bool(np.all(count) or overlap > least)
        sets.append(FlagSet(stem, Flags(levels=levels, prefix=prefix), is_category))
    for names in _apart({name: own for name, own in on.items() if own.any()}):
        count = np.sum([on[name] for name in names], axis=0)
        if count.max() == 1:
            flags = Flags(levels={name: name for name in names})
            name = _listed({name: on[name].mean() for name in names})
            sets.append(FlagSet(name, flags, bool(count.all()) or len(names) > 2))
    return sets


def _listed(shares: Mapping[str, float]) -> str:
    """A name from the two largest flags, as others may be too rare to be named."""
    largest = sorted(shares, key=lambda name: -shares[name])[:2]
    return "/".join([name for name in shares if name in largest] + ["…"] * (len(shares) > 2))


def _apart(on: Mapping[str, Array]) -> Iterator[list[str]]:
    """Flags with unlike names. One joins a set if chance would have it on with some of the set."""
    names = list(on)
    rows = np.array([own[some_of(len(own), _ROWS_COMPARED)] for own in on.values()], np.float32)
    if len(names) < 2:
        return
    together, shares = rows @ rows.T, rows.mean(axis=1)
    left = np.argsort(-shares, kind="stable").tolist()
    while left:
        members = [left.pop(0)]
        for other in left[:]:
            by_chance = shares[members].sum() * together[other, other]
            # The last flags of a whole category may be rare, and lie among its other columns.
            is_near = len(members) > 1 and min(members) - 1 <= other <= max(members) + 1
            least = _LEAST_NAMED_OVERLAP if is_near else _LEAST_OVERLAP
            if not together[other, members].any() and by_chance > least:
                members.append(left.pop(left.index(other)))
        if len(members) > 1:
            yield [names[member] for member in sorted(members)]
