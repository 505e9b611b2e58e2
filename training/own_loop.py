"""A packaged network for a training loop of your own."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from florentine.envs import FlorentineError, Game, load
from florentine.envs.util.extras import needs_extra
from florentine.envs.util.files import PathLike
from florentine.training.runs.starts import implied_by_start, network_file
from florentine.training.settings import Settings

if TYPE_CHECKING:
    from torch import nn


def make_network(game: Game | str, network: Any = "sets", start_from: PathLike | None = None) -> nn.Module:
    """Make a network as a plain torch module, with the sizes that `florentine train` gives it for this game.

    `module(observations)` returns `(logits, values)`, and `gru` takes and returns a memory as well. The result also has
    the attribute `hidden`. With `masks=`, a CPU is faster, and only the logits of the legal actions are right.

    Args:
        game: The game, with the encoder and the history that the network is to observe through, or its name.
        network: `sets`, `mlp` or `gru`.
        start_from: A run, a weights file or a packaged network such as `pretrained`. It brings its own kind and sizes.

    Returns:
        The module, on the CPU. `florentine.training.export.export` writes it as a bot.

    Raises:
        FlorentineError: The network is unknown, or the start is missing or observes the game in another way.
    """
    with needs_extra("train"):
        from florentine.training.networks.building import network_for
        from florentine.training.networks.files import load_into

    game = game if isinstance(game, Game) else load(game)
    seen = {"version": game.version, "players": game.players, "encoder": game.encoder, "history": game.history}
    kind = None if network == "sets" else network  # the default, which a start may replace
    settings = Settings.for_game(game.name, network=kind, start_from=start_from, **seen)
    try:
        settings = settings.resolved(implied_by_start(settings))
    except FlorentineError as error:
        raise FlorentineError(str(error).partition("; leave ")[0]) from None
    module = network_for(settings, game)
    if start_from is not None:
        load_into(module, network_file(os.fspath(start_from), game), game)
    return module
