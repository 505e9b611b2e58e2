"""`model.zip`: a network in training, exported as a `MaskablePPO`."""

import io
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO

from florentine.envs import Game
from florentine.envs.core.episodes import observation_space
from florentine.training.policy import GamePolicy
from florentine.training.settings import Settings

# What the model goes on with under stock `learn`. Its few envs give far noisier steps than a run's hundreds.
STOCK: dict[str, Any] = {"n_steps": 2048, "batch_size": 512, "n_epochs": 2, "learning_rate": 2e-5}
DESIGN = ("layers", "table_width", "network", "optimizer", "leave_out", "norm", "encoder", "history", "options")


def model_zip(network: torch.nn.Module, game: Game, settings: Settings, steps: int) -> bytes:
    """The file, with the network's present weights and a fresh optimiser."""
    design = {"game": game.name, "version": game.version, "players": game.players, "components": game.custom_components}
    with torch.random.fork_rng(devices=[]):  # a run's draws must not depend on when it saves
        model = MaskablePPO(
            GamePolicy,
            _Spaces(game),
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            policy_kwargs=design | {name: getattr(settings, name) for name in DESIGN},
            device="cpu",
            **STOCK,
        )
    assert isinstance(model.policy, GamePolicy)
    model.policy.network.load_state_dict(network.state_dict())
    model.num_timesteps = steps
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()


class _Spaces(gymnasium.Env[Any, Any]):
    """Stable-Baselines3 takes its spaces from an env, which it does not save."""

    def __init__(self, game: Game) -> None:
        self.observation_space = observation_space(game)
        self.action_space = gymnasium.spaces.Discrete(game.num_actions)
