"""Checking Medici's components file into its record."""

from florentine.envs.engine.jit import Array, Record
from florentine.envs.medici.actions import HIGHEST_BID
from florentine.envs.medici.state import (
    CARDS,
    CARDS_A_COMMODITY,
    COMMODITIES,
    COMMODITY_NAMES,
    DAYS,
    GOLD,
    MOST_HOLDS,
    PLAYER_COUNTS,
    TOP_LEVEL,
)
from florentine.envs.util.parsed import Parsed

MOST_VALUE = 20
MOST_PAY = 50


def read_components(file: Parsed, components: Record) -> None:
    tables = file.mapping(["cards", "tracks", "players"])
    cards = tables["cards"].mapping(["values", "gold"])
    values = sorted(cards["values"].integers(0, MOST_VALUE, CARDS_A_COMMODITY))
    components.card_value = [*values * COMMODITIES, cards["gold"].integer(0, MOST_VALUE)]
    components.card_kind = [card // CARDS_A_COMMODITY for card in range(CARDS)]
    names = card_names(components)
    components.first_copy = [names.index(name) for name in names]
    components.bonus = tables["tracks"].mapping(["bonus"])["bonus"].integers(0, MOST_PAY, TOP_LEVEL + 1)
    for count, entry in tables["players"].mapping(map(str, PLAYER_COUNTS)).items():
        players = int(count)
        row = entry.mapping(["florins", "cards", "holds", "cargo_pay", "commodity_pay"])
        components.florins[players] = row["florins"].integer(1, HIGHEST_BID)
        components.cards[players] = row["cards"].integer(1, CARDS)
        components.holds[players] = row["holds"].integer(1, MOST_HOLDS)
        for name in ("cargo_pay", "commodity_pay"):
            _split_ties(row[name].integers(0, MOST_PAY, 1, players), players, components[name][players])
        if (richest := _most_florins(components, players)) > HIGHEST_BID:
            entry.fail(f"lets a player hold {richest} florins, but the bids stop at {HIGHEST_BID}")


def _split_ties(pay: list[int], players: int, table: Array) -> None:
    """Players who tie add up the pay of the places that they cover and divide it, rounding down."""
    for ahead in range(players):
        for tied in range(players - ahead):
            table[ahead, tied] = sum(pay[ahead : ahead + tied + 1]) // (tied + 1)


def _most_florins(components: Record, players: int) -> int:
    """A bound on what anyone can hold before the last scoring."""
    places = components.commodity_pay[players]
    pay = components.bonus + places.max()
    pay[0] = components.bonus[0] + max(places[ahead, players - 1 - ahead] for ahead in range(players))  # beats nobody
    florins = components.florins[players]
    for day in range(1, DAYS):
        # best[n] is the most that the tracks can pay for n cards.
        cards = day * components.holds[players]
        best = [0] * (cards + 1)
        for _ in range(COMMODITIES):
            best = [
                max(best[n - level] + pay[level] for level in range(min(n, TOP_LEVEL) + 1)) for n in range(cards + 1)
            ]
        florins += components.cargo_pay[players].max() + best[cards]
    return int(florins)


def card_names(components: Record) -> list[str]:
    return [
        f"{'gold' if kind == GOLD else COMMODITY_NAMES[kind]} {value}"
        for kind, value in zip(components.card_kind, components.card_value, strict=True)
    ]
