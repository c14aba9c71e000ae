"""The second process of `precompiling`."""

import numpy as np
import pandas as pd

from prospex._base.types import OUTCOME
from prospex._build.api import explain


def _compile_answers() -> None:
    """A tiny build whose learner compiles nothing, and a question to it."""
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
    explainer.network.propagate(np.zeros((1, explainer.network.width)))  # by the junction tree


if __name__ == "__main__":
    _compile_answers()
