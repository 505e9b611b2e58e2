"""What only a player in the browser is told of Medici. envs/words/words.py describes the names."""

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.actions import BID, DRAW, PASS, STOP
from florentine.envs.medici.rules import room
from florentine.envs.medici.state import AUCTION
from florentine.envs.medici.words import rulebook
from florentine.envs.words.rulebook import WITHOUT_NOTATION, fill_buttons, fill_entries
from florentine.envs.words.story import counted

UNIT = "florins"
LABELS = {DRAW: "Turn up another card", STOP: "Start the auction", PASS: "Pass"}
REWORDINGS = {**WITHOUT_NOTATION, r"by the order (?=\d)": "to the first of seats "}


def label(state: Record, components: Record, action: int) -> str:
    """Return what a move is called, in the imperative."""
    return LABELS.get(action) or f"Bid {action - BID}"


def task(state: Record, components: Record) -> str:
    """Return what the mover is asked to do."""
    if state.phase != AUCTION:
        return "You make the lot. Turn up another card for it, or start the auction."
    high = "Nobody has bid" if state.high_bidder == NOBODY else f"Seat {state.high_bidder} has bid {state.high_bid}"
    return f"{high}. Bid or pass: you get only one chance."


def purse(state: Record, components: Record, seat: int) -> str:
    """Return what a seat has to spend."""
    return f"{counted(state.scores[seat], 'florin')}, {counted(room(state, components, seat), 'free hold')}"


def meanings(components: Record) -> dict[str, str]:
    """Return the meaning of each word that a region of the picture names."""
    return fill_entries(rulebook.FOLDER, "terms", rulebook.numbers(components)) | rulebook.pieces(components)


def buttons(components: Record) -> dict[str, tuple[str, str]]:
    """Return the label and the meaning of each button, by the first word of its moves."""
    return fill_buttons(rulebook.FOLDER, rulebook.numbers(components))
