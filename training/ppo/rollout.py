"""The rollout buffer for games in which consecutive rows belong to different seats."""

from collections.abc import Iterator

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples
from torch import Tensor

from florentine.envs.engine.jit import Array
from florentine.training.ppo.advantages import seat_advantages
from florentine.training.ppo.vec_env import SeatVecEnv


class SeatRollout:
    """Holds the learner's decisions on the device, and the seats, rewards and ends of all the moves round them."""

    def __init__(self, env: SeatVecEnv, decisions: int, precision: torch.dtype, device: torch.device) -> None:
        game, room = env.batch.game, decisions + env.num_envs
        self.decisions = decisions
        self.observations = torch.zeros(room, game.observation_size, dtype=precision, device=device)
        self.masks = torch.ones(room, game.num_actions, dtype=torch.bool, device=device)
        self.actions = torch.empty(room, dtype=torch.int64, device=device)
        self.log_chances = torch.empty(room, device=device)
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

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        """Shuffled minibatches. The few decisions past `decisions` are left out, so that all have one shape."""
        device = self.actions.device
        values, advantages, returns = (
            torch.as_tensor(each, device=device) for each in (self.values, self.advantages, self.returns)
        )
        columns: tuple[Tensor, ...] = (self.observations, self.actions, values, self.log_chances, advantages, returns)
        order = torch.randperm(self.size, device=device)[: self.decisions]
        for rows in order.tensor_split(max(self.decisions // batch_size, 1)):
            yield MaskableRolloutBufferSamples(*(column.index_select(0, rows) for column in (*columns, self.masks)))
