"""Who sits against the learner in training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from florentine.baselines.arena.play.league import LEARNER, League
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import Game
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.settings import Settings

PAST = "past"  # the name in the logs of all the run's own checkpoints


class Rivals:
    """The league of the setting `against`, whose `entries` are given, and the checkpoints in `past`."""

    def __init__(self, game: Game, settings: Settings, entries: Sequence[Any], rng: np.random.Generator) -> None:
        self._players, self._self_play, self._rng = game.players, settings.self_play, rng
        self._league = League(entries, settings.players, settings.weights) if entries else None
        given = self._league.bots if self._league else []
        self._names: dict[Bot, str] = {}
        for bot in (seat_bot(each, game, int(rng.integers(MAX_SEED))) for each in given):
            is_taken = bot.name in (PAST, *self._names.values())
            self._names[bot] = f"{bot.name} ({len(self._names) + 1})" if is_taken else bot.name
        self.past: Sequence[Bot] = []

    @property
    def bots(self) -> list[Bot]:
        return [*self._names, *self.past]

    def name_of(self, bot: Bot) -> str:
        return self._names.get(bot, PAST)

    def draw(self, table_sizes: Array) -> Array:
        """For each seat of some games, an index into `bots`, or LEARNER. It has one seat of a game, or all of them."""
        rng, shape = self._rng, (len(table_sizes), self._players)
        if not self.bots:
            return np.full(shape, LEARNER)
        own_seats = rng.integers(table_sizes)
        seats = len(self._names) + rng.integers(max(len(self.past), 1), size=shape)
        if self._league:
            # A checkpoint is drawn as often as an average entry of the league. A line-up is never broken up.
            has_lineups = any(isinstance(entry, tuple) for entry in self._league.entries)
            draws = rng.random((shape[0], 1) if has_lineups else shape)
            is_past = draws * (len(self.past) + len(self._league.entries)) < len(self.past)
            seats = np.where(is_past, seats, self._league.seating(table_sizes, own_seats, int(rng.integers(MAX_SEED))))
        seats[np.arange(len(seats)), own_seats] = LEARNER
        seats[rng.random(len(seats)) < self._self_play] = LEARNER
        return seats
