"""Every way to make, change and compare a selection, checked against the Python API."""

import re

import pytest
from playwright.sync_api import expect

from prospex import Not
from prospex.ui.messages import matching, percent

RISK = "Risk of “bad”"


def points(before, after):
    """The difference of two shares as they are shown."""
    return f"{round(after * 100) - round(before * 100):+}".replace("-", "−").replace("+0", "0")


def with_range(answer, truth=False):
    shares = answer.truth if truth else answer.risk
    low, high = (answer.truth_interval if truth else answer.risk_interval).loc["bad"]
    return f"{percent(shares['bad'])} ({percent(low)}–{percent(high)})"


@pytest.fixture
def app(visit, loan_site):
    return visit(loan_site)


def test_labels_have_the_truth_the_interval_and_the_count(visit, loan_site, loan_explainer):
    app, loan_explainer = visit(f"{loan_site}/#@model=rule"), loan_explainer.using("rule")
    app.value("Record", "bad").click()
    answer = loan_explainer.query({"Record": "bad"})
    app.shows(answer)
    model = "–".join(map(percent, answer.interval.loc["bad"]))
    truth = " to ".join(map(percent, answer.truth_interval.loc["bad"]))
    overall = percent(loan_explainer.overall.outcome["bad"])
    expected = [model, percent(answer.truth["bad"]), f"likely {truth}", overall]
    expect(app.outcome.get_by_role("definition")).to_have_text(expected)
    expect(app.outcome).to_contain_text(f"Counted: about {answer.rows} applicants match")
    assert not re.search("marginal|evidence|Bayes", app.page.locator(".page").inner_text(), re.I)


def test_each_value_says_what_a_click_on_it_would_do(app, loan_explainer):
    app.value("Home", "rent").click()
    now = loan_explainer.query({"Home": "rent"})
    app.shows(now)
    for name in ("Record", "Income"):
        states = loan_explainer.features[name].states
        after = [loan_explainer.query({"Home": "rent", name: state}) for state in states]
        moves = [points(now.risk["bad"], answer.risk["bad"]) for answer in after]
        arrows = [{"+": "▲ ", "−": "▼ "}.get(move[0], "") + move for move in moves]
        expect(app.card(name).locator(".move")).to_have_text(arrows)
    instead = loan_explainer.query({"Home": "own"}).risk["bad"]
    expect(app.value("Home", "own")).to_contain_text(points(now.risk["bad"], instead))
    questions = loan_explainer.next_questions({"Home": "rent"})
    expect(app.card(questions.index[0]).get_by_text("Ask next")).to_be_visible()
    expect(app.card(questions.index[-1]).get_by_text("Ask next")).to_be_hidden()
    expect(app.value("Home", "rent").locator(".move")).to_be_hidden()
    app.button(questions.index[0]).click()
    expect(app.card(questions.index[0]).get_by_role("button").first).to_be_focused()


def test_several_values_not_this_and_a_typed_number(app, loan_explainer):
    app.value("Home", "rent").click()
    app.button("Or parents").click()
    app.card("Region").get_by_role("button", name="Not north").click()
    app.card("Age").get_by_role("textbox").fill("34")
    app.page.keyboard.press("Enter")
    evidence = {"Home": ["rent", "parents"], "Region": Not("north"), "Age": 34}
    app.shows(loan_explainer.query(evidence))
    app.card("Age").get_by_role("textbox").fill("old")
    app.page.keyboard.press("Enter")
    expect(app.card("Age").get_by_role("alert")).to_contain_text("Type a number")
    app.button("Reset").click()
    expect(app.card("Age").get_by_role("alert")).to_be_hidden()
    expect(app.card("Age").get_by_role("textbox")).to_have_value("")
    app.button("Undo").click()
    app.shows(loan_explainer.query(evidence))
    app.card("Age").get_by_role("textbox").fill("250")
    app.page.keyboard.press("Enter")
    expect(app.outcome).to_contain_text("Age of 250 is outside the data")
    expect(app.card("Age").get_by_role("alert")).to_be_hidden()
    app.page.reload()
    expect(app.outcome).to_contain_text("Age of 250 is outside the data")
    app.button("Not north").click()
    app.value("Age", "30 to 44").click()
    expect(app.value("Age", "30 to 44")).to_have_attribute("aria-pressed", "true")
    app.page.get_by_label("Age: up to").select_option(label="60 or more")
    expect(app.choices.locator(".chip > span")).to_have_text(["Home: not own", "Age: 30 or more"])


