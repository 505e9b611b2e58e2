"""The Princes of Florence as a picture, and how its moves are made on that."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has, listed, size
from florentine.envs.princes.descriptions import card_worth
from florentine.envs.princes.estate import room_for, spots
from florentine.envs.princes.picture_estate import PIECE_COLOURS, draw_estate, draw_piece, middle_cell
from florentine.envs.princes.state import CARD_NAMES, CELL_NAMES, THING_NAMES
from florentine.envs.render.canvas import ACCENT, FAINT, GLOW, INK, PANEL, RULE, SHADE, Canvas, Chip
from florentine.envs.render.gestures import Gesture
from florentine.envs.render.shapes import Rect, around
from florentine.envs.render.story import counted

DECK_COLOURS = ("#f6e3c0", "#cfe3f2", "#e6d5f0")
WORK_COLOUR, OWNED = "#d8e8c8", "#1f6b34"
SHELVES = (
    ("Buildings", "build", range(game.BUILDINGS)),
    ("At auction", "open", range(game.FIRST_ITEM, game.FIRST_FREEDOM)),
    ("Freedoms", "freedom", range(game.FIRST_FREEDOM, game.THINGS)),
)
CARDS_ACROSS = 4  # on a narrow board


def stage(state: Record) -> str:
    phase = ": actions" if state.action_phase else ": auctions"
    is_between = state.player == NOBODY or state.phase == game.DISCARDING
    return f"Round {state.round_index + 1} of {game.ROUNDS}{'' if is_between else phase}"


def gestures(state: Record, components: Record, action: int) -> Iterator[Gesture]:
    verb, _, name = act.ACTIONS[action].partition(" ")
    if verb in ("build", "open", "freedom", "work", "add", "recruit", "keep", "return"):
        yield Gesture((name,))
    elif verb == "buy":
        yield Gesture((f"{name} pile",))
    elif verb == "raise":
        yield from (Gesture((THING_NAMES[state.thing],)), Gesture((verb,)))
    elif verb == "place":
        yield _laying(state, components, state.orientation, action - act.PLACE)
    elif verb == "orient":
        # The rules ask for the turn and then for the place, but a person wants to try both before choosing either.
        corners = listed(_spots(state, components, action - act.ORIENT))
        for corner in corners:
            laying = _laying(state, components, action - act.ORIENT, corner)
            yield laying._replace(turned=act.ACTIONS[action], then=act.PLACE + corner if len(corners) > 1 else None)


def _spots(state: Record, components: Record, orientation: int) -> int:
    return spots(components, state.thing, orientation, room_for(state, state.player, state.thing))


def _laying(state: Record, components: Record, orientation: int, corner: int) -> Gesture:
    """A piece is held by its middle square, since the corner that names the move may lie outside it."""
    shape = listed(components.shapes[state.thing, orientation])
    covers = tuple(CELL_NAMES[corner + cell] for cell in shape)
    return Gesture((CELL_NAMES[corner + middle_cell(shape)],), covers=covers, colour=PIECE_COLOURS[state.thing])


def draw(canvas: Canvas, state: Record, components: Record, viewer: int | None) -> None:
    holder = viewer if viewer is not None or state.player == NOBODY else int(state.player)
    seats, cards = list(range(state.players)), _cards_out(state, holder)
    if canvas.is_narrow:
        least, buildings, auction = canvas.stack(50), canvas.stack(142), canvas.stack(80)
        freedoms, piles = canvas.stack(80).cut_left(220)
        rows = max(-(-len(cards) // CARDS_ACROSS), 1)
        tray, first = canvas.stack(24 + 76 * rows), viewer or 0
        panels, seats = [canvas.stack(286) for _ in seats], seats[first:] + seats[:first]
    else:
        market, rest = canvas.board.cut_top(0.235 * canvas.board.h, 6)
        upper, lower = market.rows(2, 6)
        buildings, freedoms = upper.cut_left(0.76 * upper.w, 6)
        auction, lower = lower.cut_left(0.53 * upper.w, 6)
        piles, least = lower.cut_left(0.16 * upper.w, 6)
        tray, rest = rest.cut_top(0.153 * canvas.board.h, 6)
        panels = rest.columns(state.players, 6)
    for area, shelf in zip((buildings, auction, freedoms), SHELVES, strict=True):
        _shelf(canvas, area, state, components, *shelf)
    _piles(canvas, piles, state)
    _least_work(canvas, least, state, components)
    _tray(canvas, tray, state, components, holder, cards)
    for seat, area in zip(seats, panels, strict=True):
        _player(canvas, area, state, components, seat, viewer in (None, seat), cards)


def _inside(area: Rect) -> Rect:
    """A panel below its title."""
    return Rect(area.x + 5, area.y + 21, area.w - 10, area.h - 26)


def _shelf(canvas: Canvas, area: Rect, state: Record, components: Record, title: str, verb: str, things: range) -> None:
    canvas.panel(area, title)
    rows = 2 if area.h > 120 else 1
    for thing, slot in zip(things, _inside(area).grid(rows, len(things) // rows, 3), strict=True):
        name, is_sold = THING_NAMES[thing], has(state.sold, thing)
        icon = _stock(canvas, slot, name, "sold" if is_sold else state.supply[thing], thing == state.thing)
        canvas.region(name, slot, name, f"{verb} {name}")
        if thing < game.PIECES:
            draw_piece(canvas, icon, thing, listed(components.shapes[thing, 0]), 9)
        else:
            canvas.tag(name[0].upper(), around(icon.centre, 20, 20), SHADE, 13)


def _stock(canvas: Canvas, area: Rect, name: str, left: object, is_current: bool = False) -> Rect:
    """A thing's name and how many are left. It returns the room for its icon."""
    if is_current:
        canvas.box(area, GLOW, ACCENT, 2)
    (x, _), colour = area.centre, INK if left and left != "sold" else RULE
    canvas.text(name, (x, area.y + 8), 11, colour, "centre", area.w - 2)
    icon = Rect(x - 23, area.y + 16, 28, min(area.h - 23, 30))
    canvas.text(left, (x + 8, icon.centre[1]), 12, FAINT if left else RULE, width=area.w / 2 - 7)
    return icon


