"""A group for which some numbers are known exactly, or every input is known.

The response model says how cases with those very values differ from all those in their ranges.
"""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from prospex._base.types import Floats
from prospex._query.bands import rescaled
from prospex._query.cases import Change, Drawn, moved_alike
from prospex._query.cross import cross_tables
from prospex._query.estimate import Estimate, fieldwise
from prospex._query.group import Ends, Group
from prospex._query.openness import LEAST_VARIANCE, anchoring, unaveraged
from prospex._query.target import Figures, GivenFigures
from prospex._response.heads import ScalarHead
from prospex._totals.sums import Z90

_MOST_LEANING = 3  # typed numbers whose neighbouring ranges are looked at; each costs a query
# The response model's own error, as in `what_if`. All are set by the benchmark's coverage.
_SHARED_ERROR = 0.03
# Of the spread of the cases' outcomes, as they are not the real ones: in the middle of a range,
# and more for each step toward the next.
_DRAW_ERRORS = 0.09, 0.22
_MOVE_ERROR = 0.12  # of the move from the range's figure
_TRUE_MOVE_ERROR = 0.35  # the same for the truth, which is only taken to follow the model
# An amount's mean has no bound to hold it, and a skewed one goes furthest where its cases differ
# least. So its move is in doubt as far as inputs are open, and its draws by this much more.
_AMOUNT_DRAWS = 1.4
_SURE_LOG_ODDS = 2.0  # between a class's prediction and its truth, for the truth to follow fully
_LABEL_ERROR = 0.12  # of the variance of one case's label
_MOST_ROWS = 400  # that a typed number's share is ever taken to be worth
_PREVIEW_CASES = 32  # of a whole record, which differ only within its ranges
_FURTHEST_BEYOND = 0.7  # of a step between ranges, for which an outermost one's trend is carried on
_BAR_LIFTS = 0.2, 20.0  # bounds, as a trend that is carried on could turn a bar negative
_LEAK = 0.02  # of the other figure, so that what a range never has can still follow a number
_TINY = 1e-12


