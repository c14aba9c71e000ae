"""Cases drawn from the network for one group, with what the response model says of them."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from prospex._base.types import Array, Flags, Floats, Ints
from prospex._network.sampling import draw_cases
from prospex._query.estimate import Estimate, one_of
from prospex._query.group import Group
from prospex._query.layout import NetworkLayout
from prospex._query.predictor import Predictor
from prospex._response.fitting import edges_of, in_state_order
from prospex._response.heads import Said
from prospex._response.model import Response
from prospex._response.ties import Bound, Cases, OneHot

CASES = 512  # the draw then adds about half a point of error to an effect
_RAKING_ROUNDS = 3  # the cases come from nearly the right distribution already
_MISFIT = 0.05  # the weight of a case whose derived value would fall outside the clicks
_RIDGE = 0.01  # as the correlations were rounded to that
_LEAST_ODDS = 0.002  # one of the drawn cases
_RAKING_PRIOR = 3  # cases, so that a state that hardly any have does not give them huge weights


class Change(NamedTuple):
    """A feature's new state, and its number if one was given."""

    state: int
    value: float | None = None
    shares: tuple[float, ...] = ()
    """In place of one state, each state's chance, as when one of a category's flags goes off."""


@cache
def quantiles(column: int) -> Floats:
    """Evenly spaced, in an order of each column's own: a Latin hypercube."""
    return (np.random.default_rng(column).permutation(CASES) + 0.5) / CASES


