"""A position of Florence in words: the table, and what the mover is to decide."""

import textwrap
from collections.abc import Iterable

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.florence import state as game
from florentine.envs.florence.actions import STREET_NAMES
from florentine.envs.florence.board import LOCATIONS, NOWHERE
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.deal import FIRST_HOMECOMING
from florentine.envs.florence.queues import queue
from florentine.envs.florence.scoring import brag_points, era_of, noble_of
from florentine.envs.florence.state import ROUNDS, SCANDAL_NAMES
from florentine.envs.florence.turns import MOST_DISCOUNTS, RUSH_TIME
from florentine.envs.florence.words.descriptions import (
    NOBLES,
    band_text,
    effect,
    scheme_pay,
    scheme_places,
    stop_pay,
    weights_text,
)
from florentine.envs.florence.words.moves import features_of, rounds_shown
from florentine.envs.words.reader import Reader, counted, listing
from florentine.envs.words.rulebook import commas

WIDTH = 100
RANK_LETTERS = "dDM"
TASKS = {
    game.OPENING: "Put your first debutante on an empty location. This one is free.",
    game.TURN: "Take one action, or pass for the rest of the round.",
    game.RUSH: "Rush: take a second step, with any figure. Or end your turn.",
    game.CHOOSING_BAND: "The band for your points is taken. Choose a lower one for your marker.",
}


def view(state: Record, components: Record, seat: int | None) -> str:
    """The table, with the scheme and the scandals of one seat, or with None of them all."""
    lines = [
        f"Florence, round {state.round_index + 1} of {ROUNDS}, led by seat {state.starter}",
        *_calendar(state, components),
        *_locations(state, components, seat),
        *_guards(state),
        *_players(state, seat),
    ]
    for holder in range(state.players) if seat is None else [seat]:
        lines += _secrets(state, components, holder)
    return _wrapped([*lines, question(state, components)])


def summary(state: Record, components: Record, seat: int) -> str:
    """The whole table is shown when a seat is to take an action."""
    if state.phase in (game.OPENING, game.TURN):
        return ""
    lines = [f"You have {state.time[seat]} time and {counted(state.scores[seat], 'point')}."]
    if state.phase in (game.RUSH, game.TARGET):
        queues = [f"{at + 1}: {_queue(state, components, at):<20}" for at in range(LOCATIONS)]
        lines += ["The queues, front first:", *("  " + "".join(queues[at : at + 3]) for at in range(0, LOCATIONS, 3))]
    if state.phase == game.FULL_HAND:
        lines += _scandals(state, components, seat)
    return _wrapped([*lines, question(state, components)])


def journey(state: Record, components: Record, round_: int) -> list[int]:
    """Where a round's noble is, and each location from there to the stop."""
    path = [state.carriages[noble_of(round_)]]
    while path[-1] != state.destinations[round_]:
        path.append(components.route_next[path[-1]])
    return path


def _wrapped(lines: list[str]) -> str:
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent="      ") for line in lines)


def _calendar(state: Record, components: Record) -> list[str]:
    lines = ["A round ends with a noble's drive to a stop, where the queue earns points, front place first:"]
    shown = rounds_shown(state).stop
    for round_ in rounds_shown(state):
        when = f"Round {round_ + 1} (+{state.tokens[round_]} time)" if round_ > state.round_index else "This round"
        path = ">".join(str(location + 1) for location in journey(state, components, round_))
        drive = f"drives {path}" if ">" in path else f"is at {path}"
        lines.append(f"  {when}: {NOBLES[noble_of(round_)]} {drive}, and {stop_pay(components, round_)}.")
    if shown < ROUNDS:
        parts = state.destinations[shown:FIRST_HOMECOMING], state.destinations[max(shown, FIRST_HOMECOMING) :]
        stops = " and then ".join(commas(sorted(part + 1)) for part in parts if len(part))
        lines.append(f"  Later, in an unknown order: stops {stops}; time {commas(sorted(state.tokens[shown:]))}.")
    prime = counted(components.prime_pay[era_of(state.round_index)], "point")
    return [*lines, f"  The front figure at each location that a carriage enters earns {prime} this round."]


def _queue(state: Record, components: Record, location: int) -> str:
    figures = [f"{owner}{RANK_LETTERS[rank]}" for owner, rank in queue(state, location)]
    return " ".join(figures + [".."] * (components.queue_size[state.players] - len(figures)))


