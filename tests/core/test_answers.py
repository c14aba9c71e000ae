import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, entropy
from sklearn.metrics import accuracy_score, mutual_info_score, precision_score, recall_score

import prospex
from prospex import OUTCOME, Not, ProspexError
from prospex._publish.corrections import with_shifts
from tests import loans

ROWS, TRUTH = loans.applicants(2500)
EVIDENCE = [{}, {"Home": "rent"}, {"Home": Not("own"), "Age": [20, 70], "Record": "bad"}]


def quick(model=None, rows=ROWS, truth=None, **settings):
    return prospex.explain(model or loans.model(), rows, truth, **{**loans.SETTINGS, **settings})


@pytest.mark.parametrize("evidence", EVIDENCE)
def test_a_preview_equals_the_answer_after_that_click(loan_explainer, evidence):
    preview = loan_explainer.preview(evidence)
    assert len(preview) == sum(len(f.states) for f in loan_explainer.features.values())
    for (feature, state), shares in preview.iterrows():
        after = loan_explainer.query({**evidence, feature: state}).outcome
        np.testing.assert_allclose(shares, after, atol=1e-9)


def test_a_contribution_is_the_change_from_leaving_that_click_out(loan_explainer):
    answer = loan_explainer.query(EVIDENCE[2])
    for name, estimate in answer.arrays.without_each.items():
        without = loan_explainer.query({k: v for k, v in EVIDENCE[2].items() if k != name})
        np.testing.assert_allclose(estimate.shares, without.outcome, atol=1e-9)


def test_next_questions_are_the_mutual_information_in_the_matching_rows(loan_explainer):
    bits = loan_explainer.next_questions({"Home": "rent"})
    by_label = loan_explainer.query({"Home": "rent"}).arrays.label_bits
    group = ROWS[ROWS.Home == "rent"]
    states, labels = loan_explainer.states(group), loans.model().predict(group)
    assert set(bits.index) == set(ROWS) - {"Home"} and bits.is_monotonic_decreasing
    risks = pd.DataFrame(loans.model().predict_proba(group), group.index)
    for name, value in zip(ROWS, by_label, strict=True):
        left = risks.groupby(states[name]).transform("mean").pipe(entropy, base=2, axis=1).mean()
        assert bits.get(name, 0) == pytest.approx(entropy(risks.mean(), base=2) - left, abs=0.01)
        assert value == pytest.approx(mutual_info_score(states[name], labels) / np.log(2), abs=0.03)


@pytest.fixture(scope="module")
def at_normal_effort():
    return prospex.explain(loans.model(), ROWS)


@pytest.mark.parametrize(
    "change", [{"Record": "bad"}, {"Home": "own"}, {"Debt": 0}, {"Income": None}]
)
def test_what_if_is_the_real_models_answer(at_normal_effort, loan_explainer, change):
    group = ROWS[ROWS.Home == "rent"]
    changed = group.assign(**{k: np.nan if v is None else v for k, v in change.items()})
    real = (loans.model().predict(changed) == "bad").mean()
    assert at_normal_effort.what_if({"Home": "rent"}, change)["bad"] == pytest.approx(
        real, abs=0.025
    )
    quick_ends = loan_explainer.what_if({"Home": "rent"}, change).attrs["interval"]["bad"]
    assert quick_ends["low"] <= real <= quick_ends["high"]


def test_what_if_differs_from_a_click_for_a_feature_that_the_model_ignores():
    explainer = quick(loans.rule, model_inputs=["Home", "Age"])
    poor, overall = {"Income": 5}, explainer.query({}).outcome["bad"]
    assert explainer.query(poor).outcome["bad"] > overall + 0.15
    assert explainer.what_if({}, poor)["bad"] == pytest.approx(overall, abs=0.02)


@pytest.mark.parametrize("change", [{"Record": "clean"}, {"Debt": 0}, {"Home": "rent"}])
def test_a_what_if_for_a_group_too_small_to_count_has_the_real_models_sign(loan_explainer, change):
    few = {"Home": "parents", "Record": "bad", "Age": [20], "Region": "east"}
    others, _ = loans.applicants(60_000, seed=99)
    group = others.query("Home == 'parents' and Record == 'bad' and Age < 30 and Region == 'east'")
    before, after = (
        (loans.model().predict(rows) == "bad").mean() for rows in (group, group.assign(**change))
    )
    changed = loan_explainer.what_if(few, change)
    assert changed.attrs["rows"] is None
    assert (changed["bad"] - changed.attrs["unchanged"]["bad"]) / (after - before) > 0.5


