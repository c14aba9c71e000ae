"""One thing to predict, a model's output or the truth: its network and its rows' labels."""

import numpy as np

from prospex._answers import counting
from prospex._answers.rows import Rows, checked_codes
from prospex._errors import ProspexError
from prospex._network.network import Network
from prospex._types import OUTCOME, Array, Flags, Floats
from prospex._variables import Variable

# How many rows the network's answer is worth when matching rows update it.
OUTCOME_WORTH = 50.0
BAR_WORTH = 15.0

# A state that is not selected gets this weight, not zero. It is far too small to change an
# answer, yet dividing it out again gives the answer had that state been chosen, and no
# selection is impossible.
_RULED_OUT = 2.0**-80

_CELLS_APART = 2**20


class Surrogate:
    """Answers for one target. `number` tells the targets of one explainer apart."""

    def __init__(
        self,
        number: int,
        network: Network,
        outcome: Variable,
        rows: Rows,
        labels: Array,
        forced: Array | None = None,
    ) -> None:
        variables = [*rows.board.features.values(), outcome]
        if any(network.states.get(v.name) != v.states for v in variables):
            raise ProspexError("The network does not have the explainer's features and states.")
        self.network, self.rows, self.size = network, rows, len(outcome.states)
        known = np.where(labels == counting.UNKNOWN, np.uint8(0), labels) if number == 0 else labels
        checked_codes(known, (len(rows),), self.size, "rows' outcomes")
        self.labels = np.require(labels, requirements=["C", "W"])
        # The model's output for the first rows, with a line for each forced state.
        forced = np.zeros((0, 0), np.uint8) if forced is None else forced
        shape = (*forced.shape[:1], min([len(rows), *forced.shape[1:2]]))
        self.forced = checked_codes(forced, shape, self.size, "what-if answers")
        # Cells of different targets get different noise.
        self.first_cell = (number + 1) * _CELLS_APART**2
        spans = [network.slices[name] for name in rows.board.features]
        self._places = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        self._outcome = network.slices[OUTCOME]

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

    def blend(self, shares: Floats, counts: Array, keys: Array) -> Array:
        """Update rows of the network's outcome, in place, by groups' counts. Gives their sizes."""
        min_group = self.rows.min_group
        return counting.blend(shares, counts, keys, self.first_cell, min_group, OUTCOME_WORTH)

    def count(self, verdicts: Array) -> tuple[Array, Array]:
        """The matching rows' outcome counts and key, to be passed to `blend`."""
        return counting.count_labels(verdicts, self.rows.keys, self.labels, self.size)

    def outcome(self, allowed: Flags, verdicts: Array) -> tuple[Floats, int, float]:
        """The outcome, the group's size or -1, and the network's probability of the group."""
        shares, probability = self.network_outcome(allowed)
        (size,) = self.blend(shares, *self.count(verdicts))
        return shares[0], int(size), probability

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

    def forced_outcome(self, verdicts: Array, line: int | None) -> tuple[Floats, int]:
        """The outcome of the matching what-if rows with one state forced, or with none."""
        labels = self.labels[: self.forced.shape[1]] if line is None else self.forced[line]
        counts, key = counting.count_labels(verdicts, self.rows.keys, labels, self.size)
        cell = self.first_cell + (0 if line is None else (line + 1) * _CELLS_APART)
        shares = np.ones((1, self.size))
        (size,) = counting.blend(shares, counts, key, cell, self.rows.min_group, 0.2)
        return shares[0], int(size)
