"""The arguments and the output that subcommands share."""

import dataclasses
import json
from argparse import ArgumentParser, Namespace
from typing import Any

from florentine import envs

BOT_HELP = "a packaged bot, the path of a training run or its weights, or module:attribute"


def add_game(parser: ArgumentParser, players: bool = True) -> None:
    parser.add_argument("game", help=f"{', '.join(envs.GAMES)} or another installed game; NAME-v1 is its version 1")
    if players:
        parser.add_argument("--players", type=int, default=4, help="seats at the table (default: 4)")
    add_rules(parser)


def add_rules(parser: ArgumentParser) -> None:
    parser.add_argument("--options", nargs="+", default=[], metavar="NAME", help="rule options to turn on")
    parser.add_argument("--components", metavar="FILE", help="a corrected components.toml")


def load_game(arguments: Namespace, players: int | None = None) -> envs.Game:
    rules = envs.games.find_rules(arguments.game)
    players = arguments.players if players is None else players
    return envs.Game(rules, players, dict.fromkeys(arguments.options, True), arguments.components)


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")


def add_workers(parser: ArgumentParser, default: int) -> None:
    doc = f"processes that play; the result does not depend on it (default: {default})"
    parser.add_argument("--workers", type=int, default=default, help=doc)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def report(result: Any, arguments: Namespace) -> None:
    """Print a result, which is a dataclass."""
    print(json.dumps(dataclasses.asdict(result)) if arguments.json else result)
