"""What happens in Florence, as events. Locations count from 1, as in the actions' names."""

from collections.abc import Iterator
from typing import Any

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import actions
from florentine.envs.florence import state as game
from florentine.envs.florence.board import NOWHERE
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.queues import back_of, owner_at
from florentine.envs.florence.rules import act, answer_full_hand, answer_offer, seat_after
from florentine.envs.florence.scoring import era_of, final_pay, noble_of, queue_pay, scheme_figures
from florentine.envs.florence.state import SCANDAL_NAMES
from florentine.envs.florence.words.descriptions import NOBLES
from florentine.envs.florence.words.moves import NONE, parts_of
from florentine.envs.words.events import Event, Kind, event, joined
from florentine.envs.words.words import Payday

EVENT_KINDS = {
    "setup": Kind("what each seat has", ("players", "time", "gifts")),
    "tiles": Kind("the brag tiles at 1 to 9", ("tiles",)),
    "carriages": Kind("where each noble starts", game.NOBLE_NAMES),
    "schedule": Kind("a coming round's time and stop are shown", ("for_round", "time", "noble", "location")),
    "scheme": Kind("a seat is dealt its scheme, which is named by its three locations", ("card",), secrets=("card",)),
    "dispatch": Kind("a seat places a debutante", ("location",)),
    "promote": Kind("a seat promotes a figure of this rank", ("rank", "location")),
    "step": Kind("a seat moves a figure", ("rank", "location", "to")),
    "end_turn": Kind("a seat takes no further step"),
    "brag": Kind("a seat brags", ("location", "tile")),
    "band": Kind("it puts its marker in the band that starts at `floor`", ("floor",)),
    "gift": Kind("a seat gives a gift; Cosimo's street runs from `location` to `to`", ("noble", "location", "to")),
    "pass": Kind("a seat passes, and puts its ring down", ("location",)),
    "discard": Kind("a seat discards a scandal", ("card",)),
    "play": Kind("a seat plays a scandal", ("card",)),
    "summons": Kind("it brings a figure to Cosimo's carriage", ("rank", "location")),
    "whisper": Kind("it puts a figure at the front of its rank", ("rank", "location")),
    "push": Kind("it evicts the last figure of a queue", ("location", "to")),
    "demote": Kind("it sends the prime figure to the back of its rank", ("location",)),
    "advance": Kind("a seat that has passed moves up the queue", ("location",)),
    "wait": Kind("a seat that has passed gains time or a point instead"),
    "journey": Kind("the round's noble enters the locations of `route`", ("noble", "route")),
    "draw": Kind("a seat draws from a noble's pile", ("noble", "count", "cards"), secrets=("cards",)),
    "take_time": Kind("a seat with a full hand takes time in place of a scandal"),
    "stop": Kind("Cosimo or Contessina pays the queue", ("noble", "location")),
    "accept": Kind("a seat accepts Giovanni's offer"),
    "decline": Kind("a seat declines it"),
    "round": Kind("a round after the first begins, and each seat gains up to `time`", ("time", "gifts")),
    "final": Kind("a seat's scheme and leftovers are scored"),
    "change": Kind("a seat gains or loses time", ("time",)),
    "award": Kind(
        "a seat gains points from `brags`, `scandals`, `guards`, `waiting`, `prime places` with the `location`, "
        "`Cosimo`, `Contessina`, `Giovanni`, `leftovers`, or `scheme` with the `card`",
        ("points", "source", "location", "card"),
        secrets=("card",),
    ),
}
RENAMED = {"move": "step", "end": "end_turn", "take": "take_time"}  # any other action's kind is its first word
SOURCES = ("brags", "scandals", "guards", "waiting", "prime places", *NOBLES, "scheme", "leftovers")
DECISION_SOURCES = {"brag": "brags", "play": "scandals", "accept": "Giovanni", "step": "guards"}


def round_number(state: Record) -> int:
    return state.round_index + 1


def opening_events(state: Record, components: Record) -> Iterator[Event]:
    yield event("setup", players=state.players, time=game.MOST_TIME, gifts=game.GIFTS[0])
    yield event("tiles", tiles=joined(game.TILE_NAMES[tile] for tile in state.tiles))
    yield event("carriages", **dict(zip(game.NOBLE_NAMES, state.homes + 1, strict=True)))
    yield from (_schedule(state, round_) for round_ in range(game.ROUNDS_SHOWN))
    for seat in range(state.players):
        yield event("scheme", seat, card=scheme_names(components)[state.schemes[seat]])


def move_events(before: Record, after: Record, components: Record, action: int) -> Iterator[Event]:
    done, ends_turn = _own_effect(before, components, action)
    seat, decision = before.player, _decision(before, action)
    yield decision
    for count in range(before.players):
        yield from _gains(before, done, seat_after(before, seat, count), DECISION_SOURCES.get(decision["kind"]))
    if before.phase == game.FULL_HAND and action != actions.TAKE_TIME:
        noble = noble_of(before.round_index)
        yield event("draw", seat, noble=NOBLES[noble], count=1, cards=SCANDAL_NAMES[before.piles[noble, 0]])
    if done.passed == done.players:
        yield from _journey(done, after, components)
        if after.passed == 0:
            yield from _stop(done, components)
            yield from _final_scoring(after, components) if after.player == NOBODY else _next_round(done, after)
    elif ends_turn:
        yield from _passed_turns(done, after)


