"""The `sample` bot, which draws its moves from a network's probabilities."""

from functools import partial
from typing import Any

import numpy as np

from florentine.baselines.bots.base import PolicyBot
from florentine.baselines.networks.network import NetworkBot
from florentine.envs import FlorentineError
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote

MOST_TEMPERATURE = 1000


class SamplingBot(PolicyBot):
    """Draws each move from the softmax of the logits divided by `temperature`. At 0 it plays the likeliest move."""

    def __init__(self, bot: NetworkBot, temperature: float, seed: int) -> None:
        if not 0 <= temperature <= MOST_TEMPERATURE:
            raise FlorentineError(
                f"the T of sample:T@PATH must be from 0 to {MOST_TEMPERATURE:,}, not {quote(temperature)}"
            )
        name = f"sample@{bot.name}" if temperature == 1 else f"sample:{temperature:g}@{bot.name}"
        super().__init__(bot.policy, name, memory=bot.memory, encoder=bot.encoder, history=bot.history)
        self.network, self.temperature = bot.network, temperature
        self.made_of, self.network_path = bot.made_of, bot.network_path
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        self.policy = partial(_draw, self.network, self.temperature, self.rng)


def _draw(
    network: Any,
    temperature: float,
    rng: np.random.Generator,
    observations: Array,
    masks: Array,
    memory: Array | None = None,
) -> Array | tuple[Array, Array]:
    if memory is None:
        logits, _ = network.forward(observations, masks)
    else:
        logits, _, memory = network.run(observations, masks, memory)
    # The largest of the logits plus Gumbel noise is a draw from their softmax.
    noisy = np.full(masks.shape, -np.inf)
    noisy[masks] = logits[masks] + temperature * rng.gumbel(size=np.count_nonzero(masks))
    actions = noisy.argmax(axis=1)
    return actions if memory is None else (actions, memory)
