"""Playing matches in this process or in several, to the same result."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from florentine.baselines.arena.play.chunks import (
    Match,
    Outcome,
    play_chunk,
    play_chunk_in_process,
    play_chunk_in_thread,
)
from florentine.baselines.arena.play.fingerprints import bot_fingerprint
from florentine.baselines.arena.play.kept_games import KeptGames
from florentine.baselines.arena.play.workers import Portable, run_tasks
from florentine.baselines.bots.registry import BotLike, runs_users_code, seat_bot, weights_path
from florentine.baselines.bots.users import UserBot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.seeds import deal_seeds
from florentine.envs.util.checks import check_integer, check_name, quote
from florentine.envs.util.files import PathLike

MOST_WORKERS = 256
MOST_SECONDS = 1_000_000
DEALS_AT_ONCE = 250
SLOW_CHUNKS = 50  # a match with a slow bot is cut finer, to move the progress bar and keep all workers busy


@dataclass
class PlayOptions:
    """The keywords that the long measurements share. Making it checks them."""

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
        if limit is not None and (
            isinstance(limit, bool) or not isinstance(limit, int | float) or not 0 < limit <= MOST_SECONDS
        ):
            raise FlorentineError(f"move_seconds must be above 0 and at most {MOST_SECONDS:,}, not {quote(limit)}")
        if self.keep is not None and not (isinstance(self.keep, str | os.PathLike) and os.fspath(self.keep)):
            raise FlorentineError(f"keep must be the path of a folder, not {quote(self.keep)}")


class Entrants:
    """The bots that take part in one game at one table size. Making it checks them all."""

    def __init__(self, game: Game, bots: Sequence[BotLike]) -> None:
        self.game = game
        self.given = list(bots)
        self.seated = [seat_bot(bot, game, 0) for bot in bots]
        self.names = [str(bot.name) for bot in self.seated]
        self.portable = [Portable(name, self._source(index)) for index, name in enumerate(self.names)]

    def play(self, matches: Sequence[Match], seed: int, options: PlayOptions) -> list[Outcome]:
        """`seed` is the one that the matches were drawn from."""
        schedule = Schedule(self, matches, seed, options)
        play_schedules([schedule], options)
        return schedule.outcomes()

    def cut(self, match: Match) -> list[Match]:
        """The chunks and their seeds depend on the match alone, so it does not matter who plays which."""
        count, bots = len(match.deals), [self.seated[index] for index in np.unique(match.lineups)]
        if asked := [bot.deals_at_once for bot in bots if bot.deals_at_once]:
            size = min(asked)
        elif all(bot.is_batched for bot in bots):
            size = DEALS_AT_ONCE
        else:
            size = min(math.ceil(count / SLOW_CHUNKS), DEALS_AT_ONCE)
        parts = [slice(start, start + size) for start in range(0, count, size)]
        return [
            Match(match.lineups[part], match.deals[part], seed, match.starts[part])
            for part, seed in zip(parts, deal_seeds(match.seed, len(parts)).tolist(), strict=True)
        ]

    def kept_secret(self, match: Match, stream: int = 0) -> Match:
        """A bot that remembered a deal would know its rivals' secrets, so the user's code meets each only once.

        Each match of one call that the same bot takes part in needs its own `stream`.
        """
        may_remember = any(runs_users_code(self.seated[index]) for index in np.unique(match.lineups))
        return match.dealt_afresh(stream) if may_remember else match

    def _source(self, index: int) -> BotLike:
        """A file is read once, so that a run that is still training stays the same bot, and workers need no copy."""
        given, seated = self.given[index], self.seated[index]
        return seated if weights_path(given) and not isinstance(seated, UserBot) else given


class Schedule:
    """The chunks of some matches, and the outcomes of those that are finished or were kept."""

    def __init__(self, entrants: Entrants, matches: Sequence[Match], seed: int, options: PlayOptions) -> None:
        self.entrants, self._options = entrants, options
        self.chunks: list[Match] = []
        self._numbers: list[range] = []  # of each match's chunks
        for match in matches:
            before = len(self.chunks)
            self.chunks += entrants.cut(match)
            self._numbers.append(range(before, len(self.chunks)))
        self.done: dict[int, Outcome] = {}
        self._kept: KeptGames | None = None
        if options.keep is not None:
            bots = zip(entrants.given, entrants.seated, strict=True)
            marks = [(str(seated.name), bot_fingerprint(given, seated, entrants.game)) for given, seated in bots]
            self._kept = kept = KeptGames(
                options.keep, entrants.game, marks, seed, options.on_error, options.move_seconds
            )
            self.done = {number: found for number, chunk in enumerate(self.chunks) if (found := kept.read(chunk))}

    def task(self, number: int) -> tuple[Any, ...]:
        """The arguments of `play_chunk`, with the bots as `run_tasks` takes them."""
        chunk, options = self.chunks[number], self._options
        bots = [self.entrants.portable[index] for index in np.unique(chunk.lineups)]
        return bots, chunk, self.entrants.game, options.on_error, options.move_seconds

    def finish(self, number: int, outcome: Outcome) -> None:
        self.done[number] = outcome
        if self._kept:
            self._kept.write(self.chunks[number], outcome)

    def outcomes(self) -> list[Outcome]:
        """Of each match, once all are played."""
        by_match = ([self.done[number] for number in numbers] for numbers in self._numbers)
        return [Outcome(*map(np.concatenate, zip(*chunks, strict=True))) for chunks in by_match]


def play_schedules(schedules: Sequence[Schedule], options: PlayOptions) -> None:
    """Play all the chunks that are left, with one set of workers and one progress bar."""
    every = [(schedule, number) for schedule in schedules for number in range(len(schedule.chunks))]
    sizes = [schedule.chunks[number].lineups.size for schedule, number in every]
    tasks = {task: each.task(number) for task, (each, number) in enumerate(every) if number not in each.done}
    before = sum(size for task, size in enumerate(sizes) if task not in tasks)
    hidden = None if options.progress else True  # None hides it unless there is a terminal
    with tqdm(total=sum(sizes), initial=before, unit=" games", disable=hidden, leave=False) as bar:

        def finish(task: int, outcome: Outcome) -> None:
            schedule, number = every[task]
            schedule.finish(number, outcome)
            bar.update(sizes[task])

        run_tasks(_player_of(len(tasks), options), tasks, finish, options.workers, options.executor)


def _player_of(chunks: int, options: PlayOptions) -> Callable[..., Outcome]:
    if chunks == 1 or (options.workers == 1 and options.executor is None):
        return play_chunk
    return play_chunk_in_thread if isinstance(options.executor, ThreadPoolExecutor) else play_chunk_in_process
