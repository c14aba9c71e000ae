"""The cases of a backward question, such as those who were missed: their names and their number."""

from typing import NamedTuple

import numpy as np

from prospex._base.types import OUTCOME, TRUE_OUTCOME
from prospex._query.arrays import QueryArrays
from prospex._variables.evidence import Selection
from prospex.ui.messages._gettext import N_, _
from prospex.ui.messages._numbers import decimals_for, percent
from prospex.ui.messages._phrases import Phrases
from prospex.ui.messages._states import MOST_CLICKS_SAID, describe, describe_states, state_label

CROWD = 1_000
_NOBODY = 1e-9  # a share that is only the rounding error of none
_LEAST_APART = 0.05  # of the cases would have to change their value, to look like the rest
_MOST_APART = 3  # features; they share one line above the cards

# Whether each is flagged, and whether it had the outcome.
_KINDS = {
    "caught": (True, True),
    "false_alarm": (True, False),
    "missed": (False, True),
    "rightly_left": (False, False),
    "flagged": (True, None),
    "not_flagged": (False, None),
}
_NAMES = Phrases(
    caught=N_("Caught"),
    false_alarm=N_("False alarms"),
    missed=N_("Missed"),
    rightly_left=N_("Rightly left"),
    flagged=N_("Flagged"),
    not_flagged=N_("Not flagged"),
    of_state=N_("{who}, for “{state}”"),
    predicted=N_("Predicted: {predicted}"),
    true=N_("In truth: {true}"),
    both=N_("Predicted: {predicted}; in truth: {true}"),
)
# Each follows their share of the group.
_CAPTIONS = Phrases(
    caught=N_("are caught"),
    false_alarm=N_("are false alarms"),
    missed=N_("are missed"),
    rightly_left=N_("are rightly left"),
    flagged=N_("are flagged"),
    not_flagged=N_("are not flagged"),
    predicted=N_("are predicted “{predicted}”"),
    true=N_("are truly “{true}”"),
    both=N_("are predicted “{predicted}”, and truly “{true}”"),
)
_MEANINGS = Phrases(
    caught=N_("Flagged, and “{state}” was true."),
    false_alarm=N_("Flagged, though “{state}” was not true."),
    missed=N_("Not flagged, though “{state}” was true."),
    rightly_left=N_("Not flagged, and “{state}” was not true."),
    flagged=N_("The model flags them for “{state}”."),
    not_flagged=N_("The model does not flag them for “{state}”."),
    predicted=N_("The model predicts “{predicted}” for them."),
    true=N_("For them, “{true}” was true."),
    both=N_("The model predicts “{predicted}” for them, and “{true}” was true."),
)


class Part(NamedTuple):
    """Some of 1,000 cases."""

    kind: str
    name: str
    meaning: str
    share: float
    people: int
    selection: Selection


def _selection(arrays: QueryArrays, kind: str, state: int) -> Selection:
    others = tuple(s for s in range(len(arrays.outcome)) if s != state)
    sides = zip((OUTCOME, TRUE_OUTCOME), _KINDS[kind], strict=True)
    return {name: (state,) if is_so else others for name, is_so in sides if is_so is not None}


def _asked(selection: Selection) -> Selection:
    return {name: selection[name] for name in (OUTCOME, TRUE_OUTCOME) if name in selection}


def _share(arrays: QueryArrays, asked: Selection) -> float:
    """The share of a forward answer's cases that have some predictions and true outcomes."""
    if TRUE_OUTCOME not in asked:
        return min(float(arrays.outcome[list(asked[OUTCOME])].sum()), 1.0)
    assert arrays.confusion is not None
    predicted = asked.get(OUTCOME, range(len(arrays.outcome)))
    return min(float(arrays.confusion.shares[np.ix_(predicted, asked[TRUE_OUTCOME])].sum()), 1.0)


