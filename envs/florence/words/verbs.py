"""All that is said of each kind of move in Florence. It rests only on what the reader may know."""

from collections.abc import Callable
from typing import Any

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.board import LOCATIONS, STEP_STREET, has
from florentine.envs.florence.queues import arrival_place, back_of, behind_rivals, front_of, queue
from florentine.envs.florence.scandals import UNTARGETED, rumour_targets, targets, whisper_targets
from florentine.envs.florence.scoring import brag_points, era_of, hand_size, noble_of, scandal_points
from florentine.envs.florence.state import RANK_NAMES, SCANDAL_NAMES
from florentine.envs.florence.turns import FIRST_PASS_TIME, GUARD_POINTS, tile_takes
from florentine.envs.florence.words import descriptions
from florentine.envs.florence.words.descriptions import NOBLES, PLACES, band_text, effect, weights_text
from florentine.envs.florence.words.moves import Parts, features_of, parts_of, rounds_shown, time_for
from florentine.envs.words.events import Event
from florentine.envs.words.reader import Reader, capitalised, counted
from florentine.envs.words.words import Choice, Sentence, Text, Verb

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


def _label(template: str) -> Callable[[Choice], str]:
    """A label that may name the move's locations `at` and `to`, and its `rank`."""

    def label(move: Choice) -> str:
        parts = parts_of(move.action)
        return move.say(template, at=parts.at + 1, to=parts.to + 1, rank=RANK_NAMES[parts.rank])

    return label


def _time(move: Choice) -> str:
    time = time_for(move.state, move.components, parts_of(move.action))
    return f"{time} time" if time else ""


def _refusal(check: Callable[[Choice, Parts], str] | None = None, on_a_turn: str = "") -> Text:
    """The moment is checked first, then what `check` finds, and then the time.

    `on_a_turn` is the reason against a verb that is no action of a turn.
    """

    def refuse(move: Choice) -> str:
        state, parts = move.state, parts_of(move.action)
        if reason := on_a_turn if state.phase == game.TURN else _out_of_place(move, parts.verb):
            return reason
        if check and (reason := check(move, parts)):
            return reason
        price, time = time_for(state, move.components, parts), state.time[move.seat]
        return f"it costs {price} time, and you have {time}" if time < price else ""

    return refuse


def _scandal_name(name: str, reader: Reader) -> str:
    """As it stands in a sentence. A typist reads the name that is to be typed."""
    return f"the {name}" if reader.in_browser else name


def _out_of_place(move: Choice, verb: str) -> str:
    state, reader = move.state, move.reader
    if state.phase == game.TARGET:
        verbs = TARGETS[state.scandal][0]
        how = reader.note(f"with `{verbs.split()[0]}`")
        reason = f"you are playing {_scandal_name(SCANDAL_NAMES[state.scandal], reader)}, and must finish it{how}"
    else:
        verbs, reason = PHASES[state.phase]
    return "" if verb in verbs.split() else reason


def _tell(template: str, event: Event, details: list[Event], reader: Reader, **more: str) -> str:
    """A move, with the time and the points that it gave and took."""
    amounts: dict[int, list[str]] = {}
    for each in details:
        amount = f"{each['time']:+} time" if each["kind"] == "change" else f"+{counted(each['points'], 'point')}"
        amounts.setdefault(each["seat"], []).append(amount)
    parts = [
        ("" if seat == event["seat"] else f"{reader.name(seat)} ") + ", ".join(own) for seat, own in amounts.items()
    ]
    changes = f": {'; '.join(parts)}" if parts else ""
    fields: dict[str, Any] = event | more
    return f"{reader.say(template, **fields)}{changes}."


def _sentence(template: str) -> Sentence:
    return lambda event, details, reader: _tell(template, event, details, reader)


def _standing(state: Record, location: int, place: int) -> str:
    """Where a figure would stand, and which noble is known to be coming there."""
    shown = rounds_shown(state)
    stops = [f", {NOBLES[noble_of(at)]}'s stop in round {at + 1}" for at in shown if state.destinations[at] == location]
    return f"{PLACES[place]} at {location + 1}{''.join(stops)}"


def _arriving(state: Record, location: int, rank: int) -> str:
    return _standing(state, location, arrival_place(state, location, state.player, rank))


def _full(state: Record, location: int) -> str:
    return "" if has(state.with_room, location) else f"the queue at {location + 1} is full"


def _absent(state: Record, parts: Parts) -> str:
    is_there = has(state.present[state.player, parts.rank], parts.at)
    return "" if is_there else f"you have no {RANK_NAMES[parts.rank]} at {parts.at + 1}"


