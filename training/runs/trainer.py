"""The training loop: iterations, checkpoints, and the pool of rivals."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from florentine.baselines import Evaluation, evaluate
from florentine.baselines.bots.network import Network, NetworkBot, load_network_bot
from florentine.baselines.bots.packaged import yardstick
from florentine.baselines.bots.registry import seat_bot
from florentine.baselines.bots.weights import load_weights, save_weights
from florentine.envs import FlorentineError, Game
from florentine.envs.core.files import write_whole
from florentine.envs.engine.rng import MAX_SEED
from florentine.training.ppo.algorithm import SeatPPO
from florentine.training.ppo.vec_env import SeatVecEnv
from florentine.training.runs import logs
from florentine.training.runs.folder import MODEL, PROGRESS, WEIGHTS, RunFolder, read_json, write_json
from florentine.training.settings import Settings

LOG_SECONDS = 10  # between two progress bars in a file
TRAINING_STREAM, CURVE_STREAM, FINAL_STREAM = range(3)


class Trainer:
    """Making one checks the settings and loads the last checkpoint, if any, and writes nothing."""

    def __init__(self, game: Game, settings: Settings, folder: RunFolder) -> None:
        self.game, self.settings, self.folder = game, settings, folder
        self.measured_game = game.with_players(sorted(settings.players)[len(settings.players) // 2])
        self.history = [self._read_rows(checkpoint) for checkpoint in folder.checkpoints()]
        self.rows: list[logs.Row] = []  # since the last checkpoint
        last = self.history[-1][-1] if self.history else {"steps": 0, "minutes": 0.0}
        self.minutes = last["minutes"]
        self.rng = np.random.default_rng([settings.seed, TRAINING_STREAM, int(last["steps"])])
        self.tables = SeatVecEnv(game, settings, self.rng)
        self.fixed_rivals = [seat_bot(bot, game, int(self.rng.integers(MAX_SEED))) for bot in settings.against]
        with self._threads():
            self.model = SeatPPO(self.tables, settings, int(self.rng.integers(2**31)))
        self.model.num_timesteps = int(last["steps"])
        if self.history:
            self._restore(folder.checkpoints()[-1] / MODEL)
        elif settings.start_from is not None:
            self._start_from(Path(settings.start_from))

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    @property
    def progress(self) -> float:
        return min(1.0, self.steps / self.settings.steps if self.settings.steps else self.minutes / self._budget)

    @property
    def _budget(self) -> float:
        return self.settings.minutes or 1.0

    def run(self, show_progress: bool) -> bool:
        """Train to the end, or until Ctrl-C, and save either way. Returns whether the end was reached."""
        if self.history:
            self._publish()  # a kill may have come between the last checkpoint and its copies
        self._choose_rivals()
        self.tables.reset()
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        bar = tqdm(desc="training", total=1.0, initial=self.progress, bar_format=shape, disable=not show_progress)
        if show_progress and not sys.stderr.isatty():
            bar.mininterval = bar.maxinterval = LOG_SECONDS
        with self._threads(), _caught_interrupt() as interrupted, bar:
            start, standing = time.perf_counter() - 60 * self.minutes, ""
            while self.progress < 1 and not interrupted.is_set():
                self._iterate(start)
                every = self.settings.checkpoint_every
                if self.steps // every > (self.steps - self.model.rollout.decisions) // every and self.progress < 1:
                    standing = f", wins {self._checkpoint().win_share:.0%} against {yardstick(self.game)}"
                bar.set_postfix_str(f"{self.steps:,} steps{standing}", refresh=False)
                bar.update(self.progress - bar.n)
            if self.rows:
                self._checkpoint()
        return self.progress == 1

    def final_evaluation(self) -> Evaluation:
        """On other deals than those of the curve."""
        agent, games = self.folder.path, self.settings.final_games
        return evaluate(self.measured_game, agent, yardstick(self.game), games, self._seed(FINAL_STREAM))

    def _iterate(self, start: float) -> None:
        began = time.perf_counter()
        metrics = self.model.iterate(self.progress)
        self.minutes = (time.perf_counter() - start) / 60
        rate = self.model.rollout.decisions / (time.perf_counter() - began)
        row = {"steps": self.steps, "minutes": self.minutes, "steps_per_second": rate, "clock": time.time()}
        self.rows.append(row | {name: value for name, value in metrics.items() if name in logs.COLUMNS})

    def _checkpoint(self) -> Evaluation:
        arrays = self.model.policy.network.arrays()
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise FlorentineError("training diverged, so no checkpoint was saved; try a lower learning rate")
        agent = NetworkBot(Network(self.game, arrays), "checkpoint")
        result = evaluate(
            self.measured_game, agent, yardstick(self.game), self.settings.eval_games, self._seed(CURVE_STREAM)
        )
        low, high = result.interval
        self.rows[-1] |= {"eval/win_share": result.win_share, "eval/low": low, "eval/high": high}
        self.rows[-1]["eval/score"] = result.mean_score
        with self.folder.new_checkpoint(self.steps) as checkpoint:
            save_weights(checkpoint / WEIGHTS, self.game, arrays)
            with write_whole(checkpoint / MODEL) as file:
                self.model.save(file)  # type: ignore[arg-type]
            write_json(checkpoint / PROGRESS, {"rows": self.rows})
        self.history.append(self.rows)
        self.rows = []
        self._publish()
        self._choose_rivals()
        return result

    def _publish(self) -> None:
        path, game = self.folder.path, self.measured_game
        self.folder.publish()
        rows = [row for rows in self.history for row in rows]
        logs.write_csv(path / "progress.csv", rows)
        logs.write_events(path / "tensorboard", self.history[-1])
        title = f"{game.rules.title}: alone against {game.players - 1} × {yardstick(self.game)}"
        logs.write_plot(path / "win_share.png", rows, title, game.players)

    def _choose_rivals(self) -> None:
        """Past checkpoints are drawn from the later half of the run so far."""
        checkpoints = self.folder.checkpoints()
        later = checkpoints[len(checkpoints) // 2 :]
        drawn = [later[self.rng.integers(len(later))] for _ in range(self.settings.past if later else 0)]
        past = [load_network_bot(checkpoint, self.game, checkpoint.name) for checkpoint in drawn]
        self.tables.rivals = [*self.fixed_rivals, *past]

    def _restore(self, path: Path) -> None:
        try:
            self.model.set_parameters(str(path), device=self.model.device)  # reads tensors alone, with no pickle
        except Exception as error:  # a damaged archive raises errors of many kinds
            raise FlorentineError(f"{path}: is damaged or does not fit the run's settings: {error}") from None

    def _start_from(self, path: Path) -> None:
        arrays, own = load_weights(path, self.game), self.model.policy.network.arrays()
        if {name: array.shape for name, array in arrays.items()} != {name: each.shape for name, each in own.items()}:
            raise FlorentineError(f"{path}: holds a network of another shape; give the layers and table_width it has")
        self.model.policy.network.load_arrays(arrays)

    def _read_rows(self, checkpoint: Path) -> list[logs.Row]:
        rows = read_json(checkpoint / PROGRESS).mapping(["rows"], strict=False)["rows"].items(1, 2**31)
        for row in rows:
            row.mapping(["steps", "minutes", "clock"], strict=False)
            if not all(isinstance(value, int | float) for value in row.value.values()):
                row.fail("must hold numbers only")
        return [row.value for row in rows]

    def _seed(self, stream: int) -> int:
        return int(np.random.default_rng([self.settings.seed, stream]).integers(2**31))

    @contextmanager
    def _threads(self) -> Iterator[None]:
        """NumPy's own threads, which play the rivals, would spin on the cores that torch needs."""
        before = torch.get_num_threads()
        with threadpool_limits(1, "blas"):
            torch.set_num_threads(self.settings.threads)
            try:
                yield
            finally:
                torch.set_num_threads(before)


@contextmanager
def _caught_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event, so that the update in hand can finish. A second one stops at once."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def note(*details: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)
