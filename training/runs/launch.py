"""Starting and resuming a training run."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from florentine.baselines import Evaluation
from florentine.baselines.bots.registry import existing_path
from florentine.baselines.notices import notice
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import check_name, quote
from florentine.envs.util.child_processes import environment
from florentine.envs.util.extras import needs_extra
from florentine.envs.util.files import PathLike
from florentine.training.defaults import Default
from florentine.training.runs.explaining import differences, without_effect
from florentine.training.runs.folder import RunFolder, stored_form
from florentine.training.runs.pins import Pins
from florentine.training.runs.portable import pack, unimportable
from florentine.training.runs.processes import LocalWorkers, launcher_rank, no_spinning
from florentine.training.runs.starts import implied_by_start, without_none
from florentine.training.settings import NAMES, Settings, name_of

Callback = Callable[[dict[str, float]], Any]

MAY_CHANGE = (
    *("minutes", "steps", "device", "precision", "workers", "threads", "engine_threads"),
    *("checkpoint_every", "checkpoints", "eval_games", "final_games", "learning_rate", "entropy", "final_entropy"),
)


@dataclass(frozen=True)
class Training:
    """What a run has come to. `print` shows a summary.

    Attributes:
        out: The run's folder, which is also a bot.
        steps: The decisions learnt from so far, over all the workers and before any resuming too.
        minutes: The time trained so far. It leaves out importing, compiling, the final evaluation, and all but a minute
            of any time that the machine slept.
        finished: False if a signal or a callback stopped the run.
        evaluation: The final games against `eval_opponent`. None if the run is unfinished or `final_games` is 0.
        signal: The number of the signal that stopped the run, or None. Ctrl-C does not raise, so a script that loops
            over runs should check this.
    """

    out: str
    steps: int
    minutes: float
    finished: bool
    evaluation: Evaluation | None
    signal: int | None = None

    def __str__(self) -> str:
        done = f"{self.steps:,} steps in {self.minutes:.1f} minutes, saved in {self.out}"
        if not self.finished:
            return f"Stopped after {done}; go on with --resume."
        return done if self.evaluation is None else f"{done}\n{self.evaluation}"


def train(settings: Settings, out: PathLike, *, progress: bool = False, callbacks: Iterable[Callback] = ()) -> Training:
    """Train an agent by PPO, or by the settings' own algorithm, into a new folder. It needs the `train` extra.

    The run saves when it ends in any orderly way: on Ctrl-C, on SIGTERM or SIGHUP to any worker, and when a rival, a
    callback or a worker fails. If its weights or gradients stop being finite, it ends and keeps its last checkpoint. A
    log that cannot be written gets a notice and does not stop it.

    Your process is worker 0, and a script needs no `__main__` guard. A game, network, algorithm, encoder or bot that a
    script or a notebook defines is sent to the other workers. Under `torchrun`, only worker 0 gets the real result.

    Args:
        settings: What to train, and how.
        out: The run's folder, which must be new or empty.
        progress: Show a progress bar, and the settings that differ from the usual.
        callbacks: Functions that are called in your process after each update, with a dict of the columns of
            `progress.csv`. The `eval/` ones are there only at a checkpoint. One that returns False saves and stops the
            run.

    Returns:
        What the run has come to.

    Raises:
        FlorentineError: The folder is in use, a setting names something that does not load, or training failed.
    """
    if not isinstance(settings, Settings):
        raise FlorentineError(f"settings must come from Settings.for_game, not {quote(settings)}")
    return begin(settings, {}, out, progress, callbacks)


def begin(
    settings: Settings, implied: Mapping[str, Default], out: PathLike, progress: bool, callbacks: Iterable[Callback]
) -> Training:
    """`train`, with other defaults for some settings."""
    if launcher_rank():
        return follow(out)
    folder, callbacks = RunFolder(out), _checked(callbacks)
    check_unused(folder)
    chosen = Settings(**without_none(settings.chosen))
    settings, defaults = chosen.settled({**implied, **implied_by_start(chosen)})
    game = settings.load_game()
    pins = Pins.make(folder, settings, game)
    for line in [*(differences(settings, defaults) if progress else ()), *without_effect(settings, chosen.chosen)]:
        notice(line)
    return _run(settings, game, pins, progress, callbacks, new=True)


def resume(out: PathLike, *, progress: bool = False, callbacks: Iterable[Callback] = (), **changes: Any) -> Training:
    """Go on from a run's last sound checkpoint, with its stored settings and new deals.

    A damaged checkpoint is moved to `set-aside/`, and the run goes on from the one before. It keeps the version of a
    packaged bot that it began with, and its own copy of each file that a setting named. A `module:attribute` is
    imported from the same place, with a notice if it has changed.

    Args:
        out: The run's folder.
        progress: Show a progress bar.
        callbacks: As for `train`.
        **changes: Settings. New `minutes` or `steps` are the run's new total. The learning rate, the entropy bonus, and
            where and how often the run trains and is measured may change too. A new `device` gets one worker, unless
            you ask for more. Any other setting must be the run's own, and one that was passed as an object must be
            passed again.

    Returns:
        What the run has come to.

    Raises:
        FlorentineError: A setting that may not change differs, or there is no run to resume. If only its weights are
            left, start a new run from them with `start_from`.
    """
    if launcher_rank():
        return follow(out)
    folder, callbacks, changes = RunFolder(out), _checked(callbacks), without_none(changes)
    if folder.path.is_dir() and folder.is_unused() and "game" in changes:  # it was killed as it began
        return begin(Settings.for_game(**changes), {}, out, progress, callbacks)
    for name in changes:
        check_name("setting", name, NAMES)
    stored, game, pins = reopen(folder, **changes)
    if changes.keys() & {"minutes", "steps"}:
        changes = {"minutes": None, "steps": None, **changes}
    if "checkpoint_every" in changes and changes["checkpoint_every"] != stored.checkpoint_every:
        changes = {"checkpoints": 0, **changes}
    if changes.get("device", stored.device) != stored.device:
        changes = {"workers": 1, **changes}  # their number suited the other device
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
    """A stored run. Whatever was passed as an object must be `given` again."""
    settings, components, stored = folder.read_settings(given)
    pins = None if stored is None else Pins.read(folder, stored)
    game = dataclasses.replace(settings, components=None).load_game(components)
    return settings, game, pins or Pins.for_format_1(folder, settings, game)


def follow(out: PathLike) -> Training:
    """Work for torchrun's worker 0, which alone has the settings, the folder and the result."""
    with needs_extra("train"), environment(no_spinning()):
        from florentine.training.runs import joining, trainer

    with joining.joined(None):
        trainer.follow()
    return Training(str(out), 0, 0.0, False, None)


