"""People and sampling weights, from the caller's table to the census."""

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import ProspexError
from prospex._build.check.specs import check
from prospex._build.ingest.dataset import Dataset
from prospex._build.ingest.person import find_person
from prospex._build.predict.proxy_model import _folds_by_person
from prospex.apps.cli import main
from prospex.apps.server.catalog import _at_least
from prospex.spec import Spec, read_spec
from tests.core.stages import census_frame, explained


def visits(people=300):
    """One to eight rows for each patient, in no order."""
    rng = np.random.default_rng(0)
    who = rng.permutation(np.repeat(np.arange(people), rng.integers(1, 9, people)))
    return pd.DataFrame(
        {
            "patient_id": who,
            "age": rng.integers(20, 90, people)[who],
            "ward": rng.choice(list("abc"), len(who)),
            "w": rng.uniform(0.5, 4, len(who)),
        }
    )


def old(rows):
    return rows["age"] > 60


def codes_of(exclusions):
    return {name: why.code for name, why in exclusions.items()}


def test_the_census_has_every_row_and_the_table_one_for_each_person():
    rows, sent = visits(), []
    run = explained(lambda x: sent.append(x) or old(x), rows, old(rows), weights="w")
    board, table, census = run.board, run.ingested.table, census_frame(run.board)
    assert run.notices["person_guessed"] == {"column": "patient_id"}
    assert list(board.index.features) == list(sent[0]) == ["age", "ward"]
    assert run.predicted.models["model"].box.rows_sent == sum(map(len, sent))
    assert board.census.columns.dtype == np.uint8
    assert board.census.columns.flags.c_contiguous
    assert census["who"].is_monotonic_increasing
    same = rows.iloc[run.ingested.counted.places].reset_index(drop=True)
    assert len(same) == len(rows)
    assert (pd.factorize(same["patient_id"])[0] == census["who"]).all()
    assert (same["ward"] == census["ward"]).all()
    assert (census["target1"] == old(same)).all()
    assert (census["target0"] == old(same)).all()
    assert np.allclose(census["w"], same["w"] / same["w"].mean())

    drawn = rows["patient_id"].iloc[run.ingested.places]
    assert sorted(drawn) == list(range(300))
    totals = rows.groupby("patient_id")["w"].sum()[drawn]
    assert np.allclose(table.weights, totals / totals.mean())
    pool = run.predicted.pool
    assert (board.held_out == same["patient_id"].isin(drawn[: pool.held_out])).all()
    anchors = table.weights[pool.source_rows[:, -1]]
    assert np.allclose(board.pool_weights, anchors / anchors.mean())


def test_public_data_keeps_all_rows_and_holds_out_whole_people():
    rows = visits().assign(label=lambda x: "row " + x.index.astype(str))
    run = explained(old(rows), rows, min_group=1, person="patient_id", cases="label")
    ids, held = rows["patient_id"].iloc[run.ingested.places], run.predicted.pool.held_out
    assert len(ids) == len(rows)
    assert not set(ids[:held]) & set(ids[held:])
    assert run.board.held_out.sum() == held == pytest.approx(len(rows) / 5, abs=8)
    wards = rows.set_index("label")["ward"][run.board.case_names]
    assert list(wards) == list(census_frame(run.board)["ward"])
    assert (run.board.codes == run.board.true_codes).all()
    assert "person_guessed" not in run.notices
    folds = pd.Series(_folds_by_person(old(rows).to_numpy(int), rows["patient_id"].to_numpy()))
    assert folds.nunique() == 3
    assert (folds.groupby(rows["patient_id"]).nunique() == 1).all()


@pytest.mark.parametrize(
    ("columns", "person"),
    [
        ({"patient_id": 200}, "patient_id"),
        ({"id": 200}, "id"),
        ({"patient_id": 3000}, None),
        ({"patient_id": 15}, None),
        ({"first_name": 200, "surname": 200}, None),
        ({"hospital_id": 40, "score": 200}, None),
        ({"hospital_id": 40, "visit_id": 1500, "patient_id": 500}, "patient_id"),
        ({"person_id": 1000, "household_id": 400}, "household_id"),
    ],
)
def test_which_identifier_is_the_person(columns, person):
    frame = pd.DataFrame({name: np.arange(3000) % count for name, count in columns.items()})
    assert find_person(frame, Spec()) == person
    assert find_person(frame, Spec(person=False)) is None


