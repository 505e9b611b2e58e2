"""Reaching code and memory by address.

Numba compiles a function again into every kernel that calls it. A kernel that is passed the function's address
does not hold its code, so a game's rules are compiled once.
"""

from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from florentine.envs.engine.jit import Record

Address: TypeAlias = Any  # a whole number; without the JIT, the function itself


def address_of(entry: Any, *examples: Any) -> Address:
    """Compile an entry kernel that returns nothing, for arguments like these."""
    if numba.config.DISABLE_JIT:
        return entry
    signature = tuple(map(numba.typeof, examples))
    entry.compile(signature)
    compiled = entry.overloads[signature]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def call_at(address: Address, *arguments: Any) -> None:
    """Nothing checks that the arguments are like the examples. Whole numbers are passed as 64 bits."""
    address(*arguments)


def record_at(memory: bytearray, offset: int, dtype: np.dtype[Any]) -> Record:
    """Some of a bytearray, seen as a record."""
    return np.frombuffer(memory, dtype, 1, offset)[0]


@type_callable(call_at)
def _type_call_at(context: Any) -> Any:
    def returned(address: Any, a: Any, b: Any, c: Any, d: Any, e: Any = None, f: Any = None) -> Any:
        return types.none

    return returned


@lower_builtin(call_at, types.int64, types.VarArg(types.Any))
def _lower_call_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    given = signature.args[1:]
    kinds = [types.int64 if isinstance(kind, types.Integer) else kind for kind in given]
    values = [context.cast(builder, *each) for each in zip(arguments[1:], given, kinds, strict=True)]
    convention = context.call_conv
    function = builder.inttoptr(arguments[0], convention.get_function_type(types.none, kinds).as_pointer())
    status, _ = convention.call_function(builder, function, types.none, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return context.get_dummy_value()


@type_callable(record_at)
def _type_record_at(context: Any) -> Any:
    return lambda memory, offset, dtype: dtype.dtype


@lower_builtin(record_at, types.ByteArray, types.Integer, types.DType)
def _lower_record_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(memory.data, [arguments[1]]), context.get_value_type(signature.return_type))
