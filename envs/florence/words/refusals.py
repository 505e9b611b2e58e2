"""Why a move of Florence is illegal. Every reason rests on what the mover knows."""

from collections.abc import Callable

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.board import LOCATIONS, has
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scandals import UNTARGETED, rumour_targets, targets, whisper_targets
from florentine.envs.florence.scoring import brag_points, hand_size
from florentine.envs.florence.state import RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.turns import tile_takes
from florentine.envs.florence.words.descriptions import NOBLES, band_text
from florentine.envs.florence.words.moves import Parts, features_of, parts_of, time_for
from florentine.envs.words.story import counted

# For each decision, the first words of its moves, and what it is.
PHASES = {
    game.OPENING: ("dispatch", "the game opens with a free dispatch to an empty location"),
    game.RUSH: ("move end", "you have moved this turn, and can only take a second step or end the turn"),
    game.CHOOSING_BAND: ("band", "you must first choose a band for your marker"),
    game.FULL_HAND: ("take discard", "your hand is full, so you must take time, or discard a scandal to draw"),
    game.OFFER: ("accept decline discard", "you must first accept or decline Giovanni's offer"),
}
# For each scandal with a target: the first words of the moves that name one, and what it means to have none.
NO_STEP = "none of your figures has a neighbouring queue with room"
TARGETS = {
    game.SHORTCUT: ("move end", NO_STEP),
    game.PROCESSION: ("move end", NO_STEP),
    game.SUMMONS: ("pick", "it needs a figure of yours elsewhere, and room in the queue at Cosimo's carriage"),
    game.EVICTION: ("push", "no queue that ends in a rival's debutante has a neighbouring queue with room"),
    game.FAVOUR: ("promote", "none of your figures has the next rank waiting in your reserve"),
    game.RUMOUR: ("demote", "no rival's prime figure has someone else's figure of its rank behind it"),
    game.WHISPER: ("pick", "none of your figures stands behind a rival's figure of its rank"),
    game.INVITATION: ("dispatch", "it needs a debutante in your reserve, and a queue with room"),
}
NOT_ON_A_TURN = {
    "end": "a turn ends by itself after one action; to take no more actions this round, pass at a location",
    "band": "a band is chosen only after a brag whose own band is taken",
    "pick": "that names the target of a summons or a whisper, which you must play first",
    "push": "that names the target of an eviction, which you must play first",
    "demote": "that names the target of a rumour, which you must play first",
    "take": "that is only for drawing a scandal with a full hand",
    "accept": "Giovanni is not making you an offer",
    "decline": "Giovanni is not making you an offer",
}


def why_illegal(state: Record, components: Record, action: int) -> str:
    """The reason, or nothing if the action is legal."""
    move = parts_of(action)
    reason = _out_of_place(state, move.verb)
    if not reason and move.verb in CHECKS:
        reason = CHECKS[move.verb](state, components, move)
    if reason:
        return reason
    price, time = time_for(state, components, move), state.time[state.player]
    return f"it costs {price} time, and you have {time}" if time < price else ""


def _out_of_place(state: Record, verb: str) -> str:
    if state.phase == game.TURN:
        return NOT_ON_A_TURN.get(verb, "")
    if state.phase == game.TARGET:
        verbs = TARGETS[state.scandal][0]
        reason = f"you are playing {SCANDAL_NAMES[state.scandal]}, and must finish it [with `{verbs.split()[0]}`]"
    else:
        verbs, reason = PHASES[state.phase]
    return "" if verb in verbs.split() else reason


def _full(state: Record, location: int) -> str:
    return "" if has(state.with_room, location) else f"the queue at {location + 1} is full"


def _absent(state: Record, move: Parts) -> str:
    is_there = has(state.present[state.player, move.rank], move.at)
    return "" if is_there else f"you have no {RANK_NAMES[move.rank]} at {move.at + 1}"


def _none_in_reserve(state: Record, rank: int) -> str:
    return "" if state.supply[state.player, rank] else f"you have no {RANK_NAMES[rank]} left in your reserve"


def _not_held(state: Record, move: Parts) -> str:
    return "" if state.hands[state.player, move.scandal] else f"you hold no {SCANDAL_NAMES[move.scandal]}"


def _dispatch(state: Record, components: Record, move: Parts) -> str:
    if state.phase == game.OPENING and queue(state, move.at):
        return f"your first debutante needs an empty location, and {move.at + 1} is taken"
    return _none_in_reserve(state, game.DEBUTANTE) or _full(state, move.at)


