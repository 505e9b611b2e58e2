"""The decisions that an update learns from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from florentine.envs.engine.jit import Array
from florentine.training.ppo.advantages import seat_advantages
from florentine.training.ppo.devices import as_column
from florentine.training.ppo.minibatch import Minibatch, draw_sample, shuffled_parts, shuffled_sequences

NO_ROW = -1


class Moves(NamedTuple):
    """Every move of the games, whoever made it. Each is [steps, games], and `rewards` is [steps, games, players]."""

    seats: Array
    rewards: Array
    dones: Array
    rows: Array  # of the learner's decision, or NO_ROW


class Rollout:
    """The learner's decisions since the last update, and the moves round them. The trainer makes it.

    `rollout[name]` is a tensor with a row for each decision. The next rollout overwrites these, so clone any that you
    keep.

    - `observations`, `masks` and `seats` are what the mover saw, its legal actions and its seat.
    - `actions`, `log_probabilities` and `values` are what it played, and what the network gave at the time.
    - `episodes` is a number that the decisions of one seat in one game share, from one rollout to the next.
    - Any other column that the hook `act` returned is there too.
    - `central`, with `needs_central = True`, is every seat's observation, clockwise from the mover's.
    - `teacher_actions`, while the algorithm has a `teacher`, is the move that it would play.
    - `memory`, for a network that has one, is that before the decision.

    The attributes `seats`, `rewards`, `dones`, `values`, `last_seats` and `last_values` hold every move of the games,
    rivals' included, as `seat_advantages` takes them.

    Args:
        columns: The tensors, by name.
        moves: Every move of the games, whoever made it.

    Attributes:
        finished: For each row, whether its seat has moved again or its game has ended. Any other row has no advantage
            yet, and no minibatch has it. It comes again in the next rollout, with all the moves since.
    """

    def __init__(self, columns: Mapping[str, Tensor], moves: Moves) -> None:
        self.columns = Minibatch(columns)
        self._moves, self._decided = moves, moves.rows != NO_ROW
        # The last move only bootstraps the others.
        self.seats, self.rewards, self.dones = moves.seats[:-1], moves.rewards[:-1], moves.dones[:-1]
        self.last_seats = moves.seats[-1]
        self.values, self.last_values = self.by_move(self["values"])
        self._next_rows, self._ends = (self._to_rows(grid) for grid in _successors(moves))
        self.finished = self._ends | (self._next_rows != NO_ROW)

    def __getitem__(self, name: str) -> Tensor:
        return self.columns[name]

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def advantages(
        self, gamma: float, gae_lambda: float, values: Tensor | None = None, rewards: ArrayLike | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return each decision's advantage and return, by `seat_advantages`, as two columns.

        Args:
            gamma, gae_lambda: As for `seat_advantages`.
            values: Another critic's values, one for each decision.
            rewards: Other rewards, in the shape of `self.rewards`.
        """
        paid = self.rewards if rewards is None else torch.as_tensor(rewards).detach().float().cpu().numpy()
        before, last = (self.values, self.last_values) if values is None else self.by_move(values)
        advantages, _ = seat_advantages(self.seats, paid, self.dones, before, self.last_seats, last, gamma, gae_lambda)
        by_decision = self.by_decision(advantages)
        return by_decision, by_decision + (self["values"] if values is None else values)

    def transitions(self) -> dict[str, Tensor]:
        """Return the finished decisions as a replay buffer takes them. Each comes once, and the tensors are yours.

        Returns:
            `observations`, `masks`, `actions`, `rewards`, `next_observations`, `next_masks` and `dones`, in the order
            of `rollout[name][rollout.finished]`. What is next is the same seat's next decision, and the reward is all
            that the seat got until then. Where the game ended first, `dones` is True, the next observation is zeros
            and the next mask is empty.
        """
        device = self["actions"].device
        rows, next_rows, dones = (
            torch.as_tensor(array[self.finished], device=device)
            for array in (np.arange(len(self.finished)), self._next_rows, self._ends)
        )
        found = {name: self[name][rows] for name in ("observations", "masks", "actions")}
        # With no values, the return of one decision is its reward.
        found["rewards"] = self.advantages(1.0, 0.0, torch.zeros_like(self["values"]))[1][rows]
        for name in ("observations", "masks"):
            found[f"next_{name}"] = self[name][next_rows].masked_fill_(dones[:, None], 0)
        return found | {"dones": dones}

    def by_move(self, values: Tensor) -> tuple[Array, Array]:
        """Return a column as the `values` and the `last_values` of `seat_advantages`.

        Args:
            values: A number for each decision.

        Raises:
            ValueError: It has another shape.
        """
        if values.shape != self["actions"].shape:
            raise ValueError(f"values must have the shape {list(self['actions'].shape)}, not {list(values.shape)}")
        grid = np.zeros(self._decided.shape, np.float32)
        grid[self._decided] = values.detach().float().cpu().numpy()
        return grid[:-1], grid[-1]

    def by_decision(self, array: Array) -> Tensor:
        """Return an array of the moves as a column, with a row for each decision.

        Args:
            array: `[steps, games, ...]`, such as `seat_advantages` returns.
        """
        with_last = np.concatenate([array, np.zeros((1, *array.shape[1:]), array.dtype)])
        return as_column(self._to_rows(with_last), self["actions"].device)

    def learnt_rows(self) -> Array:
        """Those of the finished decisions. A rollout of a few moves may have none, and then gives all that it has.

        :meta private:
        """
        return np.flatnonzero(self.finished) if self.finished.any() else np.arange(len(self.finished))

    def minibatches(self, prepared: Mapping[str, Tensor], count: int, share: float = 1.0) -> Iterator[Minibatch]:
        """The finished decisions, or a weighted sample of them, in `count` parts, with the `prepared` columns too.

        :meta private:
        """
        columns, rows, repeats = Minibatch({**self.columns, **prepared}), self.learnt_rows(), None
        if share < 1 and "advantages" in prepared:
            # A move teaches little if it was all but certain, or if it turned out as expected.
            surprise = prepared["advantages"].abs() * (1 - columns["log_probabilities"].exp()).clamp(min=0)
            repeats = torch.zeros_like(self["actions"])
            repeats[rows] = draw_sample(surprise[rows], share)
            if len(drawn := np.flatnonzero(repeats.cpu().numpy())) >= count:
                rows = drawn
            else:
                repeats = None
        if len(rows) < count:  # only in a tiny rollout; every worker must take as many steps
            rows = np.resize(rows, count)
        parts: list[tuple[Array, list[int]]] | list[tuple[Array, None]]
        if "memory" in self:
            parts = shuffled_sequences(rows, self["episodes"].cpu().numpy(), count)
        else:
            parts = [(part, None) for part in shuffled_parts(rows, count)]
        order = torch.as_tensor(np.concatenate([part for part, _ in parts]), device=self["actions"].device)
        for chosen, (_, counts) in zip(order.split([len(part) for part, _ in parts]), parts, strict=True):
            batch = columns.select(chosen)
            batch.counts, batch.repeats = counts, None if repeats is None else repeats[chosen]
            yield batch

    def _to_rows(self, grid: Array) -> Array:
        """The rows are in the order of the moves."""
        return grid[self._decided]


def _successors(moves: Moves) -> tuple[Array, Array]:
    """For each move but the last: the row of its seat's next decision, and whether its game ends first."""
    steps, games, players = moves.rewards.shape
    next_rows, ends = np.full((steps, games), NO_ROW), np.zeros((steps, games), np.bool_)
    coming, is_ending, each = np.full((games, players), NO_ROW), np.zeros(games, np.bool_), np.arange(games)
    for step in range(steps - 2, -1, -1):
        coming[each, moves.seats[step + 1]] = moves.rows[step + 1]
        coming[moves.dones[step]] = NO_ROW
        is_ending |= moves.dones[step]
        next_rows[step] = coming[each, moves.seats[step]]
        ends[step] = is_ending & (next_rows[step] == NO_ROW)
    return next_rows, ends
