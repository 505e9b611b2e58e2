"""What only a player in the browser is told of Florence. envs/words/words.py describes the names."""

from florentine.envs.engine.jit import Record
from florentine.envs.florence import state as game
from florentine.envs.florence.scoring import era_of, noble_of
from florentine.envs.florence.state import RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.words import rulebook
from florentine.envs.florence.words.descriptions import NOBLES, band_text, effect
from florentine.envs.florence.words.moves import parts_of
from florentine.envs.words.rulebook import WITHOUT_NOTATION, fill_buttons, fill_entries
from florentine.envs.words.story import counted

OPTIONS = {"spy_needs_family": "A spy earns you a scandal only where you also have a figure."}
REWORDINGS = {
    **WITHOUT_NOTATION,
    r"^The brag tiles at .*": "",  # the board says what each scores
    r"\bscheme (\d)(\d)(\d)\b": r"the scheme of locations \1, \2 and \3",
    r"\bstreet (\d)-(\d)\b": r"street between \1 and \2",
    rf"\b(plays|discards|playing) ({'|'.join(SCANDAL_NAMES)})\b": r"\1 the \2",
}
# By a move's first word.
LABELS = {
    "dispatch": "Dispatch a debutante to location {at}",
    "promote": "Promote your {rank} at location {at}",
    "move": "Move your {rank} from {at} to {to}",
    "end": "End your turn",
    "brag": "Brag at location {at}",
    "band": "Take the band for {band} points",
    "pass": "Pass, with your ring at location {at}",
    "discard": "Discard the {scandal}",
    "play": "Play the {scandal}",
    "pick": "Choose your {rank} at location {at}",
    "push": "Evict the last figure from {at} to {to}",
    "demote": "Spread the rumour at location {at}",
    "take": "Take 1 time",
    "accept": "Accept the offer",
    "decline": "Decline the offer",
}
GIFT_LABELS = (  # by noble
    "Give Cosimo a gift, for a guard between {at} and {to}",
    "Give Contessina a gift, for a spy at location {at}",
    "Give Giovanni a gift, for a bouncer at location {at}",
)
TASKS = {
    game.OPENING: "Put your first debutante on an empty location. This one is free.",
    game.TURN: "Take one action, or pass for the rest of the round.",
    game.RUSH: "Rush: take a second step, with any figure. Or end your turn.",
    game.CHOOSING_BAND: "The band for your points is taken. Choose a lower one for your marker.",
}


def label(state: Record, components: Record, action: int) -> str:
    """Return what a move is called, in the imperative."""
    move = parts_of(action)
    template = GIFT_LABELS[move.noble] if move.verb == "gift" else LABELS[move.verb]
    names = {"rank": RANK_NAMES[move.rank], "scandal": SCANDAL_NAMES[move.scandal], "band": band_text(move.band)}
    return template.format(at=move.at + 1, to=move.to + 1, **names)


def task(state: Record, components: Record) -> str:
    """Return what the mover is asked to do."""
    match state.phase:
        case game.TARGET:
            taken = f" You have taken {state.steps_taken}." if state.steps_taken else ""
            return f"With the {SCANDAL_NAMES[state.scandal]}, {effect(components, state.scandal)}.{taken}"
        case game.FULL_HAND:
            noble = NOBLES[noble_of(state.round_index)]
            return f"Your hand is full. Take 1 time, or discard a scandal for 1 time and draw one of {noble}'s."
        case game.OFFER:
            points = components.offer_points[era_of(state.round_index), state.offers_taken]
            return f"Giovanni offers you {points} points for {components.offer_time[state.offers_taken]} time."
    return TASKS[state.phase]


def purse(state: Record, components: Record, seat: int) -> str:
    """Return what a seat has to spend."""
    return f"{state.time[seat]} time, {counted(state.scores[seat], 'point')}"


def meanings(components: Record) -> dict[str, str]:
    """Return the meaning of each word that a region of the picture names."""
    return fill_entries(rulebook.FOLDER, "terms", rulebook.numbers(components)) | rulebook.pieces(components)


def buttons(components: Record) -> dict[str, tuple[str, str]]:
    """Return the label and the meaning of each button, by the first word of its moves."""
    return fill_buttons(rulebook.FOLDER, rulebook.numbers(components))
