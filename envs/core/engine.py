"""The kernels that all games share, built round one game's rules."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from florentine.envs.core.compiling import fingerprint, kernel
from florentine.envs.core.jit import NOBODY, Array, Record, as_record, copy_record, jit, record_dtype, scratch
from florentine.envs.core.masks import count_legal, nth_legal
from florentine.envs.core.rewards import pay_move, pay_result, share_wins
from florentine.envs.core.rng import DEAL_STREAM, RESAMPLE_STREAM, RNG, following_seed, seed_rng
from florentine.envs.core.rules import Rules

MOST_SEATS = 8
TALLY = record_dtype(scores=MOST_SEATS, standings=(np.int64, MOST_SEATS), shares=(np.float64, MOST_SEATS))
START = -1  # in place of an action: set the game up

CORE_SOURCES = ("engine", "jit", "layout", "masks", "rewards", "rng")
UNCOMPILED = ("__init__", "view", "narration", "picture")


def kernel_sources(rules: Rules) -> list[Path]:
    core = [Path(__file__).with_name(f"{name}.py") for name in CORE_SOURCES]
    return core + [file for file in rules.folder.glob("*.py") if file.stem not in UNCOMPILED]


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


@cache
def build_engine(rules: Rules) -> Engine:
    """Nothing compiles until a kernel is first called."""
    entry = kernel(rules.name, fingerprint(kernel_sources(rules)))
    shuffle, start, mark_legal, apply = rules.shuffle, rules.start, rules.mark_legal, rules.apply
    standing, observe, resample = rules.standing, rules.observe, rules.resample
    state_dtype, observation_dtype = rules.state, rules.observation.dtype

    @jit
    def deal_from(state: Record, components: Record, players: int, seed: int) -> None:
        copy_record(state, scratch(state_dtype))
        state.players = players
        rng = scratch(RNG)
        seed_rng(rng, seed, DEAL_STREAM)
        shuffle(state, components, rng)

    @jit
    def play(state: Record, components: Record, legal: Array, action: int) -> None:
        """Play an action and the forced ones after it, and leave the next decision's mask in `legal`."""
        while True:
            if action == START:
                start(state, components)
            else:
                apply(state, components, action)
            legal[:] = False
            if state.player == NOBODY:
                return
            mark_legal(state, components, legal)
            if count_legal(legal) != 1:
                return
            action = nth_legal(legal, 0)

    @jit
    def tally_result(state: Record, components: Record, tally: Record) -> None:
        for seat in range(state.players):
            tally.standings[seat] = standing(state, components, seat)
        share_wins(tally.standings, state.players, tally.shares)

    @jit
    def observe_into(state: Record, components: Record, seat: int, out: Array) -> None:
        out[:] = 0
        observe(state, components, seat, as_record(out, observation_dtype))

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
        observe_into(states[0], components[0], seat, out)

    @entry
    def resample_one(states: Array, components: Array, seed: int) -> None:
        rng = scratch(RNG)
        seed_rng(rng, seed, RESAMPLE_STREAM)
        resample(states[0], components[0], rng)

    @entry
    def step_rows(
        states: Array,
        components: Array,
        legal: Array,
        seeds: Array,
        table_sizes: Array,
        mode: int,
        redeal: bool,
        rows: Array,
        actions: Array,
        observations: Array,
        masks: Array,
        movers: Array,
        rewards: Array,
        done: Array,
        final_scores: Array,
        win_shares: Array,
    ) -> None:
        tally = scratch(TALLY)
        for index in range(len(rows)):
            row, action = rows[index], actions[index]
            state, players = states[row], table_sizes[row]
            if action != START:
                for seat in range(players):
                    tally.scores[seat] = state.scores[seat]
                play(state, components[0], legal[row], action)
                pay_move(mode, tally.scores, state.scores, players, rewards[row])
                if state.player == NOBODY:
                    tally_result(state, components[0], tally)
                    pay_result(mode, tally.standings, tally.shares, players, rewards[row])
                    done[row] = True
                    for seat in range(players):
                        final_scores[row, seat] = state.scores[seat]
                        win_shares[row, seat] = tally.shares[seat]
                    if redeal:
                        seeds[row] = following_seed(seeds[row])
                        action = START
            if action == START:
                deal_from(state, components[0], players, seeds[row])
                play(state, components[0], legal[row], action)
            movers[row] = state.player
            observe_into(state, components[0], max(state.player, 0), observations[row])
            # Users get a copy of the mask, so that nothing they write to it can let an illegal action in.
            mask, source = masks[row], legal[row]
            for column in range(len(source)):
                mask[column] = source[column]

    @entry
    def observe_rows(states: Array, components: Array, seats: Array, out: Array) -> None:
        for row in range(len(states)):
            observe_into(states[row], components[0], seats[row], out[row])

    return Engine(play, tally_result, deal, advance, result, observe_one, resample_one, step_rows, observe_rows)
