"""An action of Florence taken apart, for the code that puts it into words."""

from functools import cache
from typing import NamedTuple

from florentine.envs.engine.jit import Record, scratch
from florentine.envs.florence import state as game
from florentine.envs.florence import turns
from florentine.envs.florence.actions import ACTIONS, GIFT
from florentine.envs.florence.board import STEP_ENDS
from florentine.envs.florence.scoring import COUNTS, count_features

NONE = -1
FIXED_TIME = {"dispatch": turns.DISPATCH_TIME, "promote": turns.PROMOTE_TIME, "brag": turns.BRAG_TIME}


class Parts(NamedTuple):
    """What an action names. What it does not name is NONE."""

    verb: str
    rank: int
    noble: int
    scandal: int
    at: int  # a location, or where a step starts
    to: int
    step: int
    band: int
    shield: int


@cache
def parts_of(action: int) -> Parts:
    verb, *words = ACTIONS[action].replace("-", " ").split()

    def among(names: tuple[object, ...]) -> int:
        return next((number for number, name in enumerate(names) if str(name) in words), NONE)

    at, to, *_ = [int(word) - 1 for word in words if word.isdigit() and verb != "band"] + [NONE, NONE]
    return Parts(
        verb,
        among(game.RANK_NAMES),
        among(game.NOBLE_NAMES),
        among(game.SCANDAL_NAMES),
        at,
        to,
        step=NONE if to == NONE else STEP_ENDS.index((at, to)),
        band=among(game.BAND_FLOORS) if verb == "band" else NONE,
        shield=action - GIFT if verb == "gift" else NONE,
    )


def time_for(state: Record, components: Record, move: Parts) -> int:
    """The time that the player to move would pay."""
    if state.phase in (game.OPENING, game.TARGET):
        return 0
    if move.verb == "move":
        full = turns.RUSH_TIME if state.phase == game.RUSH else turns.MOVE_TIME
        return full - int(turns.is_discounted(state, state.player, move.step))
    if move.verb == "gift":
        return turns.gift_time(state, state.player, move.noble)
    if move.verb == "play":
        return components.scandal_time[move.scandal]
    return components.offer_time[state.offers_taken] if move.verb == "accept" else FIXED_TIME.get(move.verb, 0)


def rounds_shown(state: Record) -> range:
    """The rounds whose stops and time everyone can see."""
    return range(state.round_index, min(state.round_index + game.ROUNDS_SHOWN, game.ROUNDS))


def features_of(state: Record, seat: int) -> Record:
    counts = scratch(COUNTS)
    count_features(state, seat, counts)
    return counts
