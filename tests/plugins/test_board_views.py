"""What a click chooses, that the figures agree as shown, and that a download is the screen."""

import csv
import datetime
import html
import json
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import Visit, testing
from prospex.plugins.views import (
    about_view,
    board_view,
    comparison_view,
    gaps_view,
    groups_view,
    how_view,
    network_view,
    outcome_view,
    selection_view,
)
from prospex.plugins.views._downloads import download
from prospex.ui.messages import (
    NETWORK,
    OutcomeMetric,
    amount,
    as_label,
    describe,
    likely_range,
    percent,
    sentence,
)

HEALTH = ["poor", "fair", "good", "very good", "excellent"]


def drawn(view, visit, *messages):
    shown = view.render(visit)
    for message in messages:
        shown._handle_msg(message)
    return json.loads(shown.state)


def chips(visit):
    return [chip["text"] for chip in drawn(selection_view, visit)["chips"]]


def number(text):
    return Decimal(re.sub("[%,+]", "", text).replace("−", "-"))


@pytest.fixture(scope="module")
def clinic():
    """The model leans on a column that has no card, and never gets sex."""
    rng, count = np.random.default_rng(0), 3000
    rows = pd.DataFrame(
        {
            "health": rng.choice(HEALTH, count),
            "age": rng.integers(18, 80, count),
            "sbp": rng.normal(125, 15, count).round(),
            "smoking": rng.choice(["none", "pipe"], count),
            "hb_a1c": rng.normal(5.5, 1, count),
        }
    )
    rows["sex"] = np.where((rows["smoking"] == "pipe") ^ (rng.random(count) < 0.2), "m", "f")

    def model(x):
        score = 2 * (x["health"] == "poor") + x["age"] / 30 + (x["smoking"] == "pipe") - 11.5
        risk = 1 / (1 + np.exp(-score - x["hb_a1c"]))
        return pd.DataFrame({"no": 1 - risk, "yes": risk})

    return prospex.explain(
        model,
        rows,
        np.where(rng.random(count) < model(rows)["yes"], "yes", "no"),
        model_inputs=["health", "age", "sbp", "smoking", "hb_a1c"],
        features=["health", "age", "sbp", "smoking", "sex"],
        columns={
            "health": {"order": HEALTH},
            "sbp": {"label": "Systolic blood pressure"},
            "sex": {"synonyms": ["gender"]},
            "hb_a1c": {"label": "Blood sugar"},
        },
        effort="quick",
    )


@pytest.fixture(scope="module")
def triage():
    """Public rows, coded names and three classes. Nobody without a job has a contract."""
    rng, count = np.random.default_rng(0), 400
    job = rng.choice(["none", "some"], count)
    contract = np.where(job == "none", "none", rng.choice(["fixed", "open"], count))
    rows = pd.DataFrame({"PaidJob": job, "contract": contract})

    def model(x):
        high = 0.2 + 0.5 * (x["PaidJob"] == "none")
        return pd.DataFrame({"low_need": 0.9 - high, "some_need": 0.1, "high_need": high})

    return prospex.explain(model, rows, min_group=1, effort="quick")


def test_a_value_that_no_chosen_case_has_gets_no_arrow(triage):
    board = drawn(board_view, Visit(triage), ["choose", "PaidJob", 1])
    assert triage.features["contract"].states == ("fixed", "none", "open")
    texts, moves = (board[key][triage.slices["contract"]] for key in ("texts", "moves"))
    assert (texts[1], moves) == ("0%", ["0", "", "0"])
    assert board["moves"][triage.slices["PaidJob"]][0].startswith(("+", "−"))


def test_names_read_as_words_and_stay_the_identities(triage):
    answer = triage.query({"PaidJob": "none"})
    assert "with Paid job “none”" in sentence(answer.arrays) and "_" not in sentence(answer.arrays)
    assert answer.risk["high_need"] == pytest.approx(0.7)
    names = "YearsAtCompany", "CustomerID", "BMIScore", "isMale", "HbA1c", "bp_mmHg", "SpO2"
    labels = "Years at company", "Customer ID", "BMI score", "Is male", "HbA1c", "Bp mmHg", "SpO2"
    assert tuple(map(as_label, names)) == labels


