"""The training loop. Every worker runs it, and worker 0 also has a `Recorder`, which writes the run's folder."""

import io
import pickle
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from florentine.baselines import Evaluation, evaluate
from florentine.baselines.arena.measures.intervals import share_interval
from florentine.baselines.bots.registry import BotLike, seat_bot
from florentine.baselines.networks.network import NetworkBot, load_network_bot
from florentine.envs import FlorentineError, Game, State
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.networks.building import network_for
from florentine.training.networks.outputs import memory_size
from florentine.training.ppo import workers
from florentine.training.ppo.devices import plain_memory_errors
from florentine.training.ppo.learner import Learner
from florentine.training.ppo.quirks import QuirkyBot
from florentine.training.runs.checkpoints import restore, state_of
from florentine.training.runs.logs import Row
from florentine.training.runs.portable import install, pack
from florentine.training.runs.recorder import BotFile, Recorder
from florentine.training.runs.signals import caught_signals
from florentine.training.settings import Settings

TRAINING_STREAM, CURVE_STREAM, FINAL_STREAM, PAST_STREAM = range(4)
FIRST_UPDATE_SECONDS = 1.0  # the most that the first update takes from the run's minutes, since it compiles
# An update that takes over a minute, and ten times as long as the last, was on a machine that slept.
LONG_SECONDS, LONG_FACTOR = 60, 10


class Job(NamedTuple):
    """All that a worker needs, since it may share no disk with worker 0."""

    game: Game
    settings: Settings
    rivals: Sequence[BotLike]
    opponent: BotLike
    starts: Sequence[State]
    code: dict[str, Any]  # from `portable.unimportable`
    steps: int  # taken before
    minutes: float


def lead(job: Job, recorder: Recorder) -> "Trainer":
    """Train as worker 0."""
    if workers.count() > 1:
        workers.share_bytes(pack(job))
    return _train(job, recorder)


def follow() -> None:
    """Train as any other worker."""
    job = pickle.loads(workers.share_bytes())
    install(job.code)
    _train(job, None)


def _train(job: Job, recorder: Recorder | None) -> "Trainer":
    with _torch_for(job.settings):
        trainer = Trainer(job, recorder)
        with caught_signals() as signals:
            if recorder is None:
                trainer.run(signals)
            else:
                with recorder.recording(trainer.progress):
                    trainer.run(signals)
    return trainer


