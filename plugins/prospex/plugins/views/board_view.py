"""The feature board: a card for each feature, and a bar that can be clicked for each value."""

from typing import Any

from prospex import Explainer, ProspexError, Variable, Visit
from prospex.plugins.views._changes import Changes
from prospex.plugins.views._component import FeatureBoard
from prospex.plugins.views._search import search, words_of
from prospex.plugins.views._themes import by_importance, theme_colours, theme_title
from prospex.ui.messages import (
    BOARD,
    OutcomeMetric,
    describe,
    error_text,
    is_nobody,
    level_label,
    percent,
    read_value,
    series,
    standing_out,
    state_label,
    who,
)

_MOST_MEMBERS = 60  # of a pooled state, in its tooltip
_SPAN_STATES = 4  # with fewer, one "or" makes any span
_BEST_QUESTIONS = 3  # they share one line above the cards


def render(visit: Visit) -> FeatureBoard:
    """The view for one visitor."""
    board, explainer = _BoardState(visit), visit.explainer
    words = {name: _words(explainer, feature) for name, feature in explainer.features.items()}
    visit.add_to_downloads(board.changes.sections, "board")
    actions: dict[str, Any] = {
        "choose": visit.choose,
        "toggle": visit.toggle,
        "span": visit.choose_span,
        "exclude": visit.exclude,
        "type": board.type_in,
        "search": lambda text: {"query": text, "found": search(str(text), words)},
        "mode": visit.ask_what_if,
        "change": board.changes.toggle,
        "unchange": visit.drop_change,
    }
    return FeatureBoard(visit, board.state, actions, _fixed(visit.explainer))


def _words(explainer: Explainer, feature: Variable) -> list[str]:
    """All that a card can be found by."""
    states = (state_label(feature, state) for state in range(len(feature.states)))
    theme = theme_title(explainer, feature.theme) if feature.theme else ""
    return words_of(feature.label, feature.name, theme, *feature.synonyms, *states, *feature.levels)


def _fixed(explainer: Explainer) -> dict[str, Any]:
    features = [explainer.features[name] for name in by_importance(explainer)]
    return {
        "words": BOARD.labels(),
        "widestShares": [percent(share) for share in (0.001, 0.999, 1.0)],
        "themes": [
            {
                "title": theme_title(explainer, theme),
                "colour": colour,
                "cards": [_card(explainer, f) for f in features if f.theme == theme],
            }
            for theme, colour in theme_colours(explainer).items()
        ],
    }


def _card(explainer: Explainer, feature: Variable) -> dict[str, Any]:
    span = explainer.slices[feature.name]
    # Only public data tells no rows from a few.
    rare = BOARD.text("absent" if explainer.about.min_group == 1 else "rare")

    def value(state: int, overall: float) -> dict[str, Any]:
        label = state_label(feature, state)
        notes = state_label(feature, state, as_range=True), rare if state in feature.rare else ""
        members = [level_label(feature, level) for level in feature.members(state)]
        tip = "members_of_everyone" if len(members) > 2 else "of_everyone"
        return {
            "label": label,
            "notes": [note for note in notes if note],
            "overall": round(overall, 4),
            "tip": BOARD.text(
                tip,
                share=percent(overall),
                members=series(members[:_MOST_MEMBERS]) + "…" * (len(members) > _MOST_MEMBERS),
            ),
            "exclude": BOARD.text("exclude_label", state=label),
            "add": BOARD.text("add_label", state=label),
            "drop": BOARD.text("drop_label", state=label),
            "ifChanged": BOARD.text("if_state", state=label),
        }

    typed = feature.span and {
        "hint": BOARD.text("type_date" if feature.kind == "date" else "type_number"),
        "label": BOARD.text(
            "date_label" if feature.kind == "date" else "number_label", feature=feature.label
        ),
        "changeLabel": BOARD.text(
            "change_date" if feature.kind == "date" else "change_number", feature=feature.label
        ),
    }
    shares = explainer.overall.arrays.bars[span].tolist()
    return {
        "name": feature.name,
        "label": feature.label,
        "unit": feature.unit,
        "typed": typed,
        "start": span.start,
        "ordered": [*feature.ordered_states] if len(feature.ordered_states) >= _SPAN_STATES else [],
        "ends": [BOARD.text(key, feature=feature.label) for key in ("from_label", "to_label")],
        "states": [value(state, share) for state, share in enumerate(shares)],
    }


