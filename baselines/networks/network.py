"""A trained network as a bot."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from florentine.baselines.bots.base import PolicyBot
from florentine.baselines.networks.numpy_network import Network
from florentine.baselines.networks.weights import FILE_NAME, read_weights
from florentine.envs import FlorentineError, Game, State
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote

ONNX_NAME = "policy.onnx"


class NetworkBot(PolicyBot):
    """A trained network as a bot, which plays its most likely legal action. Make one with `load_bot`.

    Args:
        network: It has the `game` that it observes and `forward(observations, masks)`, and is itself a policy. It is
            kept as `network`.
        name, memory: As for `PolicyBot`.
    """

    def __init__(self, network: Any, name: str, memory: Array | None = None) -> None:
        super().__init__(network, name, memory=memory, encoder=network.game.encoder, history=network.game.history)
        self.network = network

    def assess(self, state: State) -> tuple[Array, float]:
        """Ask the network what it makes of a position.

        Args:
            state: A game that is not over.

        Returns:
            The probability of each action, and the value. That is the mover's expected return from here on, in the
            reward that the network trained on. It is NaN for an ONNX file that gives none.

        Raises:
            FlorentineError: The game is over.
        """
        if state.is_over:
            raise FlorentineError(f"{self.name} has nothing to assess: the game is over")
        probabilities, values = self.assess_many(self.observe(state)[None], state.action_mask()[None])
        return probabilities[0], float(values[0])

    def assess_many(self, observations: ArrayLike, masks: ArrayLike) -> tuple[Array, Array]:
        """Ask the same as `assess` of many positions at once.

        Args:
            observations: `[n, observation_size]`, of the bot's own encoder and history. For a batch with another, use
                `batch.observe_as(bot.network.game, rows)`.
            masks: `[n, num_actions]`. A row with no legal action gets zeros.

        Returns:
            The probabilities `[n, num_actions]`, and the values `[n]`.

        Raises:
            FlorentineError: A shape is wrong, or an observation or an output is not finite.
        """
        seen, legal = self.check_inputs(observations, masks)
        logits, values = self.network.forward(seen, legal)
        return softmax(logits, legal), values

    def check_inputs(self, observations: ArrayLike, masks: ArrayLike) -> tuple[Array, Array]:
        """The arguments of `assess_many` as arrays.

        :meta private:
        """
        seen, legal, game = np.asarray(observations, np.float32), np.asarray(masks, np.bool_), self.network.game
        if seen.shape[1:] != (game.observation_size,) or legal.shape != (len(seen), game.num_actions):
            raise FlorentineError(
                f"{self.name} takes observations [n, {game.observation_size}] of the encoder {game.encoder_name} with "
                f"history {game.history}, and masks [n, {game.num_actions}], not {list(seen.shape)} and "
                f"{list(legal.shape)}"
            )
        if not (is_finite := np.isfinite(seen).all(axis=1)).all():
            raise FlorentineError(f"{self.name} takes finite observations, and row {is_finite.argmin()} is not")
        return seen, legal


def softmax(logits: Array, masks: Array) -> Array:
    """Over the legal actions, which are so few that it pays to pick them out."""
    probabilities, counts = np.zeros(masks.shape, np.float32), np.count_nonzero(masks, axis=1)
    counts = counts[counts > 0]
    if len(counts):
        places, firsts = np.flatnonzero(masks), counts.cumsum() - counts
        legal = logits.take(places)
        odds = np.exp(legal - np.maximum.reduceat(legal, firsts).repeat(counts))
        probabilities.put(places, odds / np.add.reduceat(odds, firsts).repeat(counts))
    return probabilities


def observed_game(game: Game, encoder: str, history: int) -> Game:
    """The game as a stored network observes it. Loading a network never imports the encoder that it names."""
    if encoder in ("features", "raw"):
        return game.with_encoder(encoder, history)
    if encoder != game.encoder_name:
        raise FlorentineError(
            f"this network observes through the encoder {quote(encoder)}; load the game with that Encoder, "
            "as in envs.load(..., encoder=...) or --encoder module:attribute"
        )
    return game.with_encoder(game.encoder, history)


def load_network(path: Path, game: Game) -> Network:
    arrays, design = read_weights(path, game)
    try:
        network = Network(observed_game(game, design.encoder, design.history), arrays, design)
    except FlorentineError as error:
        raise FlorentineError(f"{path}: {error}") from None
    try:
        network.check()
    except FlorentineError as error:
        raise FlorentineError(f"{path}: the arrays make no network for {game.name}: {error}") from None
    return network


def bot_file(path: Path) -> Path:
    """The file that a run or a checkpoint plays from."""
    if not path.is_dir():
        return path
    return path / (ONNX_NAME if (path / ONNX_NAME).exists() and not (path / FILE_NAME).exists() else FILE_NAME)


def network_digest(path: Path) -> str:
    """The sha256 of that file."""
    return hashlib.sha256(bot_file(path).read_bytes()).hexdigest()
