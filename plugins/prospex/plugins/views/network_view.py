"""What the model leans on and how the features are tied, or else the fitted network."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from prospex import OUTCOME, Variable, Visit
from prospex.plugin import Arc, Floats
from prospex.plugins.views._component import Graph
from prospex.plugins.views._graph_figure import Figure, Node, Piece
from prospex.plugins.views._graph_layout import WIDTH
from prospex.plugins.views._graphs import arc_strengths, fitted_diagram, is_hidden, reliance_diagram
from prospex.plugins.views._sections import Section
from prospex.plugins.views._themes import by_importance, theme_colours, theme_title
from prospex.ui.messages import (
    NETWORK,
    describe_states,
    is_nobody,
    number,
    percent,
    shortened,
    state_label,
)

_INK, _HIDDEN = "#1b2733", "#7b8794"  # a canvas cannot read the style sheet's colours
_WEAKEST = 0.1  # a weaker tie changes the other feature's bars by only a few points
_TABLE_LINES = 200  # a hundred features can have thousands of ties


def render(visit: Visit) -> Graph:
    """The view for one visitor."""
    tab, explainer = _Tab(visit), visit.explainer
    visit.add_to_downloads(tab.sections, "network")
    features = [explainer.features[name] for name in by_importance(explainer)]
    fixed = {
        "words": NETWORK.labels(),
        "themes": [
            (theme_title(explainer, t), c) for t, c in theme_colours(explainer).items() if t
        ],
        "features": [{"name": f.name, "label": f.label, "states": _states(f)} for f in features],
    }
    actions: dict[str, Any] = {
        "choose": tab.choose,
        "show": tab.switch,
        "plot": tab.plot,
        "tap": tab.tap,
    }
    return Graph(visit, tab.state, actions, fixed)


def prepare(visit: Visit) -> Iterator[object]:
    """Work out, step by step, what all who open this tab will share."""
    tab = _Tab(visit)
    yield (state := tab.state())
    yield tab.plot(state["plan"])


def _states(variable: Variable) -> tuple[str, ...]:
    return tuple(state_label(variable, state) for state in range(len(variable.states)))


def _is_strength(value: float) -> bool:
    return 0 <= value <= 1


class _Tab:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self._is_fitted = visit.control("network.fitted", False)
        self._least = {  # the fitted network starts whole
            False: visit.control("network.ties", _WEAKEST, _is_strength),
            True: visit.control("network.arrows", 0.0, _is_strength),
        }
        self._planned: object = None
        self._plans = 0

    @property
    def _fitted(self) -> bool:
        return self._is_fitted.value

    @property
    def _weakest(self) -> float:
        return self._least[self._fitted].value

    def choose(self, name: str, state: int) -> None:
        if name == OUTCOME:
            self.visit.show_who({OUTCOME: (state,)})
        else:
            self.visit.choose(name, state)

    def tap(self, plan: int, x: float, y: float) -> None:
        if plan == self._plans and (value := self._figure.value_at(x, y)):
            self.choose(*value)

    def plot(self, plan: int) -> dict[str, Any]:
        """The chart, unless another diagram has replaced it meanwhile."""
        return {"key": [plan], "chart": self._figure.chart() if plan == self._plans else None}

    def switch(self, fitted: bool, weakest: float) -> None:
        if fitted != self._fitted:
            self._is_fitted.set(fitted)
        else:
            self._least[self._fitted].set(weakest)

    def _plan(self) -> None:
        plan = self.visit.explainer.model, self._fitted, self._weakest
        if self._planned != plan:
            self._planned, self._colours = plan, theme_colours(self.visit.explainer)
            self._plans += 1
            self._words = self._plan_fitted() if self._fitted else self._plan_reliance()

    def sections(self) -> list[Section]:
        self._plan()
        tables = [
            {
                "title": title,
                "table": [
                    header,
                    *([first, (second, ""), (size, "")] for first, second, size in lines),
                ],
                "note": cut,
            }
            for title, header, lines, cut in self._words["tables"]
            if lines
        ]
        return [{key: self._words[key] for key in ("title", "cautions")}, *tables]

    def state(self) -> dict[str, Any]:
        self._plan()
        nodes = {name: self._node(name) for name in self._diagram.layout.boxes}
        self._figure = Figure(self._diagram, nodes)
        return {
            "plan": self._plans,
            "size": (WIDTH, self._diagram.layout.height),
            "layers": self._figure.layers(),
            "fitted": self._fitted,
            "weakest": self._weakest,
            "rows": [self._row(name, nodes[name]) for name in self._listed()],
            **self._words,
        }

    def _plan_reliance(self) -> dict[str, Any]:
        explainer = self.visit.explainer
        self._diagram = diagram = reliance_diagram(explainer, self._weakest)
        (leans, is_inferred, near_copies), ties = explainer.reliance, explainer.dependences
        cautions = [NETWORK.text("inferred")] if is_inferred else []
        cautions += [
            NETWORK.text("near_copy", first=self._label(first), second=self._label(second))
            for first, second in near_copies
            if first in diagram.layout.boxes
        ]
        if not leans:
            cautions.append(NETWORK.text("nothing_inferred" if is_inferred else "nothing_moves"))
        folded = {
            "weaker_folded": len(leans) - len(diagram.arrows),
            "others_folded": len(
                explainer.features.keys() - leans.keys() - {*diagram.layout.boxes}
            ),
            "ties_folded": len(ties) - len(diagram.ties),
        }
        arrows = {(name, OUTCOME): strength for name, strength in leans.items()}
        return {
            "title": NETWORK.text("seems_title" if is_inferred else "title"),
            "text": [NETWORK.text("introduction")],
            "cautions": cautions,
            "folded": [NETWORK.text(key, count=count) for key, count in folded.items() if count],
            "tables": [
                self._table("arrows_table", ("parent", "child", "relative_strength"), arrows),
                self._table("ties_table", ("feature", "partner", "strength"), ties),
            ],
        }

    def _plan_fitted(self) -> dict[str, Any]:
        explainer = self.visit.explainer
        arcs = arc_strengths(explainer)
        self._diagram = diagram = fitted_diagram(explainer, arcs, self._weakest)
        has_hidden = any(is_hidden(name, explainer) for name in diagram.layout.boxes)
        folded = {
            "features_folded": len(explainer.features.keys() - diagram.layout.boxes.keys()),
            "arrows_folded": len(arcs) - len(diagram.arrows),
        }
        return {
            "title": NETWORK.text("fitted_title"),
            "text": [
                NETWORK.text("fitted_introduction"),
                *[NETWORK.text("hidden_note")] * has_hidden,
            ],
            "cautions": [],
            "folded": [NETWORK.text(key, count=count) for key, count in folded.items() if count],
            "tables": [self._table("arrows_table", ("parent", "child", "strength"), arcs)],
        }

    def _table(self, title: str, headers: tuple[str, ...], links: dict[Arc, float]) -> list[Any]:
        lines = [
            (self._label(first), self._label(second), number(strength, ".2f"))
            for (first, second), strength in list(links.items())[:_TABLE_LINES]
        ]
        cut = NETWORK.text("table_cut", count=len(lines)) if len(lines) < len(links) else ""
        return [NETWORK.text(title), [NETWORK.text(key) for key in headers], lines, cut]

    def _listed(self) -> list[str]:
        """A phone's list has no arcs to keep apart, so it is in order of strength."""
        boxes, leans = self._diagram.layout.boxes, self.visit.explainer.reliance.strengths
        return [name for name in dict.fromkeys([*leans, *boxes]) if name in boxes]

    def _row(self, name: str, node: Node) -> dict[str, Any]:
        """A node for a phone's list, with its links in words."""
        diagram = self._diagram
        lean = None if self._fitted else diagram.arrows.get((name, OUTCOME))
        if self._fitted:
            key, others = "arrows_from", [a for a, b in diagram.arrows if b == name]
        else:
            key, others = (
                "tied_to",
                [pair[pair[0] == name] for pair in diagram.ties if name in pair],
            )
        links = NETWORK.text("separator").join(map(self._label, others))
        note = NETWORK.text("no_arrow") if node.is_dashed else ""
        return {
            "node": node,
            "name": name,
            "values": self._values(name) if node.pieces else [],
            "lean": lean,
            "note": NETWORK.text("lean", share=percent(lean)) if lean else note,
            "links": NETWORK.text(key, features=links) if links else "",
        }

    def _values(self, name: str) -> list[tuple[str, float, str, bool]]:
        """Each state's label, its share, that as text, and whether it is chosen."""
        labels, shares = _states(self.visit.explainer.variables[name]), self._distribution(name)
        chosen = self.visit.selection.get(name, ())
        return [
            (labels[state], round(share, 3), percent(share), state in chosen)
            for state, share in enumerate(shares.tolist())
        ]

    def _label(self, name: str) -> str:
        explainer = self.visit.explainer
        if not is_hidden(name, explainer):
            return NETWORK.text("prediction") if name == OUTCOME else explainer.features[name].label
        label = name.lstrip("@").capitalize()
        return NETWORK.text("latent_class") if label == "Kind of case" else label

    def _node(self, name: str) -> Node:
        explainer, label = self.visit.explainer, self._label(name)
        if is_hidden(name, explainer):
            return Node(label, _HIDDEN, NETWORK.text("hidden_caption"), [])
        variable, chosen = explainer.variables[name], self.visit.selection.get(name)
        states, shares = _states(variable), self._distribution(name)
        is_followed = name == OUTCOME and explainer.card.risk is not None
        named, pieces = self.visit.focus if is_followed else int(shares.argmax()), []
        for state, share in enumerate(shares.tolist()):
            strong = state in chosen if chosen else state == named
            tip = NETWORK.text(
                "state_tip", feature=label, state=states[state], share=percent(share)
            )
            # Every value keeps a sliver, so that it can still be clicked.
            width = round(0.75 * share + 0.25 / len(shares), 4)
            pieces.append(Piece(width, (1.0 if chosen else 0.65) if strong else 0.28, tip))
        caption = NETWORK.text(
            "likeliest", state=shortened(states[named], 21), share=percent(shares[named])
        )
        if chosen:
            caption = "✓ " + shortened(describe_states(variable, chosen), 24)
        elif is_followed:
            metric = self.visit.metric
            figure = metric.text(shares[metric.focus])
            caption = NETWORK.text("followed", figure=figure, caption=metric.phrase("caption"))
            caption = shortened(caption, 30)
        if name == OUTCOME:
            return Node(label, _INK, caption, pieces)
        is_unused = not self._fitted and name not in explainer.reliance.strengths
        return Node(label, self._colours[variable.theme], caption, pieces, is_unused)

    def _distribution(self, name: str) -> Floats:
        arrays = self.visit.answer.arrays
        if is_nobody(arrays):  # their figures would be rounding errors
            return np.zeros(len(arrays.variables[name].states))
        if name != OUTCOME:
            return arrays.bars[self.visit.explainer.slices[name]]
        risk: Floats | None = arrays.estimate.risk
        return risk if risk is not None and self.visit.follows_risk else arrays.outcome
