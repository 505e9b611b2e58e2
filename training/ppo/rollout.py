"""The rollout buffer for games in which consecutive rows belong to different seats."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from florentine.envs import Game
from florentine.envs.engine.jit import Array
from florentine.training.ppo.advantages import seat_advantages

PADDED_ROWS = 32  # batches come in multiples of this, since torch prepares its matrix products anew for each shape
LONGEST_SEQUENCE = 16  # of a seat's decisions, through which a memory's gradient flows


class Minibatch(NamedTuple):
    """With a memory, the rows are sequences of one seat's decisions in one game, packed step by step.

    The first `counts[0]` rows start the sequences, longest first, the next `counts[1]` continue them, and so on.
    """

    observations: Tensor
    masks: Tensor
    actions: Tensor
    log_chances: Tensor
    advantages: Tensor
    returns: Tensor
    memory: Tensor  # before each sequence
    counts: list[int]


class SeatRollout:
    """Holds the learner's decisions on the device, and the seats, rewards and ends of all the moves round them."""

    def __init__(self, game: Game, games: int, length: int, memory_size: int, device: torch.device) -> None:
        self.decisions = games * length
        room = self.decisions + games
        self.observations = torch.zeros(room, game.observation_size, device=device)
        self.masks = torch.ones(room, game.num_actions, dtype=torch.bool, device=device)
        self.actions = torch.empty(room, dtype=torch.int64, device=device)
        self.log_chances = torch.empty(room, device=device)
        self.memory = torch.zeros(room, memory_size, device=device)  # before each decision
        self.reset()

    def reset(self) -> None:
        self.size = 0
        self._moves: list[tuple[Array, ...]] = []

    @property
    def full(self) -> bool:
        return self.size >= self.decisions

    def add_decisions(self, observations: Array, masks: Array) -> slice:
        """Store what the learner is shown, and return the place, where its actions and their log chances go."""
        place = slice(self.size, self.size + len(masks))
        self.observations[place], self.masks[place] = torch.from_numpy(observations), torch.from_numpy(masks)
        self.size = place.stop
        return place

    def add_moves(self, seats: Array, rewards: Array, dones: Array, rows: Array, values: Array) -> None:
        """Store one move of every game. The learner made those in `rows`, and gave them `values`."""
        learned, worth = np.zeros(len(seats), np.bool_), np.zeros(len(seats), np.float32)
        learned[rows], worth[rows] = True, values
        self._moves.append((seats, rewards, dones.copy(), worth, learned))

    def finish(self, last_seats: Array, last_values: Array, gamma: float, gae_lambda: float) -> None:
        seats, rewards, dones, values, learned = (np.stack(column) for column in zip(*self._moves, strict=True))
        advantages, returns = seat_advantages(seats, rewards, dones, values, last_seats, last_values, gamma, gae_lambda)
        self.values, self.advantages, self.returns = values[learned], advantages[learned], returns[learned]
        _, games, players = rewards.shape
        deals = (dones.cumsum(axis=0) - dones) * games + np.arange(games)
        self._owners = (deals * players + seats)[learned]  # a number for each seat of each game

    def minibatches(self, count: int) -> Iterator[Minibatch]:
        """All the decisions, shuffled into `count` parts."""
        device = self.actions.device
        advantages, returns = (torch.as_tensor(each, device=device) for each in (self.advantages, self.returns))
        columns = self.observations, self.masks, self.actions, self.log_chances, advantages, returns
        for rows, counts in self._sequences(count) if self.memory.shape[1] else self._single_rows(count):
            memory = self.memory.index_select(0, rows[: counts[0]])
            yield Minibatch._make([*(column.index_select(0, rows) for column in columns), memory, counts])

    def _single_rows(self, count: int) -> Iterator[tuple[Tensor, list[int]]]:
        """A seat's last decision in a rollout has no advantage, and is left out unless too few would be left."""
        useful, unit = np.flatnonzero(self.advantages), count * PADDED_ROWS
        kept = torch.as_tensor(useful if len(useful) >= 4 * unit else np.arange(self.size))
        order = kept[torch.randperm(len(kept))[: len(kept) // unit * unit or None]].to(self.actions.device)
        return ((rows, [len(rows)]) for rows in order.tensor_split(count))

    def _sequences(self, count: int) -> Iterator[tuple[Tensor, list[int]]]:
        by_owner = np.argsort(self._owners, kind="stable")
        _, firsts, lengths = np.unique(self._owners[by_owner], return_index=True, return_counts=True)
        longest = min(LONGEST_SEQUENCE, max(self.size // count, 1))  # so that no part is empty
        starts = np.flatnonzero((np.arange(self.size) - firsts.repeat(lengths)) % longest == 0)
        lengths = np.diff(starts, append=self.size)
        for part in np.array_split(torch.randperm(len(starts)).numpy(), count):
            chosen = part[np.argsort(-lengths[part], kind="stable")]
            steps = [starts[chosen[lengths[chosen] > step]] + step for step in range(lengths[chosen[0]])]
            yield torch.as_tensor(by_owner[np.concatenate(steps)], device=self.actions.device), list(map(len, steps))
