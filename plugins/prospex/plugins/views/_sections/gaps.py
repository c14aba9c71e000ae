"""The groups where the model is furthest off, and where models disagree."""

from prospex import Answer, Explainer, Gap, ProspexError, QueryArrays
from prospex.plugins.views._sections import Bar, Section, paragraph
from prospex.ui.messages import (
    GAPS,
    OutcomeMetric,
    case_by_case,
    describe,
    likely_range,
    matching,
    percent,
)

_DISAGREEMENTS_EACH_WAY = 3  # both ways share a section, which is then as long as the others


def searched(explainer: Explainer, focus: int) -> tuple[list[Section], list[Section]]:
    """Where the model parts from the truth, and where it parts from each other model."""
    own = explainer.as_built
    others = [own.using(name) for name in own.models if name != own.model]
    try:
        return _against_truth(own, focus), [_against(own, other, focus) for other in others]
    except ProspexError as error:  # it was saved without totals
        return [{"title": GAPS.text("title"), "text": [str(error)]}], []


def rates(arrays: QueryArrays, focus: int) -> list[Section]:
    """Recall and precision in one group."""
    text, group = (
        case_by_case(arrays, focus),
        describe(arrays.features, arrays.selection, arrays.values),
    )
    return [{"title": GAPS.text("case_by_case", group=group), "text": [text]}] if text else []


def _against_truth(explainer: Explainer, focus: int) -> list[Section]:
    metric = OutcomeMetric(explainer.overall.arrays, focus)
    if explainer.overall.arrays.truth is None:
        return [{"title": GAPS.text("title"), "text": [GAPS.text("no_truth")]}]
    if not metric.like_truth:
        return [{"title": GAPS.text("title"), "text": [GAPS.text("only_ranks")]}]
    introduction = paragraph(
        GAPS.text("introduction", noun=explainer.about.noun), metric.phrase("gaps_note")
    )
    everywhere, listings = _everywhere(explainer, None, metric), _both_ways(explainer, metric)
    verdict = everywhere
    if not listings:
        none_found = GAPS.text("none_found") if everywhere else metric.phrase("nothing_found")
        verdict = paragraph(everywhere, none_found)
    first = {
        "title": GAPS.text("title"),
        "text": [text for text in (introduction, verdict) if text],
        "charts": [_for_everyone(explainer, None, metric)],
    }
    if metric.state is None:  # even a perfect model's averages fill the middle ranges too often
        return [first, *listings]
    return [first, *(listings or _both_ways(explainer, _worst_state(explainer)))]


def _worst_state(explainer: Explainer) -> OutcomeMetric:
    """What is followed can be right while another state is predicted far too often."""

    def largest_gap(state: str) -> float:
        gaps = (gap for way in (True, False) for gap in explainer.gaps(higher=way, state=state))
        return max((abs(gap.higher - gap.lower) for gap in gaps), default=0.0)

    sizes = [largest_gap(state) for state in explainer.about.outcome.states]
    return OutcomeMetric(explainer.overall.arrays, sizes.index(max(sizes)))


def _against(explainer: Explainer, other: Explainer, focus: int) -> Section:
    metric = OutcomeMetric(
        explainer.overall.arrays, focus, risk=explainer.compares_risk(other.model)
    )
    is_cut = not metric.is_risk and (explainer.threshold, other.threshold) != (None, None)
    groups = [
        group
        for direction in (1, -1)
        for group in _groups(explainer, other, metric, direction)[:_DISAGREEMENTS_EACH_WAY]
    ]
    everywhere = _everywhere(explainer, other, metric)
    text = paragraph(
        GAPS.text("own_thresholds") if is_cut else "",
        everywhere,
        "" if groups else GAPS.text("none_found"),
    )
    return {
        "title": GAPS.text("disagree", model=explainer.card.label, other=other.card.label),
        "text": [text] if text else [],
        "charts": [_for_everyone(explainer, other, metric)] if everywhere else [],
        "groups": groups,
    }


def _everywhere(explainer: Explainer, other: Explainer | None, metric: OutcomeMetric) -> str:
    """The gap that belongs to no group, if there is one."""
    if not explainer.overall_gap(against=other.model if other else None, state=metric.state):
        return ""
    own, against = _bars(explainer, explainer.overall, other, metric)
    if other:
        lower, higher = sorted((own, against), key=lambda bar: bar.length)
        gap = metric.phrase("everywhere_above", model=higher.label, other=lower.label)
    else:
        is_higher = own.length > against.length
        gap = metric.phrase("everywhere_too_high" if is_higher else "everywhere_too_low")
    return paragraph(gap, GAPS.text("everywhere"))


def _for_everyone(
    explainer: Explainer, other: Explainer | None, metric: OutcomeMetric
) -> tuple[str, list[Bar]]:
    return metric.phrase("for_everyone"), _bars(explainer, explainer.overall, other, metric)


def _both_ways(explainer: Explainer, metric: OutcomeMetric) -> list[Section]:
    """A section for each direction, or none if no group stands out either way."""
    ways = {"too_high": 1, "too_low": -1}
    groups = {key: _groups(explainer, None, metric, direction) for key, direction in ways.items()}
    return [
        {
            "title": metric.phrase(key),
            "groups": own,
            "text": [] if own else [GAPS.text("none_found")],
        }
        for key, own in groups.items()
        if any(groups.values())
    ]


def _bars(
    explainer: Explainer, answer: Answer, other: Explainer | None, metric: OutcomeMetric
) -> list[Bar]:
    own = answer.arrays
    second = other.answer(own.selection, (), own.typed).arrays if other else own
    against = second.estimate if other else second.true_estimate
    assert against is not None
    labels = (
        (explainer.card.label, other.card.label)
        if other
        else (GAPS.text("model"), GAPS.text("truth"))
    )
    values = metric.read(own.estimate), metric.read(against)
    intervals = metric.interval(own), metric.interval(second, truth=not other)
    ranges = [likely_range(ends, metric.text) for ends in intervals]
    lengths = metric.lengths(values, from_zero=True)
    return list(
        map(Bar, labels, lengths, map(metric.text, values), ranges, (False, True), strict=True)
    )


def _groups(
    explainer: Explainer, other: Explainer | None, metric: OutcomeMetric, direction: int
) -> list[Section]:
    def card(gap: Gap) -> Section:
        answer = explainer.query(gap.evidence)
        title = describe(explainer.features, answer.arrays.selection)
        beside = other.answer(answer.arrays.selection).arrays if other else None
        shares = {"higher": percent(gap.higher), "lower": percent(gap.lower)}
        spread = (
            metric.phrase("gap_to_model", model=other.card.label, **shares)
            if other
            else metric.phrase("gap_to_truth", **shares)
        )
        return {
            "title": title,
            "text": paragraph(matching(answer.arrays, full_stop=True, beside=beside), spread),
            "bars": _bars(explainer, answer, other, metric),
            "action": GAPS.text("explore_label", group=title),
            "evidence": list(gap.evidence.items()),
            "gap": {"focus": metric.focus, "risk": metric.is_risk, "of_models": bool(other)},
        }

    against = other.model if other else None
    cards = map(card, explainer.gaps(higher=direction > 0, against=against, state=metric.state))
    # A few extreme rows can turn an average the other way, which would contradict the heading.
    return [c for c in cards if direction * (c["bars"][0].length - c["bars"][1].length) > 0]
