"""Pictures of a game, as SVG or as pixels. A game with no `picture.py` is shown by its text view.

A game's `picture.py` supplies:

- `draw(canvas, state, components, viewer)`, which draws what a seat sees, or for None all that the players hold.
- `stage(state)`, a few words on how far the game has come.
- `gestures(state, components, action)`, if moves are made on the board. It yields each `Gesture` for a legal action.
"""

import importlib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from florentine.envs.core import presenters
from florentine.envs.core.checks import check_integer
from florentine.envs.core.errors import FlorentineError
from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.render.canvas import ACCENT, FAINT, INK, Canvas
from florentine.envs.render.shapes import GAP, Rect
from florentine.envs.render.story import Move, Story, result
from florentine.envs.render.svg import lines_to_svg, to_svg
from florentine.envs.render.voice import Voice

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
    """What a seat sees, or with None all that the players hold, as 800 rows of 1,280 RGB pixels."""
    return next_picture(Story(), state, seat)


def svg(state: State, seat: int | None = None) -> str:
    """The same picture as an SVG document. It needs no extra."""
    game, seat = state.game, check_viewer(state.game, seat)
    if picture_module(game) is None:
        return lines_to_svg(state.view(seat), game.rules.title)
    return to_svg(draw(game, state.data[0], seat, _past(Story(), state)).shapes, PICTURE, game.rules.title)


presenters.svg = svg


def next_picture(story: Story, state: State, seat: int | None) -> Array:
    """One of many pictures of a game. The story keeps its earlier moves, so they are not worked out again."""
    return _pixels(state.game, state.data[0], check_viewer(state.game, seat), _past(story, state))


def frames(state: State, seat: int | None = None) -> Iterator[Array]:
    """A picture of the start, and one after each move that the seat hears of, forced or not."""
    seat, moves = check_viewer(state.game, seat), Story().follow(state)
    yield _pixels(state.game, moves[0].before if moves else state.data[0], seat, [])
    for count, move in enumerate(moves, 1):
        if move.words(seat):
            yield _pixels(state.game, move.after, seat, moves[:count])


def check_viewer(game: Game, seat: int | None) -> int | None:
    return None if seat is None else check_integer("seat", seat, 0, game.players - 1)


def picture_module(game: Game) -> Any:
    """The game's `picture.py`, or None."""
    module = game.rules.picture
    return importlib.import_module(module) if isinstance(module, str) else module


def stage(game: Game, position: Record) -> str:
    return getattr(picture_module(game), "stage", lambda _: "")(position)


def question(game: Game, position: Record) -> str:
    """What the mover is deciding, which everyone may know."""
    ask = game.rules.words("question")
    return ask(position, game.components[0]) if ask and position.player != NOBODY else ""


def draw_board(
    game: Game, position: Record, viewer: int | None, layout: str, names: Mapping[int, str], voice: Voice | None = None
) -> Canvas:
    """The board alone, for a page that has its own heading and story. `voice` names the seats, in place of numbers."""
    titles = [voice.name(seat) for seat in range(game.players)] if voice else []
    canvas = Canvas(Rect(0, 0, *LAYOUTS[layout]), names, titles)
    picture_module(game).draw(canvas, position, game.components[0], viewer)
    return canvas


def draw(game: Game, position: Record, viewer: int | None, moves: Sequence[Move]) -> Canvas:
    """The board, under a heading and above the last moves."""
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
    from florentine.envs.render.pixels import lines_to_pixels, to_pixels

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
