"""The third outcome type: the probabilities, or the points, behind a model's labels.

A network learns it as soft labels, so that their expected value is the mean risk. For several
classes those are the probabilities themselves. For two, a score is split between the two knots
around it ("two-hot" encoding), which also tells how it is spread.
"""

from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from prospex._base.types import AVERAGE, Floats, Ints
from prospex._variables.amounts import Amounts, Number
from prospex._variables.variable import Variable

MOST_THRESHOLDS = 200  # every whole percent, and as many again where the scores crowd


class Risk(Variable):
    """One model's scores: `ModelCard.risk`. Its states are the knots, or else the classes."""

    kind: Literal["number"] = "number"
    is_probability: bool = True
    """If not, the scores only rank cases."""
    positive: int | None = Field(default=None, ge=0, le=1)
    """Of two classes, the one that the score is for."""
    knots: tuple[Number, ...] = ()
    threshold: Number | None = None
    """The model's own. `None` if its labels do not follow from one cut."""
    threshold_source: Literal["given", "model", "rate"] = "model"
    thresholds: tuple[Number, ...] = Field(default=(), max_length=MOST_THRESHOLDS)
    """Those that a control offers, which are also the inner edges of the scores' bands."""

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        low, high = self.scale
        rising = (self.knots, (low, *self.thresholds, high))
        if not (
            all(a < b for values in rising for a, b in pairwise(values))
            and len(self.knots) == (0 if self.positive is None else max(len(self.states), 2))
            and (self.knots or (self.is_probability and not self.thresholds))
            and (self.threshold in self.thresholds if self.thresholds else self.threshold is None)
            and (self.span is None) == self.is_probability
        ):
            raise ValueError("a risk's knots and thresholds do not fit together")
        return self

    @property
    def scale(self) -> tuple[float, float]:
        """Round bounds on the scores."""
        return self.span or (0.0, 1.0)

    @property
    def ordered(self) -> bool:
        """Whether the states rise."""
        return bool(self.knots)

    @property
    def amounts(self) -> Amounts | None:
        """The score of two classes as a number, whose mean is that of the knots."""
        if not self.knots:
            return None
        return Amounts(means=list(self.knots), deviations=[0.0] * len(self.knots), span=self.scale)

    def terms(self, scores: Floats) -> tuple[Ints, Floats]:
        """For each row, the states that it is split between and its share of each."""
        if not self.knots:
            return np.broadcast_to(np.arange(scores.shape[1]), scores.shape), scores
        position = np.interp(np.nan_to_num(scores), self.knots, np.arange(len(self.knots)))
        lower = np.minimum(position.astype(int), len(self.knots) - 2)
        upper_share = position - lower
        return lower[:, None] + [0, 1], np.column_stack([1 - upper_share, upper_share])

    def soft_labels(self, scores: Floats) -> Floats:
        """`terms` with a column for each state."""
        labels = np.zeros((len(scores), len(self.states)))
        np.put_along_axis(labels, *self.terms(scores), axis=1)
        return labels

    def by_class(self, scores: Floats) -> Floats:
        """Scores, or their means, as each class's probability along a last axis."""
        if self.positive is None:
            return scores
        both = np.empty((*np.shape(scores), 2))
        both[..., self.positive], both[..., 1 - self.positive] = scores, 1 - scores
        return both

    def probabilities(self, shares: Floats, mean: Any) -> Floats:
        """Each class's mean probability, from a target's figures for these states."""
        return shares if mean is None else self.by_class(np.minimum(np.maximum(mean, 0), 1))

    def intervals(self, ends: tuple[float, float]) -> tuple[Floats, Floats]:
        """The mean score's interval, as the low and the high ends for each class."""
        low, high = self.by_class(np.minimum(np.maximum(ends, 0), 1))
        return np.minimum(low, high), np.maximum(low, high)

    @property
    def first_flagged(self) -> int | None:
        """The first state at the model's own threshold, if a knot lies on either side of that.

        The states then tell the label too.
        """
        own = self.threshold
        return self.knots.index(own) if own is not None and just_under(own) in self.knots else None


def just_under(threshold: float) -> float:
    """The highest score that is not flagged, as far as any model's precision goes."""
    return threshold - 1e-12 * max(abs(threshold), 1)


def flagged_state(risk: Risk | None, focus: int) -> int | None:
    """The state that a model's threshold flags, or else the one spoken of. A mean has none."""
    if risk and risk.positive is not None:
        return risk.positive
    return None if focus == AVERAGE else focus
