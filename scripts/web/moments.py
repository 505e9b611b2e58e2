"""What the page dwells on: the result of an auction, a payday, and where the final scores came from.

None of it is secret. An `at` is a count of moves.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from florentine.envs.engine.jit import NOBODY
from florentine.envs.words.events import Event
from florentine.envs.words.final_scores import ScoreSheet
from florentine.envs.words.reader import capitalised
from florentine.envs.words.story import Move, opening_events
from florentine.scripts.web.open_game import OpenGame

AUCTIONS = {"sale": "Sold to {who} for {price}", "unsold": "Nobody bids", "free_load": "Free to {who}"}


def auctions(opened: OpenGame, at: int) -> Iterator[dict[str, Any]]:
    """Yield the results of the auctions in a game's first `at` moves, the latest first."""
    for count in range(at, 0, -1):
        for event in reversed(opened.events(opened.moves[count - 1])):
            if template := AUCTIONS.get(event["kind"]):
                title = opened.voice.reader.say(template, **event)
                yield {"at": count, "seat": event["seat"], "title": title, "lot": capitalised(event["lot"])}


def round_sheet(opened: OpenGame, at: int) -> ScoreSheet:
    """Return all that a round did to the scores, by source. It is empty unless a round ends after `at` moves."""
    if not at or not _ends_round(opened.moves[at - 1]):
        return []
    start = next((count for count in range(at - 1, 0, -1) if _ends_round(opened.moves[count - 1])), 0)
    return _sheet(opened, (event for move in opened.moves[start:at] for event in opened.events(move)))


def first_payday(opened: OpenGame, heard: int, at: int) -> int:
    """Return the count of moves at the first payday after `heard` moves, or `at` if none comes before that."""
    return next((count for count in range(heard + 1, at) if round_sheet(opened, count)), at)


def breakdown(opened: OpenGame) -> ScoreSheet:
    """Return each source of points in a whole game, with what it gave each seat."""
    opening = opening_events(opened.voice, opened.position(0), None)
    return _sheet(opened, [*opening, *(event for move in opened.moves for event in opened.events(move))])


def _ends_round(move: Move) -> bool:
    number = move.voice.words.round_number
    return number is not None and (move.after.player == NOBODY or number(move.after) != number(move.before))


def _sheet(opened: OpenGame, events: Iterable[Event]) -> ScoreSheet:
    rows: dict[str, list[int]] = {}
    for event in events:
        if event.get("points"):
            rows.setdefault(event["source"], [0] * opened.game.players)[event["seat"]] += event["points"]
    order = dict.fromkeys(["start", *opened.voice.words.sources, *sorted(rows)])
    return [(capitalised(source), rows[source]) for source in order if source in rows]
