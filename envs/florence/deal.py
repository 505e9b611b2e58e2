"""Florence's chance: drawing a deal, reading and writing one, and dealing the secrets afresh."""

from typing import Any

import numpy as np

from florentine.envs.engine.jit import NOBODY, Array, Record, jit, record_dtype, scratch
from florentine.envs.engine.rng import below, shuffle_range, shuffled_numbers
from florentine.envs.florence.board import LOCATIONS, has
from florentine.envs.florence.components import scheme_names
from florentine.envs.florence.state import (
    LOWEST_TOKEN,
    MOST_SCHEMES,
    NOBLE_NAMES,
    NOBLES,
    ROUNDS,
    ROUNDS_SHOWN,
    SCANDAL_NAMES,
    SCANDALS_A_NOBLE,
    TILE_NAMES,
    TILES,
)
from florentine.envs.util.parsed import Parsed

FIRST_HOMECOMING = ROUNDS - NOBLES  # from this round on, the destinations are where the carriages started
STOCK = record_dtype(schemes=MOST_SCHEMES)


@jit
def reshuffle(rng: Record, items: Array, start: int, stop: int) -> None:
    """Shuffle different small numbers, so that the result does not depend on their order before."""
    members = 0
    for place in range(start, stop):
        members |= 1 << items[place]
    number = 0
    for place in range(start, stop):
        while not has(members, number):
            number += 1
        items[place] = number
        number += 1
    shuffle_range(rng, items, start, stop)


@jit
def deal_schemes(state: Record, components: Record, rng: Record, keeper: int) -> None:
    """Deal a scheme to every seat but `keeper`, who keeps theirs."""
    stock, size = scratch(STOCK).schemes, 0
    for scheme in range(components.scheme_count):
        if keeper == NOBODY or scheme != state.schemes[keeper]:
            stock[size] = scheme
            size += 1
    for seat in range(state.players):
        if seat != keeper:
            drawn = below(rng, size)
            size -= 1
            state.schemes[seat], stock[drawn] = stock[drawn], stock[size]


@jit
def deal_scandals(state: Record, components: Record, rng: Record, noble: int, keeper: int) -> None:
    """Shuffle all of a noble's cards but the keeper's, and give the other seats as many as they held."""
    pile, size = state.piles[noble], 0
    for scandal in range(noble * SCANDALS_A_NOBLE, (noble + 1) * SCANDALS_A_NOBLE):
        copies = components.scandal_copies[scandal]
        for seat in range(state.players):
            if seat == keeper:
                copies -= state.hands[seat, scandal]
            else:
                state.hands[seat, scandal] = 0
        for _ in range(copies):
            pile[size] = scandal
            size += 1
    shuffle_range(rng, pile, 0, size)
    for seat in range(state.players):
        for _ in range(0 if seat == keeper else state.held[seat, noble]):
            size -= 1
            state.hands[seat, pile[size]] += 1
            pile[size] = 0
    state.pile_sizes[noble] = size


@jit
def deal_secrets(state: Record, components: Record, rng: Record, shown: int, keeper: int) -> None:
    """Shuffle the rounds from `shown` on, and every card that `keeper` does not hold."""
    reshuffle(rng, state.destinations, shown, FIRST_HOMECOMING)
    reshuffle(rng, state.destinations, max(shown, FIRST_HOMECOMING), ROUNDS)
    reshuffle(rng, state.tokens, max(shown, 1), ROUNDS)
    deal_schemes(state, components, rng, keeper)
    for noble in range(NOBLES):
        deal_scandals(state, components, rng, noble, keeper)


@jit
def shuffle(state: Record, components: Record, rng: Record) -> None:
    shuffled_numbers(rng, state.tiles, TILES)
    shuffled_numbers(rng, state.destinations, ROUNDS)
    for noble in range(NOBLES):
        state.homes[noble] = state.destinations[FIRST_HOMECOMING + noble]
    for round_ in range(1, ROUNDS):
        state.tokens[round_] = LOWEST_TOKEN + round_ - 1
    deal_secrets(state, components, rng, 0, NOBODY)


@jit
def resample(state: Record, components: Record, rng: Record) -> None:
    deal_secrets(state, components, rng, state.round_index + ROUNDS_SHOWN, state.player)


def _pile_names(components: Record, noble: int) -> list[str]:
    scandals = range(noble * SCANDALS_A_NOBLE, (noble + 1) * SCANDALS_A_NOBLE)
    return [SCANDAL_NAMES[scandal] for scandal in scandals for _ in range(components.scandal_copies[scandal])]


def read_deal(state: Record, components: Record, deal: Parsed) -> None:
    parts = deal.mapping(["brags", "carriages", "destinations", "time", "schemes", "scandals"])
    state.tiles = parts["brags"].drawn_from("brag tile", TILE_NAMES)
    homes = parts["carriages"].different_integers(1, LOCATIONS, NOBLES)
    destinations = parts["destinations"].different_integers(1, LOCATIONS, ROUNDS)
    if set(destinations[FIRST_HOMECOMING:]) != set(homes):
        parts["destinations"].fail(f"must end with the carriages' locations {homes}, in any order")
    state.homes, state.destinations = np.array(homes) - 1, np.array(destinations) - 1
    state.tokens[1:] = parts["time"].different_integers(LOWEST_TOKEN, LOWEST_TOKEN + ROUNDS - 2, ROUNDS - 1)
    players = int(state.players)
    state.schemes[:players] = parts["schemes"].drawn_from("scheme", scheme_names(components), players)
    for noble, pile in enumerate(parts["scandals"].mapping(NOBLE_NAMES).values()):
        names = _pile_names(components, noble)
        cards = [SCANDAL_NAMES.index(names[card]) for card in pile.drawn_from("scandal", names)]
        state.piles[noble, : len(cards)], state.pile_sizes[noble] = cards, len(cards)


def write_deal(state: Record, components: Record) -> dict[str, Any]:
    schemes = scheme_names(components)
    return {
        "brags": [TILE_NAMES[tile] for tile in state.tiles],
        "carriages": (state.homes + 1).tolist(),
        "destinations": (state.destinations + 1).tolist(),
        "time": state.tokens[1:].tolist(),
        "schemes": [schemes[scheme] for scheme in state.schemes[: state.players]],
        "scandals": {
            name: [SCANDAL_NAMES[scandal] for scandal in state.piles[noble, : state.pile_sizes[noble]]]
            for noble, name in enumerate(NOBLE_NAMES)
        },
    }
