"""Answers in plain words, the same in the app, the report, a notebook and a terminal."""

from html import escape
from math import ceil, log10
from typing import TYPE_CHECKING, Any

import pandas as pd

from prospex._types import AVERAGE

if TYPE_CHECKING:
    from prospex._answers.answer import Answer
    from prospex._answers.scale import Estimate
    from prospex._explainer import Explainer

_MOST_CLICKS_SAID = 4


def percent(share: float) -> str:
    """A share as a whole percentage that never claims certainty it lacks."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def frequency(share: float) -> str:
    """A share as people say it: "about 4 in 10", "about 3 in 100"."""
    if share < 0.005:
        return "fewer than 1 in 100"
    if share >= 0.995:
        return "more than 99 in 100"
    tenths = round(share * 10)
    # Tenths serve only where they are close, or 14% and 6% would both read "1 in 10".
    if 0 < tenths < 10 and abs(share * 10 - tenths) <= min(0.25, 1.2 * min(share, 1 - share)):
        return f"about {tenths} in 10"
    return f"about {share * 100:.0f} in 100"


def amount(value: float, unit: str = "", digits: int = 3) -> str:
    """A mean, to a few significant digits."""
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.15g} {unit}".strip()


def next_to_none(min_group: int) -> str:
    """How many rows a rare state has. Only public data tells none from a few."""
    return "no" if min_group == 1 else "few or no"


def matching(answer: "Answer") -> str:
    """How many rows match, as far as that may be told."""
    about = answer.explainer.about
    if not answer.explainer.keeps_rows:
        return f"Matching {about.noun} are not counted in this explainer"
    sample = f", in a sample of {about.rows:,}" if about.source_rows > about.rows else ""
    if about.min_group == 1:
        return f"An estimate; {answer.rows or 0:,} of the {about.noun} match{sample}"
    if answer.rows is None:
        return f"Based on fewer than {about.min_group} cases{sample}"
    return f"Based on about {answer.rows:,} {about.noun}{sample}"


class Gauge:
    """The one number that stands for an outcome: a state's share, or a numeric outcome's mean."""

    def __init__(self, explainer: "Explainer", focus: int | None = None) -> None:
        about, amounts = explainer.about, explainer.card.amounts
        self.focus = about.focus if focus is None else focus
        self.is_mean, self.unit = self.focus == AVERAGE, about.outcome.unit
        self.name = "average" if self.is_mean else about.outcome.states[self.focus]
        ends = amounts.means if amounts and self.is_mean else [0.0, 1.0]
        self.lowest, self.span = min(ends), max(ends) - min(ends) or 1.0

    def read(self, estimate: "Estimate") -> Any:
        """The number for one group, or an array for several."""
        return estimate.mean if self.is_mean else estimate.shares.T[self.focus]

    def contributions(self, answer: "Answer") -> dict[str, str]:
        """What each click adds, given the others."""
        now = self.read(answer.reading.estimate)
        return {name: self.change(now - self.read(e)) for name, e in answer.without_each.items()}

    def text(self, value: float, unit: str = "") -> str:
        """A value, short enough for a label, yet fine enough to show how it varies."""
        if not self.is_mean:
            return percent(value)
        digits = ceil(log10(abs(value) / self.span)) + 2 if value else 0
        return amount(value, unit, max(digits, 3))

    def change(self, difference: float) -> str:
        """A difference with its sign, in points or in the outcome's unit; "0" if it is slight."""
        if abs(difference) < 0.005 * self.span:
            return "0"
        size = f"{abs(difference) * 100:.0f}"
        if self.is_mean:
            size = amount(round(abs(difference), ceil(-log10(0.01 * self.span))), digits=2)
        return ("+" if difference > 0 else "−") + size

    @property
    def change_unit(self) -> str:
        """What `change` counts."""
        return self.unit if self.is_mean else "points"


def sentence(answer: "Answer", focus: int | None = None) -> str:
    """The answer in one sentence, against the answer for everyone."""
    explainer, selection = answer.explainer, answer.reading.selection
    noun, gauge = explainer.about.noun, Gauge(explainer, focus)
    now, usual = (gauge.read(a.reading.estimate) for a in (answer, explainer.overall))
    if gauge.is_mean:
        said, overall = f"{gauge.text(now, gauge.unit)} on average", gauge.text(usual, gauge.unit)
    else:
        said, overall = f"“{gauge.name}” for {frequency(now)}", frequency(usual)
    if not selection:
        return f"Across all {noun}, the model predicts {said}."
    group = f"with {explainer.describe(selection)}"
    if len(selection) > _MOST_CLICKS_SAID:
        group = f"who fit all {len(selection)} choices"
    return f"Among {noun} {group}, the model predicts {said}; overall, {overall}."


def case_by_case(answer: "Answer", focus: int) -> str:
    """Whether the model and the truth mean the same cases, which equal shares do not show."""
    if focus == AVERAGE:
        return ""
    state = answer.explainer.about.outcome.states[focus]
    caught, right = answer.hits(state)
    said = []
    if caught is not None:
        said += [f"Where “{state}” was true, the model said so {percent(caught)} of the time."]
    if right is not None:
        said += [f"Where it said “{state}”, that was true {percent(right)} of the time."]
    return " ".join(said)


def _percentages(answer: "Answer") -> pd.DataFrame:
    table = answer.table().map(percent).rename_axis(None)
    if answer.expected_interval:
        means = answer.expected, *answer.expected_interval, answer.expected_truth
        gauge = Gauge(answer.explainer, AVERAGE)
        table.loc["average"] = [gauge.text(mean) for mean in means if mean is not None]
    return table


def answer_text(answer: "Answer") -> str:
    """An answer for a terminal."""
    lines = [sentence(answer), "", _percentages(answer).to_string(), "", f"{matching(answer)}."]
    return "\n".join(lines + [f"Note: {warning}" for warning in answer.warnings])


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def answer_html(answer: "Answer") -> str:
    """An answer for a notebook."""
    table = _percentages(answer).to_html(escape=True)
    after = _paragraphs(f"{matching(answer)}.", *answer.warnings)
    return f"<div>{_paragraphs(sentence(answer))}{table}{after}</div>"


def explainer_html(explainer: "Explainer") -> str:
    """An explainer for a notebook."""
    about = explainer.about
    features = pd.DataFrame(
        {
            "importance": explainer.importance.round(3),
            "states": {name: " | ".join(v.states) for name, v in explainer.features.items()},
        }
    ).sort_values("importance", ascending=False)
    aside = [f"{name} is set aside: {reason}." for name, reason in about.set_aside.items()]
    with pd.option_context("display.max_colwidth", 200):
        table = features.to_html(escape=True, max_rows=20)
    return (
        f"<div><h3>{escape(about.title)}</h3>{_paragraphs(sentence(explainer.overall))}{table}"
        f"{_paragraphs(*about.notes, *aside)}<p>Call <code>.show()</code> to explore it.</p></div>"
    )
