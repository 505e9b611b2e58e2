"""The `heuristic` bot, which plays the action that its game's script rates highest."""

import importlib
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.envs import Batch, FlorentineError, Game, State, Step
from florentine.envs.core.kernels.playing import TALLY, build_play, build_tally
from florentine.envs.core.rules import Rules
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import NOBODY, Array, as_record, copy_record, jit, record_dtype, scratch
from florentine.envs.engine.masks import mask_dtypes
from florentine.envs.engine.rng import RESAMPLE_STREAM, RNG, seed_rng

AS_IT_IS = -1  # in place of a playout's first action


def file_stem(rules: Rules) -> str:
    """How the names of a game's scripts and networks begin. Each version of a game has bots of its own."""
    return f"{rules.name}_rules{rules.version}" if rules.version else rules.name


def script_folder(rules: Rules, version: int) -> Path:
    return Path(__file__).with_name(f"{file_stem(rules)}_v{version}")


def read_knobs(folder: Path) -> dict[str, dict[str, Any]]:
    return tomllib.loads((folder / "weights.toml").read_text("utf-8"))


def weights_dtype(names: Iterable[str]) -> np.dtype[Any]:
    return record_dtype(**dict.fromkeys(names, (np.float64, ())))


@jit
def best_rated(legal: Array, ratings: Array) -> int:
    best, highest = -1, -np.inf
    for action in range(len(legal)):
        if legal[action] and (best < 0 or ratings[action] > highest):
            best, highest = action, ratings[action]
    return best


@dataclass(frozen=True)
class Script:
    """One version of a game's scripted player."""

    knobs: dict[str, dict[str, Any]]  # for each weight, its value, a step to search it by, and its doc
    choose_rows: Callable[..., None]  # kernels
    play_out_rows: Callable[..., None]

    def weights(self, values: Any = None) -> Array:
        """Rows of values, by default the tuned ones, as the array of records that `rate` reads."""
        values = [knob["value"] for knob in self.knobs.values()] if values is None else values
        return np.array(values, np.float64).reshape(-1).view(weights_dtype(self.knobs))

    def play_out(
        self, game: Game, states: Array, legal: Array, weights: Array, seating: Array, starts: Array
    ) -> tuple[Array, Array]:
        """The final scores and win shares of games in which each seat plays by `weights[seating[playout, seat]]`.

        A playout's start is a row of `states` and `legal`, a first action or AS_IT_IS, and a seed.
        Before a first action the secrets are dealt afresh from that seed. `legal` is written over.
        """
        scores, shares, ratings = np.zeros(seating.shape), np.zeros(seating.shape), np.zeros(game.num_actions)
        fixed = game.components, game.kernels.no_history
        self.play_out_rows(*fixed, states, legal, weights, seating, starts, ratings, scores, shares)
        return scores, shares


@cache
def load_script(rules: Rules, version: int) -> Script:
    folder = script_folder(rules, version)
    if not folder.is_dir():
        raise FlorentineError(f"{rules.name}-v{rules.version} has no script for heuristic-v{version}")
    rate = importlib.import_module(f"{__package__}.{folder.name}.rating").rate
    state_dtype, resample, play, tally_result = rules.state, rules.resample, build_play(rules), build_tally(rules)
    mask_dtype, packed_dtype = mask_dtypes(len(rules.actions))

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

    @kernel(rules.name)
    def play_out_rows(
        components: Array,
        no_history: Array,
        states: Array,
        masks: Array,
        weights: Array,
        seating: Array,
        starts: Array,
        ratings: Array,
        scores: Array,
        shares: Array,
    ) -> None:
        state, packed, rng, tally = scratch(state_dtype), scratch(packed_dtype), scratch(RNG), scratch(TALLY)
        for index in range(len(starts)):
            copy_record(state, states[starts[index, 0]])
            legal = masks[starts[index, 0]]
            mask = as_record(legal, mask_dtype)
            if starts[index, 1] != AS_IT_IS:
                seed_rng(rng, starts[index, 2], RESAMPLE_STREAM)
                resample(state, components[0], rng)
                play(state, components[0], mask, packed, no_history, starts[index, 1])
            while state.player != NOBODY:
                rate(state, components[0], legal, weights[seating[index, state.player]], ratings)
                play(state, components[0], mask, packed, no_history, best_rated(legal, ratings))
            tally_result(state, components[0], tally)
            for seat in range(state.players):
                scores[index, seat], shares[index, seat] = state.scores[seat], tally.shares[seat]

    return Script(read_knobs(folder), choose_rows, play_out_rows)


class HeuristicBot(Bot):
    """Deterministic, and blind to secrets. `values` stand in for the tuned weights, in their file's order."""

    def __init__(self, game: Game, values: Any = None, version: int = 0) -> None:
        super().__init__()
        self.game, self.version, self.name = game, version, f"heuristic-v{version}"
        self.weights = load_script(game.rules, version).weights(values)

    @property
    def script(self) -> Script:
        return load_script(self.game.rules, self.version)

    def ratings(self, state: State) -> Array:
        """Only those of the legal actions mean anything."""
        return self.rate(state.game, state.data, state.action_mask()[None], np.zeros(1, np.int64))[1]

    def choose(self, state: State) -> int:
        return int(self.rate(state.game, state.data, state.action_mask()[None], np.zeros(1, np.int64))[0][0])

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        return self.rate(batch.game, batch.data, batch.legal, rows)[0]

    def check_game(self, game: Game) -> None:
        if game.rules is not self.game.rules:
            raise FlorentineError(f"this bot was loaded for {self.game.name}, and cannot play {game.name}")

    def rate(self, game: Game, states: Array, legal: Array, rows: Array) -> tuple[Array, Array]:
        """The best action of each row, and the ratings of the last row."""
        self.check_game(game)
        out, ratings = np.empty(len(rows), np.int64), np.zeros(game.num_actions)
        self.script.choose_rows(states, game.components, legal, self.weights, rows, ratings, out)
        return out, ratings
