"""Calls a model: only its inputs, within its budget, and with its answers checked."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prospex._contracts import Adapter, Model
from prospex._errors import ProspexError, blaming, listing, suggestion
from prospex._registry import registry
from prospex.spec import ModelSpec

_BATCH = 50_000


def open_model(source: Any, spec: ModelSpec, *, trust: bool = False) -> Model:
    """Find the adapter for an object or a file."""
    if isinstance(source, Model):
        return source
    if isinstance(source, Path) and not source.exists():
        raise ProspexError(f"There is no model file {source}.")
    adapter = registry().get(Adapter, spec.adapter) if spec.adapter else _best_adapter(source)
    if adapter.runs_code and not trust:
        raise ProspexError(
            f"Loading {source} can run any code that it holds. If you trust where it came from, "
            "pass --trust (in Python, trust=True)."
        )
    with blaming(f"The adapter {adapter.name!r}"):
        return adapter.adapt(source, spec)


def _best_adapter(source: Any) -> Adapter:
    adapters = registry().all(Adapter)
    broken = []
    for adapter in sorted(adapters.values(), key=lambda adapter: -adapter.priority):
        try:
            if adapter.applies(source):
                return adapter
        except Exception as error:  # one plugin's fault must not stop the others
            broken.append(f" The adapter {adapter.name!r} failed: {error}")
    what = str(source) if isinstance(source, Path) else f"a {type(source).__name__}"
    raise ProspexError(
        f"No adapter takes {what} as a model. Give a fitted estimator, a function of a DataFrame, "
        f"or recorded predictions. The adapters are {listing(adapters)}.{''.join(broken)}"
    )


def choose_inputs(
    model: Model,
    named: Sequence[str] | None,
    columns: Sequence[str],
    identifiers: Collection[str],
    truth: Collection[str],
) -> list[str]:
    """The columns that a model is sent."""
    if model.predict is None:
        return []
    inputs = list(named or model.inputs or (c for c in columns if c not in {*identifiers, *truth}))
    if named and model.inputs and set(named) == set(model.inputs):
        inputs = list(model.inputs)
    if lacking := [name for name in inputs if name not in columns]:
        raise ProspexError(
            f"The model takes {listing(lacking)}, which the table lacks."
            f"{suggestion(lacking[0], columns)} Its columns are {listing(columns)}."
        )
    if leaked := [name for name in inputs if name in truth]:
        raise ProspexError(
            f"The model's inputs include {listing(leaked)}, which is the truth. "
            "Name the other inputs in model_inputs, or refit the model without it."
        )
    return inputs


def paired(values: Any, index: "pd.Index[Any]", what: str) -> Any:
    """Values that go with the table's rows, one each. They are never matched up by guesswork."""
    if not hasattr(values, "__len__") or isinstance(values, str | dict | set):
        raise ProspexError(f"{what} must be a Series or an array, not {type(values).__name__}.")
    if len(values) != len(index):
        raise ProspexError(f"{what} has {len(values):,} rows, but the table has {len(index):,}.")
    if isinstance(values, pd.Series | pd.DataFrame) and not values.index.equals(index):
        raise ProspexError(
            f"{what} has another index than the table, so their rows may not match. Align it "
            "with .loc[X.index], or pass .to_numpy() if the order is already the same."
        )
    return values.to_pandas() if hasattr(values, "to_pandas") else values


class BlackBox:
    """One model during a build."""

    def __init__(self, name: str, model: Model, inputs: list[str], budget: int) -> None:
        self.name, self.model, self.inputs = name, model, inputs
        self.budget, self.rows_sent = budget, 0
        self.classes = None if model.classes is None else list(model.classes)

    @property
    def rows_left(self) -> int:
        """How many more rows it may be sent."""
        return 0 if self.model.predict is None else self.budget - self.rows_sent

    def predict(self, inputs: pd.DataFrame) -> "pd.Series[Any]":
        """A label or number for each row."""
        assert self.model.predict is not None and len(inputs) <= self.rows_left
        parts = []
        for start in range(0, len(inputs), _BATCH):
            batch = inputs.iloc[start : start + _BATCH].reset_index(drop=True)
            self.rows_sent += len(batch)
            with blaming(f"The model {self.name!r}, given the columns {listing(self.inputs, 8)},"):
                output = self.model.predict(batch)
            parts.append(self.read(output, len(batch)))
        return pd.concat(parts, ignore_index=True)

    def read(self, output: Any, rows: int) -> "pd.Series[Any]":
        """A model's output as one value for each row."""
        culprit = f"The model {self.name!r}"
        if not isinstance(output, pd.Series | pd.DataFrame | pd.Categorical):
            with blaming(f"Reading what {culprit.lower()} gave"):
                output = np.asarray(output, object if isinstance(output, list) else None)
        if output.ndim not in (1, 2) or len(output) != rows:
            raise ProspexError(f"{culprit} gave shape {output.shape} for {rows:,} rows.")
        table = pd.DataFrame(output).reset_index(drop=True).infer_objects()
        values = table.iloc[:, 0] if table.shape[1] == 1 else self._likeliest(table)
        if isinstance(values.dtype, pd.CategoricalDtype) and self.classes is None:
            self.classes = list(values.cat.categories)
        lacking = values.isna() | (np.isinf(values) if values.dtype.kind == "f" else values == "")
        if lacking.any():
            raise ProspexError(
                f"{culprit} has no finite prediction for {int(lacking.sum()):,} of {rows:,} rows. "
                "Every row needs one: leave such rows out, or make the model handle them."
            )
        return values

    def _likeliest(self, table: pd.DataFrame) -> "pd.Series[Any]":
        shares = table.apply(pd.to_numeric, errors="coerce").to_numpy(float)
        if not ((shares >= 0).all() and np.allclose(shares.sum(axis=1), 1, atol=0.02)):
            raise ProspexError(
                f"The model {self.name!r} gave {table.shape[1]} values for each row, and they are "
                "not class probabilities that sum to 1. Explain one output at a time."
            )
        self.classes = self.classes or list(table.columns)
        if len(self.classes) != table.shape[1]:
            raise ProspexError(
                f"The model {self.name!r} gave {table.shape[1]} probabilities for its classes "
                f"{listing(self.classes)}."
            )
        return pd.Series(self.classes).take(shares.argmax(axis=1)).reset_index(drop=True)
