"""The two loops in which bots play: one for a game, and one for a batch."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from florentine.baselines.arena.play.league import LEARNER
from florentine.baselines.arena.play.starts import record_of
from florentine.baselines.arena.play.time_limit import TooSlow, call_within
from florentine.baselines.bots.base import Bot, past_decisions
from florentine.baselines.bots.users import UserBot
from florentine.baselines.text.bot import is_from_ask
from florentine.envs import Batch, FlorentineError, IllegalActionError, State, Step
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import printable

MOST_BATCH_SECONDS = 60  # many moves at once get the time of them all, but a bot that hangs is soon noticed
FAILURES = (Exception, SystemExit, TooSlow)


class BotError(FlorentineError):
    """A bot raised, called `sys.exit`, took too long or played an illegal move.

    Attributes:
        bot: Its name.
        cause: What it did.
        record: The game up to that move, so that `envs.replay(error.record)` gives the position. It is None only in a
            game that started from a state without a record, such as a resampled one.
    """

    def __init__(self, bot: str | BotError, cause: str = "", record: dict[str, Any] | None = None) -> None:
        if isinstance(bot, BotError):  # Gymnasium raises a worker's error again as type(error)(error)
            cause, record = bot.cause, bot.record
            bot = bot.bot
        super().__init__(bot, cause, record)
        self.bot: str = bot
        self.cause: str = cause
        self.record: dict[str, Any] | None = record

    def __str__(self) -> str:
        if self.record is None:
            return f"the bot {self.bot!r} failed: {printable(self.cause, lines=True)}"
        return (
            f"the bot {self.bot!r} failed at move {len(self.record['moves']) + 1}: "
            f"{printable(self.cause, lines=True)}\n"
            f"This record reproduces the position:\n{json.dumps(self.record)}"
        )


class IllegalMoveError(BotError, IllegalActionError):
    """The kind of `BotError` for an illegal move."""


def blame(bot: Bot, error: BaseException, state: State) -> BotError:
    if isinstance(error, IllegalActionError):
        return IllegalMoveError(bot.name, str(error), record_of(state))
    cause = str(error) if isinstance(error, TooSlow) else f"it raised {type(error).__name__}: {error}"
    return BotError(bot.name, cause, record_of(state))


class Seating:
    """The bots of one game, by seat.

    A bot with a memory is first shown the decisions of its seat that it has missed, and sits down afresh if moves
    that it has seen were taken back. So undo, hints and resumed games need no care from the caller.
    """

    def __init__(self, bots: Mapping[int, Bot], move_seconds: float | None = None) -> None:
        self.bots = dict(bots)
        self._seconds = move_seconds
        self._seated: dict[int, tuple[Bot, list[tuple[int, str]]]] = {}  # with the moves before its last decision

    def choose(self, state: State, seed: int | None = None) -> int:
        """The legal action of the bot that is to move. A packaged bot draws its chance from `seed`, if given."""
        if state.player is None:
            raise FlorentineError("no bot has a move: the game is over")
        bot = self.bots[state.player]
        try:
            action = self._ask(bot, state, seed)
            if not state.is_legal(action):
                raise IllegalActionError(state.why_illegal(action))
        except FAILURES as error:
            raise blame(bot, error, state) from error
        return action

    def play(self, state: State, apply: Callable[[int], object] | None = None) -> None:
        """Go on until the game is over, or a seat without a bot is to move."""
        while state.player in self.bots:
            (apply or state.apply)(self.choose(state))

    def _ask(self, bot: Bot, state: State, seed: int | None) -> int:
        if bot.has_memory:
            bot = self._catch_up(bot, state)
        if seed is not None and not isinstance(bot, UserBot):  # reseeding would make a user's bot anew
            bot.reseed(seed)
        return call_within(self._seconds, bot.choose, state)

    def _catch_up(self, bot: Bot, state: State) -> Bot:
        """The bot in the mover's seat, once it has seen all of that seat's earlier decisions."""
        seat, moves = state.player or 0, state.moves
        seated, seen = self._seated.get(seat, (None, moves))
        start = len(seen) + 1
        if seated is None or len(moves) < start or moves[: len(seen)] != seen:
            seated, start = call_within(self._seconds, bot.sit, seat), 0
        self._seated[seat] = seated, moves
        for past in past_decisions(state, start):
            call_within(self._seconds, seated.choose, past)
        return seated


class BatchSeating:
    """The bots of each game of a batch. The batch must keep its history, unless no bot ever sits at it.

    With `rescue`, a move that fails is drawn from that generator instead, and counted in `errors`.
    With `mid_game`, the games have a past when the bots sit down, which a bot with a memory is shown game by game.
    """

    def __init__(
        self,
        batch: Batch,
        move_seconds: float | None = None,
        rescue: np.random.Generator | None = None,
        mid_game: bool = False,
    ) -> None:
        self.batch = batch
        self.errors = np.zeros((batch.size, batch.game.players), np.int64)
        self._seconds, self._rescue, self._mid_game = move_seconds, rescue, mid_game
        self._batched: dict[Bot, Bot] = {}  # what each bot that moves in many games at once has sat down as
        self._singly: dict[int, Seating] = {}  # for the other bots, by row
        self.bots: list[Bot] = []
        # Indices into `bots`. The last column is for the player -1 of a finished game.
        self.seats = np.full((batch.size, batch.game.players + 1), LEARNER)
        self._rows = np.arange(batch.size)

    def seat(self, rows: Array, bots: Sequence[Bot], seats: Array) -> None:
        """Fill games that have just been dealt. The other games keep their bots."""
        if any(bot not in self.bots for bot in bots):
            still_seated = [self.bots[index] for index in np.unique(self.seats) if index != LEARNER]
            before, self.bots = self.bots, list(dict.fromkeys([*bots, *still_seated]))
            self.seats = self._indices(before)[self.seats]
            batched = [bot for bot in self.bots if bot.is_batched and not (self._mid_game and bot.has_memory)]
            self._batched = {bot: self._batched.get(bot) or bot.sit_batch(self.batch) for bot in batched}
        self.seats[rows, :-1] = self._indices(bots)[seats]
        for seated in self._batched.values():
            seated.forget(rows)
        if self._singly:
            for row in rows.tolist():
                self._singly.pop(row, None)

    def movers(self, step: Step) -> Array:
        return self.seats[self._rows, step.player]

    def choose(self, step: Step, rows: Array, actions: Array) -> None:
        """Put the bots' legal actions into `actions`, for those of `rows` in which a bot is to move."""
        if not self.bots:
            return
        movers = self.movers(step)[rows]
        for index, bot in enumerate(self.bots):
            own = np.flatnonzero(movers == index)
            if len(own):
                actions[own] = self._ask(bot, step, rows[own])

    def play(self, step: Step, rows: Array) -> Iterator[Step]:
        """Each step, until no bot is to move in any of `rows`."""
        while len(rows := rows[self.movers(step)[rows] != LEARNER]):
            actions = np.empty(len(rows), np.int64)
            self.choose(step, rows, actions)
            step = self.batch.step(actions, rows)
            yield step

    def _indices(self, bots: Sequence[Bot]) -> Array:
        return np.array([*(self.bots.index(bot) if bot in self.bots else LEARNER for bot in bots), LEARNER])

    def _ask(self, bot: Bot, step: Step, rows: Array, is_retry: bool = False) -> Array:
        if bot not in self._batched:
            return np.array([self._ask_singly(row) for row in rows.tolist()])
        seconds = self._seconds and min(self._seconds * len(rows), max(self._seconds, MOST_BATCH_SECONDS))
        try:
            actions = np.array(call_within(seconds, self._batched[bot].choose_rows, self.batch, step, rows))
        except FAILURES as error:
            if len(rows) == 1 and (is_retry or not isinstance(error, TooSlow)):  # a busy machine may pause it once
                return np.array([self._fail(bot, error, rows[0])])
            return self._ask_again(bot, step, rows, error)
        return self._checked(bot, rows, actions)

    def _ask_again(self, bot: Bot, step: Step, rows: Array, error: BaseException) -> Array:
        """Game by game, to find the positions in which it fails. If it raises in none, the first takes the blame."""
        errors = self.errors.sum()
        actions = np.concatenate([self._ask(bot, step, row, is_retry=True) for row in rows[:, None]])
        if errors == self.errors.sum() and not isinstance(error, TooSlow):
            actions[0] = self._fail(bot, error, rows[0])
        return actions

    def _checked(self, bot: Bot, rows: Array, wanted: Array) -> Array:
        """The actions that a bot wanted, of which each illegal one fails."""
        exists = (wanted >= 0) & (wanted < self.batch.game.num_actions)
        legal = exists & self.batch.legal[rows, np.where(exists, wanted, 0)]
        actions = wanted.astype(np.int64)
        for index in np.flatnonzero(~legal):
            try:
                self.batch.state(rows[index]).apply(wanted[index])
            except IllegalActionError as error:
                actions[index] = self._fail(bot, error, rows[index])
        return actions

    def _ask_singly(self, row: int) -> int:
        if row not in self._singly:
            bots = {seat: self.bots[index] for seat, index in enumerate(self.seats[row]) if index != LEARNER}
            self._singly[row] = Seating(bots, self._seconds)
        state = self.batch.state(row)
        try:
            return self._singly[row].choose(state)
        except BotError as error:
            if self._rescue is None or is_from_ask(error.__cause__):
                raise
            return self._replace(self._rescue, row, state)

    def _fail(self, bot: Bot, error: BaseException, row: int) -> int:
        state = self.batch.state(row)
        if self._rescue is None:
            raise blame(bot, error, state) from error
        return self._replace(self._rescue, row, state)

    def _replace(self, rng: np.random.Generator, row: int, state: State) -> int:
        self.errors[row, state.player] += 1
        return int(rng.choice(state.legal_actions()))
