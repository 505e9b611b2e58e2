"""The network as a policy of sb3-contrib. Saved models name this class, so it keeps its place and arguments."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor

from florentine.envs.core.jit import Array
from florentine.envs.games import find_rules
from florentine.training.muon import MuonAdam
from florentine.training.network import Network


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
        optimizer: str,
    ) -> None:
        self.design: dict[str, Any] = {
            "game": game,
            "version": version,
            "layers": list(layers),
            "table_width": table_width,
            "optimizer": optimizer,
        }
        self.precision = torch.float32
        super().__init__(observation_space, action_space, lr_schedule)

    def _build(self, lr_schedule: Any) -> None:
        design = self.design
        self.network = Network(find_rules(design["game"], design["version"]), design["layers"], design["table_width"])
        matrices = [layer.weight for layer in self.network.trunk] if design["optimizer"] == "muon" else []
        others = [each for each in self.parameters() if not any(each is matrix for matrix in matrices)]
        self.optimizer = MuonAdam(matrices, others, lr_schedule(1))

    def _get_constructor_parameters(self) -> dict[str, Any]:
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        return {**spaces, "lr_schedule": self._dummy_schedule, **self.design}

    def set_precision(self, precision: torch.dtype) -> None:
        """The type of the matrix products. The weights stay float32."""
        self.precision = self.optimizer.dtype = precision  # type: ignore[attr-defined]

    def arrays(self) -> dict[str, Array]:
        """A copy of the weights, under their names in a weights file."""
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.network.state_dict().items()}

    def masked_logits(self, observations: Any, masks: Any) -> tuple[Tensor, Tensor]:
        """Logits in which illegal actions have no chance, and values."""
        low = self.precision != torch.float32
        with torch.autocast(observations.device.type, torch.bfloat16, enabled=low):
            logits, values = self.network(observations.to(self.precision))
        if masks is not None:
            illegal = torch.as_tensor(masks, device=logits.device).reshape(logits.shape).logical_not()
            logits = logits.add(illegal.view(torch.uint8).to(logits.dtype), alpha=-1e9)
        return logits.float(), values.float()

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self.masked_logits(obs, action_masks)
        chances = logits.softmax(1)
        actions = chances.argmax(1) if deterministic else _sample(chances)
        return actions, values, chances.gather(1, actions[:, None])[:, 0].log()

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self.masked_logits(obs, action_masks)
        return values, *_LogChanceAndEntropy.apply(logits, actions[:, None])

    def predict_values(self, obs: Any) -> Tensor:
        return self.masked_logits(obs, None)[1]

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        distribution = self.action_dist.proba_distribution(self.masked_logits(obs, None)[0])
        if action_masks is not None:
            distribution.apply_masking(action_masks)
        return distribution


def _sample(chances: Tensor) -> Tensor:
    """Many times faster than `torch.multinomial`, which draws a number for every action."""
    totals = chances.cumsum(1)
    draws = torch.rand_like(totals[:, -1:]) * totals[:, -1:]
    actions = torch.searchsorted(totals, draws, right=True).clamp_(max=chances.shape[1] - 1)
    # Rounding can land a draw on an action that has no chance.
    possible = chances.gather(1, actions) > 0
    return (actions if possible.all() else actions.where(possible, chances.argmax(1, keepdim=True)))[:, 0]


class _LogChanceAndEntropy(torch.autograd.Function):
    """One backward pass for both, in a third of the sweeps over the logits that autograd makes."""

    @staticmethod
    def forward(context: Any, logits: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        logs, chances = logits.log_softmax(1), logits.softmax(1)
        terms = chances * logs
        entropy = -terms.sum(1)
        context.save_for_backward(chances, terms, entropy, actions)
        return logs.gather(1, actions)[:, 0], entropy

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None]:
        chances, terms, entropy, actions = context.saved_tensors
        by_log, by_entropy = (slope[:, None] for slope in slopes)
        gradient = (chances * (-by_log - by_entropy * entropy[:, None])).addcmul_(terms, -by_entropy)
        return gradient.scatter_add_(1, actions, by_log), None
