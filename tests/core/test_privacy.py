"""The tests behind docs/privacy.md. Each measure has a control, to show that it can fail."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import prospex
from prospex import Not, ProspexError
from prospex._totals.audit import _count_overlaps
from tests import disclosure, loans
from tests.disclosure import MARGIN

# Both AUCs are taken on the same people. Their difference, as a mean of two seeds, varies so much.
ALLOWANCE = 0.01
COUNTED = "truth", "bars", "sizes"  # the readings that kept rows answer exactly


@cache
def excesses(readings, seeds, **settings):
    """For each reading: the AUC from answers, less that from exact one-click totals."""
    aucs = sum(
        disclosure.coin_toss(
            disclosure.survey(2000, 19, seed), readings, seed, 25, effort="quick", **settings
        )
        for seed in range(seeds)
    )
    return (aucs["answers"] - aucs["one-click totals"]) / seeds


@pytest.mark.parametrize("reading", disclosure.READINGS)
def test_many_answers_tell_no_more_of_a_person_than_one_click_totals(reading):
    assert excesses((*disclosure.READINGS,), 2)[reading] < MARGIN + ALLOWANCE


@pytest.mark.parametrize("reading", COUNTED)
def test_exact_counts_do_tell_more(reading):
    assert excesses(COUNTED, 1, min_group=1)[reading] > MARGIN + ALLOWANCE


def test_a_small_wide_table_tells_less_than_its_one_click_totals_would():
    exact, answers = [], []
    for seed in range(2):
        rows = disclosure.survey(200, 40, seed)
        exact.append(disclosure.exact_auc(rows, disclosure.toss(200, seed, 0) == "yes"))
        aucs = disclosure.coin_toss(rows, ["truth"], seed, 25, effort="quick")
        answers.append(aucs.at["truth", "answers"])
    assert np.mean(exact) > 0.8
    assert np.mean(answers) < np.mean(exact) - MARGIN


def test_the_tables_by_protected_groups_tell_little_more():
    protected, above = ["q2", "q3", "q6", "q7", "q10", "q11"], []
    for seed in range(3):
        rows, truth = disclosure.survey(2000, 19, seed), disclosure.toss(2000, seed, 0)
        said = np.where(rows.q0 == "a", "yes", "no")
        ex = prospex.explain(said, rows, truth, effort="quick", protected=protected)
        total = 0
        for columns in [*([name] for name in rows), *map(list, combinations(protected, 2))]:
            observed = ex.by_group(columns)["observed"]
            total += rows.join(observed, on=columns)["observed"].fillna(observed.mean())
        auc = roc_auc_score(truth == "yes", total)
        above.append(auc - disclosure.exact_auc(rows, truth == "yes"))
    assert np.mean(above) < MARGIN


def standard_errors_from_chance(kind, seeds, **settings):
    ways = disclosure.subtraction(kind, range(seeds), effort="quick", **settings)
    return (ways["right"] - 0.5) * 2 * np.sqrt(ways["tries"])


@pytest.mark.parametrize("kind", disclosure.LONE_PEOPLE)
def test_subtracting_answers_does_no_better_than_chance(kind):
    seeds = 1 if kind.startswith("after") else 4  # for about as many lone people
    # Being wrong too often would tell as much. Chance passes 3.3 once in 1,000.
    assert standard_errors_from_chance(kind, seeds).abs().max() < 3.3


@pytest.mark.parametrize("kind", disclosure.LONE_PEOPLE)
def test_subtracting_exact_counts_does_better(kind):
    assert standard_errors_from_chance(kind, 1, min_group=1).max() > 3.3


def repeated(visits, seeds=3, **settings):
    runs = (disclosure.repeated_rows(visits, s, effort="quick", **settings) for s in range(seeds))
    return sum(runs) / seeds


@pytest.fixture(scope="module")
def one_row_each():
    """With room for chance: two standard errors of a difference between means of six AUCs."""
    return repeated(1) + 0.05


@pytest.mark.parametrize(
    "settings", [{"identifier": "who", "person": "who"}, {"identifier": "patient_id"}], ids=str
)
def test_twelve_rows_for_each_patient_tell_no_more_than_one(one_row_each, settings):
    assert (repeated(12, **settings) < one_row_each).all()


def test_twelve_rows_counted_exactly_do_tell_more(one_row_each):
    assert (repeated(12, seeds=1, min_group=1) > one_row_each).all()


def test_min_group_counts_people_and_not_their_rows():
    patients = disclosure.survey(300, 4).assign(
        who=[f"P{number}" for number in range(300)],
        illness=["Huntington's"] * 5 + ["flu", "cold"] * 147 + ["flu"],
        clinic=["small"] * 5 + ["large"] * 195 + ["medium"] * 100,
    )
    rows = patients.loc[patients.index.repeat(12)].reset_index(drop=True)
    columns = {"clinic": {"order": ["small", "medium", "large"]}}
    said = disclosure.toss(len(rows), 0)
    ex = prospex.explain(said, rows, person="who", columns=columns, effort="quick")
    assert "Huntington's" not in ex.query().marginals["illness"]
    answer = ex.query({"clinic": "small"})
    assert answer.rows is None and not answer.counted
    assert "too few cases match to be counted" in repr(answer)


def test_the_saved_file_does_not_grow_with_the_rows(tmp_path):
    def growth(**settings):
        sizes = []
        for count in (4000, 40_000):
            rows, said = disclosure.survey(count, 8), disclosure.toss(count, 0)
            ex = prospex.explain(said, rows, disclosure.toss(count, 1), effort="quick", **settings)
            ex.save(tmp_path / "file")
            sizes.append((tmp_path / "file").stat().st_size)
        return sizes[1] - sizes[0]

    # A longer table earns more totals. But a row's states alone take 14 bits.
    assert growth() < 36_000 < growth(min_group=1)


def test_rows_are_kept_only_for_public_data():
    rows = loans.applicants(300)[0]

    def keeps(**settings):
        return prospex.explain(loans.rule, rows, effort="quick", **settings).keeps_rows

    assert (keeps(), keeps(min_group=1), keeps(min_group=1, keep_rows=False)) == (
        False,
        True,
        False,
    )
    with pytest.raises(ProspexError, match="min_group"):
        keeps(keep_rows=True)


@pytest.fixture(scope="module")
def wards():
    table, columns, _ = disclosure.LONE_PEOPLE["after one click"](np.random.default_rng(0))
    return table.replace({name: {0: "no", 1: "yes"} for name in table.columns[2:]}), columns


def explain_wards(table, columns, **settings):
    shown = table[["ward", "age", "secret0"]]
    return prospex.explain(
        table["flagged"], shown, table["ill"], columns=columns, effort="quick", **settings
    )


def test_asking_for_the_same_group_another_way_gains_nothing(wards):
    ex = explain_wards(*wards)
    for ward in range(10):
        one = ex.query({"ward": ward, "secret0": "yes"})
        other = ex.query({"secret0": Not("no"), "age": [50, 99], "ward": ward})
        assert one.to_dict() | {"evidence": None} == other.to_dict() | {"evidence": None}


@pytest.mark.parametrize("learner", ["tuned", "expert"])
def test_lone_people_are_not_learnt_by_heart(wards, learner):
    edges = [("ward", prospex.OUTCOME), ("age", prospex.OUTCOME)] * (learner == "expert")
    ex, people = explain_wards(*wards, learner=learner, edges=edges), wards[0].query("age == 99")
    answers = [ex.query({"ward": ward, "age": 99}) for ward in people.ward]
    assert np.mean([a.truth[ill] for a, ill in zip(answers, people.ill, strict=True)]) < 0.55
    assert all(answer.rows is None and not answer.counted for answer in answers)


def test_no_group_under_the_limit_is_ever_counted(loan_explainer):
    states = loan_explainer.states(loans.applicants(2500)[0])
    for columns in (["Age", "Home", "Debt"], ["Income", "Region", "Record"], ["Income", "Debt"]):
        for values, count in states.value_counts(columns).items():
            answer = loan_explainer.query(dict(zip(columns, values, strict=True)))
            assert count >= 11 or not answer.counted
            assert answer.rows is None or answer.rows >= 11


def test_public_data_has_exact_counts_and_may_list_its_cases():
    rows = loans.applicants(300)[0].assign(Who=[f"case {number}" for number in range(300)])
    with pytest.raises(ProspexError, match="min_group = 1"):
        prospex.explain(loans.rule, rows, cases="Who")
    explainer = prospex.explain(loans.rule, rows, cases="Who", min_group=1, effort="quick")
    answer = explainer.query({"Home": "parents", "Record": "bad"})
    expected = sorted(rows.query("Home == 'parents' and Record == 'bad'").Who)
    assert (answer.cases, answer.rows) == (expected, len(expected))


def test_a_state_with_one_row_reads_like_one_with_none():
    rows = loans.applicants(300)[0].assign(Test=["once", *["common", "usual"] * 149, "usual"])
    order = {"Test": {"order": ["common", "usual", "once", "never"]}}
    ex = prospex.explain(loans.rule, rows, columns=order, effort="quick")
    once, never = (" ".join(ex.query({"Test": state}).warnings) for state in ("once", "never"))
    assert once.replace("once", "never") == never and "few or no cases" in never
    assert ex.features["Test"].rare == (2, 3)


def test_a_rare_true_class_is_not_saved():
    rows, truth = loans.applicants(300)
    truth[7] = "Huntington's"
    ex = prospex.explain(loans.rule(rows), rows, truth, effort="quick")
    assert "Hunt" not in ex.about.model_dump_json()
    assert list(ex.query().truth.index) == ["bad", "good", "other (rare values)"]


def test_a_calibration_band_is_never_a_few_people_asked_many_times():
    ex = prospex.explain(loans.model(), loans.applicants(60)[0], effort="quick")  # 12 are held out
    public = prospex.explain(loans.model(), loans.applicants(60)[0], effort="quick", min_group=1)
    assert len(ex.calibration) < len(public.calibration)


def test_knowing_a_persons_score_too_tells_little_more():
    def above(seeds, **settings):
        aucs = sum(
            disclosure.known_scores(disclosure.survey(2000, 19, s), s, effort="quick", **settings)
            for s in range(seeds)
        )
        return (aucs["answers"] - aucs["one-click totals"]) / seeds

    assert above(2).max() < MARGIN + ALLOWANCE < above(1, min_group=1)["spread"]


@pytest.mark.parametrize("whose", ["outcome", "truth"])
def test_a_class_of_one_person_does_not_spell_out_their_states(whose):
    rows, one = disclosure.survey(600, 8), np.where(np.arange(600) == 7, "yes", "no")
    others = disclosure.toss(600, 0)
    ex = prospex.explain(
        *((one, rows, others) if whose == "outcome" else (others, rows, one)), effort="quick"
    )
    for name, feature in ex.features.items():
        shares = [getattr(ex.query({name: state}), whose)["yes"] for state in feature.states]
        assert shares == pytest.approx([1 / 600] * len(shares))


def test_the_audit_counts_overlaps_as_numpy_does():
    groups = np.random.default_rng(0).integers(2**64, size=(9, 37), dtype=np.uint64)
    groups[0] = 2**64 - 1
    for own in groups:
        _count_overlaps(groups, own, overlaps := np.empty(8))
        assert overlaps.tolist() == np.bitwise_count(groups[:8] & own).sum(axis=1).tolist()
