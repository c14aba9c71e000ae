"""One model at one threshold, beside the truth."""

from dataclasses import dataclass, field

from prospex._query.bands import Bands
from prospex._query.calibration import Calibration
from prospex._query.rates import Association
from prospex._query.target import Target
from prospex._response.model import Response
from prospex._variables.labels import Labels
from prospex._variables.risk import Risk


@dataclass(frozen=True)
class Predictor:
    """The targets that answer for it, and how they go together."""

    number: int
    labels: Target
    """At the model's own threshold."""
    truth: Target | None
    associations: list[Association]
    row_labels: Labels | None
    """For the kept rows."""
    response: Response | None
    risk: Risk | None = None
    scores: Target | None = None
    bands: Bands | None = None
    calibration: Calibration | None = None
    memo: dict[str, float] = field(default_factory=dict, init=False, compare=False)
    """Figures for everyone, which many answers need."""

    @property
    def threshold(self) -> float | None:
        """The one in force."""
        return float(self.bands.edges[self.bands.cut]) if self.bands else None

    @property
    def is_moved(self) -> bool:
        """Whether that is not the model's own."""
        return self.bands is not None and self.bands.cut != self.bands.own

    @property
    def has_probabilities(self) -> bool:
        """Whether there is a risk to report."""
        return self.risk is not None and self.risk.is_probability

    @property
    def can_cross(self) -> bool:
        """Whether it is known how the model and the truth agree row by row."""
        return self.truth is not None and bool(self.associations)
