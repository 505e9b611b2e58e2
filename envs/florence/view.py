"""Florence as text."""

import textwrap
from collections.abc import Iterable

from florentine.envs.engine.jit import NOBODY, Record, scratch
from florentine.envs.florence.actions import STREET_NAMES
from florentine.envs.florence.board import LOCATIONS, NOWHERE
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.deal import FIRST_HOMECOMING
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import COUNTS, brag_points, count_features, era_of, noble_of
from florentine.envs.florence.state import (
    BOUNCERS,
    CHOOSING_BAND,
    FEATURE_NAMES,
    FULL_HAND,
    GIOVANNI,
    NOBLE_NAMES,
    OFFER,
    OFFERS,
    OPENING,
    ROUNDS,
    ROUNDS_SHOWN,
    RUSH,
    SCANDAL_NAMES,
    SPIES,
    TARGET,
    TILE_NAMES,
    TILES,
)
from florentine.envs.florence.turns import MOST_DISCOUNTS, gift_time

WIDTH = 100
RANK_LETTERS = "dDM"
EFFECTS = {
    "shortcut": "up to {amount} steps",
    "procession": "up to {amount} steps",
    "summons": "one of your figures arrives at Cosimo's carriage",
    "eviction": "push a rival's debutante from the end of a queue along a street",
    "favour": "promote",
    "rumour": "a rival's figure in a prime place goes to the back of its rank",
    "boast": "score {weights}",
    "whisper": "one of your figures goes to the front of its rank",
    "invitation": "dispatch",
    "loan": "gain {amount} time",
    "banquet": "score {weights}",
    "delay": "every rival loses {amount} time",
}


def view(state: Record, components: Record, seat: int | None) -> str:
    """The table, with the scheme and the scandals of one seat, or with None of them all."""
    lines = [
        f"Florence, round {state.round_index + 1} of {ROUNDS}; seat {state.starter} starts",
        *_calendar(state, components),
        *_locations(state, components, seat),
        *_players(state, seat),
    ]
    for holder in range(state.players) if seat is None else [seat]:
        lines += _secrets(state, components, holder)
    lines.append(decision(state, components))
    return "\n".join(
        textwrap.fill(line, WIDTH, subsequent_indent="    ") if len(line) > WIDTH else line.rstrip() for line in lines
    )


