"""What Florence's scripted player works out before it rates the actions. All worth is in points."""

import numpy as np

from florentine.envs.engine.jit import Record, jit, record_dtype
from florentine.envs.florence.board import COLUMN_OF, LOCATIONS, NOWHERE, ROW_OF, has
from florentine.envs.florence.scoring import COLUMN, ROW, era_of, hand_size, noble_of
from florentine.envs.florence.state import (
    BAND_FLOORS,
    FEATURES,
    LONG,
    MOST_TIME,
    RANKS,
    ROUNDS,
    ROUNDS_SHOWN,
    SCANDALS,
    SEATS,
    SHIELDS,
)
from florentine.envs.florence.turns import tile_takes

REAL = (np.float64, ())
BY_LOCATION = (np.float64, LOCATIONS)
IMPOSSIBLE = 1000.0
LONGEST_TRIP = 4

# All that is worked out before the actions are rated.
PLAN = record_dtype(
    seat=LONG,
    left=LONG,  # rounds after this one
    future=REAL,  # the same, from 1 down to 0
    crowd=REAL,  # players more than four
    spite=REAL,  # what a point lost by a rival is worth
    active=REAL,  # rivals who have not passed
    threat=REAL,  # their time, in full stocks
    hour=REAL,  # one time, if it is neither wasted nor short
    worth=(np.float64, MOST_TIME + 1),  # of having each amount of time
    cost=(np.float64, MOST_TIME + 1),  # of spending each amount, with discards if need be
    reserve=REAL,  # of each time that Giovanni would find missing
    spare=REAL,  # time and scandals beyond what he will ask
    turn=REAL,  # what it costs to put off passing by a turn
    keep=(np.float64, SCANDALS),  # of holding each scandal
    wanted=(np.float64, FEATURES),  # points that one more of a feature adds to the brags to come
    scheme_change=(np.float64, 3),  # of one figure fewer, as many, and one more in the scheme
    ahead=LOCATIONS,  # rounds until the stop there, if it is shown
    unvisited=LOCATIONS,  # 1 if the stop there is still to come
    lines=BY_LOCATION,  # what a figure there adds to the tiles that count rows and columns
    draws=BY_LOCATION,  # of drawing whenever a noble enters
    brag=BY_LOCATION,
    guard=(np.float64, SHIELDS),
    prime=BY_LOCATION,
    presence=BY_LOCATION,  # of having any figure there
    offers=(np.float64, SEATS + 1),  # Giovanni's, less their time
    now=BY_LOCATION,  # the queue as it stands
    arrive=(np.float64, (RANKS, LOCATIONS)),
    leave=(np.float64, (RANKS, LOCATIONS)),
    trips=(np.float64, LONGEST_TRIP + 1),  # that begin with one step: by length, before their cost
    best_trip=(np.float64, LONGEST_TRIP + 1),  # the same over all steps
    wish=REAL,  # the best rating of an action that needs discards
)


@jit
def survey_table(state: Record, weights: Record, plan: Record) -> None:
    plan.seat, plan.left = state.player, ROUNDS - 1 - state.round_index
    plan.future, plan.crowd = plan.left / (ROUNDS - 1), state.players - 4
    plan.spite = weights.spite + weights.spite_rivals / (state.players - 1)
    for rival in range(state.players):
        active = (rival != plan.seat) & (state.rings[rival] == NOWHERE)
        plan.active += active
        plan.threat += active * state.time[rival] * (1 / MOST_TIME)
    plan.ahead[:] = NOWHERE
    for round_ in range(state.round_index, ROUNDS):
        plan.unvisited[state.destinations[round_]] = 1
        if round_ < state.round_index + ROUNDS_SHOWN:
            plan.ahead[state.destinations[round_]] = round_ - state.round_index


@jit
def survey_route(state: Record, components: Record, weights: Record, plan: Record) -> None:
    """What a prime place and a right to draw are worth at each location."""
    card = weights.card + weights.card_future * plan.future + weights.card_crowd * plan.crowd
    card -= weights.card_hand * hand_size(state, plan.seat)
    unshown = max(plan.left + 1 - ROUNDS_SHOWN, 0)
    plan.prime[:] = weights.prime_later * unshown
    plan.draws[:] = weights.draw_later * unshown * card
    for ahead in range(min(ROUNDS_SHOWN, plan.left + 1)):
        round_ = state.round_index + ahead
        entered = components.entered[state.carriages[noble_of(round_)], state.destinations[round_]]
        prime = (weights.prime_now, weights.prime_next, weights.prime_after)[ahead]
        prime *= components.prime_pay[era_of(round_)] * (1 + weights.prime_crowd * plan.crowd * ahead)
        draw = weights.draw_last if round_ == ROUNDS - 1 else card
        draw *= (weights.draw_cosimo, 1.0, weights.draw_giovanni)[noble_of(round_)]
        for location in range(LOCATIONS):
            plan.prime[location] += has(entered, location) * prime
            plan.draws[location] += has(entered, location) * draw


@jit
def survey_tiles(state: Record, components: Record, plan: Record) -> int:
    """Add up what the tiles that are still open to the player count. Returns how many they are."""
    tiles = 0
    for location in range(LOCATIONS):
        if not tile_takes(state, plan.seat, location, BAND_FLOORS[-1]):
            continue
        tiles += 1
        row = components.weights[state.tiles[location]]
        for feature in range(COLUMN):
            plan.wanted[feature] += row[feature]
        for other in range(LOCATIONS if row[COLUMN] + row[ROW] else 0):
            plan.lines[other] += row[COLUMN] * (COLUMN_OF[other] == COLUMN_OF[location])
            plan.lines[other] += row[ROW] * (ROW_OF[other] == ROW_OF[location])
    return tiles
