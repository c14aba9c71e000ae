"""How two groups differ, and how much of the gap in a figure comes through each feature.

Feature k carries Σ_t (P_second(k = t) − P_first(k = t)) · c_k(t), as in Oaxaca and Blinder's
decomposition. Here c_k is the figure if only k were changed, averaged over the two groups.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prospex._base.types import Floats
from prospex._query import asking
from prospex._query.arrays import QueryArrays, drawn_cases, group_of
from prospex._query.cases import Change, Drawn
from prospex._query.intervals import FAMILY_ERROR_RATE, chi_squared_bar
from prospex._query.probe import Metric, Probe
from prospex._totals.sums import Z90
from prospex._variables.variable import Variable

_TRIED = 12  # features that get what-ifs; the others' parts are small, and stay in the rest
_CASES = 96  # of each group; a pinned page works the parts out at every click
_OWN_ERROR = 0.1  # of a part, from those few cases and from the response model
_TINY = 1e-12


class Shift(NamedTuple):
    """One feature, from the first group to the second."""

    name: str
    distance: float
    """Total variation: the share of cases that would have to be in another state."""
    is_clear: bool
    state: int
    """The one that gains most."""
    shares: tuple[float, float]
    """That state's, in each group."""
    part: float
    """Of the gap, in the figure's own units. NaN if it is not known."""
    margin: float
    """Half the width of the part's 90% interval."""


@dataclass(frozen=True)
class Decomposition:
    """The gap in a figure between two groups, feature by feature.

    Attributes
    ----------
    gap : float
        The second group's figure less the first's.
    shifts : list
        The feature that differs most comes first. Each has a `name`, a `distance` and whether that
        `is_clear`, the `state` that gains most with its two `shares`, and its `part` of the gap,
        which is known to within a `margin`.
    is_inferred : bool
        Whether there are no what-ifs. A part is then all that goes with its feature, so they
        overlap.

    Examples
    --------
    >>> from prospex.testing import example_explainer
    >>> ex = example_explainer()
    >>> ex.decompose(ex.overall, ex.query({"home": "rent"})).shifts[0].name
    'home'
    """

    gap: float
    shifts: list[Shift]
    is_inferred: bool

    @property
    def rest(self) -> float:
        """What no part accounts for: differences within ranges, and features acting together."""
        return self.gap - float(np.nansum([shift.part for shift in self.shifts]))


def decompose(first: QueryArrays, second: QueryArrays, metric: Metric) -> Decomposition:
    """For two answers of one model."""
    pair, card = (first, second), first.card
    sizes = np.array([group_of(arrays).labels.size for arrays in pair])
    bars = {name: np.array([own.bars[span] for own in pair]) for name, span in first.slices.items()}
    distances = {name: float(abs(own[1] - own[0]).sum() / 2) for name, own in bars.items()}
    importance = dict(zip(bars, card.score_importance or card.importance, strict=True))
    tried = sorted(bars, key=lambda name: -distances[name] * importance[name])[:_TRIED]
    is_inferred, shifts = any(map(asking.refusal, pair)), []
    response = None if is_inferred else group_of(first).model.response
    cases = [drawn_cases(arrays).thinned(_CASES) for arrays in pair] if response else []
    for name, own in bars.items():
        part = margin = np.nan
        if is_inferred:
            among = [metric.read(arrays.previews)[arrays.slices[name]] for arrays in pair]
            part, margin = _part(own, sizes, np.mean(among, axis=0))
        elif not (response and response.reaches(name)):
            part = margin = 0.0
        elif name in tried and not asking.refusal(first, [name]):
            part, margin = _part(own, sizes, _if_changed(cases, first.features[name], metric))
        state = int((own[1] - own[0]).argmax())
        is_clear = bool(first.rows and second.rows) and _differ(own, sizes, len(bars))
        shares = float(own[0, state]), float(own[1, state])
        shifts.append(Shift(name, distances[name], is_clear, state, shares, part, margin))
    gap = float(metric.read(second.estimate) - metric.read(first.estimate))
    return Decomposition(gap, sorted(shifts, key=lambda shift: -shift.distance), is_inferred)


def _if_changed(cases: list[Drawn], feature: Variable, metric: Metric) -> Floats:
    """The figure with each state forced, as a mean over the groups. A rare state has no effect."""
    states = [state for state in range(len(feature.states)) if state not in feature.rare]
    curves = np.empty((len(cases), len(feature.states)))
    for curve, own in zip(curves, cases, strict=True):
        changed = [own.sums_with(own.changed({feature.name: Change(s)})) for s in states]
        unchanged, *forced = map(metric.read, own.means(np.concatenate([own.sums, *changed])))
        curve[:], curve[states] = unchanged, forced
    mean: Floats = curves.mean(axis=0)
    return mean


def _part(bars: Floats, sizes: Floats, curve: Floats) -> tuple[float, float]:
    curve = curve - curve[0]  # so that a flat curve carries exactly nothing
    part = float((bars[1] - bars[0]) @ curve)
    sampling = (bars @ curve**2 - (bars @ curve) ** 2).clip(0) @ (1 / sizes)
    return part, Z90 * float(np.sqrt(sampling + (_OWN_ERROR * part) ** 2))


def _differ(bars: Floats, sizes: Floats, tests: int) -> bool:
    """By Pearson's test, with Bonferroni's bound."""
    pooled = sizes @ bars / sizes.sum()
    seen = pooled > 1e-9
    statistic = (np.diff(bars, axis=0)[0, seen] ** 2 / pooled[seen]).sum() / (1 / sizes).sum()
    return bool(statistic > chi_squared_bar(max(seen.sum() - 1, 1), FAMILY_ERROR_RATE / tests))


def proxies(probe: Probe, name: str) -> dict[str, float]:
    """For each of the model's other inputs, the share of the doubt about a feature that it removes.

    This is Theil's U, less what chance alone gives (Miller and Madow). The largest comes first.
    """
    overall = probe.overall
    shares, size = overall.bars[overall.slices[name]], group_of(overall).labels.size
    bars = np.array([probe.ask({name: (state,)}).bars for state in range(len(shares))])
    terms = shares @ (bars * np.log((bars + _TINY) / (shares @ bars + _TINY)))
    entropy, found = max(-shares @ np.log(shares + _TINY), _TINY), {}
    for other, span in overall.slices.items():
        if other != name and other not in overall.card.unsent:
            chance = (len(shares) - 1) * (len(terms[span]) - 1) / (2 * size)
            found[other] = float(np.clip((terms[span].sum() - chance) / entropy, 0, 1))
    return dict(sorted(found.items(), key=lambda item: -item[1]))
