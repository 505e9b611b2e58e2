"""Tianshou networks for the single-seat env with `dict_observation=True`. Its own ignore the mask."""

from __future__ import annotations

from typing import Any

import torch
from tianshou.utils.net.discrete import DiscreteActor, DiscreteCritic
from torch import Tensor

__all__ = ["Critic", "MaskedActor"]


class MaskedActor(DiscreteActor):
    """A `DiscreteActor` whose logits give an illegal action no probability.

    Args:
        **keywords: Those of `DiscreteActor`, apart from `softmax_output`.
    """

    def __init__(self, **keywords: Any) -> None:
        super().__init__(softmax_output=False, **keywords)

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> tuple[Tensor, Any]:
        """Return the masked logits, and the next hidden state.

        Args:
            obs: A batch with `observation` and `action_mask`.
            state: The hidden state of a recurrent network.
            info: Passed on to `DiscreteActor`.
        """
        logits, state = super().forward(obs["observation"], state, info)
        return logits.masked_fill(torch.as_tensor(obs["action_mask"], device=logits.device) == 0, -1e9), state


class Critic(DiscreteCritic):
    """A `DiscreteCritic`, with the same keywords, that reads the observation and leaves the mask."""

    def forward(self, obs: Any, state: Any = None, info: Any = None) -> Tensor:
        """Return the value of each row.

        Args:
            obs: A batch with `observation`.
            state: The hidden state of a recurrent network.
            info: Passed on to `DiscreteCritic`.
        """
        return super().forward(obs["observation"], state, info)
