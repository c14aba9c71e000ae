"""Some of many rows, for a figure that does not need them all."""

import numpy as np

from prospex._base.types import Ints


def some_of(count: int, most: int) -> Ints:
    """At most so many places, in order. A stride would meet only January in rows by month."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
