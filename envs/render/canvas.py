"""What the games' pictures are drawn with. It needs pygame, but no display."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np
import pygame
from pygame import Rect

from florentine.envs.engine.jit import NOBODY, Array

Point: TypeAlias = tuple[float, float]

WIDTH, HEIGHT = 1280, 800
GAP = 8
BOARD = Rect(GAP, 56, WIDTH - 2 * GAP, 640)  # what a game draws on, between the heading and the last moves
SMALLEST_TEXT = 8
FINE = 3  # text and pieces are drawn this much larger and then shrunk, which spaces and smooths them

PAPER, PANEL, SHADE, RULE = "#ece4d2", "#fcf9f1", "#e3dbc8", "#bfb49c"
INK, FAINT, ACCENT, GLOW = "#2a2522", "#756b5c", "#9c2f24", "#fbeab0"

# A seat has a colour, a shape (its corners, and the angle of the first) and its number.
SEATS = (
    ("#56b4e9", 24, 0),
    ("#e69f00", 4, 45),
    ("#4cc39b", 4, 0),
    ("#e79bc5", 6, 0),
    ("#f0e442", 5, -90),
    ("#c5c5d2", 3, 90),
)


def _font(size: int) -> pygame.font.Font:
    # Not kept, since another env's `pygame.quit()` would spoil it. Naming the file keeps the size in pixels.
    pygame.font.init()
    return pygame.font.Font(pygame.font.get_default_font(), FINE * size)


def _shrunk(image: pygame.Surface) -> pygame.Surface:
    return pygame.transform.smoothscale(image, [max(round(side / FINE), 1) for side in image.get_size()])


@lru_cache(maxsize=1024)
def _line(text: str, size: int, colour: str, width: int) -> pygame.Surface:
    while (font := _font(size)).size(text)[0] > FINE * width and size > SMALLEST_TEXT:
        size -= 1
    return _shrunk(font.render(text, True, colour))


@lru_cache(maxsize=64)
def _paragraph(text: str, size: int, colour: str, width: int, height: int) -> pygame.Surface:
    while True:
        font = _font(size)
        font.set_linesize(FINE * (size + 4))
        image = font.render(text, True, colour, wraplength=FINE * width)
        if image.get_height() <= FINE * height or size == SMALLEST_TEXT:
            return _shrunk(image)
        size -= 1


@cache
def _token(seat: int, radius: int) -> pygame.Surface:
    colour, corners, start = SEATS[seat]
    reach = FINE * radius * 0.95 / math.sqrt(math.cos(math.pi / corners))  # so that the shapes look equally large
    image = pygame.Surface((3 * FINE * radius,) * 2, pygame.SRCALPHA)
    centre = pygame.Vector2(image.get_rect().center)
    points = [centre + pygame.Vector2(reach, 0).rotate(start + 360 * corner / corners) for corner in range(corners)]
    pygame.draw.polygon(image, colour, points)
    pygame.draw.polygon(image, INK, points, FINE)
    digit = _font(round(radius * 1.2)).render(str(seat), True, INK)
    image.blit(digit, centre - digit.get_bounding_rect().center)
    return _shrunk(image)


def split(area: Rect, count: int, across: bool = True, gap: int = GAP) -> list[Rect]:
    """Equal parts of an area, side by side or one above the other."""
    step = ((area.w if across else area.h) + gap) // count
    if across:
        return [Rect(area.x + index * step, area.y, step - gap, area.h) for index in range(count)]
    return [Rect(area.x, area.y + index * step, area.w, step - gap) for index in range(count)]


class Canvas:
    """One picture. Text shrinks to fit the room that it is given."""

    def __init__(self) -> None:
        self.surface = pygame.Surface((WIDTH, HEIGHT), depth=32)
        self.surface.fill(PAPER)
        self.labels: list[tuple[str, Rect]] = []  # all its text, and where

    def pixels(self) -> Array:
        """Rows of red, green and blue."""
        return np.frombuffer(bytearray(pygame.image.tobytes(self.surface, "RGB")), np.uint8).reshape(HEIGHT, WIDTH, 3)

    def box(self, area: Rect, fill: str, edge: str | None = None, line: int = 1, radius: int = 6) -> None:
        pygame.draw.rect(self.surface, fill, area, border_radius=radius)
        if edge:
            pygame.draw.rect(self.surface, edge, area, line, border_radius=radius)

    def panel(self, area: Rect, title: str = "", active: bool = False) -> None:
        self.box(area, PANEL, ACCENT if active else RULE, 3 if active else 1)
        self.text(title, (area.x + 10, area.y + 15), 13, FAINT, width=area.w - 20)

    def line(self, start: Point, end: Point, colour: str = INK, width: int = 1) -> None:
        pygame.draw.line(self.surface, colour, start, end, width)

    def polygon(self, points: Sequence[Point], fill: str, edge: str = INK) -> None:
        pygame.draw.polygon(self.surface, fill, points)
        pygame.draw.aalines(self.surface, edge, True, points)

    def text(
        self, text: object, at: Point, size: int = 14, colour: str = INK, anchor: str = "midleft", width: int = WIDTH
    ) -> None:
        """One line, whose `anchor` (a point of a `pygame.Rect`) goes to `at`."""
        if label := str(text):
            image = _line(label, size, colour, width)
            self._paste(label, image, image.get_rect(**{anchor: at}))

    def paragraph(self, lines: Sequence[str], area: Rect, size: int = 14, colour: str = INK) -> None:
        if text := "\n".join(lines):
            image = _paragraph(text, size, colour, area.w, area.h)
            self._paste(text, image, image.get_rect(topleft=area.topleft))

    def tag(self, text: object, area: Rect, fill: str, size: int = 13, colour: str = INK) -> None:
        """A word on a patch of colour."""
        self.box(area, fill)
        self.text(text, (area.centerx, area.centery + 1), size, colour, "center", area.w - 6)

    def token(self, seat: int, centre: Point, radius: int = 12) -> None:
        """A seat's piece, or for NOBODY an empty place for one."""
        if seat == NOBODY:
            pygame.draw.circle(self.surface, SHADE, centre, radius * 0.7)
        else:
            image = _token(int(seat), radius)
            self.surface.blit(image, image.get_rect(center=centre))

    def player(self, area: Rect, seat: int, score: str, to_move: bool) -> None:
        """A seat's panel, with its piece, name and score along the top."""
        self.panel(area, active=to_move)
        self.token(seat, (area.x + 24, area.y + 23), 13)
        self.text(score, (area.x + 46, area.y + 24), 19, width=110)
        if to_move:
            self.tag("to move", Rect(area.right - 76, area.y + 12, 66, 22), ACCENT, colour=PANEL)

    def _paste(self, text: str, image: pygame.Surface, area: Rect) -> None:
        self.surface.blit(image, area)
        self.labels.append((text, area))
