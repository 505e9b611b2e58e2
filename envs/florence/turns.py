"""The actions of a turn, other than scandals: what each costs, where it is possible, and what it does."""

from florentine.envs.engine.jit import NOBODY, Record, jit, scratch
from florentine.envs.florence.board import (
    ENTERING,
    LEAVING,
    LOCATIONS,
    STEP_FROM,
    STEP_STREET,
    STEP_TO,
    STEPS,
)
from florentine.envs.florence.queues import (
    REARMOST,
    arrive,
    back_of,
    behind_rivals,
    join,
    reorder,
    withdraw,
)
from florentine.envs.florence.scoring import COUNTS, brag_points, count_features
from florentine.envs.florence.state import (
    BAND_FLOORS,
    BANDS,
    BOUNCERS,
    CHOOSING_BAND,
    DEBUTANTE,
    DONNA,
    MAESTRO,
    MARKERS,
    MOST_TIME,
    SPIES,
)

DISPATCH_TIME, PROMOTE_TIME, MOVE_TIME, RUSH_TIME, BRAG_TIME, GIFT_TIME = 4, 5, 1, 2, 1, 2
FIRST_PASS_TIME = 2
GUARD_POINTS = 2
MOST_DISCOUNTS = 6


@jit
def gain_time(state: Record, seat: int, time: int) -> None:
    state.time[seat] = min(state.time[seat] + time, MOST_TIME)


@jit
def dispatches(state: Record, seat: int) -> int:
    """The set of locations that the seat could dispatch to."""
    return state.with_room * (state.supply[seat, DEBUTANTE] > 0)


@jit
def dispatch(state: Record, components: Record, seat: int, location: int) -> None:
    state.supply[seat, DEBUTANTE] -= 1
    arrive(state, components, location, seat, DEBUTANTE)


@jit
def promotions(state: Record, seat: int) -> int:
    """The set of locations with a debutante to promote, followed by the set of those with a donna."""
    debutantes = state.present[seat, DEBUTANTE] * (state.supply[seat, DONNA] > 0)
    donnas = state.present[seat, DONNA] * (state.supply[seat, MAESTRO] > 0)
    return debutantes | (donnas << LOCATIONS)


@jit
def promote(state: Record, components: Record, seat: int, rank: int, location: int) -> None:
    withdraw(state, components, location, seat, rank)
    state.supply[seat, rank] += 1
    state.supply[seat, rank + 1] -= 1
    join(state, components, location, back_of(state, location, rank + 1), seat, rank + 1)


@jit
def steps_from(state: Record, locations: int) -> int:
    """The set of steps from any of these locations to a queue with room."""
    return LEAVING[locations] & ENTERING[state.with_room]


@jit
def is_discounted(state: Record, seat: int, step: int) -> bool:
    return (state.guards[STEP_STREET[step]] == seat) & (state.discounts[seat] < MOST_DISCOUNTS)


@jit
def discounted_steps(state: Record, seat: int) -> int:
    steps = 0
    for step in range(STEPS):
        steps |= int(is_discounted(state, seat, step)) << step
    return steps


@jit
def pay_for_step(state: Record, seat: int, step: int, time: int) -> None:
    discount = int(is_discounted(state, seat, step))
    state.discounts[seat] += discount
    state.time[seat] -= time - discount


@jit
def take_step(state: Record, components: Record, seat: int, rank: int, step: int) -> None:
    withdraw(state, components, STEP_FROM[step], seat, rank)
    arrive(state, components, STEP_TO[step], seat, rank)
    guard = state.guards[STEP_STREET[step]]
    if guard != NOBODY and guard != seat:
        state.scores[guard] += GUARD_POINTS


@jit
def band_of(points: int) -> int:
    return int(points >= BAND_FLOORS[1]) + int(points >= BAND_FLOORS[2])


@jit
def tile_takes(state: Record, seat: int, location: int, points: int) -> bool:
    """Whether the seat has a marker to spare and none there, and a band at or below these points is open."""
    open_band, own_marker = False, False
    for band in range(BANDS):
        open_band |= (state.markers[location, band] == NOBODY) & (points >= BAND_FLOORS[band])
        own_marker |= state.markers[location, band] == seat
    return open_band & (not own_marker) & (state.brags[seat] < MARKERS)


@jit
def brag(state: Record, components: Record, seat: int, location: int) -> bool:
    """Score a tile. Returns False if its band is taken, so that a lower one must be chosen."""
    counts = scratch(COUNTS)
    count_features(state, seat, counts)
    points = brag_points(state, components, counts, location)
    state.scores[seat] += points
    state.brags[seat] += 1
    band = band_of(points)
    if state.markers[location, band] == NOBODY:
        state.markers[location, band] = seat
        return True
    if band == 1:
        state.markers[location, 0] = seat
        return True
    state.phase, state.brag_location = CHOOSING_BAND, location
    return False


@jit
def top_bragger(state: Record, location: int) -> int:
    """The owner of the marker in the highest taken band."""
    owner = NOBODY
    for band in range(BANDS):
        owner = owner if state.markers[location, band] == NOBODY else state.markers[location, band]
    return owner


@jit
def gift_time(state: Record, seat: int, noble: int) -> int:
    return GIFT_TIME + state.given[seat, noble]


@jit
def give_gift(state: Record, seat: int, shield: int) -> None:
    noble = int(shield >= SPIES) + int(shield >= BOUNCERS)
    state.time[seat] -= gift_time(state, seat, noble)
    state.gifts[seat] -= 1
    state.given[seat, noble] += 1
    state.guards[shield] = seat


@jit
def pass_at(state: Record, seat: int, location: int) -> None:
    if state.passed == 0:
        gain_time(state, seat, FIRST_PASS_TIME)
    state.rings[seat] = location
    state.passed += 1


@jit
def take_passed_turn(state: Record, components: Record, seat: int) -> None:
    """Swap forward at the ring; failing that gain 1 time; failing that gain 1 point."""
    location = state.rings[seat]
    places = behind_rivals(state, location, seat)
    if places:
        reorder(state, components, location, REARMOST[places], REARMOST[places] - 1)
    elif state.time[seat] < MOST_TIME:
        state.time[seat] += 1
    else:
        state.scores[seat] += 1
