"""What training changes in its games: the reward, and where they begin."""

import numpy as np

from florentine.envs import Batch, State, Step
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.settings import Settings


def shaped_rewards(step: Step, table_sizes: Array, settings: Settings) -> Array:
    """Each seat's win share, plus a little for each point of lead and of score. `step` is of the reward `score`."""
    rewards, scored = step.win_shares.copy(), np.flatnonzero(step.rewards.any(axis=1))
    points, sizes = step.rewards[scored], table_sizes[scored, None]
    lead = points - (points.sum(axis=1, keepdims=True) - points) / (sizes - 1)
    is_present = np.arange(points.shape[1]) < sizes
    rewards[scored] += (settings.lead_weight * lead + settings.score_weight * points) * is_present
    return rewards


def stagger(batch: Batch, rng: np.random.Generator) -> None:
    """Play each game at random to another depth, or for many updates all would be in the same round."""
    depths = rng.random(batch.size) * batch.play_out().decisions
    for move in range(int(depths.max())):
        rows = np.flatnonzero(depths > move)
        batch.step(batch.random_actions()[rows], rows)


def move_to_starts(batch: Batch, rows: Array, starts: dict[int, list[State]], rng: np.random.Generator) -> None:
    """Put positions in these rows. Their secrets are dealt afresh, or the learner would learn the decks by heart.

    `starts` holds them by table size.
    """
    chosen, states = [], []
    for row in rows:
        if fitting := starts[int(batch.table_sizes[row])]:
            chosen.append(row)
            states.append(fitting[rng.integers(len(fitting))].resample(int(rng.integers(MAX_SEED))))
    if chosen:
        batch.reset(states=states, rows=chosen)
