"""One rule guards every route."""

import tomllib
from urllib.parse import urlsplit

import pytest
import requests

from prospex import ProspexError
from prospex.apps.cli import main
from prospex.apps.server.access import Gate, Visitor
from prospex.apps.server.catalog import gather, site_entries
from prospex.apps.server.service import Service
from prospex.apps.server.site import Audience, Site, read_site
from tests import loans, sites
from tests.hosted import hosted, prepared
from tests.signing_in import hosted_site, signed_in
from tests.sites import bearer

OPEN_TO_ALL = {"/healthz", "/login", "/logout", "/logo"}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(autouse=True)
def _secrets(monkeypatch):
    for name, value in sites.SECRETS.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def paths(site_file):
    """The router's own table, and every pattern that Bokeh would answer if it were asked."""
    site = read_site(site_file)
    service = Service(site_entries(site), site)
    patterns = [rule.matcher.regex.pattern for rule in service.sessions.bokeh.wildcard_router.rules]
    bokehs = [p.rstrip("$?").replace("(.*)", "js/bokeh.min.js") for p in patterns]
    assert "/autoload.js" in bokehs and "/audit/ws" in service.routes
    return sorted(
        {*service.routes, *bokehs, "/audit/autoload.js", "/audit/", "/%61udit", "//audit"}
    )


def statuses(site, path, headers):
    """What GET, POST and a websocket's handshake are answered with."""
    tries = [("GET", {}), ("POST", {}), ("GET", UPGRADE)]
    found = set()
    for method, more in tries:
        options = {
            "headers": headers | more,
            "allow_redirects": False,
            "stream": True,
            "timeout": 20,
        }
        with requests.request(
            method, site + path, json={} if method == "POST" else None, **options
        ) as reply:
            to_login = urlsplit(reply.headers.get("Location", "")).path == "/login"
            found.add(401 if to_login else reply.status_code)
    return found


def test_nothing_is_served_to_a_stranger(site, paths):
    forged = signed_in(site, "bo")["Cookie"] + "0"
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": forged}):
        for path in set(paths) - OPEN_TO_ALL:
            assert statuses(site, path, headers) == {401}, path


def test_a_restricted_explainer_exists_only_for_its_audience(site, paths):
    for headers in (bearer("ROBOT"), signed_in(site, "ann")):
        for path in (path for path in paths if "udit" in path):
            assert statuses(site, path, headers) == {404}, path
        for path in ("/", "/api/explainers", "/api/openapi.json"):
            text = requests.get(site + path, headers=headers).text
            assert "brief" in text and "audit" not in text and "Hush" not in text
    for headers in (bearer("AUDITOR"), signed_in(site, "bo")):
        assert 101 in statuses(site, "/audit/ws", headers)
        assert 200 in statuses(site, "/audit", headers) & statuses(
            site, "/api/explainers/audit/query", headers
        )


def test_every_page_forbids_the_browser_to_ask_another_host(site):
    """Panel's components name a CDN to fall back on, and only this keeps them from it."""
    local = {"'self'", "'unsafe-inline'", "'unsafe-eval'", "blob:", "data:"}
    headers = signed_in(site, "bo")
    for path, own in [*((p, headers) for p in ("/", "/loans", "/cut", "/none")), ("/login", {})]:
        policy = requests.get(site + path, headers=own).headers["Content-Security-Policy"]
        rules = {name: {*sources} for name, *sources in map(str.split, policy.split(";"))}
        assert "default-src" in rules and all(sources <= local for sources in rules.values())


def test_another_site_cannot_use_a_visitors_cookie(site):
    headers = signed_in(site, "bo") | {"Origin": "https://elsewhere.example"}
    for path in ("/loans/ws", "/api/explainers/loans/query", "/logout", "/login"):
        assert statuses(site, path, headers) == {403}


def test_without_a_login_it_is_for_this_machine_alone(loan_file, capsys):
    assert main(["serve", str(loan_file), "--host", "0.0.0.0"]) == 1
    assert "public = true" in capsys.readouterr().err
    with hosted(Service(prepared(gather([str(loan_file)])), Site())) as address:
        assert requests.get(address).ok
        assert requests.get(address, headers={"Host": "rebound.example"}).status_code == 403


@pytest.mark.parametrize("key", ["users", "groups"])
def test_an_emptied_list_lets_nobody_in(key, tmp_path, loan_file):
    path = sites.write_site(tmp_path, loan_file, public=True)
    listing = {"explainers": {"emptied": {"file": str(loan_file), key: []}}}
    site = Site.parse(tomllib.loads(path.read_text()) | listing, "the site", tmp_path)
    (entry,) = site_entries(site)
    for visitor in (None, Visitor("ann", ("caseworkers",))):
        assert not Gate(site).admits(visitor, entry.audience)


def test_names_match_whatever_their_case_but_not_by_lookalike_letters():
    audience = Audience(users=["Kim@strasse.example", "Zoë"])
    assert all(Visitor(name).is_among(audience) for name in ("kim@STRASSE.example", "ZOË"))
    for other in ("kim@straße.example", "\N{KELVIN SIGN}im@strasse.example"):
        assert not Visitor(other).is_among(audience)


