"""The rows that networks learn from, and each target's labels for them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from prospex._build.amounts import Bands
from prospex._build.blackbox import BlackBox
from prospex._build.made_up import made_up_rows
from prospex._build.outcome import outcome_states
from prospex._build.stand_in import StandIn
from prospex._build.table import Table
from prospex._contracts import Effort
from prospex._types import Floats, Ints
from prospex._values import numbers_of
from prospex._variables import Variable

_SIZES: dict[Effort, int] = {"quick": 12_000, "normal": 50_000, "thorough": 150_000}
_HELD_OUT_SHARE = 0.2
_MOST_HELD_OUT = 1_500
_SHARE_OF_BUDGET = 0.5


@dataclass(frozen=True)
class Pool:
    """Real and made-up rows. The first `trial` of them owe nothing to the held-out rows."""

    recipe: Ints
    real: Ints
    """The table row that each one is, or -1 if it is made up."""
    trial: int
    held_out: int
    """The table's first rows, on which fidelity is measured."""

    @classmethod
    def of(cls, table: Table, effort: Effort) -> "Pool":
        """A large table fills the pool by itself, and can spare its held-out rows for good."""
        size, held = _SIZES[effort], min(int(len(table) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
        rows = np.arange(min(len(table), size + held))
        extra = max(size - len(rows), 0)
        refit = held > 0.05 * len(rows)
        late = extra * held // len(rows) if refit else 0
        fitted = rows[held:]
        parts = [table.recipe(fitted), made_up_rows(table, fitted, len(fitted), extra - late)]
        real = [fitted, np.full(extra - late, -1)]
        if refit:
            parts += [table.recipe(rows[:held]), made_up_rows(table, rows, held, late)]
            real += [rows[:held], np.full(late, -1)]
        recipe = np.asfortranarray(np.concatenate(parts))
        return cls(recipe, np.concatenate(real), len(fitted) + extra - late, held)

    def __len__(self) -> int:
        return len(self.real)


class Target:
    """A model's output, or the truth, over the table and the pool."""

    def __init__(
        self,
        table: Table,
        outcome: Variable,
        values: "pd.Series[Any]",
        box: BlackBox | None,
        min_group: int,
    ) -> None:
        self.table, self.outcome, self.box = table, outcome, box
        self.labels = outcome_states(outcome, values)
        self.numbers = numbers_of(values) if outcome.kind == "number" else None
        self._bands = None if self.numbers is None else Bands(outcome, self.numbers, min_group)
        self.amounts = self._bands.amounts if self._bands else None
        self.stand_in: StandIn | None = None

    def as_kept(self, states: Ints, numbers: Floats | None) -> Ints:
        """Outcomes as an explainer keeps them: classes, or the bands of numbers."""
        return states if self._bands is None or numbers is None else self._bands.of(numbers)

    def ask(self, recipe: Ints) -> tuple[Ints, Floats | None]:
        """The real model's states for some rows, -1 for a class not met before, and its numbers."""
        assert self.box is not None
        found = self.box.predict(self.table.cells(recipe, self.box.inputs))
        numbers = None if self.numbers is None else numbers_of(found)
        return outcome_states(self.outcome, found), numbers

    def label(self, pool: Pool) -> None:
        """Have the model label as many made-up rows as its budget allows."""
        self._known = np.where(pool.real >= 0, self.labels[pool.real], -1)
        self._numbers = None if self.numbers is None else self.numbers[pool.real]
        made_up = np.flatnonzero(pool.real < 0)
        count = min(len(made_up), int(self.box.rows_left * _SHARE_OF_BUDGET)) if self.box else 0
        if count:
            chosen = made_up[np.linspace(0, len(made_up) - 1, count).astype(int)]
            self._known[chosen], numbers = self.ask(pool.recipe[chosen])
            if self._numbers is not None:
                self._numbers[chosen] = numbers

    def known(self, rows: int) -> Floats:
        """The first rows' labels as probabilities, all zero where there is none."""
        return np.equal.outer(self._known[:rows], range(len(self.outcome.states))).astype(float)

    def shares(self, values: Floats, hints: Floats | None = None) -> Floats:
        """Outcome probabilities for the pool's first rows, with a stand-in filling the gaps.

        `hints` are more columns for the stand-in. The truth gets the stand-in's word for every
        row, so that no network can learn one person's outcome by heart.
        """
        shares, known = self.known(len(values)), self._known[: len(values)] >= 0
        wanted = ~known | (self.box is None)
        if wanted.any():
            categories = [column.kind == "category" for column in self.table.columns]
            if hints is not None:
                values, categories = (
                    np.hstack([values, hints]),
                    categories + [False] * hints.shape[1],
                )
            amounts = None if self._numbers is None else self._numbers[: len(values)][known]
            labels = self._known[: len(values)][known]
            self.stand_in = StandIn(values[known], categories, labels, amounts, shares.shape[1])
            shares[wanted] = self.stand_in.predict(values[wanted])
        return shares
