"""Florence's events in words. A secret field is None for a seat that may not know it."""

from collections import Counter

from florentine.envs.core.events import Event
from florentine.envs.florence.words.descriptions import NOBLES, scheme_places
from florentine.envs.words.story import counted, listing

HAS_SECRETS = True
CAVEAT = "Many cards and tables are stand-ins."

DECISIONS = {
    "dispatch": "dispatches a debutante to {location}",
    "promote": "promotes a {rank} at {location}",
    "step": "moves a {rank} from {location} to {to}",
    "end_turn": "ends the turn",
    "brag": "brags at {location}",
    "band": "puts the marker in the band from {floor}",
    "pass": "passes, with the ring at {location}",
    "discard": "discards {card}",
    "play": "plays {card}",
    "summons": "summons a {rank} from {location} to Cosimo's carriage",
    "whisper": "puts a {rank} at the front of its rank at {location}",
    "push": "evicts the last figure from {location} to {to}",
    "demote": "sends the prime figure at {location} to the back of its rank",
    "take_time": "takes time in place of a scandal",
    "accept": "accepts Giovanni's offer",
    "decline": "declines Giovanni's offer",
}
GIFTS = {
    "Cosimo": "gives Cosimo a gift, and guards the street {location}-{to}",
    "Contessina": "gives Contessina a gift, and has the spy at {location}",
    "Giovanni": "gives Giovanni a gift, and has the bouncer at {location}",
}


def _setup(event: Event, _: list[Event]) -> str:
    return f"Each of the {event['players']} seats has {event['time']} time and {counted(event['gifts'], 'gift')}."


def _tiles(event: Event, _: list[Event]) -> str:
    return f"The brag tiles at 1 to 9 are {listing(event['tiles'].split(', '))}."


def _carriages(event: Event, _: list[Event]) -> str:
    return f"{listing(f'{noble} is at {event[noble.lower()]}' for noble in NOBLES)}."


def _schedule(event: Event, _: list[Event]) -> str:
    time = f"will give {event['time']} time, and " if event["time"] else ""
    return f"Round {event['for_round']} {time}will end with {event['noble']} at {event['location']}."


def _scheme(event: Event, _: list[Event]) -> str:
    return f"Seat {event['seat']} has the scheme of {scheme_places(event['card'])}." if event["card"] else ""


def _decision(event: Event, details: list[Event]) -> str:
    """With the time and the points that it gave and took."""
    deed = GIFTS[event["noble"]] if event["kind"] == "gift" else DECISIONS[event["kind"]]
    amounts: dict[int, list[str]] = {}
    for each in details:
        amount = f"{each['time']:+} time" if each["kind"] == "change" else f"+{counted(each['points'], 'point')}"
        amounts.setdefault(each["seat"], []).append(amount)
    parts = [("" if seat == event["seat"] else f"seat {seat} ") + ", ".join(own) for seat, own in amounts.items()]
    changes = f": {'; '.join(parts)}" if parts else ""
    return f"Seat {event['seat']} {deed.format_map(event)}{changes}."


def _wait(event: Event, details: list[Event]) -> str:
    gain = details[0]
    amount = f"{gain['time']} time" if gain["kind"] == "change" else counted(gain["points"], "point")
    return f"Seat {event['seat']} has passed, and gains {amount}."


def _paid(awards: list[Event]) -> str:
    points = Counter[int]()
    for award in awards:
        points[award["seat"]] += award["points"]
    return ", ".join(f"seat {seat} +{points[seat]}" for seat in sorted(points))


def _journey(event: Event, awards: list[Event]) -> str:
    ride = f"{event['noble']} drives to {listing(event['route'].split(', '))}"
    return f"{ride}; points for prime places: {_paid(awards)}." if awards else f"{ride}."


def _draw(event: Event, _: list[Event]) -> str:
    drawn = listing(event["cards"].split(", ")) if event["cards"] else counted(event["count"], "scandal")
    return f"Seat {event['seat']} draws {drawn} from {event['noble']}'s pile."


def _stop(event: Event, awards: list[Event]) -> str:
    return f"{event['noble']} pays points to the queue at {event['location']}: {_paid(awards) or 'none'}."


def _round(event: Event, _: list[Event]) -> str:
    gifts = f" and {counted(event['gifts'], 'gift')}" if event["gifts"] else ""
    return f"Round {event['round']} begins: everyone gains up to {event['time']} time{gifts}."


def _final(event: Event, awards: list[Event]) -> str:
    scheme, left, *_ = awards
    name = f"scheme {scheme['card']}" if scheme["card"] else "the scheme"
    return f"Seat {event['seat']} scores {scheme['points']} for {name} and {left['points']} for time and scandals."


SENTENCES = {
    "setup": _setup,
    "tiles": _tiles,
    "carriages": _carriages,
    "schedule": _schedule,
    "scheme": _scheme,
    **dict.fromkeys([*DECISIONS, "gift"], _decision),
    "advance": "Seat {seat} has passed, and moves up the queue at {location}.",
    "wait": _wait,
    "journey": _journey,
    "draw": _draw,
    "stop": _stop,
    "round": _round,
    "final": _final,
}
