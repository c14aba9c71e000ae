"""Clocks, and made-up tables of any size."""

import multiprocessing
import resource
import time

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

MEMORY_CAP = 8 * 2**30
OUTPUTS = "labels", "risk", "amounts"


def median_ms(work, cases, seconds=3):
    """The median over the cases, or over as many as fit in the time, after one to warm up."""
    work(cases[0])
    times, deadline = [], time.perf_counter() + seconds
    for case in cases:
        start = time.perf_counter()
        work(case)
        times.append(time.perf_counter() - start)
        if start > deadline and len(times) >= 3:
            break
    return 1000 * float(np.median(times))


def _capped(work, arguments):
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = MEMORY_CAP if hard == resource.RLIM_INFINITY else min(hard, MEMORY_CAP)
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    return work(*arguments)


def apart(work, *arguments, seconds=600):
    """The result of some work in a fresh process with a cap on its memory and its time."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply_async(_capped, [work, arguments]).get(seconds)


def peak_mb():
    """This process's own. `getrusage` would start from its parent's."""
    with open("/proc/self/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def made_up(rows, columns, seed=0, gives="labels"):
    """Correlated columns, a quarter of them categories and some with gaps, and a truth."""
    fixed, rng = np.random.default_rng(1), np.random.default_rng(seed)
    causes, table, score = rng.normal(size=(rows, 8)), {}, np.zeros(rows)
    for number in range(columns):
        values = causes @ (fixed.normal(size=8) * (fixed.random(8) < 0.25)) + rng.normal(size=rows)
        score += fixed.normal() * np.tanh(values) / (1 + number / 5)
        if number % 4 == 3:
            codes = np.digitize(values, [-1.5, -0.5, 0.5, 1.5])
            table[f"item {number}"] = pd.Categorical.from_codes(codes, list("abcde"))
        else:
            table[f"item {number}"] = np.where(
                rng.random(rows) < 0.05 * (number % 5 == 0), np.nan, values.round(3)
            )
    score += rng.normal(size=rows) / 2
    truth = 100 * np.exp(score / 3) if gives == "amounts" else np.where(score > 0.5, "yes", "no")
    return pd.DataFrame(table), truth


class TimedModel:
    """A boosted model of `made_up` that keeps count of its own time."""

    def __init__(self, columns, gives="labels"):
        kind = (
            HistGradientBoostingRegressor if gives == "amounts" else HistGradientBoostingClassifier
        )
        self.model, self.gives, self.seconds = kind(max_iter=40, random_state=0), gives, 0.0
        self.model.fit(*made_up(3000, columns, 9, gives))

    def __call__(self, rows):
        start, model = time.perf_counter(), self.model
        said = model.predict_proba(rows)[:, 1] if self.gives == "risk" else model.predict(rows)
        self.seconds += time.perf_counter() - start
        return said
