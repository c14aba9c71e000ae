"""The object that users hold."""

from functools import cached_property
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import pandas as pd

from prospex._api.display import explainer_html
from prospex._api.findings import Findings
from prospex._api.groups import Groups
from prospex._api.overview import Overview, drivers_table, kept_overview
from prospex._api.what_ifs import WhatIfs
from prospex._base.importing import without_collecting
from prospex._storage import archive
from prospex._variables.variable import Variable
from prospex.ui.messages import Language, language
from prospex.ui.messages._own_words import translated_description


class Explainer(WhatIfs, Findings, Groups):
    """Answers partial questions about a model. Get one from `explain`, `build` or `load`.

    It never changes, so threads and visitors can share it. With several models it speaks for
    one of them, and `using` gives the others.

    Attributes
    ----------
    about : About
        Its words, states and findings.
    model : str
        The name of the model that it speaks for.
    threshold : float or None
        The score from which it flags a case. `None` if the model has none to move.
    threshold_is_fixed : bool
    network : Network
    features : dict
        Each `Variable` on the board, by name.
    variables : dict
        Those, and the outcome and the truth: all that evidence can name.
    slices : dict
        Where each feature's states lie in the flat arrays of `Answer.arrays`.

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> list(example_explainer().features)
    ['age', 'income', 'debt', 'home']
    """

    @property
    def keeps_rows(self) -> bool:
        """Whether it holds each row's states, as only one of public data may."""
        return self._data.census is not None

    @property
    def drivers(self) -> pd.DataFrame:
        """How far each feature moves the risk, else the share, else the mean, on average: if only
        it were changed (`direct`), and among such cases (`associated`). The largest is first."""
        return drivers_table(self.overview())

    def overview(self, focus: int | None = None, *, risk: bool = True) -> Overview:
        """The model as a whole: its features' curves, groups that cover everyone, and a quiz.

        Parameters
        ----------
        focus : int, optional
            An outcome state's number, or `AVERAGE`. By default, the explainer's own.
        risk : bool, default True
            Follow the risk where there is one, and not the share flagged.

        Returns
        -------
        Overview

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> example_explainer().overview().drivers[0].name
        'home'
        """
        return kept_overview(self._data.overviews, self, self.overall, self._metric(focus, risk))

    def translated(self) -> Self:
        """The same explainer, with its own words in the language in force, where it has them.

        Names and states stay as they are, so any evidence holds in every language.

        Returns
        -------
        Explainer

        Examples
        --------
        >>> from prospex import testing, ui
        >>> with ui.messages.translated("fr"):
        ...     testing.example_explainer().translated().features["age"].states[0]
        'under 30'
        """
        if (current := language()) not in self._translations:
            data = self._data.original or self._data
            about = translated_description(data.about)
            is_same = about == self._data.about
            self._translations[current] = None if is_same else self._on(data.translation(about))
        found: Self | None = self._translations[current]
        return found or self

    @property
    def untranslated_features(self) -> dict[str, Variable]:
        """`features`, in the words of the spec itself."""
        return (self._data.original or self._data).index.features

    @cached_property
    def _translations(self) -> WeakKeyDictionary[Language, Any]:
        return WeakKeyDictionary()

    def save(self, path: str | PathLike[str]) -> None:
        """Write one file, readable by its owner alone. A failure leaves any earlier file whole.

        It holds every model at its own threshold, whatever `using` and `at_threshold` gave.

        Parameters
        ----------
        path : str or Path

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.save("example.prospex")
        """
        archive.write(self._data.original or self._data, Path(path))

    def show(self, **options: Any) -> Any:
        """Open the app: inline in a notebook, else on 127.0.0.1 until Ctrl-C.

        Parameters
        ----------
        **options
            Outside a notebook, `port` and `browser=False`.

        Returns
        -------
        None

        Examples
        --------
        >>> from prospex.testing import example_explainer
        >>> ex = example_explainer()
        >>> ex.show(port=5006)  # doctest: +SKIP
        """
        (app,) = entry_points(group="prospex.app", name="show")
        with without_collecting():
            show = app.load()
        return show(self, **options)

    def __repr__(self) -> str:
        return f"<Explainer {self.about.title!r}: {len(self.features)} features, {self.models}>"

    def _repr_html_(self) -> str:
        return explainer_html(self.about, self.overall.arrays)


def load(path: str | PathLike[str]) -> Explainer:
    """Open a saved explainer. The file is data only: nothing in it is run.

    Parameters
    ----------
    path : str or Path

    Returns
    -------
    Explainer

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> ex = example_explainer()
    >>> import prospex
    >>> ex.save("example.prospex")
    >>> prospex.load("example.prospex").models
    ['renters', 'debtors']
    """
    return Explainer(archive.read(Path(path)))
