"""The error bar of a win share."""

import math
from statistics import NormalDist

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
    flips = count / dispersion
    return _lower_bound(share, flips), 1 - _lower_bound(1 - share, flips)


def _lower_bound(share: float, flips: float) -> float:
    spread, wins = Z**2 / flips, share * flips
    bound = (share + spread / 2 - math.sqrt(spread * share * (1 - share) + spread**2 / 4)) / (1 + spread)
    if 0 < wins < FEW:  # Wilson makes too much of a lucky win or two; this is Poisson's bound, after Wilson-Hilferty
        bound = min(bound, share * (1 - 1 / (9 * wins) - ONE_SIDED_Z / (3 * math.sqrt(wins))) ** 3)
    return max(0.0, min(bound, share))
