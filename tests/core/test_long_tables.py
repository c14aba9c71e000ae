"""With recorded predictions, the census has every row of a table that is too long to learn from."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from prospex import ProspexError, build
from prospex._build.ingest import sampling
from prospex._publish import risk_scores
from prospex.plugin._tables import batches
from prospex.plugin._tables import sampling as file_sampling
from prospex.spec import Spec
from tests.core.stages import built, census_frame, explained

ROWS, SAMPLE = 30_000, 600


@pytest.fixture(autouse=True)
def _short_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_ROWS", SAMPLE)
    monkeypatch.setattr(file_sampling, "MAX_ROWS", SAMPLE)
    monkeypatch.setattr(batches, "_COALESCED_ROWS", 4_000)


@pytest.fixture(params=["frame", "csv", "parquet"])
def run(request, tmp_path):
    def stages(rows, **settings):
        data = {"truth": "truth"}
        if request.param != "frame":
            data["path"] = tmp_path / f"rows.{request.param}"
            more = {"row_group_size": 4_000} if request.param == "parquet" else {}
            getattr(rows, f"to_{request.param}")(data["path"], index=False, **more)
        spec = Spec(data=data, models={"m": {"column": "said"}}, **settings)
        return built(spec, None if "path" in data else rows)

    stages.from_file = request.param != "frame"
    return stages


def claims():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "town": rng.choice([f"town {n}" for n in range(20)], ROWS),
            "kind": rng.choice(["a", "b"], ROWS),
            "amount": rng.normal(50, 10, ROWS).round(2),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=ROWS), "D"),
            "said": (rng.random(ROWS) < 0.1).astype(int),
            "truth": (rng.random(ROWS) < 0.1).astype(int),
        }
    )


def outside_the_sample(stages, count):
    places, file = stages.ingested.places, stages.request.file
    return np.setdiff1d(np.arange(ROWS), file.places[places] if file else places)[-count:]


def test_the_census_is_the_whole_table(run):
    rows = claims()
    stages = run(rows)
    board, census = stages.board, census_frame(stages.board)
    assert (len(census), board.source_rows, len(board.codes)) == (ROWS, ROWS, SAMPLE)
    assert "sampled" not in stages.notices
    sample = stages.request.frame.iloc[stages.ingested.places]
    for n, (name, feature) in enumerate(board.index.features.items()):
        assert (board.census.columns[n] == feature.encode(rows[name])).all()
        assert (board.true_codes[:, n] == feature.encode(sample[name])).all()
    assert (census[["target1", "target0"]].to_numpy() == rows[["said", "truth"]].to_numpy()).all()
    assert board.census_labels[1].states.dtype == np.int8
    held = sample[: stages.predicted.pool.held_out]
    assert sorted(rows["amount"][board.held_out]) == sorted(held["amount"])
    largest = rows["town"].value_counts()[:11].index
    assert set(board.index.features["town"].states[:-1]) == set(largest)


def test_rows_outside_the_sample_get_their_states(run):
    rows = claims().assign(source="web", flag=0)
    unseen = outside_the_sample(run(rows), 90)
    flagged, usual, gaps = unseen[:30], unseen[30:60], unseen[60:]
    rows.loc[flagged, ["town", "kind", "source", "flag", "said"]] = ["isle", "c", "post", 1, 1]
    rows.loc[usual, "town"] = "hamlet"
    rows.loc[gaps, ["kind", "amount"]] = np.nan
    board = run(rows).board
    census, towns = census_frame(board), board.index.features["town"].states
    assert len(towns) == 12
    assert "hamlet" not in towns
    for name, state in {"town": "isle", "kind": "c", "source": "post", "flag": "yes"}.items():
        assert list(census.index[census[name] == state]) == list(flagged)
    for name in ("kind", "amount"):
        assert list(census.index[census[name] == "missing"]) == list(gaps)


def test_people_and_weights_are_those_of_all_rows(run):
    rng = np.random.default_rng(1)
    rows = claims().assign(client_id=rng.integers(3000, size=ROWS), w=rng.integers(4, size=ROWS))
    rows.loc[rows["client_id"] < 10, "kind"] = "few"
    rows["client_id"] = rows["client_id"].mask(rows.index >= ROWS - 5).astype("Int64")
    stages = run(rows, weights="w")
    census, kept = census_frame(stages.board), rows[rows["w"] > 0]
    assert stages.board.index.features["kind"].states == ("a", "b", "other")
    assert census["who"].is_monotonic_increasing
    who = kept["client_id"].fillna(-kept.index.to_series())
    expected = (kept["w"] / kept["w"].mean() * (1 + kept["said"])).groupby(who).sum()
    actual = (census["w"] * (1 + census["target1"])).groupby(census["who"]).sum()
    assert np.allclose(sorted(actual), sorted(expected))
    held = stages.request.person.iloc[stages.ingested.places[: stages.predicted.pool.held_out]]
    assert stages.board.held_out.sum() == who.isin(held.dropna()).sum() + held.isna().sum()


def test_a_bad_weight_outside_the_sample_is_refused_by_row(run):
    rows = claims().assign(w=1.5)
    (row,) = outside_the_sample(run(rows, weights="w"), 1)
    rows.loc[row, "w"] = -1
    with pytest.raises(ProspexError, match=f"'-1.0' in row {row + 1}"):
        run(rows, weights="w")


def test_a_class_that_only_rows_outside_the_sample_get(run):
    rows = claims()
    rows.loc[outside_the_sample(run(rows), 30), "said"] = 2
    stages = run(rows, classes=[0, 1, 2])
    assert (stages.board.census_labels[1].states == 2).sum() == 30
    stages = run(rows)
    assert len(stages.board.census) == ROWS - 30 * run.from_file
    assert ("class_outside_sample" in stages.notices) == run.from_file


def test_a_model_that_is_called_gets_a_sample():
    stages = explained(lambda rows: rows["amount"] > 50, claims())
    assert len(stages.board.census) == SAMPLE
    assert stages.notices["sampled"] == {"sample": SAMPLE, "rows": ROWS}


def test_matched_pairs_in_turn_are_scored_on_both_of_their_sides(monkeypatch):
    monkeypatch.setattr(risk_scores, "_MOST_ROWS", 2_000)
    truth, rng = np.arange(4_000) % 2, np.random.default_rng(0)
    rows = pd.DataFrame({"sign": truth + rng.normal(size=4_000), "truth": truth})
    rows["said"] = 1 / (1 + np.exp(0.5 - rows["sign"]))
    spec = Spec(data={"truth": "truth"}, models={"m": {"column": "said"}}, effort="quick")
    scores = {score.measure: score for score in build(spec, rows).card.scores}
    assert scores["AUC"].model == pytest.approx(roc_auc_score(truth, rows["said"]), abs=0.02)
    assert scores["Brier"].baseline == pytest.approx(0.25, abs=0.001)
