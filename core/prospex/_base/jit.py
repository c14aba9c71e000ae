"""One way to compile a numeric loop."""

import logging
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event

# Reordered sums let loops vectorise. The other fast-math flags would break infinities.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "fastmath": {"reassoc", "contract"},
    "error_model": "numpy",
}


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Logs the first compilation, to explain the wait. Loading from the cache fires no event."""

    logged = False

    def on_start(self, started: Any) -> None:
        if not self.logged and (started.data["dispatcher"].__module__ or "").startswith("prospex."):
            self.logged = True
            logging.getLogger("prospex").warning(
                "Compiling Prospex for this machine, which takes some seconds after an install."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())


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
