"""Trying moves on the position that Princes' scripted player plans from."""

import numpy as np

from florentine.baselines.heuristics.princes_v0.forecast import MOST_CARDS, best_work_prospect, gift, odds
from florentine.baselines.heuristics.princes_v0.plan import MOST_BONUSES, PAR, UNSEEN, matched, price_in
from florentine.envs.engine.jit import Record, jit
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import bit, has, lowest, size
from florentine.envs.princes.cards import recruitable
from florentine.envs.princes.estate import BUILDERS_TO_TOUCH
from florentine.envs.princes.holdings import FLORINS_A_POINT
from florentine.envs.princes.scoring import JESTER_VALUE, base_value, bonus_value


@jit
def add_profession(position: Record, profession: int) -> None:
    if position.cards < MOST_CARDS:
        position.professions[position.cards] = profession
        position.cards += 1


@jit
def drop_profession(position: Record, profession: int) -> None:
    for card in range(position.cards):
        if position.professions[card] == profession:
            position.cards -= 1
            position.professions[card] = position.professions[position.cards]
            return


@jit
def add_bonus(position: Record, bonus: int, value: float) -> None:
    """Cards past the few that a position holds are counted in with the last."""
    if position.bonuses == MOST_BONUSES:
        position.bonus_values[MOST_BONUSES - 1] += value
        return
    position.bonus_cards[position.bonuses], position.bonus_values[position.bonuses] = bonus, value
    position.bonuses += 1


@jit
def lacking(components: Record, position: Record) -> int:
    """The set of things that the professions in hand need and the player does not own."""
    things = 0
    for card in range(position.cards):
        if position.professions[card] != UNSEEN:
            for need in range(3):
                things |= bit(components.needs[position.professions[card], need])
    return things & ~position.owned


@jit
def add_recruit(state: Record, components: Record, weights: Record, forecast: Record, position: Record) -> None:
    """A recruiting card stands for the best profession that is face up, or for a better one to come."""
    cards, lacks = recruitable(state, state.player), lacking(components, position)
    for card in range(position.cards):
        if position.professions[card] != UNSEEN:
            cards &= ~bit(position.professions[card])
    best, highest = UNSEEN, weights.recruit_from * (forecast.rounds > 0) - 1
    while cards:
        profession = lowest(cards)
        cards &= cards - 1
        fit = float(state.matched[state.player, profession])
        for need in range(3):
            thing = components.needs[profession, need]
            share = weights.recruit_shared if has(lacks, thing) else weights.recruit_open
            fit += share * components.work_points[thing] * has((lacks | forecast.for_sale) & ~position.owned, thing)
        if fit > highest:
            best, highest = profession, fit
    if best != UNSEEN or forecast.rounds > 0:
        add_profession(position, best)


@jit
def room_to_build(weights: Record, plots: int, builders: int) -> float:
    squares = weights.touching_squares if builders >= BUILDERS_TO_TOUCH else weights.apart_squares
    return size(plots) / (abs(squares) + 1e-6)


@jit
def take_stock(state: Record, components: Record, weights: Record, forecast: Record, position: Record) -> None:
    seat = state.player
    position.florins, position.base_value = state.florins[seat], base_value(state, seat)
    position.best_work, position.builders = state.best_work[seat], state.counts[seat, game.BUILDER]
    position.actions = 2 * int(forecast.turns) + state.actions_left
    position.room = room_to_build(weights, state.plots[seat], position.builders)
    total = 0
    for profession in range(game.PROFESSIONS):
        total += state.matched[seat, profession]
    position.unseen_match = weights.unseen_match + weights.unseen_share * total / game.PROFESSIONS
    for thing in range(game.THINGS):
        position.owned |= np.int64(state.counts[seat, thing] > 0) << thing
    cards = state.hands[seat] & ~game.PRESTIGE_CARDS
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        if card < game.FIRST_BONUS:
            add_profession(position, card)
        else:
            bonus = card - game.FIRST_BONUS
            add_bonus(position, bonus, float(bonus_value(state, components, seat, bonus)))
    for _ in range(state.counts[seat, game.RECRUITING]):
        add_recruit(state, components, weights, forecast, position)


@jit
def spend(position: Record, price: float) -> None:
    """Florins go first, then PP that this turn's works need not have taken, then PP at the poor rate."""
    cash = min(price, position.florins)
    earned = min(price - cash, position.earnings)
    position.florins -= cash
    position.earnings -= earned
    position.points -= PAR * earned + (price - cash - earned) / FLORINS_A_POINT


