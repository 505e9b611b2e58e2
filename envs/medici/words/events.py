"""What happens in Medici, as events."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.actions import BID, DRAW, PASS, STOP
from florentine.envs.medici.components import card_names
from florentine.envs.medici.rules import fill_last_ship, room, settle_auction
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import COMMODITY_NAMES
from florentine.envs.words.events import Event, Kind, event, joined
from florentine.envs.words.words import Payday

LOT = ("lot", "size", "worth")
EVENT_KINDS = {
    "setup": Kind("what each seat has, and the size of a day's pile", ("players", "florins", "holds", "pile")),
    "round": Kind("a day begins; `order` breaks a tie for the poorest seat", ("order",)),
    "lot": Kind("a seat starts a lot", ("card",)),
    "draw": Kind("it adds a card to the lot", ("card",)),
    "auction": Kind("it puts the lot up for auction; `worth` is the sum of its `size` cards", LOT),
    "bid": Kind("a seat bids", ("price",)),
    "pass": Kind("a seat passes"),
    "sale": Kind("a seat buys the lot", (*LOT, "price")),
    "payment": Kind("the buyer pays, with the source `lots`", ("points", "source")),
    "unsold": Kind("nobody has bid for the lot", LOT),
    "free_load": Kind("the last ship with room is filled free", LOT),
    "payday": Kind("the day is scored"),
    "income": Kind("a seat is paid for the day", ("total",)),
    "award": Kind(
        "one part of that, from `cargo` or a commodity; `level` is the cargo's worth or the track's level, "
        "and the points include the `bonus`",
        ("points", "source", "level", "bonus"),
    ),
}
SOURCES = ("lots", "cargo", *COMMODITY_NAMES)


def round_number(state: Record) -> int:
    return state.day + 1


def opening_events(state: Record, components: Record) -> Iterator[Event]:
    players = state.players
    florins, holds, pile = components.florins[players], components.holds[players], components.cards[players]
    yield event("setup", players=players, florins=florins, holds=holds, pile=pile)
    yield _new_day(state)
    yield _new_lot(state, components)


def move_events(before: Record, after: Record, components: Record, action: int) -> Iterator[Event]:
    seat = before.player
    if action == DRAW:
        yield event("draw", seat, card=_last_card(after, components))
    elif action == STOP:
        yield event("auction", seat, **_lot(before, components, before.lot_size))
    else:
        yield event("pass", seat) if action == PASS else event("bid", seat, price=action - BID)
        if seat == before.selector:
            yield from _settlement(before.copy(), after, components, action)


def payday(before: Record, after: Record, components: Record, action: int) -> Payday:
    paid, seats = before.copy(), before.players
    awards = [each for each in _settlement(paid, after, components, action) if each["kind"] == "award"]
    paid.scores[:], paid.player = after.scores, NOBODY
    bonuses = [sum(award["bonus"] for award in awards if award["seat"] == seat) for seat in range(seats)]
    return Payday(paid, [("Of that, bonuses", bonuses), ("Cargo was worth", paid.cargo[:seats].tolist())])


def _last_card(state: Record, components: Record) -> str:
    return card_names(components)[state.decks[state.day, state.turned - 1]]


def _lot(state: Record, components: Record, size: int) -> dict[str, object]:
    """The fields of the cards that were turned up last."""
    names, cards = card_names(components), state.decks[state.day, state.turned - size : state.turned]
    return {"lot": joined(names[card] for card in cards), "size": size, "worth": components.card_value[cards].sum()}


def _settlement(state: Record, after: Record, components: Record, action: int) -> Iterator[Event]:
    """A new day empties the ships, so this steps a copy of the state as far as the scoring."""
    if action > BID:
        state.high_bidder, state.high_bid = state.player, action - BID
    lot = _lot(state, components, state.lot_size)
    if state.high_bidder == NOBODY:
        yield event("unsold", None, **lot)
    else:
        yield event("sale", state.high_bidder, **lot, price=state.high_bid)
        yield event("payment", state.high_bidder, points=-state.high_bid, source="lots")
    if after.day != state.day or after.player == NOBODY:
        settle_auction(state, components)
        yield from _last_ship(state, components)
        yield event("payday")
        for seat in range(state.players):
            yield from _income(state, components, seat)
    if after.day != state.day:
        yield _new_day(after)
    if after.player != NOBODY:
        yield _new_lot(after, components)


def _new_day(state: Record) -> Event:
    return event("round", round=round_number(state), order=joined(state.start_order[state.day, : state.players]))


def _new_lot(state: Record, components: Record) -> Event:
    return event("lot", state.selector, round=round_number(state), card=_last_card(state, components))


def _last_ship(state: Record, components: Record) -> Iterator[Event]:
    seats = [seat for seat in range(state.players) if room(state, components, seat)]
    if len(seats) == 1:
        turned = state.turned
        fill_last_ship(state, components, seats[0])
        if state.turned > turned:
            yield event("free_load", seats[0], **_lot(state, components, state.turned - turned))


def _income(state: Record, components: Record, seat: int) -> Iterator[Event]:
    yield event("income", seat, total=state.outlook[seat])
    cargo = state.cargo[seat]
    yield event("award", seat, points=cargo_pay(state, components, seat, cargo), source="cargo", level=cargo, bonus=0)
    for commodity, name in enumerate(COMMODITY_NAMES):
        level = state.levels[commodity, seat]
        if pay := track_pay(state, components, seat, commodity, level):
            yield event("award", seat, points=pay, source=name, level=level, bonus=components.bonus[level])
