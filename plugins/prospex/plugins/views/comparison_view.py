"""Answers side by side: a guided question's, the other models', and a pinned selection's."""

from typing import Any

from prospex import AVERAGE, Estimate, Visit
from prospex.plugins.views._component import Article
from prospex.wording import Gauge, case_by_case, matching, percent

Section = dict[str, Any]


def render(visit: Visit) -> Article:
    """The view for one visitor."""
    parts = (_question, _models, _pinned)
    return Article(visit, lambda: [found for part in parts if (found := part(visit))], {})


def _table(visit: Visit, columns: list[tuple[str, Estimate | None]]) -> list[list[str]]:
    outcome = visit.explainer.about.outcome
    known = [(title, estimate) for title, estimate in columns if estimate is not None]
    rows = [
        [label, *(percent(estimate.shares[state]) for _, estimate in known)]
        for state, label in enumerate(outcome.states)
    ]
    if outcome.kind == "number":
        gauge = Gauge(visit.explainer, AVERAGE)
        rows.append(["Average", *(gauge.text(estimate.mean) for _, estimate in known)])
    return [[outcome.label, *(title for title, _ in known)], *rows]


def _question(visit: Visit) -> Section | None:
    """Model against truth, before and after the question's clicks."""
    if visit.question is None:
        return None
    before, after = visit.explainer.overall.reading, visit.answer.reading
    columns = [("Model, everyone", before.estimate), ("Truth, everyone", before.true_estimate)]
    if visit.selection:
        columns += [("Model, these", after.estimate), ("Truth, these", after.true_estimate)]
    one_by_one = "" if visit.side_by_side else case_by_case(visit.answer, visit.focus)
    return {
        "title": visit.question.text,
        "text": [text for text in (visit.question.finding, one_by_one) if text],
        "table": None if visit.side_by_side else _table(visit, columns),
    }


def _models(visit: Visit) -> Section | None:
    if not visit.side_by_side:
        return None
    models = [visit.explainer.using(name) for name in visit.explainer.models]
    columns = [(m.card.label, m.answer(visit.selection).reading.estimate) for m in models]
    truth = ("Truth", visit.answer.reading.true_estimate)
    return {"title": "Models side by side", "table": _table(visit, [*columns, truth])}


def _pinned(visit: Visit) -> Section | None:
    if visit.pinned is None:
        return None
    pinned, now = visit.explainer.answer(visit.pinned), visit.answer.reading
    columns = [("Model, pinned", pinned.reading.estimate), ("Model, now", now.estimate)]
    truths = [("Truth, pinned", pinned.reading.true_estimate), ("Truth, now", now.true_estimate)]
    who = visit.explainer.describe(visit.pinned) or "everyone"
    return {
        "title": "Pinned against now",
        "text": [f"Pinned: {who}. {matching(pinned)}."],
        "cautions": pinned.warnings,
        "table": _table(visit, [*columns, *truths]),
    }
