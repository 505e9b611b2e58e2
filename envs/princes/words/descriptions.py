"""What each card and piece of The Princes of Florence is, in words and outlines."""

import itertools
from collections.abc import Iterable

import numpy as np

from florentine.envs.engine.jit import Array, Record
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import listed
from florentine.envs.princes.cards import CARDS_ON_OFFER
from florentine.envs.princes.holdings import FLORINS_A_POINT, REWARD
from florentine.envs.princes.scoring import JESTER_VALUE, bonus_value, prestige_margin, prestige_pay, work_value
from florentine.envs.princes.state import CARD_NAMES, FEATURE_NAMES, SIDE, THING_NAMES
from florentine.envs.words.reader import Reader, counted, listing

MARKS = "UAWBOSHETCflp.#"  # by piece, then for an empty cell and the palazzo

# What the cards count, where that is not just a thing's name. `{s}` makes the plural.
FEATURE_WORDS = {
    **{size: f"{size} building{{s}}" for size in game.SIZE_NAMES},
    **{freedom: f"freedom{{s}} of {freedom}" for freedom in game.FREEDOM_NAMES},
    "prestige": "prestige card{s}",
    "recruiting": "recruiting card{s} in hand",
    "buildings": "building{s}",
    "landscapes": "landscape{s}",
    "freedoms": "freedom{s}",
    "squares": "square{s} covered by pieces",
    "cards_in_hand": "profession or recruiting card{s} in hand",
    "works": "work{s}",
    "sizes": "size{s} of building owned",
    "landscape_types": "type{s} of landscape owned",
    "categories": "kind{s} owned among forest, lake, park, jester, builder, prestige card and freedom",
}

# What players call the bonus and prestige cards, whose names in moves are codes. A title fits one line of a card.
BONUS_TITLES = (
    *("Building", "Garden", "Forest", "Freedom", "Builder", "Renown", "Hand", "Grandeur", "Size", "Lake"),
    *("Jester", "Canal", "Scenery", "Work", "Park", "Prestige", "Grove", "Landscape", "Satire", "Variety"),
)
CARD_TITLES = (
    *(name.capitalize() for name in game.PROFESSION_NAMES),
    *(f"{title} bonus" for title in BONUS_TITLES),
    *(name.replace("-", " ").capitalize() for name in game.PRESTIGE_NAMES),
)


def feature_words(feature: int, plural: bool) -> str:
    name = FEATURE_NAMES[feature]
    return FEATURE_WORDS.get(name, name + "{s}").format(s="s" if plural else "")


def thing_name(thing: int) -> str:
    """As it stands after "the"."""
    if thing >= game.FIRST_FREEDOM:
        return f"freedom of {THING_NAMES[thing]}"
    return f"{THING_NAMES[thing]} card" if thing in (game.PRESTIGE, game.RECRUITING) else THING_NAMES[thing]


def bare_card(name: str, reader: Reader) -> str:
    """A card's name in a list. A player in the browser knows a bonus or a prestige card by its title."""
    card = CARD_NAMES.index(name)
    return f'"{CARD_TITLES[card]}"' if reader.in_browser and card >= game.FIRST_BONUS else name


def card_name(name: str, reader: Reader) -> str:
    """A card's name in a sentence."""
    return f"the {name}" if name in game.PROFESSION_NAMES else bare_card(name, reader)


def card_names(cards: int) -> list[str]:
    return [CARD_NAMES[card] for card in listed(cards)]


def card_text(components: Record, card: int) -> str:
    """What a card does, as it stands after "it"."""
    if card < game.FIRST_BONUS:
        return f"likes {listing(THING_NAMES[thing] for thing in components.needs[card])}"
    if card < game.FIRST_PRESTIGE:
        weights = components.bonus_weights[:, card - game.FIRST_BONUS]
        return f"adds {listing(f'{weights[at]} for each {feature_words(at, False)}' for at in weights.nonzero()[0])}"
    prestige = card - game.FIRST_PRESTIGE
    alone, shared = components.prize[prestige]
    if components.most[prestige] != game.NOTHING:
        return f"pays {alone} PP for the most {feature_words(components.most[prestige], True)}, or {shared} if tied"
    needs = [f"{n} {feature_words(feature, bool(n > 1))}" for feature, n in components.conditions[prestige] if n]
    return f"pays {alone} PP for at least {listing(needs)}"


def card_worth(state: Record, components: Record, seat: int, card: int) -> int:
    """A profession's work value, what a bonus card adds, or what a prestige card pays, to a seat now."""
    if card < game.FIRST_BONUS:
        return work_value(state, seat, card) + (card in listed(state.offer))
    if card < game.FIRST_PRESTIGE:
        return bonus_value(state, components, seat, card - game.FIRST_BONUS)
    prestige = card - game.FIRST_PRESTIGE
    return prestige_pay(state, components, seat, prestige, prestige_margin(state, components, seat, prestige))


