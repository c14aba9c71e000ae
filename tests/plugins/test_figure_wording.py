"""That a sentence says what its figure is."""

import json

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import OUTCOME, Visit
from prospex.plugins.views import about_view, board_view, gaps_view, groups_view
from prospex.plugins.views.review import review_page
from prospex.ui.downloads import answer_csv, answer_page
from prospex.ui.messages import matching, sentence, state_label

COUNT, RNG = 1200, np.random.default_rng(0)
SEX = RNG.choice(["f", "m"], COUNT)
# Each of these goes with sex, and carries more of a gap in pay than sex itself.
ROWS = pd.DataFrame(
    {name: (RNG.random(COUNT) < np.where(SEX == "m", 0.7, 0.3)).astype(int) for name in "abc"}
).assign(sex=SEX)


def pay(rows):
    return 10 + 3.1 * rows.a + 3.3 * rows.b + 3.6 * rows.c + 0.5 * (rows.sex == "m")


@pytest.fixture(scope="module")
def deaths():
    risk = pay(ROWS) / 60
    died = pd.Series(np.where(RNG.random(COUNT) < risk, "yes", "no"), name="early_death")
    rows = ROWS.assign(w=np.where(died == "yes", 1, 5))
    return prospex.explain(risk, rows, died, weights="w", threshold=0.25, effort="quick")


@pytest.fixture(scope="module")
def wages():
    """The model gives each case's true mean. Forty people have one row each with `night`."""
    rows = ROWS.assign(who=np.arange(COUNT) // 10, night=np.arange(COUNT) % 30 == 0)
    truth = pay(rows) + np.random.default_rng(1).normal(0, 5, COUNT)
    return prospex.explain(pay, rows, truth, person="who", protected=["sex"], effort="quick")


def shown(view, explainer):
    return json.loads(view.render(Visit(explainer)).state)


def test_a_yes_or_no_outcome_goes_by_its_label(deaths):
    arrays = deaths.overall.arrays
    assert "the average risk of “Early death” is" in sentence(arrays)
    assert "probability of “not Early death”" in sentence(arrays, 0)
    assert "risk,Early death,yes," in answer_csv(arrays) and deaths.overall.risk["yes"] > 0


@pytest.mark.parametrize(
    ("label", "states", "expected"),
    [
        ("Default", ("0", "1"), ["not Default", "Default"]),
        ("Default", ("True", "False"), ["Default", "not Default"]),
        ("Default", ("bad", "good"), ["bad", "good"]),
        *((label, ("no", "yes"), ["no", "yes"]) for label in ("Prediction", "Y", "Did it fail?")),
        ("Loan status", ("0", "1"), ["0", "1"]),
    ],
)
def test_only_a_label_that_names_an_event_stands_for_yes(deaths, label, states, expected):
    outcome = deaths.about.outcome.model_copy(update={"label": label, "states": states})
    assert [state_label(outcome, state) for state in (0, 1)] == expected


def test_a_model_without_a_name_is_not_called_model(deaths):
    assert shown(about_view, deaths)[0]["title"] == "The verdict on this model"
    assert "Model: Model" not in answer_page(deaths.overall.arrays)
    assert "No name was given." in review_page(deaths)


def test_a_number_of_cases_that_goes_by_weight_says_so(deaths):
    assert matching(deaths.query({OUTCOME: "missed"}).arrays).endswith("going by their weights")
    assert "weights" not in matching(deaths.query({"a": 1, "b": 0}).arrays)
    rows = (SEX == "f").sum()
    assert matching(deaths.query({"sex": "f"}).arrays) == f"Counted: about {rows} cases match"


def test_bars_that_are_estimates_are_called_so(deaths):
    assert "may be estimates" in shown(board_view, deaths)["legend"]
    one, two = (answer_csv(deaths.query(c).arrays) for c in ({"a": 1}, {"a": 1, "b": 0}))
    assert "values are estimates" in two and "values are estimates" not in one


def test_forty_people_are_not_called_fewer_than_eleven(wages):
    assert "fewer than" not in matching(wages.query({"night": True, "sex": "f"}).arrays)


def test_a_model_of_the_true_mean_has_no_gap(wages):
    said = str(shown(gaps_view, wages))
    assert "Nothing stands out" in said and "too often" not in said and "too seldom" not in said


def test_the_part_of_a_gap_that_is_the_protected_feature_itself_is_always_listed(wages):
    (table,) = (s["table"] for s in shown(groups_view, wages) if "table" in s)
    (part,) = (row[2][0] for row in table if row[0] == "Sex")
    assert abs(float(part.replace("−", "-"))) == pytest.approx(0.5, abs=0.1)
