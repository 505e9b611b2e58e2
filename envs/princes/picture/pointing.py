"""How each part of the picture of The Princes of Florence stands, for a player who points at it."""

import functools
import operator

from florentine.envs.engine.jit import Record
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has, listed
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.state import THING_NAMES
from florentine.envs.princes.words.descriptions import card_name, card_worth, thing_name, work_sum
from florentine.envs.words.story import counted, listing


def is_laying(state: Record) -> bool:
    """Return whether the mover is turning or placing a piece."""
    return state.phase in (game.ORIENTING, game.PLACING)


def card(state: Record, components: Record, seat: int, card: int) -> str:
    """A card that a seat holds or is offered."""
    worth = card_worth(state, components, seat, card)
    if card < game.FIRST_BONUS:
        return f"Its work is worth {worth} to seat {seat} now: {work_sum(state, components, seat, card)}."
    if card < game.FIRST_PRESTIGE:
        return f"It would add {worth} to seat {seat}'s work now."
    return f"It would pay seat {seat} {worth} PP now."


def hidden_cards(seat: int, deck: int, count: int) -> str:
    """Return a sentence on the `count` cards of one deck that a rival holds."""
    return f"Seat {seat} holds {counted(count, game.DECK_NAMES[deck] + ' card')} that no rival can see."


def pile(state: Record, deck: int, viewer: int | None) -> str:
    """A pile's size, and where the cards lie that the viewer put under it."""
    size = f"The pile has {counted(state.pile_sizes[deck], 'card')}."
    depths = (state.put_by[deck] == viewer).nonzero()[0]
    cards = [f"{card_name(state.piles[deck, depth])} at {depth + 1}" for depth in depths]
    return f"{size} Counting from the top, seat {viewer} put {listing(cards)}." if cards else size


def estate(state: Record, seat: int) -> str:
    """Return which pieces lie on a seat's estate."""
    counts = state.counts[seat]
    pieces = [counted(counts[piece], THING_NAMES[piece]) for piece in range(game.PIECES) if counts[piece]]
    return f"It holds {listing(['the palazzo', *pieces])}."


def reachable(state: Record, components: Record) -> int:
    """The set of squares that the piece being laid can cover, turned one way or another."""
    room, shapes = room_for(state, state.player, state.thing), components.shapes[state.thing]
    turns = range(game.ORIENTATIONS) if state.phase == game.ORIENTING else [state.orientation]
    covers = (int(shapes[turn]) << at for turn in turns for at in listed(spots(components, state.thing, turn, room)))
    return functools.reduce(operator.or_, covers, 0)


def square(state: Record, cell: int, in_reach: int) -> str:
    """A square of the mover's estate. `in_reach` is from `reachable` while a piece is being laid."""
    seat, laid = state.player, thing_name(state.thing) if is_laying(state) else ""
    piece = state.grids[seat, cell]
    if piece != game.EMPTY:
        taken = f"The {'palazzo' if piece == game.PALAZZO else THING_NAMES[piece]} lies here"
        return f"{taken}, so the {laid} cannot." if laid else f"{taken}."
    if has(in_reach, cell):
        return f"The {laid} can cover this square, if it is turned the right way."
    if not has(state.plots[seat], cell) and (not laid or state.thing < game.BUILDINGS):
        return "No building may cover this square until you have two builders: it touches a building or the palazzo."
    return f"The {laid} has no room to cover this square." if laid else "This square is free."
