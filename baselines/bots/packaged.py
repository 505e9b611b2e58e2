"""The packaged bots. Their versions count from 0 within each version of each game."""

from __future__ import annotations

import itertools
import os
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from florentine.baselines.bots.base import Bot, RandomBot
from florentine.baselines.bots.expert import GUIDES, ExpertBot, load_network_at
from florentine.baselines.bots.novice import NoviceBot
from florentine.baselines.bots.sampling import SamplingBot
from florentine.baselines.bots.search import SearchBot
from florentine.baselines.heuristics.script import HeuristicBot, file_stem, script_folder
from florentine.baselines.networks.network import NetworkBot, bot_file
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import quote, tidy
from florentine.envs.util.files import user_path

PRETRAINED = Path(__file__).parents[1] / "networks" / "pretrained"
RIVALS = ("rival-a", "rival-b", "rival-c")  # networks for the score's field, each trained alone with its own aim
NETWORKS = ("pretrained", *RIVALS)


class Packaged(NamedTuple):
    exists: Callable[[Game, int], bool]  # whether a game has this version
    make: Callable[[Game, int, int, int | None], Bot]  # from the game, the version, a seed and the N of `name:N`


def _weights(game: Game, version: int, bot: str = "pretrained") -> Path:
    stem = file_stem(game.rules) if bot == "pretrained" else f"{file_stem(game.rules)}-{bot}"
    return PRETRAINED / f"{stem}-v{version}.npz"


def _load_network(game: Game, version: int, bot: str = "pretrained") -> NetworkBot:
    network = load_network_at(_weights(game, version, bot), game)
    network.name = f"{bot}-v{version}"
    return network


def _in_weights(bot: str) -> Packaged:
    return Packaged(
        lambda game, version: _weights(game, version, bot).exists(),
        lambda game, version, *_: _load_network(game, version, bot),
    )


def _expert(game: Game, version: int, seed: int, budget: int | None) -> Bot:
    expert = ExpertBot(game, _load_network(game, GUIDES[version]), budget, seed, version=version)
    expert.name = expert.name.partition("@")[0]
    return expert


def _in_script(file: str) -> Callable[[Game, int], bool]:
    return lambda game, version: (script_folder(game.rules, version) / file).exists()


