"""Signing in and out."""

import asyncio
import re
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from prospex import ProspexError
from prospex.apps.server import audit, passwords
from prospex.apps.server.access import COOKIE, SIGNED_OUT, Visitor
from prospex.apps.server.pages import Page
from prospex.apps.server.sign_ins import TRIES_SECONDS
from prospex.apps.server.site import Site
from prospex.plugins.views.failures import log
from prospex.ui.messages import SIGN_IN

if TYPE_CHECKING:
    from prospex.apps.server.oidc import Provider

# A path of this site, other than these pages. No browser takes it for another host.
_OWN_PATH = re.compile(r"(?!/log(in|out)(/|$))(/[\w.~%-]+)+/?", re.ASCII)
_LONGEST_PATH = 400  # characters; it has to fit in a cookie
_MARK = "prospex-browser"
_MARK_DAYS = 31  # as long as Tornado honours a signed value
_TRIP = "prospex-trip-"  # with its state, the cookie of one tab that is away at the provider
_TRIP_SECONDS = 15 * 60  # time to find a second factor
_MOST_TRIPS = 6  # at once; with more cookies a request could outgrow nginx's 8 kB
_STATUS = {
    "stale": 400,
    "denied": 403,
    "not_admitted": 403,
    "too_many_groups": 403,
    "too_many_tries": 429,
    "provider_down": 502,
    "provider_failed": 502,
    "unavailable": 503,
}


class _Door(Page):
    def prepare(self) -> None:
        # If the site changes meanwhile, a sign-in still rests on the rules that allowed it.
        self.gate = self.service.gate
        # Whether the page exists is not looked up, as that would show what is hidden.
        path = self.get_argument("next", "/")
        self.wanted = path if len(path) <= _LONGEST_PATH and _OWN_PATH.fullmatch(path) else "/"
        self.resumes = False  # whether the tab has put a link's choices aside

    def keep(self, name: str, value: str | bytes, path: str = "", **options: Any) -> None:
        secure = (self.service.site.url or "").startswith("https:")
        self.set_cookie(
            name,
            value,
            path=self.home + path,
            httponly=True,
            samesite="Lax",
            secure=secure,
            **options,
        )

    def go_on(self) -> None:
        address = self.service.site.prefix + self.wanted
        if self.resumes:
            self.render("resume.html", address=address, wanted=self.wanted)
        else:
            self.redirect(address, status=303)

    async def let_in(self, visitor: Visitor) -> None:
        try:
            # Or other tabs would go on with a sign-in that this browser can no longer end.
            await asyncio.to_thread(self.gate.sign_out, self.request)
            self.keep(COOKIE, await asyncio.to_thread(self.gate.sign_in, visitor))
        except ProspexError as error:
            log.error("%s", error)
            return self.refuse("unavailable", visitor)
        if visitor.method == "password":
            mark = passwords.new_mark(self.gate, visitor.name)
            self.keep(_MARK, mark, "login", expires_days=_MARK_DAYS)
        audit.record("signed_in", visitor)
        return self.go_on()

    def refuse(self, reason: str, visitor: Visitor | None = None, **details: str) -> None:
        audit.record("sign_in_failed", visitor, reason=reason, **details)
        self.set_status(_STATUS.get(reason, 401))
        if reason == "too_many_tries":
            self.set_header("Retry-After", TRIES_SECONDS)
        self.form(reason, visitor.name if visitor else "")

    def form(self, reason: str, name: str = "") -> None:
        # The provider may remember an account, which would otherwise be used again unasked.
        afresh = reason in ("signed_out", "not_admitted", "too_many_groups", "unverified")
        onward = {"next": self.wanted}
        self.render(
            "login.html",
            login=None,
            wanted=self.wanted,
            resumes=self.resumes,
            own_address=f"{self.home}login?{urlencode(onward)}",
            to_provider=f"{self.home}login/oidc?{urlencode(onward)}{'&afresh=1' * afresh}",
            typed=self.get_body_argument("name", ""),
            problem=reason and SIGN_IN.text(reason, name=name),
        )


