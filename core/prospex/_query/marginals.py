"""A group's size and its bars: a network, corrected by the published cross tables."""

from typing import NamedTuple

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import Array, Flags, Floats
from prospex._network.network import Network
from prospex._query.layout import NetworkLayout
from prospex._totals.pair_tables import PairTables
from prospex._variables.state_index import StateIndex

_TINY = 1e-30


class Profile(NamedTuple):
    """What a group looks like."""

    bars: Floats
    """Every state's share of its feature."""
    share: float
    """The group's share of the rows."""
    click_shares: list[float]
    """The same for each click alone."""


class Marginals:
    """Without `tables`, it gives the network's own answers."""

    def __init__(self, network: Network, index: StateIndex, tables: PairTables | None) -> None:
        self._network, self._index, self._layout = network, index, NetworkLayout(network, index)
        own = network.propagate(np.ones((1, network.width)))[0][0, self._layout.places]
        self._expected = np.maximum(own, _TINY)
        nothing = np.zeros((0, 0), np.float32)
        self._tables = tables or PairTables(
            self._expected, np.ones(index.width), np.zeros(0, int), nothing, nothing
        )
        self.margins = self._tables.margins
        self._places = index.places(self._tables.features)
        self._lines = np.full(index.width, -1)
        self._lines[self._places] = np.arange(len(self._places))

    def profile(self, allowed: Flags) -> Profile:
        """For the group that some allowed states make."""
        marginals, logs = self._network.propagate(self._layout.likelihoods(allowed[None]))
        bars, tables = marginals[0].take(self._layout.places), self._tables
        given = self.margins, self._expected, tables.row_ratios, tables.observed, tables.expected
        share, click_shares = _correct(
            bars, logs[0], allowed, self._index.starts, self._lines, *given
        )
        return Profile(bars, share, click_shares.tolist())


class LazyProfile:
    """A group's profile, worked out at the first call."""

    def __init__(self, marginals: Marginals, allowed: Flags) -> None:
        self._marginals, self._allowed = marginals, allowed
        self._profile: Profile | None = None

    def __call__(self) -> Profile:
        """See `Marginals.profile`."""
        self._profile = self._profile or self._marginals.profile(self._allowed)
        return self._profile


@kernel
def _correct(
    bars: Floats,
    log_share: float,
    allowed: Flags,
    starts: Array,
    lines: Array,
    margins: Floats,
    expected_margins: Floats,
    row_ratios: Floats,
    observed: Array,
    expected: Array,
) -> tuple[float, Floats]:
    """Multiplies the bars, in place, by each click's observed over expected lift.

    One click then gives the cross table itself. With k clicks each lift has the power 1/√k, which
    lies between clicks that say the same (1/k) and clicks that are independent (1).
    """
    features, width = len(starts) - 1, len(allowed)
    log_lifts, seen, foreseen = np.empty(width), np.empty(width), np.empty(width)
    open_share, click_shares = np.empty(features), np.empty(features)
    clicks, most, to_rows, log_pairs = 0, 1.0, 1.0, 0.0
    for feature in range(features):
        open_share[feature] = 0.0
        for place in range(starts[feature], starts[feature + 1]):
            open_share[feature] += allowed[place]
            log_lifts[place] = 0.0
        open_share[feature] /= starts[feature + 1] - starts[feature]
    for feature in range(features):
        if open_share[feature] == 1:
            continue
        for other in range(width):
            seen[other] = foreseen[other] = 0.0
        share = expected_share = rows = 0.0
        for place in range(starts[feature], starts[feature + 1]):
            if allowed[place]:
                share, expected_share = (
                    share + margins[place],
                    expected_share + expected_margins[place],
                )
                rows += margins[place] * row_ratios[place]
                for other in range(width if lines[place] >= 0 else 0):
                    if lines[other] >= 0:
                        seen[other] += observed[lines[place], lines[other]]
                        foreseen[other] += expected[lines[place], lines[other]]
        click_shares[clicks], most, to_rows = rows, min(most, share), to_rows * rows / share
        clicks += 1
        log_share += np.log(share / expected_share)
        if lines[starts[feature]] < 0:
            continue
        for other in range(width):
            if lines[other] >= 0 and not starts[feature] <= other < starts[feature + 1]:
                ratio = (seen[other] + _TINY) / (foreseen[other] + _TINY) * expected_share / share
                log_lifts[other] += np.log(ratio * expected_margins[other] / margins[other])
        for earlier in range(feature):
            if open_share[earlier] == 1 or lines[starts[earlier]] < 0:
                continue
            both = expected_both = own = expected_own = _TINY
            for place in range(starts[earlier], starts[earlier + 1]):
                if allowed[place]:
                    both, expected_both = both + seen[place], expected_both + foreseen[place]
                    own, expected_own = own + margins[place], expected_own + expected_margins[place]
            log_pairs += np.log(both / expected_both * expected_share / share * expected_own / own)
            most = min(most, both)
    power, power_of_rest = 1 / np.sqrt(max(clicks, 1)), 1 / np.sqrt(max(clicks - 1, 1))
    log_share += power_of_rest * log_pairs
    for feature in range(features):
        own_power = power if open_share[feature] == 1 else power_of_rest
        total = 0.0
        for place in range(starts[feature], starts[feature + 1]):
            lift = np.exp(min(max(own_power * log_lifts[place], -50.0), 50.0))
            bars[place] = (bars[place] + _TINY) * margins[place] / expected_margins[place] * lift
            bars[place] *= allowed[place]
            total += bars[place]
        for place in range(starts[feature], starts[feature + 1]):
            bars[place] /= total
    return min(min(np.exp(log_share), most) * to_rows, 1.0), click_shares[:clicks]
