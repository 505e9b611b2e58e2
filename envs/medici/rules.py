"""The rules of Medici."""

from florentine.envs.engine.jit import NOBODY, Array, Record, inlined, jit
from florentine.envs.medici.actions import BID, DRAW, PASS, STOP
from florentine.envs.medici.scoring import add_lot_gain, update_outlook
from florentine.envs.medici.state import (
    AUCTION,
    CHOOSING_LOT,
    COMMODITIES,
    DAYS,
    GOLD,
    LARGEST_LOT,
    SEATS,
    TOP_LEVEL,
)


@jit
def left_of(state: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < state.players else 0


@jit
def room(state: Record, components: Record, seat: int) -> int:
    return components.holds[state.players] - state.loaded[seat]


@jit
def pile_size(state: Record, components: Record) -> int:
    return components.cards[state.players] - state.turned


@jit
def can_draw(state: Record, components: Record) -> bool:
    if state.lot_size == LARGEST_LOT or pile_size(state, components) == 0:
        return False
    fits = False
    for seat in range(SEATS):
        fits |= (seat < state.players) & (room(state, components, seat) > state.lot_size)
    return fits


@inlined
def mark_legal(state: Record, components: Record, legal: Array) -> None:
    if state.phase == CHOOSING_LOT:
        legal[STOP] = True
        legal[DRAW] = can_draw(state, components)
        return
    legal[PASS] = True
    if room(state, components, state.player) >= state.lot_size:
        for bid in range(max(state.high_bid, 0) + 1, state.scores[state.player] + 1):
            legal[BID + bid] = True


@inlined
def turn_up(state: Record, components: Record) -> None:
    """The top card of the pile joins the lot."""
    card = state.decks[state.day, state.turned]
    state.turned += 1
    state.lot_size += 1
    state.lot_value += components.card_value[card]
    state.unseen_value -= components.card_value[card]
    kind = components.card_kind[card]
    state.lot_goods[kind] += 1
    if kind != GOLD:
        add_lot_gain(state, components, kind)
    copy = components.first_copy[card]
    while not state.unseen[copy]:
        copy += 1
    state.unseen[copy] = 0


@jit
def clear_lot(state: Record) -> None:
    state.lot_size = state.lot_value = state.high_bid = 0
    state.lot_goods[:] = 0
    state.lot_gain[:] = 0
    state.high_bidder = NOBODY


@jit
def load_lot(state: Record, components: Record, seat: int) -> None:
    for place in range(state.turned - state.lot_size, state.turned):
        card = state.decks[state.day, place]
        state.ships[seat, state.loaded[seat]] = card
        state.loaded[seat] += 1
        kind = components.card_kind[card]
        if kind != GOLD:
            state.levels[kind, seat] = min(state.levels[kind, seat] + 1, TOP_LEVEL)
    state.cargo[seat] += state.lot_value
    update_outlook(state, components)


@jit
def begin_lot(state: Record, components: Record, selector: int) -> None:
    state.phase = CHOOSING_LOT
    state.selector = state.player = selector
    turn_up(state, components)


@jit
def begin_day(state: Record, components: Record) -> None:
    """Ships are emptied, and the poorest player selects: among equals, the first in the day's order."""
    state.ships[:] = 0
    state.loaded[:] = 0
    state.cargo[:] = 0
    state.unseen[:] = 1
    state.unseen_value = components.card_value.sum()
    state.turned = 0
    update_outlook(state, components)
    poorest = state.start_order[state.day, 0]
    for place in range(1, state.players):
        seat = state.start_order[state.day, place]
        if state.scores[seat] < state.scores[poorest]:
            poorest = seat
    begin_lot(state, components, poorest)


@jit
def end_day(state: Record, components: Record) -> None:
    for seat in range(state.players):
        state.scores[seat] += state.outlook[seat]
        for commodity in range(COMMODITIES):
            state.tracks[commodity, seat] = state.levels[commodity, seat]
    if state.day == DAYS - 1:
        state.player = NOBODY
    else:
        state.day += 1
        begin_day(state, components)


@jit
def fill_last_ship(state: Record, components: Record, seat: int) -> None:
    """The only ship with room is filled free, as far as the pile reaches."""
    for _ in range(min(room(state, components, seat), pile_size(state, components))):
        turn_up(state, components)
    load_lot(state, components, seat)
    clear_lot(state)


@jit
def settle_auction(state: Record, components: Record) -> None:
    """The highest bidder pays the bank and loads the lot. With no bid, the lot is out for the day."""
    if state.high_bidder != NOBODY:
        state.scores[state.high_bidder] -= state.high_bid
        load_lot(state, components, state.high_bidder)
    clear_lot(state)


@jit
def continue_day(state: Record, components: Record) -> None:
    """The next player with room selects, unless the pile is empty or only one ship has room."""
    open_ships, selector, seat = 0, NOBODY, state.selector
    for _ in range(state.players):
        seat = left_of(state, seat)
        if room(state, components, seat) > 0:
            selector = seat if open_ships == 0 else selector
            open_ships += 1
    if open_ships > 1 and pile_size(state, components) > 0:
        begin_lot(state, components, selector)
        return
    if open_ships == 1:
        fill_last_ship(state, components, selector)
    end_day(state, components)


@jit
def start(state: Record, components: Record) -> None:
    state.scores[: state.players] = components.florins[state.players]
    clear_lot(state)
    begin_day(state, components)


@inlined
def apply(state: Record, components: Record, action: int) -> None:
    if action == DRAW:
        turn_up(state, components)
        return
    if action > BID:
        state.high_bid = action - BID
        state.high_bidder = state.player
    if action != STOP and state.player == state.selector:
        settle_auction(state, components)
        continue_day(state, components)
    else:
        state.phase = AUCTION
        state.player = left_of(state, state.player)
