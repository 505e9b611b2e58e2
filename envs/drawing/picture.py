"""What a game's picture is made of.

A picture is optional. A game without one is shown by its text view, and is played in the browser with a button for each
move. To give it one, set `Rules.picture` to a module, or a module's name, with these functions, in which `state` and
`components` are the engine's records:

- `draw(canvas, state, components, viewer)` draws what the seat `viewer` may know, or for None all that the players
  hold.
- `stage(state)` is optional, and returns a few words such as "Day 2 of 3".
- `gestures(state, components, action)` is optional, and yields a `Gesture` for each way to make a legal move on the
  board. A move with none gets a button, and more than 12 moves that differ only in a final number share one control.
- `example(canvas, positions, components)` is optional. It draws part of one of the positions for the browser's rules
  page, and returns a score that is worked out in it for seat 0.

`canvas.board` is the `Rect` to fill. Its size varies, so divide it with `rows`, `columns`, `grid`, `cut_top` and
`cut_left`. On a phone `canvas.is_narrow` is true, and `canvas.stack(height)` gives the room for each panel in turn. The
board is then 380 wide, or 520 if `canvas.is_sideways`.

`canvas.region` names a part of the picture, for a gesture to pick. Pointing at it shows its title, how it stands, its
entry in the glossary, and the reason if its move is illegal. The page writes nothing over the picture, so draw any
prices yourself. Name the seats with `canvas.reader`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from florentine.envs.drawing.canvas import Canvas
from florentine.envs.engine.jit import Record


class Gesture(NamedTuple):
    """One way to make a move on the board. No gesture's `picks` may be the start of another's.

    Attributes:
        picks: What a person picks in turn. Each is the name of a region, or else the label of a button.
        number: The move's number, which is set with a control beside the only pick. That is then a button.
        turned: For a piece that can be turned, the region that shows it turned this way.
        covers: The regions on which a piece is seen lying before the last pick.
        colour: The colour of that piece.
        then: The mover's next decision, if the gesture makes that too. Leave it out where that move would be forced.
    """

    picks: tuple[str, ...]
    number: int | None = None
    turned: str = ""
    covers: tuple[str, ...] = ()
    colour: str = ""
    then: int | None = None


class Picture(NamedTuple):
    """The functions of a game's picture module."""

    draw: Callable[[Canvas, Record, Record, int | None], None]
    stage: Callable[[Record], str] = lambda state: ""
    gestures: Callable[[Record, Record, int], Iterable[Gesture]] = lambda state, components, action: ()
    example: Callable[[Canvas, list[Record], Record], str] | None = None

    @classmethod
    def of(cls, module: Any) -> Picture:
        """Return the functions that a module has, with the defaults for the others."""
        return cls(**{name: getattr(module, name) for name in cls._fields if hasattr(module, name)})