def _locations(state: Record, components: Record, seat: int | None) -> list[str]:
    counts = None if seat is None else features_of(state, seat)
    lines = ["  at  stop in  queue, front first  markers  a brag there scores"]
    stops = {state.destinations[round_]: f"round {round_ + 1}" for round_ in rounds_shown(state)}
    for location in range(LOCATIONS):
        markers = " ".join("." if owner == NOBODY else str(owner) for owner in state.markers[location])
        worth = "" if counts is None else f" ({brag_points(state, components, counts, location)} for you)"
        lines.append(
            f"  {location + 1:<2}  {stops.get(location, ''):<7}  {_queue(state, components, location):<18}  "
            f"{markers:<7}  {weights_text(components, state.tiles[location])}{worth}"
        )
    bands = listing(map(band_text, range(game.BANDS)))
    return [
        *lines,
        "  1 2 3   Streets join the locations that are side by side, or one above the other, on this map.",
        "  4 5 6   A figure is its seat and d (debutante), D (donna) or M (maestro); .. is a free place.",
        f"  7 8 9   Markers show which seats have bragged, in the bands for {bands}.",
    ]


def _guards(state: Record) -> list[str]:
    def owners(title: str, places: Iterable[object], guards: Iterable[int]) -> list[str]:
        posts = [f"seat {owner} at {at}" for at, owner in zip(places, guards, strict=False) if owner != NOBODY]
        return [f"{title}: {commas(posts)}."] if posts else []

    numbers = range(1, LOCATIONS + 1)
    return [
        *owners("Street guards", STREET_NAMES, state.guards),
        *owners("Spies", numbers, state.guards[game.SPIES :]),
        *owners("Bouncers", numbers, state.guards[game.BOUNCERS :]),
    ]


def _by_noble(amounts: Iterable[int], word: str) -> str:
    return commas(f"{amount} {word} {noble}" for noble, amount in zip(NOBLES, amounts, strict=True) if amount)


def _players(state: Record, seat: int | None) -> list[str]:
    lines, notes = ["  seat  points  time  reserve   markers left  gifts left"], []
    for other in range(state.players):
        mark, who = ">" if other == state.player else " ", f"{other}{'*' if other == seat else ''}"
        reserve = " ".join(f"{left}{letter}" for left, letter in zip(state.supply[other], RANK_LETTERS, strict=True))
        ring = "" if state.rings[other] == NOWHERE else f"has passed, with its ring at {state.rings[other] + 1}"
        lines.append(
            f"{mark} {who:<4}  {state.scores[other]:>6}  {state.time[other]:>4}  {reserve}  "
            f"{game.MARKERS - state.brags[other]:>12}  {state.gifts[other]:>10}  {ring}"
        )
        guards_a_street = other in state.guards[: game.SPIES]
        facts = {
            "scandals held": _by_noble(state.held[other], "from"),
            "gifts given": _by_noble(state.given[other], "to"),
            "cheaper steps left": str(MOST_DISCOUNTS - state.discounts[other]) if guards_a_street else "",
        }
        if any(facts.values()):
            notes.append(f"Seat {other}: {'; '.join(f'{name} {fact}' for name, fact in facts.items() if fact)}.")
    lines[0] += "" if seat is None else "  (* is you)"
    return lines + notes


def _scandals(state: Record, components: Record, seat: int) -> list[str]:
    return [
        f"  {SCANDAL_NAMES[scandal]}{f' ({copies} copies)' if copies > 1 else ''}: "
        f"for {components.scandal_time[scandal]} time, {effect(components, scandal)}"
        for scandal, copies in enumerate(state.hands[seat])
        if copies
    ]


def _secrets(state: Record, components: Record, seat: int) -> list[str]:
    places, scandals = scheme_places(scheme_names(components)[state.schemes[seat]]), _scandals(state, components, seat)
    return [
        f"The scheme of seat {seat} is {places}. At the end it pays {scheme_pay(components)}.",
        *([f"The scandals of seat {seat}:", *scandals] if scandals else []),
    ]


def question(state: Record, components: Record) -> str:
    if state.player == NOBODY:
        return "The game is over."
    who = f"Seat {state.player}"
    if state.phase == game.OPENING:
        return f"{who} puts a debutante on an empty location, free."
    if state.phase == game.RUSH:
        return f"{who} ends the turn, or rushes: a second step for {RUSH_TIME} time."
    if state.phase == game.TARGET:
        taken = f" ({state.steps_taken} taken)" if state.steps_taken else ""
        return f"{who} plays {SCANDAL_NAMES[state.scandal]}: {effect(components, state.scandal)}{taken}."
    if state.phase == game.CHOOSING_BAND:
        return f"{who} chooses a lower band at {state.brag_location + 1}."
    if state.phase == game.FULL_HAND:
        noble = NOBLES[noble_of(state.round_index)]
        return f"{who} has a full hand: take 1 time, or discard for 1 time and draw from {noble}'s pile."
    if state.phase == game.OFFER:
        points = components.offer_points[era_of(state.round_index), state.offers_taken]
        return f"{who} is offered {points} points for {components.offer_time[state.offers_taken]} time."
    return f"{who} takes one action, or passes for the rest of the round."


def task(state: Record, components: Record, reader: Reader) -> str:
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
    return f"{state.time[seat]} time, {counted(state.scores[seat], 'point')}"
