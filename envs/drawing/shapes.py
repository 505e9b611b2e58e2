"""The shapes that a picture is made of. `svg.py` and `pixels.py` each draw them all."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]

GAP = 8


class Rect(NamedTuple):
    """An area, measured from the picture's top left corner.

    Attributes:
        x: Its left edge.
        y: Its top edge.
        w: Its width.
        h: Its height.
    """

    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        """Its right edge."""
        return self.x + self.w

    @property
    def bottom(self) -> float:
        """Its bottom edge."""
        return self.y + self.h

    @property
    def centre(self) -> Point:
        """Its middle, as `(x, y)`."""
        return self.x + self.w / 2, self.y + self.h / 2

    def inset(self, across: float, down: float | None = None) -> Rect:
        """Return the area inside a margin.

        Args:
            across: The margin at the left and the right.
            down: That at the top and the bottom; by default the same.
        """
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def cut_top(self, height: float, gap: float = GAP) -> tuple[Rect, Rect]:
        """Return a strip along the top, and the rest.

        Args:
            height: Of the strip.
            gap: Between the two.
        """
        return self._replace(h=height), self._replace(y=self.y + height + gap, h=self.h - height - gap)

    def cut_left(self, width: float, gap: float = GAP) -> tuple[Rect, Rect]:
        """Return a strip along the left, and the rest.

        Args:
            width: Of the strip.
            gap: Between the two.
        """
        return self._replace(w=width), self._replace(x=self.x + width + gap, w=self.w - width - gap)

    def columns(self, count: int, gap: float = GAP) -> list[Rect]:
        """Return equal parts side by side, from the left.

        Args:
            count: How many.
            gap: Between each and the next.
        """
        step = (self.w + gap) / count
        return [Rect(self.x + index * step, self.y, step - gap, self.h) for index in range(count)]

    def rows(self, count: int, gap: float = GAP) -> list[Rect]:
        """Return equal parts one above another, from the top.

        Args:
            count: How many.
            gap: Between each and the next.
        """
        step = (self.h + gap) / count
        return [Rect(self.x, self.y + index * step, self.w, step - gap) for index in range(count)]

    def grid(self, rows: int, columns: int, gap: float = GAP) -> list[Rect]:
        """Return equal cells, in reading order.

        Args:
            rows, columns: How many there are down and across.
            gap: Between each and the next.
        """
        return [part for row in self.rows(rows, gap) for part in row.columns(columns, gap)]


def around(centre: Point, width: float, height: float) -> Rect:
    """Return the area of a given size about a point.

    Args:
        centre: As `(x, y)`.
        width, height: Of the area.
    """
    return Rect(centre[0] - width / 2, centre[1] - height / 2, width, height)


class Box(NamedTuple):
    """A rectangle, as `Canvas.box` describes it."""

    area: Rect
    fill: str
    edge: str | None
    line: int  # the edge's width
    radius: float


class Line(NamedTuple):
    """A straight line, as `Canvas.line` describes it."""

    start: Point
    end: Point
    colour: str
    width: int


class Polygon(NamedTuple):
    """A filled polygon, as `Canvas.polygon` describes it."""

    points: tuple[Point, ...]
    fill: str
    edge: str


class Text(NamedTuple):
    """One line. `area` is about as wide as the line, and as high as its size."""

    text: str
    area: Rect
    colour: str
    align: float  # 0 keeps it to the left of `area`, 0.5 to the middle and 1 to the right


Shape: TypeAlias = Box | Line | Polygon | Text
