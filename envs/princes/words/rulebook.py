"""The rules and the glossary of The Princes of Florence, with the numbers of the components in use."""

import tomllib
from pathlib import Path

from florentine.envs.engine.jit import Record
from florentine.envs.princes import auction, cards, deal, holdings, scoring, turn
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has
from florentine.envs.princes.state import CARD_NAMES, THING_NAMES
from florentine.envs.princes.words import descriptions
from florentine.envs.princes.words.descriptions import card_text, item_text, likers, repeats
from florentine.envs.words.reader import Reader, listing
from florentine.envs.words.rulebook import bullets, commas, markdown_table

FOLDER = Path(__file__).parent
RULES = (FOLDER / "rules.md").read_text("utf-8")
TERMS = tomllib.loads((FOLDER / "glossary.toml").read_text("utf-8"))
GOAL = (
    "Have the most prestige points (PP) after seven rounds. Most PP come from the works of your profession cards, "
    "which are worth more once you own the building, the landscape and the freedom that each of them likes."
)
HOW_TO = """\
- A round starts with auctions. Pick an item to bid for it, and then choose **Raise** or **Pass**. You can win one.
- Then you have two actions. Pick a building, a freedom or a pile to buy from it, or a profession in your hand to have
  it make a work. Works are your only income.
- To lay a piece, pick a way to turn it, and then a place on your estate.
- Point at anything on the board, or tap it, to have it explained."""


def _lists(components: Record, reader: Reader) -> dict[str, str]:
    """The lists, tables and drawings that the rules name."""

    def card_list(first: int, stop: int) -> str:
        names = descriptions.CARD_TITLES if reader.in_browser else CARD_NAMES
        return bullets({names[card]: card_text(components, card) for card in range(first, stop)}, reader)

    likes = [[CARD_NAMES[card], *(THING_NAMES[thing] for thing in row)] for card, row in enumerate(components.needs)]
    items = {THING_NAMES[item]: _thing(components, item, reader) for item in range(game.JESTER, game.FIRST_FREEDOM)}
    landscapes = (
        f"A landscape, which you place on your estate. {repeats(components)} {_supply(components, game.FOREST)}"
    )
    marks = ["#" if has(components.palazzo, cell) else "." for cell in range(game.CELLS)]
    return {
        "estate": "\n".join(descriptions.estate(marks)),
        "items": bullets({commas(game.LANDSCAPE_NAMES): landscapes, **items}, reader),
        "professions": markdown_table(["profession", "building", "landscape", "freedom"], likes),
        "outlines": "\n".join(_outlines(components)),
        "bonus_cards": card_list(game.FIRST_BONUS, game.FIRST_PRESTIGE),
        "prestige_cards": card_list(game.FIRST_PRESTIGE, game.CARDS),
    }


def pieces(components: Record, reader: Reader) -> dict[str, str]:
    """The glossary's entries for the things and the cards."""
    things = {name: _thing(components, thing, reader) for thing, name in enumerate(THING_NAMES)}
    return things | {name: _card(components, card) for card, name in enumerate(CARD_NAMES)}


def _card(components: Record, card: int) -> str:
    if card < game.FIRST_BONUS:
        gains = [
            f"{components.work_points[need]} for the {descriptions.thing_name(need)}" for need in components.needs[card]
        ]
        return f"A profession. Its work gains {listing(gains)}, if you own them."
    if card < game.FIRST_PRESTIGE:
        return f"A bonus card. Spent on a work, it {card_text(components, card)}."
    return f"A prestige card. At the end of the game it {card_text(components, card)}."


def _supply(components: Record, thing: int) -> str:
    each = " of each" if thing < game.PIECES else ""
    return f"There are {components.supply[game.SEATS, thing]}{each}."


def _thing(components: Record, thing: int, reader: Reader) -> str:
    if game.JESTER <= thing < game.FIRST_FREEDOM:
        return f"{item_text(components, thing)} {_supply(components, thing)}"
    liked = "No profession likes it."
    if professions := likers(components, thing):
        liked = f"It adds {components.work_points[thing]} to the work of the {listing(professions)}."
    if thing >= game.FIRST_FREEDOM:
        return f"A freedom, which costs an action and {components.freedom_price} florins. {liked}"
    mark = reader.note(f"shown as {descriptions.MARKS[thing]} on an estate")
    area = f"of {components.grows[thing, game.SQUARES]} squares{mark}"
    made_up = f"Its outline is made up{reader.note('stand-in')}."
    if thing >= game.BUILDINGS:
        return f"A landscape {area}, won at auction. {liked} {repeats(components)} {made_up}"
    size = game.FEATURE_NAMES[components.kind[thing]]
    return (
        f"A {size} building {area}. It earns {holdings.REWARD} PP. {liked} "
        f"{descriptions.building_prices(components)} {made_up}"
    )


def _outlines(components: Record) -> list[str]:
    groups = {
        f"{size} buildings": [at for at in range(game.BUILDINGS) if components.kind[at] == game.SMALL + number]
        for number, size in enumerate(game.SIZE_NAMES)
    }
    groups["landscapes"] = list(range(game.BUILDINGS, game.PIECES))
    return [
        line
        for name, pieces in groups.items()
        if pieces
        for line in (f"{name}:", *descriptions.outlines(components, pieces))
    ]


def numbers(components: Record, reader: Reader) -> dict[str, object]:
    """The numbers and the phrases that the templates name."""
    freedoms = components.supply[:, game.FIRST_FREEDOM]
    return {
        **_lists(components, reader),
        "goal": GOAL,
        "florins": components.florins,
        "dealt": deal.CARDS_DEALT,
        "on_offer": cards.CARDS_ON_OFFER,
        "opening_bid": auction.OPENING_BID,
        "raise_by": auction.RAISE_BY,
        "reward": holdings.REWARD,
        "florins_a_point": holdings.FLORINS_A_POINT,
        "florins_a_value": turn.FLORINS_A_VALUE,
        "point_price": turn.FLORINS_A_VALUE * turn.VALUE_A_POINT,
        "building_value": scoring.BUILDING_VALUE,
        "landscape_value": scoring.LANDSCAPE_VALUE,
        "freedom_value": scoring.FREEDOM_VALUE,
        "jester_value": scoring.JESTER_VALUE,
        "least_work": commas(components.least_work),
        "building_prices": descriptions.building_prices(components),
        "freedom_price": components.freedom_price,
        "card_price": components.card_price,
        "building_supply": components.supply[game.SEATS, 0],
        "freedom_supply": listing(f"{freedoms[players]} with {players} players" for players in game.PLAYER_COUNTS),
        "repeats": repeats(components),
        "money": "Everyone's florins are shown." if components.open_money else "Their florins are not shown either.",
    }
