"""Turning TorchRL's rollouts of a turn-based game into the decisions that a loss needs."""

from __future__ import annotations

from typing import Any

import torch
from tensordict import TensorDictBase
from torchrl.envs import PettingZooWrapper

from florentine.envs.aec import GameEnv
from florentine.training.ppo.advantages import seat_advantages

__all__ = ["GROUP", "decisions", "wrap"]

GROUP = "player"


def wrap(env: GameEnv, seed: int | None = None) -> PettingZooWrapper:
    """Wrap a PettingZoo env for TorchRL, with all its seats in the group `player`, so that one policy plays them.

    Never run a `MaskedCategorical` actor on a rollout's `next`: it raises on the empty mask at the end of a game.

    Args:
        env: From a game's `raw_env`.
        seed: For the env's deals.

    Returns:
        The TorchRL env, with `use_mask=True`.
    """
    return PettingZooWrapper(env, group_map={GROUP: env.possible_agents}, use_mask=True, seed=seed)


@torch.no_grad()
def decisions(rollout: TensorDictBase, critic: Any, gamma: float = 1.0, gae_lambda: float = 0.9) -> TensorDictBase:
    """Keep the movers' rows of a rollout, with their advantages by `seat_advantages`.

    The rollout has a row for every seat at every step, and most reward lands on the rows of seats that wait.

    Args:
        rollout: From an env that `wrap` made, of shape `[steps]` or `[envs, steps]`.
        critic: A module that writes `state_value` to the group's rows.
        gamma: The discount for each of a seat's own decisions.
        gae_lambda: The lambda of the advantages.

    Returns:
        One row for each decision, with `advantage` and `value_target` added.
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
