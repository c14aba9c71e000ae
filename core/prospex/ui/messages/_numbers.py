"""Shares and amounts as text."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil, floor, isfinite, log10
from typing import Self

from prospex.ui.messages._gettext import _, ngettext, pgettext
from prospex.ui.messages._language import Language, language
from prospex.ui.messages._notation import number

HALF_POINT = 0.005  # a share or a change below this would round to 0%
_RARITIES = (0.05, 0.005, 0.0005)  # under each, one step of the last digit is a fifth of the share
_KEPT_FIGURES = 4_096  # a board shows hundreds at each click, and few that differ
_NOISE = 1e-9  # of a step: within this, floating point has only missed a round number


class Rounded(str):
    """A figure as text that knows its rounding, so that others can be made to agree with it."""

    value: float
    step: float
    """What one of its last digit is worth. It is 0 for a figure that is exact."""
    is_bound: bool
    """Whether it reads as "<1%" or ">99%"."""

    def __new__(cls, text: str, value: float = 0, step: float = 0, is_bound: bool = False) -> Self:
        rounded = super().__new__(cls, text)
        rounded.value, rounded.step, rounded.is_bound = value, step, is_bound
        return rounded

    def worded(self, text: str) -> Rounded:
        """The same figure in more words."""
        return Rounded(text, self.value, self.step, self.is_bound)

    @property
    def shown(self) -> float:
        """The number that it reads as."""
        return round(self.value, -round(log10(self.step))) if self.step else self.value

    def outward(self, way: int) -> float:
        """The nearest round number below it (-1) or above it (1)."""
        if not self.step:
            return self.value
        steps = self.value / self.step
        return self.step * (floor(steps + _NOISE) if way < 0 else ceil(steps - _NOISE))


def percent(share: float, decimals: int = 0) -> Rounded:
    """A share as a percentage that never claims certainty it lacks.

    Parameters
    ----------
    share : float
        From 0 to 1.
    decimals : int, default 0

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import percent
    >>> percent(0.142), percent(0.999), percent(0.0042, 2)
    ('14%', '>99%', '0.42%')
    """
    bare = points(share, decimals)
    return bare.worded(_with_sign(language(), bare))


def points(share: float, decimals: int = 0) -> Rounded:
    """`percent` without its sign."""
    if share in (0, 1):
        return Rounded(_points(language(), share * 100, 0), share)
    step = 10.0 ** -(decimals + 2)
    if share < step / 2:
        return Rounded(_points(language(), 100 * step, decimals, "<"), share, step, True)
    if share >= 1 - step / 2:
        return Rounded(_points(language(), 100 - 100 * step, decimals, ">"), share, step, True)
    shown = round(float(share), decimals + 2) * 100
    return Rounded(_points(language(), shown, decimals), share, step)


@lru_cache(_KEPT_FIGURES)
def _points(current: Language, shown: float, decimals: int, bound: str = "") -> str:
    text = number(shown + 0.0, f".{decimals}f")  # the sum has no sign if it is zero
    if not bound:
        return text
    return _("<{number}", number=text) if bound == "<" else _(">{number}", number=text)


@lru_cache(_KEPT_FIGURES)
def _with_sign(current: Language, bare: str) -> str:
    return _("{points}%", points=bare)


def figures_of(values: Sequence[float], figure: Callable[[float], Rounded]) -> list[Rounded]:
    """For many values. One that lies between two that read alike gets the lower one's figure."""
    if len(rising := sorted({*values})) < 3:
        return [figure(value) for value in values]
    found = {value: figure(value) for value in (rising[0], rising[-1])}
    gaps = [(0, len(rising) - 1)]
    while gaps:
        low, high = gaps.pop()
        first, last, middle = found[rising[low]], found[rising[high]], (low + high) // 2
        if (first, first.step) == (last, last.step):
            found.update(dict.fromkeys(rising[low + 1 : high], first))
        elif middle > low:
            found[rising[middle]] = figure(rising[middle])
            gaps += (low, middle), (middle, high)
    return [found[value] for value in values]


