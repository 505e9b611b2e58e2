"""How a `State` holds its position: in one bytearray, which is the quickest thing to copy."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from florentine.envs.core.rules import Rules


class MemoryLayout:
    """The game's record comes first. The mask follows it, with a byte for each action."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.mask_start = rules.state.itemsize
        self.size = self.mask_start + len(rules.actions)
        self.read_player = _reader(rules.state, "player", 1)
        self.read_scores = _reader(rules.state, "scores", players)


def _reader(record: np.dtype[Any], name: str, count: int) -> Callable[[bytes | bytearray], tuple[int, ...]]:
    """Reads the first numbers of a field, sooner than NumPy could make a view of it."""
    fields: Any = record.fields
    kind, offset, *_ = fields[name]
    return struct.Struct(f"={offset}x{count}{'i' if kind.base == np.int32 else 'q'}").unpack_from
