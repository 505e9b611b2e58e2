"""The decisions that an update learns from, and their minibatches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from florentine.envs.engine.jit import Array
from florentine.training.ppo.advantages import seat_advantages

NO_ROW = -1
LONGEST_SEQUENCE = 16  # of a seat's decisions, through which a memory's gradient flows


class Moves(NamedTuple):
    """Every move of the games, whoever made it. Each is [steps, games], and `rewards` is [steps, games, players]."""

    seats: Array
    rewards: Array
    dones: Array
    rows: Array  # of the learner's decision, or NO_ROW


class Minibatch(dict[str, Tensor]):
    """Tensors by name, with a row for each decision.

    With a memory, the rows are sequences of one seat's decisions in one game, packed step by step.
    The first `counts[0]` rows start the sequences, longest first, the next `counts[1]` continue them, and so on.
    """

    counts: Sequence[int] | None = None

    def __missing__(self, name: str) -> Tensor:
        hint = "; set needs_central = True to have it" if name == "central" else ""
        raise LookupError(f"there is no column {name!r}, only {', '.join(self)}{hint}")


class Rollout:
    """The learner's decisions since the last update, and the moves round them. The trainer makes it.

    `rollout[name]` is a tensor with a row for each decision. The next rollout overwrites these, so clone any that you
    keep.

    - `observations`, `masks` and `seats` are what the mover saw, its legal actions and its seat.
    - `actions`, `log_probabilities` and `values` are what it played, and what the network gave at the time.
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
        self.finished = self._to_rows(_has_successor(moves))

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
        paid = self.rewards if rewards is None else rewards
        before, last = (self.values, self.last_values) if values is None else self.by_move(values)
        advantages, _ = seat_advantages(self.seats, paid, self.dones, before, self.last_seats, last, gamma, gae_lambda)
        by_decision = self.by_decision(advantages)
        return by_decision, by_decision + (self["values"] if values is None else values)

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
        with_last = np.concatenate([array, np.zeros_like(array[:1])])
        return torch.as_tensor(self._to_rows(with_last), device=self["actions"].device)

    def learnt_rows(self) -> Array:
        """Those of the finished decisions. A rollout of a few moves may have none, and then gives all that it has.

        :meta private:
        """
        return np.flatnonzero(self.finished) if self.finished.any() else np.arange(len(self.finished))

    def minibatches(self, prepared: Mapping[str, Tensor], count: int) -> Iterator[Minibatch]:
        """All the finished decisions, shuffled into `count` parts, with the `prepared` columns too.

        :meta private:
        """
        rows = self.learnt_rows()
        if len(rows) < count:  # only in a tiny rollout; every worker must take as many steps
            rows = np.resize(rows, count)
        parts = self._sequences(rows, count) if "memory" in self else _single_rows(rows, count)
        order = torch.as_tensor(np.concatenate([part for part, _ in parts]), device=self["actions"].device)
        columns = {**self.columns, **prepared}
        for chosen, (_, counts) in zip(order.split([len(part) for part, _ in parts]), parts, strict=True):
            batch = Minibatch({name: column.index_select(0, chosen) for name, column in columns.items()})
            batch.counts = counts
            yield batch

    def _to_rows(self, grid: Array) -> Array:
        """The rows are in the order of the moves."""
        return grid[self._decided]

    def _sequences(self, rows: Array, count: int) -> Sequence[tuple[Array, list[int] | None]]:
        seats, rewards, dones, _ = self._moves
        _, games, players = rewards.shape
        deals = (dones.cumsum(axis=0) - dones) * games + np.arange(games)
        owners = self._to_rows(deals * players + seats)  # a number for each seat of each game
        rows = rows[np.argsort(owners[rows], kind="stable")]
        _, firsts, lengths = np.unique(owners[rows], return_index=True, return_counts=True)
        longest = min(LONGEST_SEQUENCE, len(rows) // count)  # so that no part is empty
        starts = np.flatnonzero((np.arange(len(rows)) - firsts.repeat(lengths)) % longest == 0)
        lengths, parts = np.diff(starts, append=len(rows)), []
        for part in np.array_split(torch.randperm(len(starts)).numpy(), count):
            chosen = part[np.argsort(-lengths[part], kind="stable")]
            steps = [starts[chosen[lengths[chosen] > step]] + step for step in range(lengths[chosen[0]])]
            parts.append((rows[np.concatenate(steps)], [len(step) for step in steps]))
        return parts


def _single_rows(rows: Array, count: int) -> Sequence[tuple[Array, list[int] | None]]:
    return [(part, None) for part in np.array_split(rows[torch.randperm(len(rows)).numpy()], count)]


def _has_successor(moves: Moves) -> Array:
    """For each move but the last, whether its seat moves again or its game ends."""
    steps, games, players = moves.rewards.shape
    found, seen, each = np.zeros((steps, games), np.bool_), np.zeros((games, players), np.bool_), np.arange(games)
    for step in range(steps - 2, -1, -1):
        seen[each, moves.seats[step + 1]] = True
        seen[moves.dones[step]] = True
        found[step] = seen[each, moves.seats[step]]
    return found