def test_chips_give_each_clicks_part_and_can_be_undone(app, loan_explainer):
    app.value("Home", "rent").click()
    app.value("Record", "bad").click()
    both, home, record = (
        loan_explainer.query(evidence)
        for evidence in ({"Home": "rent", "Record": "bad"}, {"Home": "rent"}, {"Record": "bad"})
    )
    parts = [points(without.risk["bad"], both.risk["bad"]) for without in (record, home)]
    expect(app.choices.locator(".chip b")).to_have_text(parts)
    for button, answer in [
        ("Undo", home),
        ("Redo", both),
        ("Remove Home: rent", record),
        ("Reset", loan_explainer.query({})),
        ("Undo", record),
    ]:
        app.button(button).click()
        app.shows(answer)


def test_a_small_group_is_said_to_be_small(visit, loan_site, loan_explainer):
    app = visit(f"{loan_site}/#Home=parents&Record=bad&Region=north&Age=25&Income=missing")
    expect(app.outcome).to_contain_text("Estimated: fewer than 11 cases")
    expect(app.outcome.get_by_text("Hardly any applicants match")).to_be_visible()
    app.page.get_by_label("If this were changed").check()
    expect(app.card("Record").get_by_text("if clean")).to_be_visible()


def test_what_if_is_a_question_of_its_own(app, loan_explainer):
    app.value("Home", "rent").click()
    app.page.get_by_label("If this were changed").check()
    changed = loan_explainer.what_if({"Home": "rent"}, {"Record": "bad"}).attrs["risk"]["bad"]
    line = app.card("Record").get_by_role("listitem").filter(has_text="if bad")
    expect(line.locator(".share")).to_have_text(percent(changed))
    expect(app.page.get_by_text("They come from an imitation of the model")).to_be_visible()
    expect(app.page.locator("button[aria-pressed=true]:visible")).to_have_count(0)
    app.value("Record", "if bad").click()
    app.card("Age").get_by_role("textbox").fill("64")
    app.page.keyboard.press("Enter")
    both = loan_explainer.what_if({"Home": "rent"}, {"Record": "bad", "Age": 64}).attrs
    before, after = (percent(both[key]["bad"]) for key in ("risk_unchanged", "risk"))
    low, high = map(percent, both["risk_interval"]["bad"].values())
    joint = app.page.get_by_role("region", name="Changes being tried")
    expect(joint).to_contain_text("With Record “bad” and Age 64, the average risk")
    expect(joint).to_contain_text(f"from {before} to {after} ({low}–{high}).")
    expect(app.value("Record", "if bad")).to_have_attribute("aria-pressed", "true")
    expect(app.page).to_have_url(re.compile("@if:Age=64"))
    app.page.reload()
    expect(joint).to_contain_text(f"from {before} to {after} ({low}–{high}).")
    assert f"from {before} to {after}" in app.download("Printable page")
    app.button("Clear the changes").click()
    expect(app.value("Record", "if bad")).to_have_attribute("aria-pressed", "false")
    app.shows(loan_explainer.query({"Home": "rent"}))


def test_a_pinned_selection_is_compared_with_another(app, loan_explainer):
    app.value("Home", "rent").click()
    expect(app.value("Home", "rent")).to_have_attribute("aria-pressed", "true")
    app.page.keyboard.press("Escape")
    expect(app.button("Pin")).to_be_focused()
    app.page.keyboard.press("Enter")
    app.value("Home", "own").click()
    rent, own = (loan_explainer.query({"Home": home}) for home in ("rent", "own"))
    cells = [with_range(answer, truth) for truth in (False, True) for answer in (rent, own)]
    expect(app.compared(RISK)).to_have_text(cells)
    expect(app.page.get_by_text(f"Pinned: Home “rent”. {matching(rent.arrays)}")).to_be_visible()
    expect(app.page.get_by_text(f"Now: Home “own”. {matching(own.arrays)}")).to_be_visible()


