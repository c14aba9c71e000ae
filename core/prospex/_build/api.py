"""The two ways into a build: Python objects, or a spec."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from prospex._build.blackbox import open_model
from prospex._build.columns import read_column, reason_to_set_aside
from prospex._build.pipeline import build_contents
from prospex._build.training import train
from prospex._errors import ProspexError, unknown
from prospex._explainer import Explainer
from prospex._frames import as_frame
from prospex._registry import blaming
from prospex._tables import read_table
from prospex._types import Progress
from prospex.spec import ModelSpec, Spec

_FEW_CLASSES = 12


def _silent(step: str, done: float) -> None:
    """Report nothing."""


def explain(
    model: Any,
    X: Any,  # noqa: N803
    y: Any = None,
    *,
    progress: Progress | None = None,
    trust: bool = False,
    **settings: Any,
) -> Explainer:
    """Explain a model on validation rows `X`, beside the truth `y` if it is given.

    `model` is a fitted estimator, a function of a DataFrame, recorded predictions, or a dict of
    these by name. `settings` are the keys of a spec.
    """
    spec = Spec.parse(_plain(settings), "the arguments of explain()")
    sources = model if isinstance(model, Mapping) else {next(iter(spec.models), "model"): model}
    if stray := [name for name in spec.models if name not in sources]:
        raise ProspexError(f"models: {unknown('model', stray[0], sources)}")
    models = {
        str(name): open_model(source, spec.models.get(name, ModelSpec()), trust=trust)
        for name, source in sources.items()
    }
    frame = as_frame(X)
    if y is None and spec.data.truth is not None:
        y = _column(frame, spec.data.truth, "data.truth")
    return Explainer(build_contents(frame, models, y, spec, progress or _silent))


def _plain(value: Any) -> Any:
    """NumPy and pandas values as the lists and numbers that a TOML file would hold."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple | set):
        return [_plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _column(frame: pd.DataFrame, name: str, key: str) -> "pd.Series[Any]":
    if name not in frame:
        raise ProspexError(f"{key}: {unknown('column', name, frame.columns)}")
    return frame[name]


def build(
    spec: Spec, table: Any = None, *, progress: Progress | None = None, trust: bool = False
) -> Explainer:
    """Build the explainer that a spec describes. `table` stands in for `data.path`."""
    progress = progress or _silent
    if not spec.models:
        raise ProspexError("models: the spec names none. Add a table such as [models.mine].")
    if table is None:
        if spec.data.path is None:
            raise ProspexError("data.path: the spec names no table.")
        progress("Reading the table", 0.0)
        table = read_table(spec.data.path, spec)
    frame, in_source = as_frame(table), getattr(table, "attrs", {}).get("source_rows", 0)
    truth = None if spec.data.truth is None else _column(frame, spec.data.truth, "data.truth")
    outputs = [spec.data.truth, *(model.column for model in spec.models.values())]
    features = frame.drop(columns=[name for name in outputs if name in frame])
    for_training = _training_rows(frame, truth, spec)
    models = {}
    for name, own in spec.models.items():
        source: Any = own.file
        if own.column is not None:
            source = _column(frame, own.column, f"models.{name}.column")[~for_training]
        elif own.train and truth is not None:
            progress(f"Training the model {name}", 0.0)
            source = _trained(own, features[for_training], truth[for_training], spec)
        if source is None:
            raise ProspexError(f"models.{name}: give one of `file`, `column` and `train`.")
        models[name] = open_model(source, own, trust=trust)
    actual = None if truth is None else truth[~for_training]
    explained = features[~for_training]
    source_rows = in_source * len(explained) // max(len(frame), 1)
    return Explainer(build_contents(explained, models, actual, spec, progress, source_rows))


def _training_rows(frame: pd.DataFrame, truth: "pd.Series[Any] | None", spec: Spec) -> Any:
    if not any(model.train for model in spec.models.values()):
        return np.zeros(len(frame), bool)
    if truth is None:
        raise ProspexError("data.truth: a model with `train` needs the true outcome to learn from.")
    return np.random.default_rng(spec.seed).random(len(frame)) < spec.data.train_share


def _trained(own: ModelSpec, rows: pd.DataFrame, truth: "pd.Series[Any]", spec: Spec) -> Any:
    inputs = spec.model_inputs or [
        name
        for name in rows.columns
        if name != spec.cases
        and not reason_to_set_aside(read_column(name, rows[name], spec.column(name)), spec.column(name))
    ]
    for name in inputs:
        _column(rows, name, "model_inputs")
    numeric = truth.dtype.kind in "iuf" and truth.nunique() > _FEW_CLASSES
    if spec.outcome.kind or spec.outcome_bins:
        numeric = spec.outcome.kind != "category"
    known = truth.notna()
    with blaming("Training the model"):
        return train(own, rows.loc[known, inputs], truth[known], numeric=numeric, seed=spec.seed)
