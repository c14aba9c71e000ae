"""Answers in plain words, the same in the app, the report, a notebook and a terminal."""

from collections.abc import Sequence
from typing import Any

from prospex._base.notices import Notice
from prospex._base.types import AVERAGE, OUTCOME, TRUE_OUTCOME
from prospex._query.arrays import QueryArrays
from prospex.ui.messages._backward import is_nobody, who_sentence
from prospex.ui.messages._evidence import outside_data
from prospex.ui.messages._gettext import _, ngettext
from prospex.ui.messages._metrics import OutcomeMetric
from prospex.ui.messages._notices import notice_text
from prospex.ui.messages._numbers import percent, range_ends
from prospex.ui.messages._states import (
    MOST_CLICKS_SAID,
    and_more,
    describe,
    describe_states,
    either,
)

_MOST_CASES_LISTED = 300  # the list is sent again at every click


def matching(
    arrays: QueryArrays, *, full_stop: bool = False, beside: QueryArrays | None = None
) -> str:
    """Whether the figures are counted or estimated, and how many rows match.

    Parameters
    ----------
    arrays : QueryArrays
    full_stop : bool, default False
        End it as a sentence.
    beside : QueryArrays, optional
        Another model's answer, which is shown in place of the truth.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.matching(testing.example_explainer().overall.arrays)
    'Counted: all 2,000 cases'
    """
    about, parts = arrays.about, {"basis": _basis(arrays, beside), "size": _size(arrays)}
    # Only the weighted share of a group that has an outcome is known, and not its rows.
    if about.weighted and arrays.is_backward and arrays.rows and not arrays.keeps_rows:
        parts["size"] = _("{size}, going by their weights", size=parts["size"])
    if arrays.values and arrays.overall.rows is not None:
        parts["size"] = _in_ranges(arrays, parts["size"])
    if about.source_rows > about.rows:
        text = _("{basis}: {size}, in a sample of {sample:,}", sample=about.rows, **parts)
    else:
        text = _("{basis}: {size}", **parts)
    return _("{sentence}.", sentence=text) if full_stop else text


def _in_ranges(arrays: QueryArrays, size: str) -> str:
    """Rows are only ever counted by range."""
    if len(arrays.values) > 1:
        return _("{size}, counting the whole range of each number", size=size)
    group = describe(arrays.features, {name: arrays.selection[name] for name in arrays.values})
    return _("{size}, counting the whole range {range}", size=size, range=group)


def as_ranges(arrays: QueryArrays) -> str:
    """Which typed numbers only count as their ranges, and why.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    str
        "" if each counts as itself.

    Examples
    --------
    >>> from prospex import OUTCOME, testing, ui
    >>> answer = testing.example_explainer("risk").query({"age": 64, OUTCOME: "flagged"})
    >>> ui.messages.as_ranges(answer.arrays)
    'Age 64 counts as its range, “60 or more”. A question about who had an outcome goes by ranges.'
    """
    ranged = {n: arrays.selection[n] for n in arrays.typed if n not in arrays.values}
    if not ranged:
        return ""
    numbers = describe(arrays.features, ranged, arrays.typed)
    if len(ranged) == 1:
        ((name, states),) = ranged.items()
        span = describe_states(arrays.features[name], states)
        what = _("{number} counts as its range, “{range}”.", number=numbers, range=span)
    else:
        what = _("{numbers} count as their ranges.", numbers=numbers)
    if not arrays.card.callable:
        why = _("This model’s predictions are recorded, so it could not be tried on exact numbers.")
    elif arrays.is_backward:
        why = _("A question about who had an outcome goes by ranges.")
    elif set(ranged) <= set(arrays.card.unused):
        why = _("The model does not use the exact number.")
    else:
        why = _("This explainer was built with nothing finer than the range.")
    return f"{what} {why}"


def unseen_choices(arrays: QueryArrays) -> str:
    """That the model does not see or use some of the chosen features.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    str
        "" if it uses them all.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.unseen_choices(testing.example_explainer().query({"age": 34}).arrays)
    'The model does not use Age. Any difference comes through other features.'
    """
    names = [name for name in arrays.selection if name in arrays.card.unused]
    if not names:
        return ""
    features = either(arrays.features[name].label for name in names)
    if set(names) <= set(arrays.card.unsent):
        return _(
            "The model does not see {features}. Any difference comes through other features.",
            features=features,
        )
    return _(
        "The model does not use {features}. Any difference comes through other features.",
        features=features,
    )


