"""Two models: who is newly flagged, who is dropped, and which model the truth sides with there."""

import numpy as np

from prospex import Explainer, Switch
from prospex.plugins.views._sections import Section, paragraph
from prospex.ui.messages import SWITCHES, describe, likely_range, percent, threshold_text

_EVEN = 0.5  # without a threshold, a flag is worth it where it is right more often than not


def switches(explainer: Explainer) -> list[Section]:
    """From the first model to the one in view, or else to each other one."""
    if explainer.flagged is None or explainer.overall.rows is None:
        return []
    old, *later = map(explainer.as_built.using, explainer.models)
    news = [new for new in later if explainer.model in (old.model, new.model)]
    return [section for new in news for section in _between(old, new)]


def _between(old: Explainer, new: Explainer) -> list[Section]:
    gained, lost = new.newly_flagged(old.model), old.newly_flagged(new.model)
    names = {"old": old.card.label, "new": new.card.label}
    ways = {"gained": (gained, new, old), "lost": (lost, old, new)}
    texts = [_text(key, found[0], names, *models) for key, (found, *models) in ways.items()]
    summary = {
        "title": SWITCHES.text("title", **names),
        "findings": [*texts, *filter(None, [_exchange(gained[0], lost[0], names)])],
        "note": _basis(old, new, names),
    }
    listings = [
        {
            "title": SWITCHES.text(f"{key}_title", **names),
            "folded": True,
            "groups": [_card(key, own, names, *models) for own in found[1:]],
        }
        for key, (found, *models) in ways.items()
        if found[1:]
    ]
    return [summary, *listings]


def _basis(old: Explainer, new: Explainer, names: dict[str, str]) -> str:
    first, second = (threshold_text(own.overall.arrays) for own in (old, new))
    if first and second:
        return SWITCHES.text("thresholds", first=first, second=second, **names)
    if not (first or second):
        return ""
    model = names["old" if first else "new"]
    return SWITCHES.text("one_threshold", model=model, threshold=first or second)


def _card(
    key: str, switch: Switch, names: dict[str, str], flagging: Explainer, other: Explainer
) -> Section:
    title = describe(flagging.features, flagging.select(switch.evidence)[0])
    return {
        "title": title,
        "text": _text(key, switch, names, flagging, other),
        "bars": [],
        "action": SWITCHES.text("explore", group=title),
        "evidence": list(switch.evidence.items()),
    }


def _text(
    key: str, switch: Switch, names: dict[str, str], flagging: Explainer, other: Explainer
) -> str:
    about = flagging.about
    if switch.rows is None or switch.share is None:
        return SWITCHES.text(f"{key}_few", least=about.min_group, **names)
    size = SWITCHES.text("size" if switch.counted else "size_about", rows=switch.rows)
    whole = "in_group" if switch.evidence else "in_all"
    share = SWITCHES.text(whole, share=percent(switch.share), noun=about.noun)
    counted = SWITCHES.text(key, size=size, share=share, **names)
    if switch.observed is None:
        return counted
    value, low, high = switch.observed
    bars = _bars(flagging, other)
    side = (
        "unclear"
        if low <= max(bars) and high >= min(bars)
        else "above"
        if low > max(bars)
        else "below"
    )
    return paragraph(
        counted,
        SWITCHES.text("observed", share=percent(value), likely=likely_range((low, high))),
        SWITCHES.text(
            side,
            bar=percent(max(bars) if side == "above" else min(bars)),
            model=(flagging if side == "above" else other).card.label,
        ),
    )


def _bars(*models: Explainer) -> list[float]:
    """The rates from which a flag may be worth it. A threshold on a risk says that, but of models
    that are not calibrated, so may the true rate at the threshold."""
    stated, real = [], []
    for model in models:
        risk, at, points = model.card.risk, model.threshold, model.overall.arrays.calibration
        if not (risk and points) or at is None:
            stated.append(_EVEN)
            continue
        rate = float(np.interp(at, [p.score for p in points], [p.observed for p in points]))
        stated.append(at if risk.is_probability else rate)
        real.append((abs(rate - stated[-1]), rate))
    return [*stated, *(rate for _, rate in sorted(real)[:1])]


def _exchange(gained: Switch, lost: Switch, names: dict[str, str]) -> str:
    """Whatever a flag is worth, those who come in can be set against those who go."""
    if not (gained.observed and lost.observed):
        return ""
    (_, gained_low, gained_high), (_, lost_low, lost_high) = gained.observed, lost.observed
    if gained_low <= lost_high and lost_low <= gained_high:
        return SWITCHES.text("even_exchange")
    return SWITCHES.text("better" if gained_low > lost_high else "worse", **names)