def _none_in_reserve(state: Record, rank: int) -> str:
    return "" if state.supply[state.player, rank] else f"you have no {RANK_NAMES[rank]} left in your reserve"


def _not_held(state: Record, parts: Parts) -> str:
    return "" if state.hands[state.player, parts.scandal] else f"you hold no {SCANDAL_NAMES[parts.scandal]}"


# Figures.


def _explain_dispatch(move: Choice) -> str:
    return f"A new debutante stands {_arriving(move.state, parts_of(move.action).at, game.DEBUTANTE)}."


def _refuse_dispatch(move: Choice, parts: Parts) -> str:
    if move.state.phase == game.OPENING and queue(move.state, parts.at):
        return f"your first debutante needs an empty location, and {parts.at + 1} is taken"
    return _none_in_reserve(move.state, game.DEBUTANTE) or _full(move.state, parts.at)


DISPATCH = Verb(
    forms={"dispatch L": "For {dispatch_time} time, put a debutante from your reserve into the queue at a location."},
    button="Dispatch a debutante",
    label=_label("Dispatch a debutante to location {at}"),
    cost=_time,
    explanation=_explain_dispatch,
    refusal=_refusal(_refuse_dispatch),
    sentence=_sentence("{Who} {dispatches|dispatch} a debutante to {location}"),
)


def _explain_promote(move: Choice) -> str:
    state, parts = move.state, parts_of(move.action)
    standing = _standing(state, parts.at, back_of(state, parts.at, parts.rank + 1))
    return f"Your {RANK_NAMES[parts.rank]} becomes a {RANK_NAMES[parts.rank + 1]}, and stands {standing}."


PROMOTE = Verb(
    forms={
        "promote RANK L": "For {promote_time} time, swap your debutante at a location for a donna from your reserve, "
        "or your donna for the maestro. The new figure stands last of its rank, and a full queue is no obstacle."
    },
    button="Promote",
    label=_label("Promote {a|your} {rank} at location {at}"),
    cost=_time,
    explanation=_explain_promote,
    refusal=_refusal(lambda move, parts: _absent(move.state, parts) or _none_in_reserve(move.state, parts.rank + 1)),
    sentence=_sentence("{Who} {promotes|promote} a {rank} at {location}"),
)


def _explain_move(move: Choice) -> str:
    state, parts = move.state, parts_of(move.action)
    guard, standing = state.guards[STEP_STREET[parts.step]], _arriving(state, parts.to, parts.rank)
    step = f"Your {RANK_NAMES[parts.rank]} leaves {parts.at + 1}, and stands {standing}."
    if guard in (NOBODY, move.seat):
        return step
    return f"{step} {capitalised(move.reader.name(guard))} scores {GUARD_POINTS} for its guard."


MOVE = Verb(
    forms={
        "move RANK A-B": "For {move_time} time, step a figure along a street [from A to B]. For {rush_time} more you "
        "may then rush: a second step, with any figure."
    },
    button="Move a figure",
    label=_label("Move {a|your} {rank} from {at} to {to}"),
    cost=_time,
    explanation=_explain_move,
    refusal=_refusal(lambda move, parts: _absent(move.state, parts) or _full(move.state, parts.to)),
    sentence=_sentence("{Who} {moves|move} a {rank} from {location} to {to}"),
)


def _refuse_end(move: Choice, parts: Parts) -> str:
    must_step = move.state.phase == game.TARGET and not move.state.steps_taken
    return f"you must take at least one step with your {SCANDAL_NAMES[move.state.scandal]}" if must_step else ""


END = Verb(
    forms={"end turn": "Take no further step, after a move or during a scandal's steps."},
    label="End {the|your} turn",
    explanation="Take no further step.",
    refusal=_refusal(
        _refuse_end, "a turn ends by itself after one action; to take no more actions this round, pass at a location"
    ),
    sentence=_sentence("{Who} {ends|end} the turn"),
)


# Brags.


def _brag_points(move: Choice, location: int) -> int:
    return brag_points(move.state, move.components, features_of(move.state, move.seat), location)


def _explain_brag(move: Choice) -> str:
    at = parts_of(move.action).at
    rule = weights_text(move.components, move.state.tiles[at])
    return f"Use a marker to score {counted(_brag_points(move, at), 'point')}: {rule}."


