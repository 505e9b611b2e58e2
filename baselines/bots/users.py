"""Somebody else's bot. It is shown resampled games, so it cannot see secrets or change the game."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from florentine.baselines.bots.base import AnyPlayer, Bot, check_actions, own_attribute
from florentine.envs import Batch, FlorentineError, State, Step
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.util.checks import quote

# The methods by which a bot plays, one game at a time and many at once, and the steps of those in our own classes.
SINGLE_METHODS, SINGLE_STEPS = {"act", "sit"}, {"choose", "observe", "memory_at"}
BATCH_METHODS, BATCH_STEPS = {"choose_rows"}, {"sit_batch", "observe_rows"}


def playing_owner(player: object) -> object:
    """What decides how a bot plays: the object, its class or the nearest base, whichever first defines one."""
    return next((each for each in (player, *type(player).__mro__) if _defined_by(each, player)), object)


def _defined_by(owner: object, player: object) -> set[str]:
    names = SINGLE_METHODS | BATCH_METHODS
    if isinstance(player, Bot):
        names |= SINGLE_STEPS | BATCH_STEPS
    return {name for name in names if vars(owner).get(name) is not None} if hasattr(owner, "__dict__") else set()


def wrap_player(player: AnyPlayer, name: str, seed: int, remake: Callable[[int], AnyPlayer] | None) -> "UserBot":
    """A subclass that overrides only `act` is asked through that, not through the `choose_rows` that it inherits."""
    defined = _defined_by(playing_owner(player), player)
    if batched := defined & (BATCH_METHODS | BATCH_STEPS):
        return BatchedUserBot(player, name, seed, remake, acts=defined != batched)
    return UserBot(player, name, seed, remake)


class UserBot(Bot):
    """A bot with `act(state)` or `sit(seat)`. `remake` makes it anew from a seed."""

    def __init__(self, player: AnyPlayer, name: str, seed: int, remake: Callable[[int], AnyPlayer] | None) -> None:
        super().__init__(seed)
        self.player: Any = player
        self.name = name
        if isinstance(player, Bot):
            self.made_of, self.network_path = player.made_of, player.network_path
        self.has_memory = callable(own_attribute(player, "sit"))
        self._remake = remake

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        if self._remake is not None:
            self.player = self._remake(seed)

    def sit(self, seat: int) -> "UserBot":
        if not self.has_memory:
            return self
        seated = copy.copy(self)
        seated.player = self.player.sit(seat)
        if not callable(getattr(seated.player, "act", None)):
            raise FlorentineError(f"sit(seat) must return an object with act(state), not {quote(seated.player)}")
        defined = _defined_by(playing_owner(self.player), self.player)
        if "act" in defined and "sit" not in defined and type(seated.player) is not type(self.player):
            raise FlorentineError(
                "it defines act(state), but inherits a sit(seat) that hands each seat to another object, "
                "so its act would never be asked; define sit too"
            )
        return seated

    def choose(self, state: State) -> int:
        return state.game.action_id(self.player.act(state.resample(int(self.rng.integers(MAX_SEED)))))


class BatchedUserBot(UserBot):
    """A bot with `choose_rows(batch, step, rows)`. Unless it `acts` too, a single game is a batch of one."""

    def __init__(
        self, player: AnyPlayer, name: str, seed: int, remake: Callable[[int], AnyPlayer] | None, acts: bool
    ) -> None:
        super().__init__(player, name, seed, remake)
        self._acts = acts
        if not acts:
            self.has_memory = isinstance(player, Bot) and player.has_memory
        self._seated: Bot | None = None  # a subclass of PolicyBot with a memory, once it has sat down at a batch

    def sit(self, seat: int) -> UserBot:
        return super().sit(seat) if self._acts else copy.copy(self)

    def sit_batch(self, batch: Batch) -> Bot:
        return copy.copy(self)

    def forget(self, rows: Array) -> None:
        if self._seated is not None:
            self._seated.forget(rows)

    def choose(self, state: State) -> int:
        if self._acts:
            return super().choose(state)
        batch = Batch.from_states([state], seed=0, keep_history=True)
        return state.game.action_id(self.choose_rows(batch, batch.latest, np.arange(1))[0])

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        shown = batch.take(rows, redeal=False)
        shown.resample(int(self.rng.integers(MAX_SEED)))
        # Each game keeps its row. The other rows would show what their movers know, so they repeat the first game.
        sources = np.zeros(batch.size, np.int64)
        sources[rows] = np.arange(len(rows))
        shown = shown.take(sources)
        if self._seated is None and self.has_memory and isinstance(self.player, Bot):
            self._seated = self.player.sit_batch(shown)
        player = self.player if self._seated is None else self._seated
        return check_actions(player.choose_rows(shown, shown.latest, rows.copy()), len(rows))
