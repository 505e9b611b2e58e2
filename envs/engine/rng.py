"""The generator behind every deal: SFC32, in 64-bit integers that never overflow.

A seed must give the same deal for ever, which NumPy's generators do not promise.
"""

import numpy as np

from florentine.envs.engine.jit import Array, Record, copy_record, jit, record_dtype, scratch

RNG = record_dtype(a=(np.int64, ()), b=(np.int64, ()), c=(np.int64, ()), counter=(np.int64, ()))
MAX_SEED = 2**63 - 1
WORD = 2**32 - 1

# One seed gives unrelated numbers in each stream.
DEAL_STREAM, RESAMPLE_STREAM, SEED_STREAM, CHOICE_STREAM = range(4)


@jit
def next_word(rng: Record) -> int:
    word = (rng.a + rng.b + rng.counter) & WORD
    rng.counter = (rng.counter + 1) & WORD
    rng.a = rng.b ^ (rng.b >> 9)
    rng.b = (rng.c + (rng.c << 3)) & WORD
    rng.c = (((rng.c << 21) | (rng.c >> 11)) + word) & WORD
    return word


@jit
def seed_rng(rng: Record, seed: int, stream: int) -> None:
    rng.a = seed & WORD
    rng.b = seed >> 32
    rng.c = stream & WORD
    rng.counter = 1
    for _ in range(15):
        next_word(rng)


@jit
def below(rng: Record, limit: int) -> int:
    """Return a random whole number from 0 to `limit - 1`.

    Args:
        rng: The generator that `shuffle` or `resample` was given.
        limit: How many numbers there are to draw from.
    """
    return (next_word(rng) * limit) >> 32


@jit
def next_seed(rng: Record) -> int:
    high = next_word(rng) >> 1
    return (high << 32) | next_word(rng)


@jit
def following_seed(seed: int) -> int:
    """The seed of the deal that comes after this one in its stream."""
    rng = scratch(RNG)
    seed_rng(rng, seed, SEED_STREAM)
    return next_seed(rng)


@jit
def shuffle_range(rng: Record, items: Array, start: int, stop: int) -> None:
    """Shuffle `items[start:stop]` in place.

    Args:
        rng: The generator that `shuffle` or `resample` was given.
        items: An array, such as a field of the state.
        start, stop: The part to shuffle.
    """
    own = scratch(RNG)  # a local copy stays in registers
    copy_record(own, rng)
    for last in range(stop - 1, start, -1):
        other = start + below(own, last - start + 1)
        items[last], items[other] = items[other], items[last]
    copy_record(rng, own)


@jit
def shuffled_numbers(rng: Record, items: Array, count: int) -> None:
    """Fill `items[:count]` with a shuffle of 0 to `count - 1`."""
    for index in range(count):
        items[index] = index
    shuffle_range(rng, items, 0, count)
