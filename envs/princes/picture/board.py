"""The Princes of Florence as a picture, and how its moves are made on that."""

import math
from collections.abc import Iterator

from florentine.envs.drawing.canvas import ACCENT, FAINT, GLOW, INK, PANEL, RULE, SHADE, Canvas, Chip
from florentine.envs.drawing.picture import Gesture
from florentine.envs.drawing.shapes import Rect, around
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.holdings import REWARD, means
from florentine.envs.princes.picture import pointing
from florentine.envs.princes.picture.cards import DECK_COLOURS, deck_of, draw_card, draw_recruiting_cards, worth_label
from florentine.envs.princes.picture.estate import PIECE_COLOURS, draw_estate, draw_piece
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES, THING_NAMES
from florentine.envs.princes.turn import FLORINS_A_VALUE, VALUE_A_POINT, price_of
from florentine.envs.princes.words.descriptions import (
    CARD_TITLES,
    card_worth,
    middle_cell,
    price_text,
    thing_name,
    work_sum,
)
from florentine.envs.words.reader import Reader, counted

WORK_COLOUR = "#d8e8c8"
RECRUITING_CARDS = game.CARDS  # their place in a hand, after the cards that have a number
PANEL_ABOUT = "PP, or prestige points, are the score. Florins are money, and only break a tie at the end."
TRAY_TITLES = {  # and the tray's colour
    game.DISCARDING: ("give back one profession", "#f6d5cf"),
    game.KEEPING: ("keep one card", "#d8e8c8"),
    game.RETURNING: ("give these back, one at a time", "#f6d5cf"),
}


def stage(state: Record) -> str:
    """Return the round and its part, as in "Round 3 of 7: auctions"."""
    phase = ": actions" if state.action_phase else ": auctions"
    is_between = state.player == NOBODY or state.phase == game.DISCARDING
    return f"Round {state.round_index + 1} of {game.ROUNDS}{'' if is_between else phase}"


def gestures(state: Record, components: Record, action: int) -> Iterator[Gesture]:
    """Yield the ways to make a legal move on the board. Most pick the thing or the card that they name."""
    verb, _, name = act.ACTIONS[action].partition(" ")
    if verb in ("build", "open", "freedom", "work", "add", "recruit", "keep", "return"):
        yield Gesture((name,))
    elif verb == "buy":
        yield Gesture((f"{name} pile",))
    elif verb == "raise":
        yield from (Gesture((THING_NAMES[state.thing],)), Gesture((verb,)))
    elif verb == "place":
        yield _laying(state, components, state.orientation, action - act.PLACE)
    elif verb == "orient":
        # The rules ask for the turn and then for the place, but a person wants to try both before choosing either.
        corners = listed(_spots(state, components, action - act.ORIENT))
        for corner in corners:
            laying = _laying(state, components, action - act.ORIENT, corner)
            yield laying._replace(turned=act.ACTIONS[action], then=act.PLACE + corner if len(corners) > 1 else None)


def _spots(state: Record, components: Record, orientation: int) -> int:
    return spots(components, state.thing, orientation, room_for(state, state.player, state.thing))


def _laying(state: Record, components: Record, orientation: int, corner: int) -> Gesture:
    """A piece is held by its middle square, since the corner that names the move may lie outside it."""
    shape = listed(components.shapes[state.thing, orientation])
    covers = tuple(CELL_NAMES[corner + cell] for cell in shape)
    return Gesture((CELL_NAMES[corner + middle_cell(shape)],), covers=covers, colour=PIECE_COLOURS[state.thing])


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    """Draw the market, the viewer's cards or the ways to turn a piece, and each seat's estate."""
    holder = viewer if viewer is not None or state.player == NOBODY else int(state.player)
    seats, cards = list(range(state.players)), _cards_out(state, holder)
    if canvas.is_narrow:
        buildings, auction = canvas.stack(72 if canvas.is_sideways else 122), canvas.stack(72)
        freedoms, piles = canvas.stack(72).columns(2)
        rows = math.ceil(len(cards) / _cards_across(canvas))
        tray, own, least = canvas.stack(max(24 + 94 * rows, 80)), canvas.stack(270), canvas.stack(50)
        panels, seats = [own, *(canvas.stack(270) for _ in seats[1:])], seats[viewer or 0 :] + seats[: viewer or 0]
    else:
        market, rest = canvas.board.cut_top(0.225 * canvas.board.h, 6)
        upper, lower = market.rows(2, 6)
        buildings, freedoms = upper.cut_left(0.76 * upper.w, 6)
        auction, lower = lower.cut_left(0.5 * upper.w, 6)
        piles, least = lower.cut_left(0.2 * upper.w, 6)
        tray, rest = rest.cut_top(0.188 * canvas.board.h, 6)
        panels = rest.columns(state.players, 6)
    _market(canvas, (buildings, auction, freedoms, piles), state, components, holder)
    _least_work(canvas, least, state, components)
    if holder == state.player and state.phase == game.ORIENTING:
        _turns(canvas, tray, state, components)
    else:
        _tray(canvas, tray, state, components, holder, cards)
    for seat, area in zip(seats, panels, strict=True):
        draw_player(canvas, area, state, components, seat, viewer in (None, seat), cards if seat == holder else [])


