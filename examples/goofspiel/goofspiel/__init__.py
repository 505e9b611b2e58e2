"""Goofspiel. Each round everyone secretly bids one of their cards for a prize, which the sole highest bid wins."""

from pathlib import Path
from typing import Any

from florentine import envs
from florentine.envs.toolkit import (
    NOBODY,
    Array,
    Field,
    Layout,
    Parsed,
    Record,
    below,
    jit,
    record_dtype,
    shuffle_range,
)

SEATS, CARDS, MOST_VALUE = 4, 13, 20
STATE = record_dtype(players=(), player=(), scores=SEATS, prizes=CARDS, turn=(), spent=(SEATS, CARDS), bids=SEATS)
OBSERVATION = Layout(
    Field("hands", (SEATS, CARDS), "each seat's cards at the start of the round, from the observer's own"),
    Field("scores", (SEATS,), "in hundreds", high=CARDS * MOST_VALUE / 100),
    Field("prize", (CARDS,), "the prize on offer"),
    Field("gone", (CARDS,), "the prizes of earlier rounds"),
)


@jit
def shuffle_prizes(state: Record, rng: Record, shown: int) -> None:
    """They are put in order first, so that the result owes nothing to the true order."""
    place, turned = shown, 0
    for turn in range(shown):
        turned |= 1 << state.prizes[turn]
    for prize in range(CARDS):
        if not (turned >> prize) & 1:
            state.prizes[place] = prize
            place += 1
    shuffle_range(rng, state.prizes, shown, CARDS)


@jit
def shuffle(state: Record, components: Record, rng: Record) -> None:
    shuffle_prizes(state, rng, 0)


@jit
def resample(state: Record, components: Record, rng: Record) -> None:
    shuffle_prizes(state, rng, state.turn + 1)
    for seat in range(state.player):
        state.bids[seat] = below(rng, CARDS)
        while state.spent[seat, state.bids[seat]]:
            state.bids[seat] = below(rng, CARDS)


@jit
def start(state: Record, components: Record) -> None:
    state.player = 0


@jit
def mark_legal(state: Record, components: Record, legal: Array) -> None:
    for card in range(CARDS):
        legal[card] = not state.spent[state.player, card]


@jit
def settle_round(state: Record, components: Record) -> None:
    best, winner = -1, NOBODY
    for seat in range(state.players):
        if state.bids[seat] >= best:
            best, winner = state.bids[seat], seat if state.bids[seat] > best else NOBODY
        state.spent[seat, state.bids[seat]], state.bids[seat] = 1, 0
    if winner != NOBODY:
        state.scores[winner] += components.values[state.prizes[state.turn]]
    state.turn += 1
    state.player = 0 if state.turn < CARDS else NOBODY


@jit
def apply(state: Record, components: Record, action: int) -> None:
    state.bids[state.player] = action
    state.player += 1
    if state.player == state.players:
        settle_round(state, components)


@jit
def seen_as(state: Record, components: Record, action: int) -> int:
    return CARDS  # the first of `secret_actions`


@jit
def standing(state: Record, components: Record, seat: int) -> int:
    return state.scores[seat]


@jit
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    for place in range(state.players):
        other = (seat + place) % state.players
        out.scores[place] = state.scores[other] / 100
        for card in range(CARDS):
            out.hands[place, card] = 1 - state.spent[other, card]
    for turn in range(state.turn):
        out.gone[state.prizes[turn]] = 1
    if state.turn < CARDS:
        out.prize[state.prizes[state.turn]] = 1


def read_components(tables: Parsed, components: Record) -> None:
    components.values = tables.mapping(["values"])["values"].integers(0, MOST_VALUE, CARDS)


def read_deal(state: Record, components: Record, deal: Parsed) -> None:
    state.prizes = deal.mapping(["prizes"])["prizes"].different_integers(0, CARDS - 1, CARDS)


def write_deal(state: Record, components: Record) -> dict[str, Any]:
    return {"prizes": state.prizes.tolist()}


def view(state: Record, components: Record, viewer: int | None) -> str:
    lines = [f"Prizes so far: {components.values[state.prizes[: state.turn + 1]].tolist()}"]
    for seat in range(state.players):
        hand = [card + 1 for card in range(CARDS) if not state.spent[seat, card]]
        lines.append(f"Seat {seat} has {state.scores[seat]} points and the cards {hand}")
    return "\n".join(lines)


RULES = envs.Rules(
    name="goofspiel",
    title="Goofspiel",
    folder=Path(__file__).parent,
    player_counts=range(2, SEATS + 1),
    state=STATE,
    components=record_dtype(values=CARDS),
    actions=tuple(f"bid {card + 1}" for card in range(CARDS)),
    secret_actions=("bid ?",),
    observation=OBSERVATION,
    shuffle=shuffle,
    resample=resample,
    start=start,
    mark_legal=mark_legal,
    apply=apply,
    seen_as=seen_as,
    standing=standing,
    observe=observe,
    read_components=read_components,
    read_deal=read_deal,
    write_deal=write_deal,
    view=view,
)
