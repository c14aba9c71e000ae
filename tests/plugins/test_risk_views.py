"""What the views and the downloads show of risks, thresholds and backward questions."""

import csv
import datetime
import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import OUTCOME, TRUE_OUTCOME, Visit, testing
from prospex.apps.page import links
from prospex.plugins.views import (
    about_view,
    board_view,
    comparison_view,
    gaps_view,
    outcome_view,
    selection_view,
    threshold_view,
)
from prospex.ui.downloads import answer_csv, answer_page
from prospex.ui.messages import findings, percent, translated
from tests.core import kinds
from tests.pseudo import Pseudo, english_in

VIEWS = outcome_view, selection_view, threshold_view, comparison_view, board_view, gaps_view
RNG = np.random.default_rng(0)
ROWS = pd.DataFrame({name: RNG.choice(list("abc"), 6000) for name in ("X", "Y", "Z")})
POINTS = 4 * (ROWS["X"] == "a") + 2 * (ROWS["Y"] == "a") + RNG.integers(0, 3, len(ROWS))
RISK = 0.05 + 0.07 * POINTS
HAPPENED = RNG.random(len(ROWS)) < RISK
TRUTH = np.where(HAPPENED, "yes", "no")


def explain(said, truth=TRUTH, **settings):
    return prospex.explain(said, ROWS, truth, effort="quick", **settings)


def drawn(view, visit):
    return json.loads(view.render(visit).state)


def visit_of(explainer, fragment=""):
    visit = Visit(explainer)
    links.restore(visit, fragment, ["board"])
    return visit


@pytest.fixture(scope="module")
def public():
    return explain(
        RISK,
        threshold=0.3,
        min_group=1,
        questions=[{"text": "And at 50%?", "threshold": 0.5, "finding": "Few are flagged."}],
    )


@pytest.fixture(scope="module")
def points():
    return explain(POINTS, outcome={"kind": "score"}, threshold=5)


@pytest.fixture(scope="module")
def rare():
    return explain(RISK / 60, np.where(HAPPENED & (ROWS.index % 60 == 0), "yes", "no"))


@pytest.fixture(scope="module")
def classes():
    def model(rows):
        first = np.where(rows["X"] == "a", 0.6, 0.1)
        second = np.where(rows["Y"] == "a", 0.8, 0.3) * (1 - first)
        return pd.DataFrame({"p": first, "q": second, "r": 1 - first - second})

    chances = np.random.default_rng(1).random((len(ROWS), 1))
    truth = np.array(list("pqr"))[(chances > model(ROWS).to_numpy().cumsum(axis=1)[:, :2]).sum(1)]
    return explain(model, truth, min_group=1), model(ROWS).idxmax(axis=1), truth


def test_the_panel_leads_with_the_risk_against_what_happened(public):
    state = drawn(outcome_view, visit_of(public, "Y=a&@threshold=0.4"))
    group = ROWS["Y"] == "a"
    risk, happened, flagged = (part[group].mean() for part in (RISK, HAPPENED, RISK >= 0.4))
    *sentences, cut = state["findings"]
    like = " ".join(sentences)
    ends = r"\(\d+–\d+\)\."
    assert re.fullmatch(
        f"Average risk {percent(risk)} {ends} It happened to {percent(happened)} {ends}", like
    )
    assert cut == f"At a threshold of 40%, {100 * flagged:.0f} in 100 are flagged."
    assert state["model"] == percent(risk)


def test_the_thousand_are_those_of_the_rows_and_stay_when_one_part_is_asked_for(public):
    visit, group, flagged = visit_of(public, "Y=a&@threshold=0.4"), ROWS["Y"] == "a", RISK >= 0.4
    cells = drawn(threshold_view, visit)["cells"]
    counts = [
        1000 * ((flagged == said) & (true == HAPPENED))[group].mean()
        for said in (True, False)
        for true in (True, False)
    ]
    people = [cell["people"] for cell in cells]
    assert sum(people) == 1000 and people == pytest.approx(counts, abs=1)
    visit.show_who(cells[2]["asks"])
    after = drawn(threshold_view, visit)["cells"]
    assert [cell["people"] for cell in after] == people
    assert [cell["name"] for cell in after if cell["asked"]] == ["Missed"]
    assert drawn(outcome_view, visit)["model"] == percent(counts[2] / 1000)
    assert drawn(board_view, visit)["best"] == ["X"]


