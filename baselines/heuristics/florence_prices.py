"""What time, scandals, markers and guards are worth to Florence's scripted player, in points."""

import numpy as np

from florentine.envs.core.jit import NOBODY, Record, jit, record_dtype
from florentine.envs.florence.board import COLUMN_OF, LOCATIONS, NOWHERE, ROW_OF, STREET_ENDS, STREETS, has, inlined
from florentine.envs.florence.queues import CLAIM, rivals_ahead
from florentine.envs.florence.scandals import earns_scandal
from florentine.envs.florence.scoring import (
    BRAGS,
    COLUMN,
    GIFTS_GIVEN,
    PAIRS,
    PRIMES,
    ROW,
    SCANDALS_HELD,
    SENIORS,
    SPREAD,
    brag_points,
    era_of,
    hand_size,
    noble_of,
    scandal_points,
    scheme_figures,
)
from florentine.envs.florence.state import (
    BAND_FLOORS,
    BANDS,
    BANQUET,
    BOAST,
    BOUNCERS,
    DELAY,
    EVICTION,
    FAVOUR,
    FEATURES,
    FIRST_SHIELD,
    GIOVANNI,
    HAND_LIMIT,
    INVITATION,
    LOAN,
    LONG,
    MARKERS,
    MOST_TIME,
    NOBLES,
    OFFER,
    PROCESSION,
    RANKS,
    ROUNDS,
    ROUNDS_SHOWN,
    RUMOUR,
    SCANDALS,
    SEATS,
    SHIELDS,
    SHORTCUT,
    SPIES,
    SUMMONS,
    TILES,
    WHISPER,
)
from florentine.envs.florence.turns import BRAG_TIME, band_of, gift_time, tile_takes, top_bragger

REAL = (np.float64, ())
BY_LOCATION = (np.float64, LOCATIONS)
IMPOSSIBLE = 1000.0
STREET_LOCATIONS = np.array(STREET_ENDS)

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
    best_trip=(np.float64, 5),  # by its length, before its cost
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
        token = state.tokens[state.round_index + 1]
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
def price_turn(state: Record, weights: Record, plan: Record) -> None:
    """Each turn taken is one fewer that gains time after passing, and one more for the rivals who have."""
    passed = state.passed * (weights.turn_passed + weights.turn_gift / (state.players - 1))
    plan.turn = plan.hour * (passed + weights.turn_active * (plan.active > 0) + weights.turn_threat * plan.threat)
    plan.turn += weights.turn_room * (plan.active > 0) * time_gain(state, plan, 3)
    plan.turn += weights.turn_last * (plan.left == 0) * (plan.active > 0)
    plan.turn += weights.turn + weights.turn_first * (state.passed == 0) * time_gain(state, plan, 2)


@jit
def time_gain(state: Record, plan: Record, time: int) -> float:
    own = state.time[plan.seat]
    return plan.worth[min(own + time, MOST_TIME)] - plan.worth[own]


@jit
def price_spending(state: Record, weights: Record, plan: Record) -> None:
    own, cards = state.time[plan.seat], hand_size(state, plan.seat)
    cheapest = IMPOSSIBLE
    for scandal in range(SCANDALS):
        cheapest = min(cheapest, plan.keep[scandal] if state.hands[plan.seat, scandal] else IMPOSSIBLE)
    for time in range(MOST_TIME + 1):
        short = max(time - own, 0)
        discards = short * (cheapest + weights.discard + weights.discard_more * (short - 1) / HAND_LIMIT)
        discards += plan.reserve * min(max(time - plan.spare, 0.0), short)
        plan.cost[time] = plan.worth[own] - plan.worth[own - time + short] + discards
        plan.cost[time] += IMPOSSIBLE * (short > cards)


@inlined
def ripening(components: Record, weights: Record, tile: int) -> float:
    """The points that a tile can be expected to gain by waiting for the whole game."""
    row = components.weights[tile]
    return (
        row[GIFTS_GIVEN] * weights.ripen_gifts
        + row[BRAGS] * weights.ripen_brags
        + row[SENIORS] * weights.ripen_seniors
        + row[SCANDALS_HELD] * weights.ripen_scandals
        + row[PRIMES] * weights.ripen_primes
        + row[SPREAD] * weights.ripen_spread
        + row[PAIRS] * weights.ripen_pairs
        + (row[COLUMN] + row[ROW]) * weights.ripen_lines
    )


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


