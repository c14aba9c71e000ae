""" "If this were changed", read from what the real model said at build time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from prospex._answers import counting
from prospex._answers.reading import Reading
from prospex._answers.rows import checked_codes
from prospex._answers.scale import Estimate, Scale
from prospex._answers.surrogate import Surrogate
from prospex._description import ModelCard
from prospex._errors import ProspexError, listing, unknown
from prospex._types import Array

if TYPE_CHECKING:
    from prospex._explainer import Explainer

_FEWEST_ROWS = 30


@dataclass(frozen=True)
class WhatIf:
    """The model's outcome for the same sampled rows, as they are and with each state forced."""

    rows: int
    unchanged: Estimate
    changed: dict[str, Estimate]


class Forced:
    """A model's outcomes for the first rows: a line as they are, and one for each state forced."""

    def __init__(self, model: Surrogate, card: ModelCard, codes: Array) -> None:
        self._model, self.first_line, lines = model, {}, int(bool(card.forced))
        for name in card.forced:
            self.first_line[name] = lines
            lines += len(model.rows.board.features[name].states)
        self._scale = Scale(model.size, card.forced_amounts, model.rows.min_group)
        shape = lines, min(len(model.rows), codes.shape[1])
        self.codes = checked_codes(codes, shape, len(self._scale), "what-if answers")

    def outcome(self, reading: Reading, line: int) -> tuple[Estimate, int]:
        """One line's outcome among the matching rows, and their number."""
        model, scale = self._model, self._scale
        found = counting.count_labels(
            reading.verdicts, model.rows.keys, self.codes[line], len(scale)
        )
        cell = model.first_cell + line * counting.CELLS_APART
        estimate, sizes = scale.blend(np.ones((1, model.size)), *found, cell, counting.NO_PRIOR)
        return estimate.row(0), int(sizes[0])


def what_if(explainer: "Explainer", forced: Forced, reading: Reading, name: str) -> WhatIf:
    """One feature's what-ifs, or an error that says why there are none."""
    card, features = explainer.card, explainer.features
    if name not in features:
        raise unknown("feature", name, features)
    if not card.callable:
        raise ProspexError(
            "A what-if needs a model that can be called, and this one's predictions are recorded."
        )
    if not explainer.keeps_rows:
        raise ProspexError("A what-if needs rows, and this explainer keeps none (keep_rows).")
    if not card.forced or name not in (*card.forced, *card.unused):
        raise ProspexError(
            f"The model was not run with {name!r} changed: model_budget allowed that for "
            f"{listing(card.forced)}."
        )
    unchanged, rows = forced.outcome(reading, 0)
    if rows < _FEWEST_ROWS:
        needed = max(_FEWEST_ROWS, explainer.about.min_group)
        raise ProspexError(
            f"Too few rows match for a what-if: it needs {needed} of those that the model was "
            "run on. Remove a click."
        )
    feature = features[name]
    tried = [state for state in range(len(feature.states)) if state not in feature.rare]
    if name in card.unused:
        return WhatIf(rows, unchanged, {feature.states[state]: unchanged for state in tried})
    first = forced.first_line[name]
    changed = {feature.states[s]: forced.outcome(reading, first + s)[0] for s in tried}
    if len(chosen := reading.selection.get(name, ())) == 1:  # they have that value already
        changed[feature.states[chosen[0]]] = unchanged
    return WhatIf(rows, unchanged, changed)
