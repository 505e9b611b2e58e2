"""A bot's advice as the page shows it: for a hint, or for each decision of a review."""

import time
from typing import Any

from florentine.baselines.bots.registry import seat_bot
from florentine.envs.engine.jit import Record
from florentine.envs.render.gestures import gestures_of
from florentine.envs.render.pictures import stage
from florentine.scripts.playing.review import Advice, advise, advise_each
from florentine.scripts.web.open_game import OpenGame

LIKELIEST = 4
LEAST_CHANCE = 0.005
SECONDS_A_REQUEST = 0.05  # a review's other requests wait for this one


def hint(opened: OpenGame, name: str) -> dict[str, Any]:
    """Ask a bot what the person to move should do.

    Args:
        opened: The game.
        name: One of the bots on offer.

    Returns:
        The bot's `choice`, its `likeliest` moves with their places on the board, and the `moves` of its gesture.

    Raises:
        FlorentineError: The bot is not on offer, or failed.
    """
    bot, state = opened.adviser(name), opened.state
    actions = opened.hint(bot)
    shown = _shown(opened, state.data[0], advise(bot, state, actions[0]))
    return {**shown, "moves": [opened.game.action_name(action) for action in actions]}


def analyse(opened: OpenGame, name: str, seat: int | None, start: int) -> dict[str, Any]:
    """Ask a bot about a game's decisions, as far as there is time for. The page then asks for the rest.

    Args:
        opened: The game, which keeps the answers so far.
        name: One of the bots on offer.
        seat: Ask only about this seat's decisions, or with None about all.
        start: How many answers the page has already.

    Returns:
        The `decisions` from there on, each with its advice, and the `count` that there will be in all.

    Raises:
        FlorentineError: The bot is not on offer, or failed.
    """
    key = opened.catalogue.check_bot(opened.game, name), seat
    decisions = [
        (at, move) for at, move in enumerate(opened.moves) if move.index is not None and seat in (None, move.seat)
    ]
    # Taken out meanwhile, so that one whose bot fails is not kept.
    kept: tuple[list[dict[str, Any]], Any] = opened.analyses.pop(key, ([], None))
    found, rest = kept
    rest = rest or advise_each(seat_bot(key[0], opened.game, 0), opened.state.to_record(), seat)
    deadline = time.monotonic() + SECONDS_A_REQUEST
    for at, move in decisions[len(found) :]:
        played = opened.game.action_name(move.action)
        shown = _shown(opened, move.before, next(rest)[1], played)
        found.append({**shown, "at": at, "seat": move.seat, "played": played, "stage": stage(opened.game, move.before)})
        if time.monotonic() > deadline:
            break
    opened.analyses[key] = found, rest
    return {"decisions": found[start:], "count": len(decisions)}


def _shown(opened: OpenGame, position: Record, advice: Advice, played: str | None = None) -> dict[str, Any]:
    """The bot's choice, its other likely moves and the one that was played, each with where it lies on the board."""
    game, chances = opened.game, advice.probabilities or {}
    likeliest = [name for name, chance in chances.items() if chance >= LEAST_CHANCE][:LIKELIEST]
    moves = []
    for name in dict.fromkeys(filter(None, [advice.choice, *likeliest, played])):
        gesture = gestures_of(game, position, game.action_id(name))[0]
        place = {"picks": [gesture.turned]} if gesture.turned else {"picks": gesture.picks, "covers": gesture.covers}
        label = opened.voice.label(position, game.action_id(name))
        moves.append({"name": name, "label": label, "chance": chances.get(name), "colour": gesture.colour, **place})
    return {"choice": advice.choice, "likeliest": moves}
