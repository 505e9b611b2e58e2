"""The end of The Princes of Florence."""

import pytest
from princes.princes_positions import given, opening, skip_round, with_means, with_works


def finished(state):
    for _ in range(7):
        skip_round(state)
    assert state.is_over
    return state


@pytest.mark.parametrize(
    ("card", "thing", "alone", "shared"),
    [
        ("most-buildings", "tower", 6, 3),
        ("most-jesters", "jester", 6, 3),
        ("most-builders", "builder", 6, 3),
        ("most-landscapes", "park", 7, 4),
        ("most-forests", "forest", 7, 4),
        ("most-lakes", "lake", 6, 3),
        ("most-parks", "park", 5, 3),
        ("most-squares", "chapel", 8, 4),
    ],
)
def test_a_lead_pays_more_alone_than_shared_and_none_is_no_lead(card, thing, alone, shared):
    def score(own, rivals):
        return finished(given(given(opening(), 0, card, *[thing] * own), 2, *[thing] * rivals)).scores[0]

    assert [score(1, 0), score(1, 1), score(0, 1), score(0, 0)] == [alone, shared, 0, 0]


def test_most_works_counts_cards_face_up_and_not_those_in_hand():
    state = given(given(opening(), 0, "most-works"), 1, "painter")
    assert finished(with_works(state, "poet")).scores == [7, 0, 0]


def test_most_squares_counts_area_and_not_pieces():
    assert finished(given(given(opening(), 0, "most-squares", "workshop"), 1, "tower", "park")).scores[0] == 8


@pytest.mark.parametrize(
    ("card", "things", "points"),
    [
        ("all-landscapes", "forest lake park", 8),
        ("all-freedoms", "travel religion opinion", 8),
        ("two-large", "university workshop", 5),
        ("household", "builder jester park park", 7),
        ("patron", "tower chapel studio opera travel opinion", 6),
    ],
)
def test_a_condition_pays_only_when_all_of_it_is_met(card, things, points):
    def score(names):
        state = given(opening(), 0, card, "painter", *names)
        return finished(with_works(state, "composer", "poet", "jurist", "painter")).scores[0]

    things = things.split()
    assert score(things) == points
    assert {score(things[:index] + things[index + 1 :]) for index in range(len(things))} == {0}


@pytest.mark.parametrize(("florins", "points", "winners"), [(200, 1, [1]), (3600, 0, [1]), (3400, 0, [0, 2])])
def test_points_win_then_florins_and_then_the_win_is_shared(florins, points, winners):
    assert finished(with_means(opening(), 1, florins, points)).winners == winners
