"""The opening of the rules of The Princes of Florence in the browser. envs/words/words.py describes the names."""

from florentine.envs.drawing.canvas import Canvas
from florentine.envs.engine.jit import Record
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import listed
from florentine.envs.princes.holdings import REWARD
from florentine.envs.princes.picture import board
from florentine.envs.princes.picture.cards import draw_card
from florentine.envs.princes.turn import FLORINS_A_VALUE, VALUE_A_POINT
from florentine.envs.princes.words import rulebook
from florentine.envs.princes.words.descriptions import card_worth, work_sum
from florentine.envs.words.rulebook import fill_browser_rules

HOW_TO = """\
- A round starts with auctions. Pick an item to bid for it, and then choose **Raise** or **Pass**. You can win one.
- Then you have two actions. Pick a building, a freedom or a pile to buy from it, or a profession in your hand to have
  it make a work. Works are your only income.
- To lay a piece, pick a way to turn it, and then a place on your estate.
- Point at anything on the board, or tap it, to have it explained."""


def rules(components: Record) -> str:
    """Return the rules in Markdown, with the page's buttons in place of typed moves."""
    return fill_browser_rules(rulebook.FOLDER, rulebook.numbers(components) | rulebook.lists(components))


def example(canvas: Canvas, positions: list[Record], components: Record) -> str:
    """The work of seat 0's for which it owns the most."""
    turns = [state for state in positions if state.phase == game.ACTING] or positions
    held = [(state, card) for state in turns for card in listed(state.hands[0] & game.PROFESSION_CARDS)]
    state, card = max(held, key=lambda pair: pair[0].matched[0, pair[1]])
    draw_card(canvas, canvas.stack(96)._replace(w=150), state, components, 0, card)
    board.draw_player(canvas, canvas.stack(250), state, components, 0, True, listed(state.hands[0]))
    value = card_worth(state, components, 0, card)
    points, rest = divmod(value, VALUE_A_POINT)
    return (
        f"In the picture your {game.CARD_NAMES[card]}'s work is worth {value}: {work_sum(state, components, 0, card)}. "
        f"If that reaches the round's minimum, it pays {FLORINS_A_VALUE * value} florins, or {points} PP and "
        f"{FLORINS_A_VALUE * rest} florins, or a mix. The best work of the round earns {REWARD} PP more."
    )
