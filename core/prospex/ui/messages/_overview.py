"""The words of "How it works", and of its quiz."""

from collections.abc import Sequence

from prospex._query.arrays import QueryArrays
from prospex._query.contrasts import Contrast
from prospex._query.drivers import Driver
from prospex._query.mediation import Mediation
from prospex._query.quiz import Case
from prospex.ui.messages._gettext import N_, _
from prospex.ui.messages._metrics import OutcomeMetric
from prospex.ui.messages._phrases import Phrases
from prospex.ui.messages._states import describe, joined, state_label

_MOSTLY = 0.5  # of a gap

HOW = Phrases(
    ranking=N_("What moves the answer"),
    figure=N_("The figure here: {figure}. It is {value} for all {noun}, whatever you have chosen."),
    leans_on=N_("The model reacts most to {features}."),
    leans_on_nothing=N_("Changing one feature makes no clear difference to the model."),
    not_tried=N_("{features} may matter much, but could not be changed alone."),
    goes_with=N_("The answer differs most by {features}."),
    goes_with_nothing=N_("The answer is the same whatever the features are."),
    no_what_ifs=N_(
        "This model could not be run with its inputs changed, so this page shows what goes with "
        "its answers. It cannot say which features the model uses."
    ),
    changed=N_("If only this were changed"),
    among=N_("Among such cases"),
    feature=N_("Feature"),
    value=N_("Value"),
    unknown=N_("not known"),
    all_features=N_("The other features"),
    curves=N_("Feature by feature"),
    curves_note=N_(
        "“Among such cases” includes all that goes with a value. “If only this were changed” is "
        "an estimate of how the model reacts, not of what would happen in life, and the changed "
        "cases may be unlike any real ones."
    ),
    chart_note=N_("Thin lines are likely ranges, and the dotted one marks everyone."),
    another=N_("Another feature"),
    chart=N_("Chart of {feature}. Its figures are in the table that follows."),
    as_table=N_("As a table"),
    table=N_("{feature}, as a table"),
    explore_state=N_("Explore “{state}”"),
    explore_state_label=N_("Explore “{state}” of {feature}"),
    explore=N_("Explore this group"),
    explore_label=N_("Explore this group: {group}"),
    pairs=N_("Features that act together"),
    no_pairs=N_("No two features clearly act together."),
    groups=N_("Everyone, from lowest to highest"),
    groups_note=N_("Each case is in exactly one of these groups."),
    one_group=N_("No group is clearly higher or lower than the rest."),
    group_size=N_("{share} of all {noun}"),
    model=N_("Model"),
    truth=N_("Truth"),
)

QUIZ = Phrases(
    title=N_("Test yourself"),
    introduction=N_(
        "Guess the model’s answer for a few cases, then see it and why. No guess is stored."
    ),
    start=N_("Start"),
    no_cases=N_("There are no cases here whose answer is sure enough to ask about."),
    number=N_("Case {number} of {count}"),
    question=N_("What does the model say, on average, of {noun} with these facts?"),
    guess=N_("Your guess"),
    overall=N_("{figure}. For everyone it is {value}."),
    show=N_("Show the answer"),
    close=N_("Close: you guessed {guess}."),
    too_high=N_("Too high: you guessed {guess}."),
    too_low=N_("Too low: you guessed {guess}."),
    fact=N_("Fact"),
    alone=N_("Alone, it adds"),
    given_others=N_("Given the others"),
    facts=N_("What each fact adds"),
    next=N_("Next case"),
    score=N_("You were close on {close} of {count}."),
    again=N_("Start again"),
    explore=N_("Explore this case"),
)

_GAPS = Phrases(
    wider=N_("Such cases differ more than that."),
    only=N_("Yet such cases differ."),
    narrower=N_("Such cases differ less than that."),
    opposite=N_("Among such cases, it runs the other way."),
    other=N_("Among such cases, the pattern is different."),
)

_OTHER_SETTING = Phrases(
    still=N_("With {setting}, it stays at {start}."),
    less=N_("With {setting}, it goes only from {start} to {end}."),
    back=N_("With {setting}, it goes from {start} to {end} instead."),
)

_LESSONS = Phrases(
    unused=N_(
        "{fact} looks important: alone it gives {alone}. But the model does not use that feature, "
        "and here it adds much less."
    ),
    opposed=N_("The facts pull against each other. {fact} alone gives {alone}, but is outweighed."),
    grows=N_(
        "{fact} counts for more here than it does alone: it takes the figure from {without} to "
        "{value}."
    ),
    fades=N_(
        "{fact} looks important: alone it gives {alone}. But here it adds much less: without it, "
        "the figure is {without}."
    ),
    plain=N_("{fact} counts most here: without it, the figure is {without}."),
)


def driver_text(
    arrays: QueryArrays, metric: OutcomeMetric, driver: Driver, gap: Mediation | None
) -> str:
    """What a feature does, and why its two curves part if they do.

    Parameters
    ----------
    arrays : QueryArrays
        For everyone.
    metric : OutcomeMetric
    driver : Driver
    gap : optional
        The feature's entry in `Overview.mediations`.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ex = testing.example_explainer()
    >>> metric, home = ui.messages.OutcomeMetric(ex.overall.arrays), ex.overview().drivers[0]
    >>> ui.messages.driver_text(ex.overall.arrays, metric, home, None)
    'Changing only this takes the figure from ... to ... at “rent”.'
    """
    sentences = [_effect(arrays, metric, driver)]
    if arrays.card.forced and not driver.changed:
        sentences.append(_("The model could not be run with only this changed."))
    if gap:
        sentences += [_GAPS.text(gap.kind if driver.is_clear else "only"), _through(arrays, gap)]
    return " ".join(sentences)


