"""Florence's scripted player. It prices time and every place on the board, and buys the best bargain."""

from florentine.baselines.heuristics.florence_v0.board import price_brags, price_guards, price_presence, price_scheme
from florentine.baselines.heuristics.florence_v0.gains import (
    advanced,
    dispatch_gain,
    promote_gain,
    scandal_gain,
    target_gain,
    trip_gain,
)
from florentine.baselines.heuristics.florence_v0.plan import IMPOSSIBLE, LONGEST_TRIP, PLAN, survey_route, survey_table
from florentine.baselines.heuristics.florence_v0.queues import price_queues, reordering_gain
from florentine.baselines.heuristics.florence_v0.time import (
    cheapest_scandal,
    price_scandals,
    price_spending,
    price_time,
    price_turn,
    time_gain,
)
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined, jit, scratch
from florentine.envs.florence.actions import (
    ACCEPT,
    BAND,
    BRAG,
    DECLINE,
    DISCARD,
    DISPATCH,
    END_TURN,
    GIFT,
    MOVE,
    PASS,
    PLAY,
    PROMOTE,
    TAKE_TIME,
)
from florentine.envs.florence.board import (
    DISTANCE,
    LOCATIONS,
    NOWHERE,
    STEP_FROM,
    STEP_STREET,
    STEP_TO,
    STEPS,
    has,
)
from florentine.envs.florence.legal import FIRST_TARGET
from florentine.envs.florence.queues import REARMOST, behind_rivals
from florentine.envs.florence.scandals import UNTARGETED, targets
from florentine.envs.florence.scoring import COUNTS, count_features, era_of, hand_size, noble_of
from florentine.envs.florence.state import (
    CHOOSING_BAND,
    FIRST_SHIELD,
    FULL_HAND,
    INVITATION,
    NOBLES,
    OFFER,
    OPENING,
    PROCESSION,
    RANKS,
    RUSH,
    SCANDALS,
    SCANDALS_A_NOBLE,
    SHORTCUT,
    TARGET,
    TURN,
)
from florentine.envs.florence.turns import (
    BRAG_TIME,
    DISPATCH_TIME,
    GUARD_POINTS,
    MOVE_TIME,
    PROMOTE_TIME,
    RUSH_TIME,
    dispatches,
    gift_time,
    is_discounted,
    promotions,
    steps_from,
)


@inlined
def bargain(state: Record, plan: Record, gain: float, time: int, haste: float) -> float:
    """The rating of a turn's action, where passing is 0. `haste` puts first what cannot wait."""
    surplus = gain - plan.cost[time] - plan.turn
    rating = surplus * abs(haste) if surplus > 0 else surplus
    if time > state.time[plan.seat]:
        plan.wish = max(plan.wish, rating)
    return rating


@inlined
def survey_trips(state: Record, components: Record, weights: Record, plan: Record, rank: int, step: int) -> None:
    """The gain of the best trip of each length that begins with this step."""
    source, via, guard = STEP_FROM[step], STEP_TO[step], state.guards[STEP_STREET[step]]
    toll = ((guard != NOBODY) & (guard != plan.seat)) * GUARD_POINTS * weights.toll * plan.spite
    plan.trips[:] = -IMPOSSIBLE
    for target in range(LOCATIONS):
        length = DISTANCE[source, target]
        if DISTANCE[via, target] < length and has(state.with_room, target):
            gain = trip_gain(state, components, plan, rank, source, target) - toll
            plan.trips[length] = max(plan.trips[length], gain)
            plan.best_trip[length] = max(plan.best_trip[length], gain)


@inlined
def free_step_rating(state: Record, components: Record, weights: Record, plan: Record) -> float:
    """A scandal's step begins a trip whose rest may have to be paid for."""
    best, free = -IMPOSSIBLE, components.scandal_amount[state.scandal] - state.steps_taken
    for length in range(1, LONGEST_TRIP + 1):
        paid = max(length - free, 0)
        best = max(best, plan.trips[length] - weights.free_step * length - plan.cost[paid] - paid * plan.turn)
    return best


