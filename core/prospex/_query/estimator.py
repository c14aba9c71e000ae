"""The estimate for any group: a network, corrected by the published totals.

    P(y | clicks) ∝ exp(shift[y]) · Σ P_network(x, y) · Π_features exp(factor[y, x's state])

The sum is over the cases x that the clicks allow. The factors are likelihoods in the propagation
for each outcome y, so clicks that say the same thing are not counted twice.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prospex._base.types import OUTCOME, Flags, Floats, Ints
from prospex._network.network import Network, scenarios_of
from prospex._network.engine import Scenarios
from prospex._query import shifts
from prospex._query.estimate import Estimate
from prospex._query.layout import RULED_OUT, NetworkLayout
from prospex._totals.published import MOST_CLICKS
from prospex._variables.amounts import Amounts
from prospex._variables.outcomes import Outcome
from prospex._variables.risk import Risk
from prospex._variables.state_index import StateIndex

# Weighing each state by exp(_TILT x its coefficient) changes a log probability by _TILT x the
# expected sum of coefficients. So one more propagation gives that sum for every group at once.
_TILT = 1e-6
_LARGEST_SHIFT = 12.0  # in log odds; several published groups may say the same thing
_LEAST_KEPT = 0.1  # of a share, as further clicks may leave less of it than a difference takes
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
        tilted[:, places] *= np.exp(_TILT * (coefficients - coefficients.max()))
        return scenarios_of(self.network, np.vstack([lines, tilted]))

    def _log_weights(self, allowed: Flags) -> Floats:
        return self._by_outcome.log_probabilities(self._layout.likelihoods(allowed))

    def estimates(self, allowed: Flags) -> Estimate:
        """For each line of allowed states."""
        step = max(_CELLS_AT_ONCE // self._by_outcome.lines.size, 1)
        logs = [self._log_weights(allowed[at : at + step]) for at in range(0, len(allowed), step)]
        shift = shifts.for_selections(allowed, self.index.starts, *self._local)
        return self._finish(logs[0] if len(logs) == 1 else np.vstack(logs), shift)

    def previews(self, allowed: Flags) -> Estimate:
        """For every state, were it its feature's only click."""
        marginals, logs = self._by_outcome.propagate(self._layout.reversible_likelihoods(allowed))
        own = marginals[:, self._layout.places].T / np.where(allowed, 1.0, RULED_OUT)[:, None]
        shift = shifts.for_previews(allowed, self.index.starts, self.index.owner, *self._local)
        return self._finish(np.log(np.maximum(own, 1e-300)) + logs, shift)

    def _finish(self, logs: Floats, shift: Floats) -> Estimate:
        logs = np.maximum(logs, -1e9)  # an outcome may be impossible in the network
        shift = np.minimum(np.maximum(shift, -_LARGEST_SHIFT), _LARGEST_SHIFT)
        shifted = logs[:, : self._classes] + shift[:, : self._classes]
        shares = np.exp(shifted - shifted.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        if (differences := shift[:, self._classes + 1 :]).any():
            shares = np.maximum(shares + differences, _LEAST_KEPT * shares)
            shares /= shares.sum(axis=1, keepdims=True)
        if self.amounts is None:
            return Estimate(shares)
        (low, high), means = self.amounts.span, np.array(self.amounts.means)
        if within := self.amounts.within_range:
            moved = means + (self._scores(logs) - self._usual_scores) * within.slopes
            bounds = np.array([low, *self.outcome.edges, high])
            means = moved.clip(np.minimum(bounds[:-1], means), np.maximum(bounds[1:], means))
        mean = low + ((shares * means).sum(axis=1) - low) * np.exp(shift[:, self._classes])
        return Estimate(shares, mean.clip(low, high))

    def _scores(self, logs: Floats) -> Floats:
        """The expected sum of coefficients, for each outcome."""
        scores: Floats = (logs[:, self._classes :] - logs[:, : self._classes]) / _TILT
        return scores

    @cached_property
    def _usual_scores(self) -> Floats:
        return self._scores(np.maximum(self._log_weights(self.index.allowed({})[None]), -1e9))
