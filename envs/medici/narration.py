"""Medici's moves in words."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.actions import BID, DRAW, PASS, STOP
from florentine.envs.medici.components import card_names
from florentine.envs.medici.rules import fill_last_ship, room, settle_auction
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import COMMODITY_NAMES
from florentine.envs.render.story import counted, listing

HAS_SECRETS = False
CAVEAT = ""


def opening(state: Record, components: Record, viewer: int | None) -> Iterator[str]:
    players = state.players
    yield (
        f"Each of the {players} seats has {components.florins[players]} florins and a ship of "
        f"{counted(components.holds[players], 'hold')}. A day's pile has {counted(components.cards[players], 'card')}."
    )
    yield _new_day(state)
    yield _new_lot(state, components)


def narrate(before: Record, after: Record, components: Record, action: int, viewer: int | None) -> Iterator[str]:
    seat = before.player
    if action == DRAW:
        yield f"Seat {seat} draws {_lot(after, components)[-1]}."
    elif action == STOP:
        yield f"Seat {seat} auctions {listing(_lot(before, components))}, worth {before.lot_value}."
    else:
        yield f"Seat {seat} passes." if action == PASS else f"Seat {seat} bids {action - BID}."
        if seat == before.selector:
            yield from _settlement(before.copy(), after, components, action)


def _lot(state: Record, components: Record) -> list[str]:
    names = card_names(components)
    return [names[card] for card in state.decks[state.day, state.turned - state.lot_size : state.turned]]


def _settlement(state: Record, after: Record, components: Record, action: int) -> Iterator[str]:
    """A new day empties the ships, so this steps a copy of the state as far as the scoring."""
    if action > BID:
        state.high_bidder, state.high_bid = state.player, action - BID
    lot = listing(_lot(state, components))
    if state.high_bidder == NOBODY:
        yield f"Nobody buys {lot}."
    else:
        yield f"Seat {state.high_bidder} buys {lot} for {state.high_bid}."
    settle_auction(state, components)
    if after.day != state.day or after.player == NOBODY:
        yield from _last_ship(state, components)
        yield f"Day {state.day + 1} is scored."
        yield from (_pay(state, components, seat) for seat in range(state.players))
    if after.day != state.day:
        yield _new_day(after)
    if after.player != NOBODY:
        yield _new_lot(after, components)


def _new_day(state: Record) -> str:
    order = listing(state.start_order[state.day, : state.players])
    return f"Day {state.day + 1} begins. The poorest seat starts, and today a tie goes by the order {order}."


def _new_lot(state: Record, components: Record) -> str:
    return f"Seat {state.selector} starts a lot with {_lot(state, components)[0]}."


def _last_ship(state: Record, components: Record) -> Iterator[str]:
    seats = [seat for seat in range(state.players) if room(state, components, seat)]
    if len(seats) == 1:
        turned, names = state.turned, card_names(components)
        fill_last_ship(state, components, seats[0])
        if cards := [names[card] for card in state.decks[state.day, turned : state.turned]]:
            yield f"Seat {seats[0]} has the last ship with room, and loads {listing(cards)} free."


def _pay(state: Record, components: Record, seat: int) -> str:
    parts = [f"{cargo_pay(state, components, seat, state.cargo[seat])} for a cargo of {state.cargo[seat]}"]
    for commodity, name in enumerate(COMMODITY_NAMES):
        if pay := track_pay(state, components, seat, commodity, state.levels[commodity, seat]):
            parts.append(f"{pay} for {name}")
    return f"Seat {seat} is paid {state.outlook[seat]}: {listing(parts)}."
