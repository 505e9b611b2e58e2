"""What is made of a game's own functions: dealing, playing on to a decision, the result, and observing.

`play` and `observe` hold nearly all of a game's code. Only other kernels call them, but they are kernels too, so that
the cache keeps them and a new caller does not compile the rules again.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from florentine.envs.core.kernels.history import remember, write_history
from florentine.envs.core.rewards import share_wins
from florentine.envs.core.rules import MOST_SEATS, Encoding, Rules
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import (
    NOBODY,
    Array,
    Record,
    as_record,
    clear_record,
    copy_record,
    jit,
    record_dtype,
    scratch,
)
from florentine.envs.engine.masks import count_legal, only_legal, pack
from florentine.envs.engine.prefetch import prefetch
from florentine.envs.engine.rng import DEAL_STREAM, RESAMPLE_STREAM, RNG, seed_rng

TALLY = record_dtype(scores=MOST_SEATS, standings=(np.int64, MOST_SEATS), shares=(np.float64, MOST_SEATS))
START = -1  # in place of an action: set the game up
MOST_STACK_BYTES = 2**16


@jit
def _seen_openly(state: Record, components: Record, action: int) -> int:
    return action


@cache
def build_play(rules: Rules) -> Callable[..., None]:
    start, apply, mark_legal, seen_as = rules.start, rules.apply, rules.mark_legal, rules.seen_as or _seen_openly

    @kernel(rules.name)
    def play(state: Record, components: Record, mask: Record, packed: Record, recent: Array, action: int) -> None:
        """Play an action and the forced ones after it, and leave the next decision's mask, plain and packed."""
        while True:
            if action == START:
                start(state, components)
            else:
                if recent.shape[1]:
                    remember(recent, state.player, action, seen_as(state, components, action))
                apply(state, components, action)
            clear_record(mask)
            if state.player != NOBODY:
                mark_legal(state, components, mask.legal.view(np.bool_))
            pack(mask, packed)
            if count_legal(packed.words) != 1:
                return
            action = only_legal(packed.words)

    return play


@cache
def build_observe(rules: Rules, encoding: Encoding) -> Callable[..., None]:
    fill, dtype, size = encoding.observe, encoding.layout.dtype, encoding.layout.size
    is_small = dtype.itemsize <= MOST_STACK_BYTES

    @kernel(rules.name)
    def observe(state: Record, components: Record, recent: Array, length: int, seat: int, out: Array) -> None:
        """`out` holds the encoding, and then the last `length` moves."""
        target, seat = as_record(out[:size], dtype), max(seat, 0)  # an index that may be negative costs a test
        if is_small:  # the compiler knows that a record on the stack overlaps no other, and so reads less again
            prefetch(target)
            fields = scratch(dtype)
            fill(state, components, seat, fields)
            copy_record(target, fields)
        else:
            clear_record(target)
            fill(state, components, seat, target)
        if length:
            write_history(recent, length, seat, state.players, out)

    return observe


@cache
def build_deal(rules: Rules) -> Callable[[Record, Record, int, int], None]:
    shuffle = rules.shuffle

    @jit
    def deal_from(state: Record, components: Record, players: int, seed: int) -> None:
        clear_record(state)
        state.players = players
        rng = scratch(RNG)
        seed_rng(rng, seed, DEAL_STREAM)
        shuffle(state, components, rng)

    return deal_from


@cache
def build_resample(rules: Rules) -> Callable[[Record, Record, int], None]:
    resample = rules.resample

    @jit
    def resample_from(state: Record, components: Record, seed: int) -> None:
        rng = scratch(RNG)
        seed_rng(rng, seed, RESAMPLE_STREAM)
        resample(state, components, rng)

    return resample_from


@cache
def build_tally(rules: Rules) -> Callable[[Record, Record, Record], None]:
    standing = rules.standing

    @jit
    def tally_result(state: Record, components: Record, tally: Record) -> None:
        for seat in range(state.players):
            tally.standings[seat] = standing(state, components, seat)
        share_wins(tally.standings, state.players, tally.shares)

    return tally_result
