"""What a player of The Princes of Florence knows, as numbers. `fields.py` says what each one means."""

import numpy as np

from florentine.envs.core.layout import column_starts
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined, record_dtype, scratch
from florentine.envs.engine.rows import mark_members, members_between
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY, has_room_for, on_offer
from florentine.envs.princes.bits import has, lowest, size
from florentine.envs.princes.estate import raggedness, room_for, spots
from florentine.envs.princes.fields import (
    BONUS_TABLE,
    CAP,
    PLAYER_TABLE,
    PRESTIGE_TABLE,
    PROFESSION_TABLE,
    THING_TABLE,
)
from florentine.envs.princes.holdings import left_of, points_for
from florentine.envs.princes.scoring import (
    FULL_MATCH,
    JESTER_VALUE,
    base_value,
    best_work_so_far,
    bonus_value,
    prestige_margin,
    prestige_pay,
)
from florentine.envs.princes.turn import is_for_sale, price_of

HELD, OFFERED, DEPTH, FACE_UP, RIVAL, MATCHED, WORK_VALUE, OVERLAP = column_starts(PROFESSION_TABLE)
PLAYED, BONUS_VALUE = column_starts(BONUS_TABLE)[3:]
PRIZE, PAY, MARGIN = column_starts(PRESTIGE_TABLE)[3:]
AT_STAKE, SUPPLY, AVAILABLE, PRICE, POINTS, ADDS, BEST_WITH, BONUS_GAIN, WANTED = column_starts(THING_TABLE)
PRESENT, LEAD, FLORINS, OWNED, IN_HAND, BONUS_CARDS, WORKS, BASE, PLOTS = column_starts(PLAYER_TABLE)[:9]
BEST_WORK, ORDER, TO_MOVE, STILL_IN, BIDDING, HIGH_BIDDER = column_starts(PLAYER_TABLE)[9:]

# Looking a scaled count up is quicker than working it out. No count here reaches 256.
FIFTHS, TENTHS = (np.arange(256) * np.array([[0.2], [0.1]])).astype(np.float32)

# For each thing: what it would add to all the professions in hand, and the best of those that it adds to.
HAND = record_dtype(adds=game.THINGS, best=game.THINGS)


@inlined
def fifths(count: int) -> float:
    return FIFTHS[count & 255]


@inlined
def tenths(count: int) -> float:
    return TENTHS[count & 255]


@inlined
def clip(number: float, limit: float) -> float:
    return max(-limit, min(number, limit))


@inlined
def flag(rows: Array, column: int, members: int, value: float) -> None:
    while members:
        rows[lowest(members), column] = value
        members &= members - 1


@inlined
def observe_deck(state: Record, seat: int, deck: int, rows: Array) -> None:
    """The columns that the three tables of cards share."""
    cards = game.DECK_CARDS[deck]
    first = lowest(cards)
    flag(rows, HELD, (state.hands[seat] & cards) >> first, 1.0)
    if seat == state.player:
        flag(rows, OFFERED, (state.offer & cards) >> first, 1.0)
    remembered = members_between(state.put_by[deck], seat, seat + 1)
    while remembered:
        depth = lowest(remembered)
        remembered &= remembered - 1
        rows[np.int64(state.piles[deck, depth]) - first, DEPTH] = (depth + 1) * 0.1


@inlined
def observe_hand(state: Record, components: Record, seat: int, hand: Record, out: Record) -> None:
    first = second = third = -3.0
    cards, base = state.hands[seat] & game.PROFESSION_CARDS, base_value(state, seat)
    while cards:
        profession = lowest(cards)
        cards &= cards - 1
        value = state.matched[seat, profession] + base
        hand.adds[game.JESTER] += JESTER_VALUE
        hand.adds[game.RECRUITING] += 1
        hand.best[game.JESTER] = max(hand.best[game.JESTER], value + JESTER_VALUE)
        hand.best[game.RECRUITING] = max(hand.best[game.RECRUITING], value + 1)
        for need in range(3):
            thing = components.needs[profession, need]
            lacks = state.counts[seat, thing] == 0
            hand.adds[thing] += lacks * components.work_points[thing]
            hand.best[thing] = max(hand.best[thing], lacks * (value + components.work_points[thing]))
        margin = clip((value - components.least_work[state.round_index]) * 0.2, 3.0)
        third = max(third, min(second, margin))
        second = max(second, min(first, margin))
        first = max(first, margin)
    out.hand_margins[0], out.hand_margins[1], out.hand_margins[2] = first, second, third


