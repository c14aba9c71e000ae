"""Halves the wait after an install: a second process compiles what a build needs last.

numba compiles on one core, whatever the threads. What either process compiles is cached on disk,
where the other finds it.
"""

import atexit
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import numpy as np
import pandas as pd

from prospex._base.jit import on_compiling
from prospex._base.types import OUTCOME


@contextmanager
def precompiling() -> Iterator[None]:
    """Starts that process if anything within has to be compiled for the cache."""
    with on_compiling(lambda is_cached: is_cached and _start()):
        yield


@cache
def _start() -> None:
    if (os.process_cpu_count() or 1) < 2 or sys.argv[:1] == [__file__]:
        return
    silent = subprocess.DEVNULL
    with suppress(OSError):  # then this process compiles it all
        command = [sys.executable, "-P", "-m", __name__]
        helper = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
        atexit.register(helper.wait)
        atexit.register(helper.terminate)  # the last registered runs first


def _compile_answers() -> None:
    """A tiny build whose learner compiles nothing, and a question to it."""
    from prospex._build.api import explain

    values = np.random.default_rng(0).normal(size=(400, 2))
    explainer = explain(
        {"risk": lambda rows: 1 / (1 + np.exp(-rows["a"])), "label": lambda rows: rows["b"] > 0},
        pd.DataFrame(values, columns=["a", "b"]),
        values.sum(axis=1) > 0,
        learner="expert",
        edges=[(OUTCOME, "a"), (OUTCOME, "b")],
        effort="quick",
        model_budget=len(values),
    )
    for model in map(explainer.using, explainer.models):
        model.query({"a": 0, "b": 0}).to_dict()


if __name__ == "__main__":
    _compile_answers()
