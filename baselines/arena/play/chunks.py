"""Playing a list of line-ups from every seat, in one batch."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from florentine.baselines.arena.play.seating import BatchSeating
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.registry import BotLike, seat_bot
from florentine.baselines.bots.users import UserBot
from florentine.envs import Batch, FlorentineError, Game, State
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote


class Match(NamedTuple):
    """Each line-up plays once for each seat, and moves one seat on at each turn. A chunk is part of a match."""

    lineups: Array  # [deals, players], indices of bots
    deals: Array  # a seed for each line-up; or [deals, turns], where each turn has its own
    seed: int  # of the bots' own chance
    starts: tuple[State, ...] = ()  # if given, a position in place of each deal

    def seating(self) -> Array:
        """Who sits where: [deals, turns, seats]."""
        return np.stack([np.roll(self.lineups, turn, axis=1) for turn in range(self.lineups.shape[1])], axis=1)

    def dealt_afresh(self, stream: int = 0) -> "Match":
        """With a deal of its own at each turn. Matches from one seed share those only if they share the stream."""
        seed = int(deal_seeds(int(self.deals[0]), stream + 1)[stream])
        return self._replace(deals=deal_seeds(seed, self.lineups.size).reshape(self.lineups.shape))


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
    seating = chunk.seating()
    *seeds, rescue_seed = (deal_seeds(chunk.seed, len(entered) + 1) % 2**31).tolist()  # small enough for any library
    bots = [_fresh(bot, game, seed) for bot, seed in zip(entered, seeds, strict=True)]
    seats = np.searchsorted(np.unique(chunk.lineups), seating).reshape(-1, game.players)
    batch = Batch(game, len(seats), seed=0, copy=False, redeal=False, keep_history=True)
    if chunk.starts:
        first = batch.reset(states=[state for state in chunk.starts for _ in range(game.players)])
    else:
        first = batch.reset(seeds=np.repeat(chunk.deals, len(seats) // chunk.deals.size))
    rescue = np.random.default_rng(rescue_seed) if on_error == "random" else None
    games, rows = BatchSeating(batch, move_seconds, rescue, mid_game=bool(chunk.starts)), np.arange(len(seats))
    games.seat(rows, bots, seats)
    shares, scores = np.zeros(seats.shape), np.zeros(seats.shape, np.int64)
    for step in games.play(first, rows):
        shares += step.win_shares
        scores += step.final_scores
    return Outcome(*(each.reshape(seating.shape) for each in (shares, scores, games.errors)))


def play_chunk_of_copies(entered: Sequence[BotLike], chunk: Match, game: Game, *rescue: Any) -> Outcome:
    """The same where each chunk gets new copies of the bots, which therefore must not change as they play."""
    before = [cloudpickle.dumps(bot) for bot in entered]
    outcome = play_chunk(entered, chunk, game, *rescue)
    for bot, packed in zip(entered, before, strict=True):
        if not _packs_as(bot, packed):
            raise FlorentineError(
                f"the bot {quote(seat_bot(bot, game, 0).name)} changes as it plays, as one with a generator does, "
                "so its result would depend on the workers; pass a factory that makes it from (game, seed), "
                "such as its class or module:attribute, or use one worker"
            )
    return outcome


def _packs_as(bot: BotLike, packed: bytes) -> bool:
    try:
        return bool(cloudpickle.dumps(bot) == packed)
    except Exception:  # it now holds something that cannot be pickled
        return False


def _fresh(given: BotLike, game: Game, seed: int) -> Bot:
    """A bot with no memory of earlier chunks, unless it is a user's own object."""
    bot = seat_bot(given, game, seed)
    if not isinstance(bot, UserBot):
        bot = copy.copy(bot)
        bot.reseed(seed)
    return bot
