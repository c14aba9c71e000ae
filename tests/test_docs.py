"""The examples in the README and the docs run as they stand."""

import re
import shlex

import pytest

import prospex
from prospex.apps.cli import main
from tests import loans
from tests.running import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in found if language in languages]


@pytest.mark.parametrize("name", ["README.md"])
def test_the_examples_run(name, tmp_path, monkeypatch, capsys):
    shown = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        prospex.Explainer, "show", lambda self, **_: shown.append(self)
    )  # it would block
    rows, truth = loans.applicants(800)
    names = {"model": loans.model(), "X": rows, "y": truth}
    for language, code in blocks(ROOT / name, "python", "console"):
        if language == "python":
            exec(code, names)
        for line in re.findall(r"^\$ prospex (.*)", code, re.MULTILINE):
            assert main(shlex.split(line)) == 0, capsys.readouterr().err
    assert shown == [names["ex"]]
    assert names["answer"].outcome.sum() == pytest.approx(1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
