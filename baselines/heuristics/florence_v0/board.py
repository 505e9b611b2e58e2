"""What brags, guards and its scheme are worth to Florence's scripted player."""

import numpy as np

from florentine.baselines.heuristics.florence_v0.plan import IMPOSSIBLE, survey_tiles
from florentine.envs.engine.jit import NOBODY, Record, inlined, jit
from florentine.envs.florence.board import LOCATIONS, STREET_ENDS, STREETS, has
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
    scheme_figures,
)
from florentine.envs.florence.state import BANDS, BOUNCERS, FIRST_SHIELD, MARKERS, NOBLES, SPIES
from florentine.envs.florence.turns import BRAG_TIME, band_of, gift_time, tile_takes, top_bragger

STREET_LOCATIONS = np.array(STREET_ENDS)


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
