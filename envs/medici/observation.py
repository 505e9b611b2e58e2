"""What a player of Medici knows, as numbers."""

from florentine.envs.core.layout import Column, Field, Layout, column_starts, table
from florentine.envs.core.seats import row_of
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined
from florentine.envs.medici.rules import left_of, pile_size, room
from florentine.envs.medici.scoring import cargo_pay
from florentine.envs.medici.state import AUCTION, CARDS, COMMODITIES, DAYS, LARGEST_LOT, SEATS, TOP_LEVEL

PLAYERS = table(
    "players",
    SEATS,
    "one row a seat, clockwise from the observer's; all 0 past the last player",
    Column("present", "1 if the seat is in the game"),
    Column("florins", "florins / 50", high=36),
    Column("lead", "(florins + what the day would pay now, less the observer's) / 25", low=-72, high=72),
    Column("room", "free holds / 3", high=3),
    Column("cargo", "value on the ship / 10", high=14),
    Column("tracks", "level of each commodity, today's cargo included / 3", COMMODITIES, high=3),
    Column("track pay", "what those levels would pay now / 20", high=25),
    Column("focus", "the sum of their squares / 25", high=10),
    Column("lot gain", "what the lot would add to the tracks' pay now, if it fits / 10", low=-30, high=30),
    Column("to move", "1 for the player to move"),
    Column("selector", "1 for the selector"),
    Column("still to bid", "1 if yet to decide on this lot, with the room and florins to bid"),
    Column("high bidder", "1 for the highest bidder"),
)
PRESENT, FLORINS, LEAD, ROOM, CARGO, TRACKS, TRACK_PAY, FOCUS, LOT_GAIN, *_FLAGS = column_starts(PLAYERS)
TO_MOVE, SELECTOR, STILL_TO_BID, HIGH_BIDDER = _FLAGS

# Commodities differ only in name, so a network learns far sooner from these than from the tracks alone.
LOT_LEVELS = TOP_LEVEL + 1
OBSERVATION = Layout(
    Field("day", (DAYS,), "the day, one-hot"),
    Field("auction", (), "1 during an auction, 0 while the lot is chosen"),
    Field("pile", (), "cards left in the pile / 10", high=4),
    Field("spare_cards", (), "(cards in the pile and lot, less all free holds) / 5", low=-9, high=8),
    Field("room", (3,), "one-hot, if the lot would leave the observer 0, 1 or 2 free holds"),
    Field("lot_size", (LARGEST_LOT,), "cards in the lot, one-hot from 1 to 3"),
    Field("lot_value", (), "the lot's value / 5", high=12),
    Field("lot_goods", (COMMODITIES + 1,), "the lot's cards of each commodity, then gold", high=3),
    Field("lot_levels", (LOT_LEVELS,), "the lot's cards, by the observer's level in their commodity", high=3),
    Field("lot_margins", (7,), "the same, by that level less the best rival's, from -3 or less to 3 or more", high=3),
    Field("lot_rival_levels", (LOT_LEVELS,), "the same, by the best rival's level", high=3),
    Field("cargo_gain", (), "what the lot would add to the observer's pay for cargo now / 10", low=-5, high=5),
    Field("cargo_places", (2,), "rivals ahead without the lot and with it, if free holds get mean cards / 2", high=3),
    Field("high_bid", (), "the highest bid / 10", high=24),
    Field("bidders_left", (), "rivals who are still to bid / 2", high=3),
    Field("rival_gain", (2,), "`lot gain` of the highest bidder, and the most of any rival still to bid", -30, 30),
    Field("rival_lead", (2,), "`lead` of the highest bidder, and the most of any rival", -72, 72),
    PLAYERS,
    Field("unseen_value", (), "the mean value of the cards not turned up today / 3", high=7),
    Field("unseen", (CARDS,), "1 for each of those cards: by commodity and value, then gold"),
)


@inlined
def wealth(state: Record, seat: int) -> int:
    return state.scores[seat] + (0 if state.player == NOBODY else state.outlook[seat])