def _piles(canvas: Canvas, area: Rect, state: Record) -> None:
    canvas.panel(area, "Cards to buy")
    for deck, slot in enumerate(_inside(area).columns(2, 3)):
        name = game.DECK_NAMES[deck]
        icon = _stock(canvas, slot, name, state.pile_sizes[deck])
        canvas.box(around(icon.centre, 16, 21), DECK_COLOURS[deck], INK, radius=3)
        canvas.region(f"{name} pile", slot, name, f"buy {name}")


def _least_work(canvas: Canvas, area: Rect, state: Record, components: Record) -> None:
    canvas.panel(area, "The least value of a work, by round")
    canvas.region("least work", area, "work")
    for round_, slot in enumerate(_inside(area).inset(4, area.h // 20).columns(game.ROUNDS, 3)):
        fill, colour = (ACCENT, PANEL) if round_ == state.round_index else (SHADE, INK)
        canvas.tag(components.least_work[round_], slot, fill, 15, RULE if round_ < state.round_index else colour)


def _is_choosing(state: Record, seat: int | None) -> bool:
    return bool(state.offer) and seat == state.player


def _cards_out(state: Record, holder: int | None) -> list[int]:
    """The cards that are shown in full: those that the viewer is choosing from, or else the viewer's hand."""
    if holder is None or (holder == state.player and state.phase == game.ORIENTING):
        return []
    return listed(state.offer if _is_choosing(state, holder) else state.hands[holder])


def _tray(canvas: Canvas, area: Rect, state: Record, components: Record, holder: int | None, cards: list[int]) -> None:
    """The cards that are out, or the ways to turn a piece."""
    is_turning = holder == state.player and state.phase == game.ORIENTING
    count = game.ORIENTATIONS if is_turning else max(len(cards), CARDS_ACROSS if canvas.is_narrow else 8)
    across = CARDS_ACROSS if canvas.is_narrow and not is_turning else count
    slots = _inside(area).grid(-(-count // across), across, 4)
    if is_turning:
        canvas.panel(area, f"Ways to turn the {THING_NAMES[state.thing]}")
        turns = [turn for turn in range(game.ORIENTATIONS) if _spots(state, components, turn)]
        for turn, slot in zip(turns, slots, strict=False):
            canvas.box(slot, PANEL, RULE)
            draw_piece(
                canvas, slot.inset(4), state.thing, listed(components.shapes[state.thing, turn]), min(15, slot.w // 5)
            )
            canvas.region(f"orient {turn}", slot, THING_NAMES[state.thing])
    elif holder is None:
        canvas.panel(area, "The game is over")
    else:
        title = "chooses among these" if _is_choosing(state, holder) else "holds these" if cards else "holds no card"
        canvas.panel(area, f"Seat {holder} {title}" + "; each shows what it is worth now" * bool(cards))
        for card, slot in zip(cards, slots, strict=False):
            _card(canvas, slot, state, components, holder, card)


def _deck(card: int) -> int:
    return int(card >= game.FIRST_BONUS) + int(card >= game.FIRST_PRESTIGE)


def _card(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, card: int) -> None:
    name, deck, worth = CARD_NAMES[card], _deck(card), card_worth(state, components, seat, card)
    canvas.box(area, DECK_COLOURS[deck], RULE)
    canvas.region(name, area, name, (f"work {name}", f"add {name}", "")[deck])
    inner = area.inset(5, 4)
    if deck == game.PROFESSION_DECK:
        canvas.text(name, (inner.x, inner.y + 7), 13, width=inner.w)
        for row, thing in enumerate(components.needs[card]):
            colour = OWNED if state.counts[seat, thing] else FAINT
            need = "+" * int(colour == OWNED) + THING_NAMES[thing]
            canvas.text(need, (inner.x, inner.y + 23 + 13 * row), 11, colour, width=inner.w - 22 * (row > 0))
    else:
        canvas.paragraph(name, inner._replace(h=inner.h - 22), 12)
    label = (f"{worth}", f"+{worth}", f"{worth} PP")[deck]
    canvas.text(label, (inner.right, inner.bottom - 13), 17, anchor="right")


def _player(
    canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, is_shown: bool, cards_out: list[int]
) -> None:
    canvas.player(area, seat, f"{state.scores[seat]} PP", seat == state.player)
    is_known = is_shown or components.open_money
    money = f"{state.florins[seat]} florins" if is_known else "florins hidden"
    canvas.text(money, (area.x + 10, area.y + 50), 13, INK if is_known else FAINT)
    if note := _standing(state, seat):
        canvas.tag(note, Rect(area.right - 84, area.y + 40, 76, 19), GLOW if "bids" in note else SHADE, 11)
    inner = Rect(area.x + 7, area.y + 62, area.w - 14, area.h - 68)
    if inner.w > 1.2 * inner.h:
        estate, holdings = inner.cut_left(min(inner.h, 0.62 * inner.w))
    else:
        estate, holdings = inner.cut_top(min(inner.w, 0.56 * inner.h), 6)
    draw_estate(canvas, estate, state.grids[seat], seat == state.player)
    canvas.chips([*_holdings(state, seat), *_hand(state, components, seat, is_shown, cards_out)], holdings, 13, 1.9)


def _standing(state: Record, seat: int) -> str:
    if state.action_phase:
        return f"best work {state.best_work[seat]}" if state.best_work[seat] else ""
    if seat == state.high_bidder:
        return f"bids {state.price}"
    if not has(state.still_in, seat):
        return ""
    return "has passed" if state.phase == game.BIDDING and not has(state.bidders, seat) else "still in"


def _holdings(state: Record, seat: int) -> Iterator[Chip]:
    """What lies open in front of a seat, beside its estate."""
    counts = state.counts[seat]
    for thing in (game.JESTER, game.BUILDER, *range(game.FIRST_FREEDOM, game.THINGS)):
        if counts[thing]:
            name = THING_NAMES[thing]
            text = name if thing >= game.FIRST_FREEDOM else counted(counts[thing], name)
            yield Chip(text, SHADE, f"{name} of seat {seat}", name)
    works = [CARD_NAMES[card] for card in listed(state.face_up[seat])]
    if counts[game.WORKS]:
        yield Chip("works:", PANEL)
    yield from (Chip(name, WORK_COLOUR, name, name, f"recruit {name}") for name in works)
    if recruited := counts[game.WORKS] - len(works):
        yield Chip(f"{recruited} recruited away", WORK_COLOUR)


def _hand(state: Record, components: Record, seat: int, is_shown: bool, cards_out: list[int]) -> list[Chip]:
    hand = state.hands[seat]
    seen, chips = hand if is_shown else hand & state.recruited, []
    for card in listed(seen):
        if card not in cards_out:
            name, worth = CARD_NAMES[card], card_worth(state, components, seat, card)
            chips.append(Chip(f"{name} {worth}", DECK_COLOURS[_deck(card)], name, name))
    for name, cards, colour in zip(game.DECK_NAMES, game.DECK_CARDS, DECK_COLOURS, strict=True):
        if count := size(hand & ~seen & cards):
            chips.append(Chip(f"{count} {name}", colour))
    if count := state.counts[seat, game.RECRUITING]:
        chips.append(Chip(f"{count} recruiting", GLOW, f"recruiting of seat {seat}", "recruiting"))
    return [Chip("holds:", PANEL), *chips] if chips else []
