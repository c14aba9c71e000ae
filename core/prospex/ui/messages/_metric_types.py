"""All that differs between following a share, a share flagged, a risk and a mean."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any, ClassVar

from prospex._base.types import AVERAGE, Floats
from prospex._query.arrays import QueryArrays
from prospex._query.estimate import Estimate
from prospex._query.what_if import WhatIf
from prospex.ui.messages._gettext import pgettext
from prospex.ui.messages._metric_phrases import FLAGGED, MEAN, PROBABILITY, RISK, SHARE
from prospex.ui.messages._numbers import (
    HALF_POINT,
    Rounded,
    amount,
    decimals_for,
    frequency,
    in_points,
    out_of,
    percent,
    points,
)
from prospex.ui.messages._phrases import Phrases
from prospex.ui.messages._states import state_label


class MetricType(ABC):
    """How one figure is read from an answer, rounded and worded. `OutcomeMetric` documents it."""

    is_risk: ClassVar[bool] = False
    like_truth: ClassVar[bool] = True
    truth_in_prose: ClassVar[bool] = False
    exponent: ClassVar[int]
    """A change is shown multiplied by ten to this power."""
    state: str | None = None
    label = ""
    least_change: float
    """A smaller one is shown as none."""
    phrases: tuple[Phrases, ...]
    """The first that has a key words it."""

    @abstractmethod
    def read(self, estimate: Estimate) -> Any: ...

    @abstractmethod
    def interval(self, arrays: QueryArrays, truth: bool) -> tuple[float, float]: ...

    @abstractmethod
    def changed_interval(self, what_if: WhatIf, state: str) -> tuple[float, float]: ...

    @abstractmethod
    def figure(self, value: float) -> Rounded: ...

    @abstractmethod
    def in_prose(self, values: Sequence[float]) -> list[str]: ...

    @abstractmethod
    def with_unit(self, change: Rounded) -> str: ...

    @abstractmethod
    def step_of_change(self, size: float) -> float:
        """The power of ten that a change of this size is rounded to."""

    @abstractmethod
    def axis(self, values: Sequence[float], from_zero: bool) -> tuple[float, float]:
        """The start and the length of a scale for bars."""

    def end(self, value: float) -> str:
        """An end of an interval that follows its figure, and so needs no unit."""
        return self.figure(value)

    def by_state(self, estimate: Estimate) -> Floats:
        """The distribution over the outcome's states that the figure is about."""
        return estimate.shares


class _Share(MetricType):
    """The share of cases that get one outcome state, from a model that gives no score."""

    exponent = 2
    least_change = HALF_POINT
    phrases: tuple[Phrases, ...] = (SHARE,)

    def __init__(self, arrays: QueryArrays, focus: int) -> None:
        self._focus, outcome = focus, arrays.about.outcome
        self.state, self.label = outcome.states[focus], state_label(outcome, focus)

    def read(self, estimate: Estimate) -> Any:
        return self.by_state(estimate).T[self._focus]

    def interval(self, arrays: QueryArrays, truth: bool) -> tuple[float, float]:
        if truth:
            return self._of_focus(arrays.truth_interval)
        return self._of_focus(arrays.risk_interval if self.is_risk else arrays.interval)

    def changed_interval(self, what_if: WhatIf, state: str) -> tuple[float, float]:
        intervals = what_if.risk_intervals if self.is_risk else what_if.intervals
        return self._of_focus(intervals[state])

    def _of_focus(self, ends: tuple[Floats, Floats] | None) -> tuple[float, float]:
        assert ends is not None
        return float(ends[0][self._focus]), float(ends[1][self._focus])

    def figure(self, value: float) -> Rounded:
        return percent(value)

    def in_prose(self, values: Sequence[float]) -> list[str]:
        return [frequency(value) for value in values]

    def with_unit(self, change: Rounded) -> str:
        return in_points(change)

    def step_of_change(self, size: float) -> float:
        return 0.01

    def axis(self, values: Sequence[float], from_zero: bool) -> tuple[float, float]:
        return 0.0, 1.0

    def end(self, value: float) -> str:
        return points(value)


