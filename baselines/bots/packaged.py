"""The packaged bots. Their versions count from 0 within each version of each game."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from florentine.baselines.bots.base import Bot, RandomBot
from florentine.baselines.bots.expert import ExpertBot
from florentine.baselines.bots.novice import NoviceBot
from florentine.baselines.bots.search import SearchBot
from florentine.baselines.heuristics.script import HeuristicBot, file_stem, script_folder
from florentine.baselines.networks.network import NetworkBot, load_network_bot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import quote, tidy

PRETRAINED = Path(__file__).parents[1] / "networks" / "pretrained"
EXPERT_GUIDES = [1]  # for each version of `expert`, that of the `pretrained` which guides it


class Packaged(NamedTuple):
    exists: Callable[[Game, int], bool]  # whether a game has this version
    make: Callable[[Game, int, int, int | None], Bot]  # from the game, the version, a seed and the N of `name:N`


def _weights(game: Game, version: int) -> Path:
    return PRETRAINED / f"{file_stem(game.rules)}-v{version}.npz"


def _pretrained(game: Game, version: int) -> NetworkBot:
    return load_network_bot(_weights(game, version), game, f"pretrained-v{version}")


def _expert(game: Game, version: int, seed: int, budget: int | None) -> Bot:
    expert = ExpertBot(game, _pretrained(game, EXPERT_GUIDES[version]), budget, seed)
    expert.name = expert.name.partition("@")[0]
    return expert


def _in_script(file: str) -> Callable[[Game, int], bool]:
    return lambda game, version: (script_folder(game.rules, version) / file).exists()


PACKAGED = {
    "random": Packaged(lambda game, version: version == 0, lambda game, version, seed, _: RandomBot(seed)),
    "heuristic": Packaged(_in_script("weights.toml"), lambda game, version, *_: HeuristicBot(game, version=version)),
    "novice": Packaged(_in_script("novice.toml"), lambda game, version, seed, _: NoviceBot(game, seed, version)),
    "search": Packaged(_in_script("search.toml"), lambda game, version, seed, n: SearchBot(game, seed, n, version)),
    "pretrained": Packaged(
        lambda game, version: _weights(game, version).exists(),
        lambda game, version, *_: _pretrained(game, version),
    ),
    "expert": Packaged(
        lambda game, version: version < len(EXPERT_GUIDES) and _weights(game, EXPERT_GUIDES[version]).exists(), _expert
    ),
}
TAKES_BUDGET = {"search", "expert"}


def versions_of(bot: str, game: Game) -> list[str]:
    """The versioned names that a packaged bot has in a game, oldest first."""
    numbers = itertools.takewhile(lambda version: PACKAGED[bot].exists(game, version), itertools.count())
    return [f"{bot}-v{number}" for number in numbers]


def packaged_bots(game: Game) -> list[str]:
    """The versioned names of all the packaged bots that play a game."""
    return [name for bot in PACKAGED for name in versions_of(bot, game)]


def yardstick(game: Game) -> str:
    """The default opponent."""
    return "heuristic-v0" if versions_of("heuristic", game) else "random-v0"


def find_packaged(name: str, game: Game, seed: int) -> Bot | None:
    if not (parts := _read_name(name, game)):
        return None
    bot, version, budget, path = parts
    if path:
        network: Any = None if "@" in path else find_packaged(path, game, seed)
        return ExpertBot(game, network or path, budget, seed)
    return PACKAGED[bot].make(game, version, seed, budget)


def weights_of(name: str, game: Game) -> Path | None:
    """The file or the run that holds the network behind a packaged name, if there is one."""
    bot, version, _, path = _read_name(name, game) or ("", 0, None, "")
    if path:
        return (None if "@" in path else weights_of(path, game)) or Path(path).expanduser()
    if bot == "expert":
        return _weights(game, EXPERT_GUIDES[version])
    return _weights(game, version) if bot == "pretrained" else None


def _read_name(name: str, game: Game) -> tuple[str, int, int | None, str] | None:
    """The parts of `bot-vVERSION:BUDGET@PATH`, if it names a packaged bot."""
    head, at, path = (part.strip() for part in name.partition("@"))
    match = re.fullmatch(r"([a-z]+)(?:-v(\d{1,9}))? ?(?:: ?(-?\d{1,18}))?", tidy(head))
    if not match or match[1] not in PACKAGED or (at and match[1] != "expert"):
        return None
    bot, version, budget = match.groups()
    # Over a network of the user's, the expert plays any game.
    known = [f"expert-v{number}" for number in range(len(EXPERT_GUIDES))] if at else versions_of(bot, game)
    if not known:
        others = ", ".join(packaged_bots(game)) + (", and expert@PATH over a training run" if bot == "expert" else "")
        raise FlorentineError(f"{game.rules.full_name} has no {bot} bot, only {others}")
    if version and int(version) >= len(known):
        raise FlorentineError(f"unknown bot {quote(name)}; this release has {', '.join(known)} for {game.name}")
    if budget and bot not in TAKES_BUDGET:
        raise FlorentineError(f"the bot {bot} takes no number, so {quote(name)} is unknown")
    if at and not path:
        raise FlorentineError(f"{quote(name)} needs a training run or a weights file after the @")
    return bot, int(version or len(known) - 1), int(budget) if budget else None, path
