"""How Princes' scripted player takes its turn: it tries pairs of actions, and values where they lead."""

import numpy as np

from florentine.baselines.heuristics.princes_v0.forecast import MOST_CARDS
from florentine.baselines.heuristics.princes_v0.moves import (
    action_price,
    bonus_total,
    finish_work,
    lacking,
    try_action,
)
from florentine.baselines.heuristics.princes_v0.plan import PLAN, POSITION, UNSEEN, cash_wanted, outlook
from florentine.envs.engine.jit import Array, Record, copy_record, jit, record_dtype, scratch
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import bit, has
from florentine.envs.princes.holdings import FLORINS_A_POINT
from florentine.envs.princes.turn import FLORINS_A_VALUE, VALUE_A_POINT

POOR = -1000.0  # the rating of an action that was not worth trying
PAIRED = 3  # the best few purchases are tried together
MOST_OPTIONS = 2 + game.THINGS + MOST_CARDS

OPTIONS = record_dtype(
    purchases=game.LONG,  # they come first, best first; the works follow
    number=game.LONG,
    actions=(np.int64, MOST_OPTIONS),
    merits=(np.float64, MOST_OPTIONS),
)


@jit
def offer_option(options: Record, action: int) -> None:
    options.actions[options.number] = action
    options.number += 1


@jit
def list_options(state: Record, components: Record, forecast: Record, position: Record, options: Record) -> None:
    """Cards, the purchases that a profession lacks, the best other building and freedom, and the works."""
    if state.pile_sizes[game.PROFESSION_DECK] and not state.bought_profession:
        offer_option(options, act.BUY_PROFESSION)
    if state.pile_sizes[game.BONUS_DECK]:
        offer_option(options, act.BUY_BONUS)
    lacks, for_sale = lacking(components, position), forecast.for_sale & ~position.owned
    for first, stop in ((0, game.BUILDINGS), (game.FIRST_FREEDOM, game.THINGS)):
        other = game.NOTHING
        for thing in range(first, stop):
            if not has(for_sale, thing) or (first and state.took_freedom):
                continue
            if has(lacks, thing):
                offer_option(options, act.BUILD + thing)
            elif other == game.NOTHING or forecast.side_gain[thing] > forecast.side_gain[other]:
                other = thing
        if other != game.NOTHING:
            offer_option(options, act.BUILD + other)
    options.purchases = options.number
    for card in range(position.cards):
        if position.professions[card] != UNSEEN:
            offer_option(options, act.WORK + position.professions[card])


@jit
def merit_of(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, action: int, after: Record
) -> float:
    """The outlook after one action, which is played on a copy of the position in `after`."""
    funds = position.florins + position.earnings + FLORINS_A_POINT * state.scores[state.player]
    copy_record(after, position)
    if action_price(components, position, action) > funds:
        return POOR
    if not try_action(state, components, weights, forecast, after, action):
        return POOR
    return outlook(state, components, weights, forecast, after, scratch(PLAN))


@jit
def rank_options(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, options: Record
) -> None:
    after = scratch(POSITION)
    list_options(state, components, forecast, position, options)
    for option in range(options.number):
        action, place = options.actions[option], option
        merit = merit_of(state, components, weights, forecast, position, action, after)
        while 0 < place < options.purchases and options.merits[place - 1] < merit:
            options.actions[place], options.merits[place] = options.actions[place - 1], options.merits[place - 1]
            place -= 1
        options.actions[place], options.merits[place] = action, merit


@jit
def go_together(components: Record, position: Record, options: Record, first: int, second: int) -> bool:
    """Whether a pair of options is allowed and worth trying in this order."""
    one, other = options.actions[first], options.actions[second]
    if one >= act.WORK:
        if other >= act.WORK:
            return first < second
        return second < PAIRED and action_price(components, position, other) > position.florins
    if other >= act.WORK:
        needs = components.needs[other - act.WORK]
        helps = one == act.BUY_BONUS or one - act.BUILD == needs[0] or one - act.BUILD == needs[2]
        return helps or first < PAIRED - 1
    if first == second:
        return one == act.BUY_BONUS and first == 0
    return first < second < PAIRED and min(one, other) < act.FREEDOM + game.FIRST_FREEDOM


