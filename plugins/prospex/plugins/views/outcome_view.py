"""The outcome, which stays in sight: the model now and overall, the truth, and the doubt."""

from typing import Any

from prospex import Answer, Visit
from prospex.plugins.views._component import Outcome
from prospex.wording import Gauge, matching, percent, sentence

_MOST_CASES = 300


def render(visit: Visit) -> Outcome:
    """The view for one visitor."""
    about = visit.explainer.about
    fixed = {
        "label": about.outcome.label,
        "unit": about.outcome.unit,
        "states": about.outcome.states,
        "numeric": about.outcome.kind == "number",
        "noun": about.noun,
    }
    return Outcome(visit, lambda: _state(visit), {"follow": visit.follow}, fixed)


def _figures(answer: Answer, gauge: Gauge) -> dict[str, str | None]:
    reading = answer.reading
    truth = None if reading.truth is None else gauge.text(reading.truth @ gauge.truth_weights)
    return {"model": gauge.text(reading.outcome @ gauge.weights), "truth": truth}


def _state(visit: Visit) -> dict[str, Any]:
    explainer, answer = visit.explainer, visit.answer
    reading, overall = answer.reading, explainer.overall.reading
    gauge, (low, high) = Gauge(explainer, visit.focus), reading.interval
    cases = answer.cases if visit.selection else None
    return {
        **_figures(answer, gauge),
        "of": f"{gauge.unit} on average".strip() if gauge.is_mean else f"predicted “{gauge.name}”",
        "overall": gauge.text(overall.outcome @ gauge.weights),
        "range": None
        if gauge.is_mean
        else f"{percent(low[gauge.focus])}–{percent(high[gauge.focus])}",
        "focus": None if gauge.is_mean else gauge.focus,
        "sentence": sentence(answer, visit.focus),
        "matching": matching(answer),
        "warnings": answer.warnings,
        "rows": [
            {
                "model": round(float(reading.outcome[state]), 4),
                "text": percent(reading.outcome[state]),
                "overall": round(float(overall.outcome[state]), 4),
                "low": round(float(low[state]), 4),
                "high": round(float(high[state]), 4),
                "range": f"{percent(low[state])} to {percent(high[state])}",
                "truth": None if reading.truth is None else round(float(reading.truth[state]), 4),
                "truthText": None if reading.truth is None else percent(reading.truth[state]),
            }
            for state in range(len(reading.outcome))
        ],
        "models": _models(visit),
        "pinned": _pinned(visit, gauge),
        "cases": cases and {"names": cases[:_MOST_CASES], "count": len(cases)},
    }


def _comparison(visit: Visit, answers: list[tuple[str, Answer]]) -> dict[str, Any]:
    states = visit.explainer.about.outcome.states
    rows = [
        [label, *(percent(answer.reading.outcome[state]) for _, answer in answers)]
        for state, label in enumerate(states)
    ]
    if visit.explainer.card.means is not None:
        gauges = [(Gauge(answer.explainer), answer) for _, answer in answers]
        rows.append(
            ["Average", *(_figures(answer, gauge)["model"] or "" for gauge, answer in gauges)]
        )
    return {"headers": ["Prediction", *(title for title, _ in answers)], "rows": rows}


def _models(visit: Visit) -> dict[str, Any] | None:
    if not visit.side_by_side:
        return None
    models = [visit.explainer.using(name) for name in visit.explainer.models]
    return _comparison(visit, [(m.card.label, m.answer(visit.selection)) for m in models])


def _pinned(visit: Visit, gauge: Gauge) -> dict[str, Any] | None:
    if visit.pinned is None:
        return None
    pinned = visit.explainer.answer(visit.pinned)
    comparison = _comparison(visit, [("Pinned", pinned), ("Now", visit.answer)])
    truths = [_figures(answer, gauge)["truth"] for answer in (pinned, visit.answer)]
    if truths[0]:
        comparison["rows"].append([f"In truth, {gauge.name}", *truths])
    who = visit.explainer.describe(visit.pinned) or "everyone"
    return comparison | {"who": f"Pinned: {who}. {matching(pinned)}.", "warnings": pinned.warnings}
