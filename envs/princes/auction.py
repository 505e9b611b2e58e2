"""The auction phase."""

from florentine.envs.engine.jit import NOBODY, Array, Record, jit
from florentine.envs.princes.actions import OPEN, WITHDRAW
from florentine.envs.princes.bits import bit, has
from florentine.envs.princes.cards import look_at_pile
from florentine.envs.princes.holdings import acquire, left_of, means
from florentine.envs.princes.state import (
    BIDDING,
    BUILDER,
    FIRST_FREEDOM,
    FIRST_ITEM,
    HOLDING,
    MOST_BUILDERS,
    NOTHING,
    PIECES,
    PRESTIGE,
    PRESTIGE_DECK,
    RECRUITING,
    STEP_DONE,
)

OPENING_BID = 200
RAISE_BY = 100


@jit
def first_of(state: Record, seats: int, seat: int) -> int:
    """The first of some seats, counting clockwise from `seat`."""
    while not has(seats, seat):
        seat = left_of(state, seat)
    return seat


@jit
def on_offer(state: Record, item: int) -> bool:
    return (state.supply[item] > 0) & has(~state.sold, item)


@jit
def has_room_for(state: Record, seat: int, item: int) -> bool:
    if item < PIECES:
        return has(state.fitting[seat], item)
    return item != BUILDER or state.counts[seat, BUILDER] < MOST_BUILDERS


@jit
def can_take(state: Record, seat: int, item: int, price: int) -> bool:
    return means(state, seat) >= price and has_room_for(state, seat, item)


@jit
def mark_openings(state: Record, legal: Array) -> None:
    legal[WITHDRAW] = True
    for item in range(FIRST_ITEM, FIRST_FREEDOM):
        legal[OPEN + item] = on_offer(state, item) and can_take(state, state.player, item, OPENING_BID)


@jit
def withdraw(state: Record) -> None:
    state.still_in &= ~bit(state.player)
    state.phase = STEP_DONE


@jit
def open_auction(state: Record, item: int) -> None:
    state.thing, state.phase = item, BIDDING
    state.bidders = state.still_in
    state.high_bidder, state.price = state.player, OPENING_BID


@jit
def raise_bid(state: Record) -> None:
    state.high_bidder = state.player
    state.price += RAISE_BY


@jit
def settle_auction(state: Record, components: Record) -> None:
    """The highest bidder, who is now the player to move, pays and receives the item."""
    item, price = state.thing, state.price
    state.sold |= bit(item)
    state.thing, state.high_bidder = NOTHING, NOBODY
    state.price = state.bidders = 0
    withdraw(state)
    acquire(state, components, item, price)
    if item == PRESTIGE:
        look_at_pile(state, PRESTIGE_DECK)
    elif item == RECRUITING:
        state.phase = HOLDING


@jit
def next_bidder(state: Record, components: Record) -> None:
    """The turn comes back to the highest bidder only when all the others have passed."""
    state.player = first_of(state, state.bidders, left_of(state, state.player))
    if state.player == state.high_bidder:
        settle_auction(state, components)
