""" "If this were changed": the response model, averaged over cases drawn from the network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from prospex._base.types import AVERAGE, Floats
from prospex._query.cases import Change, Drawn, moved_alike
from prospex._query.estimate import Estimate, fieldwise, one_of
from prospex._query.group import Ends, Group
from prospex._query.intervals import wilson_ends
from prospex._query.openness import LEAST_VARIANCE, anchoring, unaveraged
from prospex._totals.sums import Z90

# An effect's own error. All three are set by the benchmark's coverage and its wrong arrows.
_SHARED_ERROR = 0.02  # of the variance of one case's error: the part that no averaging removes
_DRAW_ERROR = 0.08  # of the spread of the cases' own effects, as the cases are not the real ones
_SIZE_ERROR = 0.06  # of the effect itself
# Of a case's standard deviation. Smaller moves also come where the model's effect is exactly 0.
_LEAST_EFFECT = 0.005
# Those keep wrong arrows rare. A varied group's intervals need only this much of the error.
_FOR_INTERVALS = Estimate(np.array(0.45), 0.8, 0.8)


@dataclass(frozen=True)
class WhatIf:
    """A model's outcome for a group as it is, and with each state of one feature forced.

    Attributes
    ----------
    rows : int or None
        As `Answer.rows`.
    unchanged : Estimate
    changed : dict
        An `Estimate` for each state's label, but for states that hardly any rows have.
    errors : dict
        For each of those, the standard errors of its differences from `unchanged`.
    intervals : dict
        For each, the low and the high ends of a 90% interval for each share.
    mean_intervals : dict
        The same for a numeric outcome's mean. Otherwise it is empty.
    risk_intervals : dict
        As `intervals`, for each class's risk. Without a risk it is empty.

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> ex = example_explainer()
    >>> print(ex.changes(ex.overall, "home").changed["rent"].shares.round(1))
    [0. 1.]
    """

    rows: int | None
    unchanged: Estimate
    changed: dict[str, Estimate]
    errors: dict[str, Estimate]
    intervals: dict[str, Ends]
    mean_intervals: dict[str, tuple[float, float]]
    risk_intervals: dict[str, Ends]

    def is_clear(self, label: str, state: int | None = None, risk: bool = True) -> bool:
        """Whether an effect is larger than our own error, so that its direction can be shown.

        Parameters
        ----------
        label : str
            A key of `changed`.
        state : int, optional
            The outcome state that is followed, or `AVERAGE`. By default a mean, or else any.
        risk : bool, default True
            Follow that state's risk, where there is one, and not its share.

        Returns
        -------
        bool

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.changes(ex.overall, "home").is_clear("rent")
        True
        """
        is_mean = self.unchanged.mean is not None and state in (None, AVERAGE)
        field = 1 if is_mean else 2 if risk and self.unchanged.risk is not None else 0
        after, before, error = (
            np.atleast_1d(e[field])
            for e in (self.changed[label], self.unchanged, self.errors[label])
        )
        least = 0 if is_mean else _LEAST_EFFECT * np.sqrt((before * (1 - before)).clip(0))
        clear = abs(after - before) > np.maximum(Z90 * error, least)
        return bool(clear.any() if is_mean or state is None else clear[state])


class Effect(NamedTuple):
    """A group's figures after a change, and the standard errors of their moves."""

    after: Estimate
    errors: Estimate
    openness: float = 0.0


def no_effect(own: Estimate) -> Effect:
    """Of a change that the model ignores."""
    return Effect(own, fieldwise(lambda field: 0 * field, own))


def effects_of(
    changes: Sequence[Mapping[str, Change]], own: Estimate, drawn: Drawn
) -> list[Effect]:
    """Of each set of changes. `own` are the group's figures as it is."""
    news, response, weights = [drawn.changed(c) for c in changes], drawn.response, drawn.weights
    moved = np.zeros((len(news), drawn.count), bool)
    for row, new in zip(moved, news, strict=True):
        for name in new.keys() & response.inputs:
            old = drawn.cases[name]
            row |= (new[name] != old) & ~(np.isnan(new[name]) & np.isnan(old))
    before, after = drawn.said, drawn.said_with(news)
    results = moved_alike(own, *(drawn.estimate(said.mean(weights)) for said in (before, after)))
    openness = np.maximum(drawn.openness(before), drawn.openness(after))
    kept = unaveraged(openness, _SHARED_ERROR) * (moved @ weights)
    errors = []
    for field in range(2):
        usual = [sum(response.data.errors.get(n, (0, 0))[field] ** 2 for n in new) for new in news]
        effects = after[field] - before[field]
        mean = weights @ effects
        variance = weights @ (effects - mean[:, None]) ** 2
        errors.append(
            np.sqrt((kept * usual)[:, None] + _DRAW_ERROR**2 * variance + (_SIZE_ERROR * mean) ** 2)
        )
    each = Estimate(
        errors[0],
        None if own.mean is None else errors[1][:, 0],
        None if own.risk is None else errors[1] + 0 * own.risk,
    )
    return [
        Effect(one_of(results, at), one_of(each, at), anchoring(openness[at]))
        if is_moved
        else no_effect(own)
        for at, is_moved in enumerate(moved.any(axis=1).tolist())
    ]


def with_intervals(rows: int | None, group: Group, effects: dict[str, Effect]) -> WhatIf:
    """The doubt about the group itself, widened by each effect's own."""
    model, before = group.labels, group.estimate
    changed = {label: effect.after for label, effect in effects.items()}
    result = WhatIf(
        rows, before, changed, {label: e.errors for label, e in effects.items()}, {}, {}, {}
    )
    for label, ((shares, mean, risk), cautious, openness) in effects.items():
        errors = fieldwise(
            lambda error, part, by=openness: error * (1 - by * (1 - part)), cautious, _FOR_INTERVALS
        )
        excess = errors.shares**2 / (shares * (1 - shares)).clip(LEAST_VARIANCE)
        result.intervals[label] = wilson_ends(shares, (1 / (1 / model.size + excess)).tolist())
        if model.mean_interval:
            down, up = _widths(model.mean_interval, before.mean, errors.mean).tolist()
            result.mean_intervals[label] = mean - down, mean + up
        if group.risk_interval:
            down, up = _widths(group.risk_interval, before.risk, errors.risk)
            result.risk_intervals[label] = (risk - down).clip(0), np.minimum(risk + up, 1)
    return result


def _widths(interval: Any, before: Any, error: Any) -> Floats:
    widths: Floats = np.hypot(np.subtract(interval, before), Z90 * error)
    return widths
