"""Models behind HTTP, by MLflow's scoring protocol or the Open Inference protocol (KServe V2)."""

import os
from collections.abc import Callable
from datetime import date, time
from decimal import Decimal
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from prospex import ProspexError
from prospex.plugin import Adapter, InputType, Model, hookimpl, listing
from prospex.plugins.adapters._shapes import check_count, named_output
from prospex.spec import ModelSpec

_LONGEST_WAIT = 120  # seconds of a server's Retry-After: more than a quota by the minute needs
_V2_TYPES = {"f": "FP64", "i": "INT64", "u": "INT64", "b": "BOOL"}


def _with_token(token: str, request: Any) -> Any:
    request.headers["Authorization"] = f"Bearer {token}"
    return request


class _Server:
    """One model's address."""

    def __init__(self, url: str, spec: ModelSpec) -> None:
        import requests
        from urllib3.util import Retry

        self._url, self._spec, self._session = urlsplit(url), spec, requests.Session()
        if spec.token_env:
            if not (token := os.environ.get(spec.token_env, "").strip()):
                raise ProspexError(f"token_env: the environment has no {spec.token_env}.")
            # As `auth`, since requests would put a login from ~/.netrc in place of a plain header.
            self._session.auth = partial(_with_token, token)
        retry = Retry(
            total=spec.retries,
            allowed_methods=None,
            status_forcelist=[429, 500, 502, 503, 504],
            backoff_factor=0.5,  # waits of 0, 1, 2, 4... seconds
            backoff_max=10,
            retry_after_max=_LONGEST_WAIT,
            raise_on_status=False,
        )
        adapter = requests.adapters.HTTPAdapter(max_retries=retry)
        self._session.mount(f"{self._url.scheme}://", adapter)

    @property
    def _where(self) -> str:
        """With no secret."""
        return f"The model server at {self._url.netloc.rpartition('@')[2]}{self._url.path}"

    def _send(self, method: str, path: str, body: Any = None) -> Any:
        import requests

        spec, url = self._spec, self._url._replace(path=path).geturl()
        try:  # a redirect would send the rows to an address that nobody named
            return self._session.request(
                method, url, json=body, timeout=spec.timeout, allow_redirects=False
            )
        except requests.exceptions.InvalidJSONError:
            raise ProspexError(
                "The table has an infinite number, which JSON cannot carry."
            ) from None
        except requests.RequestException as error:
            is_slow = "timed out" in str(error)
            problem = f"took over {spec.timeout:g} s" if is_slow else "cannot be reached"
            raise ProspexError(
                f"{self._where} {problem} ({type(error).__name__}, {spec.retries + 1} tries). "
                "Check the address, or set timeout, retries or batch_size."
            ) from None

    def post(self, request: dict[str, Any]) -> Any:
        """Its answer to some rows."""
        reply = self._send("POST", self._url.path, request)
        if reply.status_code != 200:
            raise ProspexError(f"{self._where} answered {reply.status_code}: {reply.text[:400]}")
        return reply.json()

    def tensors(self) -> list[dict[str, Any]]:
        """The inputs that a V2 server declares. Many declare none."""
        reply = self._send("GET", self._url.path.removesuffix("/infer"))
        is_declared = reply.status_code == 200 and reply.text.lstrip().startswith("{")
        return list(reply.json().get("inputs") or []) if is_declared else []


def _json_types(rows: pd.DataFrame) -> dict[Any, InputType]:
    """JSON has no dates and no decimals."""
    types = {}
    for name, cells in rows.items():
        first = next(iter(cells.dropna()), None)
        if isinstance(first, date | time | pd.Timedelta):
            types[name] = InputType("text")
        elif isinstance(first, Decimal):
            types[name] = InputType("number")
    return types


def _cells(column: pd.Series) -> list[Any]:
    """With null for a gap."""
    return column.astype(object).where(column.notna(), None).tolist()


def _in_batches(
    ask: Callable[[pd.DataFrame], pd.DataFrame], size: int, rows: pd.DataFrame
) -> pd.DataFrame:
    parts = []
    for start in range(0, len(rows), size):
        batch = rows.iloc[start : start + size]
        parts.append(ask(batch))
        if len(parts[-1]) != len(batch):
            raise ProspexError(
                f"The model server gave {len(parts[-1])} answers for {len(batch)} rows."
            )
    return pd.concat(parts, ignore_index=True)


