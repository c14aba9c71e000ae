"""Risks and thresholds at the command line and over HTTP, against pandas."""

import json
import tomllib

import numpy as np
import pytest
import requests

from prospex.apps.cli import main
from prospex.apps.server import api_schema
from prospex.testing import example_explainer
from tests import loans
from tests.hosted import hosted, service_of

ROWS, TRUTH = loans.applicants(1_500)
CHANCE = loans.model().predict_proba(ROWS)[:, 0].round(4)
RENTS, BAD = (ROWS.Home == "rent").to_numpy(), (TRUTH == "bad").to_numpy()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("risk")
    table = ROWS.assign(Chance=CHANCE, Status=TRUTH)
    table.to_csv(folder / "t.csv", index=False, sep=";", decimal=",")
    line = f"build --data {folder}/t.csv --prediction Chance --truth Status --positive bad"
    assert main(f"{line} --effort quick -o {folder}/risk.prospex".split()) == 0
    return folder


@pytest.fixture(scope="module")
def api(folder, loan_file):
    example_explainer("risk").save(folder / "called.prospex")
    (folder / "site.toml").write_text(
        'explainers.free.file = "risk.prospex"\n'
        'explainers.called.file = "called.prospex"\n'
        'explainers.fixed = { file = "risk.prospex", threshold = 0.2 }\n'
    )
    with hosted(service_of(folder / "site.toml")) as address:
        yield f"{address}/api/explainers"


def post(url, gives, **body):
    reply = requests.post(url, json=body)
    gives.model_validate_json(reply.content)
    return reply.json()


def test_a_query_gives_the_risk_and_the_share_flagged_at_its_threshold(api):
    for threshold in (0.2, None):
        said = post(
            f"{api}/free/query", api_schema.Answer, evidence={"Home": "rent"}, threshold=threshold
        )
        flagged = CHANCE[RENTS] >= (threshold or 0.5)
        assert said["threshold"] == (threshold or 0.5)
        assert said["risk"]["bad"] == pytest.approx(CHANCE[RENTS].mean(), abs=0.02)
        assert said["outcome"]["bad"] == pytest.approx(flagged.mean(), abs=0.02)
        missed = said["confusion"]["good"]["bad"]
        assert missed == pytest.approx(np.mean(~flagged & BAD[RENTS]), abs=0.04)


def test_asking_backwards(api):
    asked = {"queries": [{"@outcome": "flagged"}], "marginals": True, "threshold": 0.3}
    (said,) = post(f"{api}/free/batch", api_schema.Answers, **asked)["answers"]
    assert said["evidence"] == {"@outcome": ["bad"]}
    assert said["marginals"]["Home"]["rent"] == pytest.approx(RENTS[CHANCE >= 0.3].mean(), abs=0.05)


def test_previews_and_what_ifs_have_the_risk(api):
    preview = post(f"{api}/free/preview", api_schema.Preview, threshold=0.2)
    assert preview["risk"]["Home"]["rent"]["bad"] == pytest.approx(CHANCE[RENTS].mean(), abs=0.02)
    flagged = preview["preview"]["Home"]["rent"]["bad"]
    assert flagged == pytest.approx(np.mean(CHANCE[RENTS] >= 0.2), abs=0.02)
    said = post(f"{api}/called/what-if", api_schema.WhatIf, change={"home": "rent"}, threshold=0.2)
    own = example_explainer("risk").at_threshold(0.2).what_if({}, {"home": "rent"})
    assert said["outcome"] == own.to_dict() and said["risk"] == own.attrs["risk"] is not None


def test_a_site_fixes_the_threshold(api):
    about = api_schema.Described.model_validate_json(requests.get(f"{api}/fixed").content)
    risk = about.risks["model"]
    assert about.threshold_is_fixed and not requests.get(f"{api}/free").json()["threshold_is_fixed"]
    assert (risk.positive, risk.own_threshold, risk.threshold) == ("bad", 0.5, 0.2)
    everyone = post(f"{api}/fixed/query", api_schema.Answer)
    (recall,) = (
        s.model for s in about.scores["model"] if (s.measure, s.state) == ("recall", "bad")
    )
    assert everyone["threshold"] == 0.2
    assert recall == pytest.approx(everyone["rates"]["recall"]["value"], abs=0.001)
    for name, threshold, cause in (("fixed", 0.5, "fixed"), ("free", 20, "between 0 and 1")):
        reply = requests.post(f"{api}/{name}/query", json={"threshold": threshold})
        assert reply.status_code == 409 and cause in reply.json()["error"]


def test_a_site_cannot_fix_a_threshold_that_is_not_there(tmp_path, capsys):
    example_explainer().save(tmp_path / "a.prospex")
    (tmp_path / "site.toml").write_text('explainers.a = { file = "a.prospex", threshold = 0.2 }')
    assert main(["check", str(tmp_path / "site.toml")]) == 1
    out = capsys.readouterr().out
    assert "explainers.a: threshold:" in out and "no threshold to move" in out


def test_the_command_line_takes_a_threshold_and_asks_backwards(folder, capsys):
    asked = [str(folder / "risk.prospex"), "--threshold", "0.3", "@outcome=missed"]
    assert main(["query", *asked, "--json"]) == 0
    said = json.loads(capsys.readouterr().out)
    assert said["evidence"] == {"@outcome": ["good"], "@truth": ["bad"]}
    assert said["rows"] == pytest.approx(np.sum(BAD & (CHANCE < 0.3)), rel=0.15)
    assert main(["report", *asked, "-o", str(folder / "page.html")]) == 0
    assert "threshold of 30%" in (folder / "page.html").read_text()


def test_new_domain_writes_the_class_and_the_threshold(folder, monkeypatch):
    monkeypatch.chdir(folder)
    line = "new-domain arrears --data t.csv --prediction Chance --truth Status"
    assert main(f"{line} --positive bad --threshold 0.2".split()) == 0
    spec = tomllib.loads((folder / "arrears/src/prospex_arrears/spec.toml").read_text())
    assert (spec["positive"], spec["threshold"]) == ("bad", 0.2)
    assert "Chance" not in spec["columns"]
