"""Asking backwards: the part of a group that has a chosen prediction, or truth, or both."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from prospex._base.types import Flags, Floats, Ints
from prospex._query.calibration import CalibrationPoint
from prospex._query.cross import Confusion
from prospex._query.estimate import Estimate, one_of
from prospex._query.group import Group
from prospex._query.joint import Condition, Narrowed
from prospex._query.marginals import Profile
from prospex._query.predictor import Predictor
from prospex._query.rates import Rate
from prospex._query.target import Figures, GivenFigures, Target
from prospex._totals.kept_rows import KeptRows
from prospex._totals.sums import summarise
from prospex._variables.evidence import Selection


class Backward(Group):
    """Kept rows are counted. Otherwise it follows from the whole group's figures alone."""

    def __init__(
        self,
        model: Predictor,
        clicks: Selection,
        allowed: Flags,
        profile: Callable[[], Profile],
        condition: Condition,
    ) -> None:
        super().__init__(model, clicks, allowed, profile)
        self._condition, self._whole = condition, Group(model, clicks, allowed, profile)
        self.joint, self._figures = self._whole.joint, self._whole._figures
        self._narrowed: Narrowed = self.joint.given(condition)
        self.share = float(self._narrowed.share[0])

    @cached_property
    def members(self) -> Ints | None:
        rows, truth = self._whole.members, self.model.truth
        if rows is None or self.model.row_states is None:
            return None
        rows = rows[self._condition.predicted[self.model.row_states[rows]]]
        if truth and isinstance(truth.counts, KeptRows) and not self._condition.true.all():
            rows = rows[np.append(self._condition.true, False)[truth.counts.states[rows]]]
        return rows

    def _given(self, target: Target, whole: Figures, estimate: Estimate) -> Figures:
        if self.members is not None and isinstance(target.counts, KeptRows):
            total = summarise(target.counts.of_rows(self.members), target.amounts)
            if total.rows:
                own = Estimate(total.shares, None if total.mean is None else float(total.mean))
                return GivenFigures(target, own, total.size, total.mean_size, total)
        # What is known of a part is no better than what is known of its size.
        share = self.share * min(self._whole.labels.size / max(whole.size, 1e-9), 1)
        return GivenFigures(target, estimate, whole.size * share, whole.mean_size * share)

    @cached_property
    def labels(self) -> Figures:
        model = one_of(self._narrowed.model, 0)
        own = self._given(self.model.labels, self._whole.labels, Estimate(model.shares, model.mean))
        if own.total and self.model.is_moved:
            shares = self.joint.by_label(self.lines[None])[0]
            return GivenFigures(self.model.labels, Estimate(shares), own.size, own.size, own.total)
        return own

    @cached_property
    def scores(self) -> Figures | None:
        target, bands, whole = self.model.scores, self.model.bands, self._whole.scores
        if not (target and bands and whole):  # nothing tells a label's probabilities
            return None
        knots = self.lines @ bands.risk.soft_labels(bands.means)
        return self._given(target, whole, Estimate(knots, float(self.lines @ bands.means)))

    @cached_property
    def truth(self) -> Figures | None:
        target, whole, own = self.model.truth, self._whole.truth, self._narrowed.truth
        if not (target and whole and own):
            return None
        return self._given(target, whole, one_of(own, 0)._replace(risk=None))

    @cached_property
    def lines(self) -> Floats:
        bands, counts = self.model.bands, self.model.labels.counts
        if (
            bands
            and isinstance(counts, KeptRows)
            and self.members is not None
            and len(self.members)
        ):
            weights = counts.cross(self.members, bands.of_rows, len(bands.means)).sum(axis=1)
        else:
            weights = self._narrowed.lines[0]
        lines: Floats = weights / weights.sum()
        return lines

    @cached_property
    def confusion(self) -> Confusion | None:
        if (whole := self._whole.confusion) is None:
            return None
        return Confusion(self.joint.by_label(self._narrowed.table)[0], whole.counted)

    def rates(self, state: int, rows: float) -> dict[str, Rate]:
        """None, as cases that were picked by their outcome say nothing of the model's skill."""
        return {}

    def calibration(self, least_share: float) -> list[CalibrationPoint]:
        """None, for the same reason."""
        return []
