"""Entry kernels: the few compiled functions that Python calls, and their cache on disk."""

import hashlib
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from florentine.envs.core.jit import OPTIONS

_announced: set[str] = set()


def fingerprint(files: Iterable[Path]) -> str:
    """A hash of kernel sources. Numba's cache does not notice an edit to a function that a kernel calls."""
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


class _NamedCache(FunctionCache):
    """Trusts the fingerprint in a kernel's name.

    Numba's own key adds a pickle of the closure, which differs once Python loads the same code from bytecode.
    """

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple()


def kernel(game: str, sources: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compile a function on its first call, and cache it under the game's name and a `fingerprint`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        function.__qualname__ = f"{game}_{function.__name__}_{sources}"
        function.game = game  # type: ignore[attr-defined]
        compiled = numba.njit(nogil=True, **OPTIONS)(function)
        with suppress(RuntimeError):  # there is nowhere to write a cache
            compiled._cache = _NamedCache(function)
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