def test_by_group_has_probabilities_for_several_classes(triage):
    found = json.dumps(drawn(groups_view, Visit(triage), ["choose", "first", "PaidJob"])[1])
    assert "Average probability" in found and "The average probability is" in found
    assert "risk" not in found


def test_a_pasted_ratio_loses_its_tail_but_not_its_range(clinic):
    def said(value):
        return describe(clinic.features, {"age": (0,)}, {"age": value})

    edge = clinic.features["age"].edges[0]
    assert (said(100 / 3), said(12345.67)) == ("Age 33.333333", "Age 12,345.67")
    assert said(edge - 1e-8) == f"Age {edge - 1e-8}"


def test_the_choices_say_the_pin_in_brief(clinic):
    visit = Visit(clinic)
    assert not drawn(selection_view, visit)["comparison"]
    visit.set("sex", "f")
    visit.pin(True)
    visit.set("sex", "m")
    before, after = (percent(clinic.query({"sex": sex}).risk["yes"]) for sex in "fm")
    said = drawn(selection_view, visit)["comparison"]
    assert said.startswith(f"Pinned: Sex “f”. Risk of “yes”: from {before} to {after}, a change")


def test_a_click_replaces_or_adds_one_and_two_ends_make_a_span(clinic):
    visit = Visit(clinic)
    for message, said in [
        (["choose", "health", 0], ["Health: poor"]),
        (["choose", "health", 4], ["Health: excellent"]),
        (["toggle", "health", 1], ["Health: fair or excellent"]),
        (["choose", "health", 1], ["Health: fair"]),
        (["choose", "health", 1], []),
        (["exclude", "health", 3], ["Health: not very good"]),
        (["exclude", "health", 4], ["Health: neither very good nor excellent"]),
        (["exclude", "health", 3], ["Health: not excellent"]),
        (["choose", "health", 4], ["Health: excellent"]),
        (["exclude", "health", 0], ["Health: not poor"]),
        (["exclude", "health", 0], []),
        (["span", "health", 2, 1], ["Health: fair or good"]),
        (["span", "health", 0, 4], []),
    ]:
        drawn(board_view, visit, message)
        assert chips(visit) == said, message
    assert clinic.features["health"].ordered_states == range(5)
    assert not clinic.features["smoking"].ordered_states


@pytest.mark.parametrize("kind", ["label", "risk", "amount", "rare"])
def test_an_arrow_leads_from_the_large_figure_to_the_one_after_the_click(kind, clinic):
    explainer = clinic if kind == "rare" else testing.example_explainer(kind)
    visit, checked = Visit(explainer), 0
    visit.choose("age", 1)
    board, before = drawn(board_view, visit), drawn(outcome_view, visit)["model"]
    assert board["texts"][explainer.slices["age"].start + 1] == "100%"
    for name, span in explainer.slices.items():
        for state, move in enumerate(board["moves"][span]):
            arrays = explainer.answer(visit.selection | {name: (state,)}).arrays
            after = visit.metric.text(visit.metric.read(arrays.estimate))
            if not {"<", ">"} & {before[0], after[0]}:
                half = Decimal(5).scaleb(max(number(t).as_tuple()[2] for t in (before, after)) - 1)
                assert abs(number(before) + number(move) - number(after)) <= half
                checked += 1
    assert checked > 10


def test_a_value_that_is_chosen_alone_has_all_of_its_feature(clinic):
    for name, span in clinic.slices.items():
        for state in range(span.stop - span.start):
            assert clinic.answer({"sex": (0,), name: (state,)}).arrays.bars[span][state] == 1


@pytest.mark.parametrize(
    ("ends", "text", "said"),
    [
        ((0.98, 0.999), percent, "(98%–100%)"),
        ((0.001, 0.004), percent, "(0%–1%)"),
        ((0.141, 0.144), percent, "(14%–15%)"),
        ((125.8, 126.3), amount, "(125–127)"),
        ((-3, 2), amount, "(-3 to 2)"),
        ((0, 0), percent, "(0%)"),
    ],
)
def test_a_range_has_two_plain_ends(ends, text, said):
    assert likely_range(ends, text) == said


