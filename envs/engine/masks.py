"""An action mask packed into 64-bit words, which are much quicker to count and draw from.

Packing is written in LLVM's vectors, with which a batch of Medici steps 1.3 times as fast as with a plain loop.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from florentine.envs.engine.bits import BITS, lowest, nth_member, size
from florentine.envs.engine.jit import Array, Record, inlined, record_dtype
from florentine.envs.engine.rng import below


def words_for(actions: int) -> int:
    return math.ceil(actions / BITS)


def mask_dtypes(actions: int) -> tuple[np.dtype[Any], np.dtype[Any]]:
    """The records that hold a mask, plain and packed. Numba has no records with arrays of bools."""
    return record_dtype(legal=(np.uint8, actions)), record_dtype(words=(np.int64, words_for(actions)))


def pack(mask: Record, packed: Record) -> None:
    padded = np.zeros(BITS * len(packed.words), np.bool_)
    padded[: len(mask.legal)] = mask.legal
    packed.words[:] = np.packbits(padded, bitorder="little").view("<i8")


@type_callable(pack)
def _type_pack(context: Any) -> Any:
    return lambda mask, packed: types.none


@lower_builtin(pack, types.Record, types.Record)
def _lower_pack(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """One vector comparison a word. The last one reaches back, so that it reads nothing past the mask."""
    actions, word = signature.args[0].size, ir.IntType(BITS)
    width = min(BITS, actions)
    flags = ir.VectorType(ir.IntType(8), width)
    source = builder.bitcast(arguments[0], ir.IntType(8).as_pointer())
    target = builder.bitcast(arguments[1], word.as_pointer())
    for first in range(0, actions, BITS):
        start = min(first, actions - width)
        loaded = builder.load(builder.bitcast(builder.gep(source, [word(start)]), flags.as_pointer()), align=1)
        bits = builder.bitcast(builder.icmp_unsigned("!=", loaded, flags(None)), ir.IntType(width))
        members = builder.lshr(builder.zext(bits, word), word(first - start))
        builder.store(members, builder.gep(target, [word(first // BITS)]))
    return context.get_dummy_value()


@inlined
def is_legal(words: Array, action: int) -> bool:
    return 0 <= action < BITS * len(words) and (words[action // BITS] >> (action % BITS)) & 1 != 0


@inlined
def count_legal(words: Array) -> int:
    count = 0
    for index in range(len(words)):
        count += size(words[index])
    return count


@inlined
def nth_legal(words: Array, skip: int) -> int:
    """The legal action that has `skip` legal ones before it."""
    index = before = count = 0
    for word in range(len(words) - 1):
        count += size(words[word])
        index += count <= skip
        before = count if count <= skip else before
    return BITS * index + nth_member(words[index], skip - before)


@inlined
def only_legal(words: Array) -> int:
    """The action of a mask that allows just one."""
    action = 0
    for index in range(len(words)):
        action += BITS * index + lowest(words[index]) if words[index] else 0
    return action


@inlined
def random_legal(words: Array, rng: Record) -> int:
    """-1 if no action is legal."""
    count = count_legal(words)
    action = nth_legal(words, below(rng, count))
    return action if count else -1
