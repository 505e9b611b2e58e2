"""`florentine play`: take a seat against bots or other people.

A move of yours with no alternative is played for you, and marked `(no choice)`. A rival's is never marked, since that
could give away a hand or a purse. When several people share a terminal in a game with secrets, the screen is cleared
between them. Moves can also be piped in, one a line, in UTF-8.

The game is saved after each of your moves, as a game record with one more key, `table`, for the seating. So the file
holds the whole deal. A saved game that you resume goes on in its own file, and no other file is ever replaced. If you
take a seat that was a bot's, or the browser or another terminal plays on in the file, your moves go to a new file.

Resuming never imports code, so name a `module:attribute` bot again with `--against`. The seed that such a bot is given
is a one-way hash of the game's.
"""

import json
import os
import shlex
import subprocess
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from florentine.baselines.bots.packaged import default_bot
from florentine.envs import FlorentineError, game_names
from florentine.envs.core.rules import usual_players
from florentine.envs.games import find_rules
from florentine.envs.util.checks import printable
from florentine.envs.util.files import STANDARD_STREAM, user_path
from florentine.scripts.commands.arguments import BOT_HELP, add_rules, apply_encoder, load_game
from florentine.scripts.playing.live_game import LiveGame
from florentine.scripts.terminal.save_file import SaveFile, unused_path
from florentine.scripts.terminal.terminal import Terminal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", help=", ".join(game_names()))
    parser.add_argument("--players", type=int, help="seats at the table (default: 4)")
    add_rules(parser)
    parser.add_argument("--seat", type=int, nargs="+", metavar="N", help="the seats of people (default: 0)")
    parser.add_argument(
        "--against", nargs="+", metavar="BOT", help="one for all other seats, or one each (default: heuristic)"
    )
    parser.add_argument("--hint", metavar="BOT", help=f"who gives hints: {BOT_HELP}")
    parser.add_argument("--seed", type=int, help="the same seed deals the same game (default: a new deal)")
    parser.add_argument(
        "--save", type=user_path, metavar="FILE", help="a new file for the game (default: GAME-game.json)"
    )
    parser.add_argument("--resume", type=user_path, metavar="FILE", help="go on with a saved game, or with any record")


def run(arguments: Namespace) -> None:
    resumed = SaveFile(arguments.resume) if arguments.resume else None
    live = _resume(arguments) if arguments.resume else _deal(arguments)
    game = live.state.game
    path = _save_path(arguments, live)
    file = resumed if resumed and resumed.path == path else SaveFile(path)
    terminal = Terminal(live, live.adviser(arguments.hint or default_bot(live.state.game)), file)
    print(f"{game.rules.title}, {'resumed' if arguments.resume else f'seed {live.seed}'}.")
    terminal.run()
    if not terminal.is_saved:
        print(json.dumps(live.state.to_record()))
        raise FlorentineError("the game could not be saved; its record is printed above")
    kept = terminal.file.path
    quoted = subprocess.list2cmdline([kept]) if os.name == "nt" else shlex.quote(str(kept))
    command = "see it again with: florentine replay" if live.state.is_over else "go on with: florentine play --resume"
    print(f"The game is saved; {command} {printable(quoted)}")


def _deal(arguments: Namespace) -> LiveGame:
    if arguments.game is None:
        raise FlorentineError(f"name a game ({', '.join(game_names())}), or pass --resume FILE")
    usual = usual_players(find_rules(arguments.game))
    game = load_game(arguments, usual if arguments.players is None else arguments.players)
    return LiveGame.deal(game, arguments.seat, arguments.against, arguments.seed)


def _resume(arguments: Namespace) -> LiveGame:
    observed = partial(apply_encoder, arguments=arguments)
    live = LiveGame.resume(arguments.resume, arguments.seat, arguments.against, arguments.seed, observed=observed)
    game = live.state.game
    name = game.name if arguments.game is None else find_rules(arguments.game).name
    if name != game.name or arguments.players not in (None, game.players):
        raise FlorentineError(f"{arguments.resume}: holds a game of {game.name} for {game.players} players")
    if arguments.options or arguments.components:
        raise FlorentineError("a resumed game keeps its own options and components; leave those flags out")
    return live


def _save_path(arguments: Namespace, live: LiveGame) -> Path:
    """A game that `play` saved goes on in its own file. No other file is ever replaced."""
    save, resume = arguments.save, arguments.resume
    own = resume if live.was_saved and str(resume) != STANDARD_STREAM and resume.is_file() else None
    if save is None:
        return own or unused_path(f"{live.state.game.name}-game")
    if own and save.exists() and save.samefile(own):
        return own
    if os.path.lexists(save):
        advice = "choose another name" if resume else "go on with it by --resume, or choose another name"
        raise FlorentineError(f"{save} exists already; {advice}")
    return save
