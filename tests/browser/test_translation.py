"""In a made-up language, no English is left but the explainer's and the site's own words."""

from datetime import date
from importlib.metadata import version
from threading import Event

import pandas as pd
import pytest
import requests
from playwright.sync_api import expect

import prospex
from prospex.apps.server.catalog import ready, site_entries
from prospex.apps.server.entry import Entry, Job
from prospex.apps.server.service import Service
from prospex.apps.server.site import read_site
from tests import loans, pseudo, sites
from tests.browser.test_network_view import DRAWN_TEXTS
from tests.domains import made_up
from tests.hosted import hosted
from tests.pseudo import english_in, say, texts_of
from tests.running import wait_until

# Hidden text counts too, as some state of the page shows it.
TEXTS = """() => {
  const texts = [document.title];
  (function walk(node) {
    if (node.nodeType === Node.TEXT_NODE) texts.push(node.data);
    if (["SCRIPT", "STYLE"].includes(node.tagName)) return;
    for (const name of ["title", "aria-label", "placeholder", "alt"]) {
      texts.push(node.getAttribute?.(name) ?? "");
    }
    [...node.childNodes, ...node.shadowRoot?.childNodes ?? []].forEach(walk);
  })(document.body);
  return texts;
}"""
SITE_WORDS = ["Lending <desk>", "Ask the risk team.", "Cut", "Slow", version("prospex")]


@pytest.fixture(scope="module")
def numeric_explainer():
    rows, _ = loans.applicants(500)
    rows = rows[["Age", "Home"]].assign(
        Joined=pd.date_range("2023-01-01", periods=len(rows)), Stamp=1
    )
    settings = {"title": "Sums", "noun": "clients", "effort": "quick", "min_group": 1}
    return prospex.explain(lambda x: x["Age"] * 1.5, rows, rows["Age"] * 1.1, **settings)


@pytest.fixture(scope="module")
def site(loan_file, numeric_explainer, tmp_path_factory):
    """The language is a deployer's one catalogue file."""
    folder, may_end = tmp_path_factory.mktemp("site"), Event()
    numeric_explainer.save(folder / "sums.prospex")
    pseudo.write_catalogue(folder)
    listed = {name: {"file": f"{name}.prospex"} for name in ("loans", "sums", "cut")}
    keys = {"catalogues": ["ru.po"], "language": "ru", "languages": ["ru", "ar"]}
    site = read_site(sites.write_site(folder, loan_file, explainers=listed, public=True, **keys))
    entries = site_entries(site)
    entries += [ready("screening", made_up.screening()), ready("warnings", made_up.warnings())]
    for entry in entries:
        entry.prepare()

    def build_slowly(progress):
        progress("Loading the data", 0.1)
        may_end.wait()
        return numeric_explainer

    entries.append(Entry("slow", Job("slow", build_slowly)))
    with pytest.MonkeyPatch.context() as patch:
        for name, secret in sites.SECRETS.items():
            patch.setenv(name, secret)
        with hosted(Service(entries, site)) as address:
            yield address
    may_end.set()


def own_words(*explainers):
    words = [*SITE_WORDS]
    for about in (explainer.about for explainer in explainers):
        words += [about.title, about.noun, about.build.id, *about.exclusions]
        words += [question.text for question in about.questions]
        words += [*about.models, *(card.label for card in about.models.values())]
        for variable in (*about.features, about.outcome):
            words += [variable.label, variable.unit, variable.theme, *variable.levels]
    return words


@pytest.mark.parametrize("name", ["loans", "sums"])
def test_every_tab_and_download(visit, site, name, loan_explainer, numeric_explainer):
    app = visit(f"{site}/{name}#Home=rent&Age=250&Agee=1&@compare=models")
    page, own = app.page, [*own_words(loan_explainer, numeric_explainer), "Agee"]

    def check(awaited):
        expect(page.get_by_text(say(awaited)).first).to_be_visible()
        assert english_in(page.evaluate(TEXTS), own) == []

    check("Left out, as this task has no such choice")
    app.button(say("Pin")).click()
    check("Pinned against now")
    app.card("Age").get_by_role("textbox").fill("?")
    page.keyboard.press("Enter")
    check("Type a number, such as")
    app.button(say("Reset")).click()
    if name == "loans":
        app.button("What of young renters?").click()
    page.get_by_label(say("If this were changed")).check()
    check("They come from an imitation of the model")
    app.card("Age").get_by_role("textbox").fill("40")
    page.keyboard.press("Enter")
    check("Clear the changes")
    app.button(say("How it works")).click()
    app.button(say("Start")).click()
    app.button(say("Show the answer")).click()
    check("Given the others")
    app.button(say("One case")).click()
    page.locator("textarea").fill("Age,Home,Agee\n64,rent,1\n65,own,2")
    app.button(say("Read the row")).click()
    check("Only the first was read.")
    for tab, awaited in [
        ("Model against truth", "only gaps too large to be chance"),
        ("By group", "No figure here can show"),
        ("About", "Privacy"),
        ("Network", "Arrows are not causes."),
    ]:
        app.button(say(tab)).click()
        check(awaited)
    page.wait_for_function(f"({DRAWN_TEXTS})().length > 0")
    assert english_in(page.evaluate(DRAWN_TEXTS), own) == []
    # A spreadsheet reads an ISO date in any language.
    assert english_in(app.download(say("CSV")).splitlines(), [*own, str(date.today())]) == []
    pages = {"Limits": app.download(say("Printable page")), "Sign-off": app.download(say("Review"))}
    for awaited, content in pages.items():
        assert say(awaited) in content and english_in(texts_of(content), own) == []


PACK_TABS = {
    "warnings": {"Countries": "Find countries"},
    "screening": {"Decision curve": "The figures at each threshold", "Caseload": "As numbers of"},
}


@pytest.mark.parametrize("name", PACK_TABS)
def test_the_packs_views(visit, site, name):
    app = visit(f"{site}/{name}")
    own = [*own_words(getattr(made_up, name)()), "Land", made_up.COUNTRIES[1]]
    for tab, awaited in PACK_TABS[name].items():
        app.button(say(tab)).click()
        expect(app.page.get_by_text(say(awaited)).first).to_be_visible()
        assert english_in(app.page.evaluate(TEXTS), own) == []
        assert english_in(texts_of(app.download(say("Printable page"))), own) == []
    if name == "warnings":
        assert english_in(app.download(say("Download these as CSV")).splitlines(), own) == []


def test_the_servers_own_pages(site, loan_explainer, numeric_explainer):
    own = own_words(loan_explainer, numeric_explainer, made_up.screening(), made_up.warnings())
    wait_until(lambda: requests.get(f"{site}/slow?progress").json()["done"])
    assert requests.get(f"{site}/slow?progress").json()["step"] == say("Loading the data")
    pages = [
        requests.get(site + path).text for path in ("/slow", "/", "/nowhere", "/cut", "/login")
    ]
    pages.append(requests.post(f"{site}/login", {"name": "ann", "password": "wrong"}).text)
    assert say("That name and password do not match.") in pages[-1]
    assert english_in([text for page in pages for text in texts_of(page)], own) == []
