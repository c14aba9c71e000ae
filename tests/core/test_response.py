"""What-ifs, typed numbers and single cases, against the real model."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import prospex
from prospex import ProspexError
from prospex._response.heads import ScalarHead
from tests import populations


def people(count, seed):
    rng = np.random.default_rng(seed)
    age = rng.integers(18, 90, count)
    return pd.DataFrame(
        {
            "age": age,
            "waist": (80 + age / 4 + rng.normal(0, 12, count)).round(1),
            "income": np.where(rng.random(count) < 0.1, np.nan, rng.lognormal(3, 0.8, count)),
            "smokes": rng.choice(["no", "yes"], count, p=[0.75, 0.25]),
            "region": rng.choice(list("abcd"), count),
            "shoe": (36 + age / 15 + rng.normal(0, 2, count)).round(1),
        }
    )


def chance(rows):
    """It jumps at 62, never reads `shoe`, and minds smoking in one region alone."""
    smoking = 1.5 * ((rows.smokes == "yes") & (rows.region == "a"))
    logits = 2 * (rows.age >= 62) + (rows.waist - 95) / 12 - np.log(rows.income.fillna(20)) / 2
    return expit(logits + smoking - 0.5).to_numpy()


def model(rows):
    return pd.DataFrame({"no": 1 - chance(rows), "yes": chance(rows)})


ROWS, OTHERS = people(3000, 0), people(40_000, 1)
AGES = {"age": {"bins": [37, 65], "changeable": False}}


@pytest.fixture(scope="module")
def ex():
    truth = np.where(np.random.default_rng(2).random(len(ROWS)) < chance(ROWS), "yes", "no")
    return prospex.explain(model, ROWS, truth, columns=AGES)


def test_effects_are_the_real_models_and_arrows_point_the_right_way(ex):
    run = populations.compared_effects(ex, chance, OTHERS[:15_000], groups=15, fewest=150)
    arrows = run[run.arrow]
    assert (run.value - run.actual).abs().mean() < 0.015
    assert len(arrows) > len(run) / 2 and (arrows.value * arrows.actual <= 0).mean() < 0.01


def test_an_input_that_the_model_ignores_gives_exactly_nothing(ex):
    assert ex.card.unused == ["shoe"]
    assert ex.query({"shoe": 44}).risk["yes"] > ex.overall.risk["yes"] + 0.05
    for evidence in ({}, {"age": 64}, OTHERS.iloc[0].dropna().to_dict()):
        tried = ex.what_if(evidence, {"shoe": 44})
        assert tried.attrs["risk"] == tried.attrs["risk_unchanged"] and not tried.attrs["clear"]


def test_several_values_change_at_once(ex):
    change, group = {"smokes": "yes", "region": "a", "waist": 110}, OTHERS[OTHERS.age < 37]
    tried = ex.what_if({"age": "under 37"}, change)
    assert tried.attrs["risk"]["yes"] == pytest.approx(
        chance(group.assign(**change)).mean(), abs=0.02
    )


def at_age(age):
    """The waist's distribution at each age is known, so these give the exact rate."""
    return chance(OTHERS.assign(waist=OTHERS.waist + (age - OTHERS.age) / 4, age=age))


@pytest.mark.parametrize("age", [20, 37, 50, 60, 64, 65, 88])
def test_a_typed_number_counts_as_itself_also_at_the_edge_of_a_wide_range(ex, age):
    answer, real = ex.query({"age": age}), at_age(age)
    assert answer.values == {"age": age} and not answer.counted
    assert answer.risk["yes"] == pytest.approx(real.mean(), abs=0.03)
    assert answer.outcome["yes"] == pytest.approx((real > 0.5).mean(), abs=0.05)
    assert answer.truth["yes"] == pytest.approx(real.mean(), abs=0.06)


def test_typed_intervals_cover_about_nine_in_ten(ex):
    covered = []
    for age in range(18, 90, 2):
        answer = ex.query({"age": age})
        real = at_age(age)
        figures = (
            (answer.risk_interval, real),
            (answer.interval, real > 0.5),
            (answer.truth_interval, real),
        )
        covered.append([ends.low["yes"] <= own.mean() <= ends.high["yes"] for ends, own in figures])
    assert np.mean(covered, axis=0).min() >= 0.8


def test_a_threshold_moves_no_risk_and_no_truth(ex):
    moved = ex.at_threshold(0.1)
    typed, own = moved.query({"age": 64}), ex.query({"age": 64})
    assert [*typed.risk, *typed.truth] == pytest.approx([*own.risk, *own.truth], abs=1e-9)
    tried, own = (at.what_if({"region": "a"}, {"smokes": "yes"}) for at in (moved, ex))
    assert tried.attrs["risk"] == pytest.approx(own.attrs["risk"], abs=1e-9)


