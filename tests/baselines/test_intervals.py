"""The intervals mean what they say, by simulation."""

import numpy as np
import pytest

from florentine.baselines.arena.intervals import share_interval

TRIALS = 500


def independent(rng, truth, shape):
    return rng.binomial(4, truth, shape) / 4


def correlated(rng, truth, shape):
    """Some deals suit the agent in every seat: two games of a deal have a correlation of 1/3."""
    return rng.binomial(4, rng.beta(2 * truth, 2 * (1 - truth), shape)) / 4


def all_or_nothing(rng, truth, shape):
    return rng.binomial(1, truth, shape).astype(float)


def lucky_seats(rng, truth, shape):
    """The deal favours some seats, as between like bots, so its games are correlated negatively."""
    return np.floor(4 * truth + rng.random(shape)) / 4


def coverage(deals, truth):
    return np.mean([low <= truth <= high for low, high in map(share_interval, deals)])


@pytest.mark.parametrize("model", [independent, correlated, all_or_nothing, lucky_seats])
def test_a_win_shares_interval_covers_the_truth_at_any_share(model):
    rng = np.random.default_rng(0)
    covered = {
        (count, truth): coverage(model(rng, truth, (TRIALS, count)), truth)
        for count in (10, 50, 500)
        for truth in (0.002, 0.02, 0.25, 0.6, 0.98, 0.998)
    }
    # Wins are whole numbers, so no interval covers exactly 95% at every share.
    assert min(covered.values()) > 0.9, covered
    assert np.mean(list(covered.values())) > 0.94, covered


@pytest.mark.parametrize("model", [independent, correlated, all_or_nothing, lucky_seats])
def test_a_win_shares_interval_is_no_wider_than_it_must_be(model):
    assert 0.935 < coverage(model(np.random.default_rng(1), 0.4, (2000, 200)), 0.4) < 0.97


@pytest.mark.parametrize("share", [0.0, 0.25, 1.0])
@pytest.mark.parametrize("count", [1, 500])
def test_deals_that_all_agree_still_leave_doubt(share, count):
    low, high = share_interval(np.full(count, share))
    assert 0 <= low <= share <= high <= 1
    assert high > low
