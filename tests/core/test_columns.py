"""What each column is taken to be, and which ones stay off the board."""

import io
import zipfile
from datetime import time

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex import ProspexError
from prospex._build.common.columns import read_column
from prospex._build.common.screening import reasons_to_set_aside
from prospex.plugin import read_table
from prospex.spec import Spec
from tests.core.stages import explained

N = 600
RNG = np.random.default_rng(0)
DAYS = pd.Series(pd.Timestamp("2021-01-01") + pd.to_timedelta(RNG.integers(900, size=N), "D"))
AMOUNTS = pd.Series(RNG.lognormal(7, 1, N).round(2))
SECONDS = pd.Series(RNG.integers(600, 9_000, N))


def pick(*values):
    return np.random.default_rng(len(values)).choice(values, N)


def invented(count, seed):
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(["ka", "lo", "mir", "tu", "zen", "ob"], 4)) for _ in range(count)]
    return pd.Series(rng.choice(words, N)).str.title()


def set_aside(**columns):
    read = [read_column(name, pd.Series(cells), Spec()) for name, cells in columns.items()]
    return set(reasons_to_set_aside(read, Spec()))


def board_of(rows, **settings):
    return explained(lambda own: np.arange(len(own)) % 2, rows, model_budget=N, **settings).board


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("first", invented(40, 1)),
        ("Vorname", invented(5, 1)),
        ("Nom de famille", invented(5, 1)),
        ("nombre_completo", invented(5, 1)),
        ("الاسم", pick("سلمى", "كريم", "هدى")),
        ("Téléphone", pick(612345678, 612345679)),
        ("Dirección", invented(40, 1)),
        ("رقم الهاتف", pick(791234567, 791234568)),
        ("mother_name", invented(4, 1)),
        ("caseworker", invented(20, 1)),
        ("seen_by", pick("Dr. Qex", "Dr. Vool", "Dr. Zab")),
        ("agent", invented(20, 1).str.lower() + "_" + invented(2, 2).str.lower()),
        ("v7", pick("Maria", "Ahmed", "Olena", "Qex", "John")),
        ("v8", pick("Garcia, Qex", "Patel, Zab", "Nguyen, Vool")),
        ("v9", pick("a@example.org", "b@example.org", "none")),
        ("v10", pick("+44 20 7946 0001", "(020) 7946-0002", "202-555-0143")),
        ("v11", pick("12 Mill Road", "7 High Street, Ely")),
        ("mobile", pick(7700900001, 7700900002)),
        ("subject", pick(*range(301, 311))),
        ("ref", pick(*(f"P{n:05}" for n in range(50)))),
        ("n", np.arange(N)),
    ],
)
def test_names_contact_details_and_keys_are_set_aside(name, cells):
    assert set_aside(**{name: cells}) == {name}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("day_of_year", np.arange(1, 366)),
        ("primary", pick(*(f"E{1160 + n}" for n in range(14)))),
        ("primary", pick(*(f"{c}{1160 + n}" for n in range(8) for c in "EIJKM"))),
        ("product_id", pick(*range(5001, 5015))),
        ("product_id", pick(*(f"SKU{n:05}" for n in range(45)))),
        ("tariff_id", pick(*range(14))),
        ("zip", pick(*(f"z958{n}" for n in range(10, 50)))),
        ("county", pick("Jackson", "Johnson", "Lee", "Lewis", "Scott", "Clark")),
        ("phone", pick("yes", "no")),
        ("address", pick("U", "R")),
        ("guardian", pick("mother", "father", "other")),
        ("first", pick("yes", "no")),
        ("subject", pick("maths", "music")),
        ("name_length", pick(*range(3, 30))),
        ("visit", DAYS.dt.strftime("%d.%m.%Y")),
    ],
)
def test_features_that_look_like_those_are_not(name, cells):
    assert set_aside(**{name: cells}) == set()


def test_the_parts_of_a_name_go_with_it_under_any_heading(tmp_path):
    given, family = invented(10, 1), invented(20, 2)
    rows = pd.DataFrame({"name": given + " " + family, "a": given, "b": family, "x": AMOUNTS})
    assert set_aside(**rows[["a", "b"]]) == set()
    ex = prospex.explain(lambda own: own["x"] > 1000, rows, effort="quick", person=False)
    ex.save(tmp_path / "saved")
    with zipfile.ZipFile(io.BytesIO((tmp_path / "saved").read_bytes())) as archive:
        content = archive.read("explainer.json").decode()
    assert list(ex.features) == ["x"]
    assert not [word for word in {*given, *family} if word in content]


