"""Shapes as SVG. It holds no script, style sheet or link, so it is safe in any page."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from florentine.envs.drawing.canvas import INK, PAPER
from florentine.envs.drawing.lettering import BASELINE
from florentine.envs.drawing.shapes import Box, Line, Polygon, Rect, Shape, Text
from florentine.envs.util.checks import printable

FONT = 'font-family="Helvetica, Arial, Liberation Sans, FreeSans, sans-serif" font-weight="bold"'
ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def to_svg(shapes: Iterable[Shape], area: Rect, title: str) -> str:
    """Return a drawing as an SVG document.

    Args:
        shapes: From the bottom layer up.
        area: The part of the drawing to show.
        title: What a screen reader calls it.
    """
    body = "".join(map(_element, [Box(area, PAPER, None, 0, 0), *shapes]))
    return _document(area, title, f"<g {FONT}>{body}</g>")


def lines_to_svg(text: str, title: str) -> str:
    """Return an SVG document of text whose columns must line up.

    Args:
        text: Its lines. The document grows to hold them.
        title: What a screen reader calls it.
    """
    lines = text.expandtabs().splitlines()
    area = Rect(0, 0, 9.6 * max([40, *map(len, lines)]) + 24, 20 * len(lines) + 24)
    rows = "".join(f'<text x="12" y="{28 + 20 * row}">{_text(line)}</text>' for row, line in enumerate(lines))
    body = f'<g font-family="monospace" font-size="16" fill="{INK}" xml:space="preserve">{rows}</g>'
    return _document(area, title, _element(Box(area, PAPER, None, 0, 0)) + body)


def _document(area: Rect, title: str, body: str) -> str:
    box = " ".join(f"{side:.1f}" for side in area)
    size = f'width="{area.w:.0f}" height="{area.h:.0f}" viewBox="{box}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} aria-label="{_text(title)}">{body}</svg>'


def _text(text: str) -> str:
    return escape(printable(text))


@lru_cache(maxsize=4096, typed=True)  # a move changes few of a board's shapes
def _element(shape: Shape) -> str:
    match shape:
        case Box(area, fill, edge, line, radius):
            x, y, w, h = area.inset(line / 2) if edge else area  # SVG centres an edge on the outline
            stroke = f' stroke="{escape(edge)}" stroke-width="{line}"' if edge else ""
            place = f'x="{x:.1f}" y="{y:.1f}" width="{w:.1f}" height="{h:.1f}" rx="{radius:.1f}"'
            return f'<rect {place} fill="{escape(fill)}"{stroke}/>'
        case Line((x1, y1), (x2, y2), colour, width):
            return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{escape(colour)}" stroke-width="{width}"/>'
        case Polygon(points, fill, edge):
            corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
            return f'<polygon points="{corners}" fill="{escape(fill)}" stroke="{escape(edge)}"/>'
        case Text(text, area, colour, align):
            x, y = area.x + align * area.w, area.centre[1] + BASELINE * area.h
            place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{ANCHORS[align]}" font-size="{area.h:g}"'
            # A machine that lacks these fonts uses a wider one, and the line must still keep to its room.
            length = f'textLength="{area.w:.1f}" lengthAdjust="spacingAndGlyphs"'
            return f'<text {place} {length} fill="{escape(colour)}">{_text(text)}</text>'
