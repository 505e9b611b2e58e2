"""The folder in which a server keeps its games, each as an ordinary record."""

import itertools
import json
import re
import secrets
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from florentine.envs import FlorentineError, read_records, replay
from florentine.envs.render.pictures import stage
from florentine.envs.util.checks import printable, quote
from florentine.envs.util.files import COMPRESSIONS, write_whole, writing
from florentine.scripts.playing.live_game import saved_seating
from florentine.scripts.terminal.save_file import unused_path
from florentine.scripts.web.catalogue import Catalogue, title_of
from florentine.scripts.web.open_game import OpenGame, StaleError
from florentine.scripts.web.seats import describe_seats, sitters

MOST_GAMES = 200
MOST_OPEN = 16  # in memory, with their bots; the others are read again when they are wanted
LONGEST_STEM = 50  # characters, of up to four bytes each
SUFFIXES = tuple(plain + packed for plain in (".json", ".jsonl") for packed in ("", *COMPRESSIONS))

Stamp: TypeAlias = tuple[int, int, int]

# Held for every touch of the disk, since Windows lets nobody open a file while it is being replaced.
_DISK = threading.Lock()


class NoSuchGameError(FlorentineError):
    """A request named a game that is not in the folder."""


class GameFolder:
    """The games on the disk. The file is the truth: other programs may change it.

    A game's name is that of its file, without a plain `.json`.

    Args:
        path: The folder, which is made if need be.
        catalogue: The bots that its games may seat.

    Raises:
        FlorentineError: The folder cannot be made.
    """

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
        """Return how each game stands, the newest first."""
        return [summary for summary in self._listing() if "cause" not in summary]

    def unreadable(self) -> list[dict[str, Any]]:
        """Return each `file` that is named like a game but holds none, with the `cause`. Such a file is left alone."""
        return [summary for summary in self._listing() if "cause" in summary]

    def add(self, record: Mapping[str, Any], file_name: str = "") -> str:
        """Keep a new game.

        Args:
            record: It must have been checked.
            file_name: What its file was called, if it was sent. It keeps as much of that as is safe and free.

        Returns:
            Its name.

        Raises:
            FlorentineError: The folder has `MOST_GAMES` already, or cannot be written to.
        """
        with self._lock:
            if len(self.summaries()) >= MOST_GAMES:
                raise FlorentineError(f"this server keeps at most {MOST_GAMES} games; delete one first")
            stem = _safe_stem(file_name) or f"{_safe_stem(record['game'])[:30]}-{secrets.token_hex(6)}"
            file = unused_path(str(self.path / stem))
            _write(file, record)
        return _name_of(file)

    def delete(self, name: str) -> None:
        """Delete the game of this name.

        Raises:
            NoSuchGameError: No file of that name holds a game.
            FlorentineError: The file cannot be deleted.
        """
        with self._lock_of(name):
            file = self._game_file(name)
            with _DISK, writing(file.name):
                file.unlink()

    def record(self, name: str) -> dict[str, Any]:
        """Return the record of the game of this name, secrets included.

        Raises:
            NoSuchGameError: No file of that name holds a game.
        """
        return _read(self._game_file(name))

    @contextmanager
    def open(self, name: str) -> Iterator[OpenGame]:
        """Lend a game to one request at a time. Its new moves are saved, and forgotten if they cannot be.

        Args:
            name: The game's.

        Yields:
            The game, as its file now has it.

        Raises:
            NoSuchGameError: No file of that name holds a game.
            StaleError: Another program changed the file while moves were being made.
            FlorentineError: The file cannot be written.
        """
        with self._lock_of(name):
            file = self._find(name)
            stamp = _stamp(file)
            with self._lock:
                known, game = self._open.pop(name, (None, None))
            if game is None or known != stamp:
                game = OpenGame(self.record(name), self.catalogue)
            moves = game.state.moves
            try:
                yield game
            finally:
                if game.state.moves != moves:
                    if _stamp(file) != stamp:  # while a bot was thinking
                        raise StaleError("the game has moved on in another program, so nothing was changed")
                    _write(file, game.live.to_record())
                    stamp = _stamp(file)
                with self._lock:
                    self._open[name] = stamp, game
                    if len(self._open) > MOST_OPEN:
                        self._open.popitem(last=False)

    def _lock_of(self, name: str) -> Any:
        with self._lock:
            return self._game_locks.setdefault(name, threading.RLock())

    def _files(self) -> dict[str, Path]:
        """By their games' names. A request can only choose among these, so it cannot name a path."""
        with _DISK:
            files = [file for file in self.path.glob("[!.]*") if file.name.lower().endswith(SUFFIXES)]
        return {_name_of(file): file for file in files}

    def _listing(self) -> list[dict[str, Any]]:
        stamped = sorted(((_stamp(file), file) for file in self._files().values()), reverse=True)
        return [_summary(file, stamp) for stamp, file in stamped]

    def _find(self, name: str) -> Path:
        if (file := self._files().get(name)) is None:
            raise NoSuchGameError(f"there is no game {quote(name)} here; it may have been deleted")
        return file

    def _game_file(self, name: str) -> Path:
        file = self._find(name)
        if cause := _summary(file, _stamp(file)).get("cause"):
            raise NoSuchGameError(f"{printable(file.name)} cannot be opened: {cause}")
        return file


