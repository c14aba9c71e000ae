"""The site file: a sector's explainers, their look, and who may see each."""

import os
import re
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, FiniteFloat, field_validator, model_validator

from prospex import ProspexError
from prospex.plugin import registry
from prospex.spec import LanguageCode, PluginOptions, Settings, Translations, read_toml

_SHORTEST_SECRET = 32  # as long as the SHA-256 digest of the HMAC that it keys
_URL = r"^https?://[\w.\-\[\]:]+(/[\w.~\-]+)*/?$"
LOGO_TYPES = {
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}


@lru_cache(maxsize=16)  # every request to a private site asks
def is_loopback(host: str | None) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def secret(variable: str, key: str, shortest: int = _SHORTEST_SECRET) -> str:
    """A secret from the environment. The error never shows it."""
    value = os.environ.get(variable, "").strip()
    if len(value) < shortest:
        raise ProspexError(
            f"{key}: set the environment variable {variable} to a secret of at least {shortest} "
            "characters. `prospex secret` makes one."
        )
    return value


def _plain_url(text: object) -> object:
    """Pydantic's own message would be the regular expression."""
    if isinstance(text, str) and not re.fullmatch(_URL, text):
        if "://" not in text:
            raise ValueError(f"it lacks its scheme; write https://{text.lstrip('/')}")
        raise ValueError(
            "give https:// or http://, a host, and a path of letters, digits and . _ ~ - if any"
        )
    return text


_Url = Annotated[str, Field(pattern=_URL), BeforeValidator(_plain_url)]


class Audience(Settings):
    """Some of the people who can sign in."""

    users: list[str] = Field(default=[], description="The users, or tokens, who are let in.")
    groups: list[str] = Field(default=[], description="The groups whose members are let in.")

    @property
    def is_stated(self) -> bool:
        """Whether `users` or `groups` is given. An empty list lets nobody in."""
        return not self.model_fields_set.isdisjoint(("users", "groups"))


class User(Settings):
    """Someone who signs in with a password."""

    password_hash: str = Field(description="What `prospex password` prints.")
    groups: list[str] = Field(default=[], description="The groups that they are in.")

    @field_validator("password_hash")
    @classmethod
    def _is_a_hash(cls, text: str) -> str:
        from argon2 import extract_parameters

        try:
            extract_parameters(text)
        except ValueError:
            raise ValueError("it is not a hash; `prospex password` makes one") from None
        return text


class Token(Settings):
    """A program that uses the API."""

    env: str = Field(description="The environment variable that holds its token.")
    groups: list[str] = Field(default=[], description="The groups that it is in.")


class OpenId(Audience):
    """Signing in through an OpenID Connect provider."""

    issuer: _Url = Field(description="The provider's issuer URL.")
    client_id: str = Field(description="This site's name at the provider.")
    client_secret_env: str = Field(description="The environment variable with its secret.")
    label: str = Field(default="your organisation", description='Follows "Sign in with".')
    scope: str = Field(default="openid email profile", description="The scopes to ask for.")
    name_claim: str = Field(
        default="email", description="The claim that names a user. An email must be verified."
    )
    groups_claim: str = Field(default="groups", description="The claim that lists their groups.")
    everyone: bool = Field(default=False, description="Let in anyone whom the provider knows.")

    @model_validator(mode="after")
    def _is_safe(self) -> Self:
        if not (self.users or self.groups or self.everyone):
            raise ValueError("say who is let in, with `users`, `groups` or `everyone = true`")
        if self.issuer.startswith("http:") and not is_loopback(urlsplit(self.issuer).hostname):
            raise ValueError("the issuer must be an https address")
        return self


class Login(Settings):
    """How people and programs prove who they are."""

    secret_env: str = Field(
        default="PROSPEX_SECRET", description="The environment variable that signs cookies."
    )
    hours: float = Field(default=12, gt=0, le=720, description="How long a sign-in lasts.")
    users: dict[str, User] = Field(default={}, description="People with passwords, by name.")
    oidc: OpenId | None = Field(default=None, description="An OpenID Connect provider.")
    tokens: dict[str, Token] = Field(default={}, description="Programs, by name.")

    @model_validator(mode="after")
    def _has_a_way_in(self) -> Self:
        if not (self.users or self.oidc or self.tokens):
            raise ValueError("give `users`, `oidc` or `tokens`")
        return self


