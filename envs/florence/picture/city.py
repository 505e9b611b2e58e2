"""Drawing Florence's city: the locations, the streets and the carriages' routes."""

import itertools
import math

from florentine.envs.drawing.canvas import FAINT, GLOW, INK, PANEL, RULE, SHADE, Canvas
from florentine.envs.drawing.shapes import Point, Rect, around
from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.actions import STREET_NAMES
from florentine.envs.florence.board import SIDE, STREET_ENDS, has
from florentine.envs.florence.picture import pointing
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import brag_points, noble_of
from florentine.envs.florence.state import NOBLE_NAMES, RANK_NAMES
from florentine.envs.florence.words.descriptions import NOBLES, weights_text
from florentine.envs.florence.words.moves import features_of, rounds_shown
from florentine.envs.florence.words.view import journey
from florentine.envs.words.reader import counted

NOBLE_COLOURS = ("#9c2f24", "#6a4c9c", "#22656b")
SCHEME_COLOUR = "#e8b931"
BAND_NAMES = ("0-6", "7-12", "13+")
FIGURE_SIZES = (0.7, 0.85, 1)  # by rank
ROOM_FOR_A_RANK = 54  # in a narrower place, dots stand for its name
POSTING = {"spy": "gift contessina", "bouncer": "gift giovanni", "ring": "pass"}  # the move that puts each there
LANE = 11  # from one noble's arrow to the next


def draw_city(canvas: Canvas, city: Rect, state: Record, components: Record, viewer: int | None) -> None:
    """Draw the streets with their guards, an arrow for each leg of the coming drives, and the locations."""
    gap = 19 if canvas.is_narrow else 30
    areas = city.grid(SIDE, SIDE, gap)
    for street, (start, end) in enumerate(STREET_ENDS):
        (left, top), (right, bottom) = areas[start].centre, areas[end].centre
        middle, owner = ((left + right) / 2, (top + bottom) / 2), state.guards[street]
        canvas.line((left, top), (right, bottom), RULE, gap + 2)
        canvas.token(owner, middle, gap * 0.4)
        title, about = f"The street between {start + 1} and {end + 1}", pointing.post(owner, "guard", canvas.reader)
        name = STREET_NAMES[street]
        canvas.region(f"street {name}", around(middle, gap + 4, gap + 4), "guard", f"gift cosimo {name}", title, about)
    for round_ in rounds_shown(state):
        for start, end in itertools.pairwise(journey(state, components, round_)):
            _leg(canvas, areas[start], areas[end], gap, noble_of(round_), round_ == state.round_index)
    for location, area in enumerate(areas):
        draw_location(canvas, area, state, components, location, viewer)


def _leg(canvas: Canvas, start: Rect, end: Rect, gap: float, noble: int, is_now: bool) -> None:
    """An arrow in a noble's lane. It is drawn under the locations, and so shows only between them."""
    across, down = end.x - start.x, end.y - start.y
    length = math.hypot(across, down)
    ahead = across / length, down / length
    aside = (-abs(ahead[1]), -abs(ahead[0])) if across * down == 0 else (-ahead[1], ahead[0])
    lane = gap / 2 + 9 + LANE * noble if across * down == 0 else 0.6 * LANE * (noble - 1)  # the first is by a street
    rim = min(side / 2 / abs(part) for side, part in zip((end.w, end.h), ahead, strict=True) if part)

    def point(back: float, out: float) -> Point:
        """So far back from the middle of `end`, and so far out from the lane."""
        x, y = (end.centre[axis] - back * ahead[axis] + (lane + out) * aside[axis] for axis in (0, 1))
        return x, y

    colour, width = NOBLE_COLOURS[noble], 6 if is_now else 4
    canvas.line(point(length, 0), point(rim + 8, 0), colour, 4 if is_now else 2)
    canvas.polygon([point(rim + 1, 0), point(rim + 11, width), point(rim + 11, -width)], colour, colour)


