"""Playing one worker's games, and keeping the learner's decisions for the next update."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from florentine.baselines.arena.play.league import LEARNER
from florentine.baselines.arena.play.seating import BatchSeating
from florentine.baselines.networks.compiled_sets import CompiledSets
from florentine.baselines.networks.numpy_network import Network
from florentine.envs import Batch, State, Step
from florentine.envs.engine.jit import Array
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.networks.outputs import Output, memory_size
from florentine.training.ppo import distribution, hooks, workers
from florentine.training.ppo.algorithm import PPO
from florentine.training.ppo.devices import upload
from florentine.training.ppo.divergence import check_outputs
from florentine.training.ppo.games import move_to_starts, shaped_rewards, stagger
from florentine.training.ppo.minibatch import Minibatch
from florentine.training.ppo.rivals import Rivals
from florentine.training.ppo.rollout import NO_ROW, Moves, Rollout
from florentine.training.ppo.stopwatch import Stopwatch

PADDED_ROWS = 32  # the network gets a multiple of this, since torch prepares bfloat16 products anew for each shape


class Collector:
    """Each step is one move in every game, whoever makes it.

    Waiting for the learner's turn instead would leave most games idle behind the one with the longest wait.
    The decisions live on the algorithm's device. A move takes one upload to it, and one download, of the actions.
    """

    def __init__(self, algorithm: PPO, rivals: Rivals, rng: np.random.Generator, starts: Sequence[State] = ()) -> None:
        game, settings = algorithm.game, algorithm.settings
        self.algorithm, self.rivals, self.stopwatch, self._rng = algorithm, rivals, Stopwatch(), rng
        size = workers.shares(settings.envs)[workers.rank()]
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
        self._seating, self._games = BatchSeating(self.batch), np.arange(size)
        self._starts = {count: [each for each in starts if each.game.players == count] for count in settings.players}
        self._deals = np.arange(size) - size  # a number for each game, new with each deal
        self._is_counted = np.ones(size, np.bool_)
        self._results: dict[str, Array] = defaultdict(lambda: np.zeros(2))
        self._memory = torch.zeros(size * game.players, memory_size(algorithm.network), device=algorithm.device)
        self._is_new = np.ones((size, game.players), np.bool_)  # whether a seat has yet to move in its game

        self._room = size * (settings.rollout + game.players + 1)  # with those carried over, and one move too many
        self._columns: dict[str, Tensor] = {}
        self._size = self._owed = 0
        self._moves: list[Moves] = []  # each of a single step
        self._unfinished = np.zeros(0, np.int64)  # the rows of the last rollout that the next starts with

        self.batch.reset()
        self._open(self._games)
        if not starts and all(bot.is_batched and not bot.has_memory for bot in rivals.bots):  # others need whole games
            stagger(self.batch, rng)
            self._is_counted[:] = False  # random moves began them

    @torch.no_grad()
    def collect(self, decisions: int) -> Rollout:
        """Play until the learner has made so many more. Any that the last move makes beyond them count for the next."""
        self.algorithm.eval()
        self._carry_over()
        self._compiled = self._compile()
        self._owed += decisions
        while self._owed > 0:
            self._move()
        with self.stopwatch("advantages"):
            moves = Moves(*map(np.stack, zip(*self._moves, strict=True)))
            rollout = Rollout({name: column[: self._size] for name, column in self._columns.items()}, moves)
        self._unfinished = np.flatnonzero(~rollout.finished)
        return rollout

    def take_results(self) -> dict[str, list[float]]:
        """For each metric of the games that ended since the last call, a sum and how many numbers it is of."""
        results = {name: each.tolist() for name, each in self._results.items()}
        self._results.clear()
        return results

    def _move(self) -> None:
        """One move in every game."""
        step = self.batch.latest
        games, seats = np.flatnonzero(self._seating.movers(step) == LEARNER), step.player.copy()
        actions, rows = np.zeros(len(seats), np.int64), np.full(len(seats), NO_ROW)
        if len(games):
            with self.stopwatch("acting"):
                rows[games] = self._size + np.arange(len(games))
                actions[games] = self._act(step, games)
        with self.stopwatch("engine"):
            self._seating.choose(step, self._games, actions)
            step = self.batch.step(actions)
            rewards = shaped_rewards(step, self.batch.table_sizes, self.algorithm.settings)
            self._moves.append(Moves(seats, rewards, step.done.copy(), rows))
            if len(ended := np.flatnonzero(step.done)):
                self._count(step, ended[self._is_counted[ended]])
                self._open(ended)

    def _act(self, step: Step, games: Array) -> Array:
        """Store the learner's decisions in these games, and return their actions."""
        algorithm, count = self.algorithm, len(games)
        seen = Minibatch(upload(self._observe(step, games), algorithm.device))
        seen.fork_games = partial(self._fork, games)
        owners, is_new = seen.pop("owners"), seen.pop("is_new")
        if self._memory.numel():
            seen["memory"] = self._memory[owners].where(~is_new[:, None], 0)
        self._store(seen)
        out = self._run_network(seen)
        check_outputs(out, seen["masks"])

        chosen = {"values": out.values} | hooks.act(algorithm, seen, out)
        seen.fork_games = None
        if "log_probabilities" not in chosen:
            policy = out.logits, seen["masks"], chosen["actions"]
            chosen["log_probabilities"] = distribution.log_probability_and_entropy(*policy)[0]
        self._store(chosen)
        for name in self._columns.keys() - seen.keys() - chosen.keys():  # `act` gave it only for other moves
            self._columns[name][self._size : self._size + count] = 0
        if self._memory.numel():
            self._memory[owners] = out.memory.float()
        self._size, self._owed = self._size + count, self._owed - count
        return chosen["actions"].cpu().numpy()

    def _compile(self) -> CompiledSets | None:
        """`sets` as a bot plays it, where nothing asks for more of it. Training then runs 1.1 to 1.3 times as fast."""
        algorithm, settings = self.algorithm, self.algorithm.settings
        is_plain = settings.network == "sets" and settings.precision != "bfloat16"
        is_plain &= type(algorithm).act is PPO.act and type(algorithm).run is PPO.run
        if not is_plain or algorithm.device.type != "cpu":
            return None
        network: Any = algorithm.network
        return Network(algorithm.game, network.arrays(), settings.design(algorithm.game)).compiled

    def _run_network(self, seen: Minibatch) -> Output:
        """On decisions that have just been stored."""
        if self._compiled is not None:
            logits, values = self._compiled.forward(seen["observations"].numpy(), seen["masks"].numpy())
            return Output(logits=torch.from_numpy(logits), values=torch.from_numpy(values))
        count = len(seen["masks"])
        rows = slice(self._size, self._size + min(count + -count % PADDED_ROWS, self.batch.size))
        padded = Minibatch({name: self._columns[name][rows] for name in seen})
        return self.algorithm.run(self.algorithm.network, padded).select(slice(count))

    def _observe(self, step: Step, games: Array) -> dict[str, Array]:
        some = slice(None) if len(games) == self.batch.size else games  # a slice copies nothing
        seats, players = step.player[games], self.batch.game.players
        arrays = {"observations": step.observation[some], "masks": step.action_mask[some], "seats": seats}
        arrays["episodes"] = self._deals[games] * players + seats
        arrays |= {"owners": games * players + seats, "is_new": self._is_new[games, seats]}
        self._is_new[games, seats] = False
        if self.algorithm.needs_central:
            arrays["central"] = self.batch.central()[some]
        return arrays

    def _fork(self, games: Array) -> Batch:
        fork = self.batch.take(games, redeal=False, keep_history=False)
        fork.copy = True  # as in a batch that a user makes
        fork.resample(int(self._rng.integers(MAX_SEED)))
        return fork

    def _store(self, columns: dict[str, Any]) -> None:
        for name, rows in columns.items():
            if name not in self._columns:
                self._columns[name] = rows.new_zeros(self._room, *rows.shape[1:])
            hooks.check_like(self.algorithm, name, rows, self._columns[name])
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

    def _open(self, games: Array) -> None:
        """Set up games that have just been dealt."""
        if any(self._starts.values()):
            moved = games[self._rng.random(len(games)) < self.algorithm.settings.starts_share]
            move_to_starts(self.batch, moved, self._starts, self._rng)
        self._seating.seat(games, self.rivals.bots, self.rivals.draw(self.batch.table_sizes[games]))
        self._deals[games] += self.batch.size
        self._is_new[games] = self._is_counted[games] = True

    def _count(self, step: Step, ended: Array) -> None:
        """Add the learner's results. Level with a rival counts as half ahead of it."""
        is_present = np.arange(self.batch.game.players) < self.batch.table_sizes[ended, None]
        seats, scores, shares = self._seating.seats[ended, :-1], step.final_scores[ended], step.win_shares[ended]
        is_own = (seats == LEARNER) & is_present
        weights = is_own / is_own.sum(axis=1, keepdims=True)
        self._results["rollout/score"] += (scores * weights).sum(), len(ended)
        self._results["rollout/win_share"] += (shares * weights).sum(), len(ended)
        standings = 2 * scores + (shares > 0)  # the winner of a tie-break is ahead
        ahead = (1 + np.sign((standings * weights).sum(axis=1, keepdims=True) - standings)) / 2
        for index, bot in enumerate(self._seating.bots):
            met = ahead[(seats == index) & is_present]
            self._results[f"rivals/{self.rivals.name_of(bot)}/ahead"] += met.sum(), len(met)
