"""Sets held as the bits of one 64-bit integer."""

from typing import Any

from numba import types
from numba.extending import lower_builtin, type_callable

from florentine.envs.engine.jit import inlined

BITS = 64


def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return (int(members) & -int(members)).bit_length() - 1


def size(members: int) -> int:
    return (int(members) % 2**BITS).bit_count()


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


@inlined
def nth_member(members: int, skip: int) -> int:
    """The member that has `skip` lower ones. It halves the range with no branch to mispredict."""
    member = 0
    for power in range(5, -1, -1):
        half = 1 << power
        member += half * int(size(members & ((1 << (member + half)) - 1)) <= skip)
    return member
