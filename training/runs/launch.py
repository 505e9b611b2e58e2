"""Starting and resuming a training run."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from florentine.baselines.notices import notice
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import check_name, quote
from florentine.envs.util.child_processes import environment
from florentine.envs.util.extras import needs_extra
from florentine.envs.util.files import PathLike
from florentine.envs.util.portable import unimportable
from florentine.training.defaults import Default
from florentine.training.runs.explaining import differences, refuse_without_effect
from florentine.training.runs.folder import RunFolder
from florentine.training.runs.measuring import with_final_games
from florentine.training.runs.pins import Pins
from florentine.training.runs.processes import LocalWorkers, launcher_rank, no_spinning, pack_job
from florentine.training.runs.reporting import Callback, check_callbacks, reporting
from florentine.training.runs.result import Training
from florentine.training.runs.resuming import check_total, with_changes
from florentine.training.runs.starts import implied_by_start
from florentine.training.settings import NAMES, Settings


def train(settings: Settings, out: PathLike, *, progress: bool = False, callbacks: Iterable[Callback] = ()) -> Training:
    """Train an agent by PPO, or by the settings' own algorithm, into a new folder. It needs the `train` extra.

    The run saves when it ends in any orderly way: on Ctrl-C, on SIGTERM, SIGHUP, SIGUSR1, SIGUSR2 or SIGXCPU to any
    worker, and when a rival, a callback or a worker fails. If its weights, buffers or outputs stop being finite, it
    ends and keeps its last checkpoint. A log that cannot be written gets a notice and does not stop it.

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
        FlorentineError: The folder is in use, another thread is training, a setting names something that does not load
            or would have no effect, or training failed.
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
    folder, callbacks = RunFolder(out), check_callbacks(callbacks)
    check_unused(folder)
    chosen, implied = settings, {**implied, **implied_by_start(settings)}
    settings, defaults = chosen.resolved(implied), chosen.defaults(implied)
    refuse_without_effect(settings, [name for name in defaults if getattr(settings, name) != defaults[name].value])
    _check_launcher(chosen.workers)
    game = settings.load_game()
    pins = Pins.make(folder, settings, game)
    for line in differences(chosen, implied) if progress else ():
        notice(line)
    return _run(settings, game, pins, progress, callbacks, changed=None)


def resume(out: PathLike, *, progress: bool = False, callbacks: Iterable[Callback] = (), **changes: Any) -> Training:
    """Go on from a run's last sound checkpoint, with its stored settings and new deals.

    If you give the `game` and the folder is missing or empty, a run begins there with the given settings. So one call
    both starts a run and goes on with it, as a requeued job needs.

    A damaged checkpoint is moved to `set-aside/`, and the run goes on from the one before. It keeps the version of a
    packaged bot that it began with, and its own copy of each file that a setting named. A `module:attribute` is
    imported from the same place, with a notice if it has changed.

    Args:
        out: The run's folder.
        progress: Show a progress bar.
        callbacks: As for `train`.
        **changes: Settings. New `minutes` or `steps` are the run's new total, which cannot be less than it has trained.
            The learning rate, the entropy bonus, and where and how often the run trains and is measured may change too.
            So may `against`, `weights`, `past` and `self_play`. The files of a new league are taken as they
            are now. A new `device` gets one worker, unless you ask for more. Any other setting must be the run's own,
            and one that was passed as an object must be passed again.

    Returns:
        What the run has come to.

    Raises:
        FlorentineError: A setting that may not change differs, or there is neither a run to resume nor a `game`. If
            only its weights are left, start a new run from them with `start_from`.
    """
    if launcher_rank():
        return follow(out)
    folder, callbacks = RunFolder(out), check_callbacks(callbacks)
    for name in changes:
        check_name("setting", name, NAMES)
    changes = {name: value for name, value in changes.items() if value is not None}
    if folder.is_unused() and "game" in changes:
        notice(f"{folder}: holds no run yet, so a new one begins")
        return begin(Settings.for_game(**changes), {}, out, progress, callbacks)
    _check_launcher(changes.get("workers"))
    settings, game, pins, changed = with_changes(folder, changes)
    pins.report_changes()
    return _run(settings, game, pins, progress, callbacks, changed)


def follow(out: PathLike) -> Training:
    """Work for torchrun's worker 0, which alone has the settings, the folder and the result."""
    with needs_extra("train"), environment(no_spinning()):
        from florentine.training.runs import joining, trainer

    with joining.joined(None):
        trainer.follow()
    return Training(str(out), 0, 0.0, False, None)


def _check_launcher(workers: int | None) -> None:
    if launcher_rank() is not None and workers not in (None, started := int(os.environ["WORLD_SIZE"])):
        raise FlorentineError(f"workers has no effect under torchrun, which has started {started}, so leave it out")


def check_unused(folder: RunFolder) -> None:
    if not folder.is_unused():
        raise FlorentineError(
            f"{folder}: exists, and a run is never overwritten; go on with --resume, or choose another folder"
        )


def _count_workers(settings: Settings, game: Game, pins: Pins) -> int:
    """How many will really work."""
    if launcher_rank() is not None:
        return int(os.environ["WORLD_SIZE"])
    try:
        pack_job((game, settings, unimportable(pins.code_names())) if settings.workers > 1 else None)
    except FlorentineError as error:
        notice(f"{error}; training with one worker")
        return 1
    return settings.workers


def _run(
    settings: Settings, game: Game, pins: Pins, progress: bool, callbacks: Sequence[Callback], changed: set[str] | None
) -> Training:
    """`changed` is None for a new run, and otherwise names the settings that differ from the stored ones.

    A new run is checked before its folder is made; an old one is read only once no one else is writing it.
    """
    settings = dataclasses.replace(settings, workers=_count_workers(settings, game, pins))
    folder, job = pins.folder, pins.job(settings, game)
    local = LocalWorkers(settings.workers if launcher_rank() is None else 1)
    with ExitStack() as lock:

        def claim() -> None:
            if changed is None:
                check_unused(folder)  # or, on a disk without locks, it would stop the run that is there
                lock.enter_context(folder.ownership.held())
                check_unused(folder)
            folder.write_settings(settings, game.custom_components, pins.as_json())
            pins.save_copies()

        with local.running():
            with needs_extra("train"), environment(no_spinning()):
                from florentine.training.runs.checkpoints import Saved, read_saved
                from florentine.training.runs.joining import joined
                from florentine.training.runs.trainer import lead

            saved = Saved()
            if changed is not None:
                lock.enter_context(folder.ownership.held())
                saved = read_saved(folder, game)
                check_total(folder, settings, changed, saved.steps, saved.minutes)
            job = job._replace(state=saved.state, steps=saved.steps, minutes=saved.minutes)
            with joined(local), reporting(job, progress, callbacks) as report:
                steps, minutes, signal = lead(job, folder, saved, claim, report)
        finished = settings.progress(steps, minutes) == 1 and signal is None
        result = Training(str(folder), steps, minutes, finished, None, signal)
        return with_final_games(result, job, folder.path) if finished and settings.final_games else result
