"""How a column, or the outcome, is shown and cut into states."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, FiniteFloat, model_validator

from prospex.spec._settings import Settings

# Each state is a bar to click, and multiplies the size of its children's tables. A build may add
# "other" and "missing" to so many.
MAX_STATES = 100


def _rising(edges: list[float]) -> list[float]:
    if any(low >= high for low, high in pairwise(edges)):
        raise ValueError("edges must rise, with none repeated")
    return edges


Edges = Annotated[
    list[FiniteFloat], Field(min_length=1, max_length=MAX_STATES - 1), AfterValidator(_rising)
]
Level = str | bool | int | float


class ColumnSpec(Settings):
    """How one column is shown and cut into states.

    Examples
    --------
    >>> from prospex.spec import ColumnSpec
    >>> ColumnSpec(unit="years", bins=[30, 60]).bins
    [30.0, 60.0]
    """

    label: str = Field(default="", description="The name that people see.")
    unit: str = Field(default="", description="Shown beside the label.")
    kind: Literal["number", "category", "identifier"] | None = Field(
        default=None,
        description="Overrides the guess. An identifier stays off the board and the file.",
    )
    bins: Edges | None = Field(default=None, description="Inner edges. A value on an edge goes up.")
    order: list[Level] | None = Field(
        default=None,
        max_length=MAX_STATES,
        description="A category's values, in the order shown. Each stays even if no row has it.",
    )
    names: list[str] | dict[str, str] | None = Field(
        default=None, description="State names: a list for all the states, or a table by value."
    )
    synonyms: list[str] = Field(
        default=[], description="Other words, in any language, that a search finds its card by."
    )
    changeable: bool | None = Field(
        default=None,
        description="False for what nobody can change, such as age, so that it is never suggested. "
        "Default: true, unless it is `protected`.",
    )

    @model_validator(mode="after")
    def _one_way_to_cut(self) -> Self:
        if self.bins and (self.order or self.kind == "category"):
            raise ValueError("`bins` is for numbers and `order` for categories: give one")
        return self


class OutcomeSpec(Settings):
    """How the model's output is shown.

    Examples
    --------
    >>> from prospex.spec import OutcomeSpec
    >>> OutcomeSpec(label="Arrears", focus="yes").focus
    'yes'
    """

    label: str = Field(default="", description="What is predicted, in plain words.")
    unit: str = Field(default="", description="The unit of a numeric prediction.")
    kind: Literal["category", "number", "risk", "score"] | None = Field(
        default=None,
        description="Says whether numeric predictions are classes, amounts, chances (from 0 to 1, "
        "or in percent), or scores that only rank.",
    )
    names: list[str] | dict[str, str] | None = Field(
        default=None, description="State names: a list for all the states, or a table by class."
    )
    focus: str | None = Field(
        default=None,
        description="The state that the app speaks of. Default: the rarer class, or the average.",
    )
