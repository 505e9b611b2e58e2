"""The arguments and the output that subcommands share."""

import dataclasses
import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import IO, Any

import loky

from florentine import envs
from florentine.baselines.arena.play.kept_games import ABOUT
from florentine.baselines.arena.play.league import League
from florentine.baselines.arena.play.setups import USUAL_GAMES
from florentine.baselines.arena.play.starts import read_starts
from florentine.baselines.arena.reports.figures import plot_kind
from florentine.baselines.bots.packaged import default_bot
from florentine.baselines.bots.registry import bot_files
from florentine.envs.util.extras import import_extra
from florentine.envs.util.files import check_target

BOT_HELP = "a packaged bot, the path of a training run or its weights, or module:attribute"


def add_game(parser: ArgumentParser, players: bool = True) -> None:
    parser.add_argument("game", help=f"{', '.join(envs.game_names())}; NAME-v1 is a game's version 1")
    if players:
        parser.add_argument("--players", type=int, default=4, help="seats at the table (default: 4)")
    add_rules(parser, encoder=players)


def add_rules(parser: ArgumentParser, encoder: bool = True) -> None:
    parser.add_argument("--options", nargs="+", default=[], metavar="NAME", help="rule options to turn on")
    parser.add_argument("--components", metavar="FILE", help="a corrected components.toml")
    if encoder:
        add_encoder(parser)


def add_encoder(parser: ArgumentParser) -> None:
    doc = "features, raw or module:attribute; a network observes through its own (default: features)"
    parser.add_argument("--encoder", metavar="NAME", help=doc)
    parser.add_argument("--history", type=int, metavar="K", help="add the last K moves to it (default: 0)")


def load_game(arguments: Namespace, players: int | None = None) -> envs.Game:
    rules = envs.games.find_rules(arguments.game)
    players = arguments.players if players is None else players
    game = envs.Game(rules, players, dict.fromkeys(arguments.options, True), arguments.components)
    return apply_encoder(game, arguments)


def apply_encoder(game: envs.Game, arguments: Namespace) -> envs.Game:
    encoder, history = getattr(arguments, "encoder", None), getattr(arguments, "history", None)
    if encoder is None and history is None:
        return game
    return game.with_encoder(game.encoder if encoder is None else envs.games.find_encoder(encoder), history or 0)


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="decides the deals and all other chance (default: 0)")


def add_rivals(parser: ArgumentParser) -> None:
    """The flags that say whom the measured bots meet, and in which games."""
    rivals = parser.add_mutually_exclusive_group()
    doc = "the rivals; from several, each is drawn for each deal (default: heuristic)"
    rivals.add_argument("--against", nargs="+", action="extend", metavar="BOT", help=doc)
    doc = "a bot for each other seat, clockwise from the one that is measured; if repeated, one is drawn for each deal"
    rivals.add_argument("--lineup", nargs="+", action="append", metavar="BOT", help=doc)
    add_weights(parser, "how often to draw each bot of --against, or each --lineup (default: all alike)")
    doc = "records of unfinished games; each position is played on from every seat, in place of new deals"
    parser.add_argument("--starts", metavar="FILE", help=doc)
    doc = f"for each bot, rounded up to whole deals (default: {USUAL_GAMES}, or each of --starts once from every seat)"
    parser.add_argument("--games", type=int, help=doc)


def add_weights(parser: ArgumentParser, doc: str) -> None:
    parser.add_argument("--weights", nargs="+", type=float, metavar="X", help=doc)


def rival_options(arguments: Namespace, game: envs.Game) -> dict[str, Any]:
    """The keywords of `evaluate` and `compare` for the flags of `add_rivals`, and the seed."""
    league = League(arguments.against or arguments.lineup or default_bot(game), [game.players], arguments.weights)
    starts = None if arguments.starts is None else read_starts(arguments.starts, game)
    return {"opponent": league, "starts": starts, "games": arguments.games, "seed": arguments.seed}


def usual_workers() -> int:
    """For the commands that play many matches."""
    return min(loky.cpu_count(), 16)


def add_play_options(parser: ArgumentParser, workers: int) -> None:
    doc = f"processes that play; the result does not depend on it (default: {workers})"
    parser.add_argument("--workers", type=int, default=workers, help=doc)
    parser.add_argument("--keep", metavar="FOLDER", help="keep finished games here, and resume from those that it has")
    doc = "raise stops at a bot's failed move; random replaces the move, and counts it (default: raise)"
    parser.add_argument("--on-error", default="raise", metavar="HOW", help=doc)
    parser.add_argument("--move-seconds", type=float, metavar="X", help="a move that takes longer fails")


def play_options(arguments: Namespace) -> dict[str, Any]:
    names = ("workers", "keep", "on_error", "move_seconds")
    return {"progress": True, **{name: getattr(arguments, name) for name in names}}


def check_outputs(arguments: Namespace, bots: Iterable[str]) -> None:
    """A slip in `--csv` or `--plot` should not wait until the games are over."""
    used = [
        getattr(arguments, "components", None),
        getattr(arguments, "starts", None),
        arguments.keep and f"{arguments.keep}/{ABOUT}",
        *(file for bot in bots for file in bot_files(bot)),
    ]
    for path in (getattr(arguments, "csv", None), arguments.plot):
        if path is not None:
            check_target(path, used)
            used.append(path)
    if arguments.plot is not None:
        plot_kind(arguments.plot)
        import_extra("matplotlib", "tournament")


@contextmanager
def reserved_output() -> Iterator[IO[str]]:
    """Standard output for the caller alone. What bots print, here or in a worker, goes to standard error."""
    output = sys.stdout
    with redirect_stdout(sys.stderr):
        if output is not sys.__stdout__ or output is None or sys.__stderr__ is None:
            yield output
            return
        output.flush()
        with open(os.dup(1), "w", encoding=output.encoding, errors=output.errors) as reserved:  # noqa: PTH123
            os.dup2(2, 1)
            try:
                yield reserved
            finally:
                output.flush()
                os.dup2(reserved.fileno(), 1)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def report(result: Any, arguments: Namespace) -> None:
    """Print a result, which is a dataclass."""
    print(json.dumps(dataclasses.asdict(result)) if arguments.json else result)
