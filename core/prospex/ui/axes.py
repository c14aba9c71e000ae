"""Axes of scores, which must suit a risk of 1 in 1,000 as well as points."""

from math import ceil, floor, log10

__all__ = ["round_ticks"]

_ROUNDING = 1e-9  # keeps 0.3 / 0.1 from counting as more or less than 3


def _round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least this."""
    power = 10.0 ** floor(log10(least))
    return next(m * power for m in (1, 2, 5, 10) if m * power >= least * (1 - _ROUNDING))


def round_ticks(low: float, high: float, most: int, least_step: float = 0.0) -> list[float]:
    """Round numbers that span `low` to `high`, in even steps.

    Parameters
    ----------
    low, high : float
    most : int
        About the largest number of steps.
    least_step : float, optional

    Returns
    -------
    list of float

    Examples
    --------
    >>> from prospex.ui.axes import round_ticks
    >>> round_ticks(0, 37, 5)
    [0.0, 10.0, 20.0, 30.0, 40.0]
    """
    step = max(_round_step((high - low or 1.0) / most), least_step)
    first = floor(low / step + _ROUNDING)
    last = max(ceil(high / step - _ROUNDING), first + 1)
    return [number * step for number in range(first, last + 1)]
