"""Counting and drawing from an action mask."""

from florentine.envs.core.jit import Array, Record, jit
from florentine.envs.core.rng import below

CHUNK = 16


@jit
def count_legal(legal: Array) -> int:
    count = 0
    for action in range(len(legal)):
        count += legal[action]
    return count


@jit
def nth_legal(legal: Array, skip: int) -> int:
    """The legal action that has `skip` legal ones before it."""
    start = 0
    while start + CHUNK <= len(legal):  # sums of whole chunks vectorise, and a scan does not
        count = 0
        for offset in range(CHUNK):
            count += legal[start + offset]
        if count > skip:
            break
        skip -= count
        start += CHUNK
    for action in range(start, len(legal)):
        skip -= legal[action]
        if skip < 0:
            return action
    return -1


@jit
def random_legal(legal: Array, rng: Record) -> int:
    return nth_legal(legal, below(rng, count_legal(legal)))
