"""Playing a list of deals from every seat, in one batch."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from florentine.baselines.arena.play.seating import BatchSeating
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.registry import BotLike, seat_bot
from florentine.baselines.bots.users import UserBot
from florentine.envs import Batch, Game, State
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array


class Match(NamedTuple):
    """Each deal is played once for each seat, its line-up moving one seat on each time. A chunk is part of a match."""

    lineups: Array  # [deals, players], indices of bots
    deals: Array  # their seeds
    seed: int  # of the bots' own chance
    starts: tuple[State, ...] = ()  # if given, a position in place of each deal

    def seating(self) -> Array:
        """Who sits where: [deals, turns, seats]."""
        return np.stack([np.roll(self.lineups, turn, axis=1) for turn in range(self.lineups.shape[1])], axis=1)


class Outcome(NamedTuple):
    """All are [deals, turns, seats]."""

    win_shares: Array
    scores: Array
    errors: Array  # moves that failed, and were replaced

    def standings(self) -> Array:
        """Higher is ahead. The winner of a tie-break is ahead of those with the same score."""
        return 2 * self.scores + (self.win_shares > 0)


def agents_part(values: Array) -> Array:
    """Of an outcome, that of the first bot of each line-up, as [deals, turns]. Its seat is the number of the turn."""
    return values.diagonal(axis1=1, axis2=2)


def play_chunk(
    entered: Sequence[BotLike], chunk: Match, game: Game, on_error: str, move_seconds: float | None
) -> Outcome:
    """`entered` holds the bots that are in the chunk, in the order of their indices."""
    return play_in_batch(entered, chunk, game, on_error, move_seconds)[0]


def play_in_batch(
    entered: Sequence[BotLike], chunk: Match, game: Game, on_error: str, move_seconds: float | None
) -> tuple[Outcome, Batch]:
    """The same, with the batch of finished games."""
    seating = chunk.seating()
    *seeds, rescue_seed = (deal_seeds(chunk.seed, len(entered) + 1) % 2**31).tolist()  # small enough for any library
    bots = [_fresh(bot, game, seed) for bot, seed in zip(entered, seeds, strict=True)]
    seats = np.searchsorted(np.unique(chunk.lineups), seating).reshape(-1, game.players)
    batch = Batch(game, len(seats), copy=False, redeal=False, keep_history=True)
    if chunk.starts:
        first = batch.reset(states=[state for state in chunk.starts for _ in range(game.players)])
    else:
        first = batch.reset(seeds=np.repeat(chunk.deals, game.players))
    rescue = np.random.default_rng(rescue_seed) if on_error == "random" else None
    games, rows = BatchSeating(batch, move_seconds, rescue, mid_game=bool(chunk.starts)), np.arange(len(seats))
    games.seat(rows, bots, seats)
    shares, scores = np.zeros(seats.shape), np.zeros(seats.shape, np.int64)
    for step in games.play(first, rows):
        shares += step.win_shares
        scores += step.final_scores
    return Outcome(*(each.reshape(seating.shape) for each in (shares, scores, games.errors))), batch


def _fresh(given: BotLike, game: Game, seed: int) -> Bot:
    """A bot with no memory of earlier chunks, unless it is a user's own object."""
    bot = seat_bot(given, game, seed)
    if not isinstance(bot, UserBot):
        bot = copy.copy(bot)
        bot.reseed(seed)
    return bot
