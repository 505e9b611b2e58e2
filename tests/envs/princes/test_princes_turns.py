"""The action phase of The Princes of Florence."""

import pytest
from princes.princes_positions import (
    edited,
    first_turn,
    florins,
    given,
    legal,
    opening,
    play,
    row,
    skip_round,
    with_works,
)

from florentine.envs.princes.state import BONUS_NAMES, CELL_NAMES, THING_NAMES


def cells_of(state, piece):
    grid = state.data["grids"][0, 0]
    return [cell for cell, name in zip(CELL_NAMES, grid, strict=True) if name == THING_NAMES.index(piece)]


@pytest.mark.parametrize(("builders", "price"), [(0, 700), (1, 300), (2, 300), (3, 0)])
def test_a_building_earns_3_and_builders_lower_its_price(builders, price):
    state = play(given(first_turn(), 0, *["builder"] * builders), "build tower", "orient 0", "place a1")
    assert (florins(state)[0], state.scores[0]) == (3500 - price, 3)
    assert "build tower" not in legal(state)


@pytest.mark.parametrize(
    ("building", "orientations"),
    [("tower", [0, 1]), ("chapel", [0, 1, 2, 3]), ("hospital", [0, 1, 4, 5]), ("workshop", range(8))],
)
def test_an_orientation_is_legal_only_if_no_lower_one_has_its_shape(building, orientations):
    assert legal(play(first_turn(), f"build {building}")) == [f"orient {number}" for number in orientations]


@pytest.mark.parametrize(
    ("orientation", "cells"),
    [(0, "b1 b2 c2 d2 c3"), (1, "c1 d1 b2 c2 c3"), (4, "d1 b2 c2 d2 c3"), (5, "c1 b2 c2 c3 d3")],
)
def test_a_piece_is_mirrored_then_turned_clockwise_and_placed_by_its_box(orientation, cells):
    state = play(first_turn(), "build library", f"orient {orientation}", "place b1")
    assert cells_of(state, "library") == cells.split()


def test_buildings_may_share_a_corner_but_no_edge_until_the_second_builder():
    apart = legal(play(given(first_turn(), 0, "builder"), "build tower", "orient 0"))
    assert "place d5" in apart and "place a5" not in apart and "place d6" not in apart
    touching = legal(play(given(first_turn(), 0, "builder", "builder"), "build tower", "orient 0"))
    assert len(touching) == 5 * 5 + 2 * 2


def test_a_landscape_may_touch_the_palazzo():
    assert "place d6" in legal(play(opening(), "open park", "pass", "pass", "orient 0"))


def test_one_freedom_and_one_profession_a_turn_but_two_bonus_cards():
    assert not legal(play(first_turn(), "freedom travel"), "freedom")
    for purchase, again in (("buy profession", False), ("buy bonus", True)):
        state = play(first_turn(), purchase)
        while "end turn" not in legal(state):
            state.apply(state.legal_actions()[0])
        assert (purchase in legal(state)) == again


def test_there_is_one_freedom_fewer_than_players():
    state = play(first_turn(), "freedom travel", "end turn", "freedom travel", "end turn")
    assert legal(state, "freedom") == ["freedom religion", "freedom opinion"]


def test_the_last_card_returned_is_the_bottom_one():
    state = play(first_turn(), "buy bonus", "keep per-forest", "return per-builder", "return per-building")
    play(state, "return per-freedom")
    returned = ["per-builder", "per-building", "per-freedom", "per-small-or-landscape"]
    assert [row(state, 0, "bonus_cards", name)["depth"] for name in returned] == [1.6, 1.7, 1.8, 1.9]


def composer():
    return given(first_turn(), 0, "opera", "lake", "opinion")


