"""Medici's scripted player. It prices a lot for every player, and bids what it takes to win a cheap one."""

import math

import numpy as np

from florentine.envs.engine.jit import NOBODY, Array, Record, jit, record_dtype, scratch
from florentine.envs.medici.actions import BID, DRAW, PASS, STOP
from florentine.envs.medici.rules import left_of, pile_size, room
from florentine.envs.medici.state import CARDS, CHOOSING_LOT, COMMODITIES, DAYS, GOLD, TOP_LEVEL

KINDS = COMMODITIES + 1

# A lot, and what can be expected of the cards after it.
FORECAST = record_dtype(
    cards=(),
    value=(np.float64, ()),
    goods=KINDS,
    pile=(),
    free_holds=(),
    mean_value=(np.float64, ()),
    chance=(np.float64, KINDS),  # of each kind being the next card
    kind_value=(np.float64, KINDS),  # its mean value if it is
)


@jit
def foresee(state: Record, components: Record, lot: Record) -> None:
    lot.cards, lot.value, lot.pile = state.lot_size, state.lot_value, pile_size(state, components)
    for seat in range(state.players):
        lot.free_holds += room(state, components, seat)
    for card in range(CARDS):
        lot.chance[components.card_kind[card]] += state.unseen[card]
        lot.kind_value[components.card_kind[card]] += state.unseen[card] * components.card_value[card]
    unseen = max(CARDS - state.turned, 1)
    for kind in range(KINDS):
        lot.goods[kind] = state.lot_goods[kind]
        lot.mean_value += lot.kind_value[kind] / unseen
        lot.kind_value[kind] /= max(lot.chance[kind], 1)
        lot.chance[kind] /= unseen


@jit
def odds(margin: float, variance: float) -> float:
    """A cheap S-curve for the chance that an uncertain margin ends above zero."""
    return 0.5 + 0.5 * margin / math.sqrt(margin * margin + abs(variance) + 1e-6)


@jit
def fill_rate(lot: Record, weights: Record) -> float:
    """The share of the free holds that the rest of the pile will fill."""
    return min(1.0, abs(weights.shipped) * lot.pile / max(lot.free_holds - lot.cards, 1))


@jit
def cargo_prospect(state: Record, components: Record, weights: Record, lot: Record, seat: int, taken: int) -> float:
    """The cargo pay that a seat can expect, having `taken` the lot (1) or not (0)."""
    fill = fill_rate(lot, weights)
    to_come = fill * (room(state, components, seat) - taken * lot.cards)
    card = lot.mean_value + weights.later_card
    cargo = state.cargo[seat] + taken * lot.value + to_come * card
    ahead = 0.0
    for rival in range(state.players):
        if rival != seat:
            theirs = fill * room(state, components, rival)
            variance = weights.cargo_doubt * (to_come + theirs)
            ahead += odds(state.cargo[rival] + theirs * card - cargo, variance)
    place = min(int(ahead), state.players - 2)
    pay = components.cargo_pay[state.players]
    return pay[place, 0] + (ahead - place) * (pay[place + 1, 0] - pay[place, 0])


@jit
def place_prospect(state: Record, components: Record, seat: int, commodity: int, level: int, doubt: float) -> float:
    """The pay that a level can expect for first or second place in a commodity."""
    first, second = 1.0, 0.0
    for rival in range(state.players):
        if rival != seat:
            beaten = odds(level - state.levels[commodity, rival], doubt)
            first, second = first * beaten, second * beaten + first * (1 - beaten)
    pay = components.commodity_pay[state.players]
    return first * pay[0, 0] + second * pay[1, 0]


@jit
def bonus_prospect(components: Record, level: int, climb: float) -> float:
    """The bonus that a track can expect if it goes up one more level with the chance `climb`, each time."""
    climb = min(max(climb, 0.0), 0.95)
    bonus = float(components.bonus[TOP_LEVEL])
    for lower in range(TOP_LEVEL - 1, level - 1, -1):
        bonus = climb * bonus + (1 - climb) * components.bonus[lower]
    return bonus


@jit
def track_prospect(
    state: Record, components: Record, weights: Record, lot: Record, seat: int, commodity: int, taken: int
) -> float:
    """What a track can expect over the days that are left, having `taken` the lot (1) or not (0)."""
    level = min(state.levels[commodity, seat] + taken * lot.goods[commodity], TOP_LEVEL)
    to_come = lot.pile * lot.chance[commodity]
    reach = min(to_come, room(state, components, seat) - taken * lot.cards)
    today = weights.place * place_prospect(state, components, seat, commodity, level, weights.doubt * to_come)
    today += weights.bonus * bonus_prospect(components, level, weights.climb * reach / (1 + reach))
    days = DAYS - 1 - state.day
    if days == 0:
        return today
    later = weights.later_place * place_prospect(state, components, seat, commodity, level, weights.later_doubt)
    climb = weights.later_climb + weights.climb_a_day * days
    return today + days * (later + weights.later_bonus * bonus_prospect(components, level, climb))


