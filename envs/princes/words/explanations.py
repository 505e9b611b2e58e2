"""What a legal move of The Princes of Florence costs and does."""

from collections.abc import Callable

from florentine.envs.engine.jit import Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import listed
from florentine.envs.princes.cards import CARDS_ON_OFFER
from florentine.envs.princes.holdings import points_for
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES
from florentine.envs.princes.turn import FLORINS_A_VALUE, VALUE_A_POINT, price_of
from florentine.envs.princes.words.descriptions import (
    card_name,
    card_now,
    card_worth,
    item_text,
    likers,
    price_text,
    thing_name,
    work_sum,
)
from florentine.envs.words.story import counted, listing

PLAIN = {
    act.WITHDRAW: "Leave this round's auctions with no item.",
    act.PASS: "Leave this auction. You may bid in the next.",
    act.HOLD: "Keep the recruiting card for a later turn.",
    act.END_TURN: "Take no more actions this round.",
    act.FINISH: "Add no more bonus cards, and be paid for the work.",
}


def cost(state: Record, components: Record, action: int) -> str:
    """A price, with the PP that would be sold to meet it."""
    verb = act.ACTIONS[action].split()[0]
    if verb in ("build", "freedom"):
        price = price_of(state, components, state.player, action - act.BUILD)
    else:
        price = {"open": OPENING_BID, "raise": state.price + RAISE_BY, "buy": components.card_price}.get(verb, 0)
    return price_text(state, state.player, price)


def explain(state: Record, components: Record, action: int) -> str:
    """Return what a legal move would do, from what the mover knows."""
    return PLAIN.get(action) or VERBS[act.ACTIONS[action].split()[0]](state, components, action)


def use_of(state: Record, components: Record, thing: int) -> str:
    """What a thing would do for the player to move."""
    seat = state.player
    if game.JESTER <= thing < game.FIRST_FREEDOM:
        return item_text(components, thing)
    earned, hand = points_for(state, components, seat, thing), likers(components, thing, state.hands[seat])
    if state.counts[seat, thing]:
        liked = "A second one adds nothing more to a work."
    elif hand:
        liked = f"It adds {components.work_points[thing]} to the work of your {listing(hand)}."
    else:
        liked = "No profession in your hand likes it."
    return f"It earns {earned} PP. {liked}" if earned else liked


def _open(state: Record, components: Record, action: int) -> str:
    return f"Open the bidding for a {thing_name(action - act.OPEN)}. {use_of(state, components, action - act.OPEN)}"


def _raise(state: Record, components: Record, action: int) -> str:
    return f"Bid {state.price + RAISE_BY} for the {thing_name(state.thing)}. {use_of(state, components, state.thing)}"


def _buy_thing(state: Record, components: Record, action: int) -> str:
    thing = action - act.BUILD
    return (
        f"{'Build' if thing < game.BUILDINGS else 'Take'} the {thing_name(thing)}. {use_of(state, components, thing)}"
    )


def _buy_card(state: Record, components: Record, action: int) -> str:
    deck = game.PROFESSION_DECK if action == act.BUY_PROFESSION else game.BONUS_DECK
    seen = counted(min(state.pile_sizes[deck], CARDS_ON_OFFER), f"{game.DECK_NAMES[deck]} card")
    return f"Look at {seen}, and keep one."


def _work(state: Record, components: Record, action: int) -> str:
    card = action - act.WORK
    value, least = card_worth(state, components, state.player, card), components.least_work[state.round_index]
    pay = f"That pays {FLORINS_A_VALUE * value} florins, or up to {value // VALUE_A_POINT} PP."
    lack = f"You must then add {least - value} with bonus cards."
    terms = work_sum(state, components, state.player, card)
    return f"The {CARD_NAMES[card]} makes a work of {value}: {terms}. {pay if value >= least else lack}"


def _add(state: Record, components: Record, action: int) -> str:
    value = state.work + card_worth(state, components, state.player, action - act.ADD)
    return f"Spend {CARD_NAMES[action - act.ADD]}, which takes the work from {state.work} to {value}."


def split_text(state: Record, points: int) -> str:
    """The pay for the work in hand, if it is to hold that many PP."""
    return f"{points} PP and {FLORINS_A_VALUE * (state.work - VALUE_A_POINT * points)} florins"


def _points(state: Record, components: Record, action: int) -> str:
    return f"Take {split_text(state, action - act.POINTS)}."


def _card_move(first: int, deed: str) -> Callable[[Record, Record, int], str]:
    def tell(state: Record, components: Record, action: int) -> str:
        card = action - first
        return f"{deed.format(card_name(card))}, which {card_now(state, components, state.player, card)}."

    return tell


def _orient(state: Record, components: Record, action: int) -> str:
    flipped, quarters = divmod(action - act.ORIENT, 4)
    steps = ["flipped from left to right"] if flipped else []
    if quarters:
        steps.append(f"turned {90 * quarters} degrees clockwise")
    return f"Use the {thing_name(state.thing)} {', then '.join(steps) or 'as it is'}."


def _place(state: Record, components: Record, action: int) -> str:
    cells = listed(components.shapes[state.thing, state.orientation] << (action - act.PLACE))
    return f"Lay the {thing_name(state.thing)} on {listing(CELL_NAMES[cell] for cell in cells)}."


VERBS: dict[str, Callable[[Record, Record, int], str]] = {
    "open": _open,
    "raise": _raise,
    "build": _buy_thing,
    "freedom": _buy_thing,
    "buy": _buy_card,
    "work": _work,
    "add": _add,
    "points": _points,
    "recruit": _card_move(act.RECRUIT, "Swap a recruiting card for {}"),
    "keep": _card_move(act.KEEP, "Keep {}"),
    "return": _card_move(act.RETURN, "Give back {}"),
    "orient": _orient,
    "place": _place,
}