def test_what_if_says_why_it_cannot_answer(loan_explainer):
    small_budget = quick(model_budget=8_000)
    left_out = next(name for name in ROWS if name not in small_budget.card.forced)
    for explainer, evidence, change, message in [
        (loan_explainer, {}, {"Home": ["own", "rent"]}, "each feature to one value"),
        (quick(list(loans.rule(ROWS))), {}, {"Debt": 0}, "recorded"),
        (small_budget, {}, {left_out: ROWS[left_out][0]}, "model_budget"),
    ]:
        with pytest.raises(ProspexError, match=message):
            explainer.what_if(evidence, change)


@pytest.mark.parametrize("budget", [500, 2500, 4000, 30_000])
def test_the_model_is_sent_no_more_rows_than_its_budget(budget):
    sent = []
    explainer = quick(lambda rows: sent.append(len(rows)) or loans.rule(rows), model_budget=budget)
    assert sum(sent) == explainer.card.rows_sent <= budget
    assert explainer.query({"Home": "rent", "Age": 20}).outcome["bad"] > 0.9
    assert any("sample" in note for note in explainer.about.notes) == (budget < len(ROWS))


def test_several_models_share_rows_and_states(tmp_path):
    quick({"fitted": loans.model(), "rule": loans.rule}, truth=TRUTH).save(tmp_path / "two")
    explainer = prospex.load(tmp_path / "two")
    group = ROWS[(ROWS.Home == "own") & (ROWS.Record == "bad")]
    evidence = {"Home": "own", "Record": "bad"}
    both = explainer.compare(evidence).loc["bad"]
    flagged = pd.Series(loans.model().predict(group) == "bad")
    # Two clicks are estimated, so they are as far from these rows as other rows would be.
    assert both["fitted"] == pytest.approx(flagged.mean(), abs=1.645 * flagged.sem())
    assert both["rule"] < 0.01
    one, other = (explainer.using(name).query(evidence) for name in explainer.models)
    assert one.rows == other.rows and one.truth.equals(other.truth)


def test_a_regression_has_expected_values_for_model_and_truth():
    explainer = quick(
        lambda rows: rows.Age * 1.0, truth=ROWS.Age + 4.0, outcome_bins=[30, 40, 50, 60, 70]
    )
    answer, ages = explainer.query({"Home": "rent"}), ROWS.Age[ROWS.Home == "rent"]
    assert answer.expected == pytest.approx(ages.mean(), abs=0.6)
    assert answer.expected_truth == pytest.approx(ages.mean() + 4, abs=0.6)
    naive = (ROWS.Age - ROWS.Age.median()).abs().mean()
    assert explainer.scores.loc[0, ["model", "baseline"]].tolist() == pytest.approx(
        [4, naive], abs=0.05
    )


def test_a_groups_mean_is_its_own_and_not_that_of_its_range():
    def skewed(rows):
        return np.exp(rows.Age / 10)

    explainer = quick(skewed, columns={"Age": {"bins": [30, 60, 74]}})
    oldest = skewed(ROWS[ROWS.Age >= 74]).mean()
    assert oldest > 1.3 * explainer.card.amounts.means[-1]
    answer = explainer.query({"Age": [75]})
    assert answer.expected == pytest.approx(oldest, rel=0.04)
    ages = ROWS.Age[ROWS.Home == "rent"]
    low, high = explainer.query({"Home": "rent"}).arrays.mean_interval
    assert (high - low) / 2 == pytest.approx(1.645 * np.exp(ages / 10).sem(), rel=0.15)
    place = explainer.slices["Age"].stop - 1
    assert explainer.overall.arrays.previews.mean[place] == pytest.approx(answer.expected)
    changed = explainer.changes(explainer.overall, "Age").changed["74 or more"]
    assert changed.mean == pytest.approx(oldest, rel=0.04)


def test_the_truth_follows_a_feature_that_the_model_misses_and_skips_rows_without_one():
    truth = pd.Series(np.where(ROWS.Region == "east", "bad", "good")).mask(ROWS.index % 3 == 0)
    explainer = quick(loans.rule, truth=truth)
    few = {"Home": "parents", "Record": "bad", "Age": 20, "Debt": 0}
    assert explainer.query({**few, "Region": "east"}).rows is None
    assert explainer.query({**few, "Region": "east"}).truth["bad"] > 0.9
    assert explainer.query({**few, "Region": "west"}).truth["bad"] < 0.1
    assert quick(loans.rule).query({}).truth is None


