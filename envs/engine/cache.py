"""Entry kernels: the few compiled functions that Python calls, and their cache on disk.

Only this file knows Numba's private names. If they do not fit the installed version, kernels are compiled in each
process, and the user is told once.
"""

import hashlib
import inspect
import itertools
import os
import pickle
import pkgutil
import secrets
import warnings
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import event

from florentine.envs.engine.compiling import CompileListener
from florentine.envs.engine.fingerprint import compiler_fingerprint, fingerprints
from florentine.envs.engine.jit import OPTIONS

MOST_FILES = 500  # in a folder; those that were used longest ago go first

used: list[Path | Exception] = []  # for each kernel of this process, its file, or why it could not be saved
_digests: dict[Any, str] = {}  # of each function that a kernel has reached in this process
_changed: set[Any] = set()  # the functions whose code or constants have changed since
_misfits: list[Exception] = []

event.register("numba:compile", CompileListener())


def folders() -> list[Path]:
    """A kernel is loaded from any of these, and saved in the first that takes it."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "florentine")]
    found = [Path(__file__).with_name("__pycache__")]
    with _hooks():
        found.append(Path(_private("misc.appdirs:user_cache_dir")("numba", False), "florentine"))
    return found


def is_compiling() -> bool:
    return not numba.config.DISABLE_JIT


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
    for outcome in [*_misfits, *used]:
        if isinstance(outcome, Exception):
            raise OSError(outcome) from outcome
    return sorted({path.parent for path in used if isinstance(path, Path)})


def kernel(game: str = "", nogil: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator that compiles a function on its first call, and caches it on disk.

    Args:
        game: The game whose rules it runs, if any. A terminal shows the progress of such a kernel's compilation.
        nogil: Whether other threads may run Python meanwhile.
    """

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        function.game = game  # type: ignore[attr-defined]
        compiled = numba.njit(**OPTIONS, nogil=nogil)(function)
        if is_compiling():
            with _hooks():
                _check_interface(compiled._cache)
                compiled._cache = _Cache(function, game, nogil)
        return compiled

    return decorate


def direct(entry: Any, *examples: Any) -> Callable[..., Any]:
    """A kernel for arguments of these types only. Finding the types of records takes longer than a move does."""
    return entry.compile(tuple(map(numba.typeof, examples))) if is_compiling() else entry


def _private(name: str) -> Any:
    """It is looked up at each use, so that a Numba without it can still import this module."""
    return pkgutil.resolve_name(f"numba.{name}")


@contextmanager
def _hooks() -> Iterator[None]:
    """Round each use of Numba's private names. The first error turns the cache off."""
    try:
        yield
    except Exception as error:
        _misfits.append(error)
        if len(_misfits) == 1:
            warnings.warn(
                f"florentine's cache does not fit Numba {numba.__version__} ({type(error).__name__}: {error}). Games "
                "still run, but each process compiles them again. Upgrade florentine, or install an earlier Numba.",
                stacklevel=1,
            )


def _check_interface(theirs: Any) -> None:
    """Ours must stand in for a dispatcher's own cache, or Numba would fail in the middle of a compilation."""
    for name in dir(theirs):
        if not name.startswith("_") and _arity(getattr(type(theirs), name)) != _arity(getattr(_Cache, name)):
            raise TypeError(f"its caches' {name} takes other arguments")


@cache
def _arity(member: Any) -> int | None:
    return len(inspect.signature(member).parameters) if callable(member) else None


