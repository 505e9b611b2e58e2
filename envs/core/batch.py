"""Many games stepped in one call."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.core.checks import check_integer, check_seed, quote, whole_numbers
from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.core.game import Game
from florentine.envs.core.kernels.batches import first_illegal
from florentine.envs.core.kernels.history import no_moves
from florentine.envs.core.kernels.playing import START
from florentine.envs.core.past import Origin, Snapshot
from florentine.envs.core.rewards import reward_mode
from florentine.envs.core.seeds import check_seeds, deal_seeds, new_generator
from florentine.envs.core.state import State, check_same_rules, start_from
from florentine.envs.core.threads import MOST_THREADS, Guarded, in_slices, locked
from florentine.envs.core.transcripts import Transcripts
from florentine.envs.engine.jit import Array
from florentine.envs.engine.masks import words_for
from florentine.envs.engine.rng import MAX_SEED
from florentine.envs.engine.seed_kernels import follow_seeds, seed_after, seed_rows

__all__ = ["Batch", "Playouts", "Step", "deal_seeds", "seed_after"]  # release 0.1 had the last two here

MOST_GAMES = 1_000_000


class Step(NamedTuple):
    """The next decision of each game, and what came of the move just made."""

    observation: Array  # float32 [size, n], for `player`
    action_mask: Array  # bool [size, actions]
    player: Array  # int64 [size]
    rewards: Array  # float32 [size, players]
    done: Array  # bool [size]; the row already shows a new game
    final_scores: Array  # int32 [size, players]; 0 unless done
    win_shares: Array  # float32 [size, players]; 0 unless done


class Playouts(NamedTuple):
    """How each game ended when it was played on at random."""

    decisions: Array  # int64 [size]; how many that took
    final_scores: Array  # int32 [size, players]
    win_shares: Array  # float32 [size, players]


class Batch(Guarded):
    """`size` games side by side. A finished game is dealt anew in the same step.

    Args:
        game: From `envs.load`.
        size: The number of games, up to a million.
        seed: Decides every deal, and `random_actions`. None takes one from the system.
        reward: "win", "rank", "score" or "lead".
        threads: How many threads share the rows. Results do not depend on it.
        copy: If False, each step overwrites the arrays of the last one.
        redeal: If False, a finished game stays as it ended, with player -1 and no legal action, until its row is reset.
        players: Table sizes up to the game's own, which the rows take in turn. Absent seats get zeros.
        keep_history: Whether each row keeps its whole past.
    """

    def __init__(
        self,
        game: Game,
        size: int = 1024,
        seed: int | None = 0,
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
        counts = [] if players is None else list(players)
        if not counts:
            counts = [game.players]
        counts = [check_integer("players", count, game.rules.player_counts[0], game.players) for count in counts]
        self._games = {game.players: game}  # by table size
        self.table_sizes = _read_only(np.array(counts, np.int64)[np.arange(size) % len(counts)])
        self._seeds = np.empty(size, np.int64)  # with every bit inverted for a game that was not dealt from it
        self._choices, self._forks = new_generator(), 0
        seed_rows(check_seed(seed), self._seeds, self._choices)
        self.data = np.zeros(size, game.rules.state)  # the engine's records, secrets included
        self.legal = np.zeros((size, game.num_actions), np.bool_)  # the engine's own masks
        self._words = np.zeros((size, words_for(game.num_actions)), np.int64)  # the same, packed
        self._recents = no_moves(game.rules, game.history, size)
        self._transcripts = Transcripts(size) if keep_history else None
        self._rows = np.arange(size, dtype=np.int64)
        self._started = False
        # The latest step. Its two large arrays are kept only if they will be used again.
        self._shown: tuple[Array, Array] | None = None
        self._views: Step | None = None  # of those arrays, for `copy=False`
        self._sources: Array | None = None  # the rows that a fork was taken from, until it moves
        self._movers = np.zeros(size, np.int64)
        self._outcomes = _no_outcomes(size, game.players)

    @classmethod
    def from_states(
        cls,
        states: Iterable[State],
        seed: int | None = 0,
        reward: str = "win",
        threads: int = 1,
        copy: bool = True,
        *,
        redeal: bool = False,
        keep_history: bool = False,
        game: Game | None = None,
    ) -> "Batch":
        """A batch of copies of these states, ready to step. `game` is another way to observe them."""
        listed = _alike(states)
        game = _observed_as(max((state.game for state in listed), key=lambda each: each.players), game)
        players = [state.game.players for state in listed]
        batch = cls(
            game, len(listed), seed, reward, threads, copy, redeal=redeal, players=players, keep_history=keep_history
        )
        batch._place(batch._rows, [state.snapshot(game.history) for state in listed])
        batch._started = True
        return batch

    @property
    def seeds(self) -> Array:
        """For each row, the seed with which `game.new_state` deals its present game; -1 if there is none."""
        return np.maximum(self._seeds, -1)

    @property
    def scores(self) -> Array:
        """The scores of the games in progress, as `[size, players]`."""
        return self.data["scores"][:, : self.game.players].astype(np.int32)

    @property
    def keep_history(self) -> bool:
        return self._transcripts is not None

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
            FlorentineError: If a state is over, or has other rules or another table size than its row.
        """
        if rows is not None:
            self.check_started()
        chosen = self._check_rows(rows)
        if states is not None and seeds is not None:
            raise FlorentineError("give seeds or states, not both")
        starts = None if states is None else self._check_starts(states, chosen)
        if seeds is not None:
            self._seeds[chosen] = check_seeds(seed, seeds, len(chosen))
        elif seed is not None:
            self._seeds[chosen] = self._reseed(seed)[chosen]
        elif self._started:
            follow_seeds(self._seeds, chosen)
        self._started = True
        if starts is not None:
            self._place(chosen, starts)
            return self._show_placed(chosen)
        if self._transcripts is not None:
            self._transcripts.clear(chosen)
        return self._run(chosen, np.full(len(chosen), START, np.int64))

    @locked
    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Play one action in every game, or only in `rows`, which are given in ascending order.

        Returns:
            The `Step` of all the games.

        Raises:
            IllegalActionError: If any action is illegal. It names the row, and no game has moved.
        """
        self.check_started()
        chosen = self._check_rows(rows)
        try:
            moves = whole_numbers("actions", actions, len(chosen))
        except FlorentineError as error:
            raise IllegalActionError(str(error)) from None
        wrong = first_illegal(self._words, chosen, moves)
        if wrong >= 0:
            try:
                why = self.state(chosen[wrong]).why_illegal(moves[wrong])
            except IllegalActionError as error:
                why = str(error)
            raise IllegalActionError(f"row {chosen[wrong]}: {why}")
        if self._transcripts is not None:
            self._transcripts.add(chosen, self.data["player"][chosen], moves)
        return self._run(chosen, moves)

    @locked
    def random_actions(self) -> Array:
        """A uniformly random legal action for each game."""
        self.check_started()
        actions = np.empty(self.size, np.int64)
        self.game.kernels.draw_actions(self._words, self._choices, actions)
        return actions

    @locked
    def play_out(self) -> Playouts:
        """Play a copy of each game to its end at random, without observations. The games themselves do not move."""
        self.check_started()
        game, shape = self.game, (self.size, self.game.players)
        ends = Playouts(np.zeros(self.size, np.int64), np.zeros(shape, np.int32), np.zeros(shape, np.float32))
        game.kernels.play_out_rows(
            game.components, game.kernels.no_history, self.data, self._words, self._choices, *ends
        )
        return ends

    @locked
    def observe(self, seats: ArrayLike) -> Array:
        """Each game as one seat sees it. `seats` is a seat for all the games, or one for each."""
        self.check_started()
        each = np.full(self.size, seats) if np.ndim(seats) == 0 else seats
        checked = whole_numbers("seats", each, self.size, self.game.players - 1)
        if (checked >= self.table_sizes).any():
            raise FlorentineError(f"row {(checked >= self.table_sizes).argmax()} has no such seat")
        return self._observe(self.game, self._rows, checked)

    @locked
    def central(self) -> Array:
        """Every seat's observation of each game, for a critic that may know the players' secrets.

        Returns:
            A new float32 array of shape `[size, players × observation_size]`. A row starts with the mover's
            observation, or seat 0's if the game is over, and goes on clockwise. A smaller table ends in zeros.
        """
        self.check_started()
        places, table_sizes = np.arange(self.game.players), self.table_sizes[:, None]
        seats = (np.maximum(self._movers, 0)[:, None] + places) % table_sizes
        seen = self._observe(self.game, self._rows.repeat(len(places)), seats.ravel())
        seen[(places >= table_sizes).ravel()] = 0
        return seen.reshape(self.size, -1)

    @locked
    def observe_as(self, game: Game, rows: ArrayLike | None = None) -> Array:
        """The movers' observations of some rows, through the encoder and history of another `Game` with these rules."""
        self.check_started()
        check_same_rules(self.game, game)
        chosen = self._rows if rows is None else self._check_any_rows(rows)
        self._recall(game.history)
        return self._observe(game, chosen)

    @locked
    def state(self, row: int) -> State:
        """A copy of one game. It has a past, and a record, only if the batch keeps history."""
        self.check_started()
        row = check_integer("row", row, 0, self.size - 1)
        memory = self.data[row : row + 1].tobytes() + self.legal[row].tobytes()
        recent, origin, decisions = self._recents[row, :, : self.game.history], None, b""
        if self._transcripts is not None:
            origin = Origin(int(self._seeds[row])) if self._seeds[row] >= 0 else self._transcripts.origins[row]
            decisions = self._transcripts.decisions(row)
        return State.from_snapshot(self._game_of(row), Snapshot(memory, recent, origin, decisions))

    @locked
    def take(
        self,
        rows: ArrayLike,
        *,
        game: Game | None = None,
        reward: str | None = None,
        redeal: bool | None = None,
        keep_history: bool | None = None,
    ) -> "Batch":
        """A new batch of copies of these rows. It is like this one, except as the keywords say.

        Args:
            rows: The games to copy, in any order. They may repeat.
            game: Another way to observe them, from `game.with_encoder`.
            reward: As for `Batch`, as are `redeal` and `keep_history`.

        Raises:
            FlorentineError: If a row does not exist, or a past is asked for that this batch has not kept.
        """
        self.check_started()
        chosen = self._check_any_rows(rows)
        fork = Batch.__new__(type(self))
        vars(fork).update(self.__getstate__())
        fork.size = check_integer("the number of rows", len(chosen), 1, MOST_GAMES)
        fork._games = self._games.copy()
        if game is not None:
            fork.game = _observed_as(self.game, game)
            fork._games = {fork.game.players: fork.game}
            self._recall(game.history)
        if keep_history and not self.keep_history:
            raise FlorentineError("this batch has kept no history to pass on; make it with keep_history=True")
        if reward is not None:
            fork._mode = reward_mode(reward)
        if redeal is not None:
            fork._redeal = bool(redeal)
        if keep_history is False:
            fork._transcripts = None
        fork._copy_rows(self, chosen)
        # Every fork draws other random actions, and takes none from this batch.
        self._forks += 1
        fork._choices, fork._forks = new_generator(), 0
        no_seeds = np.empty(0, np.int64)
        seed_rows(hash((*self._choices.tolist(), self._forks)) & MAX_SEED, no_seeds, fork._choices)
        return fork

    @locked
    def resample(self, seed: int | None = None, *, seeds: ArrayLike | None = None) -> Step:
        """Deal each row's secrets afresh for its mover, differently in each row: from `seed`, or from `seeds`."""
        self.check_started()
        each = self._reseed(seed) if seeds is None else check_seeds(seed, seeds, self.size)
        if self._transcripts is not None:
            for row in range(self.size):
                self._transcripts.set(row, self.state(row).resample(each[row]).snapshot(0).origin, b"")
        self._in_slices(
            self.game.kernels.resample_rows, self.size, self.game.components, self.data, self._recents, each
        )
        self._seeds = ~each  # the seed of the deal would give its secrets away
        for outcome in self._outcomes:
            outcome.fill(0)
        return self._hand_out(self._shown or self._show_all(), keep=not self.copy)  # the movers see no change

    def check_started(self) -> None:
        if not self._started:
            raise FlorentineError("call reset() before using a batch")

    def _copy_rows(self, source: "Batch", rows: Array) -> None:
        """Replace the arrays that a new fork shares with its source by copies of some of their rows."""
        self.data = source.data.take(rows, 0)
        self.legal = source.legal.take(rows, 0)
        self.table_sizes = _read_only(source.table_sizes[rows])
        self._words = source._words.take(rows, 0)
        self._seeds = source._seeds[rows]
        self._movers = source._movers[rows]
        self._recents = np.ascontiguousarray(source._recents[rows, :, : self.game.history])
        self._outcomes = tuple(outcome.take(rows, 0) for outcome in source._outcomes)
        if self._transcripts is not None:
            self._transcripts = self._transcripts.take(rows)
        self._rows = np.arange(self.size, dtype=np.int64)
        self._sources = rows
        self._shown = None
        if source._shown is not None and self.game == source.game:  # copying is several times quicker than observing
            self._shown = source._shown[0].take(rows, 0), self.legal.copy()

    def _game_of(self, row: int) -> Game:
        players = int(self.table_sizes[row])
        if players not in self._games:
            self._games[players] = self.game.with_players(players)
        return self._games[players]

    def _check_starts(self, states: Iterable[State], rows: Array) -> list[Snapshot]:
        listed = list(states) if isinstance(states, Iterable) else None
        if listed is None or len(listed) != len(rows):
            raise FlorentineError(f"states must be a list of {len(rows)} states, one a row, not {quote(states)}")
        starts = [start_from(state, self._game_of(row)) for row, state in zip(rows, listed, strict=True)]
        return [start.snapshot(self.game.history) for start in starts]

    def _place(self, rows: Array, snapshots: list[Snapshot]) -> None:
        game, layout = self.game, self.game.memory_layout
        memories = np.frombuffer(b"".join(snapshot.memory for snapshot in snapshots), np.uint8).reshape(-1, layout.size)
        records, masks = memories[:, : layout.mask_start], memories[:, layout.mask_start :]
        packed = np.packbits(masks, axis=1, bitorder="little")
        self.data.view(np.uint8).reshape(self.size, -1)[rows] = records
        self.legal[rows] = masks
        self._words.view(np.uint8)[rows, : packed.shape[1]] = packed
        self._movers[rows] = self.data["player"][rows]
        self._seeds[rows] = ~self._seeds[rows]
        self._recents = np.ascontiguousarray(self._recents[:, :, : game.history])  # `_recall` can work out more
        for row, snapshot in zip(rows.tolist(), snapshots, strict=True):
            if game.history:
                self._recents[row] = snapshot.recent
            if self._transcripts is not None:
                self._transcripts.set(row, snapshot.origin, snapshot.decisions)

    def _show_placed(self, rows: Array) -> Step:
        for outcome in self._outcomes:
            outcome.fill(0)
        shown, self._shown, self._sources = self._shown, None, None  # in case a user's encoder raises
        if shown is None:
            shown = self._show_all()
        else:
            shown[0][rows], shown[1][rows] = self._observe(self.game, rows), self.legal[rows]
        return self._hand_out(shown, keep=len(rows) < self.size or not self.copy)

    def _run(self, rows: Array, actions: Array) -> Step:
        game, is_partial = self.game, len(rows) < self.size
        if is_partial:
            shown = self._shown or self._show_all()
            for outcome in self._outcomes:
                outcome.fill(0)
        elif self.copy or self._shown is None:
            shown = np.empty((self.size, game.observation_size), np.float32), np.empty_like(self.legal)
        else:
            shown = self._shown
        observes = game.observer.custom is None
        settings = observes, rows, actions, game.components, self._mode, self._redeal, game.history
        games = self.data, self.legal, self._words, self._recents, self._seeds, self.table_sizes
        self._shown = self._sources = None  # in case a user's encoder raises
        outputs = *shown, self._movers, *self._outcomes
        self._in_slices(game.observer.kernels.step_rows, len(rows), *settings, *games, *outputs)
        if self._transcripts is not None and self._redeal:
            self._transcripts.clear(self._outcomes[1].nonzero()[0])
        if not observes:
            shown[0][rows] = self._observe(game, rows)
        return self._hand_out(shown, keep=is_partial or not self.copy)

    def _hand_out(self, shown: tuple[Array, Array], keep: bool) -> Step:
        self._shown = shown if keep else None
        if not self.copy:
            # Views, so that a caller who changes an array's shape cannot mislead compiled code.
            if self._views is None or self._views.observation.base is not shown[0]:
                self._views = Step(*(array.view() for array in (*shown, self._movers, *self._outcomes)))
            return self._views
        large = (array.copy() for array in shown) if keep else shown
        return Step(*large, *(array.copy() for array in (self._movers, *self._outcomes)))

    def _show_all(self) -> tuple[Array, Array]:
        if self._sources is not None:  # copies of one game look alike to its mover
            _, firsts, kinds = np.unique(self._sources, return_index=True, return_inverse=True)
            if 2 * len(firsts) <= self.size:
                return self._observe(self.game, firsts.astype(np.int64)).take(kinds, 0), self.legal.copy()
        return self._observe(self.game, self._rows), self.legal.copy()

    def _observe(self, game: Game, rows: Array, seats: Array | None = None) -> Array:
        """By default as the movers see them, or seat 0 where the game is over."""
        seats = np.maximum(self.data["player"][rows], 0, dtype=np.int64) if seats is None else seats
        seen = np.empty((len(rows), game.observer.compiled_size), np.float32)
        games = self.game.components, game.history, self.data, self._recents
        self._in_slices(game.observer.kernels.observe_rows, len(rows), rows, seats, *games, seen)
        if game.observer.custom is None:
            return seen
        out = np.empty((len(rows), game.observation_size), np.float32)
        if len(rows):
            game.observer.custom.apply(seen, game.history, out)
        return out

    def _recall(self, length: int) -> None:
        """Have this many recent moves at hand. They are worked out once, and then kept up as the games go on."""
        if length > self._recents.shape[2]:
            if self._transcripts is None:
                raise FlorentineError(f"a history of {length} moves needs a Batch made with keep_history=True")
            self._recents = np.stack([self.state(row).past().recent(length) for row in range(self.size)])

    def _in_slices(self, kernel: Any, rows: int, *arguments: Any) -> None:
        if self.threads == 1:
            kernel(0, rows, *arguments)
        else:
            in_slices(lambda first, last: kernel(first, last, *arguments), rows, self.threads)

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
        self.data = self.data.view(self.game.rules.state)
        _read_only(self.table_sizes)  # or the kernel would be compiled again for another type


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def _no_outcomes(size: int, players: int) -> tuple[Array, ...]:
    """The last four arrays of a `Step`."""
    rewards, shares = np.zeros((size, players), np.float32), np.zeros((size, players), np.float32)
    return rewards, np.zeros(size, np.bool_), np.zeros((size, players), np.int32), shares


def _alike(states: Iterable[State]) -> list[State]:
    listed = list(states) if isinstance(states, Iterable) else []
    if not listed or not all(isinstance(state, State) for state in listed):
        raise FlorentineError(f"states must be a list of one or more states, not {quote(states)}")
    first = listed[0].game
    for game in {id(state.game): state.game for state in listed}.values():
        alike = game.rules is first.rules and game.components.tobytes() == first.components.tobytes()
        if not alike or (game.encoder, game.history) != (first.encoder, first.history):
            raise FlorentineError(f"the states of a batch may differ only in players, unlike {first!r} and {game!r}")
    return listed


def _observed_as(game: Game, other: Game | None) -> Game:
    if other is None:
        return game
    check_same_rules(game, other)
    return other if other.plays_like(game) else game.with_encoder(other.encoder, other.history)
