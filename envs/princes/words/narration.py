"""The events of The Princes of Florence in words. A secret field is None for a seat that may not know it."""

from florentine.envs.core.events import Event
from florentine.envs.princes.state import THING_NAMES
from florentine.envs.princes.words.descriptions import thing_name
from florentine.envs.words.story import counted, listing

HAS_SECRETS = True
CAVEAT = "The outlines are stand-ins."

PURCHASES = {"building": "builds the {}", "freedom": "takes the freedom of {}", "card": "buys a {} card"}


def _hand(event: Event, _: list[Event]) -> str:
    hand = listing(event["cards"].split(", ")) if event["cards"] else counted(event["count"], "profession")
    return f"Seat {event['seat']} is dealt {hand}."


def _discard(event: Event, _: list[Event]) -> str:
    card = f"the {event['card']}" if event["card"] else "a profession"
    return f"Seat {event['seat']} gives back {card}."


def _lot(event: Event) -> str:
    return thing_name(THING_NAMES.index(event["lot"]))


def _open(event: Event, _: list[Event]) -> str:
    return f"Seat {event['seat']} bids {event['price']} for a {_lot(event)}."


def _terms(event: Event, details: list[Event]) -> str:
    payment, *awards = details
    parts = [f"for {event['price']}"]
    if payment["points"]:
        parts.append(f"selling {-payment['points']} PP")
    parts += [f"and earns {award['points']} PP" for award in awards]
    return ", ".join(parts)


def _sale(event: Event, details: list[Event]) -> str:
    return f"Seat {event['seat']} wins the {_lot(event)} {_terms(event, details)}."


def _purchase(event: Event, details: list[Event]) -> str:
    return f"Seat {event['seat']} {PURCHASES[event['type']].format(event['item'])} {_terms(event, details)}."


def _placement(event: Event, _: list[Event]) -> str:
    return f"Seat {event['seat']} lays the {event['item']} on {event['cells'].replace(',', '')}."


def _look(event: Event, _: list[Event]) -> str:
    cards = counted(event["count"], f"{event['deck']} card")
    names = f": {listing(event['cards'].split(', '))}" if event["cards"] else ""
    return f"Seat {event['seat']} looks at {cards}{names}."


def _keep(event: Event, _: list[Event]) -> str:
    return f"Seat {event['seat']} keeps {event['card'] or 'one'}."


def _return(event: Event, _: list[Event]) -> str:
    return f"Seat {event['seat']} puts {event['card'] or 'a card'} under the {event['deck']} pile."


def _payout(event: Event, awards: list[Event]) -> str:
    return f"Seat {event['seat']} takes {awards[0]['points']} PP and {event['florins']} florins for it."


def _best_work(event: Event, awards: list[Event]) -> str:
    return f"Seat {event['seat']} earns {awards[0]['points']} PP for the round's best work, {event['value']}."


def _prestige(event: Event, awards: list[Event]) -> str:
    parts = [f"{award['points']} for {award['card']}" for award in awards if award.get("card")]
    cards = f": {listing(parts)}" if parts else ""
    return f"Seat {event['seat']} earns {event['total']} PP from prestige cards{cards}."


SENTENCES = {
    "setup": "Each of the {players} seats has {florins} florins and an empty estate.",
    "hand": _hand,
    "discard": _discard,
    "round": "Round {round} begins; a work must be worth {least_work}.",
    "open": _open,
    "bid": "Seat {seat} raises to {price}.",
    "pass": "Seat {seat} passes.",
    "withdraw": "Seat {seat} withdraws from this round's auctions.",
    "sale": _sale,
    "turns": "The auctions are over, and the turns begin.",
    "purchase": _purchase,
    "orient": "Seat {seat} turns the {item} to orientation {orientation}.",
    "placement": _placement,
    "look": _look,
    "keep": _keep,
    "return": _return,
    "hold": "Seat {seat} holds the recruiting card.",
    "recruit": "Seat {seat} recruits the {card} from seat {owner}.",
    "work": "Seat {seat} has the {card} begin a work of {value}.",
    "bonus": "Seat {seat} adds {card}, which brings the work to {value}.",
    "finish": "Seat {seat} finishes the work at {value}.",
    "payout": _payout,
    "end_turn": "Seat {seat} ends the turn.",
    "best_work": _best_work,
    "prestige": _prestige,
}
