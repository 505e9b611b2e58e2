"""The fields of an observation of The Princes of Florence, and the actions that are about their rows."""

from florentine.envs.core.layout import Column, Field, Layout, Link, table
from florentine.envs.princes import actions as act
from florentine.envs.princes import state as game

# Florins, PP and values have no useful bound, so each is cut off here, far above what play reaches.
CAP = 20.0

HELD = Column("held", "1 if in the observer's hand")
OFFERED = Column("offered", "1 if among the cards that the observer is choosing from")
DEPTH = Column("depth", "if the observer put it under the pile and remembers: place from the top / 10", high=3)

PROFESSION_TABLE = table(
    "professions",
    game.PROFESSIONS,
    "one row a profession, in the order of the `work` actions",
    HELD,
    OFFERED,
    DEPTH,
    Column("face up", "1 if face up in front of anyone"),
    Column(
        "rival",
        "seats from the observer to the rival who has it face up or recruited it / 4; "
        "-0.25 if the observer recruited it, so that the rivals know",
        low=-0.25,
    ),
    Column("matched", "what the observer's building, landscape and freedom add to it / 5", high=2),
    Column("value", "its work value for the observer now, before bonus cards / 10", high=6),
    Column(
        "overlap",
        "the value of what it lacks, once for each other profession in hand that lacks it / 5",
        high=42,
    ),
)
BONUS_TABLE = table(
    "bonus_cards",
    game.BONUSES,
    "one row a bonus card, in the order of the `add` actions",
    HELD,
    OFFERED,
    DEPTH,
    Column("played", "1 if it has left the game"),
    Column("value", "what it would add to the observer's work now / 5", high=CAP),
)
PRESTIGE_TABLE = table(
    "prestige_cards",
    game.PRESTIGES,
    "one row a prestige card, in the order of the `keep` actions",
    HELD,
    OFFERED,
    DEPTH,
    Column("prize", "the most that it pays / 8", high=2.5),
    Column("pay", "what it would pay the observer now / 5", high=4),
    Column("margin", "the observer's lead in what it counts, or minus what it still needs / 3", low=-2, high=2),
)
THING_TABLE = table(
    "things",
    game.THINGS,
    "one row for each building, auction item and freedom, in the order of `build`, `open` and `freedom`",
    Column("at stake", "1 if it is up for auction or being placed"),
    Column("supply", "copies left / 5", high=3),
    Column("available", "1 if the observer could get it, given the means; an item, not if won this round"),
    Column("price", "what it costs the observer; for an item, the next bid / 500", high=CAP),
    Column("points", "1 if it would earn the observer 3 PP"),
    Column("adds", "what it would add to all the professions in the observer's hand / 5", high=CAP),
    Column("best work", "the most that a profession in hand that it adds to would be worth / 10", high=7),
    Column("bonus", "what each copy adds to the observer's bonus cards / 3", high=CAP),
    Column("prestige", "how many of the observer's prestige cards count it", high=game.PRESTIGES),
)
PLAYER_TABLE = table(
    "players",
    game.SEATS,
    "one row a seat, clockwise from the observer's; all 0 past the last player",
    Column("present", "1 if the seat is in the game"),
    Column("lead", "PP less the observer's / 10", low=-CAP, high=CAP),
    Column("florins", "florins / 1,000; 0 for a rival, unless `open_money`", high=CAP),
    Column(
        "things",
        "copies owned, ordered as `things`; of recruiting cards, those in hand",
        game.THINGS,
        high=14,
    ),
    Column("professions", "professions in hand / 3", high=7),
    Column("bonus cards", "bonus cards in hand / 2", high=10),
    Column("works", "profession and recruiting cards face up / 3", high=10),
    Column("base", "what jesters and cards add to every work / 5", high=10),
    Column("plots", "empty squares that a building may cover / 25", high=2),
    Column("best work", "the best work finished this round / 10", high=CAP),
    Column("order", "seats after the round's start player / 4"),
    Column("to move", "1 for the player to move"),
    Column("in", "1 if still in the auction phase"),
    Column("bidding", "1 if in this auction and has not passed"),
    Column("high bidder", "1 for the highest bidder"),
)

