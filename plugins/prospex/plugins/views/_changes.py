"""The board's other question: each change on its own, and those that are tried together."""

from typing import Any, NamedTuple

from prospex import ProspexError, Variable, Visit, WhatIf
from prospex.plugins.views._sections import Cell, Section, paragraph
from prospex.plugins.views.threads import giving_way
from prospex.ui.messages import (
    BOARD,
    CHOICES,
    OutcomeMetric,
    change_text,
    error_text,
    figure_text,
    likely_range,
    state_label,
)


class Tried(NamedTuple):
    """A metric before and after some changes."""

    before: float
    after: float
    interval: tuple[float, float]
    is_clear: bool


def tried(visit: Visit, metric: OutcomeMetric, change: dict[str, Any]) -> Tried:
    """What some changes do together to the cases in view."""
    what_if = visit.explainer.joint_change(visit.answer, change)
    ((label, after),) = what_if.changed.items()
    return Tried(
        metric.read(what_if.unchanged),
        metric.read(after),
        metric.changed_interval(what_if, label),
        what_if.is_clear(label, metric.focus, metric.is_risk),
    )


class Changes:
    """The changes that one visitor is trying. They never alter the selection."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        # Each single change, kept while only the changes being tried differ.
        self._singles: tuple[object, dict[str, Any]] = None, {}

    def toggle(self, name: str, state: int) -> None:
        """Try a value in place of any other of its feature, or stop trying it."""
        label = self._visit.explainer.features[name].states[state]
        if self._visit.changes.get(name) == [label]:
            self._visit.drop_change(name)
        else:
            self._visit.try_change(name, label)

    def type_in(self, feature: Variable, text: str) -> str:
        """Try a typed number, or say why it cannot be."""
        try:
            self._visit.try_change(feature.name, text)
        except ProspexError as error:
            return error_text(error)
        return ""

    def state(self) -> dict[str, Any]:
        """What the board draws."""
        visit, metric = self._visit, self._visit.metric
        key = visit.answer, metric.focus, metric.is_risk
        if self._singles[0] != key:
            self._singles = key, _singles(visit, metric)
        changes, chips = visit.scene.changes, []
        for name, value in visit.changes.items():
            text = change_text(visit.answer.arrays, {name: value})
            remove = BOARD.text("remove_change", change=text)
            pressed = None if name in changes.values else changes.selection[name][0]
            chips.append({"name": name, "text": text, "remove": remove, "pressed": pressed})
        return self._singles[1] | {"chips": chips, "joint": self._joint(metric)}

    def sections(self) -> list[Section]:
        """The same for a download."""
        if not self._visit.is_changing:
            return []
        state, rows, notes = self.state(), list[Any](), []
        for name, card in state["cards"]:
            feature = self._visit.explainer.features[name]
            if "note" in card:
                notes.append((feature.label, [card["note"]]))
                continue
            for at, own in enumerate(card["values"]):
                label = CHOICES.text("chip", feature=feature.label, states=state_label(feature, at))
                rows += [[label, own["figure"], (own["move"], "")]] if own else []
        header = [BOARD.text("change"), self._visit.metric.phrase("row"), BOARD.text("effect")]
        joint = [state["joint"]] if self._visit.changes and state["cards"] else []
        table = rows and [header, *rows]
        title, text = BOARD.text("changed"), [*joint, state["legend"]]
        return [{"title": title, "text": text, "subjects": notes, "table": table}]

    def _joint(self, metric: OutcomeMetric) -> str:
        if not (changes := self._visit.changes):
            return BOARD.text("no_changes")
        try:
            before, after, interval, is_clear = tried(self._visit, metric, changes)
        except ProspexError as error:
            return error_text(error)
        text = metric.phrase(
            "joint",
            changes=change_text(self._visit.answer.arrays, changes),
            before=figure_text(metric, before),
            after=figure_text(metric, after),
            likely=likely_range(interval, metric.text),
        )
        return text if is_clear or before == after else f"{text} {BOARD.text('joint_unclear')}"


@giving_way()
def _singles(visit: Visit, metric: OutcomeMetric) -> dict[str, Any]:
    explainer, what_ifs, notes = visit.explainer, {}, {}
    for name in explainer.features:
        try:
            what_ifs[name] = explainer.changes(visit.answer, name)
        except ProspexError as error:
            notes[name] = error_text(error)
    if not what_ifs:
        return {"cards": [], "legend": next(iter(notes.values()))}
    before = metric.read(visit.answer.arrays.estimate)
    afters = {n: [metric.read(e) for e in own.changed.values()] for n, own in what_ifs.items()}
    highest = max(before, *(after for own in afters.values() for after in own))  # one scale for all
    # An unused feature may still move an input that is worked out from it.
    for name in explainer.card.unused:
        if set(afters.get(name, [])) == {before}:
            notes[name] = BOARD.text("ignored")
    cards = [
        (
            name,
            _unmoved(own, notes[name])
            if name in notes
            else _card(own, what_ifs[name], metric, highest),
        )
        for name, own in explainer.features.items()
    ]
    legend = [
        BOARD.text("estimated", noun=explainer.about.noun),
        metric.phrase("what_if_legend", value=figure_text(metric, before)),
        metric.phrase("what_if_arrows"),
        BOARD.text("unclear_key"),
        BOARD.text("not_life"),
    ]
    return {"cards": cards, "legend": paragraph(*legend)}


def _unmoved(feature: Variable, note: str) -> dict[str, Any]:
    """Its values can still be tried, as tied columns can be changed together."""
    states = range(len(feature.states))
    return {"note": note, "values": [None if s in feature.rare else {} for s in states]}


def _card(
    feature: Variable, what_if: WhatIf, metric: OutcomeMetric, highest: float
) -> dict[str, Any]:
    before = metric.read(what_if.unchanged)
    after = {state: metric.read(outcome) for state, outcome in what_if.changed.items()}
    _, tick, *lengths = metric.lengths([highest, before, *after.values()])

    def move(state: str) -> str:
        if after[state] == before or what_if.is_clear(state, metric.focus, metric.is_risk):
            return metric.moves(before, [after[state]])[0]
        return BOARD.text("unclear")

    values = {
        state: {
            "bar": length,
            "figure": Cell((value, *metric.changed_interval(what_if, state)), metric.text),
            "move": move(state),
        }
        for (state, value), length in zip(after.items(), lengths, strict=True)
    }
    return {"before": tick, "values": [values.get(state) for state in feature.states]}
