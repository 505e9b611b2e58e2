"""The file in which the terminal keeps a game. The page or another terminal may play in it meanwhile."""

import itertools
import os
from pathlib import Path
from typing import Any

from florentine.scripts.playing.live_game import LiveGame


class SaveFile:
    """Saves a game without ever replacing what somebody else has saved.

    Make it before reading the file, so that every later change is noticed.

    Args:
        path: The file, which need not exist yet.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._contents = self._read()
        self._record: dict[str, Any] | None = None

    def save(self, live: LiveGame, even_unchanged: bool = False) -> None:
        """Write the game. If the file has changed meanwhile, it stays, and `path` becomes a new file beside it.

        Args:
            live: The game.
            even_unchanged: Whether to start such a file although no move has been made since the last save.

        Raises:
            FlorentineError: The file cannot be written.
        """
        record = live.to_record()
        if self._read() not in (None, self._contents):
            if record == self._record and not even_unchanged:
                return
            self.path = unused_path(str(self.path.with_name(self.path.name.partition(".json")[0] or "game")))
        live.save(self.path)
        self._contents, self._record = self._read(), record

    def _read(self) -> bytes | None:
        try:
            return self.path.read_bytes() if self.path.is_file() else None
        except OSError:  # saving will name the cause
            return None


def unused_path(stem: str) -> Path:
    """Return `stem.json`, or the first of `stem-2.json` and so on that would replace no file."""
    names = itertools.chain([f"{stem}.json"], (f"{stem}-{number}.json" for number in itertools.count(2)))
    return next(path for path in map(Path, names) if not os.path.lexists(path))
