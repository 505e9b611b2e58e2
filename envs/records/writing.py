"""Writing game records as JSON Lines, so that a run that stops early leaves only whole games."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from florentine.envs.util.files import STANDARD_STREAM, PathLike, compression, user_path, writing


def write_records(path: PathLike, records: Iterable[Mapping[str, Any]]) -> None:
    """Write records to a new file as they come, one a line. The file is kept only if it holds a game.

    Ctrl-C, or an error from `records`, leaves only whole games in it. So does a full disk, unless the file is
    compressed.

    Args:
        path: A name that ends in `.gz`, `.bz2` or `.xz` is compressed, and `-` is standard output.
        records: Any iterable of them, such as `baselines.play_records` gives.

    Raises:
        FlorentineError: The file exists already, or cannot be written.
    """
    if os.fspath(path) == STANDARD_STREAM:
        return print_records(sys.stdout, records)
    target, packer, whole = user_path(path).absolute(), compression(path), 0
    with writing(path):
        file = packer.open(target, "xb") if packer else target.open("xb")

    def write(line: str) -> None:
        nonlocal whole
        with writing(path):
            file.write(line.encode())
            file.flush()
        whole += len(line)

    try:
        _write_lines(write, records)
    finally:
        try:
            with writing(path):
                file.close()
        finally:
            if not whole:
                target.unlink()
            elif not packer and target.exists():
                os.truncate(target, whole)  # a full disk leaves half a line


def print_records(stream: IO[str], records: Iterable[Mapping[str, Any]]) -> None:
    """Write each record to a stream as it comes."""
    _write_lines(lambda line: print(line, end="", file=stream, flush=True), records)


def _write_lines(write: Callable[[str], None], records: Iterable[Mapping[str, Any]]) -> None:
    # Neither a pipe nor a compressor can take back half a line, and Ctrl-C interrupts only the main thread.
    with ThreadPoolExecutor(1) as writer:
        for record in records:
            writer.submit(write, json.dumps(record, separators=(",", ":")) + "\n").result()
