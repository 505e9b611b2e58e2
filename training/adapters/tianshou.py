"""Tianshou networks for the single-seat env with `dict_observation=True`. Its own ignore the mask."""

from typing import Any

import torch
from tianshou.utils.net.discrete import DiscreteActor, DiscreteCritic
from torch import Tensor


class MaskedActor(DiscreteActor):
    """Gives logits in which an illegal action has no chance."""

    def __init__(self, **keywords: Any) -> None:
        super().__init__(softmax_output=False, **keywords)

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> tuple[Tensor, Any]:
        logits, state = super().forward(obs["observation"], state, info)
        return logits.masked_fill(torch.as_tensor(obs["action_mask"], device=logits.device) == 0, -1e9), state


class Critic(DiscreteCritic):
    """Reads the observation and leaves the mask."""

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> Tensor:
        return super().forward(obs["observation"], state, info)
