"""The methods of the baselines table. Each learns from scratch by playing itself, and never meets the suite's field."""

import copy
import csv
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from florentine import baselines, envs, training
from florentine.training.export import export

PLAYERS = 4
CHECKPOINTS = 5
PSRO_ROUNDS, PSRO_GAMES = 4, 40  # the games are for each way to seat the population


class Trial(NamedTuple):
    """One run that is asked of a method. It has either `minutes` of processor time or `steps`."""

    game: str
    seed: int
    rate: float
    out: Path  # a folder that does not exist yet
    minutes: float | None = None
    steps: int | None = None


class Checkpoint(NamedTuple):
    minutes: float
    steps: int
    bot: Path  # a run, a checkpoint's folder or an ONNX file


class Method(NamedTuple):
    name: str
    train: Callable[[Trial], list[Checkpoint]]  # in order; the last is scored
    rate: float | None = None  # where the search begins; None for the game's default


def settings_of(trial, **changes):
    length = {"minutes": trial.minutes, "steps": trial.steps, "clock": "cpu", "workers": 1}
    unmeasured = {"eval_games": 0, "final_games": 0, "checkpoints": CHECKPOINTS}
    own = {"players": PLAYERS, "seed": trial.seed, "learning_rate": trial.rate}
    return training.Settings.for_game(trial.game, **length | unmeasured | own | changes)


def train(settings, out):
    result = training.train(settings, out)
    if not result.finished:
        raise KeyboardInterrupt  # the trainer caught a signal
    return result


def with_trainer(**changes):
    """Our trainer with these settings."""

    def run(trial):
        train(settings_of(trial, **changes), trial.out)
        with (trial.out / "progress.csv").open() as file:
            minutes = {int(row["steps"]): float(row["minutes"]) for row in csv.DictReader(file)}
        folders = sorted((trial.out / "checkpoints").iterdir())
        return [Checkpoint(minutes[int(folder.name)], int(folder.name), folder) for folder in folders]

    return run


def stock_ppo(trial):
    from self_play_sb3 import Network, make_model

    def minutes():
        return (time.process_time() - began) / 60

    def progress():
        return model.num_timesteps / trial.steps if trial.steps else minutes() / trial.minutes

    def goes_on(*_):
        if progress() * CHECKPOINTS >= len(copies) + 1:
            copies.append((minutes(), model.num_timesteps, copy.deepcopy(Network(model.policy))))
        return len(copies) < CHECKPOINTS

    torch.set_num_threads(1)
    settings, copies = settings_of(trial).resolved(), []
    model = make_model(settings, trial.rate)
    model.lr_schedule = lambda _: trial.rate * max(1 - progress(), 0)
    model.env.reset()  # it compiles, which the trainer's clock leaves out too
    began = time.process_time()
    model.learn(10**12, callback=goes_on)

    trial.out.mkdir(parents=True)
    for _, steps, network in copies:
        export(network, trial.out / f"{steps}.onnx", settings.load_game())
    return [Checkpoint(spent, steps, trial.out / f"{steps}.onnx") for spent, steps, _ in copies]


def psro(trial):
    """The games that fill its payoffs count against its minutes. Each checkpoint is the newest reply."""
    from psro import reply, table_odds

    game, population, odds = envs.load(trial.game, PLAYERS), ["random-v0"], np.ones([1] * PLAYERS)
    checkpoints, minutes, steps = [], 0.0, 0
    for number in range(1, PSRO_ROUNDS + 1):
        if number > 1:
            began = time.process_time()
            odds = table_odds(baselines.payoffs(game, population, PSRO_GAMES, trial.seed).win_shares)
            minutes += (time.process_time() - began) / 60
        left = PSRO_ROUNDS + 1 - number
        if trial.steps:
            length = {"steps": max((trial.steps - steps) // left, 1)}
        else:
            length = {"minutes": max((trial.minutes - minutes) / left, 0.001)}
        own = {"seed": trial.seed * PSRO_ROUNDS + number, "checkpoints": 1}
        settings = reply(settings_of(trial, **length, **own), odds, population)
        result = train(settings, trial.out / f"round-{number}")
        minutes, steps = minutes + result.minutes, steps + result.steps
        population.append(result.out)
        checkpoints.append(Checkpoint(minutes, steps, Path(result.out)))
    return checkpoints


METHODS = {
    "stock": Method("stock MaskablePPO", stock_ppo, 0.002),
    "ppo": Method("our PPO", with_trainer()),
    "mirror": Method("magnetic mirror descent", with_trainer(algorithm="magnetic_mirror_descent:Mirror")),
    "monte-carlo": Method(
        "Deep Monte Carlo", with_trainer(algorithm="deep_monte_carlo:MonteCarlo", envs=128, minibatch=1024), 0.003
    ),
    "dqn": Method("DQN", with_trainer(algorithm="dqn:Dqn", envs=128, rollout=16, minibatch=512), 0.003),
    "expert-iteration": Method(
        "expert iteration",
        with_trainer(algorithm="expert_iteration:ExpertIteration", envs=256, rollout=16, minibatch=256, sample_share=1),
        0.003,
    ),
    "psro": Method("PSRO", psro),
}