def test_an_ignored_id_is_the_person_and_a_missing_id_is_a_person_of_its_own():
    rows = visits()
    rows["ref"] = ("P-" + (10_000 + rows.pop("patient_id")).astype(str)).mask(rows.index < 30)
    rows.loc[30:39, "ref"] = " "
    census = explained(old(rows), rows, data={"ignore": ["ref"]}).board.census
    assert census.persons[-1] + 1 == rows["ref"][40:].nunique() + 40


def test_min_group_goes_by_people():
    rows = visits()
    few = rows["patient_id"] < 8
    assert few.sum() > 22
    rows = rows.assign(
        ward=rows["ward"].mask(few, "z"), unit=rows["ward"].mask(few, "z"), flag=few.astype(int)
    )
    said, declared = old(rows).map({True: "hi", False: "lo"}), {"unit": {"order": list("abcz")}}
    by_person, by_row = (
        explained(said, rows, said.mask(few, "odd"), columns=declared, person=person)
        for person in ("patient_id", False)
    )
    assert by_person.board.index.features["ward"].states == ("a", "b", "c", "other")
    assert by_person.board.index.features["unit"].rare == (3,)
    assert "flag" not in by_person.board.index.features
    assert "odd" not in by_person.predicted.outcome.states
    assert by_row.board.index.features["ward"].states == ("a", "b", "c", "z")
    assert by_row.board.index.features["flag"].states == ("no", "yes")
    assert "odd" in by_row.predicted.outcome.states
    with pytest.raises(ProspexError, match="has 20 people, going by 'patient_id'"):
        explained(old, visits(20), person="patient_id")


def test_models_are_trained_on_other_people():
    rows = visits().assign(truth=old)
    spec = Spec(data={"truth": "truth"}, models={"m": {"train": "linear"}}, weights="w")
    data = Dataset(spec, rows)
    assert 100 < data.person.nunique() < 200
    assert rows["patient_id"].isin(data.person).sum() == len(data.features) == len(data.weights)
    assert list(data.source_of("m").feature_names_in_) == ["age", "ward"]


@pytest.mark.parametrize("kind", ["linear", "boosted"])
@pytest.mark.parametrize("scale", [1, 100.5])
def test_a_stock_model_learns_from_the_weights(kind, scale):
    rng = np.random.default_rng(1)
    is_ill = rng.random(1000) < 0.5  # oversampled: by weight, one in ten is ill
    truth = is_ill * scale + (scale > 1) * rng.random(1000)
    rows = pd.DataFrame({"x": rng.integers(2, size=1000), "y": truth, "w": 9 - 8 * is_ill})
    data = Dataset(Spec(data={"truth": "y"}, models={"m": {"train": kind}}, weights="w"), rows)
    model = data.source_of("m")
    said = model.predict(rows) / scale if scale > 1 else model.predict_proba(rows)[:, 1]
    assert said.mean() == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("count", [0, 1, 10])
def test_a_small_state_teaches_the_networks_nothing(count):
    rows = visits().drop(columns="patient_id")[:1000]
    rows["ward"] = rows["ward"].mask(rows.index < count, "z")
    run = explained(old(rows), rows, columns={"ward": {"order": list("abcz")}})
    board, ward = run.board, run.board.index.number["ward"]
    assert (board.census.columns[ward] == 3).sum() == count
    assert (board.true_codes[:, ward] == 3).sum() == count
    assert (board.codes != board.true_codes).sum() == count
    given = board.pool_codes[:, ward] == 3
    assert given.sum() == round(len(given) * 5.5 / 1000)
    lenders = run.predicted.pool.source_rows[given, board.columns[ward]]
    assert (board.true_codes[lenders, ward] == 3).mean() < 0.1


@pytest.mark.parametrize("bad", [-1, np.inf, np.nan, "heavy"])
def test_a_bad_weight_is_refused_by_row(bad):
    rows = visits().astype({"w": object})
    rows.loc[7, "w"] = bad
    with pytest.raises(ProspexError, match=r"weights: 'w' has .* in row 8 \(index 7\)"):
        explained(old, rows, weights="w")


def test_rows_of_weight_zero_are_left_out():
    rows = visits()
    rows.loc[rows["ward"] == "c", "w"] = 0
    run = explained(old(rows).astype(float).mask(rows["w"] == 0), rows, weights="w")
    assert run.board.index.features["ward"].states == ("a", "b")
    assert len(run.board.census) == (rows["w"] > 0).sum()
    assert "sampled" not in run.notices
    with pytest.raises(ProspexError, match="0 rows have a weight above 0"):
        explained(old, rows.assign(w=0), weights="w")


