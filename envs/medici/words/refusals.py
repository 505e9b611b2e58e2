"""Why a move of Medici is illegal."""

from florentine.envs.engine.jit import Record
from florentine.envs.medici.actions import BID, DRAW, PASS
from florentine.envs.medici.rules import can_draw, pile_size, room
from florentine.envs.medici.state import AUCTION, LARGEST_LOT
from florentine.envs.words.story import counted


def why_illegal(state: Record, components: Record, action: int) -> str:
    """The reason, or nothing if the action is legal."""
    if state.phase == AUCTION:
        if action < PASS:
            return "the lot is already up for auction, so you must bid or pass"
        return "" if action == PASS else _bid(state, components, action - BID)
    if action >= PASS:
        return "the auction begins only when you stop drawing cards for the lot"
    return _draw(state, components) if action == DRAW else ""


def _bid(state: Record, components: Record, amount: int) -> str:
    free, florins = room(state, components, state.player), state.scores[state.player]
    if free < state.lot_size:
        return f"the lot has {counted(state.lot_size, 'card')}, and your ship has {counted(free, 'free hold')}"
    if amount <= state.high_bid:
        return f"seat {state.high_bidder} has bid {state.high_bid}, and you must bid more"
    return f"you have only {counted(florins, 'florin')}" if amount > florins else ""


def _draw(state: Record, components: Record) -> str:
    if state.lot_size == LARGEST_LOT:
        return f"a lot holds {LARGEST_LOT} cards at most"
    if not pile_size(state, components):
        return "the pile is empty"
    return "" if can_draw(state, components) else f"no ship has room for {state.lot_size + 1} cards"
