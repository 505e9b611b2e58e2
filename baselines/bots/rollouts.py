"""What a move is worth to its mover when a network plays on in every seat."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from florentine.baselines.bots.base import as_array
from florentine.envs import Batch, FlorentineError
from florentine.envs.engine.jit import Array

Assess = Callable[[Array, Array], tuple[Array, Array]]
MOST_AT_ONCE = 8192  # rollouts, which bounds the memory
DRAWS = 1021  # rows of noise


@dataclass(frozen=True)
class Rollouts:
    """A return is the win share, plus the two weights for each point of lead and of score gained."""

    assess: Assess  # the probabilities and the values of observations and masks; a value is the return to come
    lead_weight: float
    score_weight: float
    depth: int  # a rollout ends at its mover's first decision after this many, by anyone
    fade: float  # over this last share of the depth, what happens counts less and less
    temperature: float = 0.0  # at which the rivals draw their moves; at 0 they play the likeliest, as the mover does

    def returns(self, roots: Batch, rows: Array, worlds: Array, actions: Array) -> Array:
        """The return of each action, played in a row of `roots` with its secrets dealt from a world's seed."""
        parts = (slice(start, start + MOST_AT_ONCE) for start in range(0, len(rows), MOST_AT_ONCE))
        return np.concatenate([self._play(roots.take(rows[part]), worlds[part], actions[part]) for part in parts])

    def _play(self, forks: Batch, worlds: Array, actions: Array) -> Array:
        """Each of the mover's later decisions gives an estimate, and a weighted mean of them has less noise."""
        forks.copy = False
        seats, rows = forks.resample(seeds=worlds).player.copy(), np.arange(forks.size)
        start = self._points(forks, seats)
        returns, estimates, weights = np.zeros(forks.size), np.zeros(forks.size), np.ones(forks.size)
        decisions = 0
        while len(rows):
            step = forks.step(actions, rows)
            ahead = step.win_shares[rows, seats[rows]].astype(np.float64)
            is_over, is_own = step.done[rows], step.player[rows] == seats[rows]
            going = rows[~is_over]
            probabilities, values = self.ask(step.observation[going], step.action_mask[going])
            ahead[~is_over] = values

            judged = rows[is_over | is_own]
            estimate = ahead[is_over | is_own] + (self._points(forks, seats) - start)[judged]
            returns[judged] += weights[judged] * (estimate - estimates[judged])
            estimates[judged] = estimate
            left = self.depth - decisions
            weights[judged] = min(left / (self.fade * self.depth), 1.0) if left > 0 else 0.0

            unfinished = weights[going] > 0
            if self.temperature:
                # The noise follows from the world, so every move that is tried in that world meets the same luck.
                noise = _noise(probabilities.shape[1], self.temperature)[(worlds[going] % DRAWS + decisions) % DRAWS]
                noise[is_own[~is_over]] = 1
                probabilities = probabilities * noise
            rows, actions = going[unfinished], probabilities.argmax(axis=1)[unfinished]
            decisions += 1
        return returns

    def _points(self, forks: Batch, seats: Array) -> Array:
        scores = forks.scores
        own = scores[np.arange(forks.size), seats]
        lead = own - (scores.sum(axis=1) - own) / np.maximum(forks.table_sizes - 1, 1)
        return self.lead_weight * lead + self.score_weight * own

    def ask(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        """`assess`, with its answer checked, and every illegal action below every legal one."""
        if not len(masks):
            return np.zeros(masks.shape), np.zeros(0)
        answer = self.assess(observations, masks)
        shapes = [np.shape(part) for part in answer] if isinstance(answer, tuple | list) else [np.shape(answer)]
        if shapes != [masks.shape, masks.shape[:1]]:
            raise FlorentineError(
                f"expert needs probabilities {list(masks.shape)} and values [{len(masks)}] from its network, "
                f"not {' and '.join(str(list(shape)) for shape in shapes[:3])}"
            )
        probabilities, values = np.where(masks, as_array(answer[0]), -1), as_array(answer[1])
        if not (np.isfinite(values).all() and np.isfinite(probabilities).all()):
            raise FlorentineError("expert needs a network that gives a finite value beside finite probabilities")
        return probabilities, values


@cache
def _noise(actions: int, temperature: float) -> Array:
    """The largest of the probabilities times a row of this is a draw from them, as in the Gumbel-max trick."""
    return np.exp(temperature * np.random.default_rng(0).gumbel(size=(DRAWS, actions))).astype(np.float32)
