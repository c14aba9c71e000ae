"""The words for comparing groups, populations and models."""

from collections.abc import Callable, Collection, Iterator, Mapping

from prospex._query.arrays import QueryArrays
from prospex._query.disparities import Breakdown
from prospex._variables.evidence import Selection
from prospex._variables.variable import Variable
from prospex.ui.messages._direction import isolated
from prospex.ui.messages._explore import CHOICES
from prospex.ui.messages._gettext import N_, _, ngettext, pgettext
from prospex.ui.messages._metrics import OutcomeMetric
from prospex.ui.messages._numbers import amount
from prospex.ui.messages._phrases import Phrases
from prospex.ui.messages._states import joined, series, state_label

_MOST_NAMED = 4  # groups in one sentence; the dots show them all
_BARE = "yes", "no", "true", "false", "y", "n"

GROUPS = Phrases(
    title=N_("By group"),
    first=N_("Groups of"),
    second=N_("Crossed with"),
    reference=N_("Compared with"),
    nothing=N_("Nothing"),
    by=N_("By {features}"),
    among=N_("By {features}, among {group}"),
    flagged=N_("Flagged means that the model predicts “{state}”."),
    flagged_at=N_("Flagged means that the model predicts “{state}”, at a threshold of {at}."),
    means=N_("These are averages of {outcome}."),
    unseen=N_(
        "The model does not use {features}. It can still treat these groups differently, through "
        "what goes with them."
    ),
    size=N_("Number of {noun}"),
    too_few=N_("too few"),
    key=N_(
        "Lines are likely ranges. The upright line marks “{reference}”, and a diamond differs from "
        "it by more than chance. A hollow mark is an estimate."
    ),
    basis=N_("Basis"),
    counted=N_("counted"),
    estimated=N_("partly estimated"),
    named=N_("{features}: {sentence}"),
    is_reference=N_("The reference."),
    is_apart=N_("Beyond chance."),
    is_hollow=N_("An estimate."),
    never_fair=N_(
        "No figure here can show that a model is fair. Which differences matter depends on its "
        "use, and the recorded outcomes may themselves be biased."
    ),
    proxies=N_("What gives {feature} away"),
    proxies_are=N_(
        "Of the model’s other inputs, those that tell most about {feature} are: {features}."
    ),
    no_proxy=N_("No single other input clearly tells {feature}. Several together still may."),
    gap=N_("{figure}: {value} for “{group}” and {base} for “{reference}”, a gap of {gap}."),
    input=N_("Input"),
    tells=N_("How much it tells"),
    through=N_("Gap that comes through it"),
    itself=N_("itself"),
    tells_note=N_("An input that tells 100% gives the group away entirely."),
)

MEASURES = Phrases(
    risk=N_("Average risk"),
    probability=N_("Average probability"),
    observed=N_("It happened to"),
    flagged=N_("Flagged"),
    recall=N_("Caught, of those it happened to"),
    precision=N_("Right, of those flagged"),
    false_positive_rate=N_("Flagged, of those it did not happen to"),
    expected=N_("Average prediction"),
    observed_mean=N_("True average"),
    error=N_("Average error (plus is too high)"),
)

# The model's errors are said first.
_ORDER = (
    "false_positive_rate",
    "recall",
    "precision",
    "error",
    "flagged",
    "risk",
    "expected",
    "observed",
)
_DISPARITIES = Phrases(
    false_positive_rate_up=N_("False alarms are more common for {groups} than for {reference}."),
    false_positive_rate_down=N_("False alarms are less common for {groups} than for {reference}."),
    recall_down=N_("Fewer of the real cases are caught for {groups} than for {reference}."),
    recall_up=N_("More of the real cases are caught for {groups} than for {reference}."),
    precision_down=N_("A flag is less often right for {groups} than for {reference}."),
    precision_up=N_("A flag is more often right for {groups} than for {reference}."),
    error_up=N_("Against the truth, predictions run higher for {groups} than for {reference}."),
    error_down=N_("Against the truth, predictions run lower for {groups} than for {reference}."),
    flagged_up=N_("A larger share is flagged for {groups} than for {reference}."),
    flagged_down=N_("A smaller share is flagged for {groups} than for {reference}."),
    risk_up=N_("The average risk is higher for {groups} than for {reference}."),
    risk_down=N_("The average risk is lower for {groups} than for {reference}."),
    probability_up=N_("The average probability is higher for {groups} than for {reference}."),
    probability_down=N_("The average probability is lower for {groups} than for {reference}."),
    expected_up=N_("The average prediction is higher for {groups} than for {reference}."),
    expected_down=N_("The average prediction is lower for {groups} than for {reference}."),
    observed_up=N_("The true figure is higher for {groups} than for {reference}."),
    observed_down=N_("The true figure is lower for {groups} than for {reference}."),
)