def _shared_out(count: int, shares: list[float]) -> list[int]:
    """By halves, so that both the whole and the number flagged come out right."""
    if (half := len(shares) // 2) == 0:
        return [count]
    first = round(count * sum(shares[:half]) / (sum(shares) or 1))
    return _shared_out(first, shares[:half]) + _shared_out(count - first, shares[half:])


def flagged_state(arrays: QueryArrays, focus: int | None = None) -> int | None:
    """The outcome state that "flagged" speaks of.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int, optional
        The state that is followed. It counts only where there are more than two classes.

    Returns
    -------
    int or None
        `None` for an amount.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.flagged_state(testing.example_explainer().overall.arrays)
    1
    """
    about, risk = arrays.about, arrays.card.risk
    if about.outcome.ordered or len(arrays.outcome) < 2:
        return None
    if risk and risk.positive is not None:
        return risk.positive
    return about.focus if focus is None or len(arrays.outcome) == 2 else focus


def crowd(arrays: QueryArrays, state: int, *, by_truth: bool = True) -> list[Part]:
    """A group as 1,000 cases: caught, false alarms, missed and rightly left.

    Parameters
    ----------
    arrays : QueryArrays
        Of a backward question, the group that it picks from is taken.
    state : int
        The outcome state that counts as flagged.
    by_truth : bool, default True
        If false, or without the truth, the parts are flagged and not flagged.

    Returns
    -------
    list
        Each part has a `kind`, a `name`, a `meaning`, its `share`, its whole number of `people`,
        and the `selection` that asks who they are. The people add up to 1,000.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> [part.name for part in ui.messages.crowd(testing.example_explainer().overall.arrays, 1)]
    ['Caught', 'False alarms', 'Missed', 'Rightly left']
    """
    arrays, label = arrays.forward, state_label(arrays.about.outcome, state)
    by_truth = by_truth and arrays.confusion is not None
    kinds = [kind for kind, (_said, true) in _KINDS.items() if (true is not None) == by_truth]
    selections = [_selection(arrays, kind, state) for kind in kinds]
    shares = [_share(arrays, selection) for selection in selections]
    people = _shared_out(CROWD, shares)
    return [
        Part(kind, _NAMES.text(kind), _MEANINGS.text(kind, state=label), share, count, selection)
        for kind, share, count, selection in zip(kinds, shares, people, selections, strict=True)
    ]


def _who(arrays: QueryArrays) -> tuple[str, str, str]:
    """The name of a backward question's cases, what it means, and the caption of their share."""
    outcome, asked = arrays.about.outcome, _asked(arrays.selection)
    several = len(outcome.states) > 2
    candidates = {flagged_state(arrays, state) for state in range(len(outcome.states))}
    for state in sorted(state for state in candidates if state is not None):
        for kind in _KINDS:
            if asked == _selection(arrays, kind, state) and (not several or len(asked) == 2):
                label, name = state_label(outcome, state), _NAMES.text(kind)
                if several:
                    name = _NAMES.text("of_state", who=name, state=label)
                return name, _MEANINGS.text(kind, state=label), _CAPTIONS.text(kind)
    keys = {OUTCOME: "predicted", TRUE_OUTCOME: "true"}
    sides = {keys[name]: describe_states(outcome, states) for name, states in asked.items()}
    key = "both" if len(sides) == 2 else next(iter(sides))
    return _NAMES.text(key, **sides), _MEANINGS.text(key, **sides), _CAPTIONS.text(key, **sides)


def who(arrays: QueryArrays) -> str:
    """What to call the cases of a backward question.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    str
        "" for any other question.

    Examples
    --------
    >>> from prospex import OUTCOME, testing, ui
    >>> ui.messages.who(testing.example_explainer().query({OUTCOME: "missed"}).arrays)
    'Missed'
    """
    return _who(arrays)[0] if arrays.is_backward else ""


def who_share(arrays: QueryArrays) -> tuple[str, str]:
    """A backward question's cases, as a share of the group that it picks them from.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    figure, caption : str

    Examples
    --------
    >>> from prospex import OUTCOME, testing, ui
    >>> ui.messages.who_share(testing.example_explainer().query({OUTCOME: "missed"}).arrays)
    ('...%', 'are missed')
    """
    share = _share(arrays.forward, _asked(arrays.selection))
    return percent(share, min(decimals_for(share), 2)), _who(arrays)[2]


def is_nobody(arrays: QueryArrays) -> bool:
    """Whether a backward question has no cases at all, so that its figures mean nothing.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    bool

    Examples
    --------
    >>> from prospex import OUTCOME, testing, ui
    >>> answer = testing.example_explainer().query({OUTCOME: "caught", "home": "own"})
    >>> ui.messages.is_nobody(answer.arrays)
    True
    """
    return arrays.is_backward and _share(arrays.forward, _asked(arrays.selection)) < _NOBODY


def standing_out(arrays: QueryArrays) -> list[str]:
    """The few features that set a backward question's cases apart most from their group.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    list of str
        Their names, the furthest apart first. Empty for any other question.

    Examples
    --------
    >>> from prospex import OUTCOME, testing, ui
    >>> answer = testing.example_explainer().query({OUTCOME: "flagged"})
    >>> "home" in ui.messages.standing_out(answer.arrays)
    True
    """
    if not arrays.is_backward or is_nobody(arrays):
        return []
    usual, rows = arrays.forward.bars, arrays.rows or arrays.about.min_group
    # Total variation distance, less a standard error for each value, which chance would give.
    beyond = abs(arrays.bars - usual) - np.sqrt((usual * (1 - usual)).clip(0) / rows)
    apart = {name: beyond[span].sum() / 2 for name, span in arrays.slices.items()}
    ranked = sorted(apart, key=lambda name: -apart[name])[:_MOST_APART]
    return [name for name in ranked if apart[name] >= _LEAST_APART]


def who_sentence(arrays: QueryArrays) -> str:
    """Who a backward question's cases are, and how many."""
    clicks = arrays.forward.selection
    values = {"share": who_share(arrays)[0], "noun": arrays.about.noun}
    if not clicks:
        size = _("They are {share} of all {noun}.", **values)
    elif len(clicks) > MOST_CLICKS_SAID:
        size = _("They are {share} of the {noun} who fit the other choices.", **values)
    else:
        group = describe(arrays.features, clicks)
        size = _("They are {share} of the {noun} with {group}.", group=group, **values)
    return f"{_who(arrays)[1]} {size}"


def describe_group(arrays: QueryArrays) -> str:
    """An answer's cases in words: as `describe`, with the name of a backward question's.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import OUTCOME, testing, ui
    >>> answer = testing.example_explainer().query({OUTCOME: "missed", "home": "own"})
    >>> ui.messages.describe_group(answer.arrays)
    'Missed, with Home “own”'
    """
    name, clicks = who(arrays), arrays.forward.selection
    group = describe(arrays.features, clicks, arrays.values)
    if name and clicks:
        return _("{who}, with {group}", who=name, group=group)
    return name or group
