"""Checking Florence's components file into its record."""

from collections.abc import Iterable, Sequence

from florentine.envs.engine.jit import Record
from florentine.envs.florence.board import LOCATIONS, has
from florentine.envs.florence.state import (
    CONTESSINA,
    COSIMO,
    ERAS,
    FAMILY,
    FEATURE_NAMES,
    LARGEST_PILE,
    LONGEST_QUEUE,
    MOST_SCHEMES,
    MOST_TIME,
    NOBLE_NAMES,
    OFFERS,
    PLACE_SETS,
    PLAYER_COUNTS,
    SCANDAL_NAMES,
    SCANDALS_A_NOBLE,
    SEATS,
    TILE_NAMES,
    TILES,
)
from florentine.envs.util.parsed import Parsed

MOST_PAY = 50
MOST_WEIGHT = 20
MOST_AMOUNT = 12
SCHEME_SIZE = 3
AMOUNTS = {"shortcut": "steps", "procession": "steps", "loan": "gain", "delay": "loss"}
SCORING_SCANDALS = ("boast", "banquet")
EFFECT_KEYS = AMOUNTS | dict.fromkeys(SCORING_SCANDALS, "points")  # in a scandal's entry, beside its copies and time
# A scandal lies at no location, and has left the hand when it counts.
SCANDAL_FEATURES = tuple(name for name in FEATURE_NAMES if name not in ("column", "row", "scandals"))


def read_components(file: Parsed, components: Record) -> None:
    tables = file.mapping(["board", "pay", "tiles", "schemes", "scandals"])
    _read_board(tables["board"], components)
    _read_pay(tables["pay"], components)
    for tile, entry in enumerate(tables["tiles"].mapping(TILE_NAMES).values()):
        _read_weights(entry, components, tile, FEATURE_NAMES)
    _read_schemes(tables["schemes"], components)
    for noble, pile in enumerate(tables["scandals"].mapping(NOBLE_NAMES).values()):
        _read_pile(pile, components, noble)


def _as_set(locations: Iterable[int]) -> int:
    return sum(1 << location for location in locations)


def _read_board(entry: Parsed, components: Record) -> None:
    board = entry.mapping(["route", "queue_size"])
    route = [location - 1 for location in board["route"].different_integers(1, LOCATIONS, LOCATIONS)]
    for index, start in enumerate(route):
        onward = route[index + 1 :] + route[:index]
        components.route_next[start] = onward[0]
        for last, stop in enumerate(onward):
            components.entered[start, stop] = _as_set(onward[: last + 1])
    for players, size in board["queue_size"].mapping(map(str, PLAYER_COUNTS)).items():
        components.queue_size[int(players)] = size.integer(1, LONGEST_QUEUE)


def _read_pay(entry: Parsed, components: Record) -> None:
    pay = entry.mapping(["prime", *NOBLE_NAMES, "offer_time"])
    components.prime_pay = pay["prime"].integers(0, MOST_PAY, ERAS)
    for noble in (COSIMO, CONTESSINA):
        for era, row in enumerate(pay[NOBLE_NAMES[noble]].items(ERAS)):
            by_place = row.integers(0, MOST_PAY, 1, LONGEST_QUEUE)
            components.queue_pay[era, noble] = [
                sum(points for place, points in enumerate(by_place) if has(places, place))
                for places in range(PLACE_SETS)
            ]
    components.offer_time[:OFFERS] = pay["offer_time"].integers(0, MOST_TIME, OFFERS)
    for era, row in enumerate(pay["giovanni"].items(ERAS)):
        offers = row.integers(0, MOST_PAY, OFFERS)
        if offers != sorted(offers, reverse=True):
            row.fail(f"must list the best offer first, not {offers}")
        components.offer_points[era, :OFFERS] = offers


def _read_weights(entry: Parsed, components: Record, card: int, features: Sequence[str]) -> None:
    for feature, weight in entry.mapping([], optional=features).items():
        components.weights[card, FEATURE_NAMES.index(feature)] = weight.integer(0, MOST_WEIGHT)


def _read_schemes(entry: Parsed, components: Record) -> None:
    schemes = entry.mapping(["locations", "pay"])
    cards: list[int] = []
    for card in schemes["locations"].items(SEATS, MOST_SCHEMES):
        locations = _as_set(location - 1 for location in card.different_integers(1, LOCATIONS, SCHEME_SIZE))
        if locations in cards:
            card.fail("repeats an earlier scheme")
        cards.append(locations)
    components.scheme_count, components.scheme_locations[: len(cards)] = len(cards), cards
    pay = schemes["pay"].integers(0, MOST_PAY, 1, sum(FAMILY) + 1)
    components.scheme_pay[:] = pay[-1]
    components.scheme_pay[: len(pay)] = pay


def _read_pile(entry: Parsed, components: Record, noble: int) -> None:
    scandals = slice(noble * SCANDALS_A_NOBLE, (noble + 1) * SCANDALS_A_NOBLE)
    for name, card in entry.mapping(SCANDAL_NAMES[scandals]).items():
        scandal = SCANDAL_NAMES.index(name)
        effect = [EFFECT_KEYS[name]] if name in EFFECT_KEYS else []
        row = card.mapping(["copies", "time", *effect])
        components.scandal_copies[scandal] = row["copies"].integer(0, LARGEST_PILE)
        components.scandal_time[scandal] = row["time"].integer(0, MOST_TIME)
        if name in AMOUNTS:
            components.scandal_amount[scandal] = row[AMOUNTS[name]].integer(1, MOST_AMOUNT)
        elif name in SCORING_SCANDALS:
            _read_weights(row["points"], components, TILES + scandal, SCANDAL_FEATURES)
    if (size := components.scandal_copies[scandals].sum()) > LARGEST_PILE:
        entry.fail(f"has {size} cards, but a pile holds at most {LARGEST_PILE}")


def scheme_names(components: Record) -> list[str]:
    return [
        "".join(str(location + 1) for location in range(LOCATIONS) if has(scheme, location))
        for scheme in components.scheme_locations[: components.scheme_count]
    ]