def payday(before: Record, after: Record, components: Record, action: int) -> Payday:
    """The noble has arrived and paid, but the rings are still down, and no new time or gift has come."""
    paid, (done, _) = after.copy(), _own_effect(before, components, action)
    paid.rings[:], paid.time[:], paid.gifts[:] = done.rings, done.time, done.gifts
    paid.round_index, paid.player = done.round_index, NOBODY
    return Payday(paid)


def _own_effect(before: Record, components: Record, action: int) -> tuple[Record, bool]:
    """A copy after the decision alone, which can set off the rest of a round, and whether it ends a turn."""
    seat, done, ends_turn = before.player, before.copy(), False
    if before.phase == game.FULL_HAND:
        answer_full_hand(done, seat, action)
    elif before.phase == game.OFFER:
        answer_offer(done, components, seat, action)
    else:
        ends_turn = act(done, components, seat, action)
    return done, ends_turn


def _decision(before: Record, action: int) -> Event:
    move = parts_of(action)
    fields: dict[str, Any] = {}
    for name, number, names in (
        ("rank", move.rank, game.RANK_NAMES),
        ("noble", move.noble, NOBLES),
        ("card", move.scandal, SCANDAL_NAMES),
        ("floor", move.band, game.BAND_FLOORS),
    ):
        if number != NONE:
            fields[name] = names[number]
    fields |= {name: location + 1 for name, location in (("location", move.at), ("to", move.to)) if location != NONE}
    if move.verb == "brag":
        fields["tile"] = game.TILE_NAMES[before.tiles[move.at]]
    kind = SCANDAL_NAMES[before.scandal] if move.verb == "pick" else RENAMED.get(move.verb, move.verb)
    return event(kind, before.player, **fields)


def _gains(before: Record, after: Record, seat: int, source: str | None) -> Iterator[Event]:
    if time := after.time[seat] - before.time[seat]:
        yield event("change", seat, time=time)
    if points := after.scores[seat] - before.scores[seat]:
        yield event("award", seat, points=points, source=source)


def _passed_turns(done: Record, after: Record) -> Iterator[Event]:
    seat = seat_after(done, done.player, 1)
    while done.rings[seat] != NOWHERE:
        if gains := list(_gains(done, after, seat, "waiting")):
            yield from (event("wait", seat), *gains)
        else:
            yield event("advance", seat, location=done.rings[seat] + 1)
        seat = seat_after(done, seat, 1)


def _journey(done: Record, after: Record, components: Record) -> Iterator[Event]:
    noble, pay = noble_of(done.round_index), components.prime_pay[era_of(done.round_index)]
    location, route = done.carriages[noble], []
    while location != after.carriages[noble]:
        location = components.route_next[location]
        route.append(location)
    if route:
        yield event("journey", noble=NOBLES[noble], route=joined(location + 1 for location in route))
    for location in route:
        if (prime := owner_at(done, location, 0)) != NOBODY:
            yield event("award", prime, points=pay, source="prime places", location=location + 1)
    for seat in range(done.players):
        drawn = after.hands[seat] - done.hands[seat]
        if cards := [name for name, copies in zip(SCANDAL_NAMES, drawn, strict=True) for _ in range(copies)]:
            yield event("draw", seat, noble=NOBLES[noble], count=len(cards), cards=joined(cards))


def _stop(done: Record, components: Record) -> Iterator[Event]:
    era, noble, location = era_of(done.round_index), noble_of(done.round_index), done.destinations[done.round_index]
    if noble != game.GIOVANNI:
        yield event("stop", noble=NOBLES[noble], location=location + 1)
        seniors = back_of(done, location, game.DONNA)
        for seat in range(done.players):
            if pay := queue_pay(components, era, noble, done.places[location, seat], seniors):
                yield event("award", seat, points=pay, source=NOBLES[noble])


def _next_round(done: Record, after: Record) -> Iterator[Event]:
    round_, number = after.round_index, round_number(after)
    gifts = game.GIFTS[era_of(round_)] if noble_of(round_) == game.COSIMO else 0
    yield event("round", round=number, time=after.tokens[round_], gifts=gifts)
    for seat in range(after.players):
        if time := after.time[seat] - done.time[seat]:
            yield event("change", seat, round=number, time=time)
    if (revealed := round_ + game.ROUNDS_SHOWN - 1) < game.ROUNDS:
        yield _schedule(after, revealed)


def _schedule(state: Record, round_: int) -> Event:
    stop = {"noble": NOBLES[noble_of(round_)], "location": state.destinations[round_] + 1}
    return event("schedule", round=round_number(state), for_round=round_ + 1, time=state.tokens[round_], **stop)


def _final_scoring(state: Record, components: Record) -> Iterator[Event]:
    for seat in range(state.players):
        scheme = components.scheme_pay[scheme_figures(state, components, seat)]
        yield event("final", seat)
        yield event("award", seat, points=scheme, source="scheme", card=scheme_names(components)[state.schemes[seat]])
        yield event("award", seat, points=final_pay(state, components, seat) - scheme, source="leftovers")
