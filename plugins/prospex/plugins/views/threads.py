"""Keeping one visitor's slow work from holding up the others."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

__all__ = ["giving_way"]

# A click gives up the GIL dozens of times, and would wait Python's 5 ms for each. A thread that
# lets go more often than the interval, as numpy does, is never even asked to hand over.
_SWITCH_SECONDS = 0.000_05
_lock = Lock()
_usual: list[float] = []  # one for each block that is under way


@contextmanager
def giving_way() -> Iterator[None]:
    """Let other visitors' threads in at once, while a block or a decorated function runs.

    It is for work of a tenth of a second or more. Short tasks finish sooner one after the other.

    Yields
    ------
    None

    Examples
    --------
    >>> from prospex import testing
    >>> from prospex.plugins.views.threads import giving_way
    >>> with giving_way():
    ...     drivers = testing.example_explainer().drivers
    """
    with _lock:
        _usual.append(_usual[0] if _usual else sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        with _lock:
            usual = _usual.pop()
            if not _usual:
                sys.setswitchinterval(usual)
