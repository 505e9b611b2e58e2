"""`florentine train`: train an agent with PPO."""

import ast
import json
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from typing import Any

from florentine.envs.games import find_rules
from florentine.scripts.commands.arguments import add_json, report, reserved_output
from florentine.training.defaults import game_defaults
from florentine.training.runs import launch
from florentine.training.runs.config import with_config
from florentine.training.runs.explaining import show
from florentine.training.runs.processes import launcher_rank
from florentine.training.runs.result import Training
from florentine.training.settings import FIELDS, USUAL, Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FOLDER", help="the run's folder (default: runs/GAME)")
    parser.add_argument(
        "--resume", action="store_true", help="go on from the folder's last checkpoint, or begin if it holds no run"
    )
    add_config(parser)
    add_json(parser)
    parser.add_argument("game", help=FIELDS["game"]["doc"])
    for name in USUAL:
        add_setting(parser, name)


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="a TOML file of train's settings, which flags override")


def add_setting(parser: ArgumentParser, name: str, doc: str | None = None) -> None:
    kind = FIELDS[name]["kind"]
    several = "*" if name == "leave_out" else "+"  # its default is not empty, but may be made so
    parser.add_argument(
        f"--{name.replace('_', '-')}",
        type=_keyword if kind is dict else kind,
        nargs=several if FIELDS[name]["many"] or kind is dict else None,
        metavar={int: "N", float: "X", str: "NAME", dict: "NAME=VALUE"}[kind],
        help=doc or FIELDS[name]["doc"] + _defaults(name),
    )


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """From the flags and the config file."""
    flags = {name: value for name, value in vars(arguments).items() if name in FIELDS and value is not None}
    if "hyperparameters" in flags:
        flags["hyperparameters"] = dict(flags["hyperparameters"])
    return with_config(arguments.config, flags)


def finish(result: Training, arguments: Namespace) -> None:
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
            result = launch.train(Settings.for_game(**given), out, progress=True)
    finish(result, arguments)


def _keyword(text: str) -> tuple[str, Any]:
    """A value is a number, true, false or a list if it reads as one, and otherwise text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name:
        raise ArgumentTypeError(f"{text!r} must be NAME=VALUE, as in weight=0.2")
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError):
            return name.replace("-", "_"), read(value)
    return name.replace("-", "_"), value


def _defaults(name: str) -> str:
    if USUAL[name] in (None, (), {}):
        return ""
    own = [f"; {game}: {show(values[name])}" for game, values in game_defaults().items() if name in values]
    return f" (default: {show(USUAL[name])}{''.join(own)})"
