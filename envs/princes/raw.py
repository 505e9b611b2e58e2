"""The `raw` observation of The Princes of Florence: what a player sees and remembers, with nothing worked out."""

import numpy as np

from florentine.envs.core.layout import Column, Field, Layout, column_starts, table
from florentine.envs.core.rules import Encoding
from florentine.envs.core.seats import row_of
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined
from florentine.envs.princes import fields
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import has, lowest, size
from florentine.envs.princes.estate import ESTATE
from florentine.envs.princes.observation import fifths, flag, observe_deck

CAP = 100.0  # florins, PP and values have no useful bound; this is 100,000 florins, 2,500 PP or a work of 1,000
PLANES = game.PIECES + 1  # of each estate
CARD_COLUMNS = fields.HELD, fields.OFFERED, fields.DEPTH

PROFESSION_TABLE = table(
    "professions",
    game.PROFESSIONS,
    fields.PROFESSION_TABLE.doc,
    *CARD_COLUMNS,
    Column("face up", "1 for the seat that has it face up, clockwise from the observer's", game.SEATS),
    Column("recruited", "1 for the seat that recruited it and still has it in hand", game.SEATS),
)
BONUS_TABLE = table(
    "bonus_cards", game.BONUSES, fields.BONUS_TABLE.doc, *CARD_COLUMNS, Column("played", "1 if it has left the game")
)
THING_TABLE = table(
    "things",
    game.THINGS,
    fields.THING_TABLE.doc,
    Column("at stake", "1 if it is up for auction or being placed"),
    Column("supply", "copies left / 5", high=3),
    Column("sold", "1 if it was won in this auction phase"),
    Column("owned", "the observer's copies, as in `players`", high=14),
)
PLAYER_TABLE = table(
    "players",
    game.SEATS,
    fields.PLAYER_TABLE.doc,
    Column("present", "1 if the seat is in the game"),
    Column("points", "PP / 25", high=CAP),
    Column("florins", "florins / 1,000; 0 for a rival, unless `open_money`", high=CAP),
    Column("things", "copies owned, ordered as `things`; of recruiting cards, those in hand", game.THINGS, high=14),
    Column("professions", "professions in hand / 4", high=5.25),
    Column("bonus cards", "bonus cards in hand / 4", high=5),
    Column("works", "profession and recruiting cards face up / 4", high=9),
    Column("best work", "the best work finished this round / 10", high=CAP),
    Column("starter", "1 for the round's start player"),
    Column("to move", "1 for the player to move"),
    Column("in", "1 if still in the auction phase"),
    Column("bidding", "1 if in this auction and has not passed"),
    Column("high bidder", "1 for the highest bidder"),
)
LAYOUT = Layout(
    Field("this_round", (game.ROUNDS,), "the round, one-hot"),
    Field("decision", (game.PHASES,), f"the decision in hand, one-hot: {', '.join(game.PHASE_NAMES)}"),
    Field("action_phase", (), "1 in the action phase"),
    Field("actions_left", (), "actions left in the turn", high=2),
    Field("turn_so_far", (2,), "1 if a freedom was taken this turn; 1 if a profession was bought"),
    Field("piles", (game.DECKS,), "cards in the profession, bonus and prestige piles / 10", high=2.5),
    Field("offer", (game.DECKS,), "cards of each deck that the player to move is choosing from / 5"),
    Field("price", (), "the highest bid / 500", high=2 * CAP),
    Field("work", (), "the value so far of the work in hand / 10", high=CAP),
    Field("orientation", (game.ORIENTATIONS,), "the orientation of the piece being placed, one-hot"),
    PROFESSION_TABLE,
    BONUS_TABLE,
    table("prestige_cards", game.PRESTIGES, fields.PRESTIGE_TABLE.doc, *CARD_COLUMNS),
    THING_TABLE,
    PLAYER_TABLE,
    Field(
        "put_under",
        (game.SEATS, game.CARDS),
        "for each seat, from the observer's, 1 where it remembers the card: "
        "21 places of the profession pile from the top, 20 of the bonus pile and 14 of the prestige pile",
    ),
    Field(
        "estates",
        (game.SEATS * PLANES, game.SIDE, game.SIDE),
        f"{PLANES} planes a seat, from the observer's, with 1 on the cells that a piece covers: "
        "the palazzo, then each building and landscape in the order of `things`",
    ),
)
FACE_UP, RECRUITED = column_starts(PROFESSION_TABLE)[len(CARD_COLUMNS) :]
PLAYED = column_starts(BONUS_TABLE)[-1]
AT_STAKE, SUPPLY, SOLD, OWN = column_starts(THING_TABLE)
PRESENT, POINTS, FLORINS, OWNED, IN_HAND, BONUS_CARDS, WORKS, BEST_WORK = column_starts(PLAYER_TABLE)[:8]
STARTER, TO_MOVE, STILL_IN, BIDDING, HIGH_BIDDER = column_starts(PLAYER_TABLE)[8:]


