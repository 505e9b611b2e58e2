"""What a day pays."""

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
    return pay[players, ahead, tied]


@inlined
def cargo_pay(state: Record, components: Record, seat: int, cargo: int) -> int:
    return place_pay(components.cargo_pay, state.cargo, state.players, seat, cargo)


@inlined
def reached(level: int) -> int:
    """A 1 for each level up to this one, as the digits of a hexadecimal number. Their sums count seats by level."""
    return 0x11111111 >> (4 * (TOP_LEVEL - level))


@inlined
def count_by_level(state: Record, commodity: int) -> int:
    """How many seats have reached each level of a commodity."""
    counts = state.players - SEATS
    for seat in range(SEATS):  # empty seats are on level 0, and a fixed loop unrolls
        counts += reached(state.levels[commodity, seat])
    return counts


@inlined
def level_pay(state: Record, components: Record, rivals: int, level: int) -> int:
    """What a level pays for its place and its bonus, given how many rivals have reached each level."""
    ahead = (rivals >> (4 * level + 4)) & 15
    tied = ((rivals >> (4 * level)) & 15) - ahead
    return components.commodity_pay[state.players, ahead, tied] + components.bonus[level]


@jit
def track_pay(state: Record, components: Record, seat: int, commodity: int, level: int) -> int:
    rivals = count_by_level(state, commodity) - reached(state.levels[commodity, seat])
    return level_pay(state, components, rivals, level)


@jit
def update_outlook(state: Record, components: Record) -> None:
    """Work out what each seat would be paid if the day ended now."""
    for seat in range(SEATS):
        state.track_outlook[seat] = 0
    for commodity in range(COMMODITIES):
        counts = count_by_level(state, commodity)
        for seat in range(state.players):
            level = state.levels[commodity, seat]
            state.track_outlook[seat] += level_pay(state, components, counts - reached(level), level)
    for seat in range(state.players):
        state.outlook[seat] = state.track_outlook[seat] + cargo_pay(state, components, seat, state.cargo[seat])


@inlined
def add_lot_gain(state: Record, components: Record, commodity: int) -> None:
    """Count what the lot's newest card, which is of this commodity, would add to each seat's pay."""
    counts = count_by_level(state, commodity)
    for seat in range(state.players):
        rivals = counts - reached(state.levels[commodity, seat])
        level = state.levels[commodity, seat] + state.lot_goods[commodity]
        if level <= TOP_LEVEL:
            before = level_pay(state, components, rivals, level - 1)
            state.lot_gain[seat] += level_pay(state, components, rivals, level) - before


@jit
def standing(state: Record, components: Record, seat: int) -> int:
    """The richest wins, and a tie is a shared win."""
    return state.scores[seat]
