"""The opening of Medici's rules in the browser. envs/words/words.py describes the names."""

from florentine.envs.drawing.canvas import Canvas
from florentine.envs.engine.jit import Record
from florentine.envs.medici.picture import board, pointing
from florentine.envs.medici.words import rulebook
from florentine.envs.words.rulebook import fill_browser_rules

HOW_TO = """\
- When you make the lot, choose **Turn up another card** or **Start the auction**.
- In an auction you get one chance. Set an amount and choose **Bid**, or **Pass**. The highest bid buys all the cards.
- Each ship shows what its owner would be paid if the day ended now.
- Point at anything on the board, or tap it, to have it explained."""


def rules(components: Record) -> str:
    """Return the rules in Markdown, with the page's buttons in place of typed moves."""
    return fill_browser_rules(rulebook.FOLDER, rulebook.numbers(components))


def example(canvas: Canvas, positions: list[Record], components: Record) -> str:
    """Seat 0's payday, with a few cards bought at a fair price."""
    first_day = [position for position in reversed(positions) if position.day == 0]
    state = max(first_day, key=lambda position: (min(position.loaded[0], 3), position.scores[0]))
    board.draw_player(canvas, canvas.stack(84), state, components, 0)
    board.draw_cargo_pay(canvas, canvas.stack(76), state, components)
    board.draw_tracks(canvas, canvas.stack(200), state, components)
    cards = " + ".join(str(components.card_value[card]) for card in state.ships[0, : state.loaded[0]]) or "0"
    return (
        f"In the picture your cargo is worth {cards} = {state.cargo[0]}. {pointing.payday(state, components, 0)} "
        "Players who are level share the pay of their places."
    )
