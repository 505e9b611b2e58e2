"""How a person makes each move on the board."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from florentine.envs.core.state import State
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


def legal_gestures(state: State) -> Iterator[tuple[int, Gesture]]:
    """Each legal action with each of its gestures.

    An action for which the game names none gets a button, or a number control if many differ only in a number.
    """
    game = state.game
    of_game = getattr(picture_module(game), "gestures", lambda *_: ())
    parts = [name.rpartition(" ") for name in game.rules.actions]
    numbered = Counter(verb for verb, _, last in parts if verb and last.isdecimal())
    for action in state.legal_actions():
        verb, _, last = parts[action]
        is_number = last.isdecimal() and numbered[verb] > MOST_NUMBERED_BUTTONS
        plain = Gesture((verb,), int(last)) if is_number else Gesture((game.action_name(action),))
        for gesture in list(of_game(state.data[0], game.components[0], action)) or [plain]:
            yield action, gesture
