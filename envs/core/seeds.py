"""The seeds of many deals."""

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED, RNG
from florentine.envs.engine.seed_kernels import seed_rows
from florentine.envs.util.checks import check_seed, whole_numbers
from florentine.envs.util.errors import FlorentineError


def deal_seeds(seed: int, count: int) -> Array:
    """The seeds of `count` unrelated deals. A longer list starts with the shorter one."""
    seeds = np.empty(count, np.int64)
    seed_rows(check_seed(seed), seeds, new_generator())
    return seeds


def new_generator() -> Array:
    return np.zeros(RNG.itemsize // 8, np.int64)


def check_seeds(seed: int | None, seeds: ArrayLike, count: int) -> Array:
    if seed is not None:
        raise FlorentineError("give a seed or seeds, not both")
    return whole_numbers("seeds", seeds, count, MAX_SEED)