class Drawn:
    """The same draws are used before and after any change, so that their noise cancels."""

    def __init__(self, model: Predictor, response: Response, allowed: Flags) -> None:
        self.model, self.response, self.count = model, response, CASES
        count = CASES
        estimator = (model.scores or model.labels).estimator
        self._index, network = estimator.index, estimator.network
        self._edges = edges_of(model.labels.estimator.outcome, model.risk, model.threshold)
        known = {n: np.flatnonzero(allowed[self._index.slices[n]]) for n in response.drawn}
        self.is_complete = all(len(states) == 1 for states in known.values())
        """Whether every input's state is given."""
        self._order: Ints | slice = slice(None)
        self.codes: dict[str, Ints] = {n: states.repeat(count) for n, states in known.items()}
        if not self.is_complete:
            likelihood = NetworkLayout(network, self._index).likelihoods(allowed[None])[0]
            drawn = draw_cases(network, likelihood, count, np.random.default_rng(0))
            self.codes = {name: drawn[name] for name in known}
        self.free = [name for name, states in known.items() if len(states) > 1]
        cases = {name: self._within(name, states) for name, states in self.codes.items()}
        self.cases: Cases = cases
        self.weights, self._allowed = np.full(count, 1 / count), allowed
        # The network and the cells hold a tie only roughly.
        for tie in response.data.ties:
            if isinstance(tie, Bound) and self.free:
                self.weights *= np.where(tie.is_broken(cases), _MISFIT**2, 1)
            given = {*known} - {*self.free} if isinstance(tie, OneHot) else tie.columns[1:]
            for name, values in tie.mend(cases, given, response.axes, self.draws).items():
                fits = self._is_allowed(name, values)
                cases[name] = np.where(fits, values, cases[name])
                self.weights *= np.where(fits, 1, _MISFIT)
        self.weights /= self.weights.sum()

    def _is_allowed(self, name: str, values: Floats) -> Flags:
        axis, allowed = self.response.axes[name], self._allowed[self._index.slices[name]]
        if axis.is_fine:
            return allowed[self._index.features[name].bin(values)]
        nearest = np.interp(np.nan_to_num(values), axis.values, np.arange(len(axis.values)))
        fits: Flags = allowed[axis.states[nearest.round().astype(int)]]
        return fits

    def _given(self, values: Mapping[str, float]) -> Cases:
        """The columns that differ among cases with some exact numbers.

        The other numbers shift by their regression on those, in normal scores (a Gaussian copula).
        """
        axes, (places, matrix) = self.response.axes, self.response.correlations
        new = {
            name: np.full(self.count, value) for name, value in values.items() if name in self.cases
        }
        typed = [places[name] for name in values]
        others = [n for n in self.cases if n not in values and matrix[places[n], typed].any()]
        if others:
            moves = [
                axes[n].normal_scores(np.array(v)) - self._usual_score(n) for n, v in values.items()
            ]
            cross = matrix[np.ix_(typed, [places[name] for name in others])]
            slopes = np.linalg.lstsq(
                matrix[np.ix_(typed, typed)] + _RIDGE * np.eye(len(typed)), cross
            )[0]
            left = (1 - (slopes * cross).sum(axis=0)).clip(_RIDGE, 1)
            for name, shift, variance in zip(others, np.array(moves) @ slopes, left, strict=True):
                scores = axes[name].normal_scores(self.cases[name])
                mean = (
                    self.weights
                    @ np.nan_to_num(scores)
                    / max(self.weights @ ~np.isnan(scores), 1e-9)
                )
                spread = max(self.weights @ np.nan_to_num(scores - mean) ** 2, variance)
                moved = axes[name].at_scores(
                    mean + shift + (scores - mean) * np.sqrt(variance / spread)
                )
                new[name] = np.where(self._is_allowed(name, moved), moved, self.cases[name])
        following = self.response.mended(
            self.cases | new, [n for n in values if n in new], self.draws
        )
        return {
            name: own
            if name in values
            else np.where(self._is_allowed(name, own), own, self.cases[name])
            for name, own in following.items()
            if own is not self.cases[name]
        }

    def _usual_score(self, name: str) -> float:
        """A number's mean normal score in its clicked range."""
        axis = self.response.axes[name]
        masses = axis.masses * self._allowed[self._index.slices[name]][axis.states]
        return float(masses @ axis.normal_scores(axis.values) / masses.sum())

    @property
    def draws(self) -> Floats:
        """One more number from 0 to 1 for each case."""
        return quantiles(len(self._index.names))[self._order]

    def _within(self, name: str, states: Ints | int) -> Floats:
        return self.response.axes[name].draw(
            states, quantiles(self._index.number[name])[self._order]
        )

    @cached_property
    def sums(self) -> Array:
        """See `Response`."""
        return self.response.sums(self.cases)

    @cached_property
    def said(self) -> Said:
        """Of the cases as they are."""
        return self.read(self.sums)

    def read(self, sums: Array, edges: Floats | None = None) -> Said:
        """What the model is taken to say, by default at the threshold in force."""
        edges = self._edges if edges is None else edges
        return self._read_outputs(self.response.outputs(sums), edges)

    def _read_outputs(self, outputs: Array, edges: Floats) -> Said:
        return in_state_order(self.response.head.said(outputs, edges), self.model.risk)

    def changed(self, changes: Mapping[str, Change], *, with_ties: bool = True) -> Cases:
        """The columns that differ after some changes. A case in a new state stays as it is."""
        new = {}
        for name, (state, value, shares) in changes.items():
            if name in self.cases and shares:
                drawn = np.cumsum(shares).searchsorted(self.draws * sum(shares))
                stays = np.take(shares, self.codes[name]) > 0
                new[name] = np.where(stays, self.cases[name], self._within(name, drawn))
            elif name in self.cases and value is not None and self.response.axes[name].is_fine:
                new[name] = np.full(self.count, value)
            elif name in self.cases:
                new[name] = np.where(
                    self.codes[name] == state, self.cases[name], self._within(name, state)
                )
        if with_ties and new and self.response.data.ties:
            mended = self.response.mended(self.cases | new, new, self.draws)
            same = np.all([np.isclose(new[n], self.cases[n], 0, 0, True) for n in new], axis=0)
            new = {
                n: np.where(same, self.cases[n], own)
                for n, own in mended.items()
                if own is not self.cases[n]
            }
        return new

    def sums_with(self, *versions: Cases) -> Array:
        """The first layer with some columns replaced, for each version after the other."""
        sums, cases, named = self.sums, self.cases, set[str]().union(*versions)
        inputs = [name for name in self.response.inputs if name in named]
        if not inputs:
            return np.tile(sums, (len(versions), 1))
        columns = {n: np.concatenate([new.get(n, cases[n]) for new in versions]) for n in inputs}
        after = self.response.sums(columns)
        each = after.reshape(len(versions), *sums.shape)
        each -= self.response.sums({name: cases[name] for name in inputs})
        each += sums
        return after

    def take_values(self, values: Mapping[str, float]) -> None:
        """Makes them cases with some exact numbers."""
        new, data = self._given(values), self.response.data
        self.cases = self.cases | new
        self.sums = self.response.sums(self.cases)  # afresh, as most numbers have shifted
        # An offset comes from the other inputs, so it fades as those are given.
        left = self.share_open(values) / np.sqrt(len(values))
        for name in (name for name in values if name in data.offsets):
            offset = data.offsets[name][self.response.axes[name].cells(np.array([values[name]]))[0]]
            self.sums[:, -len(offset) :] += left * np.array(offset)
        self.said = self.read(self.sums)

    def share_open(self, typed: Mapping[str, float]) -> float:
        """Of the model's inputs but some typed ones, the share whose state is not given."""
        return float(np.mean([n in self.free for n in self.response.inputs if n not in typed] or 0))

    def thinned(self, count: int) -> Drawn:
        """Fewer cases of even weight, for questions that try many changes."""
        rows = self.weights.cumsum().searchsorted((np.arange(count) + 0.5) / count)
        few = copy(self)
        few._order, few.count, few.weights = rows, count, np.full(count, 1 / count)
        few.codes = {name: own[rows] for name, own in self.codes.items()}
        few.cases = {name: own[rows] for name, own in self.cases.items()}
        few.sums, few.said = self.sums[rows], Said(*(field[rows] for field in self.said))
        return few

    def rake(self, bars: Floats, group: Group) -> None:
        """Weighs the cases so that they have a group's own bars and outcomes.

        A network is learnt to foretell, so the scores of its cases are more extreme than real ones.
        """
        weights, prior = self.weights.copy(), _RAKING_PRIOR / self.count
        margins = [(self.said.shares, group.estimate.shares)]
        if self.model.risk and self.model.is_moved:  # or the risk would move with the threshold
            own = self.read(self.sums, np.array([self.model.risk.threshold]))
            margins = [(own.shares, group.joint.pooled[0].shares[0])]
        if group.scores and self.model.risk and self.model.risk.thresholds:
            knots = self.model.risk.soft_labels(self.said.level[:, 0])
            margins += [(knots, group.scores.estimate.shares)] * 2  # soft labels settle slowly
        for _ in range(_RAKING_ROUNDS if self.free else 0):
            for name in self.free:
                wanted, codes = bars[self._index.slices[name]], self.codes[name]
                weights *= ((wanted + prior) / (np.bincount(codes, weights, len(wanted)) + prior))[
                    codes
                ]
            weights /= weights.sum()
            for said, wanted in margins:
                weights *= said @ ((wanted + prior) / (weights @ said + prior))
                weights /= weights.sum()
        self.weights = weights

    def openness(self, said: Said) -> Any:
        """How much the cases differ, from 0 for not at all to 1 for as much as everyone does.

        Several versions of the cases add a first axis.
        """
        deviations = said.level - (self.weights @ said.level)[..., None, :]
        variance = (self.weights @ deviations**2).sum(axis=-1)
        return np.sqrt(np.minimum(variance / max(self.response.data.variance, 1e-300), 1))

    def said_with(self, versions: Sequence[Cases]) -> Said:
        """Of several versions of the cases, along a first axis.

        The net takes one at a time, as larger arrays cost more to allocate than to fill.
        """
        outputs = [self.response.outputs(self.sums_with(new)) for new in versions]
        return self._by_version(self._read_outputs(np.concatenate(outputs), self._edges))

    def _by_version(self, said: Said) -> Said:
        return Said(*(own.reshape(-1, self.count, own.shape[1]) for own in said))

    def means(self, sums: Array) -> list[Estimate]:
        """The figures for several versions of the cases, one after the other."""
        means = self.estimate(self._by_version(self.read(sums)).mean(self.weights))
        return [one_of(means, version) for version in range(len(means.shares))]

    def estimate(self, mean: Said) -> Estimate:
        """A mean over cases, in the form of the model's other figures."""
        risk, level = self.model.risk, mean.level
        first = level[:, 0] if level.ndim > 1 else float(level[0])
        if self.model.labels.amounts:
            return Estimate(mean.shares, first)
        if not (risk and risk.is_probability):
            return Estimate(mean.shares)
        by_class = risk.by_class(np.asarray(first)) if risk.thresholds else level
        return Estimate(mean.shares, None, by_class)


