"""The recent moves of a game, as compiled code keeps them.

They are an array with a row for each point of view, newest first, and 0 before the game's start. A game with secret
actions has a row for each seat and a last one for an onlooker. Other games have one row for everybody.
"""

import numpy as np

from florentine.envs.core.rules import MOST_SEATS, Rules
from florentine.envs.engine.jit import NOBODY, Array, inlined

ENTRY = np.dtype(np.uint16)  # holds a move: (its action's number + 1) * MOST_SEATS + its mover
ONLOOKER = MOST_SEATS  # in place of a seat


def no_moves(rules: Rules, length: int, *games: int) -> Array:
    """Room for `length` recent moves, of one game or of a number of them."""
    return np.zeros((*games, 1 if rules.seen_as is None else rules.player_counts[-1] + 1, length), ENTRY)


@inlined
def entry_of(mover: int, number: int) -> int:
    return (number + 1) * MOST_SEATS + mover


def split_entries(entries: Array) -> list[tuple[int, int]]:
    """The mover and the action's number of each."""
    return list(zip((entries % MOST_SEATS).tolist(), (entries // MOST_SEATS - 1).tolist(), strict=True))


@inlined
def view_of(recent: Array, seat: int) -> int:
    return min(seat, len(recent) - 1)


@inlined
def remember(recent: Array, mover: int, action: int, shown: int) -> None:
    """Rivals see the action as the number `shown`, or not at all if that is NOBODY."""
    for view in range(len(recent)):
        number, entries = action if view == mover else shown, recent[view]
        if number != NOBODY:
            for age in range(len(entries) - 1, 0, -1):
                entries[np.uint64(age)] = entries[np.uint64(age - 1)]  # unsigned, the loop becomes one copy
            entries[0] = entry_of(mover, number)


@inlined
def forget_all(recent: Array) -> None:
    for view in range(len(recent)):
        for age in range(recent.shape[1]):
            recent[view, age] = 0


@inlined
def forget_rivals_secrets(recent: Array, keeper: int) -> None:
    """Leave every seat but `keeper` with what an onlooker saw."""
    for view in range(len(recent) - 1):
        if view != keeper:
            for age in range(recent.shape[1]):
                recent[view, age] = recent[-1, age]


@inlined
def write_history(recent: Array, length: int, seat: int, players: int, out: Array) -> None:
    """Fill the `history` field, which ends an observation."""
    entries, start = recent[view_of(recent, seat)], len(out) - 2 * length
    for age in range(length):
        entry = np.int32(entries[age])
        mover = (entry & (MOST_SEATS - 1)) - seat
        out[np.uint64(start + 2 * age)] = (mover + 1 + (players if mover < 0 else 0)) if entry else 0
        out[np.uint64(start + 2 * age + 1)] = entry // MOST_SEATS