def _adapt_mlflow(url: str, spec: ModelSpec) -> Model:
    server = _Server(url, spec)

    def ask(rows: pd.DataFrame) -> pd.DataFrame:
        data = list(zip(*(_cells(column) for _, column in rows.items()), strict=True))
        reply = server.post({"dataframe_split": {"columns": list(rows.columns), "data": data}})
        said = reply["predictions"] if isinstance(reply, dict) else reply
        said = said if isinstance(said, dict) else pd.DataFrame(said)
        return pd.DataFrame(named_output(said, spec.output))

    predict = partial(_in_batches, ask, spec.batch_size)
    return Model(predict=predict, remote=True, input_types=_json_types)


def _layout(
    declared: list[dict[str, Any]], columns: list[str], spec: ModelSpec
) -> list[tuple[dict[str, Any], list[str]]]:
    """Each tensor, as far as it is declared, with its columns."""
    by_name = {tensor["name"]: tensor for tensor in declared}
    if not declared and spec.one_tensor:
        return [({"name": "input-0", "datatype": "FP64"}, columns)]
    if not declared or set(columns) <= set(by_name):
        return [(by_name.get(name, {"name": name}), [name]) for name in columns]
    if len(declared) > 1:
        raise ProspexError(
            f"The model server takes {listing(by_name, 40)}. Name those in model_inputs."
        )
    return [(declared[0], columns)]


def _tensor(declared: dict[str, Any], cells: pd.DataFrame) -> dict[str, Any]:
    columns = [_cells(column) for _, column in cells.items()]
    shown = cells.iloc[:, 0].dropna().astype(object).infer_objects().dtype.kind
    kind = declared.get("datatype") or _V2_TYPES.get(shown, "BYTES")
    if kind in ("BOOL", "INT64") and cells.isna().any(axis=None):
        raise ProspexError(
            f"The column {cells.columns[0]!r} has missing values, which a V2 tensor of {kind} "
            "cannot carry. Fill them, or give the column as floats."
        )
    is_flat = len(declared.get("shape", "..")) == 1 and cells.shape[1] == 1
    return {
        "name": declared["name"],
        "shape": [len(cells)] if is_flat else list(cells.shape),
        "datatype": kind,
        "data": [cell for row in zip(*columns, strict=True) for cell in row],
    } | ({"parameters": {"content_type": "str"}} if kind == "BYTES" else {})


def _adapt_open_inference(url: str, spec: ModelSpec) -> Model:
    server = _Server(url, spec)
    declared = cache(server.tensors)  # not before the build has checked what may be sent

    def input_types(rows: pd.DataFrame) -> dict[Any, InputType]:
        types = _json_types(rows)
        for tensor, names in _layout(declared(), list(rows.columns), spec):
            if (shape := tensor.get("shape", []))[1:] and shape[-1] > 0:
                check_count(rows[names], shape[-1])
            if kind := tensor.get("datatype"):
                dtype = "float64" if "FP" in kind or "BF" in kind else kind.lower()
                types |= dict.fromkeys(names, InputType("text" if kind == "BYTES" else dtype))
        return types

    def ask(rows: pd.DataFrame) -> pd.DataFrame:
        layout = _layout(declared(), list(rows.columns), spec)
        request: dict[str, Any] = {"inputs": [_tensor(own, rows[names]) for own, names in layout]}
        if [own["name"] for own, _ in layout] == list(rows.columns):
            request["parameters"] = {"content_type": "pd"}
        if spec.output:
            request["outputs"] = [{"name": spec.output}]
        outputs = {
            output.get("name"): np.array(output["data"], object).reshape(output["shape"][0], -1)
            for output in server.post(request)["outputs"]
        }
        first = next(iter(outputs.values()))
        return pd.DataFrame(named_output(outputs, spec.output) if spec.output else first)

    def predict(rows: pd.DataFrame) -> pd.DataFrame:
        takes_one = any(tensor.get("shape", [])[:-1] == [1] for tensor in declared())
        return _in_batches(ask, 1 if takes_one else spec.batch_size, rows)

    return Model(predict=predict, remote=True, input_types=input_types)


def _ends_in(word: str, source: Any) -> bool:
    return isinstance(source, str) and urlsplit(source).path.endswith(f"/{word}")


@hookimpl
def prospex_adapters() -> list[Adapter]:
    """Give the two adapters."""
    return [
        Adapter("mlflow-server", partial(_ends_in, "invocations"), _adapt_mlflow),
        Adapter("open-inference", partial(_ends_in, "infer"), _adapt_open_inference),
    ]
