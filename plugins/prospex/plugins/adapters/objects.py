"""Models that are Python objects: estimators, functions and recorded predictions."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from prospex import ProspexError
from prospex.plugin import Adapter, Model, hookimpl
from prospex.plugins.adapters._padding import Predict, as_trained
from prospex.spec import ModelSpec


def adapt_estimator(estimator: Any, spec: ModelSpec) -> Model:
    """Anything with a `predict` in scikit-learn's manner."""
    kind = None
    if hasattr(estimator, "__sklearn_tags__"):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils import get_tags
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(estimator)
        except NotFittedError:
            raise ProspexError(
                f"The {type(estimator).__name__} is not fitted. Call fit first."
            ) from None
        kind = get_tags(estimator).estimator_type
    classes, inputs = (getattr(estimator, name, None) for name in ("classes_", "feature_names_in_"))
    if classes is not None and np.ndim(classes[0]):
        raise ProspexError("The model has several outputs. Explain one output at a time.")
    categories = list(_categories(estimator))

    def wrap(call: Predict) -> Predict:
        return as_trained(_flexible(call) if inputs is None else call, categories)

    return Model(
        predict=wrap(estimator.predict),
        probabilities=wrap(estimator.predict_proba)
        if hasattr(estimator, "predict_proba")
        else None,
        kind="number" if kind == "regressor" else "category" if classes is not None else None,
        classes=None if classes is None else list(classes),
        inputs=None if inputs is None else [str(name) for name in inputs],
    )


def _categories(part: Any, depth: int = 20) -> Iterator[Any]:
    """The values that the encoders within an estimator were fitted on."""
    if hasattr(part, "__sklearn_tags__"):
        own = getattr(part, "__dict__", {})
        yield from (value for values in own.get("categories_", []) for value in values)
        part = list(own.values())
    if isinstance(part, list | tuple) and depth:
        for inner in part:
            yield from _categories(inner, depth - 1)


def _flexible(predict: Callable[[Any], Any]) -> Predict:
    """Sends a DataFrame, or an array if the first call shows that it takes no DataFrame."""
    forms: list[Callable[[pd.DataFrame], Any]] = [_as_given, pd.DataFrame.to_numpy]

    def call(rows: pd.DataFrame) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "X has feature names")
            try:
                result = predict(forms[0](rows))
            except Exception as first:
                if len(forms) == 1 or isinstance(first, OSError):  # no fault of the form
                    raise
                try:
                    result = predict(forms[1](rows))
                except Exception:
                    raise first from None
                del forms[0]
        del forms[1:]
        return result

    return call


def _as_given(rows: pd.DataFrame) -> pd.DataFrame:
    """Columns that the caller had numbered get their numbers back."""
    numbered = all(name.isdecimal() and str(int(name)) == name for name in rows.columns)
    return rows.rename(columns=int) if numbered else rows.copy(deep=False)


def _is_recorded(source: Any) -> bool:
    return isinstance(source, list | tuple | pd.Categorical) or hasattr(source, "__array__")


@hookimpl
def prospex_adapters() -> list[Adapter]:
    """Give the three adapters."""
    return [
        Adapter("scikit-learn", lambda source: hasattr(source, "predict"), adapt_estimator, -10),
        Adapter("callable", callable, lambda function, _: Model(predict=_flexible(function)), -20),
        Adapter("recorded", _is_recorded, lambda values, _: Model(recorded=values), -5),
    ]
