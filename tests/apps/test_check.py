import numpy as np
import pytest

from prospex.apps.cli import main
from tests import loans

FAULTY = """
titel = "Loans"
learner = "tunned"
min_group = 0
edges = [["Age", "Home"], ["Home", "Age"], ["Hair", "@outcome"]]
data = { path = "loans.csv", truth = "Status" }
models.mine = { file = "absent.skops" }
themes.Money = ["Incme"]
columns.Home = { order = ["own", "rent"] }
columns.Debt = { bins = [5, 1] }
columns.Age = { bins = [30], names = ["young", "middle", "old"] }
questions = [{ text = "Why?", clicks = { Record = "spotless" }, model = "yours" }]
"""
SOUND = 'data = { path = "loans.csv", truth = "Status"%s }\nmodels.mine.train = "linear"'


@pytest.fixture
def check(tmp_path, capsys):
    def run(spec, **columns):
        rows, truth = loans.applicants(1200)
        rows.assign(Status=truth).assign(**columns).to_csv(tmp_path / "loans.csv", index=False)
        (tmp_path / "spec.toml").write_text(spec)
        return main(["check", str(tmp_path / "spec.toml")]), capsys.readouterr().out

    return run


def test_every_fault_is_reported_at_once_with_its_key_and_remedy(check):
    status, said = check(FAULTY)
    expected = [
        ("titel", "Did you mean 'title'"),
        ("learner", "Did you mean 'tuned'"),
        ("min_group", "greater than or equal to 1"),
        ("edges", "form a cycle"),
        ("edges", "no column 'Hair'"),
        ("models.mine.file", "absent.skops"),
        ("themes", "Did you mean 'Income'"),
        ("columns.Home.order", "lacks 'parents'"),
        ("columns.Debt.bins", "must rise"),
        ("columns.Age.names", "3 names for 2 states"),
        ("questions.0.clicks", "'bad', 'clean'"),
        ("questions.0.model", "'mine'"),
    ]
    for key, remedy in expected:
        assert any(line.startswith(f"Fault: {key}") and remedy in line for line in said.split("\n"))
    assert status == 1 and f"{len(expected)} faults" in said


def test_a_sound_spec_has_no_finding(check):
    status, said = check(SOUND % "")
    assert status == 0 and said.endswith(": no faults.\n") and "Warning" not in said


def test_features_that_give_the_target_away_are_flagged(check):
    rng = np.random.default_rng(0)
    leaks = {
        "Days_late": lambda rows: np.where(rows.Status == "bad", rng.integers(1, 99, 1200), np.nan),
        "Bailiff": lambda rows: (rows.Status == "bad") & (rng.random(1200) < 0.3),
    }
    status, said = check(SOUND % "", **leaks)
    assert status == 1 and "Fault: columns.Days_late: it gives the target away" in said
    assert "Warning: columns.Bailiff" in said and "Record" not in said
    status, said = check(SOUND % ', ignore = ["Days_late"], known_before = ["Bailiff"]', **leaks)
    assert status == 0 and "Warning" not in said


def test_an_amount_in_another_unit_gives_it_away_too(check):
    spec = (SOUND % "").replace("Status", "Income")
    assert "Fault: columns.Weekly" in check(spec, Weekly=lambda rows: rows.Income / 52)[1]
