"""The records that hold a game of The Princes of Florence and its components."""

import numpy as np

from florentine.envs.engine.jit import record_dtype

PLAYER_COUNTS = range(3, 6)
SEATS = 5
ROUNDS = 7
SIDE = 7
CELLS = SIDE * SIDE
CELL_NAMES = tuple(f"{column}{row + 1}" for row in range(SIDE) for column in "abcdefg")
ORIENTATIONS = 8
LARGEST_PIECE = 12  # squares
MOST_BUILDERS = 3
MOST_NEEDS = 4  # of a prestige card

# "Things" are all that a player can buy or win, but for profession and bonus cards. They are numbered
# so that the pieces (buildings and landscapes) and the auction's items are each one range.
BUILDING_NAMES = (
    *("university", "laboratory", "workshop", "library", "opera"),
    *("studio", "hospital", "theater", "tower", "chapel"),
)
LANDSCAPE_NAMES = ("forest", "lake", "park")
ITEM_NAMES = (*LANDSCAPE_NAMES, "jester", "builder", "prestige", "recruiting")
FREEDOM_NAMES = ("travel", "religion", "opinion")
THING_NAMES = (*BUILDING_NAMES, *ITEM_NAMES, *FREEDOM_NAMES)
THINGS = len(THING_NAMES)
FOREST, LAKE, PARK, JESTER, BUILDER, PRESTIGE, RECRUITING, FIRST_FREEDOM = range(10, 18)
BUILDINGS = FIRST_ITEM = FOREST
PIECES = JESTER
NOTHING = -1

# What cards can count: each thing (of recruiting cards, those in hand), and then these totals.
SIZE_NAMES = ("small", "medium", "large")
FEATURE_NAMES = (
    *THING_NAMES,
    *SIZE_NAMES,
    *("buildings", "landscapes", "freedoms", "squares", "cards_in_hand", "works"),
    *("sizes", "landscape_types", "categories"),
)
FEATURES = len(FEATURE_NAMES)
SMALL, MEDIUM, LARGE, ALL_BUILDINGS, LANDSCAPES, FREEDOMS, SQUARES, IN_HAND, WORKS = range(THINGS, THINGS + 9)
SIZES, LANDSCAPE_TYPES, CATEGORIES = range(THINGS + 9, FEATURES)

# The cards of the three decks share one numbering, and a set of cards is a bit for each.
PROFESSION_NAMES = (
    *("mathematician", "theologian", "philosopher", "botanist", "alchemist", "physicist", "watchmaker"),
    *("goldsmith", "bellmaker", "cartographer", "jurist", "choreographer", "composer", "sculptor"),
    *("painter", "pharmacist", "physician", "dramatist", "poet", "astronomer", "organmaker"),
)
BONUS_NAMES = (
    *("per-building", "per-small-or-landscape", "per-forest", "per-freedom", "per-builder"),
    *("per-prestige-or-freedom", "per-card-in-hand", "per-large", "per-size", "per-lake", "per-jester"),
    *("per-builder-or-lake", "per-landscape-type", "per-work", "per-park", "per-prestige"),
    *("per-medium-or-forest", "per-landscape", "per-jester-or-freedom", "per-category"),
)
PRESTIGE_NAMES = (
    *("most-buildings", "most-works", "most-jesters", "most-builders", "most-landscapes"),
    *("most-forests", "most-lakes", "most-parks", "most-squares"),
    *("all-landscapes", "all-freedoms", "two-large", "household", "patron"),
)
CARD_NAMES = (*PROFESSION_NAMES, *BONUS_NAMES, *PRESTIGE_NAMES)
CARDS = len(CARD_NAMES)
PROFESSIONS, BONUSES, PRESTIGES = len(PROFESSION_NAMES), len(BONUS_NAMES), len(PRESTIGE_NAMES)
FIRST_BONUS, FIRST_PRESTIGE = PROFESSIONS, PROFESSIONS + BONUSES
DECK_NAMES = ("profession", "bonus", "prestige")
DECKS = 3
PROFESSION_DECK, BONUS_DECK, PRESTIGE_DECK = range(DECKS)
PROFESSION_CARDS = (1 << FIRST_BONUS) - 1
BONUS_CARDS = (1 << FIRST_PRESTIGE) - (1 << FIRST_BONUS)
PRESTIGE_CARDS = (1 << CARDS) - (1 << FIRST_PRESTIGE)
DECK_CARDS = (PROFESSION_CARDS, BONUS_CARDS, PRESTIGE_CARDS)

