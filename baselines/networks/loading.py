"""Making a bot from a network's file, of either kind."""

from pathlib import Path

from florentine.baselines.networks.network import NetworkBot, bot_file, load_network, network_digest
from florentine.envs import Game


def load_network_bot(path: Path, game: Game, name: str) -> NetworkBot:
    """From weights, an ONNX file, or a run or checkpoint that holds either."""
    if (file := bot_file(path)).suffix.lower() == ".onnx":
        from florentine.baselines.networks.onnx import load_onnx_bot  # which needs an extra

        bot = load_onnx_bot(file, game, name)
    else:
        bot = NetworkBot(load_network(path, game), name)
    bot.made_of = network_digest(path)
    return bot
