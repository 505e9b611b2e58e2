"""Who sits where, as the page shows it."""

from collections.abc import Mapping
from typing import Any

from florentine.envs import Game
from florentine.scripts.playing.live_game import saved_seating
from florentine.scripts.web.catalogue import bot_title, describe_colour

PERSON = "a person"


def recorded_bots(record: Mapping[str, Any]) -> list[str]:
    """Return the names that `florentine record` gives a record's seats, if any. They are only ever shown."""
    names = record.get("bots")
    return names if isinstance(names, list) and all(isinstance(name, str) for name in names) else []


def sitters(record: Mapping[str, Any], players: int) -> dict[int, str]:
    """Return `PERSON` or a bot's name for each seat, as far as a record says.

    Args:
        record: A saved game, or any other record.
        players: The size of its table.

    Raises:
        FlorentineError: Its seating is damaged.
    """
    if (seats := saved_seating(record)) is None:
        return dict(zip(range(players), recorded_bots(record), strict=False))
    bots = iter(seats.bots * players)  # one name may stand for all
    return {seat: PERSON if seat in seats.people else next(bots, "") for seat in range(players)}


def describe_seats(game: Game, names: Mapping[int, str]) -> list[dict[str, str]]:
    """Return each seat's colour, and its sitter by `name` and by `title`.

    Args:
        game: That they play.
        names: From `sitters`.
    """
    return [
        {**describe_colour(seat), "name": names.get(seat, ""), "title": bot_title(names.get(seat, ""), game)}
        for seat in range(game.players)
    ]
