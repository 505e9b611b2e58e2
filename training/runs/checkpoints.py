"""The state that a checkpoint holds, and finding the newest one that is sound."""

import filecmp
import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.save_util import load_from_zip_file

from florentine.baselines.networks.network import bot_file, load_network_bot
from florentine.baselines.notices import notice
from florentine.envs import FlorentineError, Game
from florentine.training.ppo.algorithm import PPO
from florentine.training.runs.folder import MODEL, PROGRESS, STATE, RunFolder, read_json
from florentine.training.runs.logs import Row


@dataclass
class Saved:
    """What a run has saved so far."""

    checkpoints: list[Path] = field(default_factory=list)  # oldest first, and the last is sound
    rows: list[Row] = field(default_factory=list)  # of them all
    state: dict[str, Any] | None = None  # of the last one's algorithm and optimiser
    damaged: dict[Path, str] = field(default_factory=dict)  # the newer checkpoints, and what is wrong with each

    @property
    def steps(self) -> int:
        return int(self.rows[-1]["steps"]) if self.rows else 0

    @property
    def minutes(self) -> float:
        return self.rows[-1]["minutes"] if self.rows else 0.0


def state_of(algorithm: PPO) -> bytes:
    """The contents of `state.pt`, which are tensors and plain values."""
    file = io.BytesIO()
    torch.save({"algorithm": algorithm.state_dict(), "optimizer": algorithm.optimizer.state_dict()}, file)
    return file.getvalue()


def restore(algorithm: PPO, state: dict[str, Any]) -> None:
    algorithm.load_state_dict(state["algorithm"])
    algorithm.optimizer.load_state_dict(state["optimizer"])


def read_saved(folder: RunFolder, game: Game) -> Saved:
    saved = Saved(folder.checkpoints())
    while saved.checkpoints and saved.state is None:
        last = saved.checkpoints[-1]
        try:
            load_network_bot(last, game, last.name)
            _check_model(last / MODEL)
            saved.rows, saved.state = _read_rows(last), _read_state(last)
        except FlorentineError as error:
            saved.damaged[saved.checkpoints.pop()] = str(error)
    if saved.state is None and (saved.damaged or bot_file(folder.path).exists() or (folder.path / MODEL).exists()):
        cause = next(iter(saved.damaged.values()), "its checkpoints are gone")
        raise FlorentineError(
            f"{folder}: has no checkpoint to resume from ({cause}); "
            f"to go on from its weights, train into a new folder with --start-from {folder}"
        )
    if saved.state is None:
        notice(f"{folder}: has no checkpoint yet, so the run starts again from step 0")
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
    folder.publish(saved.checkpoints)


def _read_state(checkpoint: Path) -> dict[str, Any]:
    """Tensors alone, with no code. In formats 1 and 2 the model holds them."""
    is_old = read_json(checkpoint / PROGRESS).fields()["format"].value < 3
    path = checkpoint / (MODEL if is_old else STATE)
    try:
        if not is_old:
            return dict(torch.load(path, "cpu", weights_only=True))
        parts = load_from_zip_file(path, load_data=False, device="cpu")[1]
        return {"algorithm": parts["policy"], "optimizer": parts["policy.optimizer"]}
    except Exception as error:  # a damaged archive raises errors of many kinds
        raise FlorentineError(f"{path}: is damaged or missing: {str(error).partition(chr(10))[0]}") from None


def _check_model(path: Path) -> None:
    """It is copied to the top of the folder."""
    if not zipfile.is_zipfile(path):
        raise FlorentineError(f"{path}: is damaged or missing")


def _read_rows(checkpoint: Path) -> list[Row]:
    rows = read_json(checkpoint / PROGRESS).mapping(["rows"], strict=False)["rows"].items(1, 2**31)
    for row in rows:
        row.mapping(["steps", "minutes", "clock"], strict=False)
        if not all(isinstance(value, int | float) for value in row.value.values()):
            row.fail("must hold numbers only")
    return [row.value for row in rows]
