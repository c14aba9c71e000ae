"""docs/example.md quotes what its own code prints, and that agrees with pandas and the model."""

import re

import pandas as pd
import pytest

from tests.worked_example import PAGE, rerun

FIGURE = re.compile(r"[<>]?(\d[\d,]*(?:\.\d+)?)(%?)")
# A group's recall rests on as few as 74 deaths.
ERRORS = {"risk": 0.005, "observed": 0.005, "flagged": 0.02, "recall": 0.06}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return rerun(tmp_path_factory.mktemp("example"))


def tolerance(figure, percent, line):
    """Three points, as estimates move a little with the machine. The held-out skill moves more."""
    if "blind guess" in line:
        return 8
    return 0.03 if "." in figure and not percent else 3


def test_its_output_is_what_it_prints_today(run):
    for quoted, now in zip(PAGE.read_text("utf-8").split("\n"), run[0].split("\n"), strict=True):
        words = [FIGURE.sub("#", line).split() for line in (quoted, now)]
        assert words[0] == words[1], "run python -m tests.worked_example"
        for before, after in zip(FIGURE.findall(quoted), FIGURE.findall(now), strict=True):
            old, new = (float(figure.replace(",", "")) for figure, _ in (before, after))
            assert new == pytest.approx(old, abs=tolerance(*before, quoted)), now


def test_its_figures_agree_with_pandas_and_the_model(run):
    ex, patients, risk, died = (run[1][name] for name in ("ex", "patients", "risk", "died"))
    ages = pd.cut(patients.age, [0, 60, 70, 80, 200], right=False)
    for column, groups in {"age": ages, "sex": patients.sex}.items():
        for threshold in (0.2, 0.1):
            flagged = pd.Series(risk >= threshold, patients.index)
            real = pd.DataFrame(
                {"risk": risk, "observed": died, "flagged": flagged, "recall": flagged.where(died)}
            )
            real = real.astype(float).groupby(groups, observed=True).mean()
            ours = ex.at_threshold(threshold).by_group(column)
            for name, error in ERRORS.items():
                assert [*ours[name]] == pytest.approx([*real[name]], abs=error), (column, name)
    missed = ages[died & (risk < 0.2)].value_counts(normalize=True, sort=False)
    bars = ex.query({"@outcome": "missed"}).marginals["age"]
    assert [*bars] == pytest.approx([*missed], abs=0.04)
    assert run[1]["what_if"]["died"] == pytest.approx(run[1]["changed"].mean(), abs=0.01)
