"""The two stock models that a spec can ask for, so that no pack needs training code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from prospex._base.types import Floats
from prospex._build.common.columns import Column
from prospex.spec import ModelSpec


def train(
    spec: ModelSpec,
    rows: pd.DataFrame,
    columns: Sequence[Column],
    truth: pd.Series,
    *,
    numeric: bool,
    weights: Floats | None,
    seed: int,
) -> Any:
    """A scikit-learn pipeline: gaps filled and numbers scaled, then a linear or boosted model."""
    from sklearn import compose, ensemble, impute, linear_model, pipeline, preprocessing

    numbers = [column.name for column in columns if column.kind != "category"]
    words = [column.name for column in columns if column.kind == "category"]

    def plain(given: pd.DataFrame) -> pd.DataFrame:
        given = given.assign(
            **{c.name: c.numbers(given[c.name]) for c in columns if c.name in numbers}
        )
        logs = {name: np.sign(given[name]) * np.log1p(abs(given[name])) for name in spec.log_inputs}
        # By way of "string", as pandas 2's "str" spells a gap out: "nan", "None" or "<NA>".
        texts = {
            name: given[name].astype("string").to_numpy(object, na_value=np.nan) for name in words
        }
        return given.assign(**logs | texts)

    scale = pipeline.make_pipeline(
        impute.SimpleImputer(strategy="median", keep_empty_features=True),
        preprocessing.StandardScaler(),
    )
    encode = preprocessing.OneHotEncoder(
        handle_unknown="ignore", sparse_output=False, max_categories=50
    )
    if spec.train == "linear":
        model = linear_model.Ridge() if numeric else linear_model.LogisticRegression(max_iter=1000)
    elif numeric:
        model = ensemble.GradientBoostingRegressor(random_state=seed)
    else:
        model = ensemble.GradientBoostingClassifier(random_state=seed)
    if numeric and truth.min() >= 0:  # a count or an amount, which cannot be negative
        model = compose.TransformedTargetRegressor(
            model, func=np.asarray, inverse_func=lambda said: said.clip(0), check_inverse=False
        )
    prepare = compose.make_column_transformer((scale, numbers), (encode, words))
    whole = pipeline.make_pipeline(preprocessing.FunctionTransformer(plain), prepare, model)
    for_model = {f"{whole.steps[-1][0]}__sample_weight": weights}
    return whole.fit(rows[[column.name for column in columns]], truth, **for_model)
