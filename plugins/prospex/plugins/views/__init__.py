"""The built-in views, each a plugin of its own. Panel is imported only when one is rendered."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from prospex import Visit
from prospex.plugin import Place, View, hookimpl


def _call(view: str, function: str, visit: Visit) -> Any:
    return getattr(import_module(f"{__name__}.{view}_view"), function)(visit)


class _ViewPlugin:
    def __init__(
        self, name: str, title: str, place: Place, order: int, *, is_slow: bool = False
    ) -> None:
        view = View(name, title, partial(_call, name, "render"), place, order)
        self._view = replace(view, prepare=partial(_call, name, "prepare")) if is_slow else view

    @hookimpl
    def prospex_views(self) -> list[View]:
        return [self._view]


outcome = _ViewPlugin("outcome", "Outcome", "side", 10)
selection = _ViewPlugin("selection", "Your choices", "side", 20)
threshold = _ViewPlugin("threshold", "Threshold", "top", 5)
comparison = _ViewPlugin("comparison", "Comparisons", "top", 10)
board = _ViewPlugin("board", "Explore", "tab", 10)
case = _ViewPlugin("case", "One case", "tab", 12)
how = _ViewPlugin("how", "How it works", "tab", 15, is_slow=True)
groups = _ViewPlugin("groups", "By group", "tab", 18)
gaps = _ViewPlugin("gaps", "Model against truth", "tab", 20)
about = _ViewPlugin("about", "About", "tab", 90)
network = _ViewPlugin("network", "Network", "tab", 30, is_slow=True)
