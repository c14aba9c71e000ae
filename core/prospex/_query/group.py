"""One group's figures for one model, with their intervals."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from prospex._base.types import Flags, Floats, Ints
from prospex._query.calibration import CalibrationPoint, logit
from prospex._query.cross import Confusion, Parts, counted_parts, odds_information
from prospex._query.estimate import Estimate, one_of
from prospex._query.intervals import wilson
from prospex._query.joint import Joint
from prospex._query.marginals import Profile
from prospex._query.predictor import Predictor
from prospex._query.rates import UNKNOWN_VARIANCE, Rate, log_odds_ratio, rates
from prospex._query.target import Figures, GivenFigures, Target
from prospex._totals.counts import totals_of
from prospex._totals.kept_rows import KeptRows
from prospex._variables.evidence import Selection

Ends = tuple[Floats, Floats]

_CURVE_GAIN = 0.4  # of a counted odds ratio's variance, for one that is read from a smooth curve
_FURTHEST = 5.0  # in log odds from a group's level; a rate of nearly 0 would have no end of doubt


class Group:
    """The cases that some clicks on features allow."""

    share = 1.0
    """Of those cases, the share that this group is."""

    def __init__(
        self, model: Predictor, clicks: Selection, allowed: Flags, profile: Callable[[], Profile]
    ) -> None:
        self.model, self.clicks, self.allowed, self.profile = model, clicks, allowed, profile
        self._figures: dict[Target, Figures] = {}

    def figures(self, target: Target) -> Figures:
        """One target's, for all that the clicks allow."""
        if target not in self._figures:
            self._figures[target] = Figures(target, self.clicks, self.allowed, self.profile)
        return self._figures[target]

    @cached_property
    def members(self) -> Ints | None:
        """The matching rows, where rows are kept."""
        counts = self.model.labels.counts
        return counts.members(self.clicks) if isinstance(counts, KeptRows) else None

    @cached_property
    def parts(self) -> Parts | None:
        """What is counted of the truth by prediction."""
        return counted_parts(self.model, self.clicks) if self.model.can_cross else None

    @cached_property
    def joint(self) -> Joint:
        """The clicks' cases, as a batch of one."""

        count = partial(totals_of, selections=[self.clicks])
        return Joint(self.model, self.as_batch, count, len(self.clicks), lambda: self.parts)

    def as_batch(self, target: Target) -> Estimate:
        """One target's figures, with a first axis."""
        shares, mean, _ = self.figures(target).estimate
        return Estimate(shares[None], None if mean is None else np.array([mean]))

    def _pooled(self, target: Target, which: int) -> Figures:
        own = self.figures(target)
        if own.counted or not self.model.bands:
            return own
        return GivenFigures(target, one_of(self.joint.pooled[which], 0), own.size, own.mean_size)

    @cached_property
    def scores(self) -> Figures | None:
        """The risk's own target."""
        return self._pooled(self.model.scores, 1) if self.model.scores else None

    @cached_property
    def truth(self) -> Figures | None:
        """The true outcome."""
        return self.figures(self.model.truth) if self.model.truth else None

    @cached_property
    def labels(self) -> Figures:
        """The model's labels at the threshold in force."""
        own, bands, scores = self._pooled(self.model.labels, 0), self.model.bands, self.scores
        if not (bands and scores and self.model.is_moved):
            return own
        is_exact = bands.is_offered or self.model.row_labels is not None
        counted = own.counted and is_exact and self.joint.count_weights[0] == 1
        size = own.size if counted else scores.mean_size
        estimate = Estimate(self.joint.estimate.shares[0])
        return GivenFigures(self.model.labels, estimate, size, size, own.total if counted else None)

    @property
    def counted(self) -> bool:
        """Whether the model's figures are this group's own totals."""
        scores = self.scores if self.model.has_probabilities else None
        return self.labels.counted and (scores is None or scores.counted)

    @cached_property
    def estimate(self) -> Estimate:
        """The model's figures."""
        risk, scores = self.model.risk, self.scores if self.model.has_probabilities else None
        if not (risk and scores):
            return self.labels.estimate
        return self.labels.estimate._replace(risk=risk.probabilities(*scores.estimate[:2]))

    @cached_property
    def true_estimate(self) -> Estimate | None:
        """The truth's. Its shares are also what a risk is compared with."""
        if self.truth is None:
            return None
        own = self.truth.estimate
        return own if self.estimate.risk is None else own._replace(risk=own.shares)

    @cached_property
    def risk_interval(self) -> Ends | None:
        """For each class's mean probability."""
        if not (self.model.risk and self.scores) or self.estimate.risk is None:
            return None
        if self.scores.mean_interval is None:
            return self.scores.interval
        return self.model.risk.intervals(self.scores.mean_interval)

    @property
    def lines(self) -> Floats:
        """See `Joint`."""
        return self.joint.lines.ravel()

    @property
    def table(self) -> Floats:
        """By line and true class."""
        return self.joint.table.squeeze(0)

    @cached_property
    def _counted_labels(self) -> Flags:
        """For each label in force, whether the truth among its cases is counted."""
        classes, bands = len(self.labels.estimate.shares), self.model.bands
        if self.parts is None:
            return np.zeros(classes, np.bool_)
        member = (bands.labels if bands else np.arange(classes)) == np.arange(classes)[:, None]
        inside = member @ self.parts.lines & ~(~member @ self.parts.lines)
        covered = inside @ self.parts.lines.T | (self.lines < 1e-9)
        counted: Flags = (covered | ~member).all(axis=1)
        # The unflagged may be what the parts leave. The flagged may not: the audit would have
        # given them a part, had the others been exact.
        return np.full(classes, counted[bands.risk.positive]) if bands else counted

    @cached_property
    def confusion(self) -> Confusion | None:
        """The labels in force against the truth."""
        if not self.model.can_cross:
            return None
        shares = self.joint.by_label(self.table[None])[0]
        return Confusion((shares / shares.sum()).round(8), all(self._counted_labels))

    def rates(self, state: int, rows: float) -> dict[str, Rate]:
        """For one class. `rows` is about how many have a truth."""
        if not (self.confusion and self.truth):
            return {}
        said = self.confusion.shares[state].tolist()
        cells = sum(said), float(self.truth.estimate.shares[state]), said[state]
        variance = None if self._counted_labels[state] else self._odds_variance(state, cells)
        sizes = float(self.labels.size), float(self.truth.size)
        return rates(*cells, sizes, variance, float(rows))

    def _odds_variance(self, state: int, cells: tuple[float, float, float]) -> float:
        """Of the group's log odds ratio: its curve's slope may differ, and is itself estimated."""
        model, bands, curve = self.model, self.model.bands, self.model.calibration
        if not (bands and curve and model.truth):
            return model.associations[state].variance
        own = curve.variance * log_odds_ratio(*cells) ** 2 * bool(self.clicks)
        return float(min(own + _CURVE_GAIN / max(odds_information(model), 1e-9), UNKNOWN_VARIANCE))

    def calibration(self, least_share: float) -> list[CalibrationPoint]:
        """A point for each stratum, with those under `least_share` joined to a neighbour."""
        bands, curve, strata = self.model.bands, self.model.calibration, self.model.strata
        if not (bands and curve and self.truth and self.model.truth) or strata is None:
            return []
        table, points = self.table, []
        mass, happened = table.sum(axis=1), table[:, bands.risk.positive]
        starts = _joined(mass, np.flatnonzero(np.diff(strata, prepend=-1)), least_share)
        counted = self.parts.lines if self.parts else np.zeros((len(mass), 0), np.bool_)
        for inside in np.split(np.arange(len(mass)), starts[1:]):
            share = float(mass[inside].sum())
            rate, size = happened[inside].sum() / share, self.truth.size * share
            touched = counted[:, counted[inside].any(axis=0)].any(axis=1)
            is_counted = np.array_equal(np.flatnonzero(touched), inside)
            # The group's level, its slope, and everyone's curve are then all in doubt.
            if not is_counted:
                own_odds, usual_odds = logit(np.array([rate, happened.sum()]))
                distance = float(own_odds - usual_odds)
                level = self.truth.size * happened.sum() * (1 - happened.sum())
                variance = (
                    1 / max(level, 1e-9) + curve.variance * min(abs(distance), _FURTHEST) ** 2
                )
                everyone = self.model.truth.overall.size * bands.overall[inside].sum()
                size = 1 / (variance * rate * (1 - rate) + 1 / max(everyone, 1))
            score, ends = mass[inside] @ bands.means[inside] / share, wilson(rate, size)
            low, high = map(float, ends)
            points.append(CalibrationPoint(float(score), float(rate), low, high, share, is_counted))
        return points


def _joined(mass: Floats, starts: Ints, least: float) -> list[int]:
    before, kept = np.append(0, mass.cumsum()), [0]
    for start in starts[1:].tolist():
        if min(before[start] - before[kept[-1]], before[-1] - before[start]) >= max(least, 1e-6):
            kept.append(start)
    return kept
