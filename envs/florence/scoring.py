"""What the cards count, and what the nobles and the end of the game pay."""

from florentine.envs.engine.jit import Record, inlined, jit, record_dtype
from florentine.envs.florence.board import COLUMN_OF, LOCATIONS, ROW_OF, SIDE, has
from florentine.envs.florence.queues import FIGURES
from florentine.envs.florence.state import (
    CONTESSINA,
    COSIMO,
    DEBUTANTE,
    DONNA,
    FAMILY,
    FEATURES,
    GIOVANNI,
    MAESTRO,
    NOBLES,
    TILES,
)

GIFTS_GIVEN, BRAGS, SENIORS, SCANDALS_HELD, PRIMES, SPREAD, PAIRS, CONTROLLED, COLUMN, ROW = range(FEATURES)
COUNTS = record_dtype(features=COLUMN, columns=SIDE, rows=SIDE)
TIME_A_POINT = 2


@jit
def era_of(round_: int) -> int:
    return round_ // NOBLES


@jit
def noble_of(round_: int) -> int:
    return round_ % NOBLES


@jit
def hand_size(state: Record, seat: int) -> int:
    return state.held[seat, COSIMO] + state.held[seat, CONTESSINA] + state.held[seat, GIOVANNI]


@jit
def gifts_given(state: Record, seat: int) -> int:
    return state.given[seat, COSIMO] + state.given[seat, CONTESSINA] + state.given[seat, GIOVANNI]


@jit
def seniors_on_board(state: Record, seat: int) -> int:
    return FAMILY[DONNA] + FAMILY[MAESTRO] - state.supply[seat, DONNA] - state.supply[seat, MAESTRO]


@jit
def figures_on_board(state: Record, seat: int) -> int:
    return FAMILY[DEBUTANTE] - state.supply[seat, DEBUTANTE] + seniors_on_board(state, seat)


@inlined
def count_features(state: Record, seat: int, counts: Record) -> None:
    """Count all that a card can ask about into a zeroed `COUNTS`."""
    primes = spread = pairs = controlled = 0
    for location in range(LOCATIONS):
        places = state.places[location, seat]
        figures = FIGURES[places]
        primes += places & 1
        spread += figures >= 1
        pairs += figures >= 2
        controlled += state.controllers[location] == seat
        counts.columns[COLUMN_OF[location]] += figures
        counts.rows[ROW_OF[location]] += figures
    features = counts.features
    features[GIFTS_GIVEN] = gifts_given(state, seat)
    features[BRAGS] = state.brags[seat]
    features[SENIORS] = seniors_on_board(state, seat)
    features[SCANDALS_HELD] = hand_size(state, seat)
    features[PRIMES] = primes
    features[SPREAD] = spread
    features[PAIRS] = pairs
    features[CONTROLLED] = controlled


@inlined
def card_points(components: Record, counts: Record, card: int) -> int:
    """What a card scores for the features that do not depend on where it lies."""
    points = 0
    for feature in range(COLUMN):
        points += components.weights[card, feature] * counts.features[feature]
    return points


@inlined
def brag_points(state: Record, components: Record, counts: Record, location: int) -> int:
    """What the tile at a location scores. The brag itself counts as one."""
    tile = state.tiles[location]
    points = card_points(components, counts, tile) + components.weights[tile, BRAGS]
    points += components.weights[tile, COLUMN] * counts.columns[COLUMN_OF[location]]
    return points + components.weights[tile, ROW] * counts.rows[ROW_OF[location]]


@jit
def scandal_points(components: Record, counts: Record, scandal: int) -> int:
    return card_points(components, counts, TILES + scandal)


@jit
def queue_pay(components: Record, era: int, noble: int, places: int, seniors: int) -> int:
    """What Cosimo or Contessina pays for a set of places, in a queue with that many donnas and maestros."""
    return components.queue_pay[era, noble, places if noble == COSIMO else places & ((1 << seniors) - 1)]


@inlined
def scheme_figures(state: Record, components: Record, seat: int) -> int:
    scheme, figures = components.scheme_locations[state.schemes[seat]], 0
    for location in range(LOCATIONS):
        figures += has(scheme, location) * FIGURES[state.places[location, seat]]
    return figures


@jit
def final_pay(state: Record, components: Record, seat: int) -> int:
    leftovers = (state.time[seat] + hand_size(state, seat)) // TIME_A_POINT
    return leftovers + components.scheme_pay[scheme_figures(state, components, seat)]


@jit
def standing(state: Record, components: Record, seat: int) -> int:
    """Most points, then most figures on the board, then most gifts given."""
    return (state.scores[seat] * 10 + figures_on_board(state, seat)) * 10 + gifts_given(state, seat)
