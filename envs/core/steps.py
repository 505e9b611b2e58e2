"""What a batch returns, and the arrays behind it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from florentine.envs.engine.jit import Array


class Step(NamedTuple):
    """The next decision of each game of a `Batch`, and what came of the move just made.

    Attributes:
        observation: float32 `[size, observation_size]`, as `player` sees the game.
        action_mask: bool `[size, num_actions]`, True where an action is legal.
        player: int64 `[size]`, the seat to move. It is -1 in a finished game that is not dealt anew.
        rewards: float32 `[size, players]`, what the move paid each seat.
        done: bool `[size]`, whether the move ended the game. Unless `redeal` is off, the row already shows a new one.
        final_scores: int32 `[size, players]`, the scores where `done`, and 0 elsewhere.
        win_shares: float32 `[size, players]`, each seat's fraction of the win where `done`, and 0 elsewhere.
    """

    observation: Array
    action_mask: Array
    player: Array
    rewards: Array
    done: Array
    final_scores: Array
    win_shares: Array


class Playouts(NamedTuple):
    """How each game ended when it was played on at random.

    Attributes:
        decisions: int64 `[size]`, how many decisions that took.
        final_scores: int32 `[size, players]`.
        win_shares: float32 `[size, players]`.
    """

    decisions: Array
    final_scores: Array
    win_shares: Array


class Shown(NamedTuple):
    """The two large arrays of a `Step`."""

    observation: Array
    action_mask: Array


class Outcomes(NamedTuple):
    """The small arrays of a `Step`, which a batch always keeps."""

    player: Array
    rewards: Array
    done: Array
    final_scores: Array
    win_shares: Array

    @classmethod
    def zeros(cls, size: int, players: int) -> Outcomes:
        return cls(
            player=np.zeros(size, np.int64),
            rewards=np.zeros((size, players), np.float32),
            done=np.zeros(size, np.bool_),
            final_scores=np.zeros((size, players), np.int32),
            win_shares=np.zeros((size, players), np.float32),
        )

    def take(self, rows: Array) -> Outcomes:
        return Outcomes(*(array.take(rows, 0) for array in self))

    def forget_move(self) -> None:
        """Nothing came of the last move. The seats to move stay."""
        for array in (self.rewards, self.done, self.final_scores, self.win_shares):
            array.fill(0)