def test_arrows_and_chips_keep_the_other_typed_numbers(ex):
    case = {"age": 64, "waist": 108.0}
    arrays, waists = ex.query(case).arrays, ex.features["waist"].states
    assert arrays.without_each["waist"].risk[1] == ex.query({"age": 64}).risk["yes"]
    after = [ex.query(case | {"waist": state}).risk["yes"] for state in waists]
    assert arrays.previews.risk[ex.slices["waist"], 1] == pytest.approx(after, abs=0.07)


def test_a_list_a_label_and_a_recorded_model_keep_the_range(ex):
    label = ex.features["age"].states[1]
    assert ex.query({"age": [64]}).to_dict() == ex.query({"age": label}).to_dict()
    assert ex.query({"age": label}).counted and ex.query({"age": 250}).values == {}
    recorded = prospex.explain(chance(ROWS), ROWS, positive="yes", columns=AGES, effort="quick")
    assert recorded.query({"age": 64}).to_dict() == recorded.query({"age": label}).to_dict()
    with pytest.raises(ProspexError, match="recorded"):
        recorded.contributions({"age": 64})


def records(count):
    return OTHERS[:count].astype(object).where(OTHERS.notna(), None).to_dict("records")


def test_a_whole_record_gets_the_models_own_answer(ex):
    answers, real = [ex.query(record) for record in records(300)], chance(OTHERS[:300])
    risks, ends = (
        np.array([getattr(a, n).loc["yes"] for a in answers]) for n in ("risk", "risk_interval")
    )
    assert np.abs(risks - real).mean() < 0.01
    assert np.mean([a.outcome["yes"] > 0.5 for a in answers] == (real > 0.5)) > 0.98
    assert 0.85 <= np.mean((ends[:, 0] <= real) & (real <= ends[:, 1])) < 1


def test_a_whole_records_what_if_is_not_refused(ex):
    tried = [ex.what_if(record, {"waist": 80}).attrs["risk"]["yes"] for record in records(60)]
    assert np.abs(tried - chance(OTHERS[:60].assign(waist=80))).mean() < 0.015


def test_contributions_are_the_real_models_shapley_values(ex):
    case = {"age": 70, "waist": 85, "income": 10, "smokes": "yes", "region": "a", "shoe": 40}
    rng, real = np.random.default_rng(0), pd.Series(0.0, list(case))
    for start in range(0, 15_000, 100):
        rows = OTHERS[start : start + 100]
        for name in rng.permutation(list(case)):
            changed = rows.assign(**{name: case[name]})
            real[name] += (chance(changed) - chance(rows)).mean() / 150
            rows = changed
    said = ex.contributions(case)
    assert said.sub(real).abs().max() < 0.03 and said["shoe"] == 0
    assert said.sum() == pytest.approx(ex.query(case).risk["yes"] - ex.overall.risk["yes"])
    assert ex.contributions(case, "no").to_dict() == pytest.approx((-said).to_dict())


def test_turns_do_turn_the_real_model_and_leave_the_unchangeable_alone(ex):
    turned = []
    for number, record in enumerate(records(25)):
        row = OTHERS.iloc[[number]]
        for turn in ex.turns(record):
            assert not {"age", "shoe"} & set(turn.change)
            turned.append((chance(row.assign(**turn.change)) > 0.5) != (chance(row) > 0.5))
    assert len(turned) > 20 and np.mean(turned) > 0.9
    case = {"age": 70, "waist": 105, "income": 20, "smokes": "no", "region": "b", "shoe": 40}
    waist = next(turn.change["waist"] for turn in ex.turns(case) if list(turn.change) == ["waist"])
    assert 92.5 < waist <= 95  # the model turns at 95


def test_only_the_pair_that_acts_together_is_listed(ex):
    assert [set(pair) for pair in ex.interactions[["first", "second"]].to_numpy()] == [
        {"smokes", "region"}
    ]


def test_a_saved_file_gives_the_same_answers(ex, tmp_path):
    ex.save(tmp_path / "saved")
    loaded, record = prospex.load(tmp_path / "saved"), records(1)[0]
    assert loaded.query(record).to_dict() == ex.query(record).to_dict()
    assert loaded.what_if({}, {"waist": 80}).attrs == ex.what_if({}, {"waist": 80}).attrs


def with_ties(rows):
    flags = pd.get_dummies(rows.region, prefix="region", dtype=int)
    derived = {
        "age2": rows.age**2,
        "ratio": (rows.waist / rows.shoe).round(3),
        "log_waist": np.log(rows.waist),
    }
    return rows[["age", "waist", "shoe"]].assign(**derived).join(flags)


