"""The speed of training, and what it learns in three minutes, beside stock `MaskablePPO` on the Gymnasium env."""

import tempfile
import time

import numpy as np

from florentine import baselines
from florentine.envs.util.child_processes import worker_pool
from florentine.scripts.benchmark.machine import peak_memory
from florentine.scripts.benchmark.timing import PLAYERS, Figure, Line, Plan, compare
from florentine.training import Settings, train
from florentine.training.ppo.stopwatch import PARTS
from florentine.training.runs.trainer import decisions_in_update, learn, lone_collector
from florentine.training.sb3.stock import one_thread, stock_forms, stock_policy

WARM_UP = 2  # iterations
MINUTES = 3.0
PACE_SECONDS = 5  # for each second of the plan's timings


def training(name: str, plan: Plan) -> Line:
    """One worker on one thread, beside the peer at its best on both cores."""
    settings, seed = (
        Settings.for_game(name, players=PLAYERS, workers=1, seed=plan.seed % 2**31).resolved(),
        plan.seed % 2**31,
    )
    collector, decisions, spent = lone_collector(settings), decisions_in_update(settings), []

    def iterate() -> int:
        one_thread()
        metrics = learn(collector, decisions)
        spent.append([metrics[f"seconds/{part}"] for part in PARTS])
        return decisions

    for _ in range(WARM_UP):
        iterate()
    peak = peak_memory()  # before the peer adds its own
    line = compare(iterate, lambda: stock_forms(settings, seed), plan)
    seconds = np.sum(spent[WARM_UP:], axis=0)
    figures = {
        f"{part}_percent": Figure.of([float(100 * each / seconds.sum())])
        for part, each in zip(PARTS, seconds, strict=True)
    }
    if peak is not None:
        figures["peak_MB"] = Figure.of([peak / 1e6])
    return Line(line.figures | figures, line.notes)


def workers(name: str, plan: Plan) -> Line:
    """The pace of two workers, beside that of one, and beside their own when another process wants a core."""
    one, two = (_pace(name, plan, count) for count in (1, 2))
    with worker_pool(1, {}) as pool:
        pool.submit(_keep_busy)
        shared = _pace(name, plan, 2)
    figures = {
        "steps_a_second": two,
        "peer_steps_a_second": one,
        "ratio": two / one,
        "kept_percent": 100 * shared / two,
    }
    return Line({figure: Figure.of([value]) for figure, value in figures.items()})


def learning(name: str, plan: Plan) -> Line:
    """A training seed for each repeat. The peer trains once, and meets the deals of our last run."""
    runs = []
    for seed in range(plan.seed % 2**30, plan.seed % 2**30 + plan.repeats):
        settings = Settings.for_game(
            name, players=PLAYERS, minutes=MINUTES, seed=seed, eval_opponent="heuristic-v0"
        ).resolved()
        with tempfile.TemporaryDirectory() as folder:
            runs.append(train(settings, folder))
        if not runs[-1].finished:  # a signal stopped it
            raise KeyboardInterrupt
    evaluations = [run.evaluation for run in runs if run.evaluation]
    ours, shares = evaluations[-1], [100 * each.win_share for each in evaluations]
    peer = baselines.PolicyBot(stock_policy(settings, ours.opponent, seed))
    theirs = baselines.evaluate(settings.load_game(), peer, ours.opponent, ours.games, ours.seed)
    figures: dict[str, list[float]] = {
        "win_percent": shares,
        "mean_win_percent": [float(np.mean(shares))],
        "steps": [float(run.steps) for run in runs],
        "peer_win_percent": [100 * theirs.win_share],
    }
    return Line({figure: Figure.of(values) for figure, values in figures.items()})


def _pace(name: str, plan: Plan, count: int) -> float:
    """Steps a second in a real run, once it has warmed up."""
    marks: list[tuple[float, float]] = []

    def mark(metrics: dict[str, float]) -> bool:
        marks.append((time.perf_counter(), metrics["steps"]))
        seconds = marks[-1][0] - marks[WARM_UP][0] if len(marks) > WARM_UP else 0
        return seconds < PACE_SECONDS * plan.seconds * plan.repeats

    settings = Settings.for_game(name, players=PLAYERS, minutes=600, workers=count, seed=plan.seed, eval_games=0)
    with tempfile.TemporaryDirectory() as folder:
        train(settings, folder, callbacks=[mark])
    seconds, steps = np.subtract(marks[-1], marks[WARM_UP])
    return float(steps / seconds)


def _keep_busy() -> None:
    while True:
        sum(range(10**5))
