"""Who was winning, and what a move cost: estimated by letting the heuristic finish the game in every seat.

Each playout deals afresh all that the mover could not know, so a seat's review holds neither secrets nor hindsight. It
misses a plan that the heuristic would not follow up. A game without a heuristic is finished at random.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from florentine.baselines.bots.registry import HEURISTIC, seat_bot
from florentine.envs import Batch, State
from florentine.envs.engine.jit import Array

PLAYOUTS = 100  # for an estimate; a chance of winning is then good to about 5 points in 100
TRIAL_PLAYOUTS = 24  # for a first look, after which most moves are let off
SUSPECT, CLEAR = 0.5, 2.0  # standard errors by which a move must trail at the first look, and at the second


class Endings(NamedTuple):
    """Each array has a row for each playout, and a column for each seat."""

    scores: Array
    win_shares: Array


def chances(state: State) -> list[float]:
    """Return each seat's chance of winning from a state: its share of the wins in `PLAYOUTS` playouts."""
    if state.is_over:
        return state.win_shares
    return _play_out(state, range(PLAYOUTS)).win_shares.mean(axis=0).tolist()


def cost(state: State, played: int, advised: int) -> float | None:
    """Estimate what a move cost. The two moves meet the same deals.

    The estimate uses fresh playouts, so a lucky first look does not swell it. Small slips are missed, and now and then
    a sound move is blamed.

    Args:
        state: The position before the move.
        played, advised: The ids of the move, and of the one to compare it with.

    Returns:
        By how much the mover's final lead over the rivals' mean is smaller after `played`, or None unless that is
        `CLEAR` standard errors.
    """
    looks = (range(PLAYOUTS, PLAYOUTS + TRIAL_PLAYOUTS), SUSPECT), (range(PLAYOUTS), CLEAR)
    for worlds, errors in looks:
        losses = _leads(state, worlds, advised) - _leads(state, worlds, played)
        if losses.mean() <= errors * losses.std(ddof=1) / np.sqrt(len(losses)):
            return None
    return float(losses.mean())


def _leads(state: State, worlds: Sequence[int], action: int) -> Array:
    scores, players = _play_out(state, worlds, action).scores, state.game.players
    return (players * scores[:, state.player] - scores.sum(axis=1)) / (players - 1)


def _play_out(state: State, worlds: Sequence[int], first: int | None = None) -> Endings:
    """A playout for each seed of `worlds`. It begins with the action `first`, if that is given."""
    bot, rows = seat_bot(HEURISTIC, state.game, 0), np.arange(len(worlds))
    batch = Batch.from_states([state], copy=False).take(np.zeros_like(rows))
    step, shares = batch.resample(seeds=list(worlds)), np.zeros((len(worlds), state.game.players))
    actions = bot.choose_rows(batch, step, rows) if first is None else np.full(len(rows), first)
    while True:
        step = batch.step(actions, rows)
        shares[rows] = step.win_shares[rows]
        if not len(rows := rows[~step.done[rows]]):
            return Endings(batch.scores, shares)
        actions = bot.choose_rows(batch, step, rows)
