"""Drawing the cards of The Princes of Florence: a hand, or an offer to choose from."""

from florentine.envs.drawing.canvas import ACCENT, FAINT, GLOW, INK, PANEL, RULE, Canvas
from florentine.envs.drawing.lettering import text_width
from florentine.envs.drawing.shapes import Rect
from florentine.envs.engine.jit import Record
from florentine.envs.princes import state as game
from florentine.envs.princes.picture import pointing
from florentine.envs.princes.state import CARD_NAMES, THING_NAMES
from florentine.envs.princes.words.descriptions import CARD_TITLES, card_text, card_worth, work_terms
from florentine.envs.words.reader import capitalised, counted

DECK_COLOURS = ("#f6e3c0", "#cfe3f2", "#e6d5f0")
OWNED = "#1f6b34"
# What picking a card does, and the colour that says so.
CHOICES = {game.KEEPING: ("keep", OWNED), game.DISCARDING: ("give back", ACCENT), game.RETURNING: ("give back", ACCENT)}


def deck_of(card: int) -> int:
    """Return the number of the deck that a card belongs to."""
    return int(card >= game.FIRST_BONUS) + int(card >= game.FIRST_PRESTIGE)


def worth_label(state: Record, components: Record, seat: int, card: int) -> str:
    """Return what a card is worth to a seat now, as in "work of 12", "adds 3" or "now 6 PP"."""
    worth = card_worth(state, components, seat, card)
    return (f"work of {worth}", f"adds {worth}", f"now {worth} PP")[deck_of(card)]


def draw_card(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, card: int) -> None:
    """Its title, its rule or its sum, and along its foot what it is worth and what picking it would do."""
    name, deck = CARD_NAMES[card], deck_of(card)
    choice, colour = CHOICES.get(state.phase, ("", RULE)) if seat == state.player else ("", RULE)
    canvas.box(area, DECK_COLOURS[deck], colour)
    action = "" if choice else (f"work {name}", f"add {name}", "")[deck]
    about = pointing.card(state, components, seat, card, canvas.reader)
    canvas.region(name, area, name, action, CARD_TITLES[card], about)
    title, rest = area.inset(5, 3).cut_top(15, 1)
    body, foot = rest.cut_top(rest.h - 17, 1)
    canvas.text(CARD_TITLES[card], (title.x, title.centre[1]), 13, width=title.w)
    if deck == game.PROFESSION_DECK:
        _work_sum(canvas, body, state, components, seat, card)
    else:
        canvas.paragraph(f"{capitalised(card_text(components, card))}.", body, 11)
    if choice:
        stamp, foot = foot.cut_left(min(text_width(choice, 11) + 6, foot.w / 2), 4)
        canvas.tag(choice, stamp, colour, 11, PANEL)
    canvas.text(worth_label(state, components, seat, card), (foot.right, foot.centre[1]), 13, INK, "right", foot.w)


def draw_recruiting_cards(canvas: Canvas, area: Rect, count: int) -> None:
    """One card stands for all that a seat has saved."""
    canvas.box(area, GLOW, RULE)
    canvas.region("recruiting card in hand", area, "recruiting", title="Recruiting card")
    title, body = area.inset(5, 3).cut_top(15, 1)
    name = "Recruiting card" if count == 1 else counted(count, "recruiting card")
    canvas.text(name, (title.x, title.centre[1]), 13, width=title.w)
    canvas.paragraph("On your turn, pick a rival's work to swap this for it.", body, 11)


def _work_sum(canvas: Canvas, area: Rect, state: Record, components: Record, seat: int, card: int) -> None:
    """What the seat does not own yet is faint, with its amount in brackets."""
    needs = components.needs[card]
    terms = [(THING_NAMES[need], components.work_points[need], state.counts[seat, need] > 0) for need in needs]
    *_, (jesters, _), (cards, _) = work_terms(state, components, seat, card)
    terms.append(("jesters, cards", jesters + cards, True))
    for (cause, amount, is_owned), row in zip(terms, area.rows(len(terms), 0), strict=True):
        colour, size = OWNED if is_owned else FAINT, min(11, row.h // 1)
        canvas.text(cause, (row.x, row.centre[1]), size, colour, width=row.w - 24)
        canvas.text(f"+{amount}" if is_owned else f"({amount})", (row.right, row.centre[1]), size, colour, "right")
