"""Sharing the rows of a batch among threads. Kernels release the interpreter's lock, so they run side by side."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, wraps
from typing import Any, Self, TypeVar, cast

MOST_THREADS = 256
FEWEST_ROWS = 32  # in a slice

Method = TypeVar("Method", bound=Callable[..., Any])


class Guarded:
    """An object whose `locked` methods run one at a time. A copy or a pickle of it gets a lock of its own."""

    _lock: threading.RLock

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        guarded = super().__new__(cls)
        guarded._lock = threading.RLock()
        return guarded

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}


def locked(method: Method) -> Method:
    @wraps(method)
    def call(self: Guarded, *arguments: Any, **keywords: Any) -> Any:
        with self._lock:
            return method(self, *arguments, **keywords)

    return cast(Method, call)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork. It starts a thread only when none is idle."""
    return ThreadPoolExecutor(MOST_THREADS, "florentine")


def in_slices(work: Callable[[int, int], None], rows: int, threads: int) -> None:
    """Call `work(first, last)` on slices that cover the rows. The calling thread takes the first."""
    slices = min(threads, rows // FEWEST_ROWS)
    if slices <= 1:
        return work(0, rows)
    pool = _pool(os.getpid())
    others = [pool.submit(work, rows * each // slices, rows * (each + 1) // slices) for each in range(1, slices)]
    try:
        work(0, rows // slices)
        for other in others:
            other.result()
    except BaseException:
        wait(others)  # no thread may go on writing once the call has ended
        raise
