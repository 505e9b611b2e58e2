"""Writing a trained network as one ONNX file."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from florentine.baselines.bots.registry import existing_path
from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import bot_file
from florentine.baselines.networks.weights import read_about
from florentine.envs import FlorentineError, Game
from florentine.envs.games import find_encoder, find_rules
from florentine.envs.util.checks import quote
from florentine.envs.util.extras import needs_extra
from florentine.envs.util.files import PathLike, check_target, write_whole
from florentine.training.runs.starts import network_file

if TYPE_CHECKING:
    from torch import nn


def export(bot: PathLike | nn.Module, out: PathLike, game: Game | None = None) -> None:
    """Write a network as one ONNX file, which plays as a bot without torch. Its outputs are checked against torch's.

    Args:
        bot: A run, a checkpoint, a weights file, a packaged network such as `pretrained`, or a torch module, such as
            one from `make_network`.
        out: The file to write, whose name ends in `.onnx`.
        game: The game as the network observes it. A file names its own; a packaged network and a module need it.

    Raises:
        FlorentineError: The network does not load or cannot be exported, or `out` would replace an input.
    """
    out = os.path.expanduser(out)  # noqa: PTH111
    if isinstance(bot, str | os.PathLike):
        name = os.fspath(bot)
        game = game or game_of(name)
        source = network_file(name, game)
        _check_target(out, [name, source])
        contents = _of_file(source, load_network_bot(source, game, name).network)
    else:
        _check_target(out, [])
        contents = _of_module(bot, game)
    with write_whole(out) as file:
        file.write(contents)


def game_of(bot: str, name: str | None = None, encoder: str = "features") -> Game:
    """The game called `name`, or else the one that a bot's file names."""
    if name is None:
        if (path := existing_path(bot)) is None:
            raise FlorentineError(f"{bot}: is no training run or weights file; a packaged network needs --game")
        if bot_file(path).suffix.lower() == ".onnx":
            from florentine.baselines.networks.onnx import read_onnx_about

            about = read_onnx_about(bot_file(path))
        else:
            about = read_about(path)
        parts = about.mapping(["game", "version"], strict=False)
        name = f"{parts['game'].text()}-v{parts['version'].integer(0, 999)}"
    rules = find_rules(name)
    return Game(rules, rules.player_counts[-1], {}, encoder=find_encoder(encoder))


def _check_target(out: str, inputs: list[Any]) -> None:
    check_target(out, inputs, replaces="onnx")
    if not out.lower().endswith(".onnx"):
        raise FlorentineError(f"{out}: must end in .onnx, by which it is known as a bot")


def _of_file(source: Path, played: Any) -> bytes:
    if hasattr(played, "contents"):
        return bytes(played.contents)
    with needs_extra("train"):
        from florentine.training.networks.building import build_network
        from florentine.training.networks.files import OnnxWriter, load_into

    game, design = played.game, played.design
    network = build_network(game, design.network, played.layers, played.table_width, design.leave_out, design.norm)
    load_into(network, source, game)
    return OnnxWriter(network, game, design, played.layers, played.table_width).contents()


def _of_module(module: Any, game: Game | None) -> bytes:
    if not isinstance(game, Game):
        raise FlorentineError(f"a module needs the game that it plays, from envs.load, not {quote(game)}")
    with needs_extra("train"):
        from florentine.training.networks.files import onnx_of

    return onnx_of(module, game)
