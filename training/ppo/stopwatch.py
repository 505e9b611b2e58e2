"""Where the time of an update goes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

PARTS = ("engine", "acting", "advantages", "update")


class Stopwatch:
    def __init__(self) -> None:
        self._seconds = dict.fromkeys(PARTS, 0.0)

    @contextmanager
    def __call__(self, part: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._seconds[part] += time.perf_counter() - start

    def read(self) -> dict[str, float]:
        """The metrics since the last reading."""
        seconds, self._seconds = self._seconds, dict.fromkeys(PARTS, 0.0)
        return {f"seconds/{part}": each for part, each in seconds.items()}
