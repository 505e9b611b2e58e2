"""All that is said of each kind of move in Medici."""

from florentine.envs.medici import actions as act
from florentine.envs.medici.rules import can_draw, pile_size, room
from florentine.envs.medici.state import AUCTION, LARGEST_LOT
from florentine.envs.medici.words.view import lot_effect
from florentine.envs.words.events import Event
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.words import Choice, Sentence, Verb


def about_a_lot(template: str) -> Sentence:
    """Return the sentence for an event whose `lot` is a list of cards."""

    def tell(event: Event, _: list[Event], reader: Reader) -> str:
        return reader.say(template, **{**event, "lot": listing(event["lot"].split(", "))})

    return tell


def _too_late(move: Choice) -> str:
    return "the lot is already up for auction, so you must bid or pass" if move.state.phase == AUCTION else ""


def _too_early(move: Choice) -> str:
    return "" if move.state.phase == AUCTION else "the auction begins only when you stop drawing cards for the lot"


def _explain_draw(move: Choice) -> str:
    fits = room(move.state, move.components, move.seat) > move.state.lot_size
    warning = "" if fits else " It will then be too big for your own ship."
    return f"Turn up one more card for the lot.{warning}"


def _refuse_draw(move: Choice) -> str:
    state, components = move.state, move.components
    if reason := _too_late(move):
        return reason
    if state.lot_size == LARGEST_LOT:
        return f"a lot holds {LARGEST_LOT} cards at most"
    if not pile_size(state, components):
        return "the pile is empty"
    return "" if can_draw(state, components) else f"no ship has room for {state.lot_size + 1} cards"


DRAW = Verb(
    forms={"draw": "As the selector, turn up one more card for the lot, which holds {largest_lot} at most."},
    label="Turn up another card",
    explanation=_explain_draw,
    refusal=_refuse_draw,
    sentence="{Who} {draws|draw} {card}.",
)

STOP = Verb(
    forms={"stop": "As the selector, auction the lot as it is. Everyone bids once, and you bid last."},
    label="Start the auction",
    explanation="Auction the lot as it is. You bid last.",
    refusal=_too_late,
    sentence=about_a_lot("{Who} {auctions|auction} {lot}, worth {worth}."),
)


def _price(move: Choice) -> str:
    return counted(move.action - act.BID, "florin")


def _explain_bid(move: Choice) -> str:
    deed = "Pay" if move.seat == move.state.selector else "Offer"
    return f"{deed} {_price(move)} for the lot. {lot_effect(move.state, move.seat)}"


def _refuse_bid(move: Choice) -> str:
    state, amount = move.state, move.action - act.BID
    free, florins = room(state, move.components, move.seat), state.scores[move.seat]
    if reason := _too_early(move):
        return reason
    if free < state.lot_size:
        return f"the lot has {counted(state.lot_size, 'card')}, and your ship has {counted(free, 'free hold')}"
    if amount <= state.high_bid:
        return f"{move.reader.name(state.high_bidder)} has bid {state.high_bid}, and you must bid more"
    return f"you have only {counted(florins, 'florin')}" if amount > florins else ""


BID = Verb(
    forms={
        "bid N": "Offer that many florins for the whole lot. You pay only if nobody outbids you, and you get no second "
        "bid."
    },
    button="Bid",
    label="Bid {rest}",
    cost=_price,
    explanation=_explain_bid,
    refusal=_refuse_bid,
    sentence="{Who} {bids|bid} {price}.",
)

PASS = Verb(
    forms={"pass": "Make no bid for this lot."},
    label="Pass",
    explanation="Make no bid for this lot.",
    refusal=_too_early,
    sentence="{Who} {passes|pass}.",
)

VERBS = {"draw": DRAW, "stop": STOP, "bid": BID, "pass": PASS}
