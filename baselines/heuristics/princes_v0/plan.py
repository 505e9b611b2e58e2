"""How Princes' scripted player values a position: by the PP of a plan for the rest of the game.

The plan works the professions in hand, spends the other actions on the buildings and freedoms that add
most to them, fills up with bonus cards, and gives up the works that would still fall short.
"""

import math

import numpy as np

from florentine.baselines.heuristics.princes_v0.forecast import MOST_CARDS, REAL
from florentine.envs.engine.jit import Record, jit, record_dtype, scratch
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import bit, has, lowest
from florentine.envs.princes.holdings import REWARD

MOST_BONUSES = 4
UNSEEN = -1  # in place of a card that is yet to be drawn
PAR = 0.005  # PP a florin, when a work is split

# The player's own side of the table, in a form that is cheap to copy and to try moves on.
POSITION = record_dtype(
    points=REAL,  # gained since the decision
    florins=REAL,
    earnings=REAL,  # florins that this turn's works could pay in place of PP
    base_value=REAL,
    unseen_match=REAL,  # what an unseen profession is expected to match
    room=REAL,  # for further buildings
    best_work=REAL,
    actions=game.LONG,  # for the rest of the game
    builders=game.LONG,
    owned=game.LONG,  # set of things
    cards=game.LONG,
    bonuses=game.LONG,
    bonus_values=(np.float64, MOST_BONUSES),
    bonus_cards=MOST_BONUSES,
    professions=MOST_CARDS,
)
PLAN = record_dtype(
    cost=REAL,  # florins
    doubt=REAL,  # works expected to fall short
    order=MOST_CARDS,  # professions, strongest first
    values=(np.float64, MOST_CARDS),  # theirs, before the plan's purchases
)
SHOPPING = record_dtype(gain=(np.float64, game.THINGS), value=(np.float64, MOST_CARDS))


@jit
def matched(components: Record, position: Record, profession: int) -> float:
    if profession == UNSEEN:
        return position.unseen_match
    value = 0
    for need in range(3):
        thing = components.needs[profession, need]
        value += has(position.owned, thing) * components.work_points[thing]
    return float(value)


@jit
def price_in(components: Record, position: Record, thing: int) -> int:
    return components.building_price[position.builders] if thing < game.BUILDINGS else components.freedom_price


@jit
def ramp(margin: float, width: float) -> float:
    return max(0.0, min(1.0 + margin / width, 1.0))


@jit
def rank_works(components: Record, weights: Record, forecast: Record, position: Record, plan: Record) -> None:
    growth = weights.growth * forecast.rounds + weights.card_growth * forecast.coming
    landscape = 3 * forecast.rounds / (forecast.rounds + abs(weights.hard_landscape) + 1e-6)
    for card in range(position.cards):
        profession = position.professions[card]
        value = position.base_value + growth + matched(components, position, profession)
        if profession == UNSEEN:
            value += weights.unseen_growth * min(forecast.turns, 3.0)
        elif not has(position.owned, components.needs[profession, 1]):
            value += landscape
        rank = card
        while rank and plan.values[rank - 1] < value:
            plan.values[rank], plan.order[rank] = plan.values[rank - 1], plan.order[rank - 1]
            rank -= 1
        plan.values[rank], plan.order[rank] = value, profession


@jit
def list_wants(
    components: Record, weights: Record, forecast: Record, position: Record, plan: Record, works: int, shopping: Record
) -> int:
    """The buildings and freedoms that the works lack, with what each would add to them."""
    wanted, available = 0, forecast.for_sale & ~position.owned
    for rank in range(works):
        shopping.value[rank] = plan.values[rank]
        if plan.order[rank] == UNSEEN:
            continue
        short = max(forecast.least[rank] - plan.values[rank], 0.0)
        for need in range(0, 3, 2):
            thing = components.needs[plan.order[rank], need]
            if has(available, thing):
                points = components.work_points[thing]
                shopping.gain[thing] += 0.5 * points + weights.relief * min(short, points)
                wanted |= bit(thing)
    return wanted


@jit
def best_buy(
    components: Record, forecast: Record, position: Record, shopping: Record, wanted: int, rate: float
) -> tuple[int, float]:
    best, highest = game.NOTHING, -np.inf
    while wanted:
        thing = lowest(wanted)
        wanted &= wanted - 1
        gain = shopping.gain[thing] + forecast.side_gain[thing] - rate * price_in(components, position, thing)
        if gain > highest:
            best, highest = thing, gain
    return best, highest