class SignIn(_Door):
    def get(self) -> None:
        if self.visitor:
            self.go_on()
        else:
            self.form(self.gate.why_anonymous(self.request))

    async def post(self) -> None:
        name, password = (
            self.get_body_argument("name", ""),
            self.get_body_argument("password", "", strip=False),
        )
        try:
            reason = await passwords.objection(self.gate, name, password, self.get_cookie(_MARK))
        except ProspexError as error:
            log.error("%s", error)
            reason = "unavailable"
        if not reason:
            return await self.let_in(Visitor(name))
        # An unknown name is not logged, as it may be a password in the wrong box.
        login = self.gate.site.login
        return self.refuse(reason, Visitor(name) if login and name in login.users else None)


class SignOut(_Door):
    async def post(self) -> None:
        self.keep(COOKIE, SIGNED_OUT)
        visitor, self.visitor = self.visitor, None
        try:
            await asyncio.to_thread(self.gate.sign_out, self.request)
        except ProspexError as error:
            log.error("%s", error)
            return self.message(503, SIGN_IN.text("sign_out"), SIGN_IN.text("half_signed_out"))
        if visitor:
            audit.record("signed_out", visitor)
        return self.redirect(f"{self.home}login", status=303)


class ToProvider(_Door):
    async def get(self) -> None:
        provider: Provider = self.details["provider"]
        self.resumes = bool(self.get_argument("resume", ""))
        try:
            address, state, secrets = await asyncio.to_thread(
                provider.begin, afresh=bool(self.get_argument("afresh", ""))
            )
        except ProspexError as error:
            return self.refuse("provider_down", detail=str(error))
        trips = [name for name in self.cookies if re.fullmatch(rf"{_TRIP}\w+", name, re.ASCII)]
        for name in trips[: 1 - _MOST_TRIPS]:  # browsers send the oldest first (RFC 6265, 5.4)
            self.clear_cookie(name, path=f"{self.home}login")
        trip = self.gate.seal(_TRIP + state, [self.wanted, self.resumes, time.time(), *secrets])
        # It outlasts the trip, so that someone who was too slow can start again for the same page.
        self.keep(_TRIP + state, trip, "login", expires_days=1)
        return self.redirect(address)


class FromProvider(_Door):
    async def get(self) -> None:
        provider: Provider = self.details["provider"]
        cookie = _TRIP + self.get_argument("state", "")
        trip = self.gate.unseal(cookie, self.get_cookie(cookie))
        if trip is None:  # Back, after signing in, comes here too
            return self.go_on() if self.visitor else self.refuse("stale")
        self.clear_cookie(cookie, path=f"{self.home}login")
        self.wanted, self.resumes, began, *secrets = trip
        if time.time() > began + _TRIP_SECONDS:
            return self.refuse("stale")
        response = {key: self.get_argument(key) for key in self.request.query_arguments}
        verdict = await asyncio.to_thread(provider.finish, response, *secrets)
        if verdict.visitor and not verdict.reason:
            if verdict.detail:
                audit.record("groups_missing", verdict.visitor, detail=verdict.detail)
            return await self.let_in(verdict.visitor)
        return self.refuse(verdict.reason, verdict.visitor, detail=verdict.detail)


def routes(site: Site) -> dict[str, tuple[type[Page], dict[str, Any]]]:
    """The paths that a site's ways of signing in need."""
    login = site.login
    if login is None or not site.has_sign_in:
        return {}
    found: dict[str, tuple[type[Page], dict[str, Any]]] = {
        "/login": (SignIn, {}),
        "/logout": (SignOut, {}),
    }
    if login.oidc:
        try:
            from prospex.apps.server.oidc import Provider
        except ModuleNotFoundError:
            raise ProspexError("login.oidc needs more. Run: pip install 'prospex[oidc]'") from None
        details = {"provider": Provider(login.oidc, site)}
        found |= {"/login/oidc": (ToProvider, details), "/login/callback": (FromProvider, details)}
    return found
