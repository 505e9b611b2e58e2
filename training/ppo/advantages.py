"""Generalised advantage estimation for turn-based games in which one policy plays several seats."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs import FlorentineError
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array


def seat_advantages(
    seats: ArrayLike,
    rewards: ArrayLike,
    dones: ArrayLike,
    values: ArrayLike,
    last_seats: ArrayLike,
    last_values: ArrayLike,
    gamma: float = 1.0,
    gae_lambda: float = 0.9,
) -> tuple[Array, Array]:
    """Estimate the advantages of a rollout in which one policy plays several seats. It needs no torch.

    Consecutive rows of a game belong to different players, so stock GAE would credit a move with the next player's
    value. Here a decision's reward is all that its seat gets until its next decision, its successor is that decision,
    and a game's end closes every seat. At the rollout's end only the seat to move has a value to bootstrap from. Every
    other seat's last row gets no advantage, keeps its own value as its return, and still bootstraps the row before it.

    Args:
        seats: `[steps, games]`; `step.player` before each move.
        rewards: `[steps, games, players]`; `step.rewards` after it.
        dones: `[steps, games]`; `step.done` after it.
        values: `[steps, games]`; the critic's value for the mover, before the move.
        last_seats: `[games]`; `step.player` after the last move.
        last_values: `[games]`; the critic's value for that seat.
        gamma: The discount for each of a seat's own decisions.
        gae_lambda: The lambda of the advantages.

    Returns:
        The advantage and the return of each decision, both float32 `[steps, games]`.

    Raises:
        FlorentineError: A shape does not match that of `rewards`, or a seat does not exist.
    """
    paid = np.ascontiguousarray(rewards, np.float32)
    if paid.ndim != 3:
        raise FlorentineError(f"rewards must have the shape [steps, games, players], not {list(paid.shape)}")
    steps, games, players = paid.shape
    movers = _shaped("seats", seats, np.int64, steps, games)
    last_movers = _shaped("last_seats", last_seats, np.int64, games)
    for name, given in (("seats", movers), ("last_seats", last_movers)):
        if ((given < 0) | (given >= players)).any():
            raise FlorentineError(f"{name} must be from 0 to {players - 1}, not {given.min()} to {given.max()}")
    ended, worth = _shaped("dones", dones, np.bool_, steps, games), _shaped("values", values, np.float32, steps, games)
    last_worth = _shaped("last_values", last_values, np.float32, games)
    advantages = np.zeros((steps, games), np.float32)
    ahead = np.empty((3, players))
    _sweep(movers, paid, ended, worth, last_movers, last_worth, float(gamma), float(gae_lambda), ahead, advantages)
    return advantages, advantages + worth


def _shaped(name: str, values: ArrayLike, dtype: type, *shape: int) -> Array:
    array = np.asarray(values)
    if array.shape != shape:
        raise FlorentineError(f"{name} must have the shape {list(shape)} to match rewards, not {list(array.shape)}")
    return np.array(array, dtype, order="C")


@kernel()
def _sweep(
    seats: Array,
    rewards: Array,
    dones: Array,
    values: Array,
    last_seats: Array,
    last_values: Array,
    gamma: float,
    gae_lambda: float,
    ahead: Array,
    advantages: Array,
) -> None:
    # For each seat, looking forward: its rewards until its next decision, and that decision's value and advantage.
    owed, next_value, next_advantage = ahead[0], ahead[1], ahead[2]
    for game in range(seats.shape[1]):
        ahead[:] = 0
        has_successor = 1 << last_seats[game]  # a bit a seat
        next_value[last_seats[game]] = last_values[game]
        for step in range(seats.shape[0] - 1, -1, -1):
            if dones[step, game]:
                ahead[:] = 0
                has_successor = -1
            for seat in range(len(owed)):
                owed[seat] += rewards[step, game, seat]
            seat, value = seats[step, game], values[step, game]
            if has_successor >> seat & 1:
                error = owed[seat] + gamma * next_value[seat] - value
                advantages[step, game] = error + gamma * gae_lambda * next_advantage[seat]
            owed[seat], next_value[seat], next_advantage[seat] = 0, value, advantages[step, game]
            has_successor |= 1 << seat
