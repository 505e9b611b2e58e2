"""What happens while Numba compiles one of our kernels. It raises these events only when the cache misses."""

import gc
import sys
from contextlib import ExitStack
from typing import Any

import numba
from numba.core import event
from tqdm import tqdm


class CompileListener(event.Listener):
    """Numba compiles one function at a time, and each function's callees before it has finished that function."""

    def __init__(self) -> None:
        self._open: list[ExitStack] = []  # for each function in hand, what to undo when it is done
        self._announced: set[str] = set()
        self._progress: tqdm | None = None

    def on_start(self, compile_event: Any) -> None:
        function = compile_event.data["dispatcher"].py_func
        undo = ExitStack()
        self._open.append(undo)
        if self._progress is None and getattr(function, "game", None):
            _pause_garbage_collection(undo)
            _keep_loops_scalar(undo)
            self._show_progress(function.game, function.__name__, undo)
        if self._progress is not None and not function.__module__.startswith("numba."):
            self._progress.set_postfix_str(function.__name__, refresh=False)
            self._progress.update()

    def on_end(self, compile_event: Any) -> None:
        self._open.pop().close()

    def _show_progress(self, game: str, kernel: str, undo: ExitStack) -> None:
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        if on_terminal and game not in self._announced:
            self._announced.add(game)
            tqdm.write(f"Compiling {game}; later runs load it from the cache.", sys.stderr)
        layout = "Compiling {desc}: {elapsed}, function {n}{postfix}"
        progress = tqdm(desc=f"{kernel} of {game}", bar_format=layout, leave=False, disable=not on_terminal)
        self._progress = undo.enter_context(progress)
        undo.callback(setattr, self, "_progress", None)


def _pause_garbage_collection(undo: ExitStack) -> None:
    """It would find little, and take a tenth of the time."""
    if gc.isenabled():
        gc.disable()
        undo.callback(gc.enable)


def _keep_loops_scalar(undo: ExitStack) -> None:
    """As NUMBA_LOOP_VECTORIZE=0 would, but only for a game's kernels.

    A game loops over a few seats, or down a column, where vectors need costly gathers and scatters. Without them a
    batch of Florence steps 1.5 times as fast on a processor with AVX-512.
    """
    undo.callback(setattr, numba.config, "LOOP_VECTORIZE", numba.config.LOOP_VECTORIZE)
    numba.config.LOOP_VECTORIZE = 0
