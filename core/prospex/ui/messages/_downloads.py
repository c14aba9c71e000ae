"""The words of the CSV file and of the printable page."""

from prospex.ui.messages._gettext import N_
from prospex.ui.messages._phrases import Phrases

CSV_COLUMNS = Phrases(
    part=N_("part"),
    feature=N_("feature"),
    value=N_("value"),
    selected=N_("selected"),
    share=N_("share"),
    overall=N_("overall"),
    low=N_("low"),
    high=N_("high"),
    truth=N_("truth"),
    truth_low=N_("truth_low"),
    truth_high=N_("truth_high"),
)

CSV_CELLS = Phrases(
    about=N_("about"),
    outcome=N_("outcome"),
    feature=N_("feature"),
    site=N_("site"),
    date=N_("date"),
    build=N_("build"),
    explainer=N_("explainer"),
    model=N_("model"),
    selection=N_("selection"),
    threshold=N_("threshold"),
    followed=N_("followed"),
    truth=N_("truth"),
    cases=N_("cases"),
    matching=N_("matching"),
    warning=N_("warning"),
    key=N_("key"),
    key_text=N_(
        "Share is among the selected cases and overall among everyone. Low and high are a 90% "
        "interval for the model's share, and truth_low and truth_high for the truth's."
    ),
    key_scores=N_(
        "A risk line has the mean probability, which should match the truth. An outcome line has "
        "the share predicted, which depends on where the scores are cut and need not match it."
    ),
    key_estimated=N_("The lines for caught and missed cases are estimates."),
    yes=N_("yes"),
    no=N_("no"),
)

PRINTABLE = Phrases(
    model_name=N_("Model: {model}"),
    unnamed_at=N_("At a threshold of {threshold}"),
    model_at=N_("Model: {model}, at a threshold of {threshold}"),
    stamp=N_("Made on {date}, from build {build}."),
    stamp_of_site=N_("Downloaded from {site} on {date}, from build {build}."),
    prediction=N_("Prediction"),
    model=N_("Model"),
    everyone=N_("Everyone"),
    ranges=N_("Likely ranges (90%) are in brackets."),
    truth=N_("In truth"),
    crowd=N_("Of 1,000 {noun}, when the model flags “{state}”"),
    bars_estimated=N_("The shares of the features’ values are estimates."),
    who=N_("Who"),
    choices=N_("Choices, and the difference that each makes"),
    choice=N_("{choice}: {change}"),
    unseen_choice=N_(
        "{choice}: {change}. The model does not see this, or does not use it. The difference "
        "comes through other features."
    ),
    limits=N_("Limits"),
    not_causal=N_(
        "These numbers describe {noun} like the ones chosen. They do not say what would happen if "
        "something were changed."
    ),
    features=N_("What these {noun} look like"),
    feature_in_unit=N_("{feature} ({unit})"),
    value=N_("Value"),
    these=N_("These"),
)
