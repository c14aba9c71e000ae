"""What one more click is expected to tell."""

import numpy as np

from prospex._base.types import Floats, Ints


def mutual_information(bars: Floats, previews: Floats, starts: Ints) -> Floats:
    """In bits, between each feature and the outcome. `starts` has each feature's first state."""
    mixed = np.add.reduceat(bars[:, None] * previews, starts)
    left = np.add.reduceat(bars * _entropy(previews), starts)
    return np.maximum(_entropy(mixed) - left, 0.0)


def _entropy(shares: Floats) -> Floats:
    # A product with ones is several times as quick as a sum along so short an axis.
    bits: Floats = (shares * np.log2(np.maximum(shares, 1e-300))) @ np.full(shares.shape[1], -1.0)
    return bits
