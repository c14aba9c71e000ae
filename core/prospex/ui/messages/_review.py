"""The words of the review. Its headings are those of Mitchell and others' model cards."""

from prospex.ui.messages._gettext import N_
from prospex.ui.messages._phrases import Phrases

REVIEW = Phrases(
    title=N_("Model review: {title}"),
    summary=N_("Summary"),
    details=N_("Model details"),
    use=N_("Intended use"),
    data=N_("Evaluation data"),
    metrics=N_("Metrics: performance"),
    factors=N_("Factors: what drives the model"),
    analyses=N_("Quantitative analyses: groups and worst errors"),
    ethics=N_("Ethical considerations: proxies and privacy"),
    caveats=N_("Caveats and limits"),
    signing=N_("Sign-off"),
    model=N_("Model"),
    unnamed=N_("No name was given."),
    outcome=N_("Predicts"),
    threshold=N_("Threshold"),
    no_threshold=N_("This model has no threshold to move."),
    moved=N_("It was chosen for this review. The model’s own is {threshold}."),
    build=N_("Build"),
    built_on=N_("Built on {date}, with Prospex {version}."),
    site=N_("Site"),
    date=N_("Date of this review"),
    no_purpose=N_("No purpose was stated. Agree on one before this review is signed."),
    no_truth=N_("The true outcomes were not given, so nothing here says how well the model does."),
    unmarked=N_(
        "No column was marked as protected, so nobody has said which groups must be checked. The "
        "features that matter most to the model are shown instead."
    ),
    no_proxies=N_("No column was marked as protected, so no proxies were looked for."),
    limits=N_(
        "This review describes the model on these data alone. It does not cover how the model was "
        "trained, or what people will do with its answers. Ranges in brackets are 90% intervals."
    ),
    decision=N_("Decision, and any conditions"),
    name=N_("Name and role"),
    signature=N_("Signature"),
    on=N_("Date"),
)
