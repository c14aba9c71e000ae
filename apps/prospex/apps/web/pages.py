"""The plain pages: home, a build's progress, and messages."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tornado.web import RequestHandler

from prospex.apps.catalog import Entry
from prospex.look import BASE_CSS

if TYPE_CHECKING:
    from prospex.apps.web.server import Service


class Page(RequestHandler):
    """Renders a template, which escapes every value, inside the site's frame."""

    def initialize(self, service: "Service", **details: Any) -> None:
        self.service, self.details = service, details

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")

    def get_template_path(self) -> str:
        return str(Path(__file__).with_name("templates"))

    def get_template_namespace(self) -> dict[str, Any]:
        frame = {"site": self.service.site, "home": "/", "logo": None, "logout": None}
        return super().get_template_namespace() | frame | {"base_css": BASE_CSS}

    def message(self, status: int, heading: str, text: str) -> None:
        """Finish with a few plain words."""
        self.set_status(status)
        self.render("message.html", heading=heading, text=text)


class Home(Page):
    def get(self) -> None:
        groups: dict[str, dict[str, Entry]] = {}
        for slug, entry in self.service.entries.items():
            groups.setdefault(entry.group, {})[slug] = entry
        self.render("home.html", groups=groups)


class NotReady(Page):
    """Stands in for an explainer until it is built, and reports that build's progress."""

    def get(self) -> None:
        entry: Entry = self.details["entry"]
        entry.start()
        if "progress" in self.request.query_arguments:
            finished = entry.explainer is not None or bool(entry.fault)
            self.write({"step": entry.step, "done": entry.done, "finished": finished})
        elif entry.fault:
            self.message(503, f"“{entry.title}” is not available", entry.fault)
        else:
            self.render("building.html", entry=entry)


class NotFound(Page):
    def prepare(self) -> None:
        self.message(404, "There is no such page", "The link may be old or mistyped.")
