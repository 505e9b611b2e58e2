"""What a run's settings named when it began, so that it resumes the same from any folder and on any later day."""

import hashlib
import importlib.util
import re
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from florentine.baselines import load_bot
from florentine.baselines.arena.play.starts import check_starts, read_starts
from florentine.baselines.bots.packaged import find_packaged, yardstick
from florentine.baselines.bots.registry import BotLike, existing_path, made_of
from florentine.baselines.networks.network import bot_file
from florentine.baselines.notices import notice
from florentine.baselines.stored_runs import EARLIER, FIELD, Pin, name_in_format_1
from florentine.envs import FlorentineError, Game, State
from florentine.envs.util.files import write_whole
from florentine.envs.util.portable import unimportable
from florentine.training.runs.folder import RunFolder, stored_form
from florentine.training.runs.job import BotFile, Job
from florentine.training.runs.measuring import field_of
from florentine.training.runs.starts import network_file
from florentine.training.settings import Settings, name_of

PINNED = ("against", "start_from", "components", "network", "encoder", "algorithm", "eval_opponent", "starts")
CODE = re.compile(r"\w[\w.]*:\w[\w.]*")


class Pins:
    """For each setting in `PINNED`, a pin for each of its values. The run keeps a copy of each file."""

    def __init__(self, folder: RunFolder, pins: Mapping[str, list[Pin]]) -> None:
        self.folder, self.pins = folder, {name: pins.get(name, []) for name in (*PINNED, FIELD, EARLIER)}
        self._unsaved = {pin: _read(pin) for pin in self._of_kind("file") if not _holds(self._copy(pin), pin)}

    @classmethod
    def make(cls, folder: RunFolder, settings: Settings, game: Game) -> "Pins":
        pins = {"against": [_pin_rival(name, game) for name in _bots_of(settings.against)]}
        if settings.eval_opponent is None:
            pins[FIELD] = [Pin("packaged", name) for name in field_of(game)]
        else:
            pins["eval_opponent"] = [_pin_rival(settings.eval_opponent, game)]
        pins["starts"] = [_pin_starts(name, settings, game) for name in settings.starts if isinstance(name, str)]
        if settings.start_from is not None:
            pins["start_from"] = [_pin_file(settings.start_from, network_file(settings.start_from, game))]
        if settings.components is not None and (path := existing_path(settings.components)) and path.is_file():
            pins["components"] = [_pin_file(settings.components, path)]
        for name in ("network", "encoder", "algorithm"):
            if isinstance(value := getattr(settings, name), str) and CODE.fullmatch(value):
                pins[name] = [_pin_code(value)]
        return cls(folder, pins)

    @classmethod
    def for_format_1(cls, folder: RunFolder, settings: Settings, against: Sequence[str], game: Game) -> "Pins":
        """Such a run has none."""
        pins = {"against": [_pin_rival(name_in_format_1(name), game) for name in against]}
        if settings.start_from is not None and not folder.checkpoints():
            pins["start_from"] = [_pin_file(settings.start_from, network_file(settings.start_from, game))]
        return cls(folder, pins)

    @classmethod
    def read(cls, folder: RunFolder, pins: Mapping[str, list[Pin]]) -> "Pins":
        """The pinned code is then the code that its name imports, if it is still there."""
        if folder.checkpoints():
            pins = {**pins, **_without_missing(folder, pins)}
        found = cls(folder, pins)
        for pin in found._of_kind("code"):
            _prefer(pin)
        return found

    def with_league(self, against: Sequence[Any], game: Game) -> "Pins":
        """The same with other rivals, whose files are taken as they are now."""
        earlier = list(dict.fromkeys(self.pins[EARLIER] + self.pins["against"]))
        rivals = [_pin_rival(name, game) for name in _bots_of(against)]
        return Pins(self.folder, self.pins | {"against": rivals, EARLIER: earlier})

    def as_json(self) -> dict[str, Any]:
        return {name: [pin._asdict() for pin in pins] for name, pins in self.pins.items() if pins}

    def save_copies(self) -> None:
        for pin, contents in self._unsaved.items():
            self._copy(pin).parent.mkdir(exist_ok=True)
            with write_whole(self._copy(pin)) as file:
                file.write(contents)
        self._unsaved = {}

    def file(self, pin: Pin) -> Path:
        return Path(pin.path) if pin in self._unsaved else self._copy(pin)

    def job(self, settings: Settings, game: Game) -> Job:
        """With all that the settings name loaded, and nothing trained yet."""
        return Job(
            game,
            settings,
            rivals=self.rivals(settings, game),
            opponents=self._opponents(settings, game),
            has_field=bool(self.pins[FIELD]),
            starts=self._starts(settings, game),
            start=next((BotFile.read(self.file(pin)) for pin in self.pins["start_from"]), None),
            code=unimportable(self.code_names()),
        )

    def rivals(self, settings: Settings, game: Game) -> list[Any]:
        """The entries of `against`. Bots in files come loaded, since a worker may not see the disk."""
        loaded: dict[Pin, BotLike] = {}  # once each, so that it moves in one batch
        pins = iter(self.pins["against"])

        def load(given: Any) -> Any:
            if isinstance(given, tuple):
                return tuple(map(load, given))
            if (pin := next(pins)) not in loaded or pin.kind == "object":
                loaded[pin] = self._load(pin, given, game)
            return loaded[pin]

        return list(map(load, settings.against))

    def code_names(self) -> list[str]:
        return [pin.name for pin in self._of_kind("code")]

    def means_the_same(self, setting: str, stored: Sequence[Any], given: Sequence[Any], game: Game) -> bool:
        """Whether the bots or the start that are given on resuming are the run's own, however they are spelled.

        `stored` holds them as settings.json does.
        """
        if [len(_bots_of([entry])) for entry in stored] != [len(_bots_of([entry])) for entry in given]:
            return False
        if not self.pins[setting]:
            return list(given) == list(stored)
        for old, new, pin in zip(_bots_of(stored), _bots_of(given), self.pins[setting], strict=True):
            is_spelled_alike = stored_form(setting, new) == old
            if is_spelled_alike and pin.kind != "object" and not self._is_another_file(setting, new, pin):
                continue
            now = _pin_file(new, network_file(new, game)) if setting == "start_from" else _pin_rival(new, game)
            if (now.kind, now.searcher) != (pin.kind, pin.searcher):
                return False
            if pin.kind != "file":
                if now.name != pin.name or (pin.kind == "object" and pin.sha256 not in ("", now.sha256)):
                    return False
            elif now.path != pin.path and now.sha256 != pin.sha256:  # in its own place, it may have trained on since
                if not is_spelled_alike:
                    return False
                raise FlorentineError(
                    f"{self.folder}: {new} is not the {old} that the run began with; "
                    f"leave it out, or name the run's own copy, {self._copy(pin)}"
                )
        return True

    def report_changes(self) -> None:
        for pin in self._of_kind("file"):
            if Path(pin.path).exists() and not _holds(Path(pin.path), pin):
                notice(f"{pin.path} has changed since the run began, which goes on with its own copy")
        for pin in self._of_kind("code"):
            if pin.sha256 and (now := _pin_code(pin.name)).sha256 not in ("", pin.sha256):
                notice(f"the code of {pin.name} has changed since the run began, which goes on with {now.path}")

    def _opponents(self, settings: Settings, game: Game) -> list[BotLike]:
        """The bots that the run is measured against. Before format 4 no run has a field."""
        pins = self.pins["eval_opponent"] + self.pins[FIELD]
        return [self._load(pin, settings.eval_opponent, game) for pin in pins] or [yardstick(game)]

    def _starts(self, settings: Settings, game: Game) -> list[State]:
        """The positions of the run's files of records, and those that were passed as states."""
        read = [state for pin in self.pins["starts"] for state in read_starts(self.file(pin), game, settings.players)]
        passed = [each for each in settings.starts if isinstance(each, State)]
        return read + (check_starts(passed, game, settings.players) if passed else [])

    def _is_another_file(self, setting: str, name: str, pin: Pin) -> bool:
        """Whether the name that the run began with leads elsewhere from this working folder."""
        if pin.kind != "file" or (setting == "start_from" and self.folder.checkpoints()):
            return False
        path = existing_path(name.partition("@")[2] if pin.searcher else name)
        return path is not None and str(bot_file(path).absolute()) != pin.path

    def _load(self, pin: Pin, given: Any, game: Game) -> BotLike:
        if pin.kind != "file":
            return given if pin.kind == "object" else pin.name
        bot: Any = load_bot(f"{pin.searcher}@{self.file(pin)}" if pin.searcher else self.file(pin), game)
        bot.name = pin.name
        return bot

    def _of_kind(self, kind: str) -> list[Pin]:
        return [pin for name in PINNED for pin in self.pins[name] if pin.kind == kind]

    def _copy(self, pin: Pin) -> Path:
        return _copy_of(self.folder, pin)


