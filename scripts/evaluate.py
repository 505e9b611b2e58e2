"""`florentine evaluate`: measure one bot against copies of another."""

from argparse import ArgumentParser, Namespace

from florentine.baselines import evaluate
from florentine.baselines.bots.registry import HEURISTIC
from florentine.scripts.arguments import (
    BOT_HELP,
    add_game,
    add_json,
    add_play_options,
    add_seed,
    load_game,
    play_options,
    report,
    reserved_output,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("agent", help=BOT_HELP)
    parser.add_argument("--against", default=HEURISTIC, metavar="BOT", help="the rivals (default: heuristic)")
    parser.add_argument("--games", type=int, default=2000, help="rounded up to whole deals (default: 2000)")
    add_play_options(parser, 1)
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    with reserved_output():
        game, bots = load_game(arguments), (arguments.agent, arguments.against)
        result = evaluate(game, *bots, arguments.games, arguments.seed, **play_options(arguments))
    report(result, arguments)