@jit
def works_pay(weights: Record, forecast: Record, plan: Record, works: int, shopping: Record, bonus: float) -> float:
    """The PP of the works, with `bonus` points of bonus cards to lift those that fall short."""
    width, extra, lead_pay = 0.5 + abs(weights.last_width), 0.0, weights.last_lead
    if forecast.rounds:
        width = 0.5 + abs(weights.width) + abs(weights.width_a_round) * forecast.rounds
        extra, lead_pay = weights.planned_work + weights.planned_early * forecast.rounds, weights.lead
    total, spare, surest = 0.0, bonus * weights.bonus_fit, 0.0
    plan.doubt = 0.0
    for rank in range(works):
        value = shopping.value[rank]
        short = max(forecast.least[rank] + weights.safety * forecast.rounds - value, 0.0)
        chance = ramp(spare - short, width)
        spare = max(spare - short, 0.0)
        lead = value - forecast.rival_level - weights.lead_from
        total += chance * (0.5 * value + extra + lead_pay * ramp(lead - 8, 8.0)) - weights.shortfall * short
        plan.doubt += 1 - chance
        surest = max(surest, chance)
    return total + surest * bonus * weights.bonus_held


@jit
def cash_wanted(state: Record, weights: Record, forecast: Record, plan: Record) -> float:
    """The florins to have for the next auction and turn."""
    purchases = min(plan.cost, abs(weights.purchases_cap))
    if not state.action_phase:
        return weights.turn_cash * purchases
    if forecast.rounds == 0:
        return 0.0
    if forecast.rounds == 1:
        return weights.last_cash + weights.last_cash_share * purchases
    return weights.cash + weights.cash_a_round * forecast.rounds + weights.cash_share * purchases


@jit
def money_pay(state: Record, weights: Record, forecast: Record, position: Record, plan: Record) -> float:
    """What the plan's florins cost in PP. Those that nothing will be bought with are worth nothing."""
    short = plan.cost + weights.auction_spend * forecast.rounds - position.florins
    doubt = weights.spend_doubt * forecast.rounds
    total = (
        -PAR * (weights.money if forecast.rounds else 1.0) * 0.5 * (short + math.sqrt(short * short + doubt * doubt))
    )
    pinch = cash_wanted(state, weights, forecast, plan) - position.florins - position.earnings
    return total - PAR * weights.pinch * max(pinch, 0.0)


@jit
def plan_pay(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, plan: Record, works: int
) -> float:
    """The PP of the plan that makes the strongest `works` works."""
    shopping = scratch(SHOPPING)
    wanted = list_wants(components, weights, forecast, position, plan, works, shopping)
    spare = max(position.actions - works - weights.coming_actions * forecast.coming, 0.0)
    rate = PAR * (1.0 if position.florins < 700 + weights.auction_spend * forecast.rounds else weights.rich_rate)
    new_bonus = forecast.new_bonus * weights.later_bonus + weights.bonus_growth * forecast.rounds
    filler = weights.filler * new_bonus * (works > 0) - rate * components.card_price
    total, room, bonus = 0.0, position.room, 0.0
    plan.cost = 0.0
    for card in range(position.bonuses):
        bonus += position.bonus_values[card] + weights.bonus_growth * forecast.rounds
    while wanted and spare > 0:
        thing, gain = best_buy(components, forecast, position, shopping, wanted, rate)
        if gain <= filler:
            break
        wanted ^= bit(thing)
        share = min(spare, 1.0, room if thing < game.BUILDINGS else 1.0)
        spare -= share
        room -= share * (thing < game.BUILDINGS)
        total += share * (forecast.side_gain[thing] - weights.delay * min(forecast.rounds, 1.0))
        plan.cost += share * price_in(components, position, thing)
        for rank in range(works):
            card = plan.order[rank]
            if card != UNSEEN and thing == components.needs[card, 0 if thing < game.BUILDINGS else 2]:
                shopping.value[rank] += share * components.work_points[thing]
    price = components.building_price[position.builders]
    if REWARD - rate * price > max(filler, 0.0):
        built = min(spare, room)
        total += built * (weights.spare_building if forecast.rounds else REWARD)
        spare -= built
        plan.cost += built * price
    if works and filler > 0:
        bought = spare / (1 + abs(weights.bonus_fade) * max(spare - 1, 0.0))
        bonus += bought * new_bonus
        plan.cost += bought * components.card_price
    total += weights.spare_action * spare * forecast.rounds
    total += works_pay(weights, forecast, plan, works, shopping, bonus)
    return total + money_pay(state, weights, forecast, position, plan)


@jit
def outlook(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, plan: Record
) -> float:
    """The PP that a position has gained and can expect, up to a constant."""
    if position.actions == 0:
        return position.points + 1e-6 * position.florins
    rank_works(components, weights, forecast, position, plan)
    works, best, cost = min(position.cards, position.actions), -np.inf, 0.0
    while True:
        pay = plan_pay(state, components, weights, forecast, position, plan, works)
        if pay <= best:
            break
        best, cost = pay, plan.cost
        if plan.doubt < 0.25:
            break
        works -= 1
    plan.cost = cost
    best += weights.later_works * forecast.coming * position.base_value
    return position.points + best
