"""Ratings of simulated tables, where the truth is known."""

import numpy as np
import pytest

from florentine.baselines.arena.measures.tournaments import mixed_lineups
from florentine.baselines.arena.play.matches import Match

choix = pytest.importorskip("choix")

from florentine.baselines.arena.measures.ratings import ELO, finishes_ahead, rate_bots  # noqa: E402


def simulate(rng, strengths, deals, lasting=False):
    """Plackett-Luce tables of four. Luck that is `lasting` stays with a player through the games of a deal."""
    seating = Match(mixed_lineups(len(strengths), 4, deals, rng), None, 0).seating()
    luck = rng.gumbel(size=seating.shape)
    if lasting:
        luck = Match(luck[:, 0], None, 0).seating()
    return seating, np.array(strengths)[seating] + luck


def test_ratings_agree_with_a_fit_to_whole_finishing_orders():
    rng, strengths = np.random.default_rng(0), [0.0, 1.0, -0.5, 2.0, 0.3]
    seating, standings = simulate(rng, strengths, 150)
    orders = np.take_along_axis(seating, np.argsort(-standings), axis=2).reshape(-1, 4)
    whole = choix.ilsr_rankings(5, orders, tol=1e-3)
    ratings = [each.rating for each in rate_bots(finishes_ahead(5, seating, standings), 4, 0, rng, draws=2)]
    assert ratings == pytest.approx(ELO * (whole - whole[0]), abs=15)
    assert ratings == pytest.approx(ELO * np.array(strengths), abs=35)


@pytest.mark.parametrize("lasting", [False, True])
def test_a_ratings_interval_covers_the_truth(lasting):
    rng, strengths, covered = np.random.default_rng(1), [0.0, 0.5, -1.0, 1.5], []
    for _ in range(25):
        estimates = rate_bots(finishes_ahead(4, *simulate(rng, strengths, 25, lasting)), 4, 0, rng, draws=80)
        for truth, each in zip(strengths[1:], estimates[1:], strict=True):
            covered.append(each.interval[0] <= ELO * truth <= each.interval[1])
    assert np.mean(covered) > 0.85  # few draws and few trials keep this quick, and rough


def test_a_bot_that_is_always_last_has_no_lower_bound():
    rng = np.random.default_rng(2)
    ahead = finishes_ahead(3, *simulate(rng, [0.0, 0.5, -100.0], 25))
    anchor, rival, last = rate_bots(ahead, 4, 0, rng, draws=100)
    assert (anchor.rating, anchor.interval) == (0, (0, 0))
    assert rival.interval[1] - rival.interval[0] < 200
    assert last.interval[0] is None
    assert last.rating + 100 < last.interval[1] < -400


def test_a_tie_is_half_and_copies_say_nothing_of_each_other():
    ahead = finishes_ahead(2, np.array([[[0, 1, 1]]]), np.array([[[5, 5, 3]]]))
    assert ahead.tolist() == [[[0, 1.5], [0.5, 0]]]
