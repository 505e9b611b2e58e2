"""`florentine tournament`: rate several bots against each other."""

from argparse import ArgumentParser, Namespace

import loky

from florentine.baselines import tournament
from florentine.baselines.arena.reports import plot_kind, write_csv, write_plot
from florentine.envs.core.extras import import_extra
from florentine.envs.core.files import check_target
from florentine.scripts.arguments import BOT_HELP, add_game, add_json, add_seed, add_workers, load_game, report


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("bots", nargs="+", metavar="bot", help=f"two or more: {BOT_HELP}")
    doc = "in each cell of the table, and for each bot at mixed tables (default: 100)"
    parser.add_argument("--games", type=int, default=100, help=doc)
    parser.add_argument("--csv", metavar="FILE", help="also write the figures here")
    parser.add_argument("--plot", metavar="FILE", help="also draw them, as .png, .svg or .pdf")
    add_workers(parser, min(loky.cpu_count(), 16))
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    game = load_game(arguments)
    _check_outputs(arguments)
    result = tournament(game, arguments.bots, arguments.games, arguments.seed, workers=arguments.workers, progress=True)
    report(result, arguments)
    if arguments.csv is not None:
        write_csv(result, arguments.csv)
    if arguments.plot is not None:
        write_plot(result, arguments.plot)


def _check_outputs(arguments: Namespace) -> None:
    """A slip here should not wait until the games are over."""
    for path in (arguments.csv, arguments.plot):
        if path is not None:
            check_target(path)
    if arguments.plot is not None:
        plot_kind(arguments.plot)
        import_extra("matplotlib", "tournament")
