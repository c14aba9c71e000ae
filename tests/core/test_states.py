"""Pooled levels, orders, codes and labels."""

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import ProspexError
from prospex._variables.scales import in_own_order, natural_order
from prospex.ui.messages import describe_states
from tests.core.stages import explained

N = 3_000
GRADES = [letter + digit for letter in "ABCD" for digit in "12345"]
TOWNS = [
    a + b
    for a in ("Ash", "Bur", "Cal", "Dun", "Elm")
    for b in ("by", "ford", "ham", "ton", "wick", "ley")
]


def drawn(values, shares=None, seed=0):
    shares = None if shares is None else np.divide(shares, np.sum(shares))
    return np.random.default_rng(seed).choice(values, N, p=shares)


NOISE = np.random.default_rng(9).normal(size=N)


def feature_of(cells, model=lambda rows: rows["noise"] > 0, name="x", **settings):
    rows = pd.DataFrame({name: cells, "noise": NOISE})
    return explained(model, rows, **settings).board.index.features[name]


def is_pure(feature, cells, flagged):
    return (pd.Series(flagged).groupby(feature.encode(pd.Series(cells))).nunique() == 1).all()


def test_ordered_grades_merge_with_their_neighbours_even_where_they_are_rare():
    cells = drawn(GRADES, [0.02, 0.02, *[1] * 8, *[0.5] * 8, 0.02, 0.02])
    feature = feature_of(cells, lambda rows: rows["x"] >= "C")
    states = feature.encode(pd.Series(GRADES))
    assert len(feature.states) == 12 and (np.diff(states) >= 0).all()
    assert is_pure(feature, cells, cells >= "C")
    assert feature.states[0].startswith("up to A") and feature.states[-1].startswith("from D")
    assert [feature.state_of(grade) for grade in GRADES] == states.tolist()
    assert not [g for g in ("A1", "A2", "D4", "D5") if g in feature.model_dump_json()]


def test_an_ordered_type_merges_in_its_own_order():
    cells = pd.Categorical(drawn(TOWNS), TOWNS[::-1], ordered=True)
    feature = feature_of(cells)
    assert (np.diff([feature.state_of(town) for town in TOWNS[::-1]]) >= 0).all()


@pytest.mark.parametrize("levels", [TOWNS, GRADES, [f"ward {n}" for n in range(40)]])
def test_levels_merge_with_those_that_the_model_treats_alike(levels):
    cells, high = drawn(levels), levels[::2]
    feature = feature_of(cells, lambda rows: rows["x"].isin(high) & (rows["noise"] > -1))
    assert len(feature.states) == 12 and is_pure(feature, cells, np.isin(cells, high))
    for state, label in enumerate(feature.states):
        assert any(member in label for member in feature.members(state))
    assert [feature.state_of(level) for level in levels] == [*feature.encode(pd.Series(levels))]


def test_levels_that_the_model_ignores_are_not_pooled_by_chance():
    cells = np.append(drawn(TOWNS, np.arange(30) + 5)[5:], ["Tiny"] * 5)
    feature = feature_of(cells)
    assert set(feature.states) == {*pd.Series(cells).value_counts().index[:11], "other"}
    assert feature.state_of(TOWNS[0]) == feature.other and "Tiny" not in feature.model_dump_json()


def test_names_by_value_reach_pooled_levels():
    names = {str(code): town for code, town in enumerate(TOWNS)}
    feature = feature_of(drawn(range(30)), columns={"x": {"kind": "category", "names": names}})
    assert not any(label[0].isdigit() for label in feature.states)
    assert [feature.state_of(town) for town in TOWNS] == [feature.state_of(n) for n in range(30)]


