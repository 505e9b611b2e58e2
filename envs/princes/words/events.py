"""What happens in The Princes of Florence, as events."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import has, listed
from florentine.envs.princes.holdings import REWARD, points_for
from florentine.envs.princes.scoring import best_work_so_far, prestige_in_hand
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES, DECK_NAMES, THING_NAMES
from florentine.envs.princes.turn import price_of
from florentine.envs.princes.words.descriptions import card_names, card_worth
from florentine.envs.words.events import Event, Kind, event, joined
from florentine.envs.words.words import Payday

EVENT_KINDS = {
    "setup": Kind("what each seat has", ("players", "florins")),
    "hand": Kind("a seat is dealt its professions", ("count", "cards"), secrets=("cards",)),
    "discard": Kind("it gives one of them back", ("card",), secrets=("card",)),
    "round": Kind("a round begins, in which a work must be worth `least_work`", ("least_work",)),
    "open": Kind("a seat opens an auction", ("lot", "price")),
    "bid": Kind("a seat raises", ("lot", "price")),
    "pass": Kind("a seat leaves this auction"),
    "withdraw": Kind("a seat leaves all of the round's auctions"),
    "sale": Kind("a seat wins the auction", ("lot", "price")),
    "turns": Kind("the auctions are over, and the turns begin"),
    "purchase": Kind("a seat buys an item of the `type` `building`, `freedom` or `card`", ("item", "type", "price")),
    "payment": Kind(
        "it pays for a sale or a purchase, in `florins` and in PP with the source `sold for florins`; "
        "both are 0 or less",
        ("florins", "points", "source"),
    ),
    "orient": Kind("a seat turns a piece", ("item", "orientation")),
    "placement": Kind("it lays the piece on its estate", ("item", "cells")),
    "look": Kind("a seat looks at the top of a pile", ("deck", "count", "cards"), secrets=("cards",)),
    "keep": Kind("it keeps one of those cards", ("deck", "card"), secrets=("card",)),
    "return": Kind("it puts one under the pile", ("deck", "card"), secrets=("card",)),
    "hold": Kind("a seat holds the recruiting card that it has won"),
    "recruit": Kind("a seat takes a profession from its `owner`", ("card", "owner")),
    "work": Kind("a seat begins a work with a profession", ("card", "value")),
    "bonus": Kind("it `adds` a bonus card, which brings the work to `value`", ("card", "adds", "value")),
    "finish": Kind("it finishes the work", ("value",)),
    "payout": Kind("it takes `florins` for the work, and the rest as an award", ("value", "florins")),
    "end_turn": Kind("a seat ends its turn"),
    "best_work": Kind("a seat has the round's best work", ("value",)),
    "prestige": Kind("a seat's prestige cards are scored, with an award for each", ("total",)),
    "award": Kind(
        "a seat gains PP from `buildings`, `landscapes`, `builders`, `works`, `best work`, or `prestige cards` "
        "with the `card`",
        ("points", "source", "card"),
        secrets=("card",),
    ),
}
SOURCES = ("works", "best work", "buildings", "landscapes", "builders", "sold for florins", "prestige cards")


def round_number(state: Record) -> int:
    return state.round_index + 1


def opening_events(state: Record, components: Record) -> Iterator[Event]:
    yield event("setup", players=state.players, florins=components.florins)
    for seat in range(state.players):
        hand = card_names(state.hands[seat])
        yield event("hand", seat, count=len(hand), cards=joined(hand))


def move_events(before: Record, after: Record, components: Record, action: int) -> Iterator[Event]:
    phase = before.phase
    if phase in (game.OPENING, game.BIDDING):
        yield from _auction(before, after, components, action)
    elif phase in (game.DISCARDING, game.KEEPING, game.RETURNING):
        yield _choice(before, action)
    elif phase in (game.ADDING, game.SPLITTING):
        yield from _work(before, after, action)
    elif phase in (game.ORIENTING, game.PLACING):
        yield _piece(before, after, action)
    else:
        yield from _between_actions(before, after, components, action)
    if after.phase == game.KEEPING:
        offer = card_names(after.offer)
        yield event("look", after.player, deck=DECK_NAMES[after.deck], count=len(offer), cards=joined(offer))
    yield from _milestones(before, after, components)


def payday(before: Record, after: Record, components: Record, action: int) -> Payday:
    """The move only ends a turn, and before it the round's works are still known."""
    paid = before.copy()
    paid.scores[:], paid.player = after.scores, NOBODY
    return Payday(paid)


