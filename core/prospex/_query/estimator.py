"""The estimate for any group: a network, corrected by the published totals.

    P(y | clicks) ∝ exp(shift[y]) · Σ P_network(x, y) · Π_features exp(factor[y, x's state])

The sum is over the cases x that the clicks allow. The factors are likelihoods in the propagation
for each outcome y, so clicks that say the same thing are not counted twice.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prospex._base.types import OUTCOME, Flags, Floats, Ints
from prospex._network.engine import Scenarios
from prospex._network.network import Network, scenarios_of
from prospex._query import shifts
from prospex._query.estimate import Estimate
from prospex._query.layout import NetworkLayout
from prospex._query.normalising import (
    HIGHEST,
    LEAST_LOG,
    LOWEST,
    MEAN,
    SLOPE,
    TILT,
    USUAL_SCORE,
    normalise,
)
from prospex._totals.published import MOST_CLICKS
from prospex._variables.amounts import Amounts
from prospex._variables.outcomes import Outcome
from prospex._variables.risk import Risk
from prospex._variables.state_index import StateIndex

_CELLS_AT_ONCE = 4_000_000  # of likelihoods, which bounds the memory of a large batch


@dataclass(frozen=True)
class Corrections:
    """What was fitted to the published totals."""

    factors: Floats
    """By outcome and state, with an intercept last."""
    groups: Ints
    shifts: Floats
    decays: Floats

    @classmethod
    def none(cls, width: int, classes: int) -> Corrections:
        """Those that leave a network as it is."""
        groups = np.zeros((0, MOST_CLICKS), np.int32)
        return cls(
            np.zeros((classes, width + 1)), groups, np.zeros((0, 2 * classes + 1)), np.zeros(0)
        )


class Estimator:
    """For one target. `margins` are the states' shares of everyone."""

    def __init__(
        self,
        network: Network,
        index: StateIndex,
        outcome: Outcome | Risk,
        amounts: Amounts | None,
        margins: Floats,
        corrections: Corrections,
    ) -> None:
        self.network, self.index, self.outcome, self.amounts = network, index, outcome, amounts
        self.margins, self.corrections = margins, corrections
        self._layout, self._classes = NetworkLayout(network, index), len(outcome.states)
        self._local = margins, corrections.groups, corrections.shifts, corrections.decays

    def corrected(self, corrections: Corrections) -> Estimator:
        """The same network with other corrections."""
        return Estimator(
            self.network, self.index, self.outcome, self.amounts, self.margins, corrections
        )

    @cached_property
    def _by_outcome(self) -> Scenarios:
        """A line of likelihoods for each outcome, and for amounts a tilted copy of each."""
        factors, places = self.corrections.factors, self._layout.places
        tops = np.maximum.reduceat(factors[:, :-1].max(axis=0), self.index.starts[:-1])
        lines = np.ones((self._classes, self.network.width))
        lines[:, places] = np.exp(factors[:, :-1] - tops[self.index.owner])
        intercepts = np.exp(factors[:, -1] - factors[:, -1].max())
        lines[:, self.network.slices[OUTCOME]] = np.diag(intercepts)
        if not (self.amounts and self.amounts.within_range):
            return scenarios_of(self.network, lines)
        coefficients, tilted = np.array(self.amounts.within_range.coefficients), lines.copy()
        tilted[:, places] *= np.exp(TILT * (coefficients - coefficients.max()))
        return scenarios_of(self.network, np.vstack([lines, tilted]))

    @cached_property
    def _ranges(self) -> tuple[Floats, float, float]:
        """What `normalise` needs of a numeric outcome."""
        ranges = np.zeros((5, self._classes))
        if (amounts := self.amounts) is None:
            return ranges, 0.0, 0.0
        (low, high), ranges[MEAN] = amounts.span, amounts.means
        if within := amounts.within_range:
            everyone = np.ones((1, self.network.width))
            logs = np.maximum(self._by_outcome.log_probabilities(everyone)[0], LEAST_LOG)
            ranges[SLOPE] = within.slopes
            ranges[USUAL_SCORE] = (logs[self._classes :] - logs[: self._classes]) / TILT
            ranges[LOWEST] = np.minimum([low, *self.outcome.edges], amounts.means)
            ranges[HIGHEST] = np.maximum([*self.outcome.edges, high], amounts.means)
        return ranges, float(low), float(high)

    def estimates(self, allowed: Flags) -> Estimate:
        """For each line of allowed states."""
        scenarios, likelihoods = self._by_outcome, self._layout.likelihoods
        step = max(_CELLS_AT_ONCE // scenarios.lines.size, 1)
        parts = [
            scenarios.log_probabilities(likelihoods(allowed[at : at + step]))
            for at in range(0, len(allowed), step)
        ]
        logs = parts[0] if len(parts) == 1 else np.vstack(parts)
        shift = shifts.for_selections(allowed, self.index.starts, *self._local)
        return self._finish(np.ones(logs.shape), logs, shift)

    def previews(self, allowed: Flags) -> Estimate:
        """For every state, were it its feature's only click."""
        # A state's own likelihood is in every line's marginal, so it cancels in the shares.
        likelihoods = self._layout.likelihoods(allowed[None], reversible=True)
        marginals, logs = self._by_outcome.propagate(likelihoods)
        shift = shifts.for_previews(allowed, self.index.starts, self.index.owner, *self._local)
        return self._finish(marginals.T.take(self._layout.places, 0), logs[None], shift)

    def _finish(self, weights: Floats, logs: Floats, shift: Floats) -> Estimate:
        shares = np.empty((len(shift), self._classes))
        means = np.empty(0 if self.amounts is None else len(shift))
        normalise(weights, logs, shift, *self._ranges, shares, means)
        return Estimate(shares, None if self.amounts is None else means)
