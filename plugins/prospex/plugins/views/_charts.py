"""HoloViews charts as data for `assets/charts.js`. Visitors who see the same chart share it."""

from collections.abc import Callable
from functools import lru_cache, wraps
from threading import Lock
from typing import Any

from bokeh.document import Document

from prospex.plugins.views.threads import giving_way

Chart = dict[str, Any]

_KEPT = 256  # of each kind, at about 30 kB each
_RENDERING = Lock()  # HoloViews keeps each element's options in one store for the process


def kept_chart[**Given](make: Callable[Given, Any]) -> Callable[Given, Chart]:
    """`make` gives a HoloViews object from hashable values, and must depend on nothing else.

    HoloViews takes a tenth of a second for a chart, and longer to import, so `make` imports it.
    """

    @wraps(make)
    def serialized(*args: Given.args, **kwargs: Given.kwargs) -> Chart:
        with _RENDERING, giving_way():
            import holoviews.plotting.bokeh  # as `hv.extension`, but with no notebook output

            document = Document()
            plot = holoviews.renderer("bokeh").get_plot(make(*args, **kwargs), document)
            document.add_root(plot.state)
            whole = document.to_json(deferred=False)
        chart = {key: whole[key] for key in ("version", "roots")}
        return {"doc": chart, "root_id": plot.state.id}

    return lru_cache(_KEPT)(serialized)  # type: ignore[return-value]
