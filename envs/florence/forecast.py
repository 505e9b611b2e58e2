"""What a round's stop would pay a seat, as its queue stands or after one change to it.

At Giovanni this is the offer that the seat gets if those before it accept theirs.
"""

from florentine.envs.engine.jit import Record, inlined, record_dtype
from florentine.envs.florence.queues import (
    CLAIM,
    REARMOST,
    arrival_place,
    back_of,
    behind_rivals,
    closed_up,
    joined,
    rearmost,
    rivals_ahead,
)
from florentine.envs.florence.scoring import queue_pay
from florentine.envs.florence.state import DEBUTANTE, DONNA, GIOVANNI, LONG

STOP = record_dtype(location=LONG, noble=LONG, era=LONG)


@inlined
def stop_pay(state: Record, components: Record, stop: Record, seat: int, places: int, seniors: int, claim: int) -> int:
    """The pay for a set of places. The claim is ranked against the rivals' present ones, and wins ties."""
    if stop.noble != GIOVANNI:
        return queue_pay(components, stop.era, stop.noble, places, seniors)
    return components.offer_points[stop.era, rivals_ahead(state, stop.location, seat, claim)] * (claim > 0)


@inlined
def pay_now(state: Record, components: Record, stop: Record, seat: int) -> int:
    places, seniors = state.places[stop.location, seat], back_of(state, stop.location, DONNA)
    return stop_pay(state, components, stop, seat, places, seniors, CLAIM[places])


@inlined
def pay_after_arrival(state: Record, components: Record, stop: Record, seat: int, rank: int) -> int:
    place = arrival_place(state, stop.location, seat, rank)
    places = joined(state.places[stop.location, seat], place) | (1 << place)
    seniors = back_of(state, stop.location, DONNA) + (rank != DEBUTANTE)
    return stop_pay(state, components, stop, seat, places, seniors, CLAIM[places])


@inlined
def pay_after_leaving(state: Record, components: Record, stop: Record, seat: int, rank: int) -> int:
    own, place = state.places[stop.location, seat], rearmost(state, stop.location, seat, rank)
    seniors = back_of(state, stop.location, DONNA) - (rank != DEBUTANTE)
    return stop_pay(state, components, stop, seat, closed_up(own, place), seniors, CLAIM[own ^ (1 << place)])


@inlined
def pay_after_promotion(state: Record, components: Record, stop: Record, seat: int, rank: int) -> int:
    others = closed_up(state.places[stop.location, seat], rearmost(state, stop.location, seat, rank))
    place = back_of(state, stop.location, rank + 1)
    places = joined(others, place) | (1 << place)
    seniors = back_of(state, stop.location, DONNA) + (rank == DEBUTANTE)
    return stop_pay(state, components, stop, seat, places, seniors, CLAIM[places])


@inlined
def pay_after_swap(state: Record, components: Record, stop: Record, seat: int) -> int:
    """After one turn with the ring there, for a seat that has a figure to swap."""
    place = REARMOST[behind_rivals(state, stop.location, seat)]
    places = state.places[stop.location, seat] - (1 << (place - 1))
    seniors = back_of(state, stop.location, DONNA)
    return stop_pay(state, components, stop, seat, places, seniors, CLAIM[places])