def test_weights_move_the_outcomes_edges_and_the_proxy_model():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"noise": rng.random(3000)})
    cost = pd.Series(rng.uniform(0, 100, 3000))
    run = explained(cost, rows.assign(w=np.where(cost > 50, 9, 1)), weights="w")
    census = census_frame(run.board)
    shares = census.groupby("target1")["w"].sum() / len(census)
    assert np.allclose(shares, 0.2, atol=0.07)
    made_up = run.predicted.targets[1].shares[run.predicted.pool.real < 0]
    assert np.allclose(made_up.mean(axis=0), shares, atol=0.03)


@pytest.mark.parametrize(
    ("name", "median", "spread", "is_card"),
    [
        *((name, 80, 0.2, False) for name in ["fnlwgt", "WTMEC2YR", "perwt", "pweight", "wgt"]),
        *((name, 80, 0.2, False) for name in ["SurveyWeight", "household_weight", "final_wt"]),
        ("weight", 1, 0.3, False),
        ("wt", 20_000, 0.9, False),
        ("weight", 75, 0.25, True),
        ("weight", 3000, 0.3, True),
        ("wt", 3.2, 0.3, True),
        *((name, 3300, 0.2, True) for name in ["birth_wt", "curb_weight", "body_weight", "bwt"]),
    ],
)
def test_a_column_like_a_weight_is_pointed_out(name, median, spread, is_card):
    rows, sent = visits()[["age"]], set()
    rows[name] = median * np.random.default_rng(0).lognormal(0, spread, len(rows))
    run = explained(lambda x: sent.update(x) or old(x), rows)
    assert name in sent
    assert (name in run.board.index.features) == is_card == ("weights_unused" not in run.notices)
    assert name in explained(old, rows, columns={name: {"kind": "number"}}).board.index.features


def test_a_model_gets_the_person_and_weights_only_if_given_them():
    sent, inputs = set(), ["age", "w", "patient_id"]
    settings = {"person": "patient_id", "weights": "w", "model_inputs": inputs}
    run = explained(lambda x: sent.update(x) or old(x), visits(), **settings)
    assert sent == set(inputs)
    assert codes_of(run.board.exclusions) == {"patient_id": "person", "w": "weights"}


def test_protected_columns_are_on_the_board():
    run = explained(old, visits(), protected=["ward"], top_features=1)
    assert list(run.board.index.features) == ["ward"]
    with pytest.raises(ProspexError, match="protected names 'ward', which is not on the board"):
        explained(old, visits(), protected=["ward"], features=["age"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"keep_rows": True}, "set min_group = 1"),
        ({"person": True}, "person: give a column's name, or false"),
        ({"person": "patient"}, "person: .*patient_id"),
        ({"weights": "ww"}, "weights: .*'ww'"),
        ({"protected": ["sex"]}, "protected: .*'sex'"),
        ({"person": "w", "weights": "w"}, "different columns"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ProspexError, match=message):
        prospex.explain(old, visits(), **settings)


def test_a_site_that_raises_min_group_turns_rows_off():
    assert not Spec(min_group=1, keep_rows=False).keeps_rows
    assert not _at_least(5, Spec(min_group=1, keep_rows=True)).keeps_rows


def test_the_command_line_and_check_know_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    visits().assign(said=old).to_csv("visits.csv", index=False)
    table = ["--data", "visits.csv", "--prediction", "said", "--weights", "w"]
    assert not main(["build", *table, "--person", "false", "--effort", "quick", "-o", "out"])
    printed = capsys.readouterr().out
    assert "holds the sampling weights" in printed
    assert "repeats" not in printed
    assert not main(["new-domain", "visits", *table])
    path = tmp_path / "visits/src/prospex_visits/spec.toml"
    assert (read_spec(path)[""].person, read_spec(path)[""].weights) == ("patient_id", "w")
    keys = 'person = "who"\nweights = "ward"\nmodels.m.column = "said"\ndata.path = "visits.csv"'
    (tmp_path / "spec.toml").write_text(keys)
    assert [fault.split(":")[0] for fault in check("spec.toml")[""].faults] == ["person", "weights"]
