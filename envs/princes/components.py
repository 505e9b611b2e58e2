"""Checking the components file of The Princes of Florence into its record."""

import numpy as np

from florentine.envs.engine.jit import Array, Record
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import size
from florentine.envs.princes.holdings import FLORINS_A_POINT
from florentine.envs.princes.scoring import BUILDING_VALUE, FREEDOM_VALUE, LANDSCAPE_VALUE
from florentine.envs.princes.state import FEATURE_NAMES, SIDE, THING_NAMES
from florentine.envs.util.parsed import Parsed

MOST_FLORINS = 10_000
MOST_PRICE = 2_000
MOST_SUPPLY = 9
MOST_LEAST_WORK = 40
MOST_WEIGHT = 9
MOST_PRIZE = 20


def read_components(file: Parsed, components: Record) -> None:
    readers = {
        "start": _read_start,
        "prices": _read_prices,
        "supply": _read_supply,
        "buildings": _read_buildings,
        "landscapes": _read_landscapes,
        "professions": _read_professions,
        "bonus": _read_bonus_cards,
        "prestige": _read_prestige_cards,
    }
    _describe_things(components)
    for name, entry in file.mapping(readers).items():  # in this order: the cards count what the pieces are
        readers[name](entry, components)


def _describe_things(components: Record) -> None:
    components.kind = range(game.THINGS)
    components.kind[game.FIRST_FREEDOM :] = game.FREEDOMS
    components.grows = np.eye(game.THINGS, game.FEATURES)
    components.grows[game.RECRUITING, game.IN_HAND] = 1
    for things, total, points in (
        (slice(game.BUILDINGS), game.ALL_BUILDINGS, BUILDING_VALUE),
        (slice(game.FOREST, game.PIECES), game.LANDSCAPES, LANDSCAPE_VALUE),
        (slice(game.FIRST_FREEDOM, None), game.FREEDOMS, FREEDOM_VALUE),
    ):
        components.grows[things, total] = 1
        components.work_points[things] = points


def _florins(entry: Parsed, most: int) -> int:
    amount = entry.integer(0, most)
    if amount % FLORINS_A_POINT:
        entry.fail(f"must be a multiple of {FLORINS_A_POINT}, so that PP can pay it, not {amount}")
    return amount


def _outline(entry: Parsed) -> Array:
    rows = entry.text().split("/")
    if not rows[0] or any(len(row) != len(rows[0]) or set(row) - set("#.") for row in rows):
        entry.fail("must be rows of '#' and '.', all of one length, with '/' between them")
    if len(rows) > SIDE or len(rows[0]) > SIDE:
        entry.fail(f"does not fit on an estate of {SIDE} by {SIDE}")
    return np.array([[square == "#" for square in row] for row in rows], bool)


def _cells(outline: Array) -> int:
    return sum(1 << int(row * SIDE + column) for row, column in np.argwhere(outline))


def _read_start(entry: Parsed, components: Record) -> None:
    start = entry.mapping(["florins", "estate", "least_work"])
    components.florins = _florins(start["florins"], MOST_FLORINS)
    components.least_work = start["least_work"].integers(1, MOST_LEAST_WORK, game.ROUNDS)
    estate = _outline(start["estate"])
    if estate.shape != (SIDE, SIDE):
        start["estate"].fail(f"must have {SIDE} rows of {SIDE} squares")
    components.palazzo = _cells(estate)


def _read_prices(entry: Parsed, components: Record) -> None:
    prices = entry.mapping(["building", "freedom", "card"])
    by_builders = prices["building"].items(game.MOST_BUILDERS + 1)
    components.building_price = [_florins(price, MOST_PRICE) for price in by_builders]
    components.freedom_price = _florins(prices["freedom"], MOST_PRICE)
    components.card_price = _florins(prices["card"], MOST_PRICE)


def _read_supply(entry: Parsed, components: Record) -> None:
    things = {
        "building": slice(game.BUILDINGS),
        "landscape": slice(game.FOREST, game.PIECES),
        "jester": game.JESTER,
        "builder": game.BUILDER,
        "recruiting": game.RECRUITING,
    }
    supply = entry.mapping([*things, "freedom"])
    for name, columns in things.items():
        components.supply[:, columns] = supply[name].integer(0, MOST_SUPPLY)
    components.supply[:, game.PRESTIGE] = game.PRESTIGES
    for players, freedoms in supply["freedom"].mapping(map(str, game.PLAYER_COUNTS)).items():
        components.supply[int(players), game.FIRST_FREEDOM :] = freedoms.integer(0, MOST_SUPPLY)


