"""What is made of a game's own functions: dealing, playing on to a decision, the result, and observing."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from florentine.envs.core.kernels.history import remember
from florentine.envs.core.rewards import share_wins
from florentine.envs.core.rules import MOST_SEATS, Encoding, Rules
from florentine.envs.engine.hints import assume, assume_apart
from florentine.envs.engine.jit import NOBODY, Array, Record, as_record, clear_record, jit, record_dtype, scratch
from florentine.envs.engine.masks import as_flags, count_legal, only_legal, pack
from florentine.envs.engine.rng import DEAL_STREAM, RESAMPLE_STREAM, RNG, seed_rng

TALLY = record_dtype(scores=MOST_SEATS, standings=(np.int64, MOST_SEATS), shares=(np.float64, MOST_SEATS))
START = -1  # in place of an action: set the game up


@jit
def _seen_openly(state: Record, components: Record, action: int) -> int:
    return action


def build_play(rules: Rules) -> Callable[..., None]:
    start, apply, mark_legal, seen_as = rules.start, rules.apply, rules.mark_legal, rules.seen_as or _seen_openly

    def play(state: Record, components: Record, mask: Record, packed: Record, recent: Any, action: int) -> None:
        """Play an action and the forced ones after it, and leave the next decision's mask, plain and packed."""
        while True:
            if action == START:
                start(state, components)
            else:
                if recent is not None:  # noqa: SIM102, since Numba drops this branch only if it stands alone
                    if recent.shape[1]:
                        remember(recent, state.player, action, seen_as(state, components, action))
                apply(state, components, action)
            clear_record(mask)
            if state.player != NOBODY:
                mark_legal(state, components, as_flags(mask))
            pack(mask, packed)
            if count_legal(packed.words) != 1:
                return
            action = only_legal(packed.words)

    return play


def build_observe(encoding: Encoding) -> Callable[..., None]:
    fill, dtype = encoding.observe, encoding.layout.dtype

    @jit
    def observe_into(state: Record, components: Record, seat: int, out: Record) -> None:
        assume_apart()
        assume(seat >= 0)
        clear_record(out)
        fill(state, components, seat, out)

    size = encoding.layout.size

    def observe(state: Record, components: Record, seat: int, out: Array) -> None:
        """`out` may be longer than the encoding, to hold a history too."""
        observe_into(state, components, seat, as_record(out[:size], dtype))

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
