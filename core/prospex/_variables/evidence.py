"""From what a person knows to the states that it allows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas.api.types import is_list_like

from prospex._base.errors import ProspexError, listing, unknown
from prospex._base.notices import EvidenceError, Notice, notice
from prospex._base.types import OUTCOME, TRUE_OUTCOME
from prospex._variables.parts import without_parts
from prospex._variables.variable import Variable

Evidence = Mapping[str, Any]
Selection = dict[str, tuple[int, ...]]


@dataclass(frozen=True, init=False)
class Not:
    """Evidence for every state but some.

    Parameters
    ----------
    *values
        Values, labels or lists of them.

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> ex = example_explainer()
    >>> from prospex import Not
    >>> ex.query({"home": Not("rent")}).evidence
    {'home': ['family', 'own']}
    """

    values: tuple[Any, ...]

    def __init__(self, *values: Any) -> None:
        object.__setattr__(self, "values", tuple(one for v in values for one in _listed(v)))


def _listed(value: Any) -> list[Any]:
    return list(value) if not isinstance(value, str) and is_list_like(value) else [value]


# What each word says of the flagged class: whether it was predicted, and whether it was true.
_VERDICTS: dict[str, tuple[bool, bool | None]] = {
    "flagged": (True, None),
    "not flagged": (False, None),
    "caught": (True, True),
    "missed": (False, True),
    "false alarm": (True, False),
    "rightly left": (False, False),
}


def with_outcome(
    features: Mapping[str, Variable], outcome: Variable, *, has_truth: bool
) -> dict[str, Variable]:
    """All that evidence can name: the features, the outcome, and perhaps the truth."""
    names = [OUTCOME, TRUE_OUTCOME][: 1 + has_truth]
    return {**features, **{name: outcome.model_copy(update={"name": name}) for name in names}}


def spelt_out(
    variables: Mapping[str, Variable], flagged: int | None, evidence: Evidence
) -> Evidence:
    """Evidence with a word such as "missed" replaced by the outcome's and the truth's states."""
    if getattr(evidence, "ndim", 1) > 1:  # its columns would be read as lists of allowed values
        raise ProspexError("Evidence is one case, and not a table. Give a row, as X.iloc[0].")
    if not hasattr(evidence, "items"):
        raise ProspexError(f"Evidence maps columns to values; got a {type(evidence).__name__}.")
    evidence = without_parts(variables, evidence)
    if OUTCOME in evidence and (
        verdict := _verdict(variables[OUTCOME], flagged, evidence[OUTCOME])
    ):
        if TRUE_OUTCOME in evidence and verdict[1] is not None:
            raise ProspexError(
                f"{evidence[OUTCOME]!r} says what was true. Leave {TRUE_OUTCOME!r} out."
            )
        label, sides = (
            variables[OUTCOME].states[flagged or 0],
            zip((OUTCOME, TRUE_OUTCOME), verdict, strict=True),
        )
        evidence = {
            **evidence,
            **{k: label if so else Not(label) for k, so in sides if so is not None},
        }
    if TRUE_OUTCOME in evidence and TRUE_OUTCOME not in variables:
        raise EvidenceError(
            "Asking what really happened needs the truth, which this explainer lacks.",
            notice("no_truth"),
        )
    return evidence


def _verdict(outcome: Variable, flagged: int | None, given: Any) -> tuple[bool, bool | None] | None:
    """`None` for states, which come before a word of the same spelling."""
    values = given.values if isinstance(given, Not) else _listed(given)
    for value in values:
        try:
            outcome.state_of(value)
        except ProspexError as error:
            verdict = _VERDICTS.get(str(value).casefold().replace("_", " ").removesuffix("s"))
            if flagged is None:
                raise
            if verdict is None:
                message = f"{error} It also takes: {listing(_VERDICTS)}."
                reason = notice("no_such_value", feature=outcome.label, value=str(value))
                raise EvidenceError(message, reason) from None
            if len(values) > 1 or (isinstance(given, Not) and verdict[1] is not None):
                raise ProspexError(f"Give {value!r} alone, or else give classes.") from None
            return verdict[0] != isinstance(given, Not), verdict[1]
    return None


def typed_values(features: Mapping[str, Variable], evidence: Evidence) -> dict[str, float]:
    """The numbers, and dates as days, that were given alone and lie within the data."""
    alone = {str(n): v for n, v in evidence.items() if not (isinstance(v, Not) or is_list_like(v))}
    values = {name: features[name].exact_value(v) for name, v in alone.items() if name in features}
    return {name: value for name, value in values.items() if value is not None}


def outside_values(
    features: Mapping[str, Variable], evidence: Evidence
) -> dict[str, tuple[str, ...]]:
    """The numbers and dates that lie beyond the data, as text."""
    outside = {
        name: tuple(str(value) for value in _listed(given) if features[name].is_outside(value))
        for name, given in evidence.items()
        if name in features and not isinstance(given, Not)
    }
    return {name: texts for name, texts in outside.items() if texts}


def select(features: Mapping[str, Variable], evidence: Evidence) -> tuple[Selection, list[Notice]]:
    """The states allowed for each clicked feature, and a notice for each value beyond the data."""
    selection: Selection = {}
    notices = []
    for name, given in evidence.items():
        variable = features.get(str(name))
        if variable is None:
            known = [n for n in features if n not in (OUTCOME, TRUE_OUTCOME)]
            raise EvidenceError(
                unknown("feature", name, known), notice("no_such_feature", name=str(name))
            )
        values = given.values if isinstance(given, Not) else _listed(given)
        states = {variable.state_of(value) for value in values}
        if isinstance(given, tuple) and variable.span and len(given) == 2 and np.ptp([*states]) > 1:
            notices.append(notice("pair_is_no_span", feature=variable.label, values=str(given)))
        if isinstance(given, Not):
            states = set(range(len(variable.states))) - states
        if not states:
            raise EvidenceError(
                f"{given!r} leaves {name!r} with no value. Allow at least one.",
                notice("no_value_left", feature=variable.label),
            )
        selection[variable.name] = tuple(sorted(states))
        notices += [
            notice(
                "outside_data",
                feature=variable.label,
                value=str(value),
                state=variable.states[variable.state_of(value)],
            )
            for value in values
            if variable.is_outside(value)
        ]
    return selection, notices