@inlined
def observe_player(state: Record, components: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    row[FLORINS] = state.scores[seat] * 0.02
    row[ROOM] = room(state, components, seat) * (1 / 3)
    row[CARGO] = state.cargo[seat] * 0.1
    focus = 0
    for commodity in range(COMMODITIES):
        level = state.levels[commodity, seat]
        row[TRACKS + commodity] = level * (1 / 3)
        focus += level * level
    row[TRACK_PAY] = state.track_outlook[seat] * 0.05
    row[FOCUS] = focus * 0.04
    row[TO_MOVE] = seat == state.player
    row[SELECTOR] = seat == state.selector
    row[HIGH_BIDDER] = seat == state.high_bidder


@inlined
def observe_goods(state: Record, seat: int, out: Record) -> None:
    for kind in range(COMMODITIES + 1):
        out.lot_goods[kind] = state.lot_goods[kind]
    for commodity in range(COMMODITIES):
        cards = state.lot_goods[commodity]
        if cards:
            level, best = state.levels[commodity, seat], 0
            for rival in range(SEATS):  # empty seats have no levels, and a fixed loop unrolls
                best = max(best, state.levels[commodity, rival] * (rival != seat))
            out.lot_levels[level] += cards
            out.lot_rival_levels[best] += cards
            out.lot_margins[min(max(level - best, -3), 3) + 3] += cards


@inlined
def observe_cargo(state: Record, components: Record, seat: int, mean: float, out: Record) -> None:
    cargo = state.cargo[seat]
    with_lot = cargo_pay(state, components, seat, cargo + state.lot_value)
    out.cargo_gain = (with_lot - state.outlook[seat] + state.track_outlook[seat]) * 0.1
    own, extra = cargo - state.loaded[seat] * mean, state.lot_value - state.lot_size * mean
    without, having = 0.0, 0.0
    for rival in range(state.players):
        # A rival within 4 of the observer counts in part.
        margin = (state.cargo[rival] - state.loaded[rival] * mean - own) * 0.125 + 0.5
        without += (rival != seat) * min(max(margin, 0.0), 1.0)
        having += (rival != seat) * min(max(margin - extra * 0.125, 0.0), 1.0)
    out.cargo_places[0], out.cargo_places[1] = without * 0.5, having * 0.5


@inlined
def observe_bidders(state: Record, components: Record, seat: int, out: Record) -> None:
    for other in range(state.players):
        gain = state.lot_gain[other] * (room(state, components, other) >= state.lot_size)
        out.players[row_of(state, other, seat), LOT_GAIN] = gain * 0.1
    if state.high_bidder != NOBODY:
        row = out.players[row_of(state, state.high_bidder, seat)]
        out.rival_gain[0], out.rival_lead[0] = row[LOT_GAIN], row[LEAD]
    bidder = state.player if state.phase == AUCTION else left_of(state, state.selector)
    while True:
        if room(state, components, bidder) >= state.lot_size and state.scores[bidder] > state.high_bid:
            row = out.players[row_of(state, bidder, seat)]
            row[STILL_TO_BID] = 1
            if bidder != seat:
                out.bidders_left += 0.5
                out.rival_gain[1] = max(out.rival_gain[1], row[LOT_GAIN])
        if bidder == state.selector:
            return
        bidder = left_of(state, bidder)


@inlined
def observe_table(state: Record, components: Record, seat: int, out: Record) -> None:
    spare, other = pile_size(state, components) + state.lot_size, seat
    richest = wealth(state, left_of(state, seat))
    for row in range(state.players):
        observe_player(state, components, other, out.players[row])
        out.players[row, LEAD] = (wealth(state, other) - wealth(state, seat)) * 0.04
        richest = max(richest, wealth(state, other) * (row > 0))
        spare -= room(state, components, other)
        other = left_of(state, other)
    out.rival_lead[1] = (richest - wealth(state, seat)) * 0.04
    out.spare_cards = spare * 0.2


@inlined
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    out.day[state.day] = 1
    out.auction = state.phase == AUCTION
    out.pile = pile_size(state, components) * 0.1
    out.high_bid = state.high_bid * 0.1
    for card in range(CARDS):
        out.unseen[card] = state.unseen[card]
    mean = state.unseen_value / max(CARDS - state.turned, 1)
    out.unseen_value = mean * (1 / 3)
    observe_table(state, components, seat, out)
    if state.player == NOBODY:
        return
    out.lot_size[state.lot_size - 1] = 1
    out.lot_value = state.lot_value * 0.2
    room_after = room(state, components, seat) - state.lot_size
    if 0 <= room_after < 3:
        out.room[room_after] = 1
    observe_goods(state, seat, out)
    observe_cargo(state, components, seat, mean, out)
    observe_bidders(state, components, seat, out)
