"""One model at one threshold, beside the truth."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from prospex._base.types import Ints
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

    @cached_property
    def row_states(self) -> Ints | None:
        """Each kept row's label at the threshold in force."""
        bands, own = self.bands, self.row_labels
        return None if own is None else bands.labels[bands.of_rows] if bands else own.states

    @cached_property
    def strata(self) -> Ints | None:
        """Each band's stratum of the calibration curve."""
        if not (self.bands and self.calibration):
            return None
        return np.searchsorted(self.calibration.strata, self.bands.parents, "right")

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
