"""Starting and resuming a training run."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from florentine.baselines import Evaluation
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import check_name
from florentine.envs.core.extras import needs_extra
from florentine.envs.core.files import PathLike
from florentine.envs.games import find_rules
from florentine.training.runs.folder import RunFolder
from florentine.training.settings import Settings

MAY_CHANGE = ("minutes", "steps", "device", "precision", "threads", "checkpoint_every", "eval_games", "final_games")


@dataclass(frozen=True)
class Training:
    """What a run has come to."""

    out: str
    steps: int
    minutes: float
    finished: bool  # False if Ctrl-C stopped it
    evaluation: Evaluation | None  # against heuristic, once finished

    def __str__(self) -> str:
        done = f"{self.steps:,} steps in {self.minutes:.1f} minutes, saved in {self.out}"
        return f"{done}\n{self.evaluation}" if self.finished else f"Stopped after {done}; go on with --resume."


def train(settings: Settings, out: PathLike, *, progress: bool = False) -> Training:
    """Train into a new folder."""
    folder = RunFolder(out)
    _check_unused(folder)
    return _run(settings, settings.components, folder, progress, new=True)


def resume(out: PathLike, *, progress: bool = False, **changes: Any) -> Training:
    """Go on from a run's last whole checkpoint. New `minutes` or `steps` are the run's new total."""
    folder = RunFolder(out)
    if folder.path.is_dir() and folder.is_unused() and "game" in changes:
        return train(Settings.for_game(**changes), out, progress=progress)  # it was killed as it began
    stored, components = folder.read_settings()
    for name in changes:
        check_name("setting", name, vars(stored))
    if changes.keys() & {"minutes", "steps"}:
        changes = {"minutes": None, "steps": None, **changes}
    settings = dataclasses.replace(stored, **changes)
    for name in changes.keys() - MAY_CHANGE:
        if getattr(settings, name) != getattr(stored, name):
            raise FlorentineError(
                f"{out}: the run has {name} {getattr(stored, name)!r}, not {getattr(settings, name)!r}; "
                f"on resuming, only these can change: {', '.join(MAY_CHANGE)}"
            )
    return _run(settings, components, folder, progress, new=False)


def _check_unused(folder: RunFolder) -> None:
    if not folder.is_unused():
        raise FlorentineError(
            f"{folder.path}: exists, and a run is never overwritten; go on with --resume, or choose another folder"
        )


def _run(settings: Settings, components: Any, folder: RunFolder, progress: bool, new: bool) -> Training:
    game = Game(find_rules(settings.game), max(settings.players), dict.fromkeys(settings.options, True), components)
    with needs_extra("train"):
        from florentine.training.runs.trainer import Trainer

    # A new run is checked before its folder is made; an old one is read only once no one else is writing it.
    trainer = Trainer(game, settings, folder) if new else None
    with folder.locked():
        if new:
            _check_unused(folder)
        trainer = trainer or Trainer(game, settings, folder)
        folder.write_settings(settings, game.custom_components)
        finished = trainer.run(progress)
        evaluation = trainer.final_evaluation() if finished else None
    return Training(str(folder.path), trainer.steps, trainer.minutes, finished, evaluation)
