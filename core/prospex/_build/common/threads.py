"""Doing two things at once in a build."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from threadpoolctl import ThreadpoolController

# The limits below belong to the process, so builds take turns to set them.
_TURN = threading.RLock()


class _Abandoned(BaseException):
    """Ends a job that nobody waits for. Like KeyboardInterrupt, it passes `except Exception`."""


class Worker:
    """A thread whose job can be ended, as Ctrl-C ends only that of the main thread."""

    def __init__(self, prepare: Callable[[], object]) -> None:
        self._pool, self._lock = ThreadPoolExecutor(1, initializer=prepare), threading.Lock()
        self._jobs: dict[Future[Any], Callable[[], Any]] = {}
        self._busy_thread: int | None = None
        self._is_closed = False

    def submit[Result](self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """Queue a job."""

        def run() -> Result:
            try:
                with self._lock:
                    if self._is_closed:
                        raise CancelledError
                    self._busy_thread = threading.get_ident()
                return job(*arguments)
            finally:
                with self._lock:
                    self._busy_thread = None

        future = self._pool.submit(run)
        self._jobs[future] = partial(job, *arguments)
        return future

    def results[Key, Result](self, futures: dict[Key, Future[Result]]) -> dict[Key, Result]:
        """Rather than wait, the caller takes over the jobs that have not begun, the last first."""
        taken = {key: self._jobs[own]() for key, own in reversed(futures.items()) if own.cancel()}
        return {key: taken[key] if key in taken else own.result() for key, own in futures.items()}

    def close(self) -> None:
        """Drop the jobs that are left. One that runs stops at its next line of Python."""
        with self._lock:
            self._is_closed = True
            if self._busy_thread is not None:
                thread, error = ctypes.c_ulong(self._busy_thread), ctypes.py_object(_Abandoned)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def second_core() -> Iterator[Worker]:
    """One worker thread, with a core kept free for it. Take its results within the block."""
    with _TURN:
        pools = ThreadpoolController()
        # The libraries' threads spin while they wait for each other, so one too many is very slow.
        most = min(
            [max((os.process_cpu_count() or 1) - 1, 1), *(p["num_threads"] for p in pools.info())]
        )
        # OpenMP keeps a limit for each thread.
        worker = Worker(partial(pools.select(user_api="openmp").limit, limits=most))
        with pools.limit(limits=most):
            try:
                yield worker
            finally:
                worker.close()
