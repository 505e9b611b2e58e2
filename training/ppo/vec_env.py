"""A `Batch` as Stable-Baselines3's `VecEnv`, with the learner in some seats and rivals in the others."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv

from florentine.baselines.arena.seating import LEARNER, BatchSeating
from florentine.baselines.bots.base import Bot
from florentine.envs import Batch, Game
from florentine.envs.core.episodes import observation_space
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.settings import Settings


class SeatVecEnv(VecEnv):
    """Each step is one move in every game, whoever makes it, and returns every seat's reward.

    Waiting for the learner's turn instead would leave most games idle behind the one with the longest wait.
    """

    def __init__(self, game: Game, settings: Settings, rng: np.random.Generator) -> None:
        self._settings, self._rng, self._seed = settings, rng, int(rng.integers(MAX_SEED))
        self._make_batch(game, keep_history=bool(settings.against or settings.past or settings.early))
        self.render_mode = None
        super().__init__(settings.envs, observation_space(game), spaces.Discrete(game.num_actions))
        self.rivals: Sequence[Bot] = []
        self.results: list[tuple[float, float]] = []  # the learner's mean score and win share in finished games
        self._rows = np.arange(settings.envs)
        self._present = np.arange(game.players) < self.batch.table_sizes[:, None]

    def reset(self) -> Array:
        if self.rivals and not self.batch.keep_history:
            self._make_batch(self.batch.game, keep_history=True)
        self.latest = self.batch.reset()
        self._seat(self._rows)
        return self.latest.observation

    def action_masks(self) -> Array:
        return self.latest.action_mask

    def learner_rows(self) -> Array:
        """The games in which the learner is to move. `step` ignores the actions given for the others."""
        return np.flatnonzero(self._seating.movers(self.latest) == LEARNER)

    def step_async(self, actions: Array) -> None:
        self._actions = actions.copy()
        self._seating.choose(self.latest, self._rows, self._actions)

    def step_wait(self) -> Any:
        step, settings = self.batch.step(self._actions), self._settings
        self.latest, rewards = step, step.win_shares.copy()
        scored = np.flatnonzero(step.rewards.any(axis=1))
        change, rivals = step.rewards[scored], self.batch.table_sizes[scored, None] - 1
        lead = change - (change.sum(axis=1, keepdims=True) - change) / rivals
        rewards[scored] += settings.lead_weight * lead + settings.score_weight * change
        if len(ended := np.flatnonzero(step.done)):
            own = (self._seating.seats[ended, :-1] == LEARNER) & self._present[ended]
            scores, shares = ((each[ended] * own).sum(1) / own.sum(1) for each in (step.final_scores, step.win_shares))
            self.results += zip(scores.tolist(), shares.tolist(), strict=True)
            self._seat(ended)
        return step.observation, rewards, step.done, []

    def _make_batch(self, game: Game, keep_history: bool) -> None:
        size, threads, players = self._settings.envs, self._settings.engine_threads, self._settings.players
        self.batch = Batch(game, size, self._seed, "score", threads, False, players=players, keep_history=keep_history)
        self._seating = BatchSeating(self.batch)

    def _seat(self, rows: Array) -> None:
        """A game is self-play, or has the learner in one seat and a rival drawn for each of the others."""
        if self.rivals:
            seating = self._rng.integers(len(self.rivals), size=(len(rows), self.batch.game.players))
            seating[np.arange(len(rows)), self._rng.integers(self.batch.table_sizes[rows])] = LEARNER
            seating[self._rng.random(len(rows)) < self._settings.self_play] = LEARNER
            self._seating.seat(rows, self.rivals, seating)
        elif self._seating.bots:
            self._seating.seat(rows, [], np.full((len(rows), self.batch.game.players), LEARNER))

    # The rest of `VecEnv` speaks of separate envs, and there is only this one.

    def close(self) -> None:
        """A batch holds nothing to release."""

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any) -> list[Any]:
        results = getattr(self, method_name)(*arguments, **keywords)
        return [results[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
