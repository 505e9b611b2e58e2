"""`florentine compare`: measure two bots, or two sets of training runs, on the same deals.

`--plot` needs the `tournament` extra. It draws each run's learning curve from its `progress.csv`, if training measured
them all against the same opponents. Each side's mean has a 95% band over its runs, for the steps that they all reached.
A lone run gets the band of its own evaluations. The legend and a notice say which bots have no curve.
"""

from argparse import ArgumentParser, Namespace

from florentine.baselines import compare
from florentine.baselines.arena.reports.curves import curve_opponents, read_curves, write_comparison_plot
from florentine.baselines.notices import notice
from florentine.scripts.commands.arguments import (
    BOT_HELP,
    add_game,
    add_json,
    add_play_options,
    add_rivals,
    add_seed,
    check_outputs,
    load_game,
    play_options,
    report,
    reserved_output,
    rival_options,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("first", nargs="+", metavar="BOT", help=f"{BOT_HELP}; several are seeds of one method")
    parser.add_argument("--versus", nargs="+", required=True, metavar="BOT", help="the second side")
    add_rivals(parser)
    doc = "also draw the runs' learning curves and the result, as .png, .svg or .pdf"
    parser.add_argument("--plot", metavar="FILE", help=doc)
    add_play_options(parser, 1)
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    sides = arguments.first, arguments.versus
    with reserved_output():
        game = load_game(arguments)
        options = rival_options(arguments, game) | play_options(arguments)
        check_outputs(arguments, [*arguments.first, *arguments.versus, *options["opponent"].bots])
        curves = [read_curves(side) for side in sides] if arguments.plot else []
        result = compare(game, arguments.first, arguments.versus, **options)
    report(result, arguments)
    if not arguments.plot:
        return
    if len(opponents := curve_opponents([*arguments.first, *arguments.versus])) > 1:
        curves = [[], []]
        notice(f"no learning curve is drawn, since they were measured against different bots: {', '.join(opponents)}")
    elif without := [bot for side in sides for bot in side if not read_curves([bot])]:
        notice(f"no learning curve is drawn for {', '.join(without)}: only a run with measured checkpoints has one")
    write_comparison_plot(result, curves, arguments.plot)