@jit
def rate_option(state: Record, ratings: Array, action: int, merit: float) -> None:
    """A work of a profession that lies in front of a rival begins with recruiting it."""
    if action >= act.WORK and not has(state.hands[state.player], action - act.WORK):
        action += act.RECRUIT - act.WORK
    ratings[action] = max(ratings[action], merit)


@jit
def rate_actions(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, ratings: Array
) -> None:
    options, after, last = scratch(OPTIONS), scratch(POSITION), scratch(POSITION)
    rank_options(state, components, weights, forecast, position, options)
    copy_record(after, position)
    after.actions -= state.actions_left
    ratings[act.END_TURN] = outlook(state, components, weights, forecast, after, scratch(PLAN))
    ratings[act.END_TURN] -= weights.idle * (forecast.rounds > 0)
    for first in range(options.number):
        action, merit = options.actions[first], options.merits[first]
        if state.actions_left > 1 and merit > POOR:
            copy_record(after, position)
            try_action(state, components, weights, forecast, after, action)
            merit = ratings[act.END_TURN] + 0.01 * (merit - ratings[act.END_TURN])
            for second in range(options.number):
                if go_together(components, position, options, first, second):
                    then = options.actions[second]
                    merit = max(merit, merit_of(state, components, weights, forecast, after, then, last))
        rate_option(state, ratings, action, merit)


@jit
def rate_bonus_cards(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, ratings: Array
) -> None:
    """Each card is rated by the best set that holds it."""
    after = scratch(POSITION)
    for chosen in range(bit(position.bonuses)):
        if state.work + bonus_total(position, chosen) < components.least_work[state.round_index]:
            continue
        copy_record(after, position)
        finish_work(state, weights, forecast, after, float(state.work), chosen)
        merit = outlook(state, components, weights, forecast, after, scratch(PLAN))
        merit += weights.spend_bonus * (bonus_total(position, chosen) if forecast.rounds else 0.0)
        if chosen == 0:
            ratings[act.FINISH] = merit
        for card in range(position.bonuses):
            if has(chosen, card):
                action = act.ADD + game.FIRST_BONUS + position.bonus_cards[card]
                ratings[action] = max(ratings[action], merit - 1e-4)


@jit
def florins_to_keep(state: Record, components: Record, weights: Record, forecast: Record, position: Record) -> float:
    """What the rest of the turn, the next auction and the next turn call for."""
    plan, price = scratch(PLAN), 0
    finish_work(state, weights, forecast, position, float(state.work), 0)
    if state.actions_left:
        options, best = scratch(OPTIONS), 0
        rank_options(state, components, weights, forecast, position, options)
        for option in range(options.number):
            best = option if options.merits[option] > options.merits[best] else best
        if options.merits[best] > max(POOR, position.points if forecast.rounds == 0 else POOR):
            if options.actions[best] >= act.WORK:
                return 0.0  # that work can pay
            price = action_price(components, position, options.actions[best])
            try_action(state, components, weights, forecast, position, options.actions[best])
    outlook(state, components, weights, forecast, position, plan)
    wanted = cash_wanted(state, weights, forecast, plan)
    return price + (max(wanted + weights.cash_margin, 0.0) if forecast.rounds else 0.0)


@jit
def rate_points(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, ratings: Array
) -> None:
    wanted = florins_to_keep(state, components, weights, forecast, position)
    for points in range(min(state.work // VALUE_A_POINT, act.MOST_POINTS) + 1):
        florins = state.florins[state.player] + FLORINS_A_VALUE * (state.work - VALUE_A_POINT * points)
        ratings[act.POINTS + points] = points - max(wanted - florins, 0.0) * 0.0101
