"""Sharing one step of a batch among threads.

Waking a thread takes about as long as half a step does. So helpers wait for the next step inside the kernel,
for a fraction of a millisecond, and only then go to sleep. The caller never waits for a helper to turn up:
each thread claims chunks of rows from its own share, and then from the shares that others have not finished.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from florentine.envs.engine.jit import Array, jit

LEADER = 0  # the calling thread's number
CHUNK = 16  # rows
SPINS = 5000  # how often a waiting thread looks before it starts to offer its core to other threads
PATIENCE = SPINS + 1000  # and before a helper goes to sleep

# The board has a line for each thread, whose first number counts the chunks of its share that nobody has claimed,
# and a last line with the chunks not yet finished and the ROWS in the step.
# Lines are long, so that each has a cache line to itself.
LINE = 16
ROWS = 1


if sys.platform == "win32":
    _yield = ctypes.windll.kernel32.SwitchToThread
else:
    _yield = ctypes.CDLL(None).sched_yield
binding.add_symbol("florentine_offer_core", ctypes.cast(_yield, ctypes.c_void_p).value)
offer_core = types.ExternalFunction("florentine_offer_core", types.int32())


def new_board(threads: int) -> Array:
    return np.zeros((threads + 1, LINE), np.int64)


def read(line: Array) -> int:
    """The first number of a line. Compiled, this and the next two are atomic."""
    return line[0]


def swap(line: Array, number: int) -> int:
    before, line[0] = line[0], number
    return before


def subtract(line: Array, number: int) -> int:
    """Returns the number as it was before."""
    return swap(line, line[0] - number)


@type_callable(read)
@type_callable(swap)
@type_callable(subtract)
def _type_atomic(context: Any) -> Any:
    return lambda line, number=None: types.int64


def _first(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.create_struct_proxy(signature.args[0])(context, builder, arguments[0]).data


@lower_builtin(read, types.Array)
def _lower_read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load_atomic(_first(context, builder, signature, arguments), "acquire", 8)


@lower_builtin(swap, types.Array, types.int64)
def _lower_swap(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.atomic_rmw("xchg", _first(context, builder, signature, arguments), arguments[1], "acq_rel")


@lower_builtin(subtract, types.Array, types.int64)
def _lower_subtract(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.atomic_rmw("sub", _first(context, builder, signature, arguments), arguments[1], "acq_rel")


@jit
def share_start(board: Array, thread: int) -> int:
    """The first chunk of a thread's share."""
    return -(-board[-1, ROWS] // CHUNK) * thread // (len(board) - 1)


@jit
def post(board: Array, rows: int) -> None:
    """Offer a step of that many rows."""
    threads = len(board) - 1
    board[-1, ROWS] = rows
    swap(board[-1], share_start(board, threads))
    for thread in range(threads):
        swap(board[thread], share_start(board, thread + 1) - share_start(board, thread))


@jit
def claim(board: Array, thread: int) -> tuple[int, int]:
    """The start and the end of a chunk that is now this thread's alone; equal if none is left."""
    for _ in range(len(board) - 1):
        unclaimed = subtract(board[thread], 1) if read(board[thread]) > 0 else 0
        if unclaimed > 0:
            start = (share_start(board, thread + 1) - unclaimed) * CHUNK
            return start, min(start + CHUNK, board[-1, ROWS])
        thread = thread + 1 if thread + 2 < len(board) else 0
    return 0, 0


@jit
def finish(board: Array, thread: int, chunks: int) -> bool:
    """Report the chunks done. The leader then waits for the rest; a helper says whether another step came."""
    subtract(board[-1], chunks)
    looks = 0
    while read(board[-1]) > 0 if thread == LEADER else read(board[thread]) <= 0:
        looks += 1
        if looks > PATIENCE and thread != LEADER:
            return False
        if looks > SPINS:
            offer_core()  # the thread that this one waits for may be on the same core
    return thread != LEADER


def usable_threads(wanted: int) -> int:
    """No more than the cores. When debugging there is one, as a helper that raised would leave the leader waiting."""
    if numba.config.DISABLE_JIT or numba.config.BOUNDSCHECK:
        return 1
    return min(wanted, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


class Crew:
    """The threads of one batch. They do not survive a fork, so a crew serves only the process that made it."""

    def __init__(self, threads: int, size: int) -> None:
        self.process = os.getpid()
        self._board = new_board(threads)
        self._rows, self._actions = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._pool = ThreadPoolExecutor(max(threads - 1, 1), "florentine")
        self._shifts: list[Future[None] | None] = [None] * (threads - 1)
        self._lock = threading.Lock()

    def run(self, kernel: Callable[..., None], rows: Array, actions: Array, shared: tuple[Any, ...]) -> None:
        """Step these rows. `shared` must be the same every time, since helpers keep it from step to step."""
        with self._lock:
            count = len(rows)
            self._rows[:count], self._actions[:count] = rows, actions
            arguments = (count, self._board, self._rows, self._actions, *shared)
            for index, shift in enumerate(self._shifts):
                if count > CHUNK and (shift is None or shift.done()):
                    self._shifts[index] = self._pool.submit(kernel, index + 1, *arguments)
            kernel(LEADER, *arguments)
