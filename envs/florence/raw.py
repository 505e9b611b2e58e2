"""The `raw` observation of Florence: what a player sees, with nothing worked out."""

from florentine.envs.core.layout import Column, Field, Layout, column_starts, table
from florentine.envs.core.rules import Encoding
from florentine.envs.core.seats import row_of
from florentine.envs.engine.bits import lowest
from florentine.envs.engine.jit import NOBODY, Array, Record, inlined
from florentine.envs.engine.rows import members_between
from florentine.envs.florence import fields
from florentine.envs.florence import state as game
from florentine.envs.florence.board import LOCATIONS, NOWHERE, SIDE, STREETS
from florentine.envs.florence.queues import rank_at
from florentine.envs.florence.state import BANDS, NOBLES, RANKS, ROUNDS, ROUNDS_SHOWN, SEATS

CAP = 100.0  # points have no useful bound; this is 10,000
QUEUE_BITS = 7  # the places of all nine queues fit in one set

LOCATION_TABLE = table(
    "locations",
    LOCATIONS,
    "one row a location. An *owner* is one-hot over the five seats, clockwise from the observer's",
    Column("figures", "for each seat, its debutantes, donnas and maestros here", SEATS * RANKS, high=max(game.FAMILY)),
    Column("queue", "the owner of each place, from the prime place back", game.LONGEST_QUEUE * SEATS),
    Column("markers", "the owner in each band, lowest first", BANDS * SEATS),
    Column("spy", "its owner", SEATS),
    Column("bouncer", "its owner", SEATS),
    Column("ring", "its owner", SEATS),
    Column("carriages", "1 for each noble's carriage", NOBLES),
    Column("homes", "1 for each noble whose carriage started here", NOBLES),
    Column("stop", "1 if the noble of this round, the next or the one after stops here", ROUNDS_SHOWN),
    Column("past stop", "how many rounds ago a noble stopped here / 4; 0 if none has", high=2),
    Column("tile", "the brag tile, one-hot in the order of the components file", game.TILES),
    Column("scheme", "1 if in the observer's scheme"),
    Column("bragged", "1 while a band is chosen here"),
)
SCANDAL_TABLE = table(
    "scandals",
    game.SCANDALS,
    fields.SCANDAL_TABLE.doc,
    Column("held", "copies in the observer's hand", high=game.HAND_LIMIT),
    Column("in play", "1 while its target is being chosen"),
)
PLAYER_TABLE = table(
    "players",
    SEATS,
    fields.PLAYER_TABLE.doc,
    Column("present", "1 if the seat is in the game"),
    Column("points", "points / 100", high=CAP),
    Column("time", "time / 4", high=3),
    Column("to move", "1 for the player to move"),
    Column("starter", "1 for the round's start player"),
    Column("passed", "1 if the player has passed"),
    Column("supply", "figures of each rank in supply / 2", RANKS, high=2.5),
    Column("scandals", "scandals held of each noble / 2", NOBLES, high=2.5),
    Column("gifts", "gifts in hand / 2", high=3),
    Column("given", "gifts given to each noble / 2", NOBLES, high=3),
    Column("brags", "brags made / 2", high=3),
    Column("discounts", "steps made cheaper this round / 4", high=1.5),
)
LAYOUT = Layout(
    Field("this_round", (ROUNDS,), "the round, one-hot"),
    Field("decision", (len(game.PHASE_NAMES),), f"one-hot: {', '.join(game.PHASE_NAMES)}"),
    Field("steps_taken", (), "steps taken with the scandal in play / 4", high=3),
    Field("offers_taken", (), "Giovanni's offers accepted this round", high=game.OFFERS),
    Field("coming_time", (ROUNDS_SHOWN - 1,), "the time tokens of the next two rounds / 4", high=2.25),
    Field(
        "past_time",
        (ROUNDS - 1,),
        "for each time token from 2 to 9, the rounds since it was given, counting this one / 4; 0 if not yet given",
        high=2,
    ),
    Field("piles", (NOBLES,), "scandals in each noble's pile / 10", high=3),
    PLAYER_TABLE,
    LOCATION_TABLE,
    table("streets", STREETS, fields.STREET_TABLE.doc, Column("guard", "its owner", SEATS)),
    SCANDAL_TABLE,
    Field(
        "board",
        (LOCATION_TABLE.shape[1], SIDE, SIDE),
        "`locations` again as a map, with a plane for each of its columns",
        high=max(game.FAMILY),
    ),
)
FIGURES, QUEUE, MARKERS, SPY, BOUNCER, RING, CARRIAGES, HOMES = column_starts(LOCATION_TABLE)[:8]
STOP, PAST_STOP, TILE, SCHEME, BRAGGED = column_starts(LOCATION_TABLE)[8:]
HELD, IN_PLAY = column_starts(SCANDAL_TABLE)
PRESENT, POINTS, TIME, TO_MOVE, STARTER, PASSED = column_starts(PLAYER_TABLE)[:6]
SUPPLY, HAND, GIFTS, GIVEN, BRAGS, DISCOUNTS = column_starts(PLAYER_TABLE)[6:]


