"""One thing to predict, a model's output or the truth: its network and its rows' labels."""

from typing import Any, NamedTuple

import numpy as np

from prospex._answers import counting
from prospex._answers.rows import Rows, checked_codes
from prospex._description import Amounts
from prospex._errors import ProspexError
from prospex._lazy import lazy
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


class Estimate(NamedTuple):
    """An outcome's shares, and a numeric one's mean. Several groups add a first axis to both."""

    shares: Floats
    mean: Any = None

    def row(self, group: int) -> "Estimate":
        """One of several groups."""
        return Estimate(self.shares[group], None if self.mean is None else float(self.mean[group]))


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
        amounts: Amounts | None = None,
    ) -> None:
        variables = [*rows.board.features.values(), outcome]
        if any(network.states.get(v.name) != v.states for v in variables):
            raise ProspexError("The network does not have the explainer's features and states.")
        self.network, self.rows, self.size = network, rows, len(outcome.states)
        # A row's label is its class, or the band of its number. `ranges` gives a label's state.
        self.ranges, self._amounts = np.arange(self.size), None
        if amounts is not None:
            self.ranges, values = map(np.array, zip(*amounts.bands, strict=True))
            means = np.array(amounts.means)
            self._amounts = self.ranges, values - means[self.ranges], means
        known = np.where(labels == counting.UNKNOWN, np.uint8(0), labels) if number == 0 else labels
        checked_codes(known, (len(rows),), len(self.ranges), "rows' outcomes")
        self.labels = np.require(labels, requirements=["C", "W"])
        # The model's output for the first rows, with a line for each forced state.
        forced = np.zeros((0, 0), np.uint8) if forced is None else forced
        shape = (*forced.shape[:1], min([len(rows), *forced.shape[1:2]]))
        self.forced = checked_codes(forced, shape, len(self.ranges), "what-if answers")
        # Cells of different targets get different noise.
        self.first_cell = (number + 1) * _CELLS_APART**2
        spans = [network.slices[name] for name in rows.board.features]
        self._places = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        self._outcome = network.slices[OUTCOME]

    def spread(self, estimate: Estimate) -> tuple[float, float, float]:
        """A numeric outcome's standard deviation in a group, and the least and most of any mean."""
        assert self._amounts is not None
        ranges, offsets, means = self._amounts
        values = means[ranges] + offsets
        variance = estimate.shares[ranges] * self._within_range @ (values - estimate.mean) ** 2
        return float(np.sqrt(variance)), float(values.min()), float(values.max())

    @lazy
    def _within_range(self) -> Floats:
        """Each band's share of its range."""
        rows = np.bincount(self.labels, minlength=len(self.ranges))[: len(self.ranges)] + 1.0
        return rows / np.bincount(self.ranges, rows)[self.ranges]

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

    def blend(
        self,
        shares: Floats,
        counts: Array,
        keys: Array,
        cell: int = 0,
        worth: float = OUTCOME_WORTH,
    ) -> tuple[Estimate, Array]:
        """Update rows of the network's outcome, in place, by groups' counts. Gives sizes too."""
        given = shares, counts, keys, self.first_cell + cell, self.rows.min_group, worth
        if self._amounts is None:
            return Estimate(shares), counting.blend(*given)
        sizes, means = counting.blend_amounts(*given, *self._amounts)
        return Estimate(shares, means), sizes

    def count(self, verdicts: Array, labels: Array | None = None) -> tuple[Array, Array]:
        """The matching rows' label counts and key, to be passed to `blend`."""
        labels = self.labels if labels is None else labels
        return counting.count_labels(verdicts, self.rows.keys, labels, len(self.ranges))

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

    def forced_outcome(self, verdicts: Array, line: int | None) -> tuple[Estimate, int]:
        """The outcome of the matching what-if rows with one state forced, or with none."""
        labels = self.labels[: self.forced.shape[1]] if line is None else self.forced[line]
        cell = 0 if line is None else (line + 1) * _CELLS_APART
        counts, key = self.count(verdicts, labels)
        estimate, sizes = self.blend(np.ones((1, self.size)), counts, key, cell, 0.2)
        return estimate.row(0), int(sizes[0])
