"""The final scores of The Princes of Florence, explained."""

from collections.abc import Iterator

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.princes.bits import listed
from florentine.envs.princes.scoring import prestige_in_hand
from florentine.envs.princes.state import CARD_NAMES, PRESTIGE_CARDS
from florentine.envs.princes.words.descriptions import card_text, card_worth
from florentine.envs.words.final_scores import ScoreSheet, totals, verdict


def score_sheet(state: Record, components: Record) -> ScoreSheet:
    prestige = [int(prestige_in_hand(state, components, seat)) for seat in range(state.players)]
    earlier = [int(score) - late for score, late in zip(state.scores, prestige, strict=False)]
    return [("the seven rounds", earlier), ("prestige cards", prestige)]


def final_scoring(state: Record, components: Record, viewer: int | None = NOBODY) -> list[str]:
    """Prestige cards are named only to their owner, or with None to all."""
    measures = {"PP": state.scores[: state.players], "florins": state.florins[: state.players]}
    return [*_cards(state, components, viewer), *totals(score_sheet(state, components), "PP"), *verdict(measures)]


def _cards(state: Record, components: Record, viewer: int | None) -> Iterator[str]:
    for seat in range(state.players):
        if viewer not in (None, seat):
            continue
        for card in listed(state.hands[seat] & PRESTIGE_CARDS):
            worth = card_worth(state, components, seat, card)
            yield f"Seat {seat} gets {worth} PP from {CARD_NAMES[card]}, which {card_text(components, card)}."
