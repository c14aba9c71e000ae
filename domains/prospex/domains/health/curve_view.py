"""The decision curve of the chosen group: the model against testing everyone and no one."""

from functools import cache, lru_cache
from math import isclose
from pathlib import Path
from typing import Any, ClassVar

from prospex import Explainer, QueryArrays, Visit
from prospex.domains.health import messages
from prospex.domains.health.messages import CURVE, with_range
from prospex.domains.health.net_benefit import Point, has_curve, point, thresholds
from prospex.plugins.views.drawing import Drawing
from prospex.ui.axes import round_ticks
from prospex.ui.messages import amount, describe, threshold_text
from prospex.ui.styles import BASE_CSS, DOM_JS

_BELOW_ZERO = 0.25  # of the height above it: enough to see harm, as testing everyone falls far
_MOST_TICKS = 5  # more would run into each other on a phone
_KEPT_CURVES = 8  # those of a few models, for the last selections


class DecisionCurve(Drawing):
    _esm = DOM_JS + Path(__file__).with_name("curve.js").read_text("utf-8")
    _stylesheets: ClassVar = [BASE_CSS, Path(__file__).with_name("curve.css").read_text("utf-8")]


def render(visit: Visit, highest: float) -> DecisionCurve:
    """The view for one visitor."""

    # A curve does not depend on the threshold in force, so a drag of that costs one point.
    @cache
    def explainers(model: str) -> list[Explainer]:
        own = visit.explainer.using(model)
        return [own.at_threshold(threshold) for threshold in thresholds(own, highest)]

    @lru_cache(_KEPT_CURVES)
    def curve(model: str, clicks: tuple[Any, ...]) -> list[Point]:
        return [point(own.answer(dict(clicks)).arrays) for own in explainers(model)]

    def state() -> dict[str, Any]:
        explainer, clicks = visit.explainer, visit.answer.arrays.forward.selection
        # A typed number counts as its range: net benefit is a fact about a group.
        arrays = explainer.answer(clicks).arrays
        group = CURVE.text("group", group=describe(arrays.features, clicks))
        if not has_curve(explainer):
            return {"group": group, "verdict": CURVE.text("no_curve")}
        if not arrays.rows:
            return {"group": group, "verdict": CURVE.text("too_few", noun=arrays.about.noun)}
        rivals = [
            explainer.using(name)
            for name in explainer.models
            if visit.side_by_side and name != explainer.model and has_curve(explainer.using(name))
        ]
        key, now = tuple(clicks.items()), point(arrays)
        own = {p.threshold: p for p in (*curve(explainer.model, key), now)}
        others = [(rival.card.label, curve(rival.model, key)) for rival in rivals]
        return {"group": group, **_shown(explainer, arrays, now, sorted(own.values()), others)}

    def sections() -> list[dict[str, Any]]:
        shown = state()
        texts = [shown["group"], shown["verdict"], shown.get("range"), *shown.get("notes", ())]
        text = [*filter(None, texts)]
        return [{"title": CURVE.text("heading"), "text": text, "table": shown.get("table")}]

    visit.add_to_downloads(sections, "decision-curve")
    return DecisionCurve(visit, state, {}, {"words": CURVE.labels()})


def _shown(
    explainer: Explainer,
    arrays: QueryArrays,
    now: Point,
    points: list[Point],
    others: list[tuple[str, list[Point]]],
) -> dict[str, Any]:
    assert explainer.flagged is not None
    headers = [CURVE.text("threshold"), explainer.card.label]
    headers += [CURVE.text("everyone"), CURVE.text("over_everyone")]
    lines = [
        [
            threshold_text(arrays, p.threshold),
            *map(with_range, (p.model, p.everyone, p.over_everyone)),
        ]
        for p in points
    ]
    return {
        "verdict": messages.verdict(arrays, now),
        "range": messages.useful_range(arrays, points),
        "facts": messages.facts(arrays, now, explainer.flagged),
        "notes": [
            messages.exchange_rate(arrays, now),
            CURVE.text("counted" if all(p.counted for p in points) else "estimated"),
        ],
        "chart": _chart(arrays, now, points, others) | {"name": explainer.card.label},
        "table": [headers, *lines],
    }


def _ticks(top: float) -> list[float]:
    """Round steps from 0 to at most `top`."""
    return [at for at in round_ticks(0, top, _MOST_TICKS) if at < top or isclose(at, top)]


def _chart(
    arrays: QueryArrays, now: Point, points: list[Point], others: list[tuple[str, list[Point]]]
) -> dict[str, Any]:
    """Places run from 0 to 1 within the chart, and beyond where a line leaves it."""
    right = points[-1].threshold
    top = 1.05 * max(*(max(p.model.high, p.everyone.high) for p in points), 1e-3)

    def place(threshold: float, benefit: float) -> tuple[float, float]:
        height = (benefit / top + _BELOW_ZERO) / (1 + _BELOW_ZERO)
        return round(threshold / right, 4), round(height, 4)

    def line(own: list[Point], which: str, end: int = 0) -> list[tuple[float, float]]:
        return [place(p.threshold, getattr(p, which)[end]) for p in own]

    def band(which: str) -> list[tuple[float, float]]:
        return line(points, which, 1) + line(points, which, 2)[::-1]

    return {
        "model": line(points, "model"),
        "modelBand": band("model"),
        "everyone": line(points, "everyone"),
        "everyoneBand": band("everyone"),
        "noOne": [place(0, 0), place(right, 0)],
        "others": [(label, line(own, "model")) for label, own in others],
        "now": place(now.threshold, now.model.value),
        "nowText": threshold_text(arrays),
        "xTicks": [(place(at, 0)[0], threshold_text(arrays, at)) for at in _ticks(right)],
        "yTicks": [(place(0, at)[1], amount(100 * at)) for at in _ticks(top)],
        "up": CURVE.text("up", noun=arrays.about.noun),
    }
