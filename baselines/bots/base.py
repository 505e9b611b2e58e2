"""What a bot is, and the simplest ones."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from florentine.envs import Batch, FlorentineError, State, Step
from florentine.envs.core.checks import check_seed, quote
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED


class Player(Protocol):
    """All that a user's bot needs."""

    def act(self, state: State) -> int: ...


class Bot(ABC):
    """A packaged bot. It is trusted with true states, and can move in many games at once."""

    name: str

    def __init__(self, seed: int | None = 0) -> None:
        self.rng = np.random.default_rng(check_seed(seed))

    def reseed(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def act(self, state: State) -> int:
        """The id of the action that the bot plays."""
        if state.is_over:
            raise FlorentineError(f"{self.name} has no move: the game is over")
        return self.choose(state)

    @abstractmethod
    def choose(self, state: State) -> int:
        """`act`, for a game that is not over."""

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Any:
        """An action for each of `rows`, in a batch whose latest step is `step`."""
        return [self.choose(batch.state(row)) for row in rows]


class RandomBot(Bot):
    """Plays every legal action equally often."""

    name = "random-v0"

    def choose(self, state: State) -> int:
        legal = state.legal_actions()
        return legal[int(self.rng.random() * len(legal))]

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        masks = step.action_mask[rows]
        counts = np.count_nonzero(masks, axis=1)
        picks = np.cumsum(counts) - counts + (self.rng.random(len(rows)) * counts).astype(np.int64)
        return np.flatnonzero(masks)[picks] % masks.shape[1]


class PolicyBot(Bot):
    """Plays any `policy(observations[n, size], masks[n, actions]) -> actions[n]`."""

    def __init__(self, policy: Callable[[Array, Array], Any], name: str = "policy") -> None:
        super().__init__()
        if not callable(policy):
            raise FlorentineError(f"a policy must be callable with observations and masks, not {quote(policy)}")
        self.policy = policy
        self.name = name

    def choose(self, state: State) -> int:
        return state.game.action_id(self._ask(state.observe()[None], state.action_mask()[None])[0])

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        return self._ask(step.observation[rows], step.action_mask[rows])

    def _ask(self, observations: Array, masks: Array) -> Array:
        answer = self.policy(observations, masks)
        actions = np.asarray(answer.tolist() if hasattr(answer, "device") else answer)  # a tensor, anywhere
        if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
            raise FlorentineError(
                f"a policy must return one whole number for each of its {len(masks)} observations, "
                f"not {actions.dtype} of shape {actions.shape}"
            )
        return actions


class UserBot(Bot):
    """Somebody else's bot. It is shown resampled states, so it cannot see secrets or change the game."""

    def __init__(self, player: Player, name: str, seed: int, remake: Callable[[int], Player] | None) -> None:
        super().__init__(seed)
        self.player = player
        self.name = name
        self._remake = remake

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        if self._remake is not None:
            self.player = self._remake(seed)

    def choose(self, state: State) -> int:
        return state.game.action_id(self.player.act(state.resample(int(self.rng.integers(MAX_SEED)))))
