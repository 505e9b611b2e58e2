"""Rollouts for AgileRL's PPO whose advantages stop at the end of a game."""

from typing import Any

from agilerl import rollouts


def collect_rollouts(agent: Any, env: Any, n_steps: int | None = None, **carried: Any) -> tuple[Any, ...]:
    """A stand-in for AgileRL's function of this name, for a vector env with same-step autoreset.

    AgileRL 2.58 flags the row that ends a game, but its advantages look for the flag on the row after. The last
    reward then reaches no earlier move, and the last move is credited with the next game.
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
