"""Evidence about the features, as the likelihoods that a network takes."""

import numpy as np

from prospex._base.types import Array, Flags, Floats
from prospex._network.network import Network, is_positive
from prospex._variables.state_index import StateIndex

# A weight for a state that is not selected. It is far too small to change an answer, yet dividing
# it out again gives the answer had that state been chosen, and no selection is impossible.
RULED_OUT = 2.0**-80
_REVERSIBLE = np.array([RULED_OUT, 1.0])


class NetworkLayout:
    """Where the features' states lie among a network's, which has other variables too."""

    def __init__(self, network: Network, index: StateIndex) -> None:
        spans = [network.slices[name] for name in index.features]
        self.places = np.concatenate([np.arange(span.start, span.stop) for span in spans])
        self._sources, self._others = np.zeros(network.width, int), np.ones(network.width, np.bool_)
        self._sources[self.places], self._others[self.places] = np.arange(index.width), False
        self._weights = np.array([0.0, 1.0]) if is_positive(network) else _REVERSIBLE

    def likelihoods(self, allowed: Flags) -> Floats:
        """One line for each line of `allowed`. Zeros are quicker, where nothing is impossible."""
        return self._weights.take(self._open(allowed))

    def reversible_likelihoods(self, allowed: Flags) -> Floats:
        """The same, always with `RULED_OUT`."""
        return _REVERSIBLE.take(self._open(allowed))

    def _open(self, allowed: Flags) -> Array:
        return (allowed.take(self._sources, -1) | self._others).view(np.uint8)
