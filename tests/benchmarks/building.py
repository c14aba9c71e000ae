"""The time and memory of builds."""

import os
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import prospex
from prospex.spec import Spec
from tests.benchmarks.timing import OUTPUTS, TimedModel, apart, made_up, peak_mb


def _build(rows, columns, effort, gives):
    # For the imports and the compiled code.
    prospex.explain(TimedModel(5, gives), *made_up(200, 5, gives=gives), effort="quick")
    model, table = TimedModel(columns, gives), made_up(rows, columns, gives=gives)
    start = time.perf_counter()
    explainer = prospex.explain(model, *table, effort=effort)
    seconds = time.perf_counter() - start
    return {
        "in all, s": seconds,
        "of which the model, s": model.seconds,
        "peak MB": peak_mb(),
        "skill": explainer.fidelity["skill"].mean(),
    }


def builds():
    """By rows, columns, effort and what the model gives, once Prospex is imported."""
    sizes = [
        (5_000, 25, "quick", "risk"),
        *((5_000, 25, "normal", gives) for gives in OUTPUTS),
        (50_000, 25, "normal", "risk"),
        (5_000, 250, "normal", "risk"),
        (1_000, 2_000, "normal", "labels"),
        (1_000, 2_000, "normal", "risk"),
        (100_000, 200, "normal", "risk"),
    ]
    return pd.DataFrame({size: apart(_build, *size) for size in sizes}).T


def _first_build():
    model, table = TimedModel(25, "risk"), made_up(5_000, 25)
    start = time.perf_counter()
    prospex.explain(model, *table).query({"item 0": 0}).to_dict()
    return time.perf_counter() - start


def install():
    """A build and an answer in a fresh process, before and after the compiled code is cached."""
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        times = {name: apart(_first_build) for name in ("first", "second", "third")}
    return pd.Series(times, name="s").to_frame()


def _from_folder(folder):
    start = time.perf_counter()
    prospex.build(Spec(data={"path": folder}, models={"model": {"column": "said"}}))
    return {"s": time.perf_counter() - start, "peak MB": peak_mb()}


def folders():
    """Recorded predictions in a Parquet folder of 30 columns, in a fresh process."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        for part in range(1, 21):
            rows, said = made_up(500_000, 29, seed=part)
            rows.assign(said=said).to_parquet(Path(folder) / f"part-{part}.parquet")
            if part in (2, 20):
                found[f"{part * 500_000:,} rows"] = apart(_from_folder, folder)
    return pd.DataFrame(found).T
