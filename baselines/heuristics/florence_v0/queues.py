"""What the places in each queue are worth to Florence's scripted player."""

from florentine.envs.engine.jit import Record, inlined, jit
from florentine.envs.florence.board import DISTANCE, LOCATIONS, NOWHERE, has
from florentine.envs.florence.queues import (
    FIGURES,
    FOREMOST,
    arrival_place,
    back_of,
    closed_up,
    joined,
    rank_places,
    rearmost,
)
from florentine.envs.florence.scoring import PAIRS, era_of, noble_of
from florentine.envs.florence.state import (
    CONTESSINA,
    COSIMO,
    DEBUTANTE,
    DONNA,
    GIOVANNI,
    MAESTRO,
    MOST_TIME,
    NOBLES,
    OFFERS,
    PLACE_SETS,
    RANKS,
    ROUNDS_SHOWN,
)
from florentine.envs.florence.turns import PROMOTE_TIME

NO_RANK = -1


@jit
def count_after(state: Record, location: int, rank: int, came: int, went: int) -> int:
    """The figures of a rank or higher, after one of the rank `came` has joined and one of `went` has left."""
    return back_of(state, location, rank) + (came >= rank) - (went >= rank)


@jit
def offer_worth(
    state: Record, weights: Record, plan: Record, location: int, figures: int, foremost: int, room: int
) -> float:
    """The offer to expect of Giovanni, given that rivals may yet bring more figures."""
    ahead, before = plan.ahead[location], 0.0
    shut = weights.shut_out * max(2 - room, 0) / 2
    for rival in range(state.players):
        theirs = state.places[location, rival]
        if ahead > 0:
            growth, slope = weights.growth_later * ahead, weights.slope_later
        elif state.rings[rival] == NOWHERE:
            growth, slope = weights.growth * state.time[rival] * (1 / MOST_TIME), weights.slope
        else:
            growth, slope = 0.0, weights.slope_passed
        growth, slope = growth * (1 - shut), slope + shut * (weights.slope_passed - slope)
        tie = weights.tie if (theirs != 0) & (FOREMOST[theirs] < foremost) else -weights.tie
        chance = 0.5 + slope * (FIGURES[theirs] - figures + tie + growth)
        before += (rival != plan.seat) * min(max(chance, 0.0), 1.0)
    place = int(before)
    return plan.offers[place] + (before - place) * (plan.offers[place + 1] - plan.offers[place])


@jit
def stop_worth(
    state: Record, components: Record, weights: Record, plan: Record, location: int, own: int, came: int, went: int
) -> float:
    """What the noble can be expected to pay here, less a share of what the rivals get."""
    ahead = plan.ahead[location]
    era, noble = era_of(state.round_index + ahead), noble_of(state.round_index + ahead)
    room = components.queue_size[state.players] - count_after(state, location, DEBUTANTE, came, went)
    if noble == GIOVANNI:
        if own == 0:
            return 0.0
        share = (weights.giovanni_now, weights.giovanni_next, weights.giovanni_after)[ahead]
        foremost = FOREMOST[own]
        if came == NO_RANK and went != NO_RANK:  # the rivals' places have not closed up, so nor must this one
            foremost += foremost >= rearmost(state, location, plan.seat, went)
        return share * (1 + plan.spite) * offer_worth(state, weights, plan, location, FIGURES[own], foremost, room)
    maestros = (1 << count_after(state, location, MAESTRO, came, went)) - 1
    seniors = (1 << count_after(state, location, DONNA, came, went)) - 1
    if noble == COSIMO:
        share = (weights.cosimo_now, weights.cosimo_next, weights.cosimo_after)[ahead]
        paid = (1 << count_after(state, location, DEBUTANTE, came, went)) - 1
    else:
        share, paid = (weights.contessina_now, weights.contessina_next, weights.contessina_after)[ahead], seniors
    pay = components.queue_pay[era, noble]
    # Higher ranks may yet push a figure back.
    threat = plan.threat if ahead == 0 else weights.threat_later * (state.players - 1)
    threat *= 1 - weights.slip_full * (room == 0)
    donnas, debutantes = own & seniors & ~maestros, own & paid & ~seniors
    slip = weights.slip_donna * (pay[donnas] - pay[(donnas << 1) % PLACE_SETS])
    slip += weights.slip_debutante * (pay[debutantes] - pay[(debutantes << 1) % PLACE_SETS])
    mine = pay[own & paid] + weights.maestro_holds * threat * pay[own & maestros]
    return share * (mine - threat * slip - plan.spite * pay[paid & ~own])


