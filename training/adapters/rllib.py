"""The games as an RLlib multi-agent env, and a PPO module that obeys their masks."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import torch
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from torch import Tensor, nn

from florentine.baselines.networks.finite import best_actions
from florentine.envs.aec import GameEnv

__all__ = ["MaskedModule", "MultiAgentGame"]


class MultiAgentGame(PettingZooEnv):
    """A game as an RLlib multi-agent env. Give RLlib `disable_env_checking=True`, since its check plays illegal moves.

    Args:
        config: `game`, which is a game's name; `reward_scale`, by which each reward is multiplied, 1 unless given; and
            the keywords of `raw_env`.

    Raises:
        FlorentineError: The game or a keyword is unknown.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        keywords = dict(config)
        self.reward_scale = keywords.pop("reward_scale", 1.0)
        super().__init__(GameEnv(**keywords))
        self.env.last()  # compile now, and not under the time limit of the first sample

    def step(self, action: Mapping[str, Any]) -> tuple[Any, ...]:
        """Play the move of the agent whose turn it is.

        Args:
            action: The action's id, under that agent's name.

        Returns:
            RLlib's observations, rewards, terminations, truncations and infos, with the rewards scaled.

        Raises:
            IllegalActionError: The action is illegal, unless the config has `illegal="forfeit"`.
        """
        observations, rewards, *rest = super().step(action)
        return observations, {agent: paid * self.reward_scale for agent, paid in rewards.items()}, *rest


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """An RLlib module for PPO that obeys the mask, which RLlib's default module ignores.

    A policy and a value share ReLU layers, whose widths are `model_config["hidden"]`, by default `(128, 128)`. The
    observations must not be flattened.
    """

    def setup(self) -> None:
        """Make the layers. RLlib calls this."""
        widths = [self.observation_space["observation"].shape[0], *self.model_config.get("hidden", (128, 128))]
        self.body = nn.Sequential(*(part for pair in pairwise(widths) for part in (nn.Linear(*pair), nn.ReLU())))
        self.actor, self.critic = nn.Linear(widths[-1], self.action_space.n), nn.Linear(widths[-1], 1)

    def _forward(self, batch: dict[str, Any], **keywords: Any) -> dict[str, Tensor]:
        seen = batch[Columns.OBS]
        # Finite, because the learner is also given the ends of games, where no action is legal.
        logits = self.actor(self.body(seen["observation"])).masked_fill(seen["action_mask"] == 0, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Tensor:
        """Return the critic's value for each row.

        Args:
            batch: RLlib's columns, with the observations.
            embeddings: Not used.
        """
        return self.critic(self.body(batch[Columns.OBS]["observation"])).squeeze(-1)

    def best_actions(self, observations: Any, masks: Any) -> Tensor:
        """Return the most likely legal action of each row. This method is a policy for `PolicyBot`.

        Args:
            observations: `[n, observation_size]`.
            masks: `[n, num_actions]`, nonzero where an action is legal.

        Raises:
            FlorentineError: The logit of a legal action is NaN or infinite.
        """
        seen = {"observation": torch.as_tensor(observations), "action_mask": torch.as_tensor(masks)}
        logits = self.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS]
        return torch.as_tensor(best_actions(logits, masks))
