"""Starting and resuming a training run."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from florentine.baselines import Evaluation
from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import check_name, quote
from florentine.envs.core.child_processes import environment
from florentine.envs.core.extras import needs_extra
from florentine.envs.core.files import PathLike
from florentine.training.runs.folder import RunFolder, notice
from florentine.training.runs.pins import Pins
from florentine.training.runs.portable import pack, unimportable
from florentine.training.runs.processes import LocalWorkers, launcher_rank, no_spinning
from florentine.training.runs.starts import with_design_of_start, without_none
from florentine.training.settings import Settings

Callback = Callable[[dict[str, float]], Any]

MAY_CHANGE = (
    *("minutes", "steps", "device", "precision", "workers", "threads", "engine_threads"),
    *("checkpoint_every", "eval_games", "final_games"),
)


@dataclass(frozen=True)
class Training:
    """What a run has come to."""

    out: str
    steps: int
    minutes: float
    finished: bool  # False if a signal or a callback stopped it
    evaluation: Evaluation | None  # against heuristic, once finished
    signal: int | None = None  # the number of the signal that stopped it

    def __str__(self) -> str:
        done = f"{self.steps:,} steps in {self.minutes:.1f} minutes, saved in {self.out}"
        return f"{done}\n{self.evaluation}" if self.finished else f"Stopped after {done}; go on with --resume."


def train(settings: Settings, out: PathLike, *, progress: bool = False, callbacks: Iterable[Callback] = ()) -> Training:
    """Train into a new folder. A callback gets the metrics of each update, and stops the run by returning False."""
    if not isinstance(settings, Settings):
        raise FlorentineError(f"settings must come from Settings.for_game, not {quote(settings)}")
    usual, plain = (vars(make(settings.game, version=settings.version)) for make in (Settings.for_game, Settings))
    chosen = [name for name, value in vars(settings).items() if value not in (usual[name], plain[name])]
    return begin(settings, chosen, out, progress, callbacks)


def begin(
    settings: Settings, chosen: Iterable[str], out: PathLike, progress: bool, callbacks: Iterable[Callback] = ()
) -> Training:
    """`train`, where it is known which settings the user has `chosen`. A start's design replaces none of those."""
    if launcher_rank():
        return follow(out)
    folder, callbacks = RunFolder(out), _checked(callbacks)
    _check_unused(folder)
    settings = with_design_of_start(settings, chosen)
    game = settings.load_game()
    return _run(settings, game, Pins.make(folder, settings, game), progress, callbacks, new=True)


def resume(out: PathLike, *, progress: bool = False, callbacks: Iterable[Callback] = (), **changes: Any) -> Training:
    """Go on from a run's last sound checkpoint. New `minutes` or `steps` are the run's new total."""
    if launcher_rank():
        return follow(out)
    folder, callbacks, changes = RunFolder(out), _checked(callbacks), without_none(changes)
    if folder.path.is_dir() and folder.is_unused() and "game" in changes:  # it was killed as it began
        return begin(Settings.for_game(**changes), changes, out, progress, callbacks)
    for name in changes:
        check_name("setting", name, Settings.__dataclass_fields__)
    stored, game, pins = reopen(folder, **changes)
    if changes.keys() & {"minutes", "steps"}:
        changes = {"minutes": None, "steps": None, **changes}
    given = dataclasses.replace(stored, **changes)
    for name in changes.keys() | {"version"}:  # a game's name may bring one
        if name not in MAY_CHANGE and not _is_the_same(name, stored, given, game, pins):
            raise FlorentineError(
                f"{out}: the run has {name} {getattr(stored, name)!r}, not {getattr(given, name)!r}; "
                f"on resuming, only these can change: {', '.join(MAY_CHANGE)}"
            )
    pins.report_changes()
    settings = dataclasses.replace(stored, **{name: getattr(given, name) for name in MAY_CHANGE})
    return _run(settings, game, pins, progress, callbacks, new=False)


def reopen(folder: RunFolder, /, **given: Any) -> tuple[Settings, Game, Pins]:
    """A stored run. An encoder or a network that was passed as an object must be `given` again."""
    settings, components, stored = folder.read_settings(given)
    pins = None if stored is None else Pins.read(folder, stored)
    game = dataclasses.replace(settings, components=None).load_game(components)
    return settings, game, pins or Pins.for_format_1(folder, settings, game)


def follow(out: PathLike) -> Training:
    """Work for torchrun's worker 0, which alone has the settings, the folder and the result."""
    with needs_extra("train"), environment(no_spinning()):
        from florentine.training.runs.group import follow_launcher

    follow_launcher()
    return Training(str(out), 0, 0.0, False, None)


def _is_the_same(name: str, stored: Settings, given: Settings, game: Game, pins: Pins) -> bool:
    old, new = getattr(stored, name), getattr(given, name)
    if name == "against":
        return pins.means_the_same(name, old, new, game)
    if name == "start_from" and old and new:
        return pins.means_the_same(name, (old,), (new,), game)
    if name == "components" and old and new and (new != old or Path(new).exists()):
        if given.load_game().components.tobytes() != game.components.tobytes():
            raise FlorentineError(
                f"{pins.folder.path}: {new} does not hold the components that the run began with; "
                "leave it out to go on with those, or train into a new folder with --start-from"
            )
        return True
    return bool(old == new)


def _checked(callbacks: Any) -> list[Callback]:
    found = list(callbacks) if isinstance(callbacks, Iterable) else [callbacks]
    if not all(map(callable, found)):
        raise FlorentineError(f"callbacks must be functions that take the metrics, not {quote(callbacks)}")
    return found


def _check_unused(folder: RunFolder) -> None:
    if not folder.is_unused():
        raise FlorentineError(
            f"{folder.path}: exists, and a run is never overwritten; go on with --resume, or choose another folder"
        )


def _local_workers(settings: Settings, game: Game, pins: Pins) -> int:
    """How many work on this machine, unless torchrun has started them."""
    if launcher_rank() is not None:
        return 1
    try:
        pack((game, settings, unimportable(pins.code_names())) if settings.workers > 1 else None)
    except FlorentineError as error:
        notice(f"{error}; training with one worker")
        return 1
    return settings.workers


def _run(
    settings: Settings, game: Game, pins: Pins, progress: bool, callbacks: Sequence[Callback], new: bool
) -> Training:
    """A new run is checked before its folder is made; an old one is read only once no one else is writing it."""
    folder, rivals, local = pins.folder, pins.rivals(game), LocalWorkers(_local_workers(settings, game, pins))
    with ExitStack() as lock:
        with local.running():
            with needs_extra("train"), environment(no_spinning()):
                from florentine.training.runs import checkpoints, group, learner
                from florentine.training.runs.trainer import Trainer

            if not new:
                lock.enter_context(folder.locked())
            saved = checkpoints.Saved() if new else checkpoints.read_saved(folder, game)
            job = learner.Job(game, settings, rivals, unimportable(pins.code_names()), saved.steps)
            with group.leading(job, local) as workers:
                trainer = Trainer(workers, folder, saved, next(map(pins.file, pins.pins["start_from"]), None))
                if new:
                    lock.enter_context(folder.locked())
                    _check_unused(folder)
                folder.write_settings(settings, game.custom_components, pins.as_json())
                pins.save_copies()
                trainer.run(progress, callbacks)
        finished = trainer.progress == 1
        evaluation = trainer.final_evaluation() if finished and trainer.signal is None else None
    return Training(str(folder.path), trainer.steps, trainer.minutes, bool(evaluation), evaluation, trainer.signal)
