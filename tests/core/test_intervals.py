"""No figure is made of noise, and each has an honest interval."""

import numpy as np
import pandas as pd
import polars
import pytest
import svy

import prospex
from prospex._query.intervals import wilson_ends
from prospex._totals.census import Census
from prospex._totals.sums import Tally, summarise
from prospex._variables.labels import Labels
from prospex._variables.state_index import StateIndex
from tests import disclosure, loans
from tests.populations import compared, compared_what_ifs, made_up, planted

RATES = ["flagged", "recall", "precision", "false_positive_rate"]
FIGURES = {
    "labels": ["model", "truth", *RATES],
    "recorded": ["model", "truth", *RATES],
    "rare": ["model", "truth", "flagged", "false_positive_rate"],
    "costs": ["model", "truth", "model's mean", "true mean"],
    "persons": ["model", "truth", *RATES],
    "weights": ["model", "truth", *RATES],
}


@pytest.mark.parametrize("kind", FIGURES)
def test_intervals_cover_about_nine_in_ten(kind):
    population = made_up(kind, 120_000)
    runs = [compared(population, 2400, seed, 90, 500, effort="quick") for seed in range(5)]
    table = pd.concat(runs, keys=range(5), names=["run", None])
    by_run = table.groupby(["figure", "run"]).covered.mean().unstack().loc[FIGURES[kind]]
    # The groups of one run share rows, so the sampling error is taken between runs. Five runs
    # may agree by chance: in the next test, one run's coverage has a deviation of over 0.07.
    coverage, error = by_run.mean(axis=1), by_run.sem(axis=1).clip(0.02, 0.03)
    assert coverage.between(0.85 - 2 * error, 0.95 + 2 * error).all(), coverage


@pytest.mark.parametrize("kind", ["persons", "weights"])
def test_counted_intervals_cover_nine_in_ten_over_many_samples(kind):
    population = made_up(kind, 120_000)
    ex, _ = population.explained(2400, 0, effort="quick")
    index, states = StateIndex(ex.about.features), ex.states(population.rows)
    codes = np.array([pd.Index(f.states).get_indexer(states[f.name]) for f in ex.about.features])
    flags, covered = (population.truth == "yes").astype(np.int8), []
    actual = np.concatenate([np.bincount(column, flags) / np.bincount(column) for column in codes])
    for seed in range(150):
        chosen, extra = population.design(np.random.default_rng(seed), 2400)
        if kind == "persons":
            design = {"persons": pd.factorize(pd.Series(extra["who"]))[0]}
        else:
            design = {"weights": extra["stands_for"] / extra["stands_for"].mean()}
        census = Census(index, np.ascontiguousarray(codes[:, chosen], np.uint8), **design)
        tally = Tally(census, Labels(ex.about.outcome, flags[chosen], None), None)
        sums = [tally.sums(tally.members((place,))) for place in range(index.width)]
        totals = summarise(np.array(sums), None)
        low, high = wilson_ends(totals.shares[:, 1], totals.size)
        covered.append((low <= actual) & (actual <= high))
    assert 0.87 < np.mean(covered) < 0.93


@pytest.mark.parametrize("kind", ["labels", "costs"])
def test_what_ifs_intervals_cover_the_real_models_answers(kind):
    population = made_up(kind, 120_000)
    runs = pd.concat(compared_what_ifs(population, 2400, s, effort="quick") for s in range(3))
    assert runs.groupby("figure").covered.mean().between(0.8, 0.98).all()


@pytest.mark.parametrize("kind", ["category", "pair"])
def test_intervals_cover_groups_of_25_that_really_differ(kind):
    covered = pd.concat(planted(kind, seed, effort="quick") for seed in range(5)).covered
    assert len(covered) == 80
    assert covered.mean() > 0.85 - 2 * np.sqrt(0.85 * 0.15 / 80)


