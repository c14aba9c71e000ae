"""A feature's two curves, drawn with HoloViews."""

from itertools import pairwise
from typing import Any

from bokeh.models import FixedTicker

from prospex import Driver, Variable
from prospex.plugins.views._charts import Chart, kept_chart
from prospex.ui.messages import on_canvas, shortened, state_label

# A canvas cannot read the style sheet. The markers differ too, for those who cannot tell colours.
_AMONG, _CHANGED, _INK = "#b4560f", "#17548c", "#53616e"
_DODGE = 0.09  # of the step between states, so that equal values hide neither curve
_TICKS_ACROSS = 3  # more would run into each other beside long labels
_LONGEST_LABEL = 21  # characters; the table has them whole


def curves(
    feature: Variable,
    driver: Driver,
    overall: float,
    span: tuple[float, float],
    ticks: dict[float, str],
) -> Chart:
    """Ranges run across and are joined by lines. Categories run down, as dots alone."""
    count, is_ordered = len(driver.states), feature.kind != "category"
    joined = [
        at
        for at, state in enumerate(driver.states)
        if state not in (feature.missing, feature.other, *feature.codes.values())
    ]
    lines, dots = [(-0.5, overall, count - 0.5, overall, _INK, 1, "dotted")], []
    styles = (driver.among, _AMONG, "square", -1), (driver.changed, _CHANGED, "circle", 1)
    for curve, colour, marker, side in styles:
        if curve is None:
            continue
        places = [at + side * _DODGE * bool(driver.changed) for at in range(count)]
        for place, value, low, high in zip(places, *curve, strict=True):
            lines.append((place, low, place, high, colour, 1, "solid"))
            dots.append((place, value, colour, marker))
        for a, b in pairwise(joined if is_ordered else []):
            ends = places[a], curve.values[a], places[b], curve.values[b]
            lines.append((*ends, colour, 2, "solid"))
    labels = (state_label(feature, state) for state in driver.states)
    names = tuple(on_canvas(shortened(label, _LONGEST_LABEL)) for label in labels)
    return _chart(tuple(lines), tuple(dots), names, is_ordered, span, tuple(ticks.items()))


@kept_chart
def _chart(
    lines: tuple[Any, ...],
    dots: tuple[Any, ...],
    names: tuple[str, ...],
    is_ordered: bool,
    span: tuple[float, float],
    marks: tuple[tuple[float, str], ...],
) -> Any:
    """Two elements of plain columns hold everything, as HoloViews is slow for each one."""
    import holoviews as hv

    count, labels, ticks = len(names), dict(enumerate(names)), dict(marks)
    bare = {"default_tools": [], "backend": "bokeh"}
    paths = hv.Segments([*lines], ["x", "y", "x1", "y1"], ["colour", "width", "dash"]).opts(
        color="colour", line_width="width", line_dash="dash", **bare
    )
    points = hv.Points([*dots], vdims=["colour", "marker"]).opts(
        color="colour", marker="marker", size=7, **bare
    )

    def label_axes(plot: Any, _: Any) -> None:
        figure = plot.state
        sparse = dict(list(ticks.items())[:: 1 + (len(ticks) > _TICKS_ACROSS)])
        across, up = (labels, ticks) if is_ordered else (sparse, labels)
        for axis, texts in ((figure.xaxis, across), (figure.yaxis, up)):
            axis.update(ticker=FixedTicker(ticks=list(texts)), major_label_overrides=texts)
            axis.update(major_label_text_color=_INK, axis_line_color=None, axis_label=None)
            axis.update(major_tick_line_color="#dbe1e7")
        (figure.ygrid if is_ordered else figure.xgrid).update(
            ticker=FixedTicker(ticks=list(ticks)), grid_line_color="#e9edf1"
        )

    return (paths * points).opts(
        xlim=(-0.5, count - 0.5),
        ylim=span,
        invert_axes=not is_ordered,
        invert_yaxis=not is_ordered,
        xrotation=35 if is_ordered else 0,
        responsive=True,
        height=max(210, 0 if is_ordered else 40 + 20 * count),
        toolbar=None,
        show_frame=False,
        show_legend=False,
        shared_axes=False,
        hooks=[label_axes],
        backend_opts={"plot.output_backend": "canvas", "plot.min_border_right": 18},
        **bare,
    )
