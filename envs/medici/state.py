"""The records that hold a game of Medici and its components."""

from florentine.envs.engine.jit import record_dtype

PLAYER_COUNTS = range(2, 7)
SEATS = 6
DAYS = 3
COMMODITY_NAMES = ("cloth", "fur", "grain", "dye", "spice")
COMMODITIES = 5
GOLD = 5  # the kind of the one card that is no commodity
CARDS_A_COMMODITY = 7
CARDS = 36
TOP_LEVEL = 7
LARGEST_LOT = 3
MOST_HOLDS = 7

CHOOSING_LOT, AUCTION = range(2)

STATE = record_dtype(
    players=(),
    player=(),
    scores=SEATS,  # florins
    decks=(DAYS, CARDS),
    start_order=(DAYS, SEATS),
    day=(),  # from 0
    phase=(),
    turned=(),  # cards turned up today; the lot is the last of them
    unseen=CARDS,  # 1 for each card not turned up today
    selector=(),
    lot_size=(),
    lot_value=(),
    lot_goods=COMMODITIES + 1,  # the lot's cards by kind
    high_bid=(),
    high_bidder=(),
    ships=(SEATS, MOST_HOLDS),
    loaded=SEATS,
    cargo=SEATS,  # the value on each ship
    tracks=(COMMODITIES, SEATS),  # as last scored
    levels=(COMMODITIES, SEATS),  # the tracks with today's cargo added
    # Totals that are kept up to date, since they change far less often than they are observed.
    outlook=SEATS,  # what each would be paid if the day ended now
    track_outlook=SEATS,  # the tracks' part of that
    lot_gain=SEATS,  # what the lot would add to that part
    unseen_value=(),
)

# The tables that depend on the number of players are indexed by it.
COMPONENTS = record_dtype(
    card_kind=CARDS,
    card_value=CARDS,
    first_copy=CARDS,  # like cards share the lowest of their numbers, so that a written deal gives the same state
    bonus=TOP_LEVEL + 1,
    florins=SEATS + 1,
    cards=SEATS + 1,
    holds=SEATS + 1,
    cargo_pay=(SEATS + 1, SEATS, SEATS),  # [players, rivals ahead, rivals tied]
    commodity_pay=(SEATS + 1, SEATS, SEATS),
)
