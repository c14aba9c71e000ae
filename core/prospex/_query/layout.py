"""Evidence about the features, as the likelihoods that a network takes."""

import numpy as np

from prospex._base.jit import kernel
from prospex._base.types import Flags, Floats, Ints
from prospex._network.network import Network, is_positive
from prospex._variables.state_index import StateIndex

# A weight for a state that is not selected. It is far too small to change an answer, yet dividing
# it out again gives the answer had that state been chosen, and no selection is impossible.
RULED_OUT = 2.0**-80


class NetworkLayout:
    """Where the features' states lie among a network's, which has other variables too."""

    def __init__(self, network: Network, index: StateIndex) -> None:
        spans = [network.slices[name] for name in index.features]
        self.places = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        self._width, self._ruled_out = network.width, 0.0 if is_positive(network) else RULED_OUT

    def likelihoods(self, allowed: Flags, *, reversible: bool = False) -> Floats:
        """One line for each line of `allowed`.

        Zeros are quicker than `RULED_OUT`, and serve where nothing is impossible or divided out.
        """
        lines = np.empty((len(allowed), self._width))
        _fill(allowed, self.places, RULED_OUT if reversible else self._ruled_out, lines)
        return lines


@kernel
def _fill(allowed: Flags, places: Ints, ruled_out: float, lines: Floats) -> None:
    for case in range(len(lines)):
        for column in range(lines.shape[1]):
            lines[case, column] = 1.0
        for state in range(len(places)):
            if not allowed[case, state]:
                lines[case, places[state]] = ruled_out
