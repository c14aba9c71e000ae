"""Kinds of input that break tools like this one."""

import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import OUTCOME, ProspexError
from tests.running import ROOT, run

N = 1500
AWKWARD = ["(1,000, 5,000]", "Côte d'Ivoire", "Asy/Patch", "<b>x</b>"]


def awkward_table():
    rng = np.random.default_rng(0)
    a = rng.integers(2, size=N)
    return pd.DataFrame(
        {
            "A": a,
            "B": a,
            "age": rng.integers(18, 90, N),
            "level": rng.choice(["low", "mid"], N),
            "constant": 1,
            "empty": np.nan,
            "noise": rng.normal(size=N),
            "text": rng.choice(AWKWARD, N),
            "zeros": np.where(rng.random(N) < 0.8, 0, rng.gamma(2, 50, N)),
            "ties": rng.choice([0.05, 0.05, 0.95], N),
            "close": 1 + rng.integers(40, size=N) * 1e-9,
            "infinite": np.where(
                rng.random(N) < 0.1, rng.choice([-np.inf, np.inf], N), rng.random(N)
            ),
            "gaps": pd.Series(
                rng.choice(np.array([np.nan, None, pd.NA, "missing", "x"], object), N)
            ),
            "day": pd.Timestamp("2015-01-01") + pd.to_timedelta(rng.integers(3000, size=N), "D"),
            "flag": pd.array(rng.choice([True, False, None], N), "boolean"),
            "patient_id": 7_000_000 + rng.permutation(N),
            "household": [f"HH{number:05}" for number in np.arange(N) // 15],
            "note": [
                f"Seen at home on visit {number % 50} and doing rather well" for number in range(N)
            ],
            "district": [f"d{number}" for number in rng.zipf(1.3, N) % 500],
            "code": rng.integers(40, size=N),
            "height": rng.normal(170, 10, N).round(3),
        }
    )


def model(rows):
    return np.where(rows["age"] + 25 * rows["A"] + rows["zeros"] / 10 > 70, "high", "low")


def build():
    order = {"level": {"order": ["low", "mid", "high"]}}
    return prospex.explain(model, awkward_table(), effort="quick", columns=order, person=False)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("hard") / "hard.prospex"
    build().save(path)
    return path


@pytest.fixture(scope="module")
def ex(saved):
    return prospex.load(saved)


def test_clicks_that_clash_are_named(ex):
    answer = ex.query({"A": 0, "B": 1, "level": "low"})
    assert answer.clashes == [("A", "B")]
    assert "very rare or absent" in answer.warnings[0]
    assert answer.rows is None
    assert answer.outcome.sum() == pytest.approx(1)
    assert not ex.query({"A": 1, "B": 1, "level": "low"}).warnings
    assert ex.query({"A": 0}).marginals["B"]["yes"] < 0.005


def test_a_declared_state_with_no_rows_stays_and_is_marked(ex):
    assert ex.features["level"].states == ("low", "mid", "high")
    assert ex.features["level"].rare == (2,)
    assert "no cases with Level “high”" in ex.query({"level": "high"}).warnings[0]


def test_a_number_goes_to_its_range_and_one_outside_the_data_is_flagged(ex):
    age = ex.features["age"]
    assert ex.query({"age": 2}).evidence == {"age": [age.states[0]]}
    assert "outside the data" in ex.query({"age": 2}).warnings[0]
    assert ex.query({"age": 29}).evidence == {"age": [age.states[np.digitize(29, age.edges)]]}
    assert not ex.query({"age": 29}).warnings


def test_columns_that_cannot_be_shown_are_set_aside_with_a_reason(ex):
    assert ex.about.set_aside == {
        "constant": "it has the same value in every row",
        "empty": "it is empty",
        "patient_id": "it identifies rows or people",
        "household": "it identifies rows or people",
        "note": "it is free text",
    }


def test_noise_stays_on_the_board_and_moves_little(ex):
    moved = ex.preview({}).loc["noise", "high"] - ex.query({}).outcome["high"]
    assert moved.abs().max() < 0.08


def test_awkward_labels_survive_saving(ex):
    assert set(ex.features["text"].states) == set(AWKWARD)
    assert all(ex.query({"text": label}).rows > 300 for label in AWKWARD)


def test_a_common_zero_is_a_state_of_its_own(ex):
    states = ex.states(awkward_table())["zeros"]
    assert ((states == "0") == (awkward_table()["zeros"] == 0)).all()
    assert states.nunique() > 2


def test_every_column_has_few_distinct_states_none_of_them_empty(ex):
    states = ex.states(awkward_table())
    for name, feature in ex.features.items():
        limit = 12 if feature.kind == "category" else 6
        assert len(feature.states) - (feature.missing is not None) <= limit
        assert (np.diff(feature.edges) > 0).all()
        assert set(states[name]) == set(feature.states) - {"high"}
    assert ex.features["ties"].states == ("0.05", "0.95")
    assert len(ex.features["close"].states) > 2


def test_every_kind_of_gap_is_one_state_apart_from_the_word(ex):
    table = awkward_table()
    states = ex.states(table)["gaps"]
    assert set(states[table["gaps"].isna()]) == {"missing (no value)"}
    assert set(states[table["gaps"].notna()]) == {"missing", "x"}
    assert ex.about.rows == N


def test_dates_are_ordered_ranges_and_flags_are_words(ex):
    days = ex.features["day"].states
    assert days[0].startswith("before") and days[-1].endswith("or later")
    assert ex.query({"day": "2015-01-02"}).evidence == {"day": [days[0]]}
    assert ex.query({"day": pd.Timestamp("2023-03-01")}).evidence == {"day": [days[-1]]}
    assert ex.features["flag"].states == ("no", "yes", "missing")
    assert ex.query({"flag": True}).evidence == {"flag": ["yes"]}


def test_the_file_holds_no_identifier_free_text_rare_level_or_extreme(saved):
    with zipfile.ZipFile(saved) as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode("latin-1")
    table = awkward_table()
    counts = table["district"].value_counts()
    secrets = [f'"{level}"' for level in counts.index[counts < 11]]
    secrets += ["HH000", "Seen at home", *map(str, table["patient_id"][:50])]
    secrets += [str(table["height"].min()), str(table["height"].max())]
    assert [secret for secret in secrets if secret in content] == []
    assert f'"{counts.index[0]}"' in content


def test_identical_columns_give_the_same_file_under_any_hash_seed(tmp_path):
    """The first build only fills a cache, as fresh machine code may round a digit differently."""
    script = "import sys; from tests.core.test_hard_inputs import build; build().save(sys.argv[1])"
    build()
    for seed in "17":
        env = {"PYTHONHASHSEED": seed}
        run(sys.executable, "-c", script, tmp_path / seed, env=env, cwd=ROOT)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "7").read_bytes()


@pytest.mark.parametrize("constant", ["same", 3.5])
def test_a_constant_prediction_is_explained(constant):
    ex = prospex.explain(
        lambda rows: [constant] * len(rows), awkward_table()[["age", "A"]], effort="quick"
    )
    assert ex.query({"age": 30}).outcome.to_dict() == {str(constant): 1}
    assert "for every row" in ex.about.notes[0]


@pytest.mark.parametrize("child", ["f", OUTCOME])
def test_too_many_large_parents_are_refused_by_name(child):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.integers(20, size=N) for name in "abcdef"})
    columns = {name: {"order": list(range(20))} for name in table}
    edges = [*((name, child) for name in "abcde")]
    with pytest.raises(ProspexError, match=f"too dense.*'{child}'"):
        prospex.explain(table["a"] > 9, table, edges=edges, columns=columns, effort="quick")
