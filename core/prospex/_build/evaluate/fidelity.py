"""Estimates against the model and the truth, on people that they were not fitted on."""

from functools import partial
from itertools import combinations

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._query.description import CalibrationBand, Fidelity, Skill, WeakGroup
from prospex._query.estimate import Estimate, fieldwise
from prospex._query.intervals import FAMILY_ERROR_RATE
from prospex._query.target import Target
from prospex._totals.census import Census
from prospex._totals.published import MOST_CLICKS
from prospex._totals.sums import Tally, summarise
from prospex._variables.labels import Labels, SoftLabels

_CLICKS = (1, 2, 3, 5, 8)  # people mostly know a few things; "all" is added
_LEAST_PEOPLE = 10  # with fewer, one person would move a score by a tenth
_BANDS = 10  # the usual number for a calibration curve
_PAIRED_FEATURES = 5  # the most important, whose pairs are tried as weak groups
_SINGLE_FEATURES = 40  # and alone
_WEAK_GROUPS = 8  # as many as the About tab can list
_GROUP_PEOPLE = 20  # in fewer, chance alone moves a share by a fifth
_NOTABLE_GAP = 0.1  # in total variation; a smaller one would not change a reader's mind


class HeldOutQuestions:
    """Held-out rows, each with features to click: the important ones more often."""

    def __init__(self, held: Census, chances: Floats, count: int, rng: np.random.Generator) -> None:
        self.held, self.chances = held, chances
        self.rows = rng.permutation(len(held))[np.arange(count) % len(held)]
        self.weights = np.ones(count) if held.weights is None else held.weights[self.rows]
        index = held.index
        self._codes = held.columns[:, self.rows].T
        # Sorting by these keys draws features without replacement, in proportion to their chances.
        keys = rng.exponential(size=(count, len(index.names))) / chances
        self._ranks = keys.argsort().argsort()

    def answers(self, target: Target) -> dict[int, Estimate]:
        """By number of clicks."""
        index, found = self.held.index, {}
        places, features = self._codes + index.starts[:-1], len(index.names)
        for clicks in [*(count for count in _CLICKS if count < features), features]:
            asked = places[self._ranks < clicks].reshape(-1, clicks)
            if clicks <= MOST_CLICKS:
                found[clicks] = target.estimates([index.selection(own) for own in asked.tolist()])
                continue
            # No such group has a total. With every click, a repeated row is no new question.
            distinct = slice(len(self.held) if clicks == features else None)
            allowed = (self._ranks[distinct] >= clicks).repeat(index.sizes, axis=1)
            np.put_along_axis(allowed, asked[distinct], True, axis=1)
            again = partial(np.take, indices=np.arange(len(asked)), axis=0, mode="wrap")
            found[clicks] = fieldwise(again, target.estimator.estimates(allowed))
        return found

    def skills(
        self, said: Estimate, labels: Labels, target: Target
    ) -> tuple[float | None, float | None]:
        """One less the ratio of the loss to that of the overall figure: log loss, and squared."""
        actual, overall = labels.take(self.rows), target.overall
        known = np.flatnonzero(actual.states >= 0)
        weights, states = self.weights[known], actual.states[known]
        if len(np.unique(states)) < 2:
            return None, None
        own, naive = (
            -float(weights @ np.log(p.clip(1e-6)))
            for p in (said.shares[known, states], overall.shares[states])
        )
        if actual.amounts is None:
            return round(1 - own / naive, 3), None
        squared = [
            weights @ (actual.amounts[known] - m) ** 2 for m in (said.mean[known], overall.mean)
        ]
        return round(1 - own / naive, 3), round(1 - squared[0] / squared[1], 3)

    def score_skill(self, said: Estimate, scores: SoftLabels, target: Target) -> float | None:
        """The share of the variance of a model's scores that was foretold."""
        actual, overall = scores.take(self.rows).values, target.overall
        means = (said.shares, overall.shares) if said.mean is None else (said.mean, overall.mean)
        own, naive = ((self.weights @ (actual - mean) ** 2).sum() for mean in means)
        return round(float(1 - own / naive), 3) if np.ptp(actual, axis=0).any() else None


