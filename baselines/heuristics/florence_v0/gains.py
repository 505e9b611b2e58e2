"""What Florence's scripted player gains by each use of a figure or a scandal, before its time."""

from florentine.baselines.heuristics.florence_v0.plan import LONGEST_TRIP
from florentine.baselines.heuristics.florence_v0.queues import promotion_gain, reordering_gain
from florentine.baselines.heuristics.florence_v0.time import time_gain
from florentine.envs.engine.jit import Record, inlined, jit
from florentine.envs.florence.board import LOCATIONS, STEP_FROM, STEP_TO, has
from florentine.envs.florence.queues import back_of, closed_up, front_of, joined, rank_at, rearmost
from florentine.envs.florence.scandals import UNTARGETED
from florentine.envs.florence.scoring import SENIORS, figures_on_board, noble_of, scandal_points, seniors_on_board
from florentine.envs.florence.state import (
    COSIMO,
    DEBUTANTE,
    DELAY,
    EVICTION,
    FAVOUR,
    GIOVANNI,
    INVITATION,
    LOAN,
    RUMOUR,
    SUMMONS,
)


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
