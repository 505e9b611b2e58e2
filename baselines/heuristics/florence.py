"""Florence's scripted player. It prices time and every place on the board, and buys the best bargain."""

from florentine.baselines.heuristics.florence_prices import (
    IMPOSSIBLE,
    PLAN,
    price_brags,
    price_guards,
    price_presence,
    price_scandals,
    price_scheme,
    price_spending,
    price_time,
    price_turn,
    survey_route,
    survey_table,
    time_gain,
)
from florentine.baselines.heuristics.florence_queues import price_queues, promotion_gain, reordering_gain
from florentine.envs.core.jit import NOBODY, Array, Record, jit, scratch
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
    inlined,
)
from florentine.envs.florence.legal import FIRST_TARGET
from florentine.envs.florence.queues import (
    REARMOST,
    back_of,
    behind_rivals,
    closed_up,
    front_of,
    joined,
    rank_at,
    rearmost,
)
from florentine.envs.florence.scandals import UNTARGETED, targets
from florentine.envs.florence.scoring import (
    COUNTS,
    SENIORS,
    count_features,
    era_of,
    figures_on_board,
    hand_size,
    noble_of,
    scandal_points,
    seniors_on_board,
)
from florentine.envs.florence.state import (
    CHOOSING_BAND,
    COSIMO,
    DEBUTANTE,
    DELAY,
    EVICTION,
    FAVOUR,
    FIRST_SHIELD,
    FULL_HAND,
    GIOVANNI,
    INVITATION,
    LOAN,
    NOBLES,
    OFFER,
    OPENING,
    PROCESSION,
    RANKS,
    RUMOUR,
    RUSH,
    SCANDALS,
    SCANDALS_A_NOBLE,
    SHORTCUT,
    SUMMONS,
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

LONGEST_TRIP = int(DISTANCE.max())


@inlined
def bargain(state: Record, plan: Record, gain: float, time: int, haste: float) -> float:
    """The rating of a turn's action, where passing is 0. `haste` puts first what cannot wait."""
    surplus = gain - plan.cost[time] - plan.turn
    rating = surplus * abs(haste) if surplus > 0 else surplus
    if time > state.time[plan.seat]:
        plan.wish = max(plan.wish, rating)
    return rating


@inlined
def trip_gain(state: Record, components: Record, plan: Record, rank: int, source: int, target: int) -> float:
    scheme = components.scheme_locations[state.schemes[plan.seat]]
    change = plan.scheme_change[1 + has(scheme, target) - has(scheme, source)]
    return plan.arrive[rank, target] - plan.leave[rank, source] + change


@jit
def dispatch_gain(state: Record, components: Record, weights: Record, plan: Record, location: int) -> float:
    figure = weights.figure + plan.future * (weights.figure_future + weights.figure_early * plan.future)
    figure += plan.future * (
        weights.figure_crowd * plan.crowd - weights.figure_glut * figures_on_board(state, plan.seat)
    )
    in_scheme = has(components.scheme_locations[state.schemes[plan.seat]], location)
    figure = weights.figure_last if plan.left == 0 else figure
    return figure + plan.arrive[DEBUTANTE, location] + plan.scheme_change[1 + in_scheme]


@jit
def promote_gain(state: Record, components: Record, weights: Record, plan: Record, figure: int) -> float:
    rank, location = divmod(figure, LOCATIONS)
    if rank == DEBUTANTE:
        gain = weights.donna_future - weights.donna_glut * seniors_on_board(state, plan.seat)
        gain = weights.donna + gain * plan.future + weights.want_seniors * plan.wanted[SENIORS]
    else:
        gain = weights.maestro + weights.maestro_future * plan.future
    gain = gain * (plan.left > 0) + weights.senior_crowd * plan.crowd * plan.future
    return gain + promotion_gain(state, components, weights, plan, location, rank)


@jit
def rate_steps(state: Record, components: Record, weights: Record, plan: Record, ratings: Array) -> None:
    """A step is as good as the best trip that it begins."""
    seat, phase = plan.seat, state.phase
    free_steps = components.scandal_amount[state.scandal] - state.steps_taken if phase == TARGET else 0
    ratings[END_TURN] = 0.0
    for rank in range(RANKS):
        steps = steps_from(state, state.present[seat, rank])
        for step in range(STEPS if steps else 0):
            if not has(steps, step):
                continue
            source, via, guard = STEP_FROM[step], STEP_TO[step], state.guards[STEP_STREET[step]]
            toll = ((guard != NOBODY) & (guard != seat)) * GUARD_POINTS * weights.toll * plan.spite
            time = MOVE_TIME - is_discounted(state, seat, step)
            best, best_time, best_rush = -IMPOSSIBLE, time, -IMPOSSIBLE
            for target in range(LOCATIONS):
                more = DISTANCE[via, target]
                if more >= DISTANCE[source, target] or not has(state.with_room, target):
                    continue
                gain = trip_gain(state, components, plan, rank, source, target) - toll
                plan.best_trip[more + 1] = max(plan.best_trip[more + 1], gain)
                if phase == TARGET:
                    paid = max(more + 1 - free_steps, 0)
                    best = max(best, gain - weights.free_step * (more + 1) - plan.cost[paid] - paid * plan.turn)
                    continue
                gain -= weights.step + more * (weights.step_more + weights.step_turns * plan.turn)
                best_rush = max(best_rush, gain - plan.cost[time + more + RUSH_TIME - MOVE_TIME])
                if gain - plan.cost[time + more] > best - plan.cost[best_time]:
                    best, best_time = gain, time + more
            if phase == TURN:
                best = bargain(state, plan, best - plan.cost[best_time] + plan.cost[time], time, 1.0)
            elif phase == RUSH:
                later = weights.patience * (best - plan.cost[best_time] - weights.rush_turn * plan.turn)
                ratings[END_TURN] = max(ratings[END_TURN], later)
                best = best_rush + weights.rush
            ratings[MOVE + rank * STEPS + step] = best


@jit
def eviction_gain(state: Record, weights: Record, plan: Record, step: int) -> float:
    source, target = STEP_FROM[step], STEP_TO[step]
    gain = -weights.evict_to_stop * (plan.ahead[target] == 0)
    gain += plan.spite * plan.prime[source] * (back_of(state, source, DEBUTANTE) == 1)
    gain -= plan.spite * plan.prime[target] * (back_of(state, target, DEBUTANTE) == 0)
    if plan.ahead[source] == 0:
        noble, present = noble_of(state.round_index), state.places[source, plan.seat] != 0
        gain += weights.evict_cosimo * (noble == COSIMO) + weights.evict_giovanni * (noble == GIOVANNI) * present
    return gain


@jit
def advanced(state: Record, seat: int, location: int, place: int) -> int:
    """The seat's places once its figure at `place` is at the front of its rank."""
    front = front_of(state, location, rank_at(state, location, place))
    return joined(closed_up(state.places[location, seat], place), front) | (1 << front)


@jit
def target_gain(state: Record, components: Record, weights: Record, plan: Record, scandal: int, target: int) -> float:
    if scandal == INVITATION:
        return dispatch_gain(state, components, weights, plan, target)
    if scandal == FAVOUR:
        return promote_gain(state, components, weights, plan, target)
    if scandal == EVICTION:
        return eviction_gain(state, weights, plan, target)
    rank, location = divmod(target, LOCATIONS)
    if scandal == SUMMONS:
        return trip_gain(state, components, plan, rank, location, state.carriages[COSIMO])
    if scandal == RUMOUR:
        last = back_of(state, location, rank_at(state, location, 0)) - 1
        own = joined(state.places[location, plan.seat] >> 1, last)
    else:
        own = advanced(state, plan.seat, location, rearmost(state, location, plan.seat, rank))
    return reordering_gain(state, components, weights, plan, location, own)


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
def scandal_gain(
    state: Record, components: Record, weights: Record, counts: Record, plan: Record, scandal: int
) -> float:
    """The gain of a scandal that has no single target."""
    amount = components.scandal_amount[scandal]
    if scandal == LOAN:
        return time_gain(state, plan, amount)
    if scandal == DELAY:
        return amount * plan.hour * (weights.delay + weights.delay_giovanni * (noble_of(state.round_index) == GIOVANNI))
    if has(UNTARGETED, scandal):
        return scandal_points(components, counts, scandal)
    best = 0.0
    for length in range(1, min(amount, LONGEST_TRIP) + 1):
        spare = min(amount - length, 2) * weights.spare_step * plan.best_trip[1]
        best = max(best, plan.best_trip[length] + spare)
    return best * weights.free_trips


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
    cheapest = IMPOSSIBLE
    for scandal in range(SCANDALS):
        cheapest = min(cheapest, plan.keep[scandal] if state.hands[plan.seat, scandal] else IMPOSSIBLE)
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
