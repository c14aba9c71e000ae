from playwright.sync_api import expect

from prospex.ui.messages import percent


def test_a_click_updates_the_outcome_and_every_bar_in_place(visit, loan_site, loan_explainer):
    app = visit(loan_site)
    app.shows(loan_explainer.query({}))
    region = app.outcome.element_handle()
    app.value("Home", "rent").click()
    answer = loan_explainer.query({"Home": "rent"})
    app.shows(answer)
    assert region.evaluate("node => node.isConnected")
    expect(app.value("Home", "rent")).to_have_attribute("aria-pressed", "true")
    for name, shares in answer.marginals.items():
        expect(app.card(name).locator(".share")).to_have_text([percent(share) for share in shares])
    app.value("Home", "rent").click()
    app.shows(loan_explainer.query({}))


def test_feature_values_and_nothing_else_are_toggle_buttons(visit, loan_site, loan_explainer):
    values = sum(len(feature.states) for feature in loan_explainer.features.values())
    page = visit(loan_site).page
    expect(page.locator("[aria-pressed]")).to_have_count(values)
    expect(page.locator("button[aria-pressed]")).to_have_count(values)


def test_cards_are_grouped_by_theme_and_ordered_by_importance(visit, loan_site, loan_explainer):
    page = visit(loan_site).page
    money = page.locator("section.theme", has=page.get_by_role("heading", name="Money"))
    ranked = loan_explainer.importance[["Income", "Debt", "Record"]].sort_values(ascending=False)
    expect(money.get_by_role("heading", level=3)).to_have_text(list(ranked.index))


def test_two_visitors_do_not_share_clicks(visit, loan_site, loan_explainer):
    one, other = visit(loan_site), visit(loan_site)
    one.value("Home", "rent").click()
    other.value("Record", "bad").click()
    one.shows(loan_explainer.query({"Home": "rent"}))
    other.shows(loan_explainer.query({"Record": "bad"}))


def test_an_earlier_answer_never_undoes_a_radio_button(visit, loan_site):
    app = visit(loan_site)
    value = app.value("Home", "rent").element_handle()
    app.page.evaluate(
        """([value, among, changed]) => {
          const {get, set} = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "checked");
          window.undone = 0;
          const counted = (on) => set.call(among, on, undone += on);
          Object.defineProperty(among, "checked", {get, set: counted});
          value.click();
          changed.click();
        }""",
        [value, *app.page.locator(".modes input").element_handles()],
    )
    expect(app.page.locator(".changing .tried").first).to_be_visible()
    assert app.page.evaluate("undone") == 0


def test_a_chosen_card_grows_without_stretching_or_moving_its_neighbours(visit, loan_site):
    app = visit(f"{loan_site}/#Record=bad", height=2000)
    cards, boxes = (
        app.page.locator(".cards > .card"),
        "(all) => all.map((card) => [card.offsetLeft, card.offsetHeight])",
    )
    expect(app.value("Record", "bad")).to_have_attribute("aria-pressed", "true")
    app.page.evaluate("new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
    before = cards.evaluate_all(boxes)
    app.card("Age").get_by_role("textbox").fill("41")
    app.card("Age").get_by_role("textbox").press("Enter")
    expect(app.card("Age").locator(".exact")).to_be_visible()
    after = cards.evaluate_all(boxes)
    *others, own = sorted(new[1] - old[1] for old, new in zip(before, after, strict=True))
    assert [left for left, _ in after] == [left for left, _ in before] and others[-1] < own / 2
