"""Starting and resuming a training run."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from florentine.baselines.bots.registry import existing_path
from florentine.baselines.notices import notice
from florentine.baselines.stored_runs import StoredRun
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import check_name, quote
from florentine.envs.util.child_processes import environment
from florentine.envs.util.extras import needs_extra
from florentine.envs.util.files import PathLike
from florentine.envs.util.portable import unimportable
from florentine.training.defaults import Default
from florentine.training.runs.config import LENGTHS
from florentine.training.runs.explaining import differences, refuse_without_effect
from florentine.training.runs.folder import RunFolder, stored_form
from florentine.training.runs.job import FINAL_STREAM, BotFile, Job
from florentine.training.runs.measuring import HEURISTIC, measure, measured_game
from florentine.training.runs.pins import FIELD, Pins
from florentine.training.runs.processes import LocalWorkers, launcher_rank, no_spinning, pack_job
from florentine.training.runs.reporting import Callback, check_callbacks, reporting
from florentine.training.runs.result import Training
from florentine.training.runs.starts import implied_by_start
from florentine.training.settings import NAMES, Settings

MAY_CHANGE = (
    *("minutes", "steps", "device", "precision", "workers", "threads", "engine_threads"),
    *("checkpoint_every", "checkpoints", "eval_games", "final_games", "learning_rate", "entropy", "final_entropy"),
    *("against", "weights", "past", "self_play"),
)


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
    return _run(settings, game, pins, progress, callbacks, new=True)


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
    run = folder.read()
    stored, game, pins = reopen(folder, run, changes)
    if changes.keys() & {"minutes", "steps"}:
        changes = {"minutes": None, "steps": None, **changes}
    if "checkpoint_every" in changes and changes["checkpoint_every"] != stored.checkpoint_every:
        changes = {"checkpoints": 0, **changes}
    if changes.get("device", stored.device) != stored.device:
        changes = {"workers": 1, **changes}  # their number suited the other device
    given = dataclasses.replace(stored, **changes).resolved()
    for name in changes.keys() | {"version"}:  # a game's name may bring one
        if name not in MAY_CHANGE and not _is_the_same(name, stored, given, game, pins):
            raise FlorentineError(
                f"{out}: the run has {name} {getattr(stored, name)!r}, not {getattr(given, name)!r}; "
                f"on resuming, only these can change: {', '.join(MAY_CHANGE)}"
            )
    settings = dataclasses.replace(stored, **{name: getattr(given, name) for name in MAY_CHANGE})
    changed = [name for name in changes if stored_form(name, getattr(settings, name)) != run.settings.get(name)]
    refuse_without_effect(settings, [name for name in changed if name in MAY_CHANGE])
    if "against" in changes and not has_league(run, settings, game, pins):
        pins = pins.with_league(settings.against, game)
    pins.report_changes()
    return _run(settings, game, pins, progress, callbacks, new=False, has_new_total=bool({*changed} & LENGTHS))


def reopen(folder: RunFolder, run: StoredRun, given: Mapping[str, Any]) -> tuple[Settings, Game, Pins]:
    """A stored run. What was passed as an object must be `given` again. With `against`, its league is left out."""
    settings = folder.settings_of(run, given)
    pins = Pins.read(folder, run.pins)
    game = dataclasses.replace(settings, components=None).load_game(run.components)
    if run.format == 1:
        pins = Pins.for_format_1(folder, settings, run.settings.get("against", []), game)
    return settings, game, pins


def has_league(run: StoredRun, settings: Settings, game: Game, pins: Pins) -> bool:
    """Whether the rivals of these resolved settings are those that the run has."""
    is_weighted_alike = list(settings.weights) == run.settings["weights"]
    return is_weighted_alike and pins.means_the_same("against", run.settings.get("against", []), settings.against, game)


def follow(out: PathLike) -> Training:
    """Work for torchrun's worker 0, which alone has the settings, the folder and the result."""
    with needs_extra("train"), environment(no_spinning()):
        from florentine.training.runs import joining, trainer

    with joining.joined(None):
        trainer.follow()
    return Training(str(out), 0, 0.0, False, None)