def test_a_sentence_counts_out_of_one_number(clinic):
    for explainer in (clinic.at_threshold(0.3), testing.example_explainer()):
        for state in range(4):
            text = sentence(explainer.answer({"age": (state,)}).arrays, risk=False)
            assert len(set(re.findall(r"\d in ([\d,]*\d)", text))) == 1, text
    metric = OutcomeMetric(testing.example_explainer().overall.arrays)
    said = [metric.with_unit(metric.change(size)) for size in (0.01, -0.01, 0.02)]
    assert said == ["+1 point", "−1 point", "+2 points"]


def test_a_warning_stays_with_its_value_and_an_error_goes_with_the_next_change(clinic):
    visit = Visit(clinic)
    board = board_view.render(visit)
    board._handle_msg(["type", "age", "17"])
    visit.pin(True)
    board._handle_msg(["choose", "sex", 0])
    assert "Age of 17 is outside the data" in visit.answer.warnings[0]
    assert "Age of 17 is outside the data" in drawn(comparison_view, visit)[0]["cautions"][0]
    board._handle_msg(["type", "sbp", "150/95"])
    assert json.loads(board.state)["fault"] == ["sbp", "Type a number, such as 42 or 2.5."]
    drawn(selection_view, visit, ["reset"])
    assert json.loads(board.state)["fault"] is None


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("high blood pressure", ["sbp"]),
        ("gender", ["sex"]),
        ("Smoker", ["smoking"]),
        ("presure", ["sbp"]),
        ("ÂGE sex", ["age", "sex"]),
        ("excel", ["health"]),
        ("zebra", []),
    ],
)
def test_search_goes_word_by_word(clinic, query, found):
    assert sorted(board_view.render(Visit(clinic))._actions["search"](query)["found"]) == found


def test_what_the_model_does_not_see_and_what_has_no_card_are_said(clinic):
    visit = Visit(clinic)
    visit.set("sex", "m")
    said = "comes through other features"
    assert said in dict(drawn(board_view, visit)["unseen"])["sex"]
    assert all(said in download(visit, kind)["content"] for kind in ("csv", "html"))
    about = {section["title"]: section for section in drawn(about_view, visit)}
    assert "Blood sugar" in about["Used by the model, not shown here"]["text"][0]
    assert "a1c" not in json.dumps(about)


def test_precision_is_one_figure_on_every_tab(clinic):
    visit = Visit(clinic)
    visit.set_threshold(0.2)
    precision = percent(visit.answer.rates["value"]["precision"])
    charts = dict(c for section in drawn(about_view, visit) for c in section.get("charts", ()))
    assert charts["When it says “yes”, how often that is true"][0][2] == precision
    assert f"“yes” was true {precision} of the time" in str(drawn(gaps_view, visit))


def test_exploring_a_gap_follows_the_figure_that_it_is_in():
    rows = testing.example_rows(3000)
    truth = rows["age"] * 2.5 + 60 * (rows["home"] == "rent") * (rows["debt"] > 0)
    visit = Visit(
        prospex.explain(lambda x: x["age"] * 2.5 + x["debt"], rows, truth, effort="quick")
    )
    for focus in visit.explainer.about.outcome.foci[:2]:
        visit.follow(focus)
        for group in [g for s in drawn(gaps_view, visit) for g in s.get("groups", ())][:1]:
            visit.follow(2)
            drawn(gaps_view, visit, ["explore", group["evidence"], group["gap"]])
            head = drawn(outcome_view, visit)
            assert [head["model"], head["truth"]["text"]] == [bar[2] for bar in group["bars"]]
    assert visit.selection


def test_a_run_of_ranges_with_the_missing_is_said_as_a_range(loan_explainer):
    visit = Visit(loan_explainer)
    *_, below, highest, missing = loan_explainer.features["Income"].states
    visit.set("Income", prospex.Not(highest))
    assert chips(visit) == [f"Income: under {below.split()[-1]}, or {missing}"]


def test_the_networks_outcome_marks_the_piece_that_its_caption_names(clinic):
    visit = Visit(clinic)
    for focus in (0, 1):
        visit.follow(focus)
        rows = {row["name"]: row for row in drawn(network_view, visit)["rows"]}
        _, _, caption, pieces, _ = rows[prospex.OUTCOME]["node"]
        assert caption.startswith(drawn(outcome_view, visit)["model"])
        assert np.argmax([strength for _, strength, _ in pieces]) == focus


