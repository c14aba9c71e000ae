""" "If this were changed", read from what the real model said at build time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from prospex._answers.reading import Reading
from prospex._answers.surrogate import Estimate
from prospex._errors import ProspexError, listing, unknown

if TYPE_CHECKING:
    from prospex._explainer import Explainer

_FEWEST_ROWS = 20


@dataclass(frozen=True)
class WhatIf:
    """The model's outcome for the same sampled rows, as they are and with each state forced."""

    rows: int
    unchanged: Estimate
    changed: dict[str, Estimate]


def what_if(explainer: "Explainer", reading: Reading, name: str) -> WhatIf:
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
    unchanged, rows = reading.forced(None)
    if rows < _FEWEST_ROWS:
        needed = max(_FEWEST_ROWS, explainer.about.min_group)
        raise ProspexError(
            f"Too few rows match for a what-if: it needs {needed} of those that the model was "
            "run on. Remove a click."
        )
    feature = features[name]
    tried = [state for state in range(len(feature.states)) if state not in feature.empty]
    if name in card.unused:
        return WhatIf(rows, unchanged, {feature.states[state]: unchanged for state in tried})
    first = sum(len(features[other].states) for other in card.forced[: card.forced.index(name)])
    changed = {feature.states[state]: reading.forced(first + state)[0] for state in tried}
    return WhatIf(rows, unchanged, changed)
