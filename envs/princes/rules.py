"""The course of a game of The Princes of Florence: whose decision it is, and which rule a move calls on."""

from florentine.envs.engine.jit import NOBODY, Array, Record, inlined, jit
from florentine.envs.princes import actions as act
from florentine.envs.princes.auction import (
    RAISE_BY,
    can_take,
    first_of,
    mark_openings,
    next_bidder,
    open_auction,
    raise_bid,
    withdraw,
)
from florentine.envs.princes.bits import bit, mark_each
from florentine.envs.princes.cards import keep, put_under, recruit, recruitable
from florentine.envs.princes.deal import deal_hands, make_profession_pile
from florentine.envs.princes.estate import lay_out_estate, mark_orientations, place, room_for, spots
from florentine.envs.princes.holdings import count, left_of
from florentine.envs.princes.scoring import prestige_in_hand, reward_best_work
from florentine.envs.princes.state import (
    ACTING,
    ADDING,
    BIDDING,
    BONUS_CARDS,
    BONUS_DECK,
    DISCARDING,
    HOLDING,
    IN_HAND,
    KEEPING,
    NOTHING,
    OPENING,
    ORIENTING,
    PLACING,
    PROFESSION_DECK,
    RETURNING,
    ROUNDS,
    SPLITTING,
    STEP_DONE,
    THINGS,
)
from florentine.envs.princes.turn import (
    ACTIONS_A_TURN,
    VALUE_A_POINT,
    add_bonus,
    begin_work,
    buy_card,
    buy_thing,
    mark_turn,
    take_points,
)


@jit
def start(state: Record, components: Record) -> None:
    state.thing, state.high_bidder = NOTHING, NOBODY
    for thing in range(THINGS):
        state.supply[thing] = components.supply[state.players, thing]
    for seat in range(state.players):
        state.florins[seat] = components.florins
        lay_out_estate(state, components, seat)
    deal_hands(state, components)


@jit
def begin_round(state: Record) -> None:
    state.still_in = bit(state.players) - 1
    state.player, state.phase = state.start_player, OPENING


@jit
def discard(state: Record, components: Record, profession: int) -> None:
    state.hands[state.player] &= ~bit(profession)
    count(state, components, state.player, IN_HAND, -1)
    state.player = left_of(state, state.player)
    if state.player == state.start_player:
        make_profession_pile(state)
        begin_round(state)


@jit
def begin_turn(state: Record, seat: int) -> None:
    state.player, state.phase, state.actions_left = seat, ACTING, ACTIONS_A_TURN


@jit
def end_round(state: Record, components: Record) -> None:
    reward_best_work(state)
    state.action_phase = state.actions_left = 0
    if state.round_index < ROUNDS - 1:
        state.round_index += 1
        state.start_player = left_of(state, state.start_player)
        begin_round(state)
        return
    for seat in range(state.players):
        state.scores[seat] += prestige_in_hand(state, components, seat)
    state.player = NOBODY


@jit
def end_turn(state: Record, components: Record) -> None:
    state.took_freedom = state.bought_profession = 0
    seat = left_of(state, state.player)
    if seat == state.start_player:
        end_round(state, components)
    else:
        begin_turn(state, seat)


@jit
def carry_on(state: Record) -> None:
    """After a step, the turn goes on, or the next auction opens, or the action phase begins."""
    if state.action_phase:
        state.phase = ACTING
    elif state.still_in:
        state.player, state.phase = first_of(state, state.still_in, state.start_player), OPENING
    else:
        state.action_phase, state.sold = 1, 0
        begin_turn(state, state.start_player)


@inlined
def mark_legal(state: Record, components: Record, legal: Array) -> None:
    seat, phase = state.player, state.phase
    if phase == ACTING:
        mark_turn(state, components, legal)
    elif phase == BIDDING:
        legal[act.PASS] = True
        legal[act.RAISE] = can_take(state, seat, state.thing, state.price + RAISE_BY)
    elif phase == OPENING:
        mark_openings(state, legal)
    elif phase == KEEPING:
        mark_each(legal, act.KEEP, state.offer)
    elif phase == RETURNING or phase == DISCARDING:
        mark_each(legal, act.RETURN, state.offer if phase == RETURNING else state.hands[seat])
    elif phase == ORIENTING:
        mark_orientations(state, components, legal)
    elif phase == PLACING:
        room = room_for(state, seat, state.thing)
        mark_each(legal, act.PLACE, spots(components, state.thing, state.orientation, room))
    elif phase == HOLDING:
        legal[act.HOLD] = True
        mark_each(legal, act.RECRUIT, recruitable(state, seat))
    elif phase == ADDING:
        legal[act.FINISH] = state.work >= components.least_work[state.round_index]
        mark_each(legal, act.ADD, state.hands[seat] & BONUS_CARDS)
    else:
        legal[act.POINTS : act.POINTS + min(state.work // VALUE_A_POINT, act.MOST_POINTS) + 1] = True


@jit
def apply_in_auction(state: Record, components: Record, action: int) -> None:
    if action == act.WITHDRAW:
        withdraw(state)
        return
    if action == act.PASS:
        state.bidders &= ~bit(state.player)
    elif action == act.RAISE:
        raise_bid(state)
    else:
        open_auction(state, action - act.OPEN)
    next_bidder(state, components)


@jit
def apply_between_actions(state: Record, components: Record, action: int) -> None:
    if action == act.END_TURN:
        end_turn(state, components)
    elif action == act.HOLD:
        state.phase = STEP_DONE
    elif action == act.BUY_PROFESSION or action == act.BUY_BONUS:
        buy_card(state, components, PROFESSION_DECK if action == act.BUY_PROFESSION else BONUS_DECK)
    elif action >= act.RECRUIT:
        recruit(state, components, action - act.RECRUIT)
    elif action >= act.WORK:
        begin_work(state, components, action - act.WORK)
    else:
        buy_thing(state, components, action - act.BUILD)  # freedoms have the same base


@inlined
def apply(state: Record, components: Record, action: int) -> None:
    phase = state.phase
    if phase == ACTING or phase == HOLDING:
        apply_between_actions(state, components, action)
    elif phase == OPENING or phase == BIDDING:
        apply_in_auction(state, components, action)
    elif phase == KEEPING:
        keep(state, components, action - act.KEEP)
    elif phase == RETURNING:
        put_under(state, action - act.RETURN)
    elif phase == ORIENTING:
        state.orientation, state.phase = action - act.ORIENT, PLACING
    elif phase == PLACING:
        place(state, components, action - act.PLACE)
    elif phase == DISCARDING:
        discard(state, components, action - act.RETURN)
    elif phase == SPLITTING:
        take_points(state, action - act.POINTS)
    elif action == act.FINISH:
        state.phase = SPLITTING
    else:
        add_bonus(state, action - act.ADD)
    if state.phase == STEP_DONE:
        carry_on(state)


@jit
def seen_as(state: Record, components: Record, action: int) -> int:
    """Rivals see that a card is kept or returned, but not which. How many are returned follows from the pile's size."""
    if act.KEEP <= action < act.ORIENT:
        return act.KEEP_SECRET if action < act.RETURN else act.RETURN_SECRET
    return action
