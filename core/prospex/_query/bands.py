"""How a model's score is spread in a group, in fine bands, and so the share over any threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import Floats, Ints
from prospex._totals.census import Census
from prospex._totals.counts import Counts
from prospex._totals.kept_rows import KeptRows
from prospex._totals.published import PublishedTotals
from prospex._totals.sums import CLASSES, Tally
from prospex._variables.labels import Labels
from prospex._variables.outcomes import Amount
from prospex._variables.risk import Risk, just_under

_SCALING_ROUNDS = 8  # each leaves at most about two thirds of the misfit
_TINY = 1e-12


class Spread(NamedTuple):
    """A group's share in each band of the score."""

    edges: Floats
    shares: Floats


@dataclass(frozen=True)
class BandData:
    """What is held for the bands between a model's thresholds."""

    totals: PublishedTotals
    """Their classes are the bands."""
    means: Floats
    reaches: Floats
    """How far a band's scores are taken to lie on either side of their mean. 0 for a tie."""


class Bands:
    """The bands at one threshold. One that is not on offer cuts a band in two."""

    def __init__(
        self, risk: Risk, held: BandData, threshold: float, rows: tuple[Census, Floats] | None
    ) -> None:
        self.risk, self._held, self._rows = risk, held, rows
        self.inner = np.union1d(risk.thresholds, threshold)
        self.edges = np.array([risk.scale[0], *self.inner, risk.scale[1]])
        self.cut, self.own = (
            self.inner.searchsorted([threshold, risk.threshold or 0]) + 1
        ).tolist()
        """The first band that is flagged, at this threshold and at the model's own."""
        self.is_offered = len(self.inner) == len(risk.thresholds)
        self.parents = np.searchsorted(risk.thresholds, self.edges[:-1], "right")
        highest = [just_under(edge) for edge in self.edges[1:].tolist()]
        self.means = held.means[self.parents].clip(self.edges[:-1], highest)
        self._fractions = np.ones(len(self.parents))
        if not self.is_offered:
            mean, reach = (values[self.cut - 1] for values in (held.means, held.reaches))
            above = (
                np.clip((mean - threshold) / (2 * reach) + 0.5, 0, 1)
                if reach
                else mean >= threshold
            )
            self._fractions[self.cut - 1 : self.cut + 1] = 1 - above, above
        self._knots, self._hats = risk.terms(self.means)
        self.overall: Floats = held.totals.sums[0, CLASSES][self.parents] * self._fractions
        self.overall /= self.overall.sum()

    @cached_property
    def of_rows(self) -> Ints:
        """Each kept row's band."""
        assert self._rows is not None
        return self.inner.searchsorted(self._rows[1], "right")

    @cached_property
    def counts(self) -> Counts:
        """Totals whose classes are bands. `shares_of` reads them."""
        if self._rows is None:
            return self._held.totals
        outcome = Amount(name="", label="", states=tuple(map(str, range(len(self.means)))))
        tally = Tally(self._rows[0], Labels(outcome, self.of_rows, None), None, by_design=False)
        return KeptRows(tally)

    def shares_of(self, totals: Floats) -> Floats:
        """Each band's share of some totals. An empty one gets zeros."""
        weights = totals[..., CLASSES]
        if self._rows is None:
            weights = weights[..., self.parents] * self._fractions
        shares: Floats = weights / weights.sum(axis=-1, keepdims=True).clip(_TINY)
        return shares

    def estimated(self, knot_shares: Floats) -> Floats:
        """The spread nearest to everyone's that has some groups' knot shares.

        It is found by generalised iterative scaling, as a band's two-hot shares sum to 1.
        """
        shares = np.empty((len(knot_shares), len(self.overall)))
        wanted = np.add(knot_shares, _TINY, order="C")
        _scale_to_knots(self.overall, self._knots, self._hats, wanted, shares)
        return shares

    def by_label(self, shares: Floats) -> Floats:
        """Sums the second axis, the bands, into the two labels at this threshold."""
        sides = np.add.reduceat(shares, (0, self.cut), 1)
        # Rounding takes out what only kept a division finite, so that none reads as none.
        rounded: Floats = np.minimum(np.maximum(sides.round(9), 0), 1)
        return rounded if self.risk.positive else rounded[:, ::-1].copy()

    @cached_property
    def labels(self) -> Ints:
        """Each band's label at this threshold."""
        return self.labels_from(self.cut)

    def labels_from(self, first: int) -> Ints:
        """The same, were `first` the first band that is flagged."""
        positive = self.risk.positive or 0
        return np.where(np.arange(len(self.means)) >= first, positive, 1 - positive)


def rescaled(shares: Floats, first: int, flagged: Floats) -> Floats:
    """Some groups' shares, scaled on either side of column `first` so that `flagged` lies above."""
    scaled = np.array(shares, float, order="C")
    rescale(scaled, first, np.array(flagged, float))
    return scaled


@kernel
def rescale(shares: Floats, first: int, flagged: Floats) -> None:
    """The same in place."""
    for group in range(len(shares)):
        below = above = 0.0
        for column in range(shares.shape[1]):
            below += shares[group, column] * (column < first)
            above += shares[group, column] * (column >= first)
        below, above = (1 - flagged[group]) / below, flagged[group] / above
        for column in range(shares.shape[1]):
            shares[group, column] *= below if column < first else above


@kernel
def _scale_to_knots(
    overall: Floats, between: Ints, hats: Floats, wanted: Floats, shares: Floats
) -> None:
    """Each round adds to the knots' log factors, and a band's lies `between` two of them."""
    bands, knots = len(overall), wanted.shape[1]
    factors, found = np.empty(knots), np.empty(knots)
    for group in range(len(shares)):
        for knot in range(knots):
            factors[knot], found[knot] = 0.0, wanted[group, knot]
        total = 1.0
        for _ in range(_SCALING_ROUNDS + 1):
            for knot in range(knots):
                factors[knot] += np.log(wanted[group, knot] / found[knot])
                found[knot] = _TINY
            total = 0.0
            for band in range(bands):
                low, high = between[band, 0], between[band, 1]
                log_factor = hats[band, 0] * factors[low] + hats[band, 1] * factors[high]
                share = shares[group, band] = (overall[band] + _TINY) * np.exp(log_factor)
                total += share
                found[low] += share * hats[band, 0]
                found[high] += share * hats[band, 1]
        for band in range(bands):
            shares[group, band] /= total