@inlined
def observe_professions(state: Record, components: Record, seat: int, hand: Record, rows: Array) -> None:
    base = base_value(state, seat)
    for profession in range(game.PROFESSIONS):
        matched = state.matched[seat, profession]
        overlap = has(state.hands[seat], profession) * (matched - FULL_MATCH)
        for need in range(3):
            overlap += hand.adds[components.needs[profession, need]]
        rows[profession, MATCHED] = fifths(matched)
        rows[profession, WORK_VALUE] = tenths(matched + base)
        rows[profession, OVERLAP] = fifths(overlap)
    other = seat
    for distance in range(state.players):
        flag(rows, FACE_UP, state.face_up[other], 1.0)
        flag(rows, RIVAL, state.face_up[other] | (state.hands[other] & state.recruited), distance * 0.25)
        other = left_of(state, other)
    flag(rows, RIVAL, state.hands[seat] & state.recruited, -0.25)


@inlined
def observe_bonus_cards(state: Record, components: Record, seat: int, out: Record) -> None:
    flag(out.bonus_cards, PLAYED, state.played >> game.FIRST_BONUS, 1.0)
    for bonus in range(game.BONUSES):
        out.bonus_cards[bonus, BONUS_VALUE] = fifths(min(bonus_value(state, components, seat, bonus), 100))
    total, gains = 0, scratch(HAND).adds
    cards = (state.hands[seat] & game.BONUS_CARDS) >> game.FIRST_BONUS
    while cards:
        bonus = lowest(cards)
        cards &= cards - 1
        total += bonus_value(state, components, seat, bonus)
        for thing in range(game.THINGS):
            gains[thing] += components.bonus_gain[bonus, thing]
    out.bonus_in_hand = min(total * 0.2, CAP)
    if state.hands[seat] & game.BONUS_CARDS:
        for thing in range(game.THINGS):
            out.things[thing, BONUS_GAIN] = min(gains[thing], 60) * (1 / 3)


@inlined
def observe_prestige_cards(state: Record, components: Record, seat: int, out: Record) -> None:
    total, cards = 0, state.hands[seat] >> game.FIRST_PRESTIGE
    for prestige in range(game.PRESTIGES):
        margin = prestige_margin(state, components, seat, prestige)
        pay = prestige_pay(state, components, seat, prestige, margin)
        out.prestige_cards[prestige, PRIZE] = components.prize[prestige, 0] * 0.125
        out.prestige_cards[prestige, PAY] = fifths(pay)
        out.prestige_cards[prestige, MARGIN] = max(-6, min(margin, 6)) * (1 / 3)
        total += pay * has(cards, prestige)
    out.prestige_in_hand = min(total * 0.2, CAP)
    while cards:
        wanted = components.prestige_wants[lowest(cards)]
        cards &= cards - 1
        while wanted:
            out.things[lowest(wanted), WANTED] += 1
            wanted &= wanted - 1


@inlined
def observe_ware(state: Record, components: Record, seat: int, thing: int, row: Array) -> None:
    """A building or a freedom."""
    row[AVAILABLE] = is_for_sale(state, seat, thing)
    row[PRICE] = price_of(state, components, seat, thing) * 0.002
    row[POINTS] = thing < game.BUILDINGS


@inlined
def observe_things(state: Record, components: Record, seat: int, hand: Record, out: Record) -> None:
    rows = out.things
    for thing in range(game.THINGS):
        rows[thing, SUPPLY] = fifths(state.supply[thing])
        rows[thing, ADDS] = fifths(hand.adds[thing])
        rows[thing, BEST_WITH] = tenths(hand.best[thing])
    for building in range(game.BUILDINGS):
        observe_ware(state, components, seat, building, rows[building])
    for freedom in range(game.FIRST_FREEDOM, game.THINGS):
        observe_ware(state, components, seat, freedom, rows[freedom])
    for item in range(game.FIRST_ITEM, game.FIRST_FREEDOM):
        rows[item, AVAILABLE] = on_offer(state, item) & has_room_for(state, seat, item)
        rows[item, PRICE] = OPENING_BID * 0.002
        rows[item, POINTS] = points_for(state, components, seat, item) > 0
        out.sold[item - game.FIRST_ITEM] = has(state.sold, item)
    if state.thing != game.NOTHING:
        rows[state.thing, AT_STAKE] = 1


@inlined
def observe_auction(state: Record, seat: int, out: Record) -> None:
    bid = state.price + RAISE_BY
    out.price = min(state.price * 0.002, CAP)
    out.things[state.thing, PRICE] = min(bid * 0.002, CAP)
    out.cash_after_bid = clip((state.florins[seat] - bid) * 0.001, 3.0)
    out.rivals_in[1] = (size(state.bidders) - has(state.bidders, seat)) * 0.5
    for column in range(len(out.at_stake)):
        out.at_stake[column] = out.things[state.thing, PRICE + column]


