"""The `heuristic` bot, which plays the action that its game's script rates highest."""

import importlib
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.envs import Batch, FlorentineError, Game, State, Step
from florentine.envs.core.rules import Rules
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, Record, jit, record_dtype

FOLDER = Path(__file__).parent


@jit
def best_rated(legal: Array, ratings: Array) -> int:
    best, highest = -1, -np.inf
    for action in range(len(legal)):
        if legal[action] and (best < 0 or ratings[action] > highest):
            best, highest = action, ratings[action]
    return best


@dataclass(frozen=True)
class Script:
    """One game's scripted player."""

    knobs: dict[str, dict[str, Any]]  # for each weight, its value, a step to search it by, and its doc
    rate: Callable[[Record, Record, Array, Record, Array], None]  # compiled
    choose_rows: Callable[..., None]  # a kernel

    def weights(self, values: Any = None) -> Array:
        """Rows of values, by default the tuned ones, as the array of records that `rate` reads."""
        values = [knob["value"] for knob in self.knobs.values()] if values is None else values
        dtype = record_dtype(**dict.fromkeys(self.knobs, (np.float64, ())))
        return np.array(values, np.float64).reshape(-1).view(dtype)


@cache
def load_script(rules: Rules) -> Script:
    rate = importlib.import_module(f"florentine.baselines.heuristics.{rules.name}_v0.rating").rate
    knobs = tomllib.loads((FOLDER / f"{rules.name}_v0/weights.toml").read_text("utf-8"))

    @kernel(rules.name)
    def choose_rows(
        states: Array,
        components: Array,
        legal: Array,
        weights: Array,
        rows: Array,
        ratings: Array,
        out: Array,
    ) -> None:
        for index in range(len(rows)):
            row = rows[index]
            rate(states[row], components[0], legal[row], weights[0], ratings)
            out[index] = best_rated(legal[row], ratings)

    return Script(knobs, rate, choose_rows)


class HeuristicBot(Bot):
    """Deterministic, and blind to secrets. `values` stand in for the tuned weights, in their file's order."""

    name = "heuristic-v0"

    def __init__(self, game: Game, values: Any = None) -> None:
        super().__init__()
        self.game = game
        self._weights = load_script(game.rules).weights(values)

    def choose(self, state: State) -> int:
        return int(self._choose(state.game, state.data, state.action_mask()[None], np.zeros(1, np.int64))[0])

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        return self._choose(batch.game, batch.data, batch.legal, rows)

    def _choose(self, game: Game, states: Array, legal: Array, rows: Array) -> Array:
        if game.rules is not self.game.rules:
            raise FlorentineError(f"this bot was loaded for {self.game.name}, and cannot play {game.name}")
        out, ratings = np.empty(len(rows), np.int64), np.zeros(game.num_actions)
        load_script(game.rules).choose_rows(states, game.components, legal, self._weights, rows, ratings, out)
        return out
