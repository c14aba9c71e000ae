"""The selection as chips, with its history, the guided questions and the downloads."""

from typing import Any

from prospex import Visit
from prospex.plugins.views._component import Choices
from prospex.report import answer_csv, answer_page
from prospex.wording import Gauge


def render(visit: Visit) -> Choices:
    """The view for one visitor."""

    def download(kind: str) -> dict[str, str]:
        content = (
            answer_csv(visit.answer) if kind == "csv" else answer_page(visit.answer, visit.focus)
        )
        return {"name": f"prospex-answer.{'csv' if kind == 'csv' else 'html'}", "content": content}

    actions: dict[str, Any] = {
        "clear": visit.clear,
        "undo": visit.undo,
        "redo": visit.redo,
        "reset": lambda: visit.select({}),
        "pin": visit.pin,
        "ask": visit.ask,
        "download": download,
    }
    fixed = {"questions": [question.text for question in visit.explainer.about.questions]}
    return Choices(visit, lambda: _state(visit), actions, fixed)


def _state(visit: Visit) -> dict[str, Any]:
    features, gauge = visit.explainer.features, Gauge(visit.explainer, visit.focus)
    changes = gauge.contributions(visit.answer)
    return {
        "chips": [
            {
                "name": name,
                "text": f"{features[name].label}: {features[name].describe(states)}",
                "change": changes[name],
            }
            for name, states in visit.selection.items()
        ],
        "unit": gauge.change_unit,
        "undo": visit.can_undo,
        "redo": visit.can_redo,
        "pinned": visit.pinned is not None,
    }
