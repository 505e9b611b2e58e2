"""The moves of The Princes of Florence in words."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.descriptions import card_names, card_worth, thing_name
from florentine.envs.princes.holdings import REWARD, points_for
from florentine.envs.princes.scoring import best_work_so_far, prestige_in_hand
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES, THING_NAMES
from florentine.envs.princes.turn import price_of
from florentine.envs.render.story import counted, listing

HAS_SECRETS = True
CAVEAT = "The outlines are stand-ins."


def opening(state: Record, components: Record, viewer: int | None) -> Iterator[str]:
    yield f"Each of the {state.players} seats has {components.florins} florins and an empty estate."
    for seat in range(state.players):
        hand = card_names(state.hands[seat])
        yield f"Seat {seat} is dealt {listing(hand) if viewer in (None, seat) else counted(len(hand), 'profession')}."


def narrate(before: Record, after: Record, components: Record, action: int, viewer: int | None) -> Iterator[str]:
    seat, phase = before.player, before.phase
    if phase in (game.OPENING, game.BIDDING):
        yield from _auction(before, after, components, action)
    elif phase in (game.DISCARDING, game.KEEPING, game.RETURNING):
        yield from _choice(before, action, viewer in (None, seat))
    elif phase in (game.ADDING, game.SPLITTING):
        yield f"Seat {seat} {_work(before, after, action)}."
    elif phase == game.PLACING:
        cells = [CELL_NAMES[cell] for cell in listed(before.free[seat] & ~after.free[seat])]
        yield f"Seat {seat} lays the {THING_NAMES[before.thing]} on {' '.join(cells)}."
    elif phase != game.ORIENTING:
        yield f"Seat {seat} {_deed(before, after, components, action)}."
    else:
        yield f"Seat {seat} turns the {THING_NAMES[before.thing]} to orientation {action - act.ORIENT}."
    if after.phase == game.KEEPING:
        yield _offer(after, viewer in (None, after.player))
    yield from _milestones(before, after, components, viewer)


def _bargain(before: Record, after: Record, seat: int, price: int, earned: int) -> str:
    sold = before.scores[seat] + earned - after.scores[seat]
    return f"for {price}" + f", selling {sold} PP" * bool(sold) + f", and earns {earned} PP" * bool(earned)


def _auction(before: Record, after: Record, components: Record, action: int) -> Iterator[str]:
    seat, item, bidder, price = before.player, before.thing, before.high_bidder, before.price
    if action == act.WITHDRAW:
        yield f"Seat {seat} withdraws from this round's auctions."
        return
    if action == act.PASS:
        yield f"Seat {seat} passes."
    elif action == act.RAISE:
        bidder, price = seat, price + RAISE_BY
        yield f"Seat {seat} raises to {price}."
    else:
        item, bidder, price = action - act.OPEN, seat, OPENING_BID
        yield f"Seat {seat} bids {price} for a {thing_name(item)}."
    if after.phase != game.BIDDING:
        earned = points_for(before, components, bidder, item)
        yield f"Seat {bidder} wins the {thing_name(item)} {_bargain(before, after, bidder, price, earned)}."


def _choice(before: Record, action: int, is_shown: bool) -> Iterator[str]:
    who, deck = f"Seat {before.player}", game.DECK_NAMES[before.deck]
    if before.phase == game.DISCARDING:
        yield f"{who} gives back {f'the {CARD_NAMES[action - act.RETURN]}' if is_shown else 'a profession'}."
    elif before.phase == game.KEEPING:
        yield f"{who} keeps {CARD_NAMES[action - act.KEEP] if is_shown else 'one'}."
    else:
        yield f"{who} puts {CARD_NAMES[action - act.RETURN] if is_shown else 'a card'} under the {deck} pile."


def _offer(state: Record, is_shown: bool) -> str:
    cards = counted(size(state.offer), f"{game.DECK_NAMES[state.deck]} card")
    return f"Seat {state.player} looks at {cards}{f': {listing(card_names(state.offer))}' if is_shown else ''}."


def _work(before: Record, after: Record, action: int) -> str:
    if before.phase == game.SPLITTING:
        florins = after.florins[before.player] - before.florins[before.player]
        return f"takes {action - act.POINTS} PP and {florins} florins for it"
    if action == act.FINISH:
        return f"finishes the work at {before.work}"
    return f"adds {CARD_NAMES[action - act.ADD]}, which brings the work to {after.work}"


def _deed(before: Record, after: Record, components: Record, action: int) -> str:
    """A move between actions."""
    seat = before.player
    if action in (act.END_TURN, act.HOLD):
        return "ends the turn" if action == act.END_TURN else "holds the recruiting card"
    if action in (act.BUY_PROFESSION, act.BUY_BONUS):
        return f"buys a {game.DECK_NAMES[after.deck]} card {_bargain(before, after, seat, components.card_price, 0)}"
    if action >= act.RECRUIT:
        owner = next(other for other in range(before.players) if has(before.face_up[other], action - act.RECRUIT))
        return f"recruits the {CARD_NAMES[action - act.RECRUIT]} from seat {owner}"
    if action >= act.WORK:
        return f"has the {CARD_NAMES[action - act.WORK]} begin a work of {after.work}"
    thing = action - act.BUILD
    price, earned = price_of(before, components, seat, thing), points_for(before, components, seat, thing)
    deed = "builds" if thing < game.BUILDINGS else "takes"
    return f"{deed} the {thing_name(thing)} {_bargain(before, after, seat, price, earned)}"


def _milestones(before: Record, after: Record, components: Record, viewer: int | None) -> Iterator[str]:
    round_ends = before.action_phase and not after.action_phase
    if round_ends and (best := best_work_so_far(before)):
        for seat in (before.best_work == best).nonzero()[0]:
            yield f"Seat {seat} earns {REWARD} PP for the round's best work, {best}."
    if after.player == NOBODY:
        holders = [seat for seat in range(after.players) if after.hands[seat] & game.PRESTIGE_CARDS]
        yield from (_prestige(after, components, seat, viewer in (None, seat)) for seat in holders)
    elif round_ends or before.phase == game.DISCARDING != after.phase:
        yield f"Round {after.round_index + 1} begins; a work must be worth {components.least_work[after.round_index]}."
    elif after.action_phase and not before.action_phase:
        yield "The auctions are over, and the turns begin."


def _prestige(state: Record, components: Record, seat: int, is_shown: bool) -> str:
    cards = listed(state.hands[seat] & game.PRESTIGE_CARDS)
    parts = [f"{card_worth(state, components, seat, card)} for {CARD_NAMES[card]}" for card in cards]
    total = prestige_in_hand(state, components, seat)
    return f"Seat {seat} earns {total} PP from prestige cards{f': {listing(parts)}' if is_shown else ''}."
