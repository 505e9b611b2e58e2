"""The measures of the engine and the envs. Each takes a game's name and a plan."""

import os
import subprocess
import sys
import tempfile
import tracemalloc

from florentine import envs
from florentine.envs.aec import GameEnv
from florentine.envs.core.rules import usual_players
from florentine.envs.games import find_rules
from florentine.scripts.benchmark import loops, peers
from florentine.scripts.benchmark.loops import BATCH, batch_loop, opening_loop, settled_batch
from florentine.scripts.benchmark.timing import Figure, Line, Plan, compare, rates

SIZES = (1, BATCH, 100_000)
SMALL_BATCH, LARGE_BATCH = 256, 8192

STOPWATCH = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
FIRST_STEPS = {
    "batch_seconds": "from florentine import envs; batch = envs.Batch(envs.load({game!r}, {players}), seed={seed}); "
    "batch.reset(); batch.step(batch.random_actions())",
    "env_seconds": "from florentine.envs.aec import GameEnv; env = GameEnv({game!r}, {players}); "
    "env.reset(seed={seed}); env.step(env.last()[0]['action_mask'].argmax())",
}
FIRST_EVALUATE = (
    "from florentine import envs; from florentine.baselines.bots.packaged import versions_of; "
    "from florentine.scripts.main import main; "
    "bot = 'heuristic' if versions_of('heuristic', envs.load({game!r}, {players})) else 'random'; "
    "assert main(['evaluate', {game!r}, bot, '--players', '{players}', '--seed', '{seed}']) == 0"
)


def _load(name: str) -> envs.Game:
    return envs.load(name, usual_players(find_rules(name)))


def batch(name: str, plan: Plan) -> Line:
    return compare(batch_loop(settled_batch(_load(name), plan.seed)), lambda: peers.pgx_forms(plan.seed), plan)


def raw(name: str, plan: Plan) -> Line:
    game = _load(name)
    if game.rules.raw is None:
        return Line({}, ["Skipped: the game has no raw encoder."])

    def at(size: int) -> dict[str, Figure]:
        ours, peer = (batch_loop(settled_batch(each, plan.seed, size)) for each in (game.with_encoder("raw"), game))
        return compare(ours, lambda: {"features": peer}, plan).figures

    return Line(at(BATCH) | {f"ratio_at_{SMALL_BATCH}": at(SMALL_BATCH)["ratio"]})


def fork(name: str, plan: Plan) -> Line:
    games = settled_batch(_load(name), plan.seed)
    return compare(loops.fork_loop(games, plan.seed), lambda: {"a plain step": batch_loop(games)}, plan)


def aec(name: str, plan: Plan) -> Line:
    env = GameEnv(name, _load(name).players, illegal="forfeit")
    return compare(loops.aec_loop(env, plan.seed), lambda: peers.pettingzoo_forms(plan.seed), plan)


def state(name: str, plan: Plan) -> Line:
    in_place, anew = (loop(_load(name), plan.seed) for loop in (loops.in_place_loop, loops.new_arrays_loop))
    return compare(in_place, lambda: peers.open_spiel_forms(plan.seed), plan, with_new_arrays=anew)


def clone(name: str, plan: Plan) -> Line:
    ours = loops.clone_loop(loops.midway_state(_load(name), plan.seed))
    line = compare(ours, lambda: peers.open_spiel_clones(plan.seed), plan)
    return Line({label.replace("steps", "clones"): figure for label, figure in line.figures.items()}, line.notes)


def threads(name: str, plan: Plan) -> Line:
    two = settled_batch(_load(name), plan.seed, LARGE_BATCH, threads=2)
    one = two.take(range(LARGE_BATCH))
    one.threads = 1
    return compare(batch_loop(two), lambda: {"one thread": batch_loop(one)}, plan)


def playouts(name: str, plan: Plan) -> Line:
    games, lengths = envs.Batch(_load(name), BATCH, plan.seed, copy=False), []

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
    game, openings, memory = _load(name), {}, {}
    opening_loop(envs.Batch(game, 1, seed=0))()  # so that loading the kernels is not counted as memory
    for size in SIZES:
        tracemalloc.start()
        games = envs.Batch(game, size, plan.seed, copy=False)
        games.reset()
        games.step(games.random_actions())
        memory[f"kB_a_game_at_{size}"] = Figure.of([tracemalloc.get_traced_memory()[1] / size / 1000])
        tracemalloc.stop()
        openings[f"ns_a_step_at_{size}"] = opening_loop(games)
    costs = {label: Figure.of(1e9 / rate for rate in measured) for label, measured in rates(openings, plan).items()}
    return Line(costs | memory)


def start(name: str, plan: Plan) -> Line:
    figures = {}
    for label, code in FIRST_STEPS.items():
        _first_step(code, name, plan)  # fills the cache
        figures[label] = Figure.of(_first_step(code, name, plan) for _ in range(plan.repeats))
    return Line(figures)


def cold(name: str, plan: Plan) -> Line:
    figures = {}
    for label, code in (FIRST_STEPS | {"evaluate_seconds": FIRST_EVALUATE}).items():
        with tempfile.TemporaryDirectory() as empty:
            figures[label] = Figure.of([_first_step(code, name, plan, NUMBA_CACHE_DIR=empty)])
    return Line(figures)


def _first_step(code: str, name: str, plan: Plan, **variables: str) -> float:
    """The seconds that the code takes in a new interpreter."""
    code = code.format(game=name, players=_load(name).players, seed=plan.seed)
    command = [sys.executable, "-c", STOPWATCH.format(code)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise envs.FlorentineError(f"a new interpreter could not start {name}: {done.stderr.strip()[-500:]}")
    return float(done.stdout.split()[-1])
