"""The words of the page's frame, and of the views that are used at every click."""

from prospex.ui.messages._gettext import N_
from prospex.ui.messages._phrases import Phrases

VIEW_TITLES = Phrases(
    outcome=N_("Outcome"),
    selection=N_("Your choices"),
    threshold=N_("Threshold"),
    comparison=N_("Comparisons"),
    board=N_("Explore"),
    case=N_("One case"),
    how=N_("How it works"),
    groups=N_("By group"),
    gaps=N_("Model against truth"),
    about=N_("About"),
    network=N_("Network"),
)

SHELL = Phrases(
    task=N_("Task"),
    model=N_("Model"),
    language=N_("Language"),
    views=N_("Views"),
    answer=N_("Answer"),
    side_by_side=N_("Side by side"),
    more_views=N_("More"),
    skip=N_("Skip to the features"),
    sign_in=N_("Sign in"),
    sign_out=N_("Sign out"),
    no_such_tab=N_("Left out: The link opens a tab that is not shown here."),
    build=N_("Reference {id}"),
    dated_build=N_("Made on {date}, reference {id}"),
    action_failed=N_("That could not be done. The rest of the page still works."),
    view_failed=N_("“{title}” could not be shown. The rest of the page still works."),
)

OUTCOME_PANEL = Phrases(
    title=N_("Outcome"),
    likely_range=N_("Likely range"),
    truth_here=N_("Truth for these"),
    model_overall=N_("Model overall"),
    list_cases=N_("List the matching {noun}"),
    follow=N_("The prediction to follow"),
    follow_state=N_("Follow “{state}”"),
    follow_metric=N_("Follow"),
    each_outcome=N_("Each outcome"),
    who_predicted=N_("Show who is predicted “{state}”"),
    who_true=N_("Show for whom “{state}” was true"),
    who_hint=N_("Click a name to see who they are."),
    key_risk=N_("average probability"),
    # How the scores are spread
    spread_of_risks=N_("How the risk is spread here. More choices would narrow this doubt."),
    spread_of_scores=N_("How the scores are spread here. More choices would narrow this doubt."),
    spread_among_them=N_("How they are spread, from low to high."),
    spread_spoken=N_(
        "At least 8 in 10 lie from {low} to under {high}. The threshold is {threshold}."
    ),
    spread_threshold=N_("threshold {threshold}"),
    spread_beyond=N_("threshold {threshold}, far off →"),
    spread_cut=N_("The tallest bar is cut short: it holds {share}."),
    spread_bottom=N_("under {bottom}"),
    spread_top=N_("{top} or more"),
    more=N_("Details"),
    back=N_("Undo"),
    key_model=N_("model"),
    key_range=N_("90% range"),
    key_everyone=N_("everyone"),
    key_truth=N_("truth"),
    interval=N_("{low}–{high}"),
    interval_below_zero=N_("{low} to {high}"),
    # Translators: a screen reader says this between a share and the truth's.
    state_spoken=N_(", likely {low} to {high}, "),
    state_tip=N_("Likely range: {low} to {high}"),
    state_tip_with_truth=N_(
        "Likely range: {low} to {high}. The truth’s: {true_low} to {true_high}"
    ),
    state_truth=N_("truth {share}"),
    # Translators: a screen reader says this after the truth's share.
    truth_spoken=N_(", likely {low} to {high}"),
    truth_range=N_("likely {low} to {high}"),
    count_range=N_("{share}, likely {low} to {high}"),
)

CHOICES = Phrases(
    title=N_("Your choices"),
    empty=N_("Click any value that you know."),
    chip=N_("{feature}: {states}"),
    remove=N_("Remove {feature}: {states}"),
    remove_number=N_("Remove {number}"),
    remove_who=N_("Remove {who}"),
    who_hint=N_("The board shows who these {noun} are."),
    undo=N_("Undo"),
    redo=N_("Redo"),
    reset=N_("Reset"),
    pin=N_("Pin"),
    unpin=N_("Unpin"),
    pin_tip=N_("Keep these choices, to compare them with others"),
    questions=N_("Questions to try"),
    download=N_("Download"),
    csv=N_("CSV"),
    printable=N_("Printable page"),
    review=N_("Review"),
    review_tip=N_("The whole model at this threshold, on one page for sign-off"),
)

