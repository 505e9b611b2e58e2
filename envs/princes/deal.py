"""The chance in The Princes of Florence: drawing, reading and writing a deal, and dealing secrets afresh."""

from typing import Any

from florentine.envs.engine.jit import NOBODY, Array, Record, jit, record_dtype, scratch
from florentine.envs.engine.rng import shuffle_range
from florentine.envs.princes.bits import bit, has, lowest, size
from florentine.envs.princes.holdings import count
from florentine.envs.princes.state import (
    BONUS_CARDS,
    BONUS_DECK,
    BONUSES,
    CARD_NAMES,
    DECK_CARDS,
    DECKS,
    DISCARDING,
    IN_HAND,
    PRESTIGE_CARDS,
    PRESTIGE_DECK,
    PRESTIGES,
    PROFESSION_CARDS,
    PROFESSION_DECK,
    PROFESSIONS,
)
from florentine.envs.util.parsed import Parsed

CARDS_DEALT = 4
SECRETS = record_dtype(cards=PROFESSIONS)


@jit
def shuffle_into(rng: Record, cards: int, pile: Array) -> None:
    """The order depends on the set of cards alone, and not on where they came from."""
    total = size(cards)
    for depth in range(total):
        pile[depth] = lowest(cards)
        cards &= cards - 1
    shuffle_range(rng, pile, 0, total)


@jit
def shuffle(state: Record, components: Record, rng: Record) -> None:
    shuffle_into(rng, PROFESSION_CARDS, state.first_deal)
    shuffle_into(rng, PROFESSION_CARDS, state.reshuffle)
    shuffle_into(rng, BONUS_CARDS, state.piles[BONUS_DECK])
    shuffle_into(rng, PRESTIGE_CARDS, state.piles[PRESTIGE_DECK])


@jit
def deal_hands(state: Record, components: Record) -> None:
    for seat in range(state.players):
        for depth in range(CARDS_DEALT * seat, CARDS_DEALT * (seat + 1)):
            state.hands[seat] |= bit(state.first_deal[depth])
        count(state, components, seat, IN_HAND, CARDS_DEALT)
    state.first_deal[:] = 0
    state.put_by[:] = NOBODY
    state.pile_sizes[BONUS_DECK], state.pile_sizes[PRESTIGE_DECK] = BONUSES, PRESTIGES


@jit
def make_profession_pile(state: Record) -> None:
    """Every card in nobody's hand, in the order of the reshuffle."""
    held = 0
    for seat in range(state.players):
        held |= state.hands[seat]
    for depth in range(PROFESSIONS):
        if not has(held, state.reshuffle[depth]):
            state.piles[PROFESSION_DECK, state.pile_sizes[PROFESSION_DECK]] = state.reshuffle[depth]
            state.pile_sizes[PROFESSION_DECK] += 1
    state.reshuffle[:] = 0


@jit
def known_to_mover(state: Record, deck: int) -> int:
    """The cards of a deck whose place the player to move knows."""
    known = state.hands[state.player] | state.offer | state.recruited | state.played
    for seat in range(state.players):
        known |= state.face_up[seat]
    for depth in range(state.pile_sizes[deck]):
        if state.put_by[deck, depth] == state.player:
            known |= bit(state.piles[deck, depth])
    return known & DECK_CARDS[deck]


@jit
def resample_deck(state: Record, rng: Record, deck: int) -> None:
    secrets, dealt = scratch(SECRETS), 0
    unknown = DECK_CARDS[deck] & ~known_to_mover(state, deck)
    shuffle_into(rng, unknown, secrets.cards)
    for seat in range(state.players):
        hidden = size(state.hands[seat] & unknown)
        state.hands[seat] &= ~unknown
        for _ in range(hidden):
            state.hands[seat] |= bit(secrets.cards[dealt])
            dealt += 1
    for depth in range(state.pile_sizes[deck]):
        if state.put_by[deck, depth] != state.player:
            state.piles[deck, depth] = secrets.cards[dealt]
            dealt += 1


@jit
def resample(state: Record, components: Record, rng: Record) -> None:
    for deck in range(DECKS):
        resample_deck(state, rng, deck)
    if state.phase == DISCARDING:
        shuffle_into(rng, PROFESSION_CARDS, state.reshuffle)


def _parts(state: Record) -> dict[str, tuple[Array, int]]:
    """Where each part of a written deal lies in the state, and its deck's lowest card."""
    return {
        "professions": (state.first_deal, 0),
        "reshuffle": (state.reshuffle, 0),
        "bonus": (state.piles[BONUS_DECK, :BONUSES], lowest(BONUS_CARDS)),
        "prestige": (state.piles[PRESTIGE_DECK, :PRESTIGES], lowest(PRESTIGE_CARDS)),
    }


def read_deal(state: Record, components: Record, deal: Parsed) -> None:
    parts = _parts(state)
    for name, entry in deal.mapping(parts).items():
        pile, first = parts[name]
        pile[:] = [first + card for card in entry.drawn_from("card", CARD_NAMES[first : first + len(pile)])]


def write_deal(state: Record, components: Record) -> dict[str, Any]:
    return {name: [CARD_NAMES[card] for card in pile] for name, (pile, _) in _parts(state).items()}
