"""The matching rows of public data, one by one."""

from typing import Any

import pandas as pd

from prospex._query.arrays import QueryArrays, group_of
from prospex._totals.kept_rows import KeptRows


def case_table(arrays: QueryArrays) -> pd.DataFrame | None:
    """See `Answer.case_table`."""
    group, names = group_of(arrays), arrays.about.case_names
    model, rows = group.model, group.members
    if names is None or rows is None or model.row_labels is None or model.row_states is None:
        return None
    states = list(arrays.about.outcome.states)
    said = model.row_labels.take(rows)
    columns: dict[str, Any] = {
        "name": [names[row] for row in rows],
        "predicted": pd.Categorical.from_codes(model.row_states[rows], pd.Index(states)),
        "score": said.scores if model.risk and model.risk.knots else None,
        "amount": said.amounts,
    }
    if model.truth and isinstance(model.truth.counts, KeptRows):
        true = model.truth.counts.labels.take(rows)
        columns["truth"] = pd.Categorical.from_codes(true.states, pd.Index(states))
        columns["true_amount"] = true.amounts
    known = {name: column for name, column in columns.items() if column is not None}
    return pd.DataFrame(known).sort_values("name", kind="stable", ignore_index=True)
