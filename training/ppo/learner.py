"""One worker's games, its collector and its copy of the algorithm, put together."""

import pkgutil
from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import nn

from florentine.envs import FlorentineError, Game, State
from florentine.envs.util.checks import quote
from florentine.training.networks.building import network_for
from florentine.training.ppo import workers
from florentine.training.ppo.algorithm import PPO
from florentine.training.ppo.collector import Collector
from florentine.training.ppo.devices import check_device, flushed_denormals
from florentine.training.ppo.imitation import imitating
from florentine.training.ppo.stopwatch import Stopwatch
from florentine.training.ppo.tables import Tables
from florentine.training.settings import Settings, name_of


class Learner:
    """`settings` hold the totals over all the workers. Seat any rivals and reset the `tables`, and then iterate."""

    def __init__(
        self, game: Game, settings: Settings, network: nn.Module, rng: np.random.Generator, starts: Sequence[State] = ()
    ) -> None:
        games = workers.shares(settings.envs)
        self.decisions = sum(games) * settings.rollout  # in an update
        self.minibatches = max(min(self.decisions // settings.minibatch, self.decisions // len(games) // 2), 1)
        self.stopwatch = Stopwatch()
        self.algorithm = _make_algorithm(game, settings, network)
        self.tables = Tables(game, settings, games[workers.rank()], rng, starts)
        self.collector = Collector(self.algorithm, self.tables, self.stopwatch)

    def iterate(self, progress: float = 0.0, steps_taken: int = 0) -> dict[str, float]:
        """One rollout and one update. Returns the metrics, as means over the workers."""
        self.algorithm.progress, self.algorithm.steps_taken = progress, steps_taken
        rollout = self.collector.collect()
        with self.stopwatch("update"), flushed_denormals():
            learnt = self.algorithm.update(rollout, self.minibatches)
        own = {f"train/{name}": value for name, value in learnt.items()} | self.stopwatch.read()
        reports = workers.gather({"metrics": own, "results": self.tables.take_results()})
        names = dict.fromkeys(name for report in reports for name in report["metrics"])
        metrics = {
            name: float(np.mean([report["metrics"][name] for report in reports if name in report["metrics"]]))
            for name in names
        }
        games, score, share = np.sum([report["results"] for report in reports], axis=0).tolist()
        if games:
            metrics |= {"rollout/games": games, "rollout/score": score / games, "rollout/win_share": share / games}
        return metrics


def lone_learner(settings: Settings, seed: int = 0) -> Learner:
    """One that is ready to iterate in self-play, with no run round it."""
    game = settings.load_game()
    learner = Learner(game, settings, network_for(settings, game), np.random.default_rng(seed))
    learner.tables.reset()
    return learner


def _make_algorithm(game: Game, settings: Settings, network: nn.Module) -> PPO:
    name, device = name_of(settings.algorithm), check_device(settings.device)
    kind: Any = PPO if settings.algorithm == "ppo" else settings.algorithm
    try:
        kind = pkgutil.resolve_name(kind) if isinstance(kind, str) else kind
    except Exception as error:
        raise FlorentineError(f"cannot import the algorithm {name}: {type(error).__name__}: {error}") from error
    if not isinstance(kind, type) or not issubclass(kind, PPO):
        raise FlorentineError(f"the algorithm {name} must be a subclass of training.PPO, not {quote(kind)}")
    if kind.__init__ is not PPO.__init__:
        raise FlorentineError(f"{kind.__name__}.__init__ is not a hook; put that code in setup")
    return (imitating(kind) if settings.imitate else kind)(game, settings, network, device)
