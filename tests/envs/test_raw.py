"""The `raw` observations hold every fact that a seat may know, and no other."""

import numpy as np
import pytest
from support import every_game, mid_game, random_game

from florentine import envs
from florentine.envs.florence.raw import BRAGGED
from florentine.envs.florence.state import CHOOSING_BAND
from florentine.envs.medici.components import card_names
from florentine.envs.princes import state as princes

# Each field of a state is one that the mover sees in full or in part, or else a total of those, or unseen.
FOLLOWS = {
    "medici": "players lot_value lot_goods cargo levels outlook track_outlook lot_gain unseen_value",
    "princes": "players plots fitting matched bonus_values",
    "florence": "players passed asked controllers present with_room",
}
UNSEEN = {"medici": "", "princes": "first_deal reshuffle", "florence": "piles"}


def seen(state, seat):
    """The seat's raw observation, by the rules as plain Python."""
    raw = state.game.rules.raw
    out = np.zeros(1, raw.layout.dtype)
    raw.observe(state.data[0], state.game.components[0], seat, out[0])
    return out[0]


def flat(state, seat):
    return np.frombuffer(seen(state, seat).tobytes(), np.float32)


def medici_facts(state, seat):
    today = state.decks[state.day, : state.turned].tolist()
    ships = [sorted(ship[:loaded]) for ship, loaded in zip(state.ships.tolist(), state.loaded, strict=True)]
    lot = today[len(today) - state.lot_size :]
    return {"decks": (sorted(today), lot), "start_order": state.start_order[state.day].tolist(), "ships": ships}


def princes_facts(state, seat):
    kinds = princes.DECK_CARDS[:2]
    return {
        "hands": [state.hands[seat], *([(hand & kind).bit_count() for kind in kinds] for hand in state.hands.tolist())],
        "offer": state.offer,
        "florins": state.florins[seat],
        "piles": np.where(state.put_by == seat, state.piles, -1).tolist(),
        "counts": state.counts[:, [*range(princes.THINGS), princes.WORKS]].tolist(),
    }


def florence_facts(state, seat):
    shown = state.round_index + 3
    return {
        "destinations": state.destinations[:shown].tolist(),
        "tokens": state.tokens[:shown].tolist(),
        "schemes": state.schemes[seat],
        "hands": state.hands[seat].tolist(),
    }


def facts(state):
    name, record = state.game.name, state.data[0]
    whole = {field: record[field].tolist() for field in record.dtype.names}
    known = whole | globals()[f"{name}_facts"](record, record.player)
    return {field: fact for field, fact in known.items() if field not in f"{FOLLOWS[name]} {UNSEEN[name]}".split()}


@every_game
def test_the_positions_that_one_move_leads_to_are_told_apart(name):
    """They differ in few facts, so each fact is tried nearly alone."""
    game = envs.load(name, 4, encoder="raw")
    positions, varied = {}, set()
    for seed in range(4):
        for state in random_game(game, seed):
            if state.is_over:
                break
            for action in state.legal_actions()[:: 1 + seed % 3][:12]:
                child = state.clone()
                child.apply(action)
                if not child.is_over:
                    known = facts(child)
                    key = child.player, child.observe().tobytes()
                    assert positions.setdefault(key, known) == known
                    varied |= {field for field, fact in next(iter(positions.values())).items() if known[field] != fact}
    assert set(known) - varied <= {"brag_location"}  # which is rare, and has a test of its own


# These change only along with another field, or count only in some phases.
TIED = {
    "medici": "decks start_order ships loaded turned",
    "princes": "hands piles put_by offer deck recruited played florins counts free grids orientation",
    "florence": "destinations tokens schemes hands rank_ends scandal brag_location",
}


@every_game
def test_every_number_that_lies_open_shows_in_the_observation(name):
    state = mid_game(envs.load(name, 5), moves=60)
    record, before = state.data[0], flat(state, 0)
    for field in set(facts(state)) - set(TIED[name].split()):
        old = np.array(record[field])
        for index in np.ndindex(old.shape):
            new = old.copy()
            new[index] = 0 if old[index] else 1
            record[field] = new
            is_empty_seat = name == "medici" and field in ("scores", "tracks") and index[-1] == 5
            assert np.array_equal(flat(state, 0), before) == is_empty_seat, (field, index)
        record[field] = old


@every_game
@pytest.mark.parametrize("end", [0, -1])
def test_compiled_it_is_the_same_stays_in_bounds_and_shows_no_secret(name, end):
    game = envs.load(name, envs.load(name).rules.player_counts[end], encoder="raw")
    layout = game.rules.raw.layout
    for number, state in enumerate(random_game(game, 1)):
        seat = number % game.players
        observation = state.observe(seat)
        assert np.array_equal(observation, flat(state, seat))
        assert ((layout.low <= observation) & (observation <= layout.high)).all()
        if not state.is_over:
            assert np.array_equal(state.resample(number).observe(), state.observe())


def test_a_ship_in_medici_shows_its_cards():
    state = mid_game(envs.load("medici", 4), moves=30)
    record, names = state.data[0], card_names(state.game.components[0])
    assert record.loaded.sum() > 3
    for seat in range(4):
        flags = seen(state, 1).players[(seat - 1) % 4, 7:43]
        cards = record.ships[seat, : record.loaded[seat]]
        assert [names[card] for card in np.flatnonzero(flags)] == [names[card] for card in sorted(cards)]


def test_an_estate_in_princes_shows_which_piece_lies_where():
    *_, state = random_game(envs.load("princes", 3), 0)
    planes = seen(state, 2).estates.reshape(5, 14, 49)
    assert planes.sum(axis=1).max() == 1 and not planes[3:].any() and planes[:, 1:].any(axis=(0, 2)).sum() > 6
    grids = np.where(planes.any(axis=1), planes.argmax(axis=1) - 1, princes.EMPTY)
    assert np.array_equal(grids[:3], state.data[0].grids[[2, 0, 1]])


@pytest.mark.parametrize("open_money", [False, True])
def test_princes_shows_a_rivals_florins_only_with_open_money(open_money):
    state = envs.load("princes", 3, open_money=open_money).new_state(seed=0)
    assert seen(state, 0).players[:3, 2].tolist() == [3.5, *[3.5 * open_money] * 2]


def test_florences_board_is_its_locations_as_planes():
    out = seen(mid_game(envs.load("florence", 4), moves=60), 2)
    assert np.array_equal(out.board.reshape(-1, 9).T, out.locations) and out.board[:15].sum() > 4


def test_florence_shows_where_a_band_is_being_chosen():
    state = mid_game(envs.load("florence", 4))
    state.data["phase"], state.data["brag_location"] = CHOOSING_BAND, 7
    assert seen(state, 0).locations[:, BRAGGED].nonzero()[0].tolist() == [7]
