"""Medici as a PettingZoo env. An illegal action forfeits in `env()`, and raises in `raw_env()`."""

from __future__ import annotations

from typing import Unpack

from florentine.envs.aec import GameEnv
from florentine.envs.games import LoadKeywords

__all__ = ["env", "raw_env"]


def env(
    players: int = 4,
    reward: str = "win",
    render_mode: str | None = None,
    *,
    illegal: str = "forfeit",
    **rules: Unpack[LoadKeywords],
) -> GameEnv:
    """Make Medici as a PettingZoo AEC env.

    Args:
        players: The number of seats, from 2 to 6.
        reward: `win` or `rank`, which pay at the end, or `score` or `lead`, which pay on every move.
        render_mode: `ansi`, `rgb_array` or `human`.
        illegal: Whether an illegal action is to `forfeit` the game, as the checkers of RL libraries need, or `raise`.
        **rules: `components`, `encoder` and `history` as for `envs.load`.

    Returns:
        The env, which needs a `reset`. `GameEnv` describes it.

    Raises:
        FlorentineError: An argument is unknown or out of range.
    """
    return GameEnv("medici-v0", players, reward, render_mode, illegal, **rules)


def raw_env(
    players: int = 4,
    reward: str = "win",
    render_mode: str | None = None,
    illegal: str = "raise",
    **rules: Unpack[LoadKeywords],
) -> GameEnv:
    """Return the same env as `env` does, in which an illegal action raises by default.

    Args:
        players, reward, render_mode, illegal: As for `env`.
        **rules: As for `env`.
    """
    return env(players, reward, render_mode, illegal=illegal, **rules)
