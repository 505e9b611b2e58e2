"""Whole rows of an observation at once, in vectors. With plain loops, a batch of Princes takes 1.2 times as long.

The arrays are contiguous, and may have any shape.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from florentine.envs.engine.bits import BITS
from florentine.envs.engine.jit import Array, inlined


@inlined
def members_between(numbers: Array, low: int, high: int) -> int:
    """The set of places whose numbers are from `low` to below `high`. There are 16 to 63 places."""
    members = 0
    for start in range(0, numbers.size - 16, 16):
        members |= _sixteen_between(numbers, start, low, high) << start
    return members | _sixteen_between(numbers, numbers.size - 16, low, high) << (numbers.size - 16)


@inlined
def mark_members(row: Array, first: int, second: int) -> None:
    """Set each place to 0.5 for each of two sets that it is in. There are 8 to 63 places."""
    for start in range(0, row.size - 8, 8):
        _mark_eight(row, start, first >> start, second >> start)
    _mark_eight(row, row.size - 8, first >> (row.size - 8), second >> (row.size - 8))


def _sixteen_between(numbers: Array, start: int, low: int, high: int) -> int:
    return sum(int(low <= number < high) << place for place, number in enumerate(numbers.flat[start : start + 16]))


def _mark_eight(row: Array, start: int, first: int, second: int) -> None:
    row.flat[start : start + 8] = [((first >> place & 1) + (second >> place & 1)) / 2 for place in range(8)]


@type_callable(_sixteen_between)
def _type_between(context: Any) -> Any:
    return lambda numbers, start, low, high: types.int64


@type_callable(_mark_eight)
def _type_write(context: Any) -> Any:
    return lambda row, first, second, third: types.none if row.dtype == types.float32 else None


def vector_at(context: Any, builder: Any, kind: Any, array: Any, start: Any, width: int) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), width).as_pointer())


def repeated(builder: Any, number: Any, width: int) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, width)(ir.Undefined), number, cgutils.int32_t(0))
    return builder.shuffle_vector(one, one, ir.VectorType(cgutils.int32_t, width)(None))


@lower_builtin(_sixteen_between, types.Array, types.int64, types.int64, types.int64)
def _lower_between(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    numbers = builder.load(vector_at(context, builder, kind, arguments[0], arguments[1], 16), align=1)
    low, high = (repeated(builder, context.cast(builder, each, types.int64, kind.dtype), 16) for each in arguments[2:])
    inside = builder.and_(builder.icmp_signed(">=", numbers, low), builder.icmp_signed("<", numbers, high))
    return builder.zext(builder.bitcast(inside, ir.IntType(16)), ir.IntType(BITS))


@lower_builtin(_mark_eight, types.Array, types.int64, types.int64, types.int64)
def _lower_mark(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    numbers, floats = ir.VectorType(cgutils.int32_t, 8), ir.VectorType(ir.FloatType(), 8)
    first, second = (
        builder.and_(
            builder.lshr(repeated(builder, builder.trunc(members, numbers.element), 8), numbers(list(range(8)))),
            numbers([1] * 8),
        )
        for members in arguments[2:]
    )
    marks = builder.fmul(builder.sitofp(builder.add(first, second), floats), floats([0.5] * 8))
    builder.store(marks, vector_at(context, builder, signature.args[0], arguments[0], arguments[1], 8), align=1)
    return context.get_dummy_value()
