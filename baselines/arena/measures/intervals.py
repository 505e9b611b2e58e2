"""The error bars of a win share, of a mean of several, and of a difference between two."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.engine.jit import Array

Z = NormalDist().inv_cdf(0.975)
ONE_SIDED_Z = NormalDist().inv_cdf(0.95)
PRIOR = 0.25  # one deal's largest variance
FEW = 3.5  # wins, or losses


def share_interval(deals: Array) -> tuple[float, float]:
    """The 95% interval of a win share, from its mean over the games of each deal.

    It is Wilson's interval for as many coin flips as the deals are worth (Kish's effective sample size).
    The variance is pulled a little towards that of one flip a deal, the most it can be. So the interval is
    never of zero width, and is cautious where there are too few wins or losses to tell how they cluster.
    """
    count, share = len(deals), float(deals.mean())
    dispersion = (float(((deals - share) ** 2).sum()) + PRIOR) / (count * share * (1 - share) + PRIOR)
    return flips_interval(share, count / dispersion)


def flips_interval(share: float, flips: float) -> tuple[float, float]:
    """The 95% interval of a share of independent coin flips."""
    return _lower_bound(share, flips), 1 - _lower_bound(1 - share, flips)


def _lower_bound(share: float, flips: float) -> float:
    spread, wins = Z**2 / flips, share * flips
    bound = (share + spread / 2 - math.sqrt(spread * share * (1 - share) + spread**2 / 4)) / (1 + spread)
    if 0 < wins < FEW:  # Wilson makes too much of a lucky win or two; this is Poisson's bound, after Wilson-Hilferty
        bound = min(bound, share * (1 - 1 / (9 * wins) - ONE_SIDED_Z / (3 * math.sqrt(wins))) ** 3)
    return max(0.0, min(bound, share))


def mean_interval(estimates: Sequence[float], intervals: ArrayLike) -> tuple[float, float]:
    """The 95% interval of the mean of independent estimates. On each side their margins add as squares (MOVER)."""
    margins = np.linalg.norm(np.array(intervals) - np.array(estimates)[:, None], axis=0) / len(estimates)
    mean = float(np.mean(estimates))
    return mean - float(margins[0]), mean + float(margins[1])


def difference_interval(first: Array, second: Array) -> tuple[float, float]:
    """The 95% interval of a difference in mean win share, from two arrays [runs, deals] on the same deals."""
    difference, half = float(first.mean() - second.mean()), margin([[first], [-second]])
    return max(difference - half, -1.0), min(difference + half, 1.0)


def margin(sides: Sequence[Sequence[Array]]) -> float:
    """Half the width of the 95% interval of the sum of the means of some arrays [runs, deals].

    `sides[side][table]` is one array. The arrays of a side share their runs, and those of a table share their deals.

    Runs and deals are crossed random effects. The spread of a side's runs holds their training seeds and the luck that
    each had alone, and what is left of the spread of the deals is the luck that they shared. The sum gets Student's t
    with Satterthwaite's degrees of freedom. The interval is never narrower than that of the deals alone.
    """
    of_deals, terms = [], []
    for arrays in zip(*sides, strict=True):
        deals = np.sum([each.mean(axis=0) for each in arrays], axis=0)
        if (count := len(deals)) == 1:
            return math.inf
        variance = (float(((deals - deals.mean()) ** 2).sum()) + PRIOR) / (count - 1) / count
        of_deals.append((variance, count - 1))
        terms.append((max(variance - sum(map(_own_luck, arrays)), 1e-12), count - 1))
    for side in sides:
        runs = np.sum([each.mean(axis=1) for each in side], axis=0)
        if len(runs) > 1:
            terms.append((float(runs.var(ddof=1)) / len(runs), len(runs) - 1))
    return max(_satterthwaite(terms), _satterthwaite(of_deals))


def _own_luck(side: Array) -> float:
    """The part of the variance of its mean that comes from luck which its runs did not share."""
    runs, deals = side.shape
    if runs == 1:
        return 0.0
    alone = side - side.mean(axis=0) - side.mean(axis=1, keepdims=True) + side.mean()
    return float((alone**2).sum()) / ((runs - 1) * (deals - 1) * runs * deals)


def _satterthwaite(terms: Sequence[tuple[float, int]]) -> float:
    """The margin of a sum of variances, each with its degrees of freedom."""
    variance = sum(part for part, _ in terms)
    return student_t(variance**2 / sum(part**2 / degrees for part, degrees in terms)) * math.sqrt(variance)


def student_t(freedom: float) -> float:
    """The 97.5% point of Student's t. With t = sqrt(freedom) tan(angle), the density is cos(angle) ** (freedom - 1)."""
    freedom, edges = min(freedom, 10_000), np.linspace(0, np.pi / 2, 4001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
