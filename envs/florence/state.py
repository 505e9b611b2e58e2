"""The records that hold a game of Florence and its components."""

import numpy as np

from florentine.envs.engine.jit import record_dtype
from florentine.envs.florence.board import LOCATIONS, STREETS

PLAYER_COUNTS = range(2, 6)
SEATS = 5
ROUNDS = 9
ERAS = 3  # of three rounds each, one for each noble
ROUNDS_SHOWN = 3  # this one and the next two
LONGEST_QUEUE = 6
PLACE_SETS = 2 ** (LONGEST_QUEUE + 1)  # a forecast may add a figure to a full queue

RANK_NAMES = ("debutante", "donna", "maestro")
DEBUTANTE, DONNA, MAESTRO = range(3)
RANKS = 3
FAMILY = (5, 3, 1)  # by rank

NOBLE_NAMES = ("cosimo", "contessina", "giovanni")
COSIMO, CONTESSINA, GIOVANNI = range(3)
NOBLES = 3
OFFERS = 3

MOST_TIME = 12
LOWEST_TOKEN = 2  # the time tokens run from this up, one for each round but the first
MARKERS = 6
GIFTS = (3, 2, 1)  # released at the start of each era
BAND_FLOORS = (0, 7, 13)
BANDS = 3

# Cosimo's shields are the streets, and the other nobles' the locations.
SPIES = STREETS
BOUNCERS = SPIES + LOCATIONS
SHIELDS = BOUNCERS + LOCATIONS
FIRST_SHIELD = (0, SPIES, BOUNCERS, SHIELDS)  # by noble

TILE_NAMES = ("gifts", "brags", "seniors", "scandals", "primes", "spread", "pairs", "column", "row")
TILES = 9
FEATURE_NAMES = (*TILE_NAMES[:-2], "controlled", "column", "row")  # what a tile or a scandal can count
FEATURES = 10
MOST_SCHEMES = 20

SCANDAL_NAMES = (
    *("shortcut", "procession", "summons", "eviction"),
    *("favour", "rumour", "boast", "whisper"),
    *("invitation", "loan", "banquet", "delay"),
)
SHORTCUT, PROCESSION, SUMMONS, EVICTION = range(4)
FAVOUR, RUMOUR, BOAST, WHISPER = range(4, 8)
INVITATION, LOAN, BANQUET, DELAY = range(8, 12)
SCANDALS = 12
SCANDALS_A_NOBLE = 4
NO_SCANDAL = -1
HAND_LIMIT = 5
LARGEST_PILE = 30

PHASE_NAMES = ("opening", "turn", "rush", "target", "band", "full hand", "offer")
OPENING, TURN, RUSH, TARGET, CHOOSING_BAND, FULL_HAND, OFFER = range(7)

# Fields that are passed from rule to rule are 64-bit, so that each rule compiles only once.
LONG = (np.int64, ())

STATE = record_dtype(
    players=LONG,
    player=LONG,
    scores=SEATS,
    # The deal.
    tiles=LOCATIONS,
    homes=NOBLES,  # where the carriages started
    destinations=(np.int64, ROUNDS),
    tokens=ROUNDS,  # the time that each round gives
    schemes=SEATS,
    piles=(NOBLES, LARGEST_PILE),  # top first, and 0 past the end
    pile_sizes=NOBLES,
    # The decision in hand.
    round_index=LONG,  # from 0
    phase=LONG,
    starter=LONG,
    passed=LONG,  # how many have passed this round
    scandal=LONG,  # the one whose target is being chosen
    steps_taken=LONG,  # with that scandal
    brag_location=LONG,  # while its band is being chosen
    asked=LONG,  # players dealt with so far, at the location entered or in Giovanni's control order
    offers_taken=LONG,
    # The board. Only queues.py changes the five fields of the queues.
    places=(LOCATIONS, SEATS),  # the set of places that a seat holds in a queue; 0 is the prime place
    rank_ends=(np.int64, (LOCATIONS, RANKS + 1)),  # how many figures in a queue have this rank or a higher one
    controllers=LOCATIONS,
    present=(np.int64, (SEATS, RANKS)),  # the set of locations where a seat has a figure of a rank
    with_room=LONG,  # the set of locations whose queues are not full
    carriages=(np.int64, NOBLES),
    markers=(LOCATIONS, BANDS),  # the owner in each band, lowest band first
    guards=SHIELDS,  # the owner on each shield
    rings=(np.int64, SEATS),  # where each seat has passed
    # The players.
    time=SEATS,
    supply=(SEATS, RANKS),
    hands=(SEATS, SCANDALS),  # copies held
    held=(SEATS, NOBLES),  # scandals held, as rivals see them
    gifts=SEATS,  # still to give
    given=(SEATS, NOBLES),
    brags=SEATS,
    discounts=SEATS,  # steps that own guards have made cheaper this round
)

COUNTING_CARDS = TILES + SCANDALS  # the tiles, then the scandals

COMPONENTS = record_dtype(
    spy_needs_family=(),
    queue_size=SEATS + 1,  # by the number of players
    route_next=LOCATIONS,
    entered=(LOCATIONS, LOCATIONS),  # the set of locations that a noble enters between two
    prime_pay=ERAS,
    queue_pay=(ERAS, 2, PLACE_SETS),  # what Cosimo and Contessina pay for a set of places
    offer_points=(ERAS, SEATS),  # best first, and 0 past the last offer
    offer_time=SEATS,
    weights=(COUNTING_CARDS, FEATURES),
    scheme_count=(),
    scheme_locations=MOST_SCHEMES,  # a set for each
    scheme_pay=sum(FAMILY) + 2,  # by figures there; a forecast may add one
    scandal_copies=SCANDALS,
    scandal_time=SCANDALS,
    scandal_amount=SCANDALS,  # the steps, or the time gained or lost
)
