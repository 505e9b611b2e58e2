"""What a bot is, and the simplest ones."""

from __future__ import annotations

import copy
import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np

from florentine.envs import Batch, Encoder, FlorentineError, Game, State, Step
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import check_seed, quote


class Player(Protocol):
    """All that a user's bot needs."""

    def act(self, state: State) -> int: ...


class SitsDown(Protocol):
    """A user's bot with a memory. What `sit` returns plays one seat of one game."""

    def sit(self, seat: int) -> Player: ...


class PlaysRows(Protocol):
    """A user's bot that moves in many games at once."""

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Any: ...


AnyPlayer: TypeAlias = Player | SitsDown | PlaysRows
Factory: TypeAlias = Callable[[Game, int], AnyPlayer]
BotLike: TypeAlias = str | os.PathLike[str] | AnyPlayer | Factory
UNNAMED = "policy"
WAYS_TO_PLAY = "act(state), sit(seat) or choose_rows(batch, step, rows)"


def own_attribute(thing: object, name: str) -> Any:
    """None if it has none. What `__getattr__` passes on does not count, since it belongs to another object."""
    return None if inspect.getattr_static(thing, name, None) is None else getattr(thing, name, None)


def can_play(thing: object) -> bool:
    methods = (own_attribute(thing, method) for method in ("act", "sit", "choose_rows"))
    return not isinstance(thing, type) and any(map(callable, methods))


def is_factory(thing: object) -> bool:
    """Whether it is to be called with `(game, seed)` for a bot."""
    return isinstance(thing, type) or (callable(thing) and not can_play(thing) and not hasattr(thing, "act"))


def is_list(bots: object) -> bool:
    return isinstance(bots, list | tuple) and not can_play(bots)


def as_list(bots: Any) -> list[Any]:
    """One bot, or several, as a list."""
    return list(bots) if isinstance(bots, list | tuple | Iterator) and not can_play(bots) else [bots]


def past_decisions(state: State, start: int = 0) -> Iterator[State]:
    """The earlier positions in which the seat to move had to decide, from move number `start` on."""
    moves = state.moves
    if any(mover == state.player for mover, _ in moves[start:]):
        past = state.game.new_state(deal=state.to_record()["deal"])
        for number, (mover, action) in enumerate(moves):
            if number >= start and mover == state.player:
                yield past
            past.apply(action)


