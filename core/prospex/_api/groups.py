"""An explainer's comparisons of groups, of populations and of models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from prospex._api.answer import Answer
from prospex._api.queries import Queries
from prospex._base.errors import ProspexError, unknown
from prospex._base.notices import notice
from prospex._query import decomposition, disparities
from prospex._query.arrays import QueryArrays
from prospex._query.decomposition import Decomposition
from prospex._query.disparities import MEANS, SHARES, Breakdown
from prospex._query.probe import Probe
from prospex._query.switches import Switch
from prospex._variables.evidence import Evidence, Selection
from prospex.ui.messages import notice_text


class Groups(Queries):
    """Part of an `Explainer`."""

    def by_group(
        self, columns: str | Sequence[str], evidence: Evidence | None = None
    ) -> pd.DataFrame:
        """The model against the truth in each group of one or two features.

        Parameters
        ----------
        columns : str or sequence of str
            Pairs of `protected` columns are counted. Most other pairs are estimated.
        evidence : dict, optional
            As for `query`.

        Returns
        -------
        DataFrame
            Indexed by the states. It has `rows`, `risk`, `observed`, `flagged`, `recall`,
            `precision` and `false_positive_rate`. A numeric outcome has the means `expected` and
            `observed`, and `error`, which is positive where the model is too high. Each figure has
            a `_low` and a `_high`, and is NaN where it is unknown or too few people stand behind
            it. `counted` says whether none of a group's figures is an estimate.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer().by_group("home")["flagged"].to_dict()
        {'family': 0.0, 'own': 0.0, 'rent': 1.0}
        """
        names = [columns] if isinstance(columns, str) else list(columns)
        found, lines = self.breakdown(self.query(evidence), names), []
        measures = SHARES if found.are_shares else tuple(dict.fromkeys((*SHARES, *MEANS)))
        for _, rows, figures in found.groups:
            line: dict[str, Any] = {"rows": np.nan if rows is None else rows}
            for name in measures:
                own = figures[name][:3] if name in figures else [np.nan] * 3
                line |= zip((name, f"{name}_low", f"{name}_high"), own, strict=True)
            lines.append(line | {"counted": all([f.counted for f in figures.values()] or [False])})
        states = [[self.labels(group.selection)[n][0] for group in found.groups] for n in names]
        index = pd.MultiIndex.from_arrays(states, names=names)
        return pd.DataFrame(lines, index if len(names) > 1 else index.get_level_values(0))

    def breakdown(self, answer: Answer, features: Sequence[str]) -> Breakdown:
        """As `by_group`, for an answer's cases, with the differences that are beyond chance.

        Parameters
        ----------
        answer : Answer
        features : sequence of str

        Returns
        -------
        Breakdown

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.breakdown(ex.overall, ["home"]).measures[:2]
        ['observed', 'flagged']
        """
        self._check_groups(features)
        if len(features) not in (1, 2) or len(set(features)) < len(features):
            raise ProspexError("Groups are made from one feature, or from two different ones.")
        whole = self._own(answer)
        typed = {name: value for name, value in whole.typed.items() if name not in features}

        def ask(clicks: Selection) -> QueryArrays:
            return self.answer({**whole.selection, **clicks}, (), typed).arrays

        return disparities.breakdown(whole, features, ask, self.model)

    def proxies(self, column: str) -> pd.Series:
        """How much each of the model's other inputs tells about a column.

        Parameters
        ----------
        column : str
            A feature on the board, usually a `protected` one.

        Returns
        -------
        Series
            The share of the doubt about the column that each removes, largest first.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> sorted(example_explainer().proxies("home").index)
        ['age', 'debt', 'income']
        """
        self._check_groups([column])
        overall = self.overall.arrays
        probe = Probe(overall, lambda clicks: self.answer(clicks).arrays, self._metric())
        found = pd.Series(decomposition.proxies(probe, column), name=column, dtype=float)
        return found.rename_axis("feature")

    def differences(
        self, first: Evidence | Answer | None, second: Evidence | Answer | None
    ) -> pd.DataFrame:
        """How two groups differ, and how much of the gap between them each feature carries.

        Parameters
        ----------
        first, second : dict, Answer or None
            As for `query`, or its answers.

        Returns
        -------
        DataFrame
            By feature, the one that differs most first. `distance` is the share of cases that would
            have to be in another state, and `clear` says whether that is beyond chance. `part`,
            with `part_low` and `part_high`, is in the units of the risk, else the share, else the
            mean. `attrs` has the whole `gap`, the `rest`, and `inferred`: see `Decomposition`.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.differences(None, {"home": "rent"})["part"].idxmax()
        'home'
        """
        found = decomposition.decompose(self._own(first), self._own(second), self._metric())
        table = pd.DataFrame(
            [
                (s.distance, s.is_clear, s.part, s.part - s.margin, s.part + s.margin)
                for s in found.shifts
            ],
            pd.Index([shift.name for shift in found.shifts], name="feature"),
            ["distance", "clear", "part", "part_low", "part_high"],
        )
        table.attrs = {"gap": found.gap, "rest": found.rest, "inferred": found.is_inferred}
        return table

    def decompose(
        self, first: Answer, second: Answer, focus: int | None = None, *, risk: bool = True
    ) -> Decomposition:
        """As `differences`, for two answers and any figure.

        Parameters
        ----------
        first, second : Answer
        focus : int, optional
        risk : bool, default True
            What is followed, as for `overview`.

        Returns
        -------
        Decomposition

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.decompose(ex.query({"home": "own"}), ex.query({"home": "rent"})).gap
        1.0
        """
        pair = self._own(first), self._own(second)
        return decomposition.decompose(*pair, self._metric(focus, risk))

    def newly_flagged(self, against: str) -> list[Switch]:
        """The cases that this model flags and another does not, each at its own threshold.

        Parameters
        ----------
        against : str
            The other model. Those that are dropped are the ones that it newly flags.

        Returns
        -------
        list of Switch
            Among everyone, and then in up to three groups that have more than their share.

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer().newly_flagged("debtors")[0].rows > 100
        True
        """
        pair = [self._data.numbers[name] for name in (self.model, self.using(against).model)]
        self._check_groups([])
        if self.flagged is None or against == self.model:
            raise ProspexError("This needs another model, and an outcome with a class to flag.")
        return [
            Switch(self.labels(own.clicks), own.rows, own.share, own.counted, own.observed)
            for own in self._data.switches
            if [own.flagging, own.other] == pair
        ]

    def _check_groups(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self.features:
                raise unknown("feature", name, self.features)
        if self._data.pair_tables is None:
            raise ProspexError(notice_text(notice("no_totals")))
