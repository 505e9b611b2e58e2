"""The moves of The Princes of Florence in words."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.holdings import REWARD, points_for
from florentine.envs.princes.scoring import best_work_so_far, prestige_in_hand
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES, SIDE, THING_NAMES
from florentine.envs.princes.turn import price_of
from florentine.envs.princes.view import MARKS, card_worth
from florentine.envs.render.story import counted, listing

HAS_SECRETS = True
CAVEAT = "The outlines are stand-ins."
VERBS = {
    "open ITEM": f"start an auction with a bid of {OPENING_BID}; you can win one item a round",
    "raise": f"bid {RAISE_BY} more",
    "pass": "leave this auction; you may join the next",
    "withdraw": "take no item this round",
    "build BUILDING": f"an action: {REWARD} PP; it may share an edge with a building only if you have two builders",
    "freedom FREEDOM": "an action, once a turn: it adds to the works that like it",
    "buy profession": "an action, once a turn: choose among the top five cards",
    "buy bonus": "an action: choose among the top five cards",
    "work PROFESSION": "an action: its value, with bonus cards, must reach the round's least",
    "add BONUS": "add a bonus card to the work, and lose the card",
    "finish": "add no more bonus cards",
    "points K": "take K PP for the work, and the rest of its value in florins",
    "recruit PROFESSION": "swap a recruiting card for a rival's face-up profession; it is no action",
    "hold": "keep a recruiting card for later",
    "orient K": "choose how a piece is turned",
    "place CELL": "put the top left corner of the piece's box on that cell",
    "keep CARD": "take that card",
    "return CARD": "give that card back",
    "end turn": "take no more actions this round",
}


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
    elif viewer in (None, seat):
        yield f"Seat {seat} turns the {THING_NAMES[before.thing]} to orientation {action - act.ORIENT}."
    yield from _milestones(before, after, components, viewer)


def preview(state: Record, components: Record, action: int) -> list[str]:
    """The estate with a piece as it would lie."""
    if state.phase != game.PLACING:
        return []
    cells = components.shapes[state.thing, state.orientation] << (action - act.PLACE)
    marks = ["@" if has(cells, cell) else MARKS[piece] for cell, piece in enumerate(state.grids[state.player])]
    rows = [f"{row + 1} {' '.join(marks[row * SIDE : (row + 1) * SIDE])}" for row in range(SIDE)]
    return ["  a b c d e f g", *rows]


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
        yield f"Seat {seat} bids {price} for a {_item(item)}."
    if after.phase != game.BIDDING:
        earned = points_for(before, components, bidder, item)
        yield f"Seat {bidder} wins the {_item(item)} {_bargain(before, after, bidder, price, earned)}."


def _item(item: int) -> str:
    return THING_NAMES[item] + " card" * (item in (game.PRESTIGE, game.RECRUITING))


def _choice(before: Record, action: int, is_shown: bool) -> Iterator[str]:
    who, deck = f"Seat {before.player}", game.DECK_NAMES[before.deck]
    if before.phase == game.DISCARDING:
        yield f"{who} gives back {f'the {CARD_NAMES[action - act.RETURN]}' if is_shown else 'a profession'}."
    elif before.phase == game.KEEPING:
        card = CARD_NAMES[action - act.KEEP] if is_shown else "one"
        yield f"{who} looks at {counted(size(before.offer), f'{deck} card')} and keeps {card}."
    elif is_shown:
        yield f"{who} puts {CARD_NAMES[action - act.RETURN]} under the {deck} pile."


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
    deed = "builds the" if thing < game.BUILDINGS else "takes freedom of"
    return f"{deed} {THING_NAMES[thing]} {_bargain(before, after, seat, price, earned)}"


def _milestones(before: Record, after: Record, components: Record, viewer: int | None) -> Iterator[str]:
    round_ends = before.action_phase and not after.action_phase
    if round_ends and (best := best_work_so_far(before)):
        for seat in (before.best_work == best).nonzero()[0]:
            yield f"Seat {seat} earns {REWARD} PP for the round's best work, {best}."
    if after.player == NOBODY:
        holders = [seat for seat in range(after.players) if after.hands[seat] & game.PRESTIGE_CARDS]
        yield from (_prestige(after, components, seat, viewer in (None, seat)) for seat in holders)
    elif round_ends or before.phase == game.DISCARDING != after.phase:
        yield f"Round {after.round_index + 1} begins; a work needs {components.least_work[after.round_index]}."
    elif after.action_phase and not before.action_phase:
        yield "The auctions are over, and the turns begin."


def _prestige(state: Record, components: Record, seat: int, is_shown: bool) -> str:
    cards = listed(state.hands[seat] & game.PRESTIGE_CARDS)
    parts = [f"{card_worth(state, components, seat, card)} for {CARD_NAMES[card]}" for card in cards]
    total = prestige_in_hand(state, components, seat)
    return f"Seat {seat} earns {total} PP from prestige cards{f': {listing(parts)}' if is_shown else ''}."