def reply_to(url, headers):
    """All of an answer, but for the time and the address that was asked for."""
    reply = requests.get(url, headers=headers, allow_redirects=False)
    varying = {"Date", "Location"}
    kept = {name: value for name, value in reply.headers.items() if name not in varying}
    return reply.status_code, kept, reply.text, urlsplit(reply.headers.get("Location", "")).path


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("people", [True, False], ids=["people", "only tokens"])
def test_what_is_hidden_answers_like_what_does_not_exist(public, people, tmp_path, loan_file):
    with hosted_site(tmp_path, loan_file, public=public) as site:
        askers = [{}, bearer("ROBOT"), {"Authorization": "Bearer wrong"}, signed_in(site, "ann")]
        if not people:
            site.change(lambda values: values["login"].pop("users"))
        hidden = [path for path in site.service.routes if "audit" in path]
        for path in {*hidden, "/audit/", "/AUDIT", "/audit/ws/", "/api/explainers/audit/"}:
            for headers in askers:
                absent = path.replace("udit", "bode").replace("UDIT", "BODE")
                assert reply_to(site + path, headers) == reply_to(site + absent, headers), path
        forms = [requests.get(f"{site}/login?next=/{slug}").text for slug in ("audit", "abode")]
        assert forms[0] == forms[1].replace("abode", "audit")


def test_the_home_page_and_its_link_give_no_hidden_explainer_away(tmp_path, loan_file):
    alone = {"loans": {"file": "loans.prospex"}}
    with hosted_site(tmp_path, loan_file, explainers=alone) as site:

        def seen():
            replies = [reply_to(site + path, bearer("ROBOT")) for path in ("/", "/api/explainers")]
            return replies, site.service._surroundings("loans", Visitor("robot"))

        before, hidden = seen(), {"audit": {"file": "loans.prospex", "groups": ["audit"]}}
        site.change(lambda values: values.update(explainers=alone | hidden))
        assert seen() == before


def test_a_public_site_guards_what_names_an_audience_and_refuses_a_wrong_token(loan_file, tmp_path):
    with hosted_site(tmp_path, loan_file, public=True) as site:
        assert 200 in statuses(site, "/loans", {})
        assert statuses(site, "/audit", {}) == statuses(site, "/audit/ws", {}) == {401}
        for path in ("/", "/loans", "/loans/ws", "/api/explainers/loans/query", "/metrics"):
            assert statuses(site, path, {"Authorization": "Bearer wrong"}) == {401}
        assert 200 in statuses(site, "/loans", {"Authorization": "Basic YTpi"})  # a proxy's own


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"url": "https://example.org/x"}, r"add a \[login\], or public"),
        ({"explainers": {"a": {"domain": "health", "users": ["ann"]}}}, r"add a \[login\]"),
        ({"login": {"users": {"ann": {"password_hash": "hunter2"}}}}, "not a hash"),
        ({"login": {"tokens": {"a": {"env": "UNSET"}}}}, "environment variable UNSET"),
        (
            {
                "login": {
                    "oidc": {
                        "issuer": "https://a.example",
                        "client_id": "a",
                        "client_secret_env": "A",
                    }
                }
            },
            "say who is let in",
        ),
        ({"url": "example.org/x"}, "lacks its scheme; write https://example.org/x"),
        ({"url": "https://example.org/?x"}, "url: give https:// or http://, a host"),
        ({"colour": "#ffee00"}, "too pale"),
        ({"explainers": {"a": {"flie": "x"}}}, "Did you mean 'file'"),
    ],
)
def test_an_unsafe_or_mistyped_site_is_refused(settings, cause):
    with pytest.raises(ProspexError, match=cause):
        Gate(Site.parse(settings, "the site"))


def test_a_sites_min_group_holds_for_specs_and_files(loan_file, tmp_path, capsys):
    rows, _ = loans.applicants(300)
    rows.assign(said=loans.rule(rows), who=rows.index).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "open.toml").write_text(
        'min_group = 1\ncases = "who"\ndata.path = "t.csv"\nmodels.m.column = "said"'
    )
    listed = {"open": {"spec": "open.toml"}, "saved": {"file": "loans.prospex"}}
    site = sites.write_site(tmp_path, loan_file, min_group=25, explainers=listed)
    assert main(["check", str(site)]) == 1
    assert "explainers.saved: " in (said := capsys.readouterr().out) and "1 fault." in said
    built, _ = site_entries(read_site(site))
    built.prepare()
    assert (built.explainer.about.min_group, built.explainer.overall.cases) == (25, None)


def test_a_stricter_site_keeps_the_names_of_cases_off_the_board(tmp_path):
    rows = loans.applicants(300)[0]
    rows.assign(Who=["Ann", "Bo", "Cy"] * 100, Said=loans.rule(rows)).to_csv(tmp_path / "t.csv")
    (tmp_path / "t.toml").write_text(
        'effort="quick"\nmin_group=1\ncases="Who"\ndata.path="t.csv"\nmodels.m.column="Said"'
    )
    (tmp_path / "site.toml").write_text('min_group=11\nexplainers.t.spec="t.toml"')
    (entry,) = site_entries(read_site(tmp_path / "site.toml"))
    entry.prepare()
    assert "Ann" not in entry.explainer.about.model_dump_json()
