"""The packaged bots and their versions."""

import re
from collections.abc import Callable
from pathlib import Path

from florentine.baselines.bots.base import Bot, RandomBot
from florentine.baselines.bots.network import load_network_bot
from florentine.baselines.bots.search import SearchBot
from florentine.baselines.heuristics.script import HeuristicBot
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import quote, tidy

PRETRAINED = Path(__file__).with_name("pretrained")

# Each packaged bot's versions, oldest first. A maker takes the game, a seed, and the N of `name:N` if allowed.
PACKAGED: dict[str, list[Callable[..., Bot]]] = {
    "random": [lambda game, seed: RandomBot(seed)],
    "heuristic": [lambda game, seed: HeuristicBot(game)],
    "search": [SearchBot],
    "pretrained": [lambda game, seed: load_network_bot(PRETRAINED / f"{game.name}-v0.npz", game, "pretrained-v0")],
}
TAKES_BUDGET = {"search"}


def find_packaged(name: str, game: Game, seed: int) -> Bot | None:
    match = re.fullmatch(r"([a-z]+)(?:-v(\d{1,9}))? ?(?:: ?(-?\d{1,18}))?", tidy(name))
    if not match or match[1] not in PACKAGED:
        return None
    bot, version, budget = match.groups()
    versions = PACKAGED[bot]
    if version and int(version) >= len(versions):
        known = ", ".join(f"{bot}-v{number}" for number in range(len(versions)))
        raise FlorentineError(f"unknown bot {quote(name)}; this release has {known}")
    if budget and bot not in TAKES_BUDGET:
        raise FlorentineError(f"the bot {bot} takes no number, so {quote(name)} is unknown")
    return versions[int(version or -1)](game, seed, *([int(budget)] if budget else []))
