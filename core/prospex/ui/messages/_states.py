"""States and selections in words."""

import datetime
import re
from collections.abc import Iterable, Mapping
from functools import partial, reduce

import numpy as np
from babel.lists import format_list

from prospex._base.labels import column_label
from prospex._base.types import OUTCOME, TRUE_OUTCOME
from prospex._variables.evidence import Selection
from prospex._variables.ranges import joined_label, number_text, significant
from prospex._variables.values import as_given
from prospex._variables.variable import Variable
from prospex.ui.messages._direction import embedded, isolated, plain
from prospex.ui.messages._gettext import N_, _, ngettext, pgettext, quoted
from prospex.ui.messages._language import language
from prospex.ui.messages._notation import date_text, localized, localized_dates
from prospex.ui.messages._phrases import Phrases

_MOST_DIGITS = 6  # after the point; few people type more
MOST_CLICKS_SAID = 4  # a longer list would bury the answer; the chips show them all

# The forms that `_variables.ranges` stores, the more specific first.
_RANGES = Phrases(
    any_value=N_("any value"),
    any_date=N_("any date"),
    above_zero=N_("over 0"),
    from_above_zero_to_under=N_("over 0 to under {high}"),
    to_under=N_("{low} to under {high}"),
    to_before=N_("{low} to before {high}"),
    from_above_zero=N_("over 0 to {high}"),
    below=N_("under {high}"),
    from_number=N_("{low} or more"),
    before=N_("before {date}"),
    from_date=N_("{date} or later"),
    between=N_("{low} to {high}"),
)
# Those of `_build.discretize.level_labels`.
_POOLED = Phrases(
    more=N_("{names} and {number} more"),
    others=N_("{names} and others"),
    either=N_("{one} or {other}"),
    up_to=N_("up to {high}"),
    onward=N_("from {low}"),
    to_before=N_("{low} to before {high}"),
    before=N_("before {date}"),
    between=N_("{low} to {high}"),
)
_FLAGS = Phrases(yes=N_("yes"), no=N_("no"))
_ANSWERS = [{"no", "yes"}, {"false", "true"}, {"0", "1"}, {"n", "y"}]  # "no" sorts first in each
_LONGEST_EVENT = 40  # letters; a longer label is a sentence, and would bury the one that it is in
# Labels that name no event, so that nothing is at "risk of" them.
_NO_EVENT = re.compile(
    r"[?:؟]|^.?$|\b(y|target|labels?|class|outcome|truth|true|actual|observed|result|response"
    r"|prediction|status|type|group|code|sex|gender|decision|answer)\b",
    re.IGNORECASE,
)
_ADDED_STATES = Phrases(
    missing=N_("missing"),
    missing_in_full=N_("missing (no value)"),
    other=N_("other"),
    other_in_full=N_("other (rare values)"),
)


def state_label(
    variable: Variable, state: int, *, as_range: bool = False, bare: bool = False
) -> str:
    """What to show for a state. Evidence and links use `variable.states`, in any language.

    Parameters
    ----------
    variable : Variable
    state : int
    as_range : bool, default False
        Give the range behind a state that has a name of its own, or "" if there is none.
    bare : bool, default False
        Leave an outcome's "yes" and "no" as they are. Otherwise they take its label: "Default"
        and "not Default".

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.ui.messages import state_label
    >>> state_label(testing.example_explainer().features["age"], 0)
    'under 30'
    """
    if as_range:
        return _range(variable, variable.ranges[state]) if state < len(variable.ranges) else ""
    label, members = variable.states[state], partial(_members, variable)
    if not bare and _is_event(variable):
        if label.lower() == max(own.lower() for own in variable.states):
            return isolated(variable.label)
        return _("not {event}", event=isolated(variable.label))
    if label in variable.shown:
        return level_label(variable, label)
    if state in (variable.missing, variable.other):
        return (
            _POOLED.translate(label, members)
            if label.endswith(" and others")
            else _ADDED_STATES.translate(label, isolated)
        )
    if (
        variable.kind == "category"
        and label not in variable.levels
        and (variable.places_rare or len(variable.members(state)) > 1)
    ):
        return _POOLED.translate(label, members)
    if variable.kind == "category" or variable.ranges:
        return level_label(variable, label)
    return _range(variable, label)


def _is_event(variable: Variable) -> bool:
    """Whether it is an outcome whose states only say whether its label came true."""
    return (
        variable.name in (OUTCOME, TRUE_OUTCOME)
        and {state.lower() for state in variable.states} in _ANSWERS
        and len(variable.states) == 2
        and len(variable.label) <= _LONGEST_EVENT
        and plain(variable.label) != _("Prediction")
        and not _NO_EVENT.search(plain(variable.label))
    )


def level_label(variable: Variable, level: str) -> str:
    """What to show for one of a category's values.

    Parameters
    ----------
    variable : Variable
    level : str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.ui.messages import level_label
    >>> level_label(testing.example_explainer().features["home"], "rent")
    'rent'
    """
    if level in variable.shown:
        return isolated(variable.shown[level])
    # Alone, "no" may be Norway.
    is_flag = level.lower() in _FLAGS and {s.lower() for s in variable.states} >= {"yes", "no"}
    if is_flag and (word := _FLAGS.text(level.lower())) != level.lower():
        return word if level.islower() else word.capitalize()
    if variable.name == OUTCOME and (words := level.replace("_", " ").strip()):
        return isolated(level if words in variable.states else words)
    return isolated(level)


