"""Reading text as people save it, and writing files whole or not at all."""

import importlib
import io
import json
import os
import re
import secrets
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import IO, Any, TypeAlias

from florentine.envs.util.errors import FlorentineError

PathLike: TypeAlias = str | os.PathLike[str]

STANDARD_STREAM = "-"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
RENAME_TRIES, RENAME_PAUSE = 250, 0.02  # five seconds in all

# What an output must not replace, and how such a file starts.
KEPT = {
    "record": ("a game record", r'[\s\[]*\{.*"(moves|deal)"'),
    "weights": ("weights or another archive", r"PK\x03\x04"),
    "onnx": ("an ONNX network", r"\x08"),
    "components": ("a game's components", r"(?=.*^\s*format\s*=).*^\s*game\s*="),
}
KEPT_SUFFIXES = {"toml": "settings or a heuristic's weights", "py": "Python code"}


def user_path(path: PathLike) -> Path:
    """With `~` expanded, which a shell does not do in `--out=~/a`, nor Python in a string."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on an unknown user)


def compression(path: PathLike) -> ModuleType | None:
    """The standard module that packs and unpacks a file with this suffix."""
    name = COMPRESSIONS.get(Path(path).suffix.lower())
    return importlib.import_module(name) if name else None  # Python may be built without some of them


@contextmanager
def open_text(path: PathLike) -> Iterator[IO[str]]:
    """Open UTF-8, UTF-16 or UTF-32 text with any line ends. It is unpacked by its suffix; `-` is standard input."""
    packer = compression(path)
    try:
        if os.fspath(path) == STANDARD_STREAM:
            raw: Any = open(0, "rb", closefd=False)  # noqa: SIM115
        else:
            raw = user_path(path).open("rb")
        # Release 0.1 wrote plain records under any suffix.
        with raw, packer.open(raw) if packer and raw.peek(1)[:1] != b"{" else raw as file:
            yield io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")
    except EOFError:
        raise FlorentineError(f"{path}: the compressed file is cut off") from None
    except (OSError, zlib.error, getattr(packer, "LZMAError", OSError)) as error:
        damaged = f"it is damaged, or not compressed as its suffix says: {error}" if packer else error
        raise FlorentineError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or damaged}") from error


def read_text(path: PathLike, most: int) -> str:
    with open_text(path) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise FlorentineError(f"{path}: is longer than the limit of {most:,} characters")
    return text


def check_target(path: PathLike, inputs: Iterable[PathLike | None] = (), replaces: str | None = None) -> None:
    """Refuse a slip in the name of an output before the work that is to fill it.

    It may not be one of `inputs`, lie in a folder among them, or hold anything that is kept but the kind `replaces`.
    """
    target = Path(os.path.realpath(user_path(path)))
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise FlorentineError(f"{path}: cannot be written: it must be a file in a folder that exists")
    for source in map(user_path, filter(None, inputs)):
        if _same(target, source) or (target.exists() and any(_same(folder, source) for folder in target.parents)):
            raise FlorentineError(f"{path}: would replace {source}, which this command also uses; choose another name")
    if target.exists():
        with open_text(target) as file:
            start = file.read(1 << 16)
        for kind, (name, pattern) in KEPT.items():
            if kind != replaces and re.match(pattern, start, re.DOTALL | re.MULTILINE | re.IGNORECASE):
                raise FlorentineError(f"{path}: holds {name}, which would be lost; choose another name")
        if (suffix := target.suffix[1:].lower()) in KEPT_SUFFIXES and suffix != replaces:
            raise FlorentineError(f"{path}: holds {KEPT_SUFFIXES[suffix]}, which would be lost; choose another name")


def _same(real: Path, other: PathLike) -> bool:
    try:
        return real.samefile(other)
    except OSError:
        return real == Path(os.path.realpath(other))


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Round what writes to `path`, so that a failure names the file."""
    try:
        yield
    except FileExistsError:
        raise FlorentineError(f"{path}: already exists; choose another name, or delete it first") from None
    except OSError as error:
        raise FlorentineError(f"{path}: cannot be written: {error.strerror or error}") from error


def replace(source: PathLike, target: PathLike) -> None:
    """Rename a file or folder, as `os.replace` does, and try again for a few seconds if that is denied.

    Windows denies a rename while a reader, a virus scanner or OneDrive has either name open.

    Args:
        source: The file or folder to rename.
        target: Its new name. A file of that name is replaced; a folder of that name must not exist.

    Raises:
        OSError: The rename failed, or was still denied at the last try.
    """
    for _ in range(RENAME_TRIES - 1):
        try:
            Path(source).replace(target)
            return
        except PermissionError:
            time.sleep(RENAME_PAUSE)
    Path(source).replace(target)


@contextmanager
def write_whole(path: PathLike) -> Iterator[IO[bytes]]:
    """Write a file that replaces `path` only once all of it is on the disk. It is compressed by its suffix."""
    target, packer = user_path(path), compression(path)
    partial = target.parent / f".{target.name}.{secrets.token_hex(4)}.partial"
    with writing(path):
        try:
            with partial.open("wb") as file:
                contents = io.BytesIO() if packer else file
                yield contents
                if packer:
                    file.write(packer.compress(contents.getvalue()))  # type: ignore[union-attr]
                file.flush()
                os.fsync(file.fileno())
            replace(partial, target)
        finally:
            partial.unlink(missing_ok=True)
