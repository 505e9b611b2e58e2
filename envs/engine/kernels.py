"""The kernels that all games share, built round one game's rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from florentine.envs.core.rewards import LEAD, SCORE, pay_move, pay_result, share_wins
from florentine.envs.core.rules import MOST_SEATS, Rules
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.hints import assume, assume_apart, prefetch
from florentine.envs.engine.jit import (
    NOBODY,
    Array,
    Record,
    as_record,
    clear_record,
    copy_record,
    inlined,
    jit,
    record_dtype,
    scratch,
)
from florentine.envs.engine.masks import count_legal, mask_dtypes, nth_legal, pack, random_legal
from florentine.envs.engine.rng import DEAL_STREAM, RESAMPLE_STREAM, RNG, following_seed, seed_rng

TALLY = record_dtype(scores=MOST_SEATS, standings=(np.int64, MOST_SEATS), shares=(np.float64, MOST_SEATS))
START = -1  # in place of an action: set the game up


@jit
def report(state: Record, tally: Record, final_scores: Array, win_shares: Array) -> None:
    for seat in range(state.players):
        final_scores[seat] = state.scores[seat]
        win_shares[seat] = tally.shares[seat]


@dataclass(frozen=True)
class Engine:
    """One game's kernels. They trust their arguments: `State` and `Batch` do the checking."""

    # For other compiled code.
    play: Callable[[Record, Record, Array, int], None]
    tally_result: Callable[[Record, Record, Record], None]
    # For Python, which passes a state and the components as one-element arrays.
    deal: Callable[..., Any]
    advance: Callable[..., Any]
    result: Callable[..., Any]
    observe_one: Callable[..., Any]
    resample_one: Callable[..., Any]
    step_rows: Callable[..., Any]
    observe_rows: Callable[..., Any]
    play_out_rows: Callable[..., Any]


