"""How each part of Medici's picture stands, for a player who points at it."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.rules import room
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import COMMODITY_NAMES
from florentine.envs.medici.words.rulebook import place_pays
from florentine.envs.words.reader import Reader, counted, listing


def ship(state: Record, components: Record, seat: int) -> str:
    """Return what a seat's ship carries, and the room that is left."""
    cards, free = counted(state.loaded[seat], "card"), counted(room(state, components, seat), "free hold")
    return f"The ship carries {cards}, worth {state.cargo[seat]} in all, and has {free}."


def payday(state: Record, components: Record, seat: int, reader: Reader) -> str:
    """What a seat would be paid, part by part."""
    parts = [f"{cargo_pay(state, components, seat, state.cargo[seat])} for the cargo"]
    for commodity, name in enumerate(COMMODITY_NAMES):
        if pay := track_pay(state, components, seat, commodity, state.levels[commodity, seat]):
            parts.append(f"{pay} for the {name} track")
    when = "The last payday paid" if state.player == NOBODY else "If the day ended now, it would pay"
    return f"{when} {reader.name(seat)} {counted(state.outlook[seat], 'florin')}: {listing(parts)}."


def cargo_places(state: Record, components: Record, reader: Reader) -> str:
    """Return how cargoes are paid, and what each seat's would earn now."""
    cargoes = enumerate(state.cargo[: state.players])
    pays = [f"{reader.name(seat)} {cargo_pay(state, components, seat, cargo)}" for seat, cargo in cargoes]
    return (
        f"On payday the ships are ranked by the sum of their cards, and earn "
        f"{place_pays(components.cargo_pay, state.players)}. Ships that are level share their places' pay. "
        f"As the ships stand, that pays {listing(pays)}."
    )


def track(state: Record, components: Record, commodity: int, reader: Reader) -> str:
    """Return what a commodity's track would pay each seat now."""
    levels = enumerate(state.levels[commodity, : state.players])
    pays = [f"{reader.name(seat)} {track_pay(state, components, seat, commodity, level)}" for seat, level in levels]
    return f"As it stands, this track pays {listing(pays)}."
