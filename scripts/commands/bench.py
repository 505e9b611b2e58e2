"""`florentine bench`: measure speed beside Pgx, OpenSpiel, PettingZoo and stock MaskablePPO."""

from argparse import ArgumentParser, Namespace

from florentine.envs import GAMES, game_names
from florentine.envs.util.checks import check_name
from florentine.scripts.benchmark import runner
from florentine.scripts.benchmark.timing import Plan
from florentine.scripts.commands.arguments import add_json, report

TRAINING = {
    "training": "Training by one worker, beside stock MaskablePPO on two cores",
    "workers": "Two workers, beside one; and the pace that they keep beside a busy process",
    "learning": "The win share after three minutes of training, beside stock MaskablePPO",
}
MEASURES = runner.MEASURES | {
    name: runner.Measure(title, f"florentine.scripts.benchmark.training:{name}", cores=2, extra="train")
    for name, title in TRAINING.items()
}
SLOW = ("sizes", "cold", "learning")
USUAL = [name for name in MEASURES if name not in SLOW]


def add_arguments(parser: ArgumentParser) -> None:
    doc = f"from {', '.join(MEASURES)} (default: all but {', '.join(SLOW)}, which are slow)"
    parser.add_argument("--measures", nargs="+", default=USUAL, metavar="NAME", help=doc)
    parser.add_argument(
        "--games",
        nargs="+",
        default=GAMES,
        metavar="GAME",
        help=f"from {', '.join(game_names())} (default: the packaged ones)",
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