@cache
def build_engine(rules: Rules) -> Engine:
    """Nothing compiles until a kernel is first called."""
    entry = kernel(rules.name)
    shuffle, start, mark_legal, apply = rules.shuffle, rules.start, rules.mark_legal, rules.apply
    standing, observe, resample = rules.standing, rules.observe, rules.resample
    state_dtype, observation_dtype = rules.state, rules.observation.dtype
    seats = rules.player_counts[-1]
    mask_dtype, packed_dtype = mask_dtypes(len(rules.actions))

    @jit
    def deal_from(state: Record, components: Record, players: int, seed: int) -> None:
        clear_record(state)
        state.players = players
        rng = scratch(RNG)
        seed_rng(rng, seed, DEAL_STREAM)
        shuffle(state, components, rng)

    @jit
    def play_on(state: Record, components: Record, mask: Record, packed: Record, action: int) -> None:
        """Play an action and the forced ones after it, and leave the next decision's mask, plain and packed."""
        while True:
            if action == START:
                start(state, components)
            else:
                apply(state, components, action)
            clear_record(mask)
            if state.player != NOBODY:
                mark_legal(state, components, mask.legal.view(np.bool_))
            pack(mask, packed)
            if count_legal(packed.words) != 1:
                return
            action = nth_legal(packed.words, 0)

    @jit
    def play(state: Record, components: Record, legal: Array, action: int) -> None:
        play_on(state, components, as_record(legal, mask_dtype), scratch(packed_dtype), action)

    @jit
    def tally_result(state: Record, components: Record, tally: Record) -> None:
        for seat in range(state.players):
            tally.standings[seat] = standing(state, components, seat)
        share_wins(tally.standings, state.players, tally.shares)

    @inlined
    def move(
        state: Record,
        components: Record,
        mask: Record,
        packed: Record,
        action: int,
        mode: int,
        tally: Record,
        rewards: Array,
    ) -> bool:
        """Play an action and pay for it. If it ends the game, returns True with the result in `tally`."""
        for seat in range(seats):
            tally.scores[seat] = state.scores[seat]
        play_on(state, components, mask, packed, action)
        if mode == SCORE or mode == LEAD:
            pay_move(mode, tally.scores, state.scores, state.players, rewards)
        if state.player != NOBODY:
            return False
        tally_result(state, components, tally)
        pay_result(mode, tally.standings, tally.shares, state.players, rewards)
        return True

    @jit
    def observe_into(state: Record, components: Record, seat: int, out: Record) -> None:
        assume_apart()
        assume(seat >= 0)
        clear_record(out)
        observe(state, components, seat, out)

    @entry
    def deal(states: Array, components: Array, players: int, seed: int) -> None:
        deal_from(states[0], components[0], players, seed)

    @entry
    def advance(states: Array, components: Array, legal: Array, action: int) -> int:
        play(states[0], components[0], legal, action)
        return states[0].player

    @entry
    def result(states: Array, components: Array, tallies: Array) -> None:
        tally_result(states[0], components[0], tallies[0])

    @entry
    def observe_one(states: Array, components: Array, seat: int, out: Array) -> None:
        observe_into(states[0], components[0], seat, as_record(out, observation_dtype))

    @entry
    def resample_one(states: Array, components: Array, seed: int) -> None:
        rng = scratch(RNG)
        seed_rng(rng, seed, RESAMPLE_STREAM)
        resample(states[0], components[0], rng)

    @entry
    def step_rows(
        first: int,
        last: int,
        rows: Array,
        actions: Array,
        states: Array,
        components: Array,
        legal: Array,
        words: Array,
        seeds: Array,
        table_sizes: Array,
        mode: int,
        redeal: bool,
        observations: Array,
        masks: Array,
        movers: Array,
        rewards: Array,
        done: Array,
        final_scores: Array,
        win_shares: Array,
    ) -> None:
        tally = scratch(TALLY)
        for index in range(first, last):
            row, action = rows[index], actions[index]
            assume(row >= 0)
            prefetch(states[min(row + 1, len(states) - 1)])
            state = states[row]
            mask, packed = as_record(legal[row], mask_dtype), as_record(words[row], packed_dtype)
            for seat in range(seats):  # a fixed loop unrolls
                if seat < rewards.shape[1]:
                    rewards[row, seat] = final_scores[row, seat] = win_shares[row, seat] = 0
            ended = action != START and move(state, components[0], mask, packed, action, mode, tally, rewards[row])
            if ended:
                report(state, tally, final_scores[row], win_shares[row])
                if redeal:
                    seeds[row], action = following_seed(seeds[row]), START
            if action == START:
                deal_from(state, components[0], table_sizes[row], seeds[row])
                play_on(state, components[0], mask, packed, action)
            movers[row], done[row] = state.player, ended
            # Users get a copy of the mask, so that nothing they write to it can let an illegal action in.
            copy_record(as_record(masks[row], mask_dtype), mask)
            observe_into(state, components[0], max(state.player, 0), as_record(observations[row], observation_dtype))

    @entry
    def observe_rows(states: Array, components: Array, seats: Array, out: Array) -> None:
        for row in range(len(states)):
            observe_into(states[row], components[0], seats[row], as_record(out[row], observation_dtype))

    @entry
    def play_out_rows(
        states: Array,
        components: Array,
        words: Array,
        rngs: Array,
        decisions: Array,
        final_scores: Array,
        win_shares: Array,
    ) -> None:
        state, mask, packed, tally = scratch(state_dtype), scratch(mask_dtype), scratch(packed_dtype), scratch(TALLY)
        for row in range(len(states)):
            copy_record(state, states[row])
            copy_record(packed, as_record(words[row], packed_dtype))
            while state.player != NOBODY:
                play_on(state, components[0], mask, packed, random_legal(packed.words, rngs[0]))
                decisions[row] += 1
            tally_result(state, components[0], tally)
            report(state, tally, final_scores[row], win_shares[row])

    return Engine(
        play, tally_result, deal, advance, result, observe_one, resample_one, step_rows, observe_rows, play_out_rows
    )
