"""`florentine replay`: check a recorded game, and show it move by move, or write the events of many.

Every move of the game is checked, and so are its scores and winners. The number before a move is its place in the
record's `moves`. With `--seat` there are no numbers, since they would show which of the rivals' moves were forced, and
`--bot` is asked only about that seat's decisions. For a network, `--bot` also shows its likeliest moves, and its value
in the units of its training reward.

`--json` prints `game`, `players`, `index`, `is_over`, `scores`, `winners`, `bot`, and `advice` by the number of the
move.

`--events` keeps one game in memory at a time, and its file appears once it is whole. A CSV file has a column for each
field of the first record's game, so records of different games need `.jsonl`. In CSV, text that a spreadsheet would run
as a formula gets an apostrophe in front.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from florentine.baselines.bots.registry import bot_files, seat_bot
from florentine.envs import FlorentineError, write_gif
from florentine.envs.records.events import write_events
from florentine.envs.render.pictures import check_viewer
from florentine.envs.util.checks import check_seed, printable
from florentine.envs.util.files import check_target
from florentine.scripts.commands.arguments import BOT_HELP, add_json, add_seed, report, reserved_output
from florentine.scripts.playing.review import Review, load_recorded, transcript


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="one game record or many, as JSON; - is standard input")
    parser.add_argument("--index", type=int, metavar="N", help="which game of the file, from 0 (default: 0)")
    parser.add_argument("--seat", type=int, metavar="N", help="show only what this seat knew (default: everything)")
    parser.add_argument("--tables", action="store_true", help="show the table before each decision")
    parser.add_argument("--bot", help=f"show what it would have played: {BOT_HELP}")
    parser.add_argument("--gif", type=Path, metavar="FILE", help="also write the game as an animation")
    parser.add_argument(
        "--events",
        metavar="FILE",
        help="instead, write the events of every game to a .csv or .jsonl file; - prints JSON Lines",
    )
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.events is None:
        _show_game(arguments)
    else:
        _export_events(arguments)


def _export_events(arguments: Namespace) -> None:
    for flag in ("index", "seat", "tables", "bot", "gif", "json"):
        value = getattr(arguments, flag)
        if value is not None and value is not False:
            raise FlorentineError(f"--events writes all that happens in every game, so it does not go with --{flag}")
    write_events(arguments.events, arguments.file, progress=True)


def _show_game(arguments: Namespace) -> None:
    state, has_more = load_recorded(arguments.file, arguments.index)
    seat, seed, gif = check_viewer(state.game, arguments.seat), check_seed(arguments.seed), arguments.gif
    if gif:
        check_target(gif, [arguments.file, *bot_files(arguments.bot or "")])
    with reserved_output():
        bot = None if arguments.bot is None else seat_bot(arguments.bot, state.game, seed)
        review = Review.of(state, arguments.index or 0, seat, bot)
    if gif:
        write_gif(gif, state, seat, progress=True)
    if arguments.json:
        report(review, arguments)
    else:
        print(printable("\n".join(transcript(state, seat, review, arguments.tables)), lines=True))
    if has_more:
        print(f"{arguments.file} holds several games. This was the first; --index picks another.", file=sys.stderr)
