"""Stock `MaskablePPO` on the Gymnasium env, which the benchmark sets beside our trainer."""

import time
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
# The peer learns with the tuned settings of examples/ppo_sb3.py, not with the library's defaults.
RECIPE: dict[str, Any] = {
    "n_steps": 128,
    "batch_size": 512,
    "n_epochs": 2,
    "gamma": 1.0,
    "gae_lambda": 0.8,
    "ent_coef": 0.02,
}
RECIPE_ENVS, RECIPE_RATE, RECIPE_POINTS = 32, 2e-3, 30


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
    design = {"features_extractor_class": SharedLayers, "features_extractor_kwargs": {"layers": settings.layers}}
    steps = STOCK_MINIBATCHES * settings.minibatch
    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(partial(_make_env, settings, "random-v0"), STOCK_ENVS, seed),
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


def stock_policy(settings: Settings, opponent: str, seed: int) -> Callable[[Any, Any], Any]:
    """Trained for the run's minutes, against the very bot that will measure it."""
    torch.set_num_threads(THREADS)
    seconds, start = 60 * (settings.minutes or 0), time.perf_counter()

    def left() -> float:
        return max(1 - (time.perf_counter() - start) / seconds, 0)

    env = make_vec_env(partial(_make_env, settings, opponent), RECIPE_ENVS, seed)
    design = {"net_arch": list(settings.layers), "activation_fn": torch.nn.ReLU}
    model = MaskablePPO(
        "MlpPolicy", env, lambda _: RECIPE_RATE * left(), policy_kwargs=design, seed=seed, device="cpu", **RECIPE
    )
    start = time.perf_counter()
    model.learn(10**12, callback=lambda *_: left() > 0)
    return lambda observations, masks: model.predict(observations, action_masks=masks, deterministic=True)[0]


def one_thread() -> None:
    torch.set_num_threads(1)


def _make_env(settings: Settings, opponent: str) -> gymnasium.Env[Any, Any]:
    name = f"florentine/{settings.game.title()}-v{settings.version}"
    env = gymnasium.make(name, players=settings.players[0], opponent=opponent, reward="lead")
    return gymnasium.wrappers.TransformReward(env, lambda reward: float(reward) / RECIPE_POINTS)
