"""How each part of Medici's picture stands, for a player who points at it."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.rules import room
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import COMMODITY_NAMES
from florentine.envs.medici.words.rulebook import place_pays
from florentine.envs.words.story import counted, listing


def ship(state: Record, components: Record, seat: int) -> str:
    """Return what a seat's ship carries, and the room that is left."""
    cards, free = counted(state.loaded[seat], "card"), counted(room(state, components, seat), "free hold")
    return f"The ship carries {cards}, worth {state.cargo[seat]} in all, and has {free}."


def payday(state: Record, components: Record, seat: int) -> str:
    """What a seat would be paid, part by part."""
    parts = [f"{cargo_pay(state, components, seat, state.cargo[seat])} for the cargo"]
    for commodity, name in enumerate(COMMODITY_NAMES):
        if pay := track_pay(state, components, seat, commodity, state.levels[commodity, seat]):
            parts.append(f"{pay} for the {name} track")
    when = "The last payday paid" if state.player == NOBODY else "If the day ended now, it would pay"
    return f"{when} seat {seat} {counted(state.outlook[seat], 'florin')}: {listing(parts)}."


def cargo_places(state: Record, components: Record) -> str:
    """Return how cargoes are paid, and what each seat's would earn now."""
    pays = [f"seat {seat} {cargo_pay(state, components, seat, state.cargo[seat])}" for seat in range(state.players)]
    return (
        f"On payday the ships are ranked by the sum of their cards, and earn "
        f"{place_pays(components.cargo_pay, state.players)}. Ships that are level share their places' pay. "
        f"As the ships stand, that pays {listing(pays)}."
    )


def track(state: Record, components: Record, commodity: int) -> str:
    """Return what a commodity's track would pay each seat now."""
    levels = enumerate(state.levels[commodity, : state.players])
    pays = [f"seat {seat} {track_pay(state, components, seat, commodity, level)}" for seat, level in levels]
    return f"As it stands, this track pays {listing(pays)}."
