"""`florentine train`: train an agent with PPO."""

import dataclasses
import signal
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from florentine.envs.games import find_rules
from florentine.scripts.arguments import add_json, report, reserved_output
from florentine.training.runs import launch
from florentine.training.runs.config import with_config
from florentine.training.runs.processes import launcher_rank
from florentine.training.settings import Settings, game_defaults


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FOLDER", help="the run's folder (default: runs/GAME)")
    parser.add_argument("--resume", action="store_true", help="go on from the folder's last checkpoint")
    add_config(parser)
    add_json(parser)
    game, *settings = dataclasses.fields(Settings)
    parser.add_argument("game", help=game.metadata["doc"])
    for setting in settings:
        add_setting(parser, setting.name)


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="a TOML file of train's settings, which flags override")


def add_setting(parser: ArgumentParser, name: str, doc: str | None = None) -> None:
    setting = Settings.__dataclass_fields__[name]
    parser.add_argument(
        f"--{name.replace('_', '-')}",
        type=setting.metadata["kind"],
        nargs="+" if setting.metadata["many"] else None,
        default=SUPPRESS,  # so that a resumed run knows which flags were given
        metavar={int: "N", float: "X", str: "NAME"}[setting.metadata["kind"]],
        help=doc or setting.metadata["doc"] + _defaults(setting),
    )


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """From the flags and the config file."""
    flags = {name: value for name, value in vars(arguments).items() if name in Settings.__dataclass_fields__}
    return with_config(arguments.config, {name: value for name, value in flags.items() if value not in (None, [])})


def finish(result: launch.Training, arguments: Namespace) -> None:
    report(result, arguments)
    if not result.finished:
        raise SystemExit(128 + (result.signal or signal.SIGINT))


def run(arguments: Namespace) -> None:
    if launcher_rank():
        with reserved_output():  # which is worker 0's
            launch.follow("")
        return
    given = given_settings(arguments)
    out = f"runs/{find_rules(arguments.game).name}" if arguments.out is None else arguments.out
    with reserved_output():
        if arguments.resume:
            result = launch.resume(out, progress=True, **given)
        else:
            result = launch.begin(Settings.for_game(**given), given, out, progress=True)
    finish(result, arguments)


def _defaults(setting: dataclasses.Field[Any]) -> str:
    def show(value: Any) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return f"{value:.3g}" if isinstance(value, float) else str(value)

    own = [
        f"; {game}: {show(values[setting.name])}" for game, values in game_defaults().items() if setting.name in values
    ]
    return "" if setting.default in (None, ()) else f" (default: {show(setting.default)}{''.join(own)})"
