"""How it works: the features ranked, their curves, pairs, groups that cover everyone, a quiz."""

from collections.abc import Iterator
from functools import cache, partial
from math import isnan
from typing import Any

from prospex import Driver, Overview, Visit
from prospex.plugins.views._asking import explore
from prospex.plugins.views._charts import Chart
from prospex.plugins.views._component import HowItWorks
from prospex.plugins.views._curves import curves
from prospex.plugins.views._quiz import quiz
from prospex.plugins.views._sections import Bar, Section
from prospex.plugins.views._sections.drivers import leaning, ranking, typical_move
from prospex.plugins.views.threads import giving_way
from prospex.ui.axes import round_ticks
from prospex.ui.messages import (
    HOW,
    QUIZ,
    OutcomeMetric,
    describe,
    driver_text,
    feature_list,
    figure_text,
    likely_range,
    matching,
    pair_text,
    percent,
    state_label,
)

_CHARTS = 6  # the last shows any other feature
_RANKED_FIRST = 4  # of the open ones; the next is the one whose curves part most
_TICKS = 5  # at most, which a phone has room for
_MARGIN = 0.06  # of the scale, so that a dot at its end stays whole


def render(visit: Visit) -> HowItWorks:
    """The view for one visitor."""
    tab = _Tab(visit)
    visit.add_to_downloads(tab.sections, "how")
    actions: dict[str, Any] = {
        "explore": partial(explore, visit),
        "choose": tab.chosen.set,
        "plot": tab.plot,
        "quiz": tab.quiz,
    }
    charts = min(_CHARTS, len(visit.explainer.features))
    fixed = {"words": HOW.labels(), "quiz": QUIZ.labels(), "charts": charts}
    return HowItWorks(visit, tab.state, actions, fixed)


def prepare(visit: Visit) -> Iterator[object]:
    """Work out, step by step, what all who open this tab will share."""
    overview = visit.explainer.overview(visit.focus, risk=visit.follows_risk)
    for part in ("segments", "drivers", "pairs"):
        yield getattr(overview, part)
    tab = _Tab(visit)
    yield from map(tab.page.chart, tab.shown())
    yield overview.quiz


class _Tab:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.chosen = visit.control("how.feature", "", visit.explainer.features.__contains__)
        self._page: _Page | None = None
        self._pages = 0

    @property
    def page(self) -> _Page:
        """For the model and the figure in view."""
        visit = self.visit
        overview = visit.explainer.overview(visit.focus, risk=visit.follows_risk)
        if self._page is None or self._page.overview is not overview:
            self._page, self._pages = _Page(visit, overview), self._pages + 1
        return self._page

    def shown(self) -> list[Driver]:
        page = self.page
        chosen = [driver for driver in page.others if driver.name == self.chosen.value]
        return page.first + (chosen or page.others)[:1]

    def state(self) -> dict[str, Any]:
        page = self.page
        return page.state | {
            "page": self._pages,
            "cards": [page.card(d.name) for d in self.shown()],
        }

    def sections(self) -> list[Section]:
        visit, state = self.visit, self.page.state
        drivers = ranking(visit.explainer, visit.focus, risk=visit.follows_risk)
        pairs = [pair["text"] for pair in state["pairs"]] or [HOW.text("no_pairs")]
        groups = [group | {"text": group["size"]} for group in state["groups"]]
        return [
            drivers | {"text": [state["figure"], *drivers["text"]]},
            {"title": HOW.text("pairs"), "text": pairs},
            {
                "title": HOW.text("groups"),
                "text": [HOW.text("groups_note" if groups else "one_group")],
                "groups": groups,
            },
        ]

    def plot(self, page: int, name: str) -> dict[str, Any]:
        """A chart, unless its page or its card has been replaced meanwhile."""
        drivers = [driver for driver in self.shown() if (self._pages, driver.name) == (page, name)]
        return {"key": (page, name), "chart": self.page.chart(*drivers) if drivers else None}

    @giving_way()
    def quiz(self) -> dict[str, Any]:
        return quiz(self.page.explainer, self.page.overview, self.page.metric)


