"""`florentine tournament`: rate several bots against each other."""

from argparse import ArgumentParser, Namespace

from florentine.baselines import tournament
from florentine.baselines.arena.reports import write_csv, write_plot
from florentine.scripts.commands.arguments import (
    BOT_HELP,
    add_game,
    add_json,
    add_play_options,
    add_seed,
    check_outputs,
    load_game,
    play_options,
    report,
    reserved_output,
    usual_workers,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("bots", nargs="+", metavar="bot", help=f"two or more: {BOT_HELP}")
    doc = "in each cell of the table, and for each bot at mixed tables (default: 100)"
    parser.add_argument("--games", type=int, default=100, help=doc)
    doc = "play the mixed tables alone, which is far quicker with a slow bot"
    parser.add_argument("--ratings-only", action="store_true", help=doc)
    parser.add_argument("--csv", metavar="FILE", help="also write the figures here")
    parser.add_argument("--plot", metavar="FILE", help="also draw them, as .png, .svg or .pdf")
    add_play_options(parser, usual_workers())
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    with reserved_output():
        game = load_game(arguments)
        check_outputs(arguments, arguments.bots)
        options = play_options(arguments) | {"ratings_only": arguments.ratings_only}
        result = tournament(game, arguments.bots, arguments.games, arguments.seed, **options)
    report(result, arguments)
    if arguments.csv is not None:
        write_csv(result, arguments.csv)
    if arguments.plot is not None:
        write_plot(result, arguments.plot)