def _bots_of(entries: Sequence[Any]) -> list[Any]:
    """With each line-up written out."""
    return [bot for entry in entries for bot in (entry if isinstance(entry, list | tuple) else [entry])]


def _copy_of(folder: RunFolder, pin: Pin) -> Path:
    return folder.path / "inputs" / Path(pin.sha256[:16] + Path(pin.path).suffix).name


def _without_missing(folder: RunFolder, pins: Mapping[str, list[Pin]]) -> dict[str, list[Pin]]:
    """A run with a checkpoint needs neither its start nor its components file."""
    names = ("start_from", "components")
    return {name: [pin for pin in pins.get(name, []) if _holds(_copy_of(folder, pin), pin)] for name in names}


def _pin_starts(name: str, settings: Settings, game: Game) -> Pin:
    path = existing_path(name) or Path(name)
    read_starts(path, game, settings.players)  # it says what is wrong with the file
    return _pin_file(name, path)


def _pin_rival(name: Any, game: Game) -> Pin:
    if not isinstance(name, str):
        return Pin("object", name_of(name), sha256=made_of(name, game) or "")
    if packaged := find_packaged(name, game, 0):
        searcher, _, source = packaged.name.partition("@")
        if not source:
            return Pin("packaged", searcher)
        return _pin_file(packaged.name, network_file(source, game))._replace(searcher=searcher)
    path = existing_path(name)
    if path is None and CODE.fullmatch(name.strip()):
        return _pin_code(name.strip())
    load_bot(name, game)  # it says what is wrong with any other name, or with the file
    return _pin_file(name, bot_file(path or Path(name)))


