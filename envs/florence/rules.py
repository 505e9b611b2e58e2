"""The course of a game of Florence: the opening, the turns of a round, and the noble's journey."""

from florentine.envs.engine.jit import NOBODY, Record, inlined, jit
from florentine.envs.florence.actions import (
    ACCEPT,
    BAND,
    BRAG,
    DECLINE,
    DEMOTE,
    DISCARD,
    DISPATCH,
    END_TURN,
    GIFT,
    MOVE,
    PASS,
    PICK,
    PLAY,
    PROMOTE,
    PUSH,
    TAKE_TIME,
)
from florentine.envs.florence.board import EVERYWHERE, LOCATIONS, NOWHERE, STEPS
from florentine.envs.florence.queues import CLAIM, owner_at, rivals_ahead
from florentine.envs.florence.scandals import (
    demote,
    discard,
    draw,
    earns_scandal,
    evict,
    play_scandal,
    summon,
    whisper,
)
from florentine.envs.florence.scoring import era_of, final_pay, hand_size, noble_of, queue_pay
from florentine.envs.florence.state import (
    COSIMO,
    DONNA,
    FAMILY,
    FULL_HAND,
    GIFTS,
    GIOVANNI,
    HAND_LIMIT,
    MOST_TIME,
    NO_SCANDAL,
    NOBLES,
    OFFER,
    OFFERS,
    OPENING,
    RANKS,
    ROUNDS,
    RUSH,
    SUMMONS,
    TARGET,
    TURN,
)
from florentine.envs.florence.turns import (
    BRAG_TIME,
    DISPATCH_TIME,
    MOVE_TIME,
    PROMOTE_TIME,
    RUSH_TIME,
    brag,
    dispatch,
    gain_time,
    give_gift,
    pass_at,
    pay_for_step,
    promote,
    take_passed_turn,
    take_step,
)


@jit
def seat_after(state: Record, seat: int, count: int) -> int:
    """The seat that is `count` places to the left, less than once round the table."""
    return seat + count if seat + count < state.players else seat + count - state.players


@jit
def move(state: Record, components: Record, seat: int, rank: int, step: int) -> bool:
    """A step of a move action, a rush or a scandal. Returns whether it was the last."""
    take_step(state, components, seat, rank, step)
    if state.phase == TARGET:
        state.steps_taken += 1
        return state.steps_taken == components.scandal_amount[state.scandal]
    rushing = state.phase == RUSH
    pay_for_step(state, seat, step, RUSH_TIME if rushing else MOVE_TIME)
    state.phase = RUSH
    return rushing


@jit
def hit_target(state: Record, components: Record, seat: int, action: int) -> None:
    """The targets that only scandals have."""
    if action >= DEMOTE:
        demote(state, components, action - DEMOTE)
    elif action >= PUSH:
        evict(state, components, action - PUSH)
    else:
        rank, location = divmod(action - PICK, LOCATIONS)
        if state.scandal == SUMMONS:
            summon(state, components, seat, rank, location)
        else:
            whisper(state, components, seat, rank, location)


@inlined
def act(state: Record, components: Record, seat: int, action: int) -> bool:
    """Play one decision of a turn. Returns whether the turn is over."""
    charged = state.phase == TURN  # the opening and a scandal's effect cost nothing
    if action < PROMOTE:
        state.time[seat] -= DISPATCH_TIME if charged else 0
        dispatch(state, components, seat, action - DISPATCH)
    elif action < MOVE:
        state.time[seat] -= PROMOTE_TIME if charged else 0
        rank, location = divmod(action - PROMOTE, LOCATIONS)
        promote(state, components, seat, rank, location)
    elif action < END_TURN:
        rank, step = divmod(action - MOVE, STEPS)
        return move(state, components, seat, rank, step)
    elif action == END_TURN:
        pass
    elif action < BAND:
        state.time[seat] -= BRAG_TIME
        return brag(state, components, seat, action - BRAG)
    elif action < GIFT:
        state.markers[state.brag_location, action - BAND] = seat
    elif action < PASS:
        give_gift(state, seat, action - GIFT)
    elif action < DISCARD:
        pass_at(state, seat, action - PASS)
    elif action < PLAY:
        discard(state, seat, action - DISCARD)
        return False
    elif action < PICK:
        return play_scandal(state, components, seat, action - PLAY)
    else:
        hit_target(state, components, seat, action)
    return True


@jit
def next_turn(state: Record, components: Record) -> bool:
    """Go on to the next player who has not passed. Returns False if there is none."""
    state.phase, state.scandal, state.steps_taken, state.brag_location = TURN, NO_SCANDAL, 0, NOWHERE
    if state.passed == state.players:
        return False
    seat = seat_after(state, state.player, 1)
    while state.rings[seat] != NOWHERE:
        take_passed_turn(state, components, seat)
        seat = seat_after(state, seat, 1)
    state.player = seat
    return True


