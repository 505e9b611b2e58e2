"""A position of The Princes of Florence in words: the table, and what the mover is to decide."""

import textwrap
from collections.abc import Iterable

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import state as game
from florentine.envs.princes.actions import PLACE
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY, on_offer
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.cards import recruitable
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.state import CARD_NAMES, THING_NAMES
from florentine.envs.princes.turn import ACTIONS_A_TURN, FLORINS_A_VALUE, VALUE_A_POINT, is_for_sale, price_of
from florentine.envs.princes.words.descriptions import (
    MARKS,
    card_names,
    card_text,
    card_worth,
    estate,
    outline,
    outlines,
    side_by_side,
    thing_name,
)
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.rulebook import commas

WIDTH = 100
QUESTIONS = {
    game.DISCARDING: "gives back one profession, and keeps the others",
    game.OPENING: f"opens an auction at {OPENING_BID}, or withdraws",
    game.KEEPING: "keeps one card",
    game.RETURNING: "puts the other cards under the pile; the last will be the bottom one",
    game.HOLDING: "holds the recruiting card, or recruits at once",
}
TASKS = {
    game.DISCARDING: "Give back one profession. You keep the others.",
    game.OPENING: f"Choose an item, and bid {OPENING_BID} florins for it. You can win one item a round.",
    game.KEEPING: "Keep one of these cards. You give the others back.",
    game.RETURNING: "Give back the cards that you did not keep. The last one goes to the very bottom of the pile.",
    game.HOLDING: "Swap your new recruiting card for a profession that a rival has worked, or save it for later.",
}


def view(state: Record, components: Record, seat: int | None) -> str:
    least, *later = components.least_work[state.round_index :]
    lines = [
        f"The Princes of Florence, round {state.round_index + 1} of {game.ROUNDS}, led by seat {state.start_player}",
        f"A work must be worth {least} this round{f', and in the later ones {commas(later)}' if later else ''}.",
        *_supply(state),
        *side_by_side([[f"  seat {other}", *_estate(state, other)] for other in range(state.players)]),
    ]
    for other in range(state.players):
        lines += _player(state, components, other, seat)
    if state.played:
        lines.append(f"Bonus cards spent: {commas(card_names(state.played))}")
    if seat is not None:
        lines += _memory(state, seat)
    return _wrapped(lines + _decision(state, components, seat))


def summary(state: Record, components: Record, seat: int) -> str:
    """The whole table is shown as a seat opens an auction or begins its turn."""
    if state.phase == game.OPENING or (state.phase == game.ACTING and state.actions_left == ACTIONS_A_TURN):
        return ""
    lines = [f"You have {state.florins[seat]} florins and {state.scores[seat]} PP."]
    if state.phase == game.ACTING and state.actions_left:
        lines += _cards(state, components, seat, state.hands[seat])
    if state.phase == game.ORIENTING:
        lines += side_by_side([_estate(state, seat)]) + _shapes(state, components)
    return _wrapped([*lines, question(state, components)])


def preview(state: Record, components: Record, action: int) -> list[str]:
    """The estate with a piece as it would lie."""
    if state.phase != game.PLACING:
        return []
    return _estate(state, state.player, components.shapes[state.thing, state.orientation] << (action - PLACE))


def _estate(state: Record, seat: int, marked: int = 0) -> list[str]:
    return estate("@" if has(marked, cell) else MARKS[piece] for cell, piece in enumerate(state.grids[seat]))


def _wrapped(lines: list[str]) -> str:
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False) for line in lines)


def _amounts(pairs: Iterable[tuple[str, int]]) -> str:
    return commas(f"{name} {amount}" for name, amount in pairs if amount) or "none"