def _is_the_same(name: str, stored: Settings, given: Settings, game: Game, pins: Pins) -> bool:
    old, new = getattr(stored, name), getattr(given, name)
    if name in ("start_from", "eval_opponent") and old and new:
        return pins.means_the_same(name, [stored_form(name, old)], [new], game)
    if name == "components" and old and new and (new != old or existing_path(new)):
        if given.load_game().components.tobytes() != game.components.tobytes():
            raise FlorentineError(
                f"{pins.folder}: {new} does not hold the components that the run began with; "
                "leave it out to go on with those, or train into a new folder with --start-from"
            )
        return True
    return bool(stored_form(name, old) == stored_form(name, new))


def _check_launcher(workers: int | None) -> None:
    if launcher_rank() is not None and workers not in (None, started := int(os.environ["WORLD_SIZE"])):
        raise FlorentineError(f"workers has no effect under torchrun, which has started {started}, so leave it out")


def _check_total(settings: Settings, steps: int, minutes: float, folder: RunFolder) -> None:
    if steps > (settings.steps or steps) or minutes > (settings.minutes or minutes):
        raise FlorentineError(
            f"{folder}: has already trained {steps:,} steps in {minutes:.1f} minutes; "
            "on resuming, steps and minutes are the run's new total, so give more"
        )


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
        pack_job((game, settings, unimportable(pins.code_names())) if settings.workers > 1 else None)
    except FlorentineError as error:
        notice(f"{error}; training with one worker")
        return 1
    return settings.workers


def _run(
    settings: Settings,
    game: Game,
    pins: Pins,
    progress: bool,
    callbacks: Sequence[Callback],
    new: bool,
    has_new_total: bool = False,
) -> Training:
    """A new run is checked before its folder is made; an old one is read only once no one else is writing it."""
    folder, local = pins.folder, LocalWorkers(_local_workers(settings, game, pins))
    count = local.count if launcher_rank() is None else int(os.environ["WORLD_SIZE"])
    settings = dataclasses.replace(settings, workers=count)
    job = Job(
        game,
        settings,
        rivals=pins.rivals(settings, game),
        opponents=pins.opponents(settings, game),
        has_field=bool(pins.pins[FIELD]),
        starts=pins.starts(settings, game),
        start=next((BotFile.read(pins.file(pin)) for pin in pins.pins["start_from"]), None),
    )
    with ExitStack() as lock:

        def claim() -> None:
            if new:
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

            if not new:
                lock.enter_context(folder.ownership.held())
            saved = Saved() if new else read_saved(folder, game)
            if has_new_total:
                _check_total(settings, saved.steps, saved.minutes, folder)
            code = unimportable(pins.code_names())
            job = job._replace(code=code, state=saved.state, steps=saved.steps, minutes=saved.minutes)
            with joined(local), reporting(job, progress, callbacks) as report:
                steps, minutes, signal = lead(job, folder, saved, claim, report)
        finished = settings.progress(steps, minutes) == 1 and signal is None
        result = Training(str(folder), steps, minutes, finished, None, signal)
        return _measured(result, job, folder) if finished and settings.final_games else result


def _measured(result: Training, job: Job, folder: RunFolder) -> Training:
    """Worker 0 plays the final games alone, on other deals than those of the curve."""
    games, before = job.settings.final_games, None
    own = dataclasses.replace(measure(job, folder.path, games, FINAL_STREAM), agent=str(folder))
    heuristic = measure(job, HEURISTIC, games, FINAL_STREAM) if job.has_field else None
    if job.start:
        start = job.start.load(measured_game(job))
        before = dataclasses.replace(measure(job, start, games, FINAL_STREAM), agent=str(job.settings.start_from))
    return dataclasses.replace(result, evaluation=own, heuristic=heuristic, start=before)
