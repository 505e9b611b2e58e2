"""What a player of Florence knows, as numbers. fields.py says what each one means."""

import numpy as np

from florentine.envs.core.layout import column_starts
from florentine.envs.engine.bits import size
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined, scratch
from florentine.envs.florence import forecast
from florentine.envs.florence.board import DISTANCE, LOCATIONS, NOWHERE, STREETS, has
from florentine.envs.florence.deal import FIRST_HOMECOMING
from florentine.envs.florence.fields import LOCATION_TABLE, PLAYER_TABLE, SCANDAL_TABLE
from florentine.envs.florence.forecast import (
    pay_after_arrival,
    pay_after_leaving,
    pay_after_promotion,
    pay_after_swap,
    pay_now,
)
from florentine.envs.florence.queues import behind_rivals, queue_length, rank_places
from florentine.envs.florence.rules import seat_after
from florentine.envs.florence.scandals import earns_scandal
from florentine.envs.florence.scoring import (
    COUNTS,
    brag_points,
    count_features,
    era_of,
    noble_of,
    scandal_points,
    scheme_figures,
)
from florentine.envs.florence.state import (
    BANDS,
    BOUNCERS,
    CONTESSINA,
    COSIMO,
    DONNA,
    GIOVANNI,
    LOWEST_TOKEN,
    MAESTRO,
    MOST_TIME,
    NOBLES,
    OFFER,
    PLACE_SETS,
    RANKS,
    ROUNDS,
    ROUNDS_SHOWN,
    SCANDALS,
    SEATS,
    SPIES,
    TARGET,
)
from florentine.envs.florence.turns import gift_time, tile_takes

_starts = column_starts(LOCATION_TABLE)
PLACES, ROOM, SENIORS, FAMILY, PRIME, STOP, LATER, NOBLE = _starts[:8]
PAY, ARRIVING, LEAVING, PROMOTING, SWAPPING, PASSES, STEPS_TO, CARRIAGES, SCHEME = _starts[8:17]
TILE, BRAG, CAN_BRAG, DRAWS, MARKERS, SPY, BOUNCER, RING = _starts[17:]
PRESENT, LEAD, DUE, TIME, TO_MOVE, STARTER, PASSED, SUPPLY, HAND, GIFTS, BRAGS, DISCOUNTS = column_starts(PLAYER_TABLE)
HELD, POINTS, IN_PLAY = column_starts(SCANDAL_TABLE)

PLACES_CODE = np.array(
    [sum(has(places, place) / 2**place for place in range(7)) for places in range(PLACE_SETS)], np.float32
)
HALF_DISTANCE = (DISTANCE / 2).astype(np.float32)
# Looking a scaled count up is quicker than working it out.
HALVES, THIRDS, SIXTHS = (np.arange(16) * np.array([[0.5], [1 / 3], [1 / 6]])).astype(np.float32)


def _owner_codes() -> Array:
    """By the number of players, the observer, and the owner + 1."""
    codes = np.zeros((SEATS + 1, SEATS, SEATS + 1), np.float32)
    for players in range(1, SEATS + 1):
        for seat, owner in np.ndindex(players, players):
            codes[players, seat, owner + 1] = 1 if owner == seat else -(3 + (owner - seat) % players) / 8
    return codes


OWNER_CODES = _owner_codes()


@inlined
def flag(is_set: int) -> float:
    return HALVES[2 * is_set]


@inlined
def thirds(count: int) -> float:
    return THIRDS[count & 15]


@inlined
def sixths(count: int) -> float:
    return SIXTHS[count & 15]


@inlined
def observe_decision(state: Record, components: Record, out: Record) -> None:
    out.decision[state.phase] = 1
    out.brag_location = (state.brag_location + 1) * (1 / LOCATIONS)
    out.first_to_pass = state.passed == 0
    if state.phase == TARGET:
        out.scandals[state.scandal, IN_PLAY] = 1
        out.steps_left = (components.scandal_amount[state.scandal] - state.steps_taken) * 0.25
    elif state.phase == OFFER:
        out.offer[0] = components.offer_points[era_of(state.round_index), state.offers_taken] * 0.05
        out.offer[1] = components.offer_time[state.offers_taken] * 0.25


@inlined
def observe_calendar(state: Record, seat: int, out: Record) -> None:
    out.era[era_of(state.round_index)] = 1
    out.noble[noble_of(state.round_index)] = 1
    out.last_round = state.round_index == ROUNDS - 1
    for ahead in range(1, min(ROUNDS_SHOWN, ROUNDS - state.round_index)):
        out.coming_time[ahead - 1] = state.tokens[state.round_index + ahead] * (1 / 6)
    if state.round_index < ROUNDS - 1:
        out.spare_time = max(state.time[seat] + state.tokens[state.round_index + 1] - MOST_TIME, 0) * 0.25
    # Only which tokens and locations are left shows here, not their order.
    for round_ in range(state.round_index + ROUNDS_SHOWN, ROUNDS):
        out.unseen_time[state.tokens[round_] - LOWEST_TOKEN] = 1
        out.locations[state.destinations[round_], LATER] = 1 if round_ < FIRST_HOMECOMING else 0.5


