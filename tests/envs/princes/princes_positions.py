"""Building positions of The Princes of Florence for tests."""

import tomllib

import numpy as np

from florentine import envs
from florentine.envs.core.layout import column_starts
from florentine.envs.princes import RULES, cards, estate, holdings, turn
from florentine.envs.princes import state as game
from florentine.envs.princes.bits import listed
from florentine.envs.princes.state import CARD_NAMES, THING_NAMES

HANDS = (
    ("composer", "poet", "jurist", "botanist"),
    ("mathematician", "theologian", "philosopher", "alchemist"),
    ("physicist", "watchmaker", "goldsmith", "bellmaker"),
)


def edited(changes):
    """The packaged components, with entries set by their dotted paths, or removed by None."""
    contents = tomllib.loads((RULES.folder / "components.toml").read_text("utf-8"))
    for path, value in changes.items():
        *tables, key = path.split(".")
        table = contents
        for name in tables:
            table = table[name]
        table[key] = value
        if value is None:
            del table[key]
    return contents


def on_top(first, names):
    return [*first, *(name for name in names if name not in first)]


def written_deal():
    """HANDS, and every pile in the order of the action names."""
    return {
        "professions": on_top([name for hand in HANDS for name in hand], game.PROFESSION_NAMES),
        "reshuffle": list(game.PROFESSION_NAMES),
        "bonus": list(game.BONUS_NAMES),
        "prestige": list(game.PRESTIGE_NAMES),
    }


def play(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def opening(**options):
    """Three players at the first auction, each having given back the last card of HANDS."""
    state = envs.load("princes", 3, **options).new_state(deal=written_deal())
    return play(state, *(f"return {hand[-1]}" for hand in HANDS))


def first_turn(**options):
    return play(opening(**options), *["withdraw"] * 3)


def skip_round(state):
    """From a round's first auction to the next one's."""
    return play(state, *["withdraw"] * 3, *["end turn"] * 3)


def legal(state, verb=""):
    names = map(state.game.action_name, state.legal_actions())
    return [name for name in names if name.startswith(verb)]


def florins(state):
    return state.data["florins"][0, : state.game.players].tolist()


def row(state, seat, field, name):
    """One row of a table of a seat's observation, by the names of its columns."""
    names = {"professions": CARD_NAMES, "bonus_cards": game.BONUS_NAMES, "things": THING_NAMES}
    number = name if field == "players" else names.get(field, game.PRESTIGE_NAMES).index(name)
    values, table = state.game.describe(state.observe(seat))[field][number].tolist(), RULES.observation.fields[field]
    starts = zip(table.columns, column_starts(table), strict=True)
    return {column.name: round(values[start], 4) for column, start in starts}


def remarked(state):
    """A state whose record has been edited, with its legal actions worked out again."""
    mask = np.zeros(state.game.num_actions, bool)
    state.game.rules.mark_legal(state.data[0], state.game.components[0], mask)
    return envs.State(state.game, state.data, mask)


def with_means(state, seat, florins, points):
    state.data["florins"][0, seat], state.data["scores"][0, seat] = florins, points
    return remarked(state)


def given(state, seat, *names):
    """The state with things and cards handed to a seat for nothing. Pieces go to the first cell that fits."""
    record, components = state.data[0], state.game.components[0]
    before = record.player, record.phase, record.scores[seat]
    record.player = seat
    for name in names:
        if name in THING_NAMES:
            holdings.acquire(record, components, THING_NAMES.index(name), 0)
            if record.phase == game.ORIENTING:
                _place_anywhere(record, components, seat)
        else:
            record.hands[:] &= ~(1 << CARD_NAMES.index(name))
            cards.keep(record, components, CARD_NAMES.index(name))
    record.player, record.phase, record.scores[seat] = before
    return remarked(state)


def with_works(state, *professions):
    """The state with professions of the mover's laid face up, at no cost in actions."""
    record = state.data[0]
    before = record.phase, record.actions_left, record.work
    for name in professions:
        turn.begin_work(record, state.game.components[0], CARD_NAMES.index(name))
    record.phase, record.actions_left, record.work = before
    return remarked(state)


def _place_anywhere(record, components, seat):
    room = estate.room_for(record, seat, record.thing)
    cell, record.orientation = min(
        (cell, orientation)
        for orientation in range(game.ORIENTATIONS)
        for cell in listed(estate.spots(components, record.thing, orientation, room))
    )
    estate.place(record, components, cell)
