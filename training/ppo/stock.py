"""Stock `MaskablePPO` on the Gymnasium env, which the benchmark sets beside our trainer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from florentine.training.settings import Settings

THREADS = 2
STOCK_ENVS = 8
STOCK_MINIBATCHES = 2  # in a rollout; a longer one costs the same for each step


class SharedLayers(BaseFeaturesExtractor):
    """The trainer's layers. With `net_arch`, the stock policy would pay for them twice, for policy and for value."""

    def __init__(self, observation_space: Any, layers: Sequence[int]) -> None:
        super().__init__(observation_space, layers[-1])
        linears = (torch.nn.Linear(*sizes) for sizes in pairwise([observation_space.shape[0], *layers]))
        self.layers = torch.nn.Sequential(*(layer for linear in linears for layer in (linear, torch.nn.ReLU())))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layers(observations)


def stock_forms(settings: Settings, seed: int) -> dict[str, Callable[[], int]]:
    """Its rivals are the cheapest there are, and play at random."""
    name = f"florentine/{settings.game.title()}-v0"
    design = {"features_extractor_class": SharedLayers, "features_extractor_kwargs": {"layers": settings.layers}}
    steps = STOCK_MINIBATCHES * settings.minibatch
    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(partial(gymnasium.make, name, players=settings.players[0], opponent="random"), STOCK_ENVS, seed),
        n_steps=steps // STOCK_ENVS,
        batch_size=settings.minibatch,
        n_epochs=settings.epochs,
        policy_kwargs={"net_arch": [], **design},
        seed=seed,
        device="cpu",
    )

    def learn(threads: int) -> int:
        torch.set_num_threads(threads)
        before = model.num_timesteps
        model.learn(steps, reset_num_timesteps=False)
        return model.num_timesteps - before

    return {"one torch thread": partial(learn, 1), "two torch threads": partial(learn, THREADS)}
