"""The games as an RLlib multi-agent env, and a PPO module that obeys their masks."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import torch
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from torch import Tensor, nn

from florentine.envs.aec import GameEnv


class MultiAgentGame(PettingZooEnv):
    """`config` holds `game`, `reward_scale`, and the keywords of `raw_env`."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        keywords = dict(config)
        self.reward_scale = keywords.pop("reward_scale", 1.0)
        super().__init__(GameEnv(**keywords))
        self.env.last()  # compile now, and not under the time limit of the first sample

    def step(self, action: Mapping[str, Any]) -> tuple[Any, ...]:
        observations, rewards, *rest = super().step(action)
        return observations, {agent: paid * self.reward_scale for agent, paid in rewards.items()}, *rest


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    """A policy and a value on shared ReLU layers, whose widths are `model_config["hidden"]`."""

    def setup(self) -> None:
        widths = [self.observation_space["observation"].shape[0], *self.model_config.get("hidden", (128, 128))]
        self.body = nn.Sequential(*(part for pair in pairwise(widths) for part in (nn.Linear(*pair), nn.ReLU())))
        self.actor, self.critic = nn.Linear(widths[-1], self.action_space.n), nn.Linear(widths[-1], 1)

    def _forward(self, batch: dict[str, Any], **keywords: Any) -> dict[str, Tensor]:
        seen = batch[Columns.OBS]
        # Finite, because the learner is also given the ends of games, where no action is legal.
        logits = self.actor(self.body(seen["observation"])).masked_fill(seen["action_mask"] == 0, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Tensor:
        return self.critic(self.body(batch[Columns.OBS]["observation"])).squeeze(-1)

    def best_actions(self, observations: Any, masks: Any) -> Tensor:
        """The most likely legal actions: a policy for `PolicyBot`."""
        seen = {"observation": torch.as_tensor(observations), "action_mask": torch.as_tensor(masks)}
        return self.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS].argmax(-1)
