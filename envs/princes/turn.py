"""The action phase: one player's turn."""

from florentine.envs.engine.jit import Array, Record, jit
from florentine.envs.princes.actions import (
    BUILD,
    BUY_BONUS,
    BUY_PROFESSION,
    END_TURN,
    FREEDOM,
    RECRUIT,
    WORK,
)
from florentine.envs.princes.bits import bit, has, lowest, mark_each
from florentine.envs.princes.cards import look_at_pile, recruitable
from florentine.envs.princes.holdings import acquire, count, means, pay
from florentine.envs.princes.scoring import bonus_in_hand, work_value
from florentine.envs.princes.state import (
    ADDING,
    BONUS_DECK,
    BUILDER,
    BUILDINGS,
    FIRST_BONUS,
    FIRST_FREEDOM,
    IN_HAND,
    PROFESSION_CARDS,
    PROFESSION_DECK,
    RECRUITING,
    STEP_DONE,
    THINGS,
    WORKS,
)

ACTIONS_A_TURN = 2
FLORINS_A_VALUE = 100
VALUE_A_POINT = 2


@jit
def price_of(state: Record, components: Record, seat: int, thing: int) -> int:
    """The price of a building or a freedom."""
    if thing < BUILDINGS:
        return components.building_price[state.counts[seat, BUILDER]]
    return components.freedom_price


@jit
def is_for_sale(state: Record, seat: int, thing: int) -> bool:
    """Whether a building or a freedom is there for a player who has the means."""
    is_new = (state.supply[thing] > 0) & (state.counts[seat, thing] == 0)
    return is_new & ((thing >= BUILDINGS) | has(state.fitting[seat], thing))


@jit
def mark_purchases(state: Record, components: Record, legal: Array) -> None:
    seat, funds = state.player, means(state, state.player)
    if funds >= components.building_price[state.counts[seat, BUILDER]]:
        for building in range(BUILDINGS):
            legal[BUILD + building] = is_for_sale(state, seat, building)
    if funds >= components.freedom_price and not state.took_freedom:
        for freedom in range(FIRST_FREEDOM, THINGS):
            legal[FREEDOM + freedom] = is_for_sale(state, seat, freedom)
    if funds >= components.card_price:
        legal[BUY_PROFESSION] = state.pile_sizes[PROFESSION_DECK] > 0 and not state.bought_profession
        legal[BUY_BONUS] = state.pile_sizes[BONUS_DECK] > 0


@jit
def mark_works(state: Record, components: Record, legal: Array) -> None:
    seat = state.player
    needed = components.least_work[state.round_index] - bonus_in_hand(state, components, seat)
    professions = state.hands[seat] & PROFESSION_CARDS
    while professions:
        profession = lowest(professions)
        professions &= professions - 1
        legal[WORK + profession] = work_value(state, seat, profession) >= needed


@jit
def mark_turn(state: Record, components: Record, legal: Array) -> None:
    legal[END_TURN] = True
    if state.counts[state.player, RECRUITING]:
        mark_each(legal, RECRUIT, recruitable(state, state.player))
    if state.actions_left:
        mark_purchases(state, components, legal)
        mark_works(state, components, legal)


@jit
def buy_thing(state: Record, components: Record, thing: int) -> None:
    state.actions_left -= 1
    if thing >= FIRST_FREEDOM:
        state.took_freedom = 1
    acquire(state, components, thing, price_of(state, components, state.player, thing))


@jit
def buy_card(state: Record, components: Record, deck: int) -> None:
    state.actions_left -= 1
    if deck == PROFESSION_DECK:
        state.bought_profession = 1
    pay(state, state.player, components.card_price)
    look_at_pile(state, deck)


@jit
def begin_work(state: Record, components: Record, profession: int) -> None:
    seat = state.player
    state.actions_left -= 1
    state.hands[seat] &= ~bit(profession)
    state.recruited &= ~bit(profession)
    state.face_up[seat] |= bit(profession)
    count(state, components, seat, IN_HAND, -1)
    count(state, components, seat, WORKS, 1)
    state.work, state.phase = work_value(state, seat, profession), ADDING


@jit
def add_bonus(state: Record, card: int) -> None:
    state.hands[state.player] &= ~bit(card)
    state.played |= bit(card)
    state.work += state.bonus_values[state.player, card - FIRST_BONUS]


@jit
def take_points(state: Record, points: int) -> None:
    """The rest of the work's value is paid in florins."""
    seat = state.player
    state.scores[seat] += points
    state.florins[seat] += FLORINS_A_VALUE * (state.work - VALUE_A_POINT * points)
    state.best_work[seat] = max(state.best_work[seat], state.work)
    state.work, state.phase = 0, STEP_DONE
