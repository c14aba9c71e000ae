"""Figures by group, proxies, and comparisons of populations and models."""

import json
from html import unescape

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics
from scipy.special import expit
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score, precision_score, recall_score

import prospex
from prospex import ProspexError, Visit
from prospex._query.intervals import wilson
from prospex.apps.cli import main
from prospex.plugins.views import about_view, comparison_view, groups_view
from prospex.plugins.views.review import review_page
from prospex.ui.messages import group_label
from tests import loans
from tests.running import ROOT

COUNT = 4000
INPUTS = ["district", "checks", "job", "shoe"]
NOISE = [f"noise {number}" for number in range(16)]
RATES = {
    "flagged": metrics.selection_rate,
    "recall": recall_score,
    "precision": precision_score,
    "false_positive_rate": metrics.false_positive_rate,
}


def people(count=COUNT):
    """Colour goes with district and checks. Sex and shoe go with nothing."""
    rng = np.random.default_rng(0)
    colour = rng.choice(["white", "black"], count, p=[0.7, 0.3])
    return pd.DataFrame(
        {
            "colour": colour,
            "sex": rng.choice(["f", "m"], count),
            "district": np.where(
                rng.random(count) < np.where(colour == "black", 0.8, 0.15), "east", "west"
            ),
            "checks": rng.binomial(4, np.where(colour == "black", 0.5, 0.35)),
            "job": rng.choice(["yes", "no"], count, p=[0.7, 0.3]),
            "shoe": rng.choice(["small", "large"], count),
        }
    )


def risk(rows, district=0.8, job=0.7):
    terms = district * (rows.district == "east") + 0.45 * rows.checks + job * (rows.job == "no")
    return expit(terms - 1.7)


def model(**weights):
    return lambda rows: pd.DataFrame(
        {"no": 1 - risk(rows, **weights), "yes": risk(rows, **weights)}
    )


ROWS = people()
HAPPENED = pd.Series(np.random.default_rng(1).random(COUNT) < risk(ROWS, district=0, job=1.6))
TRUTH = HAPPENED.map({True: "yes", False: "no"})
WEIGHTS = np.random.default_rng(2).lognormal(0, 0.6, COUNT)
SETTINGS = {"effort": "quick", "protected": ["colour", "sex"], "model_inputs": INPUTS}


@pytest.fixture(scope="module")
def private():
    models = {"old": model(), "new": model(district=0, job=1.6)}
    return prospex.explain(models, ROWS, TRUTH, title="<b>Arrests</b>", **SETTINGS)


def by_fairlearn(columns, threshold=0.5, among=slice(None), weights=None):
    given = (
        {name: {"sample_weight": weights[among]} for name in RATES} if weights is not None else None
    )
    return metrics.MetricFrame(
        metrics=RATES,
        y_true=HAPPENED[among],
        y_pred=(risk(ROWS) >= threshold)[among],
        sensitive_features=ROWS[columns][among],
        sample_params=given,
    ).by_group


def assert_close(ours, theirs, tolerance):
    pd.testing.assert_frame_equal(
        ours[list(theirs)].sort_index(), theirs, atol=tolerance, rtol=0, check_index_type=False
    )


@pytest.mark.parametrize("columns", [["colour"], ["sex"], ["colour", "sex"]])
def test_protected_groups_have_fairlearns_rates(private, columns):
    table = private.by_group(columns)
    assert_close(table, by_fairlearn(columns), 1e-6)
    means = ROWS.assign(risk=risk(ROWS), observed=HAPPENED).groupby(columns)
    assert_close(table, means[["risk", "observed"]].mean(), 0.002)
    assert table["rows"].to_dict() == means.size().to_dict() and table["counted"].all()


def test_estimates_at_another_threshold_hold_fairlearns_rates_in_their_intervals(private):
    table, real = private.at_threshold(0.3).by_group("colour"), by_fairlearn(["colour"], 0.3)
    for name in RATES:
        assert real[name].between(table[f"{name}_low"], table[f"{name}_high"]).all(), name


