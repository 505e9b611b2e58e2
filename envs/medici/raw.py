"""The `raw` observation of Medici: what lies on the table, with nothing worked out."""

from florentine.envs.core.layout import Column, Field, Layout, column_starts, table
from florentine.envs.core.rules import Encoding
from florentine.envs.core.seats import row_of
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined
from florentine.envs.engine.rows import mark_members, members_between
from florentine.envs.medici.rules import pile_size
from florentine.envs.medici.state import AUCTION, CARDS, COMMODITIES, DAYS, LARGEST_LOT, SEATS

LOT = table(
    "lot",
    LARGEST_LOT,
    "one row a card of the lot, in the order turned up; all 0 past the last",
    Column("kind", "one-hot: cloth, fur, grain, dye, spice, gold", COMMODITIES + 1),
    Column("value", "its value / 5", high=4),
)
PLAYERS = table(
    "players",
    SEATS,
    "one row a seat, clockwise from the observer's; all 0 past the last player",
    Column("present", "1 if the seat is in the game"),
    Column("florins", "florins / 50", high=36),
    Column("tracks", "level of each commodity as last scored, without today's cargo / 4", COMMODITIES, high=1.75),
    Column("ship", "1 for each card on the ship, ordered as `turned_up`", CARDS),
    Column("order", "place in today's start order, from 0 / 5"),
    Column("to move", "1 for the player to move"),
    Column("selector", "1 for the selector"),
    Column("high bidder", "1 for the highest bidder"),
)
LAYOUT = Layout(
    Field("day", (DAYS,), "the day, one-hot"),
    Field("auction", (), "1 during an auction, 0 while the lot is chosen"),
    Field("pile", (), "cards left in the pile / 10", high=4),
    Field("high_bid", (), "the highest bid / 10", high=24),
    Field(
        "turned_up",
        (CARDS,),
        "1 for each card turned up today: by commodity and value, then gold. Of like cards, the first is marked first",
    ),
    LOT,
    PLAYERS,
)
KIND, VALUE = column_starts(LOT)
PRESENT, FLORINS, TRACKS, SHIP, ORDER, TO_MOVE, SELECTOR, HIGH_BIDDER = column_starts(PLAYERS)


@inlined
def observe_player(state: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    row[FLORINS] = state.scores[seat] * 0.02
    for commodity in range(COMMODITIES):
        row[TRACKS + commodity] = state.tracks[commodity, seat] * 0.25
    for hold in range(state.loaded[seat]):
        column = SHIP + state.ships[seat, hold]
        while row[column]:
            column += 1
        row[column] = 1
    row[TO_MOVE] = seat == state.player
    row[SELECTOR] = seat == state.selector
    row[HIGH_BIDDER] = seat == state.high_bidder


@inlined
def observe_table(state: Record, components: Record, seat: int, out: Record) -> None:
    for place in range(state.lot_size):
        card = state.decks[state.day, state.turned - state.lot_size + place]
        out.lot[place, KIND + components.card_kind[card]] = 1
        out.lot[place, VALUE] = components.card_value[card] * 0.2
    for place in range(state.players):
        other = state.start_order[state.day, place]
        row = out.players[row_of(state, other, seat)]
        observe_player(state, other, row)
        row[ORDER] = place * 0.2


@inlined
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    out.day[state.day] = 1
    out.auction = state.phase == AUCTION and state.player != NOBODY
    out.pile = pile_size(state, components) * 0.1
    out.high_bid = state.high_bid * 0.1
    turned_up = members_between(state.unseen, 0, 1)
    mark_members(out.turned_up, turned_up, turned_up)
    observe_table(state, components, seat, out)


RAW = Encoding(LAYOUT, observe)
