"""The styles and the drawing helper that the app, its views and its reports share."""

from pathlib import Path

BASE_CSS = Path(__file__).with_name("base.css").read_text(encoding="utf-8")
DOM_JS = Path(__file__).with_name("dom.js").read_text(encoding="utf-8")

# Okabe and Ito's hues, darkened where needed to stand out on white.
THEME_COLOURS = ("#0072b2", "#00795a", "#b25600", "#a8467f", "#5b4fb3", "#6b6b00", "#48626f")
