"""The speed of training, beside stock `MaskablePPO` on the Gymnasium env."""

import numpy as np
from threadpoolctl import threadpool_limits

from florentine import envs
from florentine.scripts.benchmark.machine import peak_memory
from florentine.scripts.benchmark.timing import PLAYERS, Figure, Line, Plan, compare
from florentine.training.ppo.algorithm import SeatPPO
from florentine.training.ppo.stock import THREADS, stock_forms
from florentine.training.ppo.vec_env import SeatVecEnv
from florentine.training.settings import Settings

PARTS = ("engine", "acting", "advantages", "update")
WARM_UP = 2  # iterations


def training(name: str, plan: Plan) -> Line:
    settings, seed = Settings.for_game(name, players=PLAYERS), plan.seed % 2**31
    tables = SeatVecEnv(envs.load(name, PLAYERS), settings, np.random.default_rng(seed))
    model, spent = SeatPPO(tables, settings, seed), []
    tables.reset()

    def iterate() -> int:
        with threadpool_limits(THREADS):
            metrics = model.iterate(0)
        spent.append([metrics[f"seconds/{part}"] for part in PARTS])
        return model.rollout.decisions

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
    precision = str(model.policy.precision).removeprefix("torch.")
    return Line(
        line.figures | figures, [*line.notes, f"Our matrix products were in {precision}, and the peer's in float32."]
    )
