"""The network that a run starts from, and the settings that it implies."""

from pathlib import Path

from florentine.baselines.bots.expert import reward_weight
from florentine.baselines.bots.packaged import find_packaged, weights_of
from florentine.baselines.bots.registry import existing_path
from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import bot_file
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import quote, suggestion
from florentine.training.defaults import Default
from florentine.training.settings import NETWORKS, Settings, name_of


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


def implied_by_start(settings: Settings) -> dict[str, Default]:
    """The start decides the network, and a chosen setting that disagrees with it is refused."""
    if (start := settings.start_from) is None:
        return {}
    game = settings.load_game()
    played = load_network_bot(network_file(start, game), game, start).network
    design = {name: getattr(played.design, name) for name in ("network", "encoder", "history")}
    own = vars(settings) | {"network": name_of(settings.network or ""), "encoder": game.encoder_name}
    if not design["network"]:
        raise FlorentineError(f"{start}: was not written by florentine, so its weights fit no network of the trainer's")
    if design["network"] in NETWORKS:
        design |= {"leave_out": played.design.leave_out, "norm": played.design.norm, "layers": played.layers}
        if "table_width" not in settings.chosen:  # narrow tables hide it, so only loading shows whether one fits
            design["table_width"] = played.table_width
    elif design["network"] != own["network"]:
        raise FlorentineError(
            f"{start}: holds the network {quote(design['network'])}, and code is never imported because a file "
            "names it; if you trust it, give it as --network too"
        )
    for name in settings.chosen:
        if name in design and design[name] != own[name]:
            raise FlorentineError(
                f"{start}: holds a network of another shape, with {name} {design[name]!r}, not {own[name]!r}; "
                f"leave {name} out, and it is taken from there"
            )
    implied = {name: Default(value, f"that of {start}") for name, value in design.items()}
    for name in ("lead_weight", "score_weight"):
        implied[name] = Default(reward_weight(name, played.design, game), "the reward that the start's value predicts")
    return implied
