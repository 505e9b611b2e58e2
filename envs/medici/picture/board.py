"""Medici as a picture. Every seat sees the same table."""

import math
from collections.abc import Iterator, Sequence

from florentine.envs.drawing.canvas import ACCENT, FAINT, GLOW, INK, PANEL, RULE, SHADE, Canvas
from florentine.envs.drawing.picture import Gesture
from florentine.envs.drawing.shapes import Rect
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici import state as game
from florentine.envs.medici.actions import DRAW, PASS, STOP
from florentine.envs.medici.picture import pointing
from florentine.envs.medici.rules import pile_size
from florentine.envs.medici.words.rulebook import place_pays
from florentine.envs.words.reader import counted
from florentine.envs.words.story import Move

KIND_NAMES = (*game.COMMODITY_NAMES, "gold")
KIND_COLOURS = ("#b5cdf0", "#d3b595", "#dfe6a3", "#d5b6e6", "#f3ab98", "#ffd447")
ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
HULL, CARD_BACK = "#8a6240", "#3d5a73"


def stage(state: Record) -> str:
    """Return the day, as in "Day 2 of 3"."""
    return f"Day {state.day + 1} of {game.DAYS}"


def gestures(state: Record, components: Record, action: int) -> Iterator[Gesture]:
    """Yield the ways to draw, from the pile, and to start the auction, from the lot. Each also has a button."""
    if action == DRAW:
        yield from (Gesture(("the pile",)), Gesture(("draw",)))
    elif action == STOP:
        yield from (Gesture(("the lot",)), Gesture(("stop",)))


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    """Draw the ships, the lot, what cargoes and tracks pay, and the cards that may still come."""
    seats = list(range(state.players))
    if canvas.is_narrow:
        lot_height, ship_height = (84, 60) if canvas.is_sideways else (108, 84)
        lot, ships = canvas.stack(lot_height), [canvas.stack(ship_height) for _ in seats]
        cargo_pay, tracks, unseen = canvas.stack(76), canvas.stack(230), canvas.stack(124)
        seats = seats[viewer or 0 :] + seats[: viewer or 0]
    else:
        harbour, market = canvas.board.cut_left(0.56 * canvas.board.w)
        ships = harbour.rows(state.players)
        lot, market = market.cut_top(140)
        cargo_pay, market = market.cut_top(80)
        tracks, unseen = market.cut_top(market.h - 132)
    for seat, area in zip(seats, ships, strict=True):
        draw_player(canvas, area, state, components, seat)
    _lot(canvas, lot, state, components)
    draw_cargo_pay(canvas, cargo_pay, state, components)
    draw_tracks(canvas, tracks, state, components)
    _unseen(canvas, unseen, state, components)


def example(canvas: Canvas, positions: list[Record], components: Record) -> str:
    """Seat 0's payday, with a few cards bought at a fair price."""
    first_day = [position for position in reversed(positions) if position.day == 0]
    state = max(first_day, key=lambda position: (min(position.loaded[0], 3), position.scores[0]))
    draw_player(canvas, canvas.stack(84), state, components, 0)
    draw_cargo_pay(canvas, canvas.stack(76), state, components)
    draw_tracks(canvas, canvas.stack(200), state, components)
    cards = " + ".join(str(components.card_value[card]) for card in state.ships[0, : state.loaded[0]]) or "0"
    payday = pointing.payday(state, components, 0, canvas.reader)
    return (
        f"In the picture your cargo is worth {cards} = {state.cargo[0]}. {payday} "
        "Players who are level share the pay of their places."
    )


