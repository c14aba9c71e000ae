"""What is made of a model's scores: their class, the thresholds on offer, and the knots."""

from dataclasses import dataclass, replace
from math import ceil, floor, log10

import numpy as np
import pandas as pd

from prospex._base.sampling import some_of
from prospex._base.types import OUTCOME, Floats, Ints
from prospex._build.predict.decision import Decision, Predictions
from prospex._variables.labels import Labels
from prospex._variables.outcomes import Outcome
from prospex._variables.ranges import round_span, roundest_number, roundest_whole
from prospex._variables.risk import MOST_THRESHOLDS, Risk, just_under

_GRID_STEPS = 100  # at most; for probabilities, whole percents
_CROWDED = 0.015  # of the rows in one band, beyond which capacity could not be set finely
_VERY_CROWDED = 0.1  # the same where most would be flagged, which few people will ask for
_DIGITS = 4  # significant; nobody would set a finer threshold
_KNOTS = 6  # each costs a propagation at every click, and more tell no more
_BY_VALUE = 0.5  # knots are spaced partly by the score's value, and partly by its rank
_SAMPLE = 50_000  # rows, which place a quantile to half a point


@dataclass(frozen=True)
class Labeller:
    """Turns one model's predictions into labels, with the scores that its risk is made of."""

    outcome: Outcome
    risk: Risk | None = None
    columns: Ints | None = None
    """For each class, its column of `Predictions.scores`, or -1 if the model lacks it."""

    def __call__(self, predictions: Predictions) -> Labels:
        labels = Labels.of(self.outcome, predictions.values)
        if self.risk is None or self.columns is None or predictions.scores is None:
            return labels
        if self.risk.positive is not None:
            scores = predictions.scores[:, self.columns[self.risk.positive]]
            if (own := self.risk.threshold) is not None:  # a tie goes where the model's label says
                flagged = labels.states == self.risk.positive
                scores = np.where(
                    flagged == (scores >= own), scores, np.where(flagged, own, just_under(own))
                )
            return replace(labels, scores=scores)
        scores = predictions.scores[:, self.columns] * (self.columns >= 0)
        return replace(labels, scores=scores / scores.sum(axis=1, keepdims=True))


