"""Florence's moves in words."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import actions
from florentine.envs.florence import state as game
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.descriptions import NOBLES, scheme_places
from florentine.envs.florence.queues import back_of, owner_at
from florentine.envs.florence.rules import act, answer_full_hand, answer_offer, seat_after
from florentine.envs.florence.scoring import era_of, final_pay, noble_of, queue_pay, scheme_figures
from florentine.envs.florence.state import SCANDAL_NAMES
from florentine.envs.render.story import counted, listing

HAS_SECRETS = True
CAVEAT = "Many cards and tables are stand-ins."

# By an action's first word; the numbers stand for its other words.
DEEDS = {
    "dispatch": "dispatches a debutante to {0}",
    "promote": "promotes a {0} at {1}",
    "move": "moves a {0} from {1} to {2}",
    "end": "ends the turn",
    "brag": "brags at {0}",
    "band": "puts the marker in the band from {0}",
    "gift cosimo": "gives Cosimo a gift, and guards the street {0}-{1}",
    "gift contessina": "gives Contessina a gift, and has the spy at {0}",
    "gift giovanni": "gives Giovanni a gift, and has the bouncer at {0}",
    "pass": "passes, with the ring at {0}",
    "discard": "discards {0}",
    "play": "plays {0}",
    "summons": "summons a {0} from {1} to Cosimo's carriage",
    "whisper": "puts a {0} at the front of its rank at {1}",
    "push": "evicts the last figure from {0} to {1}",
    "demote": "sends the prime figure at {0} to the back of its rank",
    "take": "takes time in place of a scandal",
    "accept": "accepts Giovanni's offer",
    "decline": "declines Giovanni's offer",
}


def opening(state: Record, components: Record, viewer: int | None) -> Iterator[str]:
    yield f"Each of the {state.players} seats has {game.MOST_TIME} time and {counted(game.GIFTS[0], 'gift')}."
    yield f"The brag tiles at 1 to 9 are {listing(game.TILE_NAMES[tile] for tile in state.tiles)}."
    yield f"{listing(f'{noble} is at {home + 1}' for noble, home in zip(NOBLES, state.homes, strict=True))}."
    yield from (_coming_round(state, round_) for round_ in range(game.ROUNDS_SHOWN))
    for seat in range(state.players):
        if viewer in (None, seat):
            yield f"Seat {seat} has the scheme of {scheme_places(scheme_names(components)[state.schemes[seat]])}."


def _coming_round(state: Record, round_: int) -> str:
    time = f"will give {state.tokens[round_]} time, and " * bool(round_)
    return f"Round {round_ + 1} {time}will end with {NOBLES[noble_of(round_)]} at {state.destinations[round_] + 1}."


def narrate(before: Record, after: Record, components: Record, action: int, viewer: int | None) -> Iterator[str]:
    """One decision can set off the rest of a round, so its own effect is worked out on a copy first."""
    seat, done = before.player, before.copy()
    if before.phase == game.FULL_HAND:
        answer_full_hand(done, seat, action)
    elif before.phase == game.OFFER:
        answer_offer(done, components, seat, action)
    else:
        act(done, components, seat, action)
    yield f"Seat {seat} {_deed(before, action)}{_changes(before, done)}."
    if before.phase == game.FULL_HAND and action != actions.TAKE_TIME:
        noble = noble_of(before.round_index)
        yield _draw(seat, noble, [SCANDAL_NAMES[before.piles[noble, 0]]], viewer)
    if done.passed < done.players:
        yield from _passed_turns(done, after)
        return
    yield from _journey(done, after, components, viewer)
    if after.passed == 0:
        yield from _stop(done, components)
        yield from _next_round(after, components, viewer)


def _deed(before: Record, action: int) -> str:
    verb, *words = actions.ACTIONS[action].replace("-", " ").split()
    if verb == "gift":
        verb += f" {words.pop(0)}"
    return DEEDS[SCANDAL_NAMES[before.scandal] if verb == "pick" else verb].format(*words)


def _changes(before: Record, after: Record) -> str:
    """The time and the points that a move gave and took, the mover's first."""
    parts = []
    for count in range(before.players):
        seat = seat_after(before, before.player, count)
        time, points = after.time[seat] - before.time[seat], after.scores[seat] - before.scores[seat]
        amounts = [f"{time:+} time"] * bool(time) + [f"+{counted(points, 'point')}"] * bool(points)
        if amounts:
            parts.append(f"seat {seat} " * bool(count) + ", ".join(amounts))
    return f": {'; '.join(parts)}" if parts else ""


