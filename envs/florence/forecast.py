"""What a round's stop would pay a seat, as its queue stands or after one change to it.

At Giovanni this is the offer that the seat gets if those before it accept theirs.
"""

from florentine.envs.core.jit import Record, jit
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
from florentine.envs.florence.scoring import era_of, noble_of, queue_pay
from florentine.envs.florence.state import DEBUTANTE, DONNA, GIOVANNI


@jit
def stop_pay(state: Record, components: Record, round_: int, seat: int, places: int, seniors: int, claim: int) -> int:
    """The pay for a set of places. The claim is ranked against the rivals' present ones, and wins ties."""
    if noble_of(round_) != GIOVANNI:
        return queue_pay(components, round_, places, seniors)
    ahead = rivals_ahead(state, state.destinations[round_], seat, claim)
    return components.offer_points[era_of(round_), ahead] * (claim > 0)


@jit
def pay_now(state: Record, components: Record, round_: int, seat: int) -> int:
    location = state.destinations[round_]
    places = state.places[location, seat]
    return stop_pay(state, components, round_, seat, places, back_of(state, location, DONNA), CLAIM[places])


@jit
def pay_after_arrival(state: Record, components: Record, round_: int, seat: int, rank: int) -> int:
    location = state.destinations[round_]
    place = arrival_place(state, location, seat, rank)
    places = joined(state.places[location, seat], place) | (1 << place)
    seniors = back_of(state, location, DONNA) + (rank != DEBUTANTE)
    return stop_pay(state, components, round_, seat, places, seniors, CLAIM[places])


@jit
def pay_after_leaving(state: Record, components: Record, round_: int, seat: int, rank: int) -> int:
    location = state.destinations[round_]
    own, place = state.places[location, seat], rearmost(state, location, seat, rank)
    seniors = back_of(state, location, DONNA) - (rank != DEBUTANTE)
    return stop_pay(state, components, round_, seat, closed_up(own, place), seniors, CLAIM[own ^ (1 << place)])


@jit
def pay_after_promotion(state: Record, components: Record, round_: int, seat: int, rank: int) -> int:
    location = state.destinations[round_]
    others = closed_up(state.places[location, seat], rearmost(state, location, seat, rank))
    place = back_of(state, location, rank + 1)
    places = joined(others, place) | (1 << place)
    seniors = back_of(state, location, DONNA) + (rank == DEBUTANTE)
    return stop_pay(state, components, round_, seat, places, seniors, CLAIM[places])


@jit
def pay_after_swap(state: Record, components: Record, round_: int, seat: int) -> int:
    """After one turn with the ring there, for a seat that has a figure to swap."""
    location = state.destinations[round_]
    place = REARMOST[behind_rivals(state, location, seat)]
    places = state.places[location, seat] - (1 << (place - 1))
    return stop_pay(state, components, round_, seat, places, back_of(state, location, DONNA), CLAIM[places])
