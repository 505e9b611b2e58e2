"""What time, turns and the scandals in hand are worth to Florence's scripted player."""

from florentine.baselines.heuristics.florence_v0.plan import IMPOSSIBLE
from florentine.envs.engine.jit import Record, jit
from florentine.envs.florence.queues import CLAIM, rivals_ahead
from florentine.envs.florence.scoring import BRAGS, SCANDALS_HELD, era_of, hand_size, noble_of, scandal_points
from florentine.envs.florence.state import (
    BANQUET,
    BOAST,
    DELAY,
    EVICTION,
    FAVOUR,
    GIOVANNI,
    HAND_LIMIT,
    INVITATION,
    LOAN,
    MARKERS,
    MOST_TIME,
    OFFER,
    PROCESSION,
    RUMOUR,
    SCANDALS,
    SHORTCUT,
    SUMMONS,
    TILES,
    WHISPER,
)


@jit
def price_scandals(state: Record, components: Record, weights: Record, counts: Record, plan: Record) -> None:
    keep, seat = plan.keep, plan.seat
    keep[SHORTCUT], keep[PROCESSION] = weights.keep_shortcut, weights.keep_procession
    keep[SUMMONS], keep[EVICTION] = weights.keep_summons, weights.keep_eviction
    keep[FAVOUR], keep[RUMOUR], keep[WHISPER] = weights.keep_favour, weights.keep_rumour, weights.keep_whisper
    keep[INVITATION], keep[LOAN], keep[DELAY] = weights.keep_invitation, weights.keep_loan, weights.keep_delay
    keep[BANQUET] = weights.keep_banquet
    share = weights.keep_last if plan.left == 0 else 1 + weights.keep_future * plan.future
    extra = weights.keep_any - weights.keep_full * max(hand_size(state, seat) - 3, 0)
    extra += weights.want_scandals * plan.wanted[SCANDALS_HELD]
    for scandal in range(SCANDALS):
        keep[scandal] = max(keep[scandal] * share + extra, weights.keep_least)
    to_come = components.weights[TILES + BOAST, BRAGS] * (MARKERS - state.brags[seat])
    keep[BOAST] += to_come * (weights.boast_last if plan.left == 0 else weights.boast_to_come)
    waits = weights.boast_waits if to_come else weights.boast_done
    keep[BOAST] += scandal_points(components, counts, BOAST) * (plan.left > 0) * waits


@jit
def price_time(state: Record, components: Record, weights: Record, plan: Record) -> None:
    """Time is worth less where the next token would waste it, and more where Giovanni will ask for it."""
    seat, noble = plan.seat, noble_of(state.round_index)
    if plan.left == 0:
        plan.hour, token = weights.hour_last, 0
    else:
        plan.hour = weights.hour + plan.future * (weights.hour_future + weights.hour_early * plan.future)
        plan.hour += (weights.hour_cosimo, weights.hour_contessina, 0.0)[noble] + weights.hour_crowd * plan.crowd
        plan.hour += weights.hour_late * (plan.left == 1) + weights.hour_first * (state.round_index == 0)
        token = state.tokens[state.round_index + 1]
        plan.hour += weights.hour_token * (MOST_TIME / 2 - token)
    need, reserve = 0, 0.0
    if noble == GIOVANNI and state.phase != OFFER:
        location = state.destinations[state.round_index]
        claim = CLAIM[state.places[location, seat]]
        place = rivals_ahead(state, location, seat, claim)
        need = components.offer_time[place]
        reserve = components.offer_points[era_of(state.round_index), place]
        reserve *= weights.reserve if claim else weights.reserve_absent
    sure_need = need - hand_size(state, seat) - weights.reserve_passing * plan.threat
    plan.reserve, plan.spare = reserve, state.time[seat] - sure_need
    full = MOST_TIME - token + need - weights.passing_time - weights.passing_threat * plan.threat
    for time in range(1, MOST_TIME + 1):
        wasted = min(max(time - full, 0.0), 1.0) * (plan.left > 0)
        hour = plan.hour * (1 + weights.hour_scarce * (full - time) * (plan.left > 0))
        hour += wasted * (weights.hour_wasted - hour)
        hour += (time <= need) * weights.reserve_cards + min(max(sure_need - time + 1, 0.0), 1.0) * reserve
        plan.worth[time] = plan.worth[time - 1] + hour


@jit
def time_gain(state: Record, plan: Record, time: int) -> float:
    own = state.time[plan.seat]
    return plan.worth[min(own + time, MOST_TIME)] - plan.worth[own]


@jit
def price_turn(state: Record, weights: Record, plan: Record) -> None:
    """Each turn taken is one fewer that gains time after passing, and one more for the rivals who have."""
    passed = state.passed * (weights.turn_passed + weights.turn_gift / (state.players - 1))
    plan.turn = plan.hour * (passed + weights.turn_active * (plan.active > 0) + weights.turn_threat * plan.threat)
    plan.turn += weights.turn_room * (plan.active > 0) * time_gain(state, plan, 3)
    plan.turn += weights.turn_last * (plan.left == 0) * (plan.active > 0)
    plan.turn += weights.turn + weights.turn_first * (state.passed == 0) * time_gain(state, plan, 2)


@jit
def cheapest_scandal(state: Record, plan: Record) -> float:
    cheapest = IMPOSSIBLE
    for scandal in range(SCANDALS):
        cheapest = min(cheapest, plan.keep[scandal] if state.hands[plan.seat, scandal] else IMPOSSIBLE)
    return cheapest


@jit
def price_spending(state: Record, weights: Record, plan: Record) -> None:
    own, cards = state.time[plan.seat], hand_size(state, plan.seat)
    cheapest = cheapest_scandal(state, plan)
    for time in range(MOST_TIME + 1):
        short = max(time - own, 0)
        discards = short * (cheapest + weights.discard + weights.discard_more * (short - 1) / HAND_LIMIT)
        discards += plan.reserve * min(max(time - plan.spare, 0.0), short)
        plan.cost[time] = plan.worth[own] - plan.worth[own - time + short] + discards
        plan.cost[time] += IMPOSSIBLE * (short > cards)
