from playwright.sync_api import expect

from prospex.plugins.views._graph_layout import lay_out

DRAWN_TEXTS = """() => [...Bokeh.documents[0].all_models]
    .filter((model) => model.type === "GlyphRenderer" && model.glyph.type === "Text")
    .flatMap((model) => [...model.data_source.data[model.glyph.text.field]])"""


def test_the_graph_shares_the_selection_both_ways(visit, loan_site, loan_explainer):
    app = visit(loan_site)
    app.value("Home", "rent").click()
    app.button("Network").click()
    expect(app.page.get_by_text("Arrows are not causes.")).to_be_visible()
    app.page.wait_for_function(f"({DRAWN_TEXTS})().includes('✓ rent')")
    drawn = app.page.evaluate(DRAWN_TEXTS)
    assert {*loan_explainer.features, "Model’s prediction"} <= set(drawn)

    x, y = lay_out(loan_explainer.network).corners["Record"]
    surface = app.page.locator(".bk-events")
    surface.click(position={"x": x + 14, "y": y + 31})
    app.shows(loan_explainer.query({"Home": "rent", "Record": "bad"}))
    app.page.wait_for_function(f"({DRAWN_TEXTS})().includes('✓ bad')")
    app.button("Explore").click()
    expect(app.value("Record", "bad")).to_have_attribute("aria-pressed", "true")