class _Scored(_Share):
    """A figure of a model that gives scores. The rarer the outcome, the finer it is shown."""

    _positive_phrases: ClassVar[Phrases]
    """For the state that a threshold flags."""
    _other_phrases: ClassVar[Phrases]

    def __init__(self, arrays: QueryArrays, focus: int) -> None:
        super().__init__(arrays, focus)
        overall = arrays.overall
        # The first of these that is known. Only the last moves with the threshold.
        bases = overall.estimate.risk, overall.truth, overall.outcome
        self._decimals = decimals_for(next(b for b in bases if b is not None)[focus])
        self.least_change = HALF_POINT / 10**self._decimals
        own = self._positive_phrases if self._is_positive(arrays) else self._other_phrases
        self.phrases = own, SHARE

    def _is_positive(self, arrays: QueryArrays) -> bool:
        return arrays.card.risk is not None and arrays.card.risk.positive == self._focus

    def _decimals_at(self, size: float) -> int:
        """Two digits at most, and so none after the point from 10% on."""
        return min(self._decimals, sum(size < 0.0995 / 10**place for place in range(3)))

    def _decimals_of(self, value: float) -> int:
        size = min(value, 1 - value)
        return max(self._decimals_at(size), int(size < 0.0095))

    def figure(self, value: float) -> Rounded:
        return percent(value, self._decimals_of(value))

    def step_of_change(self, size: float) -> float:
        return 10.0 ** -(2 + self._decimals_at(size))

    def axis(self, values: Sequence[float], from_zero: bool) -> tuple[float, float]:
        return 0.0, (max(values) or 1.0) if self._decimals else 1.0

    def end(self, value: float) -> str:
        return points(value, self._decimals_of(value))


class _Flagged(_Scored):
    """The share of cases that get one state, once the scores are cut."""

    like_truth = False
    _positive_phrases, _other_phrases = FLAGGED, SHARE

    def _is_positive(self, arrays: QueryArrays) -> bool:
        return super()._is_positive(arrays) and arrays.threshold is not None

    def in_prose(self, values: Sequence[float]) -> list[str]:
        decimals = max((self._decimals_of(v) for v in values if v not in (0, 1)), default=0)
        return [out_of(value, decimals) for value in values]


class _Risk(_Scored):
    """The mean probability of one state."""

    is_risk = True
    _positive_phrases, _other_phrases = RISK, PROBABILITY

    def by_state(self, estimate: Estimate) -> Floats:
        risks: Floats = estimate.risk
        return risks

    def in_prose(self, values: Sequence[float]) -> list[str]:
        return [self.figure(value) for value in values]


class _Mean(MetricType):
    """A numeric outcome's mean. It is shown to a hundredth of the outcome's range."""

    exponent = 0
    truth_in_prose = True
    phrases = (MEAN,)

    def __init__(self, arrays: QueryArrays) -> None:
        means = arrays.card.amounts.means if arrays.card.amounts else [0.0]
        self._lowest, self._span = min(means), max(means) - min(means) or 1.0
        self._unit, self.least_change = arrays.about.outcome.unit, HALF_POINT * self._span

    def read(self, estimate: Estimate) -> Any:
        return estimate.mean

    def interval(self, arrays: QueryArrays, truth: bool) -> tuple[float, float]:
        ends = arrays.truth_mean_interval if truth else arrays.mean_interval
        assert ends is not None
        return ends

    def changed_interval(self, what_if: WhatIf, state: str) -> tuple[float, float]:
        return what_if.mean_intervals[state]

    def figure(self, value: float, unit: str = "") -> Rounded:
        digits = ceil(log10(abs(value) / self._span)) + 2 if value else 0
        return amount(value, unit, max(digits, 3))

    def in_prose(self, values: Sequence[float]) -> list[str]:
        return [self.figure(value, self._unit) for value in values]

    def with_unit(self, change: Rounded) -> str:
        unit = self._unit
        return pgettext("amount", "{number} {unit}", number=change, unit=unit) if unit else change

    def step_of_change(self, size: float) -> float:
        """A hundredth of the range, or the second digit of a larger change."""
        return 10.0 ** max(floor(log10(0.01 * self._span)), floor(log10(size or self._span)) - 1)

    def axis(self, values: Sequence[float], from_zero: bool) -> tuple[float, float]:
        if not from_zero:
            return self._lowest, self._span
        low = min(0.0, *values)
        return low, max(0.0, *values) - low or 1.0


def metric_type(arrays: QueryArrays, focus: int, prefers_risk: bool) -> MetricType:
    """What can be followed of an outcome state, or of `AVERAGE`, in one model's answers."""
    if focus == AVERAGE:
        return _Mean(arrays)
    if arrays.card.risk is None:
        return _Share(arrays, focus)
    has_risk = prefers_risk and arrays.estimate.risk is not None
    return _Risk(arrays, focus) if has_risk else _Flagged(arrays, focus)
