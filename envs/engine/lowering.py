"""Short translations of what the rules do most: reaching a record's arrays, and indexing them.

Numba's own are general, and so long that writing them out and optimising them away takes much of a compile.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.lowering import Lower
from numba.np.arrayobj import load_item, store_item


class Lowering(Lower):
    def emit_environment_object(self) -> None:
        if not self.flags.no_compile:  # a helper gets one only if it uses it
            super().emit_environment_object()

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "getattr":
            record = self.typeof(expression.value.name)
            if isinstance(record, types.Record) and isinstance(kind, types.NestedArray):
                return self._field(self.loadvar(expression.value.name), record.offset(expression.attr), kind)
        elif expression.op in ("getitem", "static_getitem"):
            index = expression.index if expression.op == "getitem" else expression.index_var
            if (pointer := self._element(expression.value, index)) is not None:
                array = self.typeof(expression.value.name)
                item = load_item(self.context, self.builder, array, pointer)
                return self.context.cast(self.builder, item, array.dtype, kind)
        return super().lower_expr(kind, expression)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if (pointer := self._element(target, index)) is None:
            return super().lower_setitem(target, index, value, signature)
        array, given = self.typeof(target.name), signature.args[2]
        item = self.context.cast(self.builder, self.loadvar(value.name), self.typeof(value.name), given)
        item = self.context.cast(self.builder, item, given, array.dtype)
        return store_item(self.context, self.builder, array, item, pointer)

    def post_lower(self) -> None:
        super().post_lower()
        if getattr(self.function, "keeps_scalar", False):  # see hints.py
            loop = ir.MDValue(self.module, [], str(len(self.module.metadata)))
            hints = ("llvm.loop.vectorize.width", "llvm.loop.interleave.count")
            loop.operands = (loop, *(self.module.add_metadata([hint, cgutils.int32_t(1)]) for hint in hints))
            for block in self.function.blocks:
                if block.is_terminated and block.terminator.opname == "br":
                    block.terminator.set_metadata("llvm.loop", loop)

    def _field(self, record: Any, offset: int, array: Any) -> Any:
        """An array within a record. All but its address is constant."""
        model, item = self.context.data_model_manager[array], self.context.get_data_type(array.dtype)
        known = {"nitems": array.nitems, "shape": array.shape, "strides": array.strides, "itemsize": array.strides[-1]}
        constant = model.get_value_type()([known.get(name) for name in model._fields])
        start = cgutils.get_record_member(self.builder, record, offset, item)
        return self.builder.insert_value(constant, start, model.get_field_position("data"))

    def _element(self, array_name: Any, index_name: Any) -> Any:
        """Where one number of a contiguous array lies. None for any other kind of indexing."""
        array = self.typeof(array_name.name)
        if index_name is None or self.context.enable_boundscheck or not _holds_plain_numbers(array):
            return None
        index = self.typeof(index_name.name)
        kinds = list(index) if isinstance(index, types.BaseTuple) else [index]
        if len(kinds) != array.ndim or not all(isinstance(kind, types.Integer) for kind in kinds):
            return None
        builder, position = self.builder, self.context.data_model_manager[array].get_field_position
        value, numbers, offset = self.loadvar(array_name.name), self.loadvar(index_name.name), None
        for axis, kind in enumerate(kinds):
            if isinstance(array, types.NestedArray):
                length = cgutils.intp_t(array.shape[axis])
            else:
                length = builder.extract_value(value, [position("shape"), axis])
            number = builder.extract_value(numbers, axis) if isinstance(index, types.BaseTuple) else numbers
            number = self._from_start(number, kind, length)
            offset = builder.add(builder.mul(offset, length, flags=["nsw"]), number, flags=["nsw"]) if axis else number
        return builder.gep(builder.extract_value(value, position("data")), [offset], inbounds=True)

    def _from_start(self, number: Any, kind: Any, length: Any) -> Any:
        """A negative index counts from the end, as in Python."""
        if isinstance(kind, types.IntegerLiteral) and kind.literal_value >= 0:
            return cgutils.intp_t(kind.literal_value)
        number = self.context.cast(self.builder, number, kind, types.intp)
        is_negative = self.builder.icmp_signed("<", number, cgutils.intp_t(0))
        return self.builder.select(is_negative, self.builder.add(number, length), number)


def _holds_plain_numbers(array: Any) -> bool:
    is_contiguous = isinstance(array, types.Array) and array.layout == "C" and array.ndim > 0
    return is_contiguous and isinstance(array.dtype, types.Number | types.Boolean)
