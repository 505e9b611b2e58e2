"""How the rules are compiled.

Compiled code works on structured records and allocates nothing, which keeps Numba's reference counting cheap.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable, type_callable

Record: TypeAlias = Any  # one element of a structured array, with its fields as attributes
Array: TypeAlias = np.ndarray[Any, Any]
F = TypeVar("F", bound=Callable[..., Any])

NOBODY = -1
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def jit(function: F) -> F:
    """Let compiled code call a function. Called from Python, it stays plain Python.

    The function may call only other such functions, and is fastest if it allocates nothing. Nothing checks its indices
    unless you set `NUMBA_BOUNDSCHECK=1`.

    Args:
        function: One rule, over records, arrays and numbers.

    Returns:
        The same function.
    """
    return register_jitable(**OPTIONS, forceinline=False)(function)


def inlined(function: F) -> F:
    """Like `jit`, for the functions in inner loops that the compiler would find too large to inline."""
    function.is_inlined = True  # type: ignore[attr-defined]
    return register_jitable(**OPTIONS, forceinline=True)(function)


def record_dtype(**fields: Any) -> np.dtype[Any]:
    """Make the type of a state or of a game's components.

    Args:
        **fields: Each is the shape of some 32-bit integers, with `()` for one, or a pair of a NumPy type and a shape.
            Keep them 32 or 64 bits wide, so that `NUMBA_DISABLE_JIT=1` computes the same.

    Returns:
        A structured type without padding, whose records have the fields as attributes.

    Raises:
        ValueError: A field has the name of an attribute of `np.record`, such as `size`.
    """
    layout = []
    for name, field in fields.items():
        if hasattr(np.record, name):
            raise ValueError(f"without the JIT, NumPy's own attribute would hide the field {name!r}")
        typed = isinstance(field, tuple) and len(field) == 2 and isinstance(field[0], type)
        layout.append((name, *field) if typed else (name, np.int32, field))
    # No padding, so that two records are equal exactly when their bytes are.
    return np.dtype((np.record, layout))


def scratch(dtype: np.dtype[Any]) -> Record:
    """Return a zeroed record to work in. It lives on the stack, so the function that makes it must not return it.

    Args:
        dtype: A constant from `record_dtype`.
    """
    return np.zeros(1, dtype)[0]


def as_record(array: Array, dtype: np.dtype[Any]) -> Record:
    """A contiguous one-dimensional array of the record's size, seen as that record."""
    return array.view(dtype)[0]


def record_at(memory: bytearray, offset: int, dtype: np.dtype[Any]) -> Record:
    """Some of a bytearray, seen as a record."""
    return np.frombuffer(memory, dtype, 1, offset)[0]


def copy_record(target: Record, source: Record) -> None:
    """Overwrite one record with another of its type."""
    for name in source.dtype.names:
        target[name] = source[name]


def clear_record(record: Record) -> None:
    copy_record(record, scratch(record.dtype))


@type_callable(scratch)
def _type_scratch(context: Any) -> Any:
    return lambda dtype: dtype.dtype


@lower_builtin(scratch, types.DType)
def _lower_scratch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    record = signature.return_type
    memory = cgutils.alloca_once(builder, context.get_data_type(record))
    memory.align = 8
    cgutils.memset(builder, memory, cgutils.intp_t(record.size), 0)
    return memory


@type_callable(as_record)
def _type_as_record(context: Any) -> Any:
    return lambda array, dtype: dtype.dtype


@lower_builtin(as_record, types.Array, types.DType)
def _lower_as_record(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(array.data, context.get_value_type(signature.return_type))


@type_callable(record_at)
def _type_record_at(context: Any) -> Any:
    return lambda memory, offset, dtype: dtype.dtype


@lower_builtin(record_at, types.ByteArray, types.Integer, types.DType)
def _lower_record_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(memory.data, [arguments[1]]), context.get_value_type(signature.return_type))


@type_callable(copy_record)
def _type_copy_record(context: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@lower_builtin(copy_record, types.Record, types.Record)
def _lower_copy_record(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.raw_memmove(builder, arguments[0], arguments[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@type_callable(clear_record)
def _type_clear_record(context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(clear_record, types.Record)
def _lower_clear_record(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.memset(builder, arguments[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()
