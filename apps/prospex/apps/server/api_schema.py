"""What the API takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from prospex import Explainer, Not

MAX_BODY = 2**20  # bytes: 5 kB for each query of a full batch
MAX_BATCH = 200  # a batch runs on the event loop, where every visitor waits for it

Name = Annotated[str, Field(max_length=1_000)]
Whole = Annotated[int, Field(gt=-(2**63), lt=2**63)]  # a long code would not survive as a float
Value = Name | Whole | FiniteFloat | bool | None
Values = Value | Annotated[list[Value], Field(min_length=1, max_length=100)]
Shares = dict[str, float]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class AnythingBut(Strict):
    """Every state except these."""

    values: Values = Field(alias="not")


Evidence = Annotated[dict[str, Values | AnythingBut], Field(max_length=2_000)]


def as_evidence(given: Mapping[str, Any]) -> dict[str, Any]:
    """Evidence from JSON, as the Python API takes it."""
    return {name: Not(v.values) if isinstance(v, AnythingBut) else v for name, v in given.items()}


class ToModel(Strict):
    """Which model is asked, and at which threshold."""

    model: str | None = Field(default=None, description="Default: the explainer's first model.")
    threshold: FiniteFloat | None = Field(
        default=None,
        description="The risk or score from which a case is flagged. Default: the model's own, or "
        "the one that the site has fixed.",
    )


class Question(ToModel):
    """Evidence maps a feature to a value or a state's label, a list of them, or {"not": …}.

    To ask backwards, it may also name "@outcome" and "@truth": {"@outcome": "missed"}.
    """

    evidence: Evidence = {}


class Batch(ToModel):
    """Several pieces of evidence, each answered on its own."""

    queries: list[Evidence] = Field(min_length=1, max_length=MAX_BATCH)
    marginals: bool = Field(default=False, description="Give every feature's shares too.")


class Change(Question):
    """Evidence, and some features with the values that they are changed to."""

    change: dict[str, Value] = Field(min_length=1, max_length=100)


class OneCase(Question):
    """Evidence that describes one case, usually a whole record."""

    state: Name | None = Field(
        default=None, description="The outcome to follow. Default: the flagged one, or a mean."
    )


class Split(Question):
    """Evidence, and the one or two features by which its cases are split."""

    columns: list[Name] = Field(min_length=1, max_length=2)


class Column(ToModel):
    """A feature, usually a protected one."""

    column: Name


class TwoGroups(ToModel):
    """Evidence for each of two groups."""

    first: Evidence = {}
    second: Evidence = {}


class OtherModel(ToModel):
    """The model to compare with. Each is at its own threshold, whatever `threshold` is."""

    against: Name


class Capacity(ToModel):
    """How many cases can be followed up."""

    share: float = Field(ge=0, le=1, description="Of everyone: 200 in 1,000 is 0.2.")


class Mismatch(ToModel):
    """What the model is set beside. Labels are at each model's own threshold."""

    against: Name | None = Field(default=None, description="Another model. Default: the truth.")
    state: Name | None = Field(default=None, description="The outcome that is compared.")


class Reply(Strict):
    build: str = Field(description="The build of the explainer that answered.")


Warnings = Annotated[list[str], Field(description="Reasons to be careful with the evidence.")]


class Problem(Strict):
    error: str = Field(description="The cause, in words.")


class Health(Strict):
    status: Literal["ok", "degraded"] = Field(
        description="Degraded: an explainer is broken, or a changed file was refused."
    )


class Listed(Strict):
    name: str
    title: str
    description: str
    status: Literal["ready", "building", "broken"]
    build: str | None = Field(description="The one that is served.")
    update: Literal["building", "refused"] | None = Field(
        description="What has become of a change to its files, while that is not served."
    )


class Catalogue(Strict):
    explainers: list[Listed]


class Feature(Strict):
    name: str
    label: str
    unit: str
    theme: str
    kind: Literal["number", "date", "category"]
    states: list[str]


class Risk(Strict):
    is_probability: bool = Field(description="If not, the model's scores only rank cases.")
    positive: str | None = Field(description="The class that is flagged; null for more than two.")
    own_threshold: float | None = Field(description="Null if there is no threshold to move.")
    threshold_source: Literal["given", "model", "rate"] = Field(
        description="Whether that is the spec's, the model's, or set to flag as many as truly are."
    )
    threshold: float | None = Field(description="The one in force if a request gives none.")


