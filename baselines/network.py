"""A trained network, played in NumPy."""

from pathlib import Path

import numpy as np

from florentine.baselines.bots import PolicyBot
from florentine.baselines.weights import load_weights
from florentine.envs import FlorentineError, Game, State
from florentine.envs.core.jit import Array


class Network:
    """The twin of `training.policy.Network`, which explains the layers."""

    def __init__(self, game: Game, arrays: dict[str, Array]) -> None:
        self.game = game
        self.arrays = arrays
        self._depth = sum(f"trunk.{layer}.weight" in arrays for layer in range(len(arrays)))
        self._tables = [name for name in game.rules.observation.fields if f"tables.{name}.links" in arrays]

    def forward(self, observations: Array) -> tuple[Array, Array]:
        """The logits of all the actions, and the value, of each observation."""
        hidden = observations
        for layer in range(self._depth):
            hidden = np.maximum(self._linear(f"trunk.{layer}", hidden), 0)
        logits = self._linear("policy", hidden)
        fields = self.game.describe(observations) if self._tables else {}
        for name in self._tables:
            context = self._linear(f"tables.{name}.context", hidden)[:, None]
            rows = np.maximum(self._linear(f"tables.{name}.row", fields[name]) + context, 0)
            scores = self._linear(f"tables.{name}.roles", rows).reshape(len(rows), -1)
            logits += scores @ self.arrays[f"tables.{name}.links"]
        return logits, self._linear("value", hidden)[:, 0]

    def __call__(self, observations: Array, masks: Array) -> Array:
        """The most likely legal actions."""
        return np.where(masks, np.nan_to_num(self.forward(observations)[0]), -np.inf).argmax(axis=1)

    def _linear(self, name: str, inputs: Array) -> Array:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self.arrays[f"{name}.weight"].T
        outputs += self.arrays[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)


class NetworkBot(PolicyBot):
    """Plays a network's most likely legal action."""

    def __init__(self, network: Network, name: str) -> None:
        super().__init__(network, name)
        self.network = network

    def assess(self, state: State) -> tuple[Array, float]:
        """The probability of each action, and the network's value for the player to move."""
        logits, values = self.network.forward(state.observe()[None])
        masked = np.where(state.action_mask(), logits[0], -np.inf)
        odds = np.exp(masked - masked.max())
        return odds / odds.sum(), float(values[0])


def load_network_bot(path: Path, game: Game, name: str) -> NetworkBot:
    network = Network(game, load_weights(path, game))
    try:
        logits, values = network.forward(np.zeros((2, game.observation_size), np.float32))
        if logits.shape != (2, game.num_actions) or values.shape != (2,):
            raise ValueError(f"they give {logits.shape[-1]} logits")
    except (KeyError, ValueError, IndexError) as error:
        cause = f"the array {error} is missing" if isinstance(error, KeyError) else error
        raise FlorentineError(
            f"{path}: the arrays make no network from {game.observation_size} inputs to the "
            f"{game.num_actions} actions of {game.name}: {cause}"
        ) from None
    return NetworkBot(network, name)
