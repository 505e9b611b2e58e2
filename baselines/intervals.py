"""The error bar of a win share."""

import math
from statistics import NormalDist

from florentine.envs.core.jit import Array

Z = NormalDist().inv_cdf(0.975)
PRIOR = 0.25  # one deal's largest variance


def share_interval(deals: Array) -> tuple[float, float]:
    """The 95% interval of a win share, from its mean over the games of each deal.

    It is Wilson's interval for as many coin flips as the deals are worth (Kish's effective sample size).
    The variance is pulled a little towards that of one flip a deal, the most it can be. So the interval is
    never of zero width, and is cautious where there are too few wins or losses to tell how they cluster.
    """
    count, share = len(deals), float(deals.mean())
    dispersion = (float(((deals - share) ** 2).sum()) + PRIOR) / (count * share * (1 - share) + PRIOR)
    spread = Z**2 * dispersion / count
    middle = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(middle - half, share)), min(1.0, max(middle + half, share))
