"""The two stock models that a spec can ask for, so that no pack needs training code."""

from typing import Any

import pandas as pd

from prospex.spec import ModelSpec


def train(spec: ModelSpec, rows: pd.DataFrame, truth: "pd.Series[Any]", *, numeric: bool, seed: int) -> Any:
    """A scikit-learn pipeline: gaps filled and numbers scaled, then a linear or boosted model."""
    from sklearn import compose, ensemble, impute, linear_model, pipeline, preprocessing

    numbers = list(rows.select_dtypes("number"))
    scale = pipeline.make_pipeline(
        impute.SimpleImputer(strategy="median", keep_empty_features=True),
        preprocessing.StandardScaler(),
    )
    encode = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=50)
    prepare = compose.make_column_transformer(
        (scale, numbers), (encode, [name for name in rows if name not in numbers])
    )
    if spec.train == "linear":
        model = linear_model.Ridge() if numeric else linear_model.LogisticRegression(max_iter=1000)
    elif numeric:
        model = ensemble.GradientBoostingRegressor(random_state=seed)
    else:
        model = ensemble.GradientBoostingClassifier(random_state=seed)
    return pipeline.make_pipeline(prepare, model).fit(rows, truth)