class _BoardState:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.changes = visit, Changes(visit)
        self._fault: tuple[str, str] | None = None

    def type_in(self, feature: str, text: str) -> dict[str, str]:
        variable, error = self.visit.explainer.features[feature], ""
        try:
            text = read_value(variable, str(text))
        except ProspexError as doubt:
            return self._refuse(feature, error_text(doubt))
        try:
            variable.state_of(text)
        except ProspexError:
            error = BOARD.text("bad_date" if variable.kind == "date" else "bad_number")
        else:
            if self.visit.is_changing:
                error = self.changes.type_in(variable, text)
            else:
                self.visit.set(feature, text)
        return self._refuse(feature, error) if error else {"taken": feature}

    def _refuse(self, feature: str, error: str) -> dict[str, str]:
        self._fault = feature, error
        self.visit.tell("")
        return {}

    def state(self) -> dict[str, Any]:
        fault, self._fault = self._fault, None  # it lasts until the next change
        asked = self.changes.state() if self.visit.is_changing else self._cases()
        return asked | {"changing": self.visit.is_changing, "fault": fault}

    def _cases(self) -> dict[str, Any]:
        arrays = self.visit.answer.arrays
        bars = 0 * arrays.bars if is_nobody(arrays) else arrays.bars
        return {
            "bars": bars.round(3).tolist(),
            "texts": [percent(share) for share in bars.tolist()],
            "selected": list(self.visit.selection.items()),
            "negated": sorted(self.visit.scene.choices.negated),
            "unseen": [(name, self._unseen(name)) for name in arrays.card.unused],
            "numbers": [
                (name, describe(arrays.features, {name: arrays.selection[name]}, arrays.values))
                for name in arrays.values
            ],
            **(self._backward() if arrays.is_backward else self._among(self.visit.metric)),
        }

    def _unseen(self, name: str) -> str:
        key = "unseen" if name in self.visit.explainer.card.unsent else "unused"
        return BOARD.text(f"{key}_chosen" if name in self.visit.selection else key)

    def _among(self, metric: OutcomeMetric) -> dict[str, Any]:
        arrays = self.visit.answer.arrays
        now, previews = metric.read(arrays.estimate), metric.read(arrays.previews)
        best = metric.next_questions(arrays)[:_BEST_QUESTIONS]
        # A value that none of the cases has leads to nobody, unless it replaces its card's choice.
        leads = arrays.bars > 0
        for name in arrays.selection:
            leads[arrays.slices[name]] = True
        moves = zip(metric.moves(now, previews.tolist()), leads.tolist(), strict=True)
        # It is said before any click too, or the cards would shift under the pointer.
        caveat = [] if arrays.keeps_rows else [BOARD.text("may_be_estimated")]
        return {
            "legend": " ".join([metric.phrase("legend"), *caveat]),
            "moves": [move if is_shown else "" for move, is_shown in moves],
            "best": best,
            "bestTitle": BOARD.text("most_useful" if best else "none_useful"),
            "badge": BOARD.text("ask_next"),
        }

    def _backward(self) -> dict[str, Any]:
        """The outcome is given, so no click moves it. What counts is how these cases differ."""
        arrays = self.visit.answer.arrays
        if is_nobody(arrays):
            return {"legend": BOARD.text("who_nobody", who=who(arrays))}
        best = standing_out(arrays)
        legend = [BOARD.text("who_legend", who=who(arrays))]
        if not (arrays.keeps_rows and arrays.counted):
            legend.append(BOARD.text("who_estimated"))
        return {
            "legend": " ".join(legend),
            "best": best,
            "bestTitle": BOARD.text("most_apart" if best else "none_apart"),
            "badge": BOARD.text("stands_out"),
        }
