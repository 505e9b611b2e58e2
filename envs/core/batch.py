"""Many games stepped in one call."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.core.game import Game
from florentine.envs.core.kernels.batches import first_illegal
from florentine.envs.core.kernels.playing import START
from florentine.envs.core.positions import Positions
from florentine.envs.core.rewards import reward_mode
from florentine.envs.core.seeds import check_seeds, new_generator
from florentine.envs.core.state import State, check_same_rules, start_from
from florentine.envs.core.steps import Outcomes, Playouts, Shown, Step
from florentine.envs.core.threads import MOST_THREADS, Guarded, locked
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.engine.seed_kernels import follow_seeds, seed_rows
from florentine.envs.util.checks import check_integer, check_seed, quote, whole_numbers
from florentine.envs.util.errors import FlorentineError, IllegalActionError

MOST_GAMES = 1_000_000


class Batch(Guarded):
    """Many games side by side, which one call steps. Call `reset` before anything else.

    Your own threads may share a batch, since its methods run one at a time. It can be deep-copied and pickled mid-game.

    Args:
        game: From `envs.load`.
        size: The number of games, up to a million.
        seed: Decides every deal, and `random_actions`. Without one, each batch gets fresh chance from the system.
        reward: `win` pays `(players × win share − 1) / (players − 1)` at the end. `rank` pays from +1 for first place
            to −1 for last. `score` pays each change of the seat's score, and `lead` that less the mean of the others'.
        threads: How many threads share the rows, which pays only for thousands of games. Results do not depend on it.
        copy: If False, each step overwrites the arrays of the last one, even while another thread reads them.
        redeal: Whether a finished game is dealt anew in the same step. If not, it stays as it ended, with player -1 and
            no legal action, until its row is reset.
        players: Table sizes up to the game's own, which the rows take in turn. Absent seats get zeros.
        keep_history: Whether each row keeps its whole past, so that `state(row)` has a history, a story and a record.

    Raises:
        FlorentineError: An argument is of the wrong kind or out of range.
    """

    def __init__(
        self,
        game: Game,
        size: int = 1024,
        seed: int | None = None,
        reward: str = "win",
        threads: int = 1,
        copy: bool = True,
        *,
        redeal: bool = True,
        players: Sequence[int] | None = None,
        keep_history: bool = False,
    ) -> None:
        if not isinstance(game, Game):
            raise FlorentineError(f"game must come from envs.load, not {quote(game)}")
        self.game = game
        self.size = size = check_integer("size", size, 1, MOST_GAMES)
        self.threads = check_integer("threads", threads, 1, MOST_THREADS)
        self.copy = copy
        self._redeal = bool(redeal)
        self._mode = reward_mode(reward)
        counts = ([] if players is None else list(players)) or [game.players]
        counts = [check_integer("players", count, game.rules.player_counts[0], game.players) for count in counts]
        self._rows = np.arange(size, dtype=np.int64)
        self._positions = Positions(game, np.array(counts, np.int64)[self._rows % len(counts)], keep_history)
        self._choices = new_generator()  # of the random actions
        self._forks = 0
        seed_rows(check_seed(seed), self._positions.seeds, self._choices)
        self._started = False
        # The latest step. Its two large arrays are kept only if they will be used again.
        self._shown: Shown | None = None
        self._outcomes = Outcomes.zeros(size, game.players)
        self._views: Step | None = None  # of those arrays, for `copy=False`
        self._sources: Array | None = None  # the rows that a fork was taken from, until it moves

    @classmethod
    def from_states(
        cls,
        states: Iterable[State],
        seed: int | None = None,
        reward: str = "win",
        threads: int = 1,
        copy: bool = True,
        *,
        redeal: bool = False,
        keep_history: bool = False,
        game: Game | None = None,
    ) -> Batch:
        """Make a batch of copies of some states, ready to step.

        Args:
            states: One for each row. They may differ in their number of players, and in nothing else about their game.
            seed, reward, threads, copy, redeal, keep_history: As for `Batch`, but `redeal` is off unless you ask.
            game: Another way to observe them, from `game.with_encoder`.

        Returns:
            The batch, whose `latest` is the first `Step`.

        Raises:
            FlorentineError: There are no states, or their games differ.
        """
        listed = _alike(states)
        game = _observed_as(max((state.game for state in listed), key=lambda each: each.players), game)
        players = [state.game.players for state in listed]
        batch = cls(
            game, len(listed), seed, reward, threads, copy, redeal=redeal, players=players, keep_history=keep_history
        )
        batch._place(batch._rows, listed)
        batch._started = True
        return batch

    @property
    def data(self) -> Array:
        """The engine's record of each game, secrets included."""
        return self._positions.data

    @property
    def legal(self) -> Array:
        """The engine's own masks, as bool `[size, num_actions]`. Do not write to them."""
        return self._positions.legal

    @property
    def table_sizes(self) -> Array:
        """The number of players in each row."""
        return self._positions.table_sizes

    @property
    def seeds(self) -> Array:
        """For each row, the seed with which `game.new_state` deals its present game; -1 if there is none."""
        return np.maximum(self._positions.seeds, -1)

    @property
    def scores(self) -> Array:
        """The scores of the games in progress, as `[size, players]`."""
        return self.data["scores"][:, : self.game.players].astype(np.int32)

    @property
    def keep_history(self) -> bool:
        """Whether each row keeps its whole past."""
        return self._positions.transcripts is not None

    @property
    @locked
    def latest(self) -> Step:
        """The `Step` of the games as they stand."""
        self.check_started()
        return self._hand_out(self._shown or self._show_all(), keep=not self.copy or self._shown is not None)

    @locked
    def reset(
        self,
        seed: int | None = None,
        seeds: ArrayLike | None = None,
        rows: ArrayLike | None = None,
        *,
        states: Iterable[State] | None = None,
    ) -> Step:
        """Start new games. With no arguments, every row gets its next deal.

        Args:
            seed: Deal as a new batch with this seed would. With `states`, it decides the deals that come after them.
            seeds: A seed for each game, as `game.new_state` takes it.
            rows: Start only these rows anew, given in ascending order.
            states: A position for each game, in place of a deal. The batch plays copies of them.

        Returns:
            The `Step` of all the games.

        Raises:
            FlorentineError: `seeds` comes with `seed` or `states`, or a state is over, or has other rules or another
                table size than its row.
        """
        if rows is not None:
            self.check_started()
        chosen = self._check_rows(rows)
        if states is not None and seeds is not None:
            raise FlorentineError("give seeds or states, not both")
        starts = None if states is None else self._check_starts(states, chosen)
        if seeds is not None:
            self._positions.seeds[chosen] = check_seeds(seed, seeds, len(chosen))
        elif seed is not None:
            self._positions.seeds[chosen] = self._reseed(seed)[chosen]
        elif self._started:
            follow_seeds(self._positions.seeds, chosen)
        self._started = True
        if starts is not None:
            self._place(chosen, starts)
            return self._show_placed(chosen)
        if self._positions.transcripts is not None:
            self._positions.transcripts.clear(chosen)
        return self._play(chosen, np.full(len(chosen), START, np.int64))

    @locked
    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Play one action in each game, and any forced moves after it.

        Args:
            actions: An action's id for each game, or for each of `rows`.
            rows: Step only these rows, given in ascending order. The others get no reward.

        Returns:
            The `Step` of all the games.

        Raises:
            IllegalActionError: An action is illegal. The message names the row, and no game has moved.
        """
        self.check_started()
        chosen = self._check_rows(rows)
        try:
            moves = whole_numbers("actions", actions, len(chosen))
        except FlorentineError as error:
            raise IllegalActionError(str(error)) from None
        wrong = first_illegal(self._positions.words, chosen, moves)
        if wrong >= 0:
            try:
                why = self.state(chosen[wrong]).why_illegal(moves[wrong])
            except IllegalActionError as error:
                why = str(error)
            raise IllegalActionError(f"row {chosen[wrong]}: {why}")
        if self._positions.transcripts is not None:
            self._positions.transcripts.add(chosen, self.data["player"][chosen], moves)
        return self._play(chosen, moves)

    @locked
    def random_actions(self) -> Array:
        """Return a uniformly random legal action for each game, as int64 `[size]`."""
        self.check_started()
        actions = np.empty(self.size, np.int64)
        self.game.kernels.draw_actions(self._positions.words, self._choices, actions)
        return actions

    @locked
    def play_out(self) -> Playouts:
        """Play a copy of each game to its end at random, with the cards as they were dealt. The games do not move.

        Returns:
            A named tuple of `decisions`, which is how many each game took, `final_scores` and `win_shares`.
        """
        self.check_started()
        game, shape = self.game, (self.size, self.game.players)
        ends = Playouts(np.zeros(self.size, np.int64), np.zeros(shape, np.int32), np.zeros(shape, np.float32))
        game.kernels.play_out_rows(
            game.components, game.kernels.no_history, self.data, self._positions.words, self._choices, *ends
        )
        return ends

    @locked
    def observe(self, seats: ArrayLike) -> Array:
        """Observe each game from a seat that need not be the mover's.

        Args:
            seats: One seat for all the games, or one for each.

        Returns:
            A new float32 array `[size, observation_size]`.

        Raises:
            FlorentineError: A row has no such seat.
        """
        self.check_started()
        each = np.full(self.size, seats) if np.ndim(seats) == 0 else seats
        checked = whole_numbers("seats", each, self.size, self.game.players - 1)
        if (checked >= self.table_sizes).any():
            raise FlorentineError(f"row {(checked >= self.table_sizes).argmax()} has no such seat")
        return self._observe(self._rows, checked)

    @locked
    def central(self) -> Array:
        """Observe each game from every seat, for a critic that may know the players' secrets.

        Returns:
            A new float32 array `[size, players × observation_size]`. A row starts with the mover's observation, or seat
            0's if the game is over, and goes on clockwise. A smaller table ends in zeros.
        """
        self.check_started()
        places, table_sizes = np.arange(self.game.players), self.table_sizes[:, None]
        seats = (np.maximum(self._outcomes.player, 0)[:, None] + places) % table_sizes
        seen = self._observe(self._rows.repeat(len(places)), seats.ravel())
        seen[(places >= table_sizes).ravel()] = 0
        return seen.reshape(self.size, -1)

    @locked
    def observe_as(self, game: Game, rows: ArrayLike | None = None) -> Array:
        """Observe some games as their movers do, through another encoder and history.

        Args:
            game: The same game observed in another way, from `game.with_encoder`.
            rows: The games to observe, in any order; by default all.

        Returns:
            A new float32 array `[len(rows), game.observation_size]`.

        Raises:
            FlorentineError: `game` has other rules, or a longer history than this batch has kept.
        """
        self.check_started()
        check_same_rules(self.game, game)
        chosen = self._rows if rows is None else self._check_any_rows(rows)
        self._positions.recall(game.history)
        return self._positions.observe(game, chosen, self.threads)

    @locked
    def state(self, row: int) -> State:
        """Copy one game out of the batch.

        Args:
            row: Which game.

        Returns:
            Its `State`. That has a history, a story, moves and a record only with `keep_history=True`.

        Raises:
            FlorentineError: There is no such row.
        """
        self.check_started()
        return self._positions.state(check_integer("row", row, 0, self.size - 1))

    @locked
    def take(
        self,
        rows: ArrayLike,
        *,
        game: Game | None = None,
        reward: str | None = None,
        redeal: bool | None = None,
        keep_history: bool | None = None,
    ) -> Batch:
        """Fork the batch, as a search does.

        Args:
            rows: The games to copy, in any order. They may repeat.
            game: Another way to observe them, from `game.with_encoder`.
            reward, redeal, keep_history: As for `Batch`; by default this batch's own.

        Returns:
            A new batch of copies of those rows, ready to step. It draws random actions of its own.

        Raises:
            FlorentineError: A row does not exist, or a past is asked for that this batch has not kept.
        """
        self.check_started()
        chosen = self._check_any_rows(rows)
        size = check_integer("the number of rows", len(chosen), 1, MOST_GAMES)
        if keep_history and not self.keep_history:
            raise FlorentineError("this batch has kept no history to pass on; make it with keep_history=True")
        fork = Batch.__new__(type(self))
        vars(fork).update(self.__getstate__())
        fork.game, fork.size, fork._rows = _observed_as(self.game, game), size, np.arange(size, dtype=np.int64)
        if reward is not None:
            fork._mode = reward_mode(reward)
        if redeal is not None:
            fork._redeal = bool(redeal)
        fork._positions = self._positions.take(chosen, fork.game, keep_history is not False)
        fork._outcomes, fork._sources, fork._shown = self._outcomes.take(chosen), chosen, None
        if self._shown is not None and fork.game == self.game:  # copying is several times quicker than observing
            fork._shown = Shown(self._shown.observation.take(chosen, 0), fork.legal.copy())
        # Every fork draws other random actions, and takes none from this batch.
        self._forks += 1
        fork._choices, fork._forks = new_generator(), 0
        no_seeds = np.empty(0, np.int64)
        seed_rows(hash((*self._choices.tolist(), self._forks)) & MAX_SEED, no_seeds, fork._choices)
        return fork

    @locked
    def resample(self, seed: int | None = None, *, seeds: ArrayLike | None = None) -> Step:
        """Deal afresh, in place, all that is hidden from the mover of each game.

        With `keep_history=True` the rows are handled one at a time in Python, so leave that off unless a search reads
        stories. The `history` field of an observation does not need it.

        Args:
            seed: Gives each row a different seed. None takes one from the system.
            seeds: In its place, a seed for each row, as `state.resample` takes it.

        Returns:
            The `Step` of all the games, with no rewards.

        Raises:
            FlorentineError: Both `seed` and `seeds` are given.
        """
        self.check_started()
        each = self._reseed(seed) if seeds is None else check_seeds(seed, seeds, self.size)
        self._positions.resample(each, self.threads)
        self._outcomes.forget_move()
        return self._hand_out(self._shown or self._show_all(), keep=not self.copy)  # the movers see no change

    def check_started(self) -> None:
        """Refuse a batch that has not been reset.

        :meta private:
        """
        if not self._started:
            raise FlorentineError("call reset() before using a batch")

    def _check_starts(self, states: Iterable[State], rows: Array) -> list[State]:
        listed = list(states) if isinstance(states, Iterable) else None
        if listed is None or len(listed) != len(rows):
            raise FlorentineError(f"states must be a list of {len(rows)} states, one a row, not {quote(states)}")
        return [start_from(state, self._positions.game_of(row)) for row, state in zip(rows, listed, strict=True)]

    def _place(self, rows: Array, states: Sequence[State]) -> None:
        self._positions.place(rows, states)
        self._outcomes.player[rows] = self.data["player"][rows]

    def _show_placed(self, rows: Array) -> Step:
        self._outcomes.forget_move()
        shown = self._shown
        self._shown = self._sources = None  # in case a user's encoder raises
        if shown is None:
            shown = self._show_all()
        else:
            shown.observation[rows] = self._observe(rows)
            shown.action_mask[rows] = self.legal[rows]
        return self._hand_out(shown, keep=len(rows) < self.size or not self.copy)

    def _play(self, rows: Array, actions: Array) -> Step:
        is_partial = len(rows) < self.size
        if is_partial:
            shown = self._shown or self._show_all()
            self._outcomes.forget_move()
        elif self.copy or self._shown is None:
            shown = Shown(np.empty((self.size, self.game.observation_size), np.float32), np.empty_like(self.legal))
        else:
            shown = self._shown
        self._shown = self._sources = None  # in case a user's encoder raises
        self._positions.play(rows, actions, self._mode, self._redeal, shown, self._outcomes, self.threads)
        return self._hand_out(shown, keep=is_partial or not self.copy)

    def _hand_out(self, shown: Shown, keep: bool) -> Step:
        self._shown = shown if keep else None
        if not self.copy:
            # Views, so that a caller who changes an array's shape cannot mislead compiled code.
            if self._views is None or self._views.observation.base is not shown.observation:
                self._views = Step(*(array.view() for array in (*shown, *self._outcomes)))
            return self._views
        large = (array.copy() for array in shown) if keep else shown
        return Step(*large, *(array.copy() for array in self._outcomes))

    def _show_all(self) -> Shown:
        if self._sources is not None:  # copies of one game look alike to its mover
            _, firsts, kinds = np.unique(self._sources, return_index=True, return_inverse=True)
            if 2 * len(firsts) <= self.size:
                return Shown(self._observe(firsts.astype(np.int64)).take(kinds, 0), self.legal.copy())
        return Shown(self._observe(self._rows), self.legal.copy())

    def _observe(self, rows: Array, seats: Array | None = None) -> Array:
        return self._positions.observe(self.game, rows, self.threads, seats)

    def _reseed(self, seed: int | None) -> Array:
        """A seed for each row. The random actions start afresh too."""
        seeds = np.empty(self.size, np.int64)
        seed_rows(check_seed(seed), seeds, self._choices)
        return seeds

    def _check_any_rows(self, rows: ArrayLike) -> Array:
        return whole_numbers("rows", rows, None, self.size - 1)

    def _check_rows(self, rows: ArrayLike | None) -> Array:
        if rows is None:
            return self._rows
        chosen = self._check_any_rows(rows)
        if (chosen[1:] <= chosen[:-1]).any():
            raise FlorentineError("rows must be in ascending order, each once")
        return chosen

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_views": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(deepcopy(saved))  # arrays may arrive in memory that is shared or read-only


def _alike(states: Iterable[State]) -> list[State]:
    listed = list(states) if isinstance(states, Iterable) else []
    if not listed or not all(isinstance(state, State) for state in listed):
        raise FlorentineError(f"states must be a list of one or more states, not {quote(states)}")
    first = listed[0].game
    for game in {id(state.game): state.game for state in listed}.values():
        is_alike = {
            "rules": game.rules is first.rules,
            "options": game.options == first.options,
            "components": game.components.tobytes() == first.components.tobytes(),
            "encoders": (game.encoder, game.history) == (first.encoder, first.history),
        }
        if unlike := [part for part in is_alike if not is_alike[part]]:
            raise FlorentineError(
                f"the states of a batch may differ only in players, but {first!r} and {game!r} have other {unlike[0]}"
            )
    return listed


def _observed_as(game: Game, other: Game | None) -> Game:
    if other is None:
        return game
    check_same_rules(game, other)
    return other if other.plays_like(game) else game.with_encoder(other.encoder, other.history)
