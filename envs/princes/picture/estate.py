"""Drawing the estates and the pieces of The Princes of Florence."""

from collections.abc import Iterator, Sequence

from florentine.envs.drawing.canvas import FAINT, INK, RULE, Canvas
from florentine.envs.drawing.shapes import Point, Rect
from florentine.envs.engine.jit import Record
from florentine.envs.princes import state as game
from florentine.envs.princes.actions import PLACE, POINTS
from florentine.envs.princes.bits import has, listed
from florentine.envs.princes.estate import with_neighbours
from florentine.envs.princes.picture import pointing
from florentine.envs.princes.state import CELL_NAMES, SIDE, THING_NAMES
from florentine.envs.princes.words.descriptions import is_laying, middle_cell
from florentine.envs.words.story import Move

BUILDING_COLOURS = ("#e2a57f", "#d9b3d6", "#e6c27a", "#c9a88b", "#f0a5a5")
PIECE_COLOURS = {
    **{piece: BUILDING_COLOURS[piece % len(BUILDING_COLOURS)] for piece in range(game.BUILDINGS)},
    game.FOREST: "#6fae72",
    game.LAKE: "#92c4ea",
    game.PARK: "#c6e39a",
    game.PALAZZO: "#b9b4ad",
}
MARGIN = 12  # for the names of the rows and columns


def draw_piece(canvas: Canvas, area: Rect, piece: int, cells: list[int], largest_square: float) -> None:
    """A piece by itself, in the middle of an area."""
    width, height = max(cell % SIDE for cell in cells) + 1, cells[-1] // SIDE + 1
    side, (x, y) = min(largest_square, area.w // width, area.h // height), area.centre
    _squares(canvas, (round(x - side * width / 2), round(y - side * height / 2)), side, cells, PIECE_COLOURS[piece])


def draw_estate(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int) -> None:
    """The estate is a region, and so is each square of the mover's."""
    side = (min(area.w, area.h) - MARGIN) // SIDE
    left, top = round(area.centre[0] - (SIDE * side - MARGIN) / 2), round(area.y + MARGIN)
    whole, title = Rect(left, top, SIDE * side, SIDE * side), canvas.reader.say("{Whose} estate", seat)
    canvas.region(f"estate of seat {seat}", whole, title=title, about=pointing.estate(state, seat))
    if seat == state.player:
        _movers_squares(canvas, whole, state, components)
    for step in range(SIDE + 1):
        canvas.line((left, top + step * side), (left + SIDE * side, top + step * side), RULE)
        canvas.line((left + step * side, top), (left + step * side, top + SIDE * side), RULE)
    for step, letter in enumerate("abcdefg"):
        canvas.text(letter, (left + (step + 0.5) * side, top - 7), 10, FAINT, "centre")
        canvas.text(step + 1, (left - 7, top + (step + 0.5) * side), 10, FAINT, "centre")
    for cells in map(listed, _pieces(state, seat, canvas.moves)):
        piece = state.grids[seat, cells[0]]
        _squares(canvas, (left, top), side, cells, PIECE_COLOURS[piece])
        _name(canvas, (left, top), side, cells, "palazzo" if piece == game.PALAZZO else THING_NAMES[piece])


def _name(canvas: Canvas, corner: Point, side: float, cells: list[int], name: str) -> None:
    """Along a piece's longest row, or letter under letter on a piece that is one square wide."""
    first, length = _longest_row(cells)
    row, column = divmod(first if length > 1 else middle_cell(cells), SIDE)
    x, y = corner[0] + (column + length / 2) * side, corner[1] + (row + 0.5) * side
    lines = [name] if length > 1 else list(name)
    for count, line in enumerate(lines):
        canvas.text(line, (x, y + 12 * (count - (len(lines) - 1) / 2)), 11, INK, "centre", length * side - 4)


def _movers_squares(canvas: Canvas, estate: Rect, state: Record, components: Record) -> None:
    """While a piece is being laid, the empty squares that it cannot cover are crossed out."""
    in_reach = pointing.reachable(state, components) if is_laying(state) else 0
    for cell, area in enumerate(estate.grid(SIDE, SIDE, 0)):
        about = pointing.square(state, cell, in_reach, canvas.reader)
        canvas.region(CELL_NAMES[cell], area, title="Square", about=about)
        if is_laying(state) and has(state.free[state.player] & ~in_reach, cell):
            cross = area.inset(0.3 * area.w)
            canvas.line((cross.x, cross.y), (cross.right, cross.bottom), FAINT)
            canvas.line((cross.x, cross.bottom), (cross.right, cross.y), FAINT)


def _pieces(state: Record, seat: int, moves: Sequence[Move]) -> Iterator[int]:
    """The set of squares of each piece on a seat's estate.

    The record keeps no border between like pieces that touch, so without the moves those are drawn as one.
    """
    placings = (move for move in moves if PLACE <= move.action < POINTS and move.seat == seat)
    laid = [move.before.free[seat] & ~move.after.free[seat] for move in placings]
    yield from laid
    for piece in PIECE_COLOURS:
        rest = sum(1 << int(cell) for cell in (state.grids[seat] == piece).nonzero()[0]) & ~sum(laid)
        while rest:
            area = rest & -rest
            while (grown := with_neighbours(area) & rest) != area:
                area = grown
            yield area
            rest &= ~area


def _squares(canvas: Canvas, corner: Point, side: float, cells: list[int], colour: str) -> None:
    """Squares of one colour, with a line round the outside."""
    squares = {divmod(cell, SIDE) for cell in cells}
    areas = {(row, col): Rect(corner[0] + col * side, corner[1] + row * side, side, side) for row, col in squares}
    for area in areas.values():
        canvas.box(area.inset(-0.3), colour, radius=0)  # they overlap, or a browser would show the seams
    for (row, column), area in areas.items():
        for neighbour, ends in (
            ((row - 1, column), ((area.x, area.y), (area.right, area.y))),
            ((row + 1, column), ((area.x, area.bottom), (area.right, area.bottom))),
            ((row, column - 1), ((area.x, area.y), (area.x, area.bottom))),
            ((row, column + 1), ((area.right, area.y), (area.right, area.bottom))),
        ):
            if neighbour not in squares:
                canvas.line(*ends)


def _longest_row(cells: list[int]) -> tuple[int, int]:
    """The first cell and the length of the longest run along a row, where a name fits best."""
    lengths: dict[int, int] = {}
    for cell in reversed(cells):
        lengths[cell] = 1 + (lengths.get(cell + 1, 0) if (cell + 1) % SIDE else 0)
    return max(lengths.items(), key=lambda run: run[1])
