"""A folder of finished games, from which a measurement resumes."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from florentine.baselines.arena.play.chunks import Match, Outcome
from florentine.baselines.arena.play.fingerprints import checksum, game_fingerprint
from florentine.baselines.arena.play.starts import record_of
from florentine.envs import FlorentineError, Game, State
from florentine.envs.util.checks import quote
from florentine.envs.util.files import PathLike, user_path, write_whole, writing
from florentine.envs.util.parsed import read_json

FORMAT = 3
ABOUT = "about.json"
COLUMNS = {"win_shares": np.float64, "scores": np.int64, "errors": np.int64}


class KeptGames:
    """A file holds one chunk of games, and is named for all that decides them, so any later run can use it.

    `bots` holds the name and the fingerprint of each bot that the indices of a chunk stand for.
    """

    def __init__(
        self,
        path: PathLike,
        game: Game,
        bots: Sequence[tuple[str, str]],
        seed: int,
        on_error: str,
        move_seconds: float | None,
    ) -> None:
        self.path, self._bots = user_path(path).absolute(), list(bots)
        self._rescue: dict[str, Any] = {"on_error": on_error, "move_seconds": move_seconds}
        self._own_code = game_fingerprint(game)
        self._rules = self._open(_describe(game, seed))
        for name, mark in self._bots:
            if mark not in self._entry(name).get("marks", [mark]):
                raise FlorentineError(
                    f"{self.path}: holds games of another bot named {quote(name)}, so its weights or its fingerprint "
                    f"have changed; name another folder, or delete {self._bot_file(name)} to play its games anew and "
                    "keep the others"
                )

    def read(self, chunk: Match) -> Outcome | None:
        """None if the chunk has to be played, as it has if its file is damaged."""
        return self._read(self._chunk_file(chunk), chunk) or self._read_format_1(chunk)

    def write(self, chunk: Match, outcome: Outcome) -> None:
        names = [self._bots[index][0] for index in np.unique(chunk.lineups)]
        for name in names:  # only now, so that a bot that failed at once can be mended
            if "marks" not in (entry := self._entry(name)):
                marks = sorted({mark for each, mark in self._bots if each == name})
                _write(self._bot_file(name), {**entry, "name": name, "marks": marks})
        columns = [column.tolist() for column in outcome]
        about = {"bots": names, "rescue": self._rescue, "checksum": checksum(columns)}
        _write(self._chunk_file(chunk), about | dict(zip(COLUMNS, columns, strict=True)))

    def _read_format_1(self, chunk: Match) -> Outcome | None:
        """Its fingerprints cannot be worked out any more, so only the games of packaged bots stand."""
        bots = [self._bots[index] for index in np.unique(chunk.lineups)]
        if chunk.starts or self._own_code or any(name != mark for name, mark in bots):
            return None
        marks = [self._entry(name).get("fingerprints") for name, _ in bots]
        if not all(isinstance(each, list) and len(each) == 1 for each in marks):
            return None
        older = [(name, each[0]) for (name, _), each in zip(bots, marks, strict=True) if each]
        return self._read(self._file_of(_key(older, chunk)), chunk)

    def _read(self, file: Path, chunk: Match) -> Outcome | None:
        shape = (*chunk.lineups.shape, chunk.lineups.shape[1])
        try:
            stored = read_json(file).value
            outcome = Outcome(*(np.array(stored[name], kind).reshape(shape) for name, kind in COLUMNS.items()))
            is_sound = stored["checksum"] == checksum([column.tolist() for column in outcome])
            return outcome if is_sound and self._ends_the_same(outcome, stored["rescue"]) else None
        except (ValueError, TypeError, KeyError, OverflowError):
            return None

    def _ends_the_same(self, outcome: Outcome, rescue: Mapping[str, Any]) -> bool:
        """Games in which no move failed stand under any `on_error`, and under a time limit that is no tighter."""
        if outcome.errors.any():
            return rescue == self._rescue
        then, now = (each["move_seconds"] or math.inf for each in (rescue, self._rescue))
        return bool(then <= now)

    def _open(self, about: dict[str, Any]) -> str:
        """Returns what stands for the rules in the names of the files. In format 2, that was a digest of some games."""
        if self.path.exists() and not self.path.is_dir():
            raise FlorentineError(f"{self.path}: is a file, and games are kept in a folder")
        newest = {"format": FORMAT, **about, "own_code": self._own_code}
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
        entries = stored.fields()
        rules = entries["rules"].text() if "rules" in entries else ""
        if "own_code" not in entries:
            _write(self.path / ABOUT, newest | {"rules": rules})
        elif entries["own_code"].value != self._own_code:
            raise FlorentineError(
                f"{self.path}: the rules of {about['game']} or the encoder {quote(about['encoder'])} have changed "
                "since its games were played; name another folder"
            )
        return self._own_code or rules

    def _bot_file(self, name: str) -> Path:
        return self.path / "bots" / f"{re.sub('[^a-zA-Z0-9]+', '-', name)[-40:].strip('-')}-{checksum(name)[:8]}.json"

    def _entry(self, name: str) -> dict[str, Any]:
        if not (file := self._bot_file(name)).exists():
            return {}
        entries = read_json(file).fields()
        if "marks" in entries:
            entries["marks"].items(1, 2**16)
        return {key: entry.value for key, entry in entries.items()}

    def _chunk_file(self, chunk: Match) -> Path:
        bots = [self._bots[index] for index in np.unique(chunk.lineups)]
        starts = [record_of(state) or _without_record(state) for state in chunk.starts]
        return self._file_of([*_key(bots, chunk), self._rules, starts])

    def _file_of(self, key: list[Any]) -> Path:
        return self.path / "games" / f"{checksum(key)}.json"


def _key(bots: Sequence[tuple[str, str]], chunk: Match) -> list[Any]:
    lineups = np.searchsorted(np.unique(chunk.lineups), chunk.lineups)
    return [bots, lineups.tolist(), chunk.deals.tolist(), chunk.seed]


def _without_record(state: State) -> list[Any]:
    """The position, with what its seats know of its past."""
    snapshot = state.snapshot(state.game.history)
    pasts = [state.story(seat) for seat in range(state.game.players)] if snapshot.origin else []
    return [snapshot.memory.hex(), snapshot.recent.tolist(), pasts]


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
