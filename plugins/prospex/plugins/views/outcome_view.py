"""The outcome, which stays in sight: the model now and overall, the truth, and the doubt."""

from typing import Any

from prospex import AVERAGE, Answer, Visit
from prospex.plugins.views._component import Outcome
from prospex.wording import Gauge, matching, percent, sentence

_MOST_CASES = 300


def render(visit: Visit) -> Outcome:
    """The view for one visitor."""
    about = visit.explainer.about
    fixed = {
        "label": about.outcome.label,
        "states": about.outcome.states,
        "average": AVERAGE if about.outcome.kind == "number" else None,
        "noun": about.noun,
        "caveat": next(iter(about.caveats), None),
    }
    return Outcome(
        visit, lambda: _state(visit), {"follow": visit.follow, "undo": visit.undo}, fixed
    )


def _figures(answer: Answer, gauge: Gauge) -> dict[str, str | None]:
    said, truth = answer.reading.estimate, answer.reading.true_estimate
    return {
        "model": gauge.text(gauge.read(said)),
        "truth": gauge.text(gauge.read(truth)) if truth else None,
    }


def _state(visit: Visit) -> dict[str, Any]:
    explainer, answer = visit.explainer, visit.answer
    reading, overall = answer.reading, explainer.overall.reading
    gauge, (low, high) = Gauge(explainer, visit.focus), reading.interval
    ends = (gauge.is_mean and reading.mean_interval) or (low[gauge.focus], high[gauge.focus])
    cases = answer.cases if visit.selection else None
    return {
        **_figures(answer, gauge),
        "of": f"{gauge.unit} on average".strip() if gauge.is_mean else f"predicted “{gauge.name}”",
        "overall": gauge.text(gauge.read(overall.estimate)),
        "range": "–".join(map(gauge.text, ends)),
        "focus": gauge.focus,
        "undo": visit.can_undo,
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
        "cases": cases and {"names": cases[:_MOST_CASES], "count": len(cases)},
    }
