"""Pictures of a game, as SVG or as pixels, and the board that the browser shows.

A picture is optional. A game without one is shown by its text view, and is played in the browser with a button for each
move. To give it one, set `Rules.picture` to a module, or a module's name, with these functions, in which `state` and
`components` are the engine's records:

- `draw(canvas, state, components, viewer)` draws what the seat `viewer` may know, or for None all that the players
  hold.
- `stage(state)` is optional, and returns a few words such as "Day 2 of 3".
- `gestures(state, components, action)` is optional, and yields a `Gesture` for each way to make a legal move on the
  board. A move with none gets a button, and more than 12 moves that differ only in a final number share one control.

`canvas.board` is the `Rect` to fill. Its size varies, so divide it with `rows`, `columns`, `grid`, `cut_top` and
`cut_left`. On a phone `canvas.is_narrow` is true, and `canvas.stack(height)` gives the room for each panel in turn. The
board is then 380 wide, or 520 if `canvas.is_sideways`.

`canvas.region` names a part of the picture, for a gesture to pick. Pointing at it shows its title, how it stands, its
entry in the glossary, and the reason if its move is illegal. The page writes nothing over the picture, so draw any
prices yourself.
"""

from __future__ import annotations

import importlib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from florentine.envs.core import presenters
from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.drawing.canvas import ACCENT, FAINT, INK, Canvas
from florentine.envs.drawing.shapes import GAP, Rect
from florentine.envs.drawing.svg import lines_to_svg, to_svg
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.util.checks import check_integer
from florentine.envs.util.errors import FlorentineError
from florentine.envs.words.story import Move, Story, result
from florentine.envs.words.voice import Voice

PICTURE = Rect(0, 0, 1280, 800)
BOARD = Rect(GAP, 56, PICTURE.w - 2 * GAP, 640)  # what a game draws on, between the heading and the last moves
# The boards that a page can ask for. A phone's is as long as its panels need.
LAYOUTS = {
    "wide": (BOARD.w, BOARD.h),
    "laptop": (1000, 640),
    "tall": (960, 750),
    "phone": (380, 0),
    "sideways": (520, 0),
}
LINES_SHOWN = 8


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
    game, seat = state.game, check_viewer(state.game, seat)
    if picture_module(game) is None:
        return lines_to_svg(state.view(seat), game.rules.title)
    return to_svg(draw(game, state.data[0], seat, _past(Story(), state)).shapes, PICTURE, game.rules.title)


presenters.svg = svg


def next_picture(story: Story, state: State, seat: int | None) -> Array:
    """Return one of many pictures of a game, as `picture` does.

    Args:
        story: Keeps the game's earlier moves between calls, so that they are not worked out again.
        state, seat: As for `picture`.
    """
    return _pixels(state.game, state.data[0], check_viewer(state.game, seat), _past(story, state))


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


def picture_module(game: Game) -> Any:
    """Return the module that draws a game, or None if it has none."""
    module = game.rules.picture
    return importlib.import_module(module) if isinstance(module, str) else module


def stage(game: Game, position: Record) -> str:
    """Return a few words on how far a game has come at a position, such as "Day 2 of 3", or nothing."""
    return getattr(picture_module(game), "stage", lambda _: "")(position)


def question(game: Game, position: Record) -> str:
    """Return what the mover is deciding at a position, which everyone may know, or nothing."""
    ask = game.rules.words("question")
    return ask(position, game.components[0]) if ask and position.player != NOBODY else ""


def draw_board(
    game: Game, position: Record, viewer: int | None, layout: str, names: Mapping[int, str], voice: Voice | None = None
) -> Canvas:
    """Draw the board alone, for a page that has its own heading and story.

    Args:
        game: It must have a picture.
        position: The engine's record of a state.
        viewer: Show what this seat sees. None shows all that the players hold.
        layout: A key of `LAYOUTS`.
        names: Who sits at each seat that a bot has.
        voice: Calls the seats "You" or by their colours. Without it they go by their numbers.

    Returns:
        The canvas, with its shapes and its regions.
    """
    titles = [voice.name(seat) for seat in range(game.players)] if voice else []
    canvas = Canvas(Rect(0, 0, *LAYOUTS[layout]), names, titles)
    picture_module(game).draw(canvas, position, game.components[0], viewer)
    return canvas


def draw(game: Game, position: Record, viewer: int | None, moves: Sequence[Move]) -> Canvas:
    """Draw the board, under a heading and above the last moves.

    Args:
        game, position, viewer: As for `draw_board`.
        moves: Those that led to the position.

    Returns:
        A canvas whose shapes lie in `PICTURE`.
    """
    canvas = Canvas(BOARD)
    _heading(canvas, game, position, viewer)
    picture_module(game).draw(canvas, position, game.components[0], viewer)
    _last_moves(canvas, moves, viewer)
    return canvas


def _past(story: Story, state: State) -> list[Move]:
    try:
        return story.follow(state)
    except FlorentineError:  # a resampled state, or a batch's, has no record
        return []


def _pixels(game: Game, position: Record, viewer: int | None, moves: Sequence[Move]) -> Array:
    from florentine.envs.drawing.pixels import lines_to_pixels, to_pixels

    if picture_module(game) is None:
        return lines_to_pixels(game.rules.view(position, game.components[0], viewer), PICTURE)
    return to_pixels(draw(game, position, viewer, moves).shapes, PICTURE)


def _heading(canvas: Canvas, game: Game, position: Record, viewer: int | None) -> None:
    is_over, asked = position.player == NOBODY, question(game, position)
    middle = 19 if asked else 29
    canvas.text(game.rules.title, (14, 29), 26, width=330)
    canvas.text(stage(game, position), (360, middle), 19, width=330)
    turn = result(game, position) if is_over else f"Seat {position.player} to move"
    canvas.text(turn, (710, middle), 19, ACCENT, width=320)
    canvas.text(asked, (360, 42), 13, FAINT, width=660)
    eyes = "all hands shown" if viewer is None else f"as seat {viewer} sees it"
    caveat = "" if game.custom_components else game.rules.words("CAVEAT", "")
    canvas.text(eyes, (PICTURE.w - 14, 19 if caveat else 29), 15, FAINT, "right")
    canvas.text(caveat, (PICTURE.w - 14, 42), 12, FAINT, "right", 240)


def _last_moves(canvas: Canvas, moves: Sequence[Move], viewer: int | None) -> None:
    """Two columns of sentences, with those of the last move in ink."""
    lines: list[tuple[str, str]] = []
    for move in reversed(moves):
        colour = FAINT if lines else INK
        lines[:0] = [(line, colour) for line in move.words(viewer)]
        if len(lines) >= LINES_SHOWN:
            break
    area = Rect(BOARD.x, BOARD.bottom + GAP, BOARD.w, PICTURE.h - BOARD.bottom - 2 * GAP)
    canvas.panel(area)
    newest = sum(colour == INK for _, colour in lines)
    rows = math.ceil(max(LINES_SHOWN, newest) / 2)
    slots = [slot for column in area.inset(10, 4).columns(2) for slot in column.rows(rows, 0)]
    for (line, colour), slot in zip(lines[-len(slots) :], slots, strict=False):
        canvas.text(line, (slot.x, slot.centre[1]), min(15, slot.h - 2), colour, width=slot.w)
