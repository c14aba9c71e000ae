"""Where pandas 2 and 3 differ without an error. `make test-lowest` runs these under pandas 2."""

from datetime import date, datetime
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import prospex
from prospex._build.common.columns import read_column
from prospex._build.ingest.training import train
from prospex._variables.values import days_of, numbers_of
from prospex.domains.nhanes import adults
from prospex.plugin import InputType, Model
from prospex.plugin._inputs.models import fitted_to
from prospex.plugins.adapters.onnx_files import _tensor
from prospex.spec import ModelSpec, Spec

pytestmark = pytest.mark.filterwarnings("error::FutureWarning")

FAR = ["9999-12-31", "1500-01-01", "2020-01-01", None]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(FAR),
        pd.Series(np.array(FAR, "datetime64[s]")),
        pd.Series(np.array(FAR, "datetime64[us]")).dt.tz_localize("UTC"),
        pd.Series([text and date.fromisoformat(text) for text in FAR]),
        pd.Series([text and date.fromisoformat(text) for text in FAR], dtype="date32[pyarrow]"),
        pd.Series([text and datetime.fromisoformat(text) for text in FAR], dtype=object),
    ],
    ids=lambda column: str(column.dtype),
)
def test_dates_beyond_the_range_of_nanoseconds_keep_their_day(column):
    np.testing.assert_array_equal(days_of(column), [2_932_896, -171_664, 18_262, np.nan])


def test_long_and_short_durations_keep_their_length():
    assert numbers_of(pd.Series(np.array([200_000 * 86_400], "timedelta64[s]"))) == [200_000]
    assert numbers_of(pd.Series(np.array([864], "timedelta64[ns]"))) == [1e-11]


@pytest.mark.parametrize("cell", ["9999-12-31", "31/12/9999", "12/31/9999", "31 Dec 9999"])
def test_a_file_may_hold_a_date_that_means_no_end(cell, tmp_path):
    (tmp_path / "t.csv").write_text(f"case,until\na,2020-01-01\nb,{cell}\n")
    until = prospex.read_table(tmp_path / "t.csv")["until"]
    assert list(until.dt.date) == [date(2020, 1, 1), date(9999, 12, 31)]


def test_a_trained_model_takes_every_kind_of_gap_alike_and_not_as_a_word():
    rows = pd.DataFrame({"word": pd.Series([None, np.nan, pd.NA, "nan", "None"] * 4, dtype=object)})
    columns, truth = [read_column("word", rows["word"], Spec())], pd.Series(range(20))
    model = train(
        ModelSpec(train="linear"), rows, columns, truth, numeric=True, seed=0, weights=None
    )
    none, nan, na, *words = model.predict(rows)[:5]
    assert none == nan == na and none not in words


def test_changing_a_result_in_place_changes_no_later_one(loan_file):
    explainer = prospex.load(loan_file)

    def results():
        answer = explainer.overall  # which is kept, unlike the answer to a query
        of_answer = [answer.outcome, answer.truth, answer.interval, answer.truth_interval]
        of_answer += [answer.rates, answer.table(), explainer.what_if({}, {"Home": "own"})]
        of_explainer = [explainer.preview(), explainer.next_questions(), explainer.importance]
        return [*of_answer, answer.marginals["Home"], *of_explainer, explainer.compare()]

    before = [result.copy() for result in results()]
    for result in results():
        result.iloc[0 if result.ndim == 1 else (0, 0)] = -1.0
    assert all(old.equals(new) for old, new in zip(before, results(), strict=True))


def test_a_gap_goes_to_an_onnx_model_as_empty_text():
    cells = pd.DataFrame({"word": pd.Series(["a", None, np.nan], dtype=object)})
    wanted = SimpleNamespace(type="tensor(string)", shape=[None, 1])
    assert _tensor(cells, wanted).tolist() == [["a"], [""], [""]]


def test_padding_text_leaves_other_cells_and_the_callers_table_alone():
    rows = pd.DataFrame({"home": ["own", "rent"], "ward": [1, 2]}, dtype=object)
    types = {"home": InputType(categories=[" own", "rent"])}
    model = Model(lambda given: given, input_types=lambda _: types)
    sent = fitted_to(rows, "m", model, Spec())[0].predict(rows)
    assert list(sent["home"]) == [" own", "rent"] and sent["ward"].equals(rows["ward"])
    assert list(rows["home"]) == ["own", "rent"]


def test_an_unanswered_survey_question_is_a_gap():
    answers = adults()["insured"]
    assert answers.hasnans and set(answers.dropna()) == {"yes", "no"}
