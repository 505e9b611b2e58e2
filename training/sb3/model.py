"""`model.zip`: a network in training, exported as a `MaskablePPO`."""

import io
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO

from florentine.envs import Game
from florentine.envs.core.episodes import observation_space
from florentine.training.networks.building import network_for
from florentine.training.networks.trials import UNCHANGED, Trial, cpu_copy
from florentine.training.policy import GamePolicy
from florentine.training.settings import Settings

# What the model goes on with under stock `learn`. Its few envs give far noisier steps than a run's hundreds.
STOCK: dict[str, Any] = {"n_steps": 2048, "batch_size": 512, "n_epochs": 2, "learning_rate": 2e-5}
DESIGN = ("layers", "table_width", "network", "optimizer", "leave_out", "norm", "encoder", "history", "options")


def model_zip(network: torch.nn.Module, game: Game, settings: Settings, steps: int) -> bytes:
    """The file, with the network as it now plays and a fresh optimiser."""
    design: dict[str, Any] = {"game": game.name, "version": game.version}
    design |= {"players": game.players, "components": game.custom_components}
    with torch.random.fork_rng(devices=[]):  # a run's draws must not depend on when it saves
        design |= {name: getattr(settings, name) for name in DESIGN}
        if not _is_its_state_dict(network, game, settings):
            design["network"] = cpu_copy(network)
        model = MaskablePPO(
            GamePolicy,
            _Spaces(game),
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            policy_kwargs=design,
            device="cpu",
            **STOCK,
        )
    assert isinstance(model.policy, GamePolicy)
    model.policy.network.load_state_dict(network.state_dict())
    model.num_timesteps = steps
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()


def _is_its_state_dict(network: torch.nn.Module, game: Game, settings: Settings) -> bool:
    """Whether a new network plays the same with it. Only others are pickled whole, which torch refuses for some."""
    twin, trial = network_for(settings, game), Trial(game, network)
    twin.load_state_dict(network.state_dict())
    return trial.difference(trial.outputs(network), trial.outputs(twin), UNCHANGED) is None


class _Spaces(gymnasium.Env[Any, Any]):
    """Stable-Baselines3 takes its spaces from an env, which it does not save."""

    def __init__(self, game: Game) -> None:
        self.observation_space = observation_space(game)
        self.action_space = gymnasium.spaces.Discrete(game.num_actions)
