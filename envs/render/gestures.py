"""How a person makes each move on the board."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from florentine.envs.core.game import Game
from florentine.envs.core.rules import Rules
from florentine.envs.core.state import State
from florentine.envs.engine.jit import Record
from florentine.envs.render.pictures import picture_module

MOST_NUMBERED_BUTTONS = 12


class Gesture(NamedTuple):
    """One way to make a move. No gesture's `picks` may be the start of another's."""

    picks: tuple[str, ...]  # picked in turn: each is a region of the picture, or else a button with that label
    number: int | None = None  # set with a control, beside the only pick, which is then a button
    turned: str = ""  # for a piece that can be turned: the region that shows it turned this way
    covers: tuple[str, ...] = ()  # the regions on which it is seen lying before the last pick
    colour: str = ""  # of that piece
    then: int | None = None  # the mover's next decision, where one gesture makes two


def gestures_of(game: Game, position: Record, action: int) -> list[Gesture]:
    """The ways to make a legal move.

    One for which the game names none gets a button, or a number control if many moves differ only in a number.
    """
    gestures = getattr(picture_module(game), "gestures", lambda *_: ())
    if found := list(gestures(position, game.components[0], action)):
        return found
    name = game.action_name(action)
    verb, _, last = name.rpartition(" ")
    is_number = last.isdecimal() and verb in _verbs_with_numbers(game.rules)
    return [Gesture((verb,), int(last)) if is_number else Gesture((name,))]


def legal_gestures(state: State) -> Iterator[tuple[int, Gesture]]:
    """Each legal action with each of its gestures."""
    for action in state.legal_actions():
        yield from ((action, gesture) for gesture in gestures_of(state.game, state.data[0], action))


@lru_cache
def _verbs_with_numbers(rules: Rules) -> set[str]:
    parts = (name.rpartition(" ") for name in rules.actions)
    counts = Counter(verb for verb, _, last in parts if verb and last.isdecimal())
    return {verb for verb, count in counts.items() if count > MOST_NUMBERED_BUTTONS}