def test_scores_match_scikit_learn(loan_explainer):
    said = loans.model().predict(ROWS)
    scores = loan_explainer.scores.set_index(["measure", "state"])
    assert scores.loc[("accuracy", ""), "baseline"] == pytest.approx(
        (TRUTH == "good").mean(), abs=0.002
    )
    for key, real in {
        ("accuracy", ""): accuracy_score(TRUTH, said),
        ("precision", "bad"): precision_score(TRUTH, said, pos_label="bad"),
        ("recall", "good"): recall_score(TRUTH, said, pos_label="good"),
    }.items():
        assert scores.loc[key, "model"] == pytest.approx(real, abs=0.006)


def test_reported_fidelity_holds_on_fresh_rows(loan_explainer):
    fresh, _ = loans.applicants(800, seed=9)
    actual = loans.model().predict(fresh)
    states = loan_explainer.states(fresh).to_dict("records")
    said = [
        loan_explainer.query(row).outcome[label] for row, label in zip(states, actual, strict=True)
    ]
    skill = 1 - np.log(said).mean() / np.log(loan_explainer.query({}).outcome[actual]).mean()
    fidelity = loan_explainer.fidelity
    assert list(fidelity.index) == [1, 2, 3, 5, 6]
    assert fidelity.loc[6, "skill"] == pytest.approx(skill, abs=0.12)
    bands = loan_explainer.calibration
    assert np.average(abs(bands.said - bands.happened), weights=bands.answers) < 0.06


def test_fidelity_is_not_flattered_by_memorised_rows():
    coins = np.random.default_rng(0).choice(["a", "b"], 600)
    explainer = quick(list(coins), ROWS[:600])
    assert explainer.fidelity["skill"].max() < 0.05
    assert "said little" in explainer.query({"Home": "own", "Record": "clean"}).warnings[-1]
    assert not explainer.query({"Home": "own"}).warnings  # which is counted


def test_a_group_that_the_network_gets_wrong_is_counted():
    def unlinked(rows):
        return np.where((rows.Home == "parents") & (rows.Record == "bad"), "bad", "good")

    edges = [("Region", OUTCOME), ("Home", "Record")]
    explainer = quick(unlinked, learner="expert", edges=edges, questions=[], protected=[])
    evidence = {"Home": "parents", "Record": "bad"}
    assert explainer.network.marginals(evidence)[OUTCOME][0] < 0.1
    answer = explainer.query(evidence)
    assert answer.counted and answer.outcome["bad"] == 1
    assert explainer.query(evidence | {"Region": "east"}).outcome["bad"] > 0.8


def test_a_group_that_the_surrogate_gets_wrong_is_found_and_warned_of():
    def parity(rows):
        return np.where((rows.Home == "rent") ^ (rows.Record == "bad"), "bad", "good")

    edges = [("Region", OUTCOME), ("Home", "Record")]
    explainer = quick(parity, learner="expert", edges=edges, questions=[], protected=[])
    worst = explainer.weak_groups.iloc[0]
    assert worst.beyond_chance and set(worst.clicks) == {"Home", "Record"}
    inside = explainer.query(worst.clicks | {"Region": "east"})
    assert "followed the model poorly" in inside.warnings[-1]
    trust = " ".join(prospex.ui.messages.verdict(explainer.overall.arrays, None).trust)
    assert explainer.query(worst.clicks).counted and "is counted instead" in trust


def test_intervals_cover_the_rate_among_other_rows():
    others, _ = loans.applicants(30_000, seed=99)
    flagged, rng, covered = loans.model().predict(others) == "bad", np.random.default_rng(0), []
    for fit in range(10):
        explainer = quick(rows=loans.applicants(1000, seed=10 + fit)[0])
        states = explainer.states(others).astype("category")
        for number in range(60):
            clicks = states.iloc[number][rng.choice(states.columns, number % 3 + 1, replace=False)]
            group = np.logical_and.reduce([states[name] == state for name, state in clicks.items()])
            low, high = explainer.query(clicks).interval.loc["bad"]
            covered.append(low <= flagged[group].mean() <= high)
    assert 0.85 <= np.mean(covered) <= 0.96