@jit
def worth(state: Record, components: Record, weights: Record, lot: Record, seat: int) -> float:
    """The most that a seat should pay for the lot."""
    gain = cargo_prospect(state, components, weights, lot, seat, 1)
    gain = weights.cargo * (gain - cargo_prospect(state, components, weights, lot, seat, 0))
    for commodity in range(COMMODITIES):
        if lot.goods[commodity]:
            gain += track_prospect(state, components, weights, lot, seat, commodity, 1)
            gain -= track_prospect(state, components, weights, lot, seat, commodity, 0)
    # Holds that are filled now cannot take the bargains to come.
    free, glut = room(state, components, seat), min(lot.pile / max(lot.free_holds - lot.cards, 1), 2.0)
    hold = weights.hold + weights.hold_glut * glut + weights.hold_day * state.day + weights.hold_rivals / state.players
    hold += weights.hold_scarce / free + weights.hold_pile * lot.pile / components.cards[state.players]
    gain += weights.face_value * (lot.value - lot.cards * lot.mean_value) - lot.cards * hold
    gain += weights.fills_ship * (free == lot.cards) + weights.leaves_one * (free == lot.cards + 1)
    return gain * (1 + weights.duel / (state.players - 1))


@jit
def rival_offer(state: Record, components: Record, weights: Record, lot: Record, first: int) -> float:
    """The highest bid to expect of the mover's rivals from seat `first` round to the selector; 0 for none."""
    highest, seat = 0.0, first
    while True:
        if seat != state.player and room(state, components, seat) >= lot.cards:
            offer = weights.rival_share * worth(state, components, weights, lot, seat) + weights.rival_extra
            highest = max(highest, min(offer, state.scores[seat]))
        if seat == state.selector:
            return highest
        seat = left_of(state, seat)


@jit
def selector_profit(state: Record, components: Record, weights: Record, lot: Record) -> float:
    """What the selector, who bids last, can expect from offering this lot."""
    offer = rival_offer(state, components, weights, lot, left_of(state, state.player))
    profit = -weights.rival_profit * offer
    if room(state, components, state.player) >= lot.cards and state.scores[state.player] > offer:
        margin = worth(state, components, weights, lot, state.player) - weights.expected_price * offer - 1
        profit += 0.5 * (margin + math.sqrt(margin * margin + abs(weights.profit_doubt)))
    return profit


@jit
def rate_drawing(state: Record, components: Record, weights: Record, lot: Record, ratings: Array) -> None:
    ratings[STOP] = selector_profit(state, components, weights, lot)
    ratings[DRAW] = weights.draw_second if lot.cards == 1 else weights.draw_third
    ratings[DRAW] += weights.draw_past_room * (room(state, components, state.player) <= lot.cards)
    value = lot.value
    lot.cards += 1
    lot.pile -= 1
    for kind in range(GOLD + 1):
        if lot.chance[kind] > 0:
            lot.goods[kind] += 1
            lot.value = value + lot.kind_value[kind]
            ratings[DRAW] += lot.chance[kind] * selector_profit(state, components, weights, lot)
            lot.goods[kind] -= 1


@jit
def rate_bidding(state: Record, components: Record, weights: Record, lot: Record, ratings: Array) -> None:
    seat = state.player
    limit = worth(state, components, weights, lot, seat)
    if state.high_bidder != NOBODY:
        bargain = worth(state, components, weights, lot, state.high_bidder) - state.high_bid
        limit += (weights.spite + weights.spite_rivals / (state.players - 1)) * bargain + weights.outbid
    # Early florins are also needed for the lots to come.
    spare = state.scores[seat] - weights.reserve * (room(state, components, seat) - lot.cards)
    limit = min(limit, max(spare, 1.0))
    aim = 0.0
    if seat != state.selector:
        offer = rival_offer(state, components, weights, lot, left_of(state, seat))
        if offer > state.high_bid:
            aim = min(weights.shade * limit, weights.own_share * limit + weights.deter * offer + weights.aim_extra)
    aim = min(max(aim, state.high_bid + 1), state.scores[seat])
    # Passing is the runner-up of a marginal bid, and the least bid that of a pass.
    ratings[PASS] = -0.5 - 0.25 * (limit - state.high_bid - 1) if limit >= state.high_bid + 1 else 1.0
    for bid in range(state.high_bid + 1, state.scores[seat] + 1):
        ratings[BID + bid] = -abs(bid - aim)


@jit
def rate(state: Record, components: Record, legal: Array, weights: Record, ratings: Array) -> None:
    lot = scratch(FORECAST)
    foresee(state, components, lot)
    if state.phase == CHOOSING_LOT:
        rate_drawing(state, components, weights, lot, ratings)
    else:
        rate_bidding(state, components, weights, lot, ratings)
