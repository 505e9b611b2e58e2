"""A folder of finished games, from which a measurement resumes."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.arena.play.chunks import Match, Outcome
from florentine.baselines.arena.play.fingerprints import checksum, game_fingerprint
from florentine.baselines.arena.play.starts import record_of
from florentine.envs import FlorentineError, Game
from florentine.envs.util.checks import quote
from florentine.envs.util.files import PathLike, write_whole, writing
from florentine.envs.util.parsed import read_json

FORMAT = 2
ABOUT = "about.json"
COLUMNS = {"win_shares": np.float64, "scores": np.int64, "errors": np.int64}


class KeptGames:
    """A file holds one chunk of games, and is named for all that decides them, so any later run can use it."""

    def __init__(self, path: PathLike, game: Game, seed: int, on_error: str, move_seconds: float | None) -> None:
        self.path = Path(path).expanduser().absolute()
        self._rescue = {"on_error": on_error, "move_seconds": move_seconds}
        self._rules = game_fingerprint(game)
        self._bots: list[tuple[str, str]] = []
        self._open(_describe(game, seed))

    def enter(self, names: Sequence[str], fingerprints: Sequence[str]) -> None:
        """Say which bots the indices of a chunk stand for."""
        self._bots = list(zip(names, fingerprints, strict=True))

    def known_by(self, name: str) -> list[str]:
        """The fingerprints of the bots of this name that have games here."""
        return self._entry(name).get("known_by", [])

    def refusal(self, name: str) -> FlorentineError:
        return FlorentineError(
            f"{self.path}: holds games of another bot named {quote(name)}, so its code or weights have "
            f"changed; name another folder, or delete {self._bot_file(name)} to play its games anew and keep the others"
        )

    def read(self, chunk: Match) -> Outcome | None:
        """None if the chunk has to be played, as it has if its file is damaged."""
        return self._read(self._chunk_file(chunk), chunk)

    def read_format_1(self, chunk: Match) -> Outcome | None:
        """Games of release 0.2. Its fingerprints cannot be worked out any more, so the caller must check them."""
        names = [self._bots[index][0] for index in np.unique(chunk.lineups)]
        marks = [self._entry(name).get("fingerprints") for name in names]
        if chunk.starts or not all(isinstance(each, list) and len(each) == 1 for each in marks):
            return None
        bots = [(name, each[0]) for name, each in zip(names, marks, strict=True) if each]
        return self._read(self._file_of(_key(bots, chunk)), chunk)

    def write(self, chunk: Match, outcome: Outcome) -> None:
        names = [self._bots[index][0] for index in np.unique(chunk.lineups)]
        for name in names:  # only now, so that a bot that failed at once can be mended
            if "known_by" not in (entry := self._entry(name)):
                marks = sorted({mark for each, mark in self._bots if each == name})
                _write(self._bot_file(name), {**entry, "name": name, "known_by": marks})
        columns = [column.tolist() for column in outcome]
        about = {"bots": names, "rescue": self._rescue, "checksum": checksum(columns)}
        _write(self._chunk_file(chunk), about | dict(zip(COLUMNS, columns, strict=True)))

    def _read(self, file: Path, chunk: Match) -> Outcome | None:
        shape = (*chunk.lineups.shape, chunk.lineups.shape[1])
        try:
            stored = read_json(file).value
            outcome = Outcome(*(np.array(stored[name], kind).reshape(shape) for name, kind in COLUMNS.items()))
            is_sound = stored["checksum"] == checksum([column.tolist() for column in outcome])
            return outcome if is_sound and (not outcome.errors.any() or stored["rescue"] == self._rescue) else None
        except (ValueError, TypeError, KeyError, OverflowError):
            return None

    def _open(self, about: dict[str, Any]) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise FlorentineError(f"{self.path}: is a file, and games are kept in a folder")
        newest = {"format": FORMAT, **about, "rules": self._rules}
        if not (self.path / ABOUT).exists():
            if any(not file.name.startswith(".") for file in self.path.glob("*")):
                raise FlorentineError(f"{self.path}: holds other files; keep games in a new or empty folder")
            _write(self.path / ABOUT, newest)
        stored = read_json(self.path / ABOUT)
        stored.mapping(["format"], strict=False)["format"].check_format(FORMAT)
        for key, entry in stored.mapping(about, strict=False).items():
            if entry.value != about[key]:
                raise FlorentineError(
                    f"{self.path}: holds games with {key} {quote(entry.value)}, not {quote(about[key])}; "
                    "name another folder"
                )
        if "rules" not in stored.fields():
            _write(self.path / ABOUT, newest)
        elif stored.fields()["rules"].value != self._rules:
            raise FlorentineError(
                f"{self.path}: the rules of {about['game']} or the encoder {quote(about['encoder'])} have changed "
                "since its games were played; name another folder"
            )

    def _bot_file(self, name: str) -> Path:
        return self.path / "bots" / f"{re.sub('[^a-zA-Z0-9]+', '-', name)[-40:].strip('-')}-{checksum(name)[:8]}.json"

    def _entry(self, name: str) -> dict[str, Any]:
        if not (file := self._bot_file(name)).exists():
            return {}
        entries = read_json(file).fields()
        if "known_by" in entries:
            entries["known_by"].items(1, 2**16)
        return {key: entry.value for key, entry in entries.items()}

    def _chunk_file(self, chunk: Match) -> Path:
        bots = [self._bots[index] for index in np.unique(chunk.lineups)]
        starts = [record_of(state) or state.data.tobytes().hex() for state in chunk.starts]
        return self._file_of([*_key(bots, chunk), self._rules, starts])

    def _file_of(self, key: list[Any]) -> Path:
        return self.path / "games" / f"{checksum(key)}.json"


def _key(bots: Sequence[tuple[str, str]], chunk: Match) -> list[Any]:
    lineups = np.searchsorted(np.unique(chunk.lineups), chunk.lineups)
    return [bots, lineups.tolist(), chunk.deals.tolist(), chunk.seed]


def _describe(game: Game, seed: int) -> dict[str, Any]:
    return {
        "game": game.rules.full_name,
        "players": game.players,
        "options": sorted(option for option, value in game.options.items() if value),
        "components": game.custom_components and checksum(game.custom_components),
        "encoder": game.encoder_name,
        "history": game.history,
        "seed": seed,
    }


def _write(path: Path, contents: Mapping[str, Any]) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with write_whole(path) as file:
        file.write(json.dumps(contents).encode() + b"\n")
