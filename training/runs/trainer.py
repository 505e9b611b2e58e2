"""The training loop. Every worker runs it, and worker 0 also has a `Recorder`, which writes the run's folder."""

import pickle
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from florentine.baselines import BotError
from florentine.baselines.arena.measures.intervals import share_interval
from florentine.baselines.bots.base import Bot, BotLike
from florentine.envs.util.portable import install
from florentine.training.ppo import workers
from florentine.training.ppo.collector import Collector
from florentine.training.ppo.devices import flushed_denormals, plain_memory_errors
from florentine.training.ppo.divergence import DivergedError, check_algorithm
from florentine.training.ppo.quirks import QuirkyBot
from florentine.training.ppo.rivals import Rivals
from florentine.training.runs.building import make_algorithm
from florentine.training.runs.checkpoints import Saved
from florentine.training.runs.folder import RunFolder
from florentine.training.runs.job import CURVE_STREAM, PAST_STREAM, TRAINING_STREAM, BotFile, Job
from florentine.training.runs.logs import Row
from florentine.training.runs.measuring import HEURISTIC, measure, measured_game
from florentine.training.runs.processes import pack_job
from florentine.training.runs.recorder import Recorder
from florentine.training.runs.signals import caught_signals
from florentine.training.settings import Settings

FIRST_UPDATE_SECONDS = 1.0  # the most that the first update takes from the run's minutes, since it compiles
# An update that takes over a minute, and ten times as long as the last, was on a machine that slept.
LONG_SECONDS, LONG_FACTOR = 60, 10


class Ending(NamedTuple):
    steps: int
    minutes: float
    signal: int | None  # that stopped the run


def lead(job: Job, folder: RunFolder, saved: Saved, claim: Callable[[], None], report: Callable[[Row], bool]) -> Ending:
    """Train as worker 0. It calls `claim` before it writes, and `report` after each update, which may stop the run."""
    if workers.count() > 1:
        workers.share_bytes(pack_job(job))
    with _torch_for(job.settings):
        collector = _begin(job)
        recorder = Recorder(job, collector.algorithm, folder, saved)  # it refuses a network that cannot be saved
        claim()
        with caught_signals() as signals, recorder:
            return _train(job, collector, signals, recorder, report)


def follow() -> None:
    """Train as any other worker."""
    job = pickle.loads(workers.share_bytes())
    install(job.code)
    with _torch_for(job.settings):
        collector = _begin(job)
        with caught_signals() as signals:
            _train(job, collector, signals, None, lambda row: True)


def _train(
    job: Job, collector: Collector, signals: list[int], recorder: Recorder | None, report: Callable[[Row], bool]
) -> Ending:
    settings, steps, minutes = job.settings, job.steps, job.minutes
    past_rng = np.random.default_rng([settings.seed, PAST_STREAM, steps])
    algorithm, rivals = collector.algorithm, collector.rivals
    rivals.past = _past_rivals(job, recorder, past_rng)

    beside = _measure_heuristic(job) if settings.eval_games else {}  # it compiles before the clock starts
    if settings.eval_games and job.start and job.state is None:
        row = {"steps": 0, "minutes": 0.0, "clock": time.time()} | _measure(job, job.start) | beside
        if recorder:
            recorder.add(row)

    timer = time.process_time if settings.clock == "cpu" else time.perf_counter
    clock, longest = timer(), FIRST_UPDATE_SECONDS
    stop, goes_on = _agree(signals, True)
    while goes_on and (progress := settings.progress(steps, minutes)) < 1:
        algorithm.progress, algorithm.steps_taken = progress, steps
        decisions, began = decisions_in_update(settings, steps), timer()
        metrics = learn(collector, decisions)

        now = timer()
        seconds = workers.gather(min(now - clock, longest))[0]  # all go by the clock of worker 0
        clock, longest = now, max(LONG_SECONDS, LONG_FACTOR * seconds)
        steps, minutes = steps + decisions, minutes + seconds / 60
        row = {"steps": steps, "minutes": minutes, "steps_per_second": decisions / (now - began), "clock": time.time()}
        row |= metrics

        is_due = _is_checkpoint_due(settings, steps - decisions, steps, progress, settings.progress(steps, minutes))
        try:
            file = recorder.bot_file() if recorder and is_due else None
            if is_due and settings.eval_games:
                row |= _measure(job, _shared(file)) | beside
        finally:  # the update is kept even if measuring it fails
            if recorder:
                recorder.add(row)
        if recorder and file:
            recorder.save(file)
        if is_due:
            rivals.past = _past_rivals(job, recorder, past_rng)
        stop, goes_on = _agree(signals, report(row))
    return Ending(steps, minutes, stop)