OBSERVATION = Layout(
    Field("this_round", (game.ROUNDS,), "the round, one-hot"),
    Field("rounds_left", (), "rounds after this one / 3", high=2),
    Field("least_work", (2,), "the least work value this round and next / 10", high=4),
    Field("decision", (game.PHASES,), f"the decision in hand, one-hot: {', '.join(game.PHASE_NAMES)}"),
    Field("action_phase", (), "1 in the action phase"),
    Field("actions_left", (2,), "actions left in the turn: at least one, and two"),
    Field("turn_so_far", (2,), "1 if a freedom was taken this turn; 1 if a profession was bought"),
    Field("piles", (game.DECKS,), "cards in the profession, bonus and prestige piles / 5", high=4.5),
    Field("offer", (game.DECKS,), "cards of each deck that the player to move is choosing from / 5"),
    Field("price", (), "the highest bid / 500", high=CAP),
    Field("at_stake", (6,), "the last six columns of the row of `things` that is up for auction", high=CAP),
    Field("rivals_in", (2,), "rivals still in the auction phase, and still in this auction / 2", high=2),
    Field("sold", (len(game.ITEM_NAMES),), "1 for each item won in this auction phase"),
    Field("work", (), "the value so far of the work in hand / 10", high=CAP),
    Field("work_margin", (2,), "that, less the least and less the round's best so far / 5", low=-3, high=3),
    Field("points", (), "the observer's PP / 25", high=CAP),
    Field("cash", (6,), "how far the observer's florins fill each 500 of the first 3,000"),
    Field("cash_after_bid", (), "the observer's florins less the next bid / 1,000", low=-3, high=3),
    Field("bonus_in_hand", (), "what all the observer's bonus cards would add to a work / 5", high=CAP),
    Field("prestige_in_hand", (), "what the observer's prestige cards would pay now / 5", high=CAP),
    Field(
        "hand_margins",
        (3,),
        "the observer's three best work values in hand, less the round's least / 5; -3 for none",
        low=-3,
        high=3,
    ),
    Field("orientation", (game.ORIENTATIONS,), "the orientation of the piece being placed, one-hot"),
    table(
        "orientations",
        game.ORIENTATIONS,
        "one row an orientation, while the observer orients a piece",
        Column("snugness", "that of its snuggest cell; 0 if it is not legal"),
    ),
    table(
        "cells",
        game.CELLS,
        "one row a cell, along the rows from a1, while the observer places a piece",
        Column("snugness", "near 1 if it leaves the most, and least ragged, room to build; 0 if not legal"),
    ),
    PROFESSION_TABLE,
    BONUS_TABLE,
    PRESTIGE_TABLE,
    THING_TABLE,
    PLAYER_TABLE,
    Field(
        "estates",
        (game.SEATS, game.SIDE, game.SIDE),
        "each seat's estate, from the observer's: 0 empty, 0.5 a landscape, 1 a building or the palazzo",
    ),
)


def _links(base: int, members: range, field: str, first: int, role: str) -> list[Link]:
    return [Link(base + member, field, member - first, role) for member in members]


_PROFESSIONS = range(game.PROFESSIONS)
_BONUSES = range(game.FIRST_BONUS, game.FIRST_PRESTIGE)
_PRESTIGES = range(game.FIRST_PRESTIGE, game.CARDS)

LINKS = (
    *_links(act.BUILD, range(game.BUILDINGS), "things", 0, "build"),
    *_links(act.OPEN, range(game.FIRST_ITEM, game.FIRST_FREEDOM), "things", 0, "open"),
    *_links(act.FREEDOM, range(game.FIRST_FREEDOM, game.THINGS), "things", 0, "freedom"),
    *_links(act.WORK, _PROFESSIONS, "professions", 0, "work"),
    *_links(act.RECRUIT, _PROFESSIONS, "professions", 0, "recruit"),
    *_links(act.KEEP, _PROFESSIONS, "professions", 0, "keep"),
    *_links(act.RETURN, _PROFESSIONS, "professions", 0, "return"),
    *_links(act.ADD, _BONUSES, "bonus_cards", game.FIRST_BONUS, "add"),
    *_links(act.KEEP, _BONUSES, "bonus_cards", game.FIRST_BONUS, "keep"),
    *_links(act.RETURN, _BONUSES, "bonus_cards", game.FIRST_BONUS, "return"),
    *_links(act.KEEP, _PRESTIGES, "prestige_cards", game.FIRST_PRESTIGE, "keep"),
    *_links(act.RETURN, _PRESTIGES, "prestige_cards", game.FIRST_PRESTIGE, "return"),
    *_links(act.ORIENT, range(game.ORIENTATIONS), "orientations", 0, "orient"),
    *_links(act.PLACE, range(game.CELLS), "cells", 0, "place"),
)
