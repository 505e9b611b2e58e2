"""What Princes' scripted player expects of the piles, its rivals and its cards, worked out once a decision."""

import math

import numpy as np

from florentine.envs.engine.jit import Record, jit, record_dtype
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import bit, has, lowest, size
from florentine.envs.princes.cards import CARDS_ON_OFFER, recruitable
from florentine.envs.princes.holdings import REWARD, left_of, points_for
from florentine.envs.princes.scoring import base_value, best_work_so_far, bonus_value

MOST_CARDS = 8  # professions that a plan holds
REAL = (np.float64, ())

FORECAST = record_dtype(
    rounds=REAL,  # auction phases to come
    turns=REAL,  # the player's turns, after any that it is taking
    spare=REAL,  # its actions that the professions in hand do not need
    coming=REAL,  # professions that it will yet come by
    new_bonus=REAL,  # the value of a bonus card bought now
    rival_level=REAL,  # the highest base value among the rivals
    best_work=REAL,  # of this round so far
    for_sale=game.LONG,  # set of buildings and freedoms
    rivals_to_work=game.LONG,
    rival_works=(np.float64, game.SEATS),  # what each of those is likely to reach
    recruit_match=game.SEATS,  # the best match that each rival could recruit already
    least=(np.float64, MOST_CARDS),  # what the strongest work will have to reach, the next, and so on
    side_gain=(np.float64, game.THINGS),  # PP that a thing brings besides its part in the works in hand
)


@jit
def odds(margin: float, doubt: float) -> float:
    """A cheap S-curve for the chance that an uncertain margin ends above zero."""
    return 0.5 + 0.5 * margin / math.sqrt(margin * margin + abs(doubt) + 1e-6)


@jit
def turns_left(state: Record, seat: int) -> int:
    """A seat's turns that have not begun."""
    later_rounds = game.ROUNDS - 1 - state.round_index
    if not state.action_phase:
        return later_rounds + 1
    order = (seat - state.start_player) % state.players
    return later_rounds + (order > (state.player - state.start_player) % state.players)


@jit
def could_be_drawn(state: Record, deck: int) -> int:
    """The cards of a deck that may be among the top ones, for all that the player to move knows."""
    cards = game.DECK_CARDS[deck] & ~(state.hands[state.player] | state.played)
    for depth in range(CARDS_ON_OFFER, state.pile_sizes[deck]):
        if state.put_by[deck, depth] == state.player:
            cards &= ~bit(state.piles[deck, depth])
    return cards


@jit
def best_of_offer(total: float, squares: float, cards: int, luck: float) -> float:
    """The best of a few draws lies `luck` standard deviations above the mean."""
    mean = total / max(cards, 1)
    return mean + luck * math.sqrt(max(squares / max(cards, 1) - mean * mean, 0.0))


@jit
def projected(state: Record, weights: Record, seat: int, feature: int) -> float:
    """A count, in units of about one purchase, with the works that are still in hand."""
    count = float(state.counts[seat, feature])
    if feature == game.WORKS:
        actions = 2 * turns_left(state, seat) + (seat == state.player) * state.actions_left
        return count + weights.hand_worked * min(state.counts[seat, game.IN_HAND], actions)
    return count * weights.square if feature == game.SQUARES else count


@jit
def ease(weights: Record, forecast: Record, feature: int) -> float:
    """The chance of getting one more of a feature for a prestige card's sake."""
    if feature == game.JESTER:
        return forecast.rounds / (forecast.rounds + abs(weights.hard_jester) + 1e-6)
    if game.FIRST_ITEM <= feature < game.FIRST_FREEDOM or feature == game.LANDSCAPES:
        return forecast.rounds / (forecast.rounds + abs(weights.hard_item) + 1e-6)
    hard = weights.hard_freedom if feature == game.FREEDOMS else weights.hard_action
    time = forecast.turns * abs(weights.time_turns) + 0.5 * forecast.spare * (forecast.turns > 0)
    return time / (time + abs(hard) + 1e-6)


