"""`florentine train`: train an agent with PPO."""

import dataclasses
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from florentine.scripts.arguments import add_json, report
from florentine.training import Settings, resume, train
from florentine.training.settings import game_defaults


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FOLDER", help="the run's folder (default: runs/GAME)")
    parser.add_argument("--resume", action="store_true", help="go on from the folder's last checkpoint")
    add_json(parser)
    game, *settings = dataclasses.fields(Settings)
    parser.add_argument("game", help=game.metadata["doc"])
    for setting in settings:
        parser.add_argument(
            f"--{setting.name.replace('_', '-')}",
            type=setting.metadata["kind"],
            nargs="+" if setting.metadata["many"] else None,
            default=SUPPRESS,  # so that a resumed run knows which flags were given
            metavar={int: "N", float: "X", str: "NAME"}[setting.metadata["kind"]],
            help=setting.metadata["doc"] + _defaults(setting),
        )


def run(arguments: Namespace) -> None:
    names = {setting.name for setting in dataclasses.fields(Settings)}
    given = {name: value for name, value in vars(arguments).items() if name in names}
    settings = Settings.for_game(**given)
    out = f"runs/{settings.game}" if arguments.out is None else arguments.out
    result = resume(out, progress=True, **given) if arguments.resume else train(settings, out, progress=True)
    report(result, arguments)
    if not result.finished:
        raise SystemExit(130)


def _defaults(setting: dataclasses.Field[Any]) -> str:
    def show(value: Any) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return f"{value:.3g}" if isinstance(value, float) else str(value)

    own = [
        f"; {game}: {show(values[setting.name])}" for game, values in game_defaults().items() if setting.name in values
    ]
    return "" if setting.default in (None, ()) else f" (default: {show(setting.default)}{''.join(own)})"
