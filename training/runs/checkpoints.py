"""The state that a checkpoint holds, and finding the newest one that is sound."""

import filecmp
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.save_util import load_from_zip_file

from florentine.baselines.networks.loading import load_network_bot
from florentine.baselines.networks.network import bot_file
from florentine.baselines.notices import notice
from florentine.baselines.stored_runs import read_run_json
from florentine.envs import FlorentineError, Game
from florentine.envs.util.files import write_whole
from florentine.training.ppo.algorithm import PPO
from florentine.training.runs.folder import MODEL, PROGRESS, STATE, RunFolder
from florentine.training.runs.job import BotFile
from florentine.training.runs.logs import Row


@dataclass
class Saved:
    """What a run has saved so far."""

    checkpoints: list[Path] = field(default_factory=list)  # oldest first, and the last is sound
    rows: list[Row] = field(default_factory=list)  # of them all
    state: dict[str, Any] | None = None  # of the last one's algorithm and optimiser
    damaged: dict[Path, str] = field(default_factory=dict)  # the newer checkpoints, and what is wrong with each

    has_bot: bool = True  # whether the last one's weights or ONNX file still plays

    @property
    def steps(self) -> int:
        return int(self.checkpoints[-1].name) if self.checkpoints else 0

    @property
    def minutes(self) -> float:
        """Before format 4, only the rows say."""
        return float((self.state or {}).get("minutes", self.rows[-1]["minutes"] if self.rows else 0.0))


def state_of(algorithm: PPO, minutes: float) -> bytes:
    """The contents of `state.pt`, which are tensors and plain values."""
    state = {"algorithm": algorithm.state_dict(), "optimizer": algorithm.optimizer.state_dict(), "minutes": minutes}
    file = io.BytesIO()
    torch.save(state | {"attributes": _plain_attributes(algorithm.network)}, file)
    return file.getvalue()


def restore(algorithm: PPO, state: dict[str, Any]) -> None:
    algorithm.load_state_dict(state["algorithm"])
    algorithm.optimizer.load_state_dict(state["optimizer"])
    for path, (kind, value) in state.get("attributes", {}).items():
        module, _, name = path.rpartition(".")
        if kind == "tensor":
            value = value.to(algorithm.device)
        setattr(algorithm.network.get_submodule(module), name, value.numpy() if kind == "array" else value)


def _plain_attributes(network: torch.nn.Module) -> dict[str, tuple[str, Any]]:
    """The numbers that a user's modules keep outside their `state_dict`, as a normaliser may, each with its kind."""
    found: dict[str, tuple[str, Any]] = {}
    for path, module in network.named_modules():
        if type(module).__module__.partition(".")[0] in ("torch", "florentine"):
            continue
        for name, value in vars(module).items():
            if isinstance(value, torch.Tensor):
                found[f"{path}.{name}"] = "tensor", value.detach()
            elif isinstance(value, np.ndarray | np.number) and value.dtype.kind in "biuf":
                found[f"{path}.{name}"] = "array", torch.from_numpy(np.array(value))
            elif type(value) in (int, float):
                found[f"{path}.{name}"] = "number", value
    return found


def read_saved(folder: RunFolder, game: Game) -> Saved:
    """A checkpoint is sound if its state is. All else in it can be made again, or done without."""
    saved = Saved(folder.checkpoints())
    while saved.checkpoints and saved.state is None:
        try:
            saved.state = read_state(saved.checkpoints[-1])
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
        return saved
    for checkpoint in saved.checkpoints:
        try:
            saved.rows += _read_rows(checkpoint)
        except FlorentineError as error:
            notice(f"{error}; the logs go without its rows")
    try:
        load_network_bot(saved.checkpoints[-1], game, saved.checkpoints[-1].name)
    except FlorentineError as error:
        notice(f"{error}; it is written again from {STATE}")
        saved.has_bot = False
    return saved


def tidy_up(folder: RunFolder, saved: Saved, restored_bot: Callable[[], BotFile]) -> None:
    """Make the folder agree with its last sound checkpoint, and delete no weights in doing so."""
    folder.sweep()
    if not saved.checkpoints:
        return
    if not saved.has_bot:
        name, contents = restored_bot()
        with write_whole(saved.checkpoints[-1] / name) as written:
            written.write(contents)
    spare, top = list(saved.damaged), bot_file(folder.path)
    # A kill may have come between the last checkpoint and its copies.
    recent = [file for checkpoint in saved.checkpoints[-2:] if (file := bot_file(checkpoint)).exists()]
    if top.exists() and not any(filecmp.cmp(top, file, shallow=False) for file in recent):
        spare += [path for path in (top, folder.path / MODEL) if path.exists()]
    if spare:
        cause = next(iter(saved.damaged.values()), f"{top} is not the last checkpoint's")
        notice(f"{cause}; going on from step {saved.steps:,}, with the newer files in {folder.set_aside(spare)}")
    folder.publish(saved.checkpoints)


def read_state(checkpoint: Path) -> dict[str, Any]:
    """Tensors alone, with no code. In formats 1 and 2 the model holds them."""
    path = checkpoint / (STATE if (checkpoint / STATE).exists() or not _is_before_format_3(checkpoint) else MODEL)
    try:
        if path.name == STATE:
            state = dict(torch.load(path, "cpu", weights_only=True))
        else:
            parts = load_from_zip_file(path, load_data=False, device="cpu")[1]
            state = {"algorithm": parts["policy"], "optimizer": parts["policy.optimizer"]}
        spoilt = [name for name, each in state["algorithm"].items() if torch.is_tensor(each) and each.isnan().any()]
    except Exception as error:  # a damaged archive raises errors of many kinds
        raise FlorentineError(f"{path}: is damaged or missing: {str(error).partition(chr(10))[0]}") from None
    if spoilt:
        raise FlorentineError(f"{path}: holds NaN in {spoilt[0]}")
    return state


def _is_before_format_3(checkpoint: Path) -> bool:
    return bool(read_run_json(checkpoint / PROGRESS).fields()["format"].value < 3)


def _read_rows(checkpoint: Path) -> list[Row]:
    rows = read_run_json(checkpoint / PROGRESS).mapping(["rows"], strict=False)["rows"].items(1, 2**31)
    for row in rows:
        row.mapping(["steps", "minutes", "clock"], strict=False)
        if not all(isinstance(value, int | float) for value in row.value.values()):
            row.fail("must hold numbers only")
    return [row.value for row in rows]
