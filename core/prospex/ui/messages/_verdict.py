"""A model's verdict in a few sentences. Each claim goes by the cautious end of its interval."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prospex._base.types import AVERAGE
from prospex._query.arrays import QueryArrays, group_of
from prospex._query.description import Score
from prospex._query.gaps import Gap
from prospex._query.rates import Rate
from prospex.ui.messages._about import VERDICT
from prospex.ui.messages._metrics import OutcomeMetric
from prospex.ui.messages._numbers import amount, error_in_points, likely_range, out_of, percent
from prospex.ui.messages._states import describe, state_label
from prospex.ui.messages._threshold import threshold_text

_GOOD_AUC, _FAIR_AUC = 0.8, 0.7  # the usual bounds of "good" and "acceptable"
# A calibrated model's error is over this many times its mean at most 1 time in 20, as in one band.
_BEYOND_CHANCE = 2.5
_NOTABLE_ERROR = 0.2  # of the outcome's rate: a risk of 10% is then really 8% or 12%
_CLOSE_SKILL, _ROUGH_SKILL = 0.8, 0.5  # most of the way to being the model, and half of it
_TESTED_ROWS = 100  # with fewer, a skill is uncertain by more than a tenth
_LIKE_A_GUESS = {"like_a_guess", "worse_than_guess", "error_like_a_guess", "error_worse_than_guess"}


class Verdict(NamedTuple):
    """Sentences by subject. `alarms` say that the model is not shown to beat a guess."""

    alarms: list[str]
    good_for: list[str]
    fails: list[str]
    trust: list[str]


def verdict(everyone: QueryArrays, gaps: Sequence[tuple[Gap, QueryArrays]] | None) -> Verdict:
    """What a model is good for, whom it fails, and how far this tool follows it.

    Parameters
    ----------
    everyone : QueryArrays
        The answer for everyone, at the threshold in force.
    gaps : sequence of (Gap, QueryArrays), or None
        The gaps to the truth, each with its group's answer. `None` if there was no search.

    Returns
    -------
    Verdict
        Lists of sentences: `alarms`, `good_for`, `fails` and `trust`.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.verdict(testing.example_explainer("risk").overall.arrays, None).good_for[0]
    'It ranks ...'
    """
    if not everyone.card.scores:
        return Verdict([], [VERDICT.text("no_truth")], [], list(_trust(everyone)))
    merits = _merits(everyone)
    mistakes = [] if everyone.about.outcome.ordered else _mistakes(everyone)
    return Verdict(
        [VERDICT.text(key, noun=everyone.about.noun) for key in merits.alarms],
        merits.good_for,
        [*mistakes, *_groups(everyone, gaps)],
        [*_trust(everyone), VERDICT.text("these_data")],
    )


def is_like_a_guess(everyone: QueryArrays) -> bool:
    """Whether the verdict is that a model with scores does no better than a guess."""
    return not _LIKE_A_GUESS.isdisjoint(_merits(everyone).alarms)


class _Merits(NamedTuple):
    alarms: list[str]
    """Keys of `VERDICT`."""
    good_for: list[str]


def _merits(everyone: QueryArrays) -> _Merits:
    result = _Merits([], [])
    scores = {s.measure: s for s in everyone.card.scores if s.model is not None}
    if error := scores.get("mean absolute error"):
        _amounts(everyone, error, result)
    elif auc := scores.get("AUC"):
        _ranking(everyone, auc, result)
        _probabilities(everyone, scores, result)
    else:
        _labels(everyone, scores["accuracy"], result)
    return result


def _figures(score: Score) -> tuple[float, float, float, float]:
    """The value, its low and high ends, and the baseline."""
    return score.model or 0.0, score.low or 0.0, score.high or 0.0, score.baseline or 0.0


def _amounts(everyone: QueryArrays, score: Score, result: _Merits) -> None:
    (error, low, high, naive), unit = _figures(score), everyone.about.outcome.unit
    figures = VERDICT.text(
        "mean_error",
        error=amount(error, unit),
        likely=likely_range((low, high), amount),
        naive=amount(naive, unit),
    )
    if high < naive:
        result.good_for.append(VERDICT.text("beats_median"))
    else:
        result.alarms.append("error_worse_than_guess" if low > naive else "error_like_a_guess")
    result.good_for.append(figures)


def _ranking(everyone: QueryArrays, score: Score, result: _Merits) -> None:
    auc, low, high, coin = _figures(score)
    if low <= coin:
        result.alarms.append("worse_than_guess" if high < coin else "like_a_guess")
    else:
        grades = {
            "ranks_well": low >= _GOOD_AUC,
            "ranks_acceptably": low >= _FAIR_AUC,
            "ranks_weakly": high < _FAIR_AUC,
            "ranks": True,
        }
        grade = next(key for key, holds in grades.items() if holds)
        result.good_for.append(VERDICT.text(grade, noun=everyone.about.noun))
    positive = everyone.card.risk.positive if everyone.card.risk else None
    result.good_for.append(
        VERDICT.text(
            "auc_of_classes" if positive is None else "auc",
            state=state_label(everyone.about.outcome, positive or 0),
            share=percent(auc),
            likely=likely_range((low, high)),
        )
    )


def _probabilities(everyone: QueryArrays, scores: dict[str, Score], result: _Merits) -> None:
    if "calibration error" not in scores or everyone.truth is None:
        result.good_for.append(VERDICT.text("only_ranks"))
        return
    error, _, _, by_chance = _figures(scores["calibration error"])
    _, least_brier, _, naive_brier = _figures(scores["Brier"])
    # The error is a mean over the classes, each against the rest.
    notable = _NOTABLE_ERROR * float(everyone.truth.clip(max=1 - everyone.truth).mean())
    if least_brier > naive_brier and not result.alarms:
        result.alarms.append("worse_than_rate")
    if error > _BEYOND_CHANCE * by_chance and error - by_chance > notable:
        key = "miscalibrated"
    elif result.alarms:  # giving everyone the overall rate is calibrated, and no merit
        return
    elif error + by_chance < notable:
        key = "calibrated"
    else:
        key = "slightly_off" if error > _BEYOND_CHANCE * by_chance else "calibration_unknown"
    points, chance = map(error_in_points, (error, by_chance))
    result.good_for.append(VERDICT.text(key, points=points, chance=chance))


def _labels(everyone: QueryArrays, score: Score, result: _Merits) -> None:
    """Accuracy cannot tell a guess from a useful model of a rare outcome, so the rates do."""
    accuracy, low, high, naive = _figures(score)
    every = (everyone.rates(state) for state in range(len(everyone.about.outcome.states)))
    pairs = [
        (rates["recall"], rates["false_positive_rate"])
        for rates in every
        if {"recall", "false_positive_rate"} <= rates.keys()
    ]
    if not pairs:
        result.alarms.append("too_few")
    elif any(recall.low > false.high for recall, false in pairs):
        result.good_for.append(VERDICT.text("beats_commonest" if low > naive else "beats_chance"))
    else:
        is_worse = all(recall.high < false.low for recall, false in pairs)
        result.alarms.append("worse_than_guess" if is_worse else "like_a_guess")
    figures = {"share": percent(accuracy), "likely": likely_range((low, high))}
    result.good_for.append(VERDICT.text("accuracy", naive=percent(naive), **figures))


def _shortfall(rate: Rate) -> dict[str, str]:
    """What a rate lacks of the whole."""
    likely = likely_range((1 - rate.high, 1 - rate.low))
    return {"share": out_of(1 - rate.value), "likely": likely}


def _mistakes(everyone: QueryArrays) -> Iterator[str]:
    """For the flagged class of two, or the class of several that it most surely misses."""
    about, risk = everyone.about, everyone.card.risk
    state = risk.positive if risk and risk.positive is not None else about.focus
    if len(states := about.outcome.states) > 2:
        every = {other: everyone.rates(other) for other in range(len(states))}
        most = {other: rates["recall"].high for other, rates in every.items() if "recall" in rates}
        state = min(most, key=most.__getitem__, default=state)
    rates, threshold = everyone.rates(state), threshold_text(everyone)
    words = {"noun": about.noun, "state": state_label(about.outcome, state), "threshold": threshold}
    if "recall" not in rates:
        yield VERDICT.text("too_few_missed", **words)
        return
    key = "misses_at_threshold" if threshold else "misses"
    yield VERDICT.text(key, **words, **_shortfall(rates["recall"]))
    if "precision" in rates:
        yield VERDICT.text("false_alarms", **words, **_shortfall(rates["precision"]))


def _groups(everyone: QueryArrays, gaps: Sequence[tuple[Gap, QueryArrays]] | None) -> Iterator[str]:
    """The gap that is everywhere, and the largest in a group each way."""
    if gaps is None or not OutcomeMetric(everyone).like_truth:
        yield VERDICT.text("groups_unchecked")
        return
    outcome, said = everyone.about.outcome, dict[bool | None, str]()
    for gap, group in gaps:
        focus = AVERAGE if gap.state is None else outcome.states.index(gap.state)
        metric = OutcomeMetric(everyone, focus)
        assert group.true_estimate is not None
        own, true = float(metric.read(group.estimate)), float(metric.read(group.true_estimate))
        kind = "mean" if gap.state is None else "risk" if metric.is_risk else "share"
        is_mean, (low, high) = gap.state is None, metric.interval(group, truth=True)
        words = {
            "noun": everyone.about.noun,
            "group": describe(group.features, group.selection),
            "state": "" if is_mean else state_label(outcome, focus),
            "own": metric.text(own, in_prose=is_mean),
            "true": metric.text(true, in_prose=is_mean),
            "likely": likely_range((low, high), metric.text),
        }
        # A gap within the truth's range, as a few extreme rows can make it, would read as none.
        if not low <= own <= high:
            key = f"{kind}_in_group" if gap.evidence else f"{kind}_everywhere"
            said.setdefault(own > true if gap.evidence else None, VERDICT.text(key, **words))
    yield from said.values()
    if not any(gap.evidence for gap, _ in gaps):
        yield VERDICT.text("no_group")
    elif len(gaps) > len(said):
        yield VERDICT.text("more_groups")


def _trust(everyone: QueryArrays) -> Iterator[str]:
    fidelity, noun = everyone.card.fidelity, everyone.about.noun
    whole = fidelity.by_clicks[-1] if fidelity.by_clicks else None
    skills = (whole.risk_skill, whole.mean_skill, whole.skill) if whole else ()
    skill = next((skill for skill in skills if skill is not None), None)
    if skill is None or fidelity.rows < _TESTED_ROWS:
        yield VERDICT.text("barely_tested", noun=noun)
    else:
        grade = (
            "closely" if skill >= _CLOSE_SKILL else "roughly" if skill >= _ROUGH_SKILL else "poorly"
        )
        yield VERDICT.text(f"follows_{grade}")
        yield VERDICT.text("skill", share=percent(max(skill, 0)), noun=noun)
    if weak := [group for group in fidelity.weak_groups if group.beyond_chance]:
        is_counted = group_of(everyone).model.labels.total(weak[0].clicks) is not None
        key = "weak_group_counted" if is_counted else "weak_group"
        yield VERDICT.text(key, group=describe(everyone.features, weak[0].clicks))
    if not everyone.card.callable:
        yield VERDICT.text("recorded")
