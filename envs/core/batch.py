"""Many games stepped in one call."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.core.checks import check_integer, check_seed, quote
from florentine.envs.core.errors import FlorentineError, IllegalActionError
from florentine.envs.core.game import Game
from florentine.envs.core.rewards import reward_mode
from florentine.envs.core.state import State
from florentine.envs.core.threads import MOST_THREADS, in_slices
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import Array, copy_record, scratch
from florentine.envs.engine.kernels import START
from florentine.envs.engine.masks import is_legal, random_legal, words_for
from florentine.envs.engine.rng import (
    CHOICE_STREAM,
    MAX_SEED,
    RNG,
    SEED_STREAM,
    following_seed,
    next_seed,
    seed_rng,
)

MOST_GAMES = 1_000_000

_entry = kernel()


@_entry
def _seed_rows(seed: int, seeds: Array, choices: Array) -> None:
    seed_rng(choices[0], seed, SEED_STREAM)
    for row in range(len(seeds)):
        seeds[row] = next_seed(choices[0])
    seed_rng(choices[0], seed, CHOICE_STREAM)


@_entry
def _follow_seeds(seeds: Array, rows: Array) -> None:
    for index in range(len(rows)):
        seeds[rows[index]] = following_seed(seeds[rows[index]])


@_entry
def seed_after(seed: int) -> int:
    """`following_seed` for Python, in which it would take as long as a whole game."""
    return following_seed(seed)


@_entry
def _first_illegal(words: Array, rows: Array, actions: Array) -> int:
    for index in range(len(rows)):
        if not is_legal(words[rows[index]], actions[index]):
            return index
    return -1


@_entry
def _draw_actions(words: Array, choices: Array, actions: Array) -> None:
    rng = scratch(RNG)  # a local copy stays in registers
    copy_record(rng, choices[0])
    for row in range(len(actions)):
        actions[row] = random_legal(words[row], rng)
    copy_record(choices[0], rng)


def deal_seeds(seed: int, count: int) -> Array:
    """The seeds of `count` unrelated deals. A longer list starts with the shorter one."""
    seeds = np.empty(count, np.int64)
    _seed_rows(check_seed(seed), seeds, np.zeros(1, RNG))
    return seeds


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


class Batch:
    """`size` games side by side. A finished game is dealt anew in the same step.

    With `redeal=False` it stays as it ended, with player -1 and no legal action, until its row is reset.
    `players` mixes table sizes up to the game's own, row by row in turn; absent seats get zeros.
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
    ) -> None:
        if not isinstance(game, Game):
            raise FlorentineError(f"game must come from envs.load, not {quote(game)}")
        self.game = game
        self.size = size = check_integer("size", size, 1, MOST_GAMES)
        self.threads = check_integer("threads", threads, 1, MOST_THREADS)
        self.copy = copy
        self._redeal = bool(redeal)
        counts = [game.players] if players is None else list(players) or [game.players]
        fewest = game.rules.player_counts[0]
        counts = [check_integer("players", count, fewest, game.players) for count in counts]
        self._games = {count: game if count == game.players else game.with_players(count) for count in counts}
        self.table_sizes = np.resize(np.array(counts, np.int64), size)
        self.table_sizes.flags.writeable = False
        self._mode = reward_mode(reward)
        self._seeds = np.empty(size, np.int64)
        self._choices = np.zeros(1, RNG)
        _seed_rows(check_seed(seed), self._seeds, self._choices)
        self.data = np.zeros(size, game.rules.state)  # the engine's records, secrets included
        self.legal = np.zeros((size, game.num_actions), np.bool_)  # the engine's own masks
        self._words = np.zeros((size, words_for(game.num_actions)), np.int64)  # the same, packed
        self._rows = np.arange(size, dtype=np.int64)
        self._started = False
        self._step = Step(
            np.zeros((size, game.observation_size), np.float32),
            np.zeros((size, game.num_actions), np.bool_),
            np.zeros(size, np.int64),
            np.zeros((size, game.players), np.float32),
            np.zeros(size, np.bool_),
            np.zeros((size, game.players), np.int32),
            np.zeros((size, game.players), np.float32),
        )

    @property
    def seeds(self) -> Array:
        """For each row, the seed with which `game.new_state` deals its present game."""
        return self._seeds.copy()

    def reset(self, seed: int | None = None, seeds: ArrayLike | None = None, rows: ArrayLike | None = None) -> Step:
        """Deal new games: from `seed` as a new batch would, from one of `seeds` each, or else the next deals.

        With `rows`, only those games are dealt anew.
        """
        if rows is not None:
            self.check_started()
        chosen = self._check_rows(rows)
        if seeds is not None:
            if seed is not None:
                raise FlorentineError("give a seed or seeds, not both")
            self._seeds[chosen] = whole_numbers("seeds", seeds, len(chosen), MAX_SEED)
        elif seed is not None:
            fresh = np.empty(self.size, np.int64)
            _seed_rows(check_seed(seed), fresh, self._choices)
            self._seeds[chosen] = fresh[chosen]
        elif self._started:
            _follow_seeds(self._seeds, chosen)
        self._started = True
        return self._run(chosen, np.full(len(chosen), START, np.int64))

    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> Step:
        """Play one action in every game, or only in `rows`, while the others wait."""
        self.check_started()
        chosen = self._check_rows(rows)
        try:
            moves = whole_numbers("actions", actions, len(chosen))
        except FlorentineError as error:
            raise IllegalActionError(str(error)) from None
        wrong = _first_illegal(self._words, chosen, moves)
        if wrong >= 0:
            try:
                self.state(chosen[wrong]).apply(moves[wrong])
            except IllegalActionError as error:
                raise IllegalActionError(f"row {chosen[wrong]}: {error}") from None
        return self._run(chosen, moves)

    def random_actions(self) -> Array:
        """A uniformly random legal action for each game."""
        self.check_started()
        actions = np.empty(self.size, np.int64)
        _draw_actions(self._words, self._choices, actions)
        return actions

    def play_out(self) -> Playouts:
        """Play a copy of each game to its end at random, without observations. The games themselves do not move."""
        self.check_started()
        game, shape = self.game, (self.size, self.game.players)
        ends = Playouts(np.zeros(self.size, np.int64), np.zeros(shape, np.int32), np.zeros(shape, np.float32))
        game.engine.play_out_rows(self.data, game.components, self._words, self._choices, *ends)
        return ends

    def observe(self, seats: ArrayLike) -> Array:
        """Each game as one seat sees it. `seats` is a seat for all the games, or one for each."""
        self.check_started()
        game = self.game
        each = np.full(self.size, seats) if np.ndim(seats) == 0 else seats
        checked = whole_numbers("seats", each, self.size, game.players - 1)
        if (checked >= self.table_sizes).any():
            raise FlorentineError(f"row {(checked >= self.table_sizes).argmax()} has no such seat")
        out = np.empty((self.size, game.observation_size), np.float32)
        game.engine.observe_rows(self.data, game.components, checked, out)
        return out

    def state(self, row: int) -> State:
        """A copy of one game. It has no record, because a batch keeps no moves."""
        self.check_started()
        row = check_integer("row", row, 0, self.size - 1)
        return State(self._games[self.table_sizes[row]], self.data[row : row + 1].copy(), self.legal[row].copy())

    def _run(self, rows: Array, actions: Array) -> Step:
        game, step = self.game, self._step
        if len(rows) < self.size:
            for outcome in (step.rewards, step.done, step.final_scores, step.win_shares):
                outcome.fill(0)
        tables = (self.data, game.components, self.legal, self._words, self._seeds, self.table_sizes)
        shared = (rows, actions, *tables, self._mode, self._redeal, *step)
        in_slices(lambda first, last: game.engine.step_rows(first, last, *shared), len(rows), self.threads)
        return Step(*(array.copy() for array in step)) if self.copy else step

    def check_started(self) -> None:
        if not self._started:
            raise FlorentineError("call reset() before using a batch")

    def _check_rows(self, rows: ArrayLike | None) -> Array:
        if rows is None:
            return self._rows
        chosen = whole_numbers("rows", rows, np.size(rows), self.size - 1)
        if (chosen[1:] <= chosen[:-1]).any():
            raise FlorentineError("rows must be in ascending order, each once")
        return chosen

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        self.data = self.data.view(self.game.rules.state)
        self.table_sizes.flags.writeable = False  # or the kernel would be compiled again for another type


def whole_numbers(name: str, values: ArrayLike, count: int, most: int | None = None) -> Array:
    """A private copy, so that another thread cannot change it between the check and the kernel."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise FlorentineError(f"{name} must be {count} whole numbers, not {quote(values)}") from None
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        raise FlorentineError(f"{name} must be {count} whole numbers, not {array.dtype} of shape {array.shape}")
    if most is not None and count and not 0 <= array.min() <= array.max() <= most:
        raise FlorentineError(f"{name} must be from 0 to {most}, not {array.min()} to {array.max()}")
    return array.astype(np.int64)
