"""Seats as an observer counts them."""

from florentine.envs.engine.jit import Record, inlined


@inlined
def row_of(state: Record, seat: int, observer: int) -> int:
    """How many places a seat is to the observer's left, which is its row in a table of players."""
    return seat - observer if seat >= observer else seat - observer + state.players
