"""What a legal move of Florence costs and does."""

from collections.abc import Callable

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.board import STEP_STREET
from florentine.envs.florence.queues import arrival_place, back_of, behind_rivals, front_of, queue
from florentine.envs.florence.scoring import brag_points, era_of, noble_of, scandal_points
from florentine.envs.florence.state import RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.turns import FIRST_PASS_TIME, GUARD_POINTS
from florentine.envs.florence.words import descriptions
from florentine.envs.florence.words.descriptions import NOBLES, band_text, effect, weights_text
from florentine.envs.florence.words.moves import Parts, features_of, parts_of, rounds_shown, time_for
from florentine.envs.words.story import counted

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
PLAIN = {
    "end": "Take no further step.",
    "take": "Gain 1 time, and draw no scandal.",
    "decline": "Leave the offer to the next player.",
}


def cost(state: Record, components: Record, action: int) -> str:
    """Return the time that a legal move takes, or nothing if it is free."""
    time = time_for(state, components, parts_of(action))
    return f"{time} time" if time else ""


def explain(state: Record, components: Record, action: int) -> str:
    """Return what a legal move would do, from what the mover knows."""
    move = parts_of(action)
    return PLAIN.get(move.verb) or VERBS[move.verb](state, components, move)


def _standing(state: Record, location: int, place: int) -> str:
    """Where a figure would stand, and which noble is known to be coming there."""
    shown = rounds_shown(state)
    stops = [f", {NOBLES[noble_of(at)]}'s stop in round {at + 1}" for at in shown if state.destinations[at] == location]
    return f"{PLACES[place]} at {location + 1}{''.join(stops)}"


def _arriving(state: Record, location: int, rank: int) -> str:
    return _standing(state, location, arrival_place(state, location, state.player, rank))


def _dispatch(state: Record, components: Record, move: Parts) -> str:
    return f"A new debutante stands {_arriving(state, move.at, game.DEBUTANTE)}."


def _promote(state: Record, components: Record, move: Parts) -> str:
    standing = _standing(state, move.at, back_of(state, move.at, move.rank + 1))
    return f"Your {RANK_NAMES[move.rank]} becomes a {RANK_NAMES[move.rank + 1]}, and stands {standing}."


def _move(state: Record, components: Record, move: Parts) -> str:
    guard = state.guards[STEP_STREET[move.step]]
    toll = "" if guard in (NOBODY, state.player) else f" Seat {guard} scores {GUARD_POINTS} for its guard."
    return (
        f"Your {RANK_NAMES[move.rank]} leaves {move.at + 1}, and stands {_arriving(state, move.to, move.rank)}.{toll}"
    )


def _brag(state: Record, components: Record, move: Parts) -> str:
    points = brag_points(state, components, features_of(state, state.player), move.at)
    return f"Use a marker to score {counted(points, 'point')}: {weights_text(components, state.tiles[move.at])}."


def _band(state: Record, components: Record, move: Parts) -> str:
    return f"Put your marker in the band for {band_text(move.band)} points, which closes it to your rivals."


def _gift(state: Record, components: Record, move: Parts) -> str:
    if move.noble == game.COSIMO:
        return f"Post a guard between {move.at + 1} and {move.to + 1}. {descriptions.GUARD}"
    if move.noble == game.CONTESSINA:
        return f"Post a spy at {move.at + 1}. {descriptions.spy_text(components)}"
    return f"Post a bouncer at {move.at + 1}. {descriptions.BOUNCER}"


def _pass(state: Record, components: Record, move: Parts) -> str:
    first = "" if state.passed else f" As the first to pass, you gain up to {FIRST_PASS_TIME} time."
    if state.passed + 1 == state.players:
        return "Pass last, which ends the round's actions."
    gain = f"move up the queue at {move.at + 1}" if behind_rivals(state, move.at, state.player) else "gain time"
    return f"Take no more actions this round. As things stand, your later turns {gain}.{first}"


def _discard(state: Record, components: Record, move: Parts) -> str:
    draw = ", and draw a new scandal" if state.phase == game.FULL_HAND else ""
    return f"Give up your {SCANDAL_NAMES[move.scandal]} for 1 time{draw}."


def _play(state: Record, components: Record, move: Parts) -> str:
    text = effect(components, move.scandal)
    if move.scandal in (game.BOAST, game.BANQUET):
        text += f", which is {scandal_points(components, features_of(state, state.player), move.scandal)} now"
    return f"{text[0].upper()}{text[1:]}."


def _pick(state: Record, components: Record, move: Parts) -> str:
    if state.scandal == game.SUMMONS:
        standing = _arriving(state, state.carriages[game.COSIMO], move.rank)
        return f"Your {RANK_NAMES[move.rank]} leaves {move.at + 1}, and stands {standing}."
    standing = _standing(state, move.at, front_of(state, move.at, move.rank))
    return f"Your {RANK_NAMES[move.rank]} moves up to stand {standing}."


def _push(state: Record, components: Record, move: Parts) -> str:
    owner, _ = queue(state, move.at)[-1]
    return f"Seat {owner}'s debutante goes from {move.at + 1} to the end of the queue at {move.to + 1}."


def _demote(state: Record, components: Record, move: Parts) -> str:
    owner, rank = queue(state, move.at)[0]
    return f"Seat {owner}'s {RANK_NAMES[rank]} drops to {_standing(state, move.at, back_of(state, move.at, rank) - 1)}."


def _accept(state: Record, components: Record, move: Parts) -> str:
    return f"Score {counted(components.offer_points[era_of(state.round_index), state.offers_taken], 'point')}."


VERBS: dict[str, Callable[[Record, Record, Parts], str]] = {
    "dispatch": _dispatch,
    "promote": _promote,
    "move": _move,
    "brag": _brag,
    "band": _band,
    "gift": _gift,
    "pass": _pass,
    "discard": _discard,
    "play": _play,
    "pick": _pick,
    "push": _push,
    "demote": _demote,
    "accept": _accept,
}
