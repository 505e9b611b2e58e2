"""`florentine tune`: search for better weights for a game's heuristic."""

import itertools
from argparse import ArgumentParser, Namespace

from florentine.baselines.arena.play.setups import MOST_GAMES
from florentine.baselines.bots.packaged import find_packaged
from florentine.baselines.heuristics.script import HeuristicBot
from florentine.baselines.heuristics.tuning import tune, weights_file
from florentine.envs import FlorentineError
from florentine.envs.util.checks import check_integer, check_seed, quote
from florentine.envs.util.files import check_target, write_whole
from florentine.scripts.commands.arguments import add_game, add_seed, load_game


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser, players=False)
    parser.add_argument("--players", type=int, nargs="+", default=[4], help="table sizes (default: 4)")
    parser.add_argument("--out", required=True, metavar="FILE", help="where each gain is written, as TOML")
    parser.add_argument("--generations", type=int, default=30, help="of CMA-ES in a search (default: 30)")
    parser.add_argument("--games", type=int, default=2000, help="in a generation (default: 2000)")
    parser.add_argument("--check-games", type=int, default=4000, help="to test a search (default: 4000)")
    parser.add_argument("--searches", type=int, default=20, help="stop after this many (default: 20)")
    parser.add_argument("--bot", default="heuristic", help="the version to start from (default: the newest heuristic)")
    add_seed(parser)


def run(arguments: Namespace) -> None:
    games = [load_game(arguments, players) for players in arguments.players]
    for name in ("generations", "games", "searches"):
        check_integer(name, getattr(arguments, name), 1, 500_000)
    check_integer("check-games", arguments.check_games, 1, MOST_GAMES)
    check_target(arguments.out, [arguments.components], replaces="toml")
    bot, seed = find_packaged(arguments.bot, games[0], 0), check_seed(arguments.seed)
    if not isinstance(bot, HeuristicBot):
        raise FlorentineError(f"only a heuristic has weights to tune, not {quote(arguments.bot)}")
    searches = tune(games, arguments.generations, arguments.games, arguments.check_games, seed, bot.version)
    for number, found in enumerate(itertools.islice(searches, arguments.searches), 1):
        shares = ", ".join(f"{check.win_share:.1%} with {check.players} players" for check in found.checks)
        print(f"search {number}: {shares}; {'a gain' if found.gained else 'no gain'}", flush=True)
        if found.gained:
            with write_whole(arguments.out) as file:
                file.write(weights_file(bot.script, found.values).encode())
