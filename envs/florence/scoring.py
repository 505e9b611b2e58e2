"""What the cards count, and what the nobles and the end of the game pay."""

from florentine.envs.core.jit import Record, jit, record_dtype
from florentine.envs.florence.board import LOCATIONS, SIDE, has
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

GIFTS_GIVEN, BRAGS, SENIORS, SCANDALS_HELD, PRIMES, SPREAD, PAIRS, COLUMN, ROW, CONTROLLED = range(FEATURES)
COUNTS = record_dtype(features=FEATURES, columns=SIDE, rows=SIDE)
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


@jit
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
        counts.columns[location % SIDE] += figures
        counts.rows[location // SIDE] += figures
    features = counts.features
    features[GIFTS_GIVEN] = gifts_given(state, seat)
    features[BRAGS] = state.brags[seat]
    features[SENIORS] = seniors_on_board(state, seat)
    features[SCANDALS_HELD] = hand_size(state, seat)
    features[PRIMES] = primes
    features[SPREAD] = spread
    features[PAIRS] = pairs
    features[CONTROLLED] = controlled


@jit
def brag_points(state: Record, components: Record, counts: Record, location: int) -> int:
    """What the tile at a location scores. The brag itself counts as one."""
    counts.features[COLUMN] = counts.columns[location % SIDE]
    counts.features[ROW] = counts.rows[location // SIDE]
    tile, points = state.tiles[location], 0
    for term in range(components.terms[tile]):
        feature = components.term_feature[tile, term]
        points += components.term_weight[tile, term] * (counts.features[feature] + (feature == BRAGS))
    return points


@jit
def scandal_points(components: Record, counts: Record, scandal: int) -> int:
    """What playing a scandal from the hand scores."""
    card, points = TILES + scandal, 0
    for term in range(components.terms[card]):
        points += components.term_weight[card, term] * counts.features[components.term_feature[card, term]]
    return points


@jit
def queue_pay(components: Record, round_: int, places: int, seniors: int) -> int:
    """What Cosimo or Contessina pays for a set of places, in a queue with that many donnas and maestros."""
    noble = noble_of(round_)
    paid = places if noble == COSIMO else places & ((1 << seniors) - 1)
    return components.queue_pay[era_of(round_), noble, paid]


@jit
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