def _refuse_brag(move: Choice, parts: Parts) -> str:
    state, seat = move.state, move.seat
    if state.brags[seat] == game.MARKERS:
        return f"you have used all your {game.MARKERS} brag markers"
    if seat in state.markers[parts.at]:
        return f"you have already bragged at {parts.at + 1}"
    if not state.places[parts.at, seat]:
        return f"you have no figure at {parts.at + 1}"
    points = _brag_points(move, parts.at)
    is_open = tile_takes(state, seat, parts.at, points)
    return "" if is_open else f"you would score {points}, and the tile has no free band for that many points or fewer"


BRAG = Verb(
    forms={"brag L": "For {brag_time} time, score the tile at a location where you have a figure."},
    button="Brag",
    label=_label("Brag at location {at}"),
    cost=_time,
    explanation=_explain_brag,
    refusal=_refusal(_refuse_brag),
    sentence=_sentence("{Who} {brags|brag} at {location}"),
)


def _band(move: Choice) -> str:
    return f"the band for {band_text(parts_of(move.action).band)}"


def _refuse_band(move: Choice, parts: Parts) -> str:
    owner = move.state.markers[move.state.brag_location, parts.band]
    return "" if owner == NOBODY else move.reader.say("{who} {has|have} a marker in {band}", owner, band=_band(move))


BAND = Verb(
    forms={
        "band N": "Put your marker in the lower band that starts at N points, when the band for your points is taken."
    },
    label=lambda move: f"Take {_band(move)} points",
    explanation=lambda move: f"Put your marker in {_band(move)} points, which closes it to your rivals.",
    refusal=_refusal(_refuse_band, "a band is chosen only after a brag whose own band is taken"),
    sentence=_sentence("{Who} {puts|put} the marker in the band from {floor}"),
)


# Gifts, by noble.

GIFT_LABELS = (
    _label("Give Cosimo a gift, for a guard between {at} and {to}"),
    _label("Give Contessina a gift, for a spy at location {at}"),
    _label("Give Giovanni a gift, for a bouncer at location {at}"),
)
GIFT_SENTENCES = (
    "{Who} {gives|give} Cosimo a gift, and {guards|guard} the street {street}",
    "{Who} {gives|give} Contessina a gift, and {has|have} the spy at {location}",
    "{Who} {gives|give} Giovanni a gift, and {has|have} the bouncer at {location}",
)
GUARDS = ("guard", "spy", "bouncer")


def _explain_gift(move: Choice) -> str:
    parts = parts_of(move.action)
    if parts.noble == game.COSIMO:
        return f"Post a guard between {parts.at + 1} and {parts.to + 1}. {descriptions.guard_text(move.reader)}"
    if parts.noble == game.CONTESSINA:
        return f"Post a spy at {parts.at + 1}. {descriptions.spy_text(move.components, move.reader)}"
    return f"Post a bouncer at {parts.at + 1}. {descriptions.BOUNCER}"


def _refuse_gift(move: Choice, parts: Parts) -> str:
    carriage, owner = move.state.carriages[parts.noble], move.state.guards[parts.shield]
    if not move.state.gifts[move.seat]:
        return "you have no gift left to give"
    if not move.state.places[carriage, move.seat]:
        return f"you have no figure at {carriage + 1}, where {NOBLES[parts.noble]}'s carriage is"
    if owner == NOBODY:
        return ""
    return move.reader.say("{who} already {has|have} the {guard} there", owner, guard=GUARDS[parts.noble])


def _tell_gift(event: Event, details: list[Event], reader: Reader) -> str:
    start, end = event["location"], event.get("to")
    street = f"between {start} and {end}" if reader.in_browser else f"{start}-{end}"
    return _tell(GIFT_SENTENCES[NOBLES.index(event["noble"])], event, details, reader, street=street)


GIFT = Verb(
    forms={
        "gift NOBLE PLACE": "For {gift_time} time, and 1 more for each earlier gift of yours to that noble, post a "
        "guard. Cosimo's takes tolls on a street [`gift cosimo 1-2`]. Contessina's spy earns you scandals at a "
        "location, and Giovanni's bouncer lets you jump the queue at one [`gift giovanni 5`]."
    },
    button="Give a gift",
    label=lambda move: GIFT_LABELS[parts_of(move.action).noble](move),
    cost=_time,
    explanation=_explain_gift,
    refusal=_refusal(_refuse_gift),
    sentence=_tell_gift,
)


# Scandals and their targets.


def _about_a_scandal(template: str) -> Sentence:
    return lambda event, details, reader: _tell(
        template, event, details, reader, scandal=_scandal_name(event["card"], reader)
    )