class _Page:
    """One overview in words."""

    @giving_way()
    def __init__(self, visit: Visit, overview: Overview) -> None:
        self.explainer, self.overview = visit.explainer, overview
        self.arrays, drivers = visit.explainer.overall.arrays, overview.drivers
        self.metric = OutcomeMetric(self.arrays, visit.focus, risk=visit.follows_risk)
        self.overall = float(self.metric.read(self.arrays.estimate))
        self.has_what_ifs = any(driver.changed for driver in drivers)
        names = [driver.name for driver in drivers]
        first = list(dict.fromkeys([*names[:_RANKED_FIRST], *overview.mediations, *names]))
        first = first[: _CHARTS - 1]
        self.first = [driver for driver in drivers if driver.name in first]
        self.others = [driver for driver in drivers if driver.name not in first]
        self.span, self.ticks = self._scale()
        self.card = cache(self._card)
        self.state = self._ranking() | {"pairs": self._pairs(), "groups": self._groups()}
        self.state["others"] = [(d.name, self.arrays.features[d.name].label) for d in self.others]

    def _scale(self) -> tuple[tuple[float, float], dict[float, str]]:
        """One scale for all the charts, so that a weak feature looks weak."""
        drawn = (c for d in self.overview.drivers for c in (d.among, d.changed) if c)
        values = [self.overall, *(float(value) for curve in drawn for value in curve.values)]
        low, high = 0.0 if self.metric.state else min(values), max(values)
        ticks = round_ticks(low, high, _TICKS)
        margin = _MARGIN * (high - low or ticks[-1] - ticks[0])
        low, high = low - margin, high + margin
        return (low, high), {tick: self.metric.text(tick) for tick in ticks if low <= tick <= high}

    def _ranking(self) -> dict[str, Any]:
        drivers, metric, about = self.overview.drivers, self.metric, self.arrays.about
        longest = max(s for d in drivers for s in (d.associated, d.direct) if not isnan(s)) or 1.0

        def bar(size: float) -> tuple[float, str]:
            return 0 if isnan(size) else size / longest, typical_move(metric, size)

        return {
            "verdict": leaning(self.arrays, drivers),
            "figure": HOW.text(
                "figure",
                figure=metric.phrase("row"),
                value=figure_text(metric, self.overall),
                noun=about.noun,
            ),
            "typical": metric.phrase("typical_move"),
            "hasWhatIfs": self.has_what_ifs,
            "ranking": [
                {
                    "name": driver.name,
                    "label": self.arrays.features[driver.name].label,
                    "changed": bar(driver.direct),
                    "among": bar(driver.associated),
                }
                for driver in drivers
            ],
        }

    def chart(self, driver: Driver) -> Chart:
        feature = self.arrays.features[driver.name]
        return curves(feature, driver, self.overall, self.span, self.ticks)

    def _card(self, name: str) -> dict[str, Any]:
        driver = next(driver for driver in self.overview.drivers if driver.name == name)
        feature, metric = self.arrays.features[driver.name], self.metric
        columns = [
            [
                (metric.text(value), likely_range((low, high), metric.text))
                for value, low, high in zip(*curve, strict=True)
            ]
            for curve in (driver.changed, driver.among)
            if curve
        ]
        labels = [state_label(feature, state) for state in driver.states]
        headers = [HOW.text("changed")] * bool(driver.changed) + [HOW.text("among")]
        highest = driver.extremes[1]
        return {
            "name": driver.name,
            "label": feature.label,
            "unit": feature.unit,
            "text": driver_text(
                self.arrays, metric, driver, self.overview.mediations.get(driver.name)
            ),
            "chart": HOW.text("chart", feature=feature.label),
            "tableTitle": HOW.text("table", feature=feature.label),
            "table": [[HOW.text("value"), *headers], *zip(labels, *columns, strict=True)],
            "explore": HOW.text("explore_state", state=labels[highest]),
            "action": HOW.text("explore_state_label", state=labels[highest], feature=feature.label),
            "evidence": [(driver.name, [feature.states[driver.states[highest]]])],
        }

    def _link(self, selection: dict[str, tuple[int, ...]]) -> dict[str, Any]:
        return {
            "action": HOW.text("explore_label", group=describe(self.arrays.features, selection)),
            "evidence": list(self.explainer.labels(selection).items()),
        }

    def _pairs(self) -> list[dict[str, Any]]:
        return [
            {
                "title": feature_list(self.arrays, [pair.first, pair.second]),
                "text": pair_text(self.arrays, self.metric, pair),
                **self._link(pair.selection),
            }
            for pair in self.overview.pairs
        ]

    def _groups(self) -> list[dict[str, Any]]:
        metric, segments = self.metric, self.overview.segments
        answers = [self.explainer.answer(segment.selection).arrays for segment in segments]
        lines = [
            (at, truth, float(metric.read(estimate)))
            for at, arrays in enumerate(answers)
            for truth, estimate in enumerate((arrays.estimate, arrays.true_estimate))
            if estimate and (metric.like_truth or not truth)
        ]
        bars: list[list[Bar]] = [[] for _ in answers]
        lengths = metric.lengths([value for *_, value in lines], from_zero=True)
        for (at, truth, value), length in zip(lines, lengths, strict=True):
            likely = likely_range(metric.interval(answers[at], truth=bool(truth)), metric.text)
            label = HOW.text("truth" if truth else "model")
            bars[at].append(Bar(label, length, metric.text(value), likely, bool(truth)))
        groups = []
        for segment, arrays, own in zip(segments, answers, bars, strict=True):
            apart = arrays.truth is not None and not metric.like_truth
            groups.append(
                {
                    "title": describe(arrays.features, arrays.selection),
                    "size": HOW.text(
                        "group_size", share=percent(segment.share), noun=arrays.about.noun
                    ),
                    "basis": matching(arrays),
                    "bars": own,
                    "truth": metric.statement(arrays, truth=True) if apart else "",
                    **self._link(segment.selection),
                }
            )
        return groups if len(groups) > 1 else []