@jit
def hand_out_scandals(state: Record, components: Record, noble: int) -> bool:
    """Deal with the players not yet asked at the carriage. Returns False if a full hand must choose."""
    while state.asked < state.players:
        seat = seat_after(state, state.starter, state.asked)
        state.asked += 1
        if earns_scandal(state, components, seat, state.carriages[noble]) and state.pile_sizes[noble]:
            if hand_size(state, seat) == HAND_LIMIT:
                state.phase, state.player = FULL_HAND, seat
                return False
            draw(state, seat, noble)
    return True


@jit
def answer_full_hand(state: Record, seat: int, action: int) -> None:
    if action == TAKE_TIME:
        gain_time(state, seat, 1)
    else:
        discard(state, seat, action - DISCARD)
        draw(state, seat, noble_of(state.round_index))


@jit
def travel(state: Record, components: Record) -> bool:
    """The round's noble goes on along the route. Returns False if a decision holds the carriage up."""
    noble = noble_of(state.round_index)
    while hand_out_scandals(state, components, noble):
        state.asked = 0
        if state.carriages[noble] == state.destinations[state.round_index]:
            return True
        state.carriages[noble] = components.route_next[state.carriages[noble]]
        prime = owner_at(state, state.carriages[noble], 0)
        if prime != NOBODY:
            state.scores[prime] += components.prime_pay[era_of(state.round_index)]
    return False


@jit
def pay_queue(state: Record, components: Record) -> None:
    location = state.destinations[state.round_index]
    era, noble = era_of(state.round_index), noble_of(state.round_index)
    for seat in range(state.players):
        places, seniors = state.places[location, seat], state.rank_ends[location, DONNA]
        state.scores[seat] += queue_pay(components, era, noble, places, seniors)


@jit
def make_offer(state: Record) -> bool:
    """Giovanni turns to the next in the control order. Returns False if offers or players have run out."""
    location = state.destinations[state.round_index]
    if state.offers_taken < OFFERS:
        for seat in range(state.players):
            claim = CLAIM[state.places[location, seat]]
            if claim and rivals_ahead(state, location, seat, claim) == state.asked:
                state.phase, state.player = OFFER, seat
                return True
    return False


@jit
def answer_offer(state: Record, components: Record, seat: int, action: int) -> None:
    if action == ACCEPT:
        state.time[seat] -= components.offer_time[state.offers_taken]
        state.scores[seat] += components.offer_points[era_of(state.round_index), state.offers_taken]
        state.offers_taken += 1
    if action == ACCEPT or action == DECLINE:
        state.asked += 1
    else:
        discard(state, seat, action - DISCARD)


@jit
def end_round(state: Record, components: Record) -> None:
    state.rings[:] = NOWHERE
    state.discounts[:] = 0
    state.phase, state.passed, state.asked, state.offers_taken = TURN, 0, 0, 0
    if state.round_index == ROUNDS - 1:
        for seat in range(state.players):
            state.scores[seat] += final_pay(state, components, seat)
        state.player = NOBODY
        return
    state.round_index += 1
    state.starter = state.player = seat_after(state, state.starter, 1)
    for seat in range(state.players):
        gain_time(state, seat, state.tokens[state.round_index])
        if noble_of(state.round_index) == COSIMO:
            state.gifts[seat] += GIFTS[era_of(state.round_index)]


@jit
def continue_round(state: Record, components: Record) -> None:
    """All that follows the last pass, as far as the next decision."""
    if state.phase != OFFER and not travel(state, components):
        return
    if noble_of(state.round_index) != GIOVANNI:
        pay_queue(state, components)
    elif make_offer(state):
        return
    end_round(state, components)


@jit
def start(state: Record, components: Record) -> None:
    state.phase, state.player = OPENING, state.players - 1
    state.scandal, state.brag_location, state.with_room = NO_SCANDAL, NOWHERE, EVERYWHERE
    state.controllers[:] = NOBODY
    state.markers[:] = NOBODY
    state.guards[:] = NOBODY
    state.rings[:] = NOWHERE
    for noble in range(NOBLES):
        state.carriages[noble] = state.homes[noble]
    for seat in range(state.players):
        state.time[seat], state.gifts[seat] = MOST_TIME, GIFTS[0]
        for rank in range(RANKS):
            state.supply[seat, rank] = FAMILY[rank]


@inlined
def apply(state: Record, components: Record, action: int) -> None:
    seat = state.player
    if state.phase == FULL_HAND:
        answer_full_hand(state, seat, action)
    elif state.phase == OFFER:
        answer_offer(state, components, seat, action)
    elif not act(state, components, seat, action):
        return
    elif state.phase == OPENING:
        state.phase, state.player = (OPENING, seat - 1) if seat > 0 else (TURN, 0)
        return
    elif next_turn(state, components):
        return
    else:
        state.asked = state.players  # nobody draws where the carriage starts
    continue_round(state, components)
