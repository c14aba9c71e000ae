"""What a query gives back."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from prospex._answers.clashes import find_clashes
from prospex._answers.counting import NOISE
from prospex._answers.hits import Hits
from prospex._answers.reading import Reading
from prospex._answers.scale import Estimate
from prospex._answers.surrogate import Surrogate
from prospex._lazy import lazy
from prospex._types import OUTCOME
from prospex.wording import answer_html, answer_text, next_to_none

if TYPE_CHECKING:
    from prospex._explainer import Explainer

_FEW_CASES = 30
_WEAK_SKILL = 0.1


class Answer:
    """The model's behaviour among cases like the evidence."""

    def __init__(
        self, explainer: "Explainer", surrogate: Surrogate, reading: Reading, outside: list[str]
    ) -> None:
        self.explainer = explainer
        self.reading = reading
        """The same numbers as plain arrays, for code that must be quick."""
        self._surrogate, self._outside = surrogate, outside

    @property
    def evidence(self) -> dict[str, list[str]]:
        """The evidence as state labels."""
        return self.explainer.labels(self.reading.selection)

    @lazy
    def outcome(self) -> "pd.Series[float]":
        """The probability of each of the model's outcomes."""
        return self.explainer.series(OUTCOME, self.reading.outcome)

    @lazy
    def truth(self) -> "pd.Series[float] | None":
        """The same for the true outcome, where that was given."""
        truth = self.reading.truth
        return None if truth is None else self.explainer.series(OUTCOME, truth).rename("truth")

    @lazy
    def interval(self) -> pd.DataFrame:
        """A 90% interval for each probability in `outcome`."""
        ends = np.column_stack(self.reading.interval)
        return pd.DataFrame(ends, self.outcome.index, ["low", "high"])

    @lazy
    def marginals(self) -> "Mapping[str, pd.Series[float]]":
        """How each feature is spread among these cases."""
        return _Marginals(self)

    @property
    def rows(self) -> int | None:
        """About how many validation rows match; `None` if too few to tell, or if none are kept."""
        return self.reading.rows

    @property
    def expected(self) -> float | None:
        """For a numeric outcome, the model's mean prediction."""
        mean: float | None = self.reading.estimate.mean
        return mean

    @property
    def expected_interval(self) -> tuple[float, float] | None:
        """A 90% interval for `expected`."""
        return self.reading.mean_interval

    @property
    def expected_truth(self) -> float | None:
        """For a numeric outcome, the mean true value."""
        return self.reading.true_estimate.mean if self.reading.true_estimate else None

    def hits(self, state: Any) -> Hits:
        """The model's recall and precision for one outcome state, among the matching rows."""
        return self.reading.hits(self.explainer.about.outcome.state_of(state))

    @lazy
    def without_each(self) -> dict[str, Estimate]:
        """For each click, the outcome with all the other clicks but not that one."""
        features, reading = self.explainer.features, self.reading
        return {
            name: reading.regrouped(name, np.ones((1, len(features[name].states)), np.bool_)).row(0)
            for name in reading.selection
        }

    @lazy
    def clashes(self) -> list[tuple[str, str]]:
        """Pairs of clicked features whose values hardly ever occur together."""
        if self.rows is not None or len(self.reading.selection) < 2:
            return []
        return find_clashes(self._surrogate, self.reading.selection, self.explainer.about.rows)

    @property
    def cases(self) -> list[str] | None:
        """The names of the matching rows, for public data that lists them."""
        names = self.explainer.about.case_names
        return None if names is None else sorted(names[row] for row in self.reading.members())

    @lazy
    def warnings(self) -> list[str]:
        """Reasons to be careful with this answer, in plain words."""
        explainer, selection = self.explainer, self.reading.selection
        noun, describe = explainer.about.noun, explainer.describe
        found, none = list(self._outside), next_to_none(explainer.about.min_group)
        found += [
            f"These clash: {describe({first: selection[first]})}, and "
            f"{describe({second: selection[second]})}. Such {noun} are very rare or absent."
            for first, second in self.clashes[:3]
        ]
        found += [
            f"The data has {none} {noun} with {describe({name: states})}."
            for name, states in selection.items()
            if set(states) <= set(explainer.features[name].rare)
        ]
        if self.rows is None and self.reading.support < explainer.about.min_group:
            found.append(f"Hardly any {noun} match, so this is an estimate from similar ones.")
        elif self.reading.support < _FEW_CASES:
            found.append(f"Few {noun} match, so this answer is rough.")
        elif self.rows and self.reading.true_estimate:
            known = self.reading.truth_rows or 0
            if known < max(_FEW_CASES, self.rows / 2) and known < self.rows - 2 * NOISE:
                found.append(f"The truth is known for only some of these {noun}, so it is rough.")
        return found + self._weaknesses()

    def _weaknesses(self) -> list[str]:
        fidelity, selection = self.explainer.card.fidelity, self.reading.selection
        if not selection or (self.rows or 0) >= 10 * _FEW_CASES:
            return []  # so many rows correct whatever the network gets wrong
        for group in fidelity.weak_groups:
            inside = all(
                name in selection and set(selection[name]) <= set(states)
                for name, states in group.clicks.items()
            )
            if inside and group.beyond_chance:
                where = self.explainer.describe(group.clicks)
                return [f"In tests, this tool followed the model poorly for {where}."]
        skills = [step.skill for step in fidelity.by_clicks if step.skill is not None]
        if skills and max(skills) < _WEAK_SKILL:
            return ["In tests, the features shown here said little about what the model does."]
        return []

    def to_dict(self, *, marginals: bool = True) -> dict[str, Any]:
        """The answer as plain data, ready for JSON."""
        explainer, reading = self.explainer, self.reading
        states, (low, high) = explainer.about.outcome.states, reading.interval

        def by_state(values: Any) -> dict[str, Any]:
            return dict(zip(states, values, strict=True))

        ends = zip(low.tolist(), high.tolist(), strict=True)
        found = {
            "model": explainer.model,
            "evidence": self.evidence,
            "outcome": by_state(reading.outcome.tolist()),
            "interval": by_state({"low": low, "high": high} for low, high in ends),
            "truth": None if reading.truth is None else by_state(reading.truth.tolist()),
            "expected": self.expected,
            "expected_interval": self.expected_interval,
            "expected_truth": self.expected_truth,
            "rows": self.rows,
            "sampled": explainer.about.source_rows > explainer.about.rows,
            "warnings": self.warnings,
        }
        if marginals:
            bars = reading.bars.tolist()
            found["marginals"] = {
                name: dict(zip(explainer.features[name].states, bars[span], strict=True))
                for name, span in explainer.slices.items()
            }
        return found

    def table(self) -> pd.DataFrame:
        """The outcome, its interval and the truth, side by side."""
        table = self.interval.copy()
        table.insert(0, "model", self.outcome)
        return table if self.truth is None else table.assign(truth=self.truth)

    def __repr__(self) -> str:
        return answer_text(self)

    def _repr_html_(self) -> str:
        return answer_html(self)


class _Marginals(Mapping[str, "pd.Series[float]"]):
    """Makes a feature's Series only when it is asked for."""

    def __init__(self, answer: Answer) -> None:
        self._explainer, self._reading = answer.explainer, answer.reading

    def __getitem__(self, name: str) -> "pd.Series[float]":
        return self._explainer.series(name, self._reading.bars[self._explainer.slices[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self._explainer.features)

    def __len__(self) -> int:
        return len(self._explainer.features)

    def __repr__(self) -> str:
        return repr({name: shares.round(3).to_dict() for name, shares in self.items()})
