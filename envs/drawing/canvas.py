"""What the games' pictures are drawn on. A canvas only lists shapes, so it needs no library and no display."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from florentine.envs.drawing.lettering import SMALLEST, fit, text_width, wrap
from florentine.envs.drawing.shapes import GAP, Box, Line, Point, Polygon, Rect, Shape, Text, around
from florentine.envs.engine.jit import NOBODY
from florentine.envs.words.reader import COLOURS, TYPIST, Reader, capitalised
from florentine.envs.words.story import Move

PAPER, PANEL, SHADE, RULE = "#ece4d2", "#fcf9f1", "#e9e2d0", "#bfb49c"
INK, FAINT, ACCENT, GLOW = "#2a2522", "#6f6556", "#9c2f24", "#fbeab0"

# A seat has a colour, which `COLOURS` names, and a shape (its corners, and the angle of the first).
SEATS = (
    ("#56b4e9", 24, 0),
    ("#e69f00", 4, 45),
    ("#4cc39b", 4, 0),
    ("#e79bc5", 6, 0),
    ("#f0e442", 5, -90),
    ("#c5c5d2", 3, 90),
    ("#ee7b6e", 5, 90),
    ("#ffffff", 6, 30),
)
NARROW = 600  # a board below this width is a phone's
SIDEWAYS = 500  # and from this width on, the phone is held sideways


def seat_colour(seat: int) -> str:
    """Return a seat's colour, as `#rrggbb`."""
    return SEATS[seat][0]


def seat_name(seat: int) -> str:
    """Return the name of a seat's colour, by which players know it."""
    return COLOURS[seat]


def seat_initial(seat: int) -> str:
    """Return the letter on a seat's pieces, which tells them apart without their colour."""
    return seat_name(seat)[0]


class Region(NamedTuple):
    """A named part of a picture, which a person can pick or ask about in the browser.

    Attributes:
        area, word, action, title, about: As for `Canvas.region`.
    """

    area: Rect
    word: str = ""
    action: str = ""
    title: str = ""
    about: str = ""


class Chip(NamedTuple):
    """One of a row of small labels, for `Canvas.chips`.

    Attributes:
        text: The label. One that ends in a colon starts a row.
        fill: Its colour, as `#rrggbb`.
        region: If given, the chip is also a region of this name.
        word: As for `Canvas.region`.
        action: As for `Canvas.region`.
        about: As for `Canvas.region`.
        title: As for `Canvas.region`.
    """

    text: str
    fill: str = SHADE
    region: str = ""
    word: str = ""
    action: str = ""
    about: str = ""
    title: str = ""


