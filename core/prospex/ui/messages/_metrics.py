"""The one number that stands for an outcome."""

from collections.abc import Sequence
from math import log10
from typing import Any

import numpy as np

from prospex._base.types import AVERAGE
from prospex._query.arrays import QueryArrays
from prospex._query.estimate import Estimate
from prospex._query.what_if import WhatIf
from prospex.ui.messages._direction import isolated
from prospex.ui.messages._metric_types import metric_type
from prospex.ui.messages._notation import number
from prospex.ui.messages._numbers import Rounded, figures_of, likely_range
from prospex.ui.messages._threshold import threshold_text

_LEAST_INFORMATION = 0.01  # of the doubt about the outcome, which is a bit for a fair yes or no
_LEAST_DOUBT_BITS = 0.001  # that of 1 in 15,000; with no doubt at all, rounding would pass the bar


class OutcomeMetric:
    """The number that a visitor follows: a risk, a share or a mean.

    Parameters
    ----------
    arrays : QueryArrays
        Any answer of the model, at the threshold in force.
    focus : int, optional
        An outcome state's number, or `AVERAGE`. By default, the explainer's own.
    risk : bool, default True
        Follow the state's mean probability where the answer has one, and not its share of the
        predictions.

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.ui.messages import OutcomeMetric
    >>> OutcomeMetric(testing.example_explainer().overall.arrays).state
    'flagged'
    """

    def __init__(self, arrays: QueryArrays, focus: int | None = None, *, risk: bool = True) -> None:
        self.focus = arrays.about.focus if focus is None else focus
        self._type = metric_type(arrays, self.focus, risk)
        self.state = self._type.state
        """The stored label of the state whose risk or share it is. A mean has none."""
        self.is_risk = self._type.is_risk
        self.like_truth = self._type.like_truth
        """Whether a good model's figure is the truth's, which a share over a threshold is not."""
        self._noun, self._unit = arrays.about.noun, arrays.about.outcome.unit
        self._threshold = threshold_text(arrays)

    def read(self, estimate: Estimate) -> Any:
        """The metric's value in an estimate.

        Parameters
        ----------
        estimate : Estimate

        Returns
        -------
        float or ndarray
            An array if the estimate is of several groups.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> arrays = testing.example_explainer().overall.arrays
        >>> print(0 < ui.messages.OutcomeMetric(arrays).read(arrays.estimate) < 1)
        True
        """
        return self._type.read(estimate)

    def interval(self, arrays: QueryArrays, *, truth: bool = False) -> tuple[float, float]:
        """The metric's 90% interval in an answer.

        Parameters
        ----------
        arrays : QueryArrays
        truth : bool, default False
            Give the truth's, which the answer must have, in place of the model's.

        Returns
        -------
        low, high : float

        Examples
        --------
        >>> from prospex import testing, ui
        >>> arrays = testing.example_explainer().overall.arrays
        >>> low, high = ui.messages.OutcomeMetric(arrays).interval(arrays)
        """
        return self._type.interval(arrays, truth)

    def changed_interval(self, what_if: WhatIf, state: str) -> tuple[float, float]:
        """The metric's 90% interval after a change.

        Parameters
        ----------
        what_if : WhatIf
        state : str
            One of the labels in its `changed`.

        Returns
        -------
        low, high : float

        Examples
        --------
        >>> from prospex import testing, ui
        >>> ex = testing.example_explainer()
        >>> metric = ui.messages.OutcomeMetric(ex.overall.arrays)
        >>> low, high = metric.changed_interval(ex.changes(ex.overall, "home"), "rent")
        """
        return self._type.changed_interval(what_if, state)

    def text(self, value: float, *, in_prose: bool = False) -> str:
        """A value, short enough for a label, yet fine enough to show how it varies.

        Parameters
        ----------
        value : float
        in_prose : bool, default False
            Word it for a sentence: a share as a frequency, a mean with its unit.

        Returns
        -------
        str

        Examples
        --------
        >>> from prospex import testing, ui
        >>> metric = ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays)
        >>> metric.text(0.4), metric.text(0.4, in_prose=True)
        ('40%', 'about 40 in 100')
        """
        return self.in_prose([value])[0] if in_prose else self._type.figure(value)

    def in_prose(self, values: Sequence[float]) -> list[str]:
        """Some values for one sentence, all out of the same number of cases.

        Parameters
        ----------
        values : sequence of float

        Returns
        -------
        list of str

        Examples
        --------
        >>> from prospex import testing, ui
        >>> arrays = testing.example_explainer("risk").overall.arrays
        >>> ui.messages.OutcomeMetric(arrays, risk=False).in_prose([0.3, 0.004])
        ['300 in 1,000', '4 in 1,000']
        """
        return self._type.in_prose(values)

    def moves(self, before: float, afters: Sequence[float]) -> list[str]:
        """The differences between figures as they are shown, so that a reader's sums hold.

        Parameters
        ----------
        before : float
        afters : sequence of float

        Returns
        -------
        list of str
            As `change` words them.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> metric = ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays)
        >>> metric.moves(0.064, [0.097, 0.056])
        ['+4', '0']
        """
        start, ends = self._type.figure(before), figures_of(afters, self._type.figure)
        distinct = {(end, end.step): end for end in ends}
        moves = {key: self._between(start, end) for key, end in distinct.items()}
        return [moves[end, end.step] for end in ends]

    def with_unit(self, change: str) -> str:
        """A `change`, or one of the `moves`, in points or in the outcome's unit.

        Parameters
        ----------
        change : str

        Returns
        -------
        str

        Examples
        --------
        >>> from prospex import testing, ui
        >>> metric = ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays)
        >>> metric.with_unit(metric.change(0.01))
        '+1 point'
        """
        assert isinstance(change, Rounded)
        return self._type.with_unit(change)

    def change(self, difference: float) -> str:
        """A difference with its sign, in points or in the outcome's unit.

        Parameters
        ----------
        difference : float

        Returns
        -------
        str
            "0" if it is under half a percent of the metric's range, or less for a rare outcome.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays).change(0.07)
        '+7'
        """
        if abs(difference) < self._type.least_change:
            return Rounded("0")
        return self._signed(difference, self._type.step_of_change(abs(difference)))

    def contributions(self, arrays: QueryArrays) -> dict[str, str]:
        """What each click adds, given the others.

        Parameters
        ----------
        arrays : QueryArrays

        Returns
        -------
        dict
            A `change` for each clicked feature. A backward question has none.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> arrays = testing.example_explainer().query({"home": "rent"}).arrays
        >>> ui.messages.OutcomeMetric(arrays).contributions(arrays)
        {'home': '+...'}
        """
        if arrays.is_backward:
            return {}
        now = self.read(arrays.estimate)
        return {name: self.moves(self.read(e), [now])[0] for name, e in arrays.without_each.items()}

    def next_questions(self, arrays: QueryArrays) -> list[str]:
        """The features that are not clicked and would tell something about the metric.

        Parameters
        ----------
        arrays : QueryArrays

        Returns
        -------
        list of str
            Their names, the most telling first.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> arrays = testing.example_explainer().overall.arrays
        >>> ui.messages.OutcomeMetric(arrays).next_questions(arrays)
        ['home']
        """
        bits, names = arrays.bits if self.is_risk else arrays.label_bits, list(arrays.features)
        shares = self._type.by_state(arrays.overall.estimate)
        doubt = -(shares * np.log2(shares.clip(1e-300))).sum()
        least = _LEAST_INFORMATION * min(max(doubt, _LEAST_DOUBT_BITS), 1.0)
        ranked = [names[at] for at in np.argsort(-bits).tolist() if bits[at] > least]
        return [name for name in ranked if name not in arrays.selection]

    def statement(self, arrays: QueryArrays, *, truth: bool = False) -> str:
        """The figure as a short sentence.

        Parameters
        ----------
        arrays : QueryArrays
        truth : bool, default False
            Say what really happened, which the answer must know.

        Returns
        -------
        str

        Examples
        --------
        >>> from prospex import testing, ui
        >>> arrays = testing.example_explainer("risk").overall.arrays
        >>> ui.messages.OutcomeMetric(arrays).statement(arrays)
        'Average risk ...% (...–...).'
        """
        estimate = arrays.true_estimate if truth else arrays.estimate
        assert estimate is not None
        value = float(self.read(estimate))
        in_prose = self._type.truth_in_prose or not truth
        return self.phrase(
            "observed" if truth else "figure",
            value=self.text(value, in_prose=in_prose),
            likely=likely_range(self.interval(arrays, truth=truth), self._type.end),
        )

    def lengths(self, values: Sequence[float], *, from_zero: bool = False) -> list[float]:
        """How long to draw a bar for each value.

        Parameters
        ----------
        values : sequence of float
        from_zero : bool, default False
            Scale means from zero to the largest value, not over the outcome's range. A rare
            outcome's risks always are.

        Returns
        -------
        list of float
            From 0 to 1.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays).lengths([0.25])
        [0.25]
        """
        low, span = self._type.axis(values, from_zero)
        return [min(max((value - low) / span, 0.0), 1.0) for value in values]

    def phrase(self, key: str, /, **values: object) -> str:
        """A sentence or label whose words depend on the type of metric.

        Parameters
        ----------
        key : str
        **values
            Its placeholders, but for the noun, the state, the unit and the threshold.

        Returns
        -------
        str
            "" if this type of metric has nothing to say under that key.

        Examples
        --------
        >>> from prospex import testing, ui
        >>> ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays).phrase("caption")
        'predicted “flagged”'
        """
        own = {"noun": self._noun, "state": self._type.label, "unit": self._unit}
        for table in self._type.phrases:
            for name in (f"{key}_in_unit", key) if self._unit else (key,):
                if name in table:
                    return table.text(name, **own, threshold=self._threshold, **values)
        return ""

    def _between(self, start: Rounded, end: Rounded) -> Rounded:
        """To the digits of the rougher of the two."""
        step = max(start.step, end.step) or self._type.step_of_change(abs(end.value - start.value))
        return self._signed(end.shown - start.shown, step)

    def _signed(self, difference: float, step: float) -> Rounded:
        places = -round(log10(step))
        if not (shown := round(float(difference), places)):
            return Rounded("0")
        scale = self._type.exponent
        size = number(abs(shown) * 10**scale, f",.{max(places - scale, 0)}f")
        return Rounded(isolated(("+" if shown > 0 else "−") + size), shown, step)


def summary_metrics(arrays: QueryArrays) -> list[OutcomeMetric]:
    """The metrics that an outcome has besides its states' shares: a number's mean.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    list of OutcomeMetric

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.summary_metrics(testing.example_explainer().overall.arrays)
    []
    """
    return [OutcomeMetric(arrays, AVERAGE)] if AVERAGE in arrays.about.outcome.foci else []
