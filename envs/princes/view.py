"""The Princes of Florence as text."""

import itertools
import textwrap
from collections.abc import Iterable

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import RAISE_BY, on_offer
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.cards import recruitable
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.scoring import bonus_value, prestige_margin, prestige_pay, work_value
from florentine.envs.princes.state import CARD_NAMES, FEATURE_NAMES, SIDE, THING_NAMES
from florentine.envs.princes.turn import price_of

WIDTH = 100
MARKS = "UAWBOSHETCflp.#"  # by piece, then for an empty cell and the palazzo
QUESTIONS = {
    game.DISCARDING: "returns one profession",
    game.OPENING: "opens an auction at 200, or withdraws",
    game.KEEPING: "keeps one card",
    game.RETURNING: "returns the other cards; the last will be the bottom one",
    game.HOLDING: "holds the recruiting card, or recruits at once",
}


def view(state: Record, components: Record, seat: int | None) -> str:
    least = ", ".join(map(str, components.least_work[state.round_index :]))
    lines = [
        f"The Princes of Florence, round {state.round_index + 1} of {game.ROUNDS}, "
        f"started by seat {state.start_player}. Least work from now on: {least}",
        *_supply(state),
        *_estates(state),
    ]
    for other in range(state.players):
        lines += _player(state, components, other, seat)
    if state.played:
        lines.append(f"Bonus cards played: {_names(state.played)}")
    if seat is not None:
        lines += _memory(state, seat)
    lines += _decision(state, components, seat)
    return "\n".join(part for line in lines for part in _wrap(line.rstrip()))


def _wrap(line: str) -> list[str]:
    return textwrap.wrap(line, WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False)


def _names(cards: int) -> str:
    return ", ".join(CARD_NAMES[card] for card in listed(cards))


