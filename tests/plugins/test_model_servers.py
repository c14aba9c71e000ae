"""Models behind HTTP: real servers for the protocols, and a small one that misbehaves."""

import json
import shutil
import sys
import time
from datetime import date
from decimal import Decimal
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import joblib
import mlflow
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import prospex
from prospex import ProspexError
from prospex.plugin import Adapter, open_model, registry
from prospex.spec import ModelSpec
from prospex.testing import check_adapter
from tests import loans
from tests.core.test_scores_in import first_reading
from tests.plugins.test_adapters import agrees, keeps_scores
from tests.running import answering, free_port, listening

ROWS, TRUTH = loans.applicants(400)
INPUTS = list(ROWS)


@pytest.mark.filterwarnings("ignore")
def test_mlflows_own_scoring_server(tmp_path):
    mlflow.sklearn.save_model(
        loans.model(), tmp_path / "m", pip_requirements=[], serialization_format="cloudpickle"
    )
    port = free_port()
    command = f"-m mlflow models serve -m {tmp_path / 'm'} --env-manager local --port {port}"
    with listening(f"http://127.0.0.1:{port}/ping", sys.executable, *command.split(), cwd=tmp_path):
        url, batches = f"http://127.0.0.1:{port}/invocations", {"m": {"batch_size": 150}}
        agrees(url, loans.model().predict(ROWS), ROWS, model_inputs=INPUTS, models=batches)
        whole = ROWS.dropna()
        check_adapter(registry().get(Adapter, "mlflow-server"), url, whole, inputs=INPUTS)


def test_mlserver_by_the_open_inference_protocol(tmp_path):
    numbers = ROWS[["Age", "Debt"]]
    ridge = Ridge().fit(numbers.to_numpy(), ROWS.Age * 2.5)
    for name, model in {"loans": loans.model(), "ridge": ridge}.items():
        (tmp_path / name).mkdir()
        joblib.dump(model, tmp_path / name / "model.joblib")
        about = {"name": name, "implementation": "mlserver_sklearn.SKLearnModel"}
        (tmp_path / name / "model-settings.json").write_text(json.dumps(about))
    ports = {f"{kind}_port": free_port() for kind in ("http", "grpc", "metrics")}
    settings = {"host": "127.0.0.1", "parallel_workers": 0, **ports}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    base = f"http://127.0.0.1:{ports['http_port']}/v2/models"
    program = shutil.which("mlserver", path=Path(sys.executable).parent)
    with listening(f"{base}/ridge/ready", program, "start", ".", cwd=tmp_path):
        url = f"{base}/loans/infer"
        agrees(url, loans.model().predict(ROWS), ROWS, model_inputs=INPUTS)
        check_adapter(registry().get(Adapter, "open-inference"), url, ROWS, inputs=INPUTS)
        chances = {"output": "predict_proba", "classes": ["bad", "good"], "threshold": 0.8}
        said = np.where(loans.model().predict_proba(ROWS)[:, 1] >= 0.8, "good", "bad")
        agrees(url, said, ROWS, model_inputs=INPUTS, models={"m": chances})
        del chances["threshold"]
        keeps_scores(url, loans.model(), ROWS, model_inputs=INPUTS, models={"m": chances})
        matrix = {"m": {"one_tensor": True, "inputs": list(numbers)}}
        agrees(f"{base}/ridge/infer", ridge.predict(numbers.to_numpy()), ROWS, models=matrix)


@pytest.fixture
def server():
    """Follows its `script` of statuses, and then answers well."""

    class Scripted(BaseHTTPRequestHandler):
        script, seen = [], []

        def do_POST(self):
            rows = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.seen.append((self.headers["Authorization"], rows["dataframe_split"]))
            step = self.script.pop(0) if self.script else 200
            if step == "slow":
                return time.sleep(0.3)
            ages = [row[0] for row in rows["dataframe_split"]["data"]][step == "short" :]
            if step == "records":
                ages = [{"label": "old", "chances": [1 - a / 100, a / 100]} for a in ages]
            self.send_response(200 if isinstance(step, str) else step)
            self.send_header("Retry-After", "5" if step == 429 else "0")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            return self.wfile.write(json.dumps({"predictions": ages}).encode())

    with answering(Scripted) as address:
        Scripted.url = f"{address}/invocations?key=hush"
        yield Scripted


