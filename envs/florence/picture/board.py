"""Florence as a picture, and how its moves are made on that."""

from collections.abc import Iterator

from florentine.envs.drawing.canvas import FAINT, INK, PANEL, SHADE, Canvas, Chip
from florentine.envs.drawing.picture import Gesture
from florentine.envs.drawing.shapes import Rect
from florentine.envs.engine.jit import Record
from florentine.envs.florence import state as game
from florentine.envs.florence.actions import ACTIONS
from florentine.envs.florence.board import LOCATIONS, NOWHERE
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.picture import pointing
from florentine.envs.florence.picture.city import NOBLE_COLOURS, SCHEME_COLOUR, draw_city, draw_location, draw_rank_key
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import era_of, noble_of
from florentine.envs.florence.state import NOBLE_NAMES, RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.words.descriptions import NOBLES, PLACES, effect, noble_pay, scheme_places, stop_pay
from florentine.envs.florence.words.moves import rounds_shown
from florentine.envs.words.reader import Reader, capitalised, counted, listing

SCANDAL_COLOURS = ("#f2cdc6", "#dccdf0", "#c3e2e2")  # by noble
SHIELD_NAMES = {"cosimo": "street", "contessina": "spy at", "giovanni": "bouncer at"}
PANEL_ABOUT = "Points are the score, and time pays for actions. The pieces that are left have not been used yet."
PANEL_HEIGHT, CARD_HEIGHT = 62, 32  # of a seat's panel without its cards, and of each card below it


def stage(state: Record) -> str:
    """Return the round, as in "Round 3 of 9"."""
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
    """Draw the city, the coming rounds and each seat's panel, with the cards that the viewer may see."""
    seats = list(range(state.players))
    if canvas.is_narrow:
        seats = seats[viewer or 0 :] + seats[: viewer or 0]
        heights = [_panel_height(state, seat, viewer) for seat in seats]
        city, key, own, calendar = map(canvas.stack, (358 if canvas.is_sideways else 464, 12, heights[0], 152))
        draw_rank_key(canvas, key)
        panels = [own, *map(canvas.stack, heights[1:])]
    else:
        city, side = canvas.board.cut_left(0.65 * canvas.board.w)
        calendar, side = side.cut_top(146, 6)
        panels = list(_side_panels(side, [_panel_height(state, seat, viewer) for seat in seats]))
    draw_city(canvas, city.cut_top(15, 0)[1], state, components, viewer)
    _calendar(canvas, calendar, state, components)
    for seat, area in zip(seats, panels, strict=True):
        _player(canvas, area, state, seat)
        hand = area.inset(6, 0).cut_top(PANEL_HEIGHT, 0)[1]
        if viewer is None:
            canvas.chips(_hand(state, components, seat, canvas.reader), hand.inset(4, 0), 13, 2)
        elif seat == viewer:
            _cards(canvas, hand._replace(h=hand.h - 5), state, components, seat)
        else:
            _backs(canvas, Rect(area.right - 70, area.y + 30, 62, 14), state, seat)


def example(canvas: Canvas, positions: list[Record], components: Record) -> str:
    """What Cosimo would pay seat 0 for a long queue, if possible at his stop."""

    def pay(state: Record, places: int) -> int:
        return components.queue_pay[era_of(state.round_index), game.COSIMO, places]

    def interest(pair: tuple[Record, int]) -> tuple[bool, int, int]:
        state, at = pair
        owners = [owner for owner, _ in queue(state, at)]
        return 0 in owners and at == state.destinations[state.round_index], min(owners.count(0), 2), len(owners)

    rounds = [state for state in positions if noble_of(state.round_index) == game.COSIMO]
    state, at = max(((state, at) for state in rounds for at in range(LOCATIONS)), key=interest)
    places = [place for place, (owner, _) in enumerate(queue(state, at)) if owner == 0]
    canvas.stack(8)  # room for the flag of a stop
    draw_location(canvas, canvas.stack(180), state, components, at, None)
    amounts = " + ".join(str(pay(state, 1 << place)) for place in places)
    pays = noble_pay(components, era_of(state.round_index), game.COSIMO)
    return (
        f"In the picture you are Blue, and stand {listing(PLACES[place] for place in places)} in the queue. "
        f"In round {state.round_index + 1}, Cosimo pays {pays} from the front of the queue at his stop. "
        f"So if he stops here, you earn {amounts} = {counted(pay(state, state.places[at, 0]), 'point')}."
    )


def _panel_height(state: Record, seat: int, viewer: int | None) -> float:
    """The viewer's cards are shown in full. If all hands are shown, they are only named."""
    if viewer is None:
        return PANEL_HEIGHT + 54
    return PANEL_HEIGHT + (CARD_HEIGHT * (1 + (state.hands[seat] > 0).sum()) + 4 if seat == viewer else 0)


