"""One thing to predict, a model's output or the truth: its network and its rows' outcomes."""

import numpy as np

from prospex._answers import counting
from prospex._answers.rows import Rows, checked_codes
from prospex._answers.scale import Estimate, Scale
from prospex._description import Amounts
from prospex._errors import ProspexError
from prospex._lazy import lazy
from prospex._network.network import Network
from prospex._types import OUTCOME, TRUTH, Array, Flags, Floats
from prospex._variables import Variable

# How many rows the network's answer is worth when matching rows update it.
OUTCOME_WORTH = 50.0
BAR_WORTH = 15.0

# A state that is not selected gets this weight, not zero. It is far too small to change an
# answer, yet dividing it out again gives the answer had that state been chosen, and no
# selection is impossible.
_RULED_OUT = 2.0**-80


class Surrogate:
    """Answers for one target. `number` tells the targets of one explainer apart."""

    def __init__(
        self,
        number: int,
        network: Network,
        outcome: Variable,
        rows: Rows,
        codes: Array,
        amounts: Amounts | None = None,
    ) -> None:
        variables = [*rows.board.features.values(), outcome]
        if any(network.states.get(v.name) != v.states for v in variables):
            raise ProspexError("The network does not have the explainer's features and states.")
        self.network, self.rows, self.size = network, rows, len(outcome.states)
        self.scale = Scale(self.size, amounts, rows.min_group)
        may_be_unknown = (codes == counting.UNKNOWN) & (number == TRUTH)
        known = np.where(may_be_unknown, np.uint8(0), codes)
        checked_codes(known, (len(rows),), len(self.scale), "rows' outcomes")
        self.codes = np.require(codes, requirements=["C", "W"])
        # Cells of different targets get different noise.
        self.first_cell = (number + 1) * counting.CELLS_APART**2
        spans = [network.slices[name] for name in rows.board.features]
        self._places = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        self._outcome = network.slices[OUTCOME]

    def spread(self, estimate: Estimate) -> tuple[float, float, float, float]:
        """A group's variance between ranges and within them, and the least and most of any mean."""
        values, states = self.scale.value_of_code, self.scale.state_of_code
        shares = estimate.shares[states] * self._within_range
        centres = np.bincount(states, self._within_range * values)[states]
        between, within = shares @ (centres - estimate.mean) ** 2, shares @ (values - centres) ** 2
        return float(between), float(within), float(values.min()), float(values.max())

    @lazy
    def _within_range(self) -> Floats:
        """Each band's share of its range."""
        states = self.scale.state_of_code
        rows = np.bincount(self.codes, minlength=len(states))[: len(states)] + 1.0
        return rows / np.bincount(states, rows)[states]

    def _likelihoods(self, allowed: Flags, copies: int) -> Floats:
        likelihoods = np.ones((copies, self.network.width))
        likelihoods[:, self._places[~allowed]] = _RULED_OUT
        return likelihoods

    def network_outcome(self, allowed: Flags) -> tuple[Floats, float]:
        """The network's outcome as one row, and the probability of the selection."""
        marginals, log_probability = self.network.propagate(self._likelihoods(allowed, 1), OUTCOME)
        return marginals[:, self._outcome].copy(), float(np.exp(log_probability[0]))

    def network_bars(self, allowed: Flags) -> Floats:
        """The network's share for every state."""
        marginals, _ = self.network.propagate(self._likelihoods(allowed, 1))
        bars: Floats = marginals[0, self._places] * allowed
        return bars

    def network_joint(self, allowed: Flags) -> Floats:
        """The weight of each state with each outcome, given the clicks on all other features."""
        likelihoods = self._likelihoods(allowed, self.size)
        likelihoods[:, self._outcome] = np.eye(self.size)
        marginals, log_probabilities = self.network.propagate(likelihoods)
        weights = np.exp(log_probabilities - log_probabilities.max())
        joint = marginals[:, self._places].T * weights
        joint[~allowed] /= _RULED_OUT
        return np.ascontiguousarray(joint)

    def blend(self, shares: Floats, counts: Array, keys: Array) -> tuple[Estimate, Array]:
        """Update rows of the network's outcome, in place, by groups' counts. Gives sizes too."""
        return self.scale.blend(shares, counts, keys, self.first_cell, OUTCOME_WORTH)

    def count(self, verdicts: Array) -> tuple[Array, Array]:
        """The matching rows' counts and key, to be passed to `blend`."""
        return counting.count_labels(verdicts, self.rows.keys, self.codes, len(self.scale))

    def outcome(self, allowed: Flags, verdicts: Array) -> tuple[Estimate, int, float]:
        """The outcome, the group's size or -1, and the network's probability of the group."""
        shares, probability = self.network_outcome(allowed)
        estimate, sizes = self.blend(shares, *self.count(verdicts))
        return estimate.row(0), int(sizes[0]), probability

    def outcomes(self, codes: Array, clicked: Array) -> Floats:
        """The outcome for many rows of states at once, each with some features clicked."""
        board, is_clicked = self.rows.board, np.zeros(codes.shape, np.bool_)
        np.put_along_axis(is_clicked, clicked, True, axis=1)
        chosen = (board.starts[:-1] + codes)[:, board.owner] == np.arange(board.width)
        allowed = np.ascontiguousarray(chosen | ~is_clicked[:, board.owner])
        likelihoods = np.ones((len(codes), self.network.width))
        likelihoods[:, self._places] = np.where(allowed, 1.0, _RULED_OUT)
        shares = self.network.propagate(likelihoods, OUTCOME)[0][:, self._outcome].copy()
        for case, features in enumerate(np.ascontiguousarray(clicked)):
            verdicts = counting.match(self.rows.codes, board.starts, allowed[case], features)
            self.blend(shares[case : case + 1], *self.count(verdicts))
        return shares