def _cards(canvas: Canvas, slots: list[Rect], components: Record, cards: list[int]) -> None:
    """Cards in the first slots, and the outlines of the others."""
    for area, card in zip(slots, cards, strict=False):
        kind, middle = components.card_kind[card], area.centre[0]
        canvas.box(area, KIND_COLOURS[kind], INK)
        size = min(area.h * 0.42, area.w * 0.6) // 1
        canvas.text(components.card_value[card], (middle, area.y + area.h * 0.36), size, anchor="centre")
        canvas.text(KIND_NAMES[kind], (middle, area.y + area.h * 0.78), 9 + area.h // 20, INK, "centre", area.w - 4)
    for area in slots[len(cards) :]:
        canvas.box(area, PANEL, RULE)


def draw_player(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int) -> None:
    """Draw a seat's panel, with its ship, what it would be paid, and its part in the auction."""
    about = f"{pointing.ship(state, components, seat)} {pointing.payday(state, components, seat, canvas.reader)}"
    canvas.player(area, seat, counted(state.scores[seat], "florin"), seat == state.player, about=about)
    cargo = f"cargo {state.cargo[seat]}"
    pay = f"{'paid' if state.player == NOBODY else 'would be paid'} {state.outlook[seat]}"
    if canvas.is_sideways:
        canvas.text(f"{cargo}, {pay}", (area.x + 10, area.y + 49), 11, FAINT, width=136)
    else:
        canvas.text(cargo, (area.x + 12, area.y + 53), 14)
        canvas.text(pay, (area.x + 12, area.y + 71), 12, FAINT)
    is_cramped = area.w < 500
    for place, note in enumerate(_bidding(state, seat, canvas.moves), int(seat == state.player)):
        left, top = (62 * place, 0) if is_cramped else (0, 23 * place)
        canvas.tag(note, Rect(area.right - 64 - left, area.y + 8 + top, 56, 19), GLOW if "bids" in note else SHADE, 12)
    if is_cramped:
        berth = Rect(area.x + 134, area.y + 30, area.w - 140, area.h - 33)
    else:
        berth = Rect(area.x + 148, area.y + 4, area.w - 216, area.h - 8)
    _ship(canvas, berth, state, components, seat)
    canvas.region(f"ship of seat {seat}", berth, title=canvas.reader.say("{Whose} ship", seat), about=about)


def _ship(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int) -> None:
    holds, keel = components.holds[state.players], min(20, area.h / 5)
    width, height = min(76 * holds, area.w - 2 * keel), min(88, area.h - keel - 3)
    cargo = Rect(area.centre[0] - width / 2, area.centre[1] - (height + keel + 3) / 2, width, height)
    left, right, deck = cargo.x, cargo.right, cargo.bottom + 3
    rail = [(left - keel, deck - 0.6 * keel), (left - 4, deck), (right + 4, deck), (right + keel, deck - 0.6 * keel)]
    canvas.polygon([*rail, (right - 6, deck + keel), (left + 6, deck + keel)], HULL)
    _cards(canvas, cargo.columns(holds, keel / 4), components, state.ships[seat, : state.loaded[seat]].tolist())


def _bidding(state: Record, seat: int, moves: Sequence[Move]) -> list[str]:
    if state.player == NOBODY:
        return []
    notes = ["selector"] if seat == state.selector else []
    place, turn = ((other - state.selector - 1) % state.players for other in (seat, state.player))
    if state.phase != game.AUCTION or place >= turn:
        return notes
    if seat == state.high_bidder:
        return [*notes, f"bids {state.high_bid}"]
    if not moves:  # the record keeps only the highest bid
        return [*notes, "out"]
    return [*notes, "passed" if moves[place - turn].action == PASS else "outbid"]


def _lot(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area)
    cards, words = Rect(area.x + 10, area.y + 26, area.w - 20, area.h - 38).cut_left(min(340, area.w - 124), 12)
    pile, lot = cards.cut_left(cards.w / 4 - 6, 14)
    for word, place, action in (("pile", pile, "draw"), ("lot", lot, "")):
        canvas.text(f"The {word}", (place.x, area.y + 14), 12, FAINT)
        canvas.region(f"the {word}", place, word, action)
    canvas.box(pile, CARD_BACK, INK)
    canvas.text(pile_size(state, components), (pile.centre[0], pile.y + pile.h * 0.36), 22, PANEL, "centre")
    canvas.text("left", (pile.centre[0], pile.y + pile.h * 0.78), 13, PANEL, "centre")
    turned = state.decks[state.day, state.turned - state.lot_size : state.turned]
    _cards(canvas, lot.columns(game.LARGEST_LOT, 5), components, turned.tolist())
    if state.player == NOBODY:
        return
    upper, lower = words.y + words.h * 0.22, words.y + words.h * 0.72
    canvas.text(f"worth {state.lot_value}", (words.x, upper), 21, width=words.w)
    if state.high_bidder != NOBODY:
        canvas.token(state.high_bidder, (words.x + 12, lower), 11)
        canvas.text(f"bids {state.high_bid}", (words.x + 29, lower), 20, ACCENT, width=words.w - 27)
    else:
        doing = "no bid yet" if state.phase == game.AUCTION else "being drawn"
        canvas.text(doing, (words.x, lower), 16, FAINT, width=words.w)


def draw_cargo_pay(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    """What each place pays. Ships that are level stand together on the best of the places that they share."""
    canvas.panel(area, "On payday, the most valuable cargoes earn")
    canvas.region("cargo pay", area, title="Cargo", about=pointing.cargo_places(state, components, canvas.reader))
    cargoes = state.cargo[: state.players]
    for place, slot in enumerate(Rect(area.x + 6, area.y + 23, area.w - 12, area.h - 29).columns(state.players, 3)):
        pay = components.cargo_pay[state.players, place, 0]
        canvas.box(slot, GLOW if pay else SHADE, radius=3)
        heading, room = slot.cut_top(18, 0)
        canvas.text(f"{ORDINALS[place]}: {pay}", heading.centre, 13, INK, "centre", slot.w - 2)
        seats = [seat for seat, cargo in enumerate(cargoes) if (cargoes > cargo).sum() == place]
        _huddle(canvas, room, seats, 3 if len(seats) > 4 else 4)


def draw_tracks(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    """Draw each commodity's track, with its bonuses and the seats' pieces."""
    canvas.panel(area, f"The highest on each track earn {place_pays(components.commodity_pay, state.players)}")
    canvas.region("the tracks", area, "track")
    names, grid = Rect(area.x + 6, area.y + 42, area.w - 12, area.h - 48).cut_left(42, 2)
    for commodity, slot in enumerate(names.rows(game.COMMODITIES, 2)):
        name = KIND_NAMES[commodity]
        canvas.tag(name, slot, KIND_COLOURS[commodity])
        about = pointing.track(state, components, commodity, canvas.reader)
        canvas.region(f"{name} track", slot._replace(w=area.w - 12), name, about=about)
    for level, column in enumerate(grid.columns(game.TOP_LEVEL + 1, 2)):
        bonus = components.bonus[level]
        title = f"+{bonus}" if bonus else level
        canvas.text(title, (column.centre[0], grid.y - 9), 12, INK, "centre", column.w - 2)
        for commodity, cell in enumerate(column.rows(game.COMMODITIES, 2)):
            canvas.box(cell, GLOW if bonus else SHADE, radius=3)
            seats = [seat for seat in range(state.players) if state.levels[commodity, seat] == level]
            _huddle(canvas, cell, seats, 3 if len(seats) > 4 else 2)


def _huddle(canvas: Canvas, area: Rect, seats: list[int], most_across: int) -> None:
    """Pieces in rows, about the middle of an area."""
    if not seats:
        return
    across = min(len(seats), most_across)
    rows = math.ceil(len(seats) / across)
    radius = min(10, area.w / across / 2.3, area.h / rows / 2.3)
    for index, seat in enumerate(seats):
        row, column = divmod(index, across)
        right = column - (min(len(seats) - row * across, across) - 1) / 2
        down = row - (rows - 1) / 2
        canvas.token(seat, (area.centre[0] + right * 2.25 * radius, area.centre[1] + down * 2.25 * radius), radius)


def _unseen(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    left_out = game.CARDS - components.cards[state.players]
    note = f" ({left_out} of these are not in the pile)" if left_out else ""
    canvas.panel(area, f"Not turned up today{note}")
    canvas.region("unseen cards", area, "pile", title="Cards that may still come")
    halves = Rect(area.x + 10, area.y + 26, area.w - 20, area.h - 35).columns(2, 10)
    for kind, row in enumerate(row for half in halves for row in half.rows(3, 5)):
        canvas.text(KIND_NAMES[kind], (row.x, row.centre[1]), 12)
        slots = row.cut_left(34, 0)[1].columns(game.CARDS_A_COMMODITY, 2)
        for card, slot in zip(range(kind * game.CARDS_A_COMMODITY, game.CARDS), slots, strict=False):
            if state.unseen[card]:
                canvas.tag(components.card_value[card], slot, KIND_COLOURS[kind], 14)
            else:
                canvas.box(slot, PANEL, SHADE)