def _basis(arrays: QueryArrays, beside: QueryArrays | None) -> str:
    if beside is not None:
        if arrays.counted != beside.counted:
            return _("One counted, one estimated")
        return _("Counted") if arrays.counted else _("Estimated")
    truth_counted = arrays.counted if arrays.truth is None else bool(arrays.truth_rows)
    if arrays.counted:
        return _("Counted") if truth_counted else _("Model counted, truth estimated")
    return _("Truth counted, model estimated") if truth_counted else _("Estimated")


def _size(arrays: QueryArrays) -> str:
    noun, rows, min_group = arrays.about.noun, arrays.rows, arrays.about.min_group
    if arrays.overall.rows is None:  # a file that was saved without counts
        return _("how many {noun} match is not known", noun=noun)
    if rows is None and min_group > 1 and arrays.about.people:
        # It goes by the rows that people have on average, and more may each have one here.
        return _("too few {noun} match to be counted", noun=noun)
    if rows is None and min_group > 1:
        return ngettext(
            "fewer than {count} case matches", "fewer than {count} cases match", min_group
        )
    if rows is None and arrays.keeps_rows:
        return _("no {noun} match", noun=noun)
    if rows is None:
        return _("few or no {noun} match", noun=noun)
    if not arrays.selection:
        return ngettext("all {count:,} {noun}", "all {count:,} {noun}", rows, noun=noun)
    # A private total may take in the few rows of a state that is too small to count.
    if min_group == 1 and (arrays.keeps_rows or arrays.counted):
        return ngettext(
            "{count:,} of the {noun} matches", "{count:,} of the {noun} match", rows, noun=noun
        )
    return ngettext(
        "about {count:,} of the {noun} matches", "about {count:,} {noun} match", rows, noun=noun
    )


def truth_count(arrays: QueryArrays, focus: int) -> str:
    """How many of the matching rows truly had an outcome, for public data.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int
        As for `OutcomeMetric`.

    Returns
    -------
    str
        "" unless the truth is a plain count: so for private data, weights, an estimate or a mean.
        A truth that the question itself names is not counted either.

    Examples
    --------
    >>> import prospex
    >>> from prospex import testing, ui
    >>> rows = testing.example_rows(outcome=True)
    >>> ex = prospex.explain(["no"] * 400, rows, rows["outcome"], min_group=1, effort="quick")
    >>> ui.messages.truth_count(ex.overall.arrays, 1)
    '... of these 400'
    """
    about, known, truth = arrays.about, arrays.truth_rows, arrays.truth
    if about.min_group > 1 or about.weighted or focus == AVERAGE or not known or truth is None:
        return ""
    if TRUE_OUTCOME in arrays.selection:
        return ""
    part = round(float(truth[focus]) * known)
    if known == arrays.rows:
        return ngettext("{part:,} of {count:,}", "{part:,} of these {count:,}", known, part=part)
    return ngettext(
        "{part:,} of the {count:,} known", "{part:,} of the {count:,} known", known, part=part
    )


def sentence(arrays: QueryArrays, focus: int | None = None, *, risk: bool = True) -> str:
    """The answer in one sentence, against the answer for everyone.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int, optional
    risk : bool, default True
        Both as for `OutcomeMetric`.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.sentence(testing.example_explainer().query({"home": "rent"}).arrays)
    'Among cases with Home “rent”, the model predicts “flagged” for ...'
    """
    if arrays.is_backward:
        return who_sentence(arrays)
    selection, metric = arrays.selection, OutcomeMetric(arrays, focus, risk=risk)
    now, overall = metric.in_prose([metric.read(a.estimate) for a in (arrays, arrays.overall)])
    if not selection:
        return metric.phrase("everyone", now=now)
    if len(selection) > MOST_CLICKS_SAID:
        return metric.phrase("many_clicks", count=len(selection), now=now, overall=overall)
    group = describe(arrays.variables, selection, arrays.values)
    return metric.phrase("group", group=group, now=now, overall=overall)


