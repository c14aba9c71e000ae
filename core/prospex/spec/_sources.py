"""Where the table and each model's predictions come from."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from prospex.spec._columns import Level
from prospex.spec._settings import Settings


class ModelSpec(Settings):
    """Where one model's predictions come from.

    Examples
    --------
    >>> from prospex.spec import ModelSpec
    >>> ModelSpec(column="score", threshold=0.3).threshold
    0.3
    """

    label: str = Field(default="", description="The name that people see.")
    file: Path | None = Field(default=None, description="A model file or folder.")
    column: str | None = Field(default=None, description="A column of recorded predictions.")
    train: Literal["linear", "boosted"] | None = Field(
        default=None, description="Train a model of this kind on the training rows."
    )
    log_inputs: list[str] = Field(
        default=[], description="With `train`: skewed columns that it takes on a log scale."
    )
    url: str | None = Field(
        default=None,
        pattern="^https?://",
        description="A model server's address, ending in /invocations (MLflow) or /infer (V2).",
    )
    token_env: str | None = Field(
        default=None, description="With `url`: the environment variable that holds a bearer token."
    )
    batch_size: int = Field(default=2_000, ge=1, description="With `url`: rows in one request.")
    timeout: float = Field(default=60, gt=0, description="With `url`: seconds to wait for a reply.")
    retries: int = Field(
        default=3, ge=0, le=10, description="With `url`: how often a failed request is repeated."
    )
    one_tensor: bool = Field(
        default=False,
        description="With a V2 `url`: send one matrix, and not a tensor for each column.",
    )
    output: str | None = Field(
        default=None, description="The output to read, for a server or ONNX model that has several."
    )
    trusted_types: list[str] = Field(
        default=[], description="With a skops file: the types that may be loaded without --trust."
    )
    inputs: list[str] | None = Field(
        default=None, min_length=1, description="This model's own `model_inputs`."
    )
    classes: list[Level] | None = Field(
        default=None,
        min_length=2,
        description="Its classes in order, for a model that gives probabilities or class numbers.",
    )
    new_categories: list[str] = Field(
        default=[], description="Columns whose common categories may be new to the model."
    )
    missing_value: float | None = Field(
        default=None,
        description="With an XGBoost file or Booster: the `missing` it was trained with, or nan.",
    )
    rounds: int | None = Field(
        default=None,
        ge=1,
        description="With an XGBoost file or Booster: how many of its first rounds to use.",
    )
    exposure: str | None = Field(
        default=None, description="With a statsmodels model: the column of its exposure."
    )
    offset: str | None = Field(
        default=None, description="With a statsmodels model: the column of its offset."
    )
    threshold: FiniteFloat | None = Field(default=None, description="This model's own `threshold`.")
    positive: Level | None = Field(default=None, description="This model's own `positive`.")
    adapter: str | None = Field(
        default=None, description="An adapter's name. Default: the one that fits."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(source is not None for source in (self.file, self.url, self.column, self.train)) > 1:
            raise ValueError("give only one of `file`, `url`, `column` and `train`")
        return self


class DataSpec(Settings):
    """The validation table.

    Examples
    --------
    >>> from prospex.spec import DataSpec
    >>> DataSpec(path="loans.csv", truth="Status").encoding
    'utf-8'
    """

    path: Path | None = Field(
        default=None, description="The table. A pack's loader stands in for it."
    )
    truth: str | None = Field(default=None, description="The column of true outcomes.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook that has several.")
    encoding: str = Field(default="utf-8", description='A text file\'s encoding, such as "cp1252".')
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark, for a file that does not make it clear."
    )
    date_format: str | None = Field(
        default=None, description='The form of dates that are not clear, such as "%d/%m/%Y".'
    )
    missing: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = Field(
        default=[], description='Values that mean "no value" in every column, such as "NA" or -9.'
    )
    ignore: list[str] = Field(
        default=[], description="Columns that are neither shown nor sent to a model."
    )
    known_before: list[str] = Field(
        default=[],
        description="Columns that `check` must not flag, as they are known before the outcome.",
    )
    train_until: dict[str, FiniteFloat] = Field(
        default={},
        max_length=1,
        description="Train `train` models on the rows up to a value: { year = 2015 }.",
    )
    train_share: float = Field(
        default=0.5, gt=0, lt=1, description="Otherwise, the share of rows set apart to train them."
    )
