"""A model as a whole, put together from its answers."""

from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from threading import RLock
from typing import Any, Protocol

import pandas as pd

from prospex._api.answer import Answer
from prospex._base.errors import ProspexError
from prospex._query.arrays import QueryArrays
from prospex._query.contrasts import Contrast, contrasts
from prospex._query.drivers import Driver, drivers, one_click_groups
from prospex._query.mediation import Mediation, mediations
from prospex._query.probe import Probe
from prospex._query.quiz import Case, quiz
from prospex._query.segments import Segment, segments
from prospex._query.what_if import WhatIf
from prospex._variables.evidence import Selection
from prospex.ui.messages import OutcomeMetric

_KEPT = 24  # overviews for one file; a dragged threshold would otherwise keep hundreds


class _Source(Protocol):
    """What is needed of `Explainer`, which imports this module."""

    model: str
    threshold: float | None

    def answer(self, selection: Selection) -> Answer: ...

    def changes(self, answer: Answer, feature: str) -> WhatIf: ...


class _once[Part](cached_property[Part]):  # noqa: N801
    """A thread that finds another at work on an overview waits, and does not repeat that work."""

    def __get__(self, instance: Any, owner: Any = None) -> Part:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        with instance._lock:
            part: Part = super().__get__(instance, owner)
        return part


class Overview:
    """How one figure of a model works, for everyone: `Explainer.overview`.

    Each part is worked out when it is first needed, from answers that anyone could ask for.

    Attributes
    ----------
    drivers : list of Driver
    mediations : dict
    pairs, segments, quiz : list

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> [group.selection for group in example_explainer().overview().segments]
    [{'home': (0, 1)}, {'home': (2,)}]
    """

    def __init__(self, source: _Source, overall: Answer, metric: OutcomeMetric) -> None:
        self._source, self._overall, self._lock = source, overall, RLock()
        self._probe = Probe(overall.arrays, lambda clicks: source.answer(clicks).arrays, metric)

    @property
    def bounds(self) -> tuple[float, float]:
        """What the figure cannot go beyond."""
        return self._probe.bounds

    @_once
    def _features(self) -> tuple[list[Driver], dict[str, Mediation]]:
        groups: dict[str, list[QueryArrays]] = {}
        what_ifs = {}
        for name in self._overall.arrays.features:
            groups[name] = one_click_groups(self._probe, name)
            with suppress(ProspexError):  # it cannot be changed, or not alone
                what_ifs[name] = self._source.changes(self._overall, name)
        found = drivers(self._probe, groups, what_ifs)
        return found, mediations(found, groups)

    @property
    def drivers(self) -> list[Driver]:
        """Every feature's two curves, in the order of `Explainer.drivers`."""
        return self._features[0]

    @property
    def mediations(self) -> dict[str, Mediation]:
        """For each feature whose curves clearly part: the gap's `kind` and `size`, and the features
        that it comes `through`, each with its part."""
        return self._features[1]

    @_once
    def pairs(self) -> list[Contrast]:
        """Up to three of `Explainer.interactions`. Each has the figure's `values` around one
        `change` of its `first` feature, at two `settings` of its `second`."""
        return contrasts(self._probe, self.drivers)

    @_once
    def segments(self) -> list[Segment]:
        """Up to six groups that cover everyone once, the lowest first. Each has a `selection`, its
        `share` of everyone, and the figure's `value`."""
        return segments(self._probe)

    @_once
    def quiz(self) -> list[Case]:
        """Up to five cases on which a naive guess goes wrong. Each has a `selection`, the figure's
        `value`, the `naive` guess, and a `lesson` about one `feature`."""
        return quiz(self._probe, self.drivers)


def kept_overview(
    kept: dict[Hashable, Overview], source: _Source, overall: Answer, metric: OutcomeMetric
) -> Overview:
    """From those kept for one file, or else new. A risk's is the same at any threshold."""
    key = source.model, metric.focus, metric.is_risk, None if metric.is_risk else source.threshold
    earlier = kept.pop(key, None)  # put back as the latest
    found = kept[key] = earlier or Overview(source, overall, metric)
    for stale in list(kept)[:-_KEPT]:
        kept.pop(stale, None)
    return found


def drivers_table(overview: Overview) -> pd.DataFrame:
    """`Explainer.drivers`."""
    index = pd.Index([driver.name for driver in overview.drivers], name="feature")
    sizes = [(driver.direct, driver.associated) for driver in overview.drivers]
    return pd.DataFrame(sizes, index, ["direct", "associated"])
