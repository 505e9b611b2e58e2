"""The opening of Florence's rules in the browser. envs/words/words.py describes the names."""

from florentine.envs.drawing.canvas import Canvas
from florentine.envs.engine.jit import Record
from florentine.envs.florence import state as game
from florentine.envs.florence.board import LOCATIONS
from florentine.envs.florence.picture import city
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import era_of, noble_of
from florentine.envs.florence.words import rulebook
from florentine.envs.florence.words.descriptions import noble_pay
from florentine.envs.florence.words.explanations import PLACES
from florentine.envs.words.rulebook import fill_browser_rules
from florentine.envs.words.story import counted, listing

HOW_TO = """\
- On your turn, choose an action such as **Dispatch a debutante**, and then its place on the board. Actions cost time.
- When you have spent enough, choose **Pass** and a location for your ring. The round ends when all have passed.
- Coloured arrows show where each noble's carriage will drive. A flag marks its stop, where the queue is paid.
- Point at anything on the board, or tap it, to have it explained."""


def rules(components: Record) -> str:
    """Return the rules in Markdown, with the page's buttons in place of typed moves."""
    return fill_browser_rules(rulebook.FOLDER, rulebook.numbers(components) | rulebook.lists(components))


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
    city.draw_location(canvas, canvas.stack(180), state, components, at, None)
    amounts = " + ".join(str(pay(state, 1 << place)) for place in places)
    pays = noble_pay(components, era_of(state.round_index), game.COSIMO)
    return (
        f"In the picture you are Blue, and stand {listing(PLACES[place] for place in places)} in the queue. "
        f"In round {state.round_index + 1}, Cosimo pays {pays} from the front of the queue at his stop. "
        f"So if he stops here, you earn {amounts} = {counted(pay(state, state.places[at, 0]), 'point')}."
    )