def work_terms(state: Record, components: Record, seat: int, card: int) -> list[tuple[int, str]]:
    """The amounts that add up to a profession's `card_worth`, each with its cause. Some may be 0."""
    counts = state.counts[seat]
    terms = [
        (components.work_points[need] if counts[need] else 0, f"the {thing_name(need)}")
        for need in components.needs[card]
    ]
    cards = counts[game.IN_HAND] + counts[game.WORKS] + (card in listed(state.offer))
    terms.append((JESTER_VALUE * counts[game.JESTER], counted(counts[game.JESTER], "jester")))
    return [*terms, (cards, counted(cards, "profession or recruiting card"))]


def work_sum(state: Record, components: Record, seat: int, card: int) -> str:
    """As in `4 for the tower and 2 for 1 jester`."""
    terms = work_terms(state, components, seat, card)
    return listing([f"{amount} for {cause}" for amount, cause in terms if amount] or ["nothing"])


def price_text(state: Record, seat: int, price: int) -> str:
    """What a seat would pay, with the PP that it would have to sell."""
    florins = min(price, state.florins[seat])
    points = (price - florins) // FLORINS_A_POINT
    return " and ".join(f"{amount} {unit}" for amount, unit in ((florins, "florins"), (points, "PP")) if amount)


def card_now(state: Record, components: Record, seat: int, card: int) -> str:
    """What a card does, and what that comes to for a seat now."""
    worth = card_worth(state, components, seat, card)
    if card < game.FIRST_BONUS:
        return f"{card_text(components, card)}; its work would be worth {worth} now"
    return f"{card_text(components, card)}; that would be {worth} now"


def likers(components: Record, thing: int, cards: int = game.PROFESSION_CARDS) -> list[str]:
    """Those of some professions that like a thing."""
    return [CARD_NAMES[card] for card in listed(cards & game.PROFESSION_CARDS) if thing in components.needs[card]]


def repeats(components: Record) -> str:
    kind = "of any type" if components.any_landscape_repeats else "of the same type"
    return f"It earns {REWARD} PP if you already own a landscape {kind}."


def building_prices(components: Record) -> str:
    none, one, two, three = components.building_price
    return f"A building costs {none} florins, or {one} with one builder, {two} with two and {three} with three."


def item_text(components: Record, item: int) -> str:
    """What an item is good for, other than a landscape."""
    return {
        game.JESTER: f"It adds {JESTER_VALUE} to every work of yours.",
        game.BUILDER: f"{building_prices(components)} Two let your buildings touch. The second and the third earn "
        f"{REWARD} PP each, and you cannot have a fourth.",
        game.PRESTIGE: f"You keep one of the top {CARDS_ON_OFFER} prestige cards, which may pay PP at the end.",
        game.RECRUITING: "It adds 1 to your works. At once, or between the actions of any turn of yours, you can swap "
        "it for a rival's face-up profession, and work that one yourself. It then counts as a work of theirs.",
    }[item]


def is_laying(state: Record) -> bool:
    """Return whether the mover is turning or placing a piece."""
    return state.phase in (game.ORIENTING, game.PLACING)


def middle_cell(cells: list[int]) -> int:
    """The square of a piece that is nearest to the others."""
    return min(cells, key=lambda a: sum((a // SIDE - b // SIDE) ** 2 + (a % SIDE - b % SIDE) ** 2 for b in cells))


def squares(cells: int) -> Array:
    """The box round some cells that reach the first row and the first column."""
    grid = np.isin(np.arange(game.CELLS), listed(cells)).reshape(SIDE, SIDE)
    rows, columns = grid.nonzero()
    return grid[: rows.max() + 1, : columns.max() + 1]


def outline(cells: int) -> list[str]:
    return ["".join(row) for row in np.where(squares(cells), "#", ".")]


def estate(marks: Iterable[str]) -> list[str]:
    """An estate with its columns and rows named, from a mark for each cell."""
    rows = np.reshape(list(marks), (SIDE, SIDE))
    return ["  a b c d e f g", *(f"{number} {' '.join(row)}" for number, row in enumerate(rows, 1))]


def side_by_side(blocks: list[list[str]], width: int = 0) -> list[str]:
    """Each block takes `width` columns, or if it needs more, its own and a gap."""
    widths = [max(width, max(map(len, block)) + 2) for block in blocks]
    rows = itertools.zip_longest(*blocks, fillvalue="")
    return [("  " + "".join(map(str.ljust, row, widths))).rstrip() for row in rows]


def outlines(components: Record, pieces: Iterable[int]) -> list[str]:
    return side_by_side([[THING_NAMES[piece], *outline(components.shapes[piece, 0])] for piece in pieces])
