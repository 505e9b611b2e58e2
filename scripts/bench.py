"""`florentine bench`: measure speed beside Pgx, OpenSpiel, PettingZoo and stock MaskablePPO."""

from argparse import ArgumentParser, Namespace

from florentine.envs import GAMES
from florentine.envs.core.checks import check_name
from florentine.scripts.arguments import add_json, report
from florentine.scripts.benchmark import runner
from florentine.scripts.benchmark.timing import Plan

TRAINING = runner.Measure(
    "Training on two cores, beside stock MaskablePPO",
    "florentine.scripts.benchmark.training:training",
    cores=2,
    extra="train",
)
MEASURES = {**runner.MEASURES, "training": TRAINING}
USUAL = [name for name in MEASURES if name != "cold"]


def add_arguments(parser: ArgumentParser) -> None:
    doc = f"from {', '.join(MEASURES)} (default: all but cold, which takes minutes)"
    parser.add_argument("--measures", nargs="+", default=USUAL, metavar="NAME", help=doc)
    parser.add_argument(
        "--games", nargs="+", default=GAMES, metavar="GAME", help=f"from {', '.join(GAMES)} (default: all)"
    )
    parser.add_argument("--repeats", type=int, default=Plan.repeats, help="timings of each (default: %(default)s)")
    parser.add_argument(
        "--seconds", type=float, default=Plan.seconds, help="least length of a timing (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=Plan.seed, help="of the deals and the moves (default: %(default)s)")
    add_json(parser)


def run(arguments: Namespace) -> None:
    names = [check_name("measure", name, MEASURES) for name in arguments.measures]
    plan = Plan(arguments.seed, arguments.repeats, arguments.seconds)
    result = runner.run_benchmark({name: MEASURES[name] for name in names}, arguments.games, plan, progress=True)
    report(result, arguments)
