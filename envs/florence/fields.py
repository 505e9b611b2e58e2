"""The layout of Florence's observation, and the rows that each action is about."""

from collections.abc import Iterator

from florentine.envs.core.layout import Column, Field, Layout, Link, table
from florentine.envs.florence import actions
from florentine.envs.florence.board import LOCATIONS, STEP_ENDS, STEP_STREET, STEPS, STREET_ENDS, STREETS
from florentine.envs.florence.state import (
    BANDS,
    BOUNCERS,
    ERAS,
    NOBLES,
    PHASE_NAMES,
    RANK_NAMES,
    RANKS,
    ROUNDS,
    ROUNDS_SHOWN,
    SCANDALS,
    SEATS,
    SPIES,
)

LOCATION_TABLE = table(
    "locations",
    LOCATIONS,
    "one row a location. An *owner* is 1 for the observer, 0 for nobody, and -0.5 down to -0.875 for the "
    "rivals, clockwise. *Pay* is what the noble would pay the observer here, if the stop is shown / 10",
    Column(
        "places",
        "for each seat, clockwise from the observer's, the sum of 1 for the prime place, 1/2 for the second, "
        "1/4 for the third and so on",
        SEATS,
        high=2,
    ),
    Column("room", "free places / 3", high=2),
    Column("seniors", "all the donnas, and all the maestros / 2", 2, high=3),
    Column("family", "the observer's figures of each rank / 2", RANKS, high=2.5),
    Column("prime", "1 if the observer has the prime place"),
    Column("stop", "1 if the noble of this round, the next or the one after stops here", ROUNDS_SHOWN),
    Column("later", "for a stop not yet shown, 1 in rounds 4 to 6 and 0.5 in rounds 7 to 9"),
    Column("noble", "1 if the stop shown is Contessina's, and 1 if it is Giovanni's", 2),
    Column("pay", "pay as the queue stands", high=30),
    Column("arriving", "pay added by an arrival of each rank, if there is room", RANKS, low=-30, high=30),
    Column("leaving", "pay lost if the observer's figure of each rank leaves", RANKS, low=-30, high=30),
    Column("promoting", "pay added by promoting a debutante, and a donna", 2, low=-30, high=30),
    Column("swapping", "0.25 + pay added, if a turn after passing here would swap", low=-30, high=31),
    Column("passes", "1 if this round's noble has yet to enter; how many of the next two will / 2", 2),
    Column("distance", "steps to each of the three stops shown / 2", ROUNDS_SHOWN, high=2),
    Column("carriages", "1 for each noble's carriage", NOBLES),
    Column("scheme", "1 if in the observer's scheme"),
    Column("tile", "the brag tile's place in the components file, from 0 / 8"),
    Column("brag", "points that the tile gives the observer now, at most 50 / 10", high=5),
    Column("can brag", "1 if, given a figure and the time, those points could be bragged"),
    Column("draws", "1 if the observer would draw a scandal here"),
    Column("markers", "the owner in each band, lowest first", BANDS, low=-1),
    Column("spy", "its owner", low=-1),
    Column("bouncer", "its owner", low=-1),
    Column("ring", "its owner", low=-1),
)

STREET_TABLE = table("streets", STREETS, "one row a street, from 1-2 to 8-9", Column("guard", "its owner", low=-1))

SCANDAL_TABLE = table(
    "scandals",
    SCANDALS,
    "one row a scandal, in the order of the actions",
    Column("held", "copies in the observer's hand", high=5),
    Column("points", "if held, what it would score, at most 50 / 10", high=5),
    Column("in play", "1 while its target is being chosen"),
)