def learn(collector: Collector, decisions: int) -> Row:
    """One rollout of so many decisions over all the workers, and one update. Returns the metrics."""
    algorithm, settings = collector.algorithm, collector.algorithm.settings
    games = workers.shares(settings.envs)
    rollout = collector.collect(-(-decisions * games[workers.rank()] // sum(games)))
    with collector.stopwatch("update"), flushed_denormals():
        minibatches = max(min(decisions // settings.minibatch, decisions // len(games) // 2), 1)
        learnt = algorithm.update(rollout, minibatches)
        check_algorithm(algorithm)
    own = {f"train/{name}": value for name, value in learnt.items()} | collector.stopwatch.read()
    return _means({name: [value, 1] for name, value in own.items()} | collector.take_results())


def decisions_in_update(settings: Settings, steps: int = 0) -> int:
    """The last update of a run takes only the steps that are left."""
    whole = sum(workers.shares(settings.envs)) * settings.rollout
    return min(whole, settings.steps - steps) if settings.steps else whole


def lone_collector(settings: Settings) -> Collector:
    """One that is ready to `learn`, with no run round it."""
    settings = settings.resolved()
    return _begin(Job(settings.load_game(), settings, settings.against))


def _begin(job: Job) -> Collector:
    """This worker's algorithm, rivals and games. Nothing is written yet."""
    rng = np.random.default_rng([job.settings.seed, TRAINING_STREAM, job.steps, workers.rank()])
    torch.manual_seed(int(rng.integers(2**31)))
    return Collector(make_algorithm(job), Rivals(job.game, job.settings, job.rivals, rng), rng, job.starts)


def _means(sums: dict[str, list[float]]) -> Row:
    """From each metric's sum and count in this worker, its mean over them all."""
    totals: dict[str, Any] = defaultdict(lambda: np.zeros(2))
    for each in workers.gather(sums):
        for name, pair in each.items():
            totals[name] += pair
    means = {name: float(total / count) for name, (total, count) in totals.items() if count}
    return means | ({"rollout/games": float(totals["rollout/score"][1])} if "rollout/score" in means else {})


def _is_checkpoint_due(
    settings: Settings, steps_before: int, steps: int, progress_before: float, progress: float
) -> bool:
    every, count = settings.checkpoint_every, settings.checkpoints
    is_next_part = int(progress * count) > int(progress_before * count)
    return steps // every > steps_before // every or is_next_part or progress == 1


def _measure(job: Job, file: BotFile) -> Row:
    """A point of the curve."""
    agent = file.load(measured_game(job))
    try:
        by_deal, score = _play_curve(job, agent)
    except BotError as error:
        if error.bot != agent.name:
            raise
        raise DivergedError(f"the network cannot play ({error.cause})") from error
    low, high = share_interval(by_deal)
    return {"eval/win_share": float(by_deal.mean()), "eval/low": low, "eval/high": high, "eval/score": score}


def _measure_heuristic(job: Job) -> Row:
    if not job.has_field:
        measure(job, "random-v0", 1, CURVE_STREAM)
        return {}
    return {"eval/heuristic_win_share": float(_play_curve(job, HEURISTIC)[0].mean())}


def _play_curve(job: Job, agent: BotLike) -> tuple[np.ndarray[Any, Any], float]:
    """The win share on each deal, and the mean score. Each worker plays its share, so that none waits for another."""
    own = measure(job, agent, -(-job.settings.eval_games // workers.count()), CURVE_STREAM, workers.rank())
    by_deals, scores = zip(*workers.gather([own.by_deal, own.mean_score]), strict=True)
    return np.concatenate(by_deals), float(np.mean(scores))


def _past_rivals(job: Job, recorder: Recorder | None, rng: np.random.Generator) -> list[Bot]:
    files = recorder.past_files(rng) if recorder else []
    count = workers.gather(len(files))[0]
    past = [_shared(files[index] if files else None).load(job.game) for index in range(count)]
    return [QuirkyBot(bot, job.settings.quirks) if job.settings.quirks else bot for bot in past]


def _shared(file: BotFile | None) -> BotFile:
    """The file that worker 0 has."""
    return BotFile(workers.gather(file and file.name)[0], workers.share_bytes(file.contents if file else b""))


def _agree(signals: Sequence[int], callbacks_agree: bool) -> tuple[int | None, bool]:
    """A signal that any worker has caught, and whether the run goes on."""
    caught, answers = zip(*workers.gather([list(signals), callbacks_agree]), strict=True)
    stop = next((number for numbers in caught for number in numbers), None)
    return stop, stop is None and all(answers)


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
