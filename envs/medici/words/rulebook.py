"""Medici's rules and glossary, with the numbers of the components in use."""

import itertools
import tomllib
from collections.abc import Sequence
from pathlib import Path

from florentine.envs.engine.jit import Record
from florentine.envs.medici import state as game
from florentine.envs.words.reader import Reader, listing
from florentine.envs.words.rulebook import commas, markdown_table, pay_list

FOLDER = Path(__file__).parent
RULES = (FOLDER / "rules.md").read_text("utf-8")
TERMS = tomllib.loads((FOLDER / "glossary.toml").read_text("utf-8"))
GOAL = (
    "Have the most florins after three days. You spend florins at auctions to load cards on your ship, and each "
    "day pays for the most valuable cargoes and for collecting the most cards of a commodity."
)
HOW_TO = """\
- When you make the lot, choose **Turn up another card** or **Start the auction**.
- In an auction you get one chance. Set an amount and choose **Bid**, or **Pass**. The highest bid buys all the cards.
- Each ship shows what its owner would be paid if the day ended now.
- Point at anything on the board, or tap it, to have it explained."""


def pieces(components: Record, reader: Reader) -> dict[str, str]:
    """The glossary's entries for the commodities."""
    values = commas(components.card_value[: game.CARDS_A_COMMODITY])
    return {
        name: f"A commodity, with cards of the values {values}. Each adds its value to your cargo, and "
        f"raises your {name} track by one level."
        for name in game.COMMODITY_NAMES
    }


def place_pays(pay: Record, players: int) -> str:
    """What the places pay when nobody ties, from `cargo_pay` or `commodity_pay`."""
    return pay_list(pay[players, :players, 0])


def bonuses(components: Record) -> str:
    return listing([f"{pay} at level {level}" for level, pay in enumerate(components.bonus) if pay] or ["none"])


def _by_players(amounts: Sequence[object]) -> str:
    """As in `7 with 2 players; 5 with 3 to 6 players`."""
    parts = []
    for amount, run in itertools.groupby(zip(game.PLAYER_COUNTS, amounts, strict=True), lambda pair: pair[1]):
        first, *others = (players for players, _ in run)
        parts.append(f"{amount} with {first}{f' to {others[-1]}' if others else ''} players")
    return "; ".join(parts)


def numbers(components: Record, reader: Reader) -> dict[str, object]:
    """All that the templates name."""
    counts = list(game.PLAYER_COUNTS)
    columns = {
        "players": counts,
        "starting florins": components.florins[counts],
        "cards in the pile": components.cards[counts],
        "holds": components.holds[counts],
        "cargo pays": [place_pays(components.cargo_pay, players) for players in counts],
        "a track pays": [place_pays(components.commodity_pay, players) for players in counts],
    }
    return {
        "goal": GOAL,
        "values": commas(components.card_value[: game.CARDS_A_COMMODITY]),
        "gold": components.card_value[-1],
        "cards": game.CARDS,
        "largest_lot": game.LARGEST_LOT,
        "top_level": game.TOP_LEVEL,
        "bonuses": bonuses(components),
        "sizes": markdown_table(list(columns), zip(*columns.values(), strict=True)),
        "pile_sizes": _by_players(columns["cards in the pile"]),
        "holds": _by_players(columns["holds"]),
        "cargo_pay": _by_players(columns["cargo pays"]),
        "track_pay": _by_players(columns["a track pays"]),
    }