def test_switching_model_keeps_the_selection_and_both_can_be_seen(app, loan_explainer):
    app.value("Home", "rent").click()
    app.page.get_by_role("combobox", name="Model").select_option("rule")
    app.shows(loan_explainer.using("rule").query({"Home": "rent"}))
    app.page.get_by_label("Side by side").check()
    answers = [loan_explainer.using(name).query({"Home": "rent"}) for name in loan_explainer.models]
    cells = [with_range(answers[0]), "–", with_range(answers[0], truth=True)]
    expect(app.compared(RISK)).to_have_text(cells)
    flagged = [percent(answer.outcome["bad"]) for answer in answers]
    expect(app.compared("Flagged for “bad”")).to_contain_text([*flagged, "–"])
    app.page.reload()
    app.shows(loan_explainer.using("rule").query({"Home": "rent"}))


def test_a_guided_question_is_one_click(app, loan_explainer):
    app.button("What of young renters?").click()
    before = loan_explainer.query({})
    after = loan_explainer.query({"Age": "under 30", "Home": "rent"})
    app.shows(after)
    cells = [with_range(answer, truth) for answer in (before, after) for truth in (False, True)]
    expect(app.compared(RISK)).to_have_text(cells)
    app.value("Record", "bad").click()
    expect(app.compared(RISK)).to_have_count(0)


def test_search_narrows_the_cards(app):
    app.page.get_by_role("searchbox").fill("pare")
    expect(app.page.locator(".cards .card:visible")).to_have_count(1)
    expect(app.card("Home")).to_be_visible()


def test_reload_back_and_a_pasted_link(app, visit, loan_explainer):
    first, second = {"Home": "rent"}, {"Home": "rent", "Age": "under 30"}
    app.value("Home", "rent").click()
    expect(app.page).to_have_url(re.compile("/loans#Home=rent&@model=logistic$"))
    app.value("Age", "under 30").click()
    expect(app.page).to_have_url(re.compile(r"/loans#Home=rent&Age=under\+30&@model=logistic$"))
    visit(app.page.url).shows(loan_explainer.query(second))
    for move, evidence in [
        (app.page.reload, second),
        (app.page.go_back, first),
        (app.page.go_back, {}),
        (app.page.go_forward, first),
    ]:
        move()
        app.shows(loan_explainer.query(evidence))


def test_a_link_with_a_bad_value_names_it_and_still_opens(visit, loan_site, loan_explainer):
    app = visit(f"{loan_site}/#Home=boat&Record=bad&Hair=red")
    app.shows(loan_explainer.query({"Record": "bad"}))
    notice = app.page.get_by_role("alert").first
    expect(notice).to_contain_text("no such choice: Home “boat” and Hair.")


def test_a_link_keeps_the_pin_and_a_phone_can_step_back(app, visit, loan_explainer):
    app.value("Home", "rent").click()
    app.button("Pin").click()
    app.value("Record", "bad").click()
    expect(app.page).to_have_url(re.compile("Record=bad.*pinned"))
    phone = visit(app.page.url, width=390)
    pinned = loan_explainer.query({"Home": "rent"})
    expect(phone.compared(RISK).first).to_have_text(with_range(pinned))
    phone.value("Region", "north").click()
    phone.shows(loan_explainer.query({"Home": "rent", "Record": "bad", "Region": "north"}))
    phone.outcome.get_by_role("button", name="Undo").click()
    phone.shows(loan_explainer.query({"Home": "rent", "Record": "bad"}))
    phone.page.set_viewport_size({"width": 390, "height": 600})
    phone.page.get_by_text("Questions to try").click()
    phone.button("What of young renters?").click()
    finding = phone.page.get_by_role("heading", name="What of young renters?")
    expect(finding).to_be_in_viewport()
    assert finding.bounding_box()["y"] < phone.outcome.bounding_box()["y"] - 50
