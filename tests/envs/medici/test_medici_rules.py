import numpy as np
import pytest
from medici.medici_invariants import check_invariants
from support import random_game

from florentine import envs
from florentine.envs.medici.scoring import cargo_pay, track_pay

CARDS = [f"{kind} {value}" for value in (0, 1, 2, 3, 4, 5, 5) for kind in ("cloth", "fur", "grain", "dye", "spice")]
IN_PLAY = {2: 18, 3: 18, 4: 24, 5: 30, 6: 36}


def position(players, top=(), moves=(), orders=None):
    """Every day's pile starts with `top`, and goes on with the other cards from the lowest up."""
    rest = [*CARDS, "gold 10"]
    for card in top:
        rest.remove(card)
    deck = [*top, *rest][: IN_PLAY[players]]
    deal = {"decks": [deck] * 3, "start_order": orders or [list(range(players))] * 3}
    return play(envs.load("medici", players).new_state(deal=deal), *moves)


def play(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def legal(state):
    return state.game.group_actions(state.legal_actions())


def sell(state, cards, buyer, price=1):
    """The selector offers a lot of `cards`, and everyone but the buyer passes."""
    table = state.data[0]
    lot = (table.day, table.turned - table.lot_size)
    while not state.is_over and lot == (table.day, table.turned - table.lot_size):
        if state.is_legal("stop"):
            state.apply("draw" if table.lot_size < cards else "stop")
        else:
            state.apply(f"bid {price}" if state.player == buyer else "pass")
    return state


def test_tied_ships_split_their_places_rounding_down():
    state = position(5)
    table, components = state.data[0], state.game.components[0]
    table.cargo[:5] = [23, 20, 16, 16, 14]
    assert [cargo_pay(table, components, seat, table.cargo[seat]) for seat in range(5)] == [30, 20, 7, 7, 0]


@pytest.mark.parametrize(("levels", "pay"), [([2, 0, 0, 0], [10, 1, 1, 1]), ([7, 6, 6, 1], [30, 12, 12, 0])])
def test_tracks_pay_their_places_and_their_bonuses_in_full(levels, pay):
    state = position(4)
    table, components = state.data[0], state.game.components[0]
    table.levels[0, :4] = levels
    assert [track_pay(table, components, seat, 0, levels[seat]) for seat in range(4)] == pay


@pytest.mark.parametrize(("players", "florins"), [(2, 40), (3, 40), (4, 40), (5, 30), (6, 30)])
def test_starting_florins(players, florins):
    assert position(players).scores == [florins] * players


def test_the_auction_goes_once_round_and_ends_with_the_selector():
    state = position(4, orders=[[2, 0, 1, 3]] * 3)
    assert (state.player, legal(state)) == (2, ["draw", "stop"])
    assert (play(state, "stop").player, legal(state)) == (3, ["pass", "bid 1..40"])
    assert (play(state, "bid 5", "pass", "bid 9").player, legal(state)) == (2, ["pass", "bid 10..40"])
    assert (play(state, "pass").player, state.scores) == (3, [40, 31, 40, 40])


def test_a_third_card_starts_the_auction():
    state = position(3, moves=["draw", "draw"])
    assert (state.player, legal(state)) == (1, ["pass", "bid 1..40"])


def test_a_player_who_cannot_outbid_is_not_asked():
    state = position(3, moves=["stop", "bid 40"])
    assert (state.player, legal(state), state.scores) == (1, ["draw", "stop"], [40, 0, 40])


def test_a_lot_without_a_bid_is_out_for_the_day():
    state = position(2, ["gold 10"], ["stop", "pass", "pass"])
    assert (state.data[0].loaded.sum(), state.data[0].lot_value, state.scores) == (0, 0, [40, 40])


def test_a_lot_that_only_the_selector_can_hold_may_be_drawn():
    state = position(3)
    for buyer in (1, 2):
        sell(state, 3, buyer)
    sell(state, 1, None)
    assert (play(state, "draw").player, legal(state)) == (0, ["draw", "stop"])
    assert (play(state, "draw").player, legal(state)) == (0, ["pass", "bid 1..40"])


def test_no_card_is_drawn_that_no_ship_could_hold():
    state = position(3)
    for buyer in (0, 1, 2):
        sell(state, 3, buyer)
    assert (play(state, "draw").data[0].lot_size, legal(state)) == (2, ["pass", "bid 1..39"])


def test_the_day_goes_on_when_no_rival_has_a_florin():
    state = position(2, moves=["stop", "bid 40"])
    assert (state.player, legal(state)) == (1, ["draw", "stop"])  # a penniless player still selects
    assert (play(state, "stop", "bid 1", "stop").player, legal(state)) == (0, ["pass", "bid 1..39"])


def test_a_full_ship_is_passed_over_as_selector():
    state = sell(sell(position(3), 3, 2), 2, 2)
    assert (state.player, legal(state)) == (0, ["draw", "stop"])


def test_the_last_ship_is_filled_free_and_the_poorest_starts_the_next_day():
    state = position(2, [*(f"cloth {value}" for value in (0, 1, 2, 3, 4, 5, 5)), "gold 10"])
    for cards in (3, 3, 1):
        sell(state, cards, 0, price=10)
    # Seat 0: cargo 20, and cloth 7 for 10 + 20. Seat 1: gold, the other four 0s, fur 1 and grain 1, for 4 x 10.
    assert state.scores == [40 - 30 + 20 + 30, 40 + 0 + 40]
    assert (state.data[0].day, state.player, state.data[0].loaded.sum()) == (1, 0, 0)


def test_a_track_stops_at_seven_and_pays_every_day():
    state = position(2, [*(f"cloth {value}" for value in (0, 1, 2, 3, 4, 5, 5)), "gold 10"])
    for cards in (3, 3, 1) * 3:
        sell(state, cards, 0)
    assert state.data[0].tracks[0, 0] == 7
    assert state.scores == [40 + 3 * (50 - 3), 40 + 3 * 40 + 2 * 10]  # fur and grain reach level 6 on day 3
    assert state.winners == [0]


def test_equally_poor_players_start_by_the_days_order_and_share_the_win():
    state = position(3, orders=[[0, 1, 2], [2, 0, 1], [1, 2, 0]])
    for starter in (0, 2, 1):
        assert state.player == starter
        for _ in range(6):
            sell(state, 3, None)
    # Each day the empty ships split 45, and each commodity 15.
    assert (state.scores, state.winners) == ([40 + 3 * (15 + 5 * 5)] * 3, [0, 1, 2])


def test_the_observation_shows_what_the_lot_would_add():
    state = position(4, ["cloth 5", "gold 10"], ["draw", "stop", "bid 7"])
    seen = state.game.describe(state.observe(2))
    # Cargo goes from a quarter of 60 to 30, and cloth from a quarter of 15 to 10.
    assert np.allclose([seen["cargo_gain"], *seen["rival_gain"]], [1.5, 0.7, 0.7])
    assert np.allclose([seen["lot_value"], seen["high_bid"], seen["bidders_left"]], [3, 0.7, 1])
    assert seen["players"][:, -1].tolist() == [0, 0, 0, 1, 0, 0]  # the high bidder sits three seats on
    assert seen["unseen"].sum() == 34


@pytest.mark.parametrize("players", range(2, 7))
def test_random_games_keep_the_invariants(players):
    for seed in range(5):
        for state in random_game(envs.load("medici", players), seed):
            check_invariants(state)
