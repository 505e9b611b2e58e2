"""What a legal move of Medici costs and does."""

from florentine.envs.engine.jit import Record
from florentine.envs.medici.actions import BID, DRAW, PASS, STOP
from florentine.envs.medici.rules import room
from florentine.envs.medici.state import COMMODITY_NAMES, TOP_LEVEL
from florentine.envs.words.story import counted, listing


def cost(state: Record, components: Record, action: int) -> str:
    """Return the florins that a bid would cost, or nothing for any other move."""
    return counted(action - BID, "florin") if action > BID else ""


def explain(state: Record, components: Record, action: int) -> str:
    """Return what a legal move would do, from what the mover knows."""
    if action == DRAW:
        fits = room(state, components, state.player) > state.lot_size
        warning = "" if fits else " It will then be too big for your own ship."
        return f"Turn up one more card for the lot.{warning}"
    if action == STOP:
        return "Auction the lot as it is. You bid last."
    if action == PASS:
        return "Make no bid for this lot."
    deed = "Pay" if state.player == state.selector else "Offer"
    return f"{deed} {cost(state, components, action)} for the lot. {lot_effect(state, state.player)}"


def lot_effect(state: Record, seat: int) -> str:
    """What loading the lot would do for a seat."""
    changes = []
    if state.lot_value:
        changes.append(f"your cargo from {state.cargo[seat]} to {state.cargo[seat] + state.lot_value}")
    for name, level, cards in zip(COMMODITY_NAMES, state.levels[:, seat], state.lot_goods, strict=False):
        if cards and level < TOP_LEVEL:
            changes.append(f"your {name} track from {level} to {min(level + cards, TOP_LEVEL)}")
    return f"It would raise {listing(changes)}." if changes else "It would raise neither your cargo nor a track."