def _supply(state: Record) -> list[str]:
    names = [f"{name} ({MARKS[thing]})" if thing < game.PIECES else name for thing, name in enumerate(THING_NAMES)]
    supply = commas(f"{name} {left}" for name, left in zip(names, state.supply, strict=True))
    return [
        f"Left in the supply: {supply}",
        f"Cards in the piles: {_amounts(zip(game.DECK_NAMES, state.pile_sizes, strict=True))}",
        "The estates, with # for the palazzo and the supply's letters for the pieces:",
    ]


def _cards(state: Record, components: Record, seat: int, cards: int) -> list[str]:
    return [
        f"    {CARD_NAMES[card]} {card_text(components, card)}; worth {card_worth(state, components, seat, card)}"
        for card in listed(cards)
    ]


def _recruit(state: Record, components: Record, card: int) -> str:
    """In few words, since there may be twenty."""
    likes = " ".join(THING_NAMES[thing] for thing in components.needs[card])
    return f"    {CARD_NAMES[card]}: {likes} {card_worth(state, components, state.player, card)}"


def _player(state: Record, components: Record, seat: int, viewer: int | None) -> list[str]:
    sees_all, hand, counts = viewer in (seat, None), state.hands[seat], state.counts[seat]
    florins = f", {state.florins[seat]} florins" if sees_all or components.open_money else ""
    best = f", best work this round {state.best_work[seat]}" if state.best_work[seat] else ""
    things = [counted(counts[at], thing_name(at)) for at in range(game.FIRST_ITEM, game.FIRST_FREEDOM) if counts[at]]
    if freedoms := [THING_NAMES[freedom] for freedom in range(game.FIRST_FREEDOM, game.THINGS) if counts[freedom]]:
        things.append(f"freedom of {listing(freedoms)}")
    for deck in (game.PROFESSION_DECK, game.BONUS_DECK):
        if cards := size(hand & game.DECK_CARDS[deck]):
            things.append(counted(cards, f"{game.DECK_NAMES[deck]} card"))
    lines = [
        f"{'>' if seat == state.player else ' '} Seat {seat}{' (you)' if seat == viewer else ''}: "
        f"{state.scores[seat]} PP{florins}{best}",
        f"    has {commas(things) or 'nothing'}",
    ]
    if counts[game.WORKS]:
        works = card_names(state.face_up[seat])
        lines.append(f"    works face up: {commas(works + ['recruiting card'] * (counts[game.WORKS] - len(works)))}")
    return lines + _cards(state, components, seat, hand if sees_all else hand & state.recruited)


def _memory(state: Record, seat: int) -> list[str]:
    lines = []
    for deck, name in enumerate(game.DECK_NAMES):
        depths = (state.put_by[deck] == seat).nonzero()[0]
        if len(depths):
            cards = _amounts((CARD_NAMES[state.piles[deck, depth]], depth + 1) for depth in depths)
            lines.append(f"You put under the {name} pile, by place from the top: {cards}")
    return lines


def question(state: Record, components: Record) -> str:
    return "The game is over." if state.player == NOBODY else f"Seat {state.player} {_deciding(state, components)}."


def _deciding(state: Record, components: Record) -> str:
    if state.phase == game.BIDDING:
        return (
            f"raises to {state.price + RAISE_BY} or passes. Seat {state.high_bidder} bids {state.price} "
            f"for the {thing_name(state.thing)}; seats still bidding: {commas(listed(state.bidders))}"
        )
    if state.phase == game.ORIENTING:
        return f"orients the {THING_NAMES[state.thing]}"
    if state.phase == game.PLACING:
        return f"places the {THING_NAMES[state.thing]}, naming the top left square of the box round it"
    if state.phase == game.ACTING:
        done = " (took a freedom)" if state.took_freedom else ""
        done += " (bought a profession)" if state.bought_profession else ""
        building = price_of(state, components, state.player, 0)
        return (
            f"has {state.actions_left} of {ACTIONS_A_TURN} actions left{done}. A building costs {building}, "
            f"a freedom {components.freedom_price}, a card {components.card_price}; "
            f"a work must be worth {components.least_work[state.round_index]}"
        )
    if state.phase == game.ADDING:
        least = components.least_work[state.round_index]
        return f"adds bonus cards to a work of {state.work}, and can finish it at {least} or more"
    if state.phase == game.SPLITTING:
        pay, price = FLORINS_A_VALUE * state.work, FLORINS_A_VALUE * VALUE_A_POINT
        return f"takes points for a work of {state.work}: it pays {pay} florins, less {price} for each PP"
    return QUESTIONS[state.phase]