@inlined
def queue_worth(
    state: Record, components: Record, weights: Record, plan: Record, location: int, own: int, came: int, went: int
) -> float:
    """The worth of holding the places `own`, after a figure of one rank `came` and one of another `went`."""
    figures, length = FIGURES[own], count_after(state, location, DEBUTANTE, came, went)
    head = int(count_after(state, location, DONNA, came, went) > 0) + count_after(state, location, MAESTRO, came, went)
    prime = 1 + weights.prime_rank * min(head, MAESTRO) if own & 1 else -weights.prime_spite * plan.spite * (length > 0)
    worth = prime * plan.prime[location] + (figures > 0) * plan.presence[location]
    worth += weights.want_lines * plan.lines[location] * figures
    worth += weights.want_pairs * plan.wanted[PAIRS] * (figures > 1)
    if plan.ahead[location] == NOWHERE:
        return worth
    doubt = 1 + weights.later_crowd * plan.crowd * (plan.ahead[location] > 0)
    return worth + doubt * stop_worth(state, components, weights, plan, location, own, came, went)


@jit
def reordering_gain(state: Record, components: Record, weights: Record, plan: Record, location: int, own: int) -> float:
    return queue_worth(state, components, weights, plan, location, own, NO_RANK, NO_RANK) - plan.now[location]


@jit
def promotion_gain(state: Record, components: Record, weights: Record, plan: Record, location: int, rank: int) -> float:
    others = closed_up(state.places[location, plan.seat], rearmost(state, location, plan.seat, rank))
    place = back_of(state, location, rank + 1)
    own = joined(others, place) | (1 << place)
    return queue_worth(state, components, weights, plan, location, own, rank + 1, rank) - plan.now[location]


@jit
def price_nearness(state: Record, components: Record, weights: Record, plan: Record) -> None:
    """A figure is worth more near the coming stops, and a debutante at Contessina's if she can be promoted."""
    for ahead in range(min(ROUNDS_SHOWN, plan.left + 1)):
        round_ = state.round_index + ahead
        stop, noble = state.destinations[round_], noble_of(round_)
        pull = (0.0, weights.near_next, weights.near_after)[ahead]
        for rank in range(RANKS):
            unpaid = (noble == CONTESSINA) & (rank == DEBUTANTE)
            liking = pull * (weights.near_unpaid if unpaid else 1 + weights.near_rank * rank)
            for location in range(LOCATIONS):
                plan.arrive[rank, location] -= liking * DISTANCE[stop, location]
                plan.leave[rank, location] -= liking * DISTANCE[stop, location]
        if noble == CONTESSINA and state.supply[plan.seat, DONNA]:
            pay = components.queue_pay[era_of(round_), noble, 1 << back_of(state, stop, DONNA)]
            in_time = state.time[plan.seat] >= PROMOTE_TIME
            prospect = pay * (weights.prospect_later if ahead else weights.prospect * in_time)
            debutantes = FIGURES[state.places[stop, plan.seat] & rank_places(state, stop, DEBUTANTE)]
            plan.arrive[DEBUTANTE, stop] += prospect * (debutantes == 0)
            plan.leave[DEBUTANTE, stop] += prospect * (debutantes == 1)


@jit
def price_queues(state: Record, components: Record, weights: Record, plan: Record) -> None:
    """What a figure of each rank gains by arriving at each location, and loses by leaving it."""
    seat = plan.seat
    era = era_of(state.round_index + (GIOVANNI - state.round_index) % NOBLES)
    for offer in range(OFFERS):
        time = weights.offer_time * plan.hour * components.offer_time[offer]
        plan.offers[offer] = max(components.offer_points[era, offer] - time, 0.0)
    for location in range(LOCATIONS):
        own = state.places[location, seat] + 0
        now = plan.now[location] = queue_worth(state, components, weights, plan, location, own, NO_RANK, NO_RANK)
        for rank in range(RANKS):
            if has(state.with_room, location) and (rank == DEBUTANTE or state.present[seat, rank]):
                place = arrival_place(state, location, seat, rank)
                after = joined(own, place) | (1 << place)
                worth = queue_worth(state, components, weights, plan, location, after, rank, NO_RANK)
                plan.arrive[rank, location] = worth - now
            if has(state.present[seat, rank], location):
                after = closed_up(own, rearmost(state, location, seat, rank))
                worth = queue_worth(state, components, weights, plan, location, after, NO_RANK, rank)
                plan.leave[rank, location] = now - worth
    price_nearness(state, components, weights, plan)