def example(canvas: Canvas, positions: list[Record], components: Record) -> str:
    """The work of seat 0's for which it owns the most."""
    turns = [state for state in positions if state.phase == game.ACTING] or positions
    held = [(state, card) for state in turns for card in listed(state.hands[0] & game.PROFESSION_CARDS)]
    state, card = max(held, key=lambda pair: pair[0].matched[0, pair[1]])
    draw_card(canvas, canvas.stack(96)._replace(w=150), state, components, 0, card)
    draw_player(canvas, canvas.stack(250), state, components, 0, True, listed(state.hands[0]))
    value = card_worth(state, components, 0, card)
    points, rest = divmod(value, VALUE_A_POINT)
    return (
        f"In the picture your {CARD_NAMES[card]}'s work is worth {value}: {work_sum(state, components, 0, card)}. "
        f"If that reaches the round's minimum, it pays {FLORINS_A_VALUE * value} florins, or {points} PP and "
        f"{FLORINS_A_VALUE * rest} florins, or a mix. The best work of the round earns {REWARD} PP more."
    )


def _inside(area: Rect) -> Rect:
    """A panel below its title."""
    return Rect(area.x + 5, area.y + 21, area.w - 10, area.h - 26)


def _market(canvas: Canvas, areas: tuple[Rect, ...], state: Record, components: Record, buyer: int | None) -> None:
    """The four panels of things to buy, each titled with what the buyer would pay."""

    def title(goods: str, price: int) -> str:
        return goods if buyer is None else f"{goods} cost {_price(state, buyer, price)}"

    buildings, auction, freedoms, piles = areas
    canvas.panel(buildings, title("Buildings", price_of(state, components, buyer or 0, 0)))
    _shelf(canvas, buildings, state, components, "build", range(game.BUILDINGS))
    canvas.panel(auction, f"At auction, from {OPENING_BID} florins")
    _shelf(canvas, auction, state, components, "open", range(game.FIRST_ITEM, game.FIRST_FREEDOM))
    about = pointing.pile(state, game.PRESTIGE_DECK, buyer, canvas.reader)
    canvas.regions["prestige"] = canvas.regions["prestige"]._replace(about=about)
    canvas.panel(freedoms, title("Freedoms", components.freedom_price))
    _shelf(canvas, freedoms, state, components, "freedom", range(game.FIRST_FREEDOM, game.THINGS))
    canvas.panel(piles, title("Cards", components.card_price))
    _piles(canvas, piles, state, buyer)


def _price(state: Record, seat: int, price: int) -> str:
    """A seat that is short of florins is told of the PP that it would give up."""
    needs_points = state.florins[seat] < price <= means(state, seat)
    return price_text(state, seat, price) if needs_points else f"{price} florins"


