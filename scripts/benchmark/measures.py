"""The measures of the engine and the envs. Each takes a game's name and a plan."""

import os
import subprocess
import sys
import tempfile
import tracemalloc

from florentine import envs
from florentine.envs.aec import GameEnv
from florentine.scripts.benchmark import peers
from florentine.scripts.benchmark.loops import BATCH, aec_loop, batch_loop, opening_loop, state_loop
from florentine.scripts.benchmark.timing import PLAYERS, Figure, Line, Plan, compare, rates

SIZES = (1, BATCH, 100_000)

STOPWATCH = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
FIRST_STEPS = {
    "batch_seconds": "from florentine import envs; batch = envs.Batch(envs.load({game!r}), seed={seed}); "
    "batch.reset(); batch.step(batch.random_actions())",
    "env_seconds": "from florentine.envs import {game}_v0; env = {game}_v0.env(); env.reset(seed={seed}); "
    "env.step(env.last()[0]['action_mask'].argmax())",
}


def batch(name: str, plan: Plan) -> Line:
    return compare(batch_loop(envs.load(name, PLAYERS), plan.seed), lambda: peers.pgx_forms(plan.seed), plan)


def aec(name: str, plan: Plan) -> Line:
    env = GameEnv(name, PLAYERS, illegal="forfeit")
    return compare(aec_loop(env, plan.seed), lambda: peers.pettingzoo_forms(plan.seed), plan)


def state(name: str, plan: Plan) -> Line:
    return compare(state_loop(envs.load(name, PLAYERS), plan.seed), lambda: peers.open_spiel_forms(plan.seed), plan)


def threads(name: str, plan: Plan) -> Line:
    game = envs.load(name, PLAYERS)
    return compare(batch_loop(game, plan.seed, threads=2), lambda: {"one thread": batch_loop(game, plan.seed)}, plan)


def playouts(name: str, plan: Plan) -> Line:
    games, lengths = envs.Batch(envs.load(name, PLAYERS), BATCH, plan.seed, copy=False), []

    def play() -> int:
        games.reset()
        lengths.append(float(games.play_out().decisions.mean()))
        return BATCH

    measured, length = rates({"games": play}, plan)["games"], sum(lengths) / len(lengths)
    return Line(
        {
            "games_a_second": Figure.of(measured),
            "steps_a_game": Figure.of([length]),
            "steps_a_second": Figure.of(rate * length for rate in measured),
        }
    )


def sizes(name: str, plan: Plan) -> Line:
    game, loops, memory = envs.load(name, PLAYERS), {}, {}
    opening_loop(envs.Batch(game, 1))()  # so that loading the kernels is not counted as memory
    for size in SIZES:
        tracemalloc.start()
        games = envs.Batch(game, size, plan.seed, copy=False)
        games.reset()
        games.step(games.random_actions())
        memory[f"kB_a_game_at_{size}"] = Figure.of([tracemalloc.get_traced_memory()[1] / size / 1000])
        tracemalloc.stop()
        loops[f"ns_a_step_at_{size}"] = opening_loop(games)
    costs = {label: Figure.of(1e9 / rate for rate in measured) for label, measured in rates(loops, plan).items()}
    return Line(costs | memory)


def start(name: str, plan: Plan) -> Line:
    figures = {}
    for label, code in FIRST_STEPS.items():
        _first_step(code, name, plan)  # fills the cache
        figures[label] = Figure.of(_first_step(code, name, plan) for _ in range(plan.repeats))
    return Line(figures)


def cold(name: str, plan: Plan) -> Line:
    figures = {}
    for label, code in FIRST_STEPS.items():
        with tempfile.TemporaryDirectory() as empty:
            figures[label] = Figure.of([_first_step(code, name, plan, NUMBA_CACHE_DIR=empty)])
    return Line(figures)


def _first_step(code: str, name: str, plan: Plan, **variables: str) -> float:
    """The seconds that the code takes in a new interpreter."""
    command = [sys.executable, "-c", STOPWATCH.format(code.format(game=name, seed=plan.seed))]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise envs.FlorentineError(f"a new interpreter could not start {name}: {done.stderr.strip()[-500:]}")
    return float(done.stdout.split()[-1])