@inlined
def trip_surplus(weights: Record, plan: Record, time: int) -> float:
    """The best trip's gain less its cost, if the first step takes this time."""
    best, effort = -IMPOSSIBLE, weights.step_more + weights.step_turns * plan.turn
    for more in range(LONGEST_TRIP):
        best = max(best, plan.trips[more + 1] - more * effort - plan.cost[time + more])
    return best - weights.step


@jit
def rate_steps(state: Record, components: Record, weights: Record, plan: Record, ratings: Array) -> None:
    """A step is as good as the best trip that it begins. A rush must beat making that trip a turn later."""
    ratings[END_TURN] = 0.0
    for rank in range(RANKS):
        steps = steps_from(state, state.present[plan.seat, rank])
        for step in range(STEPS if steps else 0):
            if not has(steps, step):
                continue
            survey_trips(state, components, weights, plan, rank, step)
            action, discount = MOVE + rank * STEPS + step, is_discounted(state, plan.seat, step)
            time = MOVE_TIME - discount
            if state.phase == TARGET:
                ratings[action] = free_step_rating(state, components, weights, plan)
            elif state.phase == RUSH:
                later = trip_surplus(weights, plan, time) - weights.rush_turn * plan.turn
                ratings[END_TURN] = max(ratings[END_TURN], weights.patience * later)
                ratings[action] = trip_surplus(weights, plan, RUSH_TIME - discount) + weights.rush
            else:
                gain = trip_surplus(weights, plan, time) + plan.cost[time]
                ratings[action] = bargain(state, plan, gain, time, 1.0)


@jit
def rate_targets(
    state: Record, components: Record, weights: Record, plan: Record, scandal: int, ratings: Array
) -> float:
    """Returns the best target's gain. The targets are rated only once the scandal is in play."""
    best, target, remaining = -IMPOSSIBLE, 0, targets(state, plan.seat, scandal)
    while remaining:
        if remaining & 1:
            gain = target_gain(state, components, weights, plan, scandal, target)
            best = max(best, gain)
            if state.phase != TURN:
                ratings[FIRST_TARGET[scandal] + target] = gain
        target, remaining = target + 1, remaining >> 1
    return best


@jit
def rate_passes(state: Record, components: Record, weights: Record, plan: Record, ratings: Array) -> None:
    """A ring either swaps a figure forward or earns time, and keeps the rivals' rings away."""
    for location in range(LOCATIONS):
        rating, places = 0.0, behind_rivals(state, location, plan.seat)
        if places and plan.active:
            own = advanced(state, plan.seat, location, REARMOST[places])
            gain = reordering_gain(state, components, weights, plan, location, own)
            rating = (weights.swap + weights.swap_threat * plan.threat) * gain
            rating -= weights.swap_time * time_gain(state, plan, 1)
        own = state.places[location, plan.seat]
        for rival in range(state.players if own else 0):
            if (
                rival != plan.seat
                and state.rings[rival] == NOWHERE
                and behind_rivals(state, location, rival) & (own << 1)
            ):
                rating += weights.block_prime * plan.prime[location] * (own & 1)
                rating += weights.block_stop / (1 + plan.ahead[location]) if plan.ahead[location] >= 0 else 0.0
        ratings[PASS + location] = rating