PLAYER_TABLE = table(
    "players",
    SEATS,
    "one row a seat, clockwise from the observer's; all 0 past the last player",
    Column("present", "1 if the seat is in the game"),
    Column("lead", "points less the observer's, within 150 / 30", low=-5, high=5),
    Column("due", "what the three stops shown would pay as their queues stand / 30", high=30),
    Column("time", "time / 6", high=2),
    Column("to move", "1 for the player to move"),
    Column("starter", "1 for the round's start player"),
    Column("passed", "1 if the player has passed"),
    Column("supply", "figures of each rank in supply / 3", RANKS, high=2),
    Column("scandals", "scandals held of each noble / 3", NOBLES, high=2),
    Column("gifts", "gifts in hand / 3", high=2),
    Column("brags", "brags made / 3", high=2),
    Column("discounts", "steps made cheaper this round / 6"),
)

OBSERVATION = Layout(
    Field("era", (ERAS,), "rounds 1 to 3, 4 to 6 or 7 to 9, one-hot"),
    Field("noble", (NOBLES,), "the round's noble, one-hot"),
    Field("last_round", (), "1 in round 9"),
    Field("decision", (len(PHASE_NAMES),), f"one-hot: {', '.join(PHASE_NAMES)}"),
    Field("steps_left", (), "steps left on the scandal in play / 4", high=3),
    Field("brag_location", (), "while a band is chosen, the location's number / 9"),
    Field("offer", (2,), "Giovanni's offer in hand: points / 20, and time / 4", high=3),
    Field("first_to_pass", (), "1 if nobody has passed this round"),
    Field("coming_time", (ROUNDS_SHOWN - 1,), "the time tokens of the next two rounds / 6", high=1.5),
    Field("unseen_time", (ROUNDS - 1,), "1 for each time token not yet shown, from 2 to 9"),
    Field("spare_time", (), "the observer's time that the next token would push past 12 / 4", high=2.25),
    Field("score", (), "the observer's points, at most 500 / 100", high=5),
    Field("gift_time", (NOBLES,), "what a gift to each noble costs the observer / 4", high=2),
    Field(
        "scheme_pay",
        (2,),
        "what the observer's scheme would pay now, and what one more figure would add / 10",
        low=-5,
        high=5,
    ),
    PLAYER_TABLE,
    LOCATION_TABLE,
    STREET_TABLE,
    SCANDAL_TABLE,
)


def _location_links(location: int) -> Iterator[Link]:
    roles = {
        actions.DISPATCH: "dispatch",
        actions.BRAG: "brag",
        actions.GIFT + SPIES: "spy",
        actions.GIFT + BOUNCERS: "bouncer",
        actions.PASS: "pass",
        actions.DEMOTE: "demote",
    }
    for rank, name in enumerate(RANK_NAMES):
        roles[actions.PICK + rank * LOCATIONS] = f"pick {name}"
        if rank + 1 < RANKS:
            roles[actions.PROMOTE + rank * LOCATIONS] = f"promote {name}"
    for first, role in roles.items():
        yield Link(first + location, "locations", location, role)


def _step_links(step: int) -> Iterator[Link]:
    source, target = STEP_ENDS[step]
    for rank, name in enumerate(RANK_NAMES):
        action = actions.MOVE + rank * STEPS + step
        yield Link(action, "locations", source, f"{name} leaves")
        yield Link(action, "locations", target, f"{name} enters")
        yield Link(action, "streets", int(STEP_STREET[step]), "step")
    yield Link(actions.PUSH + step, "locations", source, "push from")
    yield Link(actions.PUSH + step, "locations", target, "push to")


LINKS = (
    *(link for location in range(LOCATIONS) for link in _location_links(location)),
    *(link for step in range(STEPS) for link in _step_links(step)),
    *(
        Link(actions.GIFT + street, "locations", end, "street guard")
        for street, ends in enumerate(STREET_ENDS)
        for end in ends
    ),
    *(Link(actions.PLAY + scandal, "scandals", scandal, "play") for scandal in range(SCANDALS)),
    *(Link(actions.DISCARD + scandal, "scandals", scandal, "discard") for scandal in range(SCANDALS)),
)
