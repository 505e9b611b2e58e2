"""Playing lists of deals from every seat, in this process or in several, to the same result."""

import copy
import os
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from florentine.baselines.arena.fingerprints import fingerprint
from florentine.baselines.arena.kept_games import KeptGames
from florentine.baselines.arena.seating import BatchSeating
from florentine.baselines.arena.workers import Portable, run_tasks
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.registry import BotLike, seat_bot, weights_path
from florentine.baselines.bots.users import UserBot
from florentine.baselines.heuristics.first_start import compile_side_by_side
from florentine.envs import Batch, FlorentineError, Game
from florentine.envs.core.checks import check_integer, check_name, quote
from florentine.envs.core.files import PathLike
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.engine.jit import Array

RESULT_FORMAT = 1  # of an evaluation, a comparison or a tournament as JSON
MOST_WORKERS = 256
MOST_SECONDS = 1_000_000
DEALS_AT_ONCE = 250
SLOW_CHUNKS = 50  # a match with a slow bot is cut finer, to move the progress bar and keep all workers busy


@dataclass
class PlayOptions:
    """The keywords that `evaluate`, `compare` and `tournament` share. Making it checks them."""

    workers: int
    progress: bool
    executor: Executor | None
    on_error: str
    move_seconds: float | None
    keep: PathLike | None

    def __post_init__(self) -> None:
        self.workers = check_integer("workers", self.workers, 1, MOST_WORKERS)
        self.on_error = check_name("value of on_error", self.on_error, ("raise", "random"))
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise FlorentineError(
                f"executor must be a concurrent.futures.Executor, such as a Dask client's get_executor(), "
                f"not {quote(self.executor)}"
            )
        if self.executor is not None and self.workers > 1:
            raise FlorentineError("give workers or an executor, not both")
        limit = self.move_seconds
        if limit is not None and not (
            type(limit) is not bool and isinstance(limit, int | float) and 0 < limit <= MOST_SECONDS
        ):
            raise FlorentineError(f"move_seconds must be above 0 and at most {MOST_SECONDS:,}, not {quote(limit)}")
        if self.keep is not None and not (isinstance(self.keep, str | os.PathLike) and os.fspath(self.keep)):
            raise FlorentineError(f"keep must be the path of a folder, not {quote(self.keep)}")


class Match(NamedTuple):
    """Each deal is played once for each seat, its line-up moving one seat on each time."""

    lineups: Array  # [deals, players], indices of bots
    deals: Array  # their seeds
    seed: int  # of the bots' own chance

    def seating(self) -> Array:
        """Who sits where: [deals, turns, seats]."""
        return np.stack([np.roll(self.lineups, turn, axis=1) for turn in range(self.lineups.shape[1])], axis=1)


class Outcome(NamedTuple):
    """All are [deals, turns, seats]."""

    win_shares: Array
    scores: Array
    errors: Array  # moves that failed, and were replaced


class Entrants:
    """The bots that take part. Making it checks them all."""

    def __init__(self, game: Game, bots: Sequence[BotLike]) -> None:
        self.game = game
        self._given = list(bots)
        self._seated = [seat_bot(bot, game, 0) for bot in bots]
        self.names = [str(bot.name) for bot in self._seated]

    def play(self, matches: Sequence[Match], seed: int, options: PlayOptions) -> list[Outcome]:
        """`seed` is the one that the matches were drawn from."""
        cut = [self._cut(match) for match in matches]
        chunks = [chunk for each in cut for chunk in each]
        kept = None
        if options.keep is not None:
            marks = [fingerprint(*each, self.game) for each in zip(self._given, self._seated, strict=True)]
            kept = KeptGames(options.keep, self.game, seed, self.names, marks, options.on_error, options.move_seconds)
        done = {number: Outcome(*found) for number, each in enumerate(chunks) if kept and (found := kept.read(*each))}
        bots = [Portable(name, self._source(index)) for index, name in enumerate(self.names)]
        shared = self.game, options.on_error, options.move_seconds
        tasks = {
            number: ([bots[index] for index in np.unique(chunk.lineups)], chunk, *shared)
            for number, chunk in enumerate(chunks)
            if number not in done
        }
        if tasks and options.executor is None:
            compile_side_by_side(self.game, self._seated)
        total, before = (sum(chunks[number].lineups.size for number in each) for each in (range(len(chunks)), done))
        with tqdm(total=total, initial=before, unit=" games", disable=not options.progress or None, leave=False) as bar:

            def finish(number: int, outcome: Outcome) -> None:
                done[number] = outcome
                if kept:
                    kept.write(*chunks[number], outcome)
                bar.update(chunks[number].lineups.size)

            run_tasks(play_chunk, tasks, finish, options.workers, options.executor)
        outcomes = (done[number] for number in range(len(chunks)))
        return [Outcome(*map(np.concatenate, zip(*(next(outcomes) for _ in each), strict=True))) for each in cut]

    def _source(self, index: int) -> BotLike:
        """A file is read once, so that a run that is still training stays the same bot, and workers need no copy."""
        given, seated = self._given[index], self._seated[index]
        return seated if weights_path(given) and not isinstance(seated, UserBot) else given

    def _cut(self, match: Match) -> list[Match]:
        """The chunks and their seeds depend on the match alone, so it does not matter who plays which."""
        count, bots = len(match.deals), [self._seated[index] for index in np.unique(match.lineups)]
        size = DEALS_AT_ONCE if all(bot.is_batched for bot in bots) else min(-(-count // SLOW_CHUNKS), DEALS_AT_ONCE)
        size = min((bot.deals_at_once for bot in bots if bot.deals_at_once), default=size)
        starts = range(0, count, size)
        return [
            Match(match.lineups[start : start + size], match.deals[start : start + size], seed)
            for start, seed in zip(starts, deal_seeds(match.seed, len(starts)).tolist(), strict=True)
        ]


def play_chunk(
    entered: Sequence[BotLike], chunk: Match, game: Game, on_error: str, move_seconds: float | None
) -> Outcome:
    """`entered` holds the bots that are in the chunk, in the order of their indices."""
    seating = chunk.seating()
    *seeds, rescue = (deal_seeds(chunk.seed, len(entered) + 1) % 2**31).tolist()  # small enough for any library
    bots = [_fresh(bot, game, seed) for bot, seed in zip(entered, seeds, strict=True)]
    seats = np.searchsorted(np.unique(chunk.lineups), seating).reshape(-1, game.players)
    batch = Batch(game, len(seats), copy=False, redeal=False, keep_history=True)
    games = BatchSeating(batch, move_seconds, np.random.default_rng(rescue) if on_error == "random" else None)
    first, rows = batch.reset(seeds=np.repeat(chunk.deals, game.players)), np.arange(len(seats))
    games.seat(rows, bots, seats)
    shares, scores = np.zeros(seats.shape), np.zeros(seats.shape, np.int64)
    for step in games.play(first, rows):
        shares += step.win_shares
        scores += step.final_scores
    return Outcome(*(each.reshape(seating.shape) for each in (shares, scores, games.errors)))


def _fresh(given: BotLike, game: Game, seed: int) -> Bot:
    """A bot with no memory of earlier chunks, unless it is a user's own object."""
    bot = seat_bot(given, game, seed)
    if not isinstance(bot, UserBot):
        bot = copy.copy(bot)
        bot.reseed(seed)
    return bot
