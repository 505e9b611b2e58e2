"""A hash of all that a kernel is built from. Numba's own cache does not notice an edit to a function that it calls."""

import hashlib
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import imputils
from numba.core.typing import templates

from florentine.envs.engine import compiler, lowering

LIBRARIES = ("llvmlite", "math", "numba", "numpy")  # their versions stand for their code
SETTINGS = ("BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE")


def fingerprint(function: Callable[..., Any]) -> str:
    """It covers the function's code, and every function and constant that the code reaches, as they are now."""
    walk, settings = _Walk(), [repr(getattr(numba.config, name)) for name in SETTINGS]
    digest = _digest([_tools(), settings, *walk.parts(function)])
    compiler.forget_changed(walk.digests)
    return digest


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def _tools() -> str:
    ours = [module.__loader__.get_code(module.__name__) for module in (compiler, lowering)]  # type: ignore[union-attr]
    versions = sys.version_info[:2], numba.__version__, llvmlite.__version__, np.__version__
    return _digest([versions, *(part for code in ours for part in _code_parts(code))])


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


def _replacements() -> dict[int, list[Any]]:
    """By a function's id, what Numba has been told to compile in place of its Python body."""
    found = defaultdict(list)
    for lower, function, _ in imputils.builtin_registry.functions:
        found[id(function)].append(lower)
    for function, kind in templates.builtin_registry.globals:
        for template in getattr(kind, "templates", ()) if isinstance(function, FunctionType) else ():
            if hasattr(template, "_overload_func"):
                found[id(function)].append((template._overload_func, template._jit_options))
    return found


class _Walk:
    def __init__(self) -> None:
        self.digests: dict[FunctionType, str] = {}
        self._replacements = _replacements()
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
                getattr(function, "is_inlined", False),
                self._replacements.get(id(function)),
            )
            self.digests[function] = _digest([*_code_parts(function.__code__), *self.parts(reached, names)])
            self._modules = modules
        return self.digests[function]
