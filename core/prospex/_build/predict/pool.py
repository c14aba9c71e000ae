"""The rows that networks learn from."""

from dataclasses import dataclass

import numpy as np

from prospex._base.types import Floats, Ints
from prospex._build.common.table import Table
from prospex._build.common.weights import with_mean_one
from prospex._build.predict.synthetic_rows import synthetic_rows
from prospex.plugin import Effort

# More rows give a more faithful network, and the model has to label each.
_SIZES: dict[Effort, int] = {"quick": 12_000, "normal": 50_000, "thorough": 150_000}
# Beyond so many columns the rows are fewer, down to a sixth, which bounds the time and the memory.
_FULL_UP_TO, _FEWEST_FROM = 250, 1_500


@dataclass(frozen=True)
class Pool:
    """Real and synthetic rows. The first `trial` of them owe nothing to the held-out rows."""

    source_rows: Ints
    real: Ints
    """The table row that each one is, or -1 if it is made up."""
    trial: int
    held_out: int
    """The table's first rows, on which fidelity is measured."""
    weights: Floats | None
    """With mean 1. A synthetic row has the weight and the person of the row it was made near."""
    persons: Ints | None
    effort: Effort

    @classmethod
    def of(cls, table: Table, effort: Effort, rng: np.random.Generator) -> Pool:
        """A large table fills the pool by itself, and can spare its held-out rows for good."""
        width = min(max(len(table.columns), _FULL_UP_TO), _FEWEST_FROM)
        size, held = _SIZES[effort] * _FULL_UP_TO // width, table.held_out
        rows = np.arange(min(len(table), size + held))
        extra = max(size - len(rows), 0)
        refit = held > 0.05 * len(rows)
        late = extra * held // len(rows) if refit else 0
        fitted = rows[held:]
        parts = [
            table.real_rows(fitted),
            synthetic_rows(table, fitted, len(fitted), extra - late, rng),
        ]
        real = [fitted, np.full(extra - late, -1)]
        if refit:
            parts += [table.real_rows(rows[:held]), synthetic_rows(table, rows, held, late, rng)]
            real += [rows[:held], np.full(late, -1)]
        source_rows = np.asfortranarray(np.concatenate(parts))
        anchors = source_rows[:, -1]
        return cls(
            source_rows,
            np.concatenate(real),
            len(fitted) + extra - late,
            held,
            None if table.weights is None else with_mean_one(table.weights[anchors]),
            None if table.persons is None else table.persons[anchors],
            effort,
        )

    def __len__(self) -> int:
        return len(self.real)