PHASE_NAMES = (
    *("discard", "open", "bid", "orient", "place", "keep"),
    *("return", "hold or recruit", "act", "add bonus cards", "take points"),
)
PHASES = len(PHASE_NAMES)
DISCARDING, OPENING, BIDDING, ORIENTING, PLACING, KEEPING = range(6)
RETURNING, HOLDING, ACTING, ADDING, SPLITTING = range(6, PHASES)
STEP_DONE = PHASES  # only while a move is applied: the auctions or the turn go on

PALAZZO, EMPTY = -1, PIECES  # on an estate's grid; the palazzo is below BUILDINGS, as it keeps them away too

LONG = (np.int64, ())
LONG_A_SEAT = (np.int64, SEATS)

# Sets of seats, things, cards and cells have a bit for each member.
STATE = record_dtype(
    players=LONG,
    player=LONG,
    round_index=LONG,  # from 0
    start_player=LONG,
    phase=LONG,
    action_phase=LONG,  # 0 during the round's auctions
    thing=LONG,  # the item up for auction or the piece to place, or NOTHING
    orientation=LONG,
    still_in=LONG,  # set of seats that have neither won an item nor withdrawn
    bidders=LONG,  # set of those that have not passed in this auction
    high_bidder=LONG,
    price=LONG,
    sold=LONG,  # set of items won this round
    actions_left=LONG,
    took_freedom=LONG,  # this turn
    bought_profession=LONG,  # this turn
    work=LONG,  # the value so far of the work in hand
    deck=LONG,  # that the offer is from
    offer=LONG,  # set of cards that the player is choosing from
    recruited=LONG,  # set of professions that everyone has seen go into the hands that hold them
    played=LONG,  # set of bonus cards that have left the game
    hands=LONG_A_SEAT,  # sets of cards of all three decks
    face_up=LONG_A_SEAT,  # sets of professions
    free=LONG_A_SEAT,  # sets of empty cells
    plots=LONG_A_SEAT,  # sets of empty cells that a building may cover
    fitting=LONG_A_SEAT,  # sets of pieces that fit
    scores=SEATS,  # PP
    florins=SEATS,
    best_work=SEATS,  # this round
    supply=THINGS,
    counts=(SEATS, FEATURES),
    matched=(SEATS, PROFESSIONS),  # what a seat's building, landscape and freedom add to each profession
    bonus_values=(SEATS, BONUSES),  # what each bonus card counts for a seat
    pile_sizes=DECKS,
    piles=(np.int8, (DECKS, PROFESSIONS)),  # top first
    put_by=(np.int8, (DECKS, PROFESSIONS)),  # the seat that remembers each card of a pile, or NOBODY
    first_deal=(np.int8, PROFESSIONS),  # the deal's two orders of professions, wiped once used
    reshuffle=(np.int8, PROFESSIONS),
    grids=(np.int8, (SEATS, CELLS)),  # the piece on each cell
)

COMPONENTS = record_dtype(
    open_money=LONG,
    any_landscape_repeats=LONG,
    palazzo=LONG,  # set of cells
    shapes=(np.int64, (PIECES, ORIENTATIONS)),  # the cells covered from a1; none if a lower K has the shape
    inside=(np.int64, (PIECES, ORIENTATIONS)),  # the cells from which the shape stays inside the estate
    needs=(np.int64, (PROFESSIONS, 3)),  # each profession's building, landscape and freedom
    most=(np.int64, PRESTIGES),  # the feature to lead in, or NOTHING if the card has conditions
    conditions=(np.int64, (PRESTIGES, MOST_NEEDS, 2)),  # a feature and its least count
    prize=(PRESTIGES, 2),  # alone, and shared
    florins=(),
    least_work=ROUNDS,
    building_price=MOST_BUILDERS + 1,  # by builders
    freedom_price=(),
    card_price=(),
    supply=(SEATS + 1, THINGS),  # by the number of players
    grows=(THINGS, FEATURES),  # what each copy of a thing adds to the counts
    kind=(np.int64, THINGS),  # the feature that counts its like: its size, freedoms, or else the thing itself
    work_points=THINGS,  # what a thing adds to a work that needs it
    bonus_weights=(FEATURES, BONUSES),
    bonus_shift=BONUSES,  # how a card's value changes as a profession is laid face up
    bonus_gain=(BONUSES, THINGS),  # what each copy of a thing adds to a card
    prestige_wants=(np.int64, PRESTIGES),  # sets of things that count towards each card
)