class _Cache:
    """A file for each fingerprint and signature. Whatever goes wrong with one, the kernel is only compiled again."""

    cache_path = None

    def __init__(self, function: Callable[..., Any], game: str, nogil: bool) -> None:
        self._function, self._nogil = function, nogil
        self._name = f"{game or 'any'}-{function.__name__.strip('<>')}"  # Windows takes no file named <lambda>

    def load_overload(self, signature: Any, context: Any) -> Any:
        if _misfits:
            return None
        with _hooks():
            name, _ = self._identify(signature, context)
            for folder in folders():
                if (parts := _read(folder / name)) is not None:
                    used.append(folder / name)
                    context.refresh()  # which supplies the symbols of Numba's runtime
                    return _private("core.compiler:CompileResult")._rebuild(context, *parts)
            # Numba numbers symbols from 1 in every process, so kernels from two could call each other's functions.
            identities = _private("core.bytecode:FunctionIdentity")
            identities._unique_ids = itertools.count(next(identities._unique_ids) + secrets.randbits(48))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if _misfits:
            return
        with _hooks():
            name, is_current = self._identify(signature, compiled.target_context)
            if is_current and not compiled.library.has_dynamic_globals:  # which are addresses in this process
                pickled = _private("core.serialize:dumps")(compiled._reduce())
                used.append(_write(name, pickled))

    def enable(self) -> None: ...

    def disable(self) -> None: ...

    def flush(self) -> None: ...

    def _identify(self, signature: Any, context: Any) -> tuple[str, bool]:
        """The name of the kernel's file, and whether all the code that it may hold is of that fingerprint."""
        digests = fingerprints_of(self._function)
        machine = compiler_fingerprint(), context.codegen().magic_tuple()
        key = repr((digests[self._function], OPTIONS, self._nogil, signature, machine))
        return f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.kernel", _changed.isdisjoint(digests)


def fingerprints_of(function: Callable[..., Any]) -> dict[Any, str]:
    """The fingerprints of all that a function reaches. Numba forgets those that it compiled with other constants."""
    templates = _overload_templates()
    digests = fingerprints(function, _replacements(templates))
    for reached, digest in digests.items():
        if _digests.get(reached, digest) != digest:
            _changed.add(reached)
            for template in templates[id(reached)]:
                template._impl_cache.clear()
    _digests.update(digests)
    return digests


def _overload_templates() -> dict[int, list[Any]]:
    """By a function's id, what `overload` and `register_jitable` have registered for it."""
    found: dict[int, list[Any]] = defaultdict(list)
    for function, kind in _private("core.typing.templates:builtin_registry").globals:
        if isinstance(function, FunctionType):
            found[id(function)] += [each for each in getattr(kind, "templates", ()) if hasattr(each, "_overload_func")]
    return found


def _replacements(templates: dict[int, list[Any]]) -> dict[int, list[Any]]:
    found = defaultdict(list)
    for lower, function, _ in _private("core.imputils:builtin_registry").functions:
        found[id(function)].append(lower)
    for key, overloads in templates.items():
        found[key] += [(template._overload_func, template._jit_options) for template in overloads]
    return found


def _read(path: Path) -> tuple[Any, ...] | None:
    """None if the file is missing, unreadable or damaged, or names a module that has moved."""
    try:
        if not path.is_file():  # reading a pipe would wait for ever
            return None
        name, pickled = pickle.loads(zlib.decompress(path.read_bytes()))  # zlib finds any damage
        parts = pickle.loads(pickled)
    except Exception:
        return None
    with suppress(OSError):
        os.utime(path)
    return parts if name == path.name else None


def _write(name: str, pickled: bytes) -> Path | OSError:
    """Returns the file, in the first folder that takes it, or else the last error."""
    packed = zlib.compress(pickle.dumps((name, pickled)), 1)
    for folder in folders():
        partial = folder / f"{name}-{secrets.token_hex(4)}"  # so that no process reads half a file
        try:
            folder.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(packed)
            partial.replace(folder / name)
        except OSError as error:
            trouble = error
            with suppress(OSError):
                partial.unlink()
        else:
            _remove_oldest(folder)
            return folder / name
    return trouble


def _remove_oldest(folder: Path) -> None:
    with suppress(OSError):  # another process may be clearing up too
        for stale in sorted(folder.glob("*.kernel*"), key=lambda each: each.lstat().st_mtime)[:-MOST_FILES]:
            with suppress(OSError):
                stale.unlink()
