"""`florentine evaluate`: measure one bot against others.

Name the agent before `--against`. A position of `--starts` is where a record's moves end, and it must have the game's
players, options and components. What a bot prints goes to standard error, so it cannot spoil `--json`.
"""

from argparse import ArgumentParser, Namespace

from florentine.baselines import evaluate
from florentine.scripts.commands.arguments import (
    BOT_HELP,
    add_game,
    add_json,
    add_play_options,
    add_rivals,
    add_seed,
    load_game,
    play_options,
    report,
    reserved_output,
    rival_options,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("agent", help=BOT_HELP)
    add_rivals(parser)
    add_play_options(parser, 1)
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    with reserved_output():
        game = load_game(arguments)
        result = evaluate(game, arguments.agent, **rival_options(arguments, game), **play_options(arguments))
    report(result, arguments)
