"""Reading files of game records, one record at a time."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Generator, Iterator
from typing import IO, Any, NamedTuple

from florentine.envs.util.checks import quote
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.files import COMPRESSIONS, PathLike, open_text

MOST_CHARACTERS = 8_000_000  # in one record
MOST_NESTING = 32
CHUNK = 1 << 16

_NOT_TEXT = (
    "is no saved game, since it is not text: it may be a picture, a zip archive such as a weights file, "
    f"or a compressed file whose name lacks its suffix ({', '.join(COMPRESSIONS)})"
)

# Between records: what may come next in each part of a file, and the part that it leads to.
_NEXT = {
    "outside": {"{": "outside", "[": "array"},
    "array": {"{": "after a record", "]": "outside"},
    "after a record": {",": "after a comma", "]": "outside"},
    "after a comma": {"{": "after a record"},
}
_BLANK = re.compile(r"[\s\ufeff]+")  # files that were joined end to end keep their byte order marks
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
    """Read a file of game records, of any size. Only one record is in memory at a time, and `replay` checks it.

    Args:
        path: A file that holds JSON objects one after another, or an array of them. A name that ends in `.gz`, `.bz2`
            or `.xz` is unpacked, and `-` is standard input.

    Yields:
        Each record, as a dict.

    Raises:
        FlorentineError: The file cannot be read, holds no record, is cut off or is not JSON. The message gives the game
            and the line, and the records before it have been yielded.
    """
    return (record for _, record in read_placed_records(path))


def read_placed_records(path: PathLike) -> Generator[tuple[Place, dict[str, Any]], None, None]:
    """Read records as `read_records` does, each with its place. Closing the generator closes the file.

    Args:
        path: As for `read_records`.

    Yields:
        The place and the record. A place has `path`, `game` (from 0) and `line` (from 1), and prints as
        `games.jsonl, game 0 (line 1)`.

    Raises:
        FlorentineError: As for `read_records`.
    """
    text, part, game, line = "", "outside", 0, 1
    with open_text(path) as file:
        while text or (text := file.readline(CHUNK)):
            place, end = Place(str(path), game, line), 1
            if blank := _BLANK.match(text):
                end = blank.end()
            elif text[0] not in _NEXT[part]:
                if not game and ("\ufffd" in text[:20] or not "".join(text[:20].split()).isprintable()):
                    raise FlorentineError(f"{path}: {_NOT_TEXT}")
                wanted = "a game record, which is a JSON object" if "{" in _NEXT[part] else "',' or ']' after a record"
                raise _error(place, f"expected {wanted}, but found {quote(text[:20])}")
            else:
                part = _NEXT[part][text[0]]
                if text[0] == "{":
                    record, end, text = _decode(text, file, place)
                    yield place, record
                    game += 1
            text, line = text[end:], line + text.count("\n", 0, end)
    if part != "outside":
        raise _error(Place(str(path), game, line), "the file is cut off before the end of its array")
    if not game:
        raise FlorentineError(f"{path}: holds no game record")


def _decode(text: str, file: IO[str], place: Place) -> tuple[dict[str, Any], int, str]:
    """The record that `text` starts, where it ends, and the text with all that had to be read to finish it."""
    too_deep = f"the record nests deeper than the limit of {MOST_NESTING} levels"
    while True:
        try:
            record, end = json.JSONDecoder(object_pairs_hook=_object).raw_decode(text[:MOST_CHARACTERS])
        except json.JSONDecodeError as error:
            if not _LAST_TOKEN.match(error.doc, error.pos):
                fault = f"{error.msg.removesuffix(' at')} at {quote(text[error.pos : error.pos + 20])}"
                cause = f"the record that starts on line {place.line} is not valid JSON: {fault}"
                raise _error(place._replace(line=place.line + error.lineno - 1), cause) from None
        except RecursionError:
            raise _error(place, too_deep) from None
        except FlorentineError as error:
            raise _error(place, str(error)) from None
        except ValueError:  # Python refuses to read an integer of thousands of digits
            raise _error(place, "the record holds a number that is too long") from None
        else:
            if _nests_too_deep(record):
                raise _error(place, too_deep)
            return record, end, text
        if len(text) > MOST_CHARACTERS:
            raise _error(place, f"the record is longer than the limit of {MOST_CHARACTERS:,} characters")
        if not (more := file.read(max(CHUNK, len(text)))):  # doubling keeps the time linear
            raise _error(place, "the file is cut off in the record that starts here")
        text += more


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entries := dict(pairs)) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise FlorentineError(f"the record has the entry {quote(key)} twice")
    return entries


def _nests_too_deep(record: dict[str, Any]) -> bool:
    level: list[Any] = [record]
    for _ in range(MOST_NESTING):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, dict | list)]
    return bool(level)


def _error(place: Place, cause: str) -> FlorentineError:
    return FlorentineError(f"{place.path}, game {place.game}, line {place.line}: {cause}")
