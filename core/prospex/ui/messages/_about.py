"""The words of the About tab, and of the verdict that it opens with."""

from prospex.ui.messages._gettext import N_
from prospex.ui.messages._gettext import lazy_ngettext as ngettext
from prospex.ui.messages._phrases import Phrases

ABOUT = Phrases(
    verdict=N_("The verdict on {model}"),
    verdict_unnamed=N_("The verdict on this model"),
    good_for=N_("What it is good for"),
    fails=N_("Whom it fails"),
    trust=N_("How far to trust this tool"),
    data=N_("The data, and its limits"),
    rows=ngettext(
        "The numbers come from the model’s predictions for {count:,} {noun}.",
        "The numbers come from the model’s predictions for {count:,} {noun}.",
    ),
    people=ngettext(
        "All the rows are about {count:,} person or place.",
        "Several rows can be about one person or place, and there are {count:,} of those. Likely "
        "ranges and tests go by them, not by rows.",
    ),
    weighted=N_(
        "Shares, averages and scores are weighted, so some {noun} count for more than others. The "
        "numbers of matching {noun} are not weighted, unless they say so."
    ),
    credit=N_("Where the data comes from"),
    # The model against the truth
    scores=N_("How good is the model?"),
    beside_baseline=N_(
        "Each model is shown beside a guess that needs no model. Likely ranges are in brackets."
    ),
    median_baseline=N_("Always the middle value"),
    mode_baseline=N_("Always the commonest answer"),
    random_baseline=N_("Picking as many at random"),
    mean_absolute_error=N_("How far off it is, on average (less is better)"),
    at_threshold=N_("{model}, threshold {threshold}"),
    auc=N_(
        "How well it ranks: the chance that a case with the outcome is put above one without (AUC)"
    ),
    auc_of_state=N_(
        "How well it ranks: the chance that a case of “{state}” is put above another case (AUC)"
    ),
    auc_baseline=N_("A coin toss"),
    brier=N_("How far its probabilities are from what happened (Brier score; less is better)"),
    brier_baseline=N_("Always the overall rate"),
    calibration_error=N_(
        "How far a probability is from how often it came true, on average (calibration error; less "
        "is better)"
    ),
    calibration_baseline=N_("A perfect model, by chance alone"),
    accuracy=N_("How often it is right"),
    precision=N_("When it says “{state}”, how often that is true"),
    recall=N_("When “{state}” is true, how often it says so"),
    # The surrogate against the model
    fidelity=N_("How well does this tool follow the model?"),
    untested=N_("There were too few {noun} to test this. Take care."),
    tested=ngettext(
        "This tool learnt to imitate the model, and was tested on {count:,} {noun} that it had "
        "not seen. With few choices made, much stays open, so no tool could reach 100%.",
        "This tool learnt to imitate the model, and was tested on {count:,} {noun} that it had "
        "not seen. With few choices made, much stays open, so no tool could reach 100%.",
    ),
    after_clicks=ngettext("After {count} choice", "After {count} choices"),
    all_clicked=N_("With everything chosen"),
    risk_skill=N_("How well it foretells the model’s risk or score (100% is exactly)"),
    mean_skill=N_("How well it foretells the amount that the model predicts (100% is exactly)"),
    skill=N_("How well it foretells which answer the model gives (100% is with certainty)"),
    truth_skill=N_("How well it foretells what really happened"),
    truth_mean_skill=N_("How well it foretells the true amount"),
    blind_guess=N_("A blind guess"),
    weak_group=ngettext(
        "It was {count} point off for {group}.", "It was {count} points off for {group}."
    ),
    no_weak_group=N_("In no group that was tested was it further off than chance explains."),
    # Columns
    set_aside=N_("Columns set aside"),
    not_shown=N_("Used by the model, not shown here"),
    not_shown_text=N_(
        "The model also gets {columns}. They have no card, so every answer averages over them."
    ),
    not_shown_one=N_(
        "The model also gets {columns}. It has no card, so every answer averages over it."
    ),
    maybe_used=N_("This model’s predictions are recorded, so it may have used other columns too."),
    build_notes=N_("Notes for whoever set this up"),
    excluded=N_("{column}: {reason}."),
    unused=N_("{column}: it is shown, but the model does not use it."),
    # Privacy
    privacy=N_("Privacy"),
    no_rows=N_("This explainer holds none of the data’s rows."),
    least_group=ngettext(
        "No total is for fewer than {count} person, nor can such a total be had by subtracting one "
        "from another. Figures for smaller groups are estimates.",
        "No total is for fewer than {count} people, nor can such a total be had by subtracting one "
        "from another. Figures for smaller groups are estimates.",
    ),
    by_person=N_("Someone with several rows counts as one person."),
    by_row=N_("Each row is taken to be a different person."),
    still_tells=N_(
        "Totals still say something about the people in the data. In tests, the answers told about "
        "as much as plain totals for one feature at a time would."
    ),
    no_guarantee=N_("There is no formal guarantee, such as differential privacy."),
    public=N_("The data is treated as public, so a figure may be about a single case."),
    keeps_rows=N_("This explainer holds the data’s rows, and counts the truth for any group."),
)

