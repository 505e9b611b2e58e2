"""The speed of training, beside stock `MaskablePPO` on the Gymnasium env."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from florentine import envs
from florentine.baselines.bench.machine import peak_memory
from florentine.baselines.bench.timing import PLAYERS, Figure, Line, Loop, Plan, compare
from florentine.training.ppo import SeatPPO
from florentine.training.settings import Settings
from florentine.training.tables import Tables

THREADS = 2
STOCK_ENVS = 8
STOCK_MINIBATCHES = 2  # in a rollout; a longer one costs the same for each step
PARTS = ("engine", "acting", "advantages", "update")
WARM_UP = 2  # iterations


class SharedLayers(BaseFeaturesExtractor):
    """The trainer's layers. With `net_arch`, the stock policy would pay for them twice, for policy and for value."""

    def __init__(self, observation_space: Any, layers: Sequence[int]) -> None:
        super().__init__(observation_space, layers[-1])
        linears = (torch.nn.Linear(*sizes) for sizes in pairwise([observation_space.shape[0], *layers]))
        self.layers = torch.nn.Sequential(*(layer for linear in linears for layer in (linear, torch.nn.ReLU())))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layers(observations)


def stock_forms(settings: Settings, seed: int) -> dict[str, Loop]:
    """Its rivals are the cheapest there are, and play at random."""
    name = f"florentine/{settings.game.title()}-v0"
    design = {"features_extractor_class": SharedLayers, "features_extractor_kwargs": {"layers": settings.layers}}
    steps = STOCK_MINIBATCHES * settings.minibatch
    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(partial(gymnasium.make, name, players=PLAYERS, opponent="random"), STOCK_ENVS, seed),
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


def training(name: str, plan: Plan) -> Line:
    settings, seed = Settings.for_game(name, players=PLAYERS), plan.seed % 2**31
    tables = Tables(envs.load(name, PLAYERS), settings, np.random.default_rng(seed))
    model, spent = SeatPPO(tables, settings, seed), []
    tables.reset()

    def iterate() -> int:
        torch.set_num_threads(THREADS)
        metrics = model.iterate(0)
        spent.append([metrics[f"seconds/{part}"] for part in PARTS])
        return model.rollout.decisions

    for _ in range(WARM_UP):
        iterate()
    peak = peak_memory()  # before the peer adds its own
    line = compare(iterate, lambda: stock_forms(settings, seed), plan)
    seconds = np.sum(spent[WARM_UP:], axis=0)
    figures = {
        f"{part}_percent": Figure.of([float(100 * each / seconds.sum())])
        for part, each in zip(PARTS, seconds, strict=True)
    }
    if peak is not None:
        figures["peak_MB"] = Figure.of([peak / 1e6])
    precision = str(model.policy.precision).removeprefix("torch.")
    return Line(
        line.figures | figures, [*line.notes, f"Our matrix products were in {precision}, and the peer's in float32."]
    )
