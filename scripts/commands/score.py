"""`florentine score`: measure a bot against a fixed field of rivals, as one number."""

from argparse import ArgumentParser, Namespace

from florentine import envs
from florentine.baselines.arena.measures.scoring import in_game, score, store_packaged_rows
from florentine.baselines.arena.measures.suite import load_suite, packaged_suites
from florentine.baselines.arena.play.matches import PlayOptions
from florentine.baselines.arena.reports.score_plot import write_score_plot
from florentine.envs.util.checks import printable
from florentine.scripts.commands.arguments import (
    BOT_HELP,
    add_encoder,
    add_json,
    add_play_options,
    check_outputs,
    play_options,
    report,
    reserved_output,
    usual_workers,
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", help=f"{', '.join(envs.game_names())}, or all for the mean of the suite's games")
    doc = f"{BOT_HELP}; several are seeds of one method, and {{game}} becomes each game's name"
    bots = parser.add_argument("bots", nargs="+", default=[], metavar="BOT", help=doc)
    bots.required = False  # with nargs="*", Python 3.11 refuses bots that are named after a flag
    suites = packaged_suites()
    doc = f"{', '.join(suites)}, or a suite file; it fixes the deals, so there is no --seed (default: {suites[-1]})"
    parser.add_argument("--suite", metavar="NAME", help=doc)
    parser.add_argument("--players", type=int, help="only this table size (default: all that the suite has)")
    parser.add_argument("--plot", metavar="FILE", help="also draw the rows, as .png, .svg or .pdf")
    doc = "in place of scoring a bot, play the packaged bots that the suite shows, and store their rows beside it"
    parser.add_argument("--store-packaged", action="store_true", help=doc)
    add_encoder(parser)
    add_play_options(parser, usual_workers())
    add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.store_packaged:
        _store(arguments)
        return
    if not arguments.bots:
        raise envs.FlorentineError("name a bot to score after the game")
    with reserved_output():
        suite = load_suite(arguments.suite)
        parts = suite.choose(arguments.game)
        bots = [str(in_game(bot, part)) for part in parts for bot in (*arguments.bots, *part.field.values())]
        check_outputs(arguments, [*bots, str(suite.path)])
        result = score(
            arguments.game,
            arguments.bots,
            arguments.suite,
            players=arguments.players,
            encoder=envs.games.find_encoder(arguments.encoder or "features"),
            history=arguments.history or 0,
            **play_options(arguments),
        )
    report(result, arguments)
    if arguments.plot is not None:
        write_score_plot(result, arguments.plot)


def _store(arguments: Namespace) -> None:
    others = ("bots", "players", "plot", "encoder", "history", "json", "move_seconds")
    if any(getattr(arguments, name) for name in others):
        raise envs.FlorentineError("--store-packaged takes no bot, and of the flags only --suite, --workers and --keep")
    path = store_packaged_rows(arguments.game, arguments.suite, PlayOptions(executor=None, **play_options(arguments)))
    print(f"wrote {printable(str(path))}")
