"""The app in Chromium, beside explainerdashboard on the same table and kind of model."""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import prospex
from tests.benchmarks.tasks import SEVEN, shuffled
from tests.benchmarks.timing import TimedModel, made_up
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
# Asked at every frame. A locator would wait up to half a second between looks.
DRAWN = """(selector) => {
    const within = (root) => root.querySelector(selector) ||
        [...root.querySelectorAll("*")].some((node) => node.shadowRoot && within(node.shadowRoot));
    return Boolean(within(document));
}"""
# From the event to the end of the first frame in which the number is different.
PAINT = """async ([control, figure, value]) => {
    const before = figure.textContent, start = performance.now();
    if (value === null) control.click();
    else {
        const {set} = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        set.call(control, value);
        control.dispatchEvent(new Event("input", {bubbles: true}));
    }
    while (figure.textContent === before) {
        if (performance.now() - start > 3000) return null;
        await new Promise(requestAnimationFrame);
    }
    await new Promise((done) => setTimeout(done));
    return performance.now() - start;
}"""


@contextmanager
def _browser():
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=chromium.find(playwright), args=offline)


def _load(browser, url, chart):
    """A page with an empty cache, the seconds to its first chart, and its MB, unpacked."""
    page, replies, frames = browser.new_page(viewport={"width": 1360, "height": 900}), [], []
    page.on("requestfinished", lambda request: replies.extend([request]))
    page.on("websocket", lambda s: s.on("framereceived", lambda frame: frames.extend([frame])))
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function(DRAWN, arg=chart, timeout=120_000)
    seconds = time.perf_counter() - start
    page.wait_for_timeout(1000)
    bodies = [
        r.response().body()
        for r in list(replies)
        if r.url.startswith(url) and r.response().status == 200
    ]
    return page, seconds, sum(map(len, [*bodies, *frames])) / 1e6


def _paint_ms(page, controls, figure):
    times, rng = [], np.random.default_rng(0)
    for control, value in controls:
        times.append(
            page.evaluate(PAINT, [control.element_handle(), figure.element_handle(), value])
        )
        # A fixed pause would keep every change at the same point between two frames.
        page.wait_for_timeout((600 if value else 150) + rng.uniform(0, 17))
    return np.median([ms for ms in times if ms is not None])


def _our_paint(page):
    values = page.locator("button[aria-pressed]")
    controls = [(values.nth(number // 2 % 12), None) for number in range(72)]
    return _paint_ms(
        page, controls, page.get_by_role("region", name="Outcome").locator(".sentence")
    )


def _their_paint(page):
    page.get_by_text("What if...").locator("visible=true").first.click()
    figure, box = (
        page.locator("[id^=clas-prediction-div]"),
        page.locator("input[id^=feature-input-Income-input]"),
    )
    figure.locator("table").wait_for(timeout=60_000)
    page.wait_for_timeout(4000)
    return _paint_ms(page, [(box, str(40 + number % 2 * 200)) for number in range(40)], figure)


def _measure(browser, command, chart, paint):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with listening(url, *command, port, cwd=ROOT):
        ready = time.time() - command[-1].stat().st_mtime  # touched when the model was fitted
        loads = []
        for _ in range(4):
            page, *found = _load(browser, url, chart)
            loads.append(found)
            if len(loads) < 4:
                page.close()
        seconds, megabytes = np.median(loads[1:], axis=0)
        painted = paint(page)
        page.close()
    return {
        "model to first chart, s": ready + loads[0][0],
        "page load, s": seconds,
        "page, MB": megabytes,
        "change to paint, ms": painted,
    }


def browser():
    """Each in a fresh process. The first chart is timed from the fitted model, imports included."""
    rows = shuffled(*SEVEN["credit"][:2])
    part = int(0.4 * len(rows))
    with tempfile.TemporaryDirectory() as folder, _browser() as opened:
        file = Path(folder) / "credit.parquet"
        rows[: 2 * part].assign(training=np.arange(2 * part) < part).to_parquet(file)
        peer = [PEER_PYTHON, Path(__file__).with_name("dashboard_peer.py"), file]
        table = pd.DataFrame(
            {
                "Prospex": _measure(
                    opened, [sys.executable, "-c", OURS, file], "button[aria-pressed]", _our_paint
                ),
                "explainerdashboard": _measure(opened, peer, ".main-svg .point", _their_paint),
            }
        )
        prospex.explain(TimedModel(100), *made_up(5_000, 100)).save(Path(folder) / "wide.prospex")
        with serving("serve", Path(folder) / "wide.prospex") as url:
            page, *_ = _load(opened, url, "button[aria-pressed]")
            table.loc["the same at 100 features, ms", "Prospex"] = _our_paint(page)
    return table.assign(ratio=table["explainerdashboard"] / table["Prospex"])
