"""The scandals: drawing and discarding them, their targets and their effects."""

from florentine.envs.engine.jit import Record, jit, scratch
from florentine.envs.florence.board import LOCATIONS, STEP_FROM, STEP_TO, has
from florentine.envs.florence.queues import (
    arrive,
    back_of,
    behind_rivals,
    front_of,
    join,
    leave,
    occupied,
    owner_at,
    queue_length,
    rank_at,
    rank_places,
    rearmost,
    reorder,
    withdraw,
)
from florentine.envs.florence.scoring import COUNTS, count_features, scandal_points
from florentine.envs.florence.state import (
    BANQUET,
    BOAST,
    COSIMO,
    DEBUTANTE,
    DELAY,
    EVICTION,
    FAVOUR,
    INVITATION,
    LOAN,
    RANKS,
    RUMOUR,
    SCANDALS_A_NOBLE,
    SPIES,
    SUMMONS,
    TARGET,
    WHISPER,
)
from florentine.envs.florence.turns import dispatches, gain_time, promotions, steps_from, top_bragger

UNTARGETED = (1 << BOAST) | (1 << LOAN) | (1 << BANQUET) | (1 << DELAY)


@jit
def earns_scandal(state: Record, components: Record, seat: int, location: int) -> bool:
    """Whether the seat draws when a noble enters a location."""
    has_figure = state.places[location, seat] != 0
    spies = (state.guards[SPIES + location] == seat) & (has_figure | (components.spy_needs_family == 0))
    return spies | (has_figure & (top_bragger(state, location) == seat))


@jit
def draw(state: Record, seat: int, noble: int) -> None:
    pile = state.piles[noble]
    state.hands[seat, pile[0]] += 1
    state.held[seat, noble] += 1
    state.pile_sizes[noble] -= 1
    for place in range(state.pile_sizes[noble]):
        pile[place] = pile[place + 1]
    pile[state.pile_sizes[noble]] = 0


@jit
def put_under_pile(state: Record, seat: int, scandal: int) -> None:
    noble = scandal // SCANDALS_A_NOBLE
    state.hands[seat, scandal] -= 1
    state.held[seat, noble] -= 1
    state.piles[noble, state.pile_sizes[noble]] = scandal
    state.pile_sizes[noble] += 1


@jit
def discard(state: Record, seat: int, scandal: int) -> None:
    put_under_pile(state, seat, scandal)
    gain_time(state, seat, 1)


@jit
def summons_targets(state: Record, seat: int) -> int:
    carriage, figures = state.carriages[COSIMO], 0
    for rank in range(RANKS):
        figures |= (state.present[seat, rank] & ~(1 << carriage)) << (rank * LOCATIONS)
    return figures * has(state.with_room, carriage)


@jit
def summon(state: Record, components: Record, seat: int, rank: int, location: int) -> None:
    withdraw(state, components, location, seat, rank)
    arrive(state, components, state.carriages[COSIMO], seat, rank)


@jit
def eviction_targets(state: Record, seat: int) -> int:
    locations = 0
    for location in range(LOCATIONS):
        last = (1 << queue_length(state, location)) >> 1
        rivals = rank_places(state, location, DEBUTANTE) & ~state.places[location, seat]
        locations |= int(last & rivals != 0) << location
    return steps_from(state, locations)


@jit
def evict(state: Record, components: Record, step: int) -> None:
    source, target, rank = STEP_FROM[step], STEP_TO[step], DEBUTANTE
    last = queue_length(state, source) - 1
    rival = owner_at(state, source, last)
    leave(state, components, source, last, rival, rank)
    join(state, components, target, queue_length(state, target), rival, rank)


@jit
def rumour_targets(state: Record, seat: int) -> int:
    locations = 0
    for location in range(LOCATIONS):
        rival = owner_at(state, location, 0)
        if queue_length(state, location) > 1 and rival != seat:
            others = rank_places(state, location, rank_at(state, location, 0)) & ~state.places[location, rival]
            locations |= int(others != 0) << location
    return locations


@jit
def demote(state: Record, components: Record, location: int) -> None:
    last = back_of(state, location, rank_at(state, location, 0)) - 1
    reorder(state, components, location, 0, last)


@jit
def whisper_targets(state: Record, seat: int) -> int:
    figures = 0
    for location in range(LOCATIONS):
        places = behind_rivals(state, location, seat)
        if places:
            for rank in range(RANKS):
                figures |= int(places & rank_places(state, location, rank) != 0) << (rank * LOCATIONS + location)
    return figures


@jit
def whisper(state: Record, components: Record, seat: int, rank: int, location: int) -> None:
    place = rearmost(state, location, seat, rank)
    reorder(state, components, location, place, front_of(state, location, rank))


@jit
def targets(state: Record, seat: int, scandal: int) -> int:
    """The set of a scandal's targets, in the order of their actions; for steps, those of any rank."""
    if scandal == SUMMONS:
        return summons_targets(state, seat)
    if scandal == EVICTION:
        return eviction_targets(state, seat)
    if scandal == FAVOUR:
        return promotions(state, seat)
    if scandal == RUMOUR:
        return rumour_targets(state, seat)
    if scandal == WHISPER:
        return whisper_targets(state, seat)
    if scandal == INVITATION:
        return dispatches(state, seat)
    return steps_from(state, occupied(state, seat))


@jit
def can_play(state: Record, components: Record, seat: int, scandal: int) -> bool:
    """Whether the seat could play a scandal that it holds."""
    if state.time[seat] < components.scandal_time[scandal]:
        return False
    return has(UNTARGETED, scandal) != 0 or targets(state, seat, scandal) != 0


@jit
def play_scandal(state: Record, components: Record, seat: int, scandal: int) -> bool:
    """Returns False if a target is still to be chosen."""
    state.time[seat] -= components.scandal_time[scandal]
    put_under_pile(state, seat, scandal)
    if not has(UNTARGETED, scandal):
        state.phase, state.scandal = TARGET, scandal
        return False
    amount = components.scandal_amount[scandal]
    if scandal == LOAN:
        gain_time(state, seat, amount)
    elif scandal == DELAY:
        for rival in range(state.players):
            if rival != seat:
                state.time[rival] = max(state.time[rival] - amount, 0)
    else:
        counts = scratch(COUNTS)
        count_features(state, seat, counts)
        state.scores[seat] += scandal_points(components, counts, scandal)
    return True