def _side_panels(side: Rect, heights: list[float]) -> Iterator[Rect]:
    """One below another. If they do not fit, the room for cards shrinks."""
    spare, wanted = side.h + 5 - len(heights) * (PANEL_HEIGHT + 5), sum(heights) - len(heights) * PANEL_HEIGHT
    for height in heights:
        panel, side = side.cut_top(PANEL_HEIGHT + (height - PANEL_HEIGHT) * min(spare / wanted, 1), 5)
        yield panel


def _calendar(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area)
    for round_, row in zip(rounds_shown(state), area.inset(7).rows(game.ROUNDS_SHOWN, 5), strict=False):
        noble, (badge, rest) = noble_of(round_), row.cut_left(80)
        upper = row.y + 8
        canvas.box(badge, NOBLE_COLOURS[noble])
        canvas.text(f"round {round_ + 1}", (badge.centre[0], badge.centre[1] - 8), 11, PANEL, "centre")
        canvas.text(NOBLES[noble], (badge.centre[0], badge.centre[1] + 7), 13, PANEL, "centre")
        canvas.text(f"stops at {state.destinations[round_] + 1}", (rest.x, upper), 13)
        time = f"you all gain {state.tokens[round_]} time" if round_ > state.round_index else "this round"
        canvas.text(time, (rest.right, upper), 11, FAINT, "right")
        prime = components.prime_pay[era_of(round_)]
        pay = f"and {stop_pay(components, round_)}. Prime places on the way earn {prime}."
        canvas.paragraph(pay, rest.cut_top(15, 0)[1], 11, FAINT)
        canvas.region(f"round {round_ + 1}", row, NOBLE_NAMES[noble], about=pointing.drive(state, components, round_))


def _player(canvas: Canvas, area: Rect, state: Record, seat: int) -> None:
    note = "" if state.rings[seat] == NOWHERE else "passed"
    canvas.player(area, seat, counted(state.scores[seat], "point"), seat == state.player, note, PANEL_ABOUT)
    clock = Rect(area.x + 152, area.y + 9, min(area.w - 226, 120), 29)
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
    canvas.text(f"Left: {supply}", (area.x + 10, area.y + 52), 12, FAINT, width=area.w - 20)


def _hand(state: Record, components: Record, seat: int, reader: Reader) -> list[Chip]:
    """The scheme, and then each kind of scandal."""
    scheme = f"scheme: {', '.join(scheme_names(components)[state.schemes[seat]])}"
    about = pointing.scheme(state, components, seat, reader)
    chips = [Chip(scheme, SCHEME_COLOUR, f"scheme of seat {seat}", "scheme", about=about)]
    for scandal, name in enumerate(SCANDAL_NAMES):
        if copies := state.hands[seat, scandal]:
            colour, action = SCANDAL_COLOURS[scandal // game.SCANDALS_A_NOBLE], f"play {name}"
            text = f"{copies} × {name}" if copies > 1 else name
            chips.append(Chip(text, colour, f"{name} of seat {seat}", name, action))
    return chips


def _cards(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int) -> None:
    """A row for each card, with its rule."""
    places = scheme_places(scheme_names(components)[state.schemes[seat]])
    rules = [f"At the end, earn points for your figures at {places}."]
    for scandal in state.hands[seat].nonzero()[0]:
        rules.append(f"For {components.scandal_time[scandal]} time, {effect(components, scandal)}.")
    chips = _hand(state, components, seat, canvas.reader)
    for chip, rule, row in zip(chips, rules, area.rows(len(chips), 2), strict=True):
        canvas.box(row, chip.fill, radius=4)
        name, room = row.inset(4, 0).cut_left(70, 4)
        canvas.text(capitalised(chip.text.partition(":")[0]), (name.x, name.centre[1]), 12, width=name.w)
        canvas.paragraph(rule, room, 11, is_centred=True)
        canvas.region(chip.region, row, chip.word, chip.action, about=chip.about)


def _backs(canvas: Canvas, area: Rect, state: Record, seat: int) -> None:
    colours = [colour for held, colour in zip(state.held[seat], NOBLE_COLOURS, strict=True) for _ in range(held)]
    for colour, slot in zip(colours, reversed(area.columns(game.HAND_LIMIT, 2)), strict=False):
        canvas.box(slot, colour, INK, radius=2)
    if colours:
        title, about = canvas.reader.say("{Whose} scandals", seat), pointing.hidden_scandals(state, seat, canvas.reader)
        canvas.region(f"scandals of seat {seat}", area.inset(0, -3), "scandal", title=title, about=about)
