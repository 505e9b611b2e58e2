"""Playing lists of deals from every seat, in this process or in several, to the same result."""

import copy
import signal
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from florentine.baselines.arena.seating import BatchSeating
from florentine.baselines.bots.base import Bot, UserBot
from florentine.baselines.bots.registry import BotLike, seat_bot
from florentine.envs import Batch, FlorentineError, Game
from florentine.envs.core.batch import deal_seeds
from florentine.envs.core.checks import check_integer
from florentine.envs.engine.jit import Array

MOST_WORKERS = 256
DEALS_AT_ONCE = 250
SLOW_CHUNKS = 50  # a match with a slow bot is cut finer, to move the progress bar and keep all workers busy
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Match(NamedTuple):
    """Each deal is played once for each seat, its line-up moving one seat on each time."""

    lineups: Array  # [deals, players], indices of bots
    deals: Array  # their seeds
    seed: int  # of the bots' own chance

    def seating(self) -> Array:
        """Who sits where: [deals, turns, seats]."""
        return np.stack([np.roll(self.lineups, turn, axis=1) for turn in range(self.lineups.shape[1])], axis=1)


class Outcome(NamedTuple):
    """Both are [deals, turns, seats]."""

    win_shares: Array
    scores: Array


class Entrants:
    """The bots that take part. Making it checks them all."""

    def __init__(self, game: Game, bots: Sequence[BotLike]) -> None:
        self.game, self.bots = game, list(bots)
        seated = [seat_bot(bot, game, 0) for bot in self.bots]
        self.names = [bot.name for bot in seated]
        self._slow = np.array([type(bot).choose_rows is Bot.choose_rows for bot in seated])

    def play(self, matches: Sequence[Match], workers: int, progress: bool) -> list[Outcome]:
        workers = check_integer("workers", workers, 1, MOST_WORKERS)
        chunks = [(number, chunk) for number, match in enumerate(matches) for chunk in self._cut(match)]
        parts: list[list[Outcome]] = [[] for _ in matches]
        total = sum(match.lineups.size for match in matches)
        with (
            self._outcomes([chunk for _, chunk in chunks], workers) as outcomes,
            tqdm(total=total, unit=" games", disable=None if progress else True, leave=False) as bar,
        ):
            for (number, chunk), outcome in zip(chunks, outcomes, strict=True):
                parts[number].append(outcome)
                bar.update(chunk.lineups.size)
        return [Outcome(*map(np.concatenate, zip(*each, strict=True))) for each in parts]

    def _cut(self, match: Match) -> list[Match]:
        """The chunks and their seeds depend on the match alone, so it does not matter who plays which."""
        count = len(match.deals)
        size = min(-(-count // SLOW_CHUNKS), DEALS_AT_ONCE) if self._slow[match.lineups].any() else DEALS_AT_ONCE
        starts = range(0, count, size)
        return [
            Match(match.lineups[start : start + size], match.deals[start : start + size], seed)
            for start, seed in zip(starts, deal_seeds(match.seed, len(starts)).tolist(), strict=True)
        ]

    def _play_chunk(self, chunk: Match) -> Outcome:
        seating = chunk.seating()
        present = np.unique(chunk.lineups)
        seeds = deal_seeds(chunk.seed, len(present)) % 2**31  # small enough for any library in a user's bot
        bots = [self._seat(index, seed) for index, seed in zip(present.tolist(), seeds.tolist(), strict=True)]
        seats = np.searchsorted(present, seating).reshape(-1, self.game.players)
        games, rows = BatchSeating(Batch(self.game, len(seats), copy=False, redeal=False)), np.arange(len(seats))
        first = games.batch.reset(seeds=np.repeat(chunk.deals, self.game.players))
        games.seat(rows, bots, seats)
        shares, scores = np.zeros(seats.shape), np.zeros(seats.shape, np.int64)
        for step in games.play(first, rows):
            shares += step.win_shares
            scores += step.final_scores
        return Outcome(shares.reshape(seating.shape), scores.reshape(seating.shape))

    def _seat(self, index: int, seed: int) -> Bot:
        """A bot with no memory of earlier chunks, unless it is a user's own object."""
        bot = seat_bot(self.bots[index], self.game, seed)
        if not isinstance(bot, UserBot):
            bot = copy.copy(bot)
            bot.reseed(seed)
        return bot

    @contextmanager
    def _outcomes(self, chunks: list[Match], workers: int) -> Iterator[Iterator[Outcome]]:
        """In the order of the chunks, so that the failure which stops a run does not depend on timing either."""
        if min(workers, len(chunks)) == 1:
            yield map(self._play_chunk, chunks)
            return
        import loky

        self._check_portable()
        pool = loky.ProcessPoolExecutor(min(workers, len(chunks)), initializer=_leave_ctrl_c_to_parent, env=ONE_THREAD)
        try:
            futures = [pool.submit(self._play_chunk, chunk) for chunk in chunks]
            yield (future.result() for future in futures)
        except loky.BrokenProcessPool as error:
            raise FlorentineError(
                f"a worker crashed or could not load one of the bots {', '.join(self.names)}; "
                "with one worker the cause will show"
            ) from error
        finally:
            with warnings.catch_warnings():  # without psutil, loky warns that it ends only the workers themselves
                warnings.filterwarnings("ignore", "Failed to kill subprocesses")
                pool.shutdown(kill_workers=True)

    def _check_portable(self) -> None:
        import cloudpickle

        for name, bot in zip(self.names, self.bots, strict=True):
            try:
                cloudpickle.dumps(bot)
            except Exception as error:
                raise FlorentineError(
                    f"the bot {name!r} cannot be sent to a worker ({error}); "
                    "name it as module:attribute, or use one worker"
                ) from error


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
