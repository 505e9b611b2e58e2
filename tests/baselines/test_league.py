import numpy as np
import pytest

from florentine import envs
from florentine.baselines.arena.play.league import LEARNER, League
from florentine.envs.core.seeds import deal_seeds


def shares(drawn):
    return (np.bincount(drawn.ravel()) / drawn.size).tolist()


@pytest.mark.parametrize("rivals", [["a", "b", "c"], ("a", "b", "c"), dict.fromkeys("abc", 0.2)])
def test_rivals_of_equal_weight_are_drawn_as_the_frozen_suite_draws_them(rivals):
    assert League(rivals, [4]).draw([4] * 9, 5).ravel().tolist() == (deal_seeds(5, 27) % 3).tolist()


def test_each_rival_is_drawn_by_its_weight_in_either_form():
    league = League({"a": 3, "never": 0, "b": np.float32(1)}, [4])
    drawn = league.draw([4] * 4000, 0)
    assert shares(drawn) == pytest.approx([0.75, 0, 0.25], abs=0.01)
    assert np.array_equal(drawn[:7], League(league.given(), [4], np.array([6, 0, 2])).draw([4] * 7, 0))


def test_a_lineup_is_drawn_whole_at_the_size_that_it_fills():
    league = League({("a", "a", "b"): 0.6, ("b", "a", "a"): 0.2, "c": 0.2, ("a", "b"): 0.6}, [3, 4])
    assert league.bots == ["a", "b", "c"]
    drawn = league.draw([3, 4] * 4000, 1)
    lineups, counts = np.unique(drawn[1::2], axis=0, return_counts=True)
    assert lineups.tolist() == [[0, 0, 1], [1, 0, 0], [2, 2, 2]]
    assert counts / 4000 == pytest.approx([0.6, 0.2, 0.2], abs=0.02)
    assert shares(drawn[::2, 0]) == pytest.approx([0.75, 0, 0.25], abs=0.02)


def test_a_lineup_sits_clockwise_from_the_learner():
    seating = League([["a", "b", "c"], ["c", "b"]], [3, 4]).seating([4, 3], [2, 1], 0)
    assert (seating[0].tolist(), seating[1, :3].tolist()) == ([1, 2, LEARNER, 0], [1, LEARNER, 2])


@pytest.mark.parametrize(
    ("rivals", "weights", "message"),
    [
        *(({"a": 1, "b": bad}, None, "the weight of 'b' must be") for bad in (-1, np.nan, np.inf, "3", None, True)),
        ({"a": 0, "b": 0}, None, "are all 0"),
        ({"a": 1}, [1], "no weights beside it"),
        (["a", "b"], [1], "one weight for each of the 2 rivals, not 1"),
        ({("a", "b"): 1}, None, "the 3 rivals at a table of 4, not 2"),
        ({}, None, "at least one"),
    ],
)
def test_a_slip_in_a_league_is_named(rivals, weights, message):
    with pytest.raises(envs.FlorentineError, match=message):
        League(rivals, [4], weights)