@pytest.mark.parametrize(
    ("evidence", "said", "unsaid"),
    [
        ({OUTCOME: "flagged"}, "It happened to", "are flagged"),
        ({TRUE_OUTCOME: "yes"}, "are flagged", "It happened to"),
        ({OUTCOME: "caught"}, "Average risk", "100%"),
    ],
)
def test_what_a_backward_question_takes_as_given_is_no_finding(public, evidence, said, unsaid):
    answer = public.query(evidence)
    assert said in " ".join(findings(answer.arrays))
    assert unsaid not in repr(answer) and "100%" not in repr(answer)


def test_a_backward_question_with_no_cases_gets_no_figures(public):
    visit = visit_of(public, "X=b&@outcome=caught&@threshold=0.5")
    assert not (RISK[ROWS["X"] == "b"] >= 0.5).any()
    panel, board = drawn(outcome_view, visit), drawn(board_view, visit)
    assert (panel["model"], panel["findings"], panel["spread"]) == ("0%", [], None)
    assert not any(board["bars"]) and "There are none" in board["legend"]
    assert "risk" not in repr(visit.answer).lower()


def test_the_share_flagged_never_stands_beside_the_truth(loan_explainer, points):
    for explainer in (loan_explainer, points):
        visit = visit_of(explainer, "@follow=flagged&@pinned=%26&@compare=models")
        assert drawn(outcome_view, visit)["truth"] is None
        tables = [own for own in drawn(comparison_view, visit) if "table" in own]
        assert len(tables) == len(explainer.models)
        for section in tables:
            header, *rows = section["table"]
            (flagged,) = (row for row in rows if row[0].startswith("Flagged"))
            cells = zip(header[1:], flagged[1:], strict=True)
            assert all((text == "–") == name.startswith("Truth") for name, (text, _) in cells)
        lines = list(csv.DictReader(io.StringIO(answer_csv(visit.answer.arrays)[1:])))
        assert {line["truth"] for line in lines if line["part"] == "outcome"} == {""}
        assert any(line["truth"] for line in lines)


def test_the_truth_stays_beside_the_risk_while_a_model_of_labels_is_in_view(loan_explainer):
    section, *_ = drawn(comparison_view, visit_of(loan_explainer, "@model=rule&@compare=models"))
    label, *cells = section["table"][1]
    risk, truth = (
        percent(s["bad"]) for s in (loan_explainer.overall.risk, loan_explainer.overall.truth)
    )
    assert (label, [text for text, _ in cells]) == ("Risk of “bad”", [risk, "–", truth])


def test_points_get_a_threshold_and_no_word_of_risk(points):
    visit = Visit(points)
    state = drawn(outcome_view, visit)
    assert f"At a threshold of 5, {100 * (POINTS >= 5).mean():.0f} in 100" in state["findings"][0]
    counts = np.bincount(POINTS)
    heights = np.trim_zeros(np.array([height for _, height in state["spread"]["steps"]]))
    assert heights == pytest.approx(counts / counts.max(), abs=0.02)
    sections = drawn(gaps_view, visit)
    assert (
        not sections[1]["calibration"]["diagonal"] and "only ranks cases" in sections[0]["text"][0]
    )
    texts = repr(visit.answer), answer_page(visit.answer.arrays), *state["findings"]
    assert not any("risk" in text.lower() for text in texts)


def test_a_rare_outcome_can_be_read(rare):
    visit = Visit(rare)
    panel, board = drawn(outcome_view, visit), drawn(board_view, visit)
    assert panel["model"] == f"{100 * RISK.mean() / 60:.2f}%"
    move = (RISK[ROWS["X"] == "a"].mean() - RISK.mean()) / 60
    assert float(board["moves"][0]) == pytest.approx(100 * move, abs=0.011)
    assert board["best"][0] == "X" and "Z" not in board["best"]
    assert sum(height > 0 for _, height in panel["spread"]["steps"]) > 5


def test_several_classes_have_their_probabilities_and_a_confusion_matrix(classes):
    explainer, said, truth = classes
    sections = drawn(gaps_view, Visit(explainer))
    (matrix,) = (section["matrix"] for section in sections if "matrix" in section)
    expected = pd.crosstab(said, truth, normalize=True).map(percent).to_numpy().tolist()
    assert [[cell["text"] for cell in row[1:]] for row in matrix["rows"]] == expected
    first = drawn(outcome_view, Visit(explainer))["rows"][0]
    assert first["text"] == percent(np.where(ROWS["X"] == "a", 0.6, 0.1).mean())
    assert first["truthText"] == f"truth {percent((truth == 'p').mean())}"


