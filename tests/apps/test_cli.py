import json
import re
import socket
import sys
from pathlib import Path

import joblib
import pytest

import prospex
from prospex.apps.cli import main
from tests import loans
from tests.running import PROSPEX, run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    rows, truth = loans.applicants(600)
    rows.assign(said=loans.rule(rows), Status=truth).to_csv(tmp_path / "loans.csv", index=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(line, capsys):
    code = main(line.split())
    printed = capsys.readouterr()
    return code, printed.out, printed.err


def test_build_from_a_column_then_query(folder, capsys):
    line = "build --data loans.csv --prediction said --truth Status --effort quick -o a.prospex"
    code, out, err = command(line, capsys)
    assert code == 0 and "holds no rows" in out and "Learning the network" in err
    assert "\r" not in err  # a log cannot redraw a bar
    _, out, _ = command("query a.prospex Home=rent --json Age=20 Age=40 Region!=east", capsys)
    explainer = prospex.load("a.prospex")
    assert "said" not in explainer.features and "Status" not in explainer.features
    answer = explainer.query({"Home": "rent", "Age": [20, 40], "Region": prospex.Not("east")})
    assert json.loads(out)["outcome"] == answer.outcome.to_dict()
    assert "the model predicts “bad”" in command("query a.prospex Home=rent", capsys)[1]


def test_a_backward_question_prints_who_they_are(loan_file, loan_explainer, capsys):
    out = command(f"query {loan_file} @outcome=flagged", capsys)[1]
    these, everyone = (
        loan_explainer.query(evidence).marginals["Home"]["own"]
        for evidence in ({prospex.OUTCOME: "flagged"}, {})
    )
    assert f"Home own {these:.0%} {everyone:.0%}" in " ".join(out.split())
    assert "Region" not in out


def test_a_table_and_its_sentence_round_a_range_alike(loan_explainer):
    for income in range(40, 90, 5):
        text = repr(loan_explainer.query({"Income": income, "Home": "own", "Record": "clean"}))
        said = re.search(r"Average risk .*\((.*)–(.*)\)", text).groups()
        row = next(line for line in text.splitlines() if line.startswith("Risk of"))
        assert said == tuple(cell.rstrip("%") for cell in row.split()[4:6])


def test_a_build_says_when_its_file_holds_rows(folder, capsys):
    spec = 'min_group = 1\neffort = "quick"\ndata.path = "loans.csv"\nmodels.m.column = "said"'
    Path("public.toml").write_text(spec)
    code, out, _ = command("build public.toml -o a.prospex", capsys)
    assert code == 0 and "row-level data" in out and "holds no rows" not in out


def test_a_pickle_needs_trust(folder, capsys):
    joblib.dump(loans.model(), "model.joblib")
    line = "build --data loans.csv --model model.joblib --effort quick -o a.prospex"
    code, _, err = command(line, capsys)
    assert code == 1 and "--trust" in err
    assert command(f"{line} --trust", capsys)[0] == 0
    assert prospex.load("a.prospex").card.callable


def test_a_specs_paths_are_relative_to_it(folder, capsys, monkeypatch):
    (folder / "spec.toml").write_text(
        'title = "Mine"\neffort = "quick"\nedges = [["Age", "@outcome"]]\n'
        '[data]\npath = "loans.csv"\ntruth = "Status"\n[models.a]\ncolumn = "said"\n'
    )
    monkeypatch.chdir(folder.parent)
    assert command(f"build {folder}/spec.toml -o {folder}/a.prospex", capsys)[0] == 0
    assert ("Age", prospex.OUTCOME) in prospex.load(folder / "a.prospex").network.arcs


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("query {file} Home=boat", "'own', 'parents', 'rent'"),
        ("query {file} Home", "COLUMN=VALUE"),
        ("query {file} --model other", "no model 'other'"),
        ("query nothing.prospex", "Cannot read nothing.prospex"),
        ("query loans.csv", "not a whole Prospex explainer"),
        ("build --data loans.csv --prediction sad -o a", "Did you mean 'said'"),
        ("build --data loans.csv --prediction said -o loans.csv", "is an input"),
        ("build --data loans.csv --prediction said -o no/a", "Cannot write"),
        ("build --data loans.csv -o a", "--prediction or --model"),
        ("build no.toml -o a", "Cannot read no.toml"),
        ("serve helth", "Did you mean 'health'"),
        ("demo helth", "Did you mean 'health'"),
        ("build loans.csv -o a.prospex", "is no spec"),
        ("check {file}", "is no spec"),
    ],
)
def test_a_mistake_is_printed_without_a_traceback(folder, loan_file, capsys, line, message):
    code, out, err = command(line.format(file=loan_file), capsys)
    assert (code, out) == (1, "")
    assert message in err and "Traceback" not in err


def test_no_command_lists_the_commands(capsys):
    with pytest.raises(SystemExit, match="0"):
        main([])
    assert "build an explainer" in capsys.readouterr().out


def test_help_imports_nothing_heavy():
    imported = run(sys.executable, "-X", "importtime", PROSPEX, "--help").stderr
    assert "prospex.apps.cli" in imported
    assert not any(name in imported for name in ("numpy", "pandas", "pydantic", "panel"))


def test_a_port_in_use_is_a_clear_error(loan_file, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = command(f"serve {loan_file} --port {taken.getsockname()[1]}", capsys)
    assert code == 1 and "Cannot listen on port" in err


def test_a_model_that_numbers_its_classes_is_given_their_names(tmp_path, capsys):
    rows, truth = loans.applicants(400)
    said = (loans.model().predict(rows) == "bad").astype(int)
    rows.assign(Status=truth, Said=said).to_csv(tmp_path / "t.csv", index=False)
    words = ["build", "--data", str(tmp_path / "t.csv"), "-o", str(tmp_path / "t.prospex")]
    words += ["--prediction", "Said", "--truth", "Status", "--effort", "quick"]
    assert main(words) == 1 and "--class" in capsys.readouterr().err
    assert main([*words, "--class", "good", "--class", "bad"]) == 0
    accuracy = float(capsys.readouterr().out.partition("accuracy ")[2].partition(";")[0])
    assert accuracy == pytest.approx((said == (truth == "bad")).mean(), abs=0.01)
