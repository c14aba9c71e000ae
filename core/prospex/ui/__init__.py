"""How answers are put to people: messages, axes, styles and downloads. It never imports Panel."""

from prospex.ui import axes, downloads, messages, styles

__all__ = ["axes", "downloads", "messages", "styles"]