@pytest.mark.parametrize("settings", [{"model_budget": 2000}, {"effort": "normal"}])
def test_made_up_rows_do_not_narrow_the_interval(settings):
    rows = ROWS[:1000]
    explainer = quick(rows=rows, **settings)
    flagged = loans.model().predict(rows[rows.Home == "rent"]) == "bad"
    wilson = binomtest(flagged.sum(), len(flagged)).proportion_ci(0.9, "wilson")
    low, high = explainer.query({"Home": "rent"}).interval.loc["bad"]
    assert (low, high) == pytest.approx(wilson)
    # An estimate for a part of those renters cannot be surer than the count of them all.
    part = explainer.query({"Home": "rent", "Age": 50}).interval.loc["bad"]
    assert part["high"] - part["low"] > high - low


def test_the_seed_decides_the_explainer():
    answers = [quick(seed=seed).query(EVIDENCE[2]).to_dict() for seed in (1, 1, 2)]
    assert answers[0] == answers[1] != answers[2]


def test_hits_are_recall_and_precision_among_the_matching_rows(loan_explainer):
    said, actual = loans.model().predict(ROWS) == "bad", (TRUTH == "bad").to_numpy()
    states, counted, covered = loan_explainer.states(ROWS), 0, []
    for name in states:
        for state, rows in states.groupby(name).indices.items():
            answer = loan_explainer.query({name: state})
            if None in answer.hits("bad"):
                continue
            real = [said[rows][actual[rows]].mean(), actual[rows][said[rows]].mean()]
            rates = answer.rates.loc[["recall", "precision"]]
            assert answer.hits("bad") == tuple(rates["value"])
            if rates["counted"].all():
                counted += 1
                assert list(answer.hits("bad")) == pytest.approx(real, abs=0.015)
            else:
                covered += list(rates["low"].le(real) & rates["high"].ge(real))
    assert counted >= 2 and np.mean(covered) >= 0.85
    rare = {"Home": "parents", "Age": 70, "Record": "bad", "Region": "north"}
    assert loan_explainer.query(rare).hits("bad") == (None, None)


@pytest.mark.parametrize(
    ("ages", "words"),
    [
        ([50, 70], "45 or more"),
        ([35, 50], "30 to 59"),
        ([20, 35], "under 45"),
        ([20, 70], "under 30 or 60 or more"),
    ],
)
def test_neighbouring_ranges_are_said_as_one(loan_explainer, ages, words):
    assert f"Age “{words}”" in repr(loan_explainer.query({"Age": ages}))


def test_a_what_if_says_what_it_rests_on(loan_explainer):
    found = loan_explainer.what_if({"Home": "rent"}, {"Age": 34})
    assert found.name == "if Age were 34" and found.attrs["rows"] > 500
    usual = loan_explainer.query({"Home": "rent"}).outcome.to_dict()
    assert found.attrs["unchanged"] == pytest.approx(usual, abs=0.03)
    same = loan_explainer.what_if({"Home": "rent"}, {"Home": "rent"})
    assert same.to_dict() == same.attrs["unchanged"]


def test_a_pair_of_numbers_is_not_taken_for_a_span_in_silence(loan_explainer):
    assert "not all between" in loan_explainer.query({"Age": (20, 70)}).warnings[0]


def test_rows_that_contradict_the_network_outweigh_it():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": rng.integers(2, size=900), "b": np.arange(900) < 30})
    ex = prospex.explain(
        rows["b"].to_numpy(), rows, learner="expert", edges=[("a", prospex.OUTCOME), ("a", "b")]
    )
    assert ex.network.marginals({"b": "yes"})[prospex.OUTCOME][1] < 0.1
    assert ex.query({"b": True}).outcome.iloc[1] > 0.8


def test_a_cells_surprise_moves_a_wider_click_by_its_share(loan_explainer):
    """The rule flags no owner, so flagging a tenth of some is a huge step in log odds."""
    plain = loan_explainer._data.targets[2].estimator
    index, home = plain.index, loan_explainer.features["Home"]
    own, rent = home.state_of("own"), home.state_of("rent")
    cell = index.slices["Age"].start, index.slices["Home"].start + own
    totals = {
        (): np.array([900, 0, 0, 900, 900, 200, 700]),
        cell: np.array([900, 0, 0, 900, 900, 90, 810]),
    }
    wider = index.allowed({"Age": (0,), "Home": (own, rent)})[None]
    before, after = (
        e.estimates(wider).shares[0, 0] for e in (plain, with_shifts(plain, totals, [cell]))
    )
    assert 0.02 < after - before < 0.1