def _effect(arrays: QueryArrays, metric: OutcomeMetric, driver: Driver) -> str:
    feature, (low, high) = arrays.features[driver.name], driver.extremes
    if driver.name in arrays.card.unused:
        return _("The model does not use {feature}.", feature=feature.label)
    if driver.changed and not driver.is_clear:
        return _("Changing only this makes no clear difference.")
    curve = driver.changed or driver.among
    ends = {
        "low": figure_text(metric, curve.values[low]),
        "high": figure_text(metric, curve.values[high]),
        "lowest": state_label(feature, driver.states[low]),
        "highest": state_label(feature, driver.states[high]),
    }
    is_slight = metric.change(curve.values[high] - curve.values[low]) == "0"
    if driver.changed and (is_slight or ends["low"] == ends["high"]):
        return _("Changing only this makes hardly any difference.")
    if driver.changed:
        return _(
            "Changing only this takes the figure from {low} at “{lowest}” to {high} at "
            "“{highest}”.",
            **ends,
        )
    if curve.high[low] >= curve.low[high]:
        return _("Such cases do not clearly differ.")
    return _(
        "Among such cases, the figure runs from {low} at “{lowest}” to {high} at “{highest}”.",
        **ends,
    )


def _through(arrays: QueryArrays, gap: Mediation) -> str:
    if not gap.through:
        return _("The difference comes through other things that go with it.")
    features = feature_list(arrays, list(gap.through))
    if sum(gap.through.values()) > _MOSTLY:
        return _("The difference comes mostly through {features}.", features=features)
    return _("The difference comes partly through {features}.", features=features)


def feature_list(arrays: QueryArrays, names: Sequence[str]) -> str:
    """Some features' labels, as a list in a sentence.

    Parameters
    ----------
    arrays : QueryArrays
    names : sequence of str
        At least one.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ui.messages.feature_list(testing.example_explainer().overall.arrays, ["age", "home"])
    'Age and Home'
    """
    return joined(arrays.features[name].label for name in names)


def pair_text(arrays: QueryArrays, metric: OutcomeMetric, pair: Contrast) -> str:
    """How one feature's effect depends on another.

    Parameters
    ----------
    arrays : QueryArrays
    metric : OutcomeMetric
    pair
        One of `Overview.pairs`.

    Returns
    -------
    str

    Examples
    --------
    >>> import prospex
    >>> rows = prospex.testing.example_rows()
    >>> ex = prospex.explain(lambda x: x.age * (x.home == "rent"), rows, effort="quick")
    >>> metric = prospex.ui.messages.OutcomeMetric(ex.overall.arrays)
    >>> prospex.ui.messages.pair_text(ex.overall.arrays, metric, ex.overview().pairs[0])
    'With Age ..., changing Home from ... to “rent” takes the figure from ...'
    """
    feature = arrays.features[pair.first]
    strong, weak = (describe(arrays.features, {pair.second: (state,)}) for state in pair.settings)
    (start, end), (other_start, other_end) = pair.values
    first = _(
        "With {setting}, changing {feature} from “{before}” to “{after}” takes the figure from "
        "{start} to {end}.",
        setting=strong,
        feature=feature.label,
        before=state_label(feature, pair.change[0]),
        after=state_label(feature, pair.change[1]),
        start=figure_text(metric, start),
        end=figure_text(metric, end),
    )
    ends = {"start": figure_text(metric, other_start), "end": figure_text(metric, other_end)}
    is_still = metric.change(other_end - other_start) == "0"
    key = "still" if is_still else "less" if other_end > other_start else "back"
    return f"{first} {_OTHER_SETTING.text(key, setting=weak, **ends)}"


def figure_text(metric: OutcomeMetric, value: float) -> str:
    """A figure for a sentence that has several: a percentage, or a mean with its unit.

    Parameters
    ----------
    metric : OutcomeMetric
    value : float

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> metric = ui.messages.OutcomeMetric(testing.example_explainer().overall.arrays)
    >>> ui.messages.figure_text(metric, 0.4)
    '40%'
    """
    return metric.text(value, in_prose=metric.state is None)


def lesson_text(arrays: QueryArrays, metric: OutcomeMetric, case: Case) -> str:
    """Why a case of the quiz has the answer that it has.

    Parameters
    ----------
    arrays : QueryArrays
    metric : OutcomeMetric
    case
        One of `Overview.quiz`.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex import testing, ui
    >>> ex = testing.example_explainer("risk")
    >>> metric = ui.messages.OutcomeMetric(ex.overall.arrays)
    >>> ui.messages.lesson_text(ex.overall.arrays, metric, ex.overview().quiz[0])
    '...alone...'
    """
    name = case.feature
    figures = {"value": case.value, "alone": case.alone[name], "without": case.without[name]}
    return _LESSONS.text(
        case.lesson,
        fact=describe(arrays.features, {name: case.selection[name]}),
        **{key: figure_text(metric, value) for key, value in figures.items()},
    )
