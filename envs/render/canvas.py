"""What the games' pictures are drawn on. A canvas only lists shapes, so it needs no library and no display."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from florentine.envs.engine.jit import NOBODY
from florentine.envs.render.lettering import SMALLEST, fit, text_width, wrap
from florentine.envs.render.shapes import GAP, Box, Line, Point, Polygon, Rect, Shape, Text, around

PAPER, PANEL, SHADE, RULE = "#ece4d2", "#fcf9f1", "#e9e2d0", "#bfb49c"
INK, FAINT, ACCENT, GLOW = "#2a2522", "#6f6556", "#9c2f24", "#fbeab0"

# A seat has a colour, a shape (its corners, and the angle of the first) and its number.
SEATS = (
    ("#56b4e9", 24, 0),
    ("#e69f00", 4, 45),
    ("#4cc39b", 4, 0),
    ("#e79bc5", 6, 0),
    ("#f0e442", 5, -90),
    ("#c5c5d2", 3, 90),
)
NARROW = 600  # a board below this width is a phone's


def seat_colour(seat: int) -> str:
    return SEATS[seat % len(SEATS)][0]


class Region(NamedTuple):
    """A named part of a picture, which a person can pick or ask about in the browser."""

    area: Rect
    word: str = ""  # its entry in the game's glossary
    action: str = ""  # the move that it stands for, so that the page can say why that is not legal


class Chip(NamedTuple):
    """One of a row of small labels. With a `region` it is a region too. One that ends in a colon starts a row."""

    text: str
    fill: str = SHADE
    region: str = ""
    word: str = ""
    action: str = ""


class Canvas:
    """One picture. A game draws on `board`, or if that `is_narrow`, on panels that it takes from `stack`.

    Text shrinks to fit the room that it is given.
    """

    def __init__(self, board: Rect, names: Mapping[int, str] | None = None) -> None:
        self.board = board
        self.is_narrow = board.w < NARROW
        self.names = names or {}  # who sits at each seat
        self.shapes: list[Shape] = []
        self.regions: dict[str, Region] = {}

    def stack(self, height: float) -> Rect:
        """Room for the next panel of a narrow board, which grows downwards."""
        area = Rect(self.board.x, self.board.bottom + GAP * bool(self.board.h), self.board.w, height)
        self.board = self.board._replace(h=area.bottom - self.board.y)
        return area

    def region(self, name: str, area: Rect, word: str = "", action: str = "") -> None:
        self.regions[name] = Region(area, word, action)

    def box(self, area: Rect, fill: str, edge: str | None = None, line: int = 1, radius: float = 6) -> None:
        self.shapes.append(Box(area, fill, edge, line, radius))

    def line(self, start: Point, end: Point, colour: str = INK, width: int = 1) -> None:
        self.shapes.append(Line(start, end, colour, width))

    def polygon(self, points: Sequence[Point], fill: str, edge: str = INK) -> None:
        self.shapes.append(Polygon(tuple(points), fill, edge))

    def text(
        self,
        text: object,
        at: Point,
        size: float = 14,
        colour: str = INK,
        anchor: Literal["left", "centre", "right"] = "left",
        width: float = math.inf,
    ) -> None:
        """One line, with the middle of its left end, of its right end or of the whole at `at`."""
        label, size = fit(str(text), size, width)
        if label:
            width, align = text_width(label, size), {"left": 0, "centre": 0.5, "right": 1}[anchor]
            self.shapes.append(Text(label, Rect(at[0] - width * align, at[1] - size / 2, width, size), colour, align))

    def paragraph(self, text: str, area: Rect, size: float = 14, colour: str = INK) -> None:
        while len(lines := wrap(text, size, area.w)) * (size + 2) > area.h and size > SMALLEST:
            size -= 0.5
        for row, line in enumerate(lines):
            self.text(line, (area.x, area.y + (row + 0.5) * (size + 2)), size, colour, width=area.w)

    def tag(self, text: object, area: Rect, fill: str, size: float = 13, colour: str = INK) -> None:
        """A word on a patch of colour."""
        self.box(area, fill, radius=min(6, area.h / 4))
        self.text(text, area.centre, size, colour, "centre", area.w - 4)

    def chips(self, chips: Sequence[Chip], area: Rect, size: float = 12, leading: float = 1.8) -> None:
        """Tags in as many rows as they need. From one row to the next is `leading` times the size."""
        while (slots := _flow(chips, area, size, leading)) and slots[-1].bottom > area.bottom and size > SMALLEST:
            size -= 0.5
        for chip, slot in zip(chips, slots, strict=True):
            self.tag(chip.text, slot, chip.fill, size)
            if chip.region:
                self.region(chip.region, slot, chip.word, chip.action)

    def panel(self, area: Rect, title: str = "", active: bool = False) -> None:
        self.box(area, PANEL, ACCENT if active else RULE, 3 if active else 1, 8)
        self.text(title, (area.x + 10, area.y + 12), 12, FAINT, width=area.w - 20)

    def token(self, seat: int, centre: Point, radius: float = 12) -> None:
        """A seat's piece, or for NOBODY an empty place for one."""
        if seat == NOBODY:
            self.box(around(centre, 1.4 * radius, 1.4 * radius), SHADE, radius=0.7 * radius)
            return
        colour, corners, start = SEATS[seat % len(SEATS)]
        reach = radius * 0.95 / math.sqrt(math.cos(math.pi / corners))  # so that the shapes look equally large
        angles = [math.radians(start + 360 * corner / corners) for corner in range(corners)]
        self.polygon([(centre[0] + reach * math.cos(a), centre[1] + reach * math.sin(a)) for a in angles], colour)
        self.text(seat, centre, round(radius * 1.2), anchor="centre")

    def player(self, area: Rect, seat: int, score: str, to_move: bool, note: str = "") -> None:
        """A seat's panel. Its top 42 units hold the seat's piece, score and name, and a note or "to move"."""
        self.panel(area, active=to_move)
        self.region(f"seat {seat}", area)
        self.token(seat, (area.x + 22, area.y + 22), 12)
        name, room = self.names.get(seat, ""), min(area.w - 108, 104)
        self.text(score, (area.x + 42, area.y + (16 if name else 22)), 17, width=room)
        self.text(name, (area.x + 42, area.y + 32), 11, FAINT, width=room)
        slot = Rect(area.right - 64, area.y + 8, 56, 19)
        if to_move:
            self.tag("to move", slot, ACCENT, 12, PANEL)
        elif note:
            self.tag(note, slot, SHADE, 12)


def _flow(chips: Sequence[Chip], area: Rect, size: float, leading: float) -> list[Rect]:
    slots: list[Rect] = []
    left, top = area.x, area.y
    for chip in chips:
        width = min(text_width(chip.text, size) + 0.8 * size, area.w)
        if slots and (left + width > area.right or chip.text.endswith(":")):
            left, top = area.x, top + leading * size
        slots.append(Rect(left, top, width, 1.55 * size))
        left += width + size / 4
    return slots
