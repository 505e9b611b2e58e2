"""What the page dwells on: the result of an auction, a payday, and where the final scores came from."""

from collections.abc import Iterable, Iterator
from typing import Any

from florentine.envs.render.pictures import stage
from florentine.envs.words.events import Event, with_details
from florentine.envs.words.reader import capitalised
from florentine.envs.words.story import Move, opening_events
from florentine.scripts.web.open_game import OpenGame

MOST_MOMENTS = 8  # in a frame: more than can come between a payday and a person's next turn
AUCTIONS = {"sale": "Sold to {who} for {price}", "unsold": "Nobody bids", "free_load": "Free to {who}"}
PAYDAYS = {"income", "best_work", "prestige", "journey", "stop", "final"}  # the events whose awards make a payday


def latest_moments(opened: OpenGame, at: int) -> list[dict[str, Any]]:
    """Return the last auctions and paydays, in order, each `at` its count of moves. They hold no secret.

    Args:
        opened: The game.
        at: Look only at its first so many moves.
    """
    found: list[dict[str, Any]] = []
    for count in range(at, 0, -1):
        if len(found) >= MOST_MOMENTS:
            break
        move = opened.moves[count - 1]
        found[:0] = [{**moment, "at": count} for moment in _moments(opened, move)]
    return found


def breakdown(opened: OpenGame) -> list[tuple[str, list[int]]]:
    """Return each source of points in a whole game, with what it gave each seat."""
    opening = opening_events(opened.voice, opened.position(0), None)
    return _sheet([*opening, *(event for move in opened.moves for event in opened.events(move))], opened.game.players)


def _moments(opened: OpenGame, move: Move) -> Iterator[dict[str, Any]]:
    paid = []
    for event, details in with_details(opened.events(move)):
        if title := AUCTIONS.get(event["kind"]):
            words = {"title": opened.voice.reader.say(title, **event), "lot": capitalised(event["lot"])}
            yield {"kind": "auction", "seat": event["seat"], **words}
        elif event["kind"] in PAYDAYS:
            paid += details
    if sheet := _sheet(paid, opened.game.players):
        round_ = stage(opened.game, move.before).partition(":")[0]
        yield {"kind": "payday", "title": f"{round_}: payday" if round_ else "Payday", "sheet": sheet}


def _sheet(events: Iterable[Event], players: int) -> list[tuple[str, list[int]]]:
    rows: dict[str, list[int]] = {}
    for event in events:
        if event.get("points"):
            rows.setdefault(event["source"], [0] * players)[event["seat"]] += event["points"]
    return [(capitalised(source), points) for source, points in rows.items()]
