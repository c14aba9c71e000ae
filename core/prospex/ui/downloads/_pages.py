"""A self-contained HTML page."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from prospex.ui.messages import (
    language,
)
from prospex.ui.styles import BASE_CSS


def style_sheet(name: str) -> str:
    """One of those in `prospex.ui.styles`."""
    return (Path(__file__).parents[1] / "styles" / name).read_text(encoding="utf-8")


_PAGE_CSS = style_sheet("printable.css")


def tags(tag: str, texts: Iterable[str], style: str = "") -> str:
    """An element for each text that is not empty, with the text escaped."""
    opening = f'{tag} class="{style}"' if style else tag
    return "".join(f"<{opening}>{escape(text)}</{tag}>" for text in texts if text)


def printable(title: str, html: str, css: str = "") -> str:
    """A self-contained page in the app's style. It may run no script and load nothing.

    Parameters
    ----------
    title : str
        Plain text.
    html : str
        What follows the title. Any user's text in it must be escaped.
    css : str, optional

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import ui
    >>> "<h1>A &lt; B</h1>" in ui.downloads.printable("A < B", "<p>It is.</p>")
    True
    """
    return f"""<!doctype html>
<html lang="{language().code}" dir="{language().direction}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{tags("title", [title])}<style>{BASE_CSS}{_PAGE_CSS}{css}</style></head>
<body><main class="stack">{tags("h1", [title])}
{html}</main></body></html>
"""
