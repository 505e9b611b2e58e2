"""The network that a run starts from, and the settings that it implies."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from florentine.baselines.bots.packaged import find_packaged, weights_of
from florentine.baselines.bots.registry import existing_path
from florentine.baselines.networks.network import bot_file, load_network_bot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import quote, suggestion, tidy
from florentine.training.runs.folder import name_of
from florentine.training.settings import NETWORKS, Settings


def has_network(name: str, game: Game) -> bool:
    return bool(weights_of(name, game) if find_packaged(name, game, 0) else existing_path(name))


def network_file(name: str, game: Game) -> Path:
    """The file of a packaged network, a run or a checkpoint, or the file that is named, once it is known to play."""
    if find_packaged(name, game, 0) and not weights_of(name, game):
        raise FlorentineError(f"the bot {quote(name)} has no network; give pretrained, a training run or its weights")
    path = weights_of(name, game) or existing_path(name)
    if path is None:
        hint = suggestion(name, ["pretrained"])
        raise FlorentineError(f"{name}: there is no such training run, weights file or packaged network{hint}")
    load_network_bot(path, game, name)
    return bot_file(path)


def without_none(values: Mapping[str, Any]) -> dict[str, Any]:
    """`--start-from none` is no start."""
    start = values.get("start_from")
    return {**values, "start_from": None} if isinstance(start, str) and tidy(start) == "none" else dict(values)


def design_of(path: Path, game: Game) -> dict[str, Any]:
    """The settings that make the network of a file, with its encoder by name."""
    network = load_network_bot(path, game, path.name).network
    design = {name: getattr(network.design, name) for name in ("network", "encoder", "history", "leave_out", "norm")}
    return design | {"layers": network.layers, "table_width": network.table_width}


def with_design_of_start(settings: Settings, chosen: Iterable[str]) -> Settings:
    """The start decides the network, and a `chosen` setting that disagrees with it is refused."""
    start = without_none(vars(settings))["start_from"]
    if start is None:
        return dataclasses.replace(settings, start_from=None)
    game, chosen = settings.load_game(), set(chosen)
    design = design_of(network_file(start, game), game)
    own = vars(settings) | {"network": name_of(settings.network), "encoder": game.encoder_name}
    if not design["network"]:
        raise FlorentineError(f"{start}: was not written by florentine, so its weights fit no network of the trainer's")
    if design["network"] not in NETWORKS:
        if design["network"] != own["network"]:
            raise FlorentineError(
                f"{start}: holds the network {quote(design['network'])}, and code is never imported on a file's word; "
                "if you trust it, give it as --network too"
            )
        design = {name: design[name] for name in ("encoder", "history")}
    if "table_width" in chosen:  # narrow tables hide what was asked for, so only loading shows whether it fits
        design.pop("table_width", None)
    design = {name: value for name, value in design.items() if value != own[name]}
    for name in sorted(design.keys() & chosen):
        raise FlorentineError(
            f"{start}: holds a network of another shape, with {name} {design[name]!r}, not {own[name]!r}; "
            f"leave {name} out, and it is taken from there"
        )
    if design.keys() & {"network", "norm"} and "learning_rate" not in chosen:
        choices = {name: (own | design)[name] for name in ("version", "network", "norm", "optimizer")}
        design["learning_rate"] = Settings.for_game(settings.game, **choices).learning_rate
    return dataclasses.replace(settings, **design)
