"""A training run on disk. A checkpoint is whole or absent, so a kill at any moment loses only recent work."""

import importlib.metadata
import itertools
import json
import platform
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from florentine.baselines.networks.network import bot_file
from florentine.envs import FlorentineError
from florentine.envs.core import parsed
from florentine.envs.core.checks import printable, quote
from florentine.envs.core.files import PathLike, write_whole
from florentine.envs.core.parsed import Parsed
from florentine.training.settings import RELEASED, Settings

FORMAT = 2
SETTINGS, VERSIONS, LOCK = "settings.json", "versions.json", ".lock"
MODEL, PROGRESS = "model.zip", "progress.json"
KEPT_MODELS = 2
PACKAGES = ("florentine", "gymnasium", "numba", "numpy", "pettingzoo", "sb3-contrib", "stable-baselines3", "torch")


def notice(text: str) -> None:
    """Tell the user of something that does not stop the run."""
    tqdm.write(f"florentine: {printable(text)}", sys.stderr)


def read_json(path: Path) -> Parsed:
    """One of a run's JSON files, once its format is known to be readable."""
    whole = parsed.read_json(path)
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

    def write_settings(self, settings: Settings, components: Mapping[str, Any] | None, pins: Any) -> None:
        """The components' contents are kept too, so that the run does not depend on the user's file."""
        values = {name: _stored(value) for name, value in vars(settings).items()}
        write_json(self.path / SETTINGS, {"settings": values, "components": components, "pins": pins})
        if not (self.path / VERSIONS).exists():
            versions = {package: importlib.metadata.version(package) for package in PACKAGES}
            write_json(self.path / VERSIONS, {"python": platform.python_version(), **versions})

    def read_settings(self, objects: Mapping[str, Any]) -> tuple[Settings, Any, Parsed | None]:
        """With the components and, unless the run is of format 1, the pins. `objects` replace their stored names."""
        if not (self.path / SETTINGS).exists():
            raise FlorentineError(f"{self.path}: holds no training run to resume")
        parts = read_json(self.path / SETTINGS).mapping(["format", "settings", "components"], ["pins"], strict=False)
        stored = parts["settings"].mapping(["game"], optional=Settings.__dataclass_fields__)
        values = {name: entry.value for name, entry in stored.items()}
        for name, value in values.items():
            if isinstance(value, dict) and "object" in value:
                if _stored(objects.get(name)) != value:
                    raise FlorentineError(
                        f"{self.path}: the {name} {quote(value['object'])} was passed as an object, "
                        f"so pass it again: training.resume(out, {name}=...)"
                    )
                values[name] = objects[name]
        try:
            settings = Settings(**(RELEASED if parts["format"].value == 1 else {}) | values)
        except FlorentineError as error:
            raise FlorentineError(f"{self.path / SETTINGS}: {error}") from None
        return settings, parts["components"].value, parts.get("pins")

    def checkpoints(self) -> list[Path]:
        """The whole ones, oldest first."""
        return sorted(path for path in self.path.glob("checkpoints/*") if path.name.isdigit())

    def checkpoint(self, steps: int) -> Path:
        return self.path / "checkpoints" / f"{steps:014d}"

    @contextmanager
    def new_checkpoint(self, steps: int) -> Iterator[Path]:
        """A folder to fill, which becomes a checkpoint in one rename."""
        partial = self.path / "checkpoints" / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        try:
            partial.mkdir(parents=True)
            yield partial
            partial.rename(self.checkpoint(steps))
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def publish(self, checkpoint: Path) -> None:
        """Copy a checkpoint's model and bot to the top."""
        for source in (bot_file(checkpoint), checkpoint / MODEL):
            with write_whole(self.path / source.name) as file:
                file.write(source.read_bytes())

    def sweep(self) -> None:
        """Delete the half-written files that a kill left."""
        for stale in self.path.glob("**/.*.partial"):
            stale.unlink()

    def set_aside(self, paths: list[Path]) -> Path:
        """Move files that the run must go on without into a new folder, and return it."""
        place = next(new for n in itertools.count(1) if not (new := self.path / "set-aside" / str(n)).exists())
        place.mkdir(parents=True)
        for path in paths:
            path.rename(place / path.name)
        return place


def name_of(value: Any) -> str:
    """Of a network or an encoder, which is given by its name or as an object."""
    if isinstance(value, str):
        return value
    return str(getattr(value, "name", None) or getattr(value, "__name__", type(value).__name__))


def _stored(value: Any) -> Any:
    return value if value is None or isinstance(value, str | int | float | tuple) else {"object": name_of(value)}
