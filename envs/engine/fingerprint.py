"""A hash of all that a kernel is built from. Numba's own cache does not notice an edit to a function that it calls."""

import hashlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

LIBRARIES = ("llvmlite", "math", "numba", "numpy")  # their versions stand for their code
LOWERINGS = ("bits", "hints", "jit", "masks")  # compiled, their functions are not what their Python bodies say


def fingerprint(function: Callable[..., Any]) -> str:
    """It covers the function's code, and every function and constant that the code reaches."""
    setting = sys.version_info[:2], numba.__version__, np.__version__, numba.config.BOUNDSCHECK, int(numba.config.OPT)
    digest = hashlib.sha256(repr(setting).encode())
    for name in LOWERINGS:
        digest.update(Path(__file__).with_name(f"{name}.py").read_bytes())
    digest.update(repr(list(_parts(function, (), {}))).encode())
    return digest.hexdigest()[:24]


def _parts(value: Any, names: tuple[str, ...], seen: dict[Any, int]) -> Iterator[object]:
    """`names` are the attributes that the code in hand may read from a module."""
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, FunctionType | ModuleType):
        key = (value, names) if isinstance(value, ModuleType) else value
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        yield seen.get(key, value.__name__)
        if key not in seen and home.partition(".")[0] not in LIBRARIES:
            seen[key] = len(seen)
            yield from _reached(value, names, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _parts(value.co_consts, names, seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _parts(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, type):
        yield value.__name__, repr(getattr(value, "__members__", None))  # an enum's values are constants too
    else:
        yield sorted(map(repr, value)) if isinstance(value, frozenset) else value


def _reached(owner: FunctionType | ModuleType, names: tuple[str, ...], seen: dict[Any, int]) -> Iterator[object]:
    if isinstance(owner, ModuleType):
        yield from _parts(tuple(vars(owner)[name] for name in names if name in vars(owner)), names, seen)
        return
    names = tuple(_names(owner.__code__))
    outer = tuple(owner.__globals__[name] for name in names if name in owner.__globals__)
    enclosed = tuple(cell.cell_contents for cell in owner.__closure__ or ())
    is_inlined = getattr(owner, "is_inlined", False)
    yield from _parts((owner.__code__, owner.__defaults__, is_inlined, outer, enclosed), names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
