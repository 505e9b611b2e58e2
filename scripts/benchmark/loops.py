"""Random legal play through each of our interfaces. Choosing moves and dealing new games are part of it."""

import random

from pettingzoo import AECEnv

from florentine.envs import Batch, Game
from florentine.scripts.benchmark.timing import Loop

BATCH = 1024
SETTLING = 600  # steps, after which the games of a batch are no longer all at the same stage
OPENING = 16  # decisions


def batch_loop(game: Game, seed: int, threads: int = 1) -> Loop:
    batch = Batch(game, BATCH, seed, threads=threads, copy=False)

    def step() -> int:
        batch.step(batch.random_actions())
        return BATCH

    batch.reset()
    for _ in range(SETTLING):
        step()
    return step


def opening_loop(batch: Batch) -> Loop:
    """The same stretch of the game at any size: whole games would take a huge batch minutes."""

    def play() -> int:
        batch.reset()
        for _ in range(OPENING):
            batch.step(batch.random_actions())
        return OPENING * batch.size

    return play


def state_loop(game: Game, seed: int) -> Loop:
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
