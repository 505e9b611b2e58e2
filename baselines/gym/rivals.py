"""The bots that fill the other seats of a single-seat env."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from florentine.baselines.arena.play.seating import LEARNER
from florentine.baselines.bots.base import Bot, as_list
from florentine.baselines.bots.registry import BotLike, seat_bot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.threads import Guarded, locked
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.checks import check_integer


class Rivals:
    """Draws who sits where, game by game."""

    def __init__(self, game: Game, opponent: BotLike | Sequence[BotLike], seat: int | None) -> None:
        self.game = game
        self.seat = None if seat is None else check_integer("seat", seat, 0, game.players - 1)
        self.replace(opponent, 0)

    def replace(self, opponent: BotLike | Sequence[BotLike], seed: int) -> None:
        pool = as_list(opponent)
        if not pool:
            raise FlorentineError("opponent must be a bot, its name, or a list of at least one")
        seeds = np.random.default_rng(seed).integers(MAX_SEED, size=len(pool)).tolist()
        self.bots: list[Bot] = [seat_bot(bot, self.game, seed) for bot, seed in zip(pool, seeds, strict=True)]
        self.opponent = opponent

    def reseed(self, rng: np.random.Generator) -> None:
        for bot in self.bots:
            bot.reseed(int(rng.integers(MAX_SEED)))

    def draw(self, table_sizes: Array, rng: np.random.Generator) -> Array:
        """For each game and seat, an index into `bots`, or LEARNER."""
        seating = rng.integers(len(self.bots), size=(len(table_sizes), self.game.players))
        seats = rng.integers(table_sizes) if self.seat is None else self.seat
        seating[np.arange(len(table_sizes)), seats] = LEARNER
        return seating


class HasRivals(Guarded):
    """An env whose opponent can be changed between games."""

    _rivals: Rivals
    np_random: Any  # Gymnasium's

    @property
    def opponent(self) -> BotLike | Sequence[BotLike]:
        """The rivals, as they were given. Setting it takes effect from the next game."""
        return self._rivals.opponent

    @opponent.setter
    def opponent(self, opponent: BotLike | Sequence[BotLike]) -> None:
        self.set_opponent(opponent)

    @locked
    def set_opponent(self, opponent: BotLike | Sequence[BotLike]) -> None:
        """Change the rivals from the next game on.

        Under Stable-Baselines3, call `vec_env.env_method("set_opponent", bot)`. Its `set_attr` reaches only the
        outermost wrapper, and so misses the env.

        Args:
            opponent: A bot, its name, or a list to draw from.

        Raises:
            FlorentineError: There is no such bot.
        """
        self._rivals.replace(opponent, int(self.np_random.integers(MAX_SEED)))