def _explain_play(move: Choice) -> str:
    scandal = parts_of(move.action).scandal
    text = effect(move.components, scandal)
    if scandal in (game.BOAST, game.BANQUET):
        text += f", which is {scandal_points(move.components, features_of(move.state, move.seat), scandal)} now"
    return f"{capitalised(text)}."


def _refuse_play(move: Choice, parts: Parts) -> str:
    has_target = has(UNTARGETED, parts.scandal) or targets(move.state, move.seat, parts.scandal)
    return _not_held(move.state, parts) or ("" if has_target else f"it has no target: {TARGETS[parts.scandal][1]}")


PLAY = Verb(
    forms={"play SCANDAL": "Pay that card's time for its effect. If it needs a target, that is your next move."},
    button="Play a scandal",
    label="Play the {rest}",
    cost=_time,
    explanation=_explain_play,
    refusal=_refusal(_refuse_play),
    sentence=_about_a_scandal("{Who} {plays|play} {scandal}"),
)


def _explain_pick(move: Choice) -> str:
    state, parts = move.state, parts_of(move.action)
    if state.scandal == game.SUMMONS:
        standing = _arriving(state, state.carriages[game.COSIMO], parts.rank)
        return f"Your {RANK_NAMES[parts.rank]} leaves {parts.at + 1}, and stands {standing}."
    standing = _standing(state, parts.at, front_of(state, parts.at, parts.rank))
    return f"Your {RANK_NAMES[parts.rank]} moves up to stand {standing}."


def _refuse_pick(move: Choice, parts: Parts) -> str:
    state = move.state
    if reason := _absent(state, parts):
        return reason
    if state.scandal == game.SUMMONS:
        return "that figure is already at Cosimo's carriage" if parts.at == state.carriages[game.COSIMO] else ""
    is_behind = has(whisper_targets(state, move.seat), parts.rank * LOCATIONS + parts.at)
    return "" if is_behind else f"no rival's {RANK_NAMES[parts.rank]} stands ahead of yours at {parts.at + 1}"


def _tell_pick(event: Event, details: list[Event], reader: Reader) -> str:
    if event["kind"] == "summons":
        return _tell("{Who} {summons|summon} a {rank} from {location} to Cosimo's carriage", event, details, reader)
    return _tell("{Who} {puts|put} a {rank} at the front of its rank at {location}", event, details, reader)


PICK = Verb(
    forms={"pick RANK L": "Choose your figure for a summons or a whisper."},
    label=_label("Choose {a|your} {rank} at location {at}"),
    explanation=_explain_pick,
    refusal=_refusal(_refuse_pick, "that names the target of a summons or a whisper, which you must play first"),
    sentence=_tell_pick,
)


def _explain_push(move: Choice) -> str:
    parts = parts_of(move.action)
    owner, _ = queue(move.state, parts.at)[-1]
    template = "{Whose} debutante goes from {at} to the end of the queue at {to}."
    return move.reader.say(template, owner, at=parts.at + 1, to=parts.to + 1)


def _refuse_push(move: Choice, parts: Parts) -> str:
    figures = queue(move.state, parts.at)
    if not figures or figures[-1][0] == move.seat or figures[-1][1] != game.DEBUTANTE:
        return f"the queue at {parts.at + 1} does not end in a rival's debutante"
    return _full(move.state, parts.to)


PUSH = Verb(
    forms={"push A-B": "Choose the queue A and the street for an eviction."},
    label=_label("Evict the last figure from {at} to {to}"),
    explanation=_explain_push,
    refusal=_refusal(_refuse_push, "that names the target of an eviction, which you must play first"),
    sentence=_sentence("{Who} {evicts|evict} the last figure from {location} to {to}"),
)


def _explain_demote(move: Choice) -> str:
    state, at = move.state, parts_of(move.action).at
    owner, rank = queue(state, at)[0]
    standing = _standing(state, at, back_of(state, at, rank) - 1)
    return move.reader.say("{Whose} {rank} drops to {standing}.", owner, rank=RANK_NAMES[rank], standing=standing)


def _refuse_demote(move: Choice, parts: Parts) -> str:
    figures = queue(move.state, parts.at)
    if not figures or figures[0][0] == move.seat:
        return f"no rival has the prime place at {parts.at + 1}"
    if has(rumour_targets(move.state, move.seat), parts.at):
        return ""
    owner, rank = figures[0]
    return f"nobody but {move.reader.name(owner)} has a {RANK_NAMES[rank]} at {parts.at + 1} to pass it"