@pytest.mark.parametrize(("points", "paid"), [(0, 1300), (6, 100)])
def test_the_composer_with_all_it_likes_and_two_other_professions_is_worth_13(points, paid):
    state = play(composer(), "work composer")
    assert legal(state) == [f"points {number}" for number in range(7)]
    play(state, f"points {points}")
    assert (state.scores[0], florins(state)[0]) == (points, 3500 + paid)


def test_each_jester_adds_2_and_a_second_landscape_nothing():
    state = play(given(composer(), 0, "jester", "jester", "lake"), "work composer", "points 0")
    assert florins(state)[0] == 3500 + 1700


def test_a_work_must_reach_the_least_value_with_the_bonus_cards_that_it_needs():
    state = given(first_turn(), 0, "travel")
    assert legal(state, "work") == []
    state = given(state, 0, "per-freedom", "per-park")
    assert legal(state, "work") == ["work poet"]
    assert legal(play(state, "work poet")) == ["add per-freedom", "add per-park"]
    assert legal(play(state, "add per-freedom")) == ["finish", "add per-park"]
    assert legal(play(state, "add per-park"))[-1] == "points 4"


def test_the_least_value_rises():
    state = given(opening(), 1, "university")
    assert legal(play(state.clone(), *["withdraw"] * 3, "end turn"), "work")
    assert not legal(play(skip_round(state), *["withdraw"] * 3), "work")


def test_works_of_13_and_7_count_as_13_for_the_best_work():
    state = given(
        given(first_turn(), 0, "opera", "lake", "opinion", "per-prestige-or-freedom"), 1, "university", "forest"
    )
    state = given(state, 1, "jester", "jester")
    play(state, "work composer", "finish", "points 0", "work poet", "points 0")
    assert florins(state)[0] == 3500 + 1300 + 700
    assert play(state, "work philosopher", "points 0", "end turn", "end turn").scores == [0, 3, 0]


def test_all_who_tie_for_the_best_work_earn_3_once():
    state = given(given(first_turn(), 1, "university"), 2, "workshop")
    play(state, "end turn", "work theologian", "points 0", "work philosopher", "points 0")
    assert play(state, "work goldsmith", "points 0", "end turn").scores == [0, 3, 3]


def test_a_recruit_can_be_worked_at_once_and_stolen_back_and_the_card_left_behind_counts():
    state = given(given(composer(), 0, "recruiting"), 1, "recruiting", "opera")
    play(state, "work composer", "points 0", "end turn", "recruit composer", "work composer", "points 0")
    assert florins(state)[:2] == [3500 + 1400, 3500 + 800]
    play(state, "end turn", "end turn", *["withdraw"] * 3, "end turn", "end turn")
    play(state, "recruit composer", "work composer", "points 0")
    assert florins(state)[0] == 3500 + 1400 + 1400


def test_recruiting_is_no_action_and_never_of_ones_own_work():
    state = given(given(composer(), 0, "recruiting"), 1, "recruiting", "builder")
    assert not legal(play(state, "work composer", "points 0"), "recruit")
    play(state, "end turn", "freedom travel", "build tower", "orient 0", "place a1")
    assert legal(state) == ["end turn", "recruit composer"]


EXAMPLE = dict(zip(BONUS_NAMES, [5, 5, 4, 4, 4, 3, 2, 4, 6, 2, 0, 3, 4, 3, 0, 2, 3, 3, 2, 5], strict=True))


@pytest.mark.parametrize(("card", "value"), EXAMPLE.items())
def test_the_bonus_cards_of_the_example_player(card, value):
    things = ["builder", "builder", "university", "workshop", "opera", "tower", "chapel", "forest", "forest", "lake"]
    small = edited({"landscapes.forest": "#", "landscapes.lake": "#"})  # so that all the pieces fit
    state = given(
        first_turn(components=small), 0, *things, "prestige", "travel", "opinion", "recruiting", "painter", card
    )
    state = play(with_works(state, "poet", "jurist"), "work composer", f"add {card}", "points 0")
    assert florins(state)[0] == 3500 + 100 * (15 + value)