def _auction(before: Record, after: Record, components: Record, action: int) -> Iterator[Event]:
    seat, item, bidder, price = before.player, before.thing, before.high_bidder, before.price
    if action == act.WITHDRAW:
        yield event("withdraw", seat)
        return
    if action == act.PASS:
        yield event("pass", seat)
    elif action == act.RAISE:
        bidder, price = seat, price + RAISE_BY
        yield event("bid", seat, lot=THING_NAMES[item], price=price)
    else:
        item, bidder, price = action - act.OPEN, seat, OPENING_BID
        yield event("open", seat, lot=THING_NAMES[item], price=price)
    if after.phase != game.BIDDING:
        yield event("sale", bidder, lot=THING_NAMES[item], price=price)
        source = "builders" if item == game.BUILDER else "landscapes"
        yield from _bargain(before, after, bidder, points_for(before, components, bidder, item), source)


def _bargain(before: Record, after: Record, seat: int, earned: int = 0, source: str = "") -> Iterator[Event]:
    """What a seat paid for a thing, and any PP that the thing earned at once."""
    florins, points = after.florins[seat] - before.florins[seat], after.scores[seat] - before.scores[seat] - earned
    yield event("payment", seat, florins=florins, points=points, source="sold for florins")
    if earned:
        yield event("award", seat, points=earned, source=source)


def _choice(before: Record, action: int) -> Event:
    seat, deck = before.player, DECK_NAMES[before.deck]
    if before.phase == game.DISCARDING:
        return event("discard", seat, card=CARD_NAMES[action - act.RETURN])
    if before.phase == game.KEEPING:
        return event("keep", seat, deck=deck, card=CARD_NAMES[action - act.KEEP])
    return event("return", seat, deck=deck, card=CARD_NAMES[action - act.RETURN])


def _work(before: Record, after: Record, action: int) -> Iterator[Event]:
    seat = before.player
    if before.phase == game.SPLITTING:
        yield event("payout", seat, value=before.work, florins=after.florins[seat] - before.florins[seat])
        yield event("award", seat, points=action - act.POINTS, source="works")
    elif action == act.FINISH:
        yield event("finish", seat, value=before.work)
    else:
        yield event("bonus", seat, card=CARD_NAMES[action - act.ADD], adds=after.work - before.work, value=after.work)


def _piece(before: Record, after: Record, action: int) -> Event:
    seat, item = before.player, THING_NAMES[before.thing]
    if before.phase == game.ORIENTING:
        return event("orient", seat, item=item, orientation=action - act.ORIENT)
    cells = listed(before.free[seat] & ~after.free[seat])
    return event("placement", seat, item=item, cells=joined(CELL_NAMES[cell] for cell in cells))


def _between_actions(before: Record, after: Record, components: Record, action: int) -> Iterator[Event]:
    seat = before.player
    if action in (act.END_TURN, act.HOLD):
        yield event("end_turn" if action == act.END_TURN else "hold", seat)
    elif action in (act.BUY_PROFESSION, act.BUY_BONUS):
        yield event("purchase", seat, item=DECK_NAMES[after.deck], type="card", price=components.card_price)
        yield from _bargain(before, after, seat)
    elif action >= act.RECRUIT:
        owner = next(other for other in range(before.players) if has(before.face_up[other], action - act.RECRUIT))
        yield event("recruit", seat, card=CARD_NAMES[action - act.RECRUIT], owner=owner)
    elif action >= act.WORK:
        yield event("work", seat, card=CARD_NAMES[action - act.WORK], value=after.work)
    else:
        thing = action - act.BUILD
        price = price_of(before, components, seat, thing)
        type_ = "building" if thing < game.BUILDINGS else "freedom"
        yield event("purchase", seat, item=THING_NAMES[thing], type=type_, price=price)
        yield from _bargain(before, after, seat, points_for(before, components, seat, thing), "buildings")


def _milestones(before: Record, after: Record, components: Record) -> Iterator[Event]:
    round_ends = before.action_phase and not after.action_phase
    if round_ends and (best := best_work_so_far(before)):
        for seat in (before.best_work == best).nonzero()[0]:
            yield event("best_work", seat, value=best)
            yield event("award", seat, points=REWARD, source="best work")
    if after.player == NOBODY:
        for seat in range(after.players):
            yield from _prestige(after, components, seat)
    elif round_ends or (before.phase == game.DISCARDING and after.phase != game.DISCARDING):
        yield event("round", round=round_number(after), least_work=components.least_work[after.round_index])
    elif after.action_phase and not before.action_phase:
        yield event("turns")


def _prestige(state: Record, components: Record, seat: int) -> Iterator[Event]:
    if cards := listed(state.hands[seat] & game.PRESTIGE_CARDS):
        yield event("prestige", seat, total=prestige_in_hand(state, components, seat))
    for card in cards:
        points = card_worth(state, components, seat, card)
        yield event("award", seat, points=points, source="prestige cards", card=CARD_NAMES[card])
