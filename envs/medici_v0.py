"""Medici as a PettingZoo env. An illegal action forfeits in `env()`, and raises in `raw_env()`."""

from typing import Unpack

from florentine.envs.aec import GameEnv, forfeiting
from florentine.envs.games import LoadKeywords

__all__ = ["env", "raw_env"]


def raw_env(
    players: int = 4,
    reward: str = "win",
    render_mode: str | None = None,
    illegal: str = "raise",
    **rules: Unpack[LoadKeywords],
) -> GameEnv:
    return GameEnv("medici-v0", players, reward, render_mode, illegal, **rules)


env = forfeiting(raw_env)