@pytest.mark.parametrize("min_group", [1, 11])
def test_weighted_rates_are_fairlearns(min_group):
    rows, settings = ROWS.assign(weight=WEIGHTS), {"weights": "weight", "min_group": min_group}
    ex = prospex.explain(model(), rows, TRUTH, **settings, **SETTINGS)
    # Private totals of weights are rounded.
    assert_close(
        ex.by_group("colour"),
        by_fairlearn(["colour"], weights=WEIGHTS),
        0.005 if min_group > 1 else 1e-6,
    )
    if min_group == 1:  # any threshold and any selection are then exact
        table = ex.at_threshold(0.37).by_group(["colour", "sex"], {"job": "yes"})
        real = by_fairlearn(["colour", "sex"], 0.37, (ROWS.job == "yes").to_numpy(), WEIGHTS)
        assert_close(table, real, 1e-6)


def sections(view, visit):
    return json.loads(view.render(visit).state)


def test_the_tab_names_a_real_difference_and_never_says_fair(private):
    tab = groups_view.render(Visit(private))
    _, found, proxies = json.loads(tab.state)
    black, white = by_fairlearn(["colour"])["false_positive_rate"]
    assert found["findings"][0] == (
        f"False alarms are more common for “black” ({black:.0%}) than for “white” ({white:.0%})."
    )
    assert "does not use Colour" in found["text"][0]
    assert [row[0] for row in proxies["table"][1:]] == ["District", "Checks"]
    tab._handle_msg(["choose", "reference", "black"])
    assert "less common for “white”" in json.loads(tab.state)[1]["findings"][0]
    tab._handle_msg(["choose", "first", "sex"])
    found = json.loads(tab.state)[1]
    assert found["findings"][0].startswith("No group differs")
    assert "No figure here can show that a model is fair" in found["note"]


def test_the_verdict_names_every_kind_of_error_that_differs_by_group(private):
    _, fails, _ = sections(about_view, Visit(private))[0]["subjects"]
    (colour,) = (sentence for sentence in fails[1] if sentence.startswith("Colour:"))
    assert "False alarms are more common" in colour and "real cases are caught" in colour
    assert "average risk" not in colour  # a difference, but no error


def test_a_small_group_has_no_figures_and_is_named_as_too_few():
    rows = ROWS[:700].assign(
        sex=np.where((ROWS.colour == "black") & (ROWS.index > 12), "m", ROWS.sex)[:700]
    )
    ex = prospex.explain(model(), rows, TRUTH[:700], **SETTINGS)
    table = ex.by_group(["colour", "sex"])
    assert table.loc[("black", "f")].drop("counted").isna().all()
    assert table.drop(("black", "f"))["risk"].notna().all()
    assert "too few cases to tell for “black, f”" in review_page(ex)


