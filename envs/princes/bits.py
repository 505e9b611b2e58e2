"""Sets held as the bits of one integer.

Compiled code walks a set with `while members: member = lowest(members); members &= members - 1`.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from florentine.envs.core.jit import Array, jit


def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return (int(members) & -int(members)).bit_length() - 1


def size(members: int) -> int:
    return int(members).bit_count()


def listed(members: int) -> list[int]:
    """The members in order, for plain Python."""
    return [member for member in range(int(members).bit_length()) if int(members) >> member & 1]


@type_callable(lowest)
@type_callable(size)
def _type_count(context: Any) -> Any:
    return lambda members: types.int64


@lower_builtin(lowest, types.int64)
def _lower_lowest(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], context.get_constant(types.boolean, False))


@lower_builtin(size, types.int64)
def _lower_size(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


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