class Score(Strict):
    measure: str
    state: str = Field(description="The outcome that it is for, if it is for one.")
    model: float | None
    baseline: float | None = Field(description="That of a guess that ignores the features.")
    low: float | None
    high: float | None


class Described(Reply):
    built_on: date | None = Field(description="Null for a file of format 1.")
    name: str
    title: str
    description: str
    noun: str
    credit: str
    caveats: list[str]
    rows: int
    people: int | None = Field(description="Null unless some have several rows.")
    weighted: bool
    min_group: int
    protected: list[str]
    models: list[str]
    risks: dict[str, Risk | None] = Field(description="By model; null for one without scores.")
    scores: dict[str, list[Score]] = Field(description="By model, against the truth.")
    threshold_is_fixed: bool = Field(description="If so, a request for another is refused.")
    outcome: Feature
    features: list[Feature]


class Interval(Strict):
    low: float
    high: float


class Rate(Interval):
    value: float
    counted: bool


class Answer(Reply):
    model: str
    evidence: dict[str, list[str]] = Field(description="The evidence as state labels.")
    values: dict[str, float] = Field(
        description="The numbers that count as themselves, not as ranges. Dates are days from 1970."
    )
    outcome: Shares = Field(description="The share that gets each of the model's outcomes.")
    interval: dict[str, Interval] = Field(description="A 90% interval for each.")
    risk: Shares | None = Field(description="The model's mean probability for each class.")
    risk_interval: dict[str, Interval] | None = Field(description="A 90% interval for each.")
    threshold: float | None = Field(description="That of `outcome`, `rates` and `confusion`.")
    confusion: dict[str, Shares] | None = Field(
        description="Predicted, true, the share of the group. All the shares sum to 1."
    )
    counted: bool = Field(
        description="Whether `outcome`, `truth` and the means are all counted, not estimated."
    )
    truth: Shares | None = Field(description="As `outcome`, for the true outcome.")
    expected: float | None = Field(description="A numeric outcome's mean.")
    expected_interval: tuple[float, float] | None = Field(description="Its 90% interval.")
    expected_truth: float | None = Field(description="As `expected`, for the true outcome.")
    truth_interval: dict[str, Interval] | None = Field(description="As `interval`, for `truth`.")
    expected_truth_interval: tuple[float, float] | None = Field(description="For `expected_truth`.")
    rates: dict[str, Rate] | None = Field(
        description="flagged, recall, precision and false_positive_rate, as far as they are known."
    )
    rows: int | None = Field(
        description="How many rows match, or about how many; null for under `min_group`."
    )
    sampled: bool = Field(description="Whether `rows` counts within a sample of the table.")
    warnings: list[str]
    marginals: dict[str, Shares] = {}


class Answers(Reply):
    answers: list[Answer]


class Preview(Reply):
    preview: dict[str, dict[str, Shares]] = Field(description="Feature, state, outcome if clicked.")
    risk: dict[str, dict[str, Shares]] | None = Field(description="The same for the mean risk.")
    threshold: float | None = Field(description="That of `preview`.")
    next_questions: Shares = Field(
        description="Expected bits about the risk, or else the outcome, largest first."
    )
    warnings: Warnings


class WhatIf(Reply):
    """Always an estimate, from an imitation of the model."""

    outcome: Shares = Field(description="The model's outcome with the value changed.")
    interval: dict[str, Interval] = Field(description="A 90% interval for each share of that.")
    unchanged: Shares = Field(description="Its outcome for the group as it is.")
    risk: Shares | None = Field(description="Its mean probabilities with the value changed.")
    risk_interval: dict[str, Interval] | None = Field(description="A 90% interval for each.")
    risk_unchanged: Shares | None = Field(description="The same for the group as it is.")
    threshold: float | None = Field(description="That of `outcome` and `unchanged`.")
    state: str = Field(
        description="The state that it was changed to, or several, with commas between."
    )
    clear: bool = Field(description="Whether the effect is larger than our own error.")
    rows: int | None = Field(description="As in an answer.")
    expected: float | None
    expected_interval: tuple[float, float] | None
    expected_unchanged: float | None
    warnings: Warnings


class Turn(Strict):
    change: dict[str, Value] = Field(description="One or two new values, as a what-if takes them.")
    outcome: Shares = Field(description="The chance of each of the model's outcomes after that.")
    risk: Shares | None = Field(description="The model's probabilities after that.")


