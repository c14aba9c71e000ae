"""One way to compile a numeric loop."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast

import numba
from numba.core import event

# Reordered sums let loops vectorise. The other fast-math flags would break infinities.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
}


class _Listener(event.Listener):  # type: ignore[misc]
    """Hears of our own kernels' compilation. Loading from the cache fires no event."""

    def __init__(self, call: Callable[[bool], object]) -> None:
        self._call = call

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if (dispatcher.__module__ or "").startswith("prospex."):
            self._call(dispatcher.stats.cache_path is not None)

    def on_end(self, ended: Any) -> None:
        pass


def on_compiling(call: Callable[[bool], object]) -> AbstractContextManager[object]:
    """Within it, `call` is told of each kernel that is compiled, and whether it will be cached."""
    listening: AbstractContextManager[object] = event.install_listener(
        "numba:compile", _Listener(call)
    )
    return listening


@cache
def _explain_wait() -> None:
    logging.getLogger("prospex").warning(
        "Compiling Prospex for this machine, which takes some seconds after an install."
    )


event.register("numba:compile", _Listener(lambda _: _explain_wait()))


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a numeric loop with numba on first use, and cache it on disk where possible.

    The compiled code releases the GIL, checks no bounds and may reorder sums.

    Parameters
    ----------
    function : callable
        A function that numba's nopython mode supports.

    Returns
    -------
    callable
        The compiled function.

    Examples
    --------
    >>> from prospex.plugin import kernel
    >>> @kernel
    ... def square(x):
    ...     return x * x
    >>> square(3)
    9
    """
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the home folder is writable
        compiled = numba.njit(**_OPTIONS)(function)
    return cast(Function, compiled)