def _promote(state: Record, components: Record, move: Parts) -> str:
    return _absent(state, move) or _none_in_reserve(state, move.rank + 1)


def _move(state: Record, components: Record, move: Parts) -> str:
    return _absent(state, move) or _full(state, move.to)


def _end(state: Record, components: Record, move: Parts) -> str:
    must_step = state.phase == game.TARGET and not state.steps_taken
    return f"you must take at least one step with your {SCANDAL_NAMES[state.scandal]}" if must_step else ""


def _brag(state: Record, components: Record, move: Parts) -> str:
    seat = state.player
    if state.brags[seat] == game.MARKERS:
        return f"you have used all your {game.MARKERS} brag markers"
    if seat in state.markers[move.at]:
        return f"you have already bragged at {move.at + 1}"
    if not state.places[move.at, seat]:
        return f"you have no figure at {move.at + 1}"
    points = brag_points(state, components, features_of(state, seat), move.at)
    is_open = tile_takes(state, seat, move.at, points)
    return "" if is_open else f"you would score {points}, and the tile has no free band for that many points or fewer"


def _band(state: Record, components: Record, move: Parts) -> str:
    owner = state.markers[state.brag_location, move.band]
    return "" if owner == NOBODY else f"seat {owner} has a marker in the band for {band_text(move.band)}"


def _gift(state: Record, components: Record, move: Parts) -> str:
    carriage, owner = state.carriages[move.noble], state.guards[move.shield]
    if not state.gifts[state.player]:
        return "you have no gift left to give"
    if not state.places[carriage, state.player]:
        return f"you have no figure at {carriage + 1}, where {NOBLES[move.noble]}'s carriage is"
    return "" if owner == NOBODY else f"seat {owner} already has the {('guard', 'spy', 'bouncer')[move.noble]} there"


def _pass(state: Record, components: Record, move: Parts) -> str:
    rings = state.rings.tolist()
    return f"seat {rings.index(move.at)} has its ring at {move.at + 1}" if move.at in rings else ""


def _discard(state: Record, components: Record, move: Parts) -> str:
    time, held = state.time[state.player], hand_size(state, state.player)
    if reason := _not_held(state, move):
        return reason
    if state.phase == game.TURN and time == game.MOST_TIME:
        return f"you already have {time} time, which is the most"
    if state.phase != game.OFFER:
        return ""
    short = components.offer_time[state.offers_taken] - time
    if short > held:
        return f"you are {short} time short of the offer, and hold only {counted(held, 'scandal')}"
    return "" if short > 0 else "you have the time for the offer without a discard"


def _play(state: Record, components: Record, move: Parts) -> str:
    has_target = has(UNTARGETED, move.scandal) or targets(state, state.player, move.scandal)
    return _not_held(state, move) or ("" if has_target else f"it has no target: {TARGETS[move.scandal][1]}")


def _pick(state: Record, components: Record, move: Parts) -> str:
    if reason := _absent(state, move):
        return reason
    if state.scandal == game.SUMMONS:
        return "that figure is already at Cosimo's carriage" if move.at == state.carriages[game.COSIMO] else ""
    is_behind = has(whisper_targets(state, state.player), move.rank * LOCATIONS + move.at)
    return "" if is_behind else f"no rival's {RANK_NAMES[move.rank]} stands ahead of yours at {move.at + 1}"


def _push(state: Record, components: Record, move: Parts) -> str:
    figures = queue(state, move.at)
    if not figures or figures[-1][0] == state.player or figures[-1][1] != game.DEBUTANTE:
        return f"the queue at {move.at + 1} does not end in a rival's debutante"
    return _full(state, move.to)


def _demote(state: Record, components: Record, move: Parts) -> str:
    figures = queue(state, move.at)
    if not figures or figures[0][0] == state.player:
        return f"no rival has the prime place at {move.at + 1}"
    owner, rank = figures[0]
    is_target = has(rumour_targets(state, state.player), move.at)
    return "" if is_target else f"nobody but seat {owner} has a {RANK_NAMES[rank]} at {move.at + 1} to pass it"


CHECKS: dict[str, Callable[[Record, Record, Parts], str]] = {
    "dispatch": _dispatch,
    "promote": _promote,
    "move": _move,
    "end": _end,
    "brag": _brag,
    "band": _band,
    "gift": _gift,
    "pass": _pass,
    "discard": _discard,
    "play": _play,
    "pick": _pick,
    "push": _push,
    "demote": _demote,
}
