"""The kernels that make the seeds of deals."""

from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, as_record
from florentine.envs.engine.rng import CHOICE_STREAM, MAX_SEED, RNG, SEED_STREAM, following_seed, next_seed, seed_rng


@kernel()
def seed_rows(seed: int, seeds: Array, choices: Array) -> None:
    """`choices` holds the generator of random actions, as four numbers."""
    rng = as_record(choices, RNG)
    seed_rng(rng, seed, SEED_STREAM)
    for row in range(len(seeds)):
        seeds[row] = next_seed(rng)
    seed_rng(rng, seed, CHOICE_STREAM)


@kernel()
def follow_seeds(seeds: Array, rows: Array) -> None:
    for index in range(len(rows)):
        seeds[rows[index]] = following_seed(seeds[rows[index]] & MAX_SEED)


@kernel()
def seed_after(seed: int) -> int:
    """`following_seed` for Python, in which it would take as long as a whole game."""
    return following_seed(seed)