def task(state: Record, components: Record, reader: Reader) -> str:
    least = components.least_work[state.round_index]
    match state.phase:
        case game.BIDDING:
            template = "{Who} {has|have} bid {price} for the {item}. Raise or pass."
            return reader.say(template, state.high_bidder, price=state.price, item=thing_name(state.thing))
        case game.ORIENTING | game.PLACING:
            return f"Lay the {thing_name(state.thing)} on your estate."
        case game.ACTING if state.actions_left:
            left = counted(state.actions_left, "action")
            deeds = f"You have {left} left: build, take a freedom, buy a card, or have a profession make a work."
            if not state.counts[state.player, game.RECRUITING]:
                return deeds
            if not recruitable(state, state.player):
                return f"{deeds} Your recruiting card must wait until a rival has made a work."
            return f"{deeds} For no action, you can swap your recruiting card for a profession that a rival has worked."
        case game.ACTING:
            return "You have no action left, but you can still recruit a profession that a rival has worked."
        case game.ADDING:
            return f"The work is worth {state.work}, and must reach {least}. You can add bonus cards to it."
        case game.SPLITTING:
            pay, price = FLORINS_A_VALUE * state.work, FLORINS_A_VALUE * VALUE_A_POINT
            return f"Your work of {state.work} pays {pay} florins. How many PP will you take, at {price} florins each?"
    return TASKS[state.phase]


def purse(state: Record, components: Record, seat: int) -> str:
    return f"{state.florins[seat]} florins, {state.scores[seat]} PP"


def _shapes(state: Record, components: Record) -> list[str]:
    room = room_for(state, state.player, state.thing)
    choices = [state.orientation] if state.phase == game.PLACING else range(game.ORIENTATIONS)
    blocks = [
        [f"orient {orientation}", *outline(components.shapes[state.thing, orientation])]
        for orientation in choices
        if spots(components, state.thing, orientation, room)
    ]
    return side_by_side(blocks, 11)


def _decision(state: Record, components: Record, viewer: int | None) -> list[str]:
    if state.player == NOBODY:
        return [question(state, components)]
    seat, lines = state.player, []
    if state.phase in (game.OPENING, game.BIDDING):
        items = [THING_NAMES[item] for item in range(game.FIRST_ITEM, game.FIRST_FREEDOM) if on_offer(state, item)]
        lines.append(f"On offer: {commas(items)}. Seats still in the auctions: {commas(listed(state.still_in))}")
        lines += outlines(components, range(game.FOREST, game.PIECES))
    if state.phase == game.ACTING and state.actions_left:
        buildings = [thing for thing in range(game.BUILDINGS) if is_for_sale(state, seat, thing)]
        lines += outlines(components, buildings) if buildings else []
    lines.append(question(state, components))
    if state.phase in (game.ORIENTING, game.PLACING):
        lines += _shapes(state, components)
    may_recruit = state.phase in (game.ACTING, game.HOLDING) and state.counts[seat, game.RECRUITING]
    cards = recruitable(state, seat) if may_recruit else state.offer
    if cards and viewer in (seat, None):
        if may_recruit:
            lines.append("  To recruit, with what each likes and its worth to the mover:")
            lines += (_recruit(state, components, card) for card in listed(cards))
        else:
            lines += ["  To choose from:", *_cards(state, components, seat, cards)]
    return lines
