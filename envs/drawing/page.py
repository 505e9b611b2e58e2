"""The frame of a picture: a heading above the board, and the last moves below it."""

import math
from typing import NamedTuple

from florentine.envs.drawing.canvas import ACCENT, FAINT, INK, Canvas
from florentine.envs.drawing.shapes import GAP, Rect

PICTURE = Rect(0, 0, 1280, 800)
BOARD = Rect(GAP, 56, PICTURE.w - 2 * GAP, 640)  # what a game draws on, between the heading and the last moves
LINES_SHOWN = 8


class Heading(NamedTuple):
    """What stands above a board.

    Attributes:
        title: The game's.
        stage: How far it has come.
        turn: Who is to move, or has won.
        question: What the mover is deciding, or nothing.
        caveat: A warning of made-up numbers, or nothing.
    """

    title: str
    stage: str
    turn: str
    question: str
    caveat: str


def draw_heading(canvas: Canvas, heading: Heading, viewer: int | None) -> None:
    """Draw the heading, and say whose view the picture is."""
    middle = 19 if heading.question else 29
    canvas.text(heading.title, (14, 29), 26, width=330)
    canvas.text(heading.stage, (360, middle), 19, width=330)
    canvas.text(heading.turn, (710, middle), 19, ACCENT, width=320)
    canvas.text(heading.question, (360, 42), 13, FAINT, width=660)
    eyes = "all hands shown" if viewer is None else f"as seat {viewer} sees it"
    canvas.text(eyes, (PICTURE.w - 14, 19 if heading.caveat else 29), 15, FAINT, "right")
    canvas.text(heading.caveat, (PICTURE.w - 14, 42), 12, FAINT, "right", 240)


def draw_last_moves(canvas: Canvas, viewer: int | None) -> None:
    """Draw two columns of what the viewer was told, with the sentences of the last move in ink."""
    lines: list[tuple[str, str]] = []
    for move in reversed(canvas.moves):
        colour = FAINT if lines else INK
        lines[:0] = [(line, colour) for line in move.words(viewer)]
        if len(lines) >= LINES_SHOWN:
            break
    area = Rect(BOARD.x, BOARD.bottom + GAP, BOARD.w, PICTURE.h - BOARD.bottom - 2 * GAP)
    canvas.panel(area)
    newest = sum(colour == INK for _, colour in lines)
    rows = math.ceil(max(LINES_SHOWN, newest) / 2)
    slots = [slot for column in area.inset(10, 4).columns(2) for slot in column.rows(rows, 0)]
    for (line, colour), slot in zip(lines[-len(slots) :], slots, strict=False):
        canvas.text(line, (slot.x, slot.centre[1]), min(15, slot.h - 2), colour, width=slot.w)