def labeller(
    outcome: Outcome, decision: Decision, said: Predictions, focus: int | None, least_rows: int
) -> Labeller:
    """`focus` is the class to flag, if the model leaves that open and another has settled it."""
    if said.scores is None or not decision.classes or outcome.ordered:
        return Labeller(outcome)
    states = outcome.states_of(pd.Series(decision.classes, dtype=object))
    if len(outcome.states) > 2 and not decision.ranks_only:
        columns = np.full(len(outcome.states), -1)
        columns[states] = np.arange(len(states))
        return Labeller(outcome, Risk(name=OUTCOME, label="", states=outcome.states), columns)
    if len(outcome.states) != 2 or len(states) != 2:
        return Labeller(outcome)
    columns = states.argsort() * (not decision.ranks_only)
    cut = decision.cut
    if decision.positive is not None:
        positive = int(outcome.states_of(pd.Series([decision.positive], dtype=object))[0])
    else:
        expected = said.scores.mean(axis=0)[columns]
        positive = outcome.default_focus(expected) if focus is None else focus
        cut = cut if cut is None or positive == states[1] else round(1 - cut, 12)
    scores = said.scores[:, columns[positive]]
    sample = np.sort(scores[some_of(len(scores), _SAMPLE)])
    least_rows = -(-least_rows * len(sample) // len(scores))
    low, high = round_span(np.array([scores.min(), scores.max()]))
    span: tuple[float, float] | None = None
    if decision.ranks_only:
        below, above = round_span(np.sort([scores.min(), scores.max(), cut or 0.0]))
        span = min(below, (cut or 0.0) - 1), above
    else:
        low, high = max(low, 0.0), min(max(high, low + 0.01), 1.0)
        cut = cut if cut is not None and 0 < cut < 1 else None
    knots = _knots(sample, min(low, high - 1e-6), high, cut, least_rows)
    risk = Risk(
        name=OUTCOME,
        label="",
        states=tuple(map(repr, knots)),
        span=span,
        is_probability=span is None,
        positive=positive,
        knots=knots,
        threshold=cut,
        threshold_source=decision.threshold_source,
        thresholds=() if cut is None else _thresholds(sample, cut, span, least_rows),
    )
    return Labeller(outcome, risk, columns)


def _round_edge(scores: Floats, place: int, reach: int) -> float | None:
    """A round number that parts sorted scores within `reach` of a place, or else beside its tie."""
    first, last = max(place - reach, 0), min(place + reach, len(scores) - 1)
    if scores[first] == scores[last]:
        before, after = (
            int(scores.searchsorted(scores[place], side)) for side in ("left", "right")
        )
        nearer = after if before == 0 or after - place < place - before else before
        nearer = before if nearer == len(scores) else nearer
        first, last = max(nearer - 1, 0), nearer
    if scores[first] == scores[last]:
        return None
    is_whole = scores[first].is_integer() and scores[last].is_integer() and scores[-1] > 1
    return (roundest_whole if is_whole else roundest_number)(scores[first], scores[last])


def _knots(
    scores: Floats, low: float, high: float, cut: float | None, least_rows: int
) -> tuple[float, ...]:
    """At least `least_rows` lie between two knots, so that no knot stands for a few people.

    The threshold takes the place of the nearest, with a twin just under it.
    """
    by_value = (scores - scores[0]) / (np.ptp(scores) or 1)
    position = _BY_VALUE * by_value + (1 - _BY_VALUE) * np.linspace(0, 1, len(scores))
    wanted, knots = np.linspace(0, 1, _KNOTS)[1:-1], [low, high]

    def fits(knot: float) -> bool:
        before = np.array([0, *scores.searchsorted(knots[2:]), len(scores)])
        return low < knot < high and abs(before - scores.searchsorted(knot)).min() >= least_rows

    if cut is not None and fits(cut):
        knots += [cut, just_under(cut)]
        wanted = np.delete(wanted, abs(wanted - position[scores.searchsorted(cut)]).argmin())
    for place in position.searchsorted(wanted).tolist():
        inside = max(min(place, len(scores) - 2 * least_rows), 0)
        knot = _round_edge(
            scores, inside, max(min(len(scores) // 100, (len(scores) - inside) // 4), 1)
        )
        if knot is not None and fits(knot):
            knots.append(knot)
    return tuple(sorted(knots))


def _grid(scores: Floats, span: tuple[float, float] | None) -> list[float]:
    if span is None:
        return [percent / _GRID_STEPS for percent in range(1, _GRID_STEPS)]
    low, high = np.quantile(scores, [0.005, 0.995], method="nearest").tolist()
    least = max((high - low) / _GRID_STEPS, float((scores % 1 == 0).all()))
    if not least:
        return []
    step = next(s for unit in (1, 2, 5, 10) if (s := unit * 10.0 ** floor(log10(least))) >= least)
    grid = (float(f"{k * step:.15g}") for k in range(floor(low / step) + 1, ceil(high / step) + 1))
    return [edge for edge in grid if span[0] < edge < span[1] and edge <= scores[-1]]


def _thresholds(
    scores: Floats, own: float, span: tuple[float, float] | None, least_rows: int
) -> tuple[float, ...]:
    """A round grid and the model's own, with crowded bands halved."""
    edges = {own, *_grid(scores, span)}
    while len(edges) < MOST_THRESHOLDS:
        ends = np.array([0, *scores.searchsorted(sorted(edges)), len(scores)])
        most = np.where(ends[1:] > 0.4 * len(scores), _CROWDED, _VERY_CROWDED) * len(scores)
        crowded = np.flatnonzero(np.diff(ends) > np.maximum(most, 2 * least_rows))
        bands = [scores[ends[band] : ends[band + 1]] for band in crowded]
        halves = [_round_edge(band, len(band) // 2, len(band) // 6) for band in bands]
        if not (
            new := [
                e
                for e in halves
                if e is not None and float(f"{e:.{_DIGITS}g}") == e and (span or 1e-6 < e < 1)
            ]
        ):
            break
        edges.update(new[: MOST_THRESHOLDS - len(edges)])
    return tuple(sorted(edges))
