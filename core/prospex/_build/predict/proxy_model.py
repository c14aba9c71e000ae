"""A quick model of some labels, for rows that the real model cannot be asked about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from prospex._base.solvers import ROUGH_FIT
from prospex._base.types import Array, Floats, Ints
from prospex._variables.labels import Labels
from prospex.plugin import Effort

_TRAINING_ROWS = 12_000  # keeps the three folds to a second or two
_LEVELS = 30  # of a category, each with a column of its own
_TREE_COLUMNS = 200  # the most that the trees get, as their time grows with the number
_FOLDS = 3  # the fewest with which each model still sees most of the rows


class ProxyModel:
    """A linear and a boosted model, stacked and calibrated on rows that neither has seen."""

    def __init__(
        self,
        values: Floats,
        categories: Sequence[bool],
        known: Labels,
        weights: Array | None,
        persons: Array | None,
        effort: Effort,
    ) -> None:
        self._stride = 3 if effort == "quick" else 1  # fewer trees, each with a longer step
        rows = np.arange(min(len(values), _TRAINING_ROWS))
        labels, states = known.states[rows], len(known.outcome.states)
        totals = np.bincount(labels, None if weights is None else weights[rows], states)
        self._base = totals / totals.sum()
        self._classes = np.flatnonzero(np.bincount(labels) >= _FOLDS)
        if persons is not None:
            fold_of = _folds_by_person(labels, persons[rows])
            # Every fold's model must have seen every class.
            folds = np.bincount(np.unique(labels * _FOLDS + fold_of) // _FOLDS)
            self._classes = self._classes[folds[self._classes] == _FOLDS]
        self._folds: list[tuple[Any, Any, Array | slice]] = []
        if len(self._classes) < 2:
            return
        rows = rows[np.isin(labels, self._classes)]
        labels = labels[rows]
        fold_of = _in_turn(labels) if persons is None else fold_of[rows]
        self._numeric = known.amounts is not None
        target = labels if known.amounts is None else known.amounts[rows]
        self._design = _Design(values[rows], categories)
        weights = None if weights is None else weights[rows] / weights[rows].mean()
        self._fit(values[rows], labels, target, fold_of, weights)

    def _fit(
        self, values: Floats, labels: Ints, target: Array, fold_of: Ints, weights: Array | None
    ) -> None:
        from sklearn import ensemble, linear_model

        def fitted(model: Any, inputs: Array, outputs: Array, part: Array) -> Any:
            own = None if weights is None else weights[part]
            return model.fit(inputs, outputs[part], sample_weight=own)

        rows = self._design.apply(values)
        count = 60 if self._numeric else max(15, 120 // max(2, len(self._classes)))
        options = {
            "max_iter": count // self._stride,
            "learning_rate": 0.15 * self._stride**0.7,
            "max_leaf_nodes": 10,
            "min_samples_leaf": 10,
            "l2_regularization": 1.0,
            "max_bins": 63,
            "early_stopping": False,
            "random_state": 0,
        }
        scores = []
        for fold in range(_FOLDS):
            if self._numeric:
                linear = linear_model.RidgeCV(np.logspace(-2, 3, 6))
                trees = ensemble.HistGradientBoostingRegressor(**options)
            else:
                linear = linear_model.LogisticRegression(**ROUGH_FIT)
                trees = ensemble.HistGradientBoostingClassifier(**options)
            train = fold_of != fold
            inputs = rows[train]
            chosen = _screened(inputs, labels[train])
            linear = fitted(linear, inputs, target, train)
            self._folds.append((linear, fitted(trees, inputs[:, chosen], target, train), chosen))
            scores.append(self._scores(fold, rows[~train]))
        order = np.argsort(fold_of, kind="stable")
        held_out = np.concatenate(scores)
        if self._numeric:
            stacker = linear_model.LinearRegression(positive=True)
            self._stacker = fitted(stacker, held_out, target, order)
            self._sorted_scores = np.sort(stacker.predict(held_out))
        calibrator = linear_model.LogisticRegression(**ROUGH_FIT)
        # A third of the usual penalty, by way of weights, as scikit-learn 1.10 renames `C`.
        tripled = 3 * (np.ones(len(order)) if weights is None else weights[order])
        self._calibrator = calibrator.fit(self._stacked(held_out), labels[order], tripled)

    def _scores(self, fold: int, rows: Array) -> Floats:
        method = "predict" if self._numeric else "decision_function"
        linear, trees, chosen = self._folds[fold]
        return np.column_stack(
            [getattr(linear, method)(rows), getattr(trees, method)(rows[:, chosen])]
        )

    def _stacked(self, scores: Floats) -> Floats:
        if not self._numeric:
            return scores
        # Ranks, as skewed amounts would leave the low ranges with no room on the scale.
        ranks = self._sorted_scores.searchsorted(self._stacker.predict(scores)) / len(
            self._sorted_scores
        )
        return np.column_stack([10 * ranks, np.log((ranks + 0.01) / (1.01 - ranks))])

    def predict(self, values: Floats, fold: int | None = None) -> Floats:
        """Each row's probability of each state. Unless one fold is named, rows take turns."""
        shares = np.tile(self._base, (len(values), 1))
        turns = [(turn, slice(turn, None, _FOLDS)) for turn in range(min(_FOLDS, len(values)))]
        for turn, rows in turns if fold is None else [(fold, slice(None))]:
            if self._folds:
                scores = self._scores(turn, self._design.apply(values[rows]))
                calibrated = self._calibrator.predict_proba(self._stacked(scores))
                shares[rows, self._classes] = calibrated * self._base[self._classes].sum()
        return shares


