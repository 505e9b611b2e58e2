"""The scripted player of The Princes of Florence. It rates a move by the plan that it leaves."""

import numpy as np

from florentine.baselines.heuristics.princes_v0.forecast import FORECAST, foresee, new_prestige, odds, prestige_prospect
from florentine.baselines.heuristics.princes_v0.moves import (
    add_profession,
    drop_profession,
    gain,
    lacking,
    spend,
    take_stock,
)
from florentine.baselines.heuristics.princes_v0.plan import PAR, PLAN, POSITION, UNSEEN, outlook
from florentine.baselines.heuristics.princes_v0.turn import (
    POOR,
    merit_of,
    rate_actions,
    rate_bonus_cards,
    rate_points,
)
from florentine.envs.engine.jit import Array, Record, copy_record, jit, scratch
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY, can_take, on_offer
from florentine.envs.princes.bits import bit, has, lowest, size
from florentine.envs.princes.estate import border, fits, plots_after, raggedness, room_for, spots
from florentine.envs.princes.holdings import points_for
from florentine.envs.princes.scoring import base_value, bonus_value


@jit
def liking(state: Record, weights: Record, forecast: Record, item: int) -> float:
    """PP for what the plan overlooks of an item, such as keeping it from the rivals."""
    few = 4 - state.players
    if forecast.rounds == 0:
        return weights.last_jester if item == game.JESTER else weights.last_item
    if item < game.PIECES:
        return weights.landscape + weights.landscape_early * forecast.rounds
    if item == game.JESTER:
        return weights.jester + (weights.jester_early + weights.jester_few * few) * forecast.rounds
    if item == game.BUILDER:
        return weights.builder + (weights.builder_early + weights.builder_few * few) * forecast.rounds
    if item == game.PRESTIGE:
        return weights.prestige + weights.prestige_early * forecast.rounds
    return weights.recruiting + (weights.recruiting_early + weights.recruiting_few * few) * forecast.rounds


@jit
def with_item(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, item: int, price: float
) -> float:
    """The outlook after winning an item at a price."""
    after = scratch(POSITION)
    copy_record(after, position)
    spend(after, price)
    gain(state, components, weights, forecast, after, item)
    if item == game.PRESTIGE:
        after.points += weights.prestige_share * new_prestige(state, components, weights, forecast)
    return outlook(state, components, weights, forecast, after, scratch(PLAN)) + liking(state, weights, forecast, item)


@jit
def likely_price(weights: Record, forecast: Record, item: int, rivals: int) -> float:
    if item == game.JESTER:
        contest = weights.jester_contest * forecast.rounds
    else:
        contest = weights.recruiting_contest if item == game.RECRUITING else weights.contest
    return OPENING_BID + abs(contest) * rivals / (rivals + 1)


@jit
def strength(state: Record, forecast: Record, seat: int) -> float:
    """A rough final score, from what lies open."""
    works = min(state.counts[seat, game.IN_HAND], 2 * forecast.turns)
    return state.scores[seat] + works * 0.5 * (base_value(state, seat) + 8) + 5 * state.counts[seat, game.PRESTIGE]


@jit
def spite(state: Record, components: Record, weights: Record, forecast: Record) -> float:
    """What it is worth to deny the highest bidder this price, the more so if they are ahead."""
    rival = state.high_bidder
    bargain = points_for(state, components, rival, state.thing) - PAR * state.price
    if state.thing == game.JESTER:
        bargain += min(state.counts[rival, game.IN_HAND] + forecast.coming, 2 * forecast.turns)
    ahead = odds(strength(state, forecast, rival) - strength(state, forecast, state.player), 25.0)
    return weights.spite * bargain + weights.spite_leader * (ahead - 0.5)


@jit
def rate_auction(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, ratings: Array
) -> None:
    """A raise must beat what the player could win instead, once the highest bidder is out of the way."""
    rivals = size(state.still_in) - 1 - (state.phase == game.BIDDING)
    best = second = nothing = outlook(state, components, weights, forecast, position, scratch(PLAN))
    for item in range(game.FIRST_ITEM, game.FIRST_FREEDOM):
        if item != state.thing and on_offer(state, item) and can_take(state, state.player, item, OPENING_BID):
            price = likely_price(weights, forecast, item, rivals)
            merit = with_item(state, components, weights, forecast, position, item, price)
            best, second = max(best, merit), max(second, min(best, merit))
            ratings[act.OPEN + item] = merit + weights.open_jester * (item == game.JESTER and rivals > 0)
    ratings[act.WITHDRAW] = nothing - weights.stay_in * (rivals > 0)
    if state.phase == game.BIDDING:
        instead = best + weights.second_choice * (second - best) * rivals / (rivals + 1)
        ratings[act.PASS] = nothing + weights.instead * (instead - nothing)
        bid = float(state.price + RAISE_BY)
        ratings[act.RAISE] = with_item(state, components, weights, forecast, position, state.thing, bid)
        ratings[act.RAISE] += weights.outbid + weights.outbid_few / (state.players - 1)
        ratings[act.RAISE] += spite(state, components, weights, forecast)


@jit
def with_profession(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, profession: int
) -> float:
    """The outlook after keeping a profession, or in the deal after giving it back."""
    after = scratch(POSITION)
    copy_record(after, position)
    if state.phase == game.DISCARDING:
        drop_profession(after, profession)
    else:
        add_profession(after, profession)
        after.base_value += 1
    merit = outlook(state, components, weights, forecast, after, scratch(PLAN))
    if state.actions_left:
        work = act.WORK + profession
        merit = max(merit, merit_of(state, components, weights, forecast, after, work, scratch(POSITION)))
    return merit - weights.variety * size(lacking(components, after)) * forecast.rounds


