"""One worker's share of a run: its games, its rivals and its copy of the network."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import distributed

from florentine.baselines import Evaluation, evaluate
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.packaged import yardstick
from florentine.baselines.bots.registry import BotLike, seat_bot
from florentine.envs import Game
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.ppo.algorithm import SeatPPO
from florentine.training.ppo.vec_env import SeatVecEnv
from florentine.training.ppo.workers import worker_settings
from florentine.training.runs.portable import install
from florentine.training.settings import Settings

TRAINING_STREAM, CURVE_STREAM, FINAL_STREAM, PAST_STREAM = range(4)


class Job(NamedTuple):
    """All that a worker needs, since it may share no disk with worker 0."""

    game: Game
    settings: Settings
    rivals: Sequence[BotLike]
    code: dict[str, Any]  # from `portable.unimportable`
    steps: int  # taken before


def stream_seed(settings: Settings, *stream: int) -> int:
    return int(np.random.default_rng([settings.seed, *stream]).integers(2**31))


class Learner:
    def __init__(self, job: Job) -> None:
        self.game, self.settings = game, settings = job.game, job.settings
        self.rank, self.workers = (
            (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)
        )
        if self.rank:
            install(job.code)
        self.measured_game = game.with_players(sorted(settings.players)[len(settings.players) // 2])
        rng = np.random.default_rng([settings.seed, TRAINING_STREAM, job.steps, self.rank])
        self.env = SeatVecEnv(game, worker_settings(settings), rng)
        self.fixed_rivals = [seat_bot(bot, game, int(rng.integers(MAX_SEED))) for bot in job.rivals]
        with self.threads():
            self.model = SeatPPO(self.env, settings, int(rng.integers(2**31)))
        self.model.num_timesteps = job.steps

    def begin(self, parameters: dict[str, Any], past: Sequence[Bot]) -> None:
        """Take worker 0's weights and optimiser, and deal."""
        if self.rank:
            self.model.set_parameters(parameters)
        self.seat_rivals(past)
        self.env.reset()
        evaluate(self.measured_game, "random", yardstick(self.game), 1)  # it compiles before the clock starts

    def seat_rivals(self, past: Sequence[Bot]) -> None:
        self.env.rivals = [*self.fixed_rivals, *past]

    def iterate(self, progress: float) -> dict[str, float]:
        return self.model.iterate(progress)

    def evaluate(self, agent: Bot) -> Evaluation:
        """This worker's share of a checkpoint's games, so that none waits for another to play them all."""
        self.model.share_weights()  # machines that round differently would drift apart
        games = -(-self.settings.eval_games // self.workers)
        seed = stream_seed(self.settings, CURVE_STREAM, self.rank)
        return evaluate(self.measured_game, agent, yardstick(self.game), games, seed)

    @contextmanager
    def threads(self) -> Iterator[None]:
        """NumPy's own threads, which play the rivals, would spin on the cores that torch needs."""
        before = torch.get_num_threads()
        with threadpool_limits(1, "blas"):
            torch.set_num_threads(self.settings.threads)
            try:
                yield
            finally:
                torch.set_num_threads(before)
