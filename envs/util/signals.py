"""The signals that ask a program to save its work and stop."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A closed terminal, Ctrl-Break on Windows, and the warnings that schedulers send before they end a job.
WARNINGS = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGBREAK", "SIGUSR1", "SIGUSR2", "SIGXCPU")]

Handler = Callable[[int, object], None]

_ours: list[Handler] = []


@contextmanager
def handling_stops(handler: Handler, *more: int) -> Iterator[None]:
    """Give `handler` SIGTERM, the `more` signals, and each of the `WARNINGS` that would kill the process.

    A warning that the user handles or ignores, as `nohup` does, is left to them. Only the main thread gets signals.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    fatal = [number for number in WARNINGS if signal.getsignal(number) in (signal.SIG_DFL, *_ours)]
    before = {number: signal.signal(number, handler) for number in (signal.SIGTERM, *more, *fatal)}
    _ours.append(handler)
    try:
        yield
    finally:
        _ours.remove(handler)
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextmanager
def holding_warnings() -> Iterator[None]:
    """This thread gets the `WARNINGS` only after the block, and a process that it starts meanwhile never does."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, WARNINGS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
