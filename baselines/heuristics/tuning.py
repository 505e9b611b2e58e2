"""Tuning a heuristic's weights by self-play, with CMA-ES."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from florentine.baselines.arena.measures.evaluation import Evaluation, evaluate
from florentine.baselines.heuristics.script import AS_IT_IS, HeuristicBot, Script, load_script
from florentine.envs import Batch, Game
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.extras import import_extra

POPULATION = 64


@dataclass(frozen=True)
class Round:
    """One search, and how what it found did against the weights that it started from."""

    values: Array
    checks: list[Evaluation]  # one for each player count
    gained: bool


def tune(
    games: Sequence[Game], generations: int, tables: int, check_games: int, seed: int, version: int = 0
) -> Iterator[Round]:
    """Search again and again, at the table sizes of `games`, until a search finds no gain on new deals."""
    cmaes = import_extra("cmaes", "tune")
    script, rng = load_script(games[0].rules, version), np.random.default_rng(seed)
    values = np.array([knob["value"] for knob in script.knobs.values()], np.float64)
    steps = np.array([knob["step"] for knob in script.knobs.values()], np.float64)
    gained = True
    while gained:
        search = cmaes.CMA(np.zeros(len(values)), 1.0, population_size=POPULATION, seed=int(rng.integers(2**31)))
        means = []
        for _ in range(generations):
            offsets = np.array([search.ask() for _ in range(POPULATION)])
            weights = script.weights(values + offsets * steps)
            fitness = sum(_fitness(game, script, weights, max(tables // len(games), 1), rng) for game in games)
            search.tell(list(zip(offsets, -np.asarray(fitness), strict=True)))
            means.append(search.mean.copy())
        # Averaging the last generations removes much of the noise that the games leave in the mean.
        found = np.round(values + np.mean(means[generations * 2 // 3 :], axis=0) * steps, 4)
        checks = [
            evaluate(
                game, HeuristicBot(game, found, version), HeuristicBot(game, values, version), check_games, _seed(rng)
            )
            for game in games
        ]
        margin = np.hypot.reduce([check.win_share - check.interval[0] for check in checks])
        gained = bool(sum(check.win_share - 1 / check.players for check in checks) > margin)
        values = found if gained else values
        yield Round(found, checks, gained)


def weights_file(script: Script, values: Array) -> str:
    """The text of a heuristic's TOML file with these values."""
    return "".join(
        f"{name} = {{ value = {value}, step = {knob['step']}, doc = {json.dumps(knob['doc'])} }}\n"
        for (name, knob), value in zip(script.knobs.items(), values.tolist(), strict=True)
    )


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(MAX_SEED))


def _fitness(game: Game, script: Script, weights: Array, tables: int, rng: np.random.Generator) -> Array:
    """Candidates play each other, so that every seat of every game is a sample, and change seats on a deal."""
    players = game.players
    deals = math.ceil(tables / players)
    rounds = math.ceil(deals * players / POPULATION)
    drawn = np.concatenate([rng.permutation(POPULATION) for _ in range(rounds)])[: deals * players]
    seating = np.concatenate([np.roll(drawn.reshape(deals, players), turn, axis=1) for turn in range(players)])
    batch = Batch(game, len(seating), seed=0, copy=False)
    batch.reset(seeds=np.tile(rng.integers(MAX_SEED, size=deals), players))
    starts = np.array([(row, AS_IT_IS, 0) for row in range(batch.size)])
    scores, shares = script.play_out(game, batch.data, batch.legal, weights, seating, starts)
    leads = scores - scores.mean(axis=1, keepdims=True)
    # The lead says more in a few games than the win does.
    merit = (shares - 1 / players) / (shares.std() + 1e-9) + leads / (leads.std() + 1e-9)
    played = np.bincount(seating.ravel(), minlength=POPULATION)
    return np.bincount(seating.ravel(), merit.ravel(), POPULATION) / np.maximum(played, 1)
