"""Ratings from tables of several bots, in the Plackett-Luce model."""

import math
from dataclasses import dataclass

import numpy as np

from florentine.envs.engine.jit import Array
from florentine.envs.util.extras import needs_extra

with needs_extra("tournament"):
    import choix

ELO = 400 / math.log(10)
DRAWS = 1000
MOST_GROUPS = 500  # deals beyond this many are reweighted in groups, which is as good and costs no more
PRIOR = 0.5  # imagined finishes ahead for each bot, spread over its rivals, which keep every rating finite


@dataclass(frozen=True)
class Estimate:
    """A rating on the Elo scale. A side of its 95% interval that the games do not bound is None."""

    rating: float
    interval: tuple[float | None, float | None]


def finishes_ahead(bots: int, seating: Array, standings: Array) -> Array:
    """For each deal, how often each bot finished ahead of each other one. A tie is half for both.

    `seating` and `standings` are [deals, turns, seats].
    """
    groups = np.arange(len(seating)) % MOST_GROUPS
    ahead = np.zeros((groups.max() + 1, bots, bots))
    for seat, rival in np.ndindex(seating.shape[2], seating.shape[2]):
        result = (1 + np.sign(standings[..., seat] - standings[..., rival])) / 2
        np.add.at(ahead, (groups[:, None], seating[..., seat], seating[..., rival]), result)
    return ahead * (1 - np.eye(bots))


def rate_bots(
    ahead: Array, turns: int, anchor: int | None, rng: np.random.Generator, draws: int = DRAWS
) -> list[Estimate]:
    """Ratings above that of the anchor, by default the best bot, from `finishes_ahead` with `turns` games a deal.

    The model is fitted to all the pairs of each finishing order (rank breaking), which admits ties and copies of a
    bot. The pairs of a deal are not independent, so the interval is a Bayesian bootstrap over whole deals. As in
    Jeffreys' interval, half an imagined deal keeps it wide when one bot is always ahead.
    """
    bots, total = ahead.shape[1], ahead.sum(axis=0)
    prior, others = PRIOR / (bots - 1), 1 - np.eye(bots)
    fitted = _fit(total + prior * others, None)
    anchor = int(fitted.argmax()) if anchor is None else anchor
    drawn = np.empty((draws, bots))
    for draw in range(draws):
        weighted = np.tensordot(rng.exponential(size=len(ahead)), ahead, 1)
        imagined = turns * rng.gamma(prior, size=total.shape) + 1e-4  # an upset may last for a whole deal
        drawn[draw] = _fit(weighted + imagined * others, fitted)
    lows, highs = (ELO * np.quantile(drawn - drawn[:, [anchor]], [0.025, 0.975], axis=0)).tolist()
    # Only a chain of finishes ahead, from a bot to the anchor, shows that it is not endlessly weaker.
    chain = np.linalg.matrix_power((total > 0) | np.eye(bots, dtype=np.bool_), bots)
    return [
        Estimate(
            float(ELO * (fitted[bot] - fitted[anchor])),
            (lows[bot] if chain[bot, anchor] else None, highs[bot] if chain[anchor, bot] else None),
        )
        for bot in range(bots)
    ]


def _fit(ahead: Array, start: Array | None) -> Array:
    return choix.ilsr_pairwise_dense(ahead, initial_params=start, max_iter=10_000, tol=1e-4)
