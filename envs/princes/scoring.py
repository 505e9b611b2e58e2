"""What works, bonus cards and prestige cards are worth."""

import numpy as np

from florentine.envs.engine.jit import Record, inlined, jit
from florentine.envs.princes.bits import lowest
from florentine.envs.princes.holdings import REWARD
from florentine.envs.princes.state import (
    ADDING,
    BONUS_CARDS,
    FIRST_BONUS,
    FIRST_PRESTIGE,
    IN_HAND,
    JESTER,
    MOST_NEEDS,
    NOTHING,
    PRESTIGE_CARDS,
    SEATS,
    WORKS,
)

BUILDING_VALUE, LANDSCAPE_VALUE, FREEDOM_VALUE, JESTER_VALUE = 4, 3, 3, 2
FULL_MATCH = BUILDING_VALUE + LANDSCAPE_VALUE + FREEDOM_VALUE


@jit
def base_value(state: Record, seat: int) -> int:
    """What jesters, and profession and recruiting cards, add to every work."""
    return JESTER_VALUE * state.counts[seat, JESTER] + state.counts[seat, IN_HAND] + state.counts[seat, WORKS]


@jit
def work_value(state: Record, seat: int, profession: int) -> int:
    """The value of a profession that the player has, before bonus cards."""
    return state.matched[seat, profession] + base_value(state, seat)


@jit
def bonus_value(state: Record, components: Record, seat: int, bonus: int) -> int:
    """What a bonus card adds to the work in hand, or else would add to one begun now."""
    if state.phase == ADDING and seat == state.player:
        return state.bonus_values[seat, bonus]
    return max(state.bonus_values[seat, bonus] + components.bonus_shift[bonus], 0)


@jit
def bonus_in_hand(state: Record, components: Record, seat: int) -> int:
    total, cards = 0, state.hands[seat] & BONUS_CARDS
    while cards:
        total += bonus_value(state, components, seat, lowest(cards) - FIRST_BONUS)
        cards &= cards - 1
    return total


@jit
def best_of_rivals(state: Record, seat: int, feature: int) -> int:
    best = 0
    for rival in range(SEATS):  # empty seats count nothing, and a fixed loop unrolls
        best = max(best, state.counts[rival, feature] if rival != seat else 0)
    return best


@inlined
def prestige_margin(state: Record, components: Record, seat: int, prestige: int) -> int:
    """A player's lead over the best rival in what a card counts; or minus all that its conditions lack."""
    feature = components.most[prestige]
    if feature != NOTHING:
        return state.counts[seat, feature] - best_of_rivals(state, seat, feature)
    margin = 0
    for need in range(MOST_NEEDS):
        feature, least = components.conditions[prestige, need, 0], components.conditions[prestige, need, 1]
        margin += min(state.counts[seat, feature] - least, 0)
    return margin


@jit
def prestige_pay(state: Record, components: Record, seat: int, prestige: int, margin: int) -> int:
    """What a prestige card pays at that margin. Having none of a thing is no lead."""
    feature = components.most[prestige]
    is_met = (margin >= 0) & ((feature == NOTHING) | (state.counts[seat, max(feature, 0)] > 0))
    return is_met * components.prize[prestige, 1 if margin == 0 else 0]


@jit
def prestige_in_hand(state: Record, components: Record, seat: int) -> int:
    total, cards = 0, state.hands[seat] & PRESTIGE_CARDS
    while cards:
        prestige = lowest(cards) - FIRST_PRESTIGE
        cards &= cards - 1
        margin = prestige_margin(state, components, seat, prestige)
        total += prestige_pay(state, components, seat, prestige, margin)
    return total


@jit
def best_work_so_far(state: Record) -> int:
    best = 0
    for seat in range(state.players):
        best = max(best, state.best_work[seat])
    return best


@jit
def reward_best_work(state: Record) -> None:
    best = best_work_so_far(state)
    for seat in range(state.players):
        if state.best_work[seat] == best > 0:
            state.scores[seat] += REWARD
    state.best_work[:] = 0


@jit
def standing(state: Record, components: Record, seat: int) -> int:
    """Most PP wins, then most florins."""
    return (np.int64(state.scores[seat]) << 32) + state.florins[seat]
