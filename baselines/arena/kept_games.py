"""A folder of finished games, from which an evaluation, a comparison or a tournament resumes."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from florentine.envs import FlorentineError, Game
from florentine.envs.core.checks import quote
from florentine.envs.core.files import PathLike, write_whole, writing
from florentine.envs.core.parsed import read_json
from florentine.envs.engine.jit import Array

FORMAT = 1
ABOUT = "about.json"
COLUMNS = {"win_shares": np.float64, "scores": np.int64, "errors": np.int64}


class KeptGames:
    """A file holds one chunk of games, and is named for all that decides them, so any later run can use it."""

    def __init__(
        self,
        path: PathLike,
        game: Game,
        seed: int,
        names: Sequence[str],
        fingerprints: Sequence[str],
        on_error: str,
        move_seconds: float | None,
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        self._bots = list(zip(names, fingerprints, strict=True))
        self._rescue = {"on_error": on_error, "move_seconds": move_seconds}
        self._open(_describe(game, seed))
        for name in names:
            if (file := self._bot_file(name)).exists() and read_json(file).value != self._bot_entry(name):
                raise FlorentineError(
                    f"{self.path}: holds games of another bot named {quote(name)}, so its code or weights have "
                    f"changed; name another folder, or delete {file} to play its games anew and keep the others"
                )

    def read(self, lineups: Array, deals: Array, seed: int) -> list[Array] | None:
        """The outcome of a chunk. None if it has to be played, as it has if its file is damaged."""
        shape = (*lineups.shape, lineups.shape[1])
        try:
            stored = read_json(self._chunk_file(lineups, deals, seed)).value
            columns = [np.array(stored[name], kind).reshape(shape) for name, kind in COLUMNS.items()]
            is_sound = stored["checksum"] == _checksum([column.tolist() for column in columns])
            return columns if is_sound and (not columns[-1].any() or stored["rescue"] == self._rescue) else None
        except (ValueError, TypeError, KeyError, OverflowError):
            return None

    def write(self, lineups: Array, deals: Array, seed: int, outcome: Sequence[Array]) -> None:
        names = [self._bots[index][0] for index in np.unique(lineups)]
        for name in names:  # only now, so that a bot that failed at once can be mended
            if not self._bot_file(name).exists():
                _write(self._bot_file(name), self._bot_entry(name))
        columns = [column.tolist() for column in outcome]
        about = {"bots": names, "rescue": self._rescue, "checksum": _checksum(columns)}
        _write(self._chunk_file(lineups, deals, seed), about | dict(zip(COLUMNS, columns, strict=True)))

    def _open(self, about: dict[str, Any]) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise FlorentineError(f"{self.path}: is a file, and games are kept in a folder")
        if not (self.path / ABOUT).exists():
            if any(not file.name.startswith(".") for file in self.path.glob("*")):
                raise FlorentineError(f"{self.path}: holds other files; keep games in a new or empty folder")
            _write(self.path / ABOUT, {"format": FORMAT, **about})
        stored = read_json(self.path / ABOUT)
        stored.mapping(["format"], strict=False)["format"].check_format(FORMAT)
        for key, entry in stored.mapping(about, strict=False).items():
            if entry.value != about[key]:
                raise FlorentineError(
                    f"{self.path}: holds games with {key} {quote(entry.value)}, not {quote(about[key])}; "
                    "name another folder"
                )

    def _bot_file(self, name: str) -> Path:
        return self.path / "bots" / f"{re.sub('[^a-zA-Z0-9]+', '-', name)[-40:].strip('-')}-{_checksum(name)[:8]}.json"

    def _bot_entry(self, name: str) -> dict[str, Any]:
        return {"name": name, "fingerprints": sorted({mark for each, mark in self._bots if each == name})}

    def _chunk_file(self, lineups: Array, deals: Array, seed: int) -> Path:
        present = np.unique(lineups)
        key = [
            [self._bots[index] for index in present],
            np.searchsorted(present, lineups).tolist(),
            deals.tolist(),
            seed,
        ]
        return self.path / "games" / f"{_checksum(key)}.json"


def _describe(game: Game, seed: int) -> dict[str, Any]:
    return {
        "game": f"{game.name}-v{game.version}",
        "players": game.players,
        "options": sorted(option for option, value in game.options.items() if value),
        "components": game.custom_components and _checksum(game.custom_components),
        "encoder": game.encoder_name,
        "history": game.history,
        "seed": seed,
    }


def _checksum(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _write(path: Path, contents: Mapping[str, Any]) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with write_whole(path) as file:
        file.write(json.dumps(contents).encode() + b"\n")
