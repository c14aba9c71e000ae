"""Finds features that give the truth away, as they were recorded with it or because of it."""

from typing import Any

import numpy as np
import pandas as pd

from prospex._base.types import Array, Floats
from prospex._build.common.columns import Column, read_column
from prospex._variables.values import are_amounts
from prospex.spec import Spec

_SAMPLE_ROWS = 10_000  # a tree is fitted for every column, and a leak shows in far fewer
_NEARLY_ALL = 0.95  # of the truth's variance; an honest single feature hardly ever explains this
_PURE = 0.98  # allows for a few wrongly recorded rows
_PURE_ROWS = 30  # so many of an uncommon class in one leaf are no accident
_EMPTY_SHARE = 0.1  # a column with fewer gaps is not one that is filled in for some cases only


class TargetLeakage:
    """Asks of each column what a small tree on it alone can tell of the truth."""

    def __init__(self, truth: pd.Series) -> None:
        column = read_column("truth", truth, Spec())
        known = np.flatnonzero(~np.isnan(column.values))
        self._rows = np.random.default_rng(0).permutation(known)[:_SAMPLE_ROWS]
        values = pd.Series(column.values[self._rows])
        self._classes = column.kind == "category" or not are_amounts(column.values)
        common = values.value_counts().index[:50].to_numpy()
        answers = (
            values.to_numpy()[:, None] == common if self._classes else values.rank().to_frame()
        )
        self._answers: Floats = np.asarray(answers, float)

    def _tree(self, column: Column, fewest: int, rows: slice) -> tuple[Any, Array]:
        from sklearn.tree import DecisionTreeRegressor

        ranks = pd.Series(column.values[self._rows]).rank().fillna(-1).to_numpy()[:, None]
        tree = DecisionTreeRegressor(min_samples_leaf=fewest, max_leaf_nodes=64, random_state=0)
        return tree.fit(ranks[rows], self._answers[rows]), ranks

    def tells_all(self, column: Column) -> bool:
        """Whether it explains nearly all of the truth, on rows that the tree has not seen."""
        if len(self._rows) < 20:
            return False
        tree, ranks = self._tree(column, 2, slice(0, None, 2))
        actual = self._answers[1::2]
        missed = ((tree.predict(ranks[1::2]).reshape(actual.shape) - actual) ** 2).sum()
        return bool(missed < (1 - _NEARLY_ALL) * ((actual - actual.mean(axis=0)) ** 2).sum())

    def settles_some(self, column: Column) -> bool:
        """Whether some of its values all but guarantee an uncommon class, as insulin does."""
        if not self._classes or len(self._rows) < 2 * _PURE_ROWS:
            return False
        tree, ranks = self._tree(column, _PURE_ROWS, slice(None))
        certain = tree.predict(ranks).reshape(self._answers.shape) >= _PURE
        usual = self._answers.mean(axis=0)
        return bool(((usual < 0.4) & (certain.mean(axis=0) > 0.1 * usual)).any())

    def is_filled_in_after(self, column: Column) -> bool:
        """Whether a gap in it all but rules out a class, as having no cause of death does."""
        is_empty = np.isnan(column.values[self._rows])
        if not self._classes or is_empty.mean() < _EMPTY_SHARE:
            return False
        by_chance = is_empty.sum() * self._answers.mean(axis=0)
        seen = self._answers[is_empty].sum(axis=0)
        return bool(((by_chance >= _PURE_ROWS) & (seen <= (1 - _PURE) * by_chance)).any())
