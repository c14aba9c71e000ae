"""How much to trust the response model, by how much a group's cases differ: `Drawn.openness`."""

from typing import Any

import numpy as np

LEAST_VARIANCE = 0.03  # of a share, as an error near 0 or 1 is no reason to know nothing


def unaveraged(openness: Any, shared: float) -> Any:
    """The share of one case's error variance that is left in the group's mean.

    Cases that are alike share their errors, and in a varied group all but `shared` of it cancels.
    """
    return shared + (1 - shared) * (1 - openness) ** 4


def anchoring(openness: Any) -> float:
    """How far the group's own figure counts beside the response model's: fully from half open."""
    return float(np.minimum(2 * openness, 1))
