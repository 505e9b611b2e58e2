"""What The Princes of Florence hides, and what a player remembers."""

import numpy as np
import pytest
from princes.princes_positions import first_turn, given, opening, play, row, with_means
from support import random_game

from florentine import baselines, envs
from florentine.envs.princes import state as game


def after_choosing():
    """Seat 0 has looked at five of the twelve professions in the pile, and put four under it."""
    returns = ["return choreographer", "return bellmaker", "return alchemist"]
    return play(first_turn(), "buy profession", "keep cartographer", *returns)


def test_only_the_player_who_put_a_card_under_knows_its_depth():
    state = after_choosing()
    assert [row(state, seat, "professions", "bellmaker")["depth"] for seat in range(3)] == [0.9, 0, 0]
    assert "bellmaker 9" in state.view(0)


def test_a_card_is_remembered_until_someone_looks_at_it():
    state = play(after_choosing(), "end turn", "buy profession")
    assert row(state, 0, "professions", "bellmaker")["depth"] == 0.4
    while state.player == 1:
        state.apply(state.legal_actions()[0])
    play(state, "buy profession")
    assert row(state, 0, "professions", "bellmaker")["depth"] == 0


def test_resampling_keeps_remembered_cards_and_moves_all_the_others():
    twins = [after_choosing().resample(seed).data[0] for seed in range(30)]
    places = np.array([twin.piles[game.PROFESSION_DECK, :11] for twin in twins])
    assert [len(set(cards)) > 1 for cards in places.T] == [True] * 7 + [False] * 4
    assert [len({twin.hands[seat] for twin in twins}) > 1 for seat in range(3)] == [False, True, True]


def test_the_card_given_back_in_the_deal_is_forgotten():
    botanist = 1 << game.CARD_NAMES.index("botanist")
    assert any(opening().resample(seed).data["hands"][0, 1] & botanist for seed in range(60))


def test_a_recruited_profession_stays_public_in_the_hand():
    state = given(given(first_turn(), 0, "opera"), 1, "recruiting")
    play(state, "work composer", "points 0", "end turn", "recruit composer", "end turn")
    seen = row(state, 2, "professions", "composer")
    assert (seen["rival"], seen["face up"], row(state, 2, "professions", "theologian")["rival"]) == (0.5, 0, 0)
    assert row(state, 1, "professions", "composer")["rival"] == -0.25
    composer = 1 << game.CARD_NAMES.index("composer")
    assert all(state.resample(seed).data["hands"][0, 1] & composer for seed in range(10))


@pytest.mark.parametrize("open_money", [False, True])
def test_rivals_florins_show_only_with_open_money(open_money):
    rich, poor = opening(open_money=open_money), with_means(opening(open_money=open_money), 1, 900, 0)
    assert np.array_equal(rich.observe(0), poor.observe(0)) != open_money
    assert (rich.view(0) == poor.view(0)) != open_money
    assert row(poor, 1, "players", 0)["florins"] == 0.9


@pytest.mark.parametrize("players", game.PLAYER_COUNTS)
def test_a_seat_that_is_not_to_move_sees_none_of_the_movers_secrets(players):
    for number, state in enumerate(random_game(envs.load("princes", players), 3)):
        if state.is_over or number % 3:
            continue
        seat, twin = (state.player + 1) % players, state.clone()
        record = twin.data[0]
        # The offer is set aside as if it were in the mover's hand, and everything is dealt anew for `seat`.
        record.player, record.offer = seat, 0
        record.hands[state.player] |= state.data[0].offer
        twin = twin.resample(number)
        record = twin.data[0]
        record.player = state.player
        secret = record.hands[state.player] & game.DECK_CARDS[record.deck] & ~record.recruited
        for _ in range(int(state.data[0].offer).bit_count()):
            record.offer |= secret & -secret
            secret &= secret - 1
        record.hands[state.player] ^= record.offer
        record.florins[state.player] += 700
        assert np.array_equal(twin.observe(seat), state.observe(seat))
        assert twin.view(seat) == state.view(seat)
        assert max(map(len, state.view(None).splitlines())) <= 100


def test_the_heuristic_does_not_read_rivals_florins():
    table = envs.load("princes", 4)
    bot, state = baselines.load_bot("heuristic", table), table.new_state(seed=2)
    while not state.is_over:
        twin, action = state.clone(), bot.act(state)
        twin.data["florins"][0, np.arange(game.SEATS) != state.player] = 0
        assert bot.act(twin) == action
        state.apply(action)