@pytest.mark.parametrize("min_group", [1, 11])
@pytest.mark.parametrize("keys", [["weights"], ["person"], ["weights", "person"]], ids="+".join)
def test_weighted_and_clustered_figures_agree_with_a_survey_library(keys, min_group):
    rng, own = np.random.default_rng(0), np.arange(6000) // (6 if "person" in keys else 1)
    hidden, rows = rng.normal(size=6000)[own], disclosure.survey(6000, 3).iloc[own]
    flags = hidden + 0.5 * rng.normal(size=(2, 6000)) + 0.5 * (rows.q1 == "a").to_numpy() > 0.3
    design = {"weights": np.exp(0.5 * hidden + 0.4 * rng.normal(size=6000)[own]), "person": own}
    rows = rows.reset_index(drop=True).assign(**{key: design[key] for key in keys})
    said, truth = np.where(flags, "yes", "no")
    settings = {key: key for key in keys} | {"min_group": min_group, "effort": "quick"}
    ex = prospex.explain(said, rows, truth, **settings)
    assert set(ex.features) == {"q0", "q1", "q2"}

    table = {"q1": rows.q1.tolist(), "said": 1.0 * flags[0], "truth": 1.0 * flags[1]} | design
    roles = {{"weights": "wgt", "person": "psu"}[key]: key for key in keys}
    sample = svy.Sample(polars.DataFrame(table), svy.Design(**roles))
    for column in ("said", "truth"):
        for oracle in sample.estimation.mean(column, by="q1", alpha=0.1).estimates:
            answer = ex.query({"q1": oracle.by_level[0]})
            shares, interval = {
                "said": (answer.outcome, answer.interval),
                "truth": (answer.truth, answer.truth_interval),
            }[column]
            low, high = interval.loc["yes"]
            assert answer.counted
            tolerance = 1e-6 if min_group == 1 else oracle.se / 2
            assert shares["yes"] == pytest.approx(oracle.est, abs=tolerance)
            assert high - low == pytest.approx(oracle.uci - oracle.lci, rel=0.2)


def test_public_data_is_counted_exactly():
    rows, truth = loans.applicants(2500)
    said = pd.Series(loans.model().predict(rows))
    ex = prospex.explain(loans.model(), rows, truth, min_group=1, effort="quick")
    states = ex.states(rows)
    for columns in (["Home"], ["Home", "Record"], ["Age", "Region", "Record"]):
        for members in states.groupby(columns).indices.values():
            answer = ex.query(states.iloc[members[0]][columns].to_dict())
            assert answer.rows == len(members)
            assert answer.truth["bad"] == pytest.approx((truth[members] == "bad").mean())
            if len(members) >= 100:
                assert answer.counted
                assert answer.outcome["bad"] == pytest.approx((said[members] == "bad").mean())


def test_one_click_agrees_with_the_counted_rows(loan_explainer):
    rows, truth = loans.applicants(2500)
    states, said = loan_explainer.states(rows), loans.model().predict(rows)
    for name in states:
        for state, members in states.groupby(name).indices.items():
            if len(members) >= 100:
                answer, tolerance = loan_explainer.query({name: state}), 0.5 / len(members) ** 0.5
                counts = [(said[members] == "bad").mean(), (truth[members] == "bad").mean()]
                assert answer.counted and answer.rows == pytest.approx(len(members), rel=0.1)
                shares = [answer.outcome["bad"], answer.truth["bad"]]
                assert shares == pytest.approx(counts, abs=tolerance)  # a standard error


@pytest.mark.parametrize("evidence", [{}, {"Record": "bad"}, {"Record": "clean", "Age": [25]}])
def test_parts_add_up(loan_explainer, evidence):
    whole = loan_explainer.query(evidence)
    for name in ("Home", "Region"):
        bars = whole.marginals[name]
        parts = [loan_explainer.query(evidence | {name: state}) for state in bars.index]
        assert sum(part.rows for part in parts) == pytest.approx(whole.rows, rel=0.02)
        for figure in ("outcome", "truth"):
            shares = np.array([getattr(part, figure) for part in parts])
            # Estimated parts are shrunk by other amounts than the whole: under a standard error.
            tolerance = 0.5 / whole.rows**0.5 if evidence else 0.01
            np.testing.assert_allclose(
                bars.to_numpy() @ shares, getattr(whole, figure), atol=tolerance
            )