@inlined
def put(out: Record, location: int, column: int, value: float) -> None:
    out.locations[location, column] = out.board.flat[column * LOCATIONS + location] = value


@inlined
def observe_calendar(state: Record, out: Record) -> None:
    now = state.round_index
    out.this_round[now] = 1
    for past in range(now):
        put(out, state.destinations[past], PAST_STOP, (now - past) * 0.25)
        out.past_time[state.tokens[past + 1] - game.LOWEST_TOKEN] = (now - past) * 0.25
    for ahead in range(min(ROUNDS_SHOWN, ROUNDS - now)):
        put(out, state.destinations[now + ahead], STOP + ahead, 1.0)
        if ahead:
            out.coming_time[ahead - 1] = state.tokens[now + ahead] * 0.25
    for noble in range(NOBLES):
        put(out, state.carriages[noble], CARRIAGES + noble, 1.0)
        put(out, state.homes[noble], HOMES + noble, 1.0)
        out.piles[noble] = state.pile_sizes[noble] * 0.1


@inlined
def observe_decision(state: Record, out: Record) -> None:
    out.decision[state.phase] = 1
    out.steps_taken = state.steps_taken * 0.25
    out.offers_taken = state.offers_taken
    if state.phase == game.TARGET:
        out.scandals[state.scandal, IN_PLAY] = 1
    elif state.phase == game.CHOOSING_BAND:
        put(out, state.brag_location, BRAGGED, 1.0)


@inlined
def observe_player(state: Record, seat: int, row: Array) -> None:
    row[PRESENT] = 1
    row[POINTS] = min(state.scores[seat] * 0.01, CAP)
    row[TIME] = state.time[seat] * 0.25
    row[TO_MOVE] = seat == state.player
    row[STARTER] = seat == state.starter
    row[PASSED] = state.rings[seat] != NOWHERE
    for rank in range(RANKS):
        row[SUPPLY + rank] = state.supply[seat, rank] * 0.5
    for noble in range(NOBLES):
        row[HAND + noble] = state.held[seat, noble] * 0.5
        row[GIVEN + noble] = state.given[seat, noble] * 0.5
    row[GIFTS] = state.gifts[seat] * 0.5
    row[BRAGS] = state.brags[seat] * 0.5
    row[DISCOUNTS] = state.discounts[seat] * 0.25


@inlined
def observe_family(state: Record, seat: int, row: int, out: Record) -> None:
    figures = 0
    for location in range(LOCATIONS):
        figures |= int(state.places[location, seat]) << (QUEUE_BITS * location)
    while figures:
        location, place = lowest(figures) // QUEUE_BITS, lowest(figures) % QUEUE_BITS
        figures &= figures - 1
        put(out, location, QUEUE + place * SEATS + row, 1.0)
        column = FIGURES + row * RANKS + rank_at(state, location, place)
        put(out, location, column, out.locations[location, column] + 1.0)
    put(out, max(state.rings[seat], 0), RING + row, 1.0 if state.rings[seat] != NOWHERE else 0.0)


@inlined
def observe_locations(state: Record, components: Record, seat: int, out: Record) -> None:
    scheme = components.scheme_locations[state.schemes[seat]]
    for location in range(LOCATIONS):
        put(out, location, TILE + state.tiles[location], 1.0)
    while scheme:
        put(out, lowest(scheme), SCHEME, 1.0)
        scheme &= scheme - 1
    markers = members_between(state.markers, 0, SEATS)
    while markers:
        location, band = lowest(markers) // BANDS, lowest(markers) % BANDS
        markers &= markers - 1
        put(out, location, MARKERS + band * SEATS + row_of(state, state.markers[location, band], seat), 1.0)


@inlined
def observe_guards(state: Record, seat: int, out: Record) -> None:
    taken = members_between(state.guards, 0, SEATS)
    streets, shields = taken & ((1 << STREETS) - 1), taken >> STREETS
    while streets:
        out.streets[lowest(streets), row_of(state, state.guards[lowest(streets)], seat)] = 1
        streets &= streets - 1
    while shields:
        shield = lowest(shields)
        shields &= shields - 1
        column = SPY if shield < LOCATIONS else BOUNCER
        put(out, shield % LOCATIONS, column + row_of(state, state.guards[STREETS + shield], seat), 1.0)


@inlined
def observe(state: Record, components: Record, seat: int, out: Record) -> None:
    observe_calendar(state, out)
    observe_locations(state, components, seat, out)
    observe_guards(state, seat, out)
    for other in range(state.players):
        row = row_of(state, other, seat)
        observe_player(state, other, out.players[row])
        observe_family(state, other, row, out)
    for scandal in range(game.SCANDALS):
        out.scandals[scandal, HELD] = state.hands[seat, scandal]
    if state.player != NOBODY:
        observe_decision(state, out)


RAW = Encoding(LAYOUT, observe, fields.LINKS)