@jit
def freedoms_in_reach(state: Record) -> int:
    freedoms = 0
    for freedom in range(game.FIRST_FREEDOM, game.THINGS):
        freedoms += state.supply[freedom] + state.counts[state.player, freedom] > 0
    return freedoms


@jit
def prestige_prospect(
    state: Record, components: Record, weights: Record, forecast: Record, prestige: int, thing: int
) -> float:
    """What a prestige card can be expected to pay, given one more of a thing (or of NOTHING)."""
    seat, feature = state.player, components.most[prestige]
    if feature == game.NOTHING:
        chance = 1.0
        for need in range(game.MOST_NEEDS):
            feature, least = components.conditions[prestige, need, 0], components.conditions[prestige, need, 1]
            missing = least - projected(state, weights, seat, feature)
            missing -= 0 if thing == game.NOTHING else components.grows[thing, feature]
            if feature == game.FREEDOMS and least > freedoms_in_reach(state):
                return 0.0
            for _ in range(int(missing + 0.5)):
                chance *= ease(weights, forecast, feature)
        return chance * components.prize[prestige, 0]
    own, best = projected(state, weights, seat, feature), 0.0
    if thing != game.NOTHING:
        own += components.grows[thing, feature] * (weights.square if feature == game.SQUARES else 1.0)
    for rival in range(state.players):
        if rival != seat:
            best = max(best, projected(state, weights, rival, feature))
    lead = (own - best if own > 0 else -max(best, 1.0)) + weights.push * ease(weights, forecast, feature)
    doubt = abs(weights.lead_doubt) * forecast.turns + abs(weights.last_lead_doubt)
    alone, shared = components.prize[prestige, 0], components.prize[prestige, 1]
    return shared * odds(lead + 0.5, doubt) + (alone - shared) * odds(lead - 0.5, doubt)


@jit
def new_prestige(state: Record, components: Record, weights: Record, forecast: Record) -> float:
    cards = could_be_drawn(state, game.PRESTIGE_DECK) >> game.FIRST_PRESTIGE
    total, squares, number = 0.0, 0.0, size(cards)
    while cards:
        pay = prestige_prospect(state, components, weights, forecast, lowest(cards), game.NOTHING)
        cards &= cards - 1
        total, squares = total + pay, squares + pay * pay
    return best_of_offer(total, squares, number, weights.prestige_luck)


@jit
def new_bonus(state: Record, components: Record, weights: Record) -> float:
    cards = could_be_drawn(state, game.BONUS_DECK) >> game.FIRST_BONUS
    total, squares, number = 0, 0, size(cards)
    while cards:
        value = bonus_value(state, components, state.player, lowest(cards))
        cards &= cards - 1
        total, squares = total + value, squares + value * value
    return best_of_offer(float(total), float(squares), number, weights.bonus_luck)


@jit
def foresee_side_gains(state: Record, components: Record, weights: Record, forecast: Record) -> None:
    seat = state.player
    crowding = forecast.turns * (state.counts[seat, game.BUILDER] < 2)
    for thing in range(game.THINGS):
        gain = float(points_for(state, components, seat, thing))
        if thing < game.BUILDINGS:
            gain += weights.later_building * forecast.coming
            gain -= max(weights.square_cost + weights.crowding * crowding, 1e-3) * components.grows[thing, game.SQUARES]
        elif thing < game.PIECES:
            gain += weights.later_landscape * forecast.coming * (state.counts[seat, thing] == 0)
        elif thing >= game.FIRST_FREEDOM:
            gain += weights.later_freedom * forecast.coming
        forecast.side_gain[thing] = gain
    cards = state.hands[seat] >> game.FIRST_PRESTIGE
    while cards:
        prestige = lowest(cards)
        cards &= cards - 1
        now = prestige_prospect(state, components, weights, forecast, prestige, game.NOTHING)
        things = components.prestige_wants[prestige]
        while things:
            thing = lowest(things)
            things &= things - 1
            then = prestige_prospect(state, components, weights, forecast, prestige, thing)
            forecast.side_gain[thing] += (weights.chase if forecast.turns else 1.0) * (then - now)