@jit
def price_brags(state: Record, components: Record, weights: Record, counts: Record, plan: Record) -> None:
    """What a brag gains over keeping the marker, before its time."""
    seat, markers = plan.seat, MARKERS - state.brags[plan.seat]
    plan.brag[:] = -IMPOSSIBLE
    if markers == 0:
        return
    open_tiles = survey_tiles(state, components, plan)
    marker = weights.marker + plan.future * (weights.marker_future + weights.marker_early * plan.future)
    marker += weights.marker_crowd * plan.crowd - weights.marker_glut * markers / (plan.left + 1)
    marker = (weights.marker_last if plan.left == 0 else marker) - weights.marker_spare * markers
    marker += weights.marker_choice * (min(open_tiles - markers, 4) - 3)
    for location in range(LOCATIONS):
        tile, absent = state.tiles[location], state.places[location, seat] == 0
        points = brag_points(state, components, counts, location)
        points += absent * max(components.weights[tile, COLUMN], components.weights[tile, ROW])
        if not tile_takes(state, seat, location, points):
            continue
        taken, top = 0, True
        for band in range(BANDS):
            taken += state.markers[location, band] != NOBODY
            top &= (state.markers[location, band] == NOBODY) | (band < band_of(points))
        gain = points - marker - plan.future * ripening(components, weights, tile)
        gain -= weights.brags_wait * components.weights[tile, BRAGS] * (markers - 1)
        gain += (weights.brag_taken + weights.brag_taken_crowd * plan.crowd) * taken * (plan.left > 0)
        if top and state.guards[SPIES + location] != seat:
            gain += plan.draws[location] * (weights.brag_draws + weights.brag_draws_band * band_of(points))
        plan.brag[location] = gain


@jit
def price_guards(state: Record, components: Record, weights: Record, plan: Record) -> None:
    gift = weights.gift + weights.gift_future * plan.future + weights.want_gifts * plan.wanted[GIFTS_GIVEN]
    scheme = components.scheme_locations[state.schemes[plan.seat]]
    for street in range(STREETS):
        a, b = STREET_LOCATIONS[street, 0], STREET_LOCATIONS[street, 1]
        worth = weights.street + weights.street_future * plan.future + weights.street_crowd * plan.crowd
        worth += weights.street_central * plan.future * ((a == LOCATIONS // 2) | (b == LOCATIONS // 2))
        worth += weights.street_unvisited * (plan.unvisited[a] + plan.unvisited[b])
        worth += weights.street_stop * (int(plan.ahead[a] >= 0) + int(plan.ahead[b] >= 0))
        plan.guard[street] = gift + worth + weights.street_scheme * (has(scheme, a) + has(scheme, b))
    for location in range(LOCATIONS):
        share = weights.spy_alone if components.spy_needs_family and not state.places[location, plan.seat] else 1.0
        share *= weights.spy_twice if earns_scandal(state, components, plan.seat, location) else 1.0
        plan.guard[SPIES + location] = gift + weights.spy + weights.spy_draws * share * plan.draws[location]
        worth = weights.bouncer + weights.bouncer_prime * plan.prime[location]
        worth += weights.bouncer_unvisited * plan.unvisited[location]
        plan.guard[BOUNCERS + location] = gift + worth + weights.bouncer_stop * (plan.ahead[location] > 0)


@jit
def price_presence(state: Record, components: Record, weights: Record, plan: Record) -> None:
    """A figure at a location lets its owner brag, give and draw there."""
    seat = plan.seat
    for location in range(LOCATIONS):
        worth = weights.reach_brag * max(plan.brag[location] - plan.cost[BRAG_TIME] + weights.brag_soon, 0.0)
        worth += weights.want_spread * plan.wanted[SPREAD] + weights.unvisited * plan.unvisited[location]
        if state.guards[SPIES + location] == seat:
            worth += weights.stay_draws * plan.draws[location] * components.spy_needs_family
        elif top_bragger(state, location) == seat:
            worth += weights.stay_draws * plan.draws[location]
        plan.presence[location] = worth
        plan.prime[location] += weights.want_primes * plan.wanted[PRIMES]
    for noble in range(NOBLES if state.gifts[seat] else 0):
        best = 0.0
        for shield in range(FIRST_SHIELD[noble], FIRST_SHIELD[noble + 1]):
            best = max(best, plan.guard[shield] * (state.guards[shield] == NOBODY))
        gain = best - plan.hour * gift_time(state, seat, noble)
        plan.presence[state.carriages[noble]] += weights.reach_gift * max(gain, 0.0)


@jit
def price_scheme(state: Record, components: Record, weights: Record, plan: Record) -> None:
    figures, pay = scheme_figures(state, components, plan.seat), components.scheme_pay
    share = weights.scheme_last if plan.left == 0 else weights.scheme + weights.scheme_late / plan.left
    # The pay rises ever faster, so a figure is also worth some of what it lets the next one earn.
    step = weights.scheme_steps * pay[len(pay) - 1] * (plan.left > 0)
    plan.scheme_change[0] = -share * (pay[figures] - pay[max(figures - 1, 0)] + step)
    plan.scheme_change[2] = share * (pay[figures + 1] - pay[figures] + step)
