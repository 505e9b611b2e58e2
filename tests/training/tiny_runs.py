"""Training runs that take a second."""

import csv
import json

import numpy as np

from florentine import training

TINY = {"envs": 16, "rollout": 16, "minibatch": 128, "layers": (32,), "threads": 1, "eval_games": 4, "final_games": 4}
TINY |= {"checkpoint_every": 512}
TINY_FLAGS = [word for name, value in TINY.items() for word in (f"--{name.replace('_', '-')}", str(np.ravel(value)[0]))]
OWN_NETWORK_FLAGS = TINY_FLAGS[: TINY_FLAGS.index("--layers")] + TINY_FLAGS[TINY_FLAGS.index("--layers") + 2 :]

# A module of bots and networks, as a user would write one.
RIVALS = """
import os

class Failing:
    def __init__(self, game, seed):
        self.moves = 0

    def act(self, state):
        self.moves += 1
        if self.moves > 5000 and os.environ.get("PATIENT") != str(os.getpid()):
            raise KeyError("no more")
        return state.legal_actions()[0]

class First:
    def __init__(self, game, seed):
        pass

    def act(self, state):
        return state.legal_actions()[0]
"""


def tiny(game="medici", **changes):
    is_packaged = changes.get("network", "sets") in ("sets", "mlp", "gru")
    sizes = {name: value for name, value in TINY.items() if is_packaged or name != "layers"}
    return training.Settings.for_game(game, **{**sizes, "steps": 1024, **changes})


def weights(run):
    with np.load(run / "weights.npz", allow_pickle=False) as arrays:
        return {name: arrays[name].tobytes() for name in arrays if name != "about"}


def logged(run):
    return list(csv.DictReader((run / "progress.csv").read_text().splitlines()))


def logged_steps(run):
    return [int(row["steps"]) for row in logged(run)]


def saved_steps(run):
    return [int(path.name) for path in sorted(run.glob("checkpoints/0*"))]


def stored(run):
    return json.loads((run / "settings.json").read_text())["settings"]


def event_steps(run, tag="steps_per_second"):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    return [event.step for event in EventAccumulator(str(run / "tensorboard")).Reload().Scalars(tag)]