def _shelf(canvas: Canvas, area: Rect, state: Record, components: Record, verb: str, things: range) -> None:
    rows = 2 if area.h > 120 else 1
    for thing, slot in zip(things, _inside(area).grid(rows, len(things) // rows, 3), strict=True):
        name, is_sold = THING_NAMES[thing], has(state.sold, thing)
        icon = _stock(canvas, slot, name, "sold" if is_sold else state.supply[thing], thing == state.thing)
        action = "raise" if thing == state.thing and state.phase == game.BIDDING else f"{verb} {name}"
        canvas.region(name, slot, name, action, thing_name(thing), f"The supply has {state.supply[thing]}.")
        if thing < game.PIECES:
            draw_piece(canvas, icon, thing, listed(components.shapes[thing, 0]), 9)
        else:
            canvas.tag(name[0].upper(), around(icon.centre, 20, 20), SHADE, 13)


def _stock(canvas: Canvas, area: Rect, name: str, left: object, is_current: bool = False) -> Rect:
    """A thing's name and how many are left. It returns the room for its icon."""
    if is_current:
        canvas.box(area, GLOW, ACCENT, 2)
    (x, _), colour = area.centre, INK if left and left != "sold" else RULE
    canvas.text(name, (x, area.y + 8), 11, colour, "centre", area.w - 2)
    icon = Rect(x - 23, area.y + 16, 28, min(area.h - 23, 30))
    canvas.text(left, (x + 8, icon.centre[1]), 12, FAINT if left else RULE, width=area.w / 2 - 8)
    return icon


def _piles(canvas: Canvas, area: Rect, state: Record, buyer: int | None) -> None:
    for deck, slot in enumerate(_inside(area).columns(2, 3)):
        name = game.DECK_NAMES[deck]
        icon = _stock(canvas, slot, name, state.pile_sizes[deck])
        canvas.box(around(icon.centre, 16, 21), DECK_COLOURS[deck], INK, radius=3)
        about = pointing.pile(state, deck, buyer, canvas.reader)
        canvas.region(f"{name} pile", slot, name, f"buy {name}", f"{name} cards", about)


def _least_work(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area, "The least value of a work, by round")
    canvas.region("least work", area, "minimum")
    for round_, slot in enumerate(_inside(area).inset(4, area.h // 20).columns(game.ROUNDS, 3)):
        fill, colour = (ACCENT, PANEL) if round_ == state.round_index else (SHADE, INK)
        canvas.tag(components.least_work[round_], slot, fill, 15, RULE if round_ < state.round_index else colour)


def _is_choosing(state: Record, seat: int | None) -> bool:
    return bool(state.offer) and seat == state.player


def _cards_out(state: Record, holder: int | None) -> list[int]:
    """The cards that are shown in full: those that the viewer is choosing from, or else the viewer's hand."""
    if holder is None or (holder == state.player and state.phase == game.ORIENTING):
        return []
    if _is_choosing(state, holder):
        return listed(state.offer)
    saved = [RECRUITING_CARDS] if state.counts[holder, game.RECRUITING] else []
    return listed(state.hands[holder]) + saved


def _cards_across(canvas: Canvas) -> int:
    """On a narrow board."""
    return 4 if canvas.is_sideways else 3


def _turns(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    name = THING_NAMES[state.thing]
    canvas.panel(area, f"Ways to turn the {name}")
    turns = [turn for turn in range(game.ORIENTATIONS) if _spots(state, components, turn)]
    for turn, slot in zip(turns, _inside(area).columns(game.ORIENTATIONS, 4), strict=False):
        canvas.box(slot, PANEL, RULE)
        cells = listed(components.shapes[state.thing, turn])
        draw_piece(canvas, slot.inset(4), state.thing, cells, min(15, slot.w // 5))
        canvas.region(f"orient {turn}", slot, title=f"A way to turn the {name}", about="Pick it, and then a place.")


def _tray(canvas: Canvas, area: Rect, state: Record, components: Record, holder: int | None, cards: list[int]) -> None:
    if holder is None:
        canvas.panel(area, "The game is over" if state.round_index == game.ROUNDS - 1 else "The round is over")
        return
    if holder == state.player and state.phase in TRAY_TITLES:
        title, fill = TRAY_TITLES[state.phase]
        canvas.box(area, fill, RULE, radius=8)
        canvas.text(f"{canvas.title(holder)} must {title}", (area.x + 10, area.y + 12), 13, width=area.w - 20)
    else:
        hand = canvas.reader.say("{Whose} hand", holder)
        canvas.panel(area, f"{hand}. A work must be worth {components.least_work[state.round_index]} this round")
    across = _cards_across(canvas) if canvas.is_narrow else max(len(cards), 7)
    slots = _inside(area).grid(max(math.ceil(len(cards) / across), 1), across, 4)
    for card, slot in zip(cards, slots, strict=False):
        if card == RECRUITING_CARDS:
            draw_recruiting_cards(canvas, slot, state.counts[holder, game.RECRUITING])
        else:
            draw_card(canvas, slot, state, components, holder, card)


def draw_player(
    canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, is_shown: bool, cards_out: list[int]
) -> None:
    """Draw a seat's panel, with its estate and all that it holds.

    Args:
        canvas, area: Where to draw.
        state, components: The engine's records.
        seat: Whose panel.
        is_shown: Whether the viewer may see its florins and its hand.
        cards_out: Cards to leave out, since they are drawn in full elsewhere.
    """
    canvas.player(area, seat, f"{state.scores[seat]} PP", seat == state.player, about=PANEL_ABOUT)
    is_known = is_shown or components.open_money
    money = f"{state.florins[seat]} florins" if is_known else "florins hidden"
    canvas.text(money, (area.x + 10, area.y + 50), 13, INK if is_known else FAINT)
    if note := _standing(state, seat):
        canvas.tag(note, Rect(area.right - 84, area.y + 40, 76, 19), GLOW if "bids" in note else SHADE, 11)
    inner = Rect(area.x + 7, area.y + 62, area.w - 14, area.h - 68)
    if inner.w > 1.2 * inner.h:
        estate, holdings = inner.cut_left(min(inner.h, 0.62 * inner.w))
    else:
        estate, holdings = inner.cut_top(min(inner.w, 0.56 * inner.h), 6)
    draw_estate(canvas, estate, state, components, seat)
    hand = _hand(state, components, seat, is_shown, cards_out, canvas.reader)
    canvas.chips([*_holdings(state, seat, canvas.reader), *hand], holdings, 13, 1.9)


def _standing(state: Record, seat: int) -> str:
    if state.action_phase:
        return f"best work {state.best_work[seat]}" if state.best_work[seat] else ""
    if seat == state.high_bidder:
        return f"bids {state.price}"
    if not has(state.still_in, seat):
        return ""
    return "has passed" if state.phase == game.BIDDING and not has(state.bidders, seat) else "still in"


def _holdings(state: Record, seat: int, reader: Reader) -> Iterator[Chip]:
    """What lies open in front of a seat, beside its estate."""
    counts = state.counts[seat]
    for thing in (*range(game.FOREST, game.PRESTIGE), *range(game.FIRST_FREEDOM, game.THINGS)):
        if counts[thing]:
            name = THING_NAMES[thing]
            text = name if thing >= game.FIRST_FREEDOM else counted(counts[thing], name)
            about = reader.say("{Who} {has|have} {count}.", seat, count=counts[thing])
            yield Chip(text, PIECE_COLOURS.get(thing, SHADE), f"{name} of seat {seat}", name, about=about)
    works = [CARD_NAMES[card] for card in listed(state.face_up[seat])]
    if counts[game.WORKS]:
        yield Chip("works:", PANEL)
    about = f"It has made a work for {reader.name(seat)}. A rival can take it with a recruiting card, and use it again."
    yield from (Chip(name, WORK_COLOUR, name, name, f"recruit {name}", about) for name in works)
    if recruited := counts[game.WORKS] - len(works):
        about = "A rival has swapped a recruiting card for a profession here. That card still counts as a work."
        yield Chip(f"{recruited} recruited away", WORK_COLOUR, f"lost works of seat {seat}", "work", about=about)


def _hand(
    state: Record, components: Record, seat: int, is_shown: bool, cards_out: list[int], reader: Reader
) -> list[Chip]:
    hand = state.hands[seat]
    seen, chips = hand if is_shown else hand & state.recruited, []
    for card in listed(seen):
        if card not in cards_out:
            name, about = CARD_NAMES[card], pointing.card(state, components, seat, card, reader)
            text = f"{CARD_TITLES[card]}, {worth_label(state, components, seat, card)}"
            chips.append(Chip(text, DECK_COLOURS[deck_of(card)], name, name, about=about, title=CARD_TITLES[card]))
    for deck, name in enumerate(game.DECK_NAMES):
        if count := size(hand & ~seen & game.DECK_CARDS[deck]):
            text, about = counted(count, f"{name} card"), pointing.hidden_cards(seat, deck, count, reader)
            chips.append(Chip(text, DECK_COLOURS[deck], f"{name} cards of seat {seat}", name, about=about))
    if (count := state.counts[seat, game.RECRUITING]) and RECRUITING_CARDS not in cards_out:
        chips.append(Chip(counted(count, "recruiting card"), GLOW, f"recruiting of seat {seat}", "recruiting"))
    return [Chip("holds:", PANEL), *chips] if chips else []
