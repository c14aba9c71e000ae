"""Model against truth: the groups where the model is furthest off, and where models disagree."""

from typing import Any

from prospex import Answer, Explainer, Gap, Visit
from prospex.plugins.views._component import Article
from prospex.wording import Gauge, case_by_case, matching, percent


def render(visit: Visit) -> Article:
    """The view for one visitor."""

    def explore(evidence: list[tuple[str, list[str]]]) -> None:
        visit.select(dict(evidence))
        visit.open("board")

    return Article(visit, lambda: _sections(visit), {"explore": explore})


def _sections(visit: Visit) -> list[dict[str, Any]]:
    explainer, focus = visit.explainer, visit.focus
    if not explainer.keeps_rows:
        text = "Finding such groups needs each row’s values, and this explainer keeps none."
        return [{"title": "Model against truth", "text": [text]}]
    gauge, noun = Gauge(explainer, focus), explainer.about.noun
    sections: list[dict[str, Any]] = []
    if explainer.overall.truth is None:
        text = "The true outcomes were not given, so the model cannot be checked against them."
        sections.append({"title": "Model against truth", "text": [text]})
    else:
        text = (
            f"Groups of {noun} for whom the model is furthest from what really happened. Many "
            "groups were tried, so only gaps too large to be chance are listed."
        )
        if gauge.is_mean:
            text += " This compares averages. Choose a range in the answer to compare that instead."
        everyone = _bars(explainer.overall, None, gauge)
        caption = "Average, for everyone" if gauge.is_mean else f"“{gauge.name}”, for everyone"
        sections.append(
            {"title": "Model against truth", "text": [text], "charts": [(caption, everyone)]}
        )
        if one_by_one := case_by_case(visit.answer, focus):
            who = explainer.describe(visit.selection) or "everyone"
            sections.append({"title": f"Case by case, for {who}", "text": [one_by_one]})
        found = _against_truth(explainer, gauge)
        if gauge.is_mean and not any(section["groups"] for section in found):
            # Averages can be right while one range is predicted far too often.
            worst = (explainer.overall.outcome - explainer.overall.truth).argmax()
            found += _against_truth(explainer, Gauge(explainer, int(worst)))
        sections += found
    for other in (explainer.using(name) for name in explainer.models if name != explainer.model):
        groups = [
            g for direction in (1, -1) for g in _groups(explainer, other, gauge, direction)[:3]
        ]
        title = f"Where {explainer.card.label} and {other.card.label} disagree"
        sections.append(_listing(title, groups))
    return sections


def _listing(title: str, groups: list[dict[str, Any]]) -> dict[str, Any]:
    nothing = "No group stands out by more than chance would explain."
    return {"title": title, "groups": groups, "text": [] if groups else [nothing]}


def _against_truth(explainer: Explainer, gauge: Gauge) -> list[dict[str, Any]]:
    words = [f"“{gauge.name}” too {how}" for how in ("often", "seldom")]
    words = ["too high on average", "too low on average"] if gauge.is_mean else words
    return [
        _listing(f"Where it predicts {word}", _groups(explainer, None, gauge, direction))
        for direction, word in zip((1, -1), words, strict=True)
    ]


def _bars(
    answer: Answer, other: Explainer | None, gauge: Gauge
) -> list[tuple[str, float, str, bool]]:
    explainer, reading = answer.explainer, answer.reading
    against = other.answer(reading.selection).reading.estimate if other else reading.true_estimate
    assert against is not None
    labels = (explainer.card.label, other.card.label) if other else ("Model", "Truth")
    ours, theirs = gauge.read(reading.estimate), gauge.read(against)
    low = min(0.0, ours, theirs)
    scale = (max(0.0, ours, theirs) - low or 1.0) if gauge.is_mean else 1.0
    return [
        (label, (value - low) / scale, gauge.text(value), label == labels[1])
        for label, value in zip(labels, (ours, theirs), strict=True)
    ]


def _groups(
    explainer: Explainer, other: Explainer | None, gauge: Gauge, direction: int
) -> list[dict[str, Any]]:
    def card(gap: Gap) -> dict[str, Any]:
        answer = explainer.query(gap.evidence)
        text = f"{matching(answer)}."
        if gauge.is_mean:
            theirs = other.card.label if other else "the truth"
            text += (
                f" It puts {percent(gap.higher)} of them clearly above "
                f"{theirs}, and {percent(gap.lower)} below."
            )
        return {
            "title": explainer.describe(answer.reading.selection),
            "text": text,
            "bars": _bars(answer, other, gauge),
            "evidence": list(gap.evidence.items()),
        }

    state = None if gauge.is_mean else gauge.name
    cards = map(
        card,
        explainer.gaps(higher=direction > 0, against=other.model if other else None, state=state),
    )
    # A few extreme rows can turn an average the other way, which would contradict the heading.
    return [found for found in cards if direction * (found["bars"][0][1] - found["bars"][1][1]) > 0]
