"""Playing the games with the network, and keeping its decisions for the next update."""

import numpy as np
import torch
from torch import Tensor

from florentine.envs.engine.jit import Array
from florentine.training.networks.outputs import memory_size
from florentine.training.ppo import distribution
from florentine.training.ppo.algorithm import PPO
from florentine.training.ppo.devices import upload
from florentine.training.ppo.rollout import NO_ROW, Minibatch, Moves, Rollout
from florentine.training.ppo.stopwatch import Stopwatch
from florentine.training.ppo.tables import Tables

PADDED_ROWS = 32  # the network gets a multiple of this, since torch prepares bfloat16 products anew for each shape


class Collector:
    """The rows live on the algorithm's device. A move takes one upload to it, and one download, of the actions."""

    def __init__(self, algorithm: PPO, tables: Tables, stopwatch: Stopwatch) -> None:
        self.algorithm, self.tables, self.stopwatch = algorithm, tables, stopwatch
        games, game = tables.batch.size, tables.batch.game
        self.decisions = games * algorithm.settings.rollout
        self._room = self.decisions + games * (game.players + 1)  # with those carried over, and one move too many
        self._columns: dict[str, Tensor] = {}
        self._size = 0
        self._moves: list[Moves] = []  # each of a single step
        self._unfinished = np.zeros(0, np.int64)  # the rows of the last rollout that the next starts with
        self._memory = torch.zeros(games * game.players, memory_size(algorithm.network), device=algorithm.device)
        self._is_new = np.ones(games * game.players, np.bool_)  # whether a seat has yet to move in its game

    @torch.no_grad()
    def collect(self) -> Rollout:
        """Play until the learner has made a rollout's decisions."""
        self.algorithm.eval()
        self._carry_over()
        enough = self._size + self.decisions
        while self._size < enough:
            self._move()
        with self.stopwatch("advantages"):
            moves = Moves(*map(np.stack, zip(*self._moves, strict=True)))
            rollout = Rollout({name: column[: self._size] for name, column in self._columns.items()}, moves)
        self._unfinished = np.flatnonzero(~rollout.finished)
        return rollout

    def _move(self) -> None:
        """One move in every game."""
        tables = self.tables
        games, seats = tables.learner_rows(), tables.latest.player.copy()
        actions, rows = np.zeros(len(seats), np.int64), np.full(len(seats), NO_ROW)
        if len(games):
            with self.stopwatch("acting"):
                rows[games] = self._size + np.arange(len(games))
                actions[games] = self._act(games, seats[games])
        with self.stopwatch("engine"):
            rewards, dones = tables.step(actions)
        self._is_new.reshape(len(seats), -1)[dones] = True
        self._moves.append(Moves(seats, rewards, dones, rows))

    def _act(self, games: Array, seats: Array) -> Array:
        """Store the decisions of these games, and return their actions."""
        count, seen = len(games), self._observe(games, seats)
        owners, is_new = seen.pop("owners"), seen.pop("is_new")
        if self._memory.numel():
            seen["memory"] = self._memory[owners].where(~is_new[:, None], 0)
        self._store(seen)
        padded = slice(self._size, self._size + min(count + -count % PADDED_ROWS, self.tables.batch.size))
        out = self.algorithm.run(
            self.algorithm.network, Minibatch({name: self._columns[name][padded] for name in seen})
        )
        actions, log_probabilities = distribution.sample(out.logits[:count], seen["masks"])
        self._store({"actions": actions, "log_probabilities": log_probabilities, "values": out.values[:count]})
        if self._memory.numel():
            self._memory[owners] = out.memory[:count].float()
        self._size += count
        return actions.cpu().numpy()

    def _observe(self, games: Array, seats: Array) -> dict[str, Tensor]:
        algorithm, batch, step = self.algorithm, self.tables.batch, self.tables.latest
        some = slice(None) if len(games) == batch.size else games  # a slice copies nothing
        owners = games * batch.game.players + seats
        arrays = {"observations": step.observation[some], "masks": step.action_mask[some], "seats": seats}
        arrays |= {"owners": owners, "is_new": self._is_new[owners]}
        self._is_new[owners] = False
        if algorithm.needs_central:
            arrays["central"] = batch.central()[some]
        if algorithm.teacher is not None:
            arrays["teacher_actions"] = np.asarray(algorithm.teacher.choose_rows(batch, step, games), np.int64)
        return upload(arrays, algorithm.device)

    def _store(self, columns: dict[str, Tensor]) -> None:
        for name, rows in columns.items():
            if name not in self._columns:
                self._columns[name] = rows.new_zeros(self._room, *rows.shape[1:])
            self._columns[name][self._size : self._size + len(rows)] = rows

    def _carry_over(self) -> None:
        """Keep only the unfinished decisions, and the moves from the oldest of them on."""
        kept = torch.as_tensor(self._unfinished, device=self.algorithm.device)
        for column in self._columns.values():
            column[: len(kept)] = column.index_select(0, kept)
        new_rows = np.full(self._size + 1, NO_ROW)  # the last is for NO_ROW itself
        new_rows[self._unfinished] = np.arange(len(kept))
        moves = [move._replace(rows=new_rows[move.rows]) for move in self._moves]
        oldest = next((step for step, move in enumerate(moves) if (move.rows != NO_ROW).any()), len(moves))
        self._moves, self._size = moves[oldest:], len(kept)
