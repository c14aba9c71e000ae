"""Estimators saved with pickle or joblib."""

from pathlib import Path
from typing import Any

from prospex.plugin import Adapter, Model, hookimpl, open_model
from prospex.spec import ModelSpec


def _applies(source: Any) -> bool:
    return isinstance(source, Path) and source.suffix.lower() in (".pkl", ".pickle", ".joblib")


def _adapt(path: Path, spec: ModelSpec) -> Model:
    import joblib

    return open_model(joblib.load(path), spec.model_copy(update={"adapter": None}))


@hookimpl
def prospex_adapters() -> list[Adapter]:
    """Give the adapter."""
    return [Adapter("pickle", _applies, _adapt, runs_code=True)]
