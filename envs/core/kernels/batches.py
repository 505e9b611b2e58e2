"""The kernels of a `Batch`. Those that take `first` and `last` work on that slice, so that threads can share them."""

from collections.abc import Callable

from florentine.envs.core.kernels import playing
from florentine.envs.core.kernels.history import forget_all, forget_rivals_secrets
from florentine.envs.core.kernels.playing import START, TALLY
from florentine.envs.core.rewards import LEAD, SCORE, pay_move, pay_result
from florentine.envs.core.rules import Encoding, Rules
from florentine.envs.engine.cache import kernel
from florentine.envs.engine.jit import NOBODY, Array, Record, as_record, copy_record, jit, scratch
from florentine.envs.engine.masks import is_legal, mask_dtypes, random_legal
from florentine.envs.engine.prefetch import prefetch
from florentine.envs.engine.rng import MAX_SEED, RNG, following_seed

GROUP = 8  # rows that are played before they are observed, or each move would wait for the last observation's stores


@kernel()
def first_illegal(words: Array, rows: Array, actions: Array) -> int:
    for index in range(len(rows)):
        if not is_legal(words[rows[index]], actions[index]):
            return index
    return -1


def build_draw(rules: Rules) -> Callable[..., None]:
    _, packed_dtype = mask_dtypes(len(rules.actions))

    def draw_actions(words: Array, choices: Array, actions: Array) -> None:
        rng = scratch(RNG)  # a local copy stays in registers
        copy_record(rng, as_record(choices, RNG))
        for row in range(len(actions)):
            actions[row] = random_legal(as_record(words[row], packed_dtype).words, rng)
        copy_record(as_record(choices, RNG), rng)

    return draw_actions


@jit
def report(state: Record, tally: Record, final_scores: Array, win_shares: Array) -> None:
    for seat in range(state.players):
        final_scores[seat] = state.scores[seat]
        win_shares[seat] = tally.shares[seat]


def build_step(rules: Rules, encoding: Encoding) -> Callable[..., None]:
    mask_dtype, packed_dtype = mask_dtypes(len(rules.actions))
    seats = rules.player_counts[-1]
    play, observe = playing.build_play(rules), playing.build_observe(rules, encoding)
    deal_from, tally_result = playing.build_deal(rules), playing.build_tally(rules)

    def step_rows(
        first: int,
        last: int,
        observes: bool,
        rows: Array,
        actions: Array,
        components: Array,
        mode: int,
        redeal: bool,
        length: int,
        states: Array,
        legal: Array,
        words: Array,
        recents: Array,
        seeds: Array,
        table_sizes: Array,
        observations: Array,
        masks: Array,
        movers: Array,
        rewards: Array,
        done: Array,
        final_scores: Array,
        win_shares: Array,
    ) -> None:
        tally, unshown = scratch(TALLY), first
        for index in range(first, last):
            row, action = max(rows[index], 0), actions[index]  # an index that may be negative costs a test at each use
            prefetch(states[rows[min(index + 1, last - 1)]])
            state, recent, ended = states[row], recents[row], False
            mask, packed = as_record(legal[row], mask_dtype), as_record(words[row], packed_dtype)
            for seat in range(seats):  # a fixed loop unrolls
                tally.scores[seat] = state.scores[seat]
                if seat < rewards.shape[1]:
                    rewards[row, seat] = final_scores[row, seat] = win_shares[row, seat] = 0
            if action != START:
                play(state, components[0], mask, packed, recent, action)
                ended = state.player == NOBODY
                if mode == SCORE or mode == LEAD:
                    pay_move(mode, tally.scores, state.scores, state.players, rewards[row])
            if ended:
                tally_result(state, components[0], tally)
                pay_result(mode, tally.standings, tally.shares, state.players, rewards[row])
                report(state, tally, final_scores[row], win_shares[row])
                if redeal:
                    seeds[row], action = following_seed(seeds[row] & MAX_SEED), START
            if action == START:
                deal_from(state, components[0], table_sizes[row], seeds[row])
                forget_all(recent)
                play(state, components[0], mask, packed, recent, action)
            movers[row], done[row] = state.player, ended
            if index + 1 == min(unshown + GROUP, last):
                for played in range(unshown, index + 1):
                    row = max(rows[played], 0)
                    # Users get a copy of the mask, so that nothing they write to it can let an illegal action in.
                    copy_record(as_record(masks[row], mask_dtype), as_record(legal[row], mask_dtype))
                    if observes:
                        seat = max(states[row].player, 0)
                        observe(states[row], components[0], recents[row], length, seat, observations[row])
                unshown = index + 1

    return step_rows


def build_observe(rules: Rules, encoding: Encoding) -> Callable[..., None]:
    observe = playing.build_observe(rules, encoding)

    def observe_rows(
        first: int,
        last: int,
        rows: Array,
        seats: Array,
        components: Array,
        length: int,
        states: Array,
        recents: Array,
        out: Array,
    ) -> None:
        for index in range(first, last):
            observe(states[rows[index]], components[0], recents[rows[index]], length, seats[index], out[index])

    return observe_rows


def build_resample(rules: Rules) -> Callable[..., None]:
    resample_from = playing.build_resample(rules)

    def resample_rows(first: int, last: int, components: Array, states: Array, recents: Array, seeds: Array) -> None:
        for row in range(first, last):
            if states[row].player != NOBODY:
                resample_from(states[row], components[0], seeds[row])
                forget_rivals_secrets(recents[row], states[row].player)

    return resample_rows


def build_play_out(rules: Rules) -> Callable[..., None]:
    state_dtype = rules.state
    mask_dtype, packed_dtype = mask_dtypes(len(rules.actions))
    play, tally_result = playing.build_play(rules), playing.build_tally(rules)

    def play_out_rows(
        components: Array,
        no_history: Array,
        states: Array,
        words: Array,
        choices: Array,
        decisions: Array,
        final_scores: Array,
        win_shares: Array,
    ) -> None:
        state, mask, packed, tally = scratch(state_dtype), scratch(mask_dtype), scratch(packed_dtype), scratch(TALLY)
        rng = as_record(choices, RNG)
        for row in range(len(states)):
            copy_record(state, states[row])
            copy_record(packed, as_record(words[row], packed_dtype))
            while state.player != NOBODY:
                play(state, components[0], mask, packed, no_history, random_legal(packed.words, rng))
                decisions[row] += 1
            tally_result(state, components[0], tally)
            report(state, tally, final_scores[row], win_shares[row])

    return play_out_rows
