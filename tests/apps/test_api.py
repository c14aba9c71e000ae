import json
from dataclasses import asdict

import pytest
import requests

from prospex import Not
from prospex.apps.server import api_schema
from prospex.apps.server.operations import OPERATIONS
from prospex.testing import example_explainer
from tests.hosted import hosted, service_of
from tests.running import PROSPEX, ROOT, run
from tests.sites import SECRETS, bearer


@pytest.fixture
def ask(site):
    def post(operation, name="loans", **body):
        given = {"data": body["raw"]} if "raw" in body else {"json": body}
        url = f"{site}/api/explainers/{name}/{operation}"
        return requests.post(url, headers=bearer("ROBOT"), **given)

    return post


def test_list_describe_and_health(site, loan_explainer):
    listed = requests.get(f"{site}/api/explainers", headers=bearer("ROBOT")).json()["explainers"]
    assert {e["name"]: e["status"] for e in listed} == {
        "loans": "ready",
        "brief": "ready",
        "cut": "broken",
    }
    about = requests.get(f"{site}/api/explainers/brief", headers=bearer("ROBOT")).json()
    assert about["title"] == "In brief" and about["models"] == loan_explainer.models
    states = {feature["name"]: tuple(feature["states"]) for feature in about["features"]}
    assert states == {name: feature.states for name, feature in loan_explainer.features.items()}
    assert requests.get(f"{site}/healthz").json() == {"status": "degraded"}


def test_answers_are_those_of_the_python_api(ask, loan_explainer):
    sent = {"Age": 34, "Home": {"not": "own"}, "Income": [None, 20.5]}
    evidence = sent | {"Home": Not("own")}
    answer, said = loan_explainer.query(evidence), ask("query", evidence=sent).json()
    assert said["outcome"] == answer.outcome.to_dict() and said["rows"] == answer.rows
    assert said["interval"] == answer.interval.to_dict("index")
    assert said["truth_interval"] == answer.truth_interval.to_dict("index")
    assert said["counted"] is False and ask("query", evidence={"Home": "rent"}).json()["counted"]
    assert said["marginals"]["Debt"] == answer.marginals["Debt"].to_dict()

    batch = ask("batch", queries=[sent, {}], model="rule").json()["answers"]
    expected = [loan_explainer.using("rule").query(e).outcome.to_dict() for e in (evidence, {})]
    assert [one["outcome"] for one in batch] == expected and "marginals" not in batch[0]

    preview = ask("preview", evidence=sent).json()
    assert preview["preview"]["Record"] == loan_explainer.preview(evidence).loc["Record"].to_dict(
        "index"
    )
    assert list(preview["next_questions"]) == list(loan_explainer.next_questions(evidence).index)

    changed = ask("what-if", evidence={"Home": "rent"}, change={"Record": "bad"}).json()
    assert (
        changed["outcome"] == loan_explainer.what_if({"Home": "rent"}, {"Record": "bad"}).to_dict()
    )