class Trainer:
    """Making one loads the start or the last checkpoint, shares it among the workers, and writes nothing."""

    def __init__(self, job: Job, recorder: Recorder | None) -> None:
        self.job, self.settings, self.recorder = job, job.settings, recorder
        self.steps, self.minutes = job.steps, job.minutes
        self.signal: int | None = None  # that stopped the run
        self.measured_game = job.game.with_players(job.settings.measured_players)
        rng = np.random.default_rng([self.settings.seed, TRAINING_STREAM, job.steps, workers.rank()])
        self.past_rng = np.random.default_rng([self.settings.seed, PAST_STREAM, job.steps])
        self.fixed_rivals = [seat_bot(bot, job.game, int(rng.integers(MAX_SEED))) for bot in job.rivals]

        torch.manual_seed(int(rng.integers(2**31)))
        network = network_for(self.settings, job.game)
        if self.settings.quirks and memory_size(network):
            raise FlorentineError("quirks need a network without a memory")
        if recorder:
            recorder.load_network(network)
        workers.share_module(network)  # before `setup`, which may copy it
        self.learner = Learner(job.game, self.settings, network, rng, job.starts)
        if recorder:
            recorder.attach(self.learner.algorithm, self.learner.decisions)
        self._share_state()

    @property
    def progress(self) -> float:
        steps, minutes = self.settings.steps, self.settings.minutes
        return min(1.0, self.steps / steps if steps else self.minutes / (minutes or 1.0))

    def run(self, signals: list[int]) -> None:
        """Train to the end, or until a signal or a callback stops the run."""
        self._seat_rivals()
        self.learner.tables.reset()
        if self.settings.eval_games:
            self._evaluate("random", 1, 0)  # it compiles before the clock starts
        self._clock, self._longest = time.perf_counter(), FIRST_UPDATE_SECONDS
        goes_on = self._agree_to_go_on(signals, True)
        while goes_on and self.progress < 1:
            steps, progress = self.steps, self.progress
            row = self._update()
            if self.recorder:
                self.recorder.add(row)
            if self._is_checkpoint_due(steps, progress):
                self._checkpoint(row)
            goes_on = self._agree_to_go_on(signals, self.recorder is None or self.recorder.report(self.progress))

    def final_evaluation(self) -> Evaluation | None:
        """Worker 0 plays it alone, on other deals than those of the curve."""
        if not self.settings.final_games or self.recorder is None:
            return None
        with threadpool_limits(1, "blas"):
            return self._evaluate(self.recorder.folder.path, self.settings.final_games, FINAL_STREAM)

    def _update(self) -> Row:
        began = time.perf_counter()
        metrics = self.learner.iterate(self.progress, self.steps)
        now = time.perf_counter()
        seconds = workers.gather(min(now - self._clock, self._longest))[0]  # all go by the clock of worker 0
        self._clock, self._longest = now, max(LONG_SECONDS, LONG_FACTOR * seconds)
        self.steps, self.minutes = self.steps + self.learner.decisions, self.minutes + seconds / 60
        rate = self.learner.decisions / (now - began)
        return {"steps": self.steps, "minutes": self.minutes, "steps_per_second": rate, "clock": time.time(), **metrics}

    def _is_checkpoint_due(self, steps_before: int, progress_before: float) -> bool:
        every, count = self.settings.checkpoint_every, self.settings.checkpoints
        is_next_part = int(self.progress * count) > int(progress_before * count)
        return self.steps // every > steps_before // every or is_next_part or self.progress == 1

    def _checkpoint(self, row: Row) -> None:
        file = self.recorder.bot_file() if self.recorder else None
        if self.settings.eval_games:
            row |= self._measure(self._shared_bot(file))
        if self.recorder and file:
            self.recorder.save(file)
        if self.progress < 1:
            self._seat_rivals()

    def _measure(self, agent: NetworkBot) -> Row:
        """Each worker plays its share of the games, so that none waits for another to play them all."""
        own = self._evaluate(agent, -(-self.settings.eval_games // workers.count()), CURVE_STREAM, workers.rank())
        by_deals, scores = zip(*workers.gather([own.by_deal, own.mean_score]), strict=True)
        by_deal = np.concatenate(by_deals)
        low, high = share_interval(by_deal)
        share, score = float(by_deal.mean()), float(np.mean(scores))
        return {"eval/win_share": share, "eval/low": low, "eval/high": high, "eval/score": score}

    def _evaluate(self, agent: BotLike, games: int, *stream: int) -> Evaluation:
        seed = int(np.random.default_rng([self.settings.seed, *stream]).integers(2**31))
        return evaluate(self.measured_game, agent, self.job.opponent, games, seed)

    def _seat_rivals(self) -> None:
        """The fixed ones, and some of the run's own checkpoints."""
        files = self.recorder.past_files(self.past_rng) if self.recorder else []
        count = workers.gather(len(files))[0]
        past = [self._shared_bot(files[index] if files else None) for index in range(count)]
        quirks = self.settings.quirks
        self.learner.tables.rivals = [*self.fixed_rivals, *(QuirkyBot(bot, quirks) if quirks else bot for bot in past)]

    def _shared_bot(self, file: BotFile | None) -> NetworkBot:
        """Every worker plays the file that worker 0 has."""
        name = workers.gather(file and file.name)[0]
        with tempfile.TemporaryDirectory(prefix="florentine-") as folder:
            (path := Path(folder, name)).write_bytes(workers.share_bytes(file.contents if file else b""))
            return load_network_bot(path, self.measured_game, path.stem)

    def _share_state(self) -> None:
        """The algorithm's own modules and its optimiser become those of worker 0."""
        if workers.count() > 1:
            contents = workers.share_bytes(b"" if workers.rank() else state_of(self.learner.algorithm))
            if workers.rank():
                restore(self.learner.algorithm, torch.load(io.BytesIO(contents), "cpu", weights_only=True))

    def _agree_to_go_on(self, signals: list[int], callbacks_agree: bool) -> bool:
        caught, answers = zip(*workers.gather([signals, callbacks_agree]), strict=True)
        self.signal = next((number for numbers in caught for number in numbers), None)
        return self.signal is None and all(answers)


@contextmanager
def _torch_for(settings: Settings) -> Iterator[None]:
    """NumPy's own threads, which play the rivals, would spin on the cores that torch needs."""
    before = torch.get_num_threads()
    with threadpool_limits(1, "blas"), torch.random.fork_rng(devices=[]), plain_memory_errors():
        torch.set_num_threads(settings.threads)
        try:
            yield
        finally:
            torch.set_num_threads(before)
