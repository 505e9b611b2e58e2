"""The `novice` bot, a rung between `random` and `heuristic`."""

import tomllib

import numpy as np

from florentine.baselines.bots.base import RandomBot
from florentine.baselines.heuristics.script import HeuristicBot, script_folder
from florentine.envs import Batch, Game, State, Step
from florentine.envs.engine.jit import Array


class NoviceBot(RandomBot):
    """Plays as the heuristic of its version does, but for a share of its moves, which are random."""

    def __init__(self, game: Game, seed: int | None = 0, version: int = 0) -> None:
        super().__init__(seed)
        self.name = f"novice-v{version}"
        self._heuristic = HeuristicBot(game, version=version)
        text = (script_folder(game.rules, version) / "novice.toml").read_text("utf-8")
        self.random_share: float = tomllib.loads(text)["random_share"]

    def choose(self, state: State) -> int:
        action = self._heuristic.choose(state)
        return super().choose(state) if self.rng.random() < self.random_share else action

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        actions = self._heuristic.choose_rows(batch, step, rows)
        at_random = np.flatnonzero(self.rng.random(len(rows)) < self.random_share)
        actions[at_random] = super().choose_rows(batch, step, rows[at_random])
        return actions