def draw_location(canvas: Canvas, area: Rect, state: Record, components: Record, at: int, viewer: int | None) -> None:
    """Draw one location: its tile, bands, queue, spy, bouncer, ring and carriages.

    Args:
        canvas, area: Where to draw. The flag of a stop stands just above the area.
        state, components: The engine's records.
        at: The location, from 0.
        viewer: The seat whose scheme and brag are shown, if any.
    """
    number, row = at + 1, 14 if canvas.is_sideways else 16 if canvas.is_narrow else min(24, area.h / 8.4)
    canvas.panel(area)
    about = pointing.location(state, components, at, canvas.reader)
    action = f"dispatch {number}" if state.phase == game.OPENING else ""
    canvas.region(f"location {number}", area, "queue", action, f"Location {number}", about)
    heading, rest = area.inset(4, 3 if canvas.is_sideways else 5).cut_top(row + 6, 2)
    bands, rest = rest.cut_top(row, 2)
    figures, rest = rest.cut_top(rest.h - 2 * row - 4, 2)
    shields, carriages = rest.cut_top(row, 2)
    _heading(canvas, heading, state, components, at, viewer)
    for band, slot in enumerate(bands.columns(game.BANDS, 2)):
        owner = state.markers[at, band]
        _place(canvas, slot, BAND_NAMES[band], owner)
        about = pointing.post(owner, "marker", canvas.reader)
        canvas.region(f"band {game.BAND_FLOORS[band]} at {number}", slot, "band", about=about)
    _queue(canvas, figures, state, components, at)
    ring = next((seat for seat, passed_at in enumerate(state.rings) if passed_at == at), NOBODY)
    owners = {"spy": state.guards[game.SPIES + at], "bouncer": state.guards[game.BOUNCERS + at], "ring": ring}
    for (name, owner), slot in zip(owners.items(), shields.columns(3, 2), strict=True):
        _place(canvas, slot, name, owner)
        about = pointing.post(owner, name, canvas.reader)
        canvas.region(f"{name} at {number}", slot, name, f"{POSTING[name]} {number}", about=about)
    nobles = [noble for noble in range(game.NOBLES) if state.carriages[noble] == at]
    for noble, slot in zip(nobles, carriages.columns(len(nobles) or 1, 2), strict=False):
        _carriage(canvas, around(slot.centre, min(slot.w, 84), slot.h), state, components, noble)
    for round_ in rounds_shown(state):
        if state.destinations[round_] == at:
            flag, colour = Rect(area.right - 46, area.y - 15, 44, 13), NOBLE_COLOURS[noble_of(round_)]
            canvas.tag(f"round {round_ + 1}", flag, colour, 10, PANEL)
            canvas.region(f"stop at {number}", flag, "stop", about=pointing.drive(state, components, round_))