def _pin_file(name: str, path: Path) -> Pin:
    return Pin("file", name, str(path.absolute()), _sha256(path))


def _pin_code(name: str) -> Pin:
    """Code with no file, such as a notebook's, has only its name."""
    module = name.partition(":")[0]
    try:
        spec = None if module == "__main__" else importlib.util.find_spec(module)
    except Exception:  # importing the name says why
        spec = None
    if spec is None or not Path(spec.origin or "").is_file():
        return Pin("code", name)
    return _pin_file(name, Path(spec.origin or ""))._replace(kind="code")


def _prefer(pin: Pin) -> None:
    """Put the folder that the code was imported from first, unless Python finds its package there anyway."""
    path, module = Path(pin.path), pin.name.partition(":")[0]
    package = module.partition(".")[0]
    if path.is_file() and package not in sys.modules:
        root = str(path.parents[min(module.count(".") + (path.stem == "__init__"), len(path.parents) - 1)])
        if importlib.util.find_spec(package) != PathFinder.find_spec(package, [root]):
            sys.path.insert(0, root)


def _read(pin: Pin) -> bytes:
    contents = Path(pin.path).read_bytes() if Path(pin.path).is_file() else b""
    if hashlib.sha256(contents).hexdigest() != pin.sha256:
        raise FlorentineError(f"{pin.path}: has changed or gone since the run began, and the run has no copy of it")
    return contents


def _holds(path: Path, pin: Pin) -> bool:
    return path.is_file() and _sha256(path) == pin.sha256


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
