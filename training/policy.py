"""The network as a policy of sb3-contrib. Saved models name this class, so it keeps its place and arguments."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor

from florentine.envs.games import find_rules
from florentine.training.networks.mlp import Network
from florentine.training.ppo import masked


class GamePolicy(MaskableActorCriticPolicy):
    """It masks and samples logits itself: the stock distribution takes longer than the network does."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Any,
        game: str,
        version: int,
        layers: Sequence[int],
        table_width: int,
    ) -> None:
        self.design: dict[str, Any] = {
            "game": game,
            "version": version,
            "layers": list(layers),
            "table_width": table_width,
        }
        self.precision = torch.float32  # of the matrix products; the weights stay float32
        super().__init__(observation_space, action_space, lr_schedule)

    def _build(self, lr_schedule: Any) -> None:
        design = self.design
        self.network = Network(find_rules(design["game"], design["version"]), design["layers"], design["table_width"])
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        return {**spaces, "lr_schedule": self._dummy_schedule, **self.design}

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self._run(obs)
        masks = _as_masks(action_masks, logits)
        if not deterministic:
            actions, log_chances = masked.sample(logits, masks)
            return actions, values, log_chances
        log_chances, actions = masked.dense_distribution(logits, masks).logits.max(1)
        return actions, values, log_chances

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self._run(obs)
        return values, *masked.log_chance_and_entropy(logits, _as_masks(action_masks, logits), actions.long())

    def predict_values(self, obs: Any) -> Tensor:
        return self._run(obs)[1]

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        distribution = self.action_dist.proba_distribution(self._run(obs)[0].float())
        if action_masks is not None:
            distribution.apply_masking(action_masks)
        return distribution

    def _run(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        with torch.autocast(observations.device.type, torch.bfloat16, enabled=self.precision != torch.float32):
            logits, values = self.network(observations.to(self.precision))
        return logits, values.float()


def _as_masks(masks: Any, logits: Tensor) -> Tensor:
    if masks is None:
        return torch.ones_like(logits, dtype=torch.bool)
    return torch.as_tensor(masks, device=logits.device).reshape(logits.shape).bool()