def in_points(size: Rounded) -> str:
    """A difference between shares, with its unit. `size` has the digits of a percentage."""
    if size.step and size.step < 0.01:
        return pgettext("a number with decimals", "{points} points", points=size)
    return ngettext("{points} point", "{points} points", round(abs(size.value) * 100), points=size)


def error_in_points(error: float) -> str:
    """The size of an error in a probability, to two digits.

    Parameters
    ----------
    error : float

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import error_in_points
    >>> error_in_points(0.01), error_in_points(0.0123)
    ('1 point', '1.2 points')
    """
    size = amount(100 * error, digits=2)
    return in_points(Rounded(size, size.shown / 100, size.step / 100 if size.shown % 1 else 0))


def decimals_for(share: float) -> int:
    """The decimals that a percentage needs to show how an outcome as rare as this one varies."""
    rarity = min(share, 1 - share)
    return sum(0 < rarity < bound for bound in _RARITIES)


def out_of(share: float, decimals: int = 0) -> str:
    """A share as so many in 100, or in the crowd that has the digits of a finer percentage."""
    if share in (0, 1):
        return pgettext("of a group", "all") if share else pgettext("of a group", "none")
    crowd, figure = 10 ** (decimals + 2), points(share, decimals)
    if not figure.is_bound:
        return _("{part:,} in {crowd:,}", part=round(figure.shown * crowd), crowd=crowd)
    if share < 0.5:
        return _("fewer than 1 in {crowd:,}", crowd=crowd)
    return _("more than {part:,} in {crowd:,}", part=crowd - 1, crowd=crowd)


def range_ends(ends: Sequence[float], text: Callable[[float], str] = percent) -> tuple[str, str]:
    """An interval's ends, rounded outwards where they would read alike, or as "<1%" or ">99%".

    Parameters
    ----------
    ends : (float, float)
    text : callable, default `percent`
        Words each end.

    Returns
    -------
    low, high : str

    Examples
    --------
    >>> from prospex.ui.messages import range_ends
    >>> range_ends((0.98, 0.999)), range_ends((0.001, 0.002))
    (('98%', '100%'), ('0%', '1%'))
    """
    low, high = map(text, ends)

    def end(shown: str, value: float, way: int) -> str:
        # `text` may have changed the scale, and then the rounding is not this value's.
        if isinstance(shown, Rounded) and shown.value == value and (shown.is_bound or low == high):
            return text(shown.outward(way))
        return shown

    return end(low, ends[0], -1), end(high, ends[1], 1)


def likely_range(ends: tuple[float, float], text: Callable[[float], str] = percent) -> str:
    """An interval, to stand beside its figure.

    Parameters
    ----------
    ends : (float, float)
    text : callable, default `percent`
        Words each end.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import likely_range
    >>> likely_range((0.31, 0.52))
    '(31%–52%)'
    """
    low, high = range_ends(ends, text)
    if low == high:
        return pgettext("a likely range with no width", "({value})", value=low)
    if ends[0] < 0:  # a dash beside a minus sign would be misread
        return _("({low} to {high})", low=low, high=high)
    return _("({low}–{high})", low=low, high=high)


def frequency(share: float) -> str:
    """A share as people say it.

    Parameters
    ----------
    share : float
        From 0 to 1.

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import frequency
    >>> frequency(0.41), frequency(0.14)
    ('about 41 in 100', 'about 14 in 100')
    """
    if share in (0, 1) or points(share).is_bound:
        return out_of(share)
    return _("about {hundredths:.0f} in 100", hundredths=points(share).shown * 100)


def amount(value: float, unit: str = "", digits: int = 3) -> Rounded:
    """A number, to a few significant digits.

    Parameters
    ----------
    value : float
    unit : str, optional
    digits : int, default 3

    Returns
    -------
    str

    Examples
    --------
    >>> from prospex.ui.messages import amount
    >>> amount(12345.6, "kg")
    '12,300 kg'
    """
    text = number(float(f"{value:.{digits}g}"), ",.15g")
    if unit:
        text = pgettext("amount", "{number} {unit}", number=text, unit=unit)
    step = 10.0 ** (floor(log10(abs(value))) + 1 - digits) if value and isfinite(value) else 0
    return Rounded(text, value, step)