@jit
def gain(state: Record, components: Record, weights: Record, forecast: Record, position: Record, thing: int) -> None:
    position.points += forecast.side_gain[thing]
    position.owned |= bit(thing)
    for card in range(position.bonuses):
        if position.bonus_cards[card] != UNSEEN:
            position.bonus_values[card] += components.bonus_gain[position.bonus_cards[card], thing]
    if thing < game.BUILDINGS:
        position.room = max(position.room - 1, 0.0)
    elif thing == game.JESTER:
        position.base_value += JESTER_VALUE
    elif thing == game.BUILDER:
        position.builders += 1
        if position.builders == BUILDERS_TO_TOUCH:
            position.room = room_to_build(weights, state.free[state.player], position.builders)
    elif thing == game.RECRUITING:
        position.base_value += 1
        add_recruit(state, components, weights, forecast, position)


@jit
def bonus_total(position: Record, chosen: int) -> float:
    total = 0.0
    for card in range(position.bonuses):
        total += position.bonus_values[card] * has(chosen, card)
    return total


@jit
def finish_work(state: Record, weights: Record, forecast: Record, position: Record, value: float, chosen: int) -> None:
    """Score a work, with a set of the position's bonus cards added."""
    value += bonus_total(position, chosen)
    kept = 0
    for card in range(position.bonuses):
        if not has(chosen, card):
            position.bonus_cards[kept] = position.bonus_cards[card]
            position.bonus_values[kept] = position.bonus_values[card]
            kept += 1
    position.bonuses = kept
    position.points += 0.5 * value if forecast.rounds else value // 2
    position.earnings += value * FLORINS_A_POINT
    if value > position.best_work:
        position.points += best_work_prospect(state, weights, forecast, value)
        position.points -= best_work_prospect(state, weights, forecast, position.best_work)
        position.best_work = value


@jit
def try_work(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, profession: int
) -> bool:
    value = position.base_value + matched(components, position, profession)
    least = components.least_work[state.round_index]
    if value + bonus_total(position, bit(position.bonuses) - 1) < least:
        return False
    drop_profession(position, profession)
    hoard = abs(weights.hoard) if position.cards and position.actions else -1.0
    best, highest = 0, -np.inf
    for chosen in range(bit(position.bonuses)):
        added = bonus_total(position, chosen)
        if value + added >= least:
            merit = best_work_prospect(state, weights, forecast, value + added) - hoard * added
            if merit > highest:
                best, highest = chosen, merit
    if best and position.bonus_cards[position.bonuses - 1] == UNSEEN:  # the card drawn may fall short
        margin = value + bonus_total(position, bit(position.bonuses) - 1) - least
        position.points -= weights.bonus_risk * odds(-0.5 - margin, 2.0)
    finish_work(state, weights, forecast, position, value, best)
    position.points -= weights.gift * gift(state, forecast, profession)
    position.points += weights.work_crowded * max(2 * position.cards - position.actions, 0) * (forecast.rounds > 0)
    position.points += (weights.work_now + weights.work_early * forecast.rounds) * (forecast.rounds > 0)
    return True


@jit
def action_price(components: Record, position: Record, action: int) -> int:
    if action >= act.WORK:
        return 0
    return price_in(components, position, action - act.BUILD) if action >= act.BUILD else components.card_price


@jit
def try_action(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, action: int
) -> bool:
    """Play one of a turn's actions on the position; False for a work that falls short."""
    position.actions -= 1
    if action >= act.WORK:
        return try_work(state, components, weights, forecast, position, action - act.WORK)
    spend(position, float(action_price(components, position, action)))
    later = forecast.rounds > 0
    if action == act.BUY_PROFESSION:
        position.base_value += 1
        add_profession(position, UNSEEN)
        position.points += (weights.buy_profession + weights.profession_early * forecast.rounds) * later
        position.points += (weights.profession_few * (4 - state.players) - weights.full_hand * position.cards) * later
    elif action == act.BUY_BONUS:
        add_bonus(position, UNSEEN, forecast.new_bonus)
        position.points += (weights.buy_bonus + weights.bonus_early * forecast.rounds) * later
    else:
        thing = action - act.BUILD
        gain(state, components, weights, forecast, position, thing)
        if thing >= game.FIRST_FREEDOM:
            position.points += (weights.buy_freedom + weights.scarce_freedom / state.supply[thing]) * later
        else:
            position.points += (
                weights.build + weights.build_early * forecast.rounds * (position.builders == 0)
            ) * later
    return True
