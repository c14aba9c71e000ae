"""A verdict, the data and its limits, privacy, and the figures behind the verdict."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from prospex import Explainer
from prospex.plugins.views._sections import Bar, Section
from prospex.plugins.views._sections.groups import Split
from prospex.ui.messages import (
    ABOUT,
    amount,
    as_label,
    describe,
    error_in_points,
    is_unnamed,
    joined,
    likely_range,
    number,
    percent,
    reader_notes,
    setup_notes,
    state_label,
    threshold_text,
    verdict,
)

_CLICKS = 1, 3  # with "everything", enough to show how skill grows
_SKILLS = "risk_skill", "mean_skill", "skill", "truth_mean_skill", "truth_skill"


class _Measure(NamedTuple):
    baseline: str
    text: Callable[[float], str]
    is_error: bool = False


_SHARE = _Measure("mode_baseline", percent)
_MEASURES = {
    "mean absolute error": _Measure("median_baseline", amount, is_error=True),
    "AUC": _Measure("auc_baseline", lambda value: number(value, ".2f")),
    "Brier": _Measure("brier_baseline", amount, is_error=True),
    "calibration error": _Measure("calibration_baseline", error_in_points, is_error=True),
}


def conclusion(explainer: Explainer) -> Section:
    """What the model is good for, whom it fails, and how far to trust this tool."""
    everyone, groups = explainer.overall.arrays, None
    if everyone.truth is not None and everyone.rows is not None:  # else there was no search
        gaps = [explainer.overall_gap(), *explainer.gaps(higher=False), *explainer.gaps()]
        groups = [(gap, explainer.query(gap.evidence).arrays) for gap in gaps if gap]
    alarms, *subjects = found = verdict(everyone, groups)
    for name in explainer.about.protected:
        found.fails.extend(Split(explainer, explainer.overall, [name]).mistakes())
    label = explainer.card.label
    return {
        "title": ABOUT.text("verdict_unnamed" if is_unnamed(label) else "verdict", model=label),
        "alarms": alarms,
        "subjects": [
            (ABOUT.text(key), sentences)
            for key, sentences in zip(("good_for", "fails", "trust"), subjects, strict=True)
            if sentences
        ],
    }


def data(explainer: Explainer, *, limits: bool = True) -> Section:
    """The rows. With `limits`, also the description, the caveats and the build's notes."""
    about = explainer.about
    texts = [about.description * limits, ABOUT.text("rows", count=about.rows, noun=about.noun)]
    if about.people:
        texts.append(ABOUT.text("people", count=about.people))
    if about.weighted:
        texts.append(ABOUT.text("weighted", noun=about.noun))
    return {
        "title": ABOUT.text("data"),
        "text": [text for text in texts if text],
        "items": [*about.caveats, *reader_notes(about)] * limits,
    }


def credit(explainer: Explainer) -> Section | None:
    """Where the data come from."""
    text = explainer.about.credit
    return {"title": ABOUT.text("credit"), "text": [text]} if text else None


def scores(explainer: Explainer) -> Section | None:
    """Each measure for every model, beside its baseline."""
    if not explainer.card.scores:
        return None
    # Models may have different measures. Those of the model in view come first.
    by_measure: dict[tuple[str, str], list[tuple[Explainer, Any]]] = {
        (score.measure, score.state): [] for score in explainer.card.scores
    }
    for model in map(explainer.using, explainer.models):
        for score in model.card.scores:
            if score.model is not None:
                by_measure.setdefault((score.measure, score.state), []).append((model, score))
    states, flagged = explainer.about.outcome.states, explainer.flagged
    if len(states) == 2 and flagged is not None:  # the other's rates say little more
        by_measure = {key: own for key, own in by_measure.items() if key[1] != states[1 - flagged]}
    return {
        "title": ABOUT.text("scores"),
        "folded": True,
        "text": [ABOUT.text("beside_baseline")],
        "charts": [_score_chart(explainer, own) for own in by_measure.values() if own],
    }


