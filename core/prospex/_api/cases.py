"""What moves one case's answer, and what would turn it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from prospex._query import asking
from prospex._query.arrays import QueryArrays, drawn_cases
from prospex._query.cases import Change
from prospex._query.estimate import Estimate
from prospex._query.probe import Metric
from prospex._response.heads import Said
from prospex._variables.values import as_given
from prospex._variables.variable import Variable


@dataclass(frozen=True)
class Turn:
    """A small change after which the model is likely to give a case another label.

    Attributes
    ----------
    change : dict
        One or two features' new values, as `Explainer.what_if` takes them.
    after : Estimate
        The model's figures then. Its shares are the chances of each label.

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> example_explainer().turns({"home": "rent", "age": 40})[0].change
    {'home': '...'}
    """

    change: dict[str, Any]
    after: Estimate


def contributions(arrays: QueryArrays, metric: Metric) -> pd.Series:
    """In the metric's units."""
    moves = {}
    for name, move in asking.contributions(arrays).items():
        # A class's risk may be one less the score, so a move is read against no move.
        none = Said(*(0 * field for field in move))
        after, before = (metric.read(drawn_cases(arrays).estimate(said)) for said in (move, none))
        moves[name] = after - before
    facts = [name for name in arrays.selection if name in arrays.features]
    values = pd.Series(moves, facts, float, "contribution").fillna(0.0)
    if values.any() and drawn_cases(arrays).is_complete:  # they add up, but for the draw's noise
        own, usual = metric.read(arrays.estimate), metric.read(arrays.overall.estimate)
        values += (own - usual - values.sum()) * values.abs() / values.abs().sum()
    return values.sort_values(key=abs, ascending=False, kind="stable")


def turns(arrays: QueryArrays) -> list[Turn]:
    """The smallest first."""
    return [
        Turn({n: _value(arrays.features[n], c) for n, c in found.changes.items()}, found.after)
        for found in asking.counterfactuals(arrays)
    ]


def _value(feature: Variable, change: Change) -> Any:
    if change.value is None:
        return feature.states[change.state]
    return as_given(change.value, feature.kind)
