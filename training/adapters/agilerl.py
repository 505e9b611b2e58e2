"""Rollouts for AgileRL's PPO whose advantages stop at the end of a game."""

from __future__ import annotations

from typing import Any

from agilerl import rollouts

__all__ = ["collect_rollouts"]


def collect_rollouts(agent: Any, env: Any, n_steps: int | None = None, **carried: Any) -> tuple[Any, ...]:
    """Collect a rollout as AgileRL's function of this name does, with advantages that stop at the end of a game.

    AgileRL 2.58 flags the row that ends a game, but its advantages look for the flag on the row after. The last reward
    then reaches no earlier move, and the last move is credited with the next game.

    Args:
        agent: AgileRL's `PPO`, whose rollout buffer is filled.
        env: A vector env made with `autoreset_mode="SameStep"`.
        n_steps: The steps to take in each game. None leaves that to AgileRL.
        **carried: AgileRL's other keywords, such as `last_obs`, with which a rollout goes on from the one before.

    Returns:
        What AgileRL's function returns: the scores of the finished games, and the last observations, flags, running
        scores and info.
    """
    scores, observations, ended, running, info = rollouts.collect_rollouts(agent, env, n_steps, **carried)
    buffer = agent.rollout_buffer
    if buffer.use_gae:
        *_, values = agent.get_action(observations, action_mask=info["action_mask"])
        ends = buffer.buffer["dones"]
        buffer.buffer["dones"] = ends.roll(1, dims=0)
        buffer.compute_returns_and_advantages(last_value=values, last_done=ended)
        buffer.buffer["dones"] = ends
    return scores, observations, ended, running, info
