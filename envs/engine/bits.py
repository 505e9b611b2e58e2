"""Sets held as the bits of one 64-bit integer."""

import numpy as np

from florentine.envs.engine.jit import inlined

BITS = 64
_ONE = np.uint64(1)  # the arithmetic is unsigned, or it would overflow on the last member


@inlined
def size(members: int | np.uint64) -> int:
    rest, count = np.uint64(members), 0
    while rest:  # the compiler knows this loop, and makes one instruction of it
        rest &= rest - _ONE
        count += 1
    return count


@inlined
def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    unsigned = np.uint64(members)
    return size(~unsigned & (unsigned - _ONE))


@inlined
def nth_member(members: int, skip: int) -> int:
    """The member that has `skip` lower ones. It halves the range with no branch to mispredict."""
    member = 0
    for power in range(5, -1, -1):
        half = 1 << power
        member += half * int(size(members & ((1 << (member + half)) - 1)) <= skip)
    return member
