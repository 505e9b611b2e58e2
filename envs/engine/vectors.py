"""Vectors of `LANES` floats that stay in registers. They take `+` and `*`; without the JIT they are plain arrays.

Numba vectorises a loop over a short row badly: its checks and its remainder take longer than the arithmetic. With
these, a packaged network plays 400 games of Princes 1.3 times as fast as with plain loops, and of Florence 1.4 times.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from florentine.envs.engine.jit import Array
from florentine.envs.engine.rows import repeated, vector_at

LANES = 32
Vector: TypeAlias = Any
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ANY_ORDER = ("reassoc", "contract")


def load(row: Array, start: int) -> Vector:
    """From a contiguous row of float32, which must reach that far."""
    return row[start : start + LANES].copy()


def store(row: Array, start: int, vector: Vector) -> None:
    row[start : start + LANES] = vector


def splat(number: float) -> Vector:
    return np.full(LANES, number, np.float32)


def where_positive(gate: Vector, vector: Vector) -> Vector:
    """`vector`, with 0 where `gate` is not above 0."""
    return np.where(gate <= 0, np.float32(0), vector)


def total(vector: Vector) -> float:
    return vector.sum()


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("Vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))
type_callable(load)(lambda context: lambda row, start: _VECTOR if row.dtype == types.float32 else None)
type_callable(store)(lambda context: lambda row, start, vector: types.none if row.dtype == types.float32 else None)
type_callable(splat)(lambda context: lambda number: _VECTOR)
type_callable(where_positive)(lambda context: lambda gate, vector: _VECTOR)
type_callable(total)(lambda context: lambda vector: types.float32)


@type_callable(operator.add)
@type_callable(operator.mul)
def _type_arithmetic(context: Any) -> Any:
    return lambda first, second: _VECTOR if first == second == _VECTOR else None


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return vector_at(context, builder, signature.args[0], arguments[0], arguments[1], LANES)


@lower_builtin(load, types.Array, types.Integer)
def _lower_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_pointer(context, builder, signature, arguments), align=4)


@lower_builtin(store, types.Array, types.Integer, _VectorType)
def _lower_store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=4)
    return context.get_dummy_value()


@lower_builtin(splat, types.Number)
def _lower_splat(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return repeated(builder, context.cast(builder, arguments[0], signature.args[0], types.float32), LANES)


@lower_builtin(where_positive, _VectorType, _VectorType)
def _lower_where_positive(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.select(builder.fcmp_unordered(">", arguments[0], _FLOATS(None)), arguments[1], _FLOATS(None))


@lower_builtin(total, _VectorType)
def _lower_total(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
    add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
    return builder.call(add_up, [ir.FloatType()(0), arguments[0]], fastmath=_ANY_ORDER)


@lower_builtin(operator.add, _VectorType, _VectorType)
def _lower_add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.fadd(*arguments, flags=_ANY_ORDER)


@lower_builtin(operator.mul, _VectorType, _VectorType)
def _lower_multiply(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.fmul(*arguments, flags=_ANY_ORDER)
