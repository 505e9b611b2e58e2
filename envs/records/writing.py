"""Writing game records as JSON Lines, so that a run that stops early leaves only whole games."""

import json
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from florentine.envs.core.errors import FlorentineError
from florentine.envs.core.files import PathLike


def write_records(path: PathLike, records: Iterable[Mapping[str, Any]]) -> None:
    """Write each record to a new file as it comes. The file is kept only if it holds a game."""
    with _writing(path):
        file = Path(path).open("xb", buffering=0)  # noqa: SIM115
    whole = 0
    try:
        for record in records:
            line = _line(record)
            with _writing(path):
                while line:
                    line = line[file.write(line) :]
            whole = file.tell()
    finally:
        with file:
            if file.tell() > whole:
                file.truncate(whole)
        if not whole:
            Path(path).unlink()


def print_records(stream: IO[str], records: Iterable[Mapping[str, Any]]) -> None:
    """Write each record to a stream as it comes."""
    for record in records:
        with _interrupt_held():  # a pipe cannot take back half a line
            stream.write(_line(record).decode("ascii"))
            stream.flush()


def _line(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode("ascii") + b"\n"


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise FlorentineError(f"{path}: already exists; choose another name, or delete it first") from None
    except OSError as error:
        raise FlorentineError(f"{path}: cannot be written: {error.strerror or error}") from error


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Let the block finish before Ctrl-C takes effect. A second Ctrl-C does not wait."""
    usual = signal.default_int_handler
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, usual))
    try:
        yield
    finally:
        interrupted = signal.signal(signal.SIGINT, usual) is usual
    if interrupted:
        raise KeyboardInterrupt
