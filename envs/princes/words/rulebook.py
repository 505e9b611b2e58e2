"""The rules and the glossary of The Princes of Florence, with the numbers of the components in use."""

from pathlib import Path

from florentine.envs.engine.jit import Record
from florentine.envs.princes import auction, cards, deal, holdings, scoring, turn
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has
from florentine.envs.princes.state import CARD_NAMES, THING_NAMES
from florentine.envs.princes.words import descriptions
from florentine.envs.princes.words.descriptions import card_text, item_text, likers, repeats
from florentine.envs.words.rulebook import bullets, commas, fill_entries, fill_glossary, fill_rules, markdown_table
from florentine.envs.words.story import listing

FOLDER = Path(__file__).parent
GOAL = (
    "Have the most prestige points (PP) after seven rounds. Most PP come from the works of your profession cards, "
    "which are worth more once you own the building, the landscape and the freedom that each of them likes."
)


def rules_text(components: Record) -> str:
    return fill_rules(FOLDER, numbers(components) | lists(components))


def lists(components: Record) -> dict[str, str]:
    """The lists, tables and drawings that the rules name."""

    def card_list(first: int, stop: int) -> str:
        return bullets({CARD_NAMES[card]: card_text(components, card) for card in range(first, stop)})

    likes = [[CARD_NAMES[card], *(THING_NAMES[thing] for thing in row)] for card, row in enumerate(components.needs)]
    items = {THING_NAMES[item]: _thing(components, item) for item in range(game.JESTER, game.FIRST_FREEDOM)}
    landscapes = (
        f"A landscape, which you place on your estate. {repeats(components)} {_supply(components, game.FOREST)}"
    )
    marks = ["#" if has(components.palazzo, cell) else "." for cell in range(game.CELLS)]
    return {
        "estate": "\n".join(descriptions.estate(marks)),
        "items": bullets({"`, `".join(game.LANDSCAPE_NAMES): landscapes, **items}),
        "professions": markdown_table(["profession", "building", "landscape", "freedom"], likes),
        "outlines": "\n".join(_outlines(components)),
        "bonus_cards": card_list(game.FIRST_BONUS, game.FIRST_PRESTIGE),
        "prestige_cards": card_list(game.FIRST_PRESTIGE, game.CARDS),
    }


def move_forms(components: Record) -> dict[str, str]:
    return fill_entries(FOLDER, "moves", numbers(components))


def glossary(components: Record) -> dict[str, str]:
    return fill_glossary(FOLDER, numbers(components), pieces(components))


def pieces(components: Record) -> dict[str, str]:
    """The glossary's entries for the things and the cards."""
    things = {name: _thing(components, thing) for thing, name in enumerate(THING_NAMES)}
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


def _thing(components: Record, thing: int) -> str:
    if game.JESTER <= thing < game.FIRST_FREEDOM:
        return f"{item_text(components, thing)} {_supply(components, thing)}"
    liked = "No profession likes it."
    if professions := likers(components, thing):
        liked = f"It adds {components.work_points[thing]} to the work of the {listing(professions)}."
    if thing >= game.FIRST_FREEDOM:
        return f"A freedom, which costs an action and {components.freedom_price} florins. {liked}"
    area = f"of {components.grows[thing, game.SQUARES]} squares [shown as {descriptions.MARKS[thing]} on an estate]"
    if thing >= game.BUILDINGS:
        return f"A landscape {area}, won at auction. {liked} {repeats(components)} Its outline is made up [stand-in]."
    size = game.FEATURE_NAMES[components.kind[thing]]
    return (
        f"A {size} building {area}. It earns {holdings.REWARD} PP. {liked} "
        f"{descriptions.building_prices(components)} Its outline is made up [stand-in]."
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


def numbers(components: Record) -> dict[str, object]:
    """The numbers and the phrases that the templates name."""
    freedoms = components.supply[:, game.FIRST_FREEDOM]
    return {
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
