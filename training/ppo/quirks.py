"""A network with likes and dislikes that change from game to game, as a rival in training."""

from functools import cache

import numpy as np

from florentine.baselines.networks.network import NetworkBot
from florentine.envs import Batch, Step
from florentine.envs.engine.jit import Array

KINDS = 4096


class QuirkyBot(NetworkBot):
    """Adds a random number to each action's logit. The deal chooses them, so a whole table is timid or bold alike.

    A learner soon knows a few fixed rivals by their habits, and what it learns from them then holds for no others.
    """

    def __init__(self, bot: NetworkBot, spread: float) -> None:
        super().__init__(bot.network, bot.name)
        self.spread = spread

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        masks = step.action_mask[rows]
        logits, _ = self.network.forward(self.observe_rows(batch, step, rows), masks)
        likings = _likings(masks.shape[1])[batch.seeds[rows] % KINDS]
        return np.where(masks, logits + self.spread * likings, -np.inf).argmax(axis=1)


@cache
def _likings(actions: int) -> Array:
    return np.random.default_rng(0).standard_normal((KINDS, actions), np.float32)
