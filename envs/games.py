"""Registering games, and loading them by name."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any, TypedDict

import gymnasium
import pettingzoo

from florentine.envs.core.encoders import Encoder, find_encoder
from florentine.envs.core.game import Game
from florentine.envs.core.registry import INSTALLED, REGISTERED, find_rules, split_name
from florentine.envs.core.rules import Rules
from florentine.envs.util.checks import quote, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.files import PathLike

__all__ = ["GAMES", "LoadKeywords", "find_encoder", "find_rules", "load", "register", "register_installed"]

PACKAGED = {
    "medici-v0": "florentine.envs.medici:RULES",
    "princes-v0": "florentine.envs.princes:RULES",
    "florence-v0": "florentine.envs.florence:RULES",
}
GAMES = tuple(dict.fromkeys(split_name(name)[0] for name in PACKAGED))
ENTRY_POINTS = "florentine.games"


class LoadKeywords(TypedDict, total=False):
    """The keywords of `load` that every game takes."""

    version: int
    components: PathLike | Mapping[str, Any] | None
    encoder: str | Encoder
    history: int


def load(
    name: str | Rules,
    players: int = 4,
    *,
    version: int = 0,
    components: PathLike | Mapping[str, Any] | None = None,
    encoder: str | Encoder = "features",
    history: int = 0,
    **options: bool,
) -> Game:
    """Load a game. It is compiled when it is first played, and later runs read it from a cache.

    Args:
        name: `medici`, `princes`, `florence` or another of `game_names()`, with or without a version as in `medici-v0`.
            It may also be a game's `Rules`.
        players: The number of seats.
        version: Of the game, if its name does not give one.
        components: A corrected copy of the game's `components.toml`, as its path or its contents.
        encoder: What an observation holds. `features` is the facts with totals worked out from them. `raw` is every
            fact as flags and counts, with boards as planes. An `Encoder` is your own function of either.
        history: How many of the last moves to append to an observation, up to 1,024. They are the field `history`, of
            shape `[history, 2]`, newest first, with zeros before the start of the game. Column 0 is the mover, from 1
            for the observer and then clockwise. Column 1 is the action's id plus 1, where the numbers of rivals' secret
            choices follow the actions'. Both are whole numbers to embed.
        **options: The game's rule options, each True or False. All are off by default.

    Returns:
        The game, from which `new_state` deals.

    Raises:
        FlorentineError: There is no such game, version, table size, option or encoder, or the components are wrong.
    """
    rules = name if isinstance(name, Rules) else find_rules(name, version)
    return Game(rules, players, options, components, encoder=encoder, history=history)


def register(rules: Rules) -> None:
    """Make a game loadable by its name and version.

    The name then works in `load`, records, evaluation and training, and in the registries of Gymnasium, as
    `florentine/Name-v0`, and of PettingZoo, as `florentine/name-v0`.

    Args:
        rules: The game. Registering the same object again does nothing.

    Raises:
        FlorentineError: Other rules have taken this name and version.
    """
    if not isinstance(rules, Rules):
        raise FlorentineError(f"register takes an envs.Rules, not {quote(rules)}")
    key = rules.name, rules.version
    if key not in INSTALLED and key not in REGISTERED:
        REGISTERED[key] = rules
        _register_envs(*key, {"game": rules})  # whole, since a worker may not know the name
    elif find_rules(*key) is not rules:
        raise FlorentineError(f"{rules.full_name} is already registered; give these rules another name or version")


def register_installed() -> None:
    """List the packaged games and those of other packages, without importing any."""
    others = [(point.name, point.value) for point in entry_points(group=ENTRY_POINTS)]
    for full_name, source in [*PACKAGED.items(), *others]:
        name, version = split_name(full_name)
        key = tidy(name), version or 0
        if key in INSTALLED or not Rules.NAME.fullmatch(key[0]):
            warnings.warn(f"{source} is left out: {quote(full_name)} is taken, or is no game's name", stacklevel=2)
        else:
            INSTALLED[key] = source
            _register_envs(*key, {"game": key[0], "version": key[1]})


def _register_envs(name: str, version: int, keywords: dict[str, Any]) -> None:
    gymnasium.register(
        f"florentine/{name.title()}-v{version}",
        entry_point="florentine.baselines.gym.single_seat:SingleSeatEnv",
        vector_entry_point="florentine.baselines.gym.vector:SingleSeatVectorEnv",
        kwargs=keywords,
    )
    if hasattr(pettingzoo, "register"):  # before 1.27 there is no registry
        keywords = {**keywords, "illegal": "forfeit"}
        pettingzoo.register("aec", f"florentine/{name}-v{version}", "florentine.envs.aec:GameEnv", kwargs=keywords)
