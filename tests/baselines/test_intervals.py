"""The intervals mean what they say, by simulation."""

import numpy as np
import pytest

from florentine.baselines.arena.measures.intervals import difference_interval, share_interval, student_t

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


def simulate_side(rng, runs, share, seed_spread, luck):
    """Each run's win share on each deal of four games, for a method whose runs average `share`."""
    skill = share + seed_spread * rng.standard_normal((runs, 1))
    return rng.binomial(4, np.clip(skill * luck, 0, 1)) / 4


@pytest.mark.parametrize(
    ("runs", "spreads", "deals", "least", "most"),
    [
        ((3, 3), (0.04, 0.04), 500, 0.94, 0.985),
        ((3, 3), (0.01, 0.01), 500, 0.94, 0.99),
        ((3, 3), (0.0, 0.0), 100, 0.95, 0.999),
        ((3, 3), (0.05, 0.01), 500, 0.92, 0.98),
        ((3, 1), (0.04, 0.0), 500, 0.90, 0.98),
        ((1, 1), (0.0, 0.0), 100, 0.935, 0.965),
        ((1, 1), (0.0, 0.0), 8, 0.94, 0.995),
    ],
)
def test_the_interval_of_a_difference_covers_deals_and_training_seeds(runs, spreads, deals, least, most):
    rng, covered = np.random.default_rng(0), []
    for _ in range(1500):
        # Part of a deal's luck is shared by all, and part by the runs of one method.
        lucks = rng.uniform(0.6, 1.4, deals) * rng.uniform(0.6, 1.4, (2, deals))
        sides = [simulate_side(rng, *each) for each in zip(runs, (0.35, 0.3), spreads, lucks, strict=True)]
        low, high = difference_interval(*sides)
        covered.append(low <= 0.05 <= high)
    assert least <= np.mean(covered) <= most


@pytest.mark.parametrize(("freedom", "point"), [(1, 12.706), (2, 4.303), (4, 2.776), (30, 2.042), (10**7, 1.960)])
def test_students_t_matches_the_printed_tables(freedom, point):
    assert student_t(freedom) == pytest.approx(point, abs=1e-3)
