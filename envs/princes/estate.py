"""Placing pieces on an estate. Cell 0 is a1, and cells are numbered along the rows."""

from florentine.envs.engine.jit import Array, Record, jit
from florentine.envs.princes.actions import ORIENT
from florentine.envs.princes.bits import bit, lowest, size
from florentine.envs.princes.state import (
    BUILDER,
    BUILDINGS,
    CELLS,
    EMPTY,
    NOTHING,
    ORIENTATIONS,
    PALAZZO,
    PIECES,
    SIDE,
    STEP_DONE,
)

BUILDERS_TO_TOUCH = 2
ESTATE = (1 << CELLS) - 1
LEFT_EDGE = sum(1 << cell for cell in range(0, CELLS, SIDE))
RIGHT_EDGE = LEFT_EDGE << (SIDE - 1)


@jit
def with_neighbours(cells: int) -> int:
    sideways = ((cells & ~RIGHT_EDGE) << 1) | ((cells & ~LEFT_EDGE) >> 1)
    return (cells | sideways | (cells << SIDE) | (cells >> SIDE)) & ESTATE


@jit
def room_for(state: Record, seat: int, piece: int) -> int:
    """The cells that a piece may cover."""
    return state.plots[seat] if piece < BUILDINGS else state.free[seat]


@jit
def spots(components: Record, piece: int, orientation: int, room: int) -> int:
    """The cells from which a turned piece covers only `room`."""
    found, squares = components.inside[piece, orientation], components.shapes[piece, orientation]
    while squares:
        found &= room >> lowest(squares)
        squares &= squares - 1
    return found


@jit
def fits(components: Record, piece: int, room: int) -> bool:
    for orientation in range(ORIENTATIONS):
        if spots(components, piece, orientation, room):
            return True
    return False


@jit
def survey(state: Record, components: Record, seat: int, pieces: int) -> None:
    """Note which of these pieces still fit. No other does."""
    state.fitting[seat] = 0
    while pieces:
        piece = lowest(pieces)
        pieces &= pieces - 1
        if fits(components, piece, room_for(state, seat, piece)):
            state.fitting[seat] |= bit(piece)


@jit
def plots_after(state: Record, seat: int, piece: int, cells: int) -> int:
    """Where buildings could go once a piece covers these cells."""
    keeps_distance = piece < BUILDINGS and state.counts[seat, BUILDER] < BUILDERS_TO_TOUCH
    return state.plots[seat] & ~(with_neighbours(cells) if keeps_distance else cells)


@jit
def border(cells: int) -> int:
    """How many edges lie between these cells and the others or the estate's rim."""
    joined = size(cells & ((cells & ~LEFT_EDGE) >> 1)) + size(cells & (cells >> SIDE))
    return 4 * size(cells) - 2 * joined


@jit
def raggedness(state: Record, seat: int, piece: int, cells: int) -> int:
    """How badly a placing spoils the room to build: twice the squares lost, plus the border gained."""
    before, after = state.plots[seat], plots_after(state, seat, piece, cells)
    return 2 * size(before & ~after) + border(after) - border(before)


@jit
def cover(state: Record, seat: int, piece: int, cells: int) -> None:
    state.plots[seat] = plots_after(state, seat, piece, cells)
    state.free[seat] &= ~cells
    while cells:
        state.grids[seat, lowest(cells)] = piece
        cells &= cells - 1


@jit
def lay_out_estate(state: Record, components: Record, seat: int) -> None:
    state.grids[seat] = EMPTY
    state.free[seat] = state.plots[seat] = ESTATE
    cover(state, seat, PALAZZO, components.palazzo)
    survey(state, components, seat, bit(PIECES) - 1)


@jit
def let_buildings_touch(state: Record, components: Record, seat: int) -> None:
    state.plots[seat] = state.free[seat]
    survey(state, components, seat, bit(PIECES) - 1)


@jit
def mark_orientations(state: Record, components: Record, legal: Array) -> None:
    room = room_for(state, state.player, state.thing)
    for orientation in range(ORIENTATIONS):
        legal[ORIENT + orientation] = spots(components, state.thing, orientation, room) != 0


@jit
def place(state: Record, components: Record, cell: int) -> None:
    seat = state.player
    cover(state, seat, state.thing, components.shapes[state.thing, state.orientation] << cell)
    survey(state, components, seat, state.fitting[seat])
    state.thing, state.orientation, state.phase = NOTHING, 0, STEP_DONE
