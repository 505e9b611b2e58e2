"""What compiled code can tell the compiler and the processor to run faster. Without the JIT, these do nothing."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from florentine.envs.engine.jit import Record

CACHE_LINE = 64


def assume_apart() -> None:
    """Promise that the records passed to the calling function do not overlap.

    Otherwise every store to one makes the compiler read the others again.
    """


def assume(condition: bool) -> None:
    """Promise that something holds. An index that may be negative costs a test at every use."""


def keep_scalar() -> None:
    """Do not vectorise the loops of the calling function.

    A loop over a few seats, or down a column, is slower with vector set-up, gathers and scatters than without.
    """


def prefetch(record: Record) -> None:
    """Start to bring a record into the cache."""


@type_callable(assume_apart)
@type_callable(assume)
@type_callable(keep_scalar)
@type_callable(prefetch)
def _type_hint(context: Any) -> Any:
    return lambda subject=None: types.none


@lower_builtin(assume_apart)
def _lower_assume_apart(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    for argument in builder.function.args:
        if isinstance(argument.type, ir.PointerType):
            argument.add_attribute("noalias")
    return context.get_dummy_value()


@lower_builtin(assume, types.boolean)
def _lower_assume(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.assume(arguments[0])
    return context.get_dummy_value()


@lower_builtin(keep_scalar)
def _lower_keep_scalar(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    builder.function.keeps_scalar = True
    return context.get_dummy_value()


@lower_builtin(prefetch, types.Record)
def _lower_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    number, start = cgutils.int32_t, builder.bitcast(arguments[0], cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, signature.args[0].size, CACHE_LINE):
        # To read, into every level, as data.
        builder.call(fetch, [builder.gep(start, [number(offset)]), number(0), number(3), number(1)])
    return context.get_dummy_value()
