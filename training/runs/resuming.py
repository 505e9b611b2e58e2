"""The settings with which a stored run goes on: its own, and those few that may change."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from florentine.baselines.bots.registry import existing_path
from florentine.baselines.stored_runs import StoredRun
from florentine.envs import FlorentineError, Game
from florentine.training.runs.config import LENGTHS
from florentine.training.runs.explaining import refuse_without_effect
from florentine.training.runs.folder import RunFolder, stored_form
from florentine.training.runs.pins import Pins
from florentine.training.settings import Settings

OF_LEARNING = ("learning_rate", "entropy", "final_entropy", "against", "weights", "past", "self_play")
MAY_CHANGE = (
    *("minutes", "steps", "device", "precision", "workers", "threads", "engine_threads"),
    *("checkpoint_every", "checkpoints", "eval_games", "final_games", *OF_LEARNING),
)


def with_changes(folder: RunFolder, changes: Mapping[str, Any]) -> tuple[Settings, Game, Pins, set[str]]:
    """The run as it is to go on, and the names of the settings that then differ from the stored ones."""
    run = folder.read()
    stored, game, pins = reopen(folder, run, changes)
    changes = {**_implied(stored, changes), **changes}
    given = dataclasses.replace(stored, **changes).resolved()
    for name in changes.keys() | {"version"}:  # a game's name may bring one
        if name not in MAY_CHANGE and not _is_the_same(name, stored, given, game, pins):
            raise FlorentineError(
                f"{folder}: the run has {name} {getattr(stored, name)!r}, not {getattr(given, name)!r}; "
                f"on resuming, only these can change: {', '.join(MAY_CHANGE)}"
            )
    settings = dataclasses.replace(stored, **{name: getattr(given, name) for name in MAY_CHANGE})
    changed = {
        name
        for name in changes.keys() & MAY_CHANGE
        if stored_form(name, getattr(settings, name)) != run.settings.get(name)
    }
    refuse_without_effect(settings, changed)
    if "against" not in changes or has_league(run, settings, game, pins):  # however it is spelled
        return settings, game, pins, changed - {"against"}
    return settings, game, pins.with_league(settings.against, game), changed | {"against"}


def check_total(folder: RunFolder, settings: Settings, changed: set[str], steps: int, minutes: float) -> None:
    """Refuse changes that do not suit a run which has trained so many steps and minutes."""
    if changed & LENGTHS and (steps > (settings.steps or steps) or minutes > (settings.minutes or minutes)):
        raise FlorentineError(
            f"{folder}: has already trained {steps:,} steps in {minutes:.1f} minutes; "
            "on resuming, steps and minutes are the run's new total, so give more"
        )
    if settings.progress(steps, minutes) == 1 and (idle := [name for name in OF_LEARNING if name in changed]):
        raise FlorentineError(
            f"{folder}: has finished, so a new value of {idle[0]} would have no effect; give more steps or minutes too"
        )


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


def _implied(stored: Settings, changes: Mapping[str, Any]) -> dict[str, Any]:
    """What else these changes bring with them."""
    implied: dict[str, Any] = {}
    if changes.keys() & LENGTHS:
        implied |= dict.fromkeys(LENGTHS)  # either takes the place of both
    if changes.get("checkpoint_every", stored.checkpoint_every) != stored.checkpoint_every:
        implied["checkpoints"] = 0
    if changes.get("device", stored.device) != stored.device:
        implied["workers"] = 1  # their number suited the other device
    return implied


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
