"""The folder in which a server keeps its games, each as an ordinary record."""

import itertools
import json
import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from florentine.envs import FlorentineError, read_records
from florentine.envs.core.checks import quote
from florentine.envs.core.files import write_whole, writing
from florentine.envs.games import find_rules
from florentine.scripts.playing.browser.catalogue import Catalogue, title_of
from florentine.scripts.playing.browser.open_game import OpenGame, recorded_bots
from florentine.scripts.playing.live_game import saved_seating

MOST_GAMES = 200
MOST_OPEN = 16  # in memory, with their bots; the others are read again when they are wanted
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")

Stamp: TypeAlias = tuple[int, int, int]


class NoSuchGameError(FlorentineError):
    """A request named a game that is not in the folder."""


class GameFolder:
    """A game's name is that of its file, without `.json`. The file is the truth, so the terminal may change it."""

    def __init__(self, path: Path, catalogue: Catalogue) -> None:
        self.path, self.catalogue = path.expanduser(), catalogue
        if self.path.exists() and not self.path.is_dir():
            raise FlorentineError(f"{self.path}: is a file, but games are kept in a folder")
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        self._lock = threading.RLock()
        self._game_locks: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._open: OrderedDict[str, tuple[Stamp, OpenGame]] = OrderedDict()

    def summaries(self) -> list[dict[str, Any]]:
        """Of each game, the newest first. Other files are left alone."""
        files = [(file, stamp) for file in self.path.glob("*.json") if (stamp := _stamp(file))]
        files.sort(key=lambda pair: pair[1], reverse=True)
        return [summary for file, stamp in files if (summary := _summary(file, stamp))]

    def add(self, record: Mapping[str, Any]) -> str:
        with self._lock:
            if len(self.summaries()) >= MOST_GAMES:
                raise FlorentineError(f"this server keeps at most {MOST_GAMES} games; delete one first")
            stem = re.sub(r"[^a-z0-9]", "", record["game"])[:40] or "game"
            self._write(name := f"{stem}-{secrets.token_hex(6)}", record)
        return name

    def delete(self, name: str) -> None:
        with self._lock_of(name):
            file, _ = self._find(name)
            with writing(file.name):
                file.unlink()

    def record(self, name: str) -> dict[str, Any]:
        return _read(self._find(name)[0])

    @contextmanager
    def open(self, name: str) -> Iterator[OpenGame]:
        """A game for one request at a time. Its new moves are saved, and forgotten if they cannot be."""
        with self._lock_of(name):
            file, stamp = self._find(name)
            with self._lock:
                known, game = self._open.pop(name, (None, None))
            if game is None or known != stamp:
                game = OpenGame(_read(file), self.catalogue)
            moves = game.state.moves
            try:
                yield game
            finally:
                if game.state.moves != moves:
                    self._write(name, game.live.to_record())
                    stamp = self._find(name)[1]
                with self._lock:
                    self._open[name] = stamp, game
                    if len(self._open) > MOST_OPEN:
                        self._open.popitem(last=False)

    def _lock_of(self, name: str) -> Any:
        with self._lock:
            return self._game_locks.setdefault(name, threading.RLock())

    def _find(self, name: str) -> tuple[Path, Stamp]:
        if NAME.fullmatch(name) and (stamp := _stamp(file := self.path / f"{name}.json")) and _summary(file, stamp):
            return file, stamp
        raise NoSuchGameError(f"there is no game {quote(name)} here; it may have been deleted, or its file damaged")

    def _write(self, name: str, record: Mapping[str, Any]) -> None:
        with write_whole(self.path / f"{name}.json") as file:
            file.write(json.dumps(record).encode() + b"\n")


def _stamp(file: Path) -> Stamp | None:
    """What changes when a file does. None for anything but a plain file with a plain name."""
    try:
        status = file.stat()
        is_plain = NAME.fullmatch(file.stem) and file.is_file() and not file.is_symlink()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if is_plain else None


def _read(file: Path) -> dict[str, Any]:
    record, *more = itertools.islice(read_records(file), 2)
    if more:
        raise FlorentineError(f"{file.name} holds several games")  # saving one would lose the others
    return record


@lru_cache(maxsize=4 * MOST_GAMES)
def _summary(file: Path, stamp: Stamp) -> dict[str, Any] | None:
    """It leaves out the number of decisions, which would show how many of the rivals' moves were forced."""
    try:
        record = _read(file)
        seats, rules = saved_seating(record), find_rules(record["game"], record["version"])
        return {
            "name": file.stem,
            "title": title_of(rules),
            "players": int(record["players"]),
            "people": seats.people if seats else None,
            "bots": seats.bots if seats else recorded_bots(record),
            "is_over": "scores" in record,
            "changed": stamp[0] // 10**9,
        }
    except (KeyError, TypeError, ValueError, OverflowError):  # a FlorentineError is a ValueError
        return None
