"""The bots that fill the other seats of a single-seat env."""

from __future__ import annotations

from typing import Any

import numpy as np

from florentine.baselines.arena.play.league import LEARNER, League, Rivals
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.packaged import yardstick
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import Game
from florentine.envs.core.threads import Guarded, locked
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.checks import check_integer


class OtherSeats:
    """Draws who sits where, game by game."""

    def __init__(self, game: Game, opponent: Rivals | None, seat: int | None) -> None:
        self.game = game
        self.seat = None if seat is None else check_integer("seat", seat, 0, game.players - 1)
        self.replace(yardstick(game) if opponent is None else opponent, 0)

    def replace(self, opponent: Rivals, seed: int) -> None:
        league = League(opponent, [self.game.players])
        seeds = np.random.default_rng(seed).integers(MAX_SEED, size=len(league.bots)).tolist()
        self.bots: list[Bot] = [seat_bot(bot, self.game, seed) for bot, seed in zip(league.bots, seeds, strict=True)]
        self.opponent, self._league = opponent, league

    def reseed(self, rng: np.random.Generator) -> None:
        for bot in self.bots:
            bot.reseed(int(rng.integers(MAX_SEED)))

    def draw(self, table_sizes: Array, rng: np.random.Generator) -> Array:
        """For each game and seat, an index into `bots`, or LEARNER."""
        league = self._league
        if league.weights or any(isinstance(entry, tuple) for entry in league.entries):
            return league.seating(table_sizes, self._own_seats(table_sizes, rng), int(rng.integers(MAX_SEED)))
        # The seeded games of a versioned env depend on these draws, and on their order.
        seating = rng.choice(np.array(league.entries), size=(len(table_sizes), self.game.players))
        seating[np.arange(len(table_sizes)), self._own_seats(table_sizes, rng)] = LEARNER
        return seating

    def _own_seats(self, table_sizes: Array, rng: np.random.Generator) -> Array:
        return rng.integers(table_sizes) if self.seat is None else np.full(len(table_sizes), self.seat)


class HasRivals(Guarded):
    """An env whose opponent can be changed between games."""

    _rivals: OtherSeats
    np_random: Any  # Gymnasium's

    @property
    def opponent(self) -> Rivals:
        """The rivals, as they were given. Setting it takes effect from the next game."""
        return self._rivals.opponent

    @opponent.setter
    def opponent(self, opponent: Rivals) -> None:
        self.set_opponent(opponent)

    @locked
    def set_opponent(self, opponent: Rivals) -> None:
        """Change the rivals from the next game on.

        Under Stable-Baselines3, call `vec_env.env_method("set_opponent", bot)`. Its `set_attr` reaches only the
        outermost wrapper, and so misses the env.

        Args:
            opponent: A bot, its name, a list to draw from, or a dict of weights, as for `evaluate`.

        Raises:
            FlorentineError: There is no such bot.
        """
        self._rivals.replace(opponent, int(self.np_random.integers(MAX_SEED)))
