"""The time limit for a move."""

import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FrameType
from typing import Any, TypeVar

Answer = TypeVar("Answer")
LOADERS = ("numba.core", "importlib._bootstrap")  # compiling and importing happen once, and are not thinking


class TooSlow(BaseException):
    """It is no `Exception`, so that a bot's own `except Exception` does not swallow it."""


class _Clock:
    def __init__(self, seconds: float) -> None:
        self.seconds = self.left = seconds
        self.tick = min(max(seconds / 10, 0.001), 0.5)
        self._read = time.monotonic()

    def check(self, frame: FrameType | None) -> None:
        """Charge the time since the last check, unless `frame` is loading code."""
        before, self._read = self._read, time.monotonic()
        modules = (str(each.f_globals.get("__name__")) for each, _ in (traceback.walk_stack(frame) if frame else ()))
        for module in modules:
            if module == __name__:
                break
            if module.startswith(LOADERS):
                return
        self.left -= self._read - before
        if self.left < 0:
            raise TooSlow(f"it took longer than the limit of {self.seconds:g} seconds for a move")


def call_within(seconds: float | None, function: Callable[..., Answer], *arguments: Any) -> Answer:
    if seconds is None:
        return function(*arguments)
    in_main = threading.current_thread() is threading.main_thread()
    has_alarm = in_main and hasattr(signal, "setitimer") and not any(signal.getitimer(signal.ITIMER_REAL))
    return (_interrupt if has_alarm else _abandon)(_Clock(seconds), lambda: function(*arguments))


def _interrupt(clock: _Clock, call: Callable[[], Answer]) -> Answer:
    def ring(number: int, frame: FrameType | None) -> None:
        if frame is not None and frame.f_globals is not globals():  # never while the alarm is being put away
            clock.check(frame)

    before = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, clock.tick, clock.tick)
        return call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before or signal.SIG_DFL)


def _abandon(clock: _Clock, call: Callable[[], Answer]) -> Answer:
    """Where no alarm can be set, the call gets a thread of its own, which is left behind if it is too slow."""
    answer: Future[Answer] = Future()

    def think() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    thread = threading.Thread(target=think, daemon=True)
    thread.start()
    while not wait([answer], clock.tick).done:
        clock.check(sys._current_frames().get(thread.ident or 0))
    return answer.result()
