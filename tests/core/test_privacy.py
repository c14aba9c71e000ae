import zipfile

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import Not, ProspexError
from tests import loans

PEOPLE = 60


def wards():
    """Each ward has one person of age 99, so two queries can differ by that person alone."""
    rng = np.random.default_rng(0)
    ward = np.repeat(np.arange(PEOPLE), 40)
    return pd.DataFrame(
        {
            "ward": ward,
            "age": np.where(np.arange(len(ward)) % 40 == 0, 99, 50),
            "secret": rng.choice(["a", "b"], len(ward)),
            "ill": rng.choice(["no", "yes"], len(ward)),
            "flagged": rng.choice(["no", "yes"], len(ward)),
        }
    )


def explain_wards(**settings):
    table = wards()
    columns = {"ward": {"order": list(range(PEOPLE))}}
    return prospex.explain(
        table["flagged"], table, table["ill"], columns=columns, effort="quick", **settings
    )


@pytest.fixture(scope="module")
def private():
    return explain_wards()


def attack(explainer, column):
    """The share of lone people whose value is found by subtracting two answers."""
    right = []
    for person in wards().query("age == 99").itertuples():
        counts = []
        for evidence in ({"ward": person.ward}, {"ward": person.ward, "age": Not(99)}):
            answer = explainer.query(evidence)
            shares = {"flagged": answer.outcome, "ill": answer.truth}.get(column)
            shares = answer.marginals[column] if shares is None else shares
            weight = answer.rows + (15 if column == "secret" else 50)
            counts.append(shares * weight)
        right.append((counts[0] - counts[1]).idxmax() == getattr(person, column))
    return np.mean(right)


def test_subtracting_two_answers_does_not_reveal_one_person(private):
    public = explain_wards(min_group=1)
    columns = ("secret", "ill", "flagged")
    assert np.mean([attack(public, column) for column in columns]) > 0.85  # so the attack is real
    assert np.mean([attack(private, column) for column in columns]) < 0.7


def test_sizes_that_differ_by_one_row_rarely_differ_by_one(private):
    gaps = [
        private.query({"ward": ward}).rows - private.query({"ward": ward, "age": 50}).rows
        for ward in range(PEOPLE)
    ]
    assert np.mean(np.equal(gaps, 1)) < 0.35
    assert np.mean(gaps) == pytest.approx(1, abs=0.7)


def test_asking_for_the_same_rows_another_way_gains_nothing(private):
    for ward in range(10):
        one = private.query({"ward": ward, "secret": "a"})
        other = private.query({"secret": Not("b"), "age": [50, 99], "ward": ward})
        assert one.to_dict() | {"evidence": None} == other.to_dict() | {"evidence": None}


def test_a_small_group_is_answered_by_the_network_alone(private):
    evidence = {"ward": "3", "age": "99"}
    answer, network = private.query(evidence), private.network.marginals(evidence)
    assert answer.rows is None and "fewer than 11 cases" in repr(answer)
    np.testing.assert_allclose(answer.outcome, network[prospex.OUTCOME], atol=1e-12)
    np.testing.assert_allclose(answer.marginals["secret"], network["secret"], atol=1e-12)


@pytest.mark.parametrize("learner", ["tuned", "expert"])
def test_the_network_has_not_learnt_lone_people_by_heart(learner):
    edges = [("ward", prospex.OUTCOME), ("age", prospex.OUTCOME)] * (learner == "expert")
    explainer, people = explain_wards(learner=learner, edges=edges), wards().query("age == 99")
    said = [explainer.query({"ward": p.ward, "age": 99}).truth[p.ill] for p in people.itertuples()]
    assert np.mean(said) < 0.55


def test_no_group_under_the_limit_is_ever_counted(loan_explainer):
    states = loan_explainer.states(loans.applicants(2500)[0])
    for columns in (["Age", "Home", "Debt"], ["Income", "Region", "Record"]):
        for values, count in states.value_counts(columns).items():
            rows = loan_explainer.query(dict(zip(columns, values, strict=True))).rows
            assert (rows is None and count < 13) or (count >= 11 and abs(rows - count) <= 2)


def test_without_rows_the_file_holds_none(tmp_path):
    explain_wards(keep_rows=False).save(tmp_path / "file")
    with zipfile.ZipFile(tmp_path / "file") as archive:
        filled = {member.filename for member in archive.infolist() if member.file_size}
    assert filled == {"explainer.json", "0/tables", "1/tables"}
    answer = prospex.load(tmp_path / "file").query({"secret": "a"})
    assert answer.rows is None and not any("Hardly" in warning for warning in answer.warnings)
    assert 0.04 < answer.interval.diff(axis=1)["high"].iloc[0] < 0.06


def test_public_data_has_exact_counts_and_may_list_its_cases():
    rows = loans.applicants(300)[0].assign(Who=[f"case {number}" for number in range(300)])
    with pytest.raises(ProspexError, match="min_group = 1"):
        prospex.explain(loans.rule, rows, cases="Who")
    explainer = prospex.explain(loans.rule, rows, cases="Who", min_group=1, effort="quick")
    answer = explainer.query({"Home": "parents", "Record": "bad"})
    expected = sorted(rows.query("Home == 'parents' and Record == 'bad'").Who)
    assert (answer.cases, answer.rows) == (expected, len(expected))


def test_a_states_count_gets_the_same_noise_whatever_is_chosen_beside_it(private):
    def count(others):
        answer = private.query({"ward": [0, *others]})
        network = private.network.marginals({})["ward"][[0, *others]]
        sizes = sum(private.query({"ward": ward}).rows for ward in [0, *others])
        return answer.marginals["ward"]["0"] * (sizes + 15) - 15 * network[0] / network.sum()

    counts = [count(others) for others in ([1], [2], [1, 2], [3, 4, 5])]
    assert counts == pytest.approx([private.query({"ward": 0}).rows] * 4)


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
