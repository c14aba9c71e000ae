"""Calls a model: with only its inputs, and with its answers checked."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from prospex._base.errors import ProspexError, blaming, listing
from prospex._base.notices import Notice
from prospex._base.types import Ints
from prospex._build.common.table import Table
from prospex._build.predict.decision import Decision, Predictions
from prospex.plugin import Model

# Of one call, which bounds the memory that a model's pipeline takes.
_BATCH_ROWS, _BATCH_CELLS = 50_000, 10_000_000


class BlackBox:
    """One model during a build. The first `predict` must be of the validation rows."""

    def __init__(
        self, name: str, model: Model, inputs: list[str], decision: Decision, notices: list[Notice]
    ) -> None:
        self.name, self.model, self.inputs, self.decision = name, model, inputs, decision
        self.notices = notices
        self.rows_sent = 0
        """So far. A row that is sent for its label and for its probabilities counts twice."""
        self.is_spent = False
        """Whether it answers next to no made-up row, and is asked no more."""
        self._unsettled = decision.compares_labels
        has_threshold = decision.threshold is not None
        self._call = (model.probabilities if has_threshold else None) or model.predict

    @property
    def calls_per_row(self) -> int:
        """2 if the model's labels do not follow from its probabilities, so both are asked for."""
        return 2 if self.decision.needs_labels else 1

    def rows_left(self, budget: int) -> int:
        """How many more rows `predict` can be given within a budget for the whole build."""
        is_open = self._call and not self.is_spent
        return max(budget - self.rows_sent, 0) // self.calls_per_row if is_open else 0

    def predict(self, table: Table, source_rows: Ints) -> Predictions:
        """A label or number for each row, and its scores."""
        output = self._ask(self._call, table, source_rows)
        if self._unsettled:
            self._unsettled = False
            return self._with_probabilities(output, table, source_rows)
        both = self.decision.needs_labels
        labels = self._ask(self.model.predict, table, source_rows) if both else None
        return self.decision.read(output, len(output), labels)

    def _with_probabilities(self, labels: pd.DataFrame, table: Table, rows: Ints) -> Predictions:
        if labels.shape[1] == 1:  # or else they are probabilities already
            try:
                probabilities = self._ask(self.model.probabilities, table, rows)
            except ProspexError:
                self.decision.forgo_scores()
            else:
                if self.decision.follow(probabilities, labels):
                    self._call = self.model.probabilities
                    return self.decision.read(probabilities, len(rows), labels)
        return self.decision.read(labels, len(rows))

    def _ask(
        self, call: Callable[[pd.DataFrame], Any] | None, table: Table, source_rows: Ints
    ) -> pd.DataFrame:
        assert call is not None
        parts, step = [], min(_BATCH_ROWS, _BATCH_CELLS // max(len(self.inputs), 1))
        for start in range(0, len(source_rows), step):
            batch = table.cells(source_rows[start : start + step], self.inputs)
            self.rows_sent += len(batch)
            with blaming(f"The model {self.name!r}, given the columns {listing(self.inputs, 8)},"):
                output = call(batch.copy(deep=False))
            parts.append(self.decision.table(_in_order(output, batch.index), len(batch)))
        return pd.concat(parts, ignore_index=True)


def _in_order(output: Any, index: pd.Index) -> Any:
    """A model that sorts or splits its rows gives them back in another order, with their index."""
    if not isinstance(output, pd.Series | pd.DataFrame) or output.index.equals(index):
        return output
    is_ours = output.index.name is None and output.index.sort_values().equals(index)
    return output.loc[index] if is_ours else output
