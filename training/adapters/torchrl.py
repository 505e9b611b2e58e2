"""Turning TorchRL's rollouts of a turn-based game into the decisions that a loss needs."""

from typing import Any

import torch
from tensordict import TensorDictBase
from torchrl.envs import PettingZooWrapper

from florentine.envs.aec import GameEnv
from florentine.training.ppo.advantages import seat_advantages

GROUP = "player"


def wrap(env: GameEnv, seed: int | None = None) -> PettingZooWrapper:
    """The env with all its seats in one group, so that one policy plays them."""
    return PettingZooWrapper(env, group_map={GROUP: env.possible_agents}, use_mask=True, seed=seed)


@torch.no_grad()
def decisions(rollout: TensorDictBase, critic: Any, gamma: float = 1.0, gae_lambda: float = 0.9) -> TensorDictBase:
    """The movers' rows of a rollout of shape [steps] or [envs, steps], with `advantage` and `value_target`.

    The rollout has a row for every seat at every step, and most reward lands on the rows of seats that wait.
    `critic` is a module that writes `state_value` to the group's rows.
    """
    rollout = rollout.reshape(-1, rollout.shape[-1]).permute(1, 0)
    now, after = rollout[GROUP], rollout["next", GROUP]
    movers, last_movers = critic(now[now["mask"]]), critic(after[-1][after[-1]["mask"]])
    advantages, returns = seat_advantages(
        seats=now["mask"].int().argmax(-1).cpu(),
        rewards=after["reward"].squeeze(-1).cpu(),
        dones=rollout["next", "done"].squeeze(-1).cpu(),
        values=movers["state_value"].reshape(rollout.shape).cpu(),
        last_seats=after[-1]["mask"].int().argmax(-1).cpu(),
        last_values=last_movers["state_value"].squeeze(-1).cpu(),
        gamma=gamma,
        gae_lambda=gae_lambda,
    )
    for key, column in (("advantage", advantages), ("value_target", returns)):
        movers[key] = torch.as_tensor(column, device=movers["state_value"].device).reshape(-1, 1)
    return movers