def test_text_in_a_frame_gets_the_states_that_it_has_from_a_file(tmp_path):
    rows = pd.DataFrame(
        {
            "plain": AMOUNTS.astype(str),
            "money": (AMOUNTS[::-1].reset_index(drop=True) - 900).map("${:,.2f}".format),
            "iso": DAYS.dt.strftime("%Y-%m-%d"),
            "local": DAYS.sample(frac=1, random_state=0).dt.strftime("%d/%m/%Y").to_numpy(),
            "flag": pick("TRUE", "FALSE"),
            "few": pick("1.0", "2.0"),
        }
    )
    rows.to_csv(tmp_path / "rows.csv", index=False)
    typed = read_table(tmp_path / "rows.csv")
    one, other = (board_of(own).index.features for own in (rows, typed))
    assert list(one) == list(other) == list(rows)
    for name, feature in one.items():
        assert feature.states == other[name].states
        assert (feature.encode(rows[name]) == other[name].encode(typed[name])).all()
    assert one["few"].states == ("1", "2")


@pytest.mark.parametrize(
    "cells",
    [
        DAYS.dt.strftime("%Y%m%d").astype(int),
        DAYS.dt.strftime("%Y%m%d").astype(float),
        DAYS.dt.strftime("%Y%m00").astype(int),
        DAYS.dt.strftime("%Y%m").astype(int),
        (DAYS - pd.Timestamp(0)).dt.total_seconds(),
    ],
)
def test_dates_written_as_numbers_are_dates(cells):
    column = read_column("created_at", cells, Spec())
    assert column.kind == "date"
    assert (pd.to_datetime(column.values, unit="D").to_period("M") == DAYS.dt.to_period("M")).all()
    assert read_column("price", cells + SECONDS, Spec()).kind == "number"


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (pd.to_timedelta(SECONDS, "s"), "minutes", SECONDS / 60),
        (pd.to_timedelta(SECONDS, "s").astype(str), "minutes", SECONDS / 60),
        (pd.to_timedelta(SECONDS * 10, "s"), "hours", SECONDS / 360),
        (pd.to_timedelta(SECONDS, "h"), "days", SECONDS / 24),
        (SECONDS.map(lambda s: time(s % 24, s % 60)), "hours", SECONDS % 24 + SECONDS % 60 / 60),
        (SECONDS.astype(str) + " kg", "kg", SECONDS),
    ],
)
def test_durations_and_measures_have_a_unit(cells, unit, values):
    column = read_column("x", cells, Spec())
    assert column.unit == unit and np.allclose(column.values, values)


def test_padding_makes_no_level_of_its_own():
    feature = board_of(pd.DataFrame({"x": pick("on foot", "on foot  ", " by car")})).index.features[
        "x"
    ]
    assert feature.states == ("by car", "on foot") and feature.state_of(" by car") == 0


def test_what_was_decided_is_said_and_can_be_typed():
    rows = pd.DataFrame(
        {
            "postcode": pick(2134, 70173, 94200),
            "zip": 70_000 + 1_000 * pick(1, 2, 3) + SECONDS % 1000,
            "day": DAYS.dt.strftime("%Y%m%d").astype(int),
            "wait": pd.to_timedelta(SECONDS, "s"),
        }
    )
    board = board_of(rows)
    postcode, area, day, wait = board.index.features.values()
    assert postcode.states == ("02134", "70173", "94200")
    assert [postcode.state_of(value) for value in (2134, "02134", "70,173")] == [0, 0, 1]
    assert all(state.endswith("…") or " " in state for state in area.states)
    assert area.state_of(rows["zip"][0]) == area.encode(rows["zip"])[0]
    assert day.state_of(20210102) == day.state_of("2021-01-02") == 0
    assert wait.exact_value(pd.Timedelta(hours=1)) == wait.exact_value(60) == 60
    said = {notice.code: notice.params.get("columns") for notice in board.notices}
    assert said["read_as_category"] == ["postcode"] and said["read_as_date"] == ["day"]
    settled = board_of(rows, columns={"day": {"kind": "number"}, "postcode": {"kind": "number"}})
    assert {feature.kind for feature in settled.index.features.values()} == {"number", "category"}


def test_a_function_gets_the_columns_off_the_board_that_it_needs_and_no_others():
    rows = pd.DataFrame({"customer_id": np.arange(N), "x": AMOUNTS, "last_name": invented(30, 1)})
    stages = explained(lambda own: (own["customer_id"] % 2 == 0) & (own["x"] > 900), rows)
    assert stages.predicted.models["model"].box.inputs == ["customer_id", "x"]
    assert stages.notices["needs_withheld"]["columns"] == ["customer_id"]
    assert list(stages.board.index.features) == ["x"]
    with pytest.raises(ProspexError, match="KeyError: 'absent'"):
        explained(lambda own: own["absent"], rows)