BOARD = Phrases(
    question=N_("The question"),
    among=N_("Among cases like this"),
    changed=N_("If this were changed"),
    how_to_read=N_("How to read the cards"),
    search=N_("Search"),
    search_label=N_("Search the features"),
    no_match=N_("Nothing here has that name."),
    other_theme=N_("Other"),
    only_theme=N_("What do you know?"),
    ask_next=N_("★ Ask next"),
    most_useful=N_("★ Most useful to know next:"),
    none_useful=N_("No other feature would tell much more."),
    # Asking backwards
    stands_out=N_("★ Stands out"),
    most_apart=N_("★ What sets them apart most:"),
    none_apart=N_("No feature sets them apart by much."),
    who_legend=N_(
        "{who}. Bars show how common each value is among them, and the tick marks everyone. Click "
        "a value to narrow them down."
    ),
    who_nobody=N_("{who}. There are none here, so there is nothing to show."),
    may_be_estimated=N_("After a choice, bars and arrows may be estimates."),
    who_estimated=N_("The bars are estimates."),
    # One value
    of_everyone=N_("{share} of everyone"),
    members_of_everyone=N_("{members}: {share} of everyone"),
    absent=N_("(no cases)"),
    rare=N_("(few or no cases)"),
    # Translators: a small button that rules a value out.
    exclude=N_("not"),
    exclude_label=N_("Not {state}"),
    exclude_tip=N_("Anything but this"),
    excluded_tip=N_("Ruled out. Press again to allow it."),
    # Translators: a small button that adds a value to those that are chosen.
    add=N_("or"),
    add_label=N_("Or {state}"),
    add_tip=N_("This as well"),
    drop_label=N_("Without {state}"),
    instead=N_("A click chooses that value instead; “or” adds it."),
    # Translators: each stands before a list of values, to choose the two ends of a span.
    span_from=N_("From"),
    span_to=N_("to"),
    from_label=N_("{feature}: from"),
    to_label=N_("{feature}: up to"),
    to_pin=N_("Go to Pin and your choices (Esc)"),
    unseen=N_("The model does not see this."),
    unseen_chosen=N_("The model does not see this. Any difference comes through other features."),
    unused=N_("The model does not use this."),
    unused_chosen=N_("The model does not use this. Any difference comes through other features."),
    # A typed value
    submit=N_("Set"),
    type_number=N_("Type a number"),
    type_date=N_("Type a date"),
    number_label=N_("{feature}: type a number"),
    date_label=N_("{feature}: type a date"),
    bad_number=N_("Type a number, such as 42 or 2.5."),
    bad_date=N_("Type a date, such as 2024-03-31."),
    # What if
    if_state=N_("if {state}"),
    ignored=N_(
        "The model ignores this, so changing it changes nothing. It may still treat these groups "
        "differently, through what goes with them."
    ),
    # Translators: it stands in place of an arrow.
    unclear=N_("≈"),
    unclear_key=N_("≈ marks an effect that is too small to tell from this tool’s own error."),
    change_number=N_("{feature}: type a number to change it to"),
    change_date=N_("{feature}: type a date to change it to"),
    change=N_("Change"),
    effect=N_("Effect"),
    changes=N_("Changes being tried"),
    no_changes=N_("Click a value, or type a number, to try it. Several can be tried together."),
    remove_change=N_("Stop trying {change}"),
    clear_changes=N_("Clear the changes"),
    joint_unclear=N_("Any difference is too small to tell from this tool’s own error."),
    estimated=N_(
        "These are estimates for the {noun} you chose, with one value changed and all else kept. "
        "They come from an imitation of the model."
    ),
    not_life=N_("This is how the model reacts, not what would happen in life."),
)

THRESHOLD = Phrases(
    title=N_("Threshold"),
    title_without=N_("Caught and missed"),
    title_without_truth=N_("Who is flagged"),
    see_caught=N_("See who is flagged, and who is missed"),
    see_flagged=N_("See how many are flagged"),
    means_risk=N_("A risk of {threshold} or more is flagged."),
    means_score=N_("A score of {threshold} or more is flagged."),
    means_label=N_("Flagged means that the model predicts “{state}”. It has no threshold to move."),
    fixed=N_("This site has fixed it."),
    # By where the model's own threshold comes from
    at_model=N_("This is the model’s own."),
    at_given=N_("This is the one set for this model."),
    at_rate=N_("The model has none of its own; this one flags about as many as had the outcome."),
    back_to_model=N_("Back to the model’s own, {threshold}"),
    back_to_given=N_("Back to the one set for this model, {threshold}"),
    back_to_rate=N_("Back to the start, {threshold}"),
    # Translators: a box for a number stands at {box}.
    capacity=N_("We can see {box} of every 1,000"),
    capacity_label=N_("Capacity: how many of every 1,000 we can see"),
    submit=N_("Set"),
    bad_capacity=N_("Type a number from 0 to 1,000."),
    capacity_met=N_("That flags {count:,} of every 1,000 {noun} overall."),
    capacity_unmet=N_("Even the highest threshold flags {count:,} of every 1,000 {noun} overall."),
    of_everyone=N_("Of 1,000 {noun}"),
    of_these=N_("Of 1,000 {noun} like these"),
    estimated=N_("{crowd} (estimated)"),
    under_one=N_("<1"),
    show_who=N_("Click to see who they are."),
    picture=N_("1,000 marks, one for each case"),
)

COMPARISON = Phrases(
    model_everyone=N_("Model, everyone"),
    truth_everyone=N_("Truth, everyone"),
    model_these=N_("Model, these"),
    truth_these=N_("Truth, these"),
    models=N_("Models side by side"),
    truth=N_("Truth"),
    ranges=N_("Likely ranges are in brackets."),
    need_not_agree=N_(
        "How many a model picks out depends on where its scores are cut, so that need not match "
        "the truth."
    ),
    threshold=N_("Threshold"),
    own_cases=N_("{who}: these are other cases for each model. The truth is for those of {model}."),
    of_model=N_("{model}: {note}"),
    other_threshold=N_("This question was written for a threshold of {threshold}."),
    pinned_title=N_("Pinned against now"),
    pinned=N_("Pinned: {group}."),
    now=N_("Now: {group}."),
    choose_another=N_("Now click other values, to compare them with these."),
    model_pinned=N_("Model, pinned"),
    model_now=N_("Model, now"),
    truth_pinned=N_("Truth, pinned"),
    truth_now=N_("Truth, now"),
)
