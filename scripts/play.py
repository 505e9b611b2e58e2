"""`florentine play`: take a seat against bots or other people."""

import json
import os
import shlex
import subprocess
from argparse import ArgumentParser, Namespace
from pathlib import Path

from florentine.baselines.bots.registry import seat_bot
from florentine.envs import GAMES, FlorentineError, read_records
from florentine.envs.core.checks import check_name
from florentine.scripts.arguments import BOT_HELP, add_rules, load_game
from florentine.scripts.playing.live_game import DEFAULT_RIVAL, LiveGame, saved_seating, unused_path
from florentine.scripts.playing.terminal import Terminal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", help=", ".join(GAMES))
    parser.add_argument("--players", type=int, help="seats at the table (default: 4)")
    add_rules(parser)
    parser.add_argument("--seat", type=int, nargs="+", metavar="N", help="the seats of people (default: 0)")
    parser.add_argument(
        "--against", nargs="+", metavar="BOT", help=f"one for all other seats, or one each (default: {DEFAULT_RIVAL})"
    )
    parser.add_argument("--hint", default=DEFAULT_RIVAL, metavar="BOT", help=f"who gives hints: {BOT_HELP}")
    parser.add_argument("--seed", type=int, help="the same seed deals the same game (default: a new deal)")
    parser.add_argument("--save", type=Path, metavar="FILE", help="a new file for the game (default: GAME-game.json)")
    parser.add_argument("--resume", type=Path, metavar="FILE", help="go on with a saved game, or with any record")


def run(arguments: Namespace) -> None:
    live = _resume(arguments) if arguments.resume else _deal(arguments)
    game = live.state.game
    console = Terminal(live, seat_bot(arguments.hint, game, live.seed), _save_path(arguments, game.name))
    print(f"{game.rules.title}, {'resumed' if arguments.resume else f'seed {live.seed}'}.")
    console.run()
    if not console.is_saved:
        print(json.dumps(live.state.to_record()))
        raise FlorentineError("the game could not be saved; its record is printed above")
    path = subprocess.list2cmdline([console.path]) if os.name == "nt" else shlex.quote(str(console.path))
    command = "see it again with: florentine replay" if live.state.is_over else "go on with: florentine play --resume"
    print(f"The game is saved; {command} {path}")


def _deal(arguments: Namespace) -> LiveGame:
    if arguments.game is None:
        raise FlorentineError(f"name a game ({', '.join(GAMES)}), or pass --resume FILE")
    game = load_game(arguments, 4 if arguments.players is None else arguments.players)
    return LiveGame.deal(game, arguments.seat, arguments.against, arguments.seed)


def _resume(arguments: Namespace) -> LiveGame:
    live = LiveGame.resume(arguments.resume, arguments.seat, arguments.against, arguments.seed)
    game = live.state.game
    name = game.name if arguments.game is None else check_name("game", arguments.game, GAMES)
    if name != game.name or arguments.players not in (None, game.players):
        raise FlorentineError(f"{arguments.resume}: holds a game of {game.name} for {game.players} players")
    if arguments.options or arguments.components:
        raise FlorentineError("a resumed game keeps its own options and components; leave those flags out")
    return live


def _save_path(arguments: Namespace, name: str) -> Path:
    """A game that `play` saved goes on in its own file. No other file is ever replaced."""
    save, resume = arguments.save, arguments.resume
    if save is None:
        return resume if resume and saved_seating(next(read_records(resume))) else unused_path(f"{name}-game")
    if save.exists() and not (resume and save.samefile(resume)):
        raise FlorentineError(f"{save} exists already; go on with it by --resume, or choose another name")
    return save
