"""Random legal play through each of our interfaces. Choosing moves and dealing new games are part of it."""

import random
from typing import Any

import numpy as np
from pettingzoo import AECEnv

from florentine.envs import Batch, Game, State
from florentine.scripts.benchmark.timing import Loop

BATCH = 1024
SETTLING = 600  # steps, after which the games of a batch are no longer all at the same stage
OPENING = 16  # decisions
WORLDS = 16  # copies of each row that is forked
MIDWAY = 30  # decisions before a state is cloned


def settled_batch(game: Game, seed: int, size: int = BATCH, threads: int = 1) -> Batch:
    batch = Batch(game, size, seed, threads=threads, copy=False)
    batch.reset()
    for _ in range(SETTLING):
        batch.step(batch.random_actions())
    return batch


def batch_loop(batch: Batch) -> Loop:
    def step() -> int:
        batch.step(batch.random_actions())
        return batch.size

    return step


def fork_loop(batch: Batch, seed: int) -> Loop:
    """What a search does to try one move in many worlds: copy rows, deal their secrets afresh, and step the copies."""
    rng, worlds = random.Random(seed), np.arange(batch.size) // WORLDS

    def fork() -> int:
        forks = batch.take(worlds + rng.randrange(batch.size - worlds[-1]))
        forks.resample(rng.getrandbits(32))
        forks.step(forks.random_actions())
        return forks.size

    return fork


def opening_loop(batch: Batch) -> Loop:
    """The same stretch of the game at any size: whole games would take a huge batch minutes."""

    def play() -> int:
        batch.reset()
        for _ in range(OPENING):
            batch.step(batch.random_actions())
        return OPENING * batch.size

    return play


def in_place_loop(game: Game, seed: int) -> Loop:
    rng, observation = random.Random(seed), np.empty(game.observation_size, np.float32)

    def play() -> int:
        state, decisions = game.new_state(seed=rng.getrandbits(32)), 0
        while not state.is_over:
            state.observe(out=observation)
            legal = state.legal_actions()
            state.apply(legal[int(rng.random() * len(legal))])
            decisions += 1
        return decisions

    return play


def midway_state(game: Game, seed: int) -> State:
    state, rng = game.new_state(seed=seed), random.Random(seed)
    for _ in range(MIDWAY):
        if not state.is_over:
            state.apply(rng.choice(state.legal_actions()))
    return state


def clone_loop(state: Any) -> Loop:
    """Serves OpenSpiel's states too."""

    def clone() -> int:
        for _ in range(1000):
            state.clone()
        return 1000

    return clone


def new_arrays_loop(game: Game, seed: int) -> Loop:
    rng = random.Random(seed)

    def play() -> int:
        state, decisions = game.new_state(seed=rng.getrandbits(32)), 0
        while not state.is_over:
            state.observe()
            state.action_mask()
            legal = state.legal_actions()
            state.apply(legal[int(rng.random() * len(legal))])
            decisions += 1
        return decisions

    return play


def aec_loop(env: AECEnv, seed: int) -> Loop:
    """Serves PettingZoo's own games too. The steps that retire an agent take time, and do not count."""
    rng = random.Random(seed)
    env.reset(seed=seed)

    def play() -> int:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(int(legal[int(rng.random() * len(legal))]))
                decisions += 1
        env.reset()
        return decisions

    return play
