"""What the domain packs' own views work out, against the rows."""

import pandas as pd

import prospex
from prospex.domains.health import net_benefit
from tests.domains.packs import models_of, task_of


def curves():
    """Net benefit for diabetes in 100 adults, at 25 thresholds, in groups of 100 or more."""
    spec, table = task_of("health", "diabetes")
    ex = prospex.build(spec.model_copy(update={"effort": "normal"}), table)
    models, rows, truth = models_of("health", "diabetes")
    risk, is_ill = models[ex.model].predict_proba(rows)[:, 1], (truth == "yes").to_numpy()
    groups = [("everyone", {}, slice(None))]
    for name, states in ex.states(rows).items():
        kind = "protected" if name in ex.about.protected else "other"
        large = states.value_counts().loc[lambda sizes: sizes >= 100].index
        groups += [(kind, {name: [state]}, (states == state).to_numpy()) for state in large]
    lines = []
    for threshold in net_benefit.thresholds(ex, 0.5):
        benefit = (risk >= threshold) * (is_ill - threshold) / (1 - threshold)
        for kind, evidence, among in groups:
            ours = net_benefit.point(ex.at_threshold(threshold).query(evidence).arrays).model
            real = benefit[among].mean()
            lines.append((kind, 100 * abs(ours.value - real), ours.low <= real <= ours.high))
    by_kind = pd.DataFrame(lines, columns=["group", "error", "held"]).groupby("group", sort=False)
    return by_kind.agg(error=("error", "mean"), largest=("error", "max"), held=("held", "mean"))
