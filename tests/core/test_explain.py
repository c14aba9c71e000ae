import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression

import prospex
from prospex import OUTCOME, Not, ProspexError
from prospex.spec import Spec
from tests import loans

ROWS, TRUTH = loans.applicants(1200)


def quick(model=loans.rule, rows=ROWS, truth=None, **settings):
    return prospex.explain(model, rows, truth, **{"effort": "quick", **settings})


def test_answers_follow_the_model_on_the_matching_rows(loan_explainer):
    rows, truth = loans.applicants(2500)
    group = (rows.Home == "rent") & rows.Age.between(30, 44)
    answer = loan_explainer.query({"Home": "rent", "Age": "30 to 44"})
    assert list(answer.outcome.index) == ["bad", "good"]
    flagged, states = pd.Series(loans.model().predict(rows) == "bad"), loan_explainer.states(rows)
    assert answer.interval.low["bad"] < flagged[group].mean() < answer.interval.high["bad"]
    shares = flagged.groupby([states.Home, states.Age]).mean()
    said = [loan_explainer.query({"Home": h, "Age": a}).outcome["bad"] for h, a in shares.index]
    assert (shares - said).abs().mean() < 0.03
    assert answer.truth["bad"] == pytest.approx((truth[group] == "bad").mean(), abs=0.03)
    assert answer.rows == pytest.approx(group.sum(), abs=2)
    assert list(answer.marginals) == list(rows.columns)
    assert answer.marginals["Home"].to_dict() == {"own": 0, "parents": 0, "rent": 1}
    bad_record = (rows.Record[group] == "bad").mean()
    assert answer.marginals["Record"]["bad"] == pytest.approx(bad_record, abs=0.03)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"Age": [34]}, {"Age": "30 to 44"}),
        ({"Age": 44.5}, {"Age": "44.5"}),
        ({"Age": np.int64(29)}, {"Age": 29.0}),
        ({"Home": Not("rent")}, {"Home": ["own", "parents"]}),
        ({"Home": Not(["own", "parents"])}, {"Home": "RENT"}),
        ({"Income": None}, {"Income": "missing"}),
        ({"Income": [np.nan, pd.NA]}, {"Income": "missing"}),
        ({"Home": "rent", "Age": 50}, pd.Series({"Age": 50, "Home": "rent"})),
    ],
)
def test_forms_of_the_same_evidence_give_the_same_answer(loan_explainer, one, other):
    answers = [loan_explainer.query(evidence).outcome for evidence in (one, other)]
    pd.testing.assert_series_equal(*answers)
    assert not answers[0].equals(loan_explainer.query({}).outcome)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"Home": "boat"}, "'Home' has no value 'boat'.*'own', 'parents', 'rent'"),
        ({"Hme": "rent"}, "no feature 'Hme'. Did you mean 'Home'"),
        ({"Age": "old"}, "'Age' has no value 'old'.*number"),
        ({"Age": None}, "'Age' has no value None"),
        ({"Home": []}, "no value"),
        ({"Record": Not("bad", "clean")}, "no value"),
        ("rent", "maps columns"),
        (pd.DataFrame({"Age": [34]}), "not a table"),
    ],
)
def test_mistaken_evidence_is_named(loan_explainer, evidence, message):
    with pytest.raises(ProspexError, match=message):
        loan_explainer.query(evidence)


def test_states_never_raises_and_gives_labels_that_can_be_clicked(loan_explainer):
    odd = pd.DataFrame(dict.fromkeys(ROWS, ("boat", None, np.inf, -5, [1])), index=list("abcde"))
    states = loan_explainer.states(odd)
    assert list(states.index) == list("abcde")
    assert states["Age"]["d"] == "under 30"
    for _, row in states.iterrows():
        assert loan_explainer.query(row.to_dict()).outcome.sum() == pytest.approx(1)


def test_multiclass_keeps_the_models_order_and_a_class_never_predicted():
    def grade(rows):
        return pd.Categorical(np.where(rows.Age < 40, "low", "mid"), ["low", "mid", "high"])

    outcome = quick(grade, columns={"Age": {"bins": [40]}}).query({"Age": 20}).outcome
    assert list(outcome.index) == ["low", "mid", "high"]
    np.testing.assert_allclose(outcome, [1, 0, 0], atol=0.01)


def test_a_regression_value_on_an_edge_goes_up():
    explainer = quick(lambda rows: rows.Age * 1.0, outcome_bins=[30, 60])
    outcome = explainer.query({}).outcome
    assert list(outcome.index) == ["under 30", "30 to 60", "60 or more"]
    counted = np.bincount(np.digitize(ROWS.Age, [30, 60])) / len(ROWS)
    np.testing.assert_allclose(outcome, counted, atol=0.004)