def measure(
    questions: HeldOutQuestions,
    model: Target,
    labels: Labels,
    truth_skills: dict[int, tuple[float | None, float | None]],
    risk_skills: dict[int, float | None],
    min_group: int,
) -> Fidelity:
    """One model's fidelity, with its scores' and the truth's skills beside it."""
    answers, actual, steps = questions.answers(model), labels.take(questions.rows).one_hot(), []
    for clicks, said in answers.items():
        bands = _calibration(questions, said.shares, actual, 1)
        error = sum(abs(band.said - band.happened) * band.answers for band in bands)
        skill, mean_skill = questions.skills(said, labels, model)
        truth_skill, truth_mean_skill = truth_skills.get(clicks, (None, None))
        agrees = said.shares.argmax(axis=1) == actual.argmax(axis=1)
        steps.append(
            Skill(
                clicks=clicks,
                skill=skill,
                agreement=round(float(np.average(agrees, weights=questions.weights)), 3),
                calibration_error=round(error / actual.size, 3),
                mean_skill=mean_skill,
                risk_skill=risk_skills.get(clicks),
                truth_skill=truth_skill,
                truth_mean_skill=truth_mean_skill,
            )
        )
    every = np.concatenate([said.shares for said in answers.values()])
    return Fidelity(
        rows=len(np.unique(questions.rows)),
        by_clicks=steps,
        calibration=_calibration(questions, every, np.tile(actual, (len(steps), 1)), min_group),
        weak_groups=_weak_groups(questions, model, labels, max(min_group, _GROUP_PEOPLE)),
    )


def can_measure(held: Census, min_group: int) -> bool:
    """Whether enough people are held out."""
    return held.people(np.arange(len(held))) >= max(_LEAST_PEOPLE, min_group)


def _calibration(
    questions: HeldOutQuestions, said: Floats, actual: Floats, least: int
) -> list[CalibrationBand]:
    """Each person is asked many times, so a band's size is that of its distinct people."""
    bands, rows = (
        np.minimum(said * _BANDS, _BANDS - 1).astype(int),
        np.resize(questions.rows, len(said)),
    )
    weights = np.broadcast_to(np.resize(questions.weights, len(said))[:, None], said.shape)
    return [
        CalibrationBand(
            said=round(float(np.average(said[inside], weights=weights[inside])), 3),
            happened=round(float(np.average(actual[inside], weights=weights[inside])), 3),
            answers=int(inside.sum()),
        )
        for inside in (bands == band for band in np.unique(bands))
        if questions.held.people(np.unique(rows[inside.any(axis=1)])) >= least
    ]


def _weak_groups(
    questions: HeldOutQuestions, model: Target, labels: Labels, least: int
) -> list[WeakGroup]:
    held, index = questions.held, questions.held.index
    tally, ranked = (
        Tally(held, labels, None),
        np.argsort(-questions.chances, kind="stable").tolist(),
    )
    singles, members = (
        [(feature,) for feature in ranked[:_SINGLE_FEATURES]],
        dict[tuple[int, ...], Ints](),
    )
    for features in map(sorted, (*singles, *combinations(ranked[:_PAIRED_FEATURES], 2))):
        for places in np.unique(held.columns[features].T + index.starts[features], axis=0).tolist():
            if held.people(rows := tally.members(tuple(places))) >= least:
                members[tuple(places)] = rows
    if not members:
        return []
    seen = summarise(np.array([tally.sums(rows) for rows in members.values()]), None)
    clicks, size = [index.selection(group) for group in members], seen.size[:, None]
    said = model.estimates(clicks).shares
    # The estimate rests on four times as many rows, so it adds a quarter to the variance.
    surprise = (
        abs(seen.shares - said) * size / np.sqrt(1.25 * (said * (1 - said) * size + 1))
    ).max(1)
    gaps = abs(seen.shares - said).sum(axis=1) / 2
    # So many groups are tried that the largest surprise by chance alone is seldom above this.
    by_chance = np.sqrt(2 * np.log(said.size / FAMILY_ERROR_RATE))
    return [
        WeakGroup(
            clicks=clicks[i],
            rows=max(round(int(seen.rows[i]), -1), least),
            gap=round(gaps[i], 2),
            beyond_chance=bool(surprise[i] > by_chance and gaps[i] > _NOTABLE_GAP),
        )
        for i in np.argsort(-surprise, kind="stable")[:_WEAK_GROUPS]
    ]
