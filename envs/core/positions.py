"""The games of a batch as compiled code holds them. `Batch` checks every argument before it gets here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from florentine.envs.core.game import Game
from florentine.envs.core.kernels.history import no_moves
from florentine.envs.core.past import Origin, Snapshot
from florentine.envs.core.state import State
from florentine.envs.core.steps import Outcomes, Shown
from florentine.envs.core.threads import in_slices
from florentine.envs.core.transcripts import Transcripts
from florentine.envs.engine.jit import Array
from florentine.envs.engine.masks import words_for
from florentine.envs.util.errors import FlorentineError


class Positions:
    """Arrays with a row for each game."""

    def __init__(self, game: Game, table_sizes: Array, keep_history: bool) -> None:
        size = len(table_sizes)
        self.game = game
        self._games = {game.players: game}  # by table size
        self.table_sizes = _read_only(table_sizes)
        self.seeds = np.empty(size, np.int64)  # with every bit inverted for a game that was not dealt from it
        self.data = np.zeros(size, game.rules.state)
        self.legal = np.zeros((size, game.num_actions), np.bool_)
        self.words = np.zeros((size, words_for(game.num_actions)), np.int64)  # the same masks, packed
        self.recents = no_moves(game.rules, game.history, size)
        self.transcripts = Transcripts(size) if keep_history else None

    def game_of(self, row: int) -> Game:
        """The game at this row's table size."""
        players = int(self.table_sizes[row])
        if players not in self._games:
            self._games[players] = self.game.with_players(players)
        return self._games[players]

    def state(self, row: int) -> State:
        memory = self.data[row : row + 1].tobytes() + self.legal[row].tobytes()
        recent, origin, decisions = self.recents[row, :, : self.game.history], None, b""
        if self.transcripts is not None:
            origin = Origin(int(self.seeds[row])) if self.seeds[row] >= 0 else self.transcripts.origins[row]
            decisions = self.transcripts.decisions(row)
        return State.from_snapshot(self.game_of(row), Snapshot(memory, recent, origin, decisions))

    def take(self, rows: Array, game: Game, keep_history: bool) -> Positions:
        """Copies of some rows, to be observed as `game` observes."""
        self.recall(game.history)
        taken = Positions.__new__(Positions)
        taken.game = game
        taken._games = self._games.copy() if game is self.game else {game.players: game}
        taken.table_sizes = _read_only(self.table_sizes[rows])
        taken.seeds = self.seeds[rows]
        taken.data = self.data.take(rows, 0)
        taken.legal = self.legal.take(rows, 0)
        taken.words = self.words.take(rows, 0)
        taken.recents = np.ascontiguousarray(self.recents[rows, :, : game.history])
        taken.transcripts = self.transcripts.take(rows) if keep_history and self.transcripts is not None else None
        return taken

    def place(self, rows: Array, states: Sequence[State]) -> None:
        """Put a copy of a state in each of the rows."""
        game, layout = self.game, self.game.memory_layout
        snapshots = [state.snapshot(game.history) for state in states]
        memories = np.frombuffer(b"".join(snapshot.memory for snapshot in snapshots), np.uint8).reshape(-1, layout.size)
        records, masks = memories[:, : layout.mask_start], memories[:, layout.mask_start :]
        packed = np.packbits(masks, axis=1, bitorder="little")
        self.data.view(np.uint8).reshape(len(self.data), -1)[rows] = records
        self.legal[rows] = masks
        self.words.view(np.uint8)[rows, : packed.shape[1]] = packed
        self.seeds[rows] = ~self.seeds[rows]
        self.recents = np.ascontiguousarray(self.recents[:, :, : game.history])  # `recall` can work out more
        for row, snapshot in zip(rows.tolist(), snapshots, strict=True):
            if game.history:
                self.recents[row] = snapshot.recent
            if self.transcripts is not None:
                self.transcripts.set(row, snapshot.origin, snapshot.decisions)

    def play(
        self, rows: Array, actions: Array, mode: int, redeal: bool, shown: Shown, outcomes: Outcomes, threads: int
    ) -> None:
        """Play a legal action, or START, in each of the rows, and write their part of `shown` and `outcomes`."""
        game = self.game
        observes = game.observer.custom is None
        settings = observes, rows, actions, game.components, mode, redeal, game.history
        games = self.data, self.legal, self.words, self.recents, self.seeds, self.table_sizes
        _run(game.observer.kernels.step_rows, len(rows), threads, *settings, *games, *shown, *outcomes)
        if self.transcripts is not None and redeal:
            self.transcripts.clear(outcomes.done.nonzero()[0])
        if not observes:
            shown.observation[rows] = self.observe(game, rows, threads)

    def resample(self, seeds: Array, threads: int) -> None:
        if self.transcripts is not None:
            for row, seed in enumerate(seeds):
                self.transcripts.set(row, self.state(row).resample(seed).snapshot(0).origin, b"")
        _run(self.game.kernels.resample_rows, len(seeds), threads, self.game.components, self.data, self.recents, seeds)
        self.seeds = ~seeds  # the seed of the deal would give its secrets away

    def observe(self, game: Game, rows: Array, threads: int, seats: Array | None = None) -> Array:
        """Through the encoder of `game`. By default as the movers see them, or seat 0 where the game is over."""
        if seats is None:
            seats = np.maximum(self.data["player"][rows], 0, dtype=np.int64)
        seen = np.empty((len(rows), game.observer.compiled_size), np.float32)
        games = self.game.components, game.history, self.data, self.recents
        _run(game.observer.kernels.observe_rows, len(rows), threads, rows, seats, *games, seen)
        if game.observer.custom is None:
            return seen
        out = np.empty((len(rows), game.observation_size), np.float32)
        if len(rows):
            game.observer.custom.apply(seen, game.history, out)
        return out

    def recall(self, length: int) -> None:
        """Have this many recent moves at hand. They are worked out once, and then kept up as the games go on."""
        if length > self.recents.shape[2]:
            if self.transcripts is None:
                raise FlorentineError(f"a history of {length} moves needs a Batch made with keep_history=True")
            self.recents = np.stack([self.state(row).past().recent(length) for row in range(len(self.data))])

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """A copied array loses its record type and its flags, and a kernel would be compiled again for it."""
        vars(self).update(saved)
        self.data = self.data.view(self.game.rules.state)
        _read_only(self.table_sizes)


def _run(kernel: Any, rows: int, threads: int, *arguments: Any) -> None:
    if threads == 1:
        kernel(0, rows, *arguments)
    else:
        in_slices(lambda first, last: kernel(first, last, *arguments), rows, threads)


def _read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
