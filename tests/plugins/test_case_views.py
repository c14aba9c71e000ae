"""Typed numbers, changes and one case, in a visit, its link, its views and the command line."""

import json

import pandas as pd
import pytest

import prospex
from prospex import OUTCOME, Visit, testing
from prospex.apps.cli import main
from prospex.apps.page import links
from prospex.plugins.views import board_view, case_view, comparison_view, selection_view
from prospex.plugins.views._changes import Changes
from prospex.ui.downloads import answer_csv, answer_page
from prospex.ui.messages import BOARD, matching, percent
from tests import loans

CASE = {"Age": 41, "Home": "rent", "Income": 31.5, "Debt": 0, "Record": "bad", "Region": "east"}
ROWS = loans.applicants(600)[0][["Age", "Home", "Region"]]


def drawn(view, visit, *messages):
    shown = view.render(visit)
    for message in messages:
        shown._handle_msg(message)
    return json.loads(shown.state)


def visit_of(explainer, evidence):
    visit = Visit(explainer)
    visit.view = "board"
    visit.select(evidence)
    return visit


@pytest.fixture(scope="module")
def tied():
    rows = ROWS.assign(Months=ROWS.Age * 12, Joined=pd.date_range("2023-01-01", periods=600))

    def model(rows):
        return rows["Months"] / 12 + (rows["Joined"] - pd.Timestamp("2023-01-01")).dt.days / 10

    return prospex.explain(model, rows, ties=[["Months", "Age"]], effort="quick")


def test_a_number_is_said_as_itself(loan_explainer, loan_file, capsys):
    visit = visit_of(loan_explainer, {"Age": 64})
    arrays = visit.answer.arrays
    assert drawn(selection_view, visit)["chips"][0]["text"] == "Age 64"
    assert drawn(board_view, visit)["numbers"] == [["Age", "Age 64"]]
    assert matching(arrays).endswith("match, counting the whole range Age “60 or more”")
    assert "selection,Age 64," in answer_csv(arrays) and "<li>Age 64: " in answer_page(arrays)
    main(["query", str(loan_file), "Age=64"])
    assert capsys.readouterr().out == f"{visit.answer}\n" and "with Age 64," in str(visit.answer)


def test_a_number_lasts_until_its_feature_is_clicked(loan_explainer):
    visit = visit_of(loan_explainer, {"Age": 61})
    visit.set("Age", 75)
    visit.undo()
    assert visit.answer.values == {"Age": 61}
    visit.redo()
    visit.pin(True)
    visit.set("Age", 64)
    visit.toggle("Home", 0)
    visit.set_threshold(0.3)
    visit.use_model("rule")
    visit.use_model("logistic")
    visit.show_who({OUTCOME: (0,)})
    assert "Age 64 counts as its range" in drawn(selection_view, visit)["ranges"]
    visit.show_who({})
    again = Visit(loan_explainer)
    links.restore(again, links.fragment_of(visit, "board"), ["board"])
    assert again.answer.values == visit.answer.values == {"Age": 64}
    assert drawn(comparison_view, again)[0]["text"][0].startswith("Pinned: Age 75.")
    visit.toggle("Age", 0)
    assert visit.answer.values == {}
    visit.ask(0)
    assert visit.evidence == {"Age": ["under 30"], "Home": ["rent"]}


def test_a_date_survives_a_link(tied):
    visit, again = visit_of(tied, {"Joined": "2023-03-25"}), Visit(tied)
    links.restore(again, links.fragment_of(visit, "board"), ["board"])
    assert drawn(selection_view, again)["chips"][0]["text"] == "Joined 2023-03-25"


def test_a_warning_lasts_as_long_as_its_value(loan_explainer):
    visit = visit_of(loan_explainer, {"Age": 640})
    visit.toggle("Home", 0)
    assert "Age of 640 is outside" in visit.answer.warnings[0]
    visit.set("Age", 64)
    assert not any("outside" in warning for warning in visit.answer.warnings)


