"""Writing game records as JSON Lines, so that a run that stops early leaves only whole games."""

import json
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from florentine.envs.core.files import PathLike, writing


def write_records(path: PathLike, records: Iterable[Mapping[str, Any]]) -> None:
    """Write each record to a new file as it comes. The file is kept only if it holds a game."""
    target, whole = Path(path).absolute(), 0
    with writing(path):
        target.touch(exist_ok=False)
    try:
        for record in records:
            with writing(path), target.open("ab") as file:
                file.write(_line(record).encode())
                file.flush()
                whole = file.tell()
    finally:
        os.truncate(target, whole)
        if not whole:
            target.unlink()


def print_records(stream: IO[str], records: Iterable[Mapping[str, Any]]) -> None:
    """Write each record to a stream as it comes."""
    with ThreadPoolExecutor(1) as writer:  # a pipe cannot take back half a line, and Ctrl-C stops only the main thread
        for record in records:
            writer.submit(print, _line(record), end="", file=stream, flush=True).result()


def _line(record: Mapping[str, Any]) -> str:
    return json.dumps(record, separators=(",", ":")) + "\n"
