"""Who was winning, and what a move cost: estimated by letting the packaged network finish the game in every seat.

Each playout deals afresh all that the mover could not know, so a seat's review holds neither secrets nor hindsight. The
network draws its moves: a bot that always chooses alike would play nearly one line in every playout, and that line's
luck would pass for the worth of a move. A game without a network is finished by its novice, or else at random.
"""

from typing import NamedTuple

import numpy as np

from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.packaged import versions_of
from florentine.baselines.bots.registry import seat_bot
from florentine.envs import Batch, Game, State
from florentine.envs.engine.jit import Array

PLAYOUTS = 100  # for an estimate; a chance of winning is then good to about 5 points in 100


class Look(NamedTuple):
    """The seeds of some deals, and the standard errors by which a move must trail on them."""

    deals: range
    errors: float


# A short look lets most moves off. The last confirms a move on fresh deals, and gives its figure.
LOOKS = Look(range(24), 0.5), Look(range(100, 100 + PLAYOUTS), 2.0), Look(range(200, 200 + PLAYOUTS), 2.0)


class Endings(NamedTuple):
    """Each array has a row for each playout, and a column for each seat."""

    scores: Array
    win_shares: Array


def chances(state: State) -> list[float]:
    """Return each seat's chance of winning from a state: its share of the wins in `PLAYOUTS` playouts."""
    if state.is_over:
        return state.win_shares
    return _play_out(state, np.arange(PLAYOUTS)).win_shares.mean(axis=0).tolist()


def cost(state: State, played: int, advised: int) -> float | None:
    """Estimate what a move cost. Small slips are missed.

    Args:
        state: The position before the move.
        played, advised: The ids of the move, and of the one to compare it with.

    Returns:
        By how much the mover's final lead over the rivals' mean is smaller after `played`, or None unless the move
        trails at each of `LOOKS`.
    """
    for deals, errors in LOOKS:
        losses = _losses(state, deals, played, advised)
        if losses.mean() <= errors * losses.std(ddof=1) / np.sqrt(len(losses)):
            return None
    return float(losses.mean())


def _losses(state: State, deals: range, played: int, advised: int) -> Array:
    """The two moves meet the same deals."""
    scores = _play_out(state, np.tile(deals, 2), np.repeat([played, advised], len(deals))).scores
    players = state.game.players
    leads = (players * scores[:, state.player] - scores.sum(axis=1)) / (players - 1)
    return leads[len(deals) :] - leads[: len(deals)]


def _play_out(state: State, deals: Array, first: Array | None = None) -> Endings:
    """A playout for each seed of `deals`. They begin with the actions `first`, if those are given."""
    bot, rows = _finisher(state.game, int(deals[0])), np.arange(len(deals))
    batch = Batch.from_states([state], copy=False).take(np.zeros_like(rows))
    step, shares = batch.resample(seeds=deals.tolist()), np.zeros((len(deals), state.game.players))
    actions = bot.choose_rows(batch, step, rows) if first is None else first
    while True:
        step = batch.step(actions, rows)
        shares[rows] = step.win_shares[rows]
        if not len(rows := rows[~step.done[rows]]):
            return Endings(batch.scores, shares)
        actions = bot.choose_rows(batch, step, rows)


def _finisher(game: Game, seed: int) -> Bot:
    if networks := versions_of("pretrained", game):
        return seat_bot(f"sample@{networks[-1]}", game, seed)
    return seat_bot(["random-v0", *versions_of("novice", game)][-1], game, seed)