def findings(arrays: QueryArrays, focus: int | None = None) -> list[str]:
    """The risk beside what happened, and then the share flagged, each as a short sentence.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int, optional
        As for `OutcomeMetric`.

    Returns
    -------
    list of str
        What a backward question takes as given is left out. Otherwise only a model with scores
        has any, as `sentence` says all that there is of the others.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.findings(testing.example_explainer("risk").overall.arrays)
    ['Average risk ...', 'It happened to ...', 'At a threshold of ... are flagged.']
    """
    asked = arrays.selection.get(OUTCOME) or arrays.selection.get(TRUE_OUTCOME) or ()
    if len(asked) == 1 and len(arrays.outcome) > 2 and not arrays.about.outcome.ordered:
        (focus,) = asked  # of several classes, the one that was asked about
    scores, metric = arrays.card.risk, OutcomeMetric(arrays, focus)
    if (scores is None and not arrays.is_backward) or is_nobody(arrays):
        return []
    flagged = scores.positive if scores and arrays.threshold is not None else metric.focus
    predicted = observed = ""
    if metric.state is None or OUTCOME not in arrays.selection:
        predicted = OutcomeMetric(arrays, flagged, risk=False).statement(arrays)
    if arrays.truth is not None and TRUE_OUTCOME not in arrays.selection:
        observed = metric.statement(arrays, truth=True)
    if metric.is_risk:
        lines = [metric.statement(arrays), observed, predicted]
    elif scores and not scores.is_probability and predicted and observed:
        caution = _("The score only ranks cases, so the share flagged need not match that.")
        lines = [predicted, observed, caution]
    else:
        lines = [predicted, observed]
    return [line for line in lines if line]


def case_by_case(arrays: QueryArrays, focus: int) -> str:
    """Recall and precision with their intervals: whether model and truth mean the same cases.

    Parameters
    ----------
    arrays : QueryArrays
    focus : int
        As for `OutcomeMetric`.

    Returns
    -------
    str
        "" for a mean or a backward question, or where neither is known.

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.case_by_case(testing.example_explainer().overall.arrays, 1)
    'Where “flagged” was true, the model said so ...'
    """
    metric = OutcomeMetric(arrays, focus, risk=False)
    if metric.state is None or arrays.is_backward:
        return ""
    rates = arrays.rates(focus)
    known = {key: rates[key] for key in ("recall", "precision") if key in rates}
    sentences = [
        metric.phrase(key, share=percent(rate.value), low=low, high=high)
        for key, rate in known.items()
        for low, high in [range_ends(rate[1:3])]
    ]
    if any(not rates[key].counted for key in known):
        sentences.append(ngettext("That is an estimate.", "Those are estimates.", len(known)))
    return " ".join(sentences)


def case_list(names: Sequence[str]) -> str:
    """The names of some cases, with a long list cut short.

    Parameters
    ----------
    names : sequence of str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import case_list
    >>> case_list(["Chad", "Peru"])
    'Chad · Peru'
    """
    listed, rest = " · ".join(names[:_MOST_CASES_LISTED]), len(names) - _MOST_CASES_LISTED
    return and_more(listed, rest) if rest > 0 else listed


def warnings(arrays: QueryArrays) -> list[str]:
    """An answer's notices in words.

    Parameters
    ----------
    arrays : QueryArrays

    Returns
    -------
    list of str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.warnings(testing.example_explainer().query({"age": 250}).arrays)[0]
    'Age of 250 is outside the data; the answer is for "60 or more".'
    """
    unsaid = "hardly_any_match" if is_nobody(arrays) else None  # no estimate is given then
    return [_warning(arrays, notice) for notice in arrays.notices if notice.code != unsaid]


def _warning(arrays: QueryArrays, notice: Notice) -> str:
    """Its parameters name features and groups, which are put into words first."""
    features, params = arrays.variables, dict[str, Any](notice.params)

    def click(name: str) -> str:
        return describe(features, {name: arrays.selection[name]})

    if notice.code == "clash":
        params = {key: click(name) for key, name in params.items()}
    elif notice.code == "rare_state":
        params = {"click": click(params["feature"])}
        if arrays.about.min_group == 1:  # only public data tells none from a few
            notice = Notice(code="absent_state")
    elif notice.code == "weak_group":
        group = arrays.card.fidelity.weak_groups[params["group"]]
        params = {"group": describe(features, group.clicks)}
    elif notice.code == "outside_data":
        return outside_data(features, notice)
    return notice_text(notice, noun=arrays.about.noun, **params)
