"""Running measures, each game in a new process, so that no measure inherits another's pinning, threads or memory."""

import dataclasses
import pkgutil
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass

from loky import cpu_count
from tqdm import tqdm

from florentine.envs.games import find_rules
from florentine.envs.util.child_processes import worker_pool
from florentine.envs.util.extras import MissingExtraError, needs_extra
from florentine.scripts.benchmark import machine
from florentine.scripts.benchmark.results import Benchmark, Table
from florentine.scripts.benchmark.timing import Line, Plan


@dataclass(frozen=True)
class Measure:
    title: str
    function: str  # module:name, which takes a game's name and a plan; only the new process imports it
    cores: int = 1
    extra: str = "bench"  # brings what the function imports


_HERE = "florentine.scripts.benchmark.measures"
MEASURES = {
    "batch": Measure("A batch of 1,024, beside Pgx's connect_four", f"{_HERE}:batch"),
    "raw": Measure("A batch of 1,024 with the raw encoder, beside itself with features", f"{_HERE}:raw"),
    "fork": Measure("Forking, resampling and stepping 1,024 games, beside a plain step", f"{_HERE}:fork"),
    "aec": Measure("The PettingZoo env, beside PettingZoo's connect_four_v3", f"{_HERE}:aec"),
    "state": Measure("A state stepped from Python and observed in place, beside OpenSpiel's hearts", f"{_HERE}:state"),
    "clone": Measure("Cloning a state, beside OpenSpiel's hearts", f"{_HERE}:clone"),
    "threads": Measure("A batch of 8,192 on two threads, beside itself on one", f"{_HERE}:threads", cores=2),
    "playouts": Measure("Random playouts, without observations", f"{_HERE}:playouts"),
    "sizes": Measure("Time and memory by the size of the batch", f"{_HERE}:sizes"),
    "start": Measure("From import to the first step, with a warm cache", f"{_HERE}:start"),
    "cold": Measure("From an empty cache to the first step, and to the end of `evaluate`", f"{_HERE}:cold"),
}


def run_benchmark(
    measures: Mapping[str, Measure], games: Sequence[str], plan: Plan, progress: bool = False
) -> Benchmark:
    games = list(dict.fromkeys(rules.full_name if rules.version else rules.name for rules in map(find_rules, games)))
    tables = {name: Table(measure.title, {}) for name, measure in measures.items()}
    jobs = [(name, game) for name in measures for game in games]
    with tqdm(jobs, disable=None if progress else True, leave=False) as bar:
        for name, game in bar:
            bar.set_description(f"{name}, {game}")
            tables[name].games[game] = _run_apart(measures[name], game, plan)
    return Benchmark(machine.processor(), machine.versions(), **dataclasses.asdict(plan), measures=tables)


def _run_apart(measure: Measure, game: str, plan: Plan) -> Line:
    if cpu_count() < measure.cores:
        return Line({}, [f"Skipped: this needs {measure.cores} cores."])
    variables = {"OMP_NUM_THREADS": str(measure.cores), "OPENBLAS_NUM_THREADS": "1", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    with worker_pool(1, variables) as pool:
        try:
            return pool.submit(_run_here, measure, game, plan).result()
        except BrokenExecutor:
            return Line({}, ["The process died, perhaps for lack of memory."])


def _run_here(measure: Measure, game: str, plan: Plan) -> Line:
    notes = [] if machine.pin(measure.cores) else ["This system cannot pin a process, so a peer may use more cores."]
    try:
        with needs_extra(measure.extra):
            function = pkgutil.resolve_name(measure.function)
    except MissingExtraError as error:
        return Line({}, [f"Skipped: {error}."])
    line = function(game, plan)
    return Line(line.figures, line.notes + notes)
