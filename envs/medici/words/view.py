"""A position of Medici in words: the table, and what the mover is to decide."""

import textwrap

from florentine.envs.engine.jit import NOBODY, Record
from florentine.envs.medici.components import card_names
from florentine.envs.medici.rules import pile_size, room
from florentine.envs.medici.state import AUCTION, COMMODITY_NAMES, DAYS, TOP_LEVEL
from florentine.envs.medici.words.rulebook import bonuses, place_pays
from florentine.envs.words.reader import Reader, counted, listing

WIDTH = 80


def view(state: Record, components: Record, seat: int | None) -> str:
    """Every seat sees the same table, since only the future is hidden."""
    names, players = card_names(components), state.players
    lines = [
        f"Medici, day {state.day + 1} of {DAYS}, {counted(pile_size(state, components), 'card')} in the pile",
        f"  seat  florins  {'  '.join(f'{name:>5}' for name in COMMODITY_NAMES)}  cargo  holds used",
    ]
    for other in range(players):
        tracks = "  ".join(f"{level:>5}" for level in state.levels[:, other])
        holds = f"{state.loaded[other]} of {components.holds[players]}"
        mark, who = ">" if other == state.player else " ", f"{other}{'*' if other == seat else ''}"
        florins, cargo = state.scores[other], state.cargo[other]
        lines.append(f"{mark} {who:<4}  {florins:>7}  {tracks}  {cargo:>5}  {holds:>10}")
    lines += [
        "Under each commodity is its track, today's cards included." + ("" if seat is None else " * is you."),
        f"The best cargoes earn {place_pays(components.cargo_pay, players)} a day, and the highest tracks of each "
        f"commodity {place_pays(components.commodity_pay, players)}. Bonuses: {bonuses(components)}.",
    ]
    for other in state.loaded.nonzero()[0]:
        lines.append(f"Ship {other}: {', '.join(names[card] for card in state.ships[other, : state.loaded[other]])}")
    if state.player != NOBODY:
        if earlier := sorted(names[card] for card in state.decks[state.day, : state.turned - state.lot_size]):
            lines.append(f"Turned up earlier today: {', '.join(earlier)}")
        lines.append(_lot(state, components))
    return _wrapped([*lines, question(state, components)])


def summary(state: Record, components: Record, seat: int) -> str:
    """The whole table is shown as a seat starts a lot of its own, and for the first lot of a day."""
    starts_lot = state.phase != AUCTION and state.lot_size == 1
    if starts_lot or (state.turned == state.lot_size and seat != state.selector):
        return ""
    florins, free = counted(state.scores[seat], "florin"), room(state, components, seat)
    effect = lot_effect(state, seat) if free >= state.lot_size else "It does not fit on your ship."
    own = f"You have {florins} and {counted(free, 'free hold')}; the pile has {pile_size(state, components)}."
    return _wrapped([f"{_lot(state, components)}. {effect}", own, question(state, components)])


def question(state: Record, components: Record) -> str:
    if state.player == NOBODY:
        return "The game is over."
    if state.phase != AUCTION:
        return f"Seat {state.player} draws or stops."
    high = "No bid yet" if state.high_bidder == NOBODY else f"Seat {state.high_bidder} bids {state.high_bid}"
    return f"{high}. Seat {state.player} bids or passes."


def task(state: Record, components: Record, reader: Reader) -> str:
    if state.phase != AUCTION:
        return "You make the lot. Turn up another card for it, or start the auction."
    if state.high_bidder == NOBODY:
        high = "Nobody has bid"
    else:
        high = reader.say("{Who} {has|have} bid {price}", state.high_bidder, price=state.high_bid)
    lot = f"The lot is {listing(_lot_cards(state, components))}, worth {state.lot_value}"
    return f"{lot}. {high}. Bid or pass: you get only one chance."


def purse(state: Record, components: Record, seat: int) -> str:
    return f"{counted(state.scores[seat], 'florin')}, {counted(room(state, components, seat), 'free hold')}"


def lot_effect(state: Record, seat: int) -> str:
    """What loading the lot would do for a seat."""
    changes = []
    if state.lot_value:
        changes.append(f"your cargo from {state.cargo[seat]} to {state.cargo[seat] + state.lot_value}")
    for name, level, cards in zip(COMMODITY_NAMES, state.levels[:, seat], state.lot_goods, strict=False):
        if cards and level < TOP_LEVEL:
            changes.append(f"your {name} track from {level} to {min(level + cards, TOP_LEVEL)}")
    return f"It would raise {listing(changes)}." if changes else "It would raise neither your cargo nor a track."


def _lot_cards(state: Record, components: Record) -> list[str]:
    names = card_names(components)
    return [names[card] for card in state.decks[state.day, state.turned - state.lot_size : state.turned]]


def _lot(state: Record, components: Record) -> str:
    cards = ", ".join(_lot_cards(state, components))
    return f"Lot of seat {state.selector}: {cards} (worth {state.lot_value})"


def _wrapped(lines: list[str]) -> str:
    return "\n".join(textwrap.fill(line, WIDTH, subsequent_indent="    ") for line in lines)
