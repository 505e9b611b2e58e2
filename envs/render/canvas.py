"""What the games' pictures are drawn on. A canvas only lists shapes, so it needs no library and no display."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from florentine.envs.engine.jit import NOBODY
from florentine.envs.render.lettering import SMALLEST, fit, text_width, wrap
from florentine.envs.render.shapes import GAP, Box, Line, Point, Polygon, Rect, Shape, Text, around

PAPER, PANEL, SHADE, RULE = "#ece4d2", "#fcf9f1", "#e9e2d0", "#bfb49c"
INK, FAINT, ACCENT, GLOW = "#2a2522", "#6f6556", "#9c2f24", "#fbeab0"

# A seat has a colour, that colour's name, and a shape (its corners, and the angle of the first).
SEATS = (
    ("#56b4e9", "Blue", 24, 0),
    ("#e69f00", "Orange", 4, 45),
    ("#4cc39b", "Green", 4, 0),
    ("#e79bc5", "Pink", 6, 0),
    ("#f0e442", "Yellow", 5, -90),
    ("#c5c5d2", "Silver", 3, 90),
    ("#ee7b6e", "Red", 5, 90),
    ("#ffffff", "White", 6, 30),
)
NARROW = 600  # a board below this width is a phone's
SIDEWAYS = 500  # and from this width on, the phone is held sideways


def seat_colour(seat: int) -> str:
    return SEATS[seat][0]


def seat_name(seat: int) -> str:
    """The name of a seat's colour, by which players know it."""
    return SEATS[seat][1]


def seat_initial(seat: int) -> str:
    return seat_name(seat)[0]


class Region(NamedTuple):
    """A named part of a picture, which a person can pick or ask about in the browser."""

    area: Rect
    word: str = ""  # its entry in the game's glossary
    action: str = ""  # the move that it stands for, so that the page can say why that is not legal
    title: str = ""  # what to call it, if not `word`
    about: str = ""  # sentences on how it stands now, which go before the glossary's


class Chip(NamedTuple):
    """One of a row of small labels. With a `region` it is a region too. One that ends in a colon starts a row."""

    text: str
    fill: str = SHADE
    region: str = ""
    word: str = ""
    action: str = ""
    about: str = ""


class Canvas:
    """One picture. A game draws on `board`, or if that `is_narrow`, on panels that it takes from `stack`.

    Text shrinks to fit the room that it is given.

    Args:
        board: The area to fill.
        names: Who sits at each seat, such as a bot's name.
        titles: What players call each seat, such as "You" or "Green". Without them, seats go by their numbers.
    """

    def __init__(self, board: Rect, names: Mapping[int, str] | None = None, titles: Sequence[str] = ()) -> None:
        self.board = board
        self.is_narrow = board.w < NARROW
        self.is_sideways = SIDEWAYS <= board.w < NARROW
        self.names = names or {}
        self.titles = titles
        self.shapes: list[Shape] = []
        self.regions: dict[str, Region] = {}

    def stack(self, height: float) -> Rect:
        """Room for the next panel of a narrow board, which grows downwards."""
        area = Rect(self.board.x, self.board.bottom + GAP * bool(self.board.h), self.board.w, height)
        self.board = self.board._replace(h=area.bottom - self.board.y)
        return area

    def title(self, seat: int) -> str:
        """What a seat is called in this picture."""
        return self.titles[seat] if self.titles else f"Seat {seat}"

    def region(self, name: str, area: Rect, word: str = "", action: str = "", title: str = "", about: str = "") -> None:
        """Name a part of the picture. `Region` describes the other arguments."""
        self.regions[name] = Region(area, word, action, title, about)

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

    def paragraph(self, text: str, area: Rect, size: float = 14, colour: str = INK, is_centred: bool = False) -> None:
        """Lines that start at the top of an area, or that lie about its middle."""
        while len(lines := wrap(text, size, area.w)) * (size + 2) > area.h and size > SMALLEST:
            size -= 0.5
        top = area.centre[1] - len(lines) * (size + 2) / 2 if is_centred else area.y
        for row, line in enumerate(lines):
            self.text(line, (area.x, top + (row + 0.5) * (size + 2)), size, colour, width=area.w)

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
                self.region(chip.region, slot, chip.word, chip.action, about=chip.about)

    def panel(self, area: Rect, title: str = "", active: bool = False) -> None:
        self.box(area, PANEL, ACCENT if active else RULE, 3 if active else 1, 8)
        self.text(title, (area.x + 10, area.y + 12), 12, FAINT, width=area.w - 20)

    def token(self, seat: int, centre: Point, radius: float = 12) -> None:
        """A seat's piece, or for NOBODY an empty place for one."""
        if seat == NOBODY:
            self.box(around(centre, 1.4 * radius, 1.4 * radius), SHADE, radius=0.7 * radius)
            return
        colour, _, corners, start = SEATS[seat]
        reach = radius * 0.95 / math.sqrt(math.cos(math.pi / corners))  # so that the shapes look equally large
        angles = [math.radians(start + 360 * corner / corners) for corner in range(corners)]
        self.polygon([(centre[0] + reach * math.cos(a), centre[1] + reach * math.sin(a)) for a in angles], colour)
        self.text(seat_initial(seat) if self.titles else seat, centre, round(radius * 1.2), anchor="centre")

    def player(self, area: Rect, seat: int, score: str, to_move: bool, note: str = "", about: str = "") -> None:
        """A seat's panel. Its top 42 units hold the seat's piece, name and score, and a note or "to move"."""
        self.panel(area, active=to_move)
        self.region(f"seat {seat}", area, title=f"Seat {seat}", about=about)
        self.token(seat, (area.x + 22, area.y + 22), 12)
        title, room = self.title(seat), min(area.w - 108, 104)
        indent = text_width(title, 12) + 5
        self.text(title, (area.x + 42, area.y + 13), 12, width=room)
        self.text(self.names.get(seat, ""), (area.x + 42 + indent, area.y + 13), 10, FAINT, width=max(room - indent, 0))
        self.text(score, (area.x + 42, area.y + 30), 17, width=room)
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