def _passed_turns(done: Record, after: Record) -> Iterator[str]:
    seat = seat_after(done, done.player, 1)
    while seat != after.player:
        if after.time[seat] > done.time[seat]:
            yield f"Seat {seat} has passed, and gains 1 time."
        elif after.scores[seat] > done.scores[seat]:
            yield f"Seat {seat} has passed, and gains 1 point."
        elif done.rings[seat] >= 0 and (after.places[done.rings[seat]] != done.places[done.rings[seat]]).any():
            yield f"Seat {seat} has passed, and moves up the queue at {done.rings[seat] + 1}."
        seat = seat_after(done, seat, 1)


def _draw(seat: int, noble: int, cards: list[str], viewer: int | None) -> str:
    drawn = listing(cards) if viewer in (None, seat) else counted(len(cards), "scandal")
    return f"Seat {seat} draws {drawn} from {NOBLES[noble]}'s pile."


def _journey(done: Record, after: Record, components: Record, viewer: int | None) -> Iterator[str]:
    noble, pay = noble_of(done.round_index), components.prime_pay[era_of(done.round_index)]
    location, entered = done.carriages[noble], []
    while location != after.carriages[noble]:
        location = components.route_next[location]
        entered.append(location)
    if entered:
        primes = [owner_at(done, location, 0) for location in entered]
        paid = [f"seat {seat} +{pay * primes.count(seat)}" for seat in range(done.players) if seat in primes]
        ride = f"{NOBLES[noble]} drives to {listing(location + 1 for location in entered)}"
        yield f"{ride}; points for prime places: {', '.join(paid)}." if paid else f"{ride}."
    for seat in range(done.players):
        drawn = after.hands[seat] - done.hands[seat]
        if cards := [name for name, copies in zip(SCANDAL_NAMES, drawn, strict=True) for _ in range(copies)]:
            yield _draw(seat, noble, cards, viewer)


def _stop(done: Record, components: Record) -> Iterator[str]:
    era, noble, location = era_of(done.round_index), noble_of(done.round_index), done.destinations[done.round_index]
    if noble != game.GIOVANNI:
        seniors = back_of(done, location, game.DONNA)
        pays = [queue_pay(components, era, noble, places, seniors) for places in done.places[location]]
        paid = ", ".join(f"seat {seat} +{pay}" for seat, pay in enumerate(pays) if pay) or "none"
        yield f"{NOBLES[noble]} pays points to the queue at {location + 1}: {paid}."


def _next_round(after: Record, components: Record, viewer: int | None) -> Iterator[str]:
    if after.player != NOBODY:
        round_ = after.round_index
        gifts = f" and {counted(game.GIFTS[era_of(round_)], 'gift')}" if noble_of(round_) == game.COSIMO else ""
        yield f"Round {round_ + 1} begins: everyone gains up to {after.tokens[round_]} time{gifts}."
        if (revealed := round_ + game.ROUNDS_SHOWN - 1) < game.ROUNDS:
            yield _coming_round(after, revealed)
        return
    for seat in range(after.players):
        scheme = components.scheme_pay[scheme_figures(after, components, seat)]
        name = f"scheme {scheme_names(components)[after.schemes[seat]]}" if viewer in (None, seat) else "the scheme"
        left = final_pay(after, components, seat) - scheme
        yield f"Seat {seat} scores {scheme} for {name} and {left} for time and scandals."
