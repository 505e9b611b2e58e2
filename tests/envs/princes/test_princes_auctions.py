"""The deal and the auction phase of The Princes of Florence."""

import pytest
from princes.princes_positions import florins, given, legal, opening, play, skip_round, with_means


def win(state, item):
    """The player to move opens an item, and the other two pass."""
    return play(state, f"open {item}", "pass", "pass")


def test_the_profession_pile_is_the_cards_in_no_hand_in_the_order_of_the_reshuffle():
    state = play(opening(), *["withdraw"] * 3, "buy profession")
    offer = ["botanist", "alchemist", "bellmaker", "cartographer", "choreographer"]
    assert legal(state) == [f"keep {name}" for name in offer]


def test_an_outbid_opener_is_asked_again_and_a_pass_is_final():
    state = play(opening(), "open jester", "pass", "raise", "raise")
    assert state.player == 2
    play(state, "pass")
    assert florins(state) == [3100, 3500, 3500]


def test_the_first_player_still_in_opens_and_an_item_is_sold_once_a_round():
    state = play(opening(), "open jester", "raise", "pass", "pass")
    assert (state.player, florins(state)) == (0, [3500, 3200, 3500])
    assert "open jester" not in legal(state)


def test_the_last_player_in_pays_200():
    state = play(opening(), "withdraw", "withdraw", "open jester")
    assert (florins(state), state.player) == ([3500, 3500, 3300], 0)
    assert "end turn" in legal(state)


def test_the_start_passes_left():
    assert skip_round(opening()).player == 1


def test_what_florins_do_not_cover_is_paid_in_points():
    state = win(with_means(opening(), 0, florins=100, points=5), "jester")
    assert (florins(state)[0], state.scores[0]) == (0, 4)


def test_a_bidder_without_the_means_passes_unasked():
    state = play(with_means(opening(), 1, florins=100, points=1), "open jester")
    assert state.player == 2


def test_a_price_is_paid_before_the_points_that_it_earns():
    state = with_means(given(opening(), 0, "builder"), 0, florins=100, points=0)
    assert legal(state) == ["withdraw"]


def test_a_second_builder_earns_3_and_a_fourth_cannot_be_taken():
    assert win(opening(), "builder").scores[0] == 0
    assert win(given(opening(), 0, "builder"), "builder").scores[0] == 3
    assert "open builder" not in legal(given(opening(), 0, *["builder"] * 3))


@pytest.mark.parametrize(
    ("owned", "any_type", "points"), [((), True, 0), (("park",), False, 3), (("lake",), False, 0), (("lake",), True, 3)]
)
def test_a_repeated_landscape_earns_3(owned, any_type, points):
    state = win(given(opening(any_landscape_repeats=any_type), 0, *owned), "park")
    assert play(state, "orient 0", "place f6").scores[0] == points


def test_a_landscape_that_does_not_fit_cannot_be_taken():
    state = given(opening(), 0, *["forest"] * 5, *["lake"] * 3)
    assert "open forest" not in legal(state)
    assert "open jester" in legal(state)


def test_a_new_recruiting_card_may_be_used_at_once_a_single_time():
    state = given(given(opening(), 0, "travel", "lake"), 1, "recruiting")
    play(state, *["withdraw"] * 3, "work poet", "points 0", *["end turn"] * 3)
    assert legal(win(state, "recruiting")) == ["hold", "recruit poet"]
    assert play(state, "recruit poet").player == 2