DEMOTE = Verb(
    forms={"demote L": "Choose the queue for a rumour."},
    label=_label("Spread the rumour at location {at}"),
    explanation=_explain_demote,
    refusal=_refusal(_refuse_demote, "that names the target of a rumour, which you must play first"),
    sentence=_sentence("{Who} {sends|send} the prime figure at {location} to the back of its rank"),
)


def _explain_discard(move: Choice) -> str:
    draw = ", and draw a new scandal" if move.state.phase == game.FULL_HAND else ""
    return f"Give up your {move.rest} for 1 time{draw}."


def _refuse_discard(move: Choice, parts: Parts) -> str:
    state = move.state
    time, held = state.time[move.seat], hand_size(state, move.seat)
    if reason := _not_held(state, parts):
        return reason
    if state.phase == game.TURN and time == game.MOST_TIME:
        return f"you already have {time} time, which is the most"
    if state.phase != game.OFFER:
        return ""
    short = move.components.offer_time[state.offers_taken] - time
    if short > held:
        return f"you are {short} time short of the offer, and hold only {counted(held, 'scandal')}"
    return "" if short > 0 else "you have the time for the offer without a discard"


DISCARD = Verb(
    forms={"discard SCANDAL": "Give up that card for 1 time. It is no action."},
    button="Discard a scandal",
    label="Discard the {rest}",
    explanation=_explain_discard,
    refusal=_refusal(_refuse_discard),
    sentence=_about_a_scandal("{Who} {discards|discard} {scandal}"),
    gives_up=True,
)


# The end of a round.


def _explain_pass(move: Choice) -> str:
    state, at = move.state, parts_of(move.action).at
    first = "" if state.passed else f" As the first to pass, you gain up to {FIRST_PASS_TIME} time."
    if state.passed + 1 == state.players:
        return "Pass last, which ends the round's actions."
    gain = f"move up the queue at {at + 1}" if behind_rivals(state, at, move.seat) else "gain time"
    return f"Take no more actions this round. As things stand, your later turns {gain}.{first}"


def _refuse_pass(move: Choice, parts: Parts) -> str:
    rings = move.state.rings.tolist()
    return f"{move.reader.name(rings.index(parts.at))} has its ring at {parts.at + 1}" if parts.at in rings else ""


PASS = Verb(
    forms={
        "pass L": "Take no more actions this round, and put your ring at a location that has none. On your later turns "
        "you move up the queue there, or gain time. The first to pass gains {first_pass_time} time."
    },
    button="Pass",
    label=_label("Pass, with {the|your} ring at location {at}"),
    explanation=_explain_pass,
    refusal=_refusal(_refuse_pass),
    sentence=_sentence("{Who} {passes|pass}, with the ring at {location}"),
)

TAKE = Verb(
    forms={"take time": "With a full hand, gain 1 time in place of a new scandal."},
    label="Take 1 time",
    explanation="Gain 1 time, and draw no scandal.",
    refusal=_refusal(on_a_turn="that is only for drawing a scandal with a full hand"),
    sentence=_sentence("{Who} {takes|take} time in place of a scandal"),
)


def _explain_accept(move: Choice) -> str:
    points = move.components.offer_points[era_of(move.state.round_index), move.state.offers_taken]
    return f"Score {counted(points, 'point')}."


ACCEPT = Verb(
    forms={"accept": "Pay the time for the points that Giovanni offers."},
    label="Accept the offer",
    cost=_time,
    explanation=_explain_accept,
    refusal=_refusal(on_a_turn="Giovanni is not making you an offer"),
    sentence=_sentence("{Who} {accepts|accept} Giovanni's offer"),
)

DECLINE = Verb(
    forms={"decline": "Leave Giovanni's offer to the next player."},
    label="Decline the offer",
    explanation="Leave the offer to the next player.",
    refusal=_refusal(on_a_turn="Giovanni is not making you an offer"),
    sentence=_sentence("{Who} {declines|decline} Giovanni's offer"),
)

VERBS = {
    "dispatch": DISPATCH,
    "promote": PROMOTE,
    "move": MOVE,
    "end": END,
    "brag": BRAG,
    "band": BAND,
    "gift": GIFT,
    "play": PLAY,
    "pick": PICK,
    "push": PUSH,
    "demote": DEMOTE,
    "discard": DISCARD,
    "pass": PASS,
    "take": TAKE,
    "accept": ACCEPT,
    "decline": DECLINE,
}
