"""Pictures of a game. A game's `picture.py` supplies `stage(state)` and `draw(canvas, state, components, viewer)`."""

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from florentine.envs.core.checks import check_integer
from florentine.envs.core.errors import FlorentineError
from florentine.envs.core.extras import import_extra
from florentine.envs.core.game import Game
from florentine.envs.core.state import State
from florentine.envs.engine.jit import NOBODY, Array, Record
from florentine.envs.render.story import Move, Story, game_module, result

if TYPE_CHECKING:
    from florentine.envs.render.canvas import Canvas

LINES_SHOWN = 8


def load_pygame() -> None:
    """Import pygame without its greeting, which would spoil a command's output."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import_extra("pygame", "render")


def picture(state: State, seat: int | None = None) -> Array:
    """What a seat sees, or with None all that the players hold, as 800 rows of 1,280 RGB pixels."""
    return next_picture(Story(), state, seat)


def next_picture(story: Story, state: State, seat: int | None) -> Array:
    """One of many pictures of a game. The story keeps its earlier moves, so they are not worked out again."""
    seat = check_viewer(state.game, seat)
    try:
        moves = story.follow(state)
    except FlorentineError:  # a resampled state, or a batch's, has no past
        moves = []
    return draw(state.game, state.data[0], seat, moves).pixels()


def frames(state: State, seat: int | None = None) -> Iterator[Array]:
    """A picture of the start, and one after each move that the seat hears of, forced or not."""
    seat, moves = check_viewer(state.game, seat), Story().follow(state)
    yield draw(state.game, moves[0].before if moves else state.data[0], seat, []).pixels()
    for count, move in enumerate(moves, 1):
        if move.words(seat):
            yield draw(state.game, move.after, seat, moves[:count]).pixels()


def check_viewer(game: Game, seat: int | None) -> int | None:
    return None if seat is None else check_integer("seat", seat, 0, game.players - 1)


def draw(game: Game, position: Record, viewer: int | None, moves: Sequence[Move]) -> "Canvas":
    load_pygame()
    from florentine.envs.render.canvas import Canvas

    canvas = Canvas()
    _heading(canvas, game, position, viewer)
    game_module(game, "picture").draw(canvas, position, game.components[0], viewer)
    _last_moves(canvas, moves, viewer)
    return canvas


def _heading(canvas: "Canvas", game: Game, position: Record, viewer: int | None) -> None:
    from florentine.envs.render.canvas import ACCENT, FAINT, WIDTH

    canvas.text(game.rules.title, (14, 29), 26)
    canvas.text(game_module(game, "picture").stage(position), (360, 29), 20, width=330)
    turn = result(game, position) if position.player == NOBODY else f"Seat {position.player} to move"
    canvas.text(turn, (710, 29), 20, ACCENT, width=320)
    eyes = "all hands shown" if viewer is None else f"as seat {viewer} sees it"
    caveat = "" if game.custom_components else game_module(game, "narration").CAVEAT
    canvas.text(eyes, (WIDTH - 14, 20 if caveat else 29), 15, FAINT, "midright")
    canvas.text(caveat, (WIDTH - 14, 40), 12, FAINT, "midright")


def _last_moves(canvas: "Canvas", moves: Sequence[Move], viewer: int | None) -> None:
    """Two columns of sentences, with those of the last move in ink."""
    from florentine.envs.render.canvas import BOARD, FAINT, GAP, HEIGHT, INK, Rect, split

    lines: list[tuple[str, str]] = []
    for move in reversed(moves):
        colour = FAINT if lines else INK
        lines[:0] = [(line, colour) for line in move.words(viewer)]
        if len(lines) >= LINES_SHOWN:
            break
    area = Rect(BOARD.x, BOARD.bottom + GAP, BOARD.w, HEIGHT - BOARD.bottom - 2 * GAP)
    canvas.panel(area)
    rows = -(-max(LINES_SHOWN, sum(colour == INK for _, colour in lines)) // 2)
    slots = [slot for column in split(area.inflate(-20, -8), 2) for slot in split(column, rows, False, 0)]
    for (line, colour), slot in zip(lines[-len(slots) :], slots, strict=False):
        canvas.text(line, slot.midleft, min(15, slot.h - 2), colour, width=slot.w)