@jit
def likely_work(state: Record, weights: Record, seat: int) -> float:
    """A rival's work this turn, from what lies open."""
    counts = state.counts
    matched = 4 * min(counts[seat, game.ALL_BUILDINGS], 2) + 3 * min(counts[seat, game.LANDSCAPE_TYPES], 2)
    matched += 3 * min(counts[seat, game.FREEDOMS], 2)
    cards = size(state.hands[seat] & game.BONUS_CARDS)
    return base_value(state, seat) + weights.rival_match * matched + weights.rival_bonus * cards + weights.rival_work


@jit
def foresee_rivals(state: Record, components: Record, weights: Record, forecast: Record) -> None:
    forecast.best_work = best_work_so_far(state)
    rival, yet_to_move = left_of(state, state.player), True
    while rival != state.player:
        forecast.rival_level = max(forecast.rival_level, base_value(state, rival))
        yet_to_move &= rival != state.start_player
        if state.action_phase and yet_to_move and state.counts[rival, game.IN_HAND]:
            forecast.rival_works[forecast.rivals_to_work] = likely_work(state, weights, rival)
            forecast.rivals_to_work += 1
        cards = recruitable(state, rival) if state.actions_left and state.counts[rival, game.RECRUITING] else 0
        while cards:
            forecast.recruit_match[rival] = max(forecast.recruit_match[rival], state.matched[rival, lowest(cards)])
            cards &= cards - 1
        rival = left_of(state, rival)


@jit
def gift(state: Record, forecast: Record, profession: int) -> int:
    """How much better a match the rivals could recruit once this profession is face up."""
    total = 0
    for rival in range(state.players):
        if rival != state.player and state.counts[rival, game.RECRUITING] and turns_left(state, rival):
            total = max(total, state.matched[rival, profession] - forecast.recruit_match[rival])
    return total


@jit
def best_work_prospect(state: Record, weights: Record, forecast: Record, value: float) -> float:
    """The PP that a work of this value can expect as the round's best, and for denying them to a rival."""
    if value < forecast.best_work or value == 0:
        return 0.0
    chance = weights.best_work
    if value > forecast.best_work > state.best_work[state.player]:
        chance += weights.overtake
    works = min(weights.rival_works + weights.rival_works_later * state.round_index, 1.0)
    for rival in range(forecast.rivals_to_work):
        chance *= 1 - works * odds(forecast.rival_works[rival] - value, weights.rival_doubt)
    return REWARD * chance


@jit
def foresee(state: Record, components: Record, weights: Record, forecast: Record) -> None:
    seat = state.player
    forecast.turns = turns_left(state, seat)
    forecast.rounds = game.ROUNDS - 1 - state.round_index
    forecast.spare = max(2 * forecast.turns + state.actions_left - state.counts[seat, game.IN_HAND], 0.0)
    in_pile = state.pile_sizes[game.PROFESSION_DECK] / state.players
    forecast.coming = abs(weights.from_pile) * min(in_pile, max(forecast.turns - 1, 0.0))
    forecast.coming += abs(weights.from_rivals) * min(state.supply[game.RECRUITING], forecast.rounds)
    forecast.new_bonus = new_bonus(state, components, weights) * (state.pile_sizes[game.BONUS_DECK] > 0)
    forecast.for_sale = state.fitting[seat] & (bit(game.BUILDINGS) - 1) | bit(game.THINGS) - bit(game.FIRST_FREEDOM)
    for thing in range(game.THINGS):
        if state.supply[thing] == 0 and has(forecast.for_sale, thing):
            forecast.for_sale ^= bit(thing)
    for rank in range(MOST_CARDS):
        earlier = min(int(rank * abs(weights.spacing)), max(int(forecast.turns) - 1, 0))
        forecast.least[rank] = components.least_work[game.ROUNDS - 1 - earlier]
    foresee_side_gains(state, components, weights, forecast)
    foresee_rivals(state, components, weights, forecast)