@inlined
def observe_placing(state: Record, components: Record, seat: int, out: Record) -> None:
    room = room_for(state, seat, state.thing)
    for orientation in range(game.ORIENTATIONS):
        if state.phase == game.PLACING and orientation != state.orientation:
            continue
        cells, best = spots(components, state.thing, orientation, room), 0.0
        while cells:
            cell = lowest(cells)
            cells &= cells - 1
            covered = components.shapes[state.thing, orientation] << cell
            snugness = max(0.02, min(1 - raggedness(state, seat, state.thing, covered) * 0.02, 1.0))
            best = max(best, snugness)
            if state.phase == game.PLACING:
                out.cells[cell, 0] = snugness
        if state.phase == game.ORIENTING:
            out.orientations[orientation, 0] = best


@inlined
def observe_player(state: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    for thing in range(game.THINGS):
        row[OWNED + thing] = state.counts[seat, thing]
    row[IN_HAND] = size(state.hands[seat] & game.PROFESSION_CARDS) * (1 / 3)
    row[BONUS_CARDS] = size(state.hands[seat] & game.BONUS_CARDS) * 0.5
    row[WORKS] = state.counts[seat, game.WORKS] * (1 / 3)
    row[BASE] = base_value(state, seat) * 0.2
    row[PLOTS] = size(state.plots[seat]) * 0.04
    row[BEST_WORK] = min(state.best_work[seat] * 0.1, CAP)
    row[ORDER] = (seat - state.start_player + state.players * (seat < state.start_player)) * 0.25
    row[TO_MOVE] = seat == state.player
    row[STILL_IN] = has(state.still_in, seat)
    row[BIDDING] = has(state.bidders, seat)
    row[HIGH_BIDDER] = seat == state.high_bidder


@inlined
def observe_estate(state: Record, seat: int, grid: Array) -> None:
    mark_members(grid, ~state.free[seat], members_between(state.grids[seat], game.PALAZZO, game.BUILDINGS))


@inlined
def observe_players(state: Record, components: Record, seat: int, out: Record) -> None:
    other = seat
    for row in range(state.players):
        observe_player(state, other, out.players[row])
        out.players[row, LEAD] = clip((state.scores[other] - state.scores[seat]) * 0.1, CAP)
        if other == seat or components.open_money:
            out.players[row, FLORINS] = min(state.florins[other] * 0.001, CAP)
        observe_estate(state, other, out.estates[row])
        other = left_of(state, other)


@inlined
def observe_decision(state: Record, components: Record, seat: int, out: Record) -> None:
    out.decision[state.phase] = 1
    out.action_phase = state.action_phase
    out.actions_left[0], out.actions_left[1] = state.actions_left > 0, state.actions_left > 1
    out.turn_so_far[0], out.turn_so_far[1] = state.took_freedom, state.bought_profession
    out.offer[state.deck] = size(state.offer) * 0.2
    out.rivals_in[0] = (size(state.still_in) - has(state.still_in, seat)) * 0.5
    out.orientation[state.orientation] = state.phase == game.PLACING
    if state.phase == game.BIDDING:
        observe_auction(state, seat, out)
    elif state.work:
        out.work = min(state.work * 0.1, CAP)
        out.work_margin[0] = clip((state.work - components.least_work[state.round_index]) * 0.2, 3.0)
        out.work_margin[1] = clip((state.work - best_work_so_far(state)) * 0.2, 3.0)
    elif state.thing != game.NOTHING and seat == state.player:
        observe_placing(state, components, seat, out)


@inlined
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    out.this_round[state.round_index] = 1
    out.rounds_left = (game.ROUNDS - 1 - state.round_index) * (1 / 3)
    for ahead in range(2):
        out.least_work[ahead] = components.least_work[min(state.round_index + ahead, game.ROUNDS - 1)] * 0.1
    for deck in range(game.DECKS):
        out.piles[deck] = state.pile_sizes[deck] * 0.2
    out.points = min(state.scores[seat] * 0.04, CAP)
    for step in range(len(out.cash)):
        out.cash[step] = max(0.0, min(state.florins[seat] * 0.002 - step, 1.0))
    hand = scratch(HAND)
    observe_hand(state, components, seat, hand, out)
    observe_deck(state, seat, game.PROFESSION_DECK, out.professions)
    observe_deck(state, seat, game.BONUS_DECK, out.bonus_cards)
    observe_deck(state, seat, game.PRESTIGE_DECK, out.prestige_cards)
    observe_professions(state, components, seat, hand, out.professions)
    observe_bonus_cards(state, components, seat, out)
    observe_prestige_cards(state, components, seat, out)
    observe_things(state, components, seat, hand, out)
    observe_players(state, components, seat, out)
    if state.player != NOBODY:
        observe_decision(state, components, seat, out)
