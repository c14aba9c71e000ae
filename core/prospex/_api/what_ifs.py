"""An explainer's answers about changed values, from the response model."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from prospex._api import cases
from prospex._api.answer import Answer
from prospex._api.labels import plain_intervals, plain_shares
from prospex._api.queries import Queries
from prospex._base.errors import ProspexError, unknown
from prospex._base.notices import EvidenceError, notice
from prospex._base.types import AVERAGE, OUTCOME
from prospex._query import asking
from prospex._query.arrays import QueryArrays
from prospex._query.cases import Change
from prospex._query.what_if import WhatIf
from prospex._variables.evidence import Evidence, outside_values, select, spelt_out, typed_values
from prospex.ui.messages import notice_text


class WhatIfs(Queries):
    """Part of an `Explainer`."""

    def what_if(self, evidence: Evidence | None, change: Evidence) -> pd.Series:
        """The model's outcome for cases like the evidence, with some values changed.

        Parameters
        ----------
        evidence : dict or None
            As for `query`.
        change : dict
            Columns and their new values. Those that are tied to them change too.

        Returns
        -------
        Series
            Its `attrs` hold a 90% `interval`, `unchanged`, `rows`, the `state` that was tried, and
            a numeric outcome's `expected`, `expected_interval` and `expected_unchanged`. With
            probabilities they hold `risk`, `risk_interval` and `risk_unchanged`, by class.
            `warnings` are those of an answer for the evidence.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.what_if({"home": "own"}, {"home": "rent"}).idxmax()
        'flagged'
        """
        changes, new = self._read_change(change)
        answer, label = self.query(evidence), ", ".join(new.values())
        tried = asking.what_if(self._changeable(answer, changes), {label: changes})
        changed, states = tried.changed[label], self.about.outcome.states
        clauses = (
            f"{name} were {to if changes[name].value is None else change[name]}"
            for name, to in new.items()
        )
        shares = self._labels.series(OUTCOME, changed.shares).rename(f"if {' and '.join(clauses)}")
        shares.attrs = {
            "interval": plain_intervals(states, tried.intervals[label]),
            "risk": plain_shares(states, changed.risk),
            "risk_interval": plain_intervals(states, tried.risk_intervals.get(label)),
            "risk_unchanged": plain_shares(states, tried.unchanged.risk),
            "state": label,
            "clear": tried.is_clear(label),
            "rows": tried.rows,
            "unchanged": plain_shares(states, tried.unchanged.shares),
            "expected": changed.mean,
            "expected_interval": tried.mean_intervals.get(label),
            "expected_unchanged": tried.unchanged.mean,
            "warnings": answer.warnings,
        }
        return shares

    def joint_change(self, answer: Answer, change: Evidence) -> WhatIf:
        """As `what_if`, for an answer's cases and any figure.

        Parameters
        ----------
        answer : Answer
            From this explainer, for any of its models.
        change : dict
            As for `what_if`.

        Returns
        -------
        WhatIf
            With one label in `changed`: the new states, with commas between.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> list(ex.joint_change(ex.overall, {"home": "rent", "age": 34}).changed)
        ['rent, 30 to 44']
        """
        changes, new = self._read_change(change)
        return asking.what_if(self._changeable(answer, changes), {", ".join(new.values()): changes})

    def _read_change(self, change: Evidence) -> tuple[dict[str, Change], dict[str, str]]:
        """Each feature's change, and the label of its new state."""
        given = spelt_out(self.variables, self.flagged, change)
        selection, outside = select(self.features, given)[0], outside_values(self.features, given)
        several = {name for name, states in selection.items() if len(states) > 1}
        if not selection or several & {*map(str, change)}:
            raise ProspexError("A what-if changes each feature to one value: {column: value}.")
        values = typed_values(self.features, change)
        changes = {name: Change(state, values.get(name)) for name, (state, *_) in selection.items()}
        for name in several:  # flags that were turned off leave the other states
            bars = enumerate(self.overall.arrays.bars[self.slices[name]].tolist())
            chances = tuple(share * (state in selection[name]) for state, share in bars)
            changes[name] = Change(chances.index(max(chances)), shares=chances)
        for name, (state, *_) in changes.items():
            label = self.features[name].states[state]
            if name in outside:
                raise ProspexError(
                    f"That {name!r} is outside the data, so the model was not run with it. The "
                    f"nearest what-if is {label!r}."
                )
            if state in self.features[name].rare:
                raise ProspexError(f"Too few rows have {name!r} = {label!r} to give values to try.")
        return changes, {name: " or ".join(own) for name, own in self.labels(selection).items()}

    def changes(self, answer: Answer, feature: str) -> WhatIf:
        """Every what-if on one feature, for an answer's cases.

        Parameters
        ----------
        answer : Answer
            From this explainer, for any of its models.
        feature : str

        Returns
        -------
        WhatIf

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> list(ex.changes(ex.overall, "home").changed)
        ['family', 'own', 'rent']
        """
        if feature not in self.features:
            raise unknown("feature", feature, self.features)
        own = self.features[feature]
        states = {
            label: {feature: Change(s)} for s, label in enumerate(own.states) if s not in own.rare
        }
        return asking.what_if(self._changeable(answer, [feature]), states)

    def _changeable(self, answer: Answer | Evidence, names: Collection[str] = ()) -> QueryArrays:
        """An answer's arrays for this model and threshold, if some features can be changed."""
        arrays = self._own(answer)
        reason = asking.refusal(arrays, names)
        if reason and reason.code == "what_if_not_run":  # a reader has no budget to raise
            label = self.features[str(reason.params["feature"])].label
            raise EvidenceError(notice_text(reason), notice("what_if_untried", feature=label))
        if reason:
            raise ProspexError(notice_text(reason))
        return arrays

    def contributions(self, case: Evidence | Answer, state: Any = None) -> pd.Series:
        """How much each fact of a case raises or lowers the model's answer, by its own effect.

        Parameters
        ----------
        case : dict or Answer
            Evidence as for `query`, usually a whole record.
        state : str or class value, optional
            The outcome that is followed. By default the flagged one, or a mean.

        Returns
        -------
        Series
            Shapley values against everyone, largest first: in risk, else in the chance of that
            label, or in the outcome's unit. A fact that the model ignores has exactly 0.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer().contributions({"home": "rent", "age": 34}).round(1).to_dict()
        {'home': 0.7, 'age': 0.0}
        """
        arrays = self._changeable(case)
        followed = self.flagged if state is None else self.about.outcome.state_of(state)
        return cases.contributions(arrays, self._metric(AVERAGE if followed is None else followed))

    def turns(self, case: Evidence | Answer) -> list[cases.Turn]:
        """The smallest changes after which the model is likely to give a case another label.

        They are estimates of the model, and no advice. What the spec marks as not `changeable`
        is left alone.

        Parameters
        ----------
        case : dict or Answer
            As for `contributions`.

        Returns
        -------
        list of Turn
            Up to three, of one feature or else two. An amount has none.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer().turns({"home": "own"})[0].change
        {'home': 'rent'}
        """
        return cases.turns(self._changeable(case))

    @property
    def interactions(self) -> pd.DataFrame:
        """The pairs of features that act together, as `first`, `second` and `strength`.

        The strength is the mean size of what changing both does beyond changing each. The table
        is empty where none is beyond our own error, or the model could not be called.
        """
        return pd.DataFrame(
            asking.interactions(self.overall.arrays), columns=["first", "second", "strength"]
        )