def test_recorded_predictions_fill_the_board_and_say_what_they_cannot_do():
    visit = Visit(prospex.explain(loans.rule(ROWS), ROWS, effort="quick"))
    state = drawn(case_view, visit, ["paste", "Age,Home\n64,rent"])
    assert set(visit.selection) == {"Age", "Home"} and "cannot be called" in state["reason"]
    for text in (drawn(selection_view, visit)["ranges"], str(visit.answer)):
        assert "Age 64 counts as its range" in text and "predictions are recorded" in text


def test_an_arrow_shows_only_for_a_clear_effect(loan_explainer):
    visit, seen = visit_of(loan_explainer, CASE), set()
    for name, card in drawn(board_view, visit, ["mode", True])["cards"]:
        what_if = loan_explainer.changes(visit.answer, name)
        for label, value in zip(loan_explainer.features[name].states, card["values"], strict=True):
            seen.add(sign := value["move"][0])
            assert sign not in "+−" or what_if.is_clear(label, visit.focus)
    assert {"+", "−", "≈"} <= seen


def test_a_change_is_as_clear_when_tried_as_on_its_card(loan_explainer):
    visit, seen = visit_of(loan_explainer, {"Home": "rent"}), set()
    visit.follow_risk(False)
    changes = Changes(visit)
    for name, card in changes.state()["cards"]:
        for state, value in enumerate(card["values"]):
            changes.toggle(name, state)
            seen.add(is_unclear := value.get("move") == BOARD.text("unclear"))
            assert (BOARD.text("joint_unclear") in changes.state()["joint"]) == is_unclear
            visit.drop_change()
    assert seen == {True, False}


def test_ignored_and_tied_features_say_so(tied):
    state = drawn(board_view, Visit(tied), ["mode", True], ["change", "Months", 0])
    notes = {name: card.get("note", "") for name, card in state["cards"]}
    assert "ignores" in notes["Region"] and "“Age”" in notes["Months"] == state["joint"]
    assert "ignores" not in notes["Age"]  # the model reads it through the months


def test_one_case_agrees_with_the_real_model(loan_explainer):
    def real(**change):
        return loans.model().predict_proba(pd.DataFrame([CASE | change]))[0, 0]

    visit = visit_of(loan_explainer, CASE)
    state, risk = drawn(case_view, visit), visit.answer.risk["bad"]
    assert abs(risk - real()) < 0.03 and f"about {percent(risk)} (" in state["lead"]
    assert state["lead"].endswith("it is likely flagged.") and state["open"] == []
    assert [fact[0] for fact in state["facts"]["up"][:2]] == ["Record “bad”", "Home “rent”"]
    turns = loan_explainer.turns(CASE)
    assert turns and all(real(**turn.change) < 0.5 for turn in turns)
    assert "Record “clean” instead of “bad”" in dict(state["turns"]["found"])


@pytest.mark.parametrize("kind", ["label", "amount"])
def test_one_case_for_other_outcomes(kind):
    state = drawn(case_view, visit_of(testing.example_explainer(kind), {"home": "rent", "age": 70}))
    assert state["facts"]["up"][0][0] == ("Age 70" if kind == "amount" else "Home “rent”")
    assert (state["turns"] is None) == (kind == "amount")
    assert any("ignores" in note for note in state["facts"]["notes"])


@pytest.mark.parametrize("kind", ["risk", "amount"])
def test_a_case_with_facts_left_open_is_given_an_average(kind):
    state = drawn(case_view, visit_of(testing.example_explainer(kind), {"home": "rent"}))
    assert "on average" in state["lead"] and "this case" not in state["lead"]
    assert "one case may lie far from the average" in state["open"][0]


def test_a_pasted_case_stays_out_of_links_until_asked(loan_explainer):
    visit = visit_of(loan_explainer, {})
    drawn(case_view, visit, ["paste", "Name,Age,Home\nQuux,64,rent"])
    visit.pin(True)
    visit.toggle("Record", 0)
    visit.show_who({OUTCOME: (0,)})
    visit.select({})
    visit.undo()
    visit.undo()
    assert links.fragment_of(visit, "board") == "" and len(visit.selection) == 3
    drawn(case_view, visit, ["link"])
    assert links.fragment_of(visit, "board") == "Age=64&Home=rent&Record=bad&@model=logistic"
