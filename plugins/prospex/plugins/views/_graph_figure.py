"""A graph drawn with HoloViews. A click on a node's strip selects that value."""

from itertools import pairwise
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
from bokeh.core.properties import field
from bokeh.models import CustomJSTransform, HoverTool

from prospex import OUTCOME
from prospex.plugins.views._charts import Chart, kept_chart
from prospex.plugins.views._graph_layout import WIDTH, Box, with_head
from prospex.plugins.views._graphs import Diagram
from prospex.ui.messages import isolated, on_canvas, plain

_INK, _TIE = "#1b2733", "#53616e"  # a canvas cannot read the style sheet
_PAD, _STRIP_HEIGHT = 8, 16  # pixels
ROOM = 148  # pixels for a title or a caption
# Only the browser knows how wide a text is, so it shrinks one that would leave its room.
_FITTING_FONT_SIZES = """
const context = document.createElement("canvas").getContext("2d");
context.font = `${weight} 12px helvetica`;
return Array.from(xs, (text) => {
  const widest = Math.max(...text.split("\\n").map((line) => context.measureText(line).width));
  return `${12 * Math.min(1, room / widest)}px`;
});
"""
_SIDES = ["left", "top", "right", "bottom"]
_PLAIN: dict[str, Any] = {"default_tools": [], "backend": "bokeh"}


class Piece(NamedTuple):
    """One state's part of a strip."""

    width: float
    shade: float
    tip: str


class Node(NamedTuple):
    """What a box shows now. A hidden node has no pieces."""

    label: str
    colour: str
    caption: str
    pieces: list[Piece]
    is_dashed: bool = False


def _is_row(box: Box) -> bool:
    return box.right - box.left > 2 * ROOM


def _in_two_lines(label: str) -> str:
    lines = wrap(plain(label), 25, max_lines=2, placeholder="…")
    return "\n".join(on_canvas(isolated(line)) for line in lines)


def strip_of(box: Box) -> Box:
    """Between a row's title and caption, or under the title of a box at the side."""
    if _is_row(box):
        inset, top = ROOM + 1.5 * _PAD, box.middle - _STRIP_HEIGHT / 2
    else:
        inset, top = _PAD, box.middle - 2
    return Box(box.left + inset, top, box.right - inset, top + _STRIP_HEIGHT)


Rows = tuple[tuple[Any, ...], ...]


class Figure:
    """The `chart` is the same whatever is selected. The page fills in its `layers`."""

    def __init__(self, diagram: Diagram, nodes: dict[str, Node]) -> None:
        self._diagram, self._nodes, self._boxes = diagram, nodes, diagram.layout.boxes
        self._parts: dict[tuple[str, int], Box] = {}
        for name, box in self._boxes.items():
            strip = strip_of(box)
            shares = np.cumsum([0, *(piece.width for piece in nodes[name].pieces)])
            edges = (strip.left + (strip.right - strip.left) * shares).round(2).tolist()
            for state, (left, right) in enumerate(pairwise(edges)):
                self._parts[name, state] = Box(left, strip.top, right, strip.bottom)

    def value_at(self, x: float, y: float) -> tuple[str, int] | None:
        """The node and the state whose part of a strip is there."""
        for value, part in self._parts.items():
            if part.left <= x < part.right and part.top - _PAD <= y <= part.bottom + _PAD:
                return value
        return None

    def layers(self) -> dict[str, dict[str, list[Any]]]:
        """The columns of the strips and of the captions, as HoloViews names them."""
        nodes, boxes = self._nodes, self._boxes.values()
        pieces = [nodes[name].pieces[state] for name, state in self._parts]
        sides = {side: [getattr(part, side) for part in self._parts.values()] for side in _SIDES}
        return {
            "strips": sides
            | {
                "fill_color": [nodes[name].colour for name, _ in self._parts],
                "fill_alpha": [piece.shade for piece in pieces],
                "text": [on_canvas(piece.tip) for piece in pieces],
            },
            "captions": {
                "x": [box.right - _PAD - ROOM for box in boxes],
                "y": [box.middle + (1 if _is_row(box) else 28) for box in boxes],
                "text": [on_canvas(nodes[name].caption) for name in self._boxes],
            },
        }

    def chart(self) -> Chart:
        """The links, the frames and the titles."""
        diagram, nodes, shafts, heads = self._diagram, self._nodes, [], []
        for link, strength in (diagram.ties | diagram.arrows).items():
            line, colour = diagram.layout.lines[link], _TIE
            width = 0.8 + (5 if OUTCOME in link else 3.5) * strength
            if link in diagram.arrows:
                colour = nodes[link[0]].colour
                line, head = with_head(line, width)
                heads.append((*map(tuple, head.T.tolist()), 0, colour))
            shafts.append((*map(tuple, line.T.tolist()), width, colour))
        frames = tuple(
            (*box, nodes[name].colour, 3 if name == OUTCOME else 1.2, nodes[name].is_dashed)
            for name, box in self._boxes.items()
        )
        titles = tuple(
            (
                box.left + _PAD,
                box.middle + (1 if _is_row(box) else -20),
                _in_two_lines(nodes[n].label),
            )
            for n, box in self._boxes.items()
        )
        return _chart(tuple(shafts), tuple(heads), frames, titles, diagram.layout.height)


