"""The games of a run: who sits where, where they start, and the reward."""

from collections.abc import Sequence

import numpy as np

from florentine.baselines.arena.play.seating import LEARNER, BatchSeating
from florentine.baselines.bots.base import Bot
from florentine.envs import Batch, Game, State, Step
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


class Tables:
    """Each step is one move in every game, whoever makes it.

    Waiting for the learner's turn instead would leave most games idle behind the one with the longest wait.
    """

    def __init__(
        self, game: Game, settings: Settings, size: int, rng: np.random.Generator, starts: Sequence[State] = ()
    ) -> None:
        self.batch = Batch(
            game,
            size,
            int(rng.integers(MAX_SEED)),
            "score",
            settings.engine_threads,
            copy=False,
            players=settings.players,
            keep_history=settings.has_rivals,
        )
        self.rivals: Sequence[Bot] = []  # who are drawn for the games that are dealt from now on
        self._settings, self._rng, self._rows = settings, rng, np.arange(size)
        self._seating = BatchSeating(self.batch)
        self._starts = {size: [each for each in starts if each.game.players == size] for size in settings.players}
        self._results = np.zeros(3)

    def reset(self) -> None:
        self.latest = self.batch.reset()
        self._open(self._rows)
        if not self.rivals and not self._settings.starts:  # a rival with a memory must see its games from their start
            self._stagger()

    def learner_rows(self) -> Array:
        """The games in which the learner is to move."""
        return np.flatnonzero(self._seating.movers(self.latest) == LEARNER)

    def step(self, actions: Array) -> tuple[Array, Array]:
        """Play the learner's `actions` and the rivals' own. Returns every seat's reward, and which games ended."""
        self._seating.choose(self.latest, self._rows, actions)
        step = self.latest = self.batch.step(actions)
        rewards, dones = shaped_rewards(step, self.batch.table_sizes, self._settings), step.done.copy()
        if len(ended := np.flatnonzero(dones)):
            self._count(step, ended)
            self._open(ended)
        return rewards, dones

    def take_results(self) -> list[float]:
        """The games that ended since the last call, and the sums of the learner's mean score and win share in them."""
        results, self._results = self._results, np.zeros(3)
        return results.tolist()

    def _count(self, step: Step, ended: Array) -> None:
        is_present = np.arange(self.batch.game.players) < self.batch.table_sizes[ended, None]
        own = (self._seating.seats[ended, :-1] == LEARNER) & is_present
        weights = own / own.sum(axis=1, keepdims=True)
        self._results += (
            len(ended),
            (step.final_scores[ended] * weights).sum(),
            (step.win_shares[ended] * weights).sum(),
        )

    def _stagger(self) -> None:
        """Play each game at random to another depth, or for many updates all would be in the same round."""
        depths = self._rng.random(self.batch.size) * self.batch.play_out().decisions
        for move in range(int(depths.max())):
            rows = np.flatnonzero(depths > move)
            self.latest = self.batch.step(self.batch.random_actions()[rows], rows)

    def _open(self, rows: Array) -> None:
        """Set up games that have just been dealt."""
        if self._settings.starts:
            self._move_to_starts(rows)
        seating = np.full((len(rows), self.batch.game.players), LEARNER)
        if self.rivals:  # a game is self-play, or has the learner in one seat and a rival drawn for each of the others
            seating = self._rng.integers(len(self.rivals), size=seating.shape)
            seating[np.arange(len(rows)), self._rng.integers(self.batch.table_sizes[rows])] = LEARNER
            seating[self._rng.random(len(rows)) < self._settings.self_play] = LEARNER
        self._seating.seat(rows, self.rivals, seating)

    def _move_to_starts(self, rows: Array) -> None:
        """With their secrets dealt afresh, or the learner would learn the order of each position's decks by heart."""
        chosen, states = [], []
        for row in rows[self._rng.random(len(rows)) < self._settings.starts_share]:
            if starts := self._starts[int(self.batch.table_sizes[row])]:
                chosen.append(row)
                states.append(starts[self._rng.integers(len(starts))].resample(int(self._rng.integers(MAX_SEED))))
        if chosen:
            self.latest = self.batch.reset(states=states, rows=chosen)
