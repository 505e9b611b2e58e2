"""Measuring a run, on deals that neither its training nor any suite uses."""

import dataclasses
from pathlib import Path

import numpy as np

from florentine.baselines import Evaluation, evaluate
from florentine.baselines.arena.measures.suite import load_suite
from florentine.baselines.bots.base import BotLike
from florentine.envs import Game
from florentine.training.runs.job import FINAL_STREAM, Job
from florentine.training.runs.result import Training

HEURISTIC = "heuristic-v0"  # whose figure against the field stands beside the run's


def field_of(game: Game) -> list[str]:
    """The field of the newest suite. There is none for a variant, which those networks never learnt."""
    if game.custom_components is not None or any(game.options.values()):
        return []
    return next((list(part.field.values()) for part in load_suite().parts if part.game.rules is game.rules), [])


def measured_game(job: Job) -> Game:
    return job.game.with_players(job.settings.measured_players)


def measure(job: Job, agent: BotLike, games: int, *stream: int) -> Evaluation:
    """The same `stream` gives the same deals and the same rivals."""
    seed = int(np.random.default_rng([job.settings.seed, *stream]).integers(2**31))
    return evaluate(measured_game(job), agent, list(job.opponents), games, seed)


def with_final_games(result: Training, job: Job, run: Path) -> Training:
    """Worker 0 plays the final games alone, on other deals than those of the curve."""
    games, before = job.settings.final_games, None
    own = dataclasses.replace(measure(job, run, games, FINAL_STREAM), agent=result.out)
    heuristic = measure(job, HEURISTIC, games, FINAL_STREAM) if job.has_field else None
    if job.start:
        start = job.start.load(measured_game(job))
        before = dataclasses.replace(measure(job, start, games, FINAL_STREAM), agent=str(job.settings.start_from))
    return dataclasses.replace(result, evaluation=own, heuristic=heuristic, start=before)
