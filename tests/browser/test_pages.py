"""The other tabs, the downloads, and who can use the page."""

import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from prospex.apps.cli import main
from prospex.ui.messages import ABOUT, describe, percent

TABS = {
    "Explore": "Bars show how common",
    "One case": "What raises and lowers that",
    "By group": "No figure here can show",
    "How it works": "What moves the answer",
    "Model against truth": "only gaps too large to be chance",
    "Network": "Arrows are not causes.",
    "About": "How well does this tool follow the model?",
}


def serious_findings(page):
    if not page.evaluate("'axe' in window"):  # it takes longer to load than to run
        page.evaluate(Axe().axe_script)
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((r) => r.violations)")
    return [
        (fault["id"], fault["nodes"][0]["html"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1360, 360])
def test_every_tab_fits_and_has_no_serious_accessibility_fault(visit, loan_site, width):
    app = visit(f"{loan_site}/#Home=rent", width=width, height=740)
    app.button("Pin").click()
    if width == 360:
        app.page.get_by_text("How to read the cards").press("Enter")
    for tab, words in TABS.items():
        app.button(tab).press("Enter")
        expect(app.page.get_by_text(words)).to_be_visible()
        assert serious_findings(app.page) == [] and fits(app.page)
    app.button("Explore").click()
    app.page.get_by_label("If this were changed").check()
    expect(app.page.get_by_text("They come from an imitation of the model")).to_be_visible()
    assert serious_findings(app.page) == []
    app.card("Region").scroll_into_view_if_needed()
    expect(app.outcome.locator(".figure")).to_be_in_viewport()


def test_it_works_by_keyboard_alone(visit, loan_site, loan_explainer):
    app = visit(loan_site)
    app.shows(loan_explainer.query({}))

    def tab_to(control, key):
        for _ in range(150):
            if control.evaluate("node => node.matches(':focus')"):
                return
            app.page.keyboard.press(key)
        pytest.fail("the keyboard never got there")

    tab_to(app.value("Record", "bad"), "Tab")
    app.page.keyboard.press("Space")
    app.shows(loan_explainer.query({"Record": "bad"}))
    expect(app.value("Record", "bad")).to_be_focused()
    tab_to(app.button("Undo"), "Shift+Tab")
    app.page.keyboard.press("Enter")
    app.shows(loan_explainer.query({}))


def test_a_gap_leads_to_the_board(visit, loan_site, loan_explainer):
    app, loan_explainer = (
        visit(f"{loan_site}/#@view=gaps&@model=rule"),
        loan_explainer.using("rule"),
    )
    answer = loan_explainer.query(loan_explainer.gaps(higher=False)[0].evidence)
    title = describe(loan_explainer.features, answer.arrays.selection)
    section = app.page.locator("section", has_text="“bad” too seldom").last
    group = section.get_by_role("listitem").first
    expect(group.get_by_role("heading")).to_have_text(title)
    shares = [percent(answer.outcome["bad"]), percent(answer.truth["bad"])]
    expect(group.locator("b")).to_have_text(shares)
    expect(app.page.get_by_text("Where Rule and Logistic disagree")).to_be_visible()
    group.get_by_role("button").click()
    app.shows(answer)
    expect(app.card("Home")).to_be_visible()


def test_about_has_the_scores_and_the_fidelity(visit, loan_site, loan_explainer):
    page = visit(f"{loan_site}/#@view=about").page
    one, other = (
        loan_explainer.using(name).scores.set_index("measure").loc["accuracy"]
        for name in loan_explainer.models
    )
    expect(page.locator(".chart", has_text="How often it is right").locator("b")).to_have_text(
        [percent(one["model"]), percent(other["model"]), percent(one["baseline"])]
    )
    likely = f"({percent(one['low'])}–{percent(one['high'])})"
    expect(page.locator(".chart", has_text="How often it is right")).to_contain_text(likely)
    skills = loan_explainer.fidelity["skill"].iloc[[0, 2, -1]]  # after 1, 3 and all clicks
    chart = page.locator(".chart", has_text=ABOUT.text("skill"))
    expect(chart.locator("b")).to_have_text([*map(percent, skills), "0%"])


def test_downloads_hold_the_answer_in_view(visit, loan_site, loan_explainer, loan_file, tmp_path):
    app, answer = visit(f"{loan_site}/#Home=rent"), loan_explainer.query({"Home": "rent"})
    app.shows(answer)
    rows = csv.DictReader(io.StringIO(app.download("CSV")))
    shares = {row["value"]: float(row["share"]) for row in rows if row["part"] == "outcome"}
    assert shares == pytest.approx(answer.outcome.to_dict(), abs=1e-4)

    report = tmp_path / "page.html"
    main(["report", str(loan_file), "Home=rent", "-o", str(report)])
    stamped = report.read_text().replace("Made on", "Downloaded from Prospex on")
    assert app.download("Printable page") == stamped
    page = visit(report.as_uri(), width=360).page
    expect(page.get_by_role("row", name="bad").first).to_contain_text(percent(answer.risk["bad"]))
    assert page.evaluate(
        "[...document.querySelectorAll('.features .wide')]"
        ".every((table) => table.scrollWidth <= table.clientWidth)"
    )
    assert fits(page) and page.locator("script, link, img").count() == 0


def test_by_group_follows_its_controls_and_the_threshold(visit, loan_site, loan_explainer):
    page = visit(f"{loan_site}/#Record=bad&@threshold=0.3&@view=groups").page
    page.get_by_label("Groups of").focus()
    page.get_by_label("Groups of").select_option("Age")
    table = loan_explainer.at_threshold(0.3).by_group("Age", {"Record": "bad"})
    flagged = page.locator(".panels > div", has=page.get_by_text("Flagged", exact=True))
    expect(flagged.locator("b")).to_have_text(list(map(percent, table["flagged"])))
    expect(page.get_by_label("Groups of")).to_be_focused()
    page.get_by_label("Crossed with").select_option("Region")
    expect(flagged).to_contain_text("under 30, east")


def test_the_review_is_a_page_of_its_own(visit, loan_site, tmp_path):
    (tmp_path / "review.html").write_text(visit(loan_site).download("Review"), "utf-8")
    page = visit((tmp_path / "review.html").as_uri()).page
    expect(page.get_by_role("heading", name="By Region and Age")).to_be_visible()
    for width in (1360, 360):
        page.set_viewport_size({"width": width, "height": 860})
        assert serious_findings(page) == [] and fits(page)
