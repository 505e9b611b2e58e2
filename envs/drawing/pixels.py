"""Shapes as pixels. It needs pygame, but no display."""

import math
import os
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from florentine.envs.drawing.canvas import INK, PAPER
from florentine.envs.drawing.lettering import BASELINE
from florentine.envs.drawing.shapes import Box, Line, Point, Polygon, Rect, Shape, Text
from florentine.envs.engine.jit import Array
from florentine.envs.util.extras import needs_extra

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # its greeting would spoil a command's output
with needs_extra("render"):
    import pygame

FINE = 4  # text and polygons are drawn this much larger and then shrunk, which spaces and smooths them


def to_pixels(shapes: Iterable[Shape], area: Rect) -> Array:
    """Paint shapes on paper.

    Args:
        shapes: From the bottom layer up.
        area: Gives the picture's size.

    Returns:
        A uint8 RGB array `[height, width, 3]`.
    """
    surface = _paper(area)
    for shape in shapes:
        _paint(surface, shape)
    return _rows(surface)


def lines_to_pixels(text: str, area: Rect) -> Array:
    """Paint text whose columns must line up, though the font's letters differ in width.

    Args:
        text: Its lines, which shrink to fit.
        area: Gives the picture's size.

    Returns:
        A uint8 RGB array `[height, width, 3]`.
    """
    surface, lines = _paper(area), text.expandtabs().splitlines() or [""]
    size = int(min(20, area.h / (len(lines) + 1) / 1.25, area.w / (max(map(len, lines)) + 2) / 0.7))
    for row, line in enumerate(lines, 1):
        for column, letter in enumerate(line, 1):
            cell = Rect(0.7 * size * column, 1.25 * size * (row - 0.5), 0.7 * size, size)
            _paint(surface, Text(letter, cell, INK, 0.5))
    return _rows(surface)


def _paper(area: Rect) -> pygame.Surface:
    surface = pygame.Surface((area.w, area.h), depth=32)
    surface.fill(PAPER)
    return surface


def _rows(surface: pygame.Surface) -> Array:
    width, height = surface.get_size()
    return np.frombuffer(bytearray(pygame.image.tobytes(surface, "RGB")), np.uint8).reshape(height, width, 3)


def _paint(surface: pygame.Surface, shape: Shape) -> None:
    match shape:
        case Box(area, fill, edge, line, radius):
            left, top = round(area.x), round(area.y)
            box = (left, top, round(area.right) - left, round(area.bottom) - top)
            pygame.draw.rect(surface, fill, box, border_radius=round(radius))
            if edge:
                pygame.draw.rect(surface, edge, box, line, border_radius=round(radius))
        case Line(start, end, colour, width):
            pygame.draw.line(surface, colour, [*map(round, start)], [*map(round, end)], width)
        case Polygon(points, fill, edge):
            left, top = (math.floor(min(values)) - 1 for values in zip(*points, strict=True))
            corners = tuple((round(FINE * (x - left)), round(FINE * (y - top))) for x, y in points)
            surface.blit(_polygon(corners, fill, edge), (left, top))
        case Text(text, area, colour, align):
            image, ascent = _line(text, area.h, colour)
            x, y = area.x + align * (area.w - image.get_width()), area.centre[1] + BASELINE * area.h - ascent
            surface.blit(image, (round(x), round(y)))


def _shrunk(image: pygame.Surface) -> pygame.Surface:
    return pygame.transform.smoothscale(image, [max(round(side / FINE), 1) for side in image.get_size()])


@lru_cache(maxsize=256)
def _polygon(corners: tuple[Point, ...], fill: str, edge: str) -> pygame.Surface:
    size = [FINE * (max(values) // FINE + 2) for values in zip(*corners, strict=True)]
    image = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.polygon(image, fill, corners)
    pygame.draw.polygon(image, edge, corners, FINE)
    return _shrunk(image)


@lru_cache(maxsize=1024)
def _line(text: str, size: float, colour: str) -> tuple[pygame.Surface, float]:
    """The text, and how far down its baseline lies."""
    # The font is not kept, since another env's `pygame.quit()` would spoil it. Naming its file keeps sizes in pixels.
    pygame.font.init()
    font = pygame.font.Font(pygame.font.get_default_font(), round(FINE * size))
    return _shrunk(font.render(text, True, colour)), font.get_ascent() / FINE
