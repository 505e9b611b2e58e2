"""Sets held as the bits of one integer.

Compiled code walks a set with `while members: member = lowest(members); members &= members - 1`.
"""

from typing import Any

import numpy as np

from florentine.envs.engine.bits import lowest, size
from florentine.envs.engine.jit import Array, jit

__all__ = ["bit", "has", "listed", "lowest", "mark_each", "size"]


def listed(members: int) -> list[int]:
    """The members in order, for plain Python."""
    return [member for member in range(int(members).bit_length()) if int(members) >> member & 1]


@jit
def bit(member: int) -> Any:
    """The set of one member."""
    return np.int64(1) << member


@jit
def has(members: int, member: int) -> bool:
    return (members >> member) & 1 != 0


@jit
def mark_each(legal: Array, base: int, members: int) -> None:
    """Make an action legal for each member."""
    while members:
        legal[base + lowest(members)] = True
        members &= members - 1
