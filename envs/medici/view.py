"""Medici as text."""

import textwrap

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.components import card_names
from florentine.envs.medici.rules import pile_size
from florentine.envs.medici.state import AUCTION, COMMODITY_NAMES, DAYS

WIDTH = 80


def view(state: Record, components: Record, seat: int | None) -> str:
    """Every seat sees the same table, since only the future is hidden."""
    names = card_names(components)
    lines = [
        f"Medici, day {state.day + 1} of {DAYS}, {pile_size(state, components)} cards in the pile",
        f"  seat  florins  {'  '.join(f'{name:>5}' for name in COMMODITY_NAMES)}  cargo  holds",
    ]
    for other in range(state.players):
        tracks = "  ".join(f"{level:>5}" for level in state.levels[:, other])
        holds = f"{state.loaded[other]}/{components.holds[state.players]}"
        mark, who = ">" if other == state.player else " ", f"{other}{'*' if other == seat else ''}"
        florins, cargo = state.scores[other], state.cargo[other]
        lines.append(f"{mark} {who:<4}  {florins:>7}  {tracks}  {cargo:>5}  {holds:>5}")
    lines.append("Tracks include today's cargo." + ("" if seat is None else " * is you."))
    for other in state.loaded.nonzero()[0]:
        lines.append(f"Ship {other}: {', '.join(names[card] for card in state.ships[other, : state.loaded[other]])}")
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent="    ") for line in lines + _decision(state, names))


def _decision(state: Record, names: list[str]) -> list[str]:
    if state.player == NOBODY:
        return ["The game is over."]
    cards = [names[card] for card in state.decks[state.day, : state.turned]]
    earlier, lot = cards[: -state.lot_size], cards[-state.lot_size :]
    lines = [f"Turned up earlier today: {', '.join(sorted(earlier))}"] if earlier else []
    lines.append(f"Lot of seat {state.selector}: {', '.join(lot)} (worth {state.lot_value})")
    if state.phase != AUCTION:
        return [*lines, f"Seat {state.player} draws or stops."]
    high = "No bid yet" if state.high_bidder == NOBODY else f"Seat {state.high_bidder} bids {state.high_bid}"
    return [*lines, f"{high}. Seat {state.player} bids or passes."]
