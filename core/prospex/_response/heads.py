"""What the net's outputs mean: one number with its own doubt, or a logit for each class."""

from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy.special import expit

from prospex._base.records import Record
from prospex._base.types import Array, Floats, Ints
from prospex._variables.amounts import Number

LOGISTIC_SD = 1.8138  # the standard deviation of a logistic error, in units of its scale
_HUBER = 0.15  # of the target's deviation: the error up to which the second loss is squared
_LOG_SCALES = -7.0, 2.0  # of the error, beside the standardised target's own of 1

Positive = Annotated[float, Field(gt=0, le=1e140)]


class Said(NamedTuple):
    """What the model is taken to say of some cases, or on average. The cases come first."""

    shares: Floats
    """The chance of each label, or of each range of the outcome."""
    level: Floats
    """The expected score or amount, in one column; or each class's probability."""
    doubt: Floats
    """The standard deviation of the real level around that."""

    def mean(self, weights: Floats) -> Said:
        """Over the cases, with weights that sum to 1."""
        return Said(weights @ self.shares, weights @ self.level, weights @ self.doubt)


class ScalarHead(Record):
    """A score or an amount, through a link, with a logistic error whose scale the net gives too."""

    kind: Literal["scalar"] = "scalar"
    link: Literal["logit", "log", "identity"]
    offset: Number = 0.0
    """Added before a logarithm is taken."""
    centre: Number = 0.0
    spread: Positive = 1.0
    widening: Positive = 1.0
    """Of the error, as measured on real rows."""

    @property
    def outputs(self) -> int:
        """How many the net has."""
        return 2

    def latent(self, values: Any) -> Floats:
        """Values on the net's own scale."""
        linked = np.asarray(values, float)
        if self.link != "identity":
            rest = 1 - linked + self.offset if self.link == "logit" else 1.0
            linked = np.log(np.maximum(linked + self.offset, 1e-300) / np.maximum(rest, 1e-300))
        latent: Floats = (linked - self.centre) / self.spread
        return latent

    def value(self, latent: Floats) -> Floats:
        """The inverse of `latent`."""
        linked = latent * self.spread + self.centre
        if self.link == "logit":
            return np.clip(expit(linked) * (1 + 2 * self.offset) - self.offset, 0, 1)  # type: ignore[no-any-return]
        return np.exp(linked.clip(max=300)) - self.offset if self.link == "log" else linked

    def scales(self, outputs: Array) -> Floats:
        """Of each case's error, as a column."""
        scales: Floats = self.widening * np.exp(outputs[:, 1:].astype(float).clip(*_LOG_SCALES))
        return scales

    def said(self, outputs: Array, edges: Floats) -> Said:
        """`edges` part the values into rising ranges."""
        centres, scales = outputs[:, :1].astype(float), self.scales(outputs)
        below = expit((self.latent(edges) - centres) / scales)
        low, high = (self.value(centres + side * LOGISTIC_SD * scales) for side in (-1, 1))
        return Said(np.diff(below, prepend=0, append=1), (low + high) / 2, (high - low) / 2)

    def gradient(self, outputs: Array, wanted: Array) -> Array:
        """Of the logistic log loss, tempered as in Seitzer and others' β-NLL, plus Huber's.

        By the first alone, the net would call a rare interaction noise and leave it unlearnt.
        """
        log_scales = _within(outputs[:, 1], *_LOG_SCALES)
        scales = np.exp(log_scales)
        errors, weights = outputs[:, 0] - wanted, 1 / np.sqrt(scales)
        residuals, slopes = errors / scales, np.empty_like(outputs)
        signs, hard = np.tanh(residuals / 2), _within(errors / _HUBER, -1, 1)
        slopes[:, 0] = signs * weights * (len(weights) / weights.sum()) + 1.5 * hard
        # Beyond its bounds a scale is pulled back. A fit that is nearly exact would drive it down
        # for ever, and that would in the end wreck the layers that it shares with the value.
        beyond = outputs[:, 1] - log_scales
        slopes[:, 1] = 0.2 * np.maximum(1 - residuals * signs + beyond, -5)
        return slopes


class ClassHead(Record):
    """Labels, or the probabilities of several classes."""

    kind: Literal["classes"] = "classes"
    outputs: int = Field(ge=1)
    sharpness: Positive = 1.0
    """Multiplies the logits to give each label's chance, as measured on real rows."""
    error: float = Field(default=0.0, ge=0, le=100)
    """The standard deviation of a logit."""

    def said(self, outputs: Array, edges: Floats) -> Said:
        """It needs no `edges`."""
        level = softmax(outputs.astype(float))
        return Said(
            softmax(self.sharpness * outputs.astype(float)), level, self.error * level * (1 - level)
        )

    def gradient(self, outputs: Array, wanted: Array) -> Array:
        """Of the cross entropy."""
        return softmax(outputs) - wanted


def _within(values: Array, low: float, high: float) -> Array:
    """As `clip`, whose fixed cost would tell at every step of training."""
    bounded: Array = np.minimum(np.maximum(values, low), high)
    return bounded


def softmax(logits: Array) -> Array:
    """Along each line."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Array = odds / odds.sum(axis=1, keepdims=True)
    return shares


def log_loss(shares: Floats, states: Ints) -> float:
    """With the usual floor."""
    return float(-np.log(shares[np.arange(len(states)), states].clip(1e-6)).mean())


Head = Annotated[ScalarHead | ClassHead, Field(discriminator="kind")]