@inlined
def observe_player(state: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    row[TIME] = sixths(state.time[seat])
    row[TO_MOVE] = flag(seat == state.player)
    row[STARTER] = flag(seat == state.starter)
    row[PASSED] = flag(state.rings[seat] != NOWHERE)
    for rank in range(RANKS):
        row[SUPPLY + rank] = thirds(state.supply[seat, rank])
    for noble in range(NOBLES):
        row[HAND + noble] = thirds(state.held[seat, noble])
    row[GIFTS] = thirds(state.gifts[seat])
    row[BRAGS] = thirds(state.brags[seat])
    row[DISCOUNTS] = sixths(state.discounts[seat])


@inlined
def observe_players(state: Record, seat: int, out: Record) -> None:
    for row in range(state.players):
        other = seat_after(state, seat, row)
        observe_player(state, other, out.players[row])
        out.players[row, LEAD] = min(max(state.scores[other] - state.scores[seat], -150), 150) * (1 / 30)
        for location in range(LOCATIONS):
            out.locations[location, PLACES + row] = PLACES_CODE[state.places[location, other]]
        if state.rings[other] != NOWHERE:
            out.locations[state.rings[other], RING] = OWNER_CODES[state.players, seat, other + 1]


@inlined
def observe_locations(state: Record, components: Record, seat: int, counts: Record, out: Record) -> None:
    codes, scheme = OWNER_CODES[state.players, seat], components.scheme_locations[state.schemes[seat]]
    for location in range(LOCATIONS):
        row, own = out.locations[location], state.places[location, seat]
        row[ROOM] = thirds(components.queue_size[state.players] - queue_length(state, location))
        row[SENIORS] = HALVES[size(rank_places(state, location, DONNA)) & 15]
        row[SENIORS + 1] = HALVES[size(rank_places(state, location, MAESTRO)) & 15]
        for rank in range(RANKS):
            row[FAMILY + rank] = HALVES[size(own & rank_places(state, location, rank)) & 15]
        row[PRIME] = flag(own & 1)
        row[SWAPPING] = min(behind_rivals(state, location, seat), 1) * 0.25
        row[SCHEME] = flag(has(scheme, location))
        row[TILE] = state.tiles[location] * 0.125
        points = brag_points(state, components, counts, location)
        row[BRAG] = min(points, 50) * 0.1
        row[CAN_BRAG] = flag(tile_takes(state, seat, location, points))
        row[DRAWS] = flag(earns_scandal(state, components, seat, location))
        for band in range(BANDS):
            row[MARKERS + band] = codes[state.markers[location, band] + 1]
        row[SPY] = codes[state.guards[SPIES + location] + 1]
        row[BOUNCER] = codes[state.guards[BOUNCERS + location] + 1]
    for street in range(STREETS):
        out.streets[street, 0] = codes[state.guards[street] + 1]
    for noble in range(NOBLES):
        out.locations[state.carriages[noble], CARRIAGES + noble] = 1


@inlined
def observe_pay(state: Record, components: Record, seat: int, stop: Record, row: Array) -> None:
    pay, room = pay_now(state, components, stop, seat), has(state.with_room, stop.location)
    row[PAY] = pay * 0.1
    for rank in range(RANKS):
        row[ARRIVING + rank] = room * (pay_after_arrival(state, components, stop, seat, rank) - pay) * 0.1
    if state.places[stop.location, seat] == 0:
        return
    for rank in range(RANKS):
        if has(state.present[seat, rank], stop.location):
            row[LEAVING + rank] = (pay - pay_after_leaving(state, components, stop, seat, rank)) * 0.1
            if rank != MAESTRO:
                row[PROMOTING + rank] = (pay_after_promotion(state, components, stop, seat, rank) - pay) * 0.1
    if behind_rivals(state, stop.location, seat):
        row[SWAPPING] += (pay_after_swap(state, components, stop, seat) - pay) * 0.1


@inlined
def observe_stop(state: Record, components: Record, seat: int, noble: int, out: Record) -> None:
    """Each noble has one of the three stops that are shown."""
    ahead = (noble - state.round_index) % NOBLES
    if state.round_index + ahead >= ROUNDS:
        return
    stop, location = scratch(forecast.STOP), state.destinations[state.round_index + ahead]
    stop.location, stop.noble, stop.era = location, noble, era_of(state.round_index + ahead)
    out.locations[location, STOP + ahead] = 1
    if noble != COSIMO:
        out.locations[location, NOBLE + noble - 1] = 1
    observe_pay(state, components, seat, stop, out.locations[location])
    for row in range(state.players):
        out.players[row, DUE] += pay_now(state, components, stop, seat_after(state, seat, row)) * (1 / 30)
    entered = components.entered[state.carriages[noble], location]
    later = int(ahead > 0)
    for other in range(LOCATIONS):
        out.locations[other, PASSES + later] += HALVES[has(entered, other) * (2 - later)]
        out.locations[other, STEPS_TO + ahead] = HALF_DISTANCE[location, other]


@inlined
def observe_own(state: Record, components: Record, seat: int, counts: Record, out: Record) -> None:
    out.score = min(state.scores[seat], 500) * 0.01
    for noble in range(NOBLES):
        out.gift_time[noble] = gift_time(state, seat, noble) * 0.25
    figures = scheme_figures(state, components, seat)
    out.scheme_pay[0] = components.scheme_pay[figures] * 0.1
    out.scheme_pay[1] = (components.scheme_pay[figures + 1] - components.scheme_pay[figures]) * 0.1
    for scandal in range(SCANDALS):
        if state.hands[seat, scandal]:
            out.scandals[scandal, HELD] = state.hands[seat, scandal]
            out.scandals[scandal, POINTS] = min(scandal_points(components, counts, scandal), 50) * 0.1


@inlined
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    counts = scratch(COUNTS)
    count_features(state, seat, counts)
    observe_calendar(state, seat, out)
    observe_players(state, seat, out)
    observe_locations(state, components, seat, counts, out)
    observe_own(state, components, seat, counts, out)
    if state.player != NOBODY:
        observe_decision(state, components, out)
        observe_stop(state, components, seat, COSIMO, out)
        observe_stop(state, components, seat, CONTESSINA, out)
        observe_stop(state, components, seat, GIOVANNI, out)