def _heading(canvas: Canvas, area: Rect, state: Record, components: Record, at: int, viewer: int | None) -> None:
    """A location's number, which is yellow in the viewer's scheme, and the rule of its tile."""
    number, tile = area.cut_left(area.h - 4, 3)
    in_scheme = viewer is not None and has(components.scheme_locations[state.schemes[viewer]], at)
    fill, colour = (SCHEME_COLOUR, INK) if in_scheme else (INK, PANEL)
    canvas.tag(at + 1, number.inset(0, 2), fill, number.w * 0.75 // 1, colour)
    rule = weights_text(components, state.tiles[at], "per")
    canvas.paragraph(rule if tile.w < 120 else f"Brag: {rule}", tile.inset(2, 0), 12, is_centred=True)
    about = ""
    if viewer is not None:
        points = counted(brag_points(state, components, features_of(state, viewer), at), "point")
        about = f"For {canvas.reader.name(viewer)} it comes to {points} now."
    word = game.TILE_NAMES[state.tiles[at]]
    canvas.region(f"tile at {at + 1}", tile, word, f"brag {at + 1}", f"The tile at location {at + 1}", about)


def _place(canvas: Canvas, area: Rect, name: str, owner: int) -> None:
    """A named place for one piece, which hides the name where there is no room for both."""
    canvas.box(area, PANEL, SHADE, radius=4)
    radius = area.h * 0.38
    if owner == NOBODY:
        canvas.text(name, area.centre, 11, FAINT, "centre", area.w - 1)
    elif area.w < 50:
        canvas.token(owner, area.centre, radius)
    else:
        canvas.token(owner, (area.x + radius + 3, area.centre[1]), radius)
        canvas.text(name, (area.x + 2 * radius + 7, area.centre[1]), 11, width=area.w - 2 * radius - 8)


def _queue(canvas: Canvas, area: Rect, state: Record, components: Record, location: int) -> None:
    """The prime place comes first, in reading order."""
    figures, size, at = queue(state, location), components.queue_size[state.players], location + 1
    slots = area.columns(size, 2) if canvas.is_sideways else area.grid(2, math.ceil(size / 2), 2)
    for place, slot in enumerate(slots[:size]):
        canvas.box(slot, SHADE if place else GLOW, radius=3)
        if place >= len(figures):
            label, colour = (str(place + 1), RULE) if place else ("prime", FAINT)
            canvas.text(label, slot.centre, 10, colour, "centre", slot.w + 1)
            continue
        owner, rank = figures[place]
        _figure(canvas, slot, owner, rank)
        # Of equal figures the rearmost keeps the name, and it is the one that moves.
        about = pointing.figure(owner, rank, location, place, canvas.reader)
        canvas.region(f"{RANK_NAMES[rank]} of seat {owner} at {at}", slot, RANK_NAMES[rank], about=about)
        if place == len(figures) - 1 and state.scandal == game.EVICTION:
            canvas.region(f"last figure at {at}", slot, RANK_NAMES[rank], about=about)


def _figure(canvas: Canvas, area: Rect, owner: int, rank: int) -> None:
    is_named = area.w > ROOM_FOR_A_RANK
    piece, foot = area.cut_top(area.h - (12 if is_named else 6), 0)
    canvas.token(owner, piece.centre, max(FIGURE_SIZES[rank] * 0.46 * min(piece.w, piece.h), 7))
    if is_named:
        canvas.text(RANK_NAMES[rank], (foot.centre[0], foot.y + 5), 10, INK, "centre", foot.w - 1)
    else:
        _dots(canvas, foot.centre, rank)


def _dots(canvas: Canvas, centre: Point, rank: int) -> None:
    """One for the lowest rank, and one more for each above it."""
    for dot in around(centre, 5 * rank + 3.5, 3.5).columns(rank + 1, 1.5):
        canvas.box(dot, INK, radius=2)


def draw_rank_key(canvas: Canvas, area: Rect) -> None:
    """Say what the dots under the figures of a narrow board mean."""
    for rank, slot in enumerate(around(area.centre, 300, area.h).columns(len(RANK_NAMES))):
        dots, name = slot.cut_left(18, 2)
        _dots(canvas, dots.centre, rank)
        canvas.text(RANK_NAMES[rank], (name.x, name.centre[1]), 11, FAINT)
        canvas.region(f"key to {RANK_NAMES[rank]}", slot, RANK_NAMES[rank])


def _carriage(canvas: Canvas, area: Rect, state: Record, components: Record, noble: int) -> None:
    for share in (0.22, 0.78):
        canvas.box(around((area.x + share * area.w, area.bottom - 2), 10, 10), PANEL, INK, 2, 5)
    canvas.tag(NOBLES[noble], area._replace(h=area.h - 3), NOBLE_COLOURS[noble], min(12, area.h - 5), PANEL)
    about = " ".join(pointing.drive(state, components, at) for at in rounds_shown(state) if noble_of(at) == noble)
    canvas.region(f"{NOBLE_NAMES[noble]}'s carriage", area, NOBLE_NAMES[noble], about=about)