@pytest.mark.parametrize(
    ("operation", "body", "status", "cause"),
    [
        ("query", {"evidence": {"Home": "boat"}}, 409, "'Home' has no value 'boat'"),
        ("query", {"model": "other"}, 409, "'logistic', 'rule'"),
        ("query", {"evidnce": {}}, 422, "evidnce"),
        ("query", {"raw": "{'Home'"}, 400, "Invalid JSON"),
        ("query", {"raw": " " * 2**21}, 413, "over 1 MB"),
        ("query", {"name": "cut"}, 503, "contact whoever runs this site"),
        ("batch", {"queries": [{}, {"Hom": 1}]}, 409, "queries.1: There is no feature 'Hom'"),
        ("batch", {"queries": [{}] * 201}, 422, "at most 200"),
        ("what-if", {"change": {}}, 422, "change"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_names_its_cause(ask, operation, body, status, cause):
    reply = ask(operation, **body)
    assert reply.status_code == status and cause in reply.json()["error"]


def test_schemathesis_finds_no_fault(site_file, tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOT", SECRETS["ROBOT"])
    spec = tmp_path / "site.toml"
    listed = f'explainers.loans.file = "{site_file.parent}/loans.prospex"'
    example_explainer("risk").save(tmp_path / "risk.prospex")
    listed += '\nexplainers.risk.file = "risk.prospex"'
    spec.write_text(f'login.tokens.robot.env = "ROBOT"\n{listed}')
    with hosted(service_of(spec)) as address:
        header = "Authorization: " + bearer("ROBOT")["Authorization"]
        options = ["--checks", "all", "--max-examples", "40", "--seed", "1", "--header", header]
        program = PROSPEX.removesuffix("prospex") + "schemathesis"
        done = run(program, "run", f"{address}/api/openapi.json", *options, cwd=tmp_path)
    assert f"Tested: {len(OPERATIONS) + 3}" in done.stdout


def test_typed_numbers_several_changes_and_one_case(ask, loan_explainer):
    ex, case = loan_explainer, {"Age": 64, "Home": "rent", "Income": 31.5, "Record": "bad"}
    assert ask("query", evidence=case).json()["values"] == {"Age": 64, "Income": 31.5}
    assert ask("query", evidence={"Age": [64]}).json()["values"] == {}
    change = {"Record": "clean", "Income": 50}
    changed = ask("what-if", evidence=case, change=change).json()
    assert changed["risk"] == ex.what_if(case, change).attrs["risk"] and changed["clear"] is True

    said = ask("case", evidence=case).json()
    api_schema.Case.model_validate_json(json.dumps(said))
    assert said["state"] == "bad" and said["answer"]["risk"] == ex.query(case).risk.to_dict()
    assert list(said["contributions"].items()) == list(ex.contributions(case).items())
    assert [t["change"] for t in said["turns"]] == [t.change for t in ex.turns(case)] != []
    other = ask("case", evidence=case, state="good").json()["contributions"]
    assert 0 > other["Record"] == pytest.approx(-said["contributions"]["Record"], abs=1e-12)
    assert ask("case", evidence=case, state="fine").status_code == 409
    assert ask("case", evidence={"@outcome": "missed"}).status_code == 409


def test_comparisons_are_those_of_python(ask, loan_explainer):
    ex, first, second = loan_explainer, {"Home": "own"}, {"Home": "rent"}
    groups = ask("by-group", columns=["Age"], evidence=second, threshold=0.3).json()["groups"]
    table = ex.at_threshold(0.3).by_group("Age", second)
    assert [own["figures"]["recall"]["value"] for own in groups] == table["recall"].tolist()
    assert ask("proxies", column="Age").json()["proxies"] == ex.proxies("Age").to_dict()
    found = ask("differences", first=first, second=second).json()
    assert found["features"]["Income"] == ex.differences(first, second).loc["Income"].to_dict()
    dropped = ask("switches", against="rule").json()["dropped"]
    assert dropped[0]["rows"] == ex.using("rule").newly_flagged("logistic")[0].rows
    assert ask("drivers").json()["drivers"] == ex.drivers.to_dict("index")


# One request that works for each operation. Age 500 is outside the data.
BEYOND = {"Age": 500}
BODIES = {
    "query": {"evidence": BEYOND},
    "batch": {"queries": [BEYOND]},
    "preview": {"evidence": BEYOND},
    "what-if": {"evidence": BEYOND, "change": {"Record": "bad", "Home": "rent"}},
    "case": {"evidence": BEYOND},
    "risks": {"evidence": BEYOND},
    "threshold": {"share": 0.2},
    "gaps": {},
    "drivers": {},
    "by-group": {"evidence": BEYOND, "columns": ["Home"]},
    "proxies": {"column": "Age"},
    "differences": {"first": {"Home": "own"}, "second": BEYOND},
    "switches": {"against": "rule"},
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_reply_has_its_documented_form_its_build_and_its_warnings(name, ask, loan_explainer):
    reply = ask(name, **BODIES[name])
    said = OPERATIONS[name].gives.model_validate_json(reply.content)
    assert said.build == loan_explainer.about.build.id
    outside = loan_explainer.query(BEYOND).warnings[0]
    assert "outside" in outside
    assert (outside in str(reply.json())) == (str(BEYOND) in str(BODIES[name]))
    assert f"`POST …/{name}`" in (ROOT / "docs" / "api.md").read_text()


def test_risks_capacity_gaps_and_scores_are_those_of_python(ask, site, loan_explainer):
    ex, rents = loan_explainer, {"Home": "rent"}
    risks, answer = ask("risks", evidence=rents).json(), ex.query(rents)
    assert [(b["low"], b["high"], b["share"]) for b in risks["spread"]] == [
        (band.left, band.right, share) for band, share in answer.spread.items()
    ]
    assert risks["calibration"] == answer.calibration.to_dict("records") != []
    assert ask("risks", model="rule").status_code == 409
    found = ask("threshold", share=0.2).json()
    assert found["threshold"] == ex.threshold_for(0.2) and 0.1 < found["flagged"] <= 0.2
    gaps = ask("gaps", model="rule", against="logistic").json()
    for key in ("higher", "lower"):
        own = ex.using("rule").gaps(against="logistic", higher=key == "higher")
        assert gaps[key] == list(map(asdict, own))
    assert gaps["higher"] or gaps["lower"]
    described = requests.get(f"{site}/api/explainers/loans", headers=bearer("ROBOT")).content
    about = api_schema.Described.model_validate_json(described)
    assert [score.model for score in about.scores["logistic"]] == ex.scores["model"].tolist()
    assert (about.build, about.built_on) == (ex.about.build.id, ex.about.build.date)


def test_head_is_answered_as_get_is(site):
    for path, status in {
        "/healthz": 200,
        "/loans": 200,
        "/cut": 503,
        "/api/explainers/loans": 200,
        "/api/explainers/loans/query": 405,
    }.items():
        reply = requests.head(site + path, headers=bearer("ROBOT"))
        assert (reply.status_code, reply.content) == (status, b""), path