def _read_piece(entry: Parsed, components: Record, piece: int) -> None:
    outline = _outline(entry)
    if not all(edge.any() for edge in (outline[0], outline[-1], outline.T[0], outline.T[-1])):
        entry.fail("must have a '#' in its first and last rows and columns")
    if (squares := size(_cells(outline))) > game.LARGEST_PIECE:
        entry.fail(f"covers {squares} squares, but a piece may cover at most {game.LARGEST_PIECE}")
    components.grows[piece, game.SQUARES] = squares
    for orientation in range(game.ORIENTATIONS):
        turned = np.rot90(outline if orientation < 4 else np.fliplr(outline), -orientation)
        if _cells(turned) not in components.shapes[piece]:
            components.shapes[piece, orientation] = _cells(turned)
            components.inside[piece, orientation] = _cells(np.ones(SIDE + 1 - np.array(turned.shape)))


def _read_buildings(entry: Parsed, components: Record) -> None:
    for building, row in enumerate(entry.mapping(game.BUILDING_NAMES).values()):
        parts = row.mapping(["size", "outline"])
        components.kind[building] = game.SMALL + parts["size"].choice("size", game.SIZE_NAMES)
        components.grows[building, components.kind[building]] = 1
        _read_piece(parts["outline"], components, building)


def _read_landscapes(entry: Parsed, components: Record) -> None:
    for name, outline in entry.mapping(game.LANDSCAPE_NAMES).items():
        _read_piece(outline, components, THING_NAMES.index(name))


def _read_professions(entry: Parsed, components: Record) -> None:
    kinds = {
        "building": game.BUILDING_NAMES,
        "landscape": game.LANDSCAPE_NAMES,
        "freedom": game.FREEDOM_NAMES,
    }
    for profession, row in enumerate(entry.mapping(game.PROFESSION_NAMES).values()):
        components.needs[profession] = [
            THING_NAMES.index(names[need.choice(kind, names)])
            for need, (kind, names) in zip(row.items(len(kinds)), kinds.items(), strict=True)
        ]


def _feature_numbers(entry: Parsed, most: int) -> dict[int, int]:
    """A table from names of features to numbers."""
    named = entry.mapping([], optional=FEATURE_NAMES)
    if not named:
        entry.fail(f"must count at least one of {', '.join(FEATURE_NAMES)}")
    return {FEATURE_NAMES.index(name): number.integer(1, most) for name, number in named.items()}


def _read_bonus_cards(entry: Parsed, components: Record) -> None:
    weights = components.bonus_weights
    for bonus, row in enumerate(entry.mapping(game.BONUS_NAMES).values()):
        for feature, weight in _feature_numbers(row, MOST_WEIGHT).items():
            weights[feature, bonus] = weight
    components.bonus_shift = weights[game.WORKS] - weights[game.IN_HAND]
    components.bonus_gain = (components.grows @ weights).T


def _read_prestige_cards(entry: Parsed, components: Record) -> None:
    for prestige, row in enumerate(entry.mapping(game.PRESTIGE_NAMES).values()):
        if "most" in row.fields():
            parts = row.mapping(["most", "points"])
            components.prize[prestige] = parts["points"].integers(0, MOST_PRIZE, 2)
            components.most[prestige] = parts["most"].choice("feature", FEATURE_NAMES)
            features = [components.most[prestige]]
        else:
            parts = row.mapping(["needs", "points"])
            needs = _feature_numbers(parts["needs"], game.CELLS)
            if len(needs) > game.MOST_NEEDS:
                parts["needs"].fail(f"has {len(needs)} conditions, but a card may have {game.MOST_NEEDS}")
            components.prize[prestige] = parts["points"].integer(0, MOST_PRIZE)
            components.most[prestige] = game.NOTHING
            components.conditions[prestige, : len(needs)] = list(needs.items())
            features = list(needs)
        wanted = components.grows[:, features].any(axis=1).nonzero()[0]
        components.prestige_wants[prestige] = sum(1 << int(thing) for thing in wanted)
