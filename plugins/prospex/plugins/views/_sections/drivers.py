"""What moves a model's answer, in a sentence and as bars."""

from collections.abc import Sequence
from math import isnan

from prospex import Driver, Explainer, QueryArrays
from prospex.plugins.views._sections import Bar, Section
from prospex.ui.messages import HOW, OutcomeMetric, driver_text, feature_list

_NAMED = 3  # in the opening sentence
_WORTH_NAMING = 0.2  # of the first one's effect
_LISTED, _TOLD = 10, 5  # as many as fit on half a printed page


def leaning(arrays: QueryArrays, drivers: Sequence[Driver]) -> str:
    """The features that the model reacts to most."""

    def leading(sizes: dict[str, float]) -> str:
        least = _WORTH_NAMING * max(sizes.values(), default=0)
        names = [name for name, size in sizes.items() if size > least][:_NAMED]
        return feature_list(arrays, names) if names else ""

    if not any(driver.changed for driver in drivers):
        named = leading({d.name: d.associated for d in drivers})
        return HOW.text("goes_with" if named else "goes_with_nothing", features=named)
    named = leading({d.name: d.direct for d in drivers if d.is_clear})
    verdict = HOW.text("leans_on" if named else "leans_on_nothing", features=named)
    untried = leading({d.name: d.associated for d in drivers[:_NAMED] if not d.changed})
    if not untried:
        return verdict
    caveat = HOW.text("not_tried", features=untried)
    return f"{verdict} {caveat}" if named else caveat


def typical_move(metric: OutcomeMetric, size: float) -> str:
    """A driver's `direct` or `associated`."""
    return HOW.text("unknown") if isnan(size) else metric.change(size).replace("+", "")


def ranking(explainer: Explainer, focus: int | None = None, *, risk: bool = True) -> Section:
    """By default for the explainer's own figure."""
    arrays, overview = explainer.overall.arrays, explainer.overview(focus, risk=risk)
    metric, drivers = OutcomeMetric(arrays, focus, risk=risk), overview.drivers
    labels = {driver.name: arrays.features[driver.name].label for driver in drivers}
    listed = drivers[:_LISTED]
    sizes = {"changed": [d.direct for d in listed], "among": [d.associated for d in listed]}
    longest = max(size for own in sizes.values() for size in own if not isnan(size)) or 1.0

    def bar(driver: Driver, size: float) -> Bar:
        length = 0 if isnan(size) else size / longest
        return Bar(labels[driver.name], length, typical_move(metric, size))

    has_what_ifs = any(driver.changed for driver in drivers)
    return {
        "title": HOW.text("ranking"),
        "text": [
            leaning(arrays, drivers),
            HOW.text("curves_note" if has_what_ifs else "no_what_ifs"),
        ],
        "subjects": [
            (labels[d.name], [driver_text(arrays, metric, d, overview.mediations.get(d.name))])
            for d in drivers[:_TOLD]
        ],
        "charts": [
            (HOW.text(key), list(map(bar, listed, own, strict=True)))
            for key, own in sizes.items()
            if has_what_ifs or key == "among"
        ],
        "note": metric.phrase("typical_move"),
    }
