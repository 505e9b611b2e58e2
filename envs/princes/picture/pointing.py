"""How each part of the picture of The Princes of Florence stands, for a player who points at it."""

import functools
import operator

from florentine.envs.engine.jit import Record
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has, listed
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.state import CARD_NAMES, THING_NAMES
from florentine.envs.princes.words.descriptions import card_name, card_worth, is_laying, thing_name, work_sum
from florentine.envs.words.reader import Reader, counted, listing


def card(state: Record, components: Record, seat: int, card: int, reader: Reader) -> str:
    """A card that a seat holds or is offered."""
    worth = card_worth(state, components, seat, card)
    if card < game.FIRST_BONUS:
        return f"Its work is worth {worth} to {reader.name(seat)} now: {work_sum(state, components, seat, card)}."
    if card < game.FIRST_PRESTIGE:
        return f"It would add {worth} to {reader.whose(seat)} work now."
    return f"It would pay {reader.name(seat)} {worth} PP now."


def hidden_cards(seat: int, deck: int, count: int, reader: Reader) -> str:
    """Return a sentence on the `count` cards of one deck that a rival holds."""
    cards = counted(count, f"{game.DECK_NAMES[deck]} card")
    return reader.say("{Who} {holds|hold} {cards} that no rival can see.", seat, cards=cards)


def pile(state: Record, deck: int, viewer: int | None, reader: Reader) -> str:
    """A pile's size, and where the cards lie that the viewer put under it."""
    size = f"The pile has {counted(state.pile_sizes[deck], 'card')}."
    depths = (state.put_by[deck] == viewer).nonzero()[0]
    cards = [f"{card_name(CARD_NAMES[state.piles[deck, depth]], reader)} at {depth + 1}" for depth in depths]
    if viewer is None or not cards:
        return size
    return f"{size} Counting from the top, {reader.name(viewer)} put {listing(cards)}."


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


def square(state: Record, cell: int, in_reach: int, reader: Reader) -> str:
    """A square of the mover's estate. `in_reach` is from `reachable` while a piece is being laid."""
    seat, laid = state.player, thing_name(state.thing) if is_laying(state) else ""
    piece = state.grids[seat, cell]
    if piece != game.EMPTY:
        taken = f"The {'palazzo' if piece == game.PALAZZO else THING_NAMES[piece]} lies here"
        return f"{taken}, so the {laid} cannot." if laid else f"{taken}."
    if has(in_reach, cell):
        return f"The {laid} can cover this square, if it is turned the right way."
    if not has(state.plots[seat], cell) and (not laid or state.thing < game.BUILDINGS):
        ban = reader.say("No building may cover this square until {who} {has|have} two builders", seat)
        return f"{ban}: it touches a building or the palazzo."
    return f"The {laid} has no room to cover this square." if laid else "This square is free."
