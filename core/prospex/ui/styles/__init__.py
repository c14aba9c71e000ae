"""The styles and the drawing helpers that the app, its views and its reports share."""

from pathlib import Path

__all__ = ["BASE_CSS", "DOM_JS", "THEME_COLOURS"]

BASE_CSS = Path(__file__).with_name("base.css").read_text(encoding="utf-8")
"""The page's colours and font, and classes such as `card`, `stack`, `row` and `soft`."""
DOM_JS = Path(__file__).with_name("dom.js").read_text(encoding="utf-8")
"""JavaScript that defines `el`, `table`, `fold`, `setText`, `share`, `follow`, `sendControl`."""
THEME_COLOURS = ("#0072b2", "#00795a", "#b25600", "#a8467f", "#5b4fb3", "#6b6b00", "#48626f")
"""Okabe and Ito's hues, darkened where needed to stand out on white."""
