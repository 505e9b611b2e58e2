"""The network as a policy of sb3-contrib. Saved models name this class, so it keeps its place and arguments."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from florentine.baselines.networks.finite import check_finite
from florentine.envs import FlorentineError, Game
from florentine.envs.games import find_encoder, find_rules
from florentine.training.networks.building import build_network
from florentine.training.networks.outputs import memory_size, run_network
from florentine.training.ppo import distribution
from florentine.training.ppo.optimizer import make_optimizer


class GamePolicy(MaskableActorCriticPolicy):
    """What Stable-Baselines3 calls. The trainer does not use it, but exports it in `model.zip`.

    `network` is as in `Settings`, or else a whole module.
    """

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Any,
        game: str,
        version: int,
        layers: Sequence[int],
        table_width: int,
        network: Any = "mlp",
        optimizer: str = "adam",
        leave_out: Sequence[str] = (),
        encoder: Any = "features",
        history: int = 0,
        players: int | None = None,
        options: Sequence[str] = (),
        components: Mapping[str, Any] | None = None,
        norm: str = "none",
    ) -> None:
        self.design: dict[str, Any] = {
            "game": game,
            "version": version,
            "layers": list(layers),
            "table_width": table_width,
            "network": network,
            "optimizer": optimizer,
            "leave_out": list(leave_out),
            "encoder": encoder,
            "history": history,
            "players": players,
            "options": list(options),
            "components": components,
            "norm": norm,
        }
        super().__init__(observation_space, action_space, lr_schedule)

    def _build(self, lr_schedule: Any) -> None:
        network = self.design["network"]
        self.network = copy.deepcopy(network) if isinstance(network, nn.Module) else self._new_network()
        self.optimizer = make_optimizer(self.design["optimizer"], self.parameters(), lr_schedule(1))

    def _new_network(self) -> nn.Module:
        design = self.design
        rules, options = find_rules(design["game"], design["version"]), dict.fromkeys(design["options"], True)
        encoder = find_encoder(design["encoder"])
        players = design["players"] or rules.player_counts[-1]
        game = Game(rules, players, options, design["components"], encoder=encoder, history=design["history"])
        return build_network(
            game, *(design[name] for name in ("network", "layers", "table_width", "leave_out", "norm"))
        )

    def _get_constructor_parameters(self) -> dict[str, Any]:
        spaces = {"observation_space": self.observation_space, "action_space": self.action_space}
        return {**spaces, "lr_schedule": self._dummy_schedule, **self.design}

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self._run(obs, action_masks)
        masks = _as_masks(action_masks, logits)
        policy = distribution.categorical(logits, masks)
        actions = policy.logits.argmax(1) if deterministic else distribution.sample_densely(logits, masks)
        return actions, values, policy.log_prob(actions)

    def evaluate_actions(self, obs: Any, actions: Tensor, action_masks: Any = None) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self._run(obs, action_masks)
        policy = distribution.categorical(logits, _as_masks(action_masks, logits))
        return values, policy.log_prob(actions.long().flatten()), policy.entropy()

    def predict_values(self, obs: Any) -> Tensor:
        return self._run(obs)[1]

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        policy = self.action_dist.proba_distribution(self._run(obs, action_masks)[0])
        if action_masks is not None:
            policy.apply_masking(action_masks)
        return policy

    def _predict(self, observation: Any, deterministic: bool = False, action_masks: Any = None) -> Tensor:
        return self.forward(observation, deterministic, action_masks)[0]

    def _run(self, observations: Tensor, masks: Any = None) -> tuple[Tensor, Tensor]:
        if memory_size(self.network):
            raise FlorentineError(
                "this network has a memory, which MaskablePPO cannot carry; "
                "play its run folder as a bot, or call model.policy.network(observations, memory)"
            )
        logits, values = run_network(self.network, observations.float())
        check_finite(_as_masks(masks, logits).numpy(force=True), logits.numpy(force=True), values.numpy(force=True))
        return logits, values[:, None]


def _as_masks(masks: Any, logits: Tensor) -> Tensor:
    if masks is None:
        return torch.ones_like(logits, dtype=torch.bool)
    return torch.as_tensor(masks, device=logits.device).reshape(logits.shape).bool()
