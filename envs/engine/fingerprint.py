"""A hash of all that a kernel is built from. Numba's own cache does not notice an edit to a function that it calls."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np

LIBRARIES = ("llvmlite", "math", "numba", "numpy")  # their versions stand for their code
SETTINGS = ("BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE")


def fingerprints(function: Callable[..., Any], replacements: Mapping[int, list[Any]]) -> dict[Any, str]:
    """A hash for the function, and one for each function that it reaches.

    Each covers a function's code, and every function and constant that the code reaches, as they are now.
    `replacements` holds, by a function's id, what Numba has been told to compile in place of its Python body.
    """
    walk = _Walk(replacements)
    list(walk.parts(function))
    return walk.digests


def compiler_fingerprint() -> str:
    """The versions and settings that change what is compiled."""
    versions = sys.version_info[:2], numba.__version__, llvmlite.__version__, np.__version__
    return _digest([versions, *(repr(getattr(numba.config, name, None)) for name in SETTINGS)])


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _code_parts(code: CodeType) -> Iterator[object]:
    """Neither the file's name nor line numbers, so that comments and the place of an install do not count."""
    yield code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames, code.co_argcount
    for constant in code.co_consts:
        yield list(_code_parts(constant)) if isinstance(constant, CodeType) else _text(constant)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _text(value: Any) -> str:
    """A repr that is the same in every process."""
    if isinstance(value, set | frozenset):
        return repr(sorted(map(_text, value)))
    return repr(value) if isinstance(value, int | str | bytes | tuple) else re.sub(r" at 0x\w+", "", repr(value))


class _Walk:
    def __init__(self, replacements: Mapping[int, list[Any]]) -> None:
        self.digests: dict[FunctionType, str] = {}
        self._replacements = replacements
        self._modules: list[ModuleType] = []  # those being read, which may refer to each other

    def parts(self, value: Any, names: tuple[str, ...] = ()) -> Iterator[object]:
        """`names` are the attributes that the code in hand may read from a module."""
        if isinstance(value, FunctionType):
            yield self._function(value)
        elif isinstance(value, ModuleType):
            yield from self._module(value, names)
        elif isinstance(value, tuple | list | dict):
            yield len(value), getattr(value, "_fields", None)
            for item in value.items() if isinstance(value, dict) else value:
                yield from self.parts(item, names)
        elif isinstance(value, np.ndarray | np.generic):
            yield value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
        elif isinstance(value, type):  # an enum's values are constants too
            yield value.__name__, _text(getattr(value, "__members__", None)), getattr(value, "_fields", None)
        elif callable(value) and hasattr(value, "__wrapped__"):  # Numba's own decorators made it
            yield from self.parts([getattr(value, name, None) for name in ("__wrapped__", "targetoptions", "locals")])
        else:
            yield _text(value)

    def _module(self, module: ModuleType, names: tuple[str, ...]) -> Iterator[object]:
        if module.__name__.partition(".")[0] in LIBRARIES or module in self._modules:
            yield module.__name__
            return
        self._modules.append(module)
        yield from self.parts({name: vars(module)[name] for name in names if name in vars(module)}, names)
        self._modules.pop()

    def _function(self, function: FunctionType) -> str:
        if (function.__module__ or "").partition(".")[0] in LIBRARIES:
            return function.__name__
        if function not in self.digests:
            self.digests[function] = function.__name__  # until it is known, in case the function calls itself
            names, modules, self._modules = tuple(dict.fromkeys(_names(function.__code__))), self._modules, []
            reached = (
                {name: function.__globals__[name] for name in names if name in function.__globals__},
                [cell.cell_contents for cell in function.__closure__ or ()],
                function.__defaults__,
                function.__kwdefaults__,
                self._replacements.get(id(function)),
            )
            self.digests[function] = _digest([*_code_parts(function.__code__), *self.parts(reached, names)])
            self._modules = modules
        return self.digests[function]
