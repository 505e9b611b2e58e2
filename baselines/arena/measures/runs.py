"""The training runs behind some bots: how their settings differ, and which of them share a training seed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from florentine.baselines.arena.play.chunks import Outcome
from florentine.baselines.arena.play.fingerprints import checksum
from florentine.baselines.bots.base import Bot, BotLike
from florentine.baselines.stored_runs import SETTINGS, StoredRun, read_stored_run
from florentine.envs import FlorentineError
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import quote

MOST_RUNS = 100
LENGTHS = ("steps", "minutes")  # a run that is resumed for longer is still one training seed
NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class Difference:
    """A setting in which the runs of two sides differ, with the values that each side has, as JSON."""

    setting: str
    first: tuple[str, ...]
    second: tuple[str, ...]


def run_folder(path: Path) -> Path:
    """The folder that holds a network's file, or the run if that is one of its checkpoints."""
    folder = (path if path.is_dir() else path.parent).resolve()
    return folder.parents[1] if folder.parent.name == "checkpoints" else folder


def read_run(path: Path | None) -> StoredRun | None:
    """None for a network that is of no run. A run plays without its settings, so unreadable ones are no error."""
    if path is None or not ((folder := run_folder(path)) / SETTINGS).is_file():
        return None
    try:
        run = read_stored_run(folder)
    except FlorentineError:
        return None
    if run.components:  # one path may have held other contents
        run.settings["components"] = checksum(run.components)[:12]
    return run


def differences(first: Sequence[StoredRun | None], second: Sequence[StoredRun | None]) -> tuple[Difference, ...]:
    """Empty unless both sides have runs. The seed is left out."""
    sides = [[run.settings for run in side if run] for side in (first, second)]
    if not all(sides):
        return ()
    names = dict.fromkeys(name for side in sides for settings in side for name in settings if name != "seed")
    found = (Difference(name, _values(sides[0], name), _values(sides[1], name)) for name in names)
    return tuple(each for each in found if each.first != each.second)


def _values(side: Sequence[dict[str, Any]], name: str) -> tuple[str, ...]:
    shown = (json.dumps(each[name], sort_keys=True) if name in each else NOT_RECORDED for each in side)
    return tuple(sorted(set(shown)))


def group_seeds(
    given: Sequence[BotLike], bots: Sequence[Bot], outcomes: Sequence[Sequence[Outcome]]
) -> list[list[int]]:
    """The indices of the bots, by training seed. `outcomes` holds each one's matches, on the same deals.

    Bots share a seed if they are one bot or hold the same weights, if all their games ended alike, or if their runs
    have the same settings and seed, as two checkpoints of one run have.
    """
    groups: list[tuple[set[str], list[int]]] = []
    for index, (own, bot, played) in enumerate(zip(given, bots, outcomes, strict=True)):
        marks = {checksum([outcome.scores.tolist() for outcome in played])}
        marks.add(bot.made_of or (own if isinstance(own, str) else str(id(own))))
        if (run := read_run(bot.network_path)) and "seed" in run.settings:
            marks.add(checksum({name: value for name, value in run.settings.items() if name not in LENGTHS}))
        members = [index]
        for group in [group for group in groups if group[0] & marks]:
            groups.remove(group)
            marks, members = marks | group[0], members + group[1]
        groups.append((marks, sorted(members)))
    return sorted(members for _, members in groups)


def by_seed(values: ArrayLike, groups: Sequence[Sequence[int]]) -> Array:
    """From a row for each bot to a row for each training seed, which is the mean of its bots."""
    rows = np.asarray(values)
    return np.array([rows[list(group)].mean(axis=0) for group in groups])


def shared_seed_notes(names: Sequence[str], groups: Sequence[Sequence[int]]) -> list[str]:
    return [
        f"{', '.join(quote(names[index]) for index in group)} count as one training seed: "
        "they are copies or play alike, or come from runs with the same settings and seed"
        for group in groups
        if len(group) > 1
    ]
