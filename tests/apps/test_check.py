import tomllib

import numpy as np
import pytest
import tomli_w

from prospex.apps.cli import main
from tests import loans, sites
from tests.examples import blocks
from tests.running import ROOT
from tests.signing_in import hosted_site, is_in, signed_in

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


def test_a_column_that_is_filled_in_afterwards_is_flagged(check):
    chance = np.random.default_rng(0).random((2, 1200))
    said = check(
        SOUND % "",
        Reminders=lambda rows: np.where((rows.Status == "bad") | (chance[0] < 0.4), 2, np.nan),
        Savings=lambda rows: np.where(chance[1] < 0.5, rows.Age, np.nan),
    )[1]
    assert "Warning: columns.Reminders: its empty cells give" in said and "Savings" not in said


def test_a_leak_hides_no_fault_of_the_model(check, tmp_path):
    (tmp_path / "model.pkl").touch()
    spec = (SOUND % "").replace('train = "linear"', 'file = "model.pkl"')
    said = check(spec, Copy=lambda rows: rows.Status)[1]
    assert "Fault: columns.Copy" in said and "--trust" in said and "2 faults" in said


def test_an_amount_in_another_unit_gives_it_away_too(check):
    spec = (SOUND % "").replace("Status", "Income")
    assert "Fault: columns.Weekly" in check(spec, Weekly=lambda rows: rows.Income / 52)[1]


@pytest.fixture
def check_site(tmp_path, loan_file, capsys, monkeypatch):
    for name, value in sites.SECRETS.items():
        monkeypatch.setenv(name, value)

    def run(audiences, **login):
        listed = {key: {"file": "loans.prospex", **who} for key, who in audiences.items()}
        path = sites.write_site(tmp_path, loan_file, url="https://a.example", explainers=listed)
        values = tomllib.loads(path.read_text())
        path.write_text(tomli_w.dumps(values | {"login": values["login"] | login}))
        return main(["check", str(path)]), capsys.readouterr().out.splitlines()[:-1]

    return run


def test_users_and_groups_that_match_nobody_are_found(check_site):
    assert check_site({"a": {"users": ["Ann", "robot"], "groups": ["audit"]}}) == (0, [])
    assert check_site({"a": {"users": ["anne", "robot"], "groups": ["adit"]}, "b": {}}) == (
        1,
        [
            "Fault: explainers.a.users: nobody is called 'anne'. Did you mean 'ann'?",
            "Fault: explainers.a.groups: nobody is in 'adit'. Did you mean 'audit'?",
        ],
    )
    assert check_site({"a": {"users": ["robot"], "groups": ["audit"]}, "b": {"users": []}}) == (
        0,
        [
            "Warning: login.users.ann: no explainer is open to them.",
            "Warning: explainers.b: its lists are empty, so it is open to nobody.",
        ],
    )


def test_only_what_a_provider_cannot_match_is_a_fault(check_site):
    oidc = {"issuer": "https://id.example", "client_id": "a", "client_secret_env": "CLIENT"}
    listed = {"a": {"users": ["cy@a.example"], "groups": ["nurses"]}, "b": {}}
    assert check_site(listed, oidc=oidc | {"everyone": True}) == (0, [])
    status, said = check_site(listed, oidc=oidc | {"groups": ["Nurses"]})
    assert status == 0 and "Did you mean 'Nurses'" in said[0]
    status, said = check_site(listed, oidc=oidc | {"users": ["cy"]})
    assert status == 1 and "'cy' is no email" in said[0] and "nobody is called 'cy@" in said[1]


def test_an_empty_site_and_the_guides_placeholder_are_found(check_site):
    guide = (ROOT / "docs" / "deploying.md").read_text()
    site = next(code for _, code in blocks(guide) if code.startswith("# site.toml"))
    status, said = check_site({}, users=tomllib.loads(site)["login"]["users"])
    assert status == 1 and "ann.password_hash: this is the guide's placeholder" in said[0]
    assert said[1].startswith("Fault: explainers: there are none.")


def test_checking_a_draft_signs_nobody_out(check_site, tmp_path_factory, loan_file):
    with hosted_site(tmp_path_factory.mktemp("live"), loan_file, url="https://a.example") as site:
        ann = signed_in(site, "ann")
        assert check_site({"a": {}})[0] == 0  # in which her password's hash is another
        assert is_in(site, ann)
