"""The numbers behind an answer, each worked out when it is first needed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from prospex._base.notices import Notice, notice
from prospex._base.types import OUTCOME, TRUE_OUTCOME, Flags, Floats, Ints
from prospex._query import cautions
from prospex._query.backward import Backward
from prospex._query.bands import Spread
from prospex._query.calibration import CalibrationPoint
from prospex._query.cases import Drawn, moved_by_odds
from prospex._query.cross import Confusion
from prospex._query.data import ExplainerData
from prospex._query.description import ModelCard
from prospex._query.estimate import Estimate, fieldwise, one_of
from prospex._query.group import Ends, Group
from prospex._query.information import mutual_information
from prospex._query.joint import Condition, Joint, Narrowed
from prospex._query.marginals import LazyProfile
from prospex._query.predictor import Predictor
from prospex._query.rates import Rate
from prospex._query.typed import Typed
from prospex._totals.counts import Counts, totals_of
from prospex._totals.published import MOST_CLICKS
from prospex._variables.evidence import Selection

_RATE_ROWS = 20  # below this, chance alone moves a rate by a fifth
_CLASH_CLICKS = 12  # the rarest clicks, whose pairs are looked at; every pair would be slow


class QueryArrays:
    """An answer as plain arrays, for views and other code that must be quick: `Answer.arrays`.

    Attributes
    ----------
    about, card, features, variables, slices, threshold
        As the explainer's. Arrays over all features' states follow `slices`.
    selection : dict
        The chosen state numbers of each clicked feature, and of the outcome or the truth.
    values : dict
        The typed numbers that count as themselves, and not as their ranges. Dates are days.
    typed : dict
        Those, and the typed numbers that only count as their ranges here.
    is_backward : bool
        Whether the selection names the outcome or the truth.
    keeps_rows : bool

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> arrays = example_explainer().query({"home": "rent"}).arrays
    >>> print(arrays.bars[arrays.slices["home"]])
    [0. 0. 1.]
    """

    def __init__(
        self,
        data: ExplainerData,
        model: Predictor,
        card: ModelCard,
        selection: Selection,
        overall: QueryArrays | None = None,
        evidence_notices: Sequence[Notice] = (),
        values: Mapping[str, float] | None = None,
    ) -> None:
        self.about, self.card, self.threshold = data.about, card, model.threshold
        self.features, self.variables = data.index.features, data.variables
        self.slices, self.selection = data.index.slices, selection
        self.keeps_rows = data.census is not None
        self._data, self._model = data, model
        self._overall, self._evidence_notices = overall, evidence_notices
        self._clicks, self._condition = self._split(selection)
        self.is_backward, self._allowed = bool(self._condition), data.index.allowed(self._clicks)
        self._profile = LazyProfile(data.marginals, self._allowed)
        given = model, self._clicks, self._allowed, self._profile
        self._ranged = Backward(*given, self._condition) if self._condition else Group(*given)
        axes = model.response.axes if model.response and not self.is_backward else {}
        self._others: dict[str, QueryArrays] = {}
        self.typed = dict(values or {})
        self.values = {
            n: v
            for n, v in self.typed.items()
            if n in axes and axes[n].is_fine and n in self._clicks
        }

    @cached_property
    def _group(self) -> Group:
        """A whole record is answered by the response model too, unless it has a total."""
        response, ranged = self._model.response, self._ranged
        if response is None or self.is_backward:
            return ranged
        is_whole = len(self._clicks) > MOST_CLICKS and all(
            len(self._clicks.get(n, ())) == 1 for n in response.drawn
        )
        if not (self.values or (is_whole and not ranged.counted)):
            return ranged

        def near(clicks: Selection) -> Group:
            allowed = self._data.index.allowed(clicks)
            return Group(self._model, clicks, allowed, LazyProfile(self._data.marginals, allowed))

        return Typed(ranged, Drawn(self._model, response, self._allowed), self.values, near)

    def _split(self, selection: Selection) -> tuple[Selection, Condition | None]:
        """The clicks that narrow a feature, and what is asked backwards."""
        if OUTCOME not in selection and TRUE_OUTCOME not in selection:
            return self._data.index.narrowing(selection), None
        clicks, states = dict(selection), range(len(self.about.outcome.states))
        flags = [np.isin(states, clicks.pop(name, states)) for name in (OUTCOME, TRUE_OUTCOME)]
        return self._data.index.narrowing(clicks), None if np.all(flags) else Condition(*flags)

    @property
    def overall(self) -> QueryArrays:
        """The same model's arrays for everyone."""
        return self._overall or self

    @property
    def forward(self) -> QueryArrays:
        """The arrays for the features' clicks alone: the group that a backward question narrows."""
        return self._forward or self

    @cached_property
    def _forward(self) -> QueryArrays | None:
        clicks = {name: states for name, states in self.selection.items() if name in self.features}
        if len(clicks) == len(self.selection):
            return None
        return QueryArrays(self._data, self._model, self.card, clicks, self.overall)

    @cached_property
    def _support(self) -> float:
        if (rows := members(self) if self.is_backward else None) is not None:
            return len(rows)
        total = self._group.figures(self._model.labels).total
        whole = float(total.rows) if total else self._profile().share * self.about.rows
        return whole * self._group.share

    @property
    def rows(self) -> int | None:
        """How many rows match, or about how many. `None` under `min_group` people, or unknown."""
        rows = round(self._support)
        return rows if rows >= self._least_rows and self._data.pair_tables else None

    @property
    def _least_rows(self) -> int:
        """About as many rows as `min_group` people have. A total is known to have enough people."""
        about = self.about
        if (
            about.people is None
            or about.min_group == 1
            or (self._group.figures(self._model.labels).total and not self.is_backward)
        ):
            return about.min_group
        return round(about.min_group * about.rows / about.people)

    @property
    def estimate(self) -> Estimate:
        """The model's shares, with a numeric outcome's mean or the risk."""
        return self._group.estimate

    @property
    def outcome(self) -> Floats:
        """Those shares."""
        return self._group.labels.estimate.shares

    @property
    def counted(self) -> bool:
        """Whether the model's figures come from this very group's total."""
        return self._group.counted

    @property
    def interval(self) -> Ends:
        """The low and the high ends of a 90% interval for each share."""
        return self._group.labels.interval

    @property
    def mean_interval(self) -> tuple[float, float] | None:
        """The same for a numeric outcome's mean."""
        return self._group.labels.mean_interval

    @property
    def risk_interval(self) -> Ends | None:
        """The same for each class's risk."""
        return self._group.risk_interval

    @property
    def true_estimate(self) -> Estimate | None:
        """As `estimate`, for the true outcome."""
        return self._group.true_estimate

    @property
    def truth(self) -> Floats | None:
        """The true outcome's shares."""
        return self._group.truth.estimate.shares if self._group.truth else None

    @property
    def truth_interval(self) -> Ends | None:
        """As `interval`, for the true outcome."""
        return self._group.truth.interval if self._group.truth else None

    @property
    def truth_mean_interval(self) -> tuple[float, float] | None:
        """As `mean_interval`, for the true outcome."""
        return self._group.truth.mean_interval if self._group.truth else None

    @property
    def truth_rows(self) -> int | None:
        """How many rows the truth was counted on; `None` if it is estimated, or not known."""
        truth = self._group.truth
        return round(truth.total.rows) if truth and truth.counted and truth.total else None

    @property
    def _rows_with_truth(self) -> float:
        known = self._model.truth.overall.rows / self.about.rows if self._model.truth else 0
        return self.truth_rows or self._support * known

    @property
    def spread(self) -> Spread | None:
        """The bands' `edges`, and the group's `shares` in them, for a score with a threshold."""
        return Spread(self._model.bands.edges, self._group.lines) if self._model.bands else None

    @property
    def confusion(self) -> Confusion | None:
        """The group's `shares` by predicted and true state, and whether they are `counted`."""
        return self._group.confusion

    @cached_property
    def calibration(self) -> list[CalibrationPoint]:
        """The true rate at each level of the score, for levels that about 20 rows have."""
        return self._group.calibration(_RATE_ROWS / max(self._rows_with_truth, 1))

    @cached_property
    def _next_clicks(self) -> Joint:
        clicks, allowed, totals = self._clicks, self._allowed, dict[Counts, Floats | None]()

        def count(counts: Counts) -> Floats | None:
            if counts not in totals:
                totals[counts] = counts.by_state(clicks)
            return totals[counts]

        return Joint(
            self._model,
            lambda target: target.previews(count(target.counts), allowed),
            count,
            len(clicks) + 1,
        )

    @cached_property
    def _narrowed_next_clicks(self) -> Narrowed | None:
        return self._condition and self._next_clicks.given(self._condition)

    @cached_property
    def bars(self) -> Floats:
        """Every state's share of its feature. One that is chosen alone has exactly all of it."""
        bars = self._bars().copy()
        for name, states in self._clicks.items():
            if len(states) == 1:
                bars[self.slices[name].start + states[0]] = 1.0
        return bars

    def _bars(self) -> Floats:
        target, index, bars = self._model.labels, self._data.index, self._profile().bars
        if self.values and isinstance(self._group, Typed) and not self._group.drawn.is_complete:
            return self._group.bars
        if narrowed := self._narrowed_next_clicks:
            bars = bars * narrowed.share
            bars /= np.add.reduceat(bars, index.starts[:-1])[index.owner]
        if (
            (census := self._data.census) is None
            or (rows := members(self)) is None
            or not len(rows)
        ):
            return bars
        weights = census.by_state(rows, np.zeros(len(rows), np.int32), None, 1)[:, 0]
        weight = 1 if self.is_backward else target.weight_of_count(len(rows))
        blended: Floats = (
            weight * weights * len(self.features) / weights.sum() + (1 - weight) * bars
        )
        return blended

    @cached_property
    def previews(self) -> Estimate:
        """For every state, the outcome if it were its feature's only click."""
        narrowed = self._narrowed_next_clicks
        if not isinstance(group := self._group, Typed):
            return narrowed.model if narrowed else self._next_clicks.estimate
        if group.drawn.is_complete:
            return group.record_previews()
        ranged = self._next_clicks.estimate
        previews = self._as_typed(ranged)
        for name in self.values:  # a click takes the place of the number
            own = self._data.index.owner == self._data.index.number[name]
            pair = previews, self._without(name)._as_typed(ranged)
            previews = fieldwise(lambda old, new, at=own: np.where(at, new.T, old.T).T, *pair)
        return previews

    def _without(self, name: str) -> QueryArrays:
        if name not in self._others:
            selection = {n: states for n, states in self.selection.items() if n != name}
            values = {n: value for n, value in self.values.items() if n != name}
            self._others[name] = QueryArrays(
                self._data, self._model, self.card, selection, self.overall, (), values
            )
        return self._others[name]

    def _as_typed(self, ranged: Estimate) -> Estimate:
        """Other groups' figures, moved as this one's are by its numbers."""
        return moved_by_odds(ranged, self._ranged.estimate, self.estimate)

    def _estimates(self, groups: list[Selection], condition: Condition | None) -> Estimate:
        clicks = [self._data.index.narrowing(group) for group in groups]
        joint = Joint(
            self._model,
            lambda target: target.estimates(clicks),
            lambda counts: totals_of(counts, clicks),
            max(map(len, clicks)),
        )
        return joint.given(condition).model if condition else joint.estimate

    def regrouped(self, name: str, choices: Flags) -> Estimate:
        """The outcome if one feature's click were replaced by each of several.

        Parameters
        ----------
        name : str
        choices : ndarray of bool
            A line for each replacement, which marks the states that it allows.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> import numpy as np
        >>> from prospex.testing import example_explainer
        >>> example_explainer().overall.arrays.regrouped("home", np.eye(3) == 0).shares.shape
        (3, 2)
        """
        lines = [tuple(np.flatnonzero(choice).tolist()) for choice in choices]
        ranged = self._estimates(
            [self._clicks | {name: states} for states in lines], self._condition
        )
        return self._without(name)._as_typed(ranged) if self.values else ranged

    @cached_property
    def without_each(self) -> dict[str, Estimate]:
        """For each click, the outcome with all the other clicks but not that one."""
        if self.values:
            return {name: self._without(name).estimate for name in self.selection}
        names = [name for name in self.selection if name in self.features]
        others = [{n: s for n, s in self._clicks.items() if n != left} for left in names]
        estimates = self._estimates(others, self._condition) if others else self.estimate
        found = {name: one_of(estimates, line) for line, name in enumerate(names)}
        for name in (name for name in self.selection if name not in found):
            condition = self._split({n: s for n, s in self.selection.items() if n != name})[1]
            joint = self._group.joint
            found[name] = one_of(joint.given(condition).model if condition else joint.estimate, 0)
        return {name: found[name] for name in self.selection}

    def _information(self, previews: Floats) -> Floats:
        return mutual_information(self.bars, previews, self._data.index.starts[:-1])

    @cached_property
    def bits(self) -> Floats:
        """For every feature, what learning it is expected to tell of the risk, or the label."""
        risks = self.previews.risk
        return self.label_bits if risks is None else self._information(risks)

    @cached_property
    def label_bits(self) -> Floats:
        """The same of the label, also where there is a risk."""
        return self._information(self.previews.shares)

    def rates(self, state: int, least_rows: int = _RATE_ROWS) -> dict[str, Rate]:
        """The model against the truth for one outcome state, row by row.

        Parameters
        ----------
        state : int
        least_rows : int, default 20
            A rate that rests on fewer rows is left out.

        Returns
        -------
        dict
            A (value, low, high, rows, counted) tuple for each of "recall", "precision" and
            "false_positive_rate". It is empty without the truth.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> recall = example_explainer().overall.arrays.rates(1)["recall"]
        >>> recall.low < recall.value < recall.high
        True
        """
        every = self._group.rates(state, self._rows_with_truth)
        return {name: rate for name, rate in every.items() if rate.rows > least_rows - 0.5}

    @cached_property
    def clashes(self) -> list[tuple[str, str]]:
        """Pairs of clicked features whose values hardly ever occur together."""
        if self.rows is not None or len(self._clicks) < 2:
            return []
        data, clicked = self._data, [name for name in self.features if name in self._clicks]
        shares = dict(zip(clicked, self._profile().click_shares, strict=True))
        rarest = set(sorted(shares, key=shares.__getitem__)[:_CLASH_CLICKS])
        pairs = {}
        for pair in combinations([name for name in self._clicks if name in rarest], 2):
            allowed = data.index.allowed({name: self._clicks[name] for name in pair})
            pairs[pair] = data.marginals.profile(allowed).share, shares[pair[0]] * shares[pair[1]]
        return cautions.clashing(pairs, self.about.people or self.about.rows, self.about.min_group)

    @cached_property
    def notices(self) -> list[Notice]:
        """Reasons to be careful with this answer."""
        truth_rows, truth = self.truth_rows, self._model.truth
        if truth and truth_rows is None:
            known = truth.overall.rows / self.about.rows
            partial = known < 1 and self.counted and (self.keeps_rows or len(self._clicks) == 1)
            truth_rows = 0 if partial else round(known * self._support)
        selected = cautions.about_selection(self.variables, self.selection, self.clashes)
        if isinstance(self._group, Typed) and self._group.drawn.is_complete and self.rows is None:
            return [*self._evidence_notices, *selected, notice("imitated")]
        return [
            *self._evidence_notices,
            *selected,
            *cautions.about_size(self._support, truth_rows, self._least_rows, self.counted),
            *cautions.about_fidelity(self.card.fidelity, self.selection, self.counted),
        ]

    @cached_property
    def _drawn(self) -> Drawn:
        if isinstance(self._group, Typed):
            return self._group.drawn
        assert self._model.response is not None
        drawn = Drawn(self._model, self._model.response, self._allowed)
        drawn.rake(self.bars, self._group)
        return drawn


def is_from(arrays: QueryArrays, data: ExplainerData) -> bool:
    """Whether some arrays rest on that explainer's networks and totals."""
    return arrays._data.held is data.held


def members(arrays: QueryArrays) -> Ints | None:
    """The matching rows, where rows are kept."""
    return arrays._group.members


def group_of(arrays: QueryArrays) -> Group:
    """What works the figures out."""
    return arrays._group


def drawn_cases(arrays: QueryArrays) -> Drawn:
    """For a model that has a response model."""
    return arrays._drawn
