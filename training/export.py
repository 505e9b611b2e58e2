"""Writing a trained network as one ONNX file."""

import os
from typing import Any

from florentine.baselines.bots.registry import existing_path
from florentine.baselines.networks.network import bot_file, load_network_bot
from florentine.baselines.networks.weights import read_about
from florentine.envs import FlorentineError, Game
from florentine.envs.core.extras import needs_extra
from florentine.envs.core.files import PathLike, check_target, write_whole
from florentine.envs.games import find_encoder, find_rules
from florentine.training.runs.starts import network_file


def export(bot: PathLike, out: PathLike, game: Game | None = None) -> None:
    """`bot` is a run, a checkpoint or a weights file, which name their game, or a packaged network, which does not."""
    name = os.fspath(bot)
    game = game or game_of(name)
    source = network_file(name, game)
    check_target(out, [name, source], replaces="onnx")
    if not os.fspath(out).lower().endswith(".onnx"):
        raise FlorentineError(f"{out}: must end in .onnx, by which it is known as a bot")
    played = load_network_bot(source, game, name).network
    contents = played.contents if hasattr(played, "contents") else _convert(source, played)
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


def _convert(source: Any, played: Any) -> bytes:
    with needs_extra("train"):
        from florentine.training.networks.building import from_weights
        from florentine.training.runs.network_files import Exporter

    network = from_weights(source, played.game)
    return Exporter(network, played.game, played.design, played.layers, played.table_width).contents()
