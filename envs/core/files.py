"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias

from florentine.envs.core.errors import FlorentineError

PathLike: TypeAlias = str | os.PathLike[str]

# The first bytes of the files that are likeliest to be passed in place of text.
NOT_TEXT = {
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"PK\x03\x04": "a zip archive, such as a weights file",
}


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Our files start with ASCII, so a zero byte gives away UTF-16 that has no byte order mark.
    if start[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if start[:1] == b"\0" else "utf-8-sig"


@contextmanager
def open_text(path: PathLike) -> Iterator[IO[str]]:
    """Open UTF-8, UTF-16 or UTF-32 text with any line ends."""
    try:
        with Path(path).open("rb") as raw:
            start = raw.peek(4)[:4]
            for magic, kind in NOT_TEXT.items():
                if start.startswith(magic):
                    raise FlorentineError(f"{path}: is not text, but {kind}")
            yield io.TextIOWrapper(raw, encoding=_encoding(start), errors="replace")
    except OSError as error:
        raise FlorentineError(f"{path}: cannot be read: {error.strerror or error}") from error


def read_text(path: PathLike, most: int) -> str:
    with open_text(path) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise FlorentineError(f"{path}: is longer than the limit of {most:,} characters")
    return text


def check_target(path: PathLike) -> None:
    """Refuse a slip in the name of a file before the work that is to fill it."""
    if Path(path).is_dir() or not Path(path).parent.is_dir():
        raise FlorentineError(f"{path}: cannot be written: it must be a file in a folder that exists")


@contextmanager
def write_whole(path: PathLike) -> Iterator[IO[bytes]]:
    """Write a file that replaces `path` only once all of it is on the disk."""
    target = Path(path)
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise FlorentineError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        if partial.exists():
            partial.unlink()
