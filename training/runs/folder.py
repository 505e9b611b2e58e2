"""A training run on disk. A checkpoint is whole or absent, so a kill at any moment loses only recent work."""

import dataclasses
import importlib.metadata
import json
import platform
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from florentine.envs import FlorentineError
from florentine.envs.core.files import PathLike, read_text, write_whole
from florentine.envs.core.parsed import Parsed
from florentine.training.settings import Settings

FORMAT = 1
SETTINGS, VERSIONS, LOCK = "settings.json", "versions.json", ".lock"
MODEL, PROGRESS, WEIGHTS = "model.zip", "progress.json", "weights.npz"
PACKAGES = ("florentine", "gymnasium", "numba", "numpy", "pettingzoo", "sb3-contrib", "stable-baselines3", "torch")


def read_json(path: Path) -> Parsed:
    """One of a run's JSON files, once its format is known to be readable."""
    try:
        whole = Parsed(json.loads(read_text(path, 2**28)), str(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise FlorentineError(f"{path}: is damaged: {error}") from None
    whole.mapping(["format"], strict=False)["format"].check_format(FORMAT)
    return whole


def write_json(path: Path, contents: Mapping[str, Any]) -> None:
    with write_whole(path) as file:
        file.write(json.dumps({"format": FORMAT, **contents}, indent=1).encode() + b"\n")


class RunFolder:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)

    def is_unused(self) -> bool:
        """Whether it is missing, or holds nothing but what a kill before its settings were written would leave."""
        if not self.path.is_dir():
            return not self.path.exists()
        return all(file.name == LOCK or file.match(f".{SETTINGS}.*.partial") for file in self.path.iterdir())

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / LOCK).acquire(blocking=False)
        except Timeout:
            raise FlorentineError(f"{self.path}: another process is training in this folder") from None
        with held:
            yield

    def write_settings(self, settings: Settings, components: Mapping[str, Any] | None) -> None:
        """The components' contents are kept too, so that the run does not depend on the user's file."""
        write_json(self.path / SETTINGS, {"settings": dataclasses.asdict(settings), "components": components})
        if not (self.path / VERSIONS).exists():
            versions = {package: importlib.metadata.version(package) for package in PACKAGES}
            write_json(self.path / VERSIONS, {"python": platform.python_version(), **versions})

    def read_settings(self) -> tuple[Settings, Any]:
        if not (self.path / SETTINGS).exists():
            raise FlorentineError(f"{self.path}: holds no training run to resume")
        parts = read_json(self.path / SETTINGS).mapping(["settings", "components"], strict=False)
        names = [setting.name for setting in dataclasses.fields(Settings)]
        stored = parts["settings"].mapping(["game"], optional=names)
        try:
            return Settings(**{name: entry.value for name, entry in stored.items()}), parts["components"].value
        except FlorentineError as error:
            raise FlorentineError(f"{self.path / SETTINGS}: {error}") from None

    def checkpoints(self) -> list[Path]:
        """The whole ones, oldest first."""
        return sorted(path for path in self.path.glob("checkpoints/*") if path.name.isdigit())

    @contextmanager
    def new_checkpoint(self, steps: int) -> Iterator[Path]:
        """A folder to fill, which becomes a checkpoint in one rename."""
        partial = self.path / "checkpoints" / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        try:
            partial.mkdir(parents=True)
            yield partial
            partial.rename(partial.with_name(f"{steps:014d}"))
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def publish(self) -> None:
        """Copy the newest model and weights to the top, and keep only the weights of older checkpoints."""
        *older, newest = self.checkpoints()
        for stale in self.path.glob("**/.*.partial"):
            stale.unlink()
        for checkpoint in older:
            (checkpoint / MODEL).unlink(missing_ok=True)
        for name in (WEIGHTS, MODEL):
            with write_whole(self.path / name) as file:
                file.write((newest / name).read_bytes())