def _score_chart(
    explainer: Explainer, scores: Sequence[tuple[Explainer, Any]]
) -> tuple[str, list[Bar]]:
    """One measure, for each model that has it and for the baseline."""
    outcome, first = explainer.about.outcome, scores[0][1]
    measure = _MEASURES.get(first.measure, _SHARE)
    values = [value for _, score in scores for value in (score.model, score.baseline)]
    scale = max(filter(None, values), default=1) if measure.is_error else 1
    unit = outcome.unit if first.measure == "mean absolute error" else ""

    def bar(label: str, value: float, ends: Any = (None, None), grey: bool = False) -> Bar:
        figure = amount(value, unit) if unit else measure.text(value)
        likely = "" if None in ends else likely_range(ends, measure.text)
        return Bar(label, value / scale, figure, likely, grey)

    def name(model: Explainer) -> str:
        threshold = threshold_text(model.overall.arrays)
        if measure is not _SHARE or not threshold:
            return model.card.label
        return ABOUT.text("at_threshold", model=model.card.label, threshold=threshold)

    bars = [bar(name(model), score.model, (score.low, score.high)) for model, score in scores]
    # What chance alone gives differs by model, so the baseline is that of the one in view.
    own = next((score for model, score in scores if model.model == explainer.model), first)
    everyone = explainer.overall.arrays
    if first.measure in ("recall", "precision") and everyone.truth is not None:
        # A random pick catches the share that it picks, and is right at the true rate.
        shares = everyone.outcome if first.measure == "recall" else everyone.truth
        by_chance = float(shares[outcome.states.index(first.state)])
        bars.append(bar(ABOUT.text("random_baseline"), by_chance, grey=True))
    elif own.baseline is not None:
        bars.append(bar(ABOUT.text(measure.baseline), own.baseline, grey=True))
    key, state = first.measure.lower().replace(" ", "_"), first.state
    if state in outcome.states:
        state = state_label(outcome, outcome.states.index(state))
        key = f"{key}_of_state" if f"{key}_of_state" in ABOUT else key
    return ABOUT.text(key, state=state), bars


def fidelity(explainer: Explainer) -> Section:
    """This tool against the model, on held-out rows."""
    fidelity, noun, title = explainer.card.fidelity, explainer.about.noun, ABOUT.text("fidelity")
    if not fidelity.by_clicks:
        return {"title": title, "folded": True, "text": [ABOUT.text("untested", noun=noun)]}
    *some, every = fidelity.by_clicks
    steps = {ABOUT.text("after_clicks", count=s.clicks): s for s in some if s.clicks in _CLICKS}
    steps[ABOUT.text("all_clicked")] = every
    blind, charts = Bar(ABOUT.text("blind_guess"), 0, percent(0), grey=True), []
    for key in _SKILLS:
        skills = {label: getattr(step, key) for label, step in steps.items()}
        bars = [Bar(k, max(v, 0), percent(max(v, 0))) for k, v in skills.items() if v is not None]
        charts += [(ABOUT.text(key), [*bars, blind])] if bars else []
    weak = [
        ABOUT.text(
            "weak_group",
            count=round(group.gap * 100),
            group=describe(explainer.features, group.clicks),
        )
        for group in fidelity.weak_groups
        if group.beyond_chance
    ]
    return {
        "title": title,
        "text": [ABOUT.text("tested", count=fidelity.rows, noun=noun)],
        "folded": True,
        "charts": charts,
        "items": weak or [ABOUT.text("no_weak_group")],
    }


def not_shown(explainer: Explainer) -> Section | None:
    """The model's inputs that are off the board."""
    labels = [explainer.about.set_aside_labels[name] for name in explainer.card.unshown]
    key = "not_shown_one" if len(labels) == 1 else "not_shown_text"
    text = [ABOUT.text(key, columns=joined(labels))] if labels else []
    return {"title": ABOUT.text("not_shown"), "text": text} if text else None


def set_aside(explainer: Explainer) -> Section | None:
    """The other columns that are off the board, and those that the model does not use."""
    card, about = explainer.card, explainer.about
    items = [
        ABOUT.text(
            "excluded", column=about.set_aside_labels.get(name) or as_label(name), reason=why
        )
        for name, why in about.set_aside.items()
        if name not in card.unshown
    ]
    text = [ABOUT.text("maybe_used")] if items and not card.callable else []
    items += [ABOUT.text("unused", column=explainer.features[name].label) for name in card.unused]
    section = {"title": ABOUT.text("set_aside"), "folded": True, "text": text, "items": items}
    return section if items else None


def build_notes(explainer: Explainer) -> Section | None:
    """What the build has to say of the spec and the table, in their own terms."""
    notes = setup_notes(explainer.about)
    return {"title": ABOUT.text("build_notes"), "folded": True, "items": notes} if notes else None


def privacy(explainer: Explainer) -> Section:
    """What the explainer holds, and what it can still tell."""
    about = explainer.about
    items = [ABOUT.text("keeps_rows" if explainer.keeps_rows else "no_rows")]
    if about.min_group == 1:
        items.append(ABOUT.text("public"))
    else:
        items += [
            ABOUT.text("least_group", count=about.min_group),
            ABOUT.text("by_person" if about.people else "by_row"),
            ABOUT.text("still_tells"),
            ABOUT.text("no_guarantee"),
        ]
    return {"title": ABOUT.text("privacy"), "items": items}
