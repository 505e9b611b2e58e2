"""The training loop, which worker 0 runs: updates, checkpoints, callbacks, and the pool of rivals."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from florentine.baselines import Evaluation, evaluate
from florentine.baselines.arena.intervals import share_interval
from florentine.baselines.bots.base import Bot
from florentine.baselines.bots.packaged import yardstick
from florentine.baselines.networks.network import load_network_bot
from florentine.envs import FlorentineError
from florentine.envs.core.files import write_whole
from florentine.training.networks.building import memory_size
from florentine.training.runs.checkpoints import Saved, tidy_up
from florentine.training.runs.folder import KEPT_MODELS, MODEL, PROGRESS, RunFolder, notice, write_json
from florentine.training.runs.group import Group
from florentine.training.runs.launch import Callback
from florentine.training.runs.learner import FINAL_STREAM, PAST_STREAM, Learner, stream_seed
from florentine.training.runs.logs import COLUMNS, Logs, Row
from florentine.training.runs.network_files import BotWriter, load_into
from florentine.training.runs.quirks import QuirkyBot
from florentine.training.runs.signals import caught_signals

LOG_SECONDS = 10  # between two progress bars in a file
FIRST_UPDATE_SECONDS = 1.0  # the most that the first update takes from the run's minutes, since it compiles


class Trainer:
    """Making one loads the last checkpoint or the start, checks that the network can be saved, and writes nothing."""

    def __init__(self, group: Group, folder: RunFolder, saved: Saved, start: Path | None) -> None:
        self.group, self.folder, self.saved = group, folder, saved
        learner = group.learner
        self.game, self.settings, self.model = learner.measured_game, learner.settings, learner.model
        self.network = self.model.policy.network
        self.steps, self.minutes = saved.steps, saved.rows[-1]["minutes"] if saved.rows else 0.0
        self.rows: list[Row] = []  # since the last checkpoint
        self.signal: int | None = None  # that stopped the run
        self.rng = np.random.default_rng([self.settings.seed, PAST_STREAM, self.steps])
        if self.settings.quirks and memory_size(self.network):
            raise FlorentineError("quirks need a network without a memory")
        if saved.parameters is not None:
            self._restore(saved.parameters)
        elif start is not None:
            load_into(self.network, start, self.game)
        self.writer = BotWriter(self.network, self.game, self.settings)
        title = f"{self.game.rules.title}: alone against {self.game.players - 1} × {yardstick(self.game)}"
        self.logs = Logs(folder.path, title, self.game.players)
        self._standing = ""

    @property
    def progress(self) -> float:
        steps, minutes = self.settings.steps, self.settings.minutes
        return min(1.0, self.steps / steps if steps else self.minutes / (minutes or 1.0))

    def run(self, show_progress: bool, callbacks: Sequence[Callback]) -> None:
        """Train to the end, or until a signal, a callback or an error stops the run. Only divergence saves nothing."""
        tidy_up(self.folder, self.saved)
        with self.group.learner.threads(), caught_signals() as signals, self.logs.opened(self.saved.rows):
            self.group.call(Learner.begin, self.model.get_parameters(), self._past_rivals())
            try:
                self._train(show_progress, callbacks, signals)
            except BaseException as error:
                self._rescue(error)
                raise
            self.signal = next(iter(signals + self.group.signals), None)
            if self.rows:
                self._checkpoint(measure=False)  # whoever sent the signal may not wait long

    def final_evaluation(self) -> Evaluation:
        """On other deals than those of the curve."""
        seed = stream_seed(self.settings, FINAL_STREAM)
        with self.group.learner.threads():
            return evaluate(self.game, self.folder.path, yardstick(self.game), self.settings.final_games, seed)

    def _train(self, show_progress: bool, callbacks: Sequence[Callback], signals: list[int]) -> None:
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        bar = tqdm(desc="training", total=1.0, initial=self.progress, bar_format=shape, disable=not show_progress)
        if show_progress and not sys.stderr.isatty():
            bar.mininterval = bar.maxinterval = LOG_SECONDS
        self._zero: float | None = None  # when the run's clock would have read 0
        with bar:
            while self.progress < 1 and not signals and not self.group.signals:
                row = self._update()
                bar.set_postfix_str(f"{self.steps:,} steps{self._standing}", refresh=False)
                bar.update(self.progress - bar.n)
                answers = [callback({name: row[name] for name in COLUMNS if name in row}) for callback in callbacks]
                if any(answer is False or answer is np.False_ for answer in answers):
                    return

    def _update(self) -> Row:
        began, before = time.perf_counter(), self.steps
        metrics = self.group.call(Learner.iterate, self.progress)[0]
        self._check_finite()
        now = time.perf_counter()
        if self._zero is None:
            self._zero = now - min(now - began, FIRST_UPDATE_SECONDS) - 60 * self.minutes
        self.steps, self.minutes = self.model.num_timesteps, (now - self._zero) / 60
        rate = (self.steps - before) / (now - began)
        row = {"steps": self.steps, "minutes": self.minutes, "steps_per_second": rate, "clock": time.time()}
        row |= {name: value for name, value in metrics.items() if name in COLUMNS}
        self.rows.append(row)
        try:
            every = self.settings.checkpoint_every
            if self.steps // every > before // every or self.progress == 1:
                self._checkpoint(measure=True)
        finally:
            self.logs.add(row)
        if not self.rows and (self.settings.past or self.settings.early) and self.progress < 1:
            self.group.call(Learner.seat_rivals, self._past_rivals())
        return row

    def _checkpoint(self, measure: bool) -> None:
        """Without `measure`, it needs no other worker."""
        self.model.num_timesteps = self.steps  # an update that failed may have counted its steps
        with self.folder.new_checkpoint(self.steps) as checkpoint:
            self.writer.write(checkpoint)
            if measure:
                self._measure(load_network_bot(checkpoint, self.game, "checkpoint"))
            with write_whole(checkpoint / MODEL) as file:
                self.model.save(file)
            write_json(checkpoint / PROGRESS, {"rows": self.rows})
        self.rows, checkpoints = [], self.saved.checkpoints
        checkpoints.append(self.folder.checkpoint(self.steps))
        self.folder.publish(checkpoints[-1])
        if len(checkpoints) > KEPT_MODELS:
            (checkpoints[-KEPT_MODELS - 1] / MODEL).unlink(missing_ok=True)

    def _measure(self, agent: Bot) -> None:
        results = self.group.call(Learner.evaluate, agent)
        by_deal = np.concatenate([result.by_deal for result in results])
        share, (low, high) = float(by_deal.mean()), share_interval(by_deal)
        score = float(np.mean([result.mean_score for result in results]))
        self.rows[-1] |= {"eval/win_share": share, "eval/low": low, "eval/high": high, "eval/score": score}
        self._standing = f", wins {share:.0%} against {yardstick(self.game)}"

    def _past_rivals(self) -> list[Bot]:
        """The first checkpoints, and some that are drawn from the later half of those so far."""
        checkpoints, rivals = self.saved.checkpoints, []
        later = checkpoints[len(checkpoints) // 2 :]
        drawn = [later[self.rng.integers(len(later))] for _ in range(self.settings.past if later else 0)]
        for checkpoint in checkpoints[: self.settings.early] + drawn:
            try:
                rivals.append(load_network_bot(checkpoint, self.game, checkpoint.name))
            except FlorentineError as error:
                notice(f"{error}; it is left out of the rivals")
        return [QuirkyBot(bot, self.settings.quirks) if self.settings.quirks else bot for bot in rivals]

    def _check_finite(self) -> None:
        tensors = [each for weight in self.network.parameters() for each in (weight, weight.grad) if each is not None]
        if not all(torch.isfinite(tensor).all() for tensor in tensors):
            kept = (
                f"step {int(self.saved.checkpoints[-1].name):,} is kept" if self.saved.checkpoints else "none is saved"
            )
            raise FlorentineError(
                f"training diverged after {self.steps:,} steps: the weights or their gradients are no longer finite "
                f"numbers, so {kept}; try a lower learning rate"
            )

    def _rescue(self, error: BaseException) -> None:
        """Save the updates since the last checkpoint. If that fails too, the first error is the one to report."""
        if isinstance(error, Exception):
            self._check_finite()  # an optimiser may raise on such numbers before they are noticed
        with suppress(Exception):
            self._check_finite()
            if self.rows:
                self._checkpoint(measure=False)
                notice(f"saved after {self.steps:,} steps in {self.folder.path}; go on with --resume")

    def _restore(self, parameters: dict[str, Any]) -> None:
        try:
            self.model.set_parameters(parameters)
        except Exception as error:  # torch raises errors of many kinds
            path = self.saved.checkpoints[-1] / MODEL
            raise FlorentineError(f"{path}: does not fit the run's network and optimiser: {error}") from None
