"""Reading a run's checkpoints, to go on from the newest one that is sound."""

import filecmp
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stable_baselines3.common.save_util import load_from_zip_file

from florentine.baselines.networks.network import bot_file, load_network_bot
from florentine.envs import FlorentineError, Game
from florentine.training.runs.folder import KEPT_MODELS, MODEL, PROGRESS, RunFolder, notice, read_json
from florentine.training.runs.logs import Row


@dataclass
class Saved:
    """What a run has saved so far."""

    checkpoints: list[Path] = field(default_factory=list)  # oldest first, and the last is sound
    rows: list[Row] = field(default_factory=list)  # of them all
    parameters: dict[str, Any] | None = None  # of the last one's network and optimiser
    damaged: dict[Path, str] = field(default_factory=dict)  # the newer checkpoints, and what is wrong with each

    @property
    def steps(self) -> int:
        return int(self.rows[-1]["steps"]) if self.rows else 0


def read_saved(folder: RunFolder, game: Game) -> Saved:
    saved = Saved(folder.checkpoints())
    while saved.checkpoints and saved.parameters is None:
        last = saved.checkpoints[-1]
        try:
            load_network_bot(last, game, last.name)
            saved.rows, saved.parameters = _read_rows(last), _read_parameters(last / MODEL)
        except FlorentineError as error:
            saved.damaged[saved.checkpoints.pop()] = str(error)
    if saved.parameters is None and (saved.damaged or bot_file(folder.path).exists() or (folder.path / MODEL).exists()):
        cause = next(iter(saved.damaged.values()), "its checkpoints are gone")
        raise FlorentineError(
            f"{folder.path}: has no checkpoint to resume from ({cause}); "
            f"to go on from its weights, train into a new folder with --start-from {folder.path}"
        )
    older: list[Row] = []
    for checkpoint in saved.checkpoints[:-1]:
        try:
            older += _read_rows(checkpoint)
        except FlorentineError as error:
            notice(f"{error}; the logs go without its rows")
    saved.rows[:0] = older
    return saved


def tidy_up(folder: RunFolder, saved: Saved) -> None:
    """Make the folder agree with its last sound checkpoint, and delete no weights in doing so."""
    folder.sweep()
    if not saved.checkpoints:
        return
    spare, top = list(saved.damaged), bot_file(folder.path)
    # A kill may have come between the last checkpoint and its copies.
    recent = [file for checkpoint in saved.checkpoints[-2:] if (file := bot_file(checkpoint)).exists()]
    if top.exists() and not any(filecmp.cmp(top, file, shallow=False) for file in recent):
        spare += [path for path in (top, folder.path / MODEL) if path.exists()]
    if spare:
        cause = next(iter(saved.damaged.values()), f"{top} is not the last checkpoint's")
        notice(f"{cause}; going on from step {saved.steps:,}, with the newer files in {folder.set_aside(spare)}")
    folder.publish(saved.checkpoints[-1])
    for checkpoint in saved.checkpoints[:-KEPT_MODELS]:
        (checkpoint / MODEL).unlink(missing_ok=True)


def _read_parameters(path: Path) -> dict[str, Any]:
    try:
        return dict(load_from_zip_file(path, load_data=False, device="cpu")[1])  # tensors alone, with no pickle
    except Exception as error:  # a damaged archive raises errors of many kinds
        raise FlorentineError(f"{path}: is damaged or missing: {error}") from None


def _read_rows(checkpoint: Path) -> list[Row]:
    rows = read_json(checkpoint / PROGRESS).mapping(["rows"], strict=False)["rows"].items(1, 2**31)
    for row in rows:
        row.mapping(["steps", "minutes", "clock"], strict=False)
        if not all(isinstance(value, int | float) for value in row.value.values()):
            row.fail("must hold numbers only")
    return [row.value for row in rows]
