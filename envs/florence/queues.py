"""The queues. Each is kept as the set of places that each seat holds, and the place where each rank ends."""

import numpy as np

from florentine.envs.engine.jit import NOBODY, Record, jit
from florentine.envs.florence.board import has, with_member
from florentine.envs.florence.state import (
    BOUNCERS,
    DEBUTANTE,
    DONNA,
    MAESTRO,
    PLACE_SETS,
    RANKS,
    SEATS,
)

# For each set of places: how many it holds, the last and the first of them, and its claim to control.
FIGURES = np.array([places.bit_count() for places in range(PLACE_SETS)])
REARMOST = np.array([places.bit_length() - 1 for places in range(PLACE_SETS)])
FOREMOST = np.array([REARMOST[places & -places] for places in range(PLACE_SETS)])
CLAIM = np.where(FIGURES > 0, 8 * FIGURES - FOREMOST, 0)


@jit
def joined(places: int, place: int) -> int:
    """A set of places after another figure has joined the queue at `place`."""
    ahead = places & ((1 << place) - 1)
    return ahead | ((places - ahead) << 1)


@jit
def closed_up(places: int, place: int) -> int:
    """A set of places after the figure at `place` has left the queue."""
    return (places & ((1 << place) - 1)) | ((places >> (place + 1)) << place)


@jit
def queue_length(state: Record, location: int) -> int:
    return state.rank_ends[location, DEBUTANTE]


@jit
def front_of(state: Record, location: int, rank: int) -> int:
    return state.rank_ends[location, rank + 1]


@jit
def back_of(state: Record, location: int, rank: int) -> int:
    return state.rank_ends[location, rank]


@jit
def rank_places(state: Record, location: int, rank: int) -> int:
    return (1 << state.rank_ends[location, rank]) - (1 << state.rank_ends[location, rank + 1])


@jit
def rank_at(state: Record, location: int, place: int) -> int:
    return int(place < state.rank_ends[location, DONNA]) + int(place < state.rank_ends[location, MAESTRO])


@jit
def owner_at(state: Record, location: int, place: int) -> int:
    """NOBODY if the queue is shorter than that."""
    owner = NOBODY
    for seat in range(SEATS):
        owner += (seat + 1) * has(state.places[location, seat], place)
    return owner


@jit
def rearmost(state: Record, location: int, seat: int, rank: int) -> int:
    """The place that `<rank> L` means in an action."""
    return REARMOST[state.places[location, seat] & rank_places(state, location, rank)]


@jit
def behind_rivals(state: Record, location: int, seat: int) -> int:
    """The seat's places that are directly behind a rival's figure of the same rank."""
    own = state.places[location, seat]
    fronts = 1 | (1 << state.rank_ends[location, MAESTRO]) | (1 << state.rank_ends[location, DONNA])
    return own & ~(own << 1) & ~fronts


@jit
def occupied(state: Record, seat: int) -> int:
    """The set of locations where the seat has a figure."""
    return state.present[seat, DEBUTANTE] | state.present[seat, DONNA] | state.present[seat, MAESTRO]


@jit
def rivals_ahead(state: Record, location: int, seat: int, claim: int) -> int:
    """How many rivals come before this claim in the control order."""
    ahead = 0
    for rival in range(SEATS):
        ahead += (rival != seat) & (CLAIM[state.places[location, rival]] > claim)
    return ahead


@jit
def update_summaries(state: Record, components: Record, location: int, seat: int, rank: int) -> None:
    here = state.places[location, seat] & rank_places(state, location, rank) != 0
    state.present[seat, rank] = with_member(state.present[seat, rank], location, here)
    room = queue_length(state, location) < components.queue_size[state.players]
    state.with_room = with_member(state.with_room, location, room)
    controller, best = NOBODY, 0
    for other in range(SEATS):
        claim = CLAIM[state.places[location, other]]
        controller = other if claim > best else controller
        best = max(best, claim)
    state.controllers[location] = controller


@jit
def join(state: Record, components: Record, location: int, place: int, seat: int, rank: int) -> None:
    for other in range(SEATS):
        state.places[location, other] = joined(state.places[location, other], place)
    state.places[location, seat] |= 1 << place
    for lower in range(RANKS):
        state.rank_ends[location, lower] += lower <= rank
    update_summaries(state, components, location, seat, rank)


@jit
def leave(state: Record, components: Record, location: int, place: int, seat: int, rank: int) -> None:
    for other in range(SEATS):
        state.places[location, other] = closed_up(state.places[location, other], place)
    for lower in range(RANKS):
        state.rank_ends[location, lower] -= lower <= rank
    update_summaries(state, components, location, seat, rank)


@jit
def arrival_place(state: Record, location: int, seat: int, rank: int) -> int:
    """The back of the rank, or its front for the bouncer's owner."""
    return back_of(state, location, rank + (state.guards[BOUNCERS + location] == seat))


@jit
def arrive(state: Record, components: Record, location: int, seat: int, rank: int) -> None:
    join(state, components, location, arrival_place(state, location, seat, rank), seat, rank)


@jit
def withdraw(state: Record, components: Record, location: int, seat: int, rank: int) -> None:
    leave(state, components, location, rearmost(state, location, seat, rank), seat, rank)


@jit
def reorder(state: Record, components: Record, location: int, place: int, new_place: int) -> None:
    """Move a figure within its rank."""
    seat, rank = owner_at(state, location, place), rank_at(state, location, place)
    leave(state, components, location, place, seat, rank)
    join(state, components, location, new_place, seat, rank)


def queue(state: Record, location: int) -> list[tuple[int, int]]:
    """The owner and the rank of each figure, from the prime place back."""
    places = range(queue_length(state, location))
    return [(int(owner_at(state, location, place)), rank_at(state, location, place)) for place in places]