def test_a_regressor_gets_about_its_fifths():
    model = loans.pipeline(LinearRegression()).fit(ROWS, ROWS.Age * 100 + ROWS.Debt * 50)
    np.testing.assert_allclose(quick(model).query({}).outcome, [0.2] * 5, atol=0.05)


@pytest.mark.parametrize("form", [np.asarray, list, pd.Series, lambda p: pd.get_dummies(p) * 1.0])
def test_recorded_predictions(form):
    explainer = quick(form(loans.rule(ROWS)))
    assert explainer.query({"Home": "rent", "Age": 25}).outcome["bad"] > 0.93
    assert explainer.query({"Home": "own"}).outcome["bad"] < 0.02


def test_arrays_and_a_callable_that_takes_only_arrays():
    numbers = ROWS[["Age", "Debt"]]
    model = LogisticRegression().fit(numbers.to_numpy(), numbers.Age > 50)
    assert quick(model, numbers.to_numpy()).query({"0": 70}).outcome["True"] > 0.95
    assert quick(lambda x: x[:, 0] > 50, numbers).query({"Age": 70}).outcome["True"] > 0.95


def test_a_model_gets_its_own_dtypes_and_order_in_made_up_rows_too():
    rows = ROWS.astype(
        {"Home": "category", "Record": "category", "Region": "category", "Age": "int16"}
    )
    model, seen = HistGradientBoostingClassifier(max_iter=5).fit(rows, TRUTH), []
    predict = model.predict_proba
    model.predict_proba = lambda sent: seen.append(sent.dtypes) or predict(sent)
    quick(model, rows[rows.columns[::-1]])
    assert len(seen) > 2
    assert all(dtypes.equals(rows.dtypes) for dtypes in seen)


def test_a_model_is_sent_only_its_inputs_and_never_the_truth_or_an_identifier():
    rows, seen = ROWS.assign(patient_id=range(len(ROWS)), Status=TRUTH), set()

    def spy(sent):
        seen.update(sent.columns)
        return loans.rule(sent)

    quick(spy, rows, rows["Status"])
    assert seen == set(ROWS.columns)
    seen.clear()
    explainer = quick(spy, rows, rows["Status"], model_inputs=["Home", "Age"])
    assert seen == {"Home", "Age"}
    assert list(explainer.features) == list(ROWS.columns)


def test_features_limit_the_board_and_not_the_model():
    explainer = quick(features=["Home", "Debt"])
    assert list(explainer.features) == ["Home", "Debt"]
    expected = (ROWS.Age[ROWS.Home == "rent"] < 45).mean()
    assert explainer.query({"Home": "rent"}).outcome["bad"] == pytest.approx(expected, abs=0.03)


def test_top_features_are_those_the_model_uses():
    assert set(quick(top_features=2).features) == {"Home", "Age"}
    assert set(quick(loans.rule(ROWS), top_features=2).features) == {"Home", "Age"}


def test_the_four_limits_combine():
    explainer = quick(
        features=["Home", "Age", "Debt", "Region"],
        top_features=3,
        edges=[("Region", OUTCOME)],
        max_parents=2,
    )
    assert set(explainer.features) == {"Home", "Age", "Region"}
    assert ("Region", OUTCOME) in explainer.network.arcs
    assert max(map(len, explainer.network.parents.values())) <= 2


