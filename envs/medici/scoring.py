"""What a day pays."""

from florentine.envs.engine.hints import assume, keep_scalar
from florentine.envs.engine.jit import Array, Record, inlined, jit
from florentine.envs.medici.state import COMMODITIES, SEATS, TOP_LEVEL


@inlined
def place_pay(pay: Array, amounts: Array, players: int, seat: int, amount: int) -> int:
    """What a seat is paid for `amount`, ranked against its rivals' `amounts`."""
    ahead = tied = 0
    for other in range(SEATS):  # a fixed loop unrolls, so the seat itself and the empty ones are taken off after
        ahead += amounts[other] > amount
        tied += amounts[other] == amount
    ahead -= amounts[seat] > amount
    tied -= (amounts[seat] == amount) + (SEATS - players) * (amount == 0)
    assume((players > 0) & (ahead >= 0) & (tied >= 0))
    return pay[players, ahead, tied]


@inlined
def cargo_pay(state: Record, components: Record, seat: int, cargo: int) -> int:
    return place_pay(components.cargo_pay, state.cargo, state.players, seat, cargo)


@inlined
def track_pay(state: Record, components: Record, seat: int, commodity: int, level: int) -> int:
    place = place_pay(components.commodity_pay, state.levels[commodity], state.players, seat, level)
    return place + components.bonus[level]


@jit
def update_outlook(state: Record, components: Record) -> None:
    """Work out what each seat would be paid if the day ended now."""
    keep_scalar()
    for seat in range(state.players):
        pay = 0
        for commodity in range(COMMODITIES):
            pay += track_pay(state, components, seat, commodity, state.levels[commodity, seat])
        state.track_outlook[seat] = pay
        state.outlook[seat] = pay + cargo_pay(state, components, seat, state.cargo[seat])


@jit
def add_lot_gain(state: Record, components: Record, commodity: int) -> None:
    """Count what the lot's newest card, which is of this commodity, would add to each seat's pay."""
    keep_scalar()
    for seat in range(state.players):
        level = state.levels[commodity, seat] + state.lot_goods[commodity]
        if level <= TOP_LEVEL:
            before = track_pay(state, components, seat, commodity, level - 1)
            state.lot_gain[seat] += track_pay(state, components, seat, commodity, level) - before


@jit
def standing(state: Record, components: Record, seat: int) -> int:
    """The richest wins, and a tie is a shared win."""
    return state.scores[seat]