def test_each_measure_names_only_the_models_that_have_it(loan_explainer):
    charts = [c for s in drawn(about_view, Visit(loan_explainer)) for c in s.get("charts", ())]
    names = {title: [bar[0] for bar in bars] for title, bars in charts}
    (auc,) = (bars for title, bars in names.items() if "(AUC)" in title)
    assert auc == ["Logistic", "A coin toss"]
    assert names["How often it is right"][:2] == ["Logistic, threshold 50%", "Rule"]


@pytest.mark.parametrize(
    "fragment",
    [
        "X=a&@outcome=no&@truth=yes&@threshold=0.123",
        "@focus=no&@follow=flagged&@pinned=%2540outcome%3Dyes",
    ],
)
def test_a_link_survives_the_round_trip(public, fragment):
    visit = visit_of(public, fragment)
    assert visit.notice == ""
    assert links.fragment_of(visit, "board") == fragment


@pytest.mark.parametrize(
    "fragment", ["@threshold=2", "@threshold=nan", "@threshold=x", "@follow=x", "@focus=x"]
)
def test_a_links_bad_value_is_named_and_the_rest_is_kept(public, fragment):
    visit = visit_of(public, f"X=a&{fragment}")
    assert f"“{fragment.partition('=')[2]}”" in visit.notice
    assert visit.explainer.threshold == 0.3 and visit.selection == {"X": (0,)}


def test_a_fixed_threshold_is_stated_and_a_link_cannot_move_it(public):
    visit = visit_of(public.at_threshold(0.2, fixed=True), "@threshold=0.4")
    state = drawn(threshold_view, visit)
    assert "slider" not in state and state["figure"] == "20%" and "fixed" in state["note"]
    assert "fixed the threshold at 20%" in visit.notice and visit.explainer.threshold == 0.2
    assert drawn(gaps_view, visit)


def test_a_finding_is_shown_only_at_the_threshold_that_it_was_written_for(public):
    for explainer, threshold, text in [
        (public, 0.5, "Few are flagged."),
        (
            public.at_threshold(0.2, fixed=True),
            0.2,
            "This question was written for a threshold of 50%.",
        ),
    ]:
        visit = Visit(explainer)
        visit.ask(0)
        assert visit.explainer.threshold == threshold
        assert drawn(comparison_view, visit)[0]["text"][0] == text


def test_a_threshold_is_not_carried_through_a_model_that_has_none(loan_explainer):
    visit = Visit(loan_explainer)
    visit.set_threshold(0.2)
    visit.use_model("rule")
    assert visit.threshold is None and visit.explainer.using("logistic").threshold == 0.5


def test_a_span_must_end_on_states(loan_explainer):
    visit = Visit(loan_explainer)
    for last in (len(loan_explainer.features["Age"].states), 10**12, -1):
        with pytest.raises(prospex.ProspexError, match="no states numbered"):
            visit.choose_span("Age", 1, last)


def test_many_moves_read_as_each_does_alone(loan_explainer):
    values = [0, 1, 0.125, 0.0995, *np.random.default_rng(0).random(300) ** 4]
    for explainer in (loan_explainer, kinds.explainer("amounts")):
        metric = Visit(explainer).metric
        for before in (0, 0.004, 0.097, 0.5):
            assert metric.moves(before, values) == [metric.moves(before, [v])[0] for v in values]


def test_every_kind_of_outcome_can_be_asked_backwards_in_any_language(public, points, classes):
    for explainer in (public, points, classes[0], testing.example_explainer("amount")):
        about = explainer.about
        own = [about.title, about.noun, about.build.id, explainer.card.label]
        own += [datetime.date.today().isoformat()]  # a CSV file's, which any spreadsheet reads
        own += [w for v in explainer.variables.values() for w in (v.label, *v.levels, *v.states)]
        own = [word for word in own if not word.isdecimal()]  # "0" would be cut out of figures
        for asked in ({OUTCOME: (1,)}, {TRUE_OUTCOME: (0,)}, {OUTCOME: (0,), TRUE_OUTCOME: (1,)}):
            visit = Visit(explainer)
            visit.show_who(asked)
            visit.pin(True)
            with translated(Pseudo()):
                states = {view: drawn(view, visit) for view in VIEWS}
                texts = [
                    *answer_csv(visit.answer.arrays).splitlines(),
                    *findings(visit.answer.arrays),
                ]
            chip = states[selection_view]["chips"][0]["text"]
            assert english_in([*texts, chip, states[outcome_view]["sentence"]], own) == []
            assert "moves" not in states[board_view]
