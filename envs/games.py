"""The table of games."""

import importlib
from collections.abc import Mapping
from typing import Any

import gymnasium
import pettingzoo

from florentine.envs.core.checks import check_integer, check_name
from florentine.envs.core.files import PathLike
from florentine.envs.core.game import Game
from florentine.envs.core.rules import Rules

# For each game, the module that holds the `RULES` of each version.
MODULES = {
    "medici": ["florentine.envs.medici"],
    "princes": ["florentine.envs.princes"],
    "florence": ["florentine.envs.florence"],
}
GAMES = tuple(MODULES)


def find_rules(name: str, version: int = 0) -> Rules:
    name = check_name("game", name, GAMES)
    version = check_integer(f"version of {name}", version, 0, len(MODULES[name]) - 1)
    return importlib.import_module(MODULES[name][version]).RULES


def load(
    name: str,
    players: int = 4,
    *,
    version: int = 0,
    components: PathLike | Mapping[str, Any] | None = None,
    **options: bool,
) -> Game:
    """A game by name, with its rule options as keywords, and optionally a corrected components file."""
    return Game(find_rules(name, version), players, options, components)


def register_games() -> None:
    for name, versions in MODULES.items():
        for version in range(len(versions)):
            gymnasium.register(
                f"florentine/{name.title()}-v{version}",
                entry_point="florentine.baselines.gym.single_seat:SingleSeatEnv",
                vector_entry_point="florentine.baselines.gym.vector:SingleSeatVectorEnv",
                kwargs={"game": name, "version": version},
            )
            if hasattr(pettingzoo, "register"):  # before 1.27 there is no registry
                entry_point = f"florentine.envs.{name}_v{version}:env"
                pettingzoo.register("aec", f"florentine/{name}-v{version}", entry_point=entry_point)
