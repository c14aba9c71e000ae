"""Rates by group, against Fairlearn."""

import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate
from sklearn.metrics import precision_score, recall_score

import prospex
from tests.benchmarks.timing import TimedModel, made_up, median_ms

RATES = {
    "recall": recall_score,
    "precision": precision_score,
    "false_positive_rate": false_positive_rate,
}


def groups():
    """Three rates with intervals for five groups. Fairlearn's come from 200 resamples."""
    found = {}
    for count in (2_600, 26_000):
        model, (rows, truth) = TimedModel(10, "risk"), made_up(count, 10)
        ex = prospex.explain(model, rows, truth, protected=["item 3"])
        given = {
            "y_true": truth == "yes",
            "y_pred": model(rows) >= 0.5,
            "sensitive_features": rows["item 3"],
        }

        def bootstrap(seed, given=given):
            settings = {"n_boot": 200, "ci_quantiles": [0.05, 0.95], "random_state": seed}
            return MetricFrame(metrics=RATES, **given, **settings).by_group_ci

        ours, theirs = median_ms(ex.by_group, ["item 3"] * 50), median_ms(bootstrap, [0])
        error = ex.by_group("item 3")[list(RATES)] - MetricFrame(metrics=RATES, **given).by_group
        found[f"{count:,} rows"] = {
            "Prospex, ms": ours,
            "Fairlearn, ms": theirs,
            "ratio": theirs / ours,
            "largest difference": error.abs().max().max(),
        }
    return pd.DataFrame(found).T
