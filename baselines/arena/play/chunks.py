"""Playing a list of line-ups from every seat, in one batch."""

import copy
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from florentine.baselines.arena.play.seating import BatchSeating
from florentine.baselines.bots.base import Bot, can_play
from florentine.baselines.bots.registry import BotLike, runs_users_code, seat_bot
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
    *seeds, rescue_seed = _small_seeds(chunk.seed, len(entered) + 1)
    seats = np.searchsorted(np.unique(chunk.lineups), seating).reshape(-1, game.players)
    bots = [_fresh(bot, game, seed) for bot, seed in zip(entered, seeds, strict=True)]
    users = [index for index, bot in enumerate(bots) if runs_users_code(bot)]
    objects = [index for index in users if can_play(entered[index])]
    for index in users:
        is_own = seats == index
        if index not in objects and (chunk.starts or is_own.sum(axis=1).max() > 1):
            # A factory makes a bot for each seat, so that none sees two hands of one deal.
            for seat, seed in enumerate(_small_seeds(seeds[index], game.players - 1), start=1):
                seats[is_own[:, seat], seat] = len(bots)
                bots.append(_fresh(entered[index], game, seed))
    batch = Batch(game, len(seats), seed=0, copy=False, redeal=False, keep_history=True)
    if chunk.starts:
        first = batch.reset(states=[state for state in chunk.starts for _ in range(game.players)])
    else:
        first = batch.reset(seeds=np.repeat(chunk.deals, len(seats) // chunk.deals.size))
    rescue = np.random.default_rng(rescue_seed) if on_error == "random" else None
    games, rows = BatchSeating(batch, move_seconds, rescue, mid_game=bool(chunk.starts)), np.arange(len(seats))
    games.seat(rows, bots, seats)
    shares, scores = np.zeros(seats.shape), np.zeros(seats.shape, np.int64)
    watched = [entered[index] for index in objects] if chunk.starts else []
    with _unchanging(watched, game, "it may remember what a start position shows it in the other seats"):
        for step in games.play(first, rows):
            shares += step.win_shares
            scores += step.final_scores
    return Outcome(*(each.reshape(seating.shape) for each in (shares, scores, games.errors)))


def play_chunk_in_process(entered: Sequence[BotLike], chunk: Match, game: Game, *rescue: Any) -> Outcome:
    """The same where each chunk gets new copies of the bots and their factories, which would forget any change."""
    with _unchanging(entered, game, "its result would depend on the workers"):
        return play_chunk(entered, chunk, game, *rescue)


def play_chunk_in_thread(entered: Sequence[BotLike], chunk: Match, game: Game, *rescue: Any) -> Outcome:
    """The same where the chunks share the objects, and would change them in any order."""
    with _unchanging(list(filter(can_play, entered)), game, "its result would depend on the threads"):
        return play_chunk(entered, chunk, game, *rescue)


@contextmanager
def _unchanging(bots: Sequence[BotLike], game: Game, harm: str) -> Iterator[None]:
    """Refuse a bot whose pickle changes. Nothing can be told of one that never had any."""
    before = [_digest(bot) for bot in bots]
    yield
    for bot, digest in zip(bots, before, strict=True):
        if digest is not None and _digest(bot) != digest:
            raise FlorentineError(
                f"the bot {quote(seat_bot(bot, game, 0).name)} changes as it plays, as one with a generator does, so "
                f"{harm}; pass a factory that makes it from (game, seed), such as its class or module:attribute"
            )


def _digest(bot: BotLike) -> bytes | None:
    try:
        return hashlib.sha256(cloudpickle.dumps(bot)).digest()
    except Exception:  # it holds something that cannot be pickled
        return None


def _small_seeds(seed: int, count: int) -> list[int]:
    """Small enough for any library."""
    return list((deal_seeds(seed, count) % 2**31).tolist())


def _fresh(given: BotLike, game: Game, seed: int) -> Bot:
    """A bot with no memory of earlier chunks, unless it is a user's own object."""
    bot = seat_bot(given, game, seed)
    if not isinstance(bot, UserBot):
        bot = copy.copy(bot)
        bot.reseed(seed)
    return bot