def _screened(rows: Array, labels: Ints) -> Array | slice:
    """The columns whose mean, or mean square, differs most between the classes."""
    if rows.shape[1] <= _TREE_COLUMNS:
        return slice(None)
    members = (labels == np.unique(labels)[:, None]).astype(np.float32)
    members /= np.sqrt(members.sum(axis=1, keepdims=True))
    explained = [
        ((members @ (own - own.mean(axis=0))) ** 2).sum(axis=0) / own.var(axis=0).clip(1e-12)
        for own in (rows, rows**2)
    ]
    return np.sort(np.argsort(-np.maximum(*explained), kind="stable")[:_TREE_COLUMNS])


def _in_turn(strata: Ints) -> Ints:
    """Stratified folds."""
    return np.argsort(np.argsort(strata, kind="stable")) % _FOLDS


def _folds_by_person(labels: Ints, persons: Ints) -> Ints:
    """Folds that keep a person's rows together, stratified by each person's rarest class."""
    rarity = np.bincount(labels).argsort(kind="stable").argsort()
    rarest = pd.Series(rarity[labels]).groupby(persons).min()
    return _in_turn(rarest.to_numpy())[np.searchsorted(rarest.index, persons)]


class _Design:
    """Columns as plain finite numbers."""

    def __init__(self, values: Floats, categories: Sequence[bool]) -> None:
        self._numbers = np.flatnonzero(~np.array(categories))
        self._levels = {
            int(column): pd.Series(values[:, column]).value_counts().index[:_LEVELS].to_numpy()
            for column in np.flatnonzero(categories)
        }
        numbers = pd.DataFrame(values[:, self._numbers]).replace([np.inf, -np.inf], np.nan)
        self._gaps = self._numbers[numbers.isna().any().to_numpy()]
        self._medians = numbers.median().fillna(0).to_numpy()
        self._deviations = numbers.std().replace(0, np.nan).fillna(1).to_numpy()

    def apply(self, values: Floats) -> Array:
        """Scaled numbers, flags for gaps, and one column for each common level."""
        count, width = len(self._numbers), sum(map(len, self._levels.values()))
        design = np.empty((len(values), count + len(self._gaps) + width), np.float32, order="F")
        columns = iter(design.T)
        for column, median, deviation in zip(
            self._numbers, self._medians, self._deviations, strict=True
        ):
            scaled = (values[:, column] - median) / deviation
            scaled[np.isnan(scaled)] = 0
            np.minimum(np.maximum(scaled, -8), 8, out=next(columns))
        for column in self._gaps:
            next(columns)[:] = np.isnan(values[:, column])
        for category, levels in self._levels.items():
            for level in levels:
                next(columns)[:] = values[:, category] == level
        return design
