"""Every operation through Python and HTTP, and every command, on a small and a large explainer."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import requests

import prospex
from prospex.apps.server.operations import OPERATIONS
from tests.benchmarks.timing import TimedModel, made_up, median_ms
from tests.running import PROSPEX, run, serving

CLICKS = {"item 3": "a", "item 7": "d"}
TYPED = CLICKS | {"item 0": 0.4}
BODIES = {
    "query": {"evidence": CLICKS},
    "query, typed": {"evidence": TYPED},
    "query, backward": {"evidence": CLICKS | {"@outcome": "missed"}},
    "query, other threshold": {"evidence": CLICKS, "threshold": 0.3},
    "batch, 100": {"queries": [CLICKS] * 100},
    "preview": {"evidence": CLICKS},
    "what-if": {"evidence": CLICKS, "change": {"item 1": 1.5}},
    "case": {"evidence": TYPED},
    "risks": {"evidence": CLICKS},
    "threshold": {"share": 0.2},
    "gaps": {},
    "drivers": {},
    "by-group": {"columns": ["item 3", "item 7"]},
    "proxies": {"column": "item 3"},
    "differences": {"first": {"item 3": "a"}, "second": {"item 3": "e"}},
    "switches": {"against": "labels"},
}


def _first_and_later(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start), median_ms(lambda _: work(), range(9), 1)


def _in_python(file):
    explainer, found = prospex.load(file), {}
    explainer.what_if(TYPED, {"item 1": 0})  # loads the compiled code
    for name, body in BODIES.items():
        operation = OPERATIONS[name.partition(",")[0]]
        asked = operation.takes.model_validate(body)
        own = explainer if asked.threshold is None else explainer.at_threshold(asked.threshold)
        found[name] = _first_and_later(partial(operation.run, own, asked))
    return pd.DataFrame(found, ["Python, first", "Python, later"]).T


def _over_http(file):
    """With the longest that a second caller's query waited during the first call."""
    found = {}
    with serving("serve", file) as address, requests.Session() as one, requests.Session() as other:

        def ask(session, name):
            url = f"{address}/api/explainers/{file.stem}/{name.partition(',')[0]}"
            start = time.perf_counter()
            session.post(url, json=BODIES[name]).raise_for_status()
            return 1000 * (time.perf_counter() - start)

        ask(one, "query")
        for name in BODIES:
            with ThreadPoolExecutor(1) as pool:
                first, waits = pool.submit(ask, one, name), [ask(other, "query")]
                while not first.done():
                    waits.append(ask(other, "query"))
            found[name] = median_ms(partial(ask, one), [name] * 9, 1), max(waits)
    return pd.DataFrame(found, ["HTTP, later", "another's wait"]).T


def _commands(file):
    lines = {
        "--help": [],
        "query": [file, "item 3=a", "item 0=0.4"],
        "report": [file, "item 3=a", "-o", file.with_suffix(".html")],
        "review": [file, "-o", file.with_suffix(".html")],
    }
    times = {
        f"prospex {name}": median_ms(lambda words: run(PROSPEX, *words), [[name, *rest]] * 3)
        for name, rest in lines.items()
    }
    return pd.Series(times, name="command").to_frame()


def on_saved(file):
    return pd.concat([_in_python(file), _over_http(file), _commands(file)], axis=1)


def saved(rows, columns, file):
    models = {gives: TimedModel(columns, gives) for gives in ("risk", "labels")}
    prospex.explain(models, *made_up(rows, columns), protected=["item 3", "item 7"]).save(file)
    return file


def interfaces():
    """In ms, with two models and two protected columns."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "timed.prospex"
        sizes = (5_000, 25), (50_000, 250)
        return pd.concat({size: on_saved(saved(*size, file)) for size in sizes})