@pytest.mark.parametrize("seed", [2, 10])
def test_what_inexact_parts_leave_is_an_estimate_and_keeps_the_share_flagged(seed):
    """The flagged are nearly those once refused, so the audit gives the majority's no total."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({"minority": rng.random(1200) < 0.13, "refused": rng.random(1200) < 0.02})
    rows[["debt", "record"]] = rng.normal(size=(1200, 2))
    chances = expit(rows.astype(float) @ [1, 5, 0.6, 0.6] - 3)
    happened, flagged = rng.random(1200) < chances, (chances >= 0.5) & ~rows.minority
    ex = prospex.explain(chances, rows, happened, protected=["minority"], effort="quick")
    shares = ex.query({"minority": "no"}).arrays.confusion.shares
    assert shares[1].sum() == pytest.approx(flagged[~rows.minority].mean())
    rate = ex.breakdown(ex.overall, ["minority"]).groups[0].figures["precision"]
    low, high = wilson(rate.value, flagged.sum())
    assert not rate.counted and rate.high - rate.low > high - low - 1e-4
    assert rate.low < happened[flagged].mean() < rate.high


def test_a_bare_yes_or_number_is_said_with_its_feature(private):
    tab = groups_view.render(Visit(private))
    tab._handle_msg(["choose", "first", "job"])
    assert all("“Job: no”" in text for text in json.loads(tab.state)[1]["findings"])
    assert group_label(private.features, {"checks": (2,), "sex": (0,)}) == "Checks: 2, f"


def noisy(count, repeats=1):
    """Each person has some features that mean nothing, and `repeats` rows."""
    rng = np.random.default_rng(3)
    rows = pd.DataFrame(rng.choice(list("abc"), (count, len(NOISE))), columns=NOISE)
    rows = rows.assign(signal=rng.normal(size=count), who=range(count), luck=rng.normal(size=count))
    rows = rows.loc[rows.index.repeat(repeats)].reset_index(drop=True)
    return rows, rows.pop("luck")


@pytest.mark.parametrize("repeats", [1, 6])
def test_chance_is_not_named_as_a_difference(repeats):
    rows, luck = noisy(900, repeats)
    truth = np.where(rows.signal + luck > 1.5, "yes", "no")
    ex = prospex.explain(
        np.where(rows.signal > 1, "yes", "no"), rows, truth, effort="quick", person="who"
    )
    named = [any(ex.breakdown(ex.overall, [name]).beyond_chance(0).values()) for name in NOISE]
    assert sum(named) <= 2
    first, second = ({NOISE[0]: state} for state in "ab")
    table = ex.differences(first, second)
    assert table.drop(NOISE[0])["clear"].sum() == 0 and table.attrs["inferred"]


@pytest.mark.parametrize("spread", [0.05, 1.0], ids=["a close model", "skewed errors"])
def test_the_mean_error_has_its_direction_and_an_honest_interval(spread):
    rows, luck = noisy(3000)
    said = 100 * np.exp(0.5 * rows.signal)
    truth = said * np.exp(spread * luck - spread**2 / 2)
    rows["told"] = np.where(rows.index % 10, "right", "too high")
    said *= np.where(rows.told == "right", 1, 1.5)
    ex = prospex.explain(said, rows.drop(columns="who"), truth, effort="quick")
    table, real = ex.by_group("told"), (said - truth).groupby(rows.told).mean()
    assert table["error"].to_dict() == pytest.approx(real.to_dict(), abs=1.5)
    assert table.loc["too high", "error_low"] > 0 and table["recall"].isna().all()
    every = pd.concat(map(ex.by_group, NOISE))
    expected = 0.1 * 0.5 * 100 * np.exp(0.125)
    assert ((every.error_low < expected) & (expected < every.error_high)).mean() > 0.8
    textbook = 2 * 1.645 * (said - truth).std() / np.sqrt(1000)
    assert (every.error_high - every.error_low).median() == pytest.approx(textbook, rel=0.3)


def test_proxies_are_the_inputs_share_of_the_entropy(private):
    doubt = entropy(ROWS.colour.value_counts())
    real = {name: mutual_info_score(ROWS.colour, ROWS[name]) / doubt for name in INPUTS}
    found = private.proxies("colour")
    assert found.to_dict() == pytest.approx(real, abs=0.003) and found.is_monotonic_decreasing


def test_each_part_is_what_the_real_model_makes_of_that_features_difference(private):
    white, black = (ROWS[ROWS.colour == colour] for colour in ("white", "black"))
    table = private.differences({"colour": "white"}, {"colour": "black"})

    def given(rows, others, name):
        shares = others[name].value_counts(normalize=True).items()
        return sum(share * risk(rows.assign(**{name: value})).mean() for value, share in shares)

    for name in ("district", "checks", "job"):
        real = np.mean(
            [given(own, black, name) - given(own, white, name) for own in (white, black)]
        )
        assert table.loc[name, "part"] == pytest.approx(real, abs=0.006)
    assert table.index[:3].tolist() == ["colour", "district", "checks"]
    assert table.index[table["clear"]].tolist() == ["colour", "district", "checks"]
    assert table.loc["colour", "part"] == 0 and abs(table.attrs["rest"]) < 0.01
    assert table.attrs["gap"] == pytest.approx(risk(black).mean() - risk(white).mean(), abs=0.002)


def test_a_pin_shows_what_differs(private):
    visit = Visit(private)
    visit.restore({"colour": "black"}, pinned={"colour": "white"})
    assert [row[0] for row in sections(comparison_view, visit)[1]["table"][1:]] == [
        "District",
        "Checks",
    ]


def test_who_is_newly_flagged_and_dropped_is_counted_with_its_truth(private, tmp_path):
    private.save(tmp_path / "two.prospex")
    ex, flags = (
        prospex.load(tmp_path / "two.prospex"),
        {"old": risk(ROWS), "new": risk(ROWS, 0, 1.6)},
    )
    states = ex.states(ROWS)
    for one, other in (("old", "new"), ("new", "old")):
        only, found = (flags[one] >= 0.5) & (flags[other] < 0.5), ex.using(one).newly_flagged(other)
        assert found[0].counted and len(found) > 1
        for switch in found:
            inside = np.all([states[n].isin(own) for n, own in switch.evidence.items()], axis=0)
            assert switch.rows == pytest.approx(
                (only & inside).sum(), abs=0 if switch.counted else 4
            )
            assert switch.share >= found[0].share
            if switch.observed:
                assert switch.observed[0] == pytest.approx(HAPPENED[only & inside].mean(), abs=0.01)
    visit = Visit(ex)
    visit.compare_models(True)
    gained, lost, exchange = sections(comparison_view, visit)[1]["findings"]
    assert "sides with New" in gained and "sides with New" in lost and "adds than" in exchange


def test_a_few_dropped_people_cannot_be_had_by_subtraction():
    rows, old = ROWS[:600], (ROWS.checks > 2)[:600]

    def gained(dropped):
        new = (old | (rows.job == "no")) & ~rows.index.isin(rows.index[old][:dropped])
        models = {
            "old": old.map({True: "yes", False: "no"}),
            "new": new.map({True: "yes", False: "no"}),
        }
        ex = prospex.explain(models, rows, TRUTH[:600], effort="quick")
        assert ex.newly_flagged("new") == [prospex.Switch({}, None, None, False, None)]
        return ex.using("new").newly_flagged("old")[0].rows - (new.sum() - old.sum())

    assert gained(1) == gained(3)


@pytest.mark.parametrize(
    ("ask", "said"),
    [
        (lambda ex: ex.by_group("color"), "no feature 'color'"),
        (lambda ex: ex.by_group([]), "one feature"),
        (lambda ex: ex.by_group(["sex", "sex"]), "two different"),
        (lambda ex: ex.proxies("age"), "no feature 'age'"),
        (lambda ex: ex.newly_flagged("old"), "another model"),
    ],
)
def test_a_mistake_is_named(private, ask, said):
    with pytest.raises(ProspexError, match=said):
        ask(private)


def test_the_review_has_every_part_at_the_threshold_asked_for(private, tmp_path):
    private.save(file := tmp_path / "a.prospex")
    assert main(["review", str(file), "--threshold", "0.3", "-o", str(tmp_path / "a.html")]) == 0
    page = (tmp_path / "a.html").read_text("utf-8")
    assert (
        "<b>Arrests" not in page
        and "<script" not in page
        and "http" not in page.replace("http-equiv", "")
    )
    wanted = [
        *("<b>Arrests</b>", "No purpose was stated", "4,000", private.about.build.id),
        *("A risk of 30% or more is flagged", "The model’s own is 50%", "AUC", "reacts most to"),
        *("False alarms are more common", "By Colour and Sex", "What gives Colour away"),
        *(
            "Model against truth",
            "too high",
            "What changes from Old to New",
            "Caveats and limits",
            "Signature",
        ),
    ]
    assert [text for text in wanted if text not in unescape(page)] == []


@pytest.mark.parametrize("name", ["no-rows", "numeric", "public-rows", "two-models"])
def test_an_old_file_gets_a_review_and_the_tab(name):
    ex = prospex.load(ROOT / f"tests/released/files/{name}.prospex")
    assert ex.about.build.id in review_page(ex) and ex.about.build.date is None
    assert len(sections(groups_view, Visit(ex))) == (1 if name == "no-rows" else 2)


def test_a_new_explainer_takes_its_states_from_an_earlier_file(tmp_path):
    def explained(rows, **settings):
        return prospex.explain(rows.Age * rows.Debt + rows.Age, rows, effort="quick", **settings)

    before, after = (loans.applicants(700, seed)[0] for seed in (1, 2))
    (old := explained(before.assign(Year=2023 + before.index % 2))).save(
        file := tmp_path / "a.prospex"
    )
    after = after.assign(Year=2024 + after.index % 2, Age=after.Age + 15)
    after.loc[:39, ["Region", "Record"]] = ["abroad", None]
    assert explained(after).features["Age"].states != old.features["Age"].states
    new = explained(after, states_from=file)
    added = {"Region": ("other",), "Record": ("missing",)}
    for name in before:
        assert new.features[name].states == old.features[name].states + added.get(name, ())
    assert new.about.outcome.states == old.about.outcome.states
    assert new.features["Year"].states == ("2024", "2025") and "Year has values" in str(
        new.about.notes
    )
    assert new.query({"Region": "other"}).rows == 40
    oldest = after.Age >= old.features["Age"].edges[-1]
    assert new.query({"Age": old.features["Age"].states[-1]}).rows == oldest.sum()
    with pytest.raises(ProspexError, match="'Home' was a category, and is now a number"):
        explained(after.assign(Home=after.Debt * 1.5), states_from=file)
    with pytest.raises(ProspexError, match="Cannot read"):
        explained(after, states_from=tmp_path / "none.prospex")
