"""What worker 0 writes into the run's folder as it trains: logs, checkpoints and, at the end, the model."""

from contextlib import suppress
from types import TracebackType

import numpy as np

from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import ONNX_NAME
from florentine.baselines.notices import notice
from florentine.envs import FlorentineError
from florentine.envs.util.files import write_whole
from florentine.training.networks.files import BotWriter, check_plays_like
from florentine.training.ppo.algorithm import PPO
from florentine.training.ppo.divergence import DivergedError, check_algorithm
from florentine.training.runs.checkpoints import Saved, read_state, restore, state_of, tidy_up
from florentine.training.runs.folder import MODEL, PROGRESS, STATE, RunFolder, write_json
from florentine.training.runs.job import BotFile, Job
from florentine.training.runs.logs import Logs, Row
from florentine.training.sb3.model import model_zip
from florentine.training.settings import name_of


class Recorder:
    """A context round the training. However that ends, what it has learnt is saved, unless it diverged."""

    def __init__(self, job: Job, algorithm: PPO, folder: RunFolder, saved: Saved) -> None:
        self.job, self.algorithm, self.folder, self.saved = job, algorithm, folder, saved
        self._writer = BotWriter(algorithm.network, job.game, job.settings)
        if saved.checkpoints and saved.has_bot and (file := saved.checkpoints[-1] / ONNX_NAME).exists():
            check_plays_like(algorithm.network, file, job.game)
        self._steps, self._minutes = saved.steps, saved.minutes
        self._rows: list[Row] = []  # since the last checkpoint

    def __enter__(self) -> "Recorder":
        job, players = self.job, self.job.settings.measured_players
        tidy_up(self.folder, self.saved, self.bot_file)
        against = "the suite's field" if job.has_field else f"{players - 1} × {name_of(job.opponents[0])}"
        self._logs = Logs(
            self.folder.path, f"{job.game.rules.title}: alone against {against}", players, self.saved.rows
        )
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        try:
            if error is None:
                self._finish()
            else:
                self._rescue(error)
        finally:
            self._logs.close(may_write=self.folder.ownership.is_held())

    def add(self, row: Row) -> None:
        """Log an update that has just ended."""
        self.folder.ownership.check()
        self._steps, self._minutes = int(row["steps"]), row["minutes"]
        self._rows.append(row)
        self._logs.add(row)

    def bot_file(self) -> BotFile:
        """The network as it now plays."""
        return BotFile(self._writer.file_name, self._writer.contents())

    def save(self, bot: BotFile) -> None:
        """Make a checkpoint."""
        with self.folder.new_checkpoint(self._steps) as checkpoint:
            for name, contents in (bot, (STATE, state_of(self.algorithm, self._minutes))):
                with write_whole(checkpoint / name) as file:
                    file.write(contents)
            write_json(checkpoint / PROGRESS, {"rows": self._rows})
        self._rows = []
        self.saved.checkpoints.append(self.folder.checkpoint(self._steps))
        self.folder.publish(self.saved.checkpoints)

    def past_files(self, rng: np.random.Generator) -> list[BotFile]:
        """The first checkpoints, and some that are drawn from the later half of those so far."""
        checkpoints, settings, files = self.saved.checkpoints, self.job.settings, []
        later = checkpoints[len(checkpoints) // 2 :]
        drawn = [later[rng.integers(len(later))] for _ in range(settings.past)] if later else []
        for checkpoint in checkpoints[: settings.early] + drawn:
            try:
                load_network_bot(checkpoint, self.job.game, checkpoint.name)
            except FlorentineError as error:
                notice(f"{error}; it is left out of the rivals")
            else:
                files.append(BotFile.read(checkpoint))
        return files

    def _finish(self) -> None:
        if self._rows:
            self.save(self.bot_file())  # unmeasured, since whoever sent a signal may not wait long
        if self.saved.checkpoints:
            self._write_model()

    def _write_model(self) -> None:
        contents = model_zip(self.algorithm.network, self.job.game, self.job.settings, self.saved.steps)
        self.folder.ownership.check()
        with write_whole(self.folder.path / MODEL) as file:
            file.write(contents)

    def _write_last_model(self) -> None:
        """That of the last checkpoint, since a failed update may have changed the network."""
        restore(self.algorithm, read_state(self.saved.checkpoints[-1]))
        self._write_model()

    def _rescue(self, error: BaseException) -> None:
        """Save the updates since the last checkpoint. If that fails too, the first error is the one to report."""
        try:
            with suppress(RuntimeError):  # as when the network itself is what failed
                check_algorithm(self.algorithm)  # an optimiser may raise on such numbers before they are noticed
        except DivergedError as diverged:
            error = diverged
        if isinstance(error, DivergedError):
            raise self._give_up(error) from None
        with suppress(Exception):
            if self._rows:
                self._finish()
                notice(f"saved after {self._steps:,} steps in {self.folder}; go on with --resume")
            elif self.saved.checkpoints:
                self._write_last_model()

    def _give_up(self, error: DivergedError) -> DivergedError:
        kept = "none is saved"
        if self.saved.checkpoints:
            kept = f"step {self.saved.steps:,} is kept"
            with suppress(Exception):
                self._write_last_model()
        return DivergedError(
            f"training diverged after {self._steps:,} steps: {error}, so {kept}; try a lower learning rate"
        )