class Canvas:
    """One picture. A game draws on `board`, or if that `is_narrow`, on panels that it takes from `stack`.

    Text shrinks to fit the room that it is given.

    Args:
        board: The area to fill.
        names: Who sits at each seat, such as a bot's name.
        reader: The `Reader` for whom the seats are named.
        moves: Those that led to the position, for what its record does not keep. Each has its `seat` and `action`, and
            the records `before` and `after` it, secrets included. There are none if the past is unknown.

    Attributes:
        is_narrow: Whether the board is a phone's, which starts with no height and grows with each `stack`.
        is_sideways: Whether that phone is held sideways.
        shapes: All that has been drawn, from the bottom layer up.
        regions: The named parts of the picture.
    """

    def __init__(
        self, board: Rect, names: Mapping[int, str] | None = None, reader: Reader = TYPIST, moves: Sequence[Move] = ()
    ) -> None:
        self.board = board
        self.is_narrow = board.w < NARROW
        self.is_sideways = SIDEWAYS <= board.w < NARROW
        self.names = names or {}
        self.reader = reader
        self.moves = moves
        self.shapes: list[Shape] = []
        self.regions: dict[str, Region] = {}

    def stack(self, height: float) -> Rect:
        """Return the room for the next panel of a narrow board, which grows downwards.

        Args:
            height: Of the panel.
        """
        gap = GAP if self.board.h else 0
        area = Rect(self.board.x, self.board.bottom + gap, self.board.w, height)
        self.board = self.board._replace(h=area.bottom - self.board.y)
        return area

    def title(self, seat: int) -> str:
        """Return what a seat is called in this picture.

        Args:
            seat: Its number.
        """
        return capitalised(self.reader.name(seat))

    def region(self, name: str, area: Rect, word: str = "", action: str = "", title: str = "", about: str = "") -> None:
        """Name a part of the picture, which a person can then pick or point at in the browser.

        Args:
            name: By which a `Gesture` picks it.
            area: Where it is.
            word: Its entry in the game's glossary.
            action: The move that it stands for, so that the page can say why that is not legal.
            title: What to call it, if not `word`.
            about: Sentences on how it stands now, which go before the glossary's.
        """
        self.regions[name] = Region(area, word, action, title, about)

    def box(self, area: Rect, fill: str, edge: str | None = None, line: int = 1, radius: float = 6) -> None:
        """Draw a rectangle.

        Args:
            area: Where it is.
            fill: Its colour, as `#rrggbb`.
            edge: The colour of its edge, if it has one.
            line: The width of that edge.
            radius: Of its corners.
        """
        self.shapes.append(Box(area, fill, edge, line, radius))

    def line(self, start: Point, end: Point, colour: str = INK, width: int = 1) -> None:
        """Draw a straight line.

        Args:
            start, end: Its ends, each as `(x, y)`.
            colour: As `#rrggbb`.
            width: How thick it is.
        """
        self.shapes.append(Line(start, end, colour, width))

    def polygon(self, points: Sequence[Point], fill: str, edge: str = INK) -> None:
        """Draw a filled polygon.

        Args:
            points: Its corners, each as `(x, y)`.
            fill, edge: Its colour and that of its edge.
        """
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
        """Write one line.

        Args:
            text: Anything, which is written as `str` gives it.
            at: Where the middle of its left end, of the whole or of its right end is.
            size: The height of the letters, at most.
            colour: As `#rrggbb`.
            anchor: Which of those three points `at` is.
            width: The room that it shrinks to fit.
        """
        label, size = fit(str(text), size, width)
        if label:
            width, align = text_width(label, size), {"left": 0, "centre": 0.5, "right": 1}[anchor]
            self.shapes.append(Text(label, Rect(at[0] - width * align, at[1] - size / 2, width, size), colour, align))

    def paragraph(self, text: str, area: Rect, size: float = 14, colour: str = INK, is_centred: bool = False) -> None:
        """Write text in as many lines as it needs.

        Args:
            text: What to write.
            area: The room that it shrinks to fit.
            size, colour: As for `text`.
            is_centred: Whether the lines lie about the middle of the area, and do not start at its top.
        """
        while len(lines := wrap(text, size, area.w)) * (size + 2) > area.h and size > SMALLEST:
            size -= 0.5
        top = area.centre[1] - len(lines) * (size + 2) / 2 if is_centred else area.y
        for row, line in enumerate(lines):
            self.text(line, (area.x, top + (row + 0.5) * (size + 2)), size, colour, width=area.w)

    def tag(self, text: object, area: Rect, fill: str, size: float = 13, colour: str = INK) -> None:
        """Write a word on a patch of colour.

        Args:
            text, size, colour: As for `text`.
            area, fill: As for `box`.
        """
        self.box(area, fill, radius=min(6, area.h / 4))
        self.text(text, area.centre, size, colour, "centre", area.w - 4)

    def chips(self, chips: Sequence[Chip], area: Rect, size: float = 12, leading: float = 1.8) -> None:
        """Draw small tags in as many rows as they need.

        Args:
            chips: The tags, in reading order.
            area: The room that they shrink to fit.
            size: The height of the letters, at most.
            leading: From one row to the next, as a multiple of the size.
        """
        while (slots := _flow(chips, area, size, leading)) and slots[-1].bottom > area.bottom and size > SMALLEST:
            size -= 0.5
        for chip, slot in zip(chips, slots, strict=True):
            self.tag(chip.text, slot, chip.fill, size)
            if chip.region:
                self.region(chip.region, slot, chip.word, chip.action, chip.title, chip.about)

    def panel(self, area: Rect, title: str = "", active: bool = False) -> None:
        """Draw the background of one part of the board.

        Args:
            area: Where it is.
            title: Written small in its corner.
            active: Whether its edge is highlighted.
        """
        self.box(area, PANEL, ACCENT if active else RULE, 3 if active else 1, 8)
        self.text(title, (area.x + 10, area.y + 12), 12, FAINT, width=area.w - 20)

    def token(self, seat: int, centre: Point, radius: float = 12) -> None:
        """Draw a seat's piece, in its own shape and colour.

        Args:
            seat: Its number, or `NOBODY` for an empty place for one.
            centre: As `(x, y)`.
            radius: About how far it reaches from there.
        """
        if seat == NOBODY:
            self.box(around(centre, 1.4 * radius, 1.4 * radius), SHADE, radius=0.7 * radius)
            return
        colour, corners, start = SEATS[seat]
        reach = radius * 0.95 / math.sqrt(math.cos(math.pi / corners))  # so that the shapes look equally large
        angles = [math.radians(start + 360 * corner / corners) for corner in range(corners)]
        self.polygon([(centre[0] + reach * math.cos(a), centre[1] + reach * math.sin(a)) for a in angles], colour)
        self.text(seat_initial(seat) if self.reader.in_browser else seat, centre, round(radius * 1.2), anchor="centre")

    def player(self, area: Rect, seat: int, score: str, to_move: bool, note: str = "", about: str = "") -> None:
        """Draw a seat's panel. Its top 42 units hold the seat's piece, name and score.

        Args:
            area: Where it is.
            seat: Its number.
            score: As it is to be written, such as `40 florins`.
            to_move: Whether to mark the seat as the one to move.
            note: A word to show in place of that mark.
            about: As for `region`.
        """
        self.panel(area, active=to_move)
        self.region(f"seat {seat}", area, title=self.title(seat), about=about)
        self.token(seat, (area.x + 22, area.y + 22), 12)
        title, room = self.title(seat), min(area.w - (108 if to_move or note else 50), 104)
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