def cost(rows):
    flags = rows[["region_a", "region_b", "region_c", "region_d"]] @ [0, 300, 600, 900]
    return 60 * rows.age - rows.age2 / 2 + 400 * rows.ratio + 200 * rows.log_waist + flags


@cache
def tied():
    return prospex.explain(cost, with_ties(ROWS), effort="quick")


@pytest.mark.parametrize(
    ("change", "real"),
    [
        ({"age": 85}, {"age": 85}),
        ({"waist": 120}, {"waist": 120}),
        ({"shoe": 43}, {"shoe": 43}),
        ({"region_d": 1}, {"region": "d"}),
    ],
)
def test_tied_columns_change_together(change, real):
    after = OTHERS.assign(**real).astype({"region": pd.CategoricalDtype(list("abcd"))})
    effect = (cost(with_ties(after)) - cost(with_ties(OTHERS))).mean()
    tried = tied().what_if({}, change).attrs
    assert tried["expected"] - tried["expected_unchanged"] == pytest.approx(effect, rel=0.15)


def test_a_flag_that_is_turned_off_turns_another_on():
    tried = tied().what_if({"region_d": 1}, {"region_d": 0}).attrs
    assert tried["expected"] - tried["expected_unchanged"] == pytest.approx(-600, abs=40)


def test_a_derived_column_is_refused_with_its_tie_named():
    with pytest.raises(ProspexError, match=r"“Ratio” is worked out from “Waist” and “Shoe”"):
        tied().what_if({}, {"ratio": 2.5})


def test_a_spec_can_state_a_tie_and_none_is_made_up(ex):
    assert ex._predictor.response.data.ties == []
    stated = prospex.explain(model, ROWS[:600], ties=[["waist", "age"]], effort="quick")
    with pytest.raises(ProspexError, match="changed together"):
        stated.what_if({}, {"age": 50})
    assert stated.what_if({}, {"age": 70, "waist": 110}).attrs["clear"]


@pytest.mark.parametrize("seed", range(4))
def test_awkward_columns_give_finite_answers(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "zeros": np.where(rng.random(400) < 0.7, 0, rng.lognormal(0, 3, 400))
            * rng.choice([1, -1 if seed else 1], 400),
            "huge": rng.normal(1e12, 10.0**seed, 400),
            "tiny": rng.random(400) * 1e-9,
            "few": rng.poisson(1 + 3 * seed, 400),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=400), "D"),
        }
    ).mask(rng.random((400, 5)) < 0.03 * seed)

    def amount(given):
        days = (given.day - pd.Timestamp("2020")).dt.days.fillna(0)
        return (
            np.sign(given.zeros.fillna(0))
            + given.few.fillna(0)
            + given.tiny.fillna(0) * 1e9
            + days / 300
            + (given.huge > 1e12)
        )

    ex = prospex.explain(amount, rows, effort="quick")
    said = [ex.query(record).expected for record in rows[:40].to_dict("records")]
    assert np.corrcoef(said, amount(rows[:40]))[0, 1] > 0.9
    assert np.isfinite(ex.what_if({"few": 2}, {"day": "2021-06-01"}).attrs["expected"])


def stones(count, seed):
    rng = np.random.default_rng(seed)
    size = rng.lognormal(0, 0.6, count)
    width = size ** (1 / 3) * rng.lognormal(0, 0.02, count)
    grade = np.where(rng.random(count) < 1 / (1 + size**3), "fine", "plain")
    return pd.DataFrame({"size": size.round(2), "width": width.round(2), "grade": grade})


def test_a_typed_numbers_interval_holds_the_mean_of_a_skewed_amount():
    def price(rows):
        return 100 * rows["size"] * rows.width**2 * np.where(rows.grade == "fine", 1.6, 1)

    ex, others = prospex.explain(price, stones(1500, 0), effort="quick"), stones(300_000, 1)
    means, covered = price(others).groupby(others["size"]).mean(), []
    for size in others["size"].quantile(np.linspace(0.02, 0.98, 20), "nearest"):
        low, high = ex.query({"size": size}).expected_interval
        covered.append(low <= means[size] <= high)
    assert np.mean(covered) >= 0.9


def test_an_exact_fit_holds_the_scale_of_its_error_near_the_bound():
    head, scale = ScalarHead(link="identity"), 0.0
    for _ in range(2_000):
        scale -= 0.5 * head.gradient(np.array([[1.0, scale]]), np.ones(1))[0, 1]
    assert -9 < scale < -7
