"""A training run on disk. A checkpoint is whole or absent, so a kill at any moment loses only recent work."""

import importlib.metadata
import itertools
import json
import platform
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from florentine.baselines.networks.network import bot_file
from florentine.baselines.stored_runs import FORMAT, SETTINGS, StoredRun, read_stored_run
from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote
from florentine.envs.util.files import PathLike, replace, user_path, write_whole, writing
from florentine.training.runs.ownership import LOCK, OWNER, Ownership
from florentine.training.settings import NAMES, Settings, name_of

VERSIONS = "versions.json"
MODEL, STATE, PROGRESS = "model.zip", "state.pt", "progress.json"
KEPT_STATES = 2  # the older checkpoints keep only their network
PACKAGES = ("florentine", "gymnasium", "numba", "numpy", "pettingzoo", "sb3-contrib", "stable-baselines3", "torch")


def write_json(path: Path, contents: Mapping[str, Any]) -> None:
    with write_whole(path) as file:
        file.write(json.dumps({"format": FORMAT, **contents}, indent=1).encode() + b"\n")


class RunFolder:
    """Its `path` is absolute, so that a change of working folder cannot move it. Its text is what the user gave."""

    def __init__(self, path: PathLike) -> None:
        self._given = user_path(path)
        self.path = self._given.absolute()
        self.ownership = Ownership(self.path, str(self))

    def __str__(self) -> str:
        return str(self._given)

    def is_unused(self) -> bool:
        """Whether it is missing, or holds nothing but what a kill before its settings were written would leave."""
        if not self.path.is_dir():
            return not self.path.exists()
        return all(file.name in (LOCK, OWNER) or file.match(f".{SETTINGS}.*.partial") for file in self.path.iterdir())

    def write_settings(self, settings: Settings, components: Mapping[str, Any] | None, pins: Any) -> None:
        """The components' contents are kept too, so that the run does not depend on the user's file."""
        values = {name: stored_form(name, getattr(settings, name)) for name in NAMES}
        write_json(self.path / SETTINGS, {"settings": values, "components": components, "pins": pins})
        if not (self.path / VERSIONS).exists():
            versions = {package: importlib.metadata.version(package) for package in PACKAGES}
            write_json(self.path / VERSIONS, {"python": platform.python_version(), **versions})

    def read(self) -> StoredRun:
        if not (self.path / SETTINGS).exists():
            raise FlorentineError(f"{self}: holds no training run to resume")
        return read_stored_run(self.path)

    def settings_of(self, stored: StoredRun, objects: Mapping[str, Any]) -> Settings:
        """The stored settings. `objects` holds those that were passed as objects, which are stored only by name."""
        values = dict(stored.settings)
        if "against" in objects:  # the league may change, so the caller compares it
            values |= {"against": (), "weights": ()}
        for name, value in dict(values).items():
            if name != "hyperparameters" and (names := _objects_in(value)):
                given = getattr(Settings.for_game(stored.settings["game"], **{name: objects.get(name)}), name)
                if given is None or stored_form(name, given) != value:
                    raise FlorentineError(
                        f"{self}: the {name} {quote(names[0])} was passed as an object, "
                        f"so pass it again: training.resume(out, {name}=...)"
                    )
                values[name] = given
        try:
            return Settings.for_game(values.pop("game", None), **values).resolved()
        except FlorentineError as error:
            raise FlorentineError(f"{self.path / SETTINGS}: {error}") from None

    def checkpoints(self) -> list[Path]:
        """The whole ones, oldest first."""
        return sorted(path for path in self.path.glob("checkpoints/*") if path.name.isdigit())

    def checkpoint(self, steps: int) -> Path:
        return self.path / "checkpoints" / f"{steps:014d}"

    @contextmanager
    def new_checkpoint(self, steps: int) -> Iterator[Path]:
        """A folder to fill, which becomes a checkpoint in one rename."""
        partial = self.path / "checkpoints" / f"partial-{self.ownership.id}"
        self.ownership.check()
        try:
            with writing(partial):
                partial.parent.mkdir(exist_ok=True)
                partial.mkdir()
                yield partial
                self.ownership.check()
                replace(partial, self.checkpoint(steps))
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def publish(self, checkpoints: Sequence[Path]) -> None:
        """Copy the last checkpoint's bot to the top, and thin out the older ones."""
        with suppress(OSError):  # it would hold older weights until the run next stops
            (self.path / MODEL).unlink()
        source = bot_file(checkpoints[-1])
        with write_whole(self.path / source.name) as file:
            file.write(source.read_bytes())
        for checkpoint in checkpoints[-KEPT_STATES - 2 : -KEPT_STATES]:  # a kill may have left one more
            for name in (MODEL, STATE):  # before format 4, a checkpoint has a model
                with suppress(OSError):  # it is gone, or another program has it open
                    (checkpoint / name).unlink()

    def sweep(self) -> None:
        """Delete the half-written files that a kill left."""
        for stale in self.path.glob("**/.*.partial"):
            stale.unlink()
        for stale in self.path.glob("checkpoints/partial*"):
            shutil.rmtree(stale, ignore_errors=True)

    def set_aside(self, paths: list[Path]) -> Path:
        """Move files that the run must go on without into a new folder, and return it."""
        place = next(new for n in itertools.count(1) if not (new := self.path / "set-aside" / str(n)).exists())
        place.mkdir(parents=True)
        for path in paths:
            replace(path, place / path.name)
        return place


def stored_form(name: str, value: Any) -> Any:
    """A setting as settings.json holds it. Of an object it holds only the name."""
    if isinstance(value, tuple):
        forms = [stored_form(name, each) for each in value]
        return [{"object": f"{len(value)} positions"}] if name == "starts" and _objects_in(forms) else forms
    return value if value is None or isinstance(value, str | int | float | dict) else {"object": name_of(value)}


def _objects_in(stored: Any) -> list[Any]:
    if isinstance(stored, list):
        return [name for form in stored for name in _objects_in(form)]
    return [stored["object"]] if isinstance(stored, dict) and "object" in stored else []