def moved_alike(own: Estimate, before: Estimate, after: Estimate) -> Estimate:
    """A group's own figures, moved as the response model's move from `before` to `after`."""
    mean = None if own.mean is None else own.mean + after.mean - before.mean
    risk = None if own.risk is None else _moved_shares(own.risk, before.risk, after.risk)
    return Estimate(_moved_shares(own.shares, before.shares, after.shares), mean, risk)


def moved_by_odds(others: Estimate, before: Estimate, after: Estimate) -> Estimate:
    """The same for other groups, whose figures may be far from `before`: there the odds move alike.

    Odds say nothing of a share that is all but 0 or 1.
    """
    moved = moved_alike(others, before, after)._asdict()
    for field in ("shares", "risk"):
        own, old, new = (getattr(estimate, field) for estimate in (others, before, after))
        if own is not None and min(old.min(), new.min()) > _LEAST_ODDS:
            weights = own * new / old
            moved[field] = weights / weights.sum(axis=-1, keepdims=True)
    return Estimate(**moved)


def _moved_shares(shares: Floats, before: Floats, after: Floats) -> Floats:
    """Each class loses the same fraction of its cases, and the classes that gain share them."""
    lost = shares * (1 - np.minimum(after / np.maximum(before, 1e-300), 1)) * (after < before)
    gains = np.maximum(after - before, 0)
    gained = (
        gains * lost.sum(axis=-1, keepdims=True) / gains.sum(axis=-1, keepdims=True).clip(1e-300)
    )
    moved: Floats = shares - lost * gains.any(axis=-1, keepdims=True) + gained
    return moved