@pytest.mark.parametrize(
    "levels",
    [
        "Jan|Feb|Mar|Apr|May|Dec",
        "January|April|August",
        "Mon|Tue|Thu|Fri|Sun",
        "Nov 2022|Dec 2022|Apr 2023|May 2023",
        "Dec-22|Jan-23|Mar-23",
        "Q3 2022|Q4 2022|Q1 2023",
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree|Don't know",
        "Not at all likely|Not very likely|Somewhat likely|Very likely",
        "very_low|low|medium|high",
        "Poor|Fair|Good|Very good|Excellent",
        "never|rarely|sometimes|often|always",
        "none|mild|moderate|severe",
        "Stage I|Stage IV|Stage V|Stage IX",
        "<18|18-24|25-64|65+|unknown",
        "Under $5,000|$5,000 to $19,999|$20k to $50k|Over $50,000",
        "< 1 year|1 year|2 years|10+ years",
        "2 weeks|6 months|1 year",
        "AAA|AA+|AA|A-|BBB|B",
        "A1|A1.5|A2|B1|B2|C1",
        "A1|A1b|A2|A10|B1|B2",
        "A1|A2|A10|B1|B2|C1",
        "ward 1|ward 1-2|ward 2|ward 3|ward 10",
        "early|on time|late",
        "east|north|south|west",
    ],
)
def test_levels_come_in_their_own_order(levels):
    assert in_own_order(sorted(levels.split("|"), key=natural_order)) == levels.split("|")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, "category") for name in ("month", "birth_month", "admission_type", "home_region")),
        *((name, "number") for name in ("months", "visits_per_month", "miles_to_store")),
    ],
)
def test_numbered_months_and_kinds_each_have_a_state_in_their_order(name, kind):
    feature = feature_of(drawn(range(1, 13)), name=name)
    assert feature.kind == kind
    if kind == "category":
        assert feature.states == tuple(map(str, range(1, 13))) and feature.state_of(11) == 10


def test_a_list_of_names_still_goes_by_the_alphabet():
    cells = drawn(["low", "medium", "high"])
    assert feature_of(cells).states == ("low", "medium", "high")
    named = feature_of(cells, columns={"x": {"names": ["H", "L", "M"]}})
    assert named.states[named.state_of("high")] == "H"


@pytest.mark.parametrize("classes", [["low", "medium", "high"], ["calm", "tense", "afraid"]])
def test_an_ordered_truth_orders_the_classes_and_each_keeps_its_own_risk(classes):
    from sklearn.linear_model import LogisticRegression

    rows = pd.DataFrame({"x": NOISE[:600]})
    truth = pd.cut(rows["x"], [-9, 0, 1, 9], labels=classes)
    model = LogisticRegression().fit(rows, truth.astype(str))
    predicted = explained(model, rows, truth if "calm" in classes else None).predicted
    assert list(predicted.outcome.states) == classes
    real = pd.Series(model.predict_proba(rows).mean(axis=0), model.classes_)
    assert predicted.counted_labels[1].scores.mean(axis=0) == pytest.approx(real[classes].values)


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (np.arange(101), [-9]),
        (np.arange(101), [-1]),
        (np.arange(101), [-9, -8, -7]),
        (np.arange(18, 80), [999]),
        (np.arange(11), [77, 99]),
        (np.linspace(-3, 3, 500), [-999]),
        (np.linspace(15, 45, 301).round(1), [-9, 99.9]),
    ],
)
def test_a_code_has_a_state_of_its_own(real, codes):
    cells = np.where(drawn([0, 1], [94, 6], 1), drawn(codes), drawn(real, seed=2))
    feature = feature_of(cells, lambda rows: rows["x"] > np.median(real))
    assert len(feature.states) <= 6 and is_pure(feature, cells, np.isin(cells, codes))
    for code in codes:
        assert f"{code:g}" in feature.states[feature.state_of(code)]
        assert not feature.is_outside(code)
    assert feature.state_of(5_000) in feature.range_states and feature.is_outside(5_000)


@pytest.mark.parametrize("real", [np.arange(-9, 30), np.arange(100), np.arange(99, 1000, 100)])
def test_real_values_are_no_codes(real):
    assert not feature_of(drawn(real)).codes