def test_only_named_columns_are_sent_in_batches_with_the_token(server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login other password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with pytest.raises(ProspexError, match="model_inputs: name the columns"):
        prospex.explain(server.url, ROWS, TRUTH)
    assert server.seen == []
    monkeypatch.setenv("MODEL_TOKEN", "abc")
    server.script += [503]
    own = {"m": {"batch_size": 150, "token_env": "MODEL_TOKEN"}}
    agrees(server.url, ROWS.Age, ROWS, model_inputs=["Age", "Income"], models=own)
    assert [len(rows["data"]) for _, rows in server.seen] == [150, 150, 150, 100]
    assert {(token, *rows["columns"]) for token, rows in server.seen} == {
        ("Bearer abc", "Age", "Income")
    }


def test_output_picks_the_probabilities_from_a_servers_records(server):
    server.script += ["records"] * 2
    chances = open_model(server.url, ModelSpec(output="chances")).predict(ROWS)
    assert chances[1].tolist() == (ROWS.Age / 100).tolist()
    with pytest.raises(ProspexError, match="no output 'risk'"):
        open_model(server.url, ModelSpec(output="risk")).predict(ROWS)


@pytest.mark.parametrize(
    ("script", "said", "requests"),
    [
        ([503] * 9, "answered 503", 2),
        (["slow"] * 9, r"took over 0\.1 s", 2),
        ([400], "answered 400", 1),
        ([307], "answered 307", 1),
        (["short"], "399 answers for 400 rows", 1),
    ],
)
def test_a_failing_server_is_given_up_on(server, script, said, requests):
    server.script += script
    with pytest.raises(ProspexError, match=said) as failure:
        open_model(server.url, ModelSpec(retries=1, timeout=0.1)).predict(ROWS)
    assert len(server.seen) == requests and "hush" not in str(failure.value)


def test_a_servers_wish_for_a_pause_is_met(server, monkeypatch):
    pauses = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=pauses.append))
    server.script += [429]
    assert open_model(server.url, ModelSpec()).predict(ROWS)[0].tolist() == ROWS.Age.tolist()
    assert pauses == [5]


def test_dates_and_decimals_go_as_json_has_them(server):
    day, moment = date(2024, 2, 29), pd.Timestamp("2024-02-29 08:30")
    rows = ROWS[["Age"]].assign(fee=Decimal("1.25"), day=day, read=pd.Timestamp(day), at=moment)
    first_reading(server.url, rows, model_inputs=list(rows))
    assert server.seen[0][1]["data"][0][1:] == [1.25, *["2024-02-29"] * 2, "2024-02-29T08:30:00"]


def test_an_output_cannot_be_picked_from_an_answer_that_names_none(server):
    with pytest.raises(ProspexError, match="no output 'risk'"):
        open_model(server.url, ModelSpec(output="risk")).predict(ROWS)


@pytest.fixture
def v2_server():
    """Declares its `inputs`, and gives all its outputs whichever is asked for."""

    class Declaring(BaseHTTPRequestHandler):
        inputs, seen = [], []

        def answer(self, body):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_GET(self):
            self.answer({"inputs": self.inputs} if self.path == "/v2/models/m" else {})

        def do_POST(self):
            tensors = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["inputs"]
            self.seen.append([(t["name"], t["datatype"], t["shape"]) for t in tensors])
            first = np.reshape(tensors[0]["data"], (tensors[0]["shape"][0], -1))[:, 0]
            outputs = {"other": 0 * first, "half": first / 2}
            shape = [len(first)]
            self.answer(
                {
                    "outputs": [
                        {"name": n, "shape": shape, "data": v.tolist()} for n, v in outputs.items()
                    ]
                }
            )

    with answering(Declaring) as address:
        Declaring.url = f"{address}/v2/models/m/infer"
        yield Declaring


@pytest.mark.parametrize(
    ("declared", "sent"),
    [
        ([], [("Age", "INT64", [400, 1]), ("Debt", "FP64", [400, 1])]),
        ([("x", "FP32", [-1, 2])], [("x", "FP32", [400, 2])]),
        (
            [("Age", "INT32", [-1]), ("Debt", "FP32", [-1, 1])],
            [("Age", "INT32", [400]), ("Debt", "FP32", [400, 1])],
        ),
    ],
)
def test_a_v2_server_gets_the_tensors_that_it_declares(v2_server, declared, sent):
    v2_server.inputs += [{"name": n, "datatype": kind, "shape": own} for n, kind, own in declared]
    rows, own = ROWS.astype({"Age": int, "Debt": float}), {"m": {"output": "half"}}
    _, said = first_reading(v2_server.url, rows, model_inputs=["Age", "Debt"], models=own)
    assert said.values.tolist() == (ROWS.Age / 2).tolist()
    assert v2_server.seen == [sent]


@pytest.mark.parametrize(("dtype", "declared"), [("boolean", 0), ("Int64", 0), (float, "INT32")])
def test_a_gap_that_a_v2_tensor_cannot_carry_is_refused(v2_server, dtype, declared):
    v2_server.inputs += [{"name": "owns", "datatype": declared, "shape": [-1]}] if declared else []
    rows = ROWS.assign(owns=pd.Series([1, 0, None, 1] * 100).astype(dtype).array)
    with pytest.raises(ProspexError, match=r"'owns'.*missing|missing value in 'owns'"):
        first_reading(v2_server.url, rows, model_inputs=["owns"])
    assert v2_server.seen == []
