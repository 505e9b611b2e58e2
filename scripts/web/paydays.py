"""The card that ends each round, with all that the round did to the scores. It holds no secret."""

from typing import Any

from florentine.envs.engine.jit import NOBODY
from florentine.envs.render.pictures import stage
from florentine.envs.words.reader import capitalised
from florentine.envs.words.story import Move
from florentine.scripts.web.open_game import OpenGame


def payday(opened: OpenGame, at: int) -> dict[str, Any] | None:
    """Return the card of the round that a move ended, or None if it ended none, or no score was touched.

    Args:
        opened: The game.
        at: The count of moves up to that one.
    """
    if not at or not _ends_round(last := opened.moves[at - 1]):
        return None
    start = next((count for count in range(at - 1, 0, -1) if _ends_round(opened.moves[count - 1])), 0)
    rows: dict[str, list[int]] = {}
    for move in opened.moves[start:at]:
        for event in opened.events(move):
            if event.get("points"):
                rows.setdefault(event["source"], [0] * opened.game.players)[event["seat"]] += event["points"]
    sheet = [(capitalised(source), rows[source]) for source in sorted(rows)]
    round_ = stage(opened.game, last.before).partition(":")[0]
    return {"title": f"{round_}: payday" if round_ else "Payday", "round": round_, "sheet": sheet} if sheet else None


def first_payday(opened: OpenGame, heard: int, at: int) -> int:
    """Return the count of moves at the first payday after `heard` moves, or `at` if none comes before that."""
    return next((count for count in range(heard + 1, at) if payday(opened, count)), at)


def _ends_round(move: Move) -> bool:
    number = move.voice.words.round_number
    return number is not None and (move.after.player == NOBODY or number(move.after) != number(move.before))