def test_the_network_gives_no_shares_of_nobody(loan_explainer):
    visit = Visit(loan_explainer.using("rule"))  # it flags no owner
    visit.select({"Home": "own", prospex.OUTCOME: "bad"})
    shares = {own[2] for row in drawn(network_view, visit)["rows"] for own in row["values"]}
    assert shares == {"0%"}


def test_a_fixed_threshold_is_not_taken_for_the_one_that_switches_were_counted_at(loan_explainer):
    def switches(explainer):
        visit = Visit(explainer)
        visit.compare_models(True)
        return drawn(comparison_view, visit)[1:]

    fixed = switches(loan_explainer.at_threshold(0.2, fixed=True))
    assert fixed == switches(loan_explainer) and "own threshold, 50%" in fixed[0]["note"]


def test_a_comparison_says_which_figures_are_not_at_the_moved_threshold(loan_explainer):
    visit = Visit(loan_explainer)
    visit.set("Home", "rent")
    visit.pin(True)
    visit.set("Home", "own")
    visit.set_threshold(0.3)
    visit.compare_models(True)
    sections = {section["title"]: section for section in drawn(comparison_view, visit)}
    note = sections["What changes from Logistic to Rule"]["note"]
    assert note.startswith("Logistic is at its own threshold, 50%.")
    # Brackets are for likely ranges, and these two shares are none.
    rows = {row[0]: row for row in sections["What differs, from pinned to now"]["table"]}
    assert rows["Home"][2] == ["own", "up from 0% to 100%"]


@pytest.mark.parametrize(("count", "last"), [(6, "(100%)"), (8, "and 3 other groups")])
def test_a_long_list_of_groups_does_not_run_into_its_comparison(count, last):
    rows = pd.DataFrame({"area": np.resize([*"aaabcdefgh"[: count + 2]], 1500)})
    visit = Visit(prospex.explain(rows["area"] != "a", rows, positive=True, effort="quick"))
    assert f"{last} than for “a”" in str(drawn(groups_view, visit))


def test_a_download_is_what_is_on_the_screen(loan_explainer):
    visit = Visit(loan_explainer, "Lending <desk>")
    shown = [view.render(visit) for view in (comparison_view, board_view, groups_view)]
    visit.open("board")
    visit.set("Record", "bad")
    visit.pin(True)
    visit.ask(0)
    visit.set_threshold(0.3)
    visit.compare_models(True)
    visit.ask_what_if(True)
    visit.try_change("Age", 64)
    compared, board = (json.loads(own.state) for own in shown[:2])
    expected = [board["joint"], "Lending <desk>", datetime.date.today().isoformat()]
    expected += [loan_explainer.about.build.id, "Logistic", "30%", "Pinned: Record “bad”."]
    expected += [
        text for section in compared for text in (section["title"], *section.get("text", ())[:1])
    ]
    page, table = (download(visit, kind)["content"] for kind in ("html", "csv"))
    assert "<desk>" not in page
    for content in (html.unescape(page), table):
        assert [text for text in expected if text not in content] == []
        assert "By group" not in content
    lines = {tuple(line[:3]): line[4] for line in csv.reader(table.splitlines())}
    pinned = lines["Pinned against now", "Risk of “bad”", "Model, pinned"]
    assert float(pinned) == round(loan_explainer.query({"Record": "bad"}).risk["bad"], 4)
    visit.open("groups")
    page = download(visit, "html")["content"]
    assert "By group" in page and "If this were changed" not in page


def test_how_it_works_and_the_network_are_in_the_downloads_while_open(loan_explainer):
    visit = Visit(loan_explainer)
    how_view.render(visit), network_view.render(visit)
    (first, second), strength = next(iter(loan_explainer.dependences.items()))
    segment = loan_explainer.overview().segments[-1]
    shown = {
        "how": ["What moves the answer", f"{segment.share:.0%} of all applicants"],
        "network": [NETWORK.text("ties_table"), first, second, f"{strength:.2f}"],
    }
    for tab, texts in shown.items():
        assert texts[0] not in download(visit, "csv")["content"]
        visit.open(tab)
        for kind in ("csv", "html"):
            content = download(visit, kind)["content"]
            assert [text for text in texts if text not in content] == []
