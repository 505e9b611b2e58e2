"""Medici's events in words."""

from florentine.envs.core.events import Event
from florentine.envs.words.story import counted, listing

HAS_SECRETS = False
CAVEAT = ""

LOTS = {
    "auction": "Seat {seat} auctions {lot}, worth {worth}.",
    "sale": "Seat {seat} buys {lot} for {price}.",
    "unsold": "Nobody buys {lot}.",
    "free_load": "Seat {seat} has the last ship with room, and loads {lot} free.",
}


def _setup(event: Event, _: list[Event]) -> str:
    return (
        f"Each of the {event['players']} seats has {event['florins']} florins and a ship of "
        f"{counted(event['holds'], 'hold')}. A day's pile has {counted(event['pile'], 'card')}."
    )


def _round(event: Event, _: list[Event]) -> str:
    order = listing(event["order"].split(", "))
    return f"Day {event['round']} begins. The poorest seat starts, and today a tie goes by the order {order}."


def _lot(event: Event, _: list[Event]) -> str:
    return LOTS[event["kind"]].format_map({**event, "lot": listing(event["lot"].split(", "))})


def _income(event: Event, awards: list[Event]) -> str:
    cargo, *tracks = awards
    parts = [f"{cargo['points']} for a cargo of {cargo['level']}"]
    parts += [f"{track['points']} for {track['source']}" for track in tracks]
    return f"Seat {event['seat']} is paid {event['total']}: {listing(parts)}."


SENTENCES = {
    "setup": _setup,
    "round": _round,
    "lot": "Seat {seat} starts a lot with {card}.",
    "draw": "Seat {seat} draws {card}.",
    "bid": "Seat {seat} bids {price}.",
    "pass": "Seat {seat} passes.",
    **dict.fromkeys(LOTS, _lot),
    "payday": "Day {round} is scored.",
    "income": _income,
}