@kept_chart
def _chart(shafts: Rows, heads: Rows, frames: Rows, titles: Rows, height: int) -> Any:
    import holoviews as hv

    def paths(rows: Rows) -> list[dict[str, Any]]:
        return [{"x": [*x], "y": [*y], "width": own, "colour": ink} for x, y, own, ink in rows]

    def framed(is_dashed: bool) -> Any:
        rows = [frame[:-1] for frame in frames if frame[-1] == is_dashed]
        return hv.Rectangles(rows, _SIDES, ["colour", "weight"]).opts(
            fill_color="white",
            line_color="colour",
            line_width="weight",
            line_dash="dashed" if is_dashed else "solid",
            **_PLAIN,
        )

    def labels(rows: Rows, weight: str, **options: Any) -> Any:
        sizes = CustomJSTransform(args={"weight": weight, "room": ROOM}, v_func=_FITTING_FONT_SIZES)
        return hv.Labels([*rows], vdims=["text"]).opts(
            text_align="left",
            text_font_size=field("text", sizes),
            text_font_style=weight,
            text_color=_INK,
            **options,
            **_PLAIN,
        )

    def named(name: str) -> list[Any]:
        return [lambda plot, _: plot.handles["source"].update(name=name)]

    # Until the page fills the strips in. HoloViews would take a column that is even for a constant.
    blanks = [(0, 0, 0, 0, _INK, 0.0, ""), (0, 0, 0, 0, _TIE, 1.0, "")]
    layers = [
        hv.Contours(paths(shafts), vdims=["width", "colour"]).opts(
            color="colour", line_width="width", **_PLAIN
        ),
        hv.Polygons(paths(heads), vdims=["width", "colour"]).opts(
            color="colour", line_color=None, **_PLAIN
        ),
        framed(False),
        framed(True),
        labels(titles, "bold"),
        hv.Rectangles(blanks, _SIDES, ["colour", "shade", "text"]).opts(
            fill_color="colour",
            fill_alpha="shade",
            line_color="white",
            tools=[HoverTool(tooltips="@text")],
            hooks=named("strips"),
            **_PLAIN,
        ),
        labels(((0, 0, ""),), "normal", hooks=named("captions")),
    ]
    # HoloViews cannot map the colours of a layer that is empty.
    return hv.Overlay([layer for layer in layers if len(layer)]).opts(
        frame_width=WIDTH,
        frame_height=height,
        xlim=(0, WIDTH),
        ylim=(0, height),
        invert_yaxis=True,
        xaxis=None,
        yaxis=None,
        toolbar=None,
        show_frame=False,
        show_legend=False,
        border=0,
        backend_opts={"plot.output_backend": "canvas"},
        **_PLAIN,
    )
