"""Letting a run finish its update before a signal stops it."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from florentine.envs.util.signals import handling_stops


@contextmanager
def caught_signals() -> Iterator[list[int]]:
    """Lists Ctrl-C, SIGTERM and a scheduler's warnings as they come. A second Ctrl-C stops at once."""
    caught: list[int] = []

    def note(number: int, frame: object) -> None:
        if number == signal.SIGINT and number in caught:
            raise KeyboardInterrupt
        caught.append(number)

    with handling_stops(note, signal.SIGINT):
        yield caught
