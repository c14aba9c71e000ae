"""Serves the credit model in explainerdashboard. It runs in an environment of its own."""

import os
import sys

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

if __name__ == "__main__":
    table, port = pd.read_parquet(sys.argv[1]), int(sys.argv[2])
    truth, training = (table.pop("Status") == "bad").astype(int), table.pop("training")
    words = list(table.select_dtypes(exclude="number"))
    rows = pd.get_dummies(table.fillna(table.median(numeric_only=True)), dtype=int)
    model = HistGradientBoostingClassifier(random_state=0, class_weight="balanced")
    model.fit(rows[training], truth[training])
    os.utime(sys.argv[1])
    from explainerdashboard import ClassifierExplainer, ExplainerDashboard

    explainer = ClassifierExplainer(model, rows[~training], truth[~training], cats=words)
    ExplainerDashboard(explainer).run(port=port, host="127.0.0.1", use_waitress=True)
