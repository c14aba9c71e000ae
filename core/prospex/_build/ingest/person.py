"""Finds the column that tells whose row each is."""

import re

import pandas as pd

from prospex._base.sampling import some_of
from prospex._build.common.columns import read_column
from prospex._build.common.people import person_keys, person_numbers
from prospex._build.common.screening import IDENTIFIER, may_be_key, reason_to_set_aside
from prospex._build.common.words import words_of
from prospex._build.ingest.sampling import fewest_rows
from prospex.spec import Spec

_OF_PEOPLE = re.compile(
    r"id|(.* )?(patient|person|client|customer|subject|participant|member|user|employee|student"
    r"|household|hh|family|respondent|beneficiary|resident|passport|nhs|ssn|mrn|seqn)"
    r" ?(id|identifier|no|nr|nbr|num|number|key|code|ref|name)?"
)
_NOT_OF_PEOPLE = re.compile(
    r"(.* )?(first|last|sur) ?name|rownames|unnamed \d+|index"
    r"|(.* )?(hospital|clinic|ward|site|school|store|shop|branch|region|state|county|district|city"
    r"|area|zone|product|item|category|type|department|batch|diagnosis|drug) ?(id|identifier)"
)
_MOST_ROWS_EACH = 100  # with more, an id that does not say whose it is names a place or a kind,
_MANY = 1_000  # unless it has this many values
_ROWS_READ = 20_000  # tell an identifier from a category


def find_person(frame: pd.DataFrame, spec: Spec) -> str | None:
    """The spec's `person`, or else the coarsest identifier that repeats and may be of people."""
    if spec.person is not None:
        return spec.person or None
    others = {spec.data.truth, spec.weights, *(model.column for model in spec.models.values())}
    ranked = [
        (rank, place)
        for place, name in enumerate(frame.columns)
        if name not in others and (rank := _rank(name, frame[name], spec))
    ]
    return str(frame.columns[min(ranked)[1]]) if ranked else None


def _rank(name: str, cells: pd.Series, spec: Spec) -> tuple[bool, int] | None:
    """Lowest for a name that speaks of people, and then for the fewest people."""
    own, words = spec.column(name), words_of(name)
    if _NOT_OF_PEOPLE.fullmatch(words) or not may_be_key(name, cells, own):
        return None
    spread = cells.iloc[some_of(len(cells), _ROWS_READ)]
    if reason_to_set_aside(read_column(name, spread, spec), own) != IDENTIFIER:
        return None
    keys = person_keys(cells)
    people, known = int(person_numbers(keys).max()) + 1, int((keys != 0).sum())
    distinct, named = people - (len(cells) - known), bool(_OF_PEOPLE.fullmatch(words))
    plausible = named or distinct >= min(known / _MOST_ROWS_EACH, _MANY)
    return (not named, people) if plausible and fewest_rows(spec) <= distinct < known else None