class Listing(Audience):
    """One explainer, or every task of a spec or domain. With no audience, all who get in see it."""

    file: Path | None = Field(default=None, description="A saved explainer.")
    spec: Path | None = Field(default=None, description="A spec, which is built and cached.")
    domain: str | None = Field(default=None, description="An installed domain.")
    task: str | None = Field(default=None, description="Only this task of the spec or domain.")
    title: str | None = Field(default=None, description="Replaces its title.")
    description: str | None = Field(default=None, description="Replaces its description.")
    noun: str | None = Field(default=None, description='Replaces its word for rows: "tenants".')
    section: str | None = Field(default=None, description="The heading that it is listed under.")
    views: list[str] | None = Field(default=None, description="Replaces the site's `views`.")
    options: PluginOptions = Field(default={}, description="Merged over the site's `options`.")
    min_group: int = Field(default=1, ge=1, description="Raises the site's `min_group`.")
    threshold: FiniteFloat | None = Field(
        default=None, description="Fixes the threshold, so that no visitor or caller can move it."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.file, self.spec, self.domain].count(None) != 2:
            raise ValueError("give one of `file`, `spec` and `domain`")
        if self.file and self.task:
            raise ValueError("a saved file has no tasks")
        return self


class Site(Settings):
    """What a server shows, and to whom."""

    title: str = Field(default="Prospex", description="The site's name.")
    headline: str = Field(
        default="See how a model behaves before you rely on it",
        description="The home page's heading.",
    )
    introduction: str = Field(
        default="Choose a model, click the few things you know about a case, and see what it is "
        "likely to say, how sure that is, and how it compares with the truth.",
        description="The home page's first paragraph.",
    )
    footer: str = Field(default="", description="A line at the foot of every page.")
    contact: str = Field(
        default="", description='Follows "Please contact" when an explainer is not available.'
    )
    logo: Path | None = Field(default=None, description="A PNG, JPEG or SVG file.")
    colour: str = Field(
        default="#17548c", pattern="^#[0-9a-fA-F]{6}$", description="The accent colour."
    )
    languages: list[LanguageCode] | None = Field(
        default=None, min_length=1, description="The languages on offer. Default: all there are."
    )
    language: LanguageCode | None = Field(
        default=None, description="What a visitor gets at first. Default: their browser's language."
    )
    catalogues: list[Path] = Field(
        default=[], description="PO files that add or correct a language, such as `de.po`."
    )
    translations: Translations = Field(
        default={}, description="The site's and its explainers' words in other languages."
    )
    url: _Url | None = Field(
        default=None, description="The address that people use, with any path prefix."
    )
    public: bool = Field(
        default=False, description="Anyone may see the explainers that name no users or groups."
    )
    login: Login | None = Field(default=None, description="Who can sign in, and how.")
    views: list[str] | None = Field(
        default=None, description="The views to show, in order. Default: each spec's own."
    )
    options: PluginOptions = Field(
        default={}, description="Each plugin's own settings, merged over those of every spec."
    )
    min_group: int = Field(
        default=1, ge=1, description="The lowest `min_group` that an explainer here may have."
    )
    explainers: dict[str, Listing] = Field(default={}, description="The explainers, by name.")

    @field_validator("colour")
    @classmethod
    def _is_legible(cls, colour: str) -> str:
        # WCAG 2's contrast ratio against white, from the relative luminance of an sRGB colour.
        levels = [level / 255 for level in bytes.fromhex(colour[1:])]
        red, green, blue = (
            v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels
        )
        if 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) < 4.5:  # level AA
            raise ValueError("text in it would be too pale to read; choose a darker shade")
        return colour

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.logo and not (self.logo.is_file() and self.logo.suffix.lower() in LOGO_TYPES):
            raise ValueError(f"logo: {self.logo} is not a PNG, JPEG or SVG file that exists")
        for name, listing in self.explainers.items():
            if listing.is_stated and not self.login:
                raise ValueError(f"explainers.{name} names users or groups, so add a [login]")
        if self.login and self.login.oidc and not self.url:
            raise ValueError("login.oidc needs `url`, to which the provider sends people back")
        if self.url and self.is_private and not is_loopback(urlsplit(self.url).hostname):
            raise ValueError("`url` is beyond this machine, so add a [login], or public = true")
        return self

    @property
    def is_private(self) -> bool:
        """Whether it is for this machine's user alone, having no login and not being public."""
        return not (self.login or self.public)

    @property
    def has_sign_in(self) -> bool:
        """Whether people can sign in. Tokens alone are for programs."""
        return bool(self.login and (self.login.users or self.login.oidc))

    @property
    def prefix(self) -> str:
        """The path under which everything lies, with no slash at the end."""
        return urlsplit(self.url or "").path.removesuffix("/")


def read_site(path: Path) -> Site | None:
    """The site that a file describes, or None if it is another kind of file."""
    values = read_toml(path) if path.suffix.lower() == ".toml" else {}
    if not {"explainers", "login"} & set(values):
        return None
    site = Site.parse(values, str(path), path.parent)
    try:
        registry().check_options(site.options)
    except ProspexError as error:
        raise ProspexError("\n- ".join([f"In {path}:", *str(error).splitlines()])) from None
    return site
