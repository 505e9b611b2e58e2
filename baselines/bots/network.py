"""A trained network, played in NumPy."""

from pathlib import Path

import numpy as np

from florentine.baselines.bots.base import PolicyBot
from florentine.baselines.bots.weights import load_weights
from florentine.envs import FlorentineError, Game, State
from florentine.envs.core.checks import quote
from florentine.envs.engine.jit import Array


class Network:
    """The twin of `training.network.Network`, which explains the layers."""

    def __init__(self, game: Game, arrays: dict[str, Array]) -> None:
        self.game = game
        self.arrays = arrays
        self._depth = sum(f"trunk.{layer}.weight" in arrays for layer in range(len(arrays)))
        self._tables = [name for name in game.rules.observation.fields if f"tables.{name}.links" in arrays]

    def check(self) -> None:
        """Name the first array that does not fit. NumPy would broadcast some, and `forward` would skip others."""
        game, unused = self.game, dict(self.arrays)
        hidden = game.observation_size
        for layer in range(self._depth):
            hidden = _take_layer(unused, f"trunk.{layer}", hidden)
        _take_layer(unused, "policy", hidden, game.num_actions)
        _take_layer(unused, "value", hidden, 1)
        for name in self._tables:
            shape = game.rules.observation.fields[name].shape
            if len(shape) == 2:
                width = _take_layer(unused, f"tables.{name}.row", shape[1])
                _take_layer(unused, f"tables.{name}.context", hidden, width)
                roles = _take_layer(unused, f"tables.{name}.roles", width)
                _take(unused, f"tables.{name}.links", shape[0] * roles, game.num_actions)
        if unused:
            raise FlorentineError(f"the array {quote(min(unused))} belongs to no whole layer or table")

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


def _take(arrays: dict[str, Array], name: str, *shape: int) -> None:
    if name not in arrays:
        raise FlorentineError(f"the array {name!r} is missing")
    if (found := arrays.pop(name).shape) != shape:
        raise FlorentineError(f"the array {name!r} has the shape {found}, not {shape}")


def _take_layer(arrays: dict[str, Array], name: str, inputs: int, outputs: int | None = None) -> int:
    """The layer's width, which is that of its bias unless `outputs` fixes it."""
    outputs = outputs or np.size(arrays.get(f"{name}.bias", ())) or 1
    _take(arrays, f"{name}.bias", outputs)
    _take(arrays, f"{name}.weight", outputs, inputs)
    return outputs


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
        network.check()
    except FlorentineError as error:
        raise FlorentineError(f"{path}: the arrays make no network for {game.name}: {error}") from None
    return NetworkBot(network, name)
