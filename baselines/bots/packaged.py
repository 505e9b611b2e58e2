"""The packaged bots. Their versions count from 0 within each version of each game."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from florentine.baselines.bots.base import Bot, RandomBot
from florentine.baselines.bots.network import load_network_bot
from florentine.baselines.bots.novice import NoviceBot
from florentine.baselines.bots.search import SearchBot
from florentine.baselines.heuristics.script import HeuristicBot, file_stem, script_folder
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import quote, tidy

PRETRAINED = Path(__file__).with_name("pretrained")


class Packaged(NamedTuple):
    exists: Callable[[Game, int], bool]  # whether a game has this version
    make: Callable[[Game, int, int, int | None], Bot]  # from the game, the version, a seed and the N of `name:N`


def _weights(game: Game, version: int) -> Path:
    return PRETRAINED / f"{file_stem(game.rules)}-v{version}.npz"


def _in_script(file: str) -> Callable[[Game, int], bool]:
    return lambda game, version: (script_folder(game.rules, version) / file).exists()


PACKAGED = {
    "random": Packaged(lambda game, version: version == 0, lambda game, version, seed, _: RandomBot(seed)),
    "heuristic": Packaged(_in_script("weights.toml"), lambda game, version, *_: HeuristicBot(game, version=version)),
    "novice": Packaged(_in_script("novice.toml"), lambda game, version, seed, _: NoviceBot(game, seed, version)),
    "search": Packaged(_in_script("search.toml"), lambda game, version, seed, n: SearchBot(game, seed, n, version)),
    "pretrained": Packaged(
        lambda game, version: _weights(game, version).exists(),
        lambda game, version, *_: load_network_bot(_weights(game, version), game, f"pretrained-v{version}"),
    ),
}
TAKES_BUDGET = {"search"}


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
    match = re.fullmatch(r"([a-z]+)(?:-v(\d{1,9}))? ?(?:: ?(-?\d{1,18}))?", tidy(name))
    if not match or match[1] not in PACKAGED:
        return None
    bot, version, budget = match.groups()
    known = versions_of(bot, game)
    if not known:
        raise FlorentineError(f"{game.name}-v{game.version} has no {bot} bot, only {', '.join(packaged_bots(game))}")
    if version and int(version) >= len(known):
        raise FlorentineError(f"unknown bot {quote(name)}; this release has {', '.join(known)} for {game.name}")
    if budget and bot not in TAKES_BUDGET:
        raise FlorentineError(f"the bot {bot} takes no number, so {quote(name)} is unknown")
    return PACKAGED[bot].make(game, int(version or len(known) - 1), seed, int(budget) if budget else None)
