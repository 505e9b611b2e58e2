"""Records for rules that run as plain Python. `np.record` takes five times as long to look a field up."""

from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np

from florentine.envs.engine.jit import Record


def quick_record(memory: Any, dtype: np.dtype[Any]) -> Record:
    """The record at the start of a buffer, with its fields as attributes. It shares the buffer's memory."""
    return np.frombuffer(memory, _quick_dtype(dtype), 1)[0]


@cache
def _quick_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    def field(name: str) -> property:
        return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))

    def copy(record: Record) -> Record:
        return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]

    attributes = {name: field(name) for name in dtype.names or ()}
    return np.dtype((type("QuickRecord", (np.void,), {**attributes, "copy": copy}), dtype))
