"""An explainer's answers among cases like some evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from prospex._api.answer import Answer
from prospex._api.variants import Variants
from prospex._base.errors import ProspexError, listing
from prospex._base.notices import Notice
from prospex._base.types import OUTCOME
from prospex._query.arrays import QueryArrays, is_from
from prospex._variables.evidence import Evidence, Selection, select, spelt_out, typed_values
from prospex._variables.frames import as_frame
from prospex.ui.messages import OutcomeMetric


class Queries(Variants):
    """Part of an `Explainer`."""

    def query(self, evidence: Evidence | None = None) -> Answer:
        """What the model says among cases like the evidence.

        Parameters
        ----------
        evidence : dict, optional
            Maps a column to a value, a state's label, a list of either, or `Not(...)`.
            A number alone counts as that very number, if the model could be called at the build.
            To ask backwards, `OUTCOME` takes the model's states, or one of "flagged", "not
            flagged", "caught", "missed", "false alarm" and "rightly left". `TRUE_OUTCOME` takes
            the true states.

        Returns
        -------
        Answer

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.query({"home": "rent", "age": 34}).evidence
        {'home': ['rent'], 'age': ['30 to 44']}
        """
        evidence = {} if evidence is None else evidence
        return self.answer(*self.select(evidence), typed_values(self.features, evidence))

    def select(self, evidence: Evidence) -> tuple[Selection, list[Notice]]:
        """Evidence as state numbers.

        Parameters
        ----------
        evidence : dict
            As for `query`.

        Returns
        -------
        selection, notices
            As `answer` takes them.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer().select({"@outcome": "missed"})[0]
        {'@outcome': (0,), '@truth': (1,)}
        """
        return select(self.variables, spelt_out(self.variables, self.flagged, evidence))

    def answer(
        self,
        selection: Selection,
        notices: Sequence[Notice] = (),
        values: Mapping[str, float] | None = None,
    ) -> Answer:
        """As `query`, for evidence that is already state numbers.

        Parameters
        ----------
        selection : dict
            A tuple of state numbers for each clicked feature.
        notices : sequence, optional
            Warnings about the evidence, to be given with the answer.
        values : dict, optional
            Exact numbers within the selected ranges, as in `Answer.values`.

        Returns
        -------
        Answer

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.answer({"age": (0,)}).evidence
        {'age': ['under 30']}
        """
        for name, states in selection.items():
            size = len(self.variables[name].states) if name in self.variables else 0
            if not states or min(states) < 0 or max(states) >= size or len({*states}) < len(states):
                raise ProspexError(f"{name!r} has no states numbered {states}.")
        for name, value in (values or {}).items():
            if name not in self.features or selection.get(name) != tuple(
                self.features[name].bin(np.array([value]))
            ):
                raise ProspexError(
                    f"{value!r} is not in the one range that is selected for {name!r}."
                )
        arrays = QueryArrays(
            self._data, self._predictor, self.card, selection, self.overall.arrays, notices, values
        )
        return Answer(self.model, arrays, self._labels)

    def _own(self, answer: Answer | Evidence | None) -> QueryArrays:
        """The arrays of an answer's cases, or of some evidence, for this model and threshold."""
        if not isinstance(answer, Answer):
            return self.query(answer).arrays
        arrays = answer.arrays
        if not is_from(arrays, self._data):
            raise ProspexError("That answer is another explainer's. Ask this one with `query`.")
        if (answer.model, arrays.threshold) != (self.model, self.threshold):
            return self.answer(arrays.selection, (), arrays.typed).arrays
        return arrays

    def _metric(self, focus: int | None = None, risk: bool = True) -> OutcomeMetric:
        if focus is not None and focus not in self.about.outcome.foci:
            raise ProspexError(f"The outcome has no state numbered {focus}.")
        return OutcomeMetric(self.overall.arrays, focus, risk=risk)

    def states(self, frame: Any) -> pd.DataFrame:
        """The state of every cell, for each feature on the board.

        Parameters
        ----------
        frame : DataFrame

        Returns
        -------
        DataFrame
            State labels. A value never seen goes to "other", or to the commonest state.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> from prospex.testing import example_rows
        >>> ex.states(example_rows(3).assign(age=34))["age"].tolist()
        ['30 to 44', '30 to 44', '30 to 44']
        """
        table = as_frame(frame)
        for name, feature in self.features.items():
            if feature.flags and name not in table and {*feature.flags.levels} <= {*table.columns}:
                table = table.assign(**{name: feature.flags.cells(table)})
        if lacking := [name for name in self.features if name not in table]:
            raise ProspexError(f"The table lacks the column {listing(lacking)}.")
        labels = {
            name: np.array(feature.states, object)[feature.encode(table[name])]
            for name, feature in self.features.items()
        }
        return pd.DataFrame(labels, table.index)

    def labels(self, selection: Selection) -> dict[str, list[str]]:
        """State numbers as evidence.

        Parameters
        ----------
        selection : dict
            As for `answer`.

        Returns
        -------
        dict

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.labels({"home": (1, 2)})
        {'home': ['own', 'rent']}
        """
        return self._labels.evidence(selection)

    def preview(self, evidence: Evidence | None = None) -> pd.DataFrame:
        """The outcome if each state were clicked next, in place of any click on its feature.

        Parameters
        ----------
        evidence : dict, optional
            As for `query`.

        Returns
        -------
        DataFrame
            Indexed by feature and state, with a column for each outcome.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.preview().loc["home", "flagged"].idxmax()
        'rent'
        """
        previews, labels = self.query(evidence).arrays.previews.shares, self._labels
        return pd.DataFrame(previews, labels.every_state.view(), labels.index(OUTCOME))

    def next_questions(self, evidence: Evidence | Answer | None = None) -> pd.Series:
        """What each feature not yet clicked is expected to tell about the outcome.

        Parameters
        ----------
        evidence : dict or Answer, optional
            As for `query`, or its answer.

        Returns
        -------
        Series
            Mutual information in bits, largest first. It follows the risk, where there is one.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.next_questions().index[0]
        'home'
        """
        arrays = self._own(evidence)
        bits = pd.Series(arrays.bits, list(self.features), name="bits")
        return bits.drop(list(arrays.selection), errors="ignore").sort_values(
            ascending=False, kind="stable"
        )

    def compare(self, evidence: Evidence | None = None) -> pd.DataFrame:
        """Each model's outcome for the same evidence.

        Parameters
        ----------
        evidence : dict, optional
            As for `query`.

        Returns
        -------
        DataFrame
            With a column for each model.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> list(ex.compare({"home": "rent"}))
        ['renters', 'debtors']
        """
        return pd.DataFrame(
            {name: self.using(name).query(evidence).outcome for name in self.models}
        )