PACKAGED = {
    "random": Packaged(lambda game, version: version == 0, lambda game, version, seed, _: RandomBot(seed)),
    "heuristic": Packaged(_in_script("weights.toml"), lambda game, version, *_: HeuristicBot(game, version=version)),
    "novice": Packaged(_in_script("novice.toml"), lambda game, version, seed, _: NoviceBot(game, seed, version)),
    "search": Packaged(_in_script("search.toml"), lambda game, version, seed, n: SearchBot(game, seed, n, version)),
    **{bot: _in_weights(bot) for bot in NETWORKS},
    "expert": Packaged(
        lambda game, version: version < len(GUIDES) and _weights(game, GUIDES[version]).exists(), _expert
    ),
}
TAKES_BUDGET = {"search", "expert"}
OVER_A_NETWORK = {"expert": len(GUIDES), "sample": 1}  # these play any game as BOT@PATH, in so many versions
# The version of a bare BOT@PATH. expert-v2 is fitted to pretrained-v3, and searches too little for another network.
USUAL_OVER_A_NETWORK = {"expert": 1, "sample": 0}
NUMBERS = dict.fromkeys(TAKES_BUDGET, r"-?\d{1,18}") | {"sample": r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"}  # after a colon


def versions_of(bot: str, game: Game) -> list[str]:
    """The versioned names that a packaged bot has in a game, oldest first."""
    numbers = itertools.takewhile(lambda version: PACKAGED[bot].exists(game, version), itertools.count())
    return [f"{bot}-v{number}" for number in numbers]


def packaged_bots(game: Game) -> list[str]:
    """Return the versioned names of all the packaged bots that play a game.

    Args:
        game: From `envs.load`.
    """
    return [name for bot in PACKAGED for name in versions_of(bot, game)]


def yardstick(game: Game) -> str:
    """The opponent that stays the same in every release, as that of a Gymnasium env must."""
    return "heuristic-v0" if versions_of("heuristic", game) else "random-v0"


def default_bot(game: Game) -> str:
    """Who plays where nobody was chosen: the newest heuristic, or `random` in a game without one."""
    return ["random-v0", *versions_of("heuristic", game)][-1]


class BotName(NamedTuple):
    """The parts of `bot-vVERSION:NUMBER@NETWORK`."""

    bot: str
    version: int
    number: str  # a budget or a temperature, if it has one
    network: str


def find_packaged(name: str, game: Game, seed: int) -> Bot | None:
    """The bot, if the name is that of a packaged one."""
    if not (parts := read_name(name, game)):
        return None
    if parts.bot == "sample":
        return SamplingBot(_network(parts, game), float(parts.number or 1), seed)
    budget = int(parts.number) if parts.number else None
    if parts.network:
        return ExpertBot(game, _network(parts, game), budget, seed, version=parts.version)
    bot = PACKAGED[parts.bot].make(game, parts.version, seed, budget)
    bot.made_of = bot.made_of or f"{parts.bot}-v{parts.version}"
    return bot


def _network(parts: BotName, game: Game) -> NetworkBot:
    """What follows the @."""
    if not _is_packaged_network(parts, game):
        return load_network_at(parts.network, game)
    found = find_packaged(parts.network, game, 0)
    if not isinstance(found, NetworkBot):
        raise FlorentineError(f"{parts.bot} needs a network bot after the @, not {quote(found and found.name)}")
    return found


def _is_packaged_network(parts: BotName, game: Game) -> bool:
    return "@" not in parts.network and read_name(parts.network, game) is not None


def names_packaged(name: str, game: Game) -> bool:
    """Whether a name is that of a packaged bot that reads no file of the user's."""
    parts = read_name(name, game)
    return parts is not None and (not parts.network or _is_packaged_network(parts, game))


def weights_of(name: str, game: Game) -> Path | None:
    """The file or the run that holds the network behind a packaged name, if there is one."""
    if not (parts := read_name(name, game)):
        return None
    if parts.network:
        return weights_of(parts.network, game) if _is_packaged_network(parts, game) else user_path(parts.network)
    if parts.bot == "expert":
        return _weights(game, GUIDES[parts.version])
    return _weights(game, parts.version, parts.bot) if parts.bot in NETWORKS else None


def read_name(name: str, game: Game) -> BotName | None:
    """None if it names no packaged bot. A wrong version or number is refused, as is a name with two meanings."""
    head, at, network = (part.strip() for part in name.partition("@"))
    match = re.fullmatch(r"([a-z]+(?:-[a-z])?)(?:-v(\d{1,9}))? ?(?:: ?([-+.\d]\S*))?", tidy(head))
    if not match or match[1] not in (OVER_A_NETWORK if at else PACKAGED):
        return None
    bot, version, number = match.groups("")
    known = [f"{bot}-v{each}" for each in range(OVER_A_NETWORK[bot])] if at else versions_of(bot, game)
    if not known:
        others = ", ".join(packaged_bots(game)) + (", and expert@PATH over a training run" if bot == "expert" else "")
        raise FlorentineError(f"{game.rules.full_name} has no {bot} bot, only {others}")
    if version and int(version) >= len(known):
        raise FlorentineError(f"unknown bot {quote(name)}; this release has {', '.join(known)} for {game.name}")
    if number and not (bot in NUMBERS and re.fullmatch(NUMBERS[bot], number)):
        raise wrong_number(bot, tidy(head).partition(":")[0].strip(), number)
    if at and not network:
        raise FlorentineError(f"{quote(name)} needs a training run or a weights file after the @")
    if not version and not at and _holds_network(user_path(name.strip())):
        raise FlorentineError(
            f"{quote(name)} names both a packaged bot and a network in the working folder; "
            f"write ./{name.strip()} for yours, or {known[-1]} for the packaged one"
        )
    usual = USUAL_OVER_A_NETWORK[bot] if at else len(known) - 1
    return BotName(bot, int(version or usual), number, network)


def _holds_network(path: Path) -> bool:
    return bot_file(path).is_file() if os.path.isdir(path) else zipfile.is_zipfile(path)  # noqa: PTH112 (a long name)


def wrong_number(bot: str, typed: str, number: str) -> FlorentineError:
    """The error for what follows the colon of a packaged bot's name, which was `typed` with or without a version."""
    if bot == "sample":
        return FlorentineError(f"the T of sample:T@PATH must be a temperature such as 0.5, not {quote(number)}")
    if bot in TAKES_BUDGET:
        return FlorentineError(f"the N of {bot}:N must be a whole number, not {quote(number)}")
    message = f"the bot {bot} takes no number, so {quote(f'{typed}:{number}')} is unknown"
    if bot in NETWORKS and re.fullmatch(NUMBERS["sample"], number):
        message += f"; to draw its moves at that temperature, write sample:{number}@{typed}"
    return FlorentineError(message)
