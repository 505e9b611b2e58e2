"""Playing many games between bots."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.envs import Batch, FlorentineError, Game, IllegalActionError, State, Step
from florentine.envs.engine.jit import Array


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


def check_legal(state: State, action: int) -> int:
    if not state.is_legal(action):
        raise IllegalActionError(state.why_illegal(action))
    return action


def blame(bot: Bot, error: Exception, state: State) -> BotError:
    if isinstance(error, IllegalActionError):
        return IllegalMoveError(bot.name, str(error), state.to_record())
    return BotError(bot.name, f"it raised {type(error).__name__}: {error}", state.to_record())


class PlayedGames:
    """Finished games: game `i` is dealt from `seeds[i]`, with `bots[seating[i, seat]]` in each seat."""

    def __init__(self, game: Game, bots: Sequence[Bot], seating: Array, seeds: Array) -> None:
        self.game = game
        self.seeds = seeds
        self.win_shares = np.zeros(seating.shape)
        self.scores = np.zeros(seating.shape, np.int64)
        self._history: list[Array] = []
        self._batch = Batch(game, len(seeds), copy=False)
        step, rows = self._batch.reset(seeds=seeds), np.arange(len(seeds))
        while len(rows):
            movers = seating[rows, step.player[rows]]
            actions = np.full(len(seeds), -1, np.int16)
            for index, bot in enumerate(bots):
                if len(own := rows[movers == index]):
                    actions[own] = self._ask(bot, step, own)
            self._history.append(actions)
            step = self._batch.step(actions[rows], rows)
            ended = np.flatnonzero(step.done)
            self.win_shares[ended], self.scores[ended] = step.win_shares[ended], step.final_scores[ended]
            rows = rows[~step.done[rows]]

    def state(self, index: int) -> State:
        """One of the games, with its record."""
        state = self.game.new_state(seed=self.seeds[index])
        for actions in self._history:
            if actions[index] >= 0:
                state.apply(int(actions[index]))
        return state

    def _ask(self, bot: Bot, step: Step, rows: Array) -> Array:
        if type(bot).choose_rows is Bot.choose_rows:
            return np.array([self._ask_one(bot, row) for row in rows])
        try:
            actions = bot.choose_rows(self._batch, step, rows)
        except Exception as error:
            for row in rows:  # find a position in which it fails
                self._ask_one(bot, row)
            raise blame(bot, error, self.state(rows[0])) from error
        inside = (actions >= 0) & (actions < self.game.num_actions)
        for index in np.flatnonzero(~(inside & self._batch.legal[rows, actions * inside])):
            self._ask_one(bot, rows[index], actions[index])
        return actions

    def _ask_one(self, bot: Bot, row: int, answer: int | None = None) -> int:
        """A bot's action in one game, or the `answer` that it has given, once it is known to be legal."""
        state = self._batch.state(row)
        try:
            return check_legal(state, bot.choose(state) if answer is None else answer)
        except Exception as error:
            raise blame(bot, error, self.state(row)) from error
