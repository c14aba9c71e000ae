"""Doing two things at once in a build."""

import os
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import ThreadpoolController

# The limits and filters below belong to the process, so builds take turns to set them.
_TURN = threading.RLock()


@contextmanager
def second_core() -> Iterator[ThreadPoolExecutor]:
    """One worker thread, with a core kept free for it."""
    with _TURN:
        pools, worker = ThreadpoolController(), ThreadPoolExecutor(1)
        # The libraries' threads spin while they wait for each other, so one too many is very slow.
        most = min([max((os.cpu_count() or 1) - 1, 1), *(p["num_threads"] for p in pools.info())])
        # Two threads that each set warning filters aside can leave the wrong ones behind.
        with pools.limit(limits=most), warnings.catch_warnings():
            try:
                yield worker
            finally:
                worker.shutdown(cancel_futures=True)
