"""How a model's score is spread in a group, as a small histogram with the threshold on it."""

from typing import Any

import numpy as np

from prospex import QueryArrays
from prospex.plugin import Floats
from prospex.ui.axes import round_ticks
from prospex.ui.messages import OUTCOME_PANEL, is_nobody, percent, threshold_text

_MOST_BINS = 40  # each is then 8 pixels wide or more
_TAIL = 0.02  # the highest scores share the last bin, or a rare outcome would be one spike
_FURTHEST = 2.5  # a threshold this many times as high is left off the axis, for the same reason
_TOWERING = 5  # a bin this many times as tall as any other would flatten them all
_DECIMALS = 12  # within rounding, a threshold is on a bin's edge


def _quantiles(arrays: QueryArrays, shares: list[float]) -> list[float]:
    """The edge of the band in which each falls: its lower edge for the lower half."""
    assert arrays.spread is not None
    edges, below = arrays.spread.edges, arrays.spread.shares.cumsum()[:-1]
    return [float(edges[below.searchsorted(share) + (share > 0.5)]) for share in shares]


def _densities(spread: Any, bins: Floats) -> Floats:
    """The first and the last bin also hold what lies beyond them."""
    below = np.interp(bins[1:-1], spread.edges, [0, *spread.shares.cumsum()])
    densities: Floats = np.diff([0.0, *below, 1.0]) / np.diff(bins)
    return densities


def _axis(arrays: QueryArrays, risk: Any, threshold: float) -> tuple[Floats, list[str]]:
    """Even bins for nearly all of this group and of everyone, and the labels of their two ends."""
    assert arrays.spread is not None
    lowest, highest = arrays.spread.edges[[0, -1]].tolist()
    in_points = not risk.is_probability and all(t == round(t) for t in risk.thresholds)
    low = lowest if risk.is_probability else min(risk.thresholds[0], threshold)
    high = max(_quantiles(group, [1 - _TAIL])[0] for group in (arrays, arrays.overall))
    if threshold - lowest <= _FURTHEST * (high - lowest):
        high = max(high, threshold)
    if not in_points:  # a round end
        high = min(round_ticks(low, high, _MOST_BINS // 4)[-1], highest)
    bins = round_ticks(low, high, _MOST_BINS, least_step=in_points)
    step, ends = bins[1] - bins[0], [threshold_text(arrays, end) for end in (bins[0], bins[-1])]
    if bins[0] > lowest:
        bins.insert(0, bins[0] - step)
        ends[0] = OUTCOME_PANEL.text("spread_bottom", bottom=ends[0])
    if bins[-1] < highest:
        bins.append(bins[-1] + step)
    if bins[-1] != highest or in_points:  # a bin of points holds none of its upper edge
        ends[1] = OUTCOME_PANEL.text("spread_top", top=threshold_text(arrays, bins[-2]))
    return np.array(bins), ends


def spread_chart(arrays: QueryArrays) -> dict[str, Any] | None:
    """The histogram as steps, whose places and heights run from 0 to 1, with its words."""
    spread, risk, threshold = arrays.spread, arrays.card.risk, arrays.threshold
    if spread is None or risk is None or threshold is None or is_nobody(arrays):
        return None
    bins, ends = _axis(arrays, risk, threshold)
    is_beyond = bool(threshold >= bins[-1])
    # The bin that holds the threshold is split there, so that nobody is drawn on the wrong side.
    split = bins if is_beyond else np.union1d(bins.round(_DECIMALS), round(threshold, _DECIMALS))
    second, tallest = np.sort(np.append(_densities(spread, bins), 0.0))[-2:].tolist()
    is_cut = tallest > _TOWERING * second > _TAIL * tallest
    heights = _densities(spread, split) / (_TOWERING * second / 2 if is_cut else tallest)
    *starts, at = (np.append(split[:-1], threshold) - bins[0]) / (bins[-1] - bins[0])

    now, (low, high) = threshold_text(arrays), _quantiles(arrays, [0.1, 0.9])
    most = {"low": threshold_text(arrays, low), "high": threshold_text(arrays, high)}
    note = "spread_of_risks" if risk.is_probability else "spread_of_scores"
    notes = [OUTCOME_PANEL.text("spread_among_them" if arrays.is_backward else note)]
    if is_cut:
        notes.append(OUTCOME_PANEL.text("spread_cut", share=percent(tallest * (bins[1] - bins[0]))))
    marker = "spread_beyond" if is_beyond else "spread_threshold"
    return {
        "steps": np.column_stack([starts, heights.clip(0, 1)]).round(4).tolist(),
        "at": min(round(float(at), 4), 1.0),
        "beyond": is_beyond,
        "ends": ends,
        "threshold": OUTCOME_PANEL.text(marker, threshold=now),
        "spoken": OUTCOME_PANEL.text("spread_spoken", threshold=now, **most),
        "note": " ".join(notes),
    }