def test_a_class_that_is_never_predicted_has_a_recall_of_zero():
    rows, truth = loans.applicants(2000)
    truth[::5] = "fraud"
    ex = prospex.explain(loans.rule(rows), rows, truth, effort="quick")
    for evidence in ({}, {"Home": "rent"}, {"Home": "rent", "Region": "east"}):
        answer = ex.query(evidence)
        assert answer.hits("fraud").recall == 0 and answer.hits("fraud").precision is None
        assert answer.outcome["fraud"] == pytest.approx(0, abs=0.005)


def test_a_small_groups_mean_cost_is_not_swamped_by_others_large_ones():
    rng, rows = np.random.default_rng(0), disclosure.survey(8000, 4)
    rows["plan"] = np.where(np.arange(8000) < 80, "basic", rng.choice(["full", "part"], 8000))
    costs = np.where(rows.plan == "basic", rng.exponential(20, 8000), rng.lognormal(4, 1.8, 8000))
    ex = prospex.explain(rng.uniform(50, 500, 8000), rows, costs, effort="quick")
    answer = ex.query({"plan": "basic"})
    low, high = answer.expected_truth_interval
    assert answer.expected_truth == pytest.approx(costs[:80].mean(), rel=0.3)
    assert low <= costs[:80].mean() <= high


@pytest.mark.parametrize(
    ("count", "size", "evidence"),
    [
        (200_000, 20, {"clinic": "tiny"}),
        (400_000, 100, {"clinic": "tiny"}),
        (400_000, 100, {"clinic": "north", "shift": "night"}),
    ],
)
def test_a_small_group_that_is_all_flagged_reads_so_in_a_long_table(count, size, evidence):
    rng, rows = np.random.default_rng(0), disclosure.survey(count, 3)
    rows["clinic"] = rng.choice(["north", "south"], count)
    rows["shift"] = np.where((rows.clinic == "south") & (rng.random(count) < 0.5), "night", "day")
    flagged, members = rng.random(count) < 0.01, rng.choice(count, size, replace=False)
    rows.loc[members, list(evidence)], flagged[members] = list(evidence.values()), True
    answer = prospex.explain(np.where(flagged, "yes", "no"), rows, effort="quick").query(evidence)
    assert answer.counted and answer.rows == pytest.approx(size, rel=0.25)
    assert answer.outcome["yes"] > 0.995 and answer.interval.at["yes", "high"] > 0.995


@pytest.mark.parametrize(
    "evidence", [{}, {"Home": "rent"}, {"Home": "parents", "Record": "bad", "Age": 25, "Debt": 9}]
)
def test_a_what_if_moves_only_with_what_the_model_uses(loan_explainer, evidence):
    ex = loan_explainer.using("rule")  # it flags renters under 45
    before = ex.query(evidence).outcome.to_dict()
    for change in ({"Region": "east"}, {"Record": "clean"}, {"Income": 30}):
        after = ex.what_if(evidence, change)
        assert after.to_dict() == after.attrs["unchanged"] == pytest.approx(before)
    assert ex.what_if(evidence, {"Home": "own"})["bad"] < 0.05
    assert ex.what_if(evidence, {"Home": "rent"})["bad"] >= before["bad"] - 1e-9


def test_fidelity_scores_the_truth_and_an_amounts_mean():
    ex, _ = made_up("costs", 120_000).explained(2400, 0, effort="quick")
    assert (ex.fidelity[["truth_skill", "mean_skill"]].iloc[-1] > 0).all()
