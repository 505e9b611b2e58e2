"""Florence as a picture, and how its moves are made on that."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.actions import ACTIONS, STREET_NAMES
from florentine.envs.florence.board import NOWHERE, SIDE, STREET_ENDS, has
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.descriptions import stop_pay
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import era_of, noble_of
from florentine.envs.florence.state import NOBLE_NAMES, RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.view import journey
from florentine.envs.render.canvas import FAINT, GLOW, INK, PANEL, RULE, SHADE, Canvas, Chip
from florentine.envs.render.gestures import Gesture
from florentine.envs.render.shapes import Rect, around
from florentine.envs.render.story import counted

NOBLE_COLOURS = ("#9c2f24", "#6a4c9c", "#22656b")
SCANDAL_COLOURS = ("#f2cdc6", "#dccdf0", "#c3e2e2")  # by noble
SCHEME_COLOUR = "#e8b931"
BAND_NAMES = ("0-6", "7-12", "13+")
SHORT_RANKS = ("deb.", "donna", "maes.")
FIGURE_SIZES = (9, 11, 13)  # by rank
SHIELD_NAMES = {"cosimo": "street", "contessina": "spy at", "giovanni": "bouncer at"}


def stage(state: Record) -> str:
    return f"Round {state.round_index + 1} of {game.ROUNDS}"


def gestures(state: Record, components: Record, action: int) -> Iterator[Gesture]:
    """On a turn a move starts from its button or from its piece. Otherwise only its target is left to pick."""
    verb, *words = ACTIONS[action].split()
    on_turn, targets = state.phase == game.TURN, _targets(state, verb, words)
    if not targets:
        return
    if on_turn:
        yield Gesture((verb, *targets))
    if verb in ("play", "discard", "promote") and on_turn:
        yield Gesture((*targets, verb))
    elif verb in ("move", "brag") or not on_turn:
        yield Gesture(targets)


def _targets(state: Record, verb: str, words: list[str]) -> tuple[str, ...]:
    """The regions that a move names."""
    match verb, *words:
        case "dispatch" | "pass" | "demote", location:
            return (f"location {location}",)
        case "promote" | "pick", rank, location:
            return (f"{rank} of seat {state.player} at {location}",)
        case "move", rank, step:
            return f"{rank} of seat {state.player} at {step[0]}", f"location {step[-1]}"
        case "push", step:
            return f"last figure at {step[0]}", f"location {step[-1]}"
        case "brag", location:
            return (f"tile at {location}",)
        case "band", floor:
            return (f"band {floor} at {state.brag_location + 1}",)
        case "gift", noble, shield:
            return (f"{SHIELD_NAMES[noble]} {shield}",)
        case "play" | "discard", scandal:
            return (f"{scandal} of seat {state.player}",)
    return ()


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    seats = list(range(state.players))
    if canvas.is_narrow:
        first = viewer or 0
        city, own, calendar = canvas.stack(3 * 180 + 50), canvas.stack(100), canvas.stack(140)
        panels, seats = [own, *(canvas.stack(100) for _ in seats[1:])], seats[first:] + seats[:first]
    else:
        city, side = canvas.board.cut_left(0.65 * canvas.board.w)
        calendar, side = side.cut_top(152, 6)
        panels = side._replace(h=min(side.h, 150 * state.players)).rows(state.players, 6)
    _city(canvas, city.cut_top(8, 0)[1], state, components, viewer)
    _calendar(canvas, calendar, state, components)
    for seat, area in zip(seats, panels, strict=True):
        _player(canvas, area, state, components, seat, viewer in (None, seat))


def _coming_rounds(state: Record) -> range:
    return range(state.round_index, min(state.round_index + game.ROUNDS_SHOWN, game.ROUNDS))


def _city(canvas: Canvas, city: Rect, state: Record, components: Record, viewer: int | None) -> None:
    gap = 21 if canvas.is_narrow else 30
    areas = city.grid(SIDE, SIDE, gap)
    for street, (start, end) in enumerate(STREET_ENDS):
        (left, top), (right, bottom) = areas[start].centre, areas[end].centre
        middle = (left + right) / 2, (top + bottom) / 2
        canvas.line((left, top), (right, bottom), RULE, gap + 2)
        canvas.token(state.guards[street], middle, gap * 0.4)
        canvas.region(f"street {STREET_NAMES[street]}", around(middle, gap + 4, gap + 4), "guard")
    scheme = 0 if viewer is None else components.scheme_locations[state.schemes[viewer]]
    for location, area in enumerate(areas):
        _location(canvas, area, state, components, location, bool(has(scheme, location)))


def _location(canvas: Canvas, area: Rect, state: Record, components: Record, location: int, in_scheme: bool) -> None:
    at, row = location + 1, 19 if canvas.is_narrow else min(26, area.h / 8.4)
    canvas.panel(area)
    canvas.region(f"location {at}", area, "queue")
    heading, rest = area.inset(4, 6).cut_top(row, 3)
    bands, rest = rest.cut_top(row, 3)
    figures, rest = rest.cut_top(rest.h - 2 * row - 6, 3)
    shields, carriages = rest.cut_top(row, 3)
    number, tile = heading.cut_left(row, 3)
    canvas.tag(at, number, SCHEME_COLOUR if in_scheme else INK, row * 0.75 // 1, INK if in_scheme else PANEL)
    terms = zip(components.weights[state.tiles[location]], game.FEATURE_NAMES, strict=True)
    counts = " + ".join(f"{weight} × {feature}" for weight, feature in terms if weight) or "nothing"
    canvas.text(counts, (tile.x + 3, tile.centre[1]), 14, width=tile.w - 6)
    canvas.region(f"tile at {at}", tile, game.TILE_NAMES[state.tiles[location]], f"brag {at}")
    for band, slot in enumerate(bands.columns(game.BANDS, 2)):
        _place(canvas, slot, BAND_NAMES[band], state.markers[location, band])
        canvas.region(f"band {game.BAND_FLOORS[band]} at {at}", slot, "band")
    _queue(canvas, figures, state, components, location)
    ring = next((seat for seat, passed_at in enumerate(state.rings) if passed_at == location), NOBODY)
    spy, bouncer = state.guards[game.SPIES + location], state.guards[game.BOUNCERS + location]
    owners = {"spy": spy, "bouncer": bouncer, "ring": ring}
    for (name, owner), slot in zip(owners.items(), shields.columns(3, 2), strict=True):
        _place(canvas, slot, name, owner)
        canvas.region(f"{name} at {at}", slot, name)
    nobles = [noble for noble in range(game.NOBLES) if state.carriages[noble] == location]
    for noble, slot in zip(nobles, carriages.columns(len(nobles) or 1, 2), strict=False):
        _carriage(canvas, around(slot.centre, min(slot.w, 84), slot.h), noble)
    for round_ in _coming_rounds(state):
        if state.destinations[round_] == location:
            stop = Rect(area.right - 48, area.y - 8, 46, 14)
            canvas.tag(f"round {round_ + 1}", stop, NOBLE_COLOURS[noble_of(round_)], 10, PANEL)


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
    slots = area.grid(2, -(-size // 2), 2) if area.w < 2 * area.h else area.columns(size, 2)
    for place, slot in enumerate(slots[:size]):
        canvas.box(slot, SHADE if place else GLOW, radius=3)
        if place >= len(figures):
            canvas.text(
                place + 1 if place else "prime", slot.centre, 10, RULE if place else FAINT, "centre", slot.w - 1
            )
            continue
        (owner, rank), (x, y) = figures[place], slot.centre
        radius = FIGURE_SIZES[rank] * min(slot.w / 30, (slot.h - 12) / 30, 1.25)
        canvas.token(owner, (x, y - 5 - slot.h // 20), radius)
        name = RANK_NAMES[rank] if slot.w > (34 if rank else 54) else SHORT_RANKS[rank]
        canvas.text(
            name,
            (x, min(y + 22, slot.bottom - 3 - slot.h // 12)),
            9 if canvas.is_narrow else 10,
            INK,
            "centre",
            slot.w - 1,
        )
        # Of equal figures the rearmost keeps the name, and it is the one that moves.
        canvas.region(f"{RANK_NAMES[rank]} of seat {owner} at {at}", slot, RANK_NAMES[rank])
        if place == len(figures) - 1 and state.scandal == game.EVICTION:
            canvas.region(f"last figure at {at}", slot, RANK_NAMES[rank])


def _carriage(canvas: Canvas, area: Rect, noble: int) -> None:
    for share in (0.22, 0.78):
        canvas.box(around((area.x + share * area.w, area.bottom - 2), 10, 10), PANEL, INK, 2, 5)
    canvas.tag(NOBLE_NAMES[noble].title(), area._replace(h=area.h - 4), NOBLE_COLOURS[noble], 12, PANEL)
    canvas.region(f"{NOBLE_NAMES[noble]}'s carriage", area, NOBLE_NAMES[noble])


def _calendar(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area)
    for round_, row in zip(_coming_rounds(state), area.inset(7).rows(game.ROUNDS_SHOWN, 5), strict=False):
        noble, (badge, rest) = noble_of(round_), row.cut_left(80)
        upper = row.y + 8
        canvas.box(badge, NOBLE_COLOURS[noble])
        canvas.text(f"round {round_ + 1}", (badge.centre[0], badge.centre[1] - 8), 11, PANEL, "centre")
        canvas.text(NOBLE_NAMES[noble].title(), (badge.centre[0], badge.centre[1] + 7), 13, PANEL, "centre")
        route = " > ".join(str(location + 1) for location in journey(state, components, round_))
        canvas.text(route, (rest.x, upper), 13, width=rest.w - 52)
        time = f"+{state.tokens[round_]} time" if round_ > state.round_index else "now"
        canvas.text(time, (rest.right, upper), 12, FAINT, "right")
        pay = f"prime {components.prime_pay[era_of(round_)]}, {stop_pay(components, round_)}"
        canvas.paragraph(pay, rest.cut_top(16, 0)[1], 11.5, FAINT)
        canvas.region(f"round {round_ + 1}", row, NOBLE_NAMES[noble])


def _player(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, is_shown: bool) -> None:
    note = "passed" * int(state.rings[seat] != NOWHERE)
    canvas.player(area, seat, counted(state.scores[seat], "point"), seat == state.player, note)
    clock = Rect(area.x + 152, area.y + 9, min(area.w - 224, 120), 29)
    for unit, slot in enumerate(clock._replace(h=13).columns(game.MOST_TIME, 2)):
        canvas.box(slot, INK if unit < state.time[seat] else SHADE, radius=2)
    canvas.text(f"{state.time[seat]} time", (clock.x, area.y + 32), 12)
    canvas.region(f"time of seat {seat}", clock, "time")
    stock = {
        **dict(zip(RANK_NAMES, state.supply[seat], strict=True)),
        "gift": state.gifts[seat],
        "brag": game.MARKERS - state.brags[seat],
    }
    supply = ", ".join(counted(left, name) for name, left in stock.items() if left) or "nothing"
    canvas.text(f"Left: {supply}", (area.x + 10, area.y + 51), 12, FAINT, width=area.w - 20)
    hand = Rect(area.x + 10, area.y + 62, area.w - 20, area.h - 66)
    canvas.chips(_hand(state, components, seat) if is_shown else _backs(state, seat), hand, 13, 2.4)


def _hand(state: Record, components: Record, seat: int) -> list[Chip]:
    scheme = f"scheme {scheme_names(components)[state.schemes[seat]]}"
    chips = [Chip(scheme, SCHEME_COLOUR, f"scheme of seat {seat}", "scheme")]
    for scandal, name in enumerate(SCANDAL_NAMES):
        if copies := state.hands[seat, scandal]:
            colour, action = SCANDAL_COLOURS[scandal // game.SCANDALS_A_NOBLE], f"play {name}"
            chips.append(Chip(f"{copies} × " * int(copies > 1) + name, colour, f"{name} of seat {seat}", name, action))
    return chips


def _backs(state: Record, seat: int) -> list[Chip]:
    piles = zip(state.held[seat], NOBLE_NAMES, SCANDAL_COLOURS, strict=True)
    return [Chip(f"{held} of {noble.title()}'s", colour) for held, noble, colour in piles if held]
