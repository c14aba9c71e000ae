"""The app in Chromium, beside explainerdashboard on the same table and kind of model."""

import re
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from sklearn.ensemble import HistGradientBoostingClassifier

import prospex
from tests.benchmarks.tasks import SEVEN, shuffled
from tests.benchmarks.timing import made_up
from tests.browser import chromium
from tests.running import ROOT, free_port, listening, serving

PEER_PYTHON = ROOT / ".venv" / "peer" / "bin" / "python"
OURS = """if True:
    import os, sys, pandas
    from tests.benchmarks.tasks import black_box
    table = pandas.read_parquet(sys.argv[1])
    truth, training = table.pop("Status"), table.pop("training")
    model, _ = black_box("boosted", table[training], truth[training])
    os.utime(sys.argv[1])
    import prospex
    explainer = prospex.explain(model, table[~training], truth[~training])
    explainer.show(port=int(sys.argv[2]), browser=False)
"""
BOARD = "button[aria-pressed]"
# What each tab holds once it is drawn. One case is opened with three facts chosen.
TABS = {
    "How it works": ".ranking li",
    "By group": ".dots",
    "Model against truth": "section h2",
    "Network": ".nodes li",
    "About": "section h2",
    "One case": "section h2",
    "Explore": BOARD,
}
# No earlier visitor has asked for this, so the server has all of it to work out.
UNSEEN = "#@follow=flagged&@threshold=0.3"


@contextmanager
def _browser():
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=chromium.find(playwright), args=offline)


def _new_page(browser):
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    page.add_init_script(path=Path(__file__).with_suffix(".js"))
    return page


def _arrive(page, url, chart=BOARD):
    page.goto(url, wait_until="commit")
    # Asked at every frame. A locator would wait up to half a second between looks.
    page.wait_for_function("(chart) => window.timed?.has(chart)", arg=chart, timeout=120_000)
    return page


def _load(browser, url, chart):
    """A page with an empty cache, the seconds to its first chart, and its MB, unpacked."""
    page, replies, frames = _new_page(browser), [], []
    page.on("requestfinished", lambda request: replies.extend([request]))
    page.on("websocket", lambda s: s.on("framereceived", lambda frame: frames.extend([frame])))
    start = time.perf_counter()
    _arrive(page, url, chart)
    seconds = time.perf_counter() - start
    page.wait_for_timeout(1000)
    bodies = [
        r.response().body()
        for r in list(replies)
        if r.url.startswith(url) and r.response().status == 200
    ]
    return page, seconds, sum(map(len, [*bodies, *frames])) / 1e6


def _changes(page, controls, figure, pause=100):
    """The milliseconds of each. One that changes nothing is left out."""
    rng, figure = np.random.default_rng(0), figure.element_handle()
    for control, value in controls:
        if ms := page.evaluate("(given) => timed.change(given)", [control, figure, value]):
            yield ms
        # A fixed pause would keep every change at the same point between two frames.
        page.wait_for_timeout(pause + rng.uniform(0, 17))


def _median(*given):
    return np.median([*_changes(*given)])


def _sentence(page):
    return page.get_by_role("region", name="Outcome").locator(".sentence")


