"""What worker 0 does beside training: it loads, saves and logs the run, shows its progress and calls its callbacks."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tqdm import tqdm

from florentine.baselines.networks.network import bot_file, load_network_bot
from florentine.baselines.notices import notice
from florentine.envs import FlorentineError, Game
from florentine.envs.util.files import write_whole
from florentine.training.networks.building import depends_on_mode
from florentine.training.networks.files import BotWriter, load_into
from florentine.training.ppo.algorithm import PPO
from florentine.training.runs.checkpoints import Saved, restore, state_of, tidy_up
from florentine.training.runs.folder import MODEL, PROGRESS, STATE, RunFolder, write_json
from florentine.training.runs.logs import Logs, Row
from florentine.training.sb3.model import model_zip
from florentine.training.settings import NETWORKS, Settings, name_of

LOG_SECONDS = 10  # between two progress bars in a file
NOTICED_EXCESS = 1.01  # of the steps that a run takes, over those that were asked for


class BotFile(NamedTuple):
    name: str
    contents: bytes


class Recorder:
    """`claim` makes the folder the run's own. It is called once the network and the algorithm are known to work."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        folder: RunFolder,
        saved: Saved,
        *,
        start: Path | None,
        opponent: str,
        claim: Callable[[], None],
        show_progress: bool,
        callbacks: Sequence[Callable[[Row], Any]],
    ) -> None:
        self.game, self.settings, self.folder, self.saved = game, settings, folder, saved
        self.start, self.opponent, self.claim = start, opponent, claim
        self.show_progress, self.callbacks = show_progress, callbacks
        self.steps = saved.steps
        self._rows: list[Row] = []  # since the last checkpoint
        self._unreported: Row | None = None
        self._standing = ""

    def load_network(self, network: torch.nn.Module) -> None:
        """Give it the weights of the start, unless the run has a checkpoint."""
        if self.saved.state is None and self.start is not None:
            load_into(network, self.start, self.game)

    def attach(self, algorithm: PPO, decisions: int) -> None:
        """Restore the last checkpoint, and check that the network can be saved. An update has so many `decisions`."""
        self.algorithm, settings = algorithm, self.settings
        if self.saved.state is not None:
            try:
                restore(algorithm, self.saved.state)
            except Exception as error:  # torch raises errors of many kinds
                fault = " ".join(str(error).split())
                raise FlorentineError(
                    f"{self.saved.checkpoints[-1]}: does not fit the run's network, algorithm and optimiser: {fault}"
                ) from None
        self._writer = BotWriter(algorithm.network, self.game, settings)
        if settings.network not in NETWORKS and depends_on_mode(algorithm.network, self.game):
            notice(
                f"the network {name_of(settings.network)} acts in eval mode, and learns in train mode with other "
                "logits, as with Dropout or BatchNorm; PPO takes that for a change of policy, and clips those "
                "decisions; use LayerNorm, and no dropout"
            )
        if settings.steps and settings.steps > self.steps:
            total = settings.steps + (self.steps - settings.steps) % decisions
            if total > NOTICED_EXCESS * settings.steps:
                notice(f"the run takes {total:,} steps, since each update takes envs times rollout, {decisions:,}")

    @contextmanager
    def recording(self, progress: float) -> Iterator[None]:
        """Round the training. However it ends, the updates since the last checkpoint are saved, unless it diverged."""
        self.claim()
        tidy_up(self.folder, self.saved)
        players = self.settings.measured_players
        title = f"{self.game.rules.title}: alone against {players - 1} × {self.opponent}"
        shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
        self._logs = Logs(self.folder.path, title, players)
        self._bar = tqdm(desc="training", total=1.0, initial=progress, bar_format=shape, disable=not self.show_progress)
        if self.show_progress and not sys.stderr.isatty():
            self._bar.mininterval = self._bar.maxinterval = LOG_SECONDS
        with self._logs.opened(self.saved.rows), self._bar:
            try:
                yield
            except BaseException as error:
                self._rescue(error)
                raise
            if self._rows:
                self.save(self.bot_file())  # unmeasured, since whoever sent the signal may not wait long

    def add(self, row: Row) -> None:
        """Take the row of an update that has just ended. A checkpoint may still add to it."""
        self._check_finite()
        self.steps, self._unreported = int(row["steps"]), row
        self._rows.append(row)
        self.folder.check_in_place()

    def report(self, progress: float) -> bool:
        """Log that row, and tell the user. Returns whether the callbacks let the run go on."""
        row = self._log()
        if "eval/win_share" in row:
            self._standing = f", wins {row['eval/win_share']:.0%} against {self.opponent}"
        self._bar.set_postfix_str(f"{self.steps:,} steps{self._standing}", refresh=False)
        self._bar.update(progress - self._bar.n)
        answers = [callback({name: row[name] for name in row if name != "clock"}) for callback in self.callbacks]
        return not any(answer is False or answer is np.False_ for answer in answers)

    def bot_file(self) -> BotFile:
        """The network as it now plays."""
        return BotFile(self._writer.file_name, self._writer.contents())

    def save(self, bot: BotFile) -> None:
        """Make a checkpoint."""
        model = model_zip(self.algorithm.network, self.game, self.settings, self.steps)
        with self.folder.new_checkpoint(self.steps) as checkpoint:
            for name, contents in (bot, (MODEL, model), (STATE, state_of(self.algorithm))):
                with write_whole(checkpoint / name) as file:
                    file.write(contents)
            write_json(checkpoint / PROGRESS, {"rows": self._rows})
        self._rows = []
        self.saved.checkpoints.append(self.folder.checkpoint(self.steps))
        self.folder.publish(self.saved.checkpoints)

    def past_files(self, rng: np.random.Generator) -> list[BotFile]:
        """The first checkpoints, and some that are drawn from the later half of those so far."""
        checkpoints, files = self.saved.checkpoints, []
        later = checkpoints[len(checkpoints) // 2 :]
        drawn = [later[rng.integers(len(later))] for _ in range(self.settings.past)] if later else []
        for checkpoint in checkpoints[: self.settings.early] + drawn:
            try:
                load_network_bot(checkpoint, self.game, checkpoint.name)
            except FlorentineError as error:
                notice(f"{error}; it is left out of the rivals")
            else:
                files.append(BotFile(checkpoint.name + bot_file(checkpoint).suffix, bot_file(checkpoint).read_bytes()))
        return files

    def _log(self) -> Row:
        row, self._unreported = self._unreported or {}, None
        if row:
            self._logs.add(row)
        return row

    def _check_finite(self) -> None:
        tensors = [each for weight in self.algorithm.parameters() for each in (weight, weight.grad) if each is not None]
        if not torch.stack([tensor.isfinite().all() for tensor in tensors]).all():
            checkpoints = self.saved.checkpoints
            kept = f"step {int(checkpoints[-1].name):,} is kept" if checkpoints else "none is saved"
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
            self.folder.check_in_place()
            self._log()
            if self._rows:
                self.save(self.bot_file())
                notice(f"saved after {self.steps:,} steps in {self.folder}; go on with --resume")
