"""Pictures of a state, as SVG or as pixels, and the board that the browser shows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.core.story import Story
from florentine.envs.drawing.canvas import Canvas
from florentine.envs.drawing.page import BOARD, PICTURE
from florentine.envs.drawing.shapes import Rect
from florentine.envs.engine.jit import Array, Record
from florentine.envs.util.checks import check_integer
from florentine.envs.words.reader import TYPIST, Reader
from florentine.envs.words.story import Move

# The boards that a page can ask for. A phone's is as long as its panels need.
LAYOUTS = {
    "wide": (BOARD.w, BOARD.h),
    "laptop": (1000, 640),
    "tall": (960, 750),
    "phone": (380, 0),
    "sideways": (520, 0),
}


def picture(state: State, seat: int | None = None) -> Array:
    """Draw a state as pixels. It needs the `render` extra, and no display.

    Args:
        state: The position. If it has no record, as after `resample`, the picture lacks the last moves.
        seat: Show what this seat sees. None shows all that the players hold.

    Returns:
        A uint8 RGB array `[800, 1280, 3]`.

    Raises:
        FlorentineError: There is no such seat.
    """
    return next_picture(Story(), state, seat)


def svg(state: State, seat: int | None = None) -> str:
    """Return the same picture as `picture` does, as the text of an SVG document. It needs no extra.

    Args:
        state, seat: As for `picture`.

    Raises:
        FlorentineError: There is no such seat.
    """
    return state.svg(check_viewer(state.game, seat))


def next_picture(story: Story, state: State, seat: int | None) -> Array:
    """Return one of many pictures of a game, as `picture` does.

    Args:
        story: Keeps the game's earlier moves between calls, so that they are not worked out again.
        state, seat: As for `picture`.
    """
    seat, moves = check_viewer(state.game, seat), story.follow(state) if state.has_record else []
    return _pixels(state.game, state.data[0], seat, moves)


def frames(state: State, seat: int | None = None) -> Iterator[Array]:
    """Draw a whole game, as `picture` does.

    Args:
        state: Where the game has got to.
        seat: Show what this seat saw. None shows all that the players hold.

    Yields:
        A picture of the start, and one after each move that the seat hears of, forced or not.

    Raises:
        FlorentineError: There is no such seat, or the state has no record.
    """
    seat, moves = check_viewer(state.game, seat), Story().follow(state)
    yield _pixels(state.game, moves[0].before if moves else state.data[0], seat, [])
    for count, move in enumerate(moves, 1):
        if move.words(seat):
            yield _pixels(state.game, move.after, seat, moves[:count])


def check_viewer(game: Game, seat: int | None) -> int | None:
    """Return a seat as an int, or None for None.

    Args:
        game: Whose seat it is.
        seat: As a user gave it.

    Raises:
        FlorentineError: The game has no such seat.
    """
    return None if seat is None else check_integer("seat", seat, 0, game.players - 1)


def stage(game: Game, position: Record) -> str:
    """Return a few words on how far a game has come at a position, such as "Day 2 of 3", or nothing."""
    drawing = game.rules.drawing
    return drawing.stage(position) if drawing else ""


def draw_board(
    game: Game,
    position: Record,
    viewer: int | None,
    layout: str,
    names: Mapping[int, str],
    reader: Reader = TYPIST,
    moves: Sequence[Move] = (),
) -> Canvas:
    """Draw the board alone, for a page that has its own heading and story.

    Args:
        game: If it has no picture, nothing is drawn.
        position: The engine's record of a state.
        viewer: Show what this seat sees. None shows all that the players hold.
        layout: A key of `LAYOUTS`.
        names, reader, moves: As for `Canvas`.

    Returns:
        The canvas, with its shapes and its regions.
    """
    canvas = Canvas(Rect(0, 0, *LAYOUTS[layout]), names, reader, moves)
    if drawing := game.rules.drawing:
        drawing.draw(canvas, position, game.components[0], viewer)
    return canvas


def _pixels(game: Game, position: Record, viewer: int | None, moves: Sequence[Move]) -> Array:
    from florentine.envs.drawing.pixels import lines_to_pixels, to_pixels

    if canvas := game.draw(position, viewer, moves):
        return to_pixels(canvas.shapes, PICTURE)
    return lines_to_pixels(game.rules.view(position, game.components[0], viewer), PICTURE)
