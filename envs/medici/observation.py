"""What a player of Medici knows, as numbers."""

from florentine.envs.core.jit import NOBODY, Array, Record, jit
from florentine.envs.core.layout import Column, Field, Layout, column_starts, table
from florentine.envs.medici.rules import left_of, pile_size, room
from florentine.envs.medici.scoring import cargo_pay, track_pay
from florentine.envs.medici.state import AUCTION, CARDS, COMMODITIES, DAYS, SEATS, TOP_LEVEL

PLAYERS = table(
    "players",
    SEATS,
    "one row a seat, clockwise from the observer's; all 0 past the last player",
    Column("present", "1 if the seat is in the game"),
    Column("florins", "florins / 50", high=20),
    Column("lead", "(florins + what the day would pay now, less the observer's) / 25", low=-80, high=80),
    Column("room", "free holds / 3", high=3),
    Column("cargo", "value on the ship / 10", high=14),
    Column("tracks", "level of each commodity, today's cargo included / 3", COMMODITIES, high=3),
    Column("to move", "1 for the player to move"),
    Column("selector", "1 for the selector"),
    Column("still to bid", "1 if yet to decide on this lot, with the room and florins to bid"),
    Column("high bidder", "1 for the highest bidder"),
)
PRESENT, FLORINS, LEAD, ROOM, CARGO, TRACKS, TO_MOVE, SELECTOR, STILL_TO_BID, HIGH_BIDDER = column_starts(PLAYERS)

OBSERVATION = Layout(
    Field("day", (DAYS,), "the day, one-hot"),
    Field("auction", (), "1 during an auction, 0 while the lot is chosen"),
    Field("pile", (), "cards left in the pile / 10", high=4),
    Field("spare_cards", (), "(cards in the pile and lot, less all free holds) / 5", low=-9, high=8),
    Field("lot_size", (3,), "cards in the lot, one-hot from 1 to 3"),
    Field("lot_value", (), "the lot's value / 5", high=12),
    Field("lot_goods", (COMMODITIES + 1,), "the lot's cards of each commodity, then gold", high=3),
    Field("lot_levels", (TOP_LEVEL + 1,), "the lot's cards, by the observer's level in their commodity", high=3),
    Field(
        "lot_gain",
        (2,),
        "what the lot would add to the observer's pay if the day ended now, for cargo and for tracks / 10",
        low=-30,
        high=30,
    ),
    Field("high_bid", (), "the highest bid / 10", high=24),
    Field("bidders_left", (), "rivals who are still to bid / 2", high=3),
    PLAYERS,
    Field("unseen", (CARDS,), "1 for each card not turned up today: by commodity and value, then gold"),
)


@jit
def observe_lot(state: Record, components: Record, seat: int, out: Record) -> None:
    out.lot_size[state.lot_size - 1] = 1
    out.lot_value = state.lot_value * 0.2
    for kind in range(COMMODITIES + 1):
        out.lot_goods[kind] = state.lot_goods[kind]
    cargo, gain = state.cargo[seat], 0
    for commodity in range(COMMODITIES):
        if state.lot_goods[commodity]:
            level = state.levels[commodity, seat]
            raised = min(level + state.lot_goods[commodity], TOP_LEVEL)
            out.lot_levels[level] += state.lot_goods[commodity]
            gain += track_pay(state, components, seat, commodity, raised)
            gain -= track_pay(state, components, seat, commodity, level)
    with_lot = cargo_pay(state, components, seat, cargo + state.lot_value)
    out.lot_gain[0] = (with_lot - cargo_pay(state, components, seat, cargo)) * 0.1
    out.lot_gain[1] = gain * 0.1


@jit
def observe_player(state: Record, components: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    row[FLORINS] = state.scores[seat] * 0.02
    row[ROOM] = room(state, components, seat) * (1 / 3)
    row[CARGO] = state.cargo[seat] * 0.1
    for commodity in range(COMMODITIES):
        row[TRACKS + commodity] = state.levels[commodity, seat] * (1 / 3)
    row[TO_MOVE] = seat == state.player
    row[SELECTOR] = seat == state.selector
    row[HIGH_BIDDER] = seat == state.high_bidder


@jit
def wealth(state: Record, seat: int) -> int:
    return state.scores[seat] + (0 if state.player == NOBODY else state.outlook[seat])


@jit
def observe_bidders(state: Record, components: Record, seat: int, out: Record) -> None:
    bidder = state.player if state.phase == AUCTION else left_of(state, state.selector)
    while True:
        if room(state, components, bidder) >= state.lot_size and state.scores[bidder] > state.high_bid:
            out.players[bidder - seat if bidder >= seat else bidder - seat + state.players, STILL_TO_BID] = 1
            out.bidders_left += 0.5 * (bidder != seat)
        if bidder == state.selector:
            return
        bidder = left_of(state, bidder)


@jit
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    out.day[state.day] = 1
    out.auction = state.phase == AUCTION
    out.pile = pile_size(state, components) * 0.1
    out.high_bid = state.high_bid * 0.1
    for card in range(CARDS):
        out.unseen[card] = state.unseen[card]
    spare, other = pile_size(state, components) + state.lot_size, seat
    for row in range(state.players):
        observe_player(state, components, other, out.players[row])
        out.players[row, LEAD] = (wealth(state, other) - wealth(state, seat)) * 0.04
        spare -= room(state, components, other)
        other = left_of(state, other)
    out.spare_cards = spare * 0.2
    if state.player != NOBODY:
        observe_lot(state, components, seat, out)
        observe_bidders(state, components, seat, out)
