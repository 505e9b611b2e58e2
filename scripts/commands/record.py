"""`florentine record`: play games between bots, and write their records as JSON Lines.

Each line is a game record, with the name of each seat's bot under `bots`. With one seed, a longer run starts with the
games of a shorter one. `--out` never overwrites a file.

A game is written when it ends, so memory stays constant, and Ctrl-C, SIGTERM or a failing bot leaves only whole games
in the file. So does a full disk, unless the file is compressed. That one is left cut off, and a reader says so after
the games that it could unpack.
"""

from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from florentine.baselines import play_records
from florentine.baselines.arena.play.league import League
from florentine.baselines.bots.packaged import default_bot
from florentine.envs.records.writing import print_records, write_records
from florentine.scripts.commands.arguments import BOT_HELP, add_game, add_seed, add_weights, load_game, reserved_output


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    seating = "in seat order; the last fills the seats that are left (default: heuristic)"
    bots = parser.add_argument("bots", nargs="+", metavar="BOT", help=f"{BOT_HELP}; {seating}")
    bots.required = False  # with nargs="*", Python 3.11 refuses bots that are named after an option
    add_weights(parser, "one for each bot; each seat is then drawn for each game")
    parser.add_argument("--games", type=int, default=100, help="how many to play (default: 100)")
    parser.add_argument("--rotate", action="store_true", help="move every bot one seat on after each game")
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="a new file to write, compressed if it ends in .gz, .bz2 or .xz (default: standard output)",
    )
    add_seed(parser)


def run(arguments: Namespace) -> None:
    with reserved_output() as output:
        game = load_game(arguments)
        bots = arguments.bots or default_bot(game)
        if arguments.weights:
            bots = League(bots, [game.players], arguments.weights, has_agent=False)
        records = play_records(game, bots, arguments.games, arguments.seed, rotate=arguments.rotate)
        to_stdout = arguments.out in (None, "-")
        hidden = True if to_stdout and output.isatty() else None
        with tqdm(records, total=arguments.games, unit=" games", disable=hidden, leave=False) as counted:
            if to_stdout:
                print_records(output, counted)
            else:
                write_records(arguments.out, counted)  # which replaces no file at all
