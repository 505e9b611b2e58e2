"""Entry kernels: the few compiled functions that Python calls, and their cache on disk."""

import hashlib
import itertools
import os
import pickle
import secrets
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding
from numba.core import event, serialize
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.misc.appdirs import user_cache_dir

from florentine.envs.engine.compiler import OPTIONS, Pipeline
from florentine.envs.engine.fingerprint import fingerprint

MOST_FILES = 500  # in a folder; those that were used longest ago go first

used: list[Path | Exception] = []  # for each kernel of this process, its file, or why it could not be saved
_announced: set[str] = set()


def folders() -> list[Path]:
    """A kernel is loaded from any of these, and saved in the first that takes it."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "florentine")]
    return [Path(__file__).with_name("__pycache__"), Path(user_cache_dir("numba", False), "florentine")]


def is_compiling() -> bool:
    return not numba.config.DISABLE_JIT


def has_kernels(game: str) -> bool:
    """Whether the game has been compiled here before, though perhaps from other code."""
    return any(any(folder.glob(f"{game}-*.kernel")) for folder in folders())


def check_writable() -> None:
    """Raise an `OSError` if no folder takes a file. A game runs whether or not its kernels can be saved."""
    for folder in folders():
        probe = folder / f"{secrets.token_hex(8)}.probe"  # on Windows, `tempfile` retries for ever where it is denied
        try:
            folder.mkdir(parents=True, exist_ok=True)
            probe.touch()
            probe.unlink()
            return
        except OSError as error:
            trouble = error
    raise trouble


def saved_in() -> list[Path]:
    """The folders that hold the kernels of this process. Raises an `OSError` if one of them could not be saved."""
    for outcome in used:
        if isinstance(outcome, Exception):
            raise OSError(outcome) from outcome
    return sorted({path.parent for path in used if isinstance(path, Path)})


class _Cache(NullCache):
    """A file for each fingerprint and signature. Whatever goes wrong with one, the kernel is only compiled again."""

    def __init__(self, function: Callable[..., Any], game: str, nogil: bool) -> None:
        self._function, self._name, self._nogil = function, f"{game or 'any'}-{function.__name__}", nogil

    def load_overload(self, signature: Any, context: Any) -> Any:
        for folder in folders():
            with suppress(Exception):
                return _load(folder / self._file_name(signature, context), context)
        # Numba numbers symbols from 1 in every process, so kernels from two could call each other's functions.
        FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses in this process
            return
        for folder in folders():
            try:
                outcome: Path | Exception = _save(
                    folder / self._file_name(signature, compiled.target_context), compiled
                )
                break
            except Exception as error:
                outcome = error
        used.append(outcome)

    def _file_name(self, signature: Any, context: Any) -> str:
        key = repr((fingerprint(self._function), self._nogil, signature, context.codegen().magic_tuple()))
        return f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.kernel"


def _load(path: Path, context: Any) -> Any:
    if not path.is_file():  # reading a pipe would wait for ever
        raise FileNotFoundError(path)
    name, symbols, pickled = pickle.loads(zlib.decompress(path.read_bytes()))  # zlib finds any damage
    if name != path.name:
        raise ValueError(f"{path} holds {name}")
    if not all(map(binding.address_of_symbol, symbols)):
        context.refresh()  # this takes longer than all the rest of a start
    compiled = CompileResult._rebuild(context, *pickle.loads(pickled))
    used.append(path)
    with suppress(OSError):
        os.utime(path)
    return compiled


def _save(path: Path, compiled: Any) -> Path:
    packed = pickle.dumps((path.name, compiled.library.outside_symbols(), serialize.dumps(compiled._reduce())))
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".kernel-{secrets.token_hex(4)}")  # so that no process reads half a file
    try:
        partial.write_bytes(zlib.compress(packed, 1))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    with suppress(OSError):  # another process may be clearing up too
        for stale in sorted(path.parent.glob("*.kernel*"), key=lambda each: each.lstat().st_mtime)[:-MOST_FILES]:
            with suppress(OSError):
                stale.unlink()
    return path


def kernel(game: str = "", nogil: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compile a function on its first call, and cache it. `game` is named in the message that explains the wait."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        function.game = game  # type: ignore[attr-defined]
        compiled = numba.njit(pipeline_class=Pipeline, **OPTIONS, nogil=nogil)(function)
        compiled._cache = _Cache(function, game, nogil)
        return compiled

    return decorate


def direct(entry: Any, *examples: Any) -> Callable[..., Any]:
    """A kernel for arguments of these types only. Finding the types of records takes longer than a move does."""
    return entry if numba.config.DISABLE_JIT else entry.compile(tuple(map(numba.typeof, examples)))


class _Announcer(event.Listener):
    """Explains the wait on a terminal. Numba raises this event only when its cache misses."""

    def on_start(self, compile_event: Any) -> None:
        game = getattr(compile_event.data["dispatcher"].py_func, "game", None)
        if game and game not in _announced and sys.stderr is not None and sys.stderr.isatty():
            _announced.add(game)
            print(f"Compiling {game}; later runs load it from the cache.", file=sys.stderr)

    def on_end(self, compile_event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
