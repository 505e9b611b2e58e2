"""What a day pays."""

from florentine.envs.core.jit import Array, Record, jit
from florentine.envs.medici.state import COMMODITIES, TOP_LEVEL


@jit
def place_pay(pay: Array, amounts: Array, players: int, seat: int, amount: int) -> int:
    """What a seat is paid for `amount`, ranked against its rivals' `amounts`."""
    ahead = tied = 0
    for rival in range(players):
        ahead += (rival != seat) & (amounts[rival] > amount)
        tied += (rival != seat) & (amounts[rival] == amount)
    return pay[players, ahead, tied]


@jit
def cargo_pay(state: Record, components: Record, seat: int, cargo: int) -> int:
    return place_pay(components.cargo_pay, state.cargo, state.players, seat, cargo)


@jit
def track_pay(state: Record, components: Record, seat: int, commodity: int, level: int) -> int:
    place = place_pay(components.commodity_pay, state.levels[commodity], state.players, seat, level)
    return place + components.bonus[level]


@jit
def update_outlook(state: Record, components: Record) -> None:
    """Work out what each seat would be paid if the day ended now."""
    for seat in range(state.players):
        pay = 0
        for commodity in range(COMMODITIES):
            pay += track_pay(state, components, seat, commodity, state.levels[commodity, seat])
        state.track_outlook[seat] = pay
        state.outlook[seat] = pay + cargo_pay(state, components, seat, state.cargo[seat])


@jit
def add_lot_gain(state: Record, components: Record, commodity: int) -> None:
    """Count what the lot's newest card, which is of this commodity, would add to each seat's pay."""
    for seat in range(state.players):
        level = state.levels[commodity, seat] + state.lot_goods[commodity]
        if level <= TOP_LEVEL:
            state.lot_gain[seat] += track_pay(state, components, seat, commodity, level)
            state.lot_gain[seat] -= track_pay(state, components, seat, commodity, level - 1)


@jit
def standing(state: Record, components: Record, seat: int) -> int:
    """The richest wins, and a tie is a shared win."""
    return state.scores[seat]