def _members(variable: Variable, names: str) -> str:
    """One level, or the list of them in a pooled state's label."""
    if names in variable.levels or names in variable.shown:
        return level_label(variable, names)
    if "; " in names:
        return "; ".join(embedded(level_label(variable, name)) for name in names.split("; "))
    return series(level_label(variable, name) for name in names.split(", "))


def _range(variable: Variable, label: str) -> str:
    own = localized_dates if variable.kind == "date" else localized
    return _RANGES.translate(label, lambda end: isolated(own(end)))


def describe_states(variable: Variable, states: tuple[int, ...]) -> str:
    """Some of a variable's states in words, said the shorter way round.

    Parameters
    ----------
    variable : Variable
    states : tuple of int
        In rising order.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.ui.messages import describe_states
    >>> describe_states(testing.example_explainer().features["age"], (2, 3))
    '45 or more'
    """
    rest = [state for state in range(len(variable.states)) if state not in states]
    if not rest:
        return pgettext("every state of a feature", "any")
    if span := _as_one_range(variable, states):
        return _range(variable, span)
    ranges = states[:-1] if states[-1] == variable.missing else ()
    if ranges and (span := _as_one_range(variable, ranges)):
        missing = state_label(variable, states[-1])
        return _("{range}, or {missing}", range=_range(variable, span), missing=missing)
    if len(rest) < len(states):
        *others, last = (state_label(variable, state) for state in rest)
        if not others:
            return _("not {states}", states=last)
        return _("neither {states} nor {last}", states=series(others), last=last)
    return _either(variable, states)


def _either(variable: Variable, states: Iterable[int]) -> str:
    return either(state_label(variable, state) for state in states)


def either(labels: Iterable[str]) -> str:
    """One or more labels, with "or" between."""
    return reduce(lambda one, other: _("{one} or {other}", one=one, other=other), labels)


def _as_one_range(variable: Variable, states: tuple[int, ...]) -> str:
    """Neighbouring ranges in one, as "60 or more", unless they have names of their own."""
    first, last, real = states[0], states[-1], variable.range_states
    if variable.kind != "number" or variable.levels or not {first, last} <= {*real}:
        return ""
    if not 0 < last - first == len(states) - 1 < len(real) - 1:
        return ""
    labels = variable.states[real.start : real.stop]
    return joined_label(labels, first - real.start, last - real.start)


def value_text(variable: Variable, value: float) -> str:
    """A typed number or date, without a division's long tail. A year's digits are not grouped."""
    if variable.kind == "date":
        day, _t, time = str(as_given(value, "date")).partition("T")
        return f"{date_text(datetime.date.fromisoformat(day))} {embedded(time)}".strip()
    short = significant(value, _MOST_DIGITS) if abs(value) < 1 else round(value, _MOST_DIGITS)
    if len({*variable.bin(np.array([value, short]))}) == 1:
        value = short
    return isolated(localized(number_text(value, grouped=abs(value) >= 10_000)))


def describe(
    features: Mapping[str, Variable],
    selection: Selection,
    values: Mapping[str, float] | None = None,
) -> str:
    """A selection in words.

    Parameters
    ----------
    features : mapping of str to Variable
        An explainer's `variables`, if the selection may name the outcome.
    selection : dict
        State numbers by feature. With none, the answer is "everyone".
    values : dict, optional
        An answer's `values`, which are said in place of their ranges.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.ui.messages import describe
    >>> describe(testing.example_explainer().features, {"age": (0,), "home": (2,)})
    'Age “under 30” and Home “rent”'
    >>> describe(testing.example_explainer().features, {"age": (3,)}, {"age": 64.0})
    'Age 64'
    """
    if not selection:
        return _("everyone")
    sides = {OUTCOME: _("Prediction"), TRUE_OUTCOME: _("Truth")}

    def choice(name: str, states: tuple[int, ...]) -> str:
        variable = features[name]
        label = sides.get(name, variable.label)
        if values and name in values:
            value = value_text(variable, values[name])
            return pgettext("a typed number", "{feature} {value}", feature=label, value=value)
        return _("{feature} “{states}”", feature=label, states=describe_states(variable, states))

    return joined(choice(name, states) for name, states in selection.items())


def joined(items: Iterable[str]) -> str:
    """One or more items, with "and" before the last.

    Parameters
    ----------
    items : iterable of str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import joined
    >>> joined(["own", "rent"])
    'own and rent'
    """
    return format_list([*map(embedded, items)], locale=language().locale)


def series(items: Iterable[str]) -> str:
    """Some labels, with the language's commas between.

    Parameters
    ----------
    items : iterable of str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import series
    >>> series(["own", "rent"])
    'own, rent'
    """
    return pgettext("between the items of a list", ", ").join(map(embedded, items))


def listing(names: Iterable[object], most: int = 15) -> str:
    """Some names in quotes, with a long list cut short."""
    listed = [*map(quoted, names)]
    if len(listed) > most:
        return and_more(series(listed[:most]), len(listed) - most)
    return series(listed) or pgettext("an empty list", "none")


def in_quotes(labels: Iterable[object], most: int = 15) -> str:
    """As `listing`, for a reader who is no programmer."""
    listed = [_("“{name}”", name=label) for label in labels]
    if len(listed) > most:
        return and_more(series(listed[:most]), len(listed) - most)
    return joined(listed)


def as_label(name: str) -> str:
    """The best that can be made of a name whose label is not known.

    Parameters
    ----------
    name : str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import as_label
    >>> as_label("blood_pressure")
    'Blood pressure'
    """
    return column_label(name.strip("@ "))


def and_more(names: str, count: int) -> str:
    """A list that was cut short by `count` names."""
    return ngettext("{names} and {count} more", "{names} and {count} more", count, names=names)
