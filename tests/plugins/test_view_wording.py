"""What the views, the downloads and a notebook say of counts, intervals, gaps and privacy."""

import csv
import io
import json

import numpy as np
import pytest

import prospex
from prospex import Visit, testing
from prospex.plugins.views import about_view, board_view, gaps_view, outcome_view
from prospex.ui.downloads import answer_csv, answer_page
from prospex.ui.messages import case_by_case, matching, percent, truth_count
from tests import loans
from tests.running import ROOT

ROWS, TRUTH = loans.applicants(600)
SMALL = {"Home": "parents", "Record": "bad"}


def explain(said, rows=ROWS, truth=TRUTH, **settings):
    return prospex.explain(said, rows, truth, effort="quick", **settings)


def drawn(view, explainer, evidence=None):
    visit = Visit(explainer)
    visit.select(evidence or {})
    return json.loads(view.render(visit).state)


def words(view, explainer):
    return json.dumps(drawn(view, explainer), ensure_ascii=False)


@pytest.fixture(scope="module")
def public():
    rows = ROWS.assign(Who=[f"case {number}" for number in ROWS.index])
    return explain(loans.rule, rows, min_group=1, cases="Who")


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ({}, "Counted: all 2,500 applicants"),
        ({"Home": "rent"}, "Counted: about {rows} applicants match"),
        (
            {"Home": "own", "Record": "clean", "Region": "north", "Age": 65},
            "Estimated: about {rows} applicants match, counting the whole range Age “60 or more”",
        ),
        (
            SMALL | {"Region": "north", "Age": "under 30", "Income": None},
            "Estimated: fewer than 11 cases match",
        ),
    ],
)
def test_every_display_says_whether_it_is_counted(loan_explainer, evidence, expected):
    answer = loan_explainer.query(evidence)
    arrays, expected = answer.arrays, expected.format(rows=answer.rows)
    assert drawn(outcome_view, loan_explainer, evidence)["matching"] == expected
    for text in (repr(answer), answer._repr_html_(), answer_csv(arrays), answer_page(arrays)):
        assert expected in text
    assert answer.counted == expected.startswith("Counted") and truth_count(arrays, 0) == ""


def test_a_public_truth_is_the_count_of_the_listed_rows(public):
    answer, focus = public.query(SMALL), public.about.focus
    listed = TRUTH[[int(name.split()[1]) for name in answer.cases]]
    count = f"{(listed == public.about.outcome.states[focus]).sum()} of these {len(listed)}"
    assert drawn(outcome_view, public, SMALL)["truth"]["text"] == count
    assert count not in drawn(outcome_view, public, SMALL)["matching"]
    assert count in repr(answer) and count in answer_page(answer.arrays)
    size = f"{len(listed)} of the cases match"
    assert matching(answer.arrays) == f"Truth counted, model estimated: {size}"
    assert matching(public.query({"Home": "rent"}).arrays).startswith("Counted: ")


def test_a_count_leaves_out_unknown_truths():
    explainer = explain(loans.rule, truth=TRUTH.where(TRUTH.index >= 100), min_group=1)
    bad = (TRUTH[100:] == "bad").sum()
    assert truth_count(explainer.overall.arrays, 0) == f"{bad} of the 500 known"


def test_a_weighted_share_is_not_given_as_a_count():
    explainer = explain(loans.rule, ROWS.assign(W=ROWS["Age"] / 9), min_group=1, weights="W")
    assert truth_count(explainer.overall.arrays, 0) == ""
    assert "are weighted" in words(about_view, explainer)


def test_the_truth_and_the_rates_have_their_intervals(loan_explainer):
    answer = loan_explainer.query({"Home": "rent"})
    low, high = answer.truth_interval.loc["bad"]
    assert f"({percent(low)}–{percent(high)})" in answer_page(answer.arrays)
    lines = csv.DictReader(io.StringIO(answer_csv(answer.arrays)))
    bad = next(line for line in lines if line["value"] == "bad")
    assert (bad["truth_low"], bad["truth_high"]) == (f"{low:.4f}", f"{high:.4f}")
    for rate in ("recall", "precision"):
        expected = "{} of the time (likely {} to {})".format(*answer.rates.loc[rate].map(percent))
        assert expected in case_by_case(answer.arrays, loan_explainer.about.focus)