DIFFERENCES = Phrases(
    title=N_("What differs, from pinned to now"),
    too_few=N_("There are too few {noun} in one of the two groups to compare them."),
    change=N_("{figure}: from {before} to {after}, a change of {gap}."),
    alike=N_("Apart from what was chosen, no feature differs by more than chance."),
    feature=N_("Feature"),
    distance=N_("How far it differs"),
    state=N_("Now more often"),
    part=N_("Its part of the change"),
    # Translators: no brackets, as those hold likely ranges.
    shares=N_("up from {before} to {after}"),
    likely=N_("({low} to {high})"),
    unknown=N_("not known"),
    distance_note=N_("A feature that differs by 100% has no value in common."),
    rest=N_(
        "Each part is an estimate of how the model reacts to that feature. The rest, {rest}, comes "
        "from other features, from differences within ranges, and from features acting together."
    ),
    inferred=N_(
        "The model’s own reaction is not known here. So each part is all that goes with that "
        "feature, and the parts overlap."
    ),
)

SWITCHES = Phrases(
    title=N_("What changes from {old} to {new}"),
    gained_title=N_("Who is newly flagged by {new}"),
    lost_title=N_("Who is dropped by {new}"),
    gained=N_("{new} flags {size} that {old} does not: {share}."),
    lost=N_("{new} drops {size} that {old} flags: {share}."),
    gained_few=N_("{new} flags fewer than {least} people, or none, that {old} does not."),
    lost_few=N_("{new} drops fewer than {least} people, or none, that {old} flags."),
    size=N_("{rows:,}"),
    size_about=N_("about {rows:,}"),
    in_all=N_("{share} of all {noun}"),
    in_group=N_("{share} of this group"),
    thresholds=N_(
        "Each is at its own threshold: {first} for {old}, and {second} for {new}. Your choices "
        "and a moved threshold do not change these counts."
    ),
    one_threshold=N_(
        "{model} is at its own threshold, {threshold}. Your choices and a moved threshold do not "
        "change these counts."
    ),
    observed=N_("It happened to {share} {likely} of them."),
    above=N_("A flag is worth it from {bar}, so the truth sides with {model}."),
    below=N_("A flag is not worth it under {bar}, so the truth sides with {model}."),
    unclear=N_("That does not clearly favour either model."),
    better=N_("It happened more often to those that {new} adds than to those that it drops."),
    worse=N_("It happened more often to those that {new} drops than to those that it adds."),
    even_exchange=N_("It did not clearly happen more often to the added or to the dropped."),
    explore=N_("Explore this group: {group}"),
)


def group_label(features: Mapping[str, Variable], selection: Selection) -> str:
    """A short name for a group of one state of each of its features.

    A state that says nothing alone, such as "yes" or "2", follows its feature's label.

    Parameters
    ----------
    features : mapping of str to Variable
    selection : dict

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.group_label(testing.example_explainer().features, {"age": (0,), "home": (2,)})
    'under 30, rent'
    """

    def label(variable: Variable, state: int) -> str:
        own = state_label(variable, state)
        values = (text for at, text in enumerate(variable.states) if at != variable.missing)
        if all(text.lower() in _BARE or text.isdigit() for text in values):
            return CHOICES.text("chip", feature=variable.label, states=own)
        return own

    return series(label(features[name], state) for name, (state,) in selection.items())


def measure_name(arrays: QueryArrays, found: Breakdown, measure: str) -> str:
    """The heading for one of a breakdown's measures.

    Parameters
    ----------
    arrays : QueryArrays
    found : Breakdown
    measure : str

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ex = testing.example_explainer("risk")
    >>> ui.messages.measure_name(ex.overall.arrays, ex.breakdown(ex.overall, ["home"]), "risk")
    'Average risk'
    """
    is_mean = measure == "observed" and not found.are_shares
    return MEASURES.text("observed_mean" if is_mean else _said_as(arrays, measure))


