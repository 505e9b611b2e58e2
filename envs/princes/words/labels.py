"""What only a player in the browser is told of The Princes of Florence. envs/words/words.py describes the names."""

from florentine.envs.engine.jit import Record
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game
from florentine.envs.princes.auction import OPENING_BID, RAISE_BY
from florentine.envs.princes.bits import listed
from florentine.envs.princes.holdings import REWARD
from florentine.envs.princes.picture.estate import middle_cell
from florentine.envs.princes.picture.pointing import is_laying
from florentine.envs.princes.state import CARD_NAMES, SIDE
from florentine.envs.princes.turn import FLORINS_A_VALUE, VALUE_A_POINT
from florentine.envs.princes.words import rulebook
from florentine.envs.princes.words.descriptions import CARD_TITLES, card_name, thing_name
from florentine.envs.princes.words.explanations import split_text
from florentine.envs.words.rulebook import WITHOUT_NOTATION, fill_buttons, fill_entries
from florentine.envs.words.story import counted

UNIT = "PP"
OPTIONS = {
    "open_money": "Everyone can see how many florins the others have.",
    "any_landscape_repeats": f"Every landscape after your first earns {REWARD} PP, even if it is of a new type.",
}
CODED_CARDS = {CARD_NAMES[card]: CARD_TITLES[card] for card in range(game.FIRST_BONUS, game.CARDS)}
REWORDINGS = {
    **WITHOUT_NOTATION,
    r".* to orientation \d.*": "",  # a player turns and lays a piece in one move
    r" on [a-g][1-7]((, | and | )[a-g][1-7])*": " on the estate",
    rf"\b({'|'.join(CODED_CARDS)})(?![\w-])": lambda name: f'"{CODED_CARDS[name[0]]}"',
    r'\*\*"(.*?)"\*\*': r"**\1**",  # a bold title needs no quotes
}
PLAIN = {
    act.WITHDRAW: "Take nothing this round",
    act.PASS: "Pass",
    act.HOLD: "Save it for later",
    act.END_TURN: "End your turn",
    act.FINISH: "Finish the work",
    act.BUY_PROFESSION: "Buy a profession",
    act.BUY_BONUS: "Buy a bonus card",
}
# By a move's first word; `{}` stands for the thing or the card that it names.
NAMING = {
    "build": "Build {}",
    "open": "Start an auction for {}",
    "freedom": "Take {}",
    "work": "Have {} make a work",
    "add": "Add {}",
    "recruit": "Recruit {}",
    "keep": "Keep {}",
    "return": "Give back {}",
}
TURNS = ("", "turned right", "upside down", "turned left")
ZONES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)
TASKS = {
    game.DISCARDING: "Give back one profession. You keep the others.",
    game.OPENING: f"Choose an item, and bid {OPENING_BID} florins for it. You can win one item a round.",
    game.KEEPING: "Keep one of these cards. You give the others back.",
    game.RETURNING: "Give back the cards that you did not keep. The last one goes to the very bottom of the pile.",
    game.HOLDING: "Swap your new recruiting card for a profession that a rival has worked, or save it for later.",
}


def label(state: Record, components: Record, action: int) -> str:
    """Return what a move is called, in the imperative."""
    if action in PLAIN:
        return PLAIN[action]
    verb, _, name = act.ACTIONS[action].partition(" ")
    if verb in NAMING:
        return NAMING[verb].format(_named(name))
    if verb in ("orient", "place") and not is_laying(state):
        return "Lay a piece"
    if verb == "raise":
        return f"Raise to {state.price + RAISE_BY}"
    if verb == "points":
        return f"Take {split_text(state, action - act.POINTS)}"
    return f"Lay the {thing_name(state.thing)} {_manner(state, components, action)}"


def _named(name: str) -> str:
    if name in game.THING_NAMES:
        return f"the {thing_name(game.THING_NAMES.index(name))}"
    return card_name(CARD_NAMES.index(name))


def _manner(state: Record, components: Record, action: int) -> str:
    """How a piece is turned, or where it goes."""
    if action >= act.PLACE:
        middle = middle_cell(listed(components.shapes[state.thing, state.orientation])) + action - act.PLACE
        row, column = (len(ZONES) * (2 * place + 1) // (2 * SIDE) for place in divmod(middle % game.CELLS, SIDE))
        return ZONES[row][column]
    is_flipped, quarters = divmod(action - act.ORIENT, len(TURNS))
    return " and ".join(filter(None, ["flipped" if is_flipped else "", TURNS[quarters]])) or "unturned"


def task(state: Record, components: Record) -> str:
    """Return what the mover is asked to do."""
    least = components.least_work[state.round_index]
    match state.phase:
        case game.BIDDING:
            return f"Seat {state.high_bidder} has bid {state.price} for the {thing_name(state.thing)}. Raise or pass."
        case game.ORIENTING | game.PLACING:
            return f"Lay the {thing_name(state.thing)} on your estate."
        case game.ACTING if state.actions_left:
            left = counted(state.actions_left, "action")
            return f"You have {left} left: build, take a freedom, buy a card, or have a profession make a work."
        case game.ACTING:
            return "You have no action left, but you can still recruit a profession that a rival has worked."
        case game.ADDING:
            return f"The work is worth {state.work}, and must reach {least}. You can add bonus cards to it."
        case game.SPLITTING:
            pay, price = FLORINS_A_VALUE * state.work, FLORINS_A_VALUE * VALUE_A_POINT
            return f"Your work of {state.work} pays {pay} florins. How many PP will you take, at {price} florins each?"
    return TASKS[state.phase]


def purse(state: Record, components: Record, seat: int) -> str:
    """Return what a seat has to spend."""
    return f"{state.florins[seat]} florins, {state.scores[seat]} PP"


def meanings(components: Record) -> dict[str, str]:
    """Return the meaning of each word that a region of the picture names."""
    return fill_entries(rulebook.FOLDER, "terms", rulebook.numbers(components)) | rulebook.pieces(components)


def buttons(components: Record) -> dict[str, tuple[str, str]]:
    """Return the label and the meaning of each button, by the first word of its moves."""
    return fill_buttons(rulebook.FOLDER, rulebook.numbers(components))