def _safe_stem(file_name: str) -> str:
    """A name without its suffixes, and with nothing in it that could make a path or a hidden file."""
    stem = re.sub(r"(\.(jsonl?|txt|gz|bz2|xz))+$", "", unicodedata.normalize("NFC", file_name), flags=re.IGNORECASE)
    return re.sub(r"[^\w .,'()+#%&-]+", "-", stem)[:LONGEST_STEM].strip(" .-")


def _name_of(file: Path) -> str:
    stem = file.name.removesuffix(".json")
    return printable(file.name if stem.lower().endswith(SUFFIXES) else stem)  # so that no two files share a name


def _stamp(file: Path) -> Stamp:
    """What changes when a file does."""
    try:
        with _DISK:
            status = file.lstat()
    except OSError:
        return 0, 0, 0
    return status.st_mtime_ns, status.st_size, status.st_ino


def _write(file: Path, record: Mapping[str, Any]) -> None:
    with _DISK, write_whole(file) as output:
        output.write(json.dumps(record).encode() + b"\n")


def _read(file: Path) -> dict[str, Any]:
    with _DISK:
        if file.is_symlink() or not file.is_file():
            raise FlorentineError("it is not a plain file; put a copy of the game itself here")
        record, *more = itertools.islice(read_records(file), 2)
    if more:  # saving one would lose the others
        raise FlorentineError('it holds several games; pick one of them with "Open a saved game"')
    return record


def _summary(file: Path, stamp: Stamp) -> dict[str, Any]:
    """A failure is not cached, since another program may have held the file only for a moment."""
    try:
        return _standing(file, stamp)
    except FlorentineError as error:
        return {"file": printable(file.name), "cause": str(error).replace(str(file), "the file")}


@lru_cache(maxsize=4 * MOST_GAMES)
def _standing(file: Path, stamp: Stamp) -> dict[str, Any]:
    """It leaves out the number of decisions, which would show how many of the rivals' moves were forced."""
    record = _read(file)
    state, seats = replay(record), saved_seating(record)
    game, names = state.game, sitters(record, state.game.players)
    return {
        "name": _name_of(file),
        "file": printable(file.name),
        "title": title_of(game.rules),
        "people": seats.people if seats else None,
        "seats": describe_seats(game, names),
        "stage": stage(game, state.data[0]),
        "scores": state.scores,
        "winners": state.winners,
        "is_over": state.is_over,
        "changed": stamp[0] // 10**9,
    }