def _said_as(arrays: QueryArrays, measure: str) -> str:
    """Only the class that a threshold flags has a risk."""
    has_positive = arrays.card.risk and arrays.card.risk.positive is not None
    return "probability" if measure == "risk" and not has_positive else measure


def measure_text(arrays: QueryArrays, measure: str) -> Callable[[float], str]:
    """What words the values of one of a breakdown's measures.

    Parameters
    ----------
    arrays : QueryArrays
    measure : str

    Returns
    -------
    callable

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.measure_text(testing.example_explainer().overall.arrays, "recall")(0.4)
    '40%'
    """

    def signed(value: float) -> str:
        return isolated(("+" if value > 0 else "−" * (value < 0)) + amount(abs(value), digits=2))

    flagged = arrays.card.risk.positive if arrays.card.risk else None
    return signed if measure == "error" else OutcomeMetric(arrays, flagged).text


def gap_text(metric: OutcomeMetric, difference: float) -> str:
    """A difference with its sign and its unit.

    Parameters
    ----------
    metric : OutcomeMetric
    difference : float

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> metric = ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays)
    >>> ui.messages.gap_text(metric, 0.1)
    '+10 points'
    """
    return metric.with_unit(metric.change(difference))


def disparities(
    arrays: QueryArrays, found: Breakdown, reference: int, measures: Collection[str] = _ORDER
) -> tuple[list[str], list[str]]:
    """The differences that are beyond chance, and what could not be told.

    Parameters
    ----------
    arrays : QueryArrays
        For the cases that were split.
    found : Breakdown
    reference : int
        A place in its `groups`.
    measures : collection of str, optional
        Tell only the differences in these.

    Returns
    -------
    differences, doubts : list of str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ex = testing.example_explainer()
    >>> ui.messages.disparities(ex.overall.arrays, ex.breakdown(ex.overall, ["home"]), 1)[0][-1]
    'The true figure is higher for “rent” (...%) than for “own” (...%).'
    """
    labels, noun = (
        [group_label(arrays.features, g.selection) for g in found.groups],
        arrays.about.noun,
    )
    differences = list(_differences(arrays, found, reference, labels, measures))
    if not differences and sum(bool(group.rows) for group in found.groups) > 1:
        differences.append(
            _(
                "No group differs from “{reference}” by more than chance. A difference within the "
                "likely ranges could still be real.",
                reference=labels[reference],
            )
        )
    quoted, doubts = [_("“{name}”", name=label) for label in labels], []
    if none := [name for name, g in zip(quoted, found.groups, strict=True) if not g.rows]:
        doubts.append(
            _("There are too few {noun} to tell for {groups}.", noun=noun, groups=_some(none))
        )
    sizes = zip(quoted, (len(group.figures) for group in found.groups), strict=True)
    if partly := [name for name, size in sizes if 0 < size < len(found.measures)]:
        doubts.append(
            _("There are too few to tell some of the rates for {groups}.", groups=_some(partly))
        )
    if not all(figure.counted for group in found.groups for figure in group.figures.values()):
        doubts.append(
            _(
                "Some figures are estimates. They lean on other groups, and so can hide a "
                "difference."
            )
        )
    return differences, doubts


def _differences(
    arrays: QueryArrays,
    found: Breakdown,
    reference: int,
    labels: list[str],
    measures: Collection[str],
) -> Iterator[str]:
    apart = found.beyond_chance(reference)
    for measure in sorted(found.measures, key=_ORDER.index):
        if measure not in measures or not apart[measure]:
            continue
        text, places = measure_text(arrays, measure), (*apart[measure], reference)
        values = {at: found.groups[at].figures[measure].value for at in places}
        named = {
            at: pgettext(
                "a group and its figure", "“{name}” ({value})", name=labels[at], value=text(value)
            )
            for at, value in values.items()
        }
        for way, is_up in (("up", True), ("down", False)):
            own = [named[at] for at in apart[measure] if (values[at] > values[reference]) == is_up]
            if own:
                yield _DISPARITIES.text(
                    f"{_said_as(arrays, measure)}_{way}",
                    groups=_some(own),
                    reference=named[reference],
                )


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    if more < 2:
        return joined(names)
    # A bare "2 more" would run into the "than" that follows.
    rest = ngettext("{count} other group", "{count} other groups", more)
    return joined([*names[:_MOST_NAMED], rest])
