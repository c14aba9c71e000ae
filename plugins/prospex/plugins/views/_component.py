"""The Panel components that the built-in views draw with."""

from pathlib import Path
from typing import ClassVar

from prospex.plugins.views.drawing import Drawing
from prospex.ui.styles import BASE_CSS, DOM_JS


def _asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")


class Outcome(Drawing):
    _esm = DOM_JS + _asset("outcome.js")
    _stylesheets: ClassVar = [BASE_CSS, _asset("outcome.css")]


class Choices(Drawing):
    _esm = DOM_JS + _asset("selection.js")
    _stylesheets: ClassVar = [BASE_CSS, _asset("selection.css")]


class Threshold(Drawing):
    _esm = DOM_JS + _asset("threshold.js")
    _stylesheets: ClassVar = [BASE_CSS, _asset("threshold.css")]


class FeatureBoard(Drawing):
    _esm = DOM_JS + _asset("changes.js") + _asset("board.js")
    _stylesheets: ClassVar = [BASE_CSS, _asset("board.css")]


class OneCase(Drawing):
    _esm = DOM_JS + _asset("case.js")
    _stylesheets: ClassVar = [BASE_CSS, _asset("case.css")]


class Article(Drawing):
    _esm = DOM_JS + _asset("figures.js") + _asset("calibration.js") + _asset("article.js")
    _stylesheets: ClassVar = [BASE_CSS, *map(_asset, ("figures.css", "article.css", "dots.css"))]


class Graph(Drawing):
    _esm = DOM_JS + _asset("charts.js") + _asset("network.js")
    _stylesheets: ClassVar = [BASE_CSS, _asset("network.css")]


class HowItWorks(Drawing):
    _esm = DOM_JS + "".join(map(_asset, ("figures.js", "charts.js", "quiz.js", "how.js")))
    _stylesheets: ClassVar = [BASE_CSS, _asset("figures.css"), _asset("how.css")]
