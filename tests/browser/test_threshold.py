"""The threshold, the 1,000 people and asking backwards, checked against the Python API."""

import re

import pytest
from playwright.sync_api import expect

from prospex import OUTCOME
from prospex.ui.messages import findings, percent, threshold_text
from tests.browser.test_pages import fits, serious_findings

KINDS = ["Caught", "False alarms", "Missed", "Rightly left"]
# Every step of a drag in one task, so that no reply can come between them.
DRAG = """(slider, last) => {
  for (let step = 0; step <= last; step++) {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
  }
}"""


def part(app, name):
    return app.page.get_by_role("button", name=re.compile(rf"^[\d,<]+ {name}$"))


def shows_threshold(app, explainer, evidence=None):
    for line in findings(explainer.query(evidence).arrays):
        expect(app.outcome).to_contain_text(line)


def test_the_keyboard_moves_it_and_a_link_keeps_it(visit, loan_site, loan_explainer):
    app, offered = visit(f"{loan_site}/#Home=rent"), loan_explainer.card.risk.thresholds
    shows_threshold(app, loan_explainer, {"Home": "rent"})
    expect(app.page.get_by_text("This is the model’s own.")).to_be_visible()
    lower = offered[offered.index(loan_explainer.threshold) - 2]
    for _ in range(2):
        app.page.get_by_role("slider").press("ArrowLeft")
    moved = loan_explainer.at_threshold(lower)
    shows_threshold(app, moved, {"Home": "rent"})
    app.page.get_by_label("the share flagged").check()
    expect(app.page).to_have_url(re.compile(f"@threshold={lower}&@follow=flagged&"))

    other, answer = visit(app.page.url), moved.query({"Home": "rent"})
    expect(other.outcome.locator(".figure")).to_have_text(percent(answer.outcome["bad"]))
    for button in ("CSV", "Printable page"):
        assert re.search(
            f"threshold(,| of ){threshold_text(answer.arrays)}", other.download(button)
        )
    other.button("Back to the model’s own, 50%").click()
    shows_threshold(other, loan_explainer, {"Home": "rent"})
    expect(other.page).not_to_have_url(re.compile("threshold"))


def test_a_drag_sends_no_stale_steps_and_is_one_step_back(visit, loan_site, loan_explainer):
    app, sent = visit("about:blank"), []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda f: sent.extend([f])))
    app.page.goto(loan_site)
    last = loan_explainer.card.risk.thresholds[30]
    app.page.get_by_role("slider").evaluate(DRAG, 30)
    shows_threshold(app, loan_explainer.at_threshold(last))
    assert sum('"move"' in frame for frame in sent) == 2
    expect(app.page).to_have_url(re.compile(f"#@threshold={last}&"))
    app.page.go_back()
    shows_threshold(app, loan_explainer)


def test_a_capacity_sets_it_and_a_bad_value_is_named(visit, loan_site, loan_explainer):
    app = visit(f"{loan_site}/#@threshold=lots")
    expect(app.page.get_by_role("alert").first).to_contain_text("threshold, “lots”, is not on")
    box = app.page.get_by_role("textbox", name="Capacity")
    box.fill("2000")
    box.press("Enter")
    expect(app.page.get_by_text("Type a number from 0 to 1,000.")).to_be_visible()
    box.fill("100")
    box.press("Enter")
    shows_threshold(app, loan_explainer.at_threshold(loan_explainer.threshold_for(0.1)))
    caught, alarms, *left = (int(part(app, kind).locator("b").inner_text()) for kind in KINDS)
    assert 80 < caught + alarms <= 100 and caught + alarms + sum(left) == 1000
    drawn = app.page.locator(".picture .caught").get_attribute("d")
    assert drawn.count("M") == caught


@pytest.mark.parametrize("width", [1360, 360])
def test_a_click_on_missed_shows_who_they_are(visit, loan_site, loan_explainer, width):
    app = visit(f"{loan_site}/#Record=bad&@view=about", width=width)
    part(app, "Missed").click()
    missed = loan_explainer.query({"Record": "bad", OUTCOME: "missed"})
    bars = [percent(share) for share in missed.marginals["Home"]]
    expect(app.card("Home").locator(".share")).to_have_text(bars)
    expect(app.card("Home")).to_be_visible()
    expect(app.choices.locator(".chip span")).to_have_text(["Missed", "Record: bad"])
    expect(app.outcome).not_to_contain_text("It happened to")
    assert "Missed, with Record “bad”" in app.download("CSV")
    assert serious_findings(app.page) == [] and fits(app.page)
    app.page.reload()
    expect(app.card("Home").locator(".share")).to_have_text(bars)
    app.button("Remove Missed").click()
    app.shows(loan_explainer.query({"Record": "bad"}))
    app.choices.get_by_role("button", name="Undo").click()
    expect(app.card("Home").locator(".share")).to_have_text(bars)


def test_a_model_of_labels_has_no_slider_and_its_classes_ask(visit, loan_site, loan_explainer):
    app = visit(f"{loan_site}/#@model=rule")
    expect(part(app, "Caught")).to_be_visible()
    expect(app.page.get_by_role("slider")).to_have_count(0)
    app.outcome.get_by_role("button", name="bad", exact=True).click()
    expect(app.value("Home", "rent").locator(".share")).to_have_text(re.compile("100%|>99%"))
    expect(app.button("Remove Flagged")).to_be_visible()
