"""Florence as a picture."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.board import NOWHERE, SIDE, STREET_ENDS
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import era_of, noble_of
from florentine.envs.florence.state import NOBLE_NAMES, RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.view import decision, journey, stop_pay, weights_text
from florentine.envs.render.canvas import BOARD, FAINT, GAP, GLOW, INK, PANEL, RULE, SHADE, Canvas, Rect, split
from florentine.envs.render.story import counted

NOBLE_COLOURS = ("#9c2f24", "#6a4c9c", "#22656b")
CITY_WIDTH, STREET = 820, 38
BAND_NAMES = ("0-6", "7-12", "13+")
FIGURE_SIZES = (10, 13, 16)  # by rank
TALLEST_PLAYER = 130


def stage(state: Record) -> str:
    return f"Round {state.round_index + 1} of {game.ROUNDS}"


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    city = Rect(BOARD.topleft, (CITY_WIDTH, BOARD.h))
    areas = [area for row in split(city, SIDE, False, STREET) for area in split(row, SIDE, gap=STREET)]
    for street, (start, end) in enumerate(STREET_ENDS):
        canvas.line(areas[start].center, areas[end].center, RULE, 34)
        canvas.token(state.guards[street], areas[start].union(areas[end]).center)
    for location, area in enumerate(areas):
        _location(canvas, area, state, components, location)
    left, width = city.right + GAP, BOARD.w - CITY_WIDTH - GAP
    _calendar(canvas, Rect(left, BOARD.y, width, 182), state, components)
    height = min(BOARD.h - 188, state.players * TALLEST_PLAYER)
    for seat, area in enumerate(split(Rect(left, BOARD.y + 188, width, height), state.players, False, 6)):
        _player(canvas, area, state, components, seat, viewer in (None, seat))


def _coming_rounds(state: Record) -> range:
    return range(state.round_index, min(state.round_index + game.ROUNDS_SHOWN, game.ROUNDS))


def _location(canvas: Canvas, area: Rect, state: Record, components: Record, location: int) -> None:
    canvas.panel(area)
    canvas.tag(location + 1, Rect(area.x + 6, area.y + 6, 26, 26), INK, 19, PANEL)
    canvas.text(weights_text(components, state.tiles[location]), (area.x + 40, area.y + 20), 14, width=116)
    for round_ in _coming_rounds(state):
        if state.destinations[round_] == location:
            stop = Rect(area.right - 88, area.y + 8, 80, 22)
            canvas.tag(f"round {round_ + 1}", stop, NOBLE_COLOURS[noble_of(round_)], 14, PANEL)
    _slots(canvas, area.move(0, 36), dict(zip(BAND_NAMES, state.markers[location], strict=True)))
    _queue(canvas, Rect(area.x + 6, area.y + 66, area.w - 12, 54), state, components, location)
    ring = next((seat for seat, at in enumerate(state.rings) if at == location), NOBODY)
    spy, bouncer = state.guards[game.SPIES + location], state.guards[game.BOUNCERS + location]
    _slots(canvas, area.move(0, 124), {"spy": spy, "bouncer": bouncer, "ring": ring})
    for noble, slot in enumerate(split(Rect(area.x + 6, area.y + 154, area.w - 12, 22), game.NOBLES, gap=4)):
        if state.carriages[noble] == location:
            _carriage(canvas, slot, noble)


def _slots(canvas: Canvas, area: Rect, owners: dict[str, int]) -> None:
    """Named places for one piece each, along the top of an area."""
    for (name, owner), slot in zip(owners.items(), split(area.inflate(-12, 0), len(owners), gap=0), strict=True):
        canvas.token(owner, (slot.x + 13, slot.y + 13), 10)
        canvas.text(name, (slot.x + 28, slot.y + 14), 12, FAINT if owner == NOBODY else INK, width=slot.w - 28)


def _queue(canvas: Canvas, area: Rect, state: Record, components: Record, location: int) -> None:
    """The prime place is on the left."""
    figures = queue(state, location)
    for place, slot in enumerate(split(area, game.LONGEST_QUEUE, gap=1)[: components.queue_size[state.players]]):
        canvas.box(slot, SHADE if place else GLOW, radius=3)
        if place < len(figures):
            owner, rank = figures[place]
            canvas.token(owner, (slot.centerx, slot.y + 21), FIGURE_SIZES[rank])
            name = "deb." if rank == game.DEBUTANTE else RANK_NAMES[rank]
            canvas.text(name, (slot.centerx, slot.bottom - 8), 11, anchor="center", width=slot.w)
        elif place == 0:
            canvas.text("prime", slot.center, 11, FAINT, "center")


def _carriage(canvas: Canvas, area: Rect, noble: int) -> None:
    for left in (area.x + 10, area.right - 22):
        canvas.box(Rect(left, area.bottom - 5, 12, 12), PANEL, INK, 2)
    canvas.tag(NOBLE_NAMES[noble].title(), area, NOBLE_COLOURS[noble], 12, PANEL)


def _calendar(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area)
    for row, round_ in enumerate(_coming_rounds(state)):
        top, noble = area.y + 8 + 44 * row, noble_of(round_)
        canvas.box(Rect(area.x + 8, top, 108, 38), NOBLE_COLOURS[noble])
        canvas.text(f"round {round_ + 1}", (area.x + 62, top + 11), 12, PANEL, "center")
        canvas.text(NOBLE_NAMES[noble].title(), (area.x + 62, top + 27), 14, PANEL, "center")
        route = " > ".join(str(location + 1) for location in journey(state, components, round_))
        canvas.text(route, (area.x + 126, top + 10), 14, width=220)
        time = f"+{state.tokens[round_]} time" if row else "now"
        canvas.text(time, (area.right - 10, top + 10), 14, FAINT, "midright")
        pay = f"prime {components.prime_pay[era_of(round_)]}, {stop_pay(components, round_)}"
        canvas.text(pay, (area.x + 126, top + 29), 13, FAINT, width=area.w - 136)
    canvas.paragraph([decision(state, components)], Rect(area.x + 10, area.y + 142, area.w - 20, 38), 13)


def _player(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, is_shown: bool) -> None:
    canvas.player(area, seat, counted(state.scores[seat], "point"), seat == state.player)
    for unit in range(game.MOST_TIME):
        canvas.box(
            Rect(area.x + 164 + 9 * unit, area.y + 15, 7, 16), INK if unit < state.time[seat] else SHADE, radius=2
        )
    canvas.text(f"{state.time[seat]} time", (area.x + 278, area.y + 24), 14)
    if state.rings[seat] != NOWHERE and seat != state.player:
        canvas.tag("passed", Rect(area.right - 76, area.y + 12, 66, 22), SHADE)
    supply = [counted(left, name) for name, left in zip(RANK_NAMES, state.supply[seat], strict=True) if left]
    supply += [counted(state.gifts[seat], "gift"), counted(game.MARKERS - state.brags[seat], "brag")]
    if is_shown:
        cards = [name for name, copies in zip(SCANDAL_NAMES, state.hands[seat], strict=True) for _ in range(copies)]
    else:
        cards = [
            f"{held} of {name.title()}'s" for name, held in zip(NOBLE_NAMES, state.held[seat], strict=True) if held
        ]
    scheme = f"Scheme {scheme_names(components)[state.schemes[seat]]}. " if is_shown else ""
    lines = [f"Left: {', '.join(supply)}", f"{scheme}Scandals: {', '.join(cards) or 'none'}"]
    canvas.paragraph(lines, Rect(area.x + 12, area.y + 43, area.w - 22, area.h - 46), 13)