def test_required_arcs_are_exempt_from_the_default_limit_on_parents():
    edges = [(name, OUTCOME) for name in ("Age", "Home", "Record", "Region")]
    assert set(edges) <= set(quick(edges=edges).network.arcs)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"max_parent": 2}, "max_parent: there is no such key. Did you mean 'max_parents'"),
        ({"columns": {"Age": {"lable": "x"}}}, "columns.Age.lable.*Did you mean 'label'"),
        ({"columns": {"Age": {"bins": [3, 2]}}}, "must rise"),
        ({"features": ["Aeg"]}, "features: There is no column 'Aeg'"),
        ({"learner": "magic"}, "no learner 'magic'.*'hill-climb'"),
        ({"edges": [("Age", "Hom")]}, "edges.*'Hom'"),
        ({"edges": [("Age", "Home"), ("Home", "Age")]}, "cycle: Age -> Home -> Age"),
        ({"edges": [("Age", "Debt"), ("Home", "Debt")], "max_parents": 1}, "'Debt' 2 parents"),
        ({"edges": [("Age", "Debt")], "features": ["Age"]}, "'Debt', which is not on the board"),
        ({"edges": [("Age", "Debt")], "learner": "expert"}, "none of them has the outcome"),
        ({"model": LogisticRegression()}, "not fitted"),
        ({"model": 3}, "No adapter takes"),
        ({"model": lambda rows: rows["nope"]}, "failed: KeyError: 'nope'"),
        ({"model": lambda rows: [1, 2]}, r"shape \(2,\) for 1,200 rows"),
        ({"model": lambda rows: rows.Income}, "no finite prediction"),
        ({"model": lambda rows: rows[["Age", "Debt"]]}, "not class probabilities"),
        ({"model": loans.model(), "rows": ROWS.drop(columns="Age")}, "takes 'Age'"),
        ({"model": loans.rule(ROWS)[:5]}, "has 5 rows"),
        ({"truth": TRUTH.sample(frac=1, random_state=0)}, "another index"),
        ({"truth": TRUTH.str.upper()}, "which the model lacks"),
        ({"model": loans.model(), "truth": TRUTH.mask(ROWS.Age > 70, "late")}, "'late'"),
        ({"rows": ROWS[:5]}, "5 rows"),
        ({"rows": "table.csv"}, "DataFrame"),
        ({"rows": pd.concat([ROWS, ROWS.Age + 1], axis=1)}, "share the name 'Age'"),
    ],
)
def test_a_mistake_names_its_cause(arguments, message):
    with pytest.raises(ProspexError, match=message):
        quick(**arguments)


def test_predictions_that_come_back_in_another_order_go_to_their_own_rows():
    rows = loans.applicants(600)[0]

    def in_segments(given):
        parts = given.groupby(given["Home"] == "rent")
        return pd.concat(pd.Series("bad" if rents else "good", part.index) for rents, part in parts)

    def by_own_key(given):
        return (given.set_index("Key")["Home"] == "rent").map({True: "bad", False: "good"})

    for model in (in_segments, by_own_key):
        ex = prospex.explain(
            model, rows.assign(Key=range(600)), model_inputs=["Home", "Key"], effort="quick"
        )
        assert ex.query({"Home": "rent"}).outcome["bad"] > 0.98


@pytest.mark.parametrize("form", [np.asarray, list, lambda y: y.map({"bad": "bad", "good": "ok"})])
def test_the_truth_is_found_in_the_table_in_whatever_form_it_is_given(form):
    rows, truth = loans.applicants(300)
    given = form(truth)

    def model(sent):
        assert "Status" not in sent
        return np.where(sent["Home"] == "rent", *sorted(set(given)))

    ex = prospex.explain(model, rows.assign(Status=truth), given, effort="quick")
    assert ex.about.set_aside == {"Status": "it is the truth"}


def test_a_truth_known_for_few_of_a_group_is_called_rough():
    rows, truth = loans.applicants(900)
    known = (rows["Home"] != "rent") | (rows.index < 15)
    ex = prospex.explain(loans.rule, rows, truth.where(known), effort="quick")
    assert "truth is known for only some" in ex.query({"Home": "rent"}).warnings[0]
    assert not ex.query({"Home": "own"}).warnings


def test_keys_that_only_a_spec_file_can_use_are_refused():
    with pytest.raises(ProspexError, match=r"models\.m\.train.*build\(\)"):
        prospex.explain(loans.rule, loans.applicants(50)[0], models={"m": {"train": "linear"}})


def test_a_stock_model_learns_half_star_ratings_as_numbers():
    rows = loans.applicants(300)[0]
    spec = Spec(data={"truth": "Stars"}, models={"m": {"train": "linear"}}, effort="quick")
    ex = prospex.build(spec, rows.assign(Stars=rows["Age"] // 10 / 2))
    assert ex.query().expected == pytest.approx(2.15, abs=0.2)


def test_class_numbers_are_named_by_a_keyword():
    rows, truth = loans.applicants(300)
    said = (truth == "bad").to_numpy(int)
    ex = prospex.explain(said, rows, truth, classes=["good", "bad"], effort="quick")
    assert ex.query().outcome["bad"] == pytest.approx(said.mean(), abs=0.02)


def test_a_build_refuses_what_is_not_a_task_or_a_progress_function():
    with pytest.raises(ProspexError, match="takes one task, not a dict"):
        prospex.build({"": Spec()})
    with pytest.raises(ProspexError, match="progress: give a function"):
        prospex.explain(loans.rule, loans.applicants(50)[0], progress=True)
