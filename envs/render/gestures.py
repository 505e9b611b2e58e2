"""How a person makes each move on the board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from florentine.envs.core.game import Game
from florentine.envs.core.rules import Rules
from florentine.envs.core.state import State
from florentine.envs.drawing.picture import Gesture
from florentine.envs.engine.jit import Record

MOST_NUMBERED_BUTTONS = 12


def gestures_of(game: Game, position: Record, action: int) -> list[Gesture]:
    """Return the ways to make a legal move, of which there is at least one.

    A move for which the game names none gets a button, or a number control if many moves differ only in a number.

    Args:
        game: Whose picture names the gestures.
        position: The engine's record of the state before the move.
        action: Its id.
    """
    drawing = game.rules.drawing
    if drawing and (found := list(drawing.gestures(position, game.components[0], action))):
        return found
    name = game.action_name(action)
    verb, _, last = name.rpartition(" ")
    is_number = last.isdecimal() and verb in _verbs_with_numbers(game.rules)
    return [Gesture((verb,), int(last)) if is_number else Gesture((name,))]


def legal_gestures(state: State) -> Iterator[tuple[int, Gesture]]:
    """Yield each legal action of a state with each of its gestures."""
    for action in state.legal_actions():
        yield from ((action, gesture) for gesture in gestures_of(state.game, state.data[0], action))


@lru_cache
def _verbs_with_numbers(rules: Rules) -> set[str]:
    parts = (name.rpartition(" ") for name in rules.actions)
    counts = Counter(verb for verb, _, last in parts if verb and last.isdecimal())
    return {verb for verb, count in counts.items() if count > MOST_NUMBERED_BUTTONS}
