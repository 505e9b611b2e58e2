"""The two loops in which bots play: one for a game, and one for a batch."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from florentine.baselines.bots.base import Bot, UserBot
from florentine.envs import Batch, FlorentineError, IllegalActionError, State, Step
from florentine.envs.engine.jit import Array

LEARNER = -1  # in place of a bot's index, for a seat that the caller plays


class BotError(FlorentineError):
    """A bot raised or played an illegal move. `envs.replay(error.record)` gives the position."""

    def __init__(self, bot: str, cause: str, record: dict[str, Any]) -> None:
        super().__init__(bot, cause, record)
        self.bot, self.cause, self.record = bot, cause, record

    def __str__(self) -> str:
        return (
            f"the bot {self.bot!r} failed at move {len(self.record['moves']) + 1}: {self.cause}\n"
            f"This record reproduces the position:\n{json.dumps(self.record)}"
        )


class IllegalMoveError(BotError, IllegalActionError):
    """The kind of `BotError` for an illegal move."""


def blame(bot: Bot, error: Exception, state: State) -> BotError:
    if isinstance(error, IllegalActionError):
        return IllegalMoveError(bot.name, str(error), state.to_record())
    return BotError(bot.name, f"it raised {type(error).__name__}: {error}", state.to_record())


class Seating:
    """The bots of one game, by seat."""

    def __init__(self, bots: Mapping[int, Bot]) -> None:
        self.bots = dict(bots)

    def choose(self, state: State, seed: int | None = None) -> int:
        """The legal action of the bot that is to move. A packaged bot draws its chance from `seed`, if given."""
        bot = self.bots[state.player or 0]
        if seed is not None and not isinstance(bot, UserBot):  # reseeding would make a user's bot anew
            bot.reseed(seed)
        try:
            if not state.is_legal(action := bot.act(state)):
                raise IllegalActionError(state.why_illegal(action))
        except Exception as error:
            raise blame(bot, error, state) from error
        return action

    def play(self, state: State, apply: Callable[[int], object] | None = None) -> None:
        """Go on until the game is over, or a seat without a bot is to move."""
        while state.player in self.bots:
            (apply or state.apply)(self.choose(state))


class BatchSeating:
    """The bots of each game of a batch. All moves go through `step`, so that any game can be replayed."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.bots: list[Bot] = []
        # Indices into `bots`. The last column is for the player -1 of a finished game.
        self.seats = np.full((batch.size, batch.game.players + 1), LEARNER)
        self._rows = np.arange(batch.size)
        self._moves = np.zeros((batch.size, 64), np.min_scalar_type(batch.game.num_actions))
        self._lengths = np.zeros(batch.size, np.int64)

    def seat(self, rows: Array, bots: Sequence[Bot], seats: Array) -> None:
        """Fill games that have just been dealt. The other games keep their bots."""
        if any(bot not in self.bots for bot in bots):
            still_seated = [self.bots[index] for index in np.unique(self.seats) if index != LEARNER]
            before, self.bots = self.bots, list(dict.fromkeys([*bots, *still_seated]))
            self.seats = self._indices(before)[self.seats]
        self.seats[rows, :-1] = self._indices(bots)[seats]
        self._lengths[rows] = 0

    def movers(self, step: Step) -> Array:
        return self.seats[self._rows, step.player]

    def choose(self, step: Step, rows: Array, actions: Array) -> None:
        """Put the bots' legal actions into `actions`, for those of `rows` in which a bot is to move."""
        movers = self.movers(step)[rows]
        for index, bot in enumerate(self.bots):
            if len(own := np.flatnonzero(movers == index)):
                actions[own] = self._ask(bot, step, rows[own])

    def step(self, actions: Array, rows: Array | None = None) -> Step:
        step = self.batch.step(actions, rows)
        if self.bots:
            rows = self._rows if rows is None else rows
            if self._lengths.max() == self._moves.shape[1]:
                self._moves = np.hstack([self._moves, self._moves])
            self._moves[rows, self._lengths[rows]] = actions
            self._lengths[rows] += 1
        return step

    def play(self, step: Step, rows: Array) -> Iterator[Step]:
        """Each step, until no bot is to move in any of `rows`."""
        while len(rows := rows[self.movers(step)[rows] != LEARNER]):
            self.choose(step, rows, actions := np.empty(len(rows), np.int64))
            yield (step := self.step(actions, rows))

    def state(self, row: int) -> State:
        """One of the games, with its record."""
        state = self.batch.state(row).game.new_state(seed=self.batch.seeds[row])
        for action in self._moves[row, : self._lengths[row]].tolist():
            state.apply(action)
        return state

    def _indices(self, bots: Sequence[Bot]) -> Array:
        return np.array([*(self.bots.index(bot) if bot in self.bots else LEARNER for bot in bots), LEARNER])

    def _ask(self, bot: Bot, step: Step, rows: Array) -> Array:
        if len(rows) > 1 and type(bot).choose_rows is Bot.choose_rows:
            return np.concatenate([self._ask(bot, step, row) for row in rows[:, None]])
        try:
            actions = np.asarray(bot.choose_rows(self.batch, step, rows))
        except Exception as error:
            for row in rows[:, None] if len(rows) > 1 else ():  # find a position in which it fails
                self._ask(bot, step, row)
            raise blame(bot, error, self.state(rows[0])) from error
        inside = (actions >= 0) & (actions < self.batch.game.num_actions)
        for index in np.flatnonzero(~(inside & self.batch.legal[rows, actions * inside])):
            try:
                self.state(rows[index]).apply(actions[index])
            except IllegalActionError as error:
                raise blame(bot, error, self.state(rows[index])) from error
        return actions