def test_a_what_if_to_a_code_or_beside_it_is_the_models():
    cells = np.where(drawn([0, 1], [92, 8], 1), drawn([-9, 999]), drawn(range(101), seed=2))
    rows = pd.DataFrame({"x": cells, "noise": NOISE})

    def model(rows):
        return rows["x"].replace({-9: 80, 999: 10}) + rows["noise"]

    ex = prospex.explain(model, rows, effort="quick")
    for value, real in {-9: 80, 2: 2, 98: 98, 999: 10}.items():
        assert ex.what_if({}, {"x": value}).attrs["expected"] == pytest.approx(real, abs=4)


@pytest.mark.parametrize(
    ("name", "values", "bins", "labels", "earlier"),
    [
        ("x", range(2000), [720, 1100], "under 720|720 to 1,099|1,100 or more", "720 to 1,100"),
        ("x", np.arange(99) / 2, [9, 25], "under 9|9 to under 25|25 or more", "9 to 25"),
        (
            "year",
            range(1700, 2020),
            [1750, 2011],
            "before 1750|1750 to 2010|2011 or later",
            "1,750 to 2,011",
        ),
        (
            "x",
            np.float32([0.1, 1.2, 0.3]) - np.float32([0, 1, 0]),
            None,
            "0.1|0.2|0.3",
            "0.20000005",
        ),
        ("x", [0, 1 / 3, 2 / 3], None, "0|0.333|0.667", "0.3333333333333333"),
        ("smokes", [0, 1], None, "no|yes", "1"),
        ("sex", [0, 1], None, "0|1", "1"),
    ],
)
def test_labels_follow_one_convention_and_earlier_ones_stay_valid(
    name, values, bins, labels, earlier
):
    feature = feature_of(drawn(values), name=name, columns={name: {"bins": bins}})
    assert "|".join(feature.states) == labels
    assert feature.state_of(earlier) == 1


def test_neighbouring_ranges_are_said_as_one():
    feature = feature_of(drawn(np.arange(99) / 2), columns={"x": {"bins": [5, 9, 25]}})
    said = [describe_states(feature, states) for states in ((0, 1), (1, 2), (2, 3))]
    assert said == ["under 9", "5 to under 25", "9 or more"]


def test_ranges_are_round_but_for_where_the_model_jumps():
    feature = feature_of(drawn(range(18, 80)), lambda rows: rows["x"] + rows["noise"] / 2 > 22.5)
    assert 23 in feature.edges and (np.diff(feature.edges) > 1).sum() >= len(feature.edges) - 2
    assert all(edge % 5 == 0 for edge in feature.edges if edge > 30)


def test_classes_that_are_floats_lose_their_point():
    rows = pd.DataFrame({"x": NOISE[:200]})
    outcome = explained((rows["x"] > 0) * 1.0, rows).predicted.outcome
    assert outcome.states == ("0", "1") and outcome.state_of("1.0") == 1


def test_a_spec_can_give_a_hundred_states():
    feature = feature_of(drawn(range(100)), columns={"x": {"bins": list(range(1, 100))}})
    assert len(feature.states) == 100
    with pytest.raises(ProspexError, match="99"):
        feature_of(drawn(range(100)), columns={"x": {"bins": list(range(100))}})


def test_earlier_states_are_kept_only_where_cells_are_read_alike(tmp_path):
    coded = np.where(NOISE > 1.5, -9, drawn(range(101)))[:600]
    rows = pd.DataFrame({"x": coded, "wait": pd.to_timedelta(drawn(range(5, 60))[:600], "m")})
    old = prospex.explain(rows["x"] > 50, rows, effort="quick")
    old.save(tmp_path / "old")
    later = rows.assign(wait=rows["wait"] * 60)
    stages = explained(later["x"] > 20, later, states_from=tmp_path / "old")
    x, wait = stages.board.index.features.values()
    assert (x.states, x.codes) == (old.features["x"].states, {"-9": 0})
    assert wait.unit == "hours" and stages.notices["states_changed"] == {"column": "Wait"}