class Bot(ABC):
    """A bot as the arena asks it: with true states, and perhaps for many games at once."""

    name: str
    made_of: str | None = None  # the sha256 of the file of its network, or else its name as a packaged bot
    network_path: Path | None = None  # the file or the run that its network was read from
    has_memory = False  # whether what `sit` returns depends on the seat's earlier decisions
    deals_at_once: int | None = None  # a slow bot asks for small chunks, so that they spread over the workers

    def __init__(self, seed: int | None = 0) -> None:
        self.rng = np.random.default_rng(check_seed(seed))

    def reseed(self, seed: int) -> None:
        """Start the bot's own chance afresh.

        Args:
            seed: For its generator.
        """
        self.rng = np.random.default_rng(seed)

    @property
    def is_batched(self) -> bool:
        """Whether it moves in many games at once."""
        return type(self).choose_rows is not Bot.choose_rows

    def sit(self, seat: int) -> Bot:
        """Return the bot that plays one seat of one game. In your own loop, call this at the start of each game.

        Args:
            seat: The seat that it takes.
        """
        return self

    def sit_batch(self, batch: Batch) -> Bot:
        """Return the bot whose `choose_rows` plays any seats of one batch.

        Args:
            batch: The games that it is to play in.
        """
        return self

    def forget(self, rows: Array) -> None:  # noqa: B027
        """Clear the memory of the bot from `sit_batch` in games that have been dealt anew.

        Args:
            rows: Those games.
        """

    def act(self, state: State) -> int:
        """Return the id of the action that the bot plays.

        Args:
            state: The position, which does not change.

        Raises:
            FlorentineError: The game is over.
        """
        if state.is_over:
            raise FlorentineError(f"{self.name} has no move: the game is over")
        return self.choose(state)

    @abstractmethod
    def choose(self, state: State) -> int:
        """`act`, for a game that is not over.

        :meta private:
        """

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Any:
        """Return the id of an action for the mover in each of some games.

        Args:
            batch: The games.
            step: Its latest step.
            rows: The games to move in.
        """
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
    """Makes a bot of any function of observations and masks. It is asked for many games at once, so it is fast.

    A subclass is as fast, unless it overrides `act` or `sit`.

    Args:
        policy: `policy(observations, masks)` gets float32 `[n, observation_size]` and bool `[n, num_actions]`, and
            returns `n` action ids as an array or a tensor.
        name: What results call the bot.
        memory: An array that each seat starts each game with. The call is then `policy(observations, masks, memory)`,
            with a row of memory for each observation, and it returns the actions and the next memory.
        encoder, history: How the bot observes, as for `envs.load`; by default as the game does. Each bot at a table may
            have its own.

    Raises:
        FlorentineError: The policy is not callable, or the memory is no array of numbers; or, at a move, the policy
            returns another shape.
    """

    def __init__(
        self,
        policy: Callable[..., Any],
        name: str = UNNAMED,
        *,
        memory: Any = None,
        encoder: str | Encoder | None = None,
        history: int | None = None,
    ) -> None:
        super().__init__()
        if not callable(policy):
            raise FlorentineError(f"a policy must be callable with observations and masks, not {quote(policy)}")
        self.policy, self.name = policy, name
        self.encoder, self.history = encoder, history
        self.memory: Array | None = None
        self._held: Array | None = None  # once seated, the memory of its seat, or of each seat of its batch
        self._view: tuple[Game, Game] | None = None  # the game that was last asked for, and this bot's view of it
        if memory is not None:
            self.memory, self.has_memory = as_array(memory).copy(), True
            if self.memory.dtype.kind not in "biuf" or not self.memory.ndim:
                raise FlorentineError(f"memory must be an array of numbers, such as np.zeros(64), not {quote(memory)}")

    def view_of(self, game: Game) -> Game:
        """The game as this bot observes it.

        :meta private:
        """
        if self.encoder is None and self.history is None:
            return game
        cached = self._view
        if cached is None or cached[0] is not game:
            encoder = game.encoder if self.encoder is None else self.encoder
            view = game.with_encoder(encoder, game.history if self.history is None else self.history)
            cached = self._view = game, game if view == game else view
        return cached[1]

    def observe(self, state: State) -> Array:
        """Return the observation that the policy gets, through the bot's own encoder and history.

        Args:
            state: A game that is not over.
        """
        view = self.view_of(state.game)
        return state.observe() if view is state.game else state.observe_as(view)

    def observe_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        """Return the same as `observe`, for some games of a batch.

        Args:
            batch, step, rows: As for `choose_rows`.
        """
        view = self.view_of(batch.game)
        return step.observation[rows] if view is batch.game else batch.observe_as(view, rows)

    def memory_at(self, state: State) -> Array | None:
        """Return the mover's memory before this decision, or None if the bot has none.

        A bot that has not sat down works it out from the state's record.

        Args:
            state: A game that is not over.

        Raises:
            FlorentineError: The bot has not sat down, and the state has no record.
        """
        if self.memory is None or self._held is not None:
            return self._held
        try:
            state.to_record()
        except FlorentineError:
            raise FlorentineError(
                f"the bot {quote(self.name)} has a memory, and this state has no record to rebuild it from; "
                "call sit(seat) at the start of each game, and ask what that returns"
            ) from None
        seated = self.sit(state.player or 0)
        for past in past_decisions(state):
            seated.choose(past)
        return seated._held

    def sit(self, seat: int) -> PolicyBot:
        return self._holding(())

    def sit_batch(self, batch: Batch) -> PolicyBot:
        return self._holding((batch.size, batch.game.players))

    def forget(self, rows: Array) -> None:
        if self._held is not None:
            self._held[rows] = self.memory

    def choose(self, state: State) -> int:
        seen, mask, memory = self.observe(state)[None], state.action_mask()[None], self.memory_at(state)
        if memory is None:
            return state.game.action_id(check_actions(self.policy(seen, mask), 1)[0])
        actions, after = self._remember(seen, mask, memory[None].copy())
        if self._held is not None:
            self._held = after[0].copy()
        return state.game.action_id(actions[0])

    def choose_rows(self, batch: Batch, step: Step, rows: Array) -> Array:
        seen, masks = self.observe_rows(batch, step, rows), step.action_mask[rows]
        if self.memory is None:
            return check_actions(self.policy(seen, masks), len(rows))
        if self._held is None:
            raise FlorentineError(f"the bot {quote(self.name)} has a memory, so ask what sit_batch(batch) returns")
        actions, after = self._remember(seen, masks, self._held[rows, step.player[rows]])
        self._held = self._held.astype(after.dtype, copy=False)
        self._held[rows, step.player[rows]] = after
        return actions

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_view": None}

    def _holding(self, seats: tuple[int, ...]) -> PolicyBot:
        if self.memory is None:
            return self
        seated = copy.copy(self)
        seated._held = np.broadcast_to(self.memory, seats + self.memory.shape).copy()
        return seated

    def _remember(self, observations: Array, masks: Array, memory: Array) -> tuple[Array, Array]:
        answer = self.policy(observations, masks, memory)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise FlorentineError(f"a policy with memory must return (actions, memory), not {quote(answer)}")
        after = as_array(answer[1])
        if after.shape != memory.shape or after.dtype.kind not in "biuf":
            raise FlorentineError(
                f"a policy must return a memory of shape {memory.shape}, not {after.dtype} of shape {after.shape}"
            )
        # A memory keeps its type, unless that would cut fractions off.
        fits = np.can_cast(after.dtype, memory.dtype, "same_kind")
        return check_actions(answer[0], len(masks)), after.astype(memory.dtype, copy=False) if fits else after


def as_array(values: Any) -> Array:
    if hasattr(values, "detach"):  # a torch tensor, on any device and perhaps of a type that NumPy lacks
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() and values.element_size() < 4 else values
    elif hasattr(values, "device") and not isinstance(values, np.ndarray) and hasattr(values, "tolist"):
        return np.array(values.tolist(), values.dtype if isinstance(values.dtype, np.dtype) else None)
    return np.asarray(values)


def check_actions(answer: Any, count: int) -> Array:
    actions = as_array(answer)
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise FlorentineError(
            f"a bot must return one whole number for each of the {count} games that it is asked about, "
            f"not {actions.dtype} of shape {actions.shape}"
        )
    return actions