def _is_the_same(name: str, stored: Settings, given: Settings, game: Game, pins: Pins) -> bool:
    old, new = getattr(stored, name), getattr(given, name)
    if name == "against":
        return pins.means_the_same(name, old, new, game)
    if name in ("start_from", "eval_opponent") and old and new:
        return pins.means_the_same(name, (old,), (new,), game)
    if name == "components" and old and new and (new != old or existing_path(new)):
        if given.load_game().components.tobytes() != game.components.tobytes():
            raise FlorentineError(
                f"{pins.folder}: {new} does not hold the components that the run began with; "
                "leave it out to go on with those, or train into a new folder with --start-from"
            )
        return True
    return bool(stored_form(name, old) == stored_form(name, new))


def _checked(callbacks: Any) -> list[Callback]:
    found = list(callbacks) if isinstance(callbacks, Iterable) else [callbacks]
    if not all(map(callable, found)):
        raise FlorentineError(f"callbacks must be functions that take the metrics, not {quote(callbacks)}")
    return found


def check_unused(folder: RunFolder) -> None:
    if not folder.is_unused():
        raise FlorentineError(
            f"{folder}: exists, and a run is never overwritten; go on with --resume, or choose another folder"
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
    folder, local = pins.folder, LocalWorkers(_local_workers(settings, game, pins))
    rivals, opponent, starts = pins.rivals(settings, game), pins.opponent(settings, game), pins.starts(settings, game)
    with ExitStack() as lock:

        def claim() -> None:
            if new:
                lock.enter_context(folder.locked())
                check_unused(folder)
            folder.write_settings(settings, game.custom_components, pins.as_json())
            pins.save_copies()

        with local.running():
            with needs_extra("train"), environment(no_spinning()):
                from florentine.training.runs.checkpoints import Saved, read_saved
                from florentine.training.runs.joining import joined
                from florentine.training.runs.recorder import Recorder
                from florentine.training.runs.trainer import Job, lead

            if not new:
                lock.enter_context(folder.locked())
            saved = Saved() if new else read_saved(folder, game)
            code = unimportable(pins.code_names())
            job = Job(game, settings, rivals, opponent, starts, code, saved.steps, saved.minutes)
            recorder = Recorder(
                game,
                settings,
                folder,
                saved,
                start=next(map(pins.file, pins.pins["start_from"]), None),
                opponent=name_of(opponent),
                claim=claim,
                show_progress=progress,
                callbacks=callbacks,
            )
            with joined(local):
                trainer = lead(job, recorder)
        finished = trainer.progress == 1 and trainer.signal is None
        evaluation = trainer.final_evaluation() if finished else None
    if evaluation is not None:
        evaluation = dataclasses.replace(evaluation, agent=str(folder))
    return Training(str(folder), trainer.steps, trainer.minutes, finished, evaluation, trainer.signal)
