"""The questions that need the response model, and why one cannot be answered."""

from collections.abc import Collection, Mapping

import numpy as np

from prospex._base.notices import Notice, notice
from prospex._query import interactions as pairs
from prospex._query import one_case
from prospex._query.arrays import QueryArrays, drawn_cases, group_of
from prospex._query.cases import Change
from prospex._query.what_if import WhatIf, effects_of, no_effect, with_intervals
from prospex._response.heads import Said


def refusal(arrays: QueryArrays, names: Collection[str] = ()) -> Notice | None:
    """Why some features cannot be changed for a group."""
    card, response = arrays.card, group_of(arrays).model.response
    if not card.callable:
        return notice("what_if_recorded")
    if not card.forced and arrays.overall.rows is None:
        return notice("what_if_no_rows")
    for name in names or list(arrays.features)[: not card.forced]:
        if not card.forced or name not in (*card.forced, *card.unused):
            return notice("what_if_not_run", feature=name, tried=card.forced)
    if arrays.is_backward:
        return notice("what_if_backward")
    for tie in response.data.ties if response else ():
        if tie.blocks(names):
            first, *sources = (arrays.features[name].label for name in tie.columns)
            code = "what_if_tied" if tie.kind == "stated" else "what_if_derived"
            return notice(code, feature=first, sources=sources)
    return None


def what_if(arrays: QueryArrays, changes: Mapping[str, Mapping[str, Change]]) -> WhatIf:
    """For some labelled sets of changes, none of which has a `refusal`."""
    response, own = group_of(arrays).model.response, arrays.estimate
    effects = dict.fromkeys(changes, no_effect(own))
    reaching = [
        label for label in changes if response and any(map(response.reaches, changes[label]))
    ]
    if reaching:
        found = effects_of([changes[label] for label in reaching], own, drawn_cases(arrays))
        effects.update(zip(reaching, found, strict=True))
    return with_intervals(arrays.rows, group_of(arrays), effects)


def contributions(arrays: QueryArrays) -> dict[str, Said]:
    """Of the clicked features that the model reacts to."""
    if group_of(arrays).model.response is None:
        return {}
    return one_case.contributions(
        drawn_cases(arrays), drawn_cases(arrays.overall), arrays.selection
    )


def counterfactuals(arrays: QueryArrays) -> list[one_case.Counterfactual]:
    """Among the clicked features that can be changed. An amount has no label to turn."""
    if group_of(arrays).model.response is None or arrays.estimate.mean is not None:
        return []
    names = [
        n
        for n, states in arrays.selection.items()
        if len(states) == 1 and n not in arrays.about.unchangeable
    ]
    return one_case.counterfactuals(
        drawn_cases(arrays).thinned(one_case.CASES), arrays.estimate, arrays.features, names
    )


def interactions(everyone: QueryArrays) -> list[tuple[str, str, float]]:
    """See `prospex._query.interactions`."""
    if group_of(everyone).model.response is None:
        return []
    drawn = drawn_cases(everyone)
    rng = np.random.default_rng(0)
    moved = {
        n: drawn.read(drawn.sums_with({n: rng.permutation(drawn.cases[n])})).level
        for n in drawn.response.inputs
    }
    return pairs.interactions(
        drawn, sorted(moved, key=lambda n: -abs(moved[n] - drawn.said.level).sum())
    )
