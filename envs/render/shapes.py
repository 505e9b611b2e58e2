"""The shapes that a picture is made of. `svg.py` and `pixels.py` each draw them all."""

from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]

GAP = 8


class Rect(NamedTuple):
    """An area, measured from the picture's top left corner."""

    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def cut_top(self, height: float, gap: float = GAP) -> tuple["Rect", "Rect"]:
        """A strip along the top, and the rest."""
        return self._replace(h=height), self._replace(y=self.y + height + gap, h=self.h - height - gap)

    def cut_left(self, width: float, gap: float = GAP) -> tuple["Rect", "Rect"]:
        """A strip along the left, and the rest."""
        return self._replace(w=width), self._replace(x=self.x + width + gap, w=self.w - width - gap)

    def columns(self, count: int, gap: float = GAP) -> list["Rect"]:
        step = (self.w + gap) / count
        return [Rect(self.x + index * step, self.y, step - gap, self.h) for index in range(count)]

    def rows(self, count: int, gap: float = GAP) -> list["Rect"]:
        step = (self.h + gap) / count
        return [Rect(self.x, self.y + index * step, self.w, step - gap) for index in range(count)]

    def grid(self, rows: int, columns: int, gap: float = GAP) -> list["Rect"]:
        """Equal parts, in reading order."""
        return [part for row in self.rows(rows, gap) for part in row.columns(columns, gap)]


def around(centre: Point, width: float, height: float) -> Rect:
    return Rect(centre[0] - width / 2, centre[1] - height / 2, width, height)


class Box(NamedTuple):
    area: Rect
    fill: str
    edge: str | None
    line: int  # the edge's width
    radius: float


class Line(NamedTuple):
    start: Point
    end: Point
    colour: str
    width: int


class Polygon(NamedTuple):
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
