from playwright.sync_api import expect

from prospex.plugins.views._graph_figure import strip_of
from prospex.plugins.views._graphs import reliance_diagram

# From the views, as the document keeps the models of a drawing that was replaced.
DRAWN_TEXTS = """() => [...Bokeh.index.all_views()].map((view) => view.model)
    .filter((model) => model.type === "GlyphRenderer" && model.glyph.type === "Text")
    .flatMap((model) => [...model.data_source.data[model.glyph.text.field]])"""


# A strip's first piece is drawn in its theme's colour, or else it is white.
INK = """([x, y]) => [...Bokeh.index.all_views()].find((view) => view.canvas_view)
    .canvas_view.primary.ctx.getImageData(x, y, 1, 1).data[0] < 250"""


def test_the_graph_shares_the_selection_both_ways(visit, loan_site, loan_explainer, recwarn):
    app = visit(loan_site)
    app.value("Home", "rent").click()
    app.button("Network").click()
    expect(app.page.get_by_text("Arrows are not causes.")).to_be_visible()
    app.page.wait_for_function(f"({DRAWN_TEXTS})().includes('✓ rent')")
    drawn = set(app.page.evaluate(DRAWN_TEXTS))
    assert {*loan_explainer.features, "Model’s prediction"} <= drawn and "Kind of case" not in drawn

    switch = app.page.get_by_role("switch", name="Show this tool’s own network")
    switch.press("Space")
    app.page.wait_for_function(f"({DRAWN_TEXTS})().includes('Kind of case')")
    switch.press("Space")
    app.page.wait_for_function(f"!({DRAWN_TEXTS})().includes('Kind of case')")
    app.page.wait_for_function(f"({DRAWN_TEXTS})().includes('✓ rent')")

    strip = strip_of(reliance_diagram(loan_explainer, 0.1).layout.boxes["Record"])
    app.page.wait_for_function(INK, arg=[strip.left + 3, strip.middle])
    app.page.locator(".bk-events").click(position={"x": strip.left + 6, "y": strip.middle})
    app.shows(loan_explainer.query({"Home": "rent", "Record": "bad"}))
    app.page.wait_for_function(f"({DRAWN_TEXTS})().includes('✓ bad')")

    app.page.set_viewport_size({"width": 390, "height": 740})
    expect(app.page.get_by_role("group", name="Drawing of the network")).to_be_hidden()
    piece = app.page.get_by_role("button", name="rent 100%")  # each is labelled
    piece.press("Enter")
    app.shows(loan_explainer.query({"Record": "bad"}))
    expect(app.page.get_by_title("Home: rent")).to_be_focused()
    app.button("Explore").click()
    expect(app.value("Record", "bad")).to_have_attribute("aria-pressed", "true")
    assert not [warning for warning in recwarn if "already known" in str(warning.message)]