def _numbers(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def _owner(seat: int) -> str:
    return "." if seat == NOBODY else str(seat)


def weights_text(components: Record, card: int) -> str:
    terms = zip(components.weights[card], FEATURE_NAMES, strict=True)
    return " + ".join(f"{weight} x {feature}" for weight, feature in terms if weight) or "nothing"


def stop_pay(components: Record, round_: int) -> str:
    era, noble = era_of(round_), noble_of(round_)
    if noble == GIOVANNI:
        points, time = components.offer_points[era], components.offer_time
        return "offers " + ", ".join(f"{points[offer]} for {time[offer]}" for offer in range(OFFERS))
    by_place = [components.queue_pay[era, noble, 1 << place] for place in range(components.queue_size.max())]
    while len(by_place) > 1 and not by_place[-1]:
        by_place.pop()
    return f"pays {'seniors ' if noble else ''}{_numbers(by_place)}"


def journey(state: Record, components: Record, round_: int) -> list[int]:
    """Where a round's noble is, and each location from there to the stop."""
    path = [state.carriages[noble_of(round_)]]
    while path[-1] != state.destinations[round_]:
        path.append(components.route_next[path[-1]])
    return path


def _calendar(state: Record, components: Record) -> list[str]:
    lines, shown = [], min(state.round_index + ROUNDS_SHOWN, ROUNDS)
    for round_ in range(state.round_index, shown):
        path = journey(state, components, round_)
        time = f"+{state.tokens[round_]} time" if round_ > state.round_index else "now"
        lines.append(
            f"  round {round_ + 1}  {time:<7}  {NOBLE_NAMES[noble_of(round_)]:<10}  "
            f"{'>'.join(str(location + 1) for location in path):<17}  "
            f"prime {components.prime_pay[era_of(round_)]}, {stop_pay(components, round_)}"
        )
    if shown < ROUNDS:
        middle, last = (
            state.destinations[shown:FIRST_HOMECOMING],
            state.destinations[max(shown, FIRST_HOMECOMING) :],
        )
        stops = ", then ".join(_numbers(sorted(part + 1)) for part in (middle, last) if len(part))
        lines.append(f"  later, in an unknown order: stops {stops}; time {_numbers(sorted(state.tokens[shown:]))}")
    return lines


def _locations(state: Record, components: Record, seat: int | None) -> list[str]:
    counts = scratch(COUNTS)
    if seat is not None:
        count_features(state, seat, counts)
    size = components.queue_size[state.players]
    lines = ["  map    at  queue, prime first  spy  bouncer  ring  bands 0/7/13  tile"]
    for location in range(LOCATIONS):
        figures = [f"{owner}{RANK_LETTERS[rank]}" for owner, rank in queue(state, location)]
        ring = next((owner for owner, at in enumerate(state.rings) if at == location), NOBODY)
        tile = state.tiles[location]
        worth = "" if seat is None else f" = {brag_points(state, components, counts, location)}"
        lines.append(
            f"  {('1 2 3', '4 5 6', '7 8 9', *[''] * 6)[location]:<5}  {location + 1:<2}  "
            f"{' '.join(figures + ['..'] * (size - len(figures))):<18}  "
            f"{_owner(state.guards[SPIES + location]):<3}  {_owner(state.guards[BOUNCERS + location]):<7}  "
            f"{_owner(ring):<4}  {' '.join(map(_owner, state.markers[location])):<12}  "
            f"{TILE_NAMES[tile]}: {weights_text(components, tile)}{worth}"
        )
    guards = [
        f"{name} seat {owner}" for name, owner in zip(STREET_NAMES, state.guards, strict=False) if owner != NOBODY
    ]
    carriages = [f"{name} at {at + 1}" for name, at in zip(NOBLE_NAMES, state.carriages, strict=True)]
    return [
        *lines,
        "A figure is its seat and d (debutante), D (donna) or M (maestro).",
        f"Carriages: {', '.join(carriages)}. Street guards: {', '.join(guards) or 'none'}.",
    ]


def _players(state: Record, seat: int | None) -> list[str]:
    lines = ["  seat  points  time  supply d/D/M  brags  gifts  gift costs  scandals  discounts  passed"]
    for other in range(state.players):
        mark, who = ">" if other == state.player else " ", f"{other}{'*' if other == seat else ''}"
        costs = _numbers(gift_time(state, other, noble) for noble in range(len(NOBLE_NAMES)))
        lines.append(
            f"{mark} {who:<4}  {state.scores[other]:>6}  {state.time[other]:>4}  "
            f"{_numbers(state.supply[other]):<12}  {state.brags[other]:>5}  {state.gifts[other]:>5}  "
            f"{costs:<10}  {_numbers(state.held[other]):<8}  {MOST_DISCOUNTS - state.discounts[other]:>9}  "
            f"{'' if state.rings[other] == NOWHERE else 'yes'}"
        )
    you = "" if seat is None else " * is you."
    return [*lines, f"Gift costs and scandals go by noble: {', '.join(NOBLE_NAMES)}.{you}"]


def _effect(components: Record, scandal: int) -> str:
    amount, weights = components.scandal_amount[scandal], weights_text(components, TILES + scandal)
    return EFFECTS[SCANDAL_NAMES[scandal]].format(amount=amount, weights=weights)


def _secrets(state: Record, components: Record, seat: int) -> list[str]:
    pay = components.scheme_pay.tolist()
    while len(pay) > 1 and pay[-1] == pay[-2]:
        pay.pop()
    scheme = scheme_names(components)[state.schemes[seat]]
    return [
        f"Seat {seat} has scheme {scheme}, which pays {_numbers(pay)} for 0, 1, 2... figures at the end.",
        *(
            f"  {copies} x {SCANDAL_NAMES[scandal]} ({components.scandal_time[scandal]} time): "
            f"{_effect(components, scandal)}"
            for scandal, copies in enumerate(state.hands[seat])
            if copies
        ),
    ]


def decision(state: Record, components: Record) -> str:
    if state.player == NOBODY:
        return "The game is over."
    who = f"Seat {state.player}"
    if state.phase == OPENING:
        return f"{who} puts a debutante on an empty location, free."
    if state.phase == RUSH:
        return f"{who} ends the turn, or rushes: a second step for 2 time."
    if state.phase == TARGET:
        taken = f" ({state.steps_taken} taken)" if state.steps_taken else ""
        return f"{who} plays {SCANDAL_NAMES[state.scandal]}: {_effect(components, state.scandal)}{taken}."
    if state.phase == CHOOSING_BAND:
        return f"{who} chooses a lower band at {state.brag_location + 1}."
    if state.phase == FULL_HAND:
        noble = NOBLE_NAMES[noble_of(state.round_index)]
        return f"{who} has a full hand: take 1 time, or discard for 1 time and draw from {noble}'s pile."
    if state.phase == OFFER:
        points = components.offer_points[era_of(state.round_index), state.offers_taken]
        return f"{who} is offered {points} points for {components.offer_time[state.offers_taken]} time."
    return f"{who} acts. Time: dispatch 4, promote 5, move 1, brag 1, pass 0; a discard gains 1."
