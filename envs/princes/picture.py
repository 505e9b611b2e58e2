"""The Princes of Florence as a picture."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.state import CARD_NAMES, SIDE, THING_NAMES
from florentine.envs.princes.view import card_worth, question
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
from florentine.envs.render.story import counted

BUILDING_COLOURS = ("#e2a57f", "#d9b3d6", "#e6c27a", "#c9a88b", "#f0a5a5")
PIECE_COLOURS = {
    **{piece: BUILDING_COLOURS[piece % len(BUILDING_COLOURS)] for piece in range(game.BUILDINGS)},
    game.FOREST: "#6fae72",
    game.LAKE: "#92c4ea",
    game.PARK: "#c6e39a",
    game.PALAZZO: "#b9b4ad",
}
CELL = 30
SHELVES = (
    ("Buildings", range(game.BUILDINGS)),
    ("At auction", range(game.FIRST_ITEM, game.FIRST_FREEDOM)),
    ("Freedoms", range(game.FIRST_FREEDOM, game.THINGS)),
)


def stage(state: Record) -> str:
    phase = (
        ""
        if state.player == NOBODY or state.phase == game.DISCARDING
        else ": actions"
        if state.action_phase
        else ": auctions"
    )
    return f"Round {state.round_index + 1} of {game.ROUNDS}{phase}"


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    slots = split(Rect(BOARD.topleft, (BOARD.w, 104)), game.THINGS, gap=4)
    for title, things in SHELVES:
        canvas.panel(slots[things[0]].union(slots[things[-1]]), title)
        for thing in things:
            _stock(canvas, slots[thing].move(0, 12).inflate(-2, -30), state, components, thing)
    _decision(canvas, Rect(BOARD.x, BOARD.y + 104 + GAP, BOARD.w, 48), state, components, viewer)
    for seat, area in enumerate(split(Rect(BOARD.x, BOARD.y + 168, BOARD.w, BOARD.h - 168), state.players)):
        _player(canvas, area, state, components, seat, viewer in (None, seat))


def _piece(canvas: Canvas, corner: tuple[int, int], side: int, cells: list[int], colour: str) -> None:
    """Squares of one colour, with a line round the outside."""
    squares = {divmod(cell, SIDE) for cell in cells}
    areas = {(row, col): Rect(corner[0] + col * side, corner[1] + row * side, side, side) for row, col in squares}
    for area in areas.values():
        canvas.box(area, colour, radius=0)
    for (row, column), area in areas.items():
        for neighbour, ends in (
            ((row - 1, column), (area.topleft, area.topright)),
            ((row + 1, column), (area.bottomleft, area.bottomright)),
            ((row, column - 1), (area.topleft, area.bottomleft)),
            ((row, column + 1), (area.topright, area.bottomright)),
        ):
            if neighbour not in squares:
                canvas.line(*ends)


def _stock(canvas: Canvas, area: Rect, state: Record, components: Record, thing: int) -> None:
    is_sold = has(state.sold, thing)
    if thing == state.thing:
        canvas.box(area, GLOW, ACCENT, 2)
    colour = FAINT if is_sold or not state.supply[thing] else INK
    canvas.text(THING_NAMES[thing], (area.centerx, area.y + 11), 11, colour, "center", area.w - 6)
    if thing < game.PIECES:
        cells = listed(components.shapes[thing, 0])
        width, height = max(cell % SIDE for cell in cells) + 1, cells[-1] // SIDE + 1
        side = min(10, 30 // height, 50 // width)
        corner = (area.centerx - side * width // 2, area.y + 37 - side * height // 2)
        _piece(canvas, corner, side, cells, PIECE_COLOURS[thing])
    else:
        canvas.tag(THING_NAMES[thing][0].upper(), Rect(area.centerx - 13, area.y + 23, 26, 28), SHADE, 16, colour)
    left = f"{state.supply[thing]}{', sold' if is_sold else ' left'}"
    canvas.text(left, (area.centerx, area.bottom - 10), 12, colour, "center")


def _decision(canvas: Canvas, area: Rect, state: Record, components: Record, viewer: int | None) -> None:
    canvas.panel(area)
    least = ", ".join(map(str, components.least_work[state.round_index :]))
    canvas.text(f"Least work from now on: {least}", (area.right - 10, area.y + 15), 13, INK, "midright", 340)
    piles = ", ".join(f"{left} {name}" for name, left in zip(game.DECK_NAMES, state.pile_sizes, strict=True))
    canvas.text(f"Piles: {piles}", (area.right - 10, area.y + 34), 13, FAINT, "midright", 340)
    if state.player != NOBODY:
        lines = [f"Seat {state.player} {question(state, components)}."]
        if state.offer and viewer in (None, state.player):
            lines.append(_unbroken(_cards(state, components, state.player, state.offer)))
        canvas.paragraph(lines, Rect(area.x + 10, area.y + 6, area.w - 370, area.h - 8), 15)


def _cards(state: Record, components: Record, seat: int, cards: int) -> list[str]:
    return [f"{CARD_NAMES[card]} ({card_worth(state, components, seat, card)})" for card in listed(cards)]


def _unbroken(items: list[str]) -> str:
    """A list that wraps only between its items."""
    return ", ".join(item.replace(" ", "\N{NO-BREAK SPACE}") for item in items)


def _player(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, is_shown: bool) -> None:
    canvas.player(area, seat, f"{state.scores[seat]} PP", seat == state.player)
    money = f"{state.florins[seat]} florins" if is_shown or components.open_money else "florins hidden"
    canvas.text(money, (area.x + 12, area.y + 52), 14, FAINT)
    if note := _standing(state, seat):
        canvas.tag(note, Rect(area.right - 116, area.y + 40, 106, 22), GLOW if "bids" in note else SHADE)
    _estate(canvas, (area.centerx - SIDE * CELL // 2 + 6, area.y + 82), state, seat)
    top = area.y + 82 + SIDE * CELL + 8
    lines = _holdings(state, components, seat, is_shown)
    canvas.paragraph(lines, Rect(area.x + 10, top, area.w - 20, area.bottom - top - 4), 14)


def _standing(state: Record, seat: int) -> str:
    if state.action_phase:
        return f"best work {state.best_work[seat]}" if state.best_work[seat] else ""
    if seat == state.high_bidder:
        return f"bids {state.price}"
    if not has(state.still_in, seat):
        return ""
    return "has passed" if state.phase == game.BIDDING and not has(state.bidders, seat) else "still in"


def _estate(canvas: Canvas, corner: tuple[int, int], state: Record, seat: int) -> None:
    left, top = corner
    canvas.box(Rect(corner, (SIDE * CELL, SIDE * CELL)), PANEL, radius=0)
    for step in range(SIDE + 1):
        canvas.line((left, top + step * CELL), (left + SIDE * CELL, top + step * CELL), RULE)
        canvas.line((left + step * CELL, top), (left + step * CELL, top + SIDE * CELL), RULE)
    for step, letter in enumerate("abcdefg"):
        canvas.text(letter, (left + (step + 0.5) * CELL, top - 8), 11, FAINT, "center")
        canvas.text(step + 1, (left - 8, top + (step + 0.5) * CELL), 11, FAINT, "center")
    pieces = {piece: (state.grids[seat] == piece).nonzero()[0].tolist() for piece in PIECE_COLOURS}
    for piece, cells in pieces.items():
        _piece(canvas, corner, CELL, cells, PIECE_COLOURS[piece])
    for piece, cells in pieces.items():
        if cells:
            first, length = _longest_row(cells)
            centre = (left + (first % SIDE + length / 2) * CELL, top + (first // SIDE + 0.5) * CELL)
            name = "palazzo" if piece == game.PALAZZO else THING_NAMES[piece]
            canvas.text(name, centre, 12, anchor="center", width=length * CELL - 4)


def _longest_row(cells: list[int]) -> tuple[int, int]:
    """The first cell and the length of the longest run along a row, where a name fits best."""
    lengths: dict[int, int] = {}
    for cell in reversed(cells):
        lengths[cell] = 1 + (lengths.get(cell + 1, 0) if (cell + 1) % SIDE else 0)
    return max(lengths.items(), key=lambda run: run[1])


def _holdings(state: Record, components: Record, seat: int, is_shown: bool) -> list[str]:
    counts, hand = state.counts[seat], state.hands[seat]
    owned = [counted(counts[item], THING_NAMES[item]) for item in range(game.FOREST, game.PRESTIGE) if counts[item]]
    owned += [THING_NAMES[freedom] for freedom in range(game.FIRST_FREEDOM, game.THINGS) if counts[freedom]]
    works = [CARD_NAMES[card] for card in listed(state.face_up[seat])]
    works += ["recruiting"] * (counts[game.WORKS] - len(works))
    seen = hand if is_shown else hand & state.recruited
    unseen = [size(hand & ~seen & cards) for cards in game.DECK_CARDS]
    held = _cards(state, components, seat, seen)
    for name, count in zip((*game.DECK_NAMES, "recruiting"), (*unseen, counts[game.RECRUITING]), strict=True):
        held += [counted(count, f"{name} card")] * bool(count)
    parts = {"HAS": owned, "WORKS": works, "HAND": held}
    return [f"{title}  {_unbroken(words)}" for title, words in parts.items() if words]