def _amounts(pairs: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {amount}" for name, amount in pairs if amount) or "none"


def _supply(state: Record) -> list[str]:
    names = [f"{name} ({MARKS[thing]})" if thing < game.PIECES else name for thing, name in enumerate(THING_NAMES)]
    return [
        "Supply: " + ", ".join(f"{name} {left}" for name, left in zip(names, state.supply, strict=True)),
        f"Piles: {_amounts(zip(game.DECK_NAMES, state.pile_sizes, strict=True))}",
    ]


def _side_by_side(blocks: list[list[str]], width: int = 0) -> list[str]:
    """Each block takes `width` columns, or if it needs more, its own and a gap."""
    widths = [max(width, max(map(len, block)) + 2) for block in blocks]
    rows = itertools.zip_longest(*blocks, fillvalue="")
    return ["  " + "".join(map(str.ljust, row, widths)) for row in rows]


def _estates(state: Record) -> list[str]:
    blocks = []
    for seat in range(state.players):
        rows = state.grids[seat].reshape(SIDE, SIDE)
        lines = [f"{number} {' '.join(MARKS[piece] for piece in row)}" for number, row in enumerate(rows, 1)]
        blocks.append([f"  seat {seat}", "  a b c d e f g", *lines])
    return _side_by_side(blocks, 19)


def _outline(cells: int) -> list[str]:
    rows = ["".join(" #"[int(has(cells, row * SIDE + column))] for column in range(SIDE)) for row in range(SIDE)]
    return [row.replace(" ", ".") for row in _trimmed(rows)]


def _trimmed(rows: list[str]) -> list[str]:
    width = max(len(row.rstrip()) for row in rows)
    height = max(number for number, row in enumerate(rows, 1) if row.strip())
    return [row[:width] for row in rows[:height]]


def card_worth(state: Record, components: Record, seat: int, card: int) -> int:
    """A profession's work value, what a bonus card adds, or what a prestige card pays, to a seat now."""
    if card < game.FIRST_BONUS:
        return work_value(state, seat, card) + has(state.offer, card)
    if card < game.FIRST_PRESTIGE:
        return bonus_value(state, components, seat, card - game.FIRST_BONUS)
    prestige = card - game.FIRST_PRESTIGE
    return prestige_pay(state, components, seat, prestige, prestige_margin(state, components, seat, prestige))


def _card(state: Record, components: Record, seat: int, card: int) -> str:
    """What a card does, and what it is worth to a seat now."""
    if card < game.FIRST_BONUS:
        text = ", ".join(THING_NAMES[thing] for thing in components.needs[card])
    elif card < game.FIRST_PRESTIGE:
        weights = components.bonus_weights[:, card - game.FIRST_BONUS]
        text = "for each: " + _amounts(zip(FEATURE_NAMES, weights, strict=True))
    else:
        text = _prestige_text(components, card - game.FIRST_PRESTIGE)
    return f"    {CARD_NAMES[card]} ({text}): now {card_worth(state, components, seat, card)}"


def _prestige_text(components: Record, prestige: int) -> str:
    alone, shared = components.prize[prestige]
    if components.most[prestige] != game.NOTHING:
        return f"{alone} PP for the lead in {FEATURE_NAMES[components.most[prestige]]}, {shared} if shared"
    needs = [(FEATURE_NAMES[feature], least) for feature, least in components.conditions[prestige]]
    return f"{alone} PP for {_amounts(needs)}"


def _player(state: Record, components: Record, seat: int, viewer: int | None) -> list[str]:
    sees_all, hand, counts = viewer in (seat, None), state.hands[seat], state.counts[seat]
    florins = f", {state.florins[seat]} florins" if sees_all or components.open_money else ""
    best = f", best work this round {state.best_work[seat]}" if state.best_work[seat] else ""
    things = [(THING_NAMES[thing], counts[thing]) for thing in range(game.FIRST_ITEM, game.THINGS)]
    cards = [(name, size(hand & game.DECK_CARDS[deck])) for deck, name in enumerate(game.DECK_NAMES[:2])]
    lines = [
        f"{'>' if seat == state.player else ' '} Seat {seat}{' (you)' if seat == viewer else ''}: "
        f"{state.scores[seat]} PP{florins}{best}",
        f"    has: {_amounts([*things, *cards])}",
    ]
    if counts[game.WORKS]:
        works = [CARD_NAMES[card] for card in listed(state.face_up[seat])]
        lines.append(f"    works: {', '.join(works + ['recruiting'] * (counts[game.WORKS] - len(works)))}")
    seen = hand if sees_all else hand & state.recruited
    return lines + [_card(state, components, seat, card) for card in listed(seen)]


def _memory(state: Record, seat: int) -> list[str]:
    lines = []
    for deck, name in enumerate(game.DECK_NAMES):
        depths = (state.put_by[deck] == seat).nonzero()[0]
        if len(depths):
            cards = _amounts((CARD_NAMES[state.piles[deck, depth]], depth + 1) for depth in depths)
            lines.append(f"You put under the {name} pile, by place from the top: {cards}")
    return lines


def _seats(seats: int) -> str:
    return ", ".join(map(str, listed(seats)))


def question(state: Record, components: Record) -> str:
    if state.phase == game.BIDDING:
        return (
            f"raises to {state.price + RAISE_BY} or passes. Seat {state.high_bidder} bids {state.price} "
            f"for the {THING_NAMES[state.thing]}; still bidding: {_seats(state.bidders)}"
        )
    if state.phase == game.ORIENTING:
        return f"orients the {THING_NAMES[state.thing]}"
    if state.phase == game.PLACING:
        return f"places the {THING_NAMES[state.thing]}, naming the top left cell of its box"
    if state.phase == game.ACTING:
        done = " (took a freedom)" * state.took_freedom + " (bought a profession)" * state.bought_profession
        building = price_of(state, components, state.player, 0)
        return (
            f"has {state.actions_left} of 2 actions left{done}. A building costs {building}, "
            f"a freedom {components.freedom_price}, a card {components.card_price}"
        )
    if state.phase == game.ADDING:
        return f"adds bonus cards to a work of {state.work}, or finishes it"
    if state.phase == game.SPLITTING:
        return f"takes points for a work of {state.work}: {100 * state.work} florins, less 200 for each PP"
    return QUESTIONS[state.phase]


def _shapes(state: Record, components: Record) -> list[str]:
    room = room_for(state, state.player, state.thing)
    choices = [state.orientation] if state.phase == game.PLACING else range(game.ORIENTATIONS)
    blocks = [
        [f"orient {orientation}", *_outline(components.shapes[state.thing, orientation])]
        for orientation in choices
        if spots(components, state.thing, orientation, room)
    ]
    return _side_by_side(blocks, 11)


def _pieces(components: Record, pieces: range) -> list[str]:
    blocks = [[THING_NAMES[piece], *_outline(components.shapes[piece, 0])] for piece in pieces]
    return _side_by_side(blocks)


def _decision(state: Record, components: Record, viewer: int | None) -> list[str]:
    if state.player == NOBODY:
        return ["The game is over."]
    seat, lines = state.player, []
    if state.phase in (game.OPENING, game.BIDDING):
        items = [THING_NAMES[item] for item in range(game.FIRST_ITEM, game.FIRST_FREEDOM) if on_offer(state, item)]
        lines.append(f"On offer: {', '.join(items)}. Seats still in: {_seats(state.still_in)}")
        lines += _pieces(components, range(game.FOREST, game.PIECES))
    if state.phase == game.ACTING:
        lines += _pieces(components, range(game.BUILDINGS))
    lines.append(f"Seat {seat} {question(state, components)}.")
    if state.phase in (game.ORIENTING, game.PLACING):
        lines += _shapes(state, components)
    may_recruit = state.phase in (game.ACTING, game.HOLDING) and state.counts[seat, game.RECRUITING]
    cards = recruitable(state, seat) if may_recruit else state.offer
    if cards and viewer in (seat, None):
        lines.append("  To recruit:" if may_recruit else "  To choose from:")
        lines += [_card(state, components, seat, card) for card in listed(cards)]
    return lines
