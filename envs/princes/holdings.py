"""What a player has: paying for things, and keeping count of them."""

from florentine.envs.engine.jit import Record, jit
from florentine.envs.princes.estate import BUILDERS_TO_TOUCH, let_buildings_touch
from florentine.envs.princes.state import (
    BONUSES,
    BUILDER,
    BUILDINGS,
    CATEGORIES,
    FEATURES,
    LANDSCAPE_TYPES,
    LANDSCAPES,
    ORIENTING,
    PIECES,
    PROFESSIONS,
    RECRUITING,
    SIZES,
)

FLORINS_A_POINT = 100  # when PP are paid in place of florins
REWARD = 3  # PP for a building, a repeated landscape or builder, and the best work


@jit
def left_of(state: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < state.players else 0


@jit
def means(state: Record, seat: int) -> int:
    return state.florins[seat] + FLORINS_A_POINT * state.scores[seat]


@jit
def pay(state: Record, seat: int, price: int) -> None:
    """What florins do not cover is paid in PP."""
    shortfall = max(price - state.florins[seat], 0)
    state.florins[seat] -= price - shortfall
    state.scores[seat] -= shortfall // FLORINS_A_POINT


@jit
def count(state: Record, components: Record, seat: int, feature: int, change: int) -> None:
    """Change one of a player's counts, and with it what each bonus card is worth to them."""
    state.counts[seat, feature] += change
    for bonus in range(BONUSES):
        state.bonus_values[seat, bonus] += change * components.bonus_weights[feature, bonus]


@jit
def points_for(state: Record, components: Record, seat: int, thing: int) -> int:
    """The PP that a thing would earn at once."""
    if thing < BUILDINGS:
        return REWARD
    if thing < PIECES and components.any_landscape_repeats:
        return REWARD * (state.counts[seat, LANDSCAPES] > 0)
    return REWARD * ((thing < PIECES or thing == BUILDER) and state.counts[seat, thing] > 0)


@jit
def count_first_of_kind(state: Record, components: Record, seat: int, thing: int) -> None:
    if thing != RECRUITING:
        count(state, components, seat, SIZES if thing < BUILDINGS else CATEGORIES, 1)
    if BUILDINGS <= thing < PIECES:
        count(state, components, seat, LANDSCAPE_TYPES, 1)


@jit
def match_professions(state: Record, components: Record, seat: int, thing: int) -> None:
    for profession in range(PROFESSIONS):
        for need in range(3):
            if components.needs[profession, need] == thing:
                state.matched[seat, profession] += components.work_points[thing]


@jit
def acquire(state: Record, components: Record, thing: int, price: int) -> None:
    """The player to move pays for a thing and takes it from the supply. A piece is then to be placed."""
    seat = state.player
    pay(state, seat, price)
    state.supply[thing] -= 1
    state.scores[seat] += points_for(state, components, seat, thing)
    if state.counts[seat, components.kind[thing]] == 0:
        count_first_of_kind(state, components, seat, thing)
    if state.counts[seat, thing] == 0:
        match_professions(state, components, seat, thing)
    for feature in range(FEATURES):
        if components.grows[thing, feature]:
            count(state, components, seat, feature, components.grows[thing, feature])
    if thing == BUILDER and state.counts[seat, BUILDER] == BUILDERS_TO_TOUCH:
        let_buildings_touch(state, components, seat)
    if thing < PIECES:
        state.thing, state.phase = thing, ORIENTING
