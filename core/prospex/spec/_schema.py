"""The keys of a spec."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, FiniteFloat, field_validator, model_validator

from prospex.spec._columns import ColumnSpec, Edges, Level, OutcomeSpec
from prospex.spec._settings import PluginOptions, Settings, Translations
from prospex.spec._sources import DataSpec, ModelSpec


class Question(Settings):
    """A guided question: one click in the app.

    Examples
    --------
    >>> from prospex.spec import Question
    >>> Question(text="What of renters?", clicks={"home": "rent"}).clicks
    {'home': 'rent'}
    """

    text: str = Field(description="The question, as a person would ask it.")
    clicks: dict[str, Level | list[Level]] = Field(
        default={}, description='Column to value or values. "@outcome" = "missed" asks backwards.'
    )
    model: str | None = Field(
        default=None, description="The model to ask. Default: the one in view."
    )
    focus: str | None = Field(default=None, description="The outcome state to speak of.")
    threshold: FiniteFloat | None = Field(
        default=None, description="The threshold to ask at. Default: the model's own."
    )
    side_by_side: bool = Field(default=False, description="Show every model's answer.")
    finding: str = Field(default="", description="What to notice, shown with the answer.")


class Spec(Settings):
    """Everything that describes an explainer.

    Examples
    --------
    >>> from prospex.spec import Spec
    >>> Spec(title="Loans", models={"current": {"column": "score"}}).learner
    'tuned'
    """

    title: str = Field(default="", description="The explainer's name.")
    description: str = Field(default="", description="One line on what it predicts.")
    noun: str = Field(default="cases", description='What the rows are, in the plural: "people".')
    credit: str = Field(default="", description="Where the data comes from.")
    caveats: list[str] = Field(
        default=[], description="What the data cannot support. The first stands beside the answer."
    )
    data: DataSpec = Field(default=DataSpec(), description="The table, and how to read it.")
    models: dict[str, ModelSpec] = Field(default={}, description="The models, by name.")
    model_inputs: list[str] | None = Field(
        default=None,
        min_length=1,
        description="The only columns that a model is sent, in its order.",
    )
    classes: list[Level] | None = Field(
        default=None, min_length=2, description="The `classes` of every model that names none."
    )
    threshold: FiniteFloat | None = Field(
        default=None,
        description="Flag `positive` from this chance, or from this score in its own units. "
        "Default: the model's own.",
    )
    positive: Level | None = Field(
        default=None,
        description="The class that is flagged, and that one column of chances or scores is for. "
        "Default: 1, true or yes, or a model's second class.",
    )
    model_budget: int = Field(
        default=300_000,
        ge=1,
        description="The most rows that each model is sent, all calls together.",
    )
    outcome: OutcomeSpec = Field(default=OutcomeSpec(), description="How the prediction is shown.")
    outcome_bins: Edges | None = Field(
        default=None, description="Inner edges for a numeric prediction. Default: about its fifths."
    )
    states_from: Path | None = Field(
        default=None,
        description="An earlier explainer's file. Its ranges and levels are taken over, so that "
        "links and figures stay comparable. A column's own `bins` or `order` come first.",
    )
    columns: dict[str, ColumnSpec] = Field(
        default={}, description="Labels, units and states, by column."
    )
    themes: dict[str, list[str]] = Field(
        default={}, description="Theme to the columns shown under it."
    )
    features: list[str] | None = Field(
        default=None,
        min_length=1,
        description="The only columns on the board. The model still gets all.",
    )
    top_features: int | None = Field(
        default=None, ge=1, description="Keep this many features: the most important to the model."
    )
    edges: list[tuple[str, str]] = Field(
        default=[], description='Required arcs, as [parent, child]. The outcome is "@outcome".'
    )
    forbidden_edges: list[tuple[str, str]] = Field(
        default=[], description="Arcs that must not be learnt."
    )
    max_parents: int | None = Field(
        default=None,
        ge=1,
        description="The most parents of a node. Default: 3, with `edges` exempt.",
    )
    learner: str = Field(default="tuned", description="The structure learner's name.")
    discretizer: str = Field(default="model-aware", description="The discretizer's name.")
    effort: Literal["quick", "normal", "thorough"] = Field(
        default="normal", description="How long the build may spend on fidelity."
    )
    min_group: int = Field(
        default=11,
        ge=1,
        description="Groups of fewer people are never counted. 1 gives exact counts.",
    )
    keep_rows: bool | None = Field(
        default=None,
        description="Keep each row's states, to count any group. Default: only if min_group is 1.",
    )
    person: str | Literal[False] | None = Field(
        default=None,
        description="The column that tells whose row it is, or false if rows are independent. "
        "Default: an identifier that repeats.",
    )
    weights: str | None = Field(
        default=None,
        min_length=1,
        description="A column of sampling weights. Rows of weight 0 are left out.",
    )
    protected: list[str] = Field(
        default=[],
        description="Columns such as sex and ethnicity, for the review by group. Their groups and "
        "pairs are counted first.",
    )
    ties: list[Annotated[list[str], Field(min_length=2)]] = Field(
        default=[],
        description="Columns that change together, as [derived, source, ...].",
    )
    cases: str | None = Field(
        default=None,
        description="For public data: a column that names the rows, to list matching ones.",
    )
    seed: int = Field(
        default=0, ge=0, lt=2**32, description="The same seed gives the same explainer."
    )
    questions: list[Question] = Field(default=[], description="Guided questions.")
    translations: Translations = Field(
        default={},
        description='Its words in other languages, by text and then by language: "Age" = { fr = '
        '"Âge" }. A key "COLUMN/TEXT" holds for that column only.',
    )
    views: list[str] | None = Field(
        default=None, description="The views to show, in order. Default: all that apply."
    )
    options: PluginOptions = Field(
        default={}, description="Each plugin's own settings, by the plugin's name."
    )

    @field_validator("themes", mode="before")
    @classmethod
    def _either_way_round(cls, themes: Any) -> Any:
        if not isinstance(themes, dict) or not all(isinstance(v, str) for v in themes.values()):
            return themes
        return {
            theme: [column for column in themes if themes[column] == theme]
            for theme in themes.values()
        }

    @field_validator("person", mode="before")
    @classmethod
    def _a_column_or_false(cls, person: Any) -> Any:
        if person is None or person is False or (isinstance(person, str) and person):
            return person
        raise ValueError("give a column's name, or false if the rows are independent")

    @model_validator(mode="after")
    def _rows_are_public(self) -> Self:
        if self.cases and (self.min_group > 1 or not self.keeps_rows):
            raise ValueError("`cases` lists single rows, so it needs min_group = 1 and keep_rows")
        if self.keep_rows and self.min_group > 1:
            raise ValueError(
                f"keep_rows = true would give away the people whom min_group = {self.min_group} "
                "protects. Remove keep_rows, or set min_group = 1 if the data is public"
            )
        if self.weights and self.weights == self.person:
            raise ValueError("`person` and `weights` must be different columns")
        return self

    @property
    def keeps_rows(self) -> bool:
        """Whether the explainer holds rows: `keep_rows`, or else whether `min_group` is 1.

        Examples
        --------
        >>> from prospex.spec import Spec
        >>> Spec().keeps_rows, Spec(min_group=1).keeps_rows
        (False, True)
        """
        return self.min_group == 1 if self.keep_rows is None else self.keep_rows

    @property
    def outcome_kind(self) -> str | None:
        """`outcome.kind`, or else "number" if there are `outcome_bins`.

        Examples
        --------
        >>> from prospex.spec import Spec
        >>> Spec().outcome_kind, Spec(outcome_bins=[10]).outcome_kind
        (None, 'number')
        """
        return self.outcome.kind or ("number" if self.outcome_bins else None)

    def model(self, name: str) -> ModelSpec:
        """A model's settings, with the spec's own standing in for those that it lacks.

        Parameters
        ----------
        name : str
            Its key under `models`.

        Returns
        -------
        ModelSpec

        Examples
        --------
        >>> from prospex.spec import Spec
        >>> Spec(threshold=0.3).model("current").threshold
        0.3
        """
        own = self.models.get(name) or ModelSpec()
        shared = {
            "inputs": self.model_inputs,
            "classes": self.classes,
            "threshold": self.threshold,
            "positive": self.positive,
        }
        return own.model_copy(update={k: v for k, v in shared.items() if getattr(own, k) is None})

    def is_changeable(self, name: str) -> bool:
        """Whether a change to a column may be suggested.

        Parameters
        ----------
        name : str

        Returns
        -------
        bool

        Examples
        --------
        >>> from prospex.spec import Spec
        >>> Spec(protected=["sex"]).is_changeable("sex")
        False
        """
        own = self.column(name).changeable
        return name not in self.protected if own is None else own

    def column(self, name: str) -> ColumnSpec:
        """A column's settings, which may all be defaults.

        Parameters
        ----------
        name : str
            Its name in the table.

        Returns
        -------
        ColumnSpec

        Examples
        --------
        >>> from prospex.spec import Spec
        >>> Spec(columns={"age": {"unit": "years"}}).column("age").unit
        'years'
        """
        return self.columns.get(name) or ColumnSpec()