def _values(page, selector, count):
    """Each of the first twelve is chosen and then cleared."""
    values = [page.locator(selector).nth(number).element_handle() for number in range(12)]
    return [(values[number // 2 % 12], None) for number in range(count)]


def _clicks(page):
    return {"a click": _median(page, _values(page, BOARD, 36), _sentence(page))}


def _typed(page):
    """Numbers from the labels of the first card that takes one, which are within the data."""
    card = page.locator(".card:has(form input[type=text]):has(.value)").first
    ends = re.findall(r"[−-]?\d[\d,.]*", " ".join(card.locator(".label").all_inner_texts()))
    box, ends = card.locator("input").element_handle(), [*dict.fromkeys(ends)]
    found = _median(page, [(box, ends[n % len(ends)]) for n in range(24)], _sentence(page))
    page.get_by_role("button", name="Reset").click()
    return {"a typed number": found}


def _what_ifs(page):
    among, changed = page.locator(".modes input").element_handles()
    turns = []
    for value, _ in _values(page, BOARD, 10)[::2]:  # a new group each time
        [*_changes(page, [(value, None)], _sentence(page))]
        turns += [*_changes(page, [(changed, None), (among, None)], page.locator(".legend"))][:1]
    changed.click()
    found = _median(page, _values(page, ".tried:visible", 24), page.locator(".joint p"))
    among.click()
    page.get_by_role("button", name="Reset").click()
    return {"a what-if": found, "every what-if, for a new group": np.median(turns)}


def _threshold(page):
    page.locator("summary", has=page.locator(".now")).click()
    slider, figure = page.get_by_role("slider").element_handle(), page.locator(".now")
    last = int(slider.get_attribute("max"))
    places = [str(round(place)) for place in np.linspace(0.2 * last, 0.8 * last, 40)]
    moves, drags = _median(page, [(slider, place) for place in places[::2]], figure), []
    for _ in range(3):
        [*_changes(page, [(slider, places[-1])], figure)]
        end = figure.text_content()
        [*_changes(page, [(slider, "1")], figure)]
        given = [slider, figure.element_handle(), places, end]
        drags.append(page.evaluate("(given) => timed.drag(given)", given))
        page.wait_for_timeout(300)
        [*_changes(page, [(slider, "1")], figure)]
    wait, moved = np.median(drags, axis=0)
    return {
        "a threshold move": moves,
        "the end of a drag": wait,
        "frames that follow a drag, %": 100 * moved,
    }


def _actions(page):
    return _clicks(page) | _typed(page) | _what_ifs(page) | _threshold(page)


def _button(page, name):
    return page.locator("button", has_text=re.compile(f"^{name}$")).element_handle()


def _tabs(page):
    found = {}
    for name, selector in TABS.items():
        if name == "One case":
            cards = page.locator(".cards > .card")
            facts = [(cards.nth(n).locator(BOARD).nth(1).element_handle(), None) for n in range(3)]
            [*_changes(page, facts, _sentence(page))]
        found[name] = page.evaluate("(given) => timed.open(given)", [_button(page, name), selector])
        page.wait_for_timeout(300)
        if name == "How it works":
            found["Its six charts"] = page.locator("div.curves").first.evaluate(
                "(box) => timed.scroll(box)"
            )
            page.evaluate("scrollTo(0, 0)")
            page.wait_for_timeout(300)
    found["Review"] = page.evaluate("(button) => timed.download(button)", _button(page, "Review"))
    return found


def _meanwhile(browser, url):
    """A second visitor's slowest click, while the first waits for something that is not kept."""
    other, found = _arrive(_new_page(browser), url), {}
    values = _values(other, BOARD, 2_000)
    for name, start, link in (
        ("How it works", "timed.open([button, '.ranking li'])", UNSEEN),
        ("Review", "timed.download(button)", f"{UNSEEN}5"),
    ):
        page = _arrive(_new_page(browser), url + link)
        page.wait_for_timeout(500)
        page.evaluate(f"(button) => void {start}.then((ms) => took = ms)", _button(page, name))
        clicks = []
        for ms in _changes(other, values, _sentence(other), 50):
            clicks.append(ms)
            if took := page.evaluate("window.took"):
                break
        found[f"{name}, at a new threshold"] = took
        found[f"another's slowest click during {name}"] = max(clicks)
        page.close()
    other.close()
    return found


def _ours(browser, url, page):
    """The tabs come first, so that the server has had no time to spare."""
    first = _tabs(page)
    page.close()
    later = _tabs(page := _arrive(_new_page(browser), url))
    page.close()
    found = _actions(page := _arrive(_new_page(browser), url))
    page.close()
    for name in first:
        found |= {f"{name}, first visitor": first[name], f"{name}, next visitor": later[name]}
    return found | _meanwhile(browser, url)


def _theirs(browser, url, page):
    """An entry in their what-if tab stands beside each of our four changes."""
    page.get_by_text("What if...").locator("visible=true").first.click()
    figure = page.locator("[id^=clas-prediction-div]")
    box = page.locator("input[id^=feature-input-Income-input]").element_handle()
    figure.locator("table").wait_for(timeout=60_000)
    page.wait_for_timeout(4000)
    ms = _median(page, [(box, str(40 + number % 2 * 200)) for number in range(24)], figure, 600)
    page.close()
    return dict.fromkeys(["a click", "a typed number", "a what-if", "a threshold move"], ms)


def _measure(browser, command, chart, rest):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with listening(url, *command, port, cwd=ROOT):
        ready = time.time() - command[-1].stat().st_mtime  # touched when the model was fitted
        page, first, _ = _load(browser, url, chart)
        found, loads = rest(browser, url, page), []
        for _ in range(3):
            page, *load = _load(browser, url, chart)
            loads.append(load)
            page.close()
    seconds, megabytes = np.median(loads, axis=0)
    loading = {"page load, s": seconds, "page, MB": megabytes}
    return {"model to first chart, s": ready + first} | loading | found


def on_saved(browser, file):
    """All but the first chart, for a saved explainer that has a threshold and what-ifs."""
    with serving("serve", file) as url:
        page, seconds, megabytes = _load(browser, url, BOARD)
        return {"page load, s": seconds, "page, MB": megabytes} | _ours(browser, url, page)


def _wide():
    """100 features, two models, and two protected columns."""
    training = made_up(3_000, 100, seed=9)
    models = {
        name: HistGradientBoostingClassifier(max_iter=trees, random_state=0).fit(*training)
        for name, trees in (("old", 20), ("new", 40))
    }
    return prospex.explain(models, *made_up(5_000, 100), protected=["item 3", "item 7"])


def browser():
    """In ms, unless a row says otherwise. The first chart is timed from the fitted model."""
    rows = shuffled(*SEVEN["credit"][:2])
    part = int(0.4 * len(rows))
    with tempfile.TemporaryDirectory() as folder, _browser() as opened:
        file, wide = Path(folder) / "credit.parquet", Path(folder) / "wide.prospex"
        _wide().save(wide)
        on_wide = on_saved(opened, wide)  # first, so that the compiled code is cached
        rows[: 2 * part].assign(training=np.arange(2 * part) < part).to_parquet(file)
        peer = [PEER_PYTHON, Path(__file__).with_name("dashboard_peer.py"), file]
        columns = {
            "Prospex": _measure(opened, [sys.executable, "-c", OURS, file], BOARD, _ours),
            "explainerdashboard": _measure(opened, peer, ".main-svg .point", _theirs),
            "100 features": on_wide,
        }
    table = pd.DataFrame(columns, index=list(columns["Prospex"]))
    table.insert(2, "ratio", table["explainerdashboard"] / table["Prospex"])
    return table
