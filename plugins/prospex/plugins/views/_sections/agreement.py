"""Observed against expected in one group: calibration, each class, and the confusion matrix."""

from typing import Any

from prospex import OUTCOME, TRUE_OUTCOME, QueryArrays
from prospex.plugins.views._sections import Section, paragraph
from prospex.ui.axes import round_ticks
from prospex.ui.messages import (
    GAPS,
    OutcomeMetric,
    amount,
    describe,
    likely_range,
    percent,
    state_label,
    threshold_text,
)

_MOST_STEPS = 5  # their labels must fit side by side on a phone


def agreement(arrays: QueryArrays) -> list[Section]:
    """Those of the three that an answer has."""
    group = describe(arrays.features, arrays.selection, arrays.values)
    sections = (part(arrays, group) for part in (_calibration, _classes, _confusion))
    return [section for section in sections if section]


def _place(value: float, ticks: list[float]) -> float:
    return round((value - ticks[0]) / (ticks[-1] - ticks[0]), 4)


def _calibration(arrays: QueryArrays, group: str) -> Section | None:
    points, risk = arrays.calibration, arrays.card.risk
    if not points or risk is None:
        return None
    metric, scores = OutcomeMetric(arrays, risk.positive), [point.score for point in points]
    highest = max(point.high for point in points)
    if risk.is_probability:
        across = up = round_ticks(0, max(highest, *scores), _MOST_STEPS)
    else:
        across, up = (
            round_ticks(min(scores), max(scores), _MOST_STEPS),
            round_ticks(0, highest, _MOST_STEPS),
        )
    key, axis = ("calibration", "axis_risk") if risk.is_probability else ("ranking", "axis_score")
    title, texts = GAPS.text(key, group=group), [GAPS.text(f"{key}_text", noun=arrays.about.noun)]
    if not all(point.counted for point in points):
        texts.append(GAPS.text("some_estimated"))
    rows = [
        [
            metric.text(point.score) if risk.is_probability else amount(point.score),
            f"{metric.text(point.observed)} {likely_range((point.low, point.high), metric.text)}",
            percent(point.share),
            GAPS.text("counted" if point.counted else "estimated"),
        ]
        for point in points
    ]
    chart = {
        "points": [
            {
                "x": _place(point.score, across),
                "y": _place(point.observed, up),
                "low": _place(point.low, up),
                "high": _place(point.high, up),
                "counted": bool(point.counted),
            }
            for point in points
        ],
        "diagonal": risk.is_probability,
        "xTicks": [(_place(tick, across), threshold_text(arrays, tick)) for tick in across],
        "yTicks": [(_place(t, up), percent(t, _decimals(up[1]))) for t in up],
        "xTitle": GAPS.text(axis),
        "yTitle": GAPS.text("axis_observed"),
        "label": title,
        "tableTitle": GAPS.text("as_table"),
        "rows": [[GAPS.text(k) for k in (axis, "axis_observed", "share_of_group", "basis")], *rows],
    }
    return {"title": title, "text": [" ".join(texts)], "printed_text": [], "calibration": chart}


def _decimals(step: float) -> int:
    return len(f"{100 * step:.6f}".rstrip("0").partition(".")[2])


def _has_several_classes(arrays: QueryArrays) -> bool:
    return len(arrays.outcome) > 2 and arrays.about.outcome.kind == "category"


def _classes(arrays: QueryArrays, group: str) -> Section | None:
    truth, outcome = arrays.true_estimate, arrays.about.outcome
    if truth is None or arrays.estimate.risk is None or not _has_several_classes(arrays):
        return None

    def row(state: int) -> list[Any]:
        metric = OutcomeMetric(arrays, state)
        cells = [
            (
                metric.text(metric.read(of)),
                likely_range(metric.interval(arrays, truth=of is truth), metric.text),
            )
            for of in (arrays.estimate, truth)
        ]
        return [state_label(outcome, state), *cells]

    header = [outcome.label, GAPS.text("probability"), GAPS.text("axis_observed")]
    rows = map(row, range(len(outcome.states)))
    return {"title": GAPS.text("classes", group=group), "table": [header, *rows]}


def _confusion(arrays: QueryArrays, group: str) -> Section | None:
    if not _has_several_classes(arrays) or arrays.confusion is None:
        return None
    shares, outcome = arrays.confusion.shares, arrays.about.outcome
    labels = [state_label(outcome, state) for state in range(len(shares))]

    def cell(predicted: int, true: int) -> dict[str, Any]:
        text = percent(float(shares[predicted, true]))
        return {
            "text": text,
            "label": GAPS.text("cell", share=text, predicted=labels[predicted], true=labels[true]),
            "asks": {OUTCOME: [predicted], TRUE_OUTCOME: [true]},
            "shade": round(float(shares[predicted, true] / shares.max()), 2),
            "right": predicted == true,
        }

    texts = [GAPS.text("confusion_text")]
    if not arrays.confusion.counted:
        texts.append(GAPS.text("confusion_estimated"))
    states = range(len(labels))
    return {
        "title": GAPS.text("confusion", group=group),
        "text": [paragraph(*texts, GAPS.text("confusion_click"))],
        "printed_text": [paragraph(*texts)],
        "matrix": {
            "headers": [GAPS.text("predicted"), *(GAPS.text("truly", state=s) for s in labels)],
            "rows": [[labels[said], *(cell(said, true) for true in states)] for said in states],
        },
    }
