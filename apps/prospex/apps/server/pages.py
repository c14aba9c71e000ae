"""The pages: home, the app, a build's progress, and messages."""

import json
from collections.abc import Awaitable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from tornado.web import HTTPError, RequestHandler

from prospex.apps.page.languages import MENU_JS
from prospex.apps.server.access import Visitor
from prospex.apps.server.addresses import encoded
from prospex.apps.server.entry import Entry
from prospex.apps.server.hosting import Hosting
from prospex.apps.server.site import LOGO_TYPES
from prospex.plugins.views.failures import log_failure
from prospex.ui.messages import SERVER, SIGN_IN, STEPS, language, own_words, site_words
from prospex.ui.styles import BASE_CSS, DOM_JS

# Bokeh and Panel need inline and generated scripts. No other host may be asked for anything,
# which also stops Panel from turning to its CDN when one of our own files fails to load.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"


class Handler(RequestHandler):
    """What the router hands to whoever answers a request."""

    def initialize(self, service: Hosting, visitor: Visitor | None, **details: Any) -> None:
        self.service, self.visitor, self.details = service, visitor, details
        self.home = f"{service.site.prefix}/"

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")

    def head(self) -> Awaitable[None] | None:
        """As GET. Tornado leaves the body out."""
        return self.get()

    def compute_etag(self) -> None:
        """Nothing is cached, so nothing needs a tag."""

    def log_exception(self, typ: Any, value: BaseException | None, tb: Any) -> None:
        if value is not None and not isinstance(value, HTTPError):
            log_failure(type(self).__name__, value)


class Page(Handler):
    """Renders a template, which escapes every value, inside the site's frame."""

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Vary", "Accept-Language, Cookie")

    def get_template_path(self) -> str:
        return str(Path(__file__).with_name("templates"))

    def get_template_namespace(self) -> dict[str, Any]:
        frame = {
            "site": self.service.site,
            "base_css": BASE_CSS,
            "say": SERVER.text,
            "sign_in": SIGN_IN.text,
            "default": site_words,
            "own": own_words,
            "language": language(),
            "menu": json.dumps(self.service.languages.menu(self.service.site.prefix)),
            "menu_js": DOM_JS + MENU_JS,
        }
        return super().get_template_namespace() | frame | self.service.links(self.visitor)

    def message(self, status: int, heading: str, text: str, *, leads_home: bool = True) -> None:
        """Finish with a few plain words. Where home would say the same, there is no link to it."""
        self.set_status(status)
        self.render("message.html", heading=heading, text=text, leads_home=leads_home)

    def nothing_allowed(self) -> bool:
        """Tell someone who has signed in that no explainer is for them, if that is so."""
        if self.visitor is None or self.service.visible(self.visitor):
            return False
        text = SIGN_IN.text("ask_for_access", name=self.visitor.name)
        self.message(403, SIGN_IN.text("nothing_allowed"), text, leads_home=False)
        return True

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.message(status_code, SERVER.text("failed"), SERVER.text("try_again"))


class _Leading(Page):
    def lead_to(self, slug: str) -> None:
        """Send the browser on to an explainer. It takes the link's fragment along by itself."""
        query = self.request.query and f"?{self.request.query}"
        self.redirect(self.service.site.prefix + self.service.path_of(slug) + query)


class Home(_Leading):
    def get(self) -> None:
        if self.nothing_allowed():
            return None
        visible = self.service.visible(self.visitor)
        if len(visible) == 1:
            return self.lead_to(*visible)
        groups: dict[str, dict[str, Entry]] = {}
        headings: dict[str, str] = {}  # a section's first entry words it
        for slug, entry in visible.items():
            heading = headings.setdefault(entry.group, entry.shown(entry.group))
            groups.setdefault(heading, {})[encoded(slug)] = entry
        features = [
            (encoded(slug), entry.explainer and list(entry.explainer.features))
            for slug, entry in visible.items()
        ]
        self.render("home.html", groups=groups, features=json.dumps(features))
        return None


class Moved(_Leading):
    def get(self) -> None:
        self.lead_to(self.details["slug"])


class App(Page):
    """An explainer's page; until there is one, the progress of its build or why that failed."""

    def get(self) -> None:
        entry: Entry = self.details["entry"]
        is_poll = self.request.query == "progress"
        entry.start(again=not is_poll)
        status = entry.status
        progress = {
            "status": status,
            "busy": status == "building" or entry.is_busy,
            "step": STEPS.translate(entry.job.step),
            "done": entry.job.done,
        }
        if is_poll:
            self.write(progress)
        elif status == "ready":
            self.write(self.service.sessions.page(entry, self.service.site))
        else:
            fault = self.service.fault_of(entry) if status == "broken" else ""
            self.set_status(503 if fault else 200)
            visible = self.service.visible(self.visitor)
            self.render(
                "waiting.html", entry=entry, fault=fault, progress=progress, visible=visible
            )


class Logo(Page):
    def get(self) -> None:
        logo = self.service.site.logo
        assert logo is not None
        self.set_header("Content-Type", LOGO_TYPES[logo.suffix.lower()])
        self.set_header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
        self.write(logo.read_bytes())


class Metrics(Handler):
    def get(self) -> None:
        service = self.service
        self.set_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        visible, pages = service.visible(self.visitor), service.sessions.open_pages
        self.write(service.traffic.report(visible, pages, bool(service.refusal)))


class Refusal(Page):
    """Says no, or sends someone to sign in."""

    def prepare(self) -> None:
        status, text = self.details["status"], self.details["text"]
        if status == 401 and not self.service.gate.has_sign_in:
            self.set_header("WWW-Authenticate", "Bearer")
            text = SIGN_IN.text("tokens_only")
            self.message(status, SERVER.text("forbidden"), text, leads_home=False)
        elif status == 401 and self.request.method in ("GET", "HEAD"):
            self.redirect(f"{self.home}login?{urlencode({'next': self.details['path']})}")
        elif status != 404 or not self.nothing_allowed():
            self.message(status, SERVER.text("not_found" if status == 404 else "forbidden"), text)