class Case(Reply):
    """An estimate from an imitation of the model, and no advice."""

    answer: Answer
    state: str | None = Field(description="The outcome that is followed; null for a mean.")
    contributions: Shares = Field(
        description="How far each fact moves that outcome's risk, else its chance, or the mean, "
        "from everyone's. Largest first."
    )
    turns: list[Turn] = Field(
        description="Up to three small changes that are likely to bring another outcome."
    )


class Group(Strict):
    evidence: dict[str, list[str]] = Field(description="Its state of each of the columns.")
    rows: int | None = Field(description="As in an answer.")
    figures: dict[str, Rate] = Field(
        description="risk, observed, flagged, recall, precision and false_positive_rate; or for a "
        "numeric outcome expected, observed and error. One with too few people is left out."
    )
    differs: list[str] = Field(description="The figures that differ from the largest group's.")


class Groups(Reply):
    """Differences are those beyond chance. No figure here can show that a model is fair."""

    groups: list[Group]
    threshold: float | None
    warnings: Warnings


class Proxies(Reply):
    proxies: Shares = Field(
        description="The share of the doubt about the column that each input removes."
    )


class Shift(Strict):
    distance: float = Field(description="The share that would have to be in another state.")
    clear: bool = Field(description="Whether that is beyond chance.")
    part: float | None = Field(description="Its part of the gap; null if that is not known.")
    part_low: float | None
    part_high: float | None


class Differences(Reply):
    features: dict[str, Shift] = Field(description="The one that differs most comes first.")
    gap: float = Field(description="The second's risk, else share, else mean, less the first's.")
    rest: float = Field(description="The gap less all the parts.")
    inferred: bool = Field(description="If so, there are no what-ifs, and the parts overlap.")
    warnings: Warnings


class Switch(Strict):
    evidence: dict[str, list[str]] = Field(description="The group; empty for everyone.")
    rows: int | None = Field(description="Null for under `min_group` people.")
    share: float | None = Field(description="Of the group.")
    counted: bool
    observed: tuple[float, float, float] | None = Field(
        description="The share of them that had the outcome, and its 90% interval."
    )


class Switches(Reply):
    newly_flagged: list[Switch] = Field(description="By `model`, and not by `against`.")
    dropped: list[Switch] = Field(description="The other way round.")


class Driver(Strict):
    direct: float | None = Field(description="The typical move if only this were changed.")
    associated: float = Field(description="The typical move among such cases.")


class Interaction(Strict):
    first: str
    second: str
    strength: float = Field(description="What changing both does beyond changing each.")


class Drivers(Reply):
    drivers: dict[str, Driver] = Field(description="By feature, the largest first.")
    interactions: list[Interaction] = Field(description="Those beyond our own error.")


class Band(Strict):
    low: float
    high: float = Field(description="A score of just this is in the next band.")
    share: float


class CalibrationPoint(Interval):
    score: float = Field(description="The mean score at one level of it.")
    observed: float = Field(description="The true rate there, which `low` and `high` are for.")
    share: float = Field(description="Of the group.")
    counted: bool


class Risks(Reply):
    spread: list[Band] = Field(description="The group's share in each band of the score.")
    calibration: list[CalibrationPoint] = Field(description="Empty without the truth.")
    warnings: Warnings


class Threshold(Reply):
    threshold: float = Field(
        description="The lowest on offer that flags no more than the share, or else the highest."
    )
    flagged: float = Field(description="The share of everyone that it flags.")


class Gap(Strict):
    evidence: dict[str, list[str]] = Field(description="The group; empty for everyone.")
    higher: float = Field(description="The share of it in which the model is above the other.")
    lower: float = Field(description="The share in which it is below.")
    state: str | None = Field(description="The outcome that counts as higher; null for numbers.")


class Gaps(Reply):
    higher: list[Gap] = Field(description="Where the model is further above than elsewhere.")
    lower: list[Gap] = Field(description="Where it is further below.")
    overall: Gap | None = Field(description="A gap that is everywhere.")
    compares_risk: bool = Field(description="Whether probabilities are compared, or labels.")


@dataclass(frozen=True)
class Operation:
    """Something that is asked of an explainer with a POST, so that no log holds the evidence."""

    summary: str
    takes: type[ToModel]
    gives: type[Reply]
    run: Callable[[Explainer, Any], dict[str, Any]]
    is_quick: bool = False
    """Whether it is usually done sooner than a thread could take it."""