@jit
def rate_turn(
    state: Record, components: Record, legal: Array, weights: Record, counts: Record, plan: Record, ratings: Array
) -> None:
    seat, funds = plan.seat, state.time[plan.seat] + hand_size(state, plan.seat)
    for location in range(LOCATIONS):
        if funds >= DISPATCH_TIME and has(dispatches(state, seat), location):
            gain = dispatch_gain(state, components, weights, plan, location)
            ratings[DISPATCH + location] = bargain(state, plan, gain, DISPATCH_TIME, weights.haste_dispatch)
        if state.places[location, seat]:
            ratings[BRAG + location] = bargain(state, plan, plan.brag[location], BRAG_TIME, weights.haste_brag)
    for figure in range(MOVE - PROMOTE if funds >= PROMOTE_TIME else 0):
        if has(promotions(state, seat), figure):
            gain = promote_gain(state, components, weights, plan, figure)
            ratings[PROMOTE + figure] = bargain(state, plan, gain, PROMOTE_TIME, weights.haste_promote)
    for noble in range(NOBLES if state.gifts[seat] else 0):
        if state.places[state.carriages[noble], seat]:
            time = gift_time(state, seat, noble)
            for shield in range(FIRST_SHIELD[noble], FIRST_SHIELD[noble + 1]):
                if state.guards[shield] == NOBODY:
                    ratings[GIFT + shield] = bargain(state, plan, plan.guard[shield], time, weights.haste_gift)
    for scandal in range(SCANDALS):
        time = components.scandal_time[scandal]
        # A scandal may be paid for with the others.
        if state.hands[seat, scandal] and (legal[PLAY + scandal] or state.time[seat] < time < funds):
            if has(UNTARGETED, scandal) or scandal == SHORTCUT or scandal == PROCESSION:
                gain = scandal_gain(state, components, weights, counts, plan, scandal)
            else:
                gain = rate_targets(state, components, weights, plan, scandal, ratings)
            gain -= plan.reserve * min(max(time + 1 - plan.spare, 0.0), 1.0)  # it is one discard fewer
            wish = plan.wish
            ratings[PLAY + scandal] = bargain(state, plan, gain - plan.keep[scandal], time, weights.haste_scandal)
            plan.keep[scandal] += max(ratings[PLAY + scandal], 0.0) * (plan.wish > wish or legal[PLAY + scandal])
    rate_passes(state, components, weights, plan, ratings)


@jit
def rate_discards(state: Record, plan: Record, rating: float, ratings: Array) -> None:
    """The least useful scandal gets this rating, and the others less."""
    cheapest = cheapest_scandal(state, plan)
    for scandal in range(SCANDALS):
        ratings[DISCARD + scandal] = rating + cheapest - plan.keep[scandal]


@jit
def rate_answer(state: Record, components: Record, weights: Record, plan: Record, ratings: Array) -> None:
    """The decisions that the noble's journey brings."""
    if state.phase == OFFER:
        points = components.offer_points[era_of(state.round_index), state.offers_taken]
        ratings[DECLINE] = 0.0
        ratings[ACCEPT] = points * (1 + plan.spite) - plan.cost[components.offer_time[state.offers_taken]]
        rate_discards(state, plan, ratings[ACCEPT], ratings)
        return
    first, drawn = noble_of(state.round_index) * SCANDALS_A_NOBLE, 0.0
    for scandal in range(first, first + SCANDALS_A_NOBLE):
        drawn += plan.keep[scandal] / SCANDALS_A_NOBLE
    ratings[TAKE_TIME] = 0.0
    for scandal in range(SCANDALS):
        ratings[DISCARD + scandal] = drawn - plan.keep[scandal]


@jit
def rate(state: Record, components: Record, legal: Array, weights: Record, ratings: Array) -> None:
    if state.phase == CHOOSING_BAND:
        ratings[BAND], ratings[BAND + 1] = 1.0, 0.0  # the lowest band is the one that more rivals could use
        return
    plan, counts = scratch(PLAN), scratch(COUNTS)
    count_features(state, state.player, counts)
    survey_table(state, weights, plan)
    survey_route(state, components, weights, plan)
    price_brags(state, components, weights, counts, plan)
    price_scandals(state, components, weights, counts, plan)
    price_time(state, components, weights, plan)
    price_turn(state, weights, plan)
    price_spending(state, weights, plan)
    if state.phase == OFFER or state.phase == FULL_HAND:
        rate_answer(state, components, weights, plan, ratings)
        return
    if state.gifts[plan.seat]:
        price_guards(state, components, weights, plan)
    price_presence(state, components, weights, plan)
    price_scheme(state, components, weights, plan)
    price_queues(state, components, weights, plan)
    if state.phase == OPENING or state.scandal > PROCESSION:
        rate_targets(state, components, weights, plan, INVITATION if state.phase == OPENING else state.scandal, ratings)
        return
    plan.wish = -IMPOSSIBLE
    rate_steps(state, components, weights, plan, ratings)
    if state.phase == TURN:
        rate_turn(state, components, legal, weights, counts, plan, ratings)
        rate_discards(state, plan, max(plan.wish, -plan.hour - 1), ratings)
