"""The contract of an adapter."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prospex._build.api import explain
from prospex._build.ingest.inputs import choose_inputs
from prospex.plugin import Adapter, open_model
from prospex.plugin._inputs.models import fitted_to
from prospex.spec import ModelSpec, Spec
from prospex.testing._rules import NAME, Rule, assert_rules, installed


def check_adapter(adapter: Adapter, source: Any, rows: pd.DataFrame, **settings: Any) -> None:
    """Check that an adapter's model predicts each row on its own, and leads to an explainer.

    Parameters
    ----------
    adapter : Adapter
        The one to check.
    source : object, path or URL
        A model that it takes.
    rows : pandas.DataFrame
        50 or more rows for that model.
    **settings
        The model's keys, as under `models.NAME` in a spec.

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.plugin import Adapter, registry
    >>> adapter = registry().get(Adapter, "callable")
    >>> testing.check_adapter(adapter, lambda rows: rows["age"] > 40, testing.example_rows())
    """
    spec = ModelSpec.parse({**settings, "adapter": NAME}, "the settings")
    model = cache(lambda: open_model(source, spec, trust=True))

    def predictions(some: pd.DataFrame, probabilities: bool = False) -> Any:
        inputs = choose_inputs(model(), spec.inputs, list(rows.columns), (), ())
        own, _ = fitted_to(rows[inputs], "model", model(), Spec(models={"model": spec}))
        predict = own.probabilities if probabilities else own.predict
        if predict is None:
            return np.asarray(model().recorded)[some.index]
        given = some[inputs].reset_index(drop=True)
        result = np.asarray(predict(given))
        if not given.equals(some[inputs].reset_index(drop=True)):
            raise ValueError("it changed the rows that it was handed")
        return result

    def same(one: Any, other: Any) -> bool:
        numeric = one.dtype.kind == "f"
        return bool(np.allclose(one, other, atol=1e-5) if numeric else np.array_equal(one, other))

    rows = rows.reset_index(drop=True)
    strangers = [None, object(), "text", Path("no such file.unknown")]
    quick: dict[str, Any] = {
        "effort": "quick",
        "model_budget": 2_000,
        "model_inputs": spec.inputs,
    }
    with installed(adapter):
        rules: dict[str, Rule] = {
            "apply to the model": lambda: adapter.applies(source),
            "turn down what is not a model": lambda: not any(map(adapter.applies, strangers)),
            "give predict or recorded": lambda: (
                (model().predict is None) != (model().recorded is None)
            ),
            "give one prediction for each row": lambda: len(predictions(rows)) == len(rows),
            "answer a row alike in any order": lambda: same(
                predictions(rows)[::-1], predictions(rows[::-1])
            ),
            "answer a single row": lambda: same(predictions(rows)[:1], predictions(rows[:1])),
            "give a row's probabilities alike in any order": lambda: (
                model().probabilities is None
                or same(predictions(rows, True)[::-1], predictions(rows[::-1], True))
            ),
            "lead to an explainer": lambda: bool(explain(model(), rows, **quick).features),
        }
        assert_rules(adapter, rules)