def test_a_mean_of_tiny_amounts_keeps_its_digits_in_the_csv():
    answer = explain(-1e-9 * ROWS["Age"], truth=None, outcome={"kind": "number"}).overall
    lines = csv.DictReader(io.StringIO(answer_csv(answer.arrays)))
    mean = next(line for line in lines if line["share"].startswith("-"))
    assert float(mean["share"]) == pytest.approx(answer.expected, rel=1e-4, abs=0)


def test_a_true_mean_has_its_interval_and_its_fidelity():
    explainer = testing.example_explainer("amount")
    low, high = (f"{end:.3g}" for end in explainer.overall.expected_truth_interval)
    assert drawn(outcome_view, explainer)["truth"]["range"] == f"likely {low} to {high}"
    assert f"(likely {low} to {high})" in answer_page(explainer.overall.arrays)
    charts = [chart for part in drawn(about_view, explainer) for chart in part.get("charts", ())]
    figures = {title: [bar[2] for bar in bars] for title, bars in charts}
    for column, title in [
        ("mean_skill", "the amount that the model predicts (100% is exactly)"),
        ("truth_skill", "what really happened"),
        ("truth_mean_skill", "the true amount"),
    ]:
        skills = explainer.fidelity[column].clip(0).map(percent)
        assert figures[f"How well it foretells {title}"] == [*skills[[1, 3, 4]], "0%"]


def gaps_of(flipped):
    """The tab for a model that says "bad" wherever it is true, and also for some other rows."""
    rows, _ = loans.applicants(3000)
    chance = np.random.default_rng(0).random((2, len(rows)))
    bad = chance[0] < 0.2
    said, truth = (np.where(f, "bad", "good") for f in (bad | flipped(rows, chance[1]), bad))
    return words(gaps_view, explain(said, rows, truth))


def test_a_gap_that_is_everywhere_is_said_once():
    text = gaps_of(lambda rows, chance: chance < 0.2)
    assert text.count("predicts “bad” too often") == 1 and "Across all cases" in text
    assert "Explore" not in text and "Nothing stands out" not in text


def test_a_gap_in_one_group_is_found_without_rows():
    text = gaps_of(lambda rows, chance: (rows["Region"] == "north") & (chance < 0.6))
    assert "Explore this group: Region “north”" in text and "Across all" not in text


def test_no_gap_is_said_plainly():
    text = gaps_of(lambda rows, chance: chance < 0)
    assert text.count("Nothing stands out") == 1 and "Where it predicts" not in text


def test_two_models_are_compared_without_a_word_of_the_truth(loan_explainer):
    section = drawn(gaps_view, loan_explainer)[-1]
    assert section["title"] == "Where Logistic and Rule disagree" and section["groups"]
    assert not any("truth" in group["text"].lower() for group in section["groups"])


def test_a_file_without_counts_says_so():
    explainer = prospex.load(ROOT / "tests/released/files/no-rows.prospex")
    assert "match is not known" in matching(explainer.overall.arrays)
    assert "saved without counts" in words(gaps_view, explainer)


def test_a_what_if_is_called_an_estimate(loan_explainer):
    board = board_view.render(Visit(loan_explainer))
    board._handle_msg(["mode", True])
    legend = json.loads(board.state)["legend"]
    assert legend.startswith("These are estimates")
    assert f"unchanged, at {percent(loan_explainer.overall.risk['bad'])}." in legend
    shown = dict(json.loads(board.state)["cards"])["Record"]["values"]
    ends = loan_explainer.what_if({}, {"Record": "bad"}).attrs["risk_interval"]["bad"]
    assert "({}–{})".format(*map(percent, ends.values())) in [value["figure"][1] for value in shown]


def test_about_claims_privacy_only_where_there_is_some(loan_explainer, public):
    private, exact = (words(about_view, explainer) for explainer in (loan_explainer, public))
    for claim in ("holds none of", "fewer than 11 people", "still say", "no formal guarantee"):
        assert claim in private and claim not in exact
    assert "holds the data’s rows" in exact and "weighted" not in private


def test_about_says_when_it_goes_by_people(loan_explainer):
    text = words(about_view, explain(loans.rule, ROWS.assign(Who=ROWS.index // 3), person="Who"))
    assert "there are 200 of those" in text and "counts as one person" in text
    assert "Each row is taken to be a different person" in words(about_view, loan_explainer)


def test_rates_say_when_they_are_estimates(loan_explainer):
    for evidence, counted in (({}, True), ({"Home": "rent", "Region": "east"}, False)):
        answer = loan_explainer.query(evidence)
        assert answer.rates.at["recall", "counted"] == counted
        assert ("estimates" in case_by_case(answer.arrays, loan_explainer.about.focus)) != counted