@jit
def bonus_prospect(
    state: Record, components: Record, weights: Record, forecast: Record, lacks: int, bonus: int
) -> float:
    """A bonus card's value now, and part of what it will gain from the things that the player lacks."""
    growth = weights.works_growth * components.bonus_shift[bonus]
    while lacks:
        growth += components.bonus_gain[bonus, lowest(lacks)]
        lacks &= lacks - 1
    patience = weights.patience * forecast.rounds / (forecast.rounds + 1)
    return bonus_value(state, components, state.player, bonus) + patience * growth


@jit
def rate_cards(
    state: Record, components: Record, weights: Record, forecast: Record, position: Record, ratings: Array
) -> None:
    discarding = state.phase == game.DISCARDING
    cards, lacks = state.hands[state.player] if discarding else state.offer, lacking(components, position)
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        if card < game.FIRST_BONUS:
            merit = with_profession(state, components, weights, forecast, position, card)
        elif card < game.FIRST_PRESTIGE:
            merit = bonus_prospect(state, components, weights, forecast, lacks, card - game.FIRST_BONUS)
        else:
            prestige = card - game.FIRST_PRESTIGE
            merit = prestige_prospect(state, components, weights, forecast, prestige, game.NOTHING)
            merit += weights.on_the_way * forecast.rounds * size(components.prestige_wants[prestige] & lacks)
        ratings[(act.RETURN if discarding else act.KEEP) + card] = merit


@jit
def rate_returns(state: Record, ratings: Array) -> None:
    """The cards that suit the player best go first, so that they come round again soonest."""
    cards = state.offer
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        ratings[act.RETURN + card] = 0
        if card < game.FIRST_BONUS:
            ratings[act.RETURN + card] = state.matched[state.player, card]
        elif card < game.FIRST_PRESTIGE:
            ratings[act.RETURN + card] = state.bonus_values[state.player, card - game.FIRST_BONUS]


@jit
def pieces_to_come(state: Record, components: Record) -> int:
    """The buildings and landscapes that fit and that a profession in hand lacks."""
    seat, pieces = state.player, 0
    cards = state.hands[seat] & game.PROFESSION_CARDS
    while cards:
        for need in range(2):
            piece = components.needs[lowest(cards), need]
            pieces |= bit(piece) if state.counts[seat, piece] == 0 else 0
        cards &= cards - 1
    return pieces & state.fitting[seat]


@jit
def pieces_shut_out(state: Record, components: Record, pieces: int, cells: int) -> int:
    plots, free = plots_after(state, state.player, state.thing, cells), state.free[state.player] & ~cells
    lost = 0
    while pieces:
        piece = lowest(pieces)
        pieces &= pieces - 1
        lost += not fits(components, piece, plots if piece < game.BUILDINGS else free)
    return lost


@jit
def rate_placing(state: Record, components: Record, weights: Record, ratings: Array) -> None:
    """Pack tightly, and leave room for the pieces to come. An orientation is as good as its best cell."""
    seat, best = state.player, -np.inf
    room, pieces = room_for(state, seat, state.thing), pieces_to_come(state, components)
    for orientation in range(game.ORIENTATIONS):
        if state.phase == game.PLACING and orientation != state.orientation:
            continue
        ratings[act.ORIENT + orientation] = -np.inf
        cells = spots(components, state.thing, orientation, room)
        while cells:
            cell = lowest(cells)
            cells &= cells - 1
            covered = components.shapes[state.thing, orientation] << cell
            merit = -raggedness(state, seat, state.thing, covered) - weights.holes * border(state.free[seat] & ~covered)
            if merit > best:  # the dear test is only for a placing that could be chosen
                merit -= abs(weights.shut_out) * pieces_shut_out(state, components, pieces, covered)
                best = max(best, merit)
            else:
                merit -= 1e-6
            ratings[act.PLACE + cell] = merit
            ratings[act.ORIENT + orientation] = max(ratings[act.ORIENT + orientation], merit)


@jit
def rate_early_recruits(state: Record, weights: Record, position: Record, ratings: Array) -> None:
    """With no action left to work it, a profession is recruited only if it is too good to leave lying."""
    ratings[act.HOLD] = ratings[act.END_TURN] = weights.recruit_at_once
    for card in range(position.cards):
        profession = position.professions[card]
        if profession != UNSEEN and not has(state.hands[state.player], profession):
            ratings[act.RECRUIT + profession] = state.matched[state.player, profession]


@jit
def rate(state: Record, components: Record, legal: Array, weights: Record, ratings: Array) -> None:
    phase = state.phase
    if phase == game.RETURNING:
        rate_returns(state, ratings)
        return
    if phase == game.ORIENTING or phase == game.PLACING:
        rate_placing(state, components, weights, ratings)
        return
    ratings[: act.KEEP] = POOR
    forecast, position = scratch(FORECAST), scratch(POSITION)
    foresee(state, components, weights, forecast)
    take_stock(state, components, weights, forecast, position)
    if phase == game.OPENING or phase == game.BIDDING:
        rate_auction(state, components, weights, forecast, position, ratings)
    elif phase == game.KEEPING or phase == game.DISCARDING:
        rate_cards(state, components, weights, forecast, position, ratings)
    elif phase == game.ADDING:
        rate_bonus_cards(state, components, weights, forecast, position, ratings)
    elif phase == game.SPLITTING:
        rate_points(state, components, weights, forecast, position, ratings)
    elif state.actions_left:
        rate_actions(state, components, weights, forecast, position, ratings)
    else:
        rate_early_recruits(state, weights, position, ratings)
