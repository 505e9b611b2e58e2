"""Medici as a picture. Every seat sees the same table."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici import state as game
from florentine.envs.medici.rules import pile_size
from florentine.envs.render.canvas import (
    ACCENT,
    BOARD,
    FAINT,
    GAP,
    GLOW,
    INK,
    PANEL,
    RULE,
    SHADE,
    Canvas,
    Rect,
    split,
)

KIND_NAMES = (*game.COMMODITY_NAMES, "gold")
KIND_COLOURS = ("#b5cdf0", "#d3b595", "#dfe6a3", "#d5b6e6", "#f3ab98", "#ffd447")
HULL = "#8a6240"
SHIPS_WIDTH = 720


def stage(state: Record) -> str:
    return f"Day {state.day + 1} of {game.DAYS}"


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    ships = Rect(BOARD.topleft, (SHIPS_WIDTH, BOARD.h))
    for seat, area in enumerate(split(ships, state.players, across=False)):
        _player(canvas, area, state, components, seat)
    left, width = ships.right + GAP, BOARD.w - SHIPS_WIDTH - GAP
    _lot(canvas, Rect(left, BOARD.y, width, 154), state, components)
    _tracks(canvas, Rect(left, BOARD.y + 162, width, 316), state, components)
    _unseen(canvas, Rect(left, BOARD.y + 486, width, 154), state, components)


def _card(canvas: Canvas, area: Rect, components: Record, card: int) -> None:
    kind = components.card_kind[card]
    canvas.box(area, KIND_COLOURS[kind], INK)
    canvas.text(components.card_value[card], (area.centerx, area.y + area.h * 0.38), area.h * 2 // 5, anchor="center")
    canvas.text(KIND_NAMES[kind], (area.centerx, area.y + area.h * 0.78), 11 + area.h // 24, anchor="center")


def _player(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int) -> None:
    canvas.player(area, seat, f"{state.scores[seat]} florins", seat == state.player)
    pay = "paid" if state.player == NOBODY else "would be paid"
    canvas.text(f"cargo {state.cargo[seat]}", (area.x + 14, area.y + 56), 15)
    canvas.text(f"{pay} {state.outlook[seat]}", (area.x + 14, area.y + 78), 14, FAINT)
    for row, note in enumerate(_bidding(state, seat)):
        canvas.tag(note, Rect(area.right - 86, area.y + 40 + 26 * row, 76, 22), GLOW if "bids" in note else SHADE)
    holds = components.holds[state.players]
    step, height = min(76, 420 // holds), min(84, area.h - 42)
    left, right = area.x + 190, area.x + 190 + holds * step
    top = area.centery - (height + 24) // 2
    deck = top + height + 3
    hull = [(left - 26, deck - 12), (left - 8, deck), (right + 2, deck), (right + 22, deck - 12)]
    canvas.polygon([*hull, (right - 6, deck + 20), (left + 2, deck + 20)], HULL)
    for hold in range(holds):
        slot = Rect(left + hold * step, top, step - 6, height)
        if hold < state.loaded[seat]:
            _card(canvas, slot, components, state.ships[seat, hold])
        else:
            canvas.box(slot, PANEL, RULE)


def _bidding(state: Record, seat: int) -> list[str]:
    if state.player == NOBODY:
        return []
    notes = ["selector"] * int(seat == state.selector)
    place, turn = ((other - state.selector - 1) % state.players for other in (seat, state.player))
    if state.phase == game.AUCTION and place < turn:
        notes.append(f"bids {state.high_bid}" if seat == state.high_bidder else "out")
    return notes


def _lot(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area, "The lot")
    for place in range(game.LARGEST_LOT):
        slot = Rect(area.x + 12 + 92 * place, area.y + 32, 84, 110)
        if place < state.lot_size:
            _card(canvas, slot, components, state.decks[state.day, state.turned - state.lot_size + place])
        else:
            canvas.box(slot, PANEL, RULE)
    if state.player == NOBODY:
        return
    left = area.x + 304
    canvas.text(f"worth {state.lot_value}", (left, area.y + 48), 22)
    if state.high_bidder != NOBODY:
        canvas.token(state.high_bidder, (left + 13, area.y + 86), 13)
        canvas.text(f"bids {state.high_bid}", (left + 34, area.y + 87), 22, ACCENT)
    else:
        canvas.text("no bid yet" if state.phase == game.AUCTION else "being drawn", (left, area.y + 87), 18, FAINT)
    canvas.text(f"{pile_size(state, components)} left in the pile", (left, area.y + 126), 15, FAINT)


def _tracks(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area, "Tracks, with today's cargo")
    grid = Rect(area.x + 66, area.y + 52, area.w - 72, area.h - 58)
    for level, column in enumerate(split(grid, game.TOP_LEVEL + 1, gap=2)):
        bonus = components.bonus[level]
        canvas.text(f"{level} +{bonus}" if bonus else level, (column.centerx, grid.y - 11), 13, anchor="center")
        for commodity, cell in enumerate(split(column, game.COMMODITIES, across=False, gap=2)):
            canvas.box(cell, GLOW if bonus else SHADE, radius=3)
            if level == 0:
                canvas.tag(KIND_NAMES[commodity], Rect(area.x + 8, cell.y, 54, cell.h), KIND_COLOURS[commodity])
            _huddle(canvas, cell, [seat for seat in range(state.players) if state.levels[commodity, seat] == level])


def _huddle(canvas: Canvas, area: Rect, seats: list[int]) -> None:
    """Pieces in one or two rows, about the middle of an area."""
    across = 3 if len(seats) > 4 else 2
    rows, radius = -(-len(seats) // across), 8 if len(seats) > 4 else 10
    for index, seat in enumerate(seats):
        row, column = divmod(index, across)
        right = (column - (min(len(seats) - row * across, across) - 1) / 2) * 2.35 * radius
        canvas.token(seat, (area.centerx + right, area.centery + (row - (rows - 1) / 2) * 23), radius)


def _unseen(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    left_out = game.CARDS - components.cards[state.players]
    canvas.panel(area, "Not turned up today" + f" ({left_out} of these are not in the pile)" * bool(left_out))
    for card in range(game.CARDS):
        kind, copy = divmod(card, game.CARDS_A_COMMODITY)
        left, top = area.x + 12 + 262 * (kind // 3), area.y + 34 + 38 * (kind % 3)
        if copy == 0:
            canvas.text(KIND_NAMES[kind], (left, top + 16), 13)
        slot = Rect(left + 44 + 29 * copy, top, 26, 32)
        if state.unseen[card]:
            canvas.tag(components.card_value[card], slot, KIND_COLOURS[kind], 15)
        else:
            canvas.box(slot, PANEL, SHADE)
