"""What the build found out about a model, and about this tool's own fidelity."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from prospex._api.queries import Queries
from prospex._base.errors import ProspexError
from prospex._base.notices import Notice
from prospex._base.records import Record
from prospex._base.types import AVERAGE, TRUTH
from prospex._query.dependence import Reliance, dependences, reliance
from prospex._query.gaps import Finding, Gap, between
from prospex.ui.messages import notice_text


class Findings(Queries):
    """Part of an `Explainer`."""

    def gaps(
        self, *, higher: bool = True, against: str | None = None, state: str | None = None
    ) -> list[Gap]:
        """Groups in which the model is further above, or below, the truth than elsewhere.

        Parameters
        ----------
        higher : bool, default True
        against : str, optional
            Another model, to compare with in place of the truth.
        state : str, optional
            The outcome that is compared. By default a mean, the class that the explainer speaks
            of, or each of more than two classes.

        Returns
        -------
        list of Gap
            The largest gap first. One that is everywhere blames no group: see `overall_gap`.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.gaps(higher=False, against="debtors")[0].state
        'flagged'
        """
        findings = self._findings(against, state)
        return [self._gap(f) for f in findings if f.clicks and (f.difference > 0) == higher]

    def overall_gap(self, *, against: str | None = None, state: str | None = None) -> Gap | None:
        """The gap for everyone, if there is one beyond chance outside the groups of `gaps`.

        Parameters
        ----------
        against, state : str, optional
            As for `gaps`.

        Returns
        -------
        Gap or None

        Examples
        --------
        >>> import prospex
        >>> from prospex.testing import example_rows
        >>> rows = example_rows(outcome=True)
        >>> prospex.explain(["no"] * len(rows), rows, rows["outcome"]).overall_gap().evidence
        {}
        """
        return next((self._gap(f) for f in self._findings(against, state) if not f.clicks), None)

    def compares_risk(self, against: str | None = None) -> bool:
        """Whether `gaps` compares probabilities. Otherwise it compares labels, at each model's own
        threshold.

        Parameters
        ----------
        against : str, optional
            As for `gaps`.

        Returns
        -------
        bool

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer("risk").compares_risk()
        True
        """
        return all(
            self.using(name)._predictor.has_probabilities
            for name in (self.model, against or self.model)
        )

    def _findings(self, against: str | None, state: str | None) -> list[Finding]:
        data, outcome = self._data, self.about.outcome
        other = data.numbers[self.using(against).model] if against else TRUTH
        if other not in data.held:
            raise ProspexError("Finding gaps needs the truth or another model.")
        if data.pair_tables is None:
            raise ProspexError(notice_text(Notice(code="no_totals")))
        foci = outcome.gap_foci(self.about.focus) if state is None else [outcome.state_of(state)]
        return between(data.findings, data.numbers[self.model], other, foci)

    def _gap(self, finding: Finding) -> Gap:
        state = None if finding.focus == AVERAGE else self.about.outcome.states[finding.focus]
        return Gap(self.labels(finding.clicks), finding.higher, finding.lower, state)

    @property
    def importance(self) -> pd.Series:
        """The share of rows whose outcome changes when each feature is shuffled."""
        return pd.Series(self.card.importance, list(self.features), name="importance")

    @cached_property
    def reliance(self) -> Reliance:
        """The `strengths` of the features that the model leans on, and whether it `is_inferred`."""
        return reliance(self.card, list(self.features), self.dependences)

    @cached_property
    def dependences(self) -> dict[tuple[str, str], float]:
        """The pairs of features that go together beyond chance, each with a strength up to 1."""
        return dependences(self._data)

    @property
    def fidelity(self) -> pd.DataFrame:
        """How well answers match the model and the truth for held-out people, by clicks."""
        columns = ["clicks", "skill", "agreement", "calibration_error"]
        columns += ["mean_skill", "risk_skill", "truth_skill", "truth_mean_skill"]
        return _table(self.card.fidelity.by_clicks, columns).set_index("clicks").astype(float)

    @property
    def calibration(self) -> pd.DataFrame:
        """What the surrogate said against how often the model agreed, on held-out rows."""
        return _table(self.card.fidelity.calibration, ["said", "happened", "answers"])

    @property
    def weak_groups(self) -> pd.DataFrame:
        """The groups in which held-out rows are furthest from the surrogate."""
        table = _table(self.card.fidelity.weak_groups, ["clicks", "rows", "gap", "beyond_chance"])
        return table.assign(clicks=table["clicks"].map(self.labels))

    @property
    def scores(self) -> pd.DataFrame:
        """The model against the truth, with a naive baseline and a 90% interval."""
        return _table(self.card.scores, ["measure", "state", "model", "baseline", "low", "high"])


def _table(records: Sequence[Record], columns: list[str]) -> pd.DataFrame:
    rows: list[Mapping[str, Any]] = [dict(record) for record in records]
    return pd.DataFrame(rows, columns=columns)
