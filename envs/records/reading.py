"""Reading files of game records, one record at a time."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, NoReturn

from florentine.envs.core.checks import quote
from florentine.envs.core.errors import FlorentineError
from florentine.envs.core.files import PathLike, open_text

MOST_CHARACTERS = 8_000_000  # in one record
MOST_NESTING = 32
CHUNK = 1 << 16

_BLANK = re.compile(r"[\s\ufeff]*")  # files that were joined end to end keep their byte order marks
# A file that is cut off within a character ends in U+FFFD.
_LAST_TOKEN = re.compile(r'(?:"(?:[^"\\\n]|\\.)*+\\?|[\w.+\\-]*+)\s*+\ufffd?\Z')


class Place(NamedTuple):
    """Where a record stands in its file. It prints as the start of a message."""

    path: str
    game: int  # counted from 0
    line: int  # counted from 1

    def __str__(self) -> str:
        return f"{self.path}, game {self.game} (line {self.line})"


def read_records(path: PathLike) -> Iterator[dict[str, Any]]:
    """Each record of a file that holds JSON objects one after another, or an array of them.

    Only one record is in memory at a time. `envs.replay` checks what is in it.
    """
    return (record for _, record in read_placed_records(path))


def read_placed_records(path: PathLike) -> Iterator[tuple[Place, dict[str, Any]]]:
    """Like `read_records`, with each record's place."""
    with open_text(path) as file:
        reader, game = _Reader(file, str(path)), -1
        for game, line in enumerate(reader.record_starts()):
            yield Place(str(path), game, line), reader.record()
    if game < 0:
        raise FlorentineError(f"{path}: holds no game record")


class _Reader:
    """A window on the text, which grows only until it holds one record."""

    def __init__(self, file: IO[str], path: str) -> None:
        self.file, self.path = file, path
        self.text, self.at, self.line = "", 0, 1
        self.decoder = json.JSONDecoder(object_pairs_hook=self._table)

    def record_starts(self) -> Iterator[int]:
        """Stop before each record, and give its line."""
        while self._peek():
            if self._take("["):
                yield from self._array()
            else:
                yield self.line

    def record(self) -> dict[str, Any]:
        if self._peek() != "{":
            self._expected("a game record, which is a JSON object")
        while (parsed := self._parse()) is None:
            pass
        record, end = parsed
        self._check_size(end)
        if _nests_too_deep(record):
            self._fail_nesting()
        self._move_to(end)
        return record

    def _array(self) -> Iterator[int]:
        if self._take("]"):
            return
        while True:
            self._peek()
            yield self.line
            if self._take("]"):
                return
            if not self._take(","):
                self._expected("',' or ']' after a record of the array")

    def _parse(self) -> tuple[dict[str, Any], int] | None:
        """The record and its end; None if the window was too short, and has grown."""
        try:
            return self.decoder.raw_decode(self.text, self.at)
        except json.JSONDecodeError as error:
            if not _LAST_TOKEN.match(self.text, error.pos):
                cause = error.msg.removesuffix(" at")
                start, line = self.line, self.line + self.text.count("\n", self.at, error.pos)
                near = quote(self.text[error.pos : error.pos + 20])
                self._fail(f"the record that starts on line {start} is not valid JSON: {cause} at {near}", line)
        except RecursionError:
            self._fail_nesting()
        except FlorentineError:
            raise
        except ValueError:  # Python refuses to read an integer of thousands of digits
            self._fail("the record holds a number that is too long")
        self._check_size(len(self.text))
        if not self._grow():
            self._fail("the file is cut off in the record that starts here")
        return None

    def _table(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                self._fail(f"the record has the entry {quote(key)} twice")
            table[key] = value
        return table

    def _grow(self) -> bool:
        """Drop what has been used, and double the rest, so that parsing it again takes linear time in all."""
        kept = self.text[self.at :]
        more = self.file.read(max(CHUNK, len(kept)))
        self.text, self.at = kept + more, 0
        return bool(more)

    def _move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.at, position)
        self.at = position

    def _peek(self) -> str:
        """The next character that is not blank; nothing at the end of the file."""
        while True:
            self._move_to(_BLANK.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self._grow():
                return self.text[self.at : self.at + 1]

    def _take(self, character: str) -> bool:
        found = self._peek() == character
        self.at += found
        return found

    def _check_size(self, end: int) -> None:
        if end - self.at > MOST_CHARACTERS:
            self._fail(f"the record is longer than the limit of {MOST_CHARACTERS:,} characters")

    def _expected(self, wanted: str) -> NoReturn:
        if not self._peek():
            self._fail("the file is cut off before the end of its array")
        self._fail(f"expected {wanted}, but found {quote(self.text[self.at : self.at + 20])}")

    def _fail_nesting(self) -> NoReturn:
        self._fail(f"the record nests deeper than the limit of {MOST_NESTING} levels")

    def _fail(self, cause: str, line: int | None = None) -> NoReturn:
        raise FlorentineError(f"{self.path}, line {line or self.line}: {cause}") from None


def _nests_too_deep(record: dict[str, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(MOST_NESTING):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, dict | list)]
    return bool(level)
