"""Medici's chance: drawing a deal, reading and writing one, and dealing the future afresh."""

from typing import Any

from florentine.envs.engine.jit import Record, jit
from florentine.envs.engine.rng import shuffle_range, shuffled_numbers
from florentine.envs.medici.components import card_names
from florentine.envs.medici.state import CARDS, DAYS
from florentine.envs.util.parsed import Parsed


@jit
def shuffle_pile(state: Record, components: Record, rng: Record, day: int, turned: int) -> None:
    """Shuffle the cards that follow the first `turned`, and forget those that are left out."""
    deck = state.decks[day]
    shuffle_range(rng, deck, turned, CARDS)
    in_play = components.cards[state.players]
    for place in range(turned, in_play):
        deck[place] = components.first_copy[deck[place]]
    for place in range(in_play, CARDS):
        deck[place] = 0


@jit
def shuffle_days(state: Record, components: Record, rng: Record, first: int) -> None:
    for day in range(first, DAYS):
        for card in range(CARDS):
            state.decks[day, card] = card
        shuffle_pile(state, components, rng, day, 0)
        shuffled_numbers(rng, state.start_order[day], state.players)


@jit
def shuffle(state: Record, components: Record, rng: Record) -> None:
    shuffle_days(state, components, rng, 0)


@jit
def resample(state: Record, components: Record, rng: Record) -> None:
    place = state.turned
    for card in range(CARDS):
        if place < CARDS:  # a card that was seen is written over by the next
            state.decks[state.day, place] = card
        place += state.unseen[card]
    shuffle_pile(state, components, rng, state.day, state.turned)
    shuffle_days(state, components, rng, state.day + 1)


def read_deal(state: Record, components: Record, deal: Parsed) -> None:
    parts = deal.mapping(["decks", "start_order"])
    players, names = int(state.players), card_names(components)
    in_play = int(components.cards[players])
    for day, deck in enumerate(parts["decks"].items(DAYS)):
        state.decks[day, :in_play] = deck.drawn_from("card", names, in_play)
    for day, order in enumerate(parts["start_order"].items(DAYS)):
        state.start_order[day, :players] = order.different_integers(0, players - 1, players)


def write_deal(state: Record, components: Record) -> dict[str, Any]:
    names, in_play = card_names(components), components.cards[state.players]
    return {
        "decks": [[names[card] for card in deck[:in_play]] for deck in state.decks],
        "start_order": state.start_order[:, : state.players].tolist(),
    }