class Typed(Group):
    """`ranged` is the group of the numbers' ranges, and `near` gives that of other clicks."""

    def __init__(
        self,
        ranged: Group,
        drawn: Drawn,
        values: Mapping[str, float],
        near: Callable[[dict[str, tuple[int, ...]]], Group],
    ) -> None:
        super().__init__(ranged.model, ranged.clicks, ranged.allowed, ranged.profile)
        self.ranged, self.drawn, self._figures = ranged, drawn, ranged._figures
        self._neighbours = self._leanings(values, near)
        if not drawn.is_complete:
            drawn.rake(ranged.profile().bars, ranged)
        before = drawn.estimate(drawn.said.mean(drawn.weights))
        if values:
            drawn.take_values(values)
        self._said = drawn.said.mean(drawn.weights)
        after = drawn.estimate(self._said)
        # The less is left open, the less the range's own figure has to add.
        self._open = 0.0 if drawn.is_complete and not ranged.counted else drawn.openness(drawn.said)
        self._left_open = drawn.share_open(values)
        anchor = anchoring(self._open)
        anchored = moved_alike(ranged.estimate, before, after)
        self.estimate = fieldwise(lambda own, moved: own + anchor * (moved - own), after, anchored)

    def _leanings(
        self, values: Mapping[str, float], near: Callable[[dict[str, tuple[int, ...]]], Group]
    ) -> list[tuple[float, Group]]:
        """For a number: how far its rank lies toward the middle of the next range, and that group.

        Beyond the middle of an outermost range, it is negative.
        """
        found, axes = [], self.drawn.response.axes
        for name in [n for n in values if n in axes][: _MOST_LEANING * bool(self.drawn.free)]:
            axis, (state,) = axes[name], self.clicks[name]
            masses = np.bincount(axis.states, axis.masses)
            middles, rank = masses.cumsum() - masses / 2, axis.ranks(values[name])
            step = 1 if rank > middles[state] else -1
            other = state + step if 0 <= state + step < len(masses) else state - step
            if 0 <= other < len(masses):
                part = (rank - middles[state]) / (middles[other] - middles[state])
                found.append(
                    (
                        float(np.clip(part, -_FURTHEST_BEYOND, 1)),
                        near(self.clicks | {name: (other,)}),
                    )
                )
        return found

    @cached_property
    def bars(self) -> Floats:
        """The other features shift within a range as they do toward the next."""
        own, index = self.ranged.profile().bars, self.model.labels.estimator.index
        bars = own.copy()
        for part, neighbour in self._neighbours:
            lifts = 1 - part + part * (neighbour.profile().bars + _TINY) / (own + _TINY)
            bars *= lifts.clip(*_BAR_LIFTS)
        shares: Floats = bars / np.add.reduceat(bars, index.starts[:-1])[index.owner]
        return shares

    @property
    def _draw_error(self) -> float:
        steps = np.linalg.norm([part for part, _ in self._neighbours])
        return float(np.hypot(_DRAW_ERRORS[0], _DRAW_ERRORS[1] * steps))

    @property
    def _kept(self) -> float:
        return float(unaveraged(self._open, _SHARED_ERROR))

    def _widened(self, ends: Ends | tuple[float, float], before: Floats, after: Floats) -> Floats:
        """An interval for a level: the range's as far as that still counts, and the net's own."""
        moved, draws = self._open, self._draw_error * self._open
        if self.model.labels.amounts:
            moved, draws = max(moved, self._left_open), _AMOUNT_DRAWS * draws
        own = self._kept * self._said.doubt**2 + (_MOVE_ERROR * moved * (after - before)) ** 2
        own += draws**2 * self.drawn.response.data.variance
        widths = np.sqrt((anchoring(self._open) * np.subtract(ends, before)) ** 2 + Z90**2 * own)
        return np.array([after - widths[0], after + widths[1]])

    @cached_property
    def labels(self) -> Figures:
        whole, (shares, mean, _) = self.ranged.labels, self.estimate
        each, anchor = self.drawn.said.shares, anchoring(self._open)
        # The net can only be wrong about the cases that it is unsure of.
        own = _LABEL_ERROR * np.sqrt(self._kept) * (self.drawn.weights @ (each * (1 - each)))
        own += (_MOVE_ERROR * self._open * (shares - whole.estimate.shares)) ** 2
        excess = (own / (shares * (1 - shares)).clip(LEAST_VARIANCE)).max()
        size = 1 / (
            anchor**2 / whole.size + excess + (anchor * self._draw_error) ** 2 + 1 / _MOST_ROWS
        )
        figures = GivenFigures(self.model.labels, Estimate(shares, mean), size, size)
        if whole.mean_interval:
            ends = self._widened(np.reshape(whole.mean_interval, (2, 1)), whole.estimate.mean, mean)  # type: ignore[arg-type]
            figures.mean_interval = float(ends[0, 0]), float(ends[1, 0])
        return figures

    @property
    def counted(self) -> bool:
        return False

    @cached_property
    def risk_interval(self) -> Ends | None:
        if (ends := self.ranged.risk_interval) is None:
            return None
        low, high = self._widened(ends, self.ranged.estimate.risk, self.estimate.risk).clip(0, 1)
        return low, high

    @cached_property
    def _drawn_lines(self) -> Floats:
        """The cases' own, which no threshold moves."""
        bands, drawn, head = self.model.bands, self.drawn, self.drawn.response.head
        if not (bands and isinstance(head, ScalarHead)):
            return self.estimate.shares
        outputs = drawn.response.outputs(drawn.sums)
        errors = head.scales(outputs)[:, 0] * np.log(drawn.draws / (1 - drawn.draws))
        places = bands.inner.searchsorted(head.value(outputs[:, 0] + errors), "right")
        return np.bincount(places, drawn.weights, len(bands.means)).astype(float)

    @cached_property
    def lines(self) -> Floats:
        bands, shares = self.model.bands, self._drawn_lines.copy()
        if not (bands and isinstance(self.drawn.response.head, ScalarHead)):
            return shares
        shares[bands.cut - 1 : bands.cut + 1] += _TINY  # a side that no case drew lies by the cut
        return rescaled(
            shares[None], bands.cut, self.estimate.shares[bands.risk.positive, None]
        ).ravel()

    @cached_property
    def truth(self) -> Figures | None:
        """It follows the prediction as it does within the range, and leans as the bars do."""
        whole, model = self.ranged.truth, self.model
        if not (whole and model.truth and model.can_cross):
            return whole
        own = whole.estimate
        following = self._following(own.shares)
        shares, leaning = following(self._drawn_lines, self.estimate.risk), 0 * own.shares
        mean = (
            None if own.mean is None else own.mean + self.estimate.mean - self.ranged.estimate.mean
        )
        for part, other in self._neighbours:
            assert other.truth is not None
            expected = following(other.lines, other.estimate.risk)
            leaning = leaning + part * (other.truth.estimate.shares - expected)
            if mean is not None:
                mean += part * (
                    other.truth.estimate.mean
                    - own.mean
                    - other.estimate.mean
                    + self.ranged.estimate.mean
                )
        shares = (shares + leaning).clip(shares / 3)
        shares /= shares.sum()
        excess = (_TRUE_MOVE_ERROR * (shares - own.shares)) ** 2 / (shares * (1 - shares)).clip(
            0.01
        )
        size = 1 / (1 / whole.size + excess.max() + self._draw_error**2 + 1 / _MOST_ROWS)
        if model.truth.amounts and mean is not None:
            mean = float(np.clip(mean, *model.truth.amounts.span))
        return GivenFigures(
            model.truth, Estimate(shares, mean), size, size * whole.mean_size / whole.size
        )

    def _following(self, true: Floats) -> Callable[[Floats, Floats], Floats]:
        """The truth's shares for other lines and risks, were it to follow them as in the range."""
        model, usual = self.model, self.ranged.estimate.risk
        if usual is not None and not model.bands:  # probabilities tell more than labels do
            trust = np.array([own.log_odds_ratios[1] for own in model.associations])
            trust = (trust / _SURE_LOG_ODDS).clip(0, 1)

            def by_risk(lines: Floats, risk: Floats) -> Floats:
                odds = (true + _LEAK * (usual - true) + _TINY) * (
                    (risk + _TINY) / (usual + _TINY)
                ) ** trust
                shares: Floats = odds / odds.sum()
                return shares

            return by_risk
        said = (1 - _LEAK) * self.ranged.lines + _LEAK * self._drawn_lines + _TINY
        given = cross_tables(model, said[None], true[None], len(self.clicks))[0] + _TINY**2
        given /= given.sum(axis=1, keepdims=True)
        return lambda lines, risk: lines @ given

    @property
    def parts(self) -> None:
        """Nothing is counted."""

    @cached_property
    def table(self) -> Floats:
        assert self.truth is not None
        return cross_tables(
            self.model, self.lines[None], self.truth.estimate.shares[None], len(self.clicks)
        ).squeeze(0)

    def record_previews(self) -> Estimate:
        """For a whole record and every state, were that its feature's only click."""
        index, drawn = self.model.labels.estimator.index, self.drawn
        few, lines = drawn.thinned(_PREVIEW_CASES), [self.estimate] * index.width
        before = few.estimate(few.said.mean(few.weights))
        for name in drawn.response.inputs:
            states = range(len(index.features[name].states))
            sums = [few.sums_with(few.changed({name: Change(s)}, with_ties=False)) for s in states]
            afters = few.means(np.concatenate(sums))
            lines[index.slices[name]] = [
                moved_alike(self.estimate, before, after) for after in afters
            ]
        return fieldwise(lambda *own: np.array(own), *lines)