VERDICT = Phrases(
    like_a_guess=N_("On these data, this model is not clearly better than a guess."),
    worse_than_guess=N_("On these data, this model does worse than a guess."),
    error_like_a_guess=N_("By its average error, this model is not clearly better than a guess."),
    error_worse_than_guess=N_("By its average error, this model does worse than a guess."),
    worse_than_rate=N_(
        "Its probabilities are further from what happened than giving everyone the overall rate."
    ),
    too_few=N_(
        "Too few {noun} have each outcome to tell whether this model is better than a guess."
    ),
    no_truth=N_(
        "The true outcomes were not given, so nothing here shows whether the model is right, or "
        "whom it fails."
    ),
    # What it is good for
    ranks_well=N_("It ranks {noun} well."),
    ranks_acceptably=N_("It ranks {noun} moderately well."),
    ranks_weakly=N_("It ranks {noun} only weakly."),
    ranks=N_("It ranks {noun} better than a coin toss."),
    auc=N_(
        "Given a case where “{state}” is true and one where it is not, it puts the first higher "
        "{share} of the time {likely}; a coin toss gets 50%."
    ),
    auc_of_classes=N_(
        "Given a case with an outcome and one without, it puts the first higher {share} of the "
        "time {likely}; a coin toss gets 50%."
    ),
    only_ranks=N_("Its score is no probability, and must not be read as one."),
    calibrated=N_("Over everyone, its probabilities are close to how often things happened."),
    miscalibrated=N_(
        "Do not take its probabilities at face value: they are about {points} off on average."
    ),
    slightly_off=N_("Its probabilities are about {points} off on average."),
    calibration_unknown=N_(
        "The data cannot settle whether its probabilities are right: they are {points} off "
        "on average, and chance alone would give {chance}."
    ),
    beats_commonest=N_("It does better than a guess."),
    beats_chance=N_(
        "It picks cases better than chance, but is not clearly right more often than a guess."
    ),
    accuracy=N_(
        "It is right {share} of the time {likely}; always giving the commonest answer gets {naive}."
    ),
    beats_median=N_("It comes closer than a guess."),
    mean_error=N_(
        "On average it is off by {error} {likely}; always giving the middle value is off "
        "by {naive}."
    ),
    # Whom it fails
    misses=N_("Of the {noun} for whom “{state}” is true, it misses {share} {likely}."),
    misses_at_threshold=N_(
        "Of the {noun} for whom “{state}” is true, it misses {share} {likely} at a threshold of "
        "{threshold}."
    ),
    false_alarms=N_("Of those for whom it says “{state}”, that is untrue for {share} {likely}."),
    too_few_missed=N_("“{state}” is true for too few {noun} to tell how many it misses."),
    risk_everywhere=N_(
        "Across all {noun}, it gives “{state}” a probability of {own}, but that happened to {true} "
        "{likely}."
    ),
    risk_in_group=N_(
        "For {group}, it gives “{state}” a probability of {own}, but that happened to "
        "{true} {likely}."
    ),
    share_everywhere=N_(
        "Across all {noun}, it predicts “{state}” for {own}, but that was true for {true} {likely}."
    ),
    share_in_group=N_(
        "For {group}, it predicts “{state}” for {own}, but that was true for {true} {likely}."
    ),
    mean_everywhere=N_(
        "Across all {noun}, it predicts {own} on average, but the truth was {true} {likely}."
    ),
    mean_in_group=N_(
        "For {group}, it predicts {own} on average, but the truth was {true} {likely}."
    ),
    more_groups=N_("“Model against truth” lists other groups where it is off."),
    no_group=N_(
        "No group stood out as predicted too high or too low. That does not show that it serves "
        "every group equally well."
    ),
    groups_unchecked=N_("It was not checked group by group."),
    # How far to trust this tool
    follows_closely=N_("This tool follows the model closely."),
    follows_roughly=N_(
        "This tool follows the model only roughly: trust it for groups, not for one case."
    ),
    follows_poorly=N_("This tool follows the model poorly: rely only on figures that are counted."),
    skill=N_(
        "With everything chosen, for {noun} that it had not seen, it got {share} of the way from a "
        "blind guess to the model’s own answer."
    ),
    barely_tested=N_(
        "Too few {noun}, or too few different answers, were there to test how well this "
        "tool follows "
        "the model. Rely only on figures that are counted."
    ),
    weak_group=N_("It was clearly off for {group}."),
    weak_group_counted=N_(
        "Its estimate was clearly off for {group}. That group is counted instead, but take care "
        "with further choices within it."
    ),
    recorded=N_("It had only recorded predictions, so it cannot say what a change would do."),
    these_data=N_(
        "All this is about these data. The model may do worse elsewhere, above all if it learnt "
        "from them."
    ),
)