@inlined
def observe_decision(state: Record, out: Record) -> None:
    out.decision[state.phase] = 1
    out.action_phase = state.action_phase
    out.actions_left = state.actions_left
    out.turn_so_far[0], out.turn_so_far[1] = state.took_freedom, state.bought_profession
    out.offer[state.deck] = size(state.offer) * 0.2
    out.price = min(state.price * 0.002, 2 * CAP)
    out.work = min(state.work * 0.1, CAP)
    out.orientation[state.orientation] = state.phase == game.PLACING


@inlined
def observe_pile(state: Record, seat: int, deck: int, rows: Array, out: Record) -> None:
    observe_deck(state, seat, deck, rows)
    out.piles[deck] = state.pile_sizes[deck] * 0.1
    first = lowest(game.DECK_CARDS[deck])
    for depth in range(state.pile_sizes[deck] - 1, -1, -1):
        if state.put_by[deck, depth] == NOBODY:  # nor is any card above it remembered
            break
        out.put_under[row_of(state, state.put_by[deck, depth], seat), first + depth] = 1


@inlined
def observe_things(state: Record, seat: int, rows: Array) -> None:
    for thing in range(game.THINGS):
        rows[thing, SUPPLY] = fifths(state.supply[thing])
        rows[thing, OWN] = state.counts[seat, thing]
    flag(rows, SOLD, state.sold, 1.0)
    if state.thing != game.NOTHING:
        rows[state.thing, AT_STAKE] = 1


@inlined
def observe_player(state: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    row[POINTS] = min(state.scores[seat] * 0.04, CAP)
    for thing in range(game.THINGS):
        row[OWNED + thing] = state.counts[seat, thing]
    row[IN_HAND] = size(state.hands[seat] & game.PROFESSION_CARDS) * 0.25
    row[BONUS_CARDS] = size(state.hands[seat] & game.BONUS_CARDS) * 0.25
    row[WORKS] = state.counts[seat, game.WORKS] * 0.25
    row[BEST_WORK] = min(state.best_work[seat] * 0.1, CAP)
    row[STARTER] = seat == state.start_player
    row[TO_MOVE] = seat == state.player
    row[STILL_IN] = has(state.still_in, seat)
    row[BIDDING] = has(state.bidders, seat)
    row[HIGH_BIDDER] = seat == state.high_bidder


@inlined
def observe_estate(state: Record, seat: int, first_plane: int, planes: Array) -> None:
    cells = ESTATE & ~state.free[seat]
    while cells:
        cell = lowest(cells)
        cells &= cells - 1
        planes.flat[(first_plane + np.int64(state.grids[seat, cell]) - game.PALAZZO) * game.CELLS + cell] = 1


@inlined
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    out.this_round[state.round_index] = 1
    if state.player != NOBODY:
        observe_decision(state, out)
    observe_pile(state, seat, game.PROFESSION_DECK, out.professions, out)
    observe_pile(state, seat, game.BONUS_DECK, out.bonus_cards, out)
    observe_pile(state, seat, game.PRESTIGE_DECK, out.prestige_cards, out)
    flag(out.bonus_cards, PLAYED, state.played >> game.FIRST_BONUS, 1.0)
    observe_things(state, seat, out.things)
    for other in range(state.players):
        row = row_of(state, other, seat)
        observe_player(state, other, out.players[row])
        if other == seat or components.open_money:
            out.players[row, FLORINS] = min(state.florins[other] * 0.001, CAP)
        flag(out.professions, FACE_UP + row, state.face_up[other], 1.0)
        flag(out.professions, RECRUITED + row, state.hands[other] & state.recruited, 1.0)
        observe_estate(state, other, row * PLANES, out.estates)


RAW = Encoding(LAYOUT, observe, tuple(link for link in fields.LINKS if link.field in LAYOUT.fields))
