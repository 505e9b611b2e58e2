"""Entry kernels: the few compiled functions that Python calls, and their cache on disk."""

import hashlib
import itertools
import pickle
import secrets
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import event, serialize
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.compiler import CompileResult

from florentine.envs.core.files import write_whole
from florentine.envs.engine.fingerprint import fingerprint
from florentine.envs.engine.jit import OPTIONS

_announced: set[str] = set()


class _Cache(NullCache):
    """A file for each fingerprint and signature. Whatever goes wrong with one, the kernel is only compiled again."""

    def __init__(self, function: Callable[..., Any], game: str) -> None:
        self._function, self._name = function, f"{game or 'any'}-{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):
            packed = self._file(signature, context).read_bytes()
            return CompileResult._rebuild(context, *pickle.loads(zlib.decompress(packed)))  # zlib finds any damage
        # Numba numbers symbols from 1 in every process, so kernels from two could call each other's functions.
        FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            if not compiled.library.has_dynamic_globals:
                path = self._file(signature, compiled.target_context)
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_whole(path) as file:
                    file.write(zlib.compress(serialize.dumps(compiled._reduce()), 1))

    def _file(self, signature: Any, context: Any) -> Path:
        key = repr((fingerprint(self._function), signature, context.codegen().magic_tuple()))
        folder = numba.config.CACHE_DIR or CompileResultCacheImpl(self._function).locator.get_cache_path()
        return Path(folder, f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.kernel")


def kernel(game: str = "") -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compile a function on its first call, and cache it. `game` is named in the message that explains the wait."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        function.game = game  # type: ignore[attr-defined]
        compiled = numba.njit(nogil=True, **OPTIONS)(function)
        compiled._cache = _Cache(function, game)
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
